"""Cutting a stretch of lines into the items of a list, whatever their markup."""

from collections import defaultdict
from typing import NamedTuple

from ...layout.features import first_run, kind_of
from ...layout.model import Layout
from ..columns import MOST_LINES_IN_AN_ITEM, WIDEST_GAP
from ..document import Document
from ..linear import score, shipped
from ..mention import Mention, Mentions
from ..span import Span

LONGEST_LIST = 300


class Item(NamedTuple):
    lines: range
    confidence: float


def items_of(document: Document, mentions: Mentions, section: Span, concept: str) -> list[Item]:
    """The items of this concept in a section, apart from those in its inner sections.

    **Ingredients**
    *For the dough:*
    2 cups        oats      →    item
    A pinch of salt              item
    """
    units, model = Units(document.layout, mentions.lines, concept), shipped("sections")["item"]
    found = []
    for own in section.own_lines():
        body = own[bool(section.heading and own.start == section.first) :]
        for lines in units.items(body[:LONGEST_LIST]):
            features = {
                "candidate": 1,
                "its_section": section.confidence,
                "instance": units.is_cued(lines),
                "list_item": document.lines[lines.start].bullet,
            }
            found.append(Item(lines, model.confidence(score(model.weights["any"], features))))
    return found


class Units:
    """A page's possible items of one concept: its list items, table rows and other lines."""

    def __init__(self, layout: Layout, found: list[list[Mention]], concept: str) -> None:
        self._lines, self._boxes = layout.lines, layout.boxes
        self._cued = {n for n, hits in enumerate(found) for hit in hits if hit.concept == concept}
        self._units: dict[int, tuple[range, object]] = {}
        """For each line of a list item or row, all its lines and its markup."""
        nesting = {box.parent for box in self._boxes if box.tag in ("ul", "ol")}
        for index, box in enumerate(self._boxes):
            lines = range(box.first, box.last)
            groups_others = index in nesting and box.first not in self._cued
            small = len(lines) <= MOST_LINES_IN_AN_ITEM and not groups_others
            if small and (box.tag == "tr" or (box.tag == "li" and box.first not in self._units)):
                self._units |= dict.fromkeys(lines, (lines, (box.tag, self._boxes[box.parent].tag)))

    def items(self, stretch: range) -> list[range]:
        """Of the markups that repeat in the stretch, those units that look most like items."""
        families: dict[object, list[range]] = defaultdict(list)
        number = stretch.start
        while number < stretch.stop:
            unit, markup = self._unit(number, stretch)
            family = families[markup]
            reach = family[-1].stop + WIDEST_GAP if family else stretch.start + 3 * WIDEST_GAP
            lines = range(number, min(unit.stop, stretch.stop))
            if number <= reach and (item := self._trimmed(lines)):
                family.append(item)
            number = unit.stop
        return max(families.values(), key=self._mass, default=[])

    def is_cued(self, item: range) -> bool:
        return not self._cued.isdisjoint(item)

    def _unit(self, number: int, stretch: range) -> tuple[range, object]:
        line = self._lines[number]
        box = self._boxes[line.box]
        alone = range(number, number + 1), (box.tag, kind_of(box), line.bullet)
        unit = self._units.get(number, alone)
        return unit if unit[0].start in stretch else alone  # a row may hold the heading too

    def _trimmed(self, unit: range) -> range:
        """The item without the subheadings and the hidden text at its edges."""
        shown = [n for n in unit if not self._lines[n].hidden] or unit
        kept = [n for n in shown if not (self._lines[n].zone or self._is_subheading(n, unit))]
        wordy = any(letter.isalpha() for n in kept for letter in self._lines[n].text)
        return range(kept[0], kept[-1] + 1) if wordy else range(0)

    def _is_subheading(self, number: int, unit: range) -> bool:
        line = self._lines[number]
        tag = self._boxes[line.box].tag
        if line.cell == "column header" or line.level:
            return True
        if len(unit) > 1 or line.text.count(" ") > 6 or line.text[line.marker :][:1].isdigit():
            return False
        bold = line.runs[-1].style.bold and first_run(line).style.bold
        return line.text.endswith(":") or (bold and tag != "li")

    def _mass(self, items: list[range]) -> float:
        listed = bool(items) and self._lines[items[0].start].bullet
        return sum(0.2 + self.is_cued(item) for item in items) * (1.5 if listed else 1)
