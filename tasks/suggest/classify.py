"""Which class a passage resembles, by the classifier that `train` fits to sections."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from ..extract.columns import Array
from ..extract.sections.bags import Bag
from .passages import Passage

Pages = Sequence[Sequence[Passage]]
Row = list[dict[str, float]]
"""The features of a passage, in groups."""

_NO_LINES = np.empty(0)


class Prior(NamedTuple):
    """What is assumed of a passage with no class."""

    weight: float
    """What it counts for as an example of none."""
    may_be_missing: bool
    """It may as well be of a class that its page lacks."""


HEADINGS = Prior(0.06, may_be_missing=True)
LABELS = Prior(0.3, may_be_missing=False)
"""Most of a page's headings open one of the topic's sections, but few labels name its fields."""


def by_text(pages: Pages, labels: Sequence[Array], prior: Prior, folds: int = 1) -> list[Array]:
    """For each page and passage, the probability of each class, and last that of none.

    A page's `labels` have a row for each passage and a column for each class. With several `folds`,
    a page is classified by a fit that has not seen it, as is needed to check those labels.
    """
    bags = [Bag(map(_text_features, page), _NO_LINES) for page in pages]
    predict = _fitted(bags, labels, prior, folds, least=2, penalty=0.3)
    return [predict(bag, number) for number, bag in enumerate(bags)]


def by_heading(pages: Pages, labels: Sequence[Array], prior: Prior) -> list[Array]:
    """The factors by which the words of each heading change those probabilities."""
    bags = [Bag(map(_heading_features, page), _NO_LINES) for page in pages]
    predict = _fitted(bags, labels, prior, folds=1, least=1, penalty=0.1)
    wordless = predict(Bag([[]], _NO_LINES), 0)
    return [predict(bag, 0) / wordless for bag in bags]


def _fitted(
    bags: list[Bag], labels: Sequence[Array], prior: Prior, folds: int, least: int, penalty: float
) -> Callable[[Bag, int], Array]:
    """All classes weigh the same, or the commonest would get every doubtful passage."""
    from ..extract.sections.classifier import Sample, fit_classifier, predict  # slow to import

    examples = np.sum([page.sum(0) for page in labels], 0) + 0.5
    samples = [
        Sample(
            bag,
            np.column_stack([own * examples.mean() / examples, prior.weight * ~own.any(1)]),
            np.logical_and(own.sum(0) == 0, prior.may_be_missing),
            number,
        )
        for number, (bag, own) in enumerate(zip(bags, labels, strict=True))
    ]
    return partial(predict, fit_classifier(samples, folds, least, penalty))


def _text_features(passage: Passage) -> Row:
    place = passage.place
    where = {"<place": 2 * place - 1, "<top": float(place < 0.1), "<end": float(place > 0.85)}
    return [_of_length(3, passage.words), _of_length(0.8, passage.form), where]


def _heading_features(passage: Passage) -> Row:
    """By groups of four letters, 'Coursework' resembles 'Courses'."""
    text = f" {passage.key} "
    groups = [f"~{text[at : at + 4]}" for at in range(len(text) - 3)]
    return [_of_length(1, passage.key.split()), _of_length(1, groups)]


def _of_length(length: float, features: list[str]) -> dict[str, float]:
    """A vector of this length, so that a long text weighs no more than a short one."""
    return dict.fromkeys(features, length / max(len(features), 1) ** 0.5)
