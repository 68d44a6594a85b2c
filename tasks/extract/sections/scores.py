"""One score for each span and concept: the weighted sum of what the cues measure."""

from collections.abc import Callable, Iterable, Sequence
from copy import copy
from typing import NamedTuple

import numpy as np

from ....config.parts import Role
from ..columns import Array
from ..linear import Weights
from . import content_features as content
from . import extent_features as extent
from . import opening_features as opening
from .context import Clues
from .feature import Measure, Measures

Cue = Callable[[Clues], Measures]

OF_OPENERS: list[Cue] = [
    opening.wording,
    opening.rivals,
    opening.look,
    opening.peers,
    opening.ancestors,
    opening.neighbours,
    opening.position,
]
OF_SPANS: list[Cue] = [
    extent.next_heading,
    extent.containers,
    extent.runs,
    extent.swallowed,
    content.form,
    content.evenness,
    content.names,
    content.items,
    content.records,
]

ANY = "any"
OWN = "concept "  # and its name: a trait that only corrections give weights
SHORT = "on a short page"
_FEW_WORDS = 150
FIRST = "first in the topic"


def traits(roles: Sequence[Role]) -> list[list[str]]:
    """What the topic says of each section. All but the last fit any topic."""
    openings = [role.concept for role in roles if role.opening]
    return [
        [
            trait
            for trait, holds in {
                ANY: True,
                "has records": role.record,
                "has items": role.items,
                "first opening": role.concept in openings[:1],
                "later opening": role.concept in openings[1:],
                "after the openings": openings and not role.opening,
                FIRST: role is roles[0] and not openings,
                OWN + role.concept: True,
            }.items()
            if holds
        ]
        for role in roles
    ]


class _Block(NamedTuple):
    """Measures of one shape, as (measure, row) or as (concept, measure, row)."""

    of_openers: bool
    columns: slice
    values: Array


class Table:
    """All measures of a page. Those that are zero throughout are left out."""

    def __init__(self, clues: Clues) -> None:
        self.opener, self.first, self.last = clues.spans.opener, clues.spans.first, clues.spans.last
        short = int(clues.rows.words.sum() < _FEW_WORDS)
        self.traits = [own + [SHORT] * short for own in traits(clues.roles)]
        self.names: list[str] = []
        self.signs: list[int | None] = []
        self._blocks: list[_Block] = []
        self._starts = self.opener.searchsorted(np.arange(len(clues.openers.line)))
        self.add(True, (measure for cue in OF_OPENERS for measure in cue(clues)))
        self.add(False, (measure for cue in OF_SPANS for measure in cue(clues)))

    def copy(self) -> "Table":
        """One to which measures can be added."""
        other = copy(self)
        other.names, other.signs, other._blocks = [*self.names], [*self.signs], [*self._blocks]
        return other

    def add(self, of_openers: bool, measures: Iterable[Measure]) -> None:
        measures = [measure for measure in measures if measure.values.any()]
        for dimensions in (1, 2):
            if like := [measure for measure in measures if measure.values.ndim == dimensions]:
                values = np.stack([m.values.T for m in like], dimensions - 1, dtype=np.float32)
                columns = slice(len(self.names), len(self.names) + len(like))
                self._blocks.append(_Block(of_openers, columns, values))
                self.names += (measure.name for measure in like)
                self.signs += (measure.sign for measure in like)

    def weighted(self, weights: Weights) -> Array:
        """The weight of each measure for each concept."""
        used = {trait for own in self.traits for trait in own if trait in weights}
        rows = {t: np.array([weights[t].get(name, 0) for name in self.names]) for t in used}
        none = np.zeros(len(self.names))
        return np.array([sum((rows.get(t, none) for t in own), none) for own in self.traits], "f4")

    def scores(self, weights: Array) -> Array:
        """For each span and concept."""
        sums = [np.zeros((len(weights), len(rows))) for rows in (self.opener, self._starts)]
        for of_openers, columns, values in self._blocks:
            sums[of_openers] += (weights[:, None, columns] @ values)[:, 0]
        return np.asarray((sums[False] + sums[True][:, self.opener]).T)

    def expected(self, chances: Array) -> Array:
        """The sum of each measure for each concept, over spans that have these chances."""
        chances = chances.astype(np.float32)
        by_level = chances.T, np.add.reduceat(chances, self._starts).T
        sums = np.zeros((chances.shape[1], len(self.names)))
        for of_openers, columns, values in self._blocks:
            sums[:, columns] = (values @ by_level[of_openers][:, :, None])[:, :, 0]
        return sums

    def shares(self, weights: Array, span: int, concept: int) -> dict[str, float]:
        """What each measure adds to one score."""
        found: dict[str, float] = {}
        for of_openers, columns, values in self._blocks:
            own = values[concept] if values.ndim > 2 else values
            added = own[:, self.opener[span] if of_openers else span] * weights[concept, columns]
            found |= dict(zip(self.names[columns], added.tolist(), strict=True))
        return {name: added for name, added in found.items() if added}
