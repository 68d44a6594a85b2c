"""Sections that are a list of one concept, as a recipe's steps are.

A page may name such a list several times: in its contents, in its chatter and over the list
itself. So every stretch that could hold it is read, and the most convincing one is taken.
"""

from collections.abc import Iterator
from typing import NamedTuple

from .candidates import Candidate
from .model import Field, Identified, Section
from .roles import Roles
from .units import WIDEST_GAP, Units

_LONGEST_LIST = 300
_LIST_TAGS = ("ul", "ol", "table")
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
    """The best reading, and those that continue it with new items under a like heading."""
    chosen: list[_Reading] = []
    taken: set[int] = set()
    said: set[str] = set()
    for reading in sorted(readings, key=lambda reading: -reading.score):
        if reading.score >= _CONVINCING and (not chosen or _is_like(reading, chosen[0])):
            texts = {page.layout.lines[lines[-1]].text for lines in reading.items}
            if taken.isdisjoint(reading.lines) and not texts <= said:
                chosen.append(reading)
                taken.update(reading.lines)
                said |= texts
    return chosen


def _is_like(reading: _Reading, best: _Reading) -> bool:
    if not (reading.heading and best.heading) or reading.score <= best.score - 1:
        return False
    return (reading.heading.look, reading.heading.markup) == (
        best.heading.look,
        best.heading.markup,
    )


def _field(page: Identified, item: str, section: str, lines: range) -> Field:
    first, last = page.layout.lines[lines[0]], page.layout.lines[lines[-1]]
    start = first.marker if first.marker < len(first.text) else 0
    return Field(item, f"an item of {section}", lines[0], start, len(last.text), lines[-1])


class _Reader:
    def __init__(self, page: Identified, section: str, item: str, found: list[Section]) -> None:
        self._layout, self._section, self._units = page.layout, section, Units(page, item)
        self._taken = {n for section in found for n in range(section.first, section.last)}
        self._names = {names for names, concepts in page.named.items() if section in concepts}
        self._in_named_box = {
            number
            for box in page.layout.boxes
            if box.names in self._names and box.last - box.first < _LONGEST_LIST / 2
            for number in range(box.first, box.last)
        }

    def readings(self, candidates: list[Candidate]) -> Iterator[_Reading]:
        for i, heading in enumerate(candidates):
            if heading.concept == self._section and (heading.stands_out or heading.fit == 1):
                later = candidates[i + 1 : i + _LONGEST_LIST]
                stop = next((c.line for c in later if _ends(c, heading)), len(self._layout.lines))
                yield from self._read(range(heading.line + 1, stop), heading, heading.why)
        for box in self._layout.boxes:
            named = box.names in self._names
            if 1 < box.last - box.first < _LONGEST_LIST and (named or box.tag in _LIST_TAGS):
                why = "class or id" if named else "its items"
                yield from self._read(range(box.first, box.last), None, why)

    def _read(self, stretch: range, heading: Candidate | None, why: str) -> Iterator[_Reading]:
        stretch = stretch[:_LONGEST_LIST]
        stop = next((number for number in stretch if number in self._taken), stretch.stop)
        if items := self._units.items(range(stretch.start, stop)):
            yield _Reading(self._score(items, heading), heading, items, why)

    def _score(self, items: list[range], heading: Candidate | None) -> float:
        first = items[0].start
        follows_a_list = not self._taken.isdisjoint(range(first - 3 * WIDEST_GAP - 1, first))
        return (
            2.5 * sum(map(self._units.is_cued, items)) / (len(items) + 0.5)
            + min(len(items), 12) / 12
            + (1.5 + 0.5 * heading.fit - 0.02 * (first - heading.line) if heading else 0)
            + 1.0 * (first in self._in_named_box)
            + 1.5 * follows_a_list
            + 0.3 * self._layout.lines[first].bullet
            - 0.3 * self._layout.lines[first].hidden
        )


def _ends(candidate: Candidate, heading: Candidate) -> bool:
    """A list ends at a heading of another section, or at one no lesser than its own."""
    if candidate.line <= heading.line + 2 or not candidate.stands_out:
        return False
    if candidate.fit >= 0.5 and candidate.concept != heading.concept:
        return True
    its, mine = candidate.look.level, heading.look.level
    alike = its == mine and candidate.markup == heading.markup
    return its[:1] == mine[:1] == "h" and (its < mine or alike)
