"""Choosing section headings among the candidates: one author's headings look alike."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise

from .candidates import Candidate, Look
from .model import Identified
from .roles import Roles

# A heading's fit is the share of it that speaks of sections.
_SOME_FIT, _GOOD_FIT, _SURE_FIT = 0.3, 0.5, 0.6
# Differences in prominence, in pixels.
_AS_PROMINENT, _NEARLY_AS_PROMINENT = 0.9, 2.5


def choose_headings(page: Identified, roles: Roles, candidates: list[Candidate]) -> list[Candidate]:
    """Those in the ruling look, which names most concepts, and any as prominent that name one."""
    by_look: dict[Look, list[Candidate]] = defaultdict(list)
    for candidate in candidates:
        by_look[candidate.look].append(candidate)
    strengths = {look: _strength(members) for look, members in by_look.items()}
    strongest = max(strengths.values(), default=0)
    if not strongest:
        return []
    rivals = [look for look, strength in strengths.items() if strength >= 0.6 * strongest]
    ruling = max(rivals, key=lambda look: (look.weight, strengths[look]))
    alike = list(_alike(page, by_look[ruling]))
    named = {heading.concept for heading in alike}
    others = [c for c in candidates if c.look != ruling and _rivals(page, c, ruling, named)]
    headings = list(_outermost(sorted(alike + others), ruling))
    return list(_with_peers(page, roles, headings, candidates))


def _with_peers(
    page: Identified, roles: Roles, headings: list[Candidate], candidates: list[Candidate]
) -> Iterator[Candidate]:
    """Add the headers of the header tree that are too prominent to belong to the section above.
    Some authors set the heads of records as large as a section's; then one comes straight after."""
    chosen = {heading.line for heading in headings}
    uses = Counter(c.concept for c in candidates if c.fit == 1 or c.line in chosen)
    above: Candidate | None = None
    for candidate in candidates:
        if candidate.line in chosen:
            above = None if roles.record.get(candidate.concept) else candidate
            yield candidate
        elif (
            above
            and (_is_peer(candidate, above) or _is_missing(page, candidate, uses))
            and _could_head(page, candidate)
        ):
            if candidate.line == above.line + 1 and not above.run_in:
                above = None
            else:
                yield candidate


def _is_missing(page: Identified, candidate: Candidate, uses: Counter[str]) -> bool:
    """A line that is only the name of a section, which the page names nowhere else, opens it."""
    plain = (
        candidate.in_header_tree and not candidate.run_in and len(page.hits[candidate.line]) == 1
    )
    return plain and candidate.fit == 1 and uses[candidate.concept] == 1


def _is_peer(candidate: Candidate, heading: Candidate) -> bool:
    its, mine = candidate.look, heading.look
    as_marked = (
        its.bold >= mine.bold and its.capitals >= mine.capitals and its.underline >= mine.underline
    )
    as_prominent = its.size > mine.size + 1.5 or (its.size >= mine.size and as_marked)
    lesser = its.is_deeper(mine) or candidate.run_in > heading.run_in
    return candidate.in_header_tree and as_prominent and not lesser


def _strength(members: list[Candidate]) -> float:
    """How many different concepts a look names, each by its best heading."""
    best: dict[str, float] = defaultdict(float)
    for member in members:
        if member.fit >= (_SOME_FIT if member.stands_out else 1):
            fit = (1 + member.fit) / 2 if member.stands_out else 0.5
            best[member.concept] = max(best[member.concept], fit)
    return sum(best.values())


def _alike(page: Identified, members: list[Candidate]) -> Iterator[Candidate]:
    """Where a markup is kept for sections, all its lines are headings. Otherwise only those
    count that surely name one."""
    # Where records share the look, one comes right after the heading of their section.
    records = {
        b.line
        for a, b in pairwise(members)
        if b.line == a.line + 1 and a.concept and not a.run_in and b.fit < _SURE_FIT
    }
    by_markup: dict[object, list[Candidate]] = defaultdict(list)
    for member in members:
        by_markup[member.markup].append(member)
    groups = [*by_markup.values(), *([members] if members[0].look.level[:1] == "h" else [])]
    regular = {m.line for group in groups if _only_sections(group, records) for m in group}
    first = True
    for member in members:
        if member.line in regular:
            vague = first and 0 < member.fit < (_SOME_FIT if member.line else _SURE_FIT)
            chosen = not vague and (bool(member.concept) or _could_head(page, member))
        else:
            chosen = member.line not in records and member.fit >= _least_fit(member)
        if chosen:
            first = False
            yield member


def _least_fit(candidate: Candidate) -> float:
    if candidate.in_header_tree:
        return _GOOD_FIT
    return _SURE_FIT if candidate.stands_out else 1


def _only_sections(members: list[Candidate], records: set[int]) -> bool:
    if any(member.line in records for member in members):
        return False
    named = [member for member in members if member.fit >= _SOME_FIT]
    if len({member.concept for member in named}) > 1 and len(named) >= 0.45 * len(members):
        return True
    headers = sum(member.in_header_tree and not member.run_in for member in members)
    return headers >= 0.8 * len(members) and any(member.fit >= _GOOD_FIT for member in named)


def _could_head(page: Identified, candidate: Candidate) -> bool:
    """A line with a date or an address in it is content."""
    return not any(t.type and t.start < candidate.end for t in page.tokens[candidate.line])


def _rivals(page: Identified, candidate: Candidate, ruling: Look, named: set[str]) -> bool:
    """Authors slip: a heading may differ a little from the others."""
    line, short_by = page.layout.lines[candidate.line], ruling.weight - candidate.look.weight
    if candidate.fit == 1 and line.text.count(" ", 0, candidate.end) > 2 and not line.bullet:
        return True  # so long an instance is no accident
    small_label = candidate.run_in and candidate.look.size < ruling.size
    if candidate.look.is_deeper(ruling) and short_by < -_AS_PROMINENT:
        return False
    if candidate.fit < _GOOD_FIT or not candidate.stands_out or small_label:
        return False
    apart = candidate.fit == 1 and not candidate.run_in and (line.blank or line.ruled)
    new = candidate.concept not in named
    return short_by <= (_NEARLY_AS_PROMINENT if apart and new else _AS_PROMINENT)


def _outermost(headings: list[Candidate], ruling: Look) -> Iterator[Candidate]:
    """Leave out the subheadings: those with no concept under a greater heading that has one,
    and those in a look that comes straight after a heading in the ruling look."""
    above: Candidate | None = None
    lesser: Look | None = None
    for heading in headings:
        if above and heading.line == above.line + 1 and heading.why == above.why != "":
            continue  # the second line of one heading
        if above and heading.look != above.look:
            if heading.line == above.line + 1 and above.look == ruling and above.concept:
                lesser = heading.look if heading.look.size <= ruling.size else None
            under = above.concept and above.look.weight > heading.look.weight + 2
            if heading.look == lesser or (under and not heading.concept):
                continue
        above, lesser = heading, None
        yield heading
