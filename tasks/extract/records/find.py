"""The stage that finds the records of each section."""

from collections.abc import Iterator
from functools import cached_property
from math import log
from typing import NamedTuple

from msgspec.structs import replace

from ....config.parts import Signs, Structure
from ...tree import ENTRY, SECTION
from ..document import Document
from ..linear import Features, score, shipped
from ..mention import Mentions
from ..roles import is_text, roles_of
from ..selection import selections
from ..span import Span, page_span
from .features import ListFeatures
from .heads import Heads
from .proposals import Proposals, Records

WHY = "its records"
_SURE = 0.9


def records(
    document: Document,
    mentions: Mentions,
    title: Span | None,
    sections: list[Span],
    structure: Structure,
    signs: tuple[Signs, ...],
) -> list[Span]:
    """The sections, each with an `entry` for every record in it.

    section education              section education
      1999  BA, Elm College     →  ├ entry
      2001  MA, Oak University     └ entry

    A listing needs no heading. So where a topic has one kind of record, the whole page is searched
    for it, and the list that is found gets a section. Hadi et al. stop at the partition tree. Here
    its records are one proposal among others, and a fitted model chooses.
    """
    return RecordFinder(document, mentions, title, structure, signs).filled(sections)


class Choice(NamedTuple):
    """The proposals for one list, of which at most one is taken."""

    concept: str
    traits: tuple[str, ...]
    proposals: list[tuple[Records, Features]]


class RecordFinder:
    def __init__(
        self,
        document: Document,
        mentions: Mentions,
        title: Span | None,
        structure: Structure,
        signs: tuple[Signs, ...],
    ) -> None:
        self._document, self._mentions, self._roles = document, mentions, roles_of(structure)
        self._title = title.first if title else -1
        by_concept = {one.concept: one for one in signs}
        self._selected = selections(document, self._roles, by_concept, of_sections=True)
        self._listed = ""
        """The concept of the page's listing. Its other sections need not have records."""
        self._readers: dict[str, tuple[Heads, ListFeatures]] = {}

    def filled(self, sections: list[Span]) -> list[Span]:
        if (choice := self.on_the_page(sections)) and (entries := _best(choice)):
            entries = self._not_under_peers(entries, sections, choice.concept)
            sections = with_listing(sections, choice.concept, entries, self._title)
            self._listed = choice.concept
        return [self._filled(section) for section in sections]

    def on_the_page(self, sections: list[Span]) -> Choice | None:
        """Outside the sections that headings give to other concepts."""
        if not (listed := self._roles.listing):
            return None
        headed = [s for s in sections if s.heading and s.concept != SECTION]
        own = any(concept == listed for _, concept, _ in self._selected)
        others = [s for s in headed if s.concept != listed]
        named = [s for s in headed if s.concept == listed]
        stretches = [] if own else page_span(self._document.layout, others).own_lines()
        page = range(len(self._document.lines))
        found = [one for lines in stretches for one in self._proposals(listed, lines, page, named)]
        kept = [one for one in found if len(one[0]) > 1]
        return Choice(listed, self._traits(listed, "page"), kept)

    def _not_under_peers(self, entries: list[Span], blocks: list[Span], concept: str) -> list[Span]:
        """Where a heading names the list, like records under its peers are of something else. A
        peer that is a part of a record, as a card's title is, says nothing.

        Options        -a …, -b …    records
        Environment    HOME …        none
        """
        named = {n for s in blocks if s.concept == concept and s.heading for n in s.lines}
        if sum(entry.first in named for entry in entries) < 2:
            return entries
        held, mentions = {n for entry in entries for n in entry.lines}, self._mentions.lines
        peers = (s for s in blocks if s.concept == SECTION and s.first not in held)
        others = (s for s in peers if all(one.concept != concept for one in mentions[s.first]))
        lines = {n for section in others for n in section.lines}
        return [entry for entry in entries if entry.first not in lines]

    def in_section(self, section: Span, lines: range) -> Choice:
        lines = self._body(section, lines)
        found = self._proposals(section.concept, lines, lines, None)
        return Choice(section.concept, self._traits(section.concept, "section"), list(found))

    def _traits(self, concept: str, scope: str) -> tuple[str, ...]:
        fields = (self._roles.of[name] for name in self._roles.record[concept])
        is_long = any(is_text(role.concept) or role.extent == "line" for role in fields)
        return "any", scope, *["with_text"] * is_long

    def _body(self, section: Span, lines: range) -> range:
        is_heading = section.heading >= len(self._document.lines[lines.start].text)
        return lines[lines.start == section.first and is_heading :]

    @cached_property
    def _loose(self) -> Heads:
        return Heads(self._document, self._mentions, self._roles.of, self._roles.fields[SECTION])

    def _proposals(
        self, concept: str, lines: range, whole: range, named: list[Span] | None
    ) -> Iterator[tuple[Records, Features]]:
        if concept not in self._readers:
            role = replace(self._roles.of[concept], record=self._roles.record[concept])
            heads = Heads(self._document, self._mentions, self._roles.of, role.record)
            features = ListFeatures(self._document, self._mentions, role, heads)
            self._readers[concept] = heads, features
        heads, features = self._readers[concept]
        title = -1 if named is None else self._title
        for found, ways in Proposals(self._document, lines, heads).all().items():
            if found:
                yield found, features.of(found, ways, whole, named or [], title)

    def _filled(self, section: Span) -> Span:
        children = [self._filled(inner) for inner in section.sections] + section.entries
        role = self._roles.of[section.concept]
        for lines in section.own_lines() if not section.entries else ():
            if self._roles.record.get(role.concept):
                entries = _best(self.in_section(section, lines))
                is_list = len(entries) > 1 and entries[0].confidence > _SURE
                children += entries if is_list or role.concept != self._listed else ()
            elif not (role.items or role.opening):
                plain = Proposals(self._document, self._body(section, lines), self._loose).plain()
                children += (
                    Span(ENTRY, "", r.start, r.stop, confidence=section.confidence) for r in plain
                )
        return replace(section, children=sorted(children, key=lambda child: child.first))


def with_listing(sections: list[Span], concept: str, entries: list[Span], title: int) -> list[Span]:
    """The list's section takes in those of its concept that it meets, and keeps the heading
    above it. What was given to the concept with no heading was a guess."""
    lines = range(entries[0].first, entries[-1].last)
    met = [
        s
        for s in sections
        if s.concept == concept and s.first < lines.stop and lines.start <= s.last
    ]
    listing = Span(concept, WHY, lines.start, lines.stop, 0, entries, entries[0].confidence)
    if met and met[0].first < lines.start and (met[0].heading or title in met[0].lines):
        listing = replace(met[0], last=lines.stop, children=entries)
    kept = [
        part
        for section in sections
        if section.concept != concept
        or (section.heading and section not in met)
        or title in section.lines
        for part in section.outside(listing.lines)
        if part.heading or part.concept not in (SECTION, concept) or title in part.lines
    ]
    return sorted([*kept, listing], key=lambda section: section.first)


def _best(choice: Choice) -> list[Span]:
    """The entries of the best proposal. A second model says whether that is a list of the
    topic's records at all. Under a heading it is, unless it is just some prose."""
    ranking, model = shipped("fields")["proposals"].summed(choice.traits), shipped("fields")["list"]
    if not choice.proposals:
        return []
    best, features = max(choice.proposals, key=lambda one: score(ranking, one[1]))
    odds = score(model.summed(choice.traits), features)
    is_prose = features.get("open_with_a_description") == 1 and "has_its_fields" not in features
    if odds < log(model.threshold / (1 - model.threshold)) and (
        "page" in choice.traits or is_prose
    ):
        return []
    confidence = round(min(model.confidence(odds), 0.99), 4)
    return [Span(ENTRY, "", lines.start, lines.stop, confidence=confidence) for lines in best]
