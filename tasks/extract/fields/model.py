"""A candidate for a field, and how it is scored."""

from functools import cache
from importlib.resources import files
from math import exp

from msgspec import Struct, json

from .cells import Label

Cues = dict[str, float]
"""What the cues measured, by name."""


class FieldCandidate(Struct):
    """The text `start` to `end` of a line, as a value of one concept."""

    concept: str
    line: int
    start: int
    end: int
    cues: Cues = {}
    reasons: dict[str, str] = {}
    """For the cues that are evidence for the concept, what `why` would say."""
    label: Label | None = None
    score: float = 0
    confidence: float = 0
    lost: str = ""
    """Why it is no field. Empty if it is one."""
    scale: "Scale | None" = None

    def add(self, cue: str, why: str, value: float = 1) -> None:
        if value > self.cues.get(cue, 0):
            self.cues[cue], self.reasons[cue] = value, why

    def weigh(self, scale: "Scale") -> None:
        self.scale, self.score = scale, scale.score(self.cues)

    def shares(self) -> dict[str, float]:
        """What each cue adds to its score."""
        weights = self.scale.weights if self.scale else {}
        return {name: weights.get(name, 0) * value for name, value in self.cues.items()}


class Scale(Struct, frozen=True):
    """The weights for one kind of field."""

    weights: dict[str, float]
    calibration: tuple[float, float] = (1, 0)
    """The slope and the offset that turn log-odds by these weights into those of being right."""

    def score(self, cues: Cues) -> float:
        return sum(self.weights.get(name, 0) * value for name, value in cues.items())

    def confidence(self, log_odds: float) -> float:
        slope, offset = self.calibration
        return round(1 / (1 + exp(-min(max(slope * log_odds + offset, -4.6), 4.6))), 2)

    def why(self, candidate: FieldCandidate) -> str:
        """The evidence that weighs most."""
        cues, reasons = candidate.cues, candidate.reasons
        return reasons[max(reasons, key=lambda name: self.weights.get(name, 0) * cues[name])]


@cache
def scales() -> dict[str, Scale]:
    """For the main title, `one` fields, other loose fields, the fields of records, and items.
    `make weights` writes the file."""
    data = files("unrender.config").joinpath("weights/fields.json").read_bytes()
    return json.decode(data, type=dict[str, Scale])
