"""The models that cut a section into items, and that compare a page's lists of one concept."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np
from corpora import Case
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from unrender.config.parts import Role
from unrender.tasks.extract.linear import Features, LinearModel
from unrender.tasks.extract.records.units import Units
from unrender.tasks.extract.roles import roles_of
from unrender.tasks.extract.sections.item_lists import ListFinder
from unrender.tasks.extract.sections.naming import namings

_ITEM_THRESHOLD = 0.3
"""A unit is left out of its list under this share of the median probability."""


class Row(NamedTuple):
    features: Features
    right: float
    weight: float


def item_model(cases: Sequence[Case]) -> LinearModel:
    return LinearModel({"any": _logistic([r for c in cases for r in _units(c)])}, _ITEM_THRESHOLD)


def list_model(cases: Sequence[Case]) -> LinearModel:
    """It needs the item model."""
    return LinearModel({"any": _logistic([row for case in cases for row in _lists(case)])})


def _roles(case: Case) -> list[Role]:
    return [role for role in roles_of(case.topic.structure).within(()) if role.items]


def _labelled(case: Case, role: Role) -> set[int]:
    return {n for n, concept in enumerate(case.page.sections) if concept == role.concept}


def _units(case: Case) -> Iterator[Row]:
    """Those of each labelled list, and of a few lines around it, as a section would hold."""
    document, mentions = case.evidence[:2]
    for role in _roles(case):
        if not (right := _labelled(case, role)):
            continue
        units, sections = Units(document, mentions, role.items), case.page.sections
        around = range(max(min(right) - 2, 0), min(max(right) + 9, len(sections)))
        free = {n for n in around if sections[n] in ("", role.concept)}
        for is_free, group in groupby(around, free.__contains__):
            numbers = list(group)
            for run in units.runs(range(numbers[0], numbers[-1] + 1)) if is_free else ():
                for unit in run.units:
                    label = not right.isdisjoint(unit.lines)
                    yield Row(unit.features | run.features, label, case.weight / 3)


def _lists(case: Case) -> Iterator[Row]:
    """A list is as right as the F1 of its words."""
    document, mentions, headings, near_matches, _ = case.evidence
    concepts = {role.concept for role in roles_of(case.topic.structure).within(())}
    finder = ListFinder(
        document, mentions, headings, namings(headings, mentions, near_matches, concepts)
    )
    words, taken = [line.text.count(" ") + 1 for line in document.lines], set[int]()
    for role in _roles(case):
        right, best = _labelled(case, role), (0.5, range(0))
        for one in finder.lists(role, taken):
            held = {n for unit in one.items for n in unit.lines}
            common, both = (sum(words[n] for n in own) for own in (held & right, [*held, *right]))
            yield Row(one.features, (f1 := 2 * common / both) ** 2, case.weight)
            best = max(best, (f1, one.lines), key=lambda pair: pair[0])
        taken.update(best[1])


def _logistic(rows: list[Row], penalty: float = 0.5) -> Features:
    ids = sorted({id for row in rows for id in row.features})
    x = np.array([[row.features.get(id, 0) for id in ids] for row in rows], float)
    right, weight = np.array([row[1:] for row in rows], float).T

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = x @ weights
        surprise = -weight @ (right * log_expit(odds) + (1 - right) * log_expit(-odds))
        gradient = x.T @ (weight * (expit(odds) - right)) + penalty * weights
        return surprise + penalty / 2 * weights @ weights, gradient

    found = minimize(loss, np.zeros(len(ids)), jac=True, method="L-BFGS-B").x
    return dict(zip(ids, found.round(2).tolist(), strict=True))
