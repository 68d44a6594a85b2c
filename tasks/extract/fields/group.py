"""The stage that fills sections and records with fields: the paper's grouping rule."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from ....config.parts import AMOUNTS, ROOT, Role, Signs, Structure
from ...layout.model import TextRange
from ...tree import ENTRY
from ..candidate import Candidate
from ..document import Document
from ..lexicon import rejects
from ..linear import score, shipped
from ..mention import Mentions
from ..records.units import items_of
from ..selection import selections
from ..span import Span, page_span
from .choose import Taken, choose
from .context import Context
from .extents import extended, with_shared_fields
from .generate import beside_neighbours, ranges
from .lists import (
    SURE,
    TAUGHT,
    RecordPlaces,
    can_hold,
    refused_fields,
    taught_fields,
    with_taught_records,
)
from .parts import with_parts
from .score import Group, Scorer, agreement, overlapping, share
from .slots import Record
from .templates import Sites, boilerplate


def group(
    document: Document,
    mentions: Mentions,
    title: Span | None,
    sections: list[Span],
    structure: Structure,
    signs: tuple[Signs, ...],
    sites: Sites | None = None,
) -> Span:
    """Candidates compete for each field, and the likeliest take their text.

    section education                   section education
    ├ entry  1999  BA, Elm College  →   ├ entry: date, degree, institution
    └ entry  2001  MA, Oak School       └ entry: date, degree, institution

    Chung et al. tag a token by its instances alone. Here an instance is one feature of many.
    """
    return Grouping(document, mentions, title, sections, structure, signs, sites).page()


class Grouping:
    """One run of `group`, which keeps all that it weighed. It takes the same arguments."""

    def __init__(
        self,
        document: Document,
        mentions: Mentions,
        title: Span | None,
        sections: list[Span],
        structure: Structure,
        signs: tuple[Signs, ...],
        sites: Sites | None = None,
    ) -> None:
        self.c = c = Context(
            document, mentions, structure, signs, sites, title.first if title else -1
        )
        self.scorer, self._taken = Scorer(c), Taken()
        self._blocks, places = page_span(document.layout, sections), RecordPlaces(document, c.cells)
        for taught in c.site.lists:
            self._blocks = with_taught_records(places, taught, self._blocks, c.roles, c.title)
        self._sections: list[Span | None] = [None] * len(c.lines)
        self._entries: list[Span | None] = [None] * len(c.lines)
        for block in self._blocks.below():
            held = self._entries if block.concept == ENTRY else self._sections
            held[block.first : block.last] = [block] * len(block.lines)
        self._selected = {
            one.concept for one in signs if any(map(document.layout.selected.get, one.select))
        }
        self._keep([title] if title else [])
        self._keep(fixed_fields(c, of_title=False))
        self._keep(self._as_corrected(places))
        self._fixed = list(self._taken.fields)
        self._keep(field for field in self._items() if field.concept not in self._selected)

    def page(self) -> Span:
        c, taken = self.c, self._taken
        groups = [("fields", group) for group in self.page_groups()]
        for _, own, count in self.record_groups():
            self._agree(own, count)
            groups += (("slots", group) for group in own)
        fields = list(taken.fields)
        for field in list(choose(groups, taken)):
            entry = self._entries[field.first]
            fields += extended(c, field, taken, entry.lines if entry else None)
        fields = [
            with_parts(c.document.layout, f, c.signs[f.concept].patterns) if f.end else f
            for f in _apart(fields)
        ]
        sections = self._blocks.children
        leaves = fields + boilerplate(c.site.constant, c.cells, sections, fields)
        return self._with_shares(page_span(c.document.layout, sections, leaves))

    def _keep(self, fields: Iterable[Span]) -> None:
        c, taken = self.c, self._taken
        for field in fields:
            is_refused = rejects(c.signs[field.concept], field.text(c.document.layout))
            is_second = c.roles.of[field.concept].one and any(
                f.concept == field.concept for f in taken.fields
            )
            if not (is_refused or is_second or taken.rival(field.text_range)):
                taken.add(field)

    def _as_corrected(self, records: RecordPlaces) -> Iterator[Span]:
        """The fields that stand where they do in a corrected record of the site."""
        c, layout = self.c, self.c.document.layout
        for taught in c.site.lists:
            own = set(c.roles.record[taught.concept]) - self._selected
            sections = (one for one in self._blocks.below() if one.concept == taught.concept)
            for places in (records.within(e.lines) for one in sections for e in one.entries):
                c.site.refuse(refused_fields(layout, places, taught))
                for concept, at in taught_fields(places, taught):
                    if concept in own and can_hold(layout, c.roles.of[concept], at):
                        yield Span.field(concept, TAUGHT, at, SURE)

    def page_groups(self) -> Iterator[Group]:
        """Those of the fields that are chosen outside records."""
        c = self.c
        settled = self._selected | {f.concept for f in self._fixed if c.roles.of[f.concept].one}
        listed = {
            name
            for s in self._blocks.below()
            if s.entries
            for name in c.roles.record.get(s.concept, ())
        }
        for role in c.roles.of.values():
            if role.concept not in c.roles.loose or role.concept in settled:
                continue
            lines = [n for n in c.lines_of.get(role.concept, ()) if self._is_open(role, n)]
            beside = (at for at in beside_neighbours(c, role) if self._is_open(role, at.line))
            found = self.scorer.on_the_page(role, [*ranges(c, role, lines), *beside])
            for one in found:
                one.lost = self._misplaced(role, one)
                if role.concept in listed and one.is_shown and not self._is_named(one.at.line):
                    one.features["outside_its_records"] = 1
            for group in [found] if role.one else overlapping(found):
                self.scorer.weigh(group)
                yield group

    def _is_named(self, number: int) -> bool:
        """In a section of a concept that has no records."""
        section = self._sections[number]
        return (
            section is not None
            and section.concept in self.c.signs
            and not self.c.roles.record[section.concept]
        )

    def _is_open(self, role: Role, number: int) -> bool:
        """In a record, its own fields are chosen by their slots."""
        section, zone = self._sections[number], self.c.lines[number].zone
        if (
            not role.one
            and zone not in ("", "footer")
            and not (section and self.c.lines[section.first].zone)
        ):
            return False
        if role.one or not section:
            return role.one or self.c.roles.allows(ROOT, role.concept)
        in_record = self._entries[number] and role.concept in self.c.roles.record[section.concept]
        return not in_record and self.c.roles.allows(section.concept, role.concept)

    def _misplaced(self, role: Role, one: Candidate) -> str:
        section = self._sections[one.at.line] if one.is_shown else None
        if not self.c.roles.allows(section.concept if section else ROOT, one.concept):
            return f"not allowed {f'in {section.concept}' if section else 'outside sections'}"
        if not one.is_shown:
            return ""
        if rival := self._taken.rival(one.at):
            return f"beaten by {rival.concept}"
        if section and section.first == one.at.line and one.at.start < section.heading:
            return f"not allowed in the heading of {section.concept}"
        if self._sections[one.at.last_line] is not section:
            return "not allowed across sections"
        line = self.c.lines[one.at.line]
        own = self.c.lines[section.first].zone if section and section.heading else ""
        # A footer has addresses and names, but its dates and amounts are those of the site.
        footer = "" if role.type in ("date", *AMOUNTS) else "footer"
        if line.zone not in ("", footer, own) and not role.one:
            return f"not allowed in a {line.zone}"
        return "not allowed in code" if line.code and len(one.text) < len(line.text) else ""

    def record_groups(self) -> Iterator[tuple[Span, list[Group], int]]:
        """For each list: its section, a group for each record and field, and how many records."""
        c = self.c
        for section in self._blocks.below():
            record = c.roles.record.get(section.concept, ()) if section.entries else ()
            if not (
                fields := tuple(
                    n for n in record if not c.roles.of[n].one and n not in self._selected
                )
            ):
                continue
            records = [
                Record(c, e.lines, fields, section.heading * (e.first == section.first))
                for e in section.entries
            ]
            records = [one for one in records if one.content]
            groups = self.scorer.in_records(fields, records)
            fixed = {(f.concept, id(self._entries[f.first])) for f in self._fixed}
            groups = [
                g
                for g in groups
                if g and (g[0].concept, id(self._entries[g[0].at.line])) not in fixed
            ]
            for group in groups:
                self.scorer.weigh(group)
            yield section, groups, len(records)

    def _agree(self, groups: list[Group], count: int) -> None:
        """Score a list's candidates again, now that the other records' choices are known."""
        weights = shipped("fields")["slots"].summed(["any"])
        for group, rows in zip(groups, list(agreement(groups, count)), strict=True):
            for one, features in zip(group, rows, strict=True):
                one.score = score(weights, features)
            share(group)

    def _items(self) -> Iterator[Span]:
        c = self.c
        for section in self._blocks.below():
            item = c.roles.of[section.concept].items if section.concept != ENTRY else None
            if item and c.roles.allows(section.concept, item):
                for lines in items_of(c.document, c.mentions, section, item):
                    first, last = c.lines[lines[0]], c.lines[lines[-1]]
                    at = TextRange(lines[0], first.start, len(last.text), lines[-1])
                    yield Span.field(item, f"an item of {section.concept}", at, section.confidence)

    def _with_shares(self, block: Span) -> Span:
        if block.is_field:
            return block
        record = self.c.roles.record.get(block.concept)
        entries = (
            with_shared_fields(self.c, record, block.entries) if record else iter(block.entries)
        )
        children = (
            next(entries) if s.concept == ENTRY else self._with_shares(s) for s in block.children
        )
        return replace(block, children=list(children))


def fixed_fields(c: Context, of_title: bool) -> Iterator[Span]:
    """Those of `select`, then those that corrections fix."""
    selected = selections(c.document, c.roles, c.signs, of_sections=False)
    for field in [*(Span.field(name, why, at) for at, name, why in selected), *c.site.corrected]:
        if c.roles.of[field.concept].main == of_title:
            yield field


def _apart(fields: list[Span]) -> Iterator[Span]:
    """Where extending a field has made two overlap, the earlier stays."""
    end = 0, 0
    for field in sorted(
        fields, key=lambda field: (field.first, field.start, -field.last, -field.end)
    ):
        if not field.end or (field.first, field.start) >= end:
            end = (field.last - 1, field.end) if field.end else end
            yield field
