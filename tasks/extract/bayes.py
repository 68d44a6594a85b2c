"""Identification by a multinomial Bayes classifier (Chung et al., section 2.3.1)."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Literal, NamedTuple

from msgspec import Struct

from ...config.errors import UsageError
from ...config.language import DEFAULT, language
from ..text.words import lemmas

# The class of the tokens that belong to no concept.
UNKNOWN = "unknown"

# Labels are few, so Laplace's 1 would drown a word that was seen once.
SMOOTHING = 0.1

_DIGIT = re.compile(r"\d")
_WORD_OF_FORMAT_1 = re.compile(r"[^\W_]+(?:[\u0300-\u036f]+[^\W_]*)*(?:(?:\+\+|#)(?!\w))?")


class LabelledText(NamedTuple):
    text: str
    concept: str


class Bayes(Struct, frozen=True):
    """A fitted classifier as plain numbers, so that JSON stores it and no library is needed."""

    classes: tuple[str, ...]
    priors: tuple[float, ...]
    """log P(class)"""
    likelihoods: dict[str, tuple[float, ...]]
    """log P(word | class)"""
    format: Literal[1, 2] = 1
    """Which features its words are."""

    def __post_init__(self) -> None:
        rows = (self.priors, *self.likelihoods.values())
        if any(len(row) != len(self.classes) for row in rows):
            raise ValueError("each row of the classifier needs one number a class")

    def classify(self, text: str) -> str | None:
        """The likeliest concept. None if that is 'unknown', or if no word was ever seen."""
        said = features(text) if self.format > 1 else _features_of_format_1(text)
        rows = [self.likelihoods[word] for word in said if word in self.likelihoods]
        if not rows:
            return None
        scores = [sum(column) for column in zip(*rows, self.priors, strict=True)]
        best = self.classes[scores.index(max(scores))]
        return None if best == UNKNOWN else best


def features(text: str) -> list[str]:
    """Folded words, with every digit as 0: one labelled year stands for all years."""
    return lemmas(_DIGIT.sub("0", text))


def _features_of_format_1(text: str) -> list[str]:
    """Such a model knows whole runs of Chinese letters, and words without any of their marks."""
    plural, found = re.compile(language(DEFAULT).plural), []
    for word in _WORD_OF_FORMAT_1.findall(_DIGIT.sub("0", text)):
        letters = unicodedata.normalize("NFKD", word.casefold())
        bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
        found.append(plural.sub("", plural.sub("", bare)))
    return found


def fit(examples: Iterable[LabelledText]) -> Bayes:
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
        format=2,
    )
