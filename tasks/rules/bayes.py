"""Identification by a multinomial Bayes classifier (Chung et al., section 2.3.1)."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

from msgspec import Struct

from ...config.errors import UsageError
from .lexicon import words

# The class of the tokens that belong to no concept.
UNKNOWN = "unknown"

# Labels are few, so Laplace's 1 would drown a word that was seen once.
SMOOTHING = 0.1

_DIGIT = re.compile(r"\d")


class Example(NamedTuple):
    text: str
    concept: str


class Bayes(Struct, frozen=True):
    """A fitted classifier as plain numbers, so that JSON stores it and no library is needed."""

    classes: tuple[str, ...]
    priors: tuple[float, ...]
    """log P(class)"""
    likelihoods: dict[str, tuple[float, ...]]
    """log P(word | class)"""
    format: Literal[1] = 1

    def __post_init__(self) -> None:
        rows = (self.priors, *self.likelihoods.values())
        if any(len(row) != len(self.classes) for row in rows):
            raise ValueError("each row of the classifier needs one number a class")

    def classify(self, text: str) -> str | None:
        """The likeliest concept. None if that is 'unknown', or if no word was ever seen."""
        rows = [self.likelihoods[word] for word in features(text) if word in self.likelihoods]
        if not rows:
            return None
        scores = [sum(column) for column in zip(*rows, self.priors, strict=True)]
        best = self.classes[scores.index(max(scores))]
        return None if best == UNKNOWN else best


def features(text: str) -> list[str]:
    """Folded words, with every digit as 0: one labelled year stands for all years."""
    return words(_DIGIT.sub("0", text))


def fit(examples: Iterable[Example]) -> Bayes:
    # scikit-learn takes a second to import, and only training needs it.
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.naive_bayes import MultinomialNB

    usable = [(text, concept) for text, concept in examples if features(text)]
    if len({concept for _, concept in usable}) < 2:
        raise UsageError(
            f"training needs labels of at least two classes; add some, and label text that has "
            f"no concept as '{UNKNOWN}'"
        )
    texts, concepts = zip(*usable, strict=True)
    vectorizer = CountVectorizer(analyzer=features)
    model = MultinomialNB(alpha=SMOOTHING).fit(vectorizer.fit_transform(texts), concepts)
    rows = map(tuple, model.feature_log_prob_.T.tolist())
    return Bayes(
        tuple(model.classes_.tolist()),
        tuple(model.class_log_prior_.tolist()),
        dict(zip(vectorizer.get_feature_names_out().tolist(), rows, strict=True)),
    )
