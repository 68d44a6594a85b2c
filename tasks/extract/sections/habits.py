"""What `train` learns of a topic's sections, as a model file holds it."""

from collections.abc import Collection, Sequence

from msgspec import Struct

from ..linear import Weights


class Classifier(Struct, frozen=True, cache_hash=True):
    """It is fitted once for each fold, without the pages of that fold. A page is judged by the
    fit that has not seen it, which cannot just repeat what was believed of it before."""

    features: tuple[str, ...]
    weights: bytes
    """By fold, feature and class, as half floats: the log-odds that the feature adds. The classes
    are the concepts, and last no concept."""
    typical: tuple[float, ...]
    """For each concept, the mean chance that its own text gets."""


Views = dict[str, Classifier]
"""A classifier for each of a page's bags."""


class Habits(Struct, frozen=True):
    """Those of concepts that may stand side by side."""

    concepts: list[str]
    reasons: list[str]
    """The instances and patterns that named a heading of the pages."""
    corpus: Views
    """From what the decoder believed of all pages."""
    corrections: Views = {}
    weights: Weights = {}
    """What the corrections add to the shipped weights."""


def nearest(learnt: Sequence[Habits], concepts: Collection[str]) -> Habits | None:
    """The habits that share most concepts with these. The topic may have been edited since."""

    def shared(habits: Habits) -> int:
        return len(set(habits.concepts).intersection(concepts))

    return max(filter(shared, learnt), key=shared, default=None)
