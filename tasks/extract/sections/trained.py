"""What `train` learns of a topic's sections, as a model file holds it."""

from collections.abc import Collection, Sequence

from msgspec import Struct

from ..linear import Weights


class Classifier(Struct, frozen=True, cache_hash=True):
    """A logistic regression, fitted once for each fold without the pages of that fold. A page is
    classified by the fit that has not seen it, which cannot just repeat that page's own labels."""

    features: tuple[str, ...]
    weights: bytes
    """By fold, feature and class, as half floats: the log-odds that the feature adds. The classes
    are the concepts, and last no concept."""
    typical: tuple[float, ...]
    """For each concept, the mean probability that its own text gets."""


Views = dict[str, Classifier]
"""A classifier for each view of a page: its headings, its passages and its lines."""


class SectionModel(Struct, frozen=True):
    """For one set of concepts that may stand side by side."""

    concepts: list[str]
    instances: list[str]
    """Those that named a heading of the training pages. An empty one stands for any pattern."""
    corpus: Views
    """Fitted to the decoder's own labels for all pages."""
    corrections: Views = {}
    """Fitted to the corrected pages alone."""
    weights: Weights = {}
    """What the corrections add to the shipped weights."""
    prevalence: dict[str, float] = {}
    """For each concept, the share of the pages that have it."""
    coverage: float = 0
    """The share of a page's text that is in some section, on average."""

    def share_of_pages(self, concept: str) -> float:
        """0 for a concept of which training saw no example. Format 2 holds no shares."""
        return self.prevalence.get(concept, 0.5) if concept in self.concepts else 0


def nearest(models: Sequence[SectionModel], concepts: Collection[str]) -> SectionModel | None:
    """The model that shares most concepts with these. The topic may have been edited since."""

    def shared(model: SectionModel) -> int:
        return len(set(model.concepts).intersection(concepts))

    return max(filter(shared, models), key=shared, default=None)
