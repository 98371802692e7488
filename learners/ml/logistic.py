"""Logistic regression whose state can be saved with the networks'."""

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.special import expit
from torch import Tensor, nn

from kg.logistic import Product, fit
from learners.ml.arrays import Floats
from learners.ml.saving import State

_BIAS_INPUT = 5  # so large that the penalty hardly shrinks the bias
_TOLERANCE = 1e-5  # of the loss, for each row
_TYPICAL_VARIANCE = 0.01  # of a prediction. Most pairs are clearly negative.


class LogisticModel(nn.Module):
    """One logistic regression for each column of the targets, fitted on standardised features."""

    weights: Tensor
    bias: Tensor

    def __init__(self, inputs: int, outputs: int = 1) -> None:
        super().__init__()
        self.register_buffer("weights", torch.zeros(inputs, outputs))
        self.register_buffer("bias", torch.zeros(outputs))

    @classmethod
    def loaded(cls, state: State) -> "LogisticModel":
        model = cls(*state["weights"].shape)
        model.load_state_dict(state)
        return model

    @classmethod
    def fitted(
        cls,
        features: Floats,
        targets: NDArray[np.generic],
        penalty: float = 1.0,
        offset: Floats | None = None,
    ) -> "LogisticModel":
        """`offset` is added to each row's log-odds. Whoever uses the result must add it too."""
        columns = np.ascontiguousarray(targets.reshape(len(features), -1).T, np.float32)
        offsets = np.zeros(len(features), np.float32) if offset is None else offset.astype(np.float32)
        mean, std = features.mean(0), features.std(0) + 1e-3
        inputs = np.column_stack([(features - mean) / std, np.full(len(features), _BIAS_INPUT, np.float32)])
        tolerance, preconditioner = _TOLERANCE * len(features), _preconditioner(inputs, penalty)
        weights = np.column_stack(
            [fit(inputs.dot, inputs.T.dot, own, offsets, penalty, tolerance, preconditioner) for own in columns]
        )
        model = cls(features.shape[1], len(columns))
        model.weights.copy_(torch.from_numpy(weights[:-1] / std[:, None]))
        model.bias.copy_(torch.from_numpy(_BIAS_INPUT * weights[-1] - (mean / std) @ weights[:-1]))
        return model

    def logits(self, features: Floats) -> Floats:
        return features @ self.weights.numpy() + self.bias.numpy()

    def probabilities(self, features: Floats) -> Floats:
        return expit(self.logits(features))


def _preconditioner(inputs: Floats, penalty: float) -> Product | None:
    """It undoes the features' correlations, which pays only with many more rows than columns."""
    rows, columns = inputs.shape
    if rows < 10 * columns:
        return None
    hessian = _TYPICAL_VARIANCE * (inputs.T @ inputs).astype(np.float64) + penalty * np.eye(columns)
    return np.linalg.inv(hessian).astype(np.float32).dot
