"""Learning from curators: a logistic regression that corrects the learners' confidences by the decisions so far."""

from collections.abc import Mapping, Sequence
from itertools import chain, repeat

import numpy as np
from numpy.typing import NDArray

from kg import logistic
from kg.model.signals import Signals

Vector = NDArray[np.float64]
_SUREST = 1e-3  # A prior of 0 or 1 has no log-odds, and no decision could move it.


def confidences(decided: Sequence[tuple[Signals, float]], pending: Sequence[Signals]) -> list[float]:
    return list(map(float, Rows(pending).confidences(fitted(decided))))


def fitted(decided: Sequence[tuple[Signals, float]]) -> dict[str, float]:
    """The signals' weights, with a unit-variance Gaussian prior. Each proposal comes with how right it was, 0 to 1."""
    examples = [signals for signals, _ in decided]
    matrix, labels = _Matrix(examples), np.array([label for _, label in decided], float)
    weights = logistic.fit(matrix.times, matrix.transposed_times, labels, _log_odds(examples))
    return dict(zip(matrix.names, map(float, weights), strict=True))


class Rows:
    """Proposals' signals, ready to be weighted."""

    def __init__(self, proposals: Sequence[Signals]) -> None:
        self._matrix = _Matrix(proposals)
        self._priors = np.array([signals.prior for signals in proposals], float)
        self._log_odds = _log_odds(proposals)

    def confidences(self, weights: Mapping[str, float]) -> Vector:
        shifts = self._matrix.times(np.fromiter(map(weights.get, self._matrix.names, repeat(0.0)), float))
        return np.where(shifts == 0, self._priors, logistic.sigmoid(self._log_odds + shifts).round(6))


class _Matrix:
    """Sparse, with a row for each proposal. Importing scipy.sparse would take longer than the whole fit."""

    def __init__(self, rows: Sequence[Signals]) -> None:
        used = list(chain.from_iterable(row.names for row in rows))
        self.names = {name: column for column, name in enumerate(dict.fromkeys(used))}
        self.height, self.width = len(rows), len(self.names)
        self._columns = np.fromiter(map(self.names.__getitem__, used), np.intp)
        self._rows = np.repeat(np.arange(len(rows)), np.array([len(row.names) for row in rows], np.intp))
        self._values = np.concatenate([np.zeros(0), *(row.strengths for row in rows)])

    def times(self, weights: logistic.Vector) -> Vector:
        return np.bincount(self._rows, self._values * weights[self._columns], self.height).astype(float)

    def transposed_times(self, residuals: logistic.Vector) -> Vector:
        return np.bincount(self._columns, self._values * residuals[self._rows], self.width).astype(float)


def _log_odds(rows: Sequence[Signals]) -> Vector:
    priors = np.clip([row.prior for row in rows], _SUREST, 1 - _SUREST)
    return np.asarray(np.log(priors / (1 - priors)))
