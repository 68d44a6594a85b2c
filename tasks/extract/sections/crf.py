"""The probability of each span being a section, given that sections do not overlap."""

from math import exp, log1p

import numpy as np

from ..columns import Array


def posterior(first: Array, last: Array, scores: Array) -> tuple[float, Array]:
    """The log of the partition function, and the marginal of each (span, concept).

    This is a semi-Markov conditional random field (Sarawagi and Cohen, 2004) with no transitions,
    in which text outside all sections scores zero. The spans are in order of their first lines.
    """
    top = scores.max(1, keepdims=True)
    odds = np.exp(scores - top)
    sums = odds.sum(1, keepdims=True)
    worth = (top + np.log(sums)).ravel()
    end = int(last.max())
    back = np.argsort(-last, kind="stable")
    before = _forward(first, last, worth, end)
    after = _forward(end - last[back], end - first[back], worth[back], end)[::-1]
    probability = np.exp(before[first] + worth + after[last] - before[end])
    return float(before[end]), odds * (probability[:, None] / sums)


def _forward(first: Array, last: Array, worth: Array, end: int) -> Array:
    """For each line, the log of the summed odds of all segmentations of the lines before it."""
    ending = [-1e30] * (end + 1)
    totals = [0.0] * (end + 1)
    reached, total = 0, 0.0
    spans = zip(first.tolist(), last.tolist(), worth.tolist(), strict=True)
    for start, stop, score in [*spans, (end, end, 0)]:
        while reached < start:
            reached += 1
            totals[reached] = total = _add(total, ending[reached])
        ending[stop] = _add(ending[stop], total + score)
    return np.array(totals)


def _add(a: float, b: float) -> float:
    return a + log1p(exp(b - a)) if a > b else b + log1p(exp(a - b))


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
