"""Re-DDBN: a deep belief network, pre-trained as RBMs and fine-tuned with ReLU and dropout (Al-Aswadi et al.)."""

from collections.abc import Iterator
from itertools import islice, pairwise

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from kg.progress import SILENT, Progress
from learners.encoder import Floats, low_precision

HIDDEN_UNITS = (800, 600, 500)
DROPOUT = 0.4
LEARNING_RATE = 0.2
BATCH = 200
EPOCHS = 50
# A large ontology gives so many pairs that a few passes are enough.
MOST_STEPS = 4000
_RBM_EPOCHS, _MOST_RBM_STEPS = 5, 200


def _batches(rows: int, epochs: int, most: int) -> list[Tensor]:
    every: Iterator[Tensor] = (batch for _ in range(epochs) for batch in torch.randperm(rows).split(BATCH))
    return list(islice(every, most))


class RBM:
    """A restricted Boltzmann machine with binary hidden units. The first of a stack sees real values."""

    def __init__(self, visible: int, hidden: int, *, gaussian: bool) -> None:
        self.weights = torch.randn(hidden, visible) / visible**0.5
        self.visible_bias, self.hidden_bias = torch.zeros(visible), torch.zeros(hidden)
        self._gaussian = gaussian

    def hidden(self, visible: Tensor) -> Tensor:
        return torch.sigmoid(visible @ self.weights.T + self.hidden_bias)

    def visible(self, hidden: Tensor) -> Tensor:
        # Centred activations keep the mean of a layer out of its weights, which then suit ReLU units too.
        activation = (hidden - 0.5) @ self.weights + self.visible_bias
        return activation if self._gaussian else torch.sigmoid(activation) - 0.5

    def contrast(self, data: Tensor) -> None:
        """One step of contrastive divergence, CD-1."""
        rate = (0.005 if self._gaussian else 0.05) / len(data)
        hidden = self.hidden(data)
        dream = self.visible(torch.bernoulli(hidden))
        dream_hidden = self.hidden(dream)
        self.weights += rate * ((hidden - 0.5).T @ data - (dream_hidden - 0.5).T @ dream)
        self.visible_bias += rate * (data - dream).sum(0)
        self.hidden_bias += rate * (hidden - dream_hidden).sum(0)


class ReDDBN:
    def __init__(
        self, features: Floats, labels: NDArray[np.int64], classes: int, seed: int = 0, progress: Progress = SILENT
    ) -> None:
        """Trains at once."""
        self._mean, self._spread = features.mean(0), features.std(0) + 1e-3
        inputs = self._standardised(features)
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(seed)
            layers: list[nn.Module] = []
            for machine in self._pretrain(inputs, progress):
                linear = nn.Linear(*reversed(machine.weights.shape))
                linear.weight.data, linear.bias.data = machine.weights, machine.hidden_bias
                layers += [linear, nn.ReLU(), nn.Dropout(DROPOUT)]
            self._network = nn.Sequential(*layers, nn.Linear(HIDDEN_UNITS[-1], classes))
            self._fine_tune(inputs, torch.from_numpy(labels), progress)

    def probabilities(self, features: Floats) -> Floats:
        with torch.no_grad():
            return self._network(self._standardised(features)).softmax(1).numpy()  # type: ignore[no-any-return]

    def _standardised(self, features: Floats) -> Tensor:
        return torch.from_numpy((features - self._mean) / self._spread).clamp(-6, 6)

    @staticmethod
    def _pretrain(inputs: Tensor, progress: Progress) -> list[RBM]:
        stack: list[RBM] = []
        sizes = list(pairwise((inputs.shape[1], *HIDDEN_UNITS)))
        for visible, hidden in progress.track(sizes, "Pre-training Re-DDBN"):
            machine = RBM(visible, hidden, gaussian=not stack)
            for batch in _batches(len(inputs), _RBM_EPOCHS, _MOST_RBM_STEPS):
                data = inputs[batch]
                for lower in stack:
                    data = lower.hidden(data) - 0.5
                machine.contrast(data)
            stack.append(machine)
        return stack

    def _fine_tune(self, inputs: Tensor, labels: Tensor, progress: Progress) -> None:
        batches = _batches(len(inputs), EPOCHS, MOST_STEPS)
        optimiser = torch.optim.SGD(self._network.parameters(), lr=LEARNING_RATE)
        schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, len(batches))
        for batch in progress.track(batches, "Training Re-DDBN"):
            optimiser.zero_grad()
            with low_precision():
                loss = nn.functional.cross_entropy(self._network(inputs[batch]), labels[batch])
            loss.backward()
            nn.utils.clip_grad_norm_(self._network.parameters(), 1.0)
            optimiser.step()
            schedule.step()
        self._network.eval()
