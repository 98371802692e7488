"""The solver for L2-regularised logistic regression that the queue's ranking and the learners share.

It needs only numpy, because importing scipy would take longer than the ranking's whole fit.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.floating[Any]]
Product = Callable[[Vector], Vector]  # of a matrix and a vector
_MAX_STEPS = 100
_MAX_HALVINGS = 20


def fit(
    times: Product,
    transposed_times: Product,
    labels: Vector,
    offsets: Vector,
    penalty: float = 1.0,
    tolerance: float = 1e-6,
    preconditioner: Product | None = None,
) -> Vector:
    """The weights that minimise the log loss plus `penalty` times half their squared length, by Newton's method.

    The features, with a row for each example, are given as their two products, so they may be dense or sparse.
    `labels` lie from 0 to 1, and `offsets` are added to the log-odds. It stops when a step gains less than `tolerance`.
    A `preconditioner` that is close to the inverse of the Hessian saves time.
    """

    def loss(weights: Vector, log_odds: Vector) -> float:
        softplus = np.maximum(log_odds, 0) + np.log1p(np.exp(-np.abs(log_odds)))  # several times logaddexp's speed
        return float(np.sum(softplus - labels * log_odds, dtype=np.float64) + penalty / 2 * (weights @ weights))

    def hessian(variances: Vector) -> Product:
        return lambda direction: transposed_times(variances * times(direction)) + penalty * direction

    weights, log_odds = np.zeros_like(transposed_times(labels)), offsets
    before = loss(weights, log_odds)
    for _ in range(_MAX_STEPS):
        probabilities = sigmoid(log_odds)
        gradient = transposed_times(probabilities - labels) + penalty * weights
        step = _conjugate_gradients(hessian(probabilities * (1 - probabilities)), -gradient, preconditioner)
        shift = times(step)
        for _ in range(_MAX_HALVINGS):
            if (after := loss(weights + step, log_odds + shift)) <= before:
                weights, log_odds = weights + step, log_odds + shift
                break
            step, shift = step / 2, shift / 2
        if before - after < tolerance:
            break
        before = after
    return weights


def sigmoid(log_odds: Vector) -> Vector:
    """Through tanh, which cannot overflow."""
    return np.asarray((1 + np.tanh(log_odds / 2)) / 2)


def _conjugate_gradients(times: Product, target: Vector, preconditioner: Product | None) -> Vector:
    """Solves the system until a tenth of the residual is left: the next Newton step does the rest."""
    solution, residual = np.zeros_like(target), target
    direction = preconditioner(target) if preconditioner else target
    start = squared = target @ direction
    for _ in range(_MAX_STEPS):
        if squared <= start / 100:
            break
        image = times(direction)
        length = squared / (direction @ image)
        solution, residual = solution + length * direction, residual - length * image
        scaled = preconditioner(residual) if preconditioner else residual
        previous, squared = squared, residual @ scaled
        direction = scaled + squared / previous * direction
    return solution
