"""Finding a page's sections: the headings that look alike and name concepts."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from ...layout.model import Line
from ...tree import SECTION
from .candidates import Candidate, Look, kind_of
from .model import Identified, Section
from .roles import Roles

_GOOD_FIT = 0.5
_MOST_LEVELS = 3


def find_sections(
    page: Identified, roles: Roles, candidates: list[Candidate], last: int, level: int = 1
) -> list[Section]:
    """The sections that the candidates open, none reaching past the line `last`.

    A lesser heading inside a known section is part of it. Before the first section, and inside
    those that name no concept, the search starts again among the lesser headings.
    """
    headings = _headings(page, candidates)
    if not headings or level > _MOST_LEVELS:
        return []
    starts = [heading.line for heading in headings]
    sections = []
    for heading, stop in zip(headings, [*starts[1:], last], strict=True):
        concept, why = heading.concept, heading.why
        end = _end(page, heading, stop, starts, candidates)
        if not concept:
            concept, why = _guess(page, roles, heading, end)
        sections.append(Section(concept, why, heading.line, end, heading.end))
    for gap in _gaps(sections, {SECTION, *roles.opening[:1]}, candidates[0].line, last):
        inner = [c for c in candidates if c.line in gap and c.line not in starts and c.fit > 0.5]
        if found := find_sections(page, roles, inner, gap.stop, level + 1):
            around = {s.concept for s in sections if s.first in gap and s.first < found[0].first}
            sections += [s for s in found if s.concept not in (SECTION, *around)]
    return _without_overlap(sections)


def _headings(page: Identified, candidates: list[Candidate]) -> list[Candidate]:
    """Those in the look that names most concepts, and any that name one more prominently."""
    by_look: dict[Look, list[Candidate]] = defaultdict(list)
    for candidate in candidates:
        by_look[candidate.look].append(candidate)
    strengths = {look: _strength(members) for look, members in by_look.items()}
    strongest = max(strengths.values(), default=0)
    if not strongest:
        return []
    rivals = [look for look, strength in strengths.items() if strength >= 0.6 * strongest]
    ruling = max(rivals, key=lambda look: (look.weight, strengths[look]))
    alike = _alike(page, by_look[ruling])
    named = {heading.concept for heading in alike}
    others = [
        c
        for c in candidates
        if c.look != ruling
        and c.fit >= _GOOD_FIT
        and c.stands_out
        and (
            c.look.weight >= ruling.weight - 0.6
            or (c.look.weight >= ruling.weight - 2.5 and c.concept not in named and _apart(page, c))
        )
    ]
    return list(_outermost(sorted(alike + others), ruling))


def _outermost(headings: list[Candidate], ruling: Look) -> Iterator[Candidate]:
    """Leave out the subheadings: those with no concept under a greater heading that has one,
    and those in a look that comes straight after a heading in the ruling look."""
    above: Candidate | None = None
    lesser: Look | None = None
    for heading in headings:
        if above and heading.look != above.look:
            if heading.line == above.line + 1 and above.look == ruling and above.concept:
                lesser = heading.look if heading.look.size <= ruling.size else None
            under = above.concept and above.look.weight > heading.look.weight + 2
            if heading.look == lesser or (under and not heading.concept):
                continue
        above, lesser = heading, None
        yield heading


def _apart(page: Identified, candidate: Candidate) -> bool:
    line = page.layout.lines[candidate.line]
    return candidate.fit == 1 and candidate.end == len(line.text) and (line.blank or line.ruled)


def _strength(members: list[Candidate]) -> float:
    """How many different concepts a look names, each by its best heading."""
    best: dict[str, float] = defaultdict(float)
    for member in members:
        if member.fit >= (0.3 if member.stands_out else 1):
            fit = (1 + member.fit) / 2 if member.stands_out else 0.5
            best[member.concept] = max(best[member.concept], fit)
    return sum(best.values())


def _alike(page: Identified, members: list[Candidate]) -> list[Candidate]:
    """Where most lines in one markup name concepts, the rest are headings too."""
    by_markup: dict[object, list[Candidate]] = defaultdict(list)
    for member in members:
        by_markup[member.markup].append(member)
    mostly_named = _mostly_named(members)
    chosen = []
    for group in by_markup.values():
        if _mostly_named(group) or (mostly_named and group[0].look.level[:1] == "h"):
            chosen += [c for c in group if c.concept or _could_head(page, c, members)]
        else:
            chosen += [c for c in group if c.fit >= (0.6 if c.stands_out else 1)]
    return chosen


def _mostly_named(members: list[Candidate]) -> bool:
    named = [member for member in members if member.fit >= 0.3]
    return len({member.concept for member in named}) > 1 and len(named) >= 0.45 * len(members)


def _could_head(page: Identified, candidate: Candidate, members: list[Candidate]) -> bool:
    """A line that opens the page is its title, and one with a date or address is content."""
    first_named = next(member.line for member in members if member.concept)
    return candidate.line > first_named and not any(t.type for t in page.tokens[candidate.line])


def _end(
    page: Identified, heading: Candidate, stop: int, starts: list[int], candidates: list[Candidate]
) -> int:
    """A section ends at the next one, at a greater heading, or with the column that it is in."""
    around = page.layout.around(page.layout.lines[heading.line].box)
    for box in reversed([box for box in around if box.last < stop]):
        holds_others = any(box.first <= start < heading.line for start in starts)
        is_named = box.tag in ("section", "aside") or heading.concept in page.named.get(
            box.names, ()
        )
        ends = box.last > heading.line + 1 and (holds_others or is_named)
        if ends and not _goes_on(page, heading, box.last):
            return box.last
    greater = (
        c.line
        for c in candidates
        if heading.line + 1 < c.line < stop
        and c.look.size > 1.3 * heading.look.size
        and heading.look.bold <= c.look.bold
        and heading.look.level[:1] == "h"
    )
    return next(greater, stop)


def _goes_on(page: Identified, heading: Candidate, number: int) -> bool:
    """Authors close a container early, or start one for each record or printed page. The line
    after it is then marked up like one before."""
    layout = page.layout

    def markup(line: Line) -> object:
        return layout.boxes[line.box].tag, kind_of(layout.boxes[line.box]), line.style, line.zone

    return markup(layout.lines[number]) in map(markup, layout.lines[heading.line + 1 : number])


def _guess(page: Identified, roles: Roles, heading: Candidate, end: int) -> tuple[str, str]:
    """Name a section whose heading has no instance, by its class or by its content."""
    line = page.layout.lines[heading.line]
    for box in page.layout.around(line.box):
        if box.first < heading.line - 1 or box.last > end:
            break
        if named := [name for name in page.named.get(box.names, ()) if name in roles.sections]:
            return named[0], "class or id"
    if concept := _by_content(page, roles, range(heading.line + 1, end)):
        return concept, "its records"
    return SECTION, "styled like the other sections"


def _by_content(page: Identified, roles: Roles, lines: range) -> str:
    short = [n for n in lines if len(page.layout.lines[n].text) < 120]
    dates = sum(token.type == "date" for n in short for token in page.tokens[n])
    votes = Counter(
        section
        for n in short
        for concept in {hit.concept for hit in page.hits[n]}
        for section, record in roles.record.items()
        if concept in record and not roles.of[concept].type
    )
    return next(
        (
            name
            for name, n in votes.most_common(1)
            if dates and 2 * n >= dates + 1 and 3 * dates >= n
        ),
        "",
    )


def _gaps(sections: list[Section], loose: set[str], first: int, last: int) -> Iterator[range]:
    """The stretches that no known section holds."""
    for section in [section for section in sections if section.concept not in loose]:
        yield range(first, section.first)
        first = section.last
    yield range(first, last)


def _without_overlap(sections: list[Section]) -> list[Section]:
    sections.sort(key=lambda section: section.first)
    for section, following in zip(sections, sections[1:], strict=False):
        section.last = min(section.last, following.first)
    return sections
