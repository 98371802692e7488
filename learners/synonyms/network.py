"""ABI, the Analysis of Bilateral Intelligence: one sigmoid layer, trained in two alternating steps.

The output weights are solved by least squares. The hidden weights take a damped Gauss-Newton step.
"""

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.special import expit
from torch import Tensor, nn

from kg.progress import SILENT, Progress
from learners.ml.arrays import Flags, Floats

HIDDEN_UNITS = 8
GOAL = 0.01
MAX_EPOCHS = 250
TRAINING_SHARE = 0.6
PATIENCE = 6  # epochs without a lower error on the held-out share
_MAX_PENALTY = 1e8
_RIDGE = 0.1


def _with_bias(values: Floats) -> Floats:
    return np.column_stack([values, np.ones(len(values), values.dtype)])


def _hidden(inputs: Floats, weights: Floats) -> Floats:
    return _with_bias(expit(inputs @ weights))


def _rms(errors: Floats) -> float:
    return float(np.sqrt(np.mean(errors**2, dtype=np.float64)))


def _solve(matrix: NDArray[np.floating], damping: float, vector: NDArray[np.floating]) -> Floats:
    return np.linalg.solve(matrix + damping * np.eye(len(vector)), vector).astype(np.float32)


def _solve_output(inputs: Floats, targets: Floats, weights: Floats) -> tuple[Floats, float]:
    hidden = _hidden(inputs, weights)
    exact = hidden.astype(np.float64)
    output = _solve(exact.T @ exact, _RIDGE, exact.T @ targets)
    return output, _rms(hidden @ output - targets)


class ABI(nn.Module):
    """A small regression network that scores whether two things mean the same."""

    mean: Tensor
    std: Tensor
    weights: Tensor
    output: Tensor

    def __init__(self, inputs: int) -> None:
        super().__init__()
        shapes = {"mean": [inputs], "std": [inputs], "weights": [inputs + 1, HIDDEN_UNITS]}
        for name, shape in (shapes | {"output": [HIDDEN_UNITS + 1]}).items():
            self.register_buffer(name, torch.zeros(shape))
        self.errors: list[tuple[float, float]] = []  # RMS on the training share and on the rest, by epoch

    @classmethod
    def trained(
        cls, features: Floats, same: Flags, seed: int = 0, progress: Progress = SILENT, patience: int = PATIENCE
    ) -> "ABI":
        """Trains on the first 60% of the rows, and keeps the epoch that does best on the rest."""
        network = cls(features.shape[1])
        network.mean, network.std = torch.from_numpy(features.mean(0)), torch.from_numpy(features.std(0) + 1e-3)
        cut = [round(TRAINING_SHARE * len(same))]
        inputs, held_inputs = np.split(network.inputs(features), cut)
        targets, held_targets = np.split(same.astype(np.float32), cut)
        shape = (inputs.shape[1], HIDDEN_UNITS)
        weights = np.random.default_rng(seed).normal(0, inputs.shape[1] ** -0.5, shape).astype(np.float32)
        output, error = _solve_output(inputs, targets, weights)
        penalty, best, best_epoch = 10.0, np.inf, 0
        for epoch in progress.track(range(MAX_EPOCHS + 1), "Training ABI"):
            held_error = _rms(_hidden(held_inputs, weights) @ output - held_targets)
            network.errors.append((error, held_error))
            if held_error < best:
                network.weights, network.output = torch.from_numpy(weights), torch.from_numpy(output)
                best, best_epoch = held_error, epoch
            if error <= GOAL or penalty >= _MAX_PENALTY or epoch - best_epoch >= patience or epoch == MAX_EPOCHS:
                break
            hidden = _hidden(inputs, weights)
            slopes = (hidden * (1 - hidden) * output)[:, :-1]
            jacobian = (inputs[:, :, None] * slopes[:, None, :]).reshape(len(inputs), -1)
            curvature, gradient = jacobian.T @ jacobian, jacobian.T @ (targets - hidden @ output)
            while penalty < _MAX_PENALTY:
                trial = weights + _solve(curvature, penalty, gradient).reshape(shape)
                trial_output, trial_error = _solve_output(inputs, targets, trial)
                if trial_error < error:
                    weights, output, error, penalty = trial, trial_output, trial_error, penalty / 2
                    break
                penalty *= 4
        return network

    def scores(self, features: Floats) -> Floats:
        """Near 1 for the same meaning, and near 0 for another. The last axis holds the features."""
        inputs = self.inputs(features.reshape(-1, features.shape[-1]))
        return (_hidden(inputs, self.weights.numpy()) @ self.output.numpy()).reshape(features.shape[:-1])

    def inputs(self, features: Floats) -> Floats:
        return _with_bias(np.clip((features - self.mean.numpy()) / self.std.numpy(), -6, 6))
