"""A page as labels and the values that they name.

Height: 6-9 | Weight: 289 lbs       label "Height", cell "6-9", label "Weight", cell "289 lbs"
<td>Listed team<td>Elm Owls         label "Listed team", cell "Elm Owls"
"""

import re
from collections.abc import Callable, Iterator
from functools import cache, cached_property
from itertools import pairwise
from typing import Literal, NamedTuple

from ...layout.model import Line, Position
from ...text.words import lemmas, word_count
from ..document import Document
from ..mention import Mention, Mentions

Manner = Literal["colon", "apart", "column"]

_SEPARATOR = re.compile(r"[|•·▪●◦♦◆｜»›](?!\S)|(?<!\S)[|•·▪●◦♦◆]|[|｜]")
_COLON = re.compile(r"(?<![:\d]):(?![:/])|(?<=\d):(?![\d:])|：")
_BREAK = re.compile(r"[,;.!?] |\s[-–—/]\s|[(（]")
_EDGES = " ,;:：|–—=>"
_LOOSE_START = re.compile(r"(?:[ ,;:：|—]|–(?!\d)|[-=]*>(?<=[-=]>)|[=>](?!=? ?[-$€£]?\d)|=(?= ))*")
_SIGNED = re.compile(r"(?:(?<!\w)[A-Z]{1,3}[a-z]?|\d[.,]?)[-–]$")  # B-, Rh-, 12,-
_MOST_LABEL_WORDS = 5
_LONGEST_LINE = 2000
_MOST_VALUE_LINES = 8


class Label(NamedTuple):
    line: int
    start: int
    end: int
    text: str
    manner: Manner
    fits: dict[str, float]
    """For each concept, the share of the label that is one of its own. 0 if the label is a word
    of one of its own."""

    @property
    def is_known(self) -> bool:
        return 1 in self.fits.values()


class Cell(NamedTuple):
    """Text between separators and labels."""

    line: int
    start: int
    end: int
    label: Label | None = None


class Cells:
    """Lines are cut when they are first asked for, as most hold no field."""

    def __init__(self, page: Document, mentions: Mentions, is_field: Callable[[str], bool]) -> None:
        self._is_field, self._mentions = is_field, mentions
        self._page, self._lines = page, page.layout.lines
        self._own: dict[int, tuple[list[Label], list[Cell]]] = {}
        self._cells: dict[int, list[Cell]] = {}
        self._as_label = cache(self._ending_label)

    def labels(self, number: int) -> list[Label]:
        return self._cut(number)[0]

    def of(self, number: int) -> list[Cell]:
        """The first may have its label on another line."""
        if number not in self._cells:
            labels, cells = self._cut(number)
            if cells and not cells[0].label and not (labels and labels[0].start < cells[0].start):
                cells = [cells[0]._replace(label=self._outer_label(number)), *cells[1:]]
            self._cells[number] = cells
        return self._cells[number]

    def named_by(self, number: int) -> Iterator[int]:
        """The lines whose values a label on this line could name."""
        yield number
        if self._as_label(number):
            yield from range(max(number - 1, 0), min(number + 3, len(self._lines)))
        if self._as_label(number) and number + 1 < len(self._lines):
            yield from self._value_box(number + 1)
            if at := self._lines[number].position:
                yield from self._grid.get(at._replace(row=at.row + 1), [])[:1]

    def value_end(self, number: int, most: int) -> int:
        """Where a labelled value of several lines would end: with its cell or description, or else
        with the lines like its first that no label or gap interrupts."""
        layout, first = self._page.layout, self._lines[number]
        for box in layout.around(first.box):
            if box.first != number or box.last - box.first > most:
                break
            if box.tag in ("td", "dd", "ul", "ol"):
                return box.last
        for end in range(number + 1, min(number + most, len(self._lines))):
            line = self._lines[end]
            is_like = line.box == first.box or (line.prose and first.prose)
            if not is_like or line.blank or line.ruled or line.level or self.labels(end):
                return end
        return min(number + most, len(self._lines))

    def _cut(self, number: int) -> tuple[list[Label], list[Cell]]:
        if number not in self._own:
            line, labels, cells = self._lines[number], [], []
            waiting: Label | None = None
            for start, end in _segments(line):
                for label, resume in [*self._labels_in(number, start, end), (None, end)]:
                    first, last = trimmed(line.text, start, label.start if label else end)
                    if any(map(str.isalnum, line.text[first:last])):
                        cells.append(Cell(number, first, last, waiting))
                        waiting = None
                    if label:
                        labels.append(waiting := label)
                    start = resume
            self._own[number] = labels, cells
        return self._own[number]

    def _labels_in(self, number: int, start: int, end: int) -> Iterator[tuple[Label, int]]:
        """Each with the place where its value may begin."""
        line, hits = self._lines[number], self._mentions.labels.get(number, [])
        if line.code or len(line.text) > _LONGEST_LINE:
            return
        colons = [m.start() for m in _COLON.finditer(line.text, start, end)]
        if not (colons or hits):
            return
        typed = [token for token in self._page.tokens[number] if token.type]
        colons = [at for at in colons if not any(t.start < at < t.end for t in typed)]
        hits = [hit for hit in hits if self._is_field(hit.concept)]
        set_off = [h for h in hits if start <= h.start < end and _is_set_off(line, h, start, end)]
        reached = start
        for at, hit in sorted(
            [*((at, None) for at in colons), *((h.end, h) for h in set_off)], key=lambda p: p[0]
        ):
            if hit is None:
                first = self._label_start(number, reached, at, reached > start, len(colons))
                if first is not None:
                    yield self._label(number, first, at, "colon"), (reached := at + 1)
            elif hit.start >= reached and not any(0 <= colon - at < 3 for colon in colons):
                yield self._label(number, hit.start, at, "apart"), (reached := at)

    def _label_start(
        self, number: int, start: int, colon: int, follows: bool, colons: int
    ) -> int | None:
        """Where the words before a colon cease to be the text or the value before them."""
        line = self._lines[number]
        text, (start, end) = line.text, trimmed(line.text, start, colon)
        hits = self._mentions.labels.get(number, ())
        known = [hit.start for hit in hits if start <= hit.start and end - 1 <= hit.end <= end]
        edges = [m.end() for m in _BREAK.finditer(text, start, end - (text[end - 1 : end] == ")"))]
        edges = [at for at in edges if text[end - 1] != ")" or text[at - 1] != "("]
        edges += (t.end for t in self._page.tokens[number] if t.type)
        edges += (b.start for a, b in pairwise(line.runs) if a.style != b.style or follows)
        edges = [at for at in edges if start < at <= min(known, default=end - 2)]
        first = max(edges, default=None if follows else start)
        if first is not None and 0 < word_count(text[first:end]) <= _MOST_LABEL_WORDS:
            return trimmed(text, first, end)[0]
        last_word = text.rfind(" ", start, end) + 1
        if known:
            return min(known)
        listed = colons > 2 or any(map(str.isdigit, text[start:last_word]))
        return last_word if follows and listed and text[last_word].isupper() else None

    def _label(self, number: int, start: int, end: int, manner: Manner) -> Label:
        page, line = self._page, self._lines[number]
        text = line.text[start:end].strip(_EDGES)
        said = lemmas(text, page.layout.language)
        fits: dict[str, float] = {}
        for first, last, concept in sorted(
            {hit[:3] for hit in self._mentions.labels.get(number, ())}
        ):
            if start <= first < end:
                share = len(lemmas(line.text[first:last])) / max(len(said), 1)
                fits[concept] = min(fits.get(concept, 0) + share, 1)
        if not fits and manner == "colon":
            fits = dict.fromkeys(self._mentions.named.get(text, ()), 1)
        if not fits and len(said) == 1:
            fits = dict.fromkeys(self._mentions.label_words.get(said[0], ()), 0)
        fits = {name: fit for name, fit in fits.items() if self._is_field(name)}
        return Label(number, start, end, text, manner, fits)

    def _ending_label(self, number: int) -> Label | None:
        """The label that ends the line, and so names what is on another."""
        line, (labels, cells) = self._lines[number], self._cut(number)
        if labels and not (cells and cells[-1].start > labels[-1].start):
            return labels[-1]
        if labels or len(cells) != 1 or word_count(line.text) > _MOST_LABEL_WORDS:
            return None
        label = self._label(number, line.start, len(line.text), "apart")
        box = self._page.layout.boxes[line.box]
        heads = line.cell == "row header" or box.tag in ("th", "dt")
        may_head = line.face.bold or line.level or self._page.layout.in_cell(line)
        worded = not any(map(str.isdigit, line.text))
        return (
            label if heads or (worded and (label.is_known or (may_head and label.fits))) else None
        )

    def _outer_label(self, number: int) -> Label | None:
        line = self._lines[number]
        if line.cell == "column header":
            return None
        if line.column and line.position:
            names = dict.fromkeys(
                filter(self._is_field, self._mentions.named.get(line.column, ())), 1.0
            )
            if names:
                return Label(-1, 0, 0, line.column, "column", names)
        if self._is_captioned(number):
            return self._as_label(number + 1)
        before = self._value_box(number).start - 1
        before -= before > 0 and not any(map(str.isalnum, self._lines[before].text))
        for at in dict.fromkeys([number - 1, before]):
            if at >= 0 and (label := self._as_label(at)) and self._may_name(at, number):
                return label
        return self._label_above(line.position) if line.position else None

    def _may_name(self, label: int, value: int) -> bool:
        above, below = self._lines[label], self._lines[value]
        if above.position and below.position and above.position.row != below.position.row:
            row = self._grid.get(above.position._replace(column=below.position.column))
            return bool(row) and label in (row or ())
        return above.zone == below.zone and not (label and self._is_captioned(label - 1))

    def _label_above(self, at: Position) -> Label | None:
        """In a table whose first row is labels, and is not marked as its head."""
        above = self._grid.get(at._replace(row=at.row - 1), [])
        beside = self._grid.get(at._replace(row=at.row - 1, column=max(3 - at.column, 1)), [])
        if len(above) == len(beside) == 1 and self._as_label(beside[0]):
            return self._as_label(above[0])
        return None

    def _is_captioned(self, number: int) -> bool:
        """It shares a box with nothing but the label under it, as figures on a card do."""
        layout = self._page.layout
        box = next(
            (b for b in layout.around(self._lines[number].box) if b.last - b.first > 1), None
        )
        if not (box and (box.first, box.last) == (number, number + 2)) or box.tag == "tr":
            return False
        label = self._as_label(number + 1)
        alone = label and label.is_known and label.manner == "apart" and not self.labels(number)
        return bool(alone) and not self._as_label(number)

    def _value_box(self, number: int) -> range:
        """The lines of the small cell, description or list that the line is in."""
        for box in self._page.layout.around(self._lines[number].box):
            if box.last - box.first > _MOST_VALUE_LINES:
                break
            if box.tag in ("td", "dd", "ul", "ol"):
                return range(box.first, box.last)
        return range(number, number + 1)

    @cached_property
    def _grid(self) -> dict[Position, list[int]]:
        grid: dict[Position, list[int]] = {}
        for number, line in enumerate(self._lines):
            if line.position:
                grid.setdefault(line.position, []).append(number)
        return grid


def trimmed(text: str, start: int, end: int) -> tuple[int, int]:
    """Without loose signs at its edges, or a bracket that it only opens or closes."""
    piece = text[start:end]
    kept = piece[_LOOSE_START.match(piece).end() :]  # type: ignore[union-attr]
    kept = kept[2:] if kept.startswith(("- ", "/ ", ". ", ") ")) else kept
    start += len(piece) - len(kept)
    bare = kept.rstrip(_EDGES + "-(").removesuffix(" /")
    has_sign = (
        _SIGNED.search(kept, 0, len(bare) + 1) and not text[start + len(bare) + 1 :][:1].isalnum()
    )
    kept = kept[: len(bare) + bool(has_sign)]
    if kept.endswith(")") and "(" not in kept:
        kept = kept[:-1]
    return start, start + len(kept)


def _segments(line: Line) -> Iterator[tuple[int, int]]:
    """The text between separators and wide gaps."""
    text, start = line.text, line.start
    cuts = [] if line.code else [m.span() for m in _SEPARATOR.finditer(text, start)]
    cuts += ((at, at + 1) for at in line.tabs if text[at - 1] != "," and text[at + 1] != ":")
    for stop, resume in [*sorted(cuts), (len(text), len(text))]:
        if start < stop:
            yield start, stop
        start = max(start, resume)


def _is_set_off(line: Line, hit: Mention, start: int, end: int) -> bool:
    """A label needs no colon if it has its segment or an element to itself, or a dash after it."""
    before, after = line.text[start : hit.start].strip(), line.text[hit.end : end]
    if not before and (not after.strip(" .?") or after.startswith((" - ", " – ", " — ", " = "))):
        return True
    run = line.run_at(hit.start)
    own = line.text[run.start : run.end].strip(" .") == line.text[hit.start : hit.end]
    return own and not run.href and not line.prose and bool(after.strip())
