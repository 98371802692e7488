"""Reads what sentences state, as a workspace's labelled sentences and the seed set teach."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from kg.progress import SILENT, Progress
from kg.workspace import Workspace
from learners.extraction.sentences.classifier import PairClassifier
from learners.extraction.sentences.pairs import NONE, READINGS, Example, Pair
from learners.extraction.sentences.seed import SEED, seed_examples
from learners.extraction.sentences.store import LabelledSentences
from learners.ml.arrays import Floats
from learners.ml.encoder import default_encoder

FEWEST_FOR_ENCODER = 500
_VERSION = 2  # raise it when the features or the training change, and saved models are made again
_NONE_ODDS = 22  # in running text they are nearer 50 to 1, but the examples that state nothing are the hard ones


@dataclass(frozen=True)
class StatementReader:
    classifier: PairClassifier
    fingerprint: str  # of all that it learnt from
    caution: float  # how much commoner it is in running text than among the examples that a pair states nothing

    @classmethod
    def of(cls, workspace: Workspace, progress: Progress = SILENT) -> "StatementReader":
        """The saved reader, which is trained first if there is none for the workspace's sentences."""
        examples = LabelledSentences(workspace.path).examples()
        encoder = encoder_for(workspace, len(examples))
        fingerprint = _fingerprint(examples, encoder)
        path = workspace.cache / f"statements-{fingerprint}.safetensors"
        if saved := PairClassifier.load(path, progress):
            return cls(saved, fingerprint, _caution(examples))
        reader = cls.trained(examples, encoder, progress=progress)
        reader._replace_saved(path)
        return reader

    @classmethod
    def trained(
        cls, examples: Sequence[Example] = (), encoder: str | None = None, seed: int = 0, progress: Progress = SILENT
    ) -> "StatementReader":
        """On these examples together with the seed set."""
        pairs, readings = zip(*seed_examples(), *examples, strict=True)
        classifier = PairClassifier.trained(pairs, list(map(str, readings)), encoder, seed, progress)
        return cls(classifier, _fingerprint(examples, encoder), _caution(examples))

    def read(self, pairs: Sequence[Pair], progress: Progress = SILENT, *, running_text: bool = True) -> Floats:
        """For each pair, the chance of each of READINGS.

        Of all the near pairs in running text, nearly none state anything. Pairs that were picked, as those of a
        labelled set are, need no such caution.
        """
        columns = [self.classifier.labels.index(str(reading)) for reading in READINGS]
        chances = self.classifier.probabilities(pairs, progress)[:, columns]
        if running_text:
            chances *= np.array([self.caution if reading.relation == NONE else 1 for reading in READINGS], np.float32)
            chances /= chances.sum(1, keepdims=True)
        return chances

    def _replace_saved(self, path: Path) -> None:
        self.classifier.save(path)
        for other in set(path.parent.glob("statements-*.safetensors")) - {path}:
            other.unlink(missing_ok=True)


def encoder_for(workspace: Workspace, examples: int) -> str | None:
    """The encoder to fine-tune, if the user's examples are enough for that."""
    if examples < FEWEST_FOR_ENCODER:
        return None
    return workspace.settings.learning.encoder or default_encoder(
        workspace.concepts.profile.language, to_fine_tune=True
    )


def _caution(examples: Sequence[Example]) -> float:
    states = [reading.relation != NONE for _, reading in (*seed_examples(), *examples)]
    return max(1, _NONE_ODDS * states.count(True) / states.count(False))


def _fingerprint(examples: Sequence[Example], encoder: str | None) -> str:
    return hashlib.sha256(SEED.read_bytes() + repr((_VERSION, encoder, list(examples))).encode()).hexdigest()[:16]
