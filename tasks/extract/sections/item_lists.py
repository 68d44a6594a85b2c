"""Lists of one concept, as a recipe's steps are. They are offered to the decoder as spans.

A page may name such a list several times: in its contents, in its chatter and over the list
itself. So every stretch that could hold it is read, and the most convincing one is offered.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from ....config.parts import Role
from ...layout.features import kind_of
from ...layout.model import Layout
from ...tree import SECTION
from ..columns import WIDEST_GAP
from ..document import Document
from ..mention import Mentions
from ..records.units import LONGEST_LIST, Units
from ..span import Span
from .headings import Headings
from .naming import Naming

_LIST_TAGS = ("ul", "ol", "table")
_CONVINCING = 2.0


class ItemList(NamedTuple):
    concept: str
    score: float
    heading: int | None
    items: list[range]

    @property
    def lines(self) -> range:
        first = self.items[0].start if self.heading is None else self.heading
        return range(first, self.items[-1].stop)


def item_lists(
    document: Document,
    mentions: Mentions,
    headings: Headings,
    roles: Sequence[Role],
    namings: dict[int, Naming],
) -> list[ItemList]:
    found: list[ItemList] = []
    for role in roles:
        if role.items:
            finder = _Finder(document, mentions, headings, role.concept, role.items, namings, found)
            found += _chosen(document.layout, list(finder.lists()))
    return found


def without_echoes(
    document: Document, mentions: Mentions, roles: Mapping[str, Role], sections: list[Span]
) -> list[Span]:
    """Beside a list, a section of its concept that only repeats it, or talks of it and shows no
    item, loses its name."""

    def item_texts(section: Span) -> set[str]:
        item, body = (
            roles[section.concept].items,
            range(section.first + bool(section.heading), section.last),
        )
        lines = (n for n in body if any(hit.concept == item for hit in mentions.lines[n]))
        return {document.lines[number].text for number in lines}

    lists = [(one, item_texts(one)) for one in sections if roles[one.concept].items]
    seen: dict[str, set[str]] = defaultdict(set)
    echoes = set()
    for section, texts in sorted(lists, key=lambda pair: (-len(pair[1]), -pair[0].heading)):
        known, lines = seen[section.concept], document.lines[section.first : section.last]
        talks = not texts and section.heading and not any(line.bullet for line in lines)
        if known and (talks or 2 * len(texts & known) > len(texts) > 1):
            echoes.add(section.first)
        known |= texts
    unnamed = partial(replace, concept=SECTION, why="names a section in vain", children=[])
    return [
        unnamed(s) if s.first in echoes else s
        for s in sections
        if s.heading or s.first not in echoes
    ]


def _chosen(layout: Layout, lists: list[ItemList]) -> list[ItemList]:
    """The best one, and those that continue it with new items under a like heading."""
    chosen: list[ItemList] = []
    taken: set[int] = set()
    seen: set[str] = set()
    for one in sorted(lists, key=lambda one: -one.score):
        if one.score >= _CONVINCING and (not chosen or _continues(layout, one, chosen[0])):
            texts = {layout.lines[lines[-1]].text for lines in one.items}
            if taken.isdisjoint(one.lines) and not texts <= seen:
                chosen.append(one)
                taken.update(one.lines)
                seen |= texts
    return chosen


def _continues(layout: Layout, one: ItemList, best: ItemList) -> bool:
    if one.heading is None or best.heading is None or one.score <= best.score - 1:
        return False
    return _markup(layout, one.heading) == _markup(layout, best.heading)


def _markup(layout: Layout, number: int) -> object:
    line = layout.lines[number]
    box = layout.boxes[line.box]
    return line.face, line.level, box.tag, kind_of(box), layout.boxes[box.parent].tag


class _Finder:
    def __init__(
        self,
        document: Document,
        mentions: Mentions,
        headings: Headings,
        section: str,
        item: str,
        namings: dict[int, Naming],
        found: list[ItemList],
    ) -> None:
        self._layout, self._section, self._namings = document.layout, section, namings
        self._units = Units(document.layout, mentions.lines, item)
        self._taken = {number for items in found for number in items.lines}
        self._names = {names for names, named in mentions.named.items() if section in named}
        self._in_named_box = {
            number
            for box in document.layout.boxes
            if box.names in self._names and box.last - box.first < LONGEST_LIST / 2
            for number in range(box.first, box.last)
        }
        self._standing_out = {heading.line for heading in document.headings} | {
            candidate.line
            for candidate in headings.candidates
            for line in [document.layout.lines[candidate.line]]
            if line.level or line.face.bold or line.face.capitals or candidate.text[-1] == ":"
        }

    def lists(self) -> Iterator[ItemList]:
        for number, naming in self._namings.items():
            shows = number in self._standing_out or self._fit(number) == 1
            if shows and naming.concept == self._section and self._fit(number):
                later = range(number + 1, len(self._layout.lines))[:LONGEST_LIST]
                stop = next((n for n in later[2:] if self._ends(n, number)), later.stop)
                yield from self._read(range(later.start, stop), number)
        for box in self._layout.boxes:
            listing = box.names in self._names or box.tag in _LIST_TAGS
            if listing and 1 < box.last - box.first < LONGEST_LIST:
                yield from self._read(range(box.first, box.last), None)

    def _fit(self, number: int) -> float:
        """Words that only resemble an instance are too weak to open or end a list."""
        naming = self._namings.get(number)
        return naming.fit(naming.concept) if naming and naming.is_sure else 0

    def _ends(self, number: int, heading: int) -> bool:
        """A list ends at a heading of another section, or at one no lesser than its own."""
        if number not in self._standing_out:
            return False
        if self._fit(number) >= 0.5 and self._namings[number].concept != self._section:
            return True
        its, mine = (self._layout.lines[n].level for n in (number, heading))
        alike = _markup(self._layout, number) == _markup(self._layout, heading)
        return bool(its and mine) and (its < mine or alike)

    def _read(self, stretch: range, heading: int | None) -> Iterator[ItemList]:
        stop = next((number for number in stretch if number in self._taken), stretch.stop)
        if items := self._units.items(range(stretch.start, stop)):
            yield ItemList(self._section, self._score(items, heading), heading, items)

    def _score(self, items: list[range], heading: int | None) -> float:
        first = items[0].start
        follows_a_list = not self._taken.isdisjoint(range(first - 3 * WIDEST_GAP - 1, first))
        named = 0 if heading is None else 1.5 + 0.5 * self._fit(heading) - 0.02 * (first - heading)
        return (
            2.5 * sum(map(self._units.is_cued, items)) / (len(items) + 0.5)
            + min(len(items), 12) / 12
            + named
            + 1.0 * (first in self._in_named_box)
            + 1.5 * follows_a_list
            + 0.3 * self._layout.lines[first].bullet
            - 0.3 * self._layout.lines[first].hidden
        )
