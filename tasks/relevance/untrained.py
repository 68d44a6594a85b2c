"""What a build can tell of off-topic pages without a model."""

from collections.abc import Iterable
from math import exp
from typing import NamedTuple

import numpy as np

from ...config.parts import ROOT
from ..extract.columns import Array
from .evidence import Evidence, total

SAMPLE = 300
_TYPICAL = 0.9  # the quantile of the pages that stands for those on the topic
_CLEAR = 0.04  # of a typical page's evidence: under this, a page is clearly off the topic
_WEAK = 0.35  # and under this it is suspect
_MANY = 0.2  # of the other pages
_FEWEST_PAGES = 20  # to train on
_SHOWN = 0.35  # a concept's evidence
_SELDOM = 0.04


class Expectation(NamedTuple):
    least: float
    """The relevance under which a page is clearly off the topic."""
    is_mixed: bool
    """So many pages show little of the topic that training would find more."""


def relevance(found: Evidence) -> float:
    """It ranks pages, but is no probability."""
    return _squashed(total(found))


def expectation(sample: Iterable[Evidence]) -> Expectation:
    """If pages on the topic often show none of its concepts, no page is clearly off it."""
    if not (pages := list(sample)):
        return Expectation(0, is_mixed=False)
    totals = np.array([total(page) for page in pages])
    typical = float(np.quantile(totals, _TYPICAL))
    concepts = np.array([[page[name] for name in page if name != ROOT] for page in pages])
    least = _CLEAR * typical * (_shows_nothing(concepts >= _SHOWN) < _SELDOM)
    suspects = np.mean(totals[totals >= least] < _WEAK * typical)
    is_mixed = concepts.shape[1] > 1 and len(pages) >= _FEWEST_PAGES and suspects >= _MANY
    return Expectation(_squashed(least), bool(is_mixed))


def _shows_nothing(shown: Array) -> float:
    """The probability of that for a page on the topic. Each concept's rate is taken from the pages
    that show other concepts, as those are likely on it."""
    others = shown.sum(1, keepdims=True) - shown
    witnesses = others >= np.maximum(np.quantile(others, _TYPICAL, axis=0) / 2, 1)
    rates = (shown & witnesses).sum(0) / (witnesses.sum(0) + 1)
    return float(np.prod(1 - rates))


def _squashed(amount: float) -> float:
    return round(1 - exp(-amount / 2), 2)
