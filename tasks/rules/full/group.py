"""The grouping rule, guided by headings and partitions instead of tag weights."""

from ....config.parts import Structure
from ...layout.partition import span
from ...tree import SECTION
from .candidates import candidates
from .fields import line_fields, record_fields
from .headless import headless_sections
from .items import item_sections
from .model import Field, Grouped, Identified, Section
from .opening import find_main, opening_sections
from .phrases import section_phrases
from .records import rows_of, segment
from .roles import Roles, roles_of
from .sections import find_sections


def group(page: Identified, structure: Structure) -> Grouped:
    """Headings open sections, repeating lines become records, and phrases become fields.

    **Education**                  section education
    1999  BA, Elm College     →    ├ entry: date, degree, institution
    2001  MA, Oak University       └ entry: date, degree, institution
    """
    roles = roles_of(structure)
    headings = candidates(page, roles)
    lists, items = item_sections(page, roles, headings)
    sections = _around(lists, find_sections(page, roles, headings, len(page.layout.lines)), roles)
    main = find_main(page, roles.main, sections) if roles.main else None
    sections = _ended_at(main, sections)
    repeats = _repeats(page)
    lead = range(
        main.line + 1 if main else 0,
        min(
            (s.first for s in sections if not main or s.first > main.line),
            default=len(page.layout.lines),
        ),
    )
    found = {section.concept for section in sections}
    sections += headless_sections(page, roles, lead, found, {lines.start for lines in repeats})
    sections += opening_sections(page, roles, sections, main)
    fields = [f for section in sections for f in _fill(page, roles, section, repeats)] + items
    if main:
        fields = [f for f in fields if not _overlap(f, main)] + [main]
    return Grouped(
        page.layout,
        sorted(sections + lists, key=lambda section: section.first),
        sorted(fields, key=lambda field: (field.line, field.start)),
    )


def _around(lists: list[Section], sections: list[Section], roles: Roles) -> list[Section]:
    """The sections, made to give way to the lists of items."""
    kept = []
    for section in sections:
        if not any(items.first <= section.first < items.last for items in lists):
            starts = [items.first for items in lists if items.first > section.first]
            section.last = min(section.last, *starts, section.last)
            if roles.of[section.concept].items:
                section.concept, section.why = SECTION, "styled like the other sections"
            kept.append(section)
    return kept


def _ended_at(main: Field | None, sections: list[Section]) -> list[Section]:
    """The main title belongs to no section that came before it."""
    for section in sections:
        if main and section.first < main.line < section.last:
            section.last = main.line
    return sections


def _repeats(page: Identified) -> list[range]:
    """The lines of each repeating partition that has several."""
    nodes = page.layout.partitions.walk() if page.layout.partitions else ()
    return [span(node) for node in nodes if node.tag == "record" and len(span(node)) > 1]


def _fill(page: Identified, roles: Roles, section: Section, repeats: list[range]) -> list[Field]:
    """The section's fields. Its entries are noted on it."""
    if roles.record[section.concept]:
        records = segment(page, rows_of(page, roles, section), {lines.start for lines in repeats})
        section.entries = [(rows[0].line, rows[-1].line + 1) for rows in records]
        return record_fields(page, roles, section.concept, records)
    lines = page.layout.lines
    return [
        field
        for held in section_phrases(page, roles, section)
        for field in line_fields(roles, held, len(lines[held[0].line].text))
    ]


def _overlap(field: Field, main: Field) -> bool:
    return (field.line, field.start) < (main.line, main.end) and (main.line, main.start) < (
        field.last_line,
        field.end,
    )
