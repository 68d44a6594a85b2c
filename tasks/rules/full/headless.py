"""Sections with no heading: those known by their records, and those that open the page."""

from collections.abc import Container
from itertools import groupby

from .model import Field, Identified, Section
from .records import Row, rows_of, segment
from .repeats import Repeats
from .roles import Roles

_FEWEST_RECORDS = 2
_PROSE_WORDS = 8
_LINES_AROUND = 12


def headless_sections(
    page: Identified, roles: Roles, sections: list[Section], title: Field | None, repeats: Repeats
) -> list[Section]:
    """Some pages go straight from their title to their records. It takes more of
    them to believe in a section that also has a heading further on."""
    kinds = [name for name in roles.sections if roles.record[name]]
    missing = set(kinds) - {section.concept for section in sections}
    first = title.line + 1 if title else 0
    last = min((s.first for s in sections if s.last > first), default=len(page.layout.lines))
    addresses = (
        n for n in range(first, last)[:_LINES_AROUND] if _has_value(page, n, ("email", "phone"))
    )
    first = max(addresses, default=first - 1) + 1
    dates = sum(token.type == "date" for tokens in page.tokens[first:last] for token in tokens)
    if not kinds or dates < _FEWEST_RECORDS:
        return []
    readings = [rows_of(page, roles, Section(name, "", first, last)) for name in kinds]
    rows = max(readings, key=lambda rows: sum(len(row.cues) for row in rows))
    named: list[tuple[str, int]] = []
    for record in segment(page, rows, repeats.starts):
        if kind := _kind(page, roles, [*(name for name, _ in named[-1:]), *kinds], record):
            named.append((kind, record[0].line))
    if sum(1 if kind in missing else 0.7 for kind, _ in named) < _FEWEST_RECORDS:
        return []
    return _runs(named, last, "its records")


def _runs(named: list[tuple[str, int]], last: int, why: str) -> list[Section]:
    """A section for each run of one concept, from concepts with the lines that they start at."""
    starts = [next(run) for _, run in groupby(named, key=lambda pair: pair[0])]
    stops = [*(first for _, first in starts[1:]), last]
    return [
        Section(name, why, first, stop) for (name, first), stop in zip(starts, stops, strict=True)
    ]


def _kind(page: Identified, roles: Roles, kinds: list[str], record: list[Row]) -> str:
    """The first of the sections with most of their fields in a dated record."""
    head = [row for row in record if row.head][:4]
    if not any(row.dated for row in head):
        return ""
    cues = {hit.concept for row in head for hit in page.hits[row.line]}
    best = max(kinds, key=lambda name: len(cues.intersection(roles.record[name])))
    return best if cues.intersection(roles.record[best]) else ""


def opening_sections(
    page: Identified, roles: Roles, sections: list[Section], title: Field | None
) -> list[Section]:
    """Give the lines before the first section, and those around the main title, to the sections
    that need no heading."""
    return [
        section
        for gap in (gaps(page, sections) if roles.opening else ())
        if gap.start == 0 or (title and title.line in gap)
        for section in _open(page, roles, gap if sections else gap[:_LINES_AROUND])
    ]


def gaps(page: Identified, sections: list[Section]) -> list[range]:
    """The stretches of lines that no section holds."""
    edges = sorted(edge for section in sections for edge in (section.first, section.last))
    edges = [0, *edges, len(page.layout.lines)]
    return [range(a, b) for a, b in zip(edges[::2], edges[1::2], strict=True) if a < b]


def _open(page: Identified, roles: Roles, stretch: range) -> list[Section]:
    """Prose goes to the last of the opening sections, up to the next line with a value in it."""
    named, name = [], roles.opening[0]
    for number in stretch:
        if _is_prose(page, number):
            name = roles.opening[-1]
        elif _has_value(page, number) or page.layout.lines[number].style.size >= 20:
            name = roles.opening[0]
        named.append((name, number))
    return _runs(named, stretch.stop, "opens the page")


def rename_openings(page: Identified, roles: Roles, sections: list[Section]) -> None:
    """'Profile' may head prose, or addresses and other particulars. In 'Technical Profile' over
    a list, it is the other word that names the section."""
    for section in (s for s in sections if s.heading and s.concept in roles.opening[1:]):
        lines = range(section.first, section.last)
        prose = sum(_is_prose(page, number) for number in lines)
        labels = sum(any(token.label for token in page.tokens[n]) for n in lines)
        other = [
            hit
            for hit in page.hits[section.first]
            if hit.start < section.heading
            and hit.concept in roles.sections
            and hit.concept not in roles.opening
        ]
        if other and labels + sum(_has_value(page, n, ("date",)) for n in lines) > prose + 1:
            section.concept, section.why = other[0].concept, f"heading, {other[0].why}"
        elif not prose and labels + 2 * sum(_has_value(page, n) for n in lines) > 2:
            section.concept, section.why = roles.opening[0], "particulars, and no prose"


def _has_value(
    page: Identified, number: int, types: Container[object] = ("email", "phone", "url")
) -> bool:
    return any(token.type in types for token in page.tokens[number])


def _is_prose(page: Identified, number: int) -> bool:
    small = sum(
        word.isalpha() and word.islower() for word in page.layout.lines[number].text.split()
    )
    return small >= _PROSE_WORDS * (1 + _has_value(page, number))
