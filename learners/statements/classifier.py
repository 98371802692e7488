"""Gives a pair of phrases one of any set of labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from kg.progress import SILENT, Progress
from learners import saving
from learners.arrays import Floats
from learners.relations.network import Recipe, ReDDBN
from learners.saving import joined, within
from learners.statements.features import PairFeatures
from learners.statements.linear import LinearScorer
from learners.statements.pair import Pair
from learners.statements.tuning import TunedEncoder

RECIPE = Recipe(most_steps=300)  # the features are scores already, so little is left to learn
_PAIRS_AT_ONCE = 20_000


@dataclass(frozen=True)
class PairClassifier:
    labels: list[str]
    features: PairFeatures
    network: ReDDBN

    @classmethod
    def trained(
        cls,
        pairs: Sequence[Pair],
        answers: Sequence[str],
        encoder: str | None = None,
        seed: int = 0,
        progress: Progress = SILENT,
    ) -> "PairClassifier":
        """`encoder` names a sentence encoder to fine-tune. Without one, the wording alone decides."""
        labels, targets = np.unique(answers, return_inverse=True)
        features, rows = PairFeatures.trained(pairs, targets, len(labels), encoder, seed, progress)
        return cls.over(features, rows, answers, seed, progress)

    @classmethod
    def over(
        cls, features: PairFeatures, rows: Floats, answers: Sequence[str], seed: int = 0, progress: Progress = SILENT
    ) -> "PairClassifier":
        """Trains only Re-DDBN, on the rows that training the features gave."""
        labels, targets = np.unique(answers, return_inverse=True)
        network = ReDDBN.trained(rows, targets, len(labels), seed, RECIPE, progress=progress)
        return cls(labels.tolist(), features, network)

    def probabilities(self, pairs: Sequence[Pair], progress: Progress = SILENT) -> Floats:
        """A row for each pair, and a column for each of `labels`."""
        chances = np.zeros((len(pairs), len(self.labels)), np.float32)
        for start in range(0, len(pairs), _PAIRS_AT_ONCE):
            part = slice(start, start + _PAIRS_AT_ONCE)
            chances[part] = self.network.probabilities(self.features.rows(pairs[part], progress))
        return chances

    def save(self, path: Path) -> None:
        scorers, encoder = self.features.scorers, self.features.encoder
        state = joined(
            network=self.network.state_dict(),
            scorer={str(number): torch.from_numpy(scorer.weights) for number, scorer in enumerate(scorers)},
            encoder=encoder.learnt_state() if encoder else {},
        )
        about = {"labels": self.labels, "names": [s.names for s in scorers], "encoder": encoder and encoder.name}
        saving.save(path, state, about)

    @classmethod
    def load(cls, path: Path, progress: Progress = SILENT) -> "PairClassifier | None":
        state, about = saving.load(path)
        if not state:
            return None
        labels = about["labels"]
        scorers = [LinearScorer(names, state[f"scorer.{n}"].numpy()) for n, names in enumerate(about["names"])]
        encoder = TunedEncoder(about["encoder"], len(labels), progress) if about["encoder"] else None
        if encoder:
            encoder.load_state_dict(encoder.state_dict() | within(state, "encoder"))
        network = ReDDBN(len(state["network.mean"]), len(labels))
        network.load_state_dict(within(state, "network"))
        return cls(labels, PairFeatures(scorers, encoder), network)
