"""The probability of each span being a section, given that sections do not overlap."""

from math import exp, log1p

import numpy as np

from ..columns import Array

_NEGLIGIBLE = 1e-5
_HIGHEST_SCORE = 300  # Its odds still fit in a float.


def posterior(first: Array, last: Array, scores: Array) -> Array:
    """The marginal probability of each span and concept.

    This is a semi-Markov conditional random field (Sarawagi and Cohen, 2004) with no transitions,
    in which text outside all sections scores zero. So no span is likelier than its odds, and most
    can be left out at once.
    """
    odds = np.exp(np.minimum(scores, _HIGHEST_SCORE), dtype=float)
    sums = odds @ np.ones(odds.shape[1])
    kept = np.flatnonzero(sums > _NEGLIGIBLE)
    first, last, worth = first[kept], last[kept], np.log(sums[kept])
    (before, total), (after, _) = _forward(first, last, worth), _forward(-last, -first, worth)
    around = np.zeros(len(sums))
    around[kept] = np.exp(before + after - total)
    return np.asarray(odds * around[:, None])


def _forward(first: Array, last: Array, worth: Array) -> tuple[Array, float]:
    """The log of the summed odds of all segmentations: before each span, and of the page."""
    order = last.argsort(kind="stable")
    earlier = last[order].searchsorted(first, "right")
    totals, total = [0.0], 0.0
    for before, score in zip(earlier[order].tolist(), worth[order].tolist(), strict=True):
        total += log1p(exp(totals[before] + score - total))
        totals.append(total)
    return np.array(totals)[earlier], total


def by_line(first: Array, last: Array, probabilities: Array, lines: int) -> Array:
    """The probability of each line standing under each concept."""
    steps = np.zeros((lines + 1, probabilities.shape[1]))
    np.add.at(steps, first, probabilities)
    np.subtract.at(steps, last, probabilities)
    return np.clip(np.cumsum(steps, 0), 0, 1)


def best_spans(first: Array, last: Array, worth: Array) -> list[int]:
    """The spans that do not overlap and have most worth together: weighted interval scheduling."""
    useful = np.flatnonzero(worth > 0)
    useful = useful[np.argsort(last[useful], kind="stable")]
    earlier = last[useful].searchsorted(first[useful], "right").tolist()
    best = [0.0]
    for before, gain in zip(earlier, worth[useful].tolist(), strict=True):
        best.append(max(best[-1], best[before] + gain))
    chosen, at = [], len(useful)
    while at:
        if best[at] > best[at - 1]:
            chosen.append(int(useful[at - 1]))
            at = earlier[at - 1]
        else:
            at -= 1
    return chosen[::-1]
