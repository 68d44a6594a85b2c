"""Choosing section headings among the candidates: one author's headings look alike."""

from collections import defaultdict
from collections.abc import Iterator

from .candidates import Candidate, Look
from .model import Identified
from .roles import Roles

# A heading's fit is the share of it that speaks of sections.
_SOME_FIT, _GOOD_FIT, _SURE_FIT = 0.3, 0.5, 0.6
# Differences in prominence, in pixels.
AS_PROMINENT, _NEARLY_AS_PROMINENT = 0.6, 2.5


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
    alike = list(_alike(page, roles, by_look[ruling]))
    named = {heading.concept for heading in alike}
    others = [c for c in candidates if c.look != ruling and _rivals(page, c, ruling, named)]
    return list(_outermost(sorted(alike + others), ruling))


def _strength(members: list[Candidate]) -> float:
    """How many different concepts a look names, each by its best heading."""
    best: dict[str, float] = defaultdict(float)
    for member in members:
        if member.fit >= (_SOME_FIT if member.stands_out else 1):
            fit = (1 + member.fit) / 2 if member.stands_out else 0.5
            best[member.concept] = max(best[member.concept], fit)
    return sum(best.values())


def _alike(page: Identified, roles: Roles, members: list[Candidate]) -> Iterator[Candidate]:
    """Where most lines in one markup name concepts, the rest are headings too. Where few do, the
    look may be shared with the lines that head records, so those count only outside records."""
    by_markup: dict[object, list[Candidate]] = defaultdict(list)
    for member in members:
        by_markup[member.markup].append(member)
    whole_look = members[0].look.level[:1] == "h" and _mostly_named(members)
    regular = {markup for markup, group in by_markup.items() if whole_look or _mostly_named(group)}
    last: Candidate | None = None
    for member in members:
        if member.markup in regular:
            chosen = bool(member.concept) or (last is not None and _could_head(page, member))
        elif member.fit >= (_SURE_FIT if member.stands_out else 1):
            chosen = True
        else:
            peer = last and last.markup == member.markup and not roles.record.get(last.concept)
            chosen = bool(peer) and member.in_header_tree and _could_head(page, member)
        if chosen:
            yield (last := member)


def _mostly_named(members: list[Candidate]) -> bool:
    named = [member for member in members if member.fit >= _SOME_FIT]
    return len({member.concept for member in named}) > 1 and len(named) >= 0.45 * len(members)


def _could_head(page: Identified, candidate: Candidate) -> bool:
    """A line with a date or an address in it is content."""
    return not any(t.type and t.start < candidate.end for t in page.tokens[candidate.line])


def _rivals(page: Identified, candidate: Candidate, ruling: Look, named: set[str]) -> bool:
    """Authors slip: a heading may differ a little from the others."""
    if candidate.fit < _GOOD_FIT or not candidate.stands_out:
        return False
    line, short_by = page.layout.lines[candidate.line], ruling.weight - candidate.look.weight
    apart = candidate.fit == 1 and candidate.end == len(line.text) and (line.blank or line.ruled)
    new = candidate.concept not in named
    return short_by <= (_NEARLY_AS_PROMINENT if apart and new else AS_PROMINENT)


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
