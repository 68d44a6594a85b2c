"""Conditional logistic regression with a choice of none, which scores 0."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from choices import Choice
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit, log_expit, logit
from signs import bounds, sign

from unrender.tasks.extract.fields.choose import ranked
from unrender.tasks.extract.fields.score import Group, share
from unrender.tasks.extract.linear import Weights

SHARED = "any"
_PRIOR = 1.4  # what a weight of known sign is drawn to
_LEAST_WEIGHT = 0.02
_NOISE = 0.02  # Labels lack values and have wrong ones. No one choice should pull too hard.


class Outcome(NamedTuple):
    choice: Choice
    row: int
    probability: float

    @property
    def is_right(self) -> bool:
        return self.choice.right[self.row]


def shares(choices: Sequence[Choice]) -> np.ndarray:
    """One site's pages say much the same, and so do one list's records. A small corpus should
    still be heard beside a large one."""
    sites = Counter(
        (c.page.corpus, c.page.site, c.page.silent, c.concept, c.traits) for c in choices
    )
    own = np.array(
        [
            min(
                1,
                (2 / sites[c.page.corpus, c.page.site, c.page.silent, c.concept, c.traits]) ** 0.7,
            )
            for c in choices
        ]
    )
    own *= [c.page.weight for c in choices]
    totals: dict[str, float] = defaultdict(float)
    for choice, weight in zip(choices, own, strict=True):
        totals[choice.page.held_out_as] += weight
    mean = np.mean(list(totals.values()))
    return own * [
        1 if c.page.corpus == "made" else min((mean / totals[c.page.held_out_as]) ** 0.35, 2)
        for c in choices
    ]


class Problem:
    """The choices as one matrix, so that they can be fitted many times, each without some."""

    def __init__(self, choices: Sequence[Choice], forced: bool = False) -> None:
        """If `forced`, there is no choice of none."""
        self._forced = forced
        self.choices, self._shares = choices, shares(choices)
        ids: dict[str, int] = {}
        columns = [ids.setdefault(id, len(ids)) for c in choices for row in c.rows for id in row]
        values = [value for c in choices for row in c.rows for value in row.values()]
        starts = np.cumsum([0, *(len(row) for c in choices for row in c.rows)])
        self._ids, self._traits = list(ids), sorted({t for c in choices for t in c.traits})
        kinds = sorted({c.traits for c in choices})
        self._has = np.array([[t in kind for t in self._traits] for kind in kinds], float)
        sizes = [len(c.rows) for c in choices]
        kind = np.repeat([kinds.index(c.traits) for c in choices], sizes)
        columns = np.array(columns) + len(ids) * np.repeat(kind, np.diff(starts))
        self._x = csr_array((values, columns, starts), (len(kind), len(ids) * len(kinds)))
        self._first, self._owner = (
            np.cumsum([0, *sizes[:-1]]),
            np.repeat(range(len(choices)), sizes),
        )
        self._right = np.concatenate([c.right for c in choices])
        self._none = np.array([not any(c.right) for c in choices])

    def fit(
        self, without: str, penalty: float, own_penalty: float, start: np.ndarray | None = None
    ) -> np.ndarray:
        """The weights that all concepts share are drawn to their prior by `penalty`, and those
        of a trait to 0 by `own_penalty`. Each keeps the sign that common sense gives it."""
        share = self._shares * [c.page.held_out_as != without for c in self.choices]
        shape = len(self._traits), len(self._ids)
        pull = np.array(
            [[penalty if t == SHARED else own_penalty] * shape[1] for t in self._traits], float
        )
        pull[:, [id in ("candidate", "list") for id in self._ids]] /= 10
        prior = np.outer(
            [t == SHARED for t in self._traits], [_PRIOR * sign(id) for id in self._ids]
        )

        def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
            weights = flat.reshape(shape)
            odds = np.exp(np.clip(self._x @ (self._has @ weights).ravel(), -60, 60))
            total = np.add.reduceat(odds, self._first) + (not self._forced)
            right = np.add.reduceat(odds * self._right, self._first) + self._none
            trust = share * right / (right + _NOISE * total)
            slope = odds * (
                (trust / total)[self._owner] - self._right * (trust / right)[self._owner]
            )
            gradient = self._has.T @ (slope @ self._x).reshape(len(self._has), -1) + pull * (
                weights - prior
            )
            return -share @ np.log(right / total + _NOISE) + (
                pull * weights**2
            ).sum() / 2, gradient.ravel()

        allowed = [bounds(trait, id) for trait in self._traits for id in self._ids]
        first = np.zeros(shape).ravel() if start is None else start.ravel()
        options = {"maxiter": 400, "ftol": 1e-6}
        return minimize(
            loss, first, jac=True, bounds=allowed, method="L-BFGS-B", options=options
        ).x.reshape(shape)

    def scores(self, weights: np.ndarray) -> list[np.ndarray]:
        return np.split(self._x @ (self._has @ weights).ravel(), self._first[1:])

    def named(self, weights: np.ndarray) -> Weights:
        rows = (zip(self._ids, row.round(2).tolist(), strict=True) for row in weights)
        kept = ({id: w for id, w in sorted(row) if abs(w) >= _LEAST_WEIGHT} for row in rows)
        return dict(zip(self._traits, kept, strict=True))


def scored(choice: Choice, scores: np.ndarray) -> Group:
    for one, score in zip(choice.candidates, scores.tolist(), strict=True):
        one.score, one.lost = score, ""
    share(choice.candidates)
    return choice.candidates


def outcome(choice: Choice, scores: np.ndarray) -> Outcome:
    if not choice.candidates:
        return Outcome(choice, int(scores.argmax()), float(expit(scores.max())))
    _, best = max(ranked(scored(choice, scores)), key=lambda pair: pair[0])
    return Outcome(choice, choice.candidates.index(best), best.support)


def calibration(outcomes: Sequence[Outcome]) -> tuple[float, float]:
    """Platt scaling."""
    odds = logit(np.clip([one.probability for one in outcomes], 1e-6, 1 - 1e-6))
    signs, share = (
        np.array([2 * one.is_right - 1 for one in outcomes]),
        shares([one.choice for one in outcomes]),
    )
    found = minimize(lambda line: -share @ log_expit(signs * (line[0] * odds + line[1])), (1, 0)).x
    return round(float(found[0]), 2), round(float(found[1]), 2)
