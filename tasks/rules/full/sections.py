"""The sections that headings open: where each ends, and what it is called."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from ...layout.model import Line
from ...tree import SECTION
from .candidates import Candidate, kind_of
from .headings import choose_headings
from .model import Identified, Section
from .roles import Roles

_MOST_LEVELS = 3
_LONGEST_HEAD_LINE = 120


def headed_sections(page: Identified, roles: Roles, candidates: list[Candidate]) -> list[Section]:
    """A lesser heading inside a known section is part of it. Outside those, and inside sections
    that name no concept, the search starts again among the lesser headings."""
    sections = list(_search(page, roles, candidates, len(page.layout.lines), _MOST_LEVELS))
    sections.sort(key=lambda section: section.first)
    for section, following in pairwise(sections):
        section.last = min(section.last, following.first)
    return sections


def _search(
    page: Identified, roles: Roles, candidates: list[Candidate], last: int, levels: int
) -> Iterator[Section]:
    headings = choose_headings(page, roles, candidates) if levels else []
    if not headings:
        return
    starts = [heading.line for heading in headings]
    loose = {SECTION, *roles.opening[:1]}

    def lesser(first: int, stop: int, around: str = SECTION) -> list[Section]:
        inner = [c for c in _between(candidates, first, stop) if c.fit >= 0.5]
        found = _search(page, roles, inner, stop, levels - 1)
        return [section for section in found if section.concept not in (SECTION, around)]

    yield from lesser(0, starts[0])
    for before, heading, stop in zip([-1, *starts], headings, [*starts[1:], last], strict=False):
        end = _container_end(page, heading, before, stop)
        end = _next_greater(heading, _between(candidates, heading.line + 1, end)) or end
        concept, why = heading.concept or SECTION, heading.why
        inner = lesser(heading.line + 1, end, concept) if concept in loose else []
        if concept == SECTION:
            concept, why = _guess(page, roles, heading, inner[0].first if inner else end)
        yield Section(concept, why, heading.line, end, heading.end)
        yield from inner
        yield from lesser(end, stop)


def _between(candidates: list[Candidate], first: int, last: int) -> list[Candidate]:
    left, right = (bisect_left(candidates, n, key=lambda c: c.line) for n in (first, last))
    return candidates[left:right]


def _container_end(page: Identified, heading: Candidate, before: int, stop: int) -> int:
    """A section ends with the column that it is in, or with an element made for it."""
    around = page.layout.around(page.layout.lines[heading.line].box)
    for box in reversed([box for box in around if heading.line + 1 < box.last < stop]):
        named = box.tag in ("section", "aside") or heading.concept in page.named.get(box.names, ())
        if (named or box.first <= before) and not _goes_on(page, heading, box.last):
            return box.last
    return stop


def _goes_on(page: Identified, heading: Candidate, number: int) -> bool:
    """Authors close a container early, or start one for each record or printed page. The line
    after it is then marked up like one before."""
    layout = page.layout

    def markup(line: Line) -> object:
        return layout.boxes[line.box].tag, kind_of(layout.boxes[line.box]), line.style, line.zone

    return markup(layout.lines[number]) in map(markup, layout.lines[heading.line + 1 : number])


def _next_greater(heading: Candidate, later: list[Candidate]) -> int | None:
    """The line of a heading that is far too great to belong under this one. If it comes straight
    after, it heads a record instead, and so will its like."""
    mine = heading.look
    for candidate in later if mine.level[:1] == "h" else ():
        its = candidate.look
        if its.size > 1.3 * mine.size and its.bold >= mine.bold and not its.is_deeper(mine):
            return candidate.line if candidate.line > heading.line + 2 else None
    return None


def _guess(page: Identified, roles: Roles, heading: Candidate, end: int) -> tuple[str, str]:
    """Name a section whose heading has no instance, by its class, content or wording."""
    for box in page.layout.around(page.layout.lines[heading.line].box):
        if box.first < heading.line - 1 or box.last > end:
            break
        if named := [name for name in page.named.get(box.names, ()) if name in roles.sections]:
            return named[0], "class or id"
    if concept := _by_content(page, roles, range(heading.line + 1, end)):
        return concept, "its records"
    if hinted := [name for name in page.resembling.get(heading.line, ()) if name in roles.sections]:
        return hinted[0], "a word of its instances"
    return SECTION, "styled like the other sections"


def _by_content(page: Identified, roles: Roles, lines: range) -> str:
    """The section whose record fields occur here about as often as dates do."""
    short = [n for n in lines if len(page.layout.lines[n].text) < _LONGEST_HEAD_LINE]
    dates = sum(token.type == "date" for n in short for token in page.tokens[n])
    votes = Counter(
        section
        for n in short
        for concept in sorted({hit.concept for hit in page.hits[n]})
        for section, record in roles.record.items()
        if concept in record and not roles.of[concept].type
    )
    return next((name for name, n in votes.most_common(1) if dates < 2 * n <= 6 * dates), "")
