"""A content model as its position (Glushkov) automaton."""

from typing import NamedTuple

from .model import Particle


class AmbiguityError(ValueError):
    """A name can match two places in a content model, which XML forbids."""


class Automaton(NamedTuple):
    """State 0 is the start."""

    moves: list[dict[str, int]]
    final: list[bool]


def automaton(model: Particle) -> Automaton:
    names, follow = [""], [set[int]()]

    def visit(particle: Particle) -> tuple[set[int], set[int], bool]:
        """The positions that can come first and last, and whether none need come at all."""
        first, last, empty = set[int](), set[int](), not particle.choice
        if particle.name:
            first, last, empty = {len(names)}, {len(names)}, False
            names.append(particle.name)
            follow.append(set())
        for starts, ends, skippable in map(visit, particle.items):
            if particle.choice:
                first, last, empty = first | starts, last | ends, empty or skippable
            else:
                link(last, starts)
                first = first | starts if empty else first
                last, empty = last | ends if skippable else ends, empty and skippable
        if particle.repeated:
            link(last, first)
        return first, last, empty or particle.optional

    def link(ends: set[int], starts: set[int]) -> None:
        for position in ends:
            follow[position] |= starts

    follow[0], last, empty = visit(model)
    return _merged(names, follow, last | {0} if empty else last)


def _merged(names: list[str], follow: list[set[int]], final: set[int]) -> Automaton:
    """Positions with one future make one state, so that `(a | b | c)*` has a single one."""
    futures = [(tuple(sorted(after)), position in final) for position, after in enumerate(follow)]
    states = {future: state for state, future in enumerate(dict.fromkeys(futures))}
    moves = []
    for after, _ in states:
        move = {names[position]: states[futures[position]] for position in after}
        if len(move) < len(after):
            offered = [names[position] for position in after]
            raise AmbiguityError(max(offered, key=offered.count))
        moves.append(move)
    return Automaton(moves, [is_final for _, is_final in states])
