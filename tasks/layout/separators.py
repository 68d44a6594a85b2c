"""Separator categorisation (Yoshida and Nakagawa): how each block relates to the next.

The class is hidden. It generates the separator and the shapes of the text on both sides:

    P(class) · P(separator | class) · P(left | class) · P(right | class)

EM fits this without labels. A few separators whose class is plain anchor the three classes.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.resources import files
from itertools import pairwise
from math import log
from typing import Literal, NamedTuple

import msgspec

from .blocks import CONTINUED, Block, blocks
from .model import LEVELS, Layout

_MARKS = frozenset(":.,;!?|–—-")
_EDGES = {
    **dict.fromkeys(LEVELS, "h"),
    **dict.fromkeys(["ul", "ol", "dl", "dir", "menu", "blockquote", "table"], "list"),
    **dict.fromkeys(["li", "tr", "dt"], "item"),
    **dict.fromkeys(["td", "th", "dd"], "cell"),
    "br": "br",
}
_OUTCOMES = 5
"""About how many values a coarse version, or a detail, can take."""
_MOST_ROUNDS = 100
_LEAST_GAIN = 1e-4


class Classes(NamedTuple):
    """A count or a probability for each class of separator."""

    non_boundary: float
    """Both blocks are one text."""
    relating: float
    """The left block labels the right one."""
    unrelating: float


class Separator(NamedTuple):
    """What is observed. Each string is a coarse version, a space, and the detail."""

    between: str
    left: str
    right: str


class Separators(msgspec.Struct, frozen=True):
    """A fitted model: the expected count of each observation. Store it with `msgspec.json`."""

    counts: dict[str, Classes]
    format: Literal[1] = 1


@cache
def priors() -> Separators:
    """The model that ships with the package."""
    stored = files(__package__).joinpath("separators.json").read_bytes()
    return msgspec.json.decode(stored, type=Separators)


def categorise(found: list[Block], model: Separators) -> list[Classes]:
    """The class of the separator after each block."""
    observed = list(_observe(found))
    known = {separator: _posterior(separator, model) for separator in set(observed)}
    return [known[separator] for separator in observed] + [Classes(0, 0, 1)] * bool(found)


def fit(layouts: Iterable[Layout]) -> Separators:
    """Fit the model on unlabelled pages. It reads `layouts` once and keeps none of them."""
    seen = Counter(separator for layout in layouts for separator in _observe(blocks(layout)))
    sample = sorted(seen.items())
    model = _maximise((s, n, _possible(s)) for s, n in sample if sum(_possible(s)) == 1)
    before = float("-inf")
    for _ in range(_MOST_ROUNDS):
        model = _maximise((s, n, _posterior(s, model)) for s, n in sample)
        likelihood = sum(n * log(sum(_joint(s, model))) for s, n in sample)
        if likelihood - before <= _LEAST_GAIN * -likelihood:
            break
        before = likelihood
    return model


def _observe(found: list[Block]) -> Iterator[Separator]:
    for left, right in pairwise(found):
        mark = left.text[-1] if left.text[-1] in _MARKS else "none"
        before, after = left.face[:2], right.face[:2]
        emphasis = "level" if before == after else "falls" if before > after else "rises"
        opening = right.text[0]
        case = "lower" if opening.islower() else "upper" if opening.isupper() else "other"
        yield Separator(
            f"{_edge(left, right)} {mark}",
            f"{_length(left)} {emphasis}",
            f"{case} {_length(right)}",
        )


def _edge(left: Block, right: Block) -> str:
    if not right.edge:
        return "space"
    if left.role and right.role != CONTINUED:
        return "/header"
    if right.line.ruled:
        return "hr"
    if right.line.marker:
        return "item" if left.line.marker else "list"
    return _EDGES.get(right.edge, "block")


def _length(block: Block) -> str:
    return "short" if block.words < 6 else "medium" if block.words < 13 else "long"


def _possible(separator: Separator) -> Classes:
    """1 for each class that it can have. An anchor has only one."""
    edge, mark = separator.between.split()
    short = separator.left.startswith("short")
    if edge == "/header" or (short and (mark == ":" or (edge, mark) == ("list", "none"))):
        return Classes(0, 1, 0)
    if edge in ("hr", "item", "h"):
        return Classes(0, 0, 1)
    if edge not in ("space", "br"):
        return Classes(0, 1, 1)
    if mark in ("none", ",") and separator.right.startswith("lower"):
        return Classes(1, 0, 0)
    return Classes(1, 1, 1)


def _keys(separator: Separator) -> Iterator[tuple[str, str]]:
    for factor, value in zip(Separator._fields, separator, strict=True):
        yield f"{factor} {value.partition(' ')[0]}", f"{factor} {value}"


def _maximise(expected: Iterable[tuple[Separator, int, Classes]]) -> Separators:
    counts: dict[str, list[float]] = defaultdict(lambda: [0, 0, 0])
    for separator, times, shares in expected:
        for key in ("all", *(key for pair in _keys(separator) for key in pair)):
            counts[key] = [n + times * share for n, share in zip(counts[key], shares, strict=True)]
    return Separators({key: Classes(*(round(n, 2) for n in counts[key])) for key in sorted(counts)})


def _joint(separator: Separator, model: Separators) -> list[float]:
    """Each factor is that of the coarse version times that of the detail given it, both smoothed
    towards uniform. So a string that was never seen falls back on its coarse version."""
    unseen = Classes(0, 0, 0)
    totals = model.counts.get("all", unseen)
    possible = zip(_possible(separator), totals, strict=True)
    joint = [can * (total + 1) / (sum(totals) + 3) for can, total in possible]
    for coarse_key, key in _keys(separator):
        coarse, exact = model.counts.get(coarse_key, unseen), model.counts.get(key, unseen)
        for c in range(3):
            joint[c] *= (coarse[c] + 1) / (totals[c] + _OUTCOMES)
            joint[c] *= (exact[c] + 1) / (coarse[c] + _OUTCOMES)
    return joint


def _posterior(separator: Separator, model: Separators) -> Classes:
    joint = _joint(separator, model)
    total = sum(joint)
    return Classes(joint[0] / total, joint[1] / total, joint[2] / total)
