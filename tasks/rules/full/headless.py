"""Sections with no heading, known by their records: some pages go straight to the jobs."""

from itertools import groupby

from .model import Identified, Section
from .records import Row, rows_of, segment
from .roles import Roles

_FEWEST_RECORDS = 2


def headless_sections(
    page: Identified, roles: Roles, stretch: range, found: set[str], openings: set[int]
) -> list[Section]:
    """Look in a stretch that no section holds for the kinds of record that no heading named."""
    kinds = [name for name in roles.sections if roles.record[name]]
    if found.issuperset(kinds):
        return []
    readings = [
        rows_of(page, roles, Section(name, "", stretch.start, stretch.stop)) for name in kinds
    ]
    rows = max(readings, key=lambda rows: sum(len(row.cues) for row in rows))
    named = [
        (kind, record[0].line)
        for record in segment(page, rows, openings)
        if (kind := _kind(page, roles, kinds, record))
    ]
    if sum(kind not in found for kind, _ in named) < _FEWEST_RECORDS:
        return []
    starts = [next(run) for _, run in groupby(named, key=lambda pair: pair[0])]
    stops = [*(first for _, first in starts[1:]), stretch.stop]
    return [
        Section(kind, "its records", first, stop)
        for (kind, first), stop in zip(starts, stops, strict=True)
    ]


def _kind(page: Identified, roles: Roles, kinds: list[str], record: list[Row]) -> str:
    """The section with most of its fields in a dated record."""
    head = [row for row in record if row.head][:4]
    if not any(row.dated for row in head) or any(
        phrase.type not in (None, "date", "url") for row in head for phrase in row.phrases
    ):
        return ""
    cues = {hit.concept for row in head for hit in page.hits[row.line]}
    best = max(kinds, key=lambda name: len(cues.intersection(roles.record[name])))
    return best if cues.intersection(roles.record[best]) else ""
