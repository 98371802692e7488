"""Re-DDBN: a deep belief network, pre-trained as RBMs and fine-tuned with ReLU and dropout (Al-Aswadi et al.)."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice, pairwise

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from kg.progress import SILENT, Progress
from learners.ml.arrays import Floats
from learners.ml.devices import device, low_precision, seeded

Loss = Callable[[Tensor, Tensor], Tensor]  # of a batch's logits and targets
HIDDEN_UNITS = (800, 600, 500)
_RBM_BATCH, _RBM_EPOCHS, _MAX_RBM_STEPS = 200, 5, 100
_ROWS_AT_ONCE = 4096


@dataclass(frozen=True)
class Hyperparameters:
    """Re-DDBN's training settings, by default the paper's. Sigmoid units, or no dropout, give its baselines."""

    relu: bool = True
    dropout: float = 0.4
    learning_rate: float = 0.2
    batch: int = 200
    epochs: int = 50
    max_steps: int = 4000  # a large ontology gives so many pairs that a few passes are enough


PAPER = Hyperparameters()


def _batches(rows: int, size: int, epochs: int, limit: int) -> list[Tensor]:
    every: Iterator[Tensor] = (batch for _ in range(epochs) for batch in torch.randperm(rows).split(size))
    return list(islice(every, limit))


class RBM:
    """A restricted Boltzmann machine with binary hidden units. The first of a stack sees real values."""

    def __init__(self, visible: int, hidden: int, *, gaussian: bool) -> None:
        self.weights = (torch.randn(hidden, visible) / visible**0.5).to(device())
        self.visible_bias, self.hidden_bias = self.weights.new_zeros(visible), self.weights.new_zeros(hidden)
        self._gaussian = gaussian

    def hidden(self, visible: Tensor) -> Tensor:
        return torch.sigmoid(visible @ self.weights.T + self.hidden_bias)

    def visible(self, hidden: Tensor) -> Tensor:
        # Centred activations keep the mean of a layer out of its weights, which then suit ReLU units too.
        activation = (hidden - 0.5) @ self.weights + self.visible_bias
        return activation if self._gaussian else torch.sigmoid(activation) - 0.5

    def contrastive_divergence(self, data: Tensor) -> None:
        """One step of contrastive divergence, CD-1."""
        rate = (0.005 if self._gaussian else 0.05) / len(data)
        hidden = self.hidden(data)
        reconstruction = self.visible((torch.rand_like(hidden) < hidden).float())
        reconstructed_hidden = self.hidden(reconstruction)
        self.weights += rate * ((hidden - 0.5).T @ data - (reconstructed_hidden - 0.5).T @ reconstruction)
        self.visible_bias += rate * (data - reconstruction).sum(0)
        self.hidden_bias += rate * (hidden - reconstructed_hidden).sum(0)


class _Dropout(nn.Module):
    """Takes its masks from a pool: on a CPU, drawing them anew costs more than the layers do."""

    def __init__(self, share: float) -> None:
        super().__init__()
        self._share, self._pool = share, torch.empty(0)

    def forward(self, values: Tensor) -> Tensor:
        if not self.training or not self._share:
            return values
        if len(self._pool) < 4 * values.numel():
            kept = torch.rand(8 * values.numel(), device=values.device) >= self._share
            self._pool = (kept / (1 - self._share)).to(values.dtype)
        start = int(torch.randint(len(self._pool) - values.numel(), ()))
        return values * self._pool[start : start + values.numel()].view_as(values)


class ReDDBN(nn.Module):
    """A classifier with three hidden layers, which standardises its input. The input's last axis holds the features."""

    mean: Tensor
    std: Tensor

    def __init__(self, inputs: int, outputs: int, hyperparameters: Hyperparameters = PAPER) -> None:
        super().__init__()
        self.hyperparameters = hyperparameters
        self.register_buffer("mean", torch.zeros(inputs))
        self.register_buffer("std", torch.ones(inputs))
        layers: list[nn.Module] = []
        for below, above in pairwise((inputs, *HIDDEN_UNITS)):
            layers += [nn.Linear(below, above), nn.ReLU() if hyperparameters.relu else nn.Sigmoid()]
            layers.append(_Dropout(hyperparameters.dropout))
        self.layers = nn.Sequential(*layers, nn.Linear(HIDDEN_UNITS[-1], outputs))
        self.to(device()).eval()

    @classmethod
    def trained(
        cls,
        features: Floats,
        targets: NDArray[np.generic],
        outputs: int,
        seed: int = 0,
        hyperparameters: Hyperparameters = PAPER,
        loss: Loss = nn.functional.cross_entropy,
        progress: Progress = SILENT,
    ) -> "ReDDBN":
        with seeded(seed):
            network = cls(features.shape[-1], outputs, hyperparameters)
            rows = torch.from_numpy(features).flatten(end_dim=-2)
            network.mean.copy_(rows.mean(0))
            network.std.copy_(rows.std(0, correction=0) + 1e-3)
            inputs = network._standardised(torch.from_numpy(features))
            network._pretrain(inputs.flatten(end_dim=-2), progress)
            network._fine_tune(inputs, torch.from_numpy(targets).to(device()), loss, progress)
        return network

    def logits(self, features: Floats) -> Floats:
        rows = torch.from_numpy(features).flatten(end_dim=-2)
        with torch.no_grad():
            parts = [self.layers(self._standardised(part)).cpu() for part in rows.split(_ROWS_AT_ONCE)]
        return torch.cat(parts).unflatten(0, features.shape[:-1]).numpy()

    def probabilities(self, features: Floats) -> Floats:
        return torch.from_numpy(self.logits(features)).softmax(-1).numpy()

    def _standardised(self, features: Tensor) -> Tensor:
        return ((features.to(device()) - self.mean) / self.std).clamp(-6, 6)

    def _pretrain(self, inputs: Tensor, progress: Progress) -> None:
        stack: list[RBM] = []
        linears = [layer for layer in self.layers if isinstance(layer, nn.Linear)][:-1]
        for linear in progress.track(linears, "Pre-training Re-DDBN"):
            machine = RBM(linear.in_features, linear.out_features, gaussian=not stack)
            for batch in _batches(len(inputs), _RBM_BATCH, _RBM_EPOCHS, _MAX_RBM_STEPS):
                data = inputs[batch]
                for lower in stack:
                    data = lower.hidden(data) - 0.5
                machine.contrastive_divergence(data)
            # The machine saw its input centred. Sigmoid units hand it on as it is.
            shift = 0.5 * machine.weights.sum(1) if stack and not self.hyperparameters.relu else 0
            linear.weight.data, linear.bias.data = machine.weights.clone(), machine.hidden_bias - shift
            stack.append(machine)

    def _fine_tune(self, inputs: Tensor, targets: Tensor, loss: Loss, progress: Progress) -> None:
        batches = _batches(
            len(inputs), self.hyperparameters.batch, self.hyperparameters.epochs, self.hyperparameters.max_steps
        )
        optimiser = torch.optim.SGD(self.parameters(), lr=self.hyperparameters.learning_rate)
        schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, len(batches))
        self.train()
        for batch in progress.track(batches, "Training Re-DDBN"):
            optimiser.zero_grad()
            with low_precision():
                logits = self.layers(inputs[batch])
            loss(logits.float(), targets[batch]).backward()
            nn.utils.clip_grad_norm_(self.parameters(), 1.0)
            optimiser.step()
            schedule.step()
        self.eval()
