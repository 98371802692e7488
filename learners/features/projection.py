"""A light layer on the frozen encoder, trained contrastively so that a name lies near its synonyms, or its parent."""

import numpy as np
import torch
from scipy.sparse import hstack
from torch import Tensor, nn

from learners.features.vocabulary import EncodedTexts
from learners.ml.arrays import Floats, Integers, Sparse
from learners.ml.devices import device, low_precision, seeded

_BATCH = 512
_EPOCHS, _MIN_STEPS, _MAX_STEPS = 4, 40, 200
_INVERSE_TEMPERATURE = 20
_RATES = (0.001, 0.02)
_DROPOUT = 0.1


def _parts(texts: EncodedTexts) -> Sparse:
    return hstack([texts.weighted_bags, texts.spellings], "csr")


class Projection(nn.Module):
    """A linear map of embeddings for each side of a relation, plus learnt vectors for words and trigrams."""

    def __init__(self, names: EncodedTexts, sides: int) -> None:
        super().__init__()
        width = names.vectors.shape[1]
        self.maps = nn.Parameter(torch.zeros(sides, width, width))
        self.parts = nn.Parameter(torch.zeros(names.bags.shape[1] + names.spellings.shape[1], width))
        self.to(device())

    def project(self, texts: EncodedTexts, side: int = 0, rows: Integers | slice = slice(None)) -> Floats:
        with torch.no_grad():
            return self._project(texts.vectors[rows], _parts(texts)[rows], side).cpu().numpy()

    def fit(self, names: EncodedTexts, sources: Integers, targets: Integers, owners: Integers, seed: int) -> None:
        """Each source must pick its target among those of its batch."""
        if len(sources) < 2:
            return
        parts = _parts(names)
        steps = int(np.clip(_EPOCHS * len(sources) / _BATCH, _MIN_STEPS, _MAX_STEPS))
        groups = [
            {"params": [weights], "lr": rate} for weights, rate in zip((self.maps, self.parts), _RATES, strict=True)
        ]
        optimiser = torch.optim.Adam(groups, fused=True)
        schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0.05, steps)
        rng, size = np.random.default_rng(seed), min(_BATCH, len(sources))
        order = np.concatenate([rng.permutation(len(sources)) for _ in range(steps * size // len(sources) + 1)])
        with seeded(seed):
            for batch in order[: steps * size].reshape(steps, size):
                low, high = sources[batch], targets[batch]
                with low_precision():
                    one = self._project(names.vectors[low], parts[low], 0)
                    other = self._project(names.vectors[high], parts[high], -1)
                    scores = (one @ other.T).float() * _INVERSE_TEMPERATURE
                # Another name of the right concept, or of the source's own, is no negative example.
                masked = (owners[high] == owners[high][:, None]) | (owners[high] == owners[low][:, None])
                np.fill_diagonal(masked, False)
                scores = scores.masked_fill(torch.from_numpy(masked).to(device()), -torch.inf)
                optimiser.zero_grad()
                nn.functional.cross_entropy(scores, torch.arange(size, device=device())).backward()
                optimiser.step()
                schedule.step()

    def _project(self, vectors: Floats, parts: Sparse, side: int) -> Tensor:
        frozen, columns, starts, weights = (
            torch.from_numpy(array).to(device())
            for array in (vectors, parts.indices.astype(np.int64), parts.indptr[:-1].astype(np.int64), parts.data)
        )
        weights = nn.functional.dropout(weights, _DROPOUT, torch.is_grad_enabled())
        own = nn.functional.embedding_bag(columns, self.parts, starts, mode="sum", per_sample_weights=weights)
        return nn.functional.normalize((frozen + own * 0.3) + (frozen @ self.maps[side]).float())
