"""ABI, the Analysis of Bilateral Intelligence: one sigmoid layer, trained in two alternating steps.

The output weights are solved by least squares. The hidden weights take a damped Gauss-Newton step.
"""

import numpy as np
from numpy.typing import NDArray

from kg.progress import SILENT, Progress
from learners.encoder import Floats

Doubles = NDArray[np.float64]
HIDDEN_UNITS = 8
GOAL = 0.01
MOST_EPOCHS = 250
TRAINING_SHARE = 0.6
_PATIENCE = 10  # epochs without a lower error on the held-out share
_MOST_PENALTY = 1e8
_RIDGE = 0.1


def _with_bias(values: Doubles) -> Doubles:
    return np.column_stack([values, np.ones(len(values))])


def _hidden(inputs: Doubles, weights: Doubles) -> Doubles:
    return _with_bias(0.5 + 0.5 * np.tanh(inputs @ weights / 2))  # the sigmoid, without overflow


def _rms(errors: Doubles) -> float:
    return float(np.sqrt(np.mean(errors**2)))


def _solve_output(inputs: Doubles, targets: Doubles, weights: Doubles) -> tuple[Doubles, float]:
    hidden = _hidden(inputs, weights)
    output = np.linalg.solve(hidden.T @ hidden + _RIDGE * np.eye(hidden.shape[1]), hidden.T @ targets)
    return output.astype(np.float64), _rms(hidden @ output - targets)


class ABI:
    def __init__(self, features: Floats, same: NDArray[np.bool_], seed: int = 0, progress: Progress = SILENT) -> None:
        """Trains at once on the first 60% of the rows, and keeps the epoch that does best on the rest."""
        self._mean, self._spread = features.mean(0), features.std(0) + 1e-3
        cut = [round(TRAINING_SHARE * len(same))]
        inputs, held_inputs = np.split(self._inputs(features), cut)
        targets, held_targets = np.split(same.astype(np.float64), cut)

        weights = np.random.default_rng(seed).normal(0, inputs.shape[1] ** -0.5, (inputs.shape[1], HIDDEN_UNITS))
        output, error = _solve_output(inputs, targets, weights)
        self._weights, self._output = weights, output
        self.errors = [error]  # RMS on the training share, by epoch
        penalty, best, best_epoch = 10.0, np.inf, 0
        for epoch in progress.track(range(MOST_EPOCHS), "Training ABI"):
            hidden = _hidden(inputs, weights)
            slopes = (hidden * (1 - hidden) * output)[:, :-1]
            jacobian = (inputs[:, :, None] * slopes[:, None, :]).reshape(len(inputs), -1)
            curvature, gradient = jacobian.T @ jacobian, jacobian.T @ (targets - hidden @ output)
            while penalty < _MOST_PENALTY:
                step = np.linalg.solve(curvature + penalty * np.eye(len(gradient)), gradient)
                trial = weights + step.reshape(weights.shape)
                trial_output, trial_error = _solve_output(inputs, targets, trial)
                if trial_error < error:
                    weights, output, error, penalty = trial, trial_output, trial_error, penalty / 2
                    break
                penalty *= 4
            self.errors.append(error)
            if (held_error := _rms(_hidden(held_inputs, weights) @ output - held_targets)) < best:
                self._weights, self._output, best, best_epoch = weights, output, held_error, epoch
            if error <= GOAL or penalty >= _MOST_PENALTY or epoch - best_epoch >= _PATIENCE:
                break

    def probabilities(self, features: Floats) -> Doubles:
        return np.clip(_hidden(self._inputs(features), self._weights) @ self._output, 0, 1)

    def _inputs(self, features: Floats) -> Doubles:
        return _with_bias(np.clip((features - self._mean) / self._spread, -6, 6).astype(np.float64))
