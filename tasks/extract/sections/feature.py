"""Cues: small functions that measure a span and know no topic. To add one, write it, list it
in `scores.py`, and run `make weights`."""

from collections.abc import Iterator
from typing import NamedTuple

from ..columns import Array


class Measure(NamedTuple):
    """`values` has a row for each opener or span, and may have a column for each concept."""

    name: str
    values: Array
    sign: int | None
    """That of its weight, where common sense knows it. A few topics could teach any nonsense."""


Measures = Iterator[Measure]


def pro(name: str, values: Array) -> Measure:
    return Measure(name, values, 1)


def con(name: str, values: Array) -> Measure:
    return Measure(name, values, -1)


def either(name: str, values: Array) -> Measure:
    return Measure(name, values, 0)


def habit(name: str, values: Array) -> Measure:
    """It says nothing of sections at large, but may of one trait or one concept."""
    return Measure(name, values, None)
