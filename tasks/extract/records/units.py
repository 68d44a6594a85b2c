"""Cutting a stretch of lines into the items of a list, whatever their markup.

The lines are first joined into units, such as list items and table rows. Units that are marked up
alike are a run. A fitted model gives each unit's probability of being an item, and the run that
is expected to hold most items is the list.
"""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator
from math import exp, log
from statistics import median
from typing import NamedTuple

from ...layout.features import first_run, kind_of
from ...layout.model import Box, Line
from ..columns import WIDEST_GAP
from ..document import Document
from ..linear import Features, score, shipped
from ..looks import COLONS, MOST_LINES_IN_AN_ITEM
from ..mention import Mentions
from ..span import Span

LONGEST_LIST = 300
_MOST_PARTS = 4  # of an item that is set in several elements: an amount, a unit, a name, a note
_NUMBERED_LABEL = re.compile(r"[^\W\d]+ ?\d{1,2}\W{0,2}")  # Step 2:


class Unit(NamedTuple):
    """Lines that would be one item."""

    lines: range
    markup: Hashable
    words: int
    features: Features


class Run(NamedTuple):
    """Units of one markup, with the features that they have in common."""

    units: list[Unit]
    features: Features


def items_of(document: Document, mentions: Mentions, section: Span, concept: str) -> list[range]:
    """The lines of each item of this concept in a section, apart from those in its inner sections.

    **Ingredients**
    *For the dough:*
    2 cups                  ┐
    oats               →    ┘ item
    A pinch of salt           item
    """
    units, found = Units(document, mentions, concept), list[range]()
    for own in section.own_lines():
        body = own[bool(section.heading and own.start == section.first) :]
        found += (unit.lines for unit, _ in units.best(body[:LONGEST_LIST]))
    return found


class Units:
    """A page's possible items of one concept."""

    def __init__(self, document: Document, mentions: Mentions, concept: str) -> None:
        self._lines, self._boxes = document.lines, document.boxes
        self._mentions, self._concept = mentions, concept
        self._joined = dict(self._in_boxes())
        self._known: dict[range, Unit | None] = {}

    def best(self, stretch: range) -> list[tuple[Unit, float]]:
        """The items of the stretch's list, each with its probability."""
        model = shipped("sections")["item"]
        weights, runs = model.weights["any"], []
        for units, features in self.runs(stretch):
            shared = score(weights, features)
            odds = (shared + score(weights, unit.features) for unit in units)
            runs.append([(u, 1 / (1 + exp(-one))) for u, one in zip(units, odds, strict=True)])
        best = max(runs, key=lambda run: sum(p * p for _, p in run), default=[])
        least = model.threshold * median([p for _, p in best] or [0])
        return [(unit, p) for unit, p in best if p >= least]

    def runs(self, stretch: range) -> list[Run]:
        runs: dict[Hashable, list[Unit]] = defaultdict(list)
        for unit in self._units(stretch):
            run = runs[unit.markup]
            limit = run[-1].lines.stop + WIDEST_GAP if run else stretch.start + 3 * WIDEST_GAP
            if unit.lines.start <= limit:
                run.append(unit)
        words = sum(unit.words for run in runs.values() for unit in run)
        return [Run(run, _run_features(run, words)) for run in runs.values() if run]

    def _units(self, stretch: range) -> Iterator[Unit]:
        number = stretch.start
        while number < stretch.stop:
            lines, markup = self._joined.get(number) or self._loose(number)
            if lines.start < stretch.start:  # A row may hold the heading too.
                lines, markup = self._loose(number)
            lines = range(number, min(lines.stop, stretch.stop))
            if lines not in self._known:
                self._known[lines] = self._unit(lines, markup)
            if unit := self._known[lines]:
                yield unit
            number = lines.stop

    def _in_boxes(self) -> Iterator[tuple[int, tuple[range, Hashable]]]:
        """Each line of a list item, a row, or a box of parts, with all its lines and its markup."""
        boxes, reached = self._boxes, 0
        nesting = {box.parent for box in boxes if box.tag in ("ul", "ol")}
        in_parts = {(box.parent, kind_of(box)) for box in boxes if self._has_parts(box)}
        for index, box in enumerate(boxes):
            lines = range(box.first, box.last)
            if box.tag in ("li", "tr"):
                groups_others = index in nesting and not self.is_mentioned(box.first)
                is_unit = len(lines) <= MOST_LINES_IN_AN_ITEM and not groups_others
                markup = box.tag, boxes[box.parent].tag
            else:
                markup = box.tag, kind_of(box)
                is_unit = len(lines) <= _MOST_PARTS and (box.parent, markup[1]) in in_parts
            if is_unit and lines and (box.first >= reached or box.tag == "tr"):
                reached = box.last
                yield from ((number, (lines, markup)) for number in lines)

    def _has_parts(self, box: Box) -> bool:
        """One of its few lines is only the amount of an item."""
        few = 1 < box.last - box.first <= _MOST_PARTS
        return few and sum(map(self._is_amount, range(box.first, box.last))) == 1

    def _loose(self, number: int) -> tuple[range, Hashable]:
        """A term goes with its description, and a bare amount with the name after it."""
        lines, last = self._lines, number
        if number + 1 < len(lines) and number + 1 not in self._joined:
            described = lines[number].term == number == lines[number + 1].term
            last += described or (self._is_amount(number) and not self._is_amount(number + 1))
        box = self._boxes[lines[last].box]
        return range(number, last + 1), (box.tag, kind_of(box), lines[number].bullet)

    def _is_amount(self, number: int) -> bool:
        line = self._lines[number]
        return not line.level and any(
            one.concept == self._concept and (one.start, one.end) == (line.start, len(line.text))
            for one in self._mentions.lines[number]
            if one.kind == "amount" or (one.kind == "pattern" and not line.text[-1].isalpha())
        )

    def is_mentioned(self, number: int) -> bool:
        return any(one.concept == self._concept for one in self._mentions.lines[number])

    def _unit(self, numbers: range, markup: Hashable) -> Unit | None:
        """Without the headings and the hidden text at its edges."""
        lines = self._lines
        shown = [n for n in numbers if not lines[n].hidden] or numbers
        kept = [n for n in shown if not (lines[n].zone or _is_heading(lines[n]))]
        if not any(any(map(str.isalpha, lines[n].text)) for n in kept):
            return None
        words = sum(lines[n].text.count(" ") + 1 for n in kept)
        return Unit(range(kept[0], kept[-1] + 1), markup, words, self._features(kept, words))

    def _features(self, numbers: list[int], words: int) -> Features:
        first, last = self._lines[numbers[0]], self._lines[numbers[-1]]
        found = [one for n in numbers for one in self._mentions.lines[n]]
        own = [one for one in found if one.concept == self._concept]
        others = [one for one in found if one.concept != self._concept]
        opens = any(one.start <= first.start + 2 for one in own)
        forms = any(one.kind in ("pattern", "amount") for one in others)
        labelled = any(not one.start for one in self._mentions.labels.get(numbers[0], ()))
        short = words < 8 and len(numbers) == 1
        features = {
            "holds_an_instance": bool(own),
            "opens_with_an_instance": opens,
            "a_list_item": first.bullet,
            "numbered": bool(first.number),
            "prose": last.prose,
            "hidden": first.hidden,
            "a_link": all(run.href for run in first.runs) and len(numbers) == 1,
            "a_short_bold_line": short and first_run(first).style.bold and last.runs[-1].style.bold,
            "a_short_line_with_a_colon": short and last.text[-1] in COLONS,
            "a_numbered_label": short and bool(_NUMBERED_LABEL.fullmatch(last.text)),
            "opens_with_another_field": any(one.start <= first.start for one in others)
            and not opens,
            "a_labelled_value": forms and labelled and last.text[-1] != ".",
            "a_short_value_of_another_field": forms and not own and not last.prose,
        }
        return {id: 1 for id, holds in features.items() if holds}


def _is_heading(line: Line) -> bool:
    return bool(line.level) or line.cell == "column header"


def share(units: list[Unit], feature: str) -> float:
    """Of the units that have it. A few units are weaker evidence than many."""
    return sum(feature in unit.features for unit in units) / (len(units) + 0.5)


def _run_features(units: list[Unit], words: int) -> Features:
    return {
        "a_unit": 1,
        "share_with_an_instance": share(units, "holds_an_instance"),
        "share_of_the_text": sum(unit.words for unit in units) / words,
        "number_of_units": log(min(len(units), 12)),
    }
