"""Fitting the weights of the section features to pages whose lines are labelled."""

from collections.abc import Callable, Sequence
from random import Random

import numpy as np

from ..extract.columns import Array
from ..extract.linear import Weights
from ..extract.sections.candidates import SectionCandidates
from ..extract.sections.crf import posterior
from ..extract.sections.feature_table import ANY, SHORT, FeatureTable

_PULL = 60
"""How strongly the labels draw the segmentations that the weights are moved towards."""
_MARGIN = 3
_BATCH = 8
_FIRST_PULL = 10
"""So many times stronger at first. Weights that know nothing would hope for too little."""


class Example:
    """Labels name lines, and do not say where one section of a concept ends and the next begins.
    They also hold slips. So no one segmentation is the right one: each has a gain."""

    def __init__(
        self,
        candidates: SectionCandidates,
        table: FeatureTable,
        labels: Array,
        weight: float,
        unknown: Sequence[int] = (),
    ) -> None:
        """`labels` is 1 where a line stands under a concept. It says nothing of the `unknown`
        columns, which are taken to be right where their headings name them."""
        self.table, self.weight = table, weight
        spans, lengths = candidates.spans, candidates.columns.words**0.6
        # The F1 of a page rises with any text that is right in more than two cases of five.
        sums = np.cumsum(np.vstack([labels[-1] * 0, lengths[:, None] * (labels - 0.4)]), 0)
        labelled = (lengths @ labels.sum(1) + 10) ** 0.7 * 150**0.3
        self.gain = ((sums[spans.last] - sums[spans.first]) / labelled).astype(np.float32)
        for column in unknown:
            taken = spans.total(lengths * labels.sum(1)) / labelled
            named = candidates.fit[spans.opener, column] >= 0.5
            self.gain[named, column] = (0.1 * candidates.fit[spans.opener, column] - taken)[named]
        # Of two segmentations that tag the same lines, that with fewer sections is the better.
        goes_on = (
            labels[candidates.columns.last_content[spans.first - 1]] * (spans.first > 0)[:, None]
        )
        plain = np.logical_or.outer(
            candidates.openers.level == 0, [bool(r.record) for r in candidates.roles]
        )
        needless = goes_on * ((candidates.fit < 0.5) * (0.3 + 0.7 * plain))[spans.opener]
        self.cost = (3 * _swallowed(candidates) + 2 * needless).astype(np.float32)

    def gradient(self, weights: Array, pull: float) -> Array:
        """That of the softmax ramp loss (Gimpel and Smith, 2012), for each concept and feature."""
        table = self.table
        scores = table.scores(weights)
        feared = posterior(table.first, table.last, scores - _MARGIN * self.gain)
        hoped = posterior(table.first, table.last, scores + pull * self.gain - self.cost)
        return self.weight * table.expected(feared - hoped)


def _swallowed(candidates: SectionCandidates) -> Array:
    """The headings in each span that plainly open a section of their own. Without this, two
    sections of one concept in a row would teach that a section runs on past its peers. The heads
    of records may be such peers."""
    o, s = candidates.openers, candidates.spans
    inside, element = (s.opener, s.first + 1, s.last), o.level > 0
    peers = o.ranked(element & o.bounding, 0, 1).between(*inside)[0]
    akin = o.sharing(o.kin, o.in_tree & o.bounding & ~element).between(*inside)[0]
    count = np.minimum(peers * (element | ~o.headed)[s.opener] + akin / 2, 3)
    return np.outer(count, [0.3 if role.record else 1 for role in candidates.roles])


def fit(
    examples: Sequence[Example],
    prior: Weights,
    stiffness: Callable[[str, str], float | None],
    epochs: int,
    rate: float = 0.15,
) -> Weights:
    """Adam, from the prior and drawn back to it. `stiffness(trait, feature)` says how strongly;
    None keeps a weight as it is."""
    names = sorted({name for one in examples for name in one.table.ids})
    every = {trait for one in examples for own in one.table.traits for trait in own}
    kinds = sorted(t for t in every if t in prior or any(stiffness(t, name) for name in names))
    start = np.array([[prior.get(t, {}).get(name, 0) for name in names] for t in kinds], float)
    stiff = np.array([[stiffness(t, name) for name in names] for t in kinds], float)
    signs, column = np.zeros_like(start), {name: i for i, name in enumerate(names)}
    places = []
    for one in examples:
        columns = np.array([column[name] for name in one.table.ids])
        signs[kinds.index(ANY), columns] = np.array(one.table.signs, float)
        has = np.array([[t in own for t in kinds] for own in one.table.traits], np.float32)
        places.append((one, has, columns))

    free = ~np.isnan(stiff)
    for trait in {ANY, SHORT}.intersection(kinds):
        free[kinds.index(trait), np.isnan(signs[kinds.index(ANY)])] = False
    stiff = np.nan_to_num(stiff) / len(examples)

    weights, mean, square = start.copy(), np.zeros_like(start), np.zeros_like(start)
    random = Random(0)
    order = [place for _ in range(epochs) for place in random.sample(places, len(places))]
    for step, at in enumerate(range(0, len(order), _BATCH), 1):
        gradient, left = stiff * (weights - start), 1 - at / len(order)
        pull = _PULL * _FIRST_PULL ** max(2 * left - 1, 0) if not prior else _PULL
        for one, has, columns in order[at : at + _BATCH]:
            own = one.gradient(has @ weights[:, columns].astype(np.float32), pull)
            gradient[:, columns] += has.T @ own / _BATCH
        mean += 0.1 * (gradient - mean)
        square += 0.01 * (gradient**2 - square)
        move = mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.99**step)) + 0.01)
        weights -= rate * left * move * free
        weights[weights * signs < 0] = 0
    fitted = {trait: dict(own) for trait, own in prior.items()}
    for trait, row in zip(kinds, weights.round(2).tolist(), strict=True):
        merged = fitted.get(trait, {}) | dict(zip(names, row, strict=True))
        fitted[trait] = {name: weight for name, weight in sorted(merged.items()) if weight}
    return fitted
