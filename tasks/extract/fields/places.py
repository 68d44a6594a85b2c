"""Naming a place on a page so that it can be found on the other pages of its site."""

from collections import defaultdict
from collections.abc import Iterator
from zlib import crc32

from msgspec import Struct

from ...layout.features import kind_of
from ...layout.model import Layout, TextRange
from ...text.words import words
from ..document import Document
from .labels import Cells, trimmed

EVERY = -1
_LONGEST_LABEL = 60


class TemplateSlot(Struct, frozen=True, order=True, array_like=True):
    path: int
    """A checksum of the tags and classes around the line."""
    label: str
    nth: int
    """Among the lines with that path and label, or `EVERY`."""
    piece: str
    """The part of the line, by a name that `Places` gives it."""
    before: str = ""
    after: str = ""
    """The words around the value, where it is only part of that piece."""


def paths(layout: Layout) -> list[int]:
    """That of each line. The classes of `body` often name the one page."""
    found: list[int] = []
    for box in layout.boxes:
        kind = "" if box.tag in ("html", "body") else kind_of(box)
        found.append(crc32(f"{box.tag}.{kind}/".encode(), found[box.parent] if found else 0))
    return [found[line.box] for line in layout.lines]


def texts(layout: Layout, line_paths: list[int]) -> list[int]:
    """A checksum of each line's text in its place. A model holds no text of a page but labels."""
    lines = zip(layout.lines, line_paths, strict=True)
    return [crc32(line.text.encode(errors="replace"), path) for line, path in lines]


class Places:
    def __init__(self, page: Document, cells: Cells) -> None:
        self._page, self._cells, self.paths = page, cells, paths(page.layout)
        self._lines: dict[int, list[int]] = defaultdict(list)
        for number, path in enumerate(self.paths):
            self._lines[path].append(number)
        self._peers: dict[int, dict[str, list[int]]] = {}

    def slot(self, span: TextRange) -> TemplateSlot | None:
        """<li><b>Maker:</b> [Elm Works]</li>  →  the first `li` labelled 'maker', its cell"""
        number, text = span.line, self._page.layout.lines[span.line].text
        label = self._label(number, span.start)
        peers = self._labelled(self.paths[number]).get(label, [])
        if number not in peers:
            return None
        at = self.paths[number], label, peers.index(number)
        pieces = list(self._pieces(number, label))
        for name, piece in pieces:
            if piece.last_line == span.last_line and self._says(piece) == self._says(span):
                return TemplateSlot(*at, name)
        around = [(n, p) for n, p in pieces if p.start <= span.start and span.end <= p.end]
        if not around or span.last_line > number:
            return None
        name, piece = around[0]
        before, after = text[piece.start : span.start], text[span.end : piece.end]
        return TemplateSlot(*at, name, _edge(before[::-1])[::-1], _edge(after))

    def find(self, slot: TemplateSlot) -> Iterator[TextRange]:
        peers = self._labelled(slot.path).get(slot.label, [])
        for number in peers if slot.nth == EVERY else peers[slot.nth : slot.nth + 1]:
            text = self._page.layout.lines[number].text
            if not (span := dict(self._pieces(number, slot.label)).get(slot.piece)):
                continue
            if span.last_line > number:
                yield span
            elif (at := text.find(slot.before, span.start, span.end)) >= 0:
                start = at + len(slot.before)
                end = text.find(slot.after, start, span.end) if slot.after else -1
                start, end = trimmed(text, start, end if end > start else span.end)
                if start < end:
                    yield TextRange(number, start, end, number)

    def _says(self, span: TextRange) -> list[str]:
        return words(
            self._page.layout.lines[span.line].text[span.start :][
                : span.end - span.start if span.line == span.last_line else None
            ]
        )

    def _labelled(self, path: int) -> dict[str, list[int]]:
        if path not in self._peers:
            self._peers[path] = defaultdict(list)
            for number in self._lines.get(path, ()):
                for label in {self._label(number, cell.start) for cell in self._cells.of(number)}:
                    self._peers[path][label].append(number)
        return self._peers[path]

    def _label(self, number: int, at: int) -> str:
        """That of the cell, or else the first line of the row of two that the line ends."""
        layout = self._page.layout
        cell = next((cell for cell in self._cells.of(number) if at < cell.end), None)
        if cell and cell.label:
            return " ".join(words(cell.label.text))
        row = next((b for b in layout.around(layout.lines[number].box) if b.first < number), None)
        if not row or (row.first, row.last) != (number - 1, number + 1):
            return ""
        first = layout.lines[row.first]
        listed = len(self._lines[self.paths[number]]) > 1 and len(first.text) < _LONGEST_LABEL
        return " ".join(words(first.text)) if listed and first.text[0].isalpha() else ""

    def _pieces(self, number: int, label: str) -> Iterator[tuple[str, TextRange]]:
        """The parts of a line that have a name, those first that vary least from page to page."""
        layout, line = self._page.layout, self._page.layout.lines[number]
        cells = [c for c in self._cells.of(number) if self._label(number, c.start) == label]
        found: dict[str, list[tuple[int, int]]] = defaultdict(list)
        if not (label and self._cells.labels(number)):
            found["line"].append((line.start, len(line.text)))
        found["cell"] += ((cell.start, cell.end) for cell in cells)
        for run in line.runs if len(line.runs) > 1 else ():
            found[f"element {run.tags}.{run.names.partition(' ')[0]}"].append(
                trimmed(line.text, run.start, run.end)
            )
        for token in self._page.tokens[number]:
            if any(cell.start <= token.start < cell.end for cell in cells):
                found[token.type or "token"].append((token.start, token.end))
        for name, all_bounds in found.items():
            for nth, (start, end) in enumerate(all_bounds):
                yield f"{name} {nth}", TextRange(number, start, end, number)
        boxes = (box for box in layout.around(line.box) if box.first == number < box.last - 1)
        for nth, box in enumerate(boxes):
            yield (
                f"box {nth}",
                TextRange(number, line.start, len(layout.lines[box.last - 1].text), box.last - 1),
            )


def _edge(text: str) -> str:
    """The signs that open the text, or else its first word."""
    signs = next((at for at, letter in enumerate(text) if letter.isalnum()), len(text))
    if text[:signs].strip():
        return text[:signs]
    return text[: text.find(" ", signs) + 1 or None]
