"""Lists of one concept, as a recipe's steps are. They are candidate sections.

A page may name such a list several times: in its contents, in its chatter and over the list
itself. So every stretch that could hold it is cut into items, and a fitted model compares them.
"""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import cached_property
from math import log, log1p
from typing import NamedTuple

from ....config.parts import Role
from ..columns import WIDEST_GAP
from ..document import Document
from ..linear import Features, score, shipped
from ..looks import COLONS, heading_markup, is_marked
from ..mention import Mentions
from ..records.units import LONGEST_LIST, Unit, Units, share
from .headings import Headings
from .naming import Naming

_LIST_TAGS = ("ul", "ol", "table", "dl")
_MOST_LISTS = 8
_HOPELESS = -5  # log-odds


class ItemList(NamedTuple):
    concept: str
    lines: range
    """With its heading, if it has one."""
    items: list[Unit]
    markup: Hashable
    """That of its heading, or None."""
    features: Features
    log_odds: float = 0


def item_lists(finder: "ListFinder", roles: Sequence[Role]) -> list[list[ItemList]]:
    """For each role, its likeliest lists, the best first. Earlier concepts choose first."""
    weights, taken, found = shipped("sections")["list"].weights["any"], set[int](), []
    for role in roles:
        lists = finder.lists(role, taken) if role.items else ()
        scored = [one._replace(log_odds=score(weights, one.features)) for one in lists]
        scored.sort(key=lambda one: -one.log_odds)
        found.append([one for one in scored[:_MOST_LISTS] if one.log_odds > _HOPELESS])
        taken.update(n for one in scored[:1] if one.log_odds > -1 for n in one.lines)
    return found


class ListFinder:
    def __init__(
        self,
        document: Document,
        mentions: Mentions,
        headings: Headings,
        namings: Mapping[int, Naming],
    ) -> None:
        self._document, self._mentions, self._lines = document, mentions, document.lines
        self._headings, self._namings = headings, namings

    def lists(self, role: Role, taken: set[int]) -> Iterator[ItemList]:
        """Those under a heading of the concept, in a box of its name, or in any list element.
        The lines `taken` are the lists of other concepts."""
        units, concept = Units(self._document, self._mentions, role.items or ""), role.concept
        named = self._mentions.named
        boxes = [b for b in self._document.boxes if concept in named.get(b.names, ())]
        boxed = {
            n for b in boxes if b.last - b.first < LONGEST_LIST / 2 for n in range(b.first, b.last)
        }
        boxes += (box for box in self._document.boxes if box.tag in _LIST_TAGS)
        loose = [range(box.first, box.last) for box in boxes]
        loose += self._mentioned(units)
        loose += [range(max(taken) + 1, len(self._lines))[: 5 * WIDEST_GAP]] if taken else []
        stretches = dict.fromkeys(
            (lines, -1)
            for lines in loose
            if 1 < len(lines) < LONGEST_LIST and not self._lines[lines.start].zone
        )
        seen = set()
        for stretch, heading in [*self._under_headings(concept), *stretches]:
            stop = next((number for number in stretch if number in taken), stretch.stop)
            if not (found := units.best(range(stretch.start, stop))):
                continue
            items = [unit for unit, _ in found]
            lines = range(items[0].lines.start if heading < 0 else heading, items[-1].lines.stop)
            if lines not in seen:
                seen.add(lines)
                features = _item_features(found) | self._place(concept, heading, items, taken)
                features["class_or_id"] = items[0].lines.start in boxed
                yield ItemList(concept, lines, items, self._markup(heading), features)

    def _under_headings(self, concept: str) -> Iterator[tuple[range, int]]:
        for number, naming in self._namings.items():
            shows = number in self._standing_out or self._fit(number) == 1
            if shows and naming.concept == concept:
                later = range(number + 1, len(self._lines))[:LONGEST_LIST]
                stop = next((n for n in later[2:] if self._ends(n, number)), later.stop)
                yield range(later.start, stop), number

    def _mentioned(self, units: Units) -> Iterator[range]:
        """Stretches in which instances of the item stand close together."""
        runs: list[list[int]] = []
        for number in filter(units.is_mentioned, range(len(self._lines))):
            if not runs or number - runs[-1][-1] > 3:
                runs.append([])
            runs[-1].append(number)
        return (
            range(run[0], run[-1] + 2)[: len(self._lines) - run[0]] for run in runs if len(run) > 2
        )

    def _ends(self, number: int, heading: int) -> bool:
        """A list ends at a heading of another section, or at one no lesser than its own."""
        if number not in self._standing_out:
            return False
        if self._fit(number) >= 0.5 and self._names_another(number, self._namings[heading].concept):
            return True
        its, mine = self._lines[number].level, self._lines[heading].level
        return bool(its and mine) and (its < mine or self._markup(number) == self._markup(heading))

    def _place(self, concept: str, heading: int, items: list[Unit], taken: set[int]) -> Features:
        first = items[0].lines.start
        before = range(first - 1, max(first - 3 * WIDEST_GAP, 0) - 1, -1)
        above = next((n for n in before if self._fit(n) >= 0.5), -1)
        another = above >= 0 and self._names_another(above, concept) and above not in taken
        return {
            "under_its_heading": heading >= 0,
            "share_of_the_heading": self._fit(heading),
            "a_heading_element": heading >= 0 and bool(self._lines[heading].level),
            "lines_after_the_heading": log1p(first - heading - 1) * (heading >= 0),
            "under_a_heading_of_another_concept": another,
            "follows_another_list": not taken.isdisjoint(before),
            "stands_before_another_list": bool(taken) and first < min(taken),
        }

    def _fit(self, number: int) -> float:
        """Words that only resemble an instance count for nothing here."""
        naming = self._namings.get(number)
        return naming.fit(naming.concept) if naming and naming.is_sure else 0

    def _names_another(self, number: int, concept: str) -> bool:
        return self._namings[number].concept != concept

    def _markup(self, number: int) -> Hashable:
        text = self._texts.get(number)
        return text and heading_markup(self._document.layout, self._lines[number], text)

    @cached_property
    def _texts(self) -> dict[int, str]:
        return {one.line: one.text for one in self._headings.candidates}

    @cached_property
    def _standing_out(self) -> set[int]:
        return {heading.line for heading in self._document.headings} | {
            number
            for number, text in self._texts.items()
            if self._lines[number].level
            or is_marked(self._lines[number].face)
            or text[-1] in COLONS
        }


def _item_features(found: list[tuple[Unit, float]]) -> Features:
    items = [unit for unit, _ in found]
    extent = items[-1].lines.stop - items[0].lines.start
    return {
        "a_list": 1,
        "probability_of_its_items": sum(p for _, p in found) / len(found),
        "number_of_items": log(min(len(items), 12)),
        "a_single_item": len(items) == 1,
        "lines_between_its_items": log(extent / sum(len(unit.lines) for unit in items)),
        "share_with_an_instance": share(items, "holds_an_instance"),
        "share_that_opens_with_an_instance": share(items, "opens_with_an_instance"),
        "share_of_list_items": share(items, "a_list_item"),
        "share_that_opens_with_another_field": share(items, "opens_with_another_field"),
        "share_of_sentences": share(items, "prose"),
        "share_of_links": share(items, "a_link"),
        "share_of_hidden_items": share(items, "hidden"),
        "share_of_values_of_other_fields": share(items, "a_short_value_of_another_field"),
        "short_items_without_an_instance": sum(
            unit.words < 5 and "holds_an_instance" not in unit.features for unit in items
        )
        / len(items),
    }
