"""Learning from curators: a logistic regression that corrects the learners' confidences by the decisions so far."""

from collections.abc import Callable, Mapping, Sequence
from itertools import chain, repeat

import numpy as np
from numpy.typing import NDArray

from kg.model.signals import Signals

Vector = NDArray[np.float64]
_SUREST = 1e-3  # A prior of 0 or 1 has no log-odds, and no decision could move it.
_TOLERANCE = 1e-4  # of the gradient's length, which bounds the weights' error
_MOST_STEPS = 100


def confidences(decided: Sequence[tuple[Signals, float]], pending: Sequence[Signals]) -> list[float]:
    return list(map(float, Rows(pending).confidences(fitted(decided))))


def fitted(decided: Sequence[tuple[Signals, float]]) -> dict[str, float]:
    """The signals' weights, with a unit-variance Gaussian prior. Each proposal comes with how right it was, 0 to 1."""
    examples = [signals for signals, _ in decided]
    matrix = _Matrix(examples)
    weights = _fit(matrix, _log_odds(examples), np.array([label for _, label in decided]))
    return dict(zip(matrix.names, map(float, weights), strict=True))


class Rows:
    """Proposals' signals, ready to be weighted."""

    def __init__(self, proposals: Sequence[Signals]) -> None:
        self._matrix = _Matrix(proposals)
        self._priors = np.array([signals.prior for signals in proposals], float)
        self._log_odds = _log_odds(proposals)

    def confidences(self, weights: Mapping[str, float]) -> Vector:
        shifts = self._matrix.times(np.fromiter(map(weights.get, self._matrix.names, repeat(0.0)), float))
        return np.where(shifts == 0, self._priors, _chance(self._log_odds + shifts).round(6))


class _Matrix:
    """Sparse, with a row for each proposal. Importing scipy.sparse would take longer than the whole fit."""

    def __init__(self, rows: Sequence[Signals]) -> None:
        used = list(chain.from_iterable(row.names for row in rows))
        self.names = {name: column for column, name in enumerate(dict.fromkeys(used))}
        self.height, self.width = len(rows), len(self.names)
        self._columns = np.fromiter(map(self.names.__getitem__, used), np.intp)
        self._rows = np.repeat(np.arange(len(rows)), np.array([len(row.names) for row in rows], np.intp))
        self._values = np.concatenate([np.zeros(0), *(row.strengths for row in rows)])

    def times(self, weights: Vector) -> Vector:
        return np.bincount(self._rows, self._values * weights[self._columns], self.height).astype(float)

    def transposed_times(self, residuals: Vector) -> Vector:
        return np.bincount(self._columns, self._values * residuals[self._rows], self.width).astype(float)


def _fit(matrix: _Matrix, offsets: Vector, labels: Vector) -> Vector:
    """Newton's method, with each step halved until it lowers the loss."""

    def loss(weights: Vector) -> float:
        odds = offsets + matrix.times(weights)
        return float(np.sum(np.logaddexp(0, odds) - labels * odds) + weights @ weights / 2)

    weights = np.zeros(matrix.width)
    for _ in range(_MOST_STEPS):
        chances = _chance(offsets + matrix.times(weights))
        gradient = matrix.transposed_times(chances - labels) + weights
        if np.linalg.norm(gradient) < _TOLERANCE:
            break
        step, before = _solve(_curvature(matrix, chances), -gradient), loss(weights)
        while loss(weights + step) > before:
            step /= 2
        weights += step
    return weights


def _curvature(matrix: _Matrix, chances: Vector) -> Callable[[Vector], Vector]:
    variances = chances * (1 - chances)
    return lambda direction: matrix.transposed_times(variances * matrix.times(direction)) + direction


def _solve(times: Callable[[Vector], Vector], target: Vector) -> Vector:
    """Conjugate gradients, until a tenth of the residual is left: the next Newton step does the rest."""
    solution, residual, direction = np.zeros_like(target), target, target
    start = squared = target @ target
    for _ in range(_MOST_STEPS):
        image = times(direction)
        length = squared / (direction @ image)
        solution, residual = solution + length * direction, residual - length * image
        previous, squared = squared, residual @ residual
        if squared < start / 100:
            break
        direction = residual + squared / previous * direction
    return solution


def _log_odds(rows: Sequence[Signals]) -> Vector:
    priors = np.clip([row.prior for row in rows], _SUREST, 1 - _SUREST)
    return np.asarray(np.log(priors / (1 - priors)))


def _chance(log_odds: Vector) -> Vector:
    return np.exp(-np.logaddexp(0, -log_odds))
