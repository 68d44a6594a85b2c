"""A feature: numbers that describe every candidate section of a page, and know no topic.

To add one, yield it from a function that `feature_table.py` lists, and run `make weights`.
"""

from collections.abc import Iterator
from typing import NamedTuple

from ..columns import Array


class Feature(NamedTuple):
    id: str
    """Models store weights by it, and explanations are written from it."""
    values: Array
    """A row for each opener or span, and perhaps a column for each concept."""
    sign: int | None
    """That of its weight, where common sense knows it. A few topics could teach any nonsense."""
    reason: str = ""
    """The `why` of a section that its heading does not name, if this feature adds most to it."""


FeatureGroup = Iterator[Feature]


def pro(id: str, values: Array, reason: str = "") -> Feature:
    """Its weight is never negative."""
    return Feature(id, values, 1, reason)


def con(id: str, values: Array, reason: str = "") -> Feature:
    """Its weight is never positive."""
    return Feature(id, values, -1, reason)


def either(id: str, values: Array, reason: str = "") -> Feature:
    return Feature(id, values, 0, reason)


def per_trait(id: str, values: Array, reason: str = "") -> Feature:
    """It has no weight for sections at large, only for those of one trait or one concept."""
    return Feature(id, values, None, reason)
