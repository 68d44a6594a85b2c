"""All features of a page's candidate sections, and their weighted sums: a score for each span and
concept."""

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
from .candidates import SectionCandidates
from .feature import Feature, FeatureGroup

Group = Callable[[SectionCandidates], FeatureGroup]

OF_OPENERS: list[Group] = [
    opening.wording,
    opening.rivals,
    opening.look,
    opening.peers,
    opening.ancestors,
    opening.neighbours,
    opening.position,
]
OF_SPANS: list[Group] = [
    extent.headings,
    extent.containers,
    extent.runs,
    content.form,
    content.names,
    content.items,
    content.records,
]

ANY = "any"
OWN = "concept_"  # and its name: a trait that only corrections give weights
SHORT = "on_a_short_page"
_FEW_WORDS = 150
INTRODUCTION = "an_introduction"


def traits(roles: Sequence[Role]) -> list[list[str]]:
    """What the topic says of each section. All but the last fit any topic."""
    openings = [role.concept for role in roles if role.opening]
    introductions = [role.concept for role in roles if role.introduces]
    return [
        [
            trait
            for trait, holds in {
                ANY: True,
                "has_records": role.record,
                "has_items": role.items,
                "first_opening": role.concept in openings[:1],
                "later_opening": role.concept in openings[1:],
                "after_the_openings": openings and not role.opening,
                INTRODUCTION: role.concept in introductions[:1] and not openings,
                OWN + role.concept: True,
            }.items()
            if holds
        ]
        for role in roles
    ]


class _Block(NamedTuple):
    """Features of one shape, as (feature, row) or as (concept, feature, row)."""

    of_openers: bool
    columns: slice
    values: Array


class FeatureTable:
    """All features of a page. Those that are zero throughout are left out."""

    def __init__(self, candidates: SectionCandidates) -> None:
        self.opener, self.first, self.last = (
            candidates.spans.opener,
            candidates.spans.first,
            candidates.spans.last,
        )
        short = int(candidates.columns.words.sum() < _FEW_WORDS)
        self.traits = [own + [SHORT] * short for own in traits(candidates.roles)]
        self.ids: list[str] = []
        self.signs: list[int | None] = []
        self.reasons: dict[str, str] = {}
        self._blocks: list[_Block] = []
        self._starts = self.opener.searchsorted(np.arange(len(candidates.openers.line)))
        self.add(True, (feature for group in OF_OPENERS for feature in group(candidates)))
        self.add(False, (feature for group in OF_SPANS for feature in group(candidates)))

    def copy(self) -> "FeatureTable":
        """One to which features can be added."""
        other = copy(self)
        other.ids, other.signs, other._blocks = [*self.ids], [*self.signs], [*self._blocks]
        other.reasons = dict(self.reasons)
        return other

    def add(self, of_openers: bool, features: Iterable[Feature]) -> None:
        features = [feature for feature in features if feature.values.any()]
        self.reasons |= {feature.id: feature.reason for feature in features if feature.reason}
        for dimensions in (1, 2):
            if like := [feature for feature in features if feature.values.ndim == dimensions]:
                values = np.stack([m.values.T for m in like], dimensions - 1, dtype=np.float32)
                columns = slice(len(self.ids), len(self.ids) + len(like))
                self._blocks.append(_Block(of_openers, columns, values))
                self.ids += (feature.id for feature in like)
                self.signs += (feature.sign for feature in like)

    def weighted(self, weights: Weights) -> Array:
        """The weight of each feature for each concept."""
        used = {trait for own in self.traits for trait in own if trait in weights}
        rows = {t: np.array([weights[t].get(id, 0) for id in self.ids]) for t in used}
        none = np.zeros(len(self.ids))
        return np.array([sum((rows.get(t, none) for t in own), none) for own in self.traits], "f4")

    def scores(self, weights: Array) -> Array:
        """For each span and concept."""
        sums = [np.zeros((len(weights), len(rows))) for rows in (self.opener, self._starts)]
        for of_openers, columns, values in self._blocks:
            sums[of_openers] += (weights[:, None, columns] @ values)[:, 0]
        return np.asarray((sums[False] + sums[True][:, self.opener]).T)

    def expected(self, probabilities: Array) -> Array:
        """The sum of each feature for each concept, over spans that have these probabilities."""
        probabilities = probabilities.astype(np.float32)
        by_level = probabilities.T, np.add.reduceat(probabilities, self._starts).T
        sums = np.zeros((probabilities.shape[1], len(self.ids)))
        for of_openers, columns, values in self._blocks:
            sums[:, columns] = (values @ by_level[of_openers][:, :, None])[:, :, 0]
        return sums

    def contributions(self, weights: Array, span: int, concept: int) -> dict[str, float]:
        """What each feature adds to one score."""
        found: dict[str, float] = {}
        for of_openers, columns, values in self._blocks:
            own = values[concept] if values.ndim > 2 else values
            added = own[:, self.opener[span] if of_openers else span] * weights[concept, columns]
            found |= dict(zip(self.ids[columns], added.tolist(), strict=True))
        return {id: added for id, added in found.items() if added}
