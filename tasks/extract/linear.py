"""The one kind of scorer: a weighted sum of features, which can say why it chose as it did."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from importlib.resources import files
from math import exp

from msgspec import Struct, json

Features = dict[str, float]
"""By id. An id is stored in models, so it never changes its meaning."""

Measured = Iterator[tuple[str, float]]
"""Features as a function yields them."""

Weights = dict[str, Features]
"""By trait. A trait is something that the topic says of a concept, such as having records. A
concept's weights are the sum of those of its traits."""


class LinearModel(Struct, frozen=True, dict=True):
    weights: Weights
    threshold: float = 0.5
    """The least probability, before calibration, at which its choice is taken."""
    calibration: tuple[float, float] = (1, 0)
    """The slope and the offset that turn its log-odds into those of being right."""

    def summed(self, traits: Sequence[str]) -> Features:
        """The weights of a concept with these traits."""
        known: dict[tuple[str, ...], Features] = self.__dict__.setdefault("_sums", {})
        if (key := tuple(traits)) not in known:
            own = [self.weights.get(trait, {}) for trait in traits]
            known[key] = {id: sum(w.get(id, 0) for w in own) for one in own for id in one}
        return known[key]

    def confidence(self, log_odds: float) -> float:
        slope, offset = self.calibration
        return 1 / (1 + exp(-min(max(slope * log_odds + offset, -30), 30)))


@cache
def shipped(name: str) -> dict[str, LinearModel]:
    """The models in config/weights/NAME.json, which `make weights` writes."""
    data = files("unrender.config").joinpath(f"weights/{name}.json").read_bytes()
    return json.decode(data, type=dict[str, LinearModel])


def collected(*parts: Iterable[tuple[str, float]]) -> Features:
    return {id: float(value) for part in parts for id, value in part if value}


def score(weights: Mapping[str, float], features: Features) -> float:
    return sum([weights.get(id, 0) * value for id, value in features.items()])


def contributions(weights: Mapping[str, float], features: Features) -> Features:
    """What each feature adds to the score."""
    return {id: added for id, value in features.items() if (added := weights.get(id, 0) * value)}


def in_words(id: str) -> str:
    """A feature as an explanation names it."""
    return id.replace("_", " ")
