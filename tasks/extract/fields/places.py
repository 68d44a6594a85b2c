"""Naming a place on a page so that it can be found on the other pages of its site, or in a record
so that it can be found in the other records of its list."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cached_property
from zlib import crc32

from msgspec import Struct
from msgspec.structs import replace

from ....config.language import language
from ...layout.features import kind_of
from ...layout.model import Box, Layout, TextRange
from ...text.words import words
from ..document import Document
from ..markup import classes
from .labels import Cells, trimmed

EVERY = -1
ANY_LABEL = "*"
_WHOLE_BOX = "lines"
_LONGEST_LABEL = 60
_LANDMARK_LINES = 4
_MOST_COUNTED = 2  # lines before a value; with more, their number must not vary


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
    """The words around the value, where it is only part of that piece. For the lines of a box,
    the paths of the lines around it."""
    landmark: int = 0
    """The checksum of a line of the template, from which `nth` counts."""
    among: int = 0
    """How many such lines there must be, if that matters."""


def paths(layout: Layout) -> list[int]:
    """That of each line."""
    found = _box_paths(layout)
    return [found[line.box] for line in layout.lines]


def _box_paths(layout: Layout) -> list[int]:
    """The classes of `body` often name the one page."""
    found: list[int] = []
    for box in layout.boxes:
        kind = "" if box.tag in ("html", "body") else kind_of(box)
        found.append(crc32(f"{box.tag}.{kind}/".encode(), found[box.parent] if found else 0))
    return found


def _paths_within(layout: Layout, record: range) -> dict[int, int]:
    """Those of a record's boxes, from the record down. A cell is also known by its column."""
    found: dict[int, int] = {}

    def path(index: int) -> int:
        box = layout.boxes[index]
        if index not in found and _is_within(box, record):
            at = layout.lines[box.first].position if box.tag in ("td", "th") else None
            name = f"{box.tag}.{classes(box.names)[:1]}{at.column if at else ''}/"
            found[index] = crc32(name.encode(), path(box.parent))
        return found.setdefault(index, 0)

    for number in record:
        path(layout.lines[number].box)
    return found


def _is_within(box: Box, record: range) -> bool:
    return (
        record.start <= box.first and box.last <= record.stop and box.last - box.first < len(record)
    )


def texts(layout: Layout, line_paths: list[int]) -> list[int]:
    """A checksum of each line's text in its place. A model holds no text of a page but labels."""
    lines = zip(layout.lines, line_paths, strict=True)
    return [crc32(line.text.encode(errors="replace"), path) for line, path in lines]


class Places:
    def __init__(self, page: Document, cells: Cells, record: range | None = None) -> None:
        """Those of the page, or of one record on it."""
        self._page, self._layout, self._cells, self._record = page, page.layout, cells, record
        layout = page.layout
        self._box_paths = (
            _paths_within(layout, record) if record else dict(enumerate(_box_paths(layout)))
        )
        self.paths = {
            n: self._box_paths[layout.lines[n].box] for n in record or range(len(layout.lines))
        }
        """By line."""
        self._lines: dict[int, list[int]] = defaultdict(list)
        for number, path in self.paths.items():
            self._lines[path].append(number)
        self._peers: dict[int, dict[str, list[int]]] = {}

    @cached_property
    def texts(self) -> list[int]:
        """As `texts` gives them. A record has none."""
        return [] if self._record else texts(self._layout, list(self.paths.values()))

    def slot(self, span: TextRange) -> TemplateSlot | None:
        """<li><b>Maker:</b> [Elm Works]</li>  →  the first `li` labelled 'maker', its cell"""
        label = self._label(span.line, span.start)
        peers = self._labelled(self.paths[span.line]).get(label, [])
        if span.line not in peers:
            return None
        line = TemplateSlot(self.paths[span.line], label, peers.index(span.line), "")
        return next(self._in_line(line, span), None)

    def slots(self, span: TextRange, usual: Collection[int], is_long: bool) -> list[TemplateSlot]:
        """The ways to find a corrected value again, in the order in which to try them. `usual` are
        the texts that most pages of the template have, and a long value may fill more lines."""
        found: list[TemplateSlot] = []
        boxes = self._in_box(span) if is_long or span.line < span.last_line else ()
        if whole := [slot for slot in boxes if self.finds(slot, [span])]:
            return whole
        for line in self._of_line(span, usual):
            found += self._best_pieces(list(self._in_line(line, span)), span)
        return [slot for slot in dict.fromkeys(found) if self.finds(slot, [span])]

    def slots_of_all(self, spans: list[TextRange]) -> list[TemplateSlot]:
        """For a field with several values: in every like line, or in every like part of one."""
        found = []
        for line in self._of_line(spans[0], ()):
            for slot in self._in_line(replace(line, nth=EVERY, among=0), spans[0]):
                found += [slot, replace(slot, piece=f"{slot.piece.rpartition(' ')[0]} *")]
        return [slot for slot in found if self.finds(slot, spans)][:1]

    def find(self, slot: TemplateSlot) -> Iterator[TextRange]:
        if slot.piece == _WHOLE_BOX:
            yield from self._lines_of_box(slot)
            return
        for number, label in self._find_lines(slot):
            for name, span in self._pieces(number, label):
                kind, _, nth = name.rpartition(" ")
                if name == slot.piece or (slot.piece == f"{kind} *" and nth != "-1"):
                    yield from [span] if span.last_line > number else self._cut(span, slot)

    def is_alone(self, slot: TemplateSlot) -> bool:
        """Is its line or box the only one with its path?"""
        return len((self._boxes if slot.piece == _WHOLE_BOX else self._lines)[slot.path]) == 1

    def finds(self, slot: TemplateSlot, spans: list[TextRange]) -> bool:
        return [*map(self._says, self.find(slot))] == [*map(self._says, spans)]

    def _of_line(self, span: TextRange, usual: Collection[int]) -> Iterator[TemplateSlot]:
        """A line is known by its label. Else it is known by its path, and if others have that too,
        by how far it stands from a line that every page has."""
        number, path = span.line, self.paths[span.line]
        label, peers = self._label(number, span.start), self._lines[path]
        if label and not self._is_label(span, usual):
            label = ANY_LABEL
        if number not in (labelled := self._labelled(path).get(label, [])):
            label, labelled = ANY_LABEL, peers
        nth = labelled.index(number)
        if label not in ("", ANY_LABEL):
            yield TemplateSlot(path, label, nth, "")
        elif len(peers) == 1:
            yield from (TemplateSlot(path, one, 0, "") for one in (label, ANY_LABEL))
        elif (above := self._landmark(number, usual)) is not None:
            nth = sum(above < line < number for line in labelled)
            yield TemplateSlot(path, label, nth, "", landmark=self.texts[above])
        else:
            among = len(labelled) if nth > (0 if self._record else _MOST_COUNTED) else 0
            yield TemplateSlot(path, label, nth, "", among=among)

    def _is_label(self, span: TextRange, usual: Collection[int]) -> bool:
        """Not if it is part of the value, nor if such lines differ from page to page."""
        cell = next((one for one in self._cells.of(span.line) if span.start < one.end), None)
        if cell and cell.label and self._record and cell.label.line != span.line:
            return cell.label.line != self._record.start  # a term that opens a record is its name
        if cell and cell.label:
            return cell.label.line != span.line or cell.label.end <= span.start
        like = self._lines[self.paths[span.line - 1]]
        constant = [number for number in like if self.texts[number] in usual]
        return not usual or span.line - 1 in constant or 2 * len(constant) >= len(like)

    def _landmark(self, number: int, usual: Collection[int]) -> int | None:
        above = range(number - 1, max(number - _LANDMARK_LINES, -1), -1) if self.texts else ()
        marks = (n for n in above if self.texts[n] in usual)
        return next((n for n in marks if self.texts.count(self.texts[n]) == 1), None)

    def _find_lines(self, slot: TemplateSlot) -> list[tuple[int, str]]:
        """Each with its label. 'Authors' may stand where 'Author' did, if nothing else does."""
        labelled, label = self._labelled(slot.path), slot.label
        if label and label not in labelled:
            like = [one for one in labelled if one and _is_variant(one, label)]
            label = like[0] if len(like) == 1 else label
        peers = labelled.get(label, [])
        if slot.landmark:
            mark = (
                self.texts.index(slot.landmark) if slot.landmark in self.texts else len(self.texts)
            )
            peers = [number for number in peers if mark < number < mark + _LANDMARK_LINES]
        if slot.among not in (0, len(peers)):
            return []
        return [(n, label) for n in (peers if slot.nth == EVERY else peers[slot.nth :][:1])]

    def _in_line(self, line: TemplateSlot, span: TextRange) -> Iterator[TemplateSlot]:
        """The pieces that are the value, or else those that hold it, with the words around it."""
        pieces, said = list(self._pieces(span.line, line.label)), self._says(span)
        same = [n for n, p in pieces if p.last_line == span.last_line and self._says(p) == said]
        yield from (replace(line, piece=name) for name in same)
        text = self._layout.lines[span.line].text
        for name, piece in pieces if not same and span.last_line == span.line else ():
            if piece.start <= span.start and span.end <= piece.end and piece.last_line == span.line:
                before, after = text[piece.start : span.start], text[span.end : piece.end]
                slot = replace(line, piece=name, before=_edge(before[::-1])[::-1])
                for one in replace(slot, after=_edge(after)), replace(slot, after=after[:1]):
                    if [*map(self._says, self._cut(piece, one))] == [said]:
                        yield one

    def _best_pieces(self, slots: list[TemplateSlot], span: TextRange) -> Iterator[TemplateSlot]:
        """A link or an element with a class is likely the value, whatever other pages add to it.
        Else the first or the last of a kind is, and else the piece that varies least."""
        for slot in [one for one in slots if one.piece.startswith("element")][:1]:
            run = self._layout.lines[span.line].run_at(span.start)
            if run.names and slot.label in ("", ANY_LABEL):
                yield replace(slot, label=ANY_LABEL, nth=EVERY, landmark=0, among=0)
            if run.names or run.href:
                yield slot
        lasts = [one for one in slots if one.piece.endswith(" -1")]
        for best in slots[:1] if not lasts or slots[0].piece.endswith(" 0") else lasts[:1]:
            yield best
            yield from (one for one in slots if one.piece == best.piece and one.after == " ")

    def _cut(self, piece: TextRange, slot: TemplateSlot) -> Iterator[TextRange]:
        """after ' and ':  [Ivo Tan] and Mara Lind     [Ivo Tan], Mara Lind and Tove Dahl"""
        text, start, end = self._layout.lines[piece.line].text, piece.start, piece.end
        if slot.before:
            if not (before := _like(slot.before).search(text, start, end)):
                return
            start = before.end()
        joins = [f" {word} " for word in (*language(self._layout.language).conjunctions, "&")]
        ends = joins if slot.after in joins else [slot.after] * bool(slot.after)
        if stops := [m.start() for one in ends if (m := _like(one).search(text, start + 1, end))]:
            end = min(stops)
            if slot.after in joins and (comma := text.find(", ", start, end)) > start:
                end = comma
        elif any(sign.isupper() or sign.isdigit() for sign in slot.after):
            return  # It was no joining word, but part of what followed the value on that page.
        start, end = trimmed(text, start, end)
        if start < end:
            yield TextRange(piece.line, start, end, piece.line)

    def _in_box(self, span: TextRange) -> Iterator[TemplateSlot]:
        """Whole lines are known by the box around them, as they differ in number and kind."""
        first, last = self._layout.lines[span.line], self._layout.lines[span.last_line]
        if words(first.text[first.start : span.start]) or words(last.text[span.end :]):
            return
        around = [(p, b) for p, b in self._around(span.line) if b.last > span.last_line]
        tight = [
            (p, b) for p, b in around if b.last - b.first == around[0][1].last - around[0][1].first
        ]
        named = [(p, b) for p, b in reversed(tight) if b.names] or tight[::-1]
        # A lone paragraph may be one of several elsewhere.
        is_lone = len(named) > 0 and named[0][1].tag == "p" and not named[0][1].names
        for path, box in [*around[len(tight) :][:is_lone], *named[:1]]:
            before = str(self.paths[span.line - 1]) if box.first < span.line else ""
            after = str(self.paths[span.last_line + 1]) if span.last_line + 1 < box.last else ""
            yield TemplateSlot(path, "", self._boxes[path].index(box), _WHOLE_BOX, before, after)

    def _around(self, number: int) -> Iterator[tuple[int, Box]]:
        """The boxes around a line with their paths, up to the record, which has the path 0."""
        index = self._layout.lines[number].box
        while path := self._box_paths.get(index):
            yield path, self._layout.boxes[index]
            index = self._layout.boxes[index].parent
        yield from ((0, box) for box in self._boxes.get(0, ()))

    @cached_property
    def _boxes(self) -> dict[int, list[Box]]:
        found = defaultdict(list)
        for index, path in sorted(self._box_paths.items()):
            if path and (box := self._layout.boxes[index]).first < box.last:
                found[path].append(box)
        if self._record:
            found[0].append(Box("", -1, "", "", self._record.start, self._record.stop))
        return found

    def _lines_of_box(self, slot: TemplateSlot) -> Iterator[TextRange]:
        for box in self._boxes.get(slot.path, [])[slot.nth :][:1]:
            own, lines = (
                [str(self.paths[n]) for n in range(box.first, box.last)],
                self._layout.lines,
            )
            if slot.before and slot.before not in own:
                return
            start = own.index(slot.before) if slot.before else 0
            while start < len(own) and own[start] == slot.before:
                start += 1
            stop = own.index(slot.after, start) if slot.after in own[start:] else len(own)
            if start < stop:
                first, last = box.first + start, box.first + stop - 1
                yield TextRange(first, lines[first].start, len(lines[last].text), last)

    def _says(self, span: TextRange) -> list[str]:
        return words(self._layout.text(span))

    def _labelled(self, path: int) -> dict[str, list[int]]:
        if path not in self._peers:
            self._peers[path] = defaultdict(list)
            for number in self._lines.get(path, ()):
                labels = {self._label(number, cell.start) for cell in self._cells.of(number)}
                for label in (*sorted(labels), ANY_LABEL):
                    self._peers[path][label].append(number)
        return self._peers[path]

    def _label(self, number: int, at: int) -> str:
        """That of the cell, or else the first line of the row of two that the line ends."""
        layout = self._layout
        cell = next((cell for cell in self._cells.of(number) if at < cell.end), None)
        if cell and cell.label:
            return " ".join(words(cell.label.text))
        row = next((b for b in layout.around(layout.lines[number].box) if b.first < number), None)
        if self._record or not row or (row.first, row.last) != (number - 1, number + 1):
            return ""
        first = layout.lines[row.first]
        listed = len(self._lines[self.paths[number]]) > 1 and len(first.text) < _LONGEST_LABEL
        return " ".join(words(first.text)) if listed and first.text[0].isalpha() else ""

    def _pieces(self, number: int, label: str) -> Iterator[tuple[str, TextRange]]:
        """The parts of a line that have a name, those first that vary least from page to page.
        The last of a kind is also its number -1."""
        layout, line = self._layout, self._layout.lines[number]
        cells = [
            c for c in self._cells.of(number) if label in (ANY_LABEL, self._label(number, c.start))
        ]
        found: dict[str, list[tuple[int, int]]] = defaultdict(list)
        if label in ("", ANY_LABEL) or not self._cells.labels(number):
            found["line"].append((line.start, len(line.text)))
        found["cell"] += ((cell.start, cell.end) for cell in cells)
        for run in line.runs:
            found[f"element {run.tags}.{run.names.partition(' ')[0]}"].append(
                trimmed(line.text, max(run.start, line.start), run.end)
            )
        for token in self._page.tokens[number]:
            if any(cell.start <= token.start < cell.end for cell in cells):
                found[token.type or "token"].append((token.start, token.end))
        for name, all_bounds in found.items():
            for nth, (start, end) in [
                *enumerate(all_bounds),
                *((-1, one) for one in all_bounds[-1:]),
            ]:
                yield f"{name} {nth}", TextRange(number, start, end, number)
        boxes = (box for box in layout.around(line.box) if box.first == number < box.last - 1)
        for nth, box in enumerate(boxes):
            yield (
                f"box {nth}",
                TextRange(number, line.start, len(layout.lines[box.last - 1].text), box.last - 1),
            )


def _is_variant(one: str, other: str) -> bool:
    """They differ by a short ending."""
    short, long = sorted((one, other), key=len)
    return len(long) - 3 < len(short) > 3 and long.startswith(short) and long[-1].isalpha()


def _like(edge: str) -> re.Pattern[str]:
    return re.compile(re.sub(r"\d+", r"\\d+", re.escape(edge)))


def _edge(text: str) -> str:
    """The signs that open the text, or else its first word."""
    signs = next((at for at, letter in enumerate(text) if letter.isalnum()), len(text))
    if text[:signs].strip():
        return text[:signs]
    return text[: text.find(" ", signs) + 1 or None]
