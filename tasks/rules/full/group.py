"""The grouping rule, guided by headings and partitions instead of tag weights."""

from itertools import dropwhile

from ....config.parts import Structure
from ...layout.model import Heading, Layout
from ...tree import SECTION, Node
from .candidates import candidates
from .fields import loose_fields
from .headless import gaps, headless_sections, opening_sections, rename_openings
from .items import item_sections
from .model import Evidence, Field, Grouped, Identified, Section, Token
from .records import rows_of, segment
from .repeats import Repeats, repeating_fields
from .roles import ROOT, Roles, roles_of
from .sections import headed_sections
from .slots import record_fields
from .title import find_title


def group(
    layout: Layout,
    header_tree: list[Heading],
    partitions: Node,
    tokens: list[list[Token]],
    evidence: Evidence,
    structure: Structure,
) -> Grouped:
    """Headings open sections, repeating lines become records, and phrases become fields.

    **Education**                  section education
    1999  BA, Elm College     →    ├ entry: date, degree, institution
    2001  MA, Oak University       └ entry: date, degree, institution
    """
    page = Identified(
        layout, header_tree, tokens, evidence.hits, evidence.named, evidence.resembling
    )
    roles, repeats = roles_of(structure), Repeats(partitions)
    headings = candidates(page, roles)
    lists, fields = item_sections(page, roles, headings)
    sections = _around(lists, headed_sections(page, roles, headings))
    sections = _from_first_known(sections) if roles.opening else sections
    foreign = [s for s in sections if s.concept not in roles.opening[:1]]
    title = find_title(page, roles.main, foreign + lists) if roles.main else None
    if title:
        sections = [s for s in sections if s.first != title.line or s.heading <= title.start]
        _end_at(title.line, foreign)
    sections += headless_sections(page, roles, sections + lists, title, repeats)
    sections += opening_sections(page, roles, sections + lists, title)
    rename_openings(page, roles, sections)
    outside = [Section(ROOT, "", gap.start, gap.stop) for gap in gaps(page, sections + lists)]
    for section in sections + outside:
        fields += _fill(page, roles, section, repeats)
    if title:
        fields = [field for field in fields if not field.overlaps(title)] + [title]
    return Grouped(
        sorted(sections + lists, key=lambda section: section.first),
        sorted(fields, key=lambda field: (field.line, field.start)),
    )


def _around(lists: list[Section], sections: list[Section]) -> list[Section]:
    """The sections, made to give way to the lists of items."""
    taken = {number for items in lists for number in range(items.first, items.last)}
    kept, listed = [s for s in sections if s.first not in taken], {s.concept for s in lists}
    for section in kept:
        section.last = next(
            (n for n in range(section.first, section.last) if n in taken), section.last
        )
        if section.concept in listed:
            section.concept, section.why = SECTION, f"speaks of {section.concept}, listed elsewhere"
    return kept


def _from_first_known(sections: list[Section]) -> list[Section]:
    """A tagline under the title is often set like a heading, and belongs to the opening."""
    return list(dropwhile(lambda section: section.concept == SECTION, sections))


def _end_at(line: int, sections: list[Section]) -> None:
    for section in sections:
        if section.first < line < section.last:
            section.last = line


def _fill(page: Identified, roles: Roles, section: Section, repeats: Repeats) -> list[Field]:
    """The section's fields. Its entries are noted on it."""
    if roles.record[section.concept]:
        records = segment(page, rows_of(page, roles, section), repeats.starts)
        section.entries = [(rows[0].line, rows[-1].line + 1) for rows in records]
        return record_fields(page, roles, section.concept, records)
    fields = list(loose_fields(page, roles, section))
    if section.concept not in (ROOT, *roles.opening):
        partitions = repeats.within(section.first + 1, section.last)
        section.entries = partitions or repeating_fields(page, section, fields)
    return fields
