"""A classifier for pairs of phrases: two SVMs and an optional encoder give features, and Re-DDBN gives the label."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from zlib import crc32

import numpy as np
import torch

from kg.progress import SILENT, Progress
from learners.extraction.sentences.features import surface_features
from learners.extraction.sentences.fine_tuning import TunedEncoder
from learners.extraction.sentences.pairs import PhrasePair
from learners.extraction.sentences.svm import Bag, LinearScorer
from learners.ml import saving
from learners.ml.arrays import Floats, Integers
from learners.ml.saving import joined, within
from learners.relations.network import Hyperparameters, ReDDBN

HYPERPARAMETERS = Hyperparameters(max_steps=300)  # the features are scores already, so little is left to learn
_PAIRS_AT_ONCE = 20_000


@dataclass(frozen=True)
class PairFeatures:
    """Turns pairs into Re-DDBN's input: numeric features, and the SVMs' and the encoder's score for each label."""

    scorers: list[LinearScorer]
    encoder: TunedEncoder | None

    @classmethod
    def trained(
        cls,
        pairs: Sequence[PhrasePair],
        targets: Integers,
        labels: int,
        encoder: str | None = None,
        seed: int = 0,
        progress: Progress = SILENT,
    ) -> tuple["PairFeatures", Floats]:
        """Also gives the rows of these pairs, for a scorer to train on."""
        measures, views = _surface_features(pairs)
        sentences = np.array([crc32(pair.text.encode(), seed) for pair in pairs])
        trained = [LinearScorer.trained(bags, targets, labels, sentences) for bags in views]
        columns, tuned = [measures, *(scores for _, scores in trained)], None
        if encoder:
            tuned, logits = TunedEncoder.trained(encoder, pairs, targets, labels, seed, progress)
            columns.append(logits)
        return cls([scorer for scorer, _ in trained], tuned), np.hstack(columns)

    def rows(self, pairs: Sequence[PhrasePair], progress: Progress = SILENT) -> Floats:
        measures, views = _surface_features(pairs)
        columns = [measures, *(scorer.scores(bags) for scorer, bags in zip(self.scorers, views, strict=True))]
        if self.encoder:
            columns.append(self.encoder.logits(pairs, progress))
        return np.hstack(columns)


def _surface_features(pairs: Sequence[PhrasePair]) -> tuple[Floats, list[Sequence[Bag]]]:
    constructions, words, measures = zip(*map(surface_features, pairs), strict=True)
    return np.array(measures, np.float32), [constructions, words]


@dataclass(frozen=True)
class PairClassifier:
    """Gives a pair of phrases a probability for each of any set of labels."""

    labels: list[str]
    features: PairFeatures
    network: ReDDBN

    @classmethod
    def trained(
        cls,
        pairs: Sequence[PhrasePair],
        true_labels: Sequence[str],
        encoder: str | None = None,
        seed: int = 0,
        progress: Progress = SILENT,
    ) -> "PairClassifier":
        """`encoder` names a sentence encoder to fine-tune. Without one, the wording alone decides."""
        labels, targets = np.unique(true_labels, return_inverse=True)
        features, rows = PairFeatures.trained(pairs, targets, len(labels), encoder, seed, progress)
        return cls.from_features(features, rows, true_labels, seed, progress)

    @classmethod
    def from_features(
        cls,
        features: PairFeatures,
        rows: Floats,
        true_labels: Sequence[str],
        seed: int = 0,
        progress: Progress = SILENT,
    ) -> "PairClassifier":
        """Trains only Re-DDBN, on the rows that training the features gave."""
        labels, targets = np.unique(true_labels, return_inverse=True)
        network = ReDDBN.trained(rows, targets, len(labels), seed, HYPERPARAMETERS, progress=progress)
        return cls(labels.tolist(), features, network)

    def probabilities(self, pairs: Sequence[PhrasePair], progress: Progress = SILENT) -> Floats:
        """A row for each pair, and a column for each of `labels`."""
        probabilities = np.zeros((len(pairs), len(self.labels)), np.float32)
        for start in range(0, len(pairs), _PAIRS_AT_ONCE):
            part = slice(start, start + _PAIRS_AT_ONCE)
            probabilities[part] = self.network.probabilities(self.features.rows(pairs[part], progress))
        return probabilities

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
