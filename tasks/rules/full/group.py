"""The grouping rule, guided by sections and partitions instead of tag weights."""

from collections.abc import Iterator

from msgspec.structs import replace

from ....config.parts import ROOT, Structure
from ...layout.model import Heading, Layout
from ...sections.items import LONGEST_LIST
from ...sections.units import Units
from ...tree import Node
from .fields import loose_fields
from .model import Evidence, Field, Grouped, Identified, Section, Token, gaps
from .records import rows_of, segment
from .repeats import Repeats, repeating_fields
from .roles import Roles, roles_of
from .slots import record_fields
from .title import find_title


def group(
    layout: Layout,
    header_tree: list[Heading],
    partitions: Node,
    tokens: list[list[Token]],
    evidence: Evidence,
    decoded: list[Section],
    structure: Structure,
) -> Grouped:
    """In each section, repeating lines become records, and phrases become fields.

    section education              section education
      1999  BA, Elm College     →  ├ entry: date, degree, institution
      2001  MA, Oak University     └ entry: date, degree, institution
    """
    page = Identified(layout, header_tree, tokens, evidence.hits, evidence.named)
    roles, repeats = roles_of(structure), Repeats(partitions)
    foreign = [section for section in decoded if section.concept not in roles.opening[:1]]
    title = find_title(page, roles.main, foreign) if roles.main else None
    fields: list[Field] = []
    sections = [
        _filled(page, roles, section, repeats, fields)
        for section in (_making_room(title, roles, decoded) if title else decoded)
    ]
    for gap in gaps(range(len(layout.lines)), sections):
        fields += loose_fields(page, roles, Section(ROOT, "", gap.start, gap.stop))
    if title:
        fields = [field for field in fields if not field.overlaps(title)] + [title]
    return Grouped(sections, sorted(fields, key=lambda field: (field.line, field.start)))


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
            kept += _cut(section, line)
    housing = [Section(name, "holds the main title", line, line + 1) for name in home]
    return sorted(kept + housing, key=lambda section: section.first)


def _cut(section: Section, line: int) -> Iterator[Section]:
    """What is left of a section before the line, and after it if that is where its text is."""
    if section.first < line:
        yield replace(section, last=line, sections=[s for s in section.sections if s.last <= line])
    elif line + 1 < section.last:
        inner = [s for s in section.sections if s.first > line]
        yield replace(section, first=line + 1, heading=0, sections=inner)


def _filled(
    page: Identified, roles: Roles, section: Section, repeats: Repeats, fields: list[Field]
) -> Section:
    """The section with its entries. Its fields are added to `fields`."""
    entries = []
    for lines in section.stretches():
        heading = section.heading if lines.start == section.first else 0
        own = Section(section.concept, section.why, lines.start, lines.stop, heading)
        fields += _fields(page, roles, own, repeats)
        entries += own.entries
    inner = [_filled(page, roles, one, repeats, fields) for one in section.sections]
    return replace(section, entries=entries, sections=inner)


def _fields(page: Identified, roles: Roles, section: Section, repeats: Repeats) -> list[Field]:
    """Its entries are noted on the section."""
    if item := roles.of[section.concept].items:
        return list(_items(page, item, section))
    if roles.record[section.concept]:
        records = segment(page, rows_of(page, roles, section), repeats.starts)
        section.entries = [(rows[0].line, rows[-1].line + 1) for rows in records]
        return record_fields(page, roles, section.concept, records)
    fields = list(loose_fields(page, roles, section))
    if section.concept not in roles.opening:
        partitions = repeats.within(section.first + 1, section.last)
        section.entries = partitions or repeating_fields(page, section, fields)
    return fields


def _items(page: Identified, item: str, section: Section) -> Iterator[Field]:
    stretch = range(section.first + bool(section.heading), section.last)[:LONGEST_LIST]
    for lines in Units(page.layout, page.hits, item).items(stretch):
        first, last = page.layout.lines[lines[0]], page.layout.lines[lines[-1]]
        why = f"an item of {section.concept}"
        yield Field(item, why, lines[0], first.start, len(last.text), lines[-1])
