"""Sections that are a list of one concept, as a recipe's steps are.

A page may name such a list several times: in its contents, in its chatter and over the list
itself. So every stretch that could hold it is read, and the most convincing one is taken.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ...layout.model import Box
from .candidates import Candidate, first_run, kind_of
from .model import Field, Identified, Section
from .roles import Roles

_LONGEST_LIST = 300
_WIDEST_GAP = 8
_MOST_LINES_IN_AN_ITEM = 8
_CONVINCING = 2.0


class _Reading(NamedTuple):
    score: float
    heading: Candidate | None
    items: list[range]
    why: str

    @property
    def lines(self) -> range:
        return range(
            self.heading.line if self.heading else self.items[0].start, self.items[-1].stop
        )


def item_sections(
    page: Identified, roles: Roles, candidates: list[Candidate]
) -> tuple[list[Section], list[Field]]:
    sections: list[Section] = []
    fields: list[Field] = []
    for name in roles.sections:
        if item := roles.of[name].items:
            reader = _Reader(page, name, item, sections)
            for reading in _chosen(page, list(reader.readings(candidates))):
                end = reading.heading.end if reading.heading else 0
                sections.append(
                    Section(name, reading.why, reading.lines.start, reading.lines.stop, end)
                )
                fields += [_field(page, item, name, lines) for lines in reading.items]
    return sections, fields


def _chosen(page: Identified, readings: list[_Reading]) -> list[_Reading]:
    """The best reading, and those that continue it under a heading of the same kind."""

    def texts(reading: _Reading) -> set[str]:
        return {page.layout.lines[lines.stop - 1].text for lines in reading.items}

    chosen: list[_Reading] = []
    for reading in sorted(readings, key=lambda reading: -reading.score):
        best = chosen[0] if chosen else reading
        continues = (
            reading.heading
            and best.heading
            and reading.heading[2:4] == best.heading[2:4]
            and reading.score > best.score - 1
            and not any(
                _overlap(reading.lines, c.lines) or texts(c) >= texts(reading) for c in chosen
            )
        )
        if reading.score >= _CONVINCING and (not chosen or continues):
            chosen.append(reading)
    return chosen


def _field(page: Identified, item: str, section: str, lines: range) -> Field:
    first, last = page.layout.lines[lines[0]], page.layout.lines[lines[-1]]
    start = first.marker if first.marker < len(first.text) else 0
    return Field(item, f"an item of {section}", lines[0], start, len(last.text), lines[-1])


def _overlap(one: range, other: range) -> bool:
    return one.start < other.stop and other.start < one.stop


class _Reader:
    def __init__(self, page: Identified, section: str, item: str, found: list[Section]) -> None:
        self._page, self._lines, self._section, self._item = page, page.layout.lines, section, item
        self._taken = [range(section.first, section.last) for section in found]
        self._units = self._find_units()
        self._in_named_box = {
            number
            for box in page.layout.boxes
            if self._is_named(box) and box.last - box.first < _LONGEST_LIST / 2
            for number in range(box.first, box.last)
        }

    def readings(self, candidates: list[Candidate]) -> Iterator[_Reading]:
        for i, heading in enumerate(candidates):
            if heading.concept == self._section and (heading.stands_out or heading.fit == 1):
                stop = _stop(heading, candidates[i + 1 : i + _LONGEST_LIST], len(self._lines))
                yield from self._read(range(heading.line + 1, stop), heading, heading.why)
        for box in self._page.layout.boxes:
            if 1 < box.last - box.first < _LONGEST_LIST:
                if self._is_named(box):
                    yield from self._read(range(box.first, box.last), None, "class or id")
                elif box.tag in ("ul", "ol", "table"):
                    yield from self._read(range(box.first, box.last), None, "its items")

    def _is_named(self, box: Box) -> bool:
        named = self._page.named.get(box.names, ())
        return self._section in named

    def _find_units(self) -> list[tuple[range, object]]:
        """For each line, the item that it would be part of and that item's markup."""
        boxes = self._page.layout.boxes
        units: list[tuple[range, object]] = [
            (range(n, n + 1), (boxes[line.box].tag, kind_of(boxes[line.box]), line.bullet))
            for n, line in enumerate(self._lines)
        ]
        nesting = {box.parent for box in boxes if box.tag in ("ul", "ol")}
        for index, box in enumerate(boxes):
            if box.tag in ("li", "tr") and box.last - box.first <= _MOST_LINES_IN_AN_ITEM:
                lines = range(box.first, box.last)
                if index not in nesting or self._speaks(lines[:1]):
                    inner = (u for u, _ in units[box.first : box.last] if len(u) > len(lines))
                    if box.tag == "tr" or not any(inner):
                        units[box.first : box.last] = [
                            (lines, (box.tag, boxes[box.parent].tag))
                        ] * len(lines)
        return units

    def _read(self, stretch: range, heading: Candidate | None, why: str) -> Iterator[_Reading]:
        """Of the markups that repeat in a stretch, the one that holds the items."""
        families: dict[object, list[range]] = defaultdict(list)
        stop = min([stretch.stop, *(t.start for t in self._taken if t.stop > stretch.start)])
        number = stretch.start
        while number < min(stop, stretch.start + _LONGEST_LIST):
            unit, markup = self._units[number]
            unit, family = range(number, min(unit.stop, stop)), families[markup]
            near = number - (family[-1].stop if family else stretch.start) <= _WIDEST_GAP * (
                1 if family else 3
            )
            if near and (unit := self._trimmed(unit)):
                family.append(unit)
            number = max(self._units[number][0].stop, number + 1)
        if items := max(families.values(), key=self._mass, default=None):
            yield _Reading(self._score(items, heading), heading, items, why)

    def _trimmed(self, unit: range) -> range:
        """The item without the subheadings and the hidden text at its edges."""
        shown = [n for n in unit if not self._lines[n].hidden] or unit
        kept = [n for n in shown if not self._is_subheading(n) and not self._lines[n].zone]
        wordy = any(letter.isalpha() for n in kept for letter in self._lines[n].text)
        return range(kept[0], kept[-1] + 1) if wordy else range(0)

    def _is_subheading(self, number: int) -> bool:
        line = self._lines[number]
        box = self._page.layout.boxes[line.box]
        if line.cell == "column header" or box.tag in ("h1", "h2", "h3", "h4", "h5", "h6"):
            return True
        short = line.text.count(" ") < 7 and not line.text[line.marker :][:1].isdigit()
        alone = len(self._units[number][0]) == 1
        bold = first_run(line).style.bold and line.runs[-1].style.bold
        return short and alone and (line.text.endswith(":") or (bold and box.tag != "li"))

    def _speaks(self, unit: range) -> bool:
        hits = self._page.hits
        return any(hit.concept == self._item for number in unit for hit in hits[number])

    def _mass(self, items: list[range]) -> float:
        listed = bool(items) and self._lines[items[0].start].bullet
        return sum(0.2 + self._speaks(unit) for unit in items) * (1.5 if listed else 1)

    def _score(self, items: list[range], heading: Candidate | None) -> float:
        first = items[0].start
        speaking = sum(map(self._speaks, items)) / (len(items) + 0.5)
        follows = any(0 <= first - taken.stop <= 3 * _WIDEST_GAP for taken in self._taken)
        return (
            2.5 * speaking
            + min(len(items), 12) / 12
            + (1.5 + 0.5 * heading.fit if heading else 0)
            + 1.0 * (first in self._in_named_box)
            + 1.5 * follows
            - 0.02 * (first - heading.line if heading else 0)
            + 0.3 * self._lines[first].bullet
            - 0.3 * self._lines[first].hidden
        )


def _stop(heading: Candidate, later: list[Candidate], last: int) -> int:
    """A list ends at a heading of another section, or at a greater one than its own."""
    for candidate in later:
        if candidate.line > heading.line + 2 and candidate.stands_out:
            other = candidate.fit >= 0.5 and candidate.concept != heading.concept
            marked_up = candidate.look.level[:1] == heading.look.level[:1] == "h"
            peer = (
                marked_up
                and candidate.look.level <= heading.look.level
                and candidate.markup == heading.markup
            )
            if other or peer or (marked_up and candidate.look.level < heading.look.level):
                return candidate.line
    return last
