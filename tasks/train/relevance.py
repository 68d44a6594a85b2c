"""Learning which pages are on the topic, with no label but the user's marks, if there are any.

The pages are split in two by how much of the topic they show. A ridge regression on their words
then relabels each from the others, until the split is one that the words can tell. It is kept only
if one side shows far less of the topic, as a clean corpus also splits, by site or by language.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from sklearn.feature_extraction import DictVectorizer

from ..extract.columns import Array
from ..relevance.classifier import PageFeatures, RelevanceModel, vector
from ..relevance.evidence import Evidence, total

_FEWEST_PAGES = 12
_FEWEST_ON_A_SIDE = 3
_MOST_FEATURES = 15_000
_STARTS = (0.95, 0.9, 0.8, 0.65, 0.5, 0.3, 0.1)  # the share of the pages first taken for off-topic
_ROUNDS = 15
_EVIDENCE = 0.2  # its part in a page's score, beside the words
_MOST_EVIDENCE = 1.5  # where a typical page off the topic has 0, and one on it 1
_MARGIN = 0.2  # on the same scale
_MOST_RATIO = {0: 0.27, 0.7: 0.53, 0.85: 0.53, 1: 0.32}
"""Of the evidence off the topic to that on it, by the share of the pages that are off. A lopsided
split needs a greater contrast, as any corpus has a few thin pages and a few rich ones."""
_MARK_WEIGHT = 8  # in pages
_ENOUGH_MARKS = 5  # of each kind, to vouch for a split that the evidence does not
_AGREEMENT = 0.8


class _Split(NamedTuple):
    on_topic: Array
    by_words: Array
    """What the words of each page say, by a fit to the others."""
    doubtful: float
    """The share of the pages whose words put them near the boundary."""


def fit_relevance(
    features: Iterable[PageFeatures], evidence: Iterable[Evidence], marks: Sequence[bool | None]
) -> RelevanceModel:
    pages, found = list(features), list(evidence)
    if len(pages) < _FEWEST_PAGES or not (rarity := _rarity(pages)):
        return RelevanceModel()
    vectorizer = DictVectorizer()
    x = vectorizer.fit_transform([vector(page, rarity) for page in pages])
    corpus = _Corpus((x @ x.T).toarray(), np.array([total(page) for page in found]), marks)
    has_concepts = len(found[0]) > 2  # beside the topic's name; a page may well lack the only one
    splits = sorted(corpus.splits(), key=corpus.merit, reverse=True)
    # Only the best is tested by its evidence, or one of many would pass by chance.
    believed = [
        *filter(corpus.is_mixed, splits[:has_concepts]),
        *filter(corpus.is_vouched_for, splits),
    ]
    if not believed:
        return RelevanceModel()
    labels = believed[0].on_topic
    dual = corpus.inverse @ labels
    low, gap = _scale(corpus.left_out @ labels, labels)
    least, more = _scale(corpus.evidence, labels)
    words, evidence_weight = (1 - _EVIDENCE) / gap, _EVIDENCE / more
    return RelevanceModel(
        rarity,
        dict(zip(vectorizer.feature_names_, (words * x.T @ dual).round(4).tolist(), strict=True)),
        round(float(words * (dual.sum() - low) - evidence_weight * least), 4),
        round(evidence_weight, 4),
        round(least + _MOST_EVIDENCE * more, 4),
    )


def _rarity(pages: list[PageFeatures]) -> dict[str, float]:
    spread = Counter(name for page in pages for names in page.values() for name in names)
    common = sorted((n for n in spread if spread[n] > 1), key=lambda n: (-spread[n], n))
    return {
        n: round(float(np.log((len(pages) + 1) / spread[n])), 2) for n in common[:_MOST_FEATURES]
    }


class _Corpus:
    def __init__(self, similarity: Array, evidence: Array, marks: Sequence[bool | None]) -> None:
        self.evidence = evidence
        self.on, self.off = (np.array([mark is kind for mark in marks]) for kind in (True, False))
        penalty = np.diag(np.where(self.on | self.off, 1 / _MARK_WEIGHT, 1))
        self.inverse = np.linalg.inv(similarity + 1 + penalty)
        self.left_out = np.eye(len(marks)) - self.inverse / np.diag(self.inverse)[:, None]
        """Times any labels, it gives each page's prediction by a fit to the other pages."""

    def splits(self) -> Iterator[_Split]:
        own = np.select([self.on, self.off], [self.evidence.max(), 0], self.evidence)
        smoothed = 2 * self.left_out @ own + own
        starts = [smoothed >= least for least in np.quantile(smoothed, _STARTS)]
        if self.off.any():
            starts += [self.on, ~self.off, *self._by_marks_alone()]
        return filter(None, map(self._settled, starts))

    def _by_marks_alone(self) -> Iterator[Array]:
        pull = self.left_out @ (self.on / max(self.on.sum(), 1) - self.off / self.off.sum())
        return (pull >= least for least in np.quantile(pull, _STARTS))

    def _settled(self, labels: Array) -> _Split | None:
        for _ in range(_ROUNDS):
            if not _has_two_sides(labels := (labels | self.on) & ~self.off):
                return None
            by_words = _scaled(self.left_out @ labels, labels)
            by_evidence = _scaled(self.evidence, labels).clip(max=_MOST_EVIDENCE)
            labels = (1 - _EVIDENCE) * by_words + _EVIDENCE * by_evidence >= 0.5
        doubtful = float(np.mean(abs(by_words - 0.5) < _MARGIN))
        split = _Split((labels | self.on) & ~self.off, by_words >= 0.5, doubtful)
        return split if _has_two_sides(split.on_topic) and _has_two_sides(split.by_words) else None

    def is_mixed(self, split: _Split) -> bool:
        """One side shows far less of the topic than the other, beyond a standard error."""
        on, off = self.evidence[split.by_words], self.evidence[~split.by_words]
        limit = np.interp(len(off) / len(self.evidence), [*_MOST_RATIO], [*_MOST_RATIO.values()])
        most = off.mean() + off.std() / np.sqrt(len(off))
        return bool(most < limit * (on.mean() - on.std() / np.sqrt(len(on))))

    def is_vouched_for(self, split: _Split) -> bool:
        sides = split.by_words[self.on], ~split.by_words[self.off]
        return all(len(side) >= _ENOUGH_MARKS and side.mean() >= _AGREEMENT for side in sides)

    def merit(self, split: _Split) -> float:
        """How well the words' split explains the evidence, less costs for the marks that it misses
        and for running through a crowd of like pages."""
        missed = (self.on & ~split.by_words) | (self.off & split.by_words)
        explained = np.corrcoef(split.by_words, self.evidence)[0, 1] if self.evidence.std() else 0
        return float(explained - 0.1 * missed.sum() - 1.5 * split.doubtful)


def _has_two_sides(labels: Array) -> bool:
    return bool(_FEWEST_ON_A_SIDE <= labels.sum() <= len(labels) - _FEWEST_ON_A_SIDE)


def _scale(values: Array, labels: Array) -> tuple[float, float]:
    """The mean off the topic, and how much higher that on it is. A gap near 0 is noise, which must
    not be magnified."""
    low = float(values[~labels].mean())
    return low, max(float(values[labels].mean()) - low, 0.2)


def _scaled(values: Array, labels: Array) -> Array:
    low, gap = _scale(values, labels)
    return (values - low) / gap
