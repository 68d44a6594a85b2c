"""Content models with optional elements, choices and repeating groups.

Each is decided by what most elements do, so an odd page changes nothing. No name occurs twice in
a model, which makes every model deterministic.
"""

from collections import Counter
from itertools import combinations, groupby, pairwise, permutations

from msgspec import Struct

from .model import Particle
from .paths import shortened

INTERLEAVED = 0.25  # of the elements that hold either of two names must alternate them
REGULAR = 0.9  # of a group's rounds must hold a name for it to mark the group as a sequence
NOISE = 0.05  # of cases may go against a pattern

# Child sequences, `shortened`, and how many elements have each.
Sequences = Counter[tuple[str, ...]]


class Child(Struct, frozen=True):
    name: str
    share: float
    """Of the parents, those that hold it."""
    repeated: bool
    section: bool = False
    """It stands on its own, so that sorting parts it from nothing."""


def rich_model(children: list[Child], seen: Sequences, required: float) -> list[Particle]:
    """The parts of a sequence, from children in the order of the ordering rule.

    name phone degree date
    name email degree date degree date   =>   name, (phone | email), (degree, date)+, gpa?
    name email degree date gpa
    """
    by_name = {child.name: child for child in children}
    seen = _restricted(seen, set(by_name))
    before: Counter[tuple[str, str]] = Counter()
    for names, count in seen.items():
        before.update(dict.fromkeys(combinations(dict.fromkeys(names), 2), count))
    ordered = _by_precedence(list(by_name), before)
    group_of: dict[str, Particle] = {}
    for members in _interleaved(ordered, seen):
        group = _group([by_name[name] for name in members], seen, required)
        if not (group.choice and all(by_name[name].section for name in members)):
            group_of |= dict.fromkeys(members, group)
    parts: list[Particle] = []
    for found, run in groupby(ordered, key=group_of.get):
        parts += [found] if found else _singles([by_name[name] for name in run], seen, required)
    return list(dict.fromkeys(parts))


def _restricted(seen: Sequences, names: set[str]) -> Sequences:
    kept: Sequences = Counter()
    for sequence, count in seen.items():
        if runs := shortened(filter(names.__contains__, sequence)):
            kept[runs] += count
    return kept


def _by_precedence(names: list[str], before: Counter[tuple[str, str]]) -> list[str]:
    """Swap neighbours that most elements have the other way round.

    Mean position puts a rare name late if it comes in long documents, wherever it stands there.
    """
    placed: list[str] = []
    for name in names:
        gains = [0]
        for other in reversed(placed):
            gains.append(gains[-1] + before[name, other] - before[other, name])
        placed.insert(len(placed) - gains.index(max(gains)), name)
    return placed


def _interleaved(names: list[str], seen: Sequences) -> list[list[str]]:
    """Names that alternate. Sorting `degree date degree date` would part what belongs together."""
    alternating: Counter[frozenset[str]] = Counter()
    for sequence, count in seen.items():
        spans = {name: _span(sequence, name) for name in set(sequence)}
        pairs = {frozenset((a, b)) for a, b in permutations(spans, 2) if b in spans[a]}
        alternating.update(dict.fromkeys(pairs, count))
    group_of = {name: {name} for name in names}
    for pair, count in alternating.items():
        if count >= INTERLEAVED * _holding(seen, set(pair)):
            joined = {member for name in pair for member in group_of[name]}
            group_of |= dict.fromkeys(joined, joined)
    groups = (tuple(other for other in names if other in group_of[name]) for name in names)
    return [list(group) for group in dict.fromkeys(groups) if len(group) > 1]


def _span(sequence: tuple[str, ...], name: str) -> tuple[str, ...]:
    """From the name's first occurrence to its last."""
    return sequence[sequence.index(name) : len(sequence) - sequence[::-1].index(name)]


def _holding(seen: Sequences, names: set[str]) -> int:
    return sum(count for sequence, count in seen.items() if not names.isdisjoint(sequence))


def _share(members: list[Child], seen: Sequences) -> float:
    """Of the parents, those that hold any of the members."""
    commonest = max(members, key=lambda child: child.share)
    holders = _holding(seen, {commonest.name}) or 1
    return commonest.share * _holding(seen, {child.name for child in members}) / holders


def _group(members: list[Child], seen: Sequences, required: float) -> Particle:
    """`(a, b)+` if the names come in regular rounds, and `(a | b)+` if they come anyhow."""
    names = [child.name for child in members]
    held, doubled, rounds = Counter[str](), Counter[str](), 0
    for sequence, count in _restricted(seen, set(names)).items():
        rounds += count * (1 + sum(names.index(a) > names.index(b) for a, b in pairwise(sequence)))
        for name, run in groupby(sequence):
            held[name] += count
            doubled[name] += count * (len(list(run)) > 1)
    items = tuple(
        Particle(n, optional=held[n] < required * rounds, repeated=doubled[n] > NOISE * held[n])
        for n in names
    )
    optional = _share(members, seen) < required
    if sum(held[n] >= REGULAR * rounds for n in names) < 2 or all(i.repeated for i in items):
        items = tuple(map(Particle, sorted(names)))
        return Particle(items=items, choice=True, optional=optional, repeated=True)
    return Particle(items=items, optional=optional, repeated=True)


def _singles(children: list[Child], seen: Sequences, required: float) -> list[Particle]:
    """Each child alone, or in a choice with neighbours that stand in for it."""
    parts = []
    while children:
        first, size = children[0], _alternatives(children, seen, required)
        if size == 1:
            part = Particle(first.name, optional=first.share < required, repeated=first.repeated)
        else:
            items = tuple(Particle(c.name, repeated=c.repeated) for c in children[:size])
            part = Particle(items=items, choice=True)
        parts.append(part)
        children = children[size:]
    return parts


def _alternatives(children: list[Child], seen: Sequences, required: float) -> int:
    """How many leading children exclude each other and are together required; 1 if none do."""
    for size in range(1, len(children)):
        earlier, new = {child.name for child in children[:size]}, {children[size].name}
        either = _holding(seen, earlier), _holding(seen, new)
        if sum(either) - _holding(seen, earlier | new) >= NOISE * min(either):
            break
        if _share(children[: size + 1], seen) >= required:
            return size + 1
    return 1
