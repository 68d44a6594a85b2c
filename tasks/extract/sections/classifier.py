"""Logistic regression over bags of features."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from ..columns import Array
from .bags import Bag
from .trained import Classifier

_MOST_FEATURES = 6000
_ITERATIONS = 20
_STORED = np.dtype("<f2")


def predict(classifier: Classifier, bag: Bag, fold: int) -> Array:
    """For each row of the bag, the probability of each concept, and last of none."""
    rows, folds = _decoded(classifier)
    weights = folds[fold % len(folds), [rows.get(name, -1) for name in bag.features]]
    return _softmax(bag.matrix @ weights)


@lru_cache(maxsize=32)
def _decoded(classifier: Classifier) -> tuple[dict[str, int], Array]:
    """The last row is for features that it does not know."""
    shape = -1, len(classifier.features), len(classifier.typical) + 1
    folds = np.frombuffer(classifier.weights, _STORED).reshape(shape).astype(np.float32)
    rows = {name: row for row, name in enumerate(classifier.features)}
    return rows, np.pad(folds, ((0, 0), (0, 1), (0, 0)))


class Sample(NamedTuple):
    """One page. Each row of `counts` says how far that of the bag stands for each class."""

    bag: Bag
    counts: Array
    unknown: Array
    """For each concept, that the page's text of no concept may be its text after all."""
    fold: int


def fit_classifier(samples: Sequence[Sample], folds: int, least: int, penalty: float) -> Classifier:
    """With the features that `least` pages have. One fold means one fit, to all pages."""
    spread = Counter(name for sample in samples for name in sample.bag.features)
    common = sorted(spread, key=lambda name: (-spread[name], name))[:_MOST_FEATURES]
    names = sorted(name for name in common if spread[name] >= least or not name)
    columns = {name: column for column, name in enumerate(names)}
    x = vstack([_in_columns(sample.bag, columns) for sample in samples], format="csr")[:, :-1]
    counts = np.vstack([sample.counts for sample in samples]).astype(np.float32)
    sizes = [len(sample.counts) for sample in samples]
    possible = np.repeat([[*sample.unknown, True] for sample in samples], sizes, 0)
    own = np.repeat([sample.fold % folds for sample in samples], sizes)
    fits, guessed = [], np.zeros_like(counts)
    for fold in range(folds):
        seen = (own != fold) | (folds == 1)
        fits.append(_fit(x[seen], counts[seen], possible[seen], penalty))
        guessed[own == fold] = _softmax(x[own == fold] @ fits[-1])
    typical = ((guessed * counts).sum(0) + 0.5) / (counts.sum(0) + 1)
    weights = np.array(fits).round(3).astype(_STORED).tobytes()
    return Classifier(tuple(names), weights, tuple(round(one, 3) for one in typical[:-1].tolist()))


def _fit(x: csr_array, counts: Array, possible: Array, penalty: float) -> Array:
    """The last column of `counts` is a partial label: any of the row's `possible` classes is right.
    scikit-learn takes neither those nor soft labels."""
    from scipy.optimize import minimize

    sizes, x_t = counts.sum(1, keepdims=True), x.T.tocsr()
    named, unnamed = np.pad(counts[:, :-1], ((0, 0), (0, 1))), counts[:, -1:]
    # Steps in common features move the loss most, so they are scaled down to converge sooner.
    scale = (x_t.power(2) @ sizes / 8 + penalty) ** -0.5

    def loss(flat: Array) -> tuple[float, Array]:
        weights = flat.reshape(len(scale), -1).astype(np.float32) * scale
        guessed = _softmax(x @ weights)
        right = (guessed * possible).sum(1, keepdims=True) + 1e-9
        surprise = -(named * np.log(guessed + 1e-9)).sum(dtype=float)
        surprise -= (unnamed * np.log(right)).sum(dtype=float)
        wanted = named + guessed * possible * (unnamed / right)
        gradient = x_t @ (sizes * guessed - wanted) + penalty * weights
        return surprise + penalty / 2 * (weights**2).sum(), (gradient * scale).ravel().astype(float)

    start = np.zeros(len(scale) * counts.shape[1])
    options = {"maxiter": _ITERATIONS, "maxcor": 5, "ftol": 1e-4}
    found = minimize(loss, start, jac=True, method="L-BFGS-B", options=options).x
    return np.asarray(found.reshape(len(scale), -1) * scale, np.float32)


def _in_columns(bag: Bag, columns: dict[str, int]) -> csr_array:
    """Other features go to a last column."""
    own = np.array([columns.get(name, len(columns)) for name in bag.features])
    matrix = bag.matrix
    shape = matrix.shape[0], len(columns) + 1
    return csr_array((matrix.data, own[matrix.indices], matrix.indptr), shape)


def _softmax(scores: Array) -> Array:
    odds = np.exp(scores - scores.max(1, keepdims=True))
    return np.asarray(odds / odds.sum(1, keepdims=True))
