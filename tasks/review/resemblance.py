"""Which concept a section resembles, learnt from the sections whose headings name one."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import chain, repeat
from math import exp, hypot, log, sqrt
from operator import mul
from statistics import median
from typing import NamedTuple

from rapidfuzz import fuzz

from ..rules.bayes import features
from ..rules.lexicon import words
from .survey import Sample

Vector = dict[str, float]

# What each kind of evidence adds to a concept's log-odds.
_WORDING, _SHAPE, _BESIDE, _AKIN, _HELD, _NOVEL = 18, 0.75, 0.8, 4, -1.5, 10

_CLOSE = 0.3  # a cosine that is enough, however alike the known sections are
_STEM = 5  # letters, so that 'managed' meets 'manager'


class Vocabulary:
    """Texts as tf-idf vectors of length 1. A word that only one text has says nothing."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._stems = {text: _stems(text) for text in texts}
        holders = Counter(chain.from_iterable(map(self._stems.__getitem__, texts)))
        self._rarity = {stem: log(len(texts) / n) for stem, n in holders.items() if n > 1}
        self._vectors: dict[str, Vector] = {}

    def vector(self, text: str) -> Vector:
        if text not in self._vectors:
            stems = self._stems.get(text) or _stems(text)
            self._vectors[text] = _unit({s: self._rarity[s] for s in stems if s in self._rarity})
        return self._vectors[text]

    def centre(self, texts: Iterable[str]) -> Vector:
        return _unit(self.total(texts))

    def total(self, texts: Iterable[str]) -> Vector:
        total: Vector = defaultdict(float)
        for text in texts:
            for stem, weight in self.vector(text).items():
                total[stem] += weight
        return total


class _Spread(NamedTuple):
    """How one measure of shape is distributed."""

    mean: float
    variance: float

    def narrowed(self, values: Sequence[float]) -> "_Spread":
        """The spread of these values. Where they are few, it stays near this wider one."""
        mean = (sum(values) + 0.5 * self.mean) / (len(values) + 0.5)
        squares = sum((value - mean) ** 2 for value in values)
        return _Spread(mean, (squares + 2.5 * self.variance) / (len(values) + 4))

    def likelihood(self, value: float) -> float:
        """The log density of Student's t, whose long tails forgive one odd measure."""
        return -2 * log(1 + (value - self.mean) ** 2 / self.variance / 3) - log(self.variance) / 2


class _Profile:
    """What the known sections of one concept are like."""

    def __init__(
        self, members: list[Sample], vocabulary: Vocabulary, overall: list[_Spread]
    ) -> None:
        self.spreads = list(map(_Spread.narrowed, overall, _measures(members)))
        self._total = vocabulary.total(member.text for member in members)
        self._length = hypot(*self._total.values())
        self._usual = median(self._cosine(vocabulary.vector(m.text), True) for m in members)

    def wording(self, vector: Vector, member: bool) -> float:
        """How like the members a text is. Being less so than most of them counts twice."""
        likeness = self._cosine(vector, member)
        return likeness - max(min(self._usual, _CLOSE) - likeness, 0)

    def _cosine(self, vector: Vector, member: bool) -> float:
        """With the sum of the members' texts, which leaves out the text itself."""
        product, length = cosine(vector, self._total), self._length
        if member and vector:
            product, length = product - 1, sqrt(max(length**2 - 2 * product + 1, 0))
        return product / (length + 0.2)


class Resemblance:
    def __init__(self, samples: Sequence[Sample]) -> None:
        self._vocabulary = Vocabulary([sample.text for sample in samples])
        self._overall = [_Spread(xs[0], 0.01).narrowed(xs) for xs in _measures(samples)]
        self._beside: dict[str, Counter[str]] = defaultdict(Counter)
        known = defaultdict(list)
        for sample in (sample for sample in samples if sample.concept):
            known[sample.concept].append(sample)
            for word in sample.unknown:
                self._beside[word][sample.concept] += 1
        self._profiles = {
            concept: _Profile(members, self._vocabulary, self._overall)
            for concept, members in known.items()
        }
        # The more sections go unnamed, the likelier it is that one is none of the topic's.
        unnamed = sum(not sample.concept for sample in samples) / (len(samples) or 1)
        self._novel = _NOVEL * unnamed - 1

    def scores(self, sample: Sample, held: Collection[str]) -> dict[str, float]:
        """Log-odds by concept, with "" for one that the topic lacks. `held` are the concepts that
        the page has a section of already.

        A heading's own words count too: 'Honours and Awards' on one page tells what 'Honours'
        means on another.
        """
        vector, said = self._vocabulary.vector(sample.text), sample.unknown
        own = Counter([sample.concept])
        beside = [self._beside[word] - own for word in said if word in self._beside]
        return {"": self._novel + _SHAPE * _fit(sample, self._overall)} | {
            concept: _WORDING * profile.wording(vector, concept == sample.concept)
            + _SHAPE * _fit(sample, profile.spreads)
            + _BESIDE * sum(log(1 + 10 * n[concept] / (n.total() + 1)) for n in beside)
            + _AKIN * any(_akin(word, name) for word in said for name in words(concept))
            + _HELD * (concept in held)
            for concept, profile in self._profiles.items()
        }


def chances(scores: dict[str, float]) -> dict[str, float]:
    best = max(scores.values(), default=0)
    total = sum(exp(score - best) for score in scores.values())
    return {concept: exp(score - best) / total for concept, score in scores.items()}


def cosine(one: Vector, other: Vector) -> float:
    return float(sum(map(mul, one.values(), map(other.get, one, repeat(0)))))


def _fit(sample: Sample, spreads: list[_Spread]) -> float:
    return sum(map(_Spread.likelihood, spreads, sample.sketch.shape))


def _stems(text: str) -> Iterable[str]:
    return dict.fromkeys(word[:_STEM] for word in features(text))


def _akin(word: str, other: str) -> bool:
    """'Coursework' is akin to 'courses', and so is a misspelling."""
    return (len(other) > 3 and word.startswith(other)) or fuzz.ratio(word, other) >= 80


def _measures(samples: Sequence[Sample]) -> Iterable[tuple[float, ...]]:
    return zip(*(sample.sketch.shape for sample in samples), strict=True)


def _unit(vector: Vector) -> Vector:
    length = hypot(*vector.values()) or 1
    return {stem: weight / length for stem, weight in vector.items()}
