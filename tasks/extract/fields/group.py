"""The grouping rule, guided by sections and partitions instead of tag weights."""

from collections.abc import Iterator

from msgspec.structs import astuple, replace

from ....config.parts import Signs, Structure
from ...layout.model import TextRange
from ...tree import ENTRY, OTHER
from ..document import Document
from ..mention import Mentions
from ..records.units import LONGEST_LIST, Units
from ..roles import Roles, roles_of
from ..span import Span, page_span
from .contest import Judge, why_stated
from .extents import shared_fields
from .model import FieldCandidate, scales
from .overrule import selected_fields
from .pairs import spelt_out
from .parts import with_parts
from .records import rows_of, segment
from .repeats import Repeats, repeating_fields
from .slots import record_fields
from .state import Field, Grouped, Identified, Section
from .templates import Sites, boilerplate, consult


def group(
    document: Document,
    mentions: Mentions,
    decoded: list[Span],
    structure: Structure,
    signs: tuple[Signs, ...],
    sites: Sites | None = None,
) -> Span:
    """In each section, repeating lines become records, and candidates compete for the fields.

    section education              section education
      1999  BA, Elm College     →  ├ entry: date, degree, institution
      2001  MA, Oak University     └ entry: date, degree, institution
    """
    return Grouping(document, mentions, decoded, structure, signs, sites).span


def _section(span: Span) -> Section:
    inner = list(map(_section, span.children))
    return Section(
        span.concept, span.why, span.first, span.last, span.heading, [], inner, span.confidence
    )


def _block(one: Section) -> Span:
    shared = dict(one.shared)
    inner = [
        Span(ENTRY, "", a, b, confidence=one.confidence, shares=shared.get(a, ""))
        for a, b in one.entries
    ]
    inner = sorted([*inner, *map(_block, one.sections)], key=lambda span: span.first)
    return Span(one.concept, one.why, one.first, one.last, one.heading, inner, one.confidence)


def _field(one: Field) -> Span:
    span = Span.field(
        one.concept, one.why, TextRange(one.line, one.start, one.end, one.last_line), one.confidence
    )
    return replace(span, label=one.label, until=one.until, children=list(map(_field, one.parts)))


class Grouping:
    """One run of `group`, with all that it weighed. It takes the same arguments."""

    def __init__(
        self,
        document: Document,
        mentions: Mentions,
        decoded: list[Span],
        structure: Structure,
        signs: tuple[Signs, ...],
        sites: Sites | None = None,
    ) -> None:
        self.page = page = Identified(
            document.layout, document.headings, document.tokens, *astuple(mentions)
        )
        layout = document.layout
        self._roles, self._repeats = roles_of(structure), Repeats(document.partition)
        self.judge = judge = Judge(page, self._roles, {one.concept: one for one in signs})
        self._places: list[Section | None] = [None] * len(layout.lines)
        self._free = set(range(len(layout.lines)))
        """The lines that are in no record and no list of items."""

        taught = consult(judge, sites) if sites else []
        self._fields = list(selected_fields(document, judge, taught))
        self._fixed = list(self._fields)
        self._selected = {
            one.concept for one in signs if any(layout.selected.get(s) for s in one.select)
        }
        sections = self._titled(list(map(_section, decoded)))
        sections = [self._filled(one) for one in sections]
        settled = {field.concept for field in self._fields if self._roles.of[field.concept].one}
        self._fields += judge.loose(self._places, self._free, settled | self._selected)
        fields = sorted(self._fields, key=lambda field: (field.line, field.start))
        for section in sections:
            self._find_entries(section, fields)
        self.grouped = Grouped(
            sections,
            [with_parts(layout, field, judge.signs[field.concept].patterns) for field in fields],
            list(judge.stated({field.concept for field in fields})),
            boilerplate(judge, sections, fields),
        )
        leaves = [
            *map(_field, self.grouped.fields),
            *(Span(OTHER, "", n, n + 1) for n in self.grouped.boilerplate),
        ]
        leaves += (
            Span(
                one.concept,
                f"{why_stated(one.statement)}, not in the text",
                0,
                0,
                confidence=one.confidence,
                statement=one.statement,
            )
            for one in self.grouped.stated
        )
        self.span = page_span(layout, list(map(_block, sections)), leaves)

    def candidates(self, line: int) -> list[FieldCandidate]:
        """Those on one line, the best first, each with its cues, its score and why it lost."""
        found = (one for one in self.judge.candidates if one.line == line)
        return sorted(found, key=lambda one: (bool(one.lost), -one.score))

    def _titled(self, sections: list[Section]) -> list[Section]:
        if not (role := self._roles.main):
            return sections
        title = next((field for field in self._fields if field.concept == role.concept), None)
        foreign = [one for one in sections if one.concept not in self._roles.opening[:1]]
        if not title and (title := self.judge.title(role, foreign)):
            self._fields.append(title)
        self.judge.title_line = title.line if title else None
        return _making_room(title, self._roles, sections) if title else sections

    def _filled(self, section: Section) -> Section:
        """The section with its records or its items, whose fields are noted."""
        filled = replace(section, entries=[], shared=[])
        self._places[section.first : section.last] = [section] * (section.last - section.first)
        for lines in section.stretches():
            heading = section.heading if lines.start == section.first else 0
            own = replace(section, first=lines.start, last=lines.stop, heading=heading)
            if item := self._roles.of[section.concept].items:
                self._keep(self._items(item, own))
            elif self._roles.record.get(section.concept):
                self._free.difference_update(lines)
                self._records(own, filled)
        return replace(filled, sections=[self._filled(inner) for inner in section.sections])

    def _keep(self, fields: Iterator[Field]) -> None:
        judge = self.judge
        for field in (field for field in fields if field.concept not in self._selected):
            if not (
                judge.rival(field) or judge.rejects(field.concept, field.text(self.page.layout))
            ):
                self._fields.append(judge.take(field))

    def _items(self, item: str, section: Section) -> Iterator[Field]:
        layout = self.page.layout
        stretch = range(section.first + bool(section.heading), section.last)[:LONGEST_LIST]
        units = Units(layout, self.page.hits, item)
        items = units.items(stretch) if self._roles.allows(section.concept, item) else []
        for lines in (lines for lines in items if not self._is_labelled(lines[0], item)):
            self._free.difference_update(lines)
            first, last, scale = layout.lines[lines[0]], layout.lines[lines[-1]], scales()["item"]
            cues = {
                "candidate": 1,
                "its section": section.confidence,
                "instance": units.is_cued(lines),
                "list item": first.bullet,
            }
            why = f"an item of {section.concept}"
            one = FieldCandidate(item, lines[0], first.start, len(first.text), cues)
            one.weigh(scale)
            self.judge.candidates.append(one)
            confidence = scale.confidence(one.score)
            yield Field(item, why, lines[0], first.start, len(last.text), lines[-1], confidence)

    def _is_labelled(self, number: int, item: str) -> bool:
        """'Cook: 20 minutes' is a time, and no step."""
        line, hits = self.page.layout.lines[number], self.page.hits[number]
        formed = {hit.concept for hit in hits if hit.kind in ("pattern", "amount")} - {item}
        if line.bullet or line.text[-1] == "." or not formed:
            return False
        cells = self.judge.cells.of(number)
        named = {name for c in cells if c.label for name, fit in c.label.fits.items() if fit == 1}
        opening = {hit.concept for hit in self.page.labels.get(number, ()) if not hit.start}
        return not formed.isdisjoint(named if line.prose else named | opening)

    def _records(self, section: Section, filled: Section) -> None:
        """Markup spells out the records where the topic has no signs for one of their fields.
        Elsewhere they are read from the evidence."""
        page, roles, record = self.page, self._roles, self._roles.record[section.concept]
        body = range(section.first + bool(section.heading), section.last)
        signs = [self.judge.signs[name] for name in record if not roles.of[name].type]
        bare = any(not (one.has_instances or one.patterns) for one in signs)
        if bare and (found := spelt_out(page, roles, record, body)):
            filled.entries += ((lines.start, lines.stop) for lines, _ in found)
            self._keep(field for _, fields in found for field in fields)
            return
        records = segment(page, rows_of(page, roles, section), self._repeats.starts)
        entries = [(rows[0].line, rows[-1].line + 1) for rows in records]
        fields = record_fields(self.judge, section.concept, records)
        filled.entries += entries
        filled.shared += shared_fields(page, record[0], entries, fields)
        for (first, last), own in zip(entries, fields, strict=True):
            fixed = {field.concept for field in self._fixed if first <= field.line < last}
            self._keep(field for field in own if field.concept not in fixed)

    def _find_entries(self, section: Section, fields: list[Field]) -> None:
        """Where the topic names no record, partitions or fields may still repeat."""
        roles, name = self._roles, section.concept
        plain = not (roles.of[name].items or roles.record.get(name) or name in roles.opening)
        for lines in section.stretches() if plain else ():
            held = [f for f in fields if f.line in lines and not roles.of[f.concept].one]
            own = Section(name, "", lines.start, lines.stop)
            partitions = self._repeats.within(lines.start + 1, lines.stop)
            section.entries += partitions or repeating_fields(self.page, own, held)
        for inner in section.sections:
            self._find_entries(inner, fields)


def _making_room(title: Field, roles: Roles, sections: list[Section]) -> list[Section]:
    """The title stands in the first opening section, or in none. It is no section's heading."""
    home, line, kept = roles.opening[:1], title.line, []
    for section in sections:
        if not section.first <= line < section.last:
            kept.append(section)
        elif section.concept in home:
            heads = section.first == line and section.heading > title.start
            kept.append(replace(section, heading=0) if heads else section)
            home = []
        else:
            kept += section.outside(range(line, line + 1))[:1]
    housing = [Section(name, "holds the main title", line, line + 1) for name in home]
    return sorted(kept + housing, key=lambda section: section.first)
