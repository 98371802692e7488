"""Logistic regression whose state can be saved with the networks'."""

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit
from torch import Tensor, nn

from learners.ml.arrays import Floats
from learners.ml.saving import State


class LogisticModel(nn.Module):
    """One regression for each column of the targets."""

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
        steps: int = 100,
        offset: Floats | None = None,
    ) -> "LogisticModel":
        """`offset` is added to each row's log-odds. Whoever uses the result must add it too."""
        wanted = targets.reshape(len(features), -1).astype(np.float32)
        mean, spread = features.mean(0), features.std(0) + 1e-3
        inputs = np.column_stack([(features - mean) / spread, np.full(len(features), 5, np.float32)])
        # Along the axes of the inputs' own correlations, a few dozen steps are enough.
        variances, axes = np.linalg.eigh((inputs.T @ inputs).astype(np.float64))
        axes = (axes / np.sqrt(variances.clip(0) * 0.05 + penalty)).astype(np.float32)

        def loss(flat: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
            weights = axes @ flat.reshape(len(axes), -1).astype(np.float32)
            logits = inputs @ weights + (0 if offset is None else offset[:, None])
            error = (np.logaddexp(0, logits) - wanted * logits).sum(dtype=np.float64) + penalty / 2 * (weights**2).sum()
            slope = axes.T @ (inputs.T @ (expit(logits) - wanted) + penalty * weights)
            return float(error), slope.ravel().astype(np.float64)

        start = np.zeros(len(axes) * wanted.shape[1])
        best = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": steps}).x
        weights = axes @ best.reshape(len(axes), -1)
        model = cls(features.shape[1], wanted.shape[1])
        model.weights.copy_(torch.from_numpy(weights[:-1] / spread[:, None]))
        model.bias.copy_(torch.from_numpy(5 * weights[-1] - (mean / spread) @ weights[:-1]))
        return model

    def logits(self, features: Floats) -> Floats:
        return features @ self.weights.numpy() + self.bias.numpy()

    def probabilities(self, features: Floats) -> Floats:
        return expit(self.logits(features))
