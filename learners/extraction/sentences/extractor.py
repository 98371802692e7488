"""The relation extractor of a workspace, trained on the seed set and on the workspace's labelled sentences."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from kg.progress import SILENT, Progress
from kg.workspace import Workspace
from learners.extraction.sentences.classifier import PairClassifier
from learners.extraction.sentences.pairs import NONE, RELATION_LABELS, LabelledPair, PhrasePair
from learners.extraction.sentences.seed import SEED, seed_examples
from learners.extraction.sentences.store import LabelledSentences
from learners.ml.arrays import Floats
from learners.ml.encoder import default_encoder

MIN_FOR_ENCODER = 500
_VERSION = 3  # raise it when the features or the training change, and saved models are made again
_NONE_ODDS = 22  # in running text they are nearer 50 to 1, but the examples that state nothing are the hard ones


@dataclass(frozen=True)
class RelationExtractor:
    """Predicts which of RELATION_LABELS a sentence states between two phrases."""

    classifier: PairClassifier
    fingerprint: str  # of all that it learnt from
    none_factor: float  # how much commoner it is in running text than among the examples that a pair states nothing

    @classmethod
    def of(cls, workspace: Workspace, progress: Progress = SILENT) -> "RelationExtractor":
        """The saved extractor, which is trained first if there is none for the workspace's sentences."""
        examples = LabelledSentences(workspace.path).examples()
        encoder = encoder_for(workspace, len(examples))
        fingerprint = _fingerprint(examples, encoder)
        path = workspace.cache / f"statements-{fingerprint}.safetensors"
        if saved := PairClassifier.load(path, progress):
            return cls(saved, fingerprint, _none_factor(examples))
        extractor = cls.trained(examples, encoder, progress=progress)
        extractor._replace_saved(path)
        return extractor

    @classmethod
    def trained(
        cls,
        examples: Sequence[LabelledPair] = (),
        encoder: str | None = None,
        seed: int = 0,
        progress: Progress = SILENT,
    ) -> "RelationExtractor":
        """On these examples together with the seed set."""
        pairs, labels = zip(*seed_examples(), *examples, strict=True)
        classifier = PairClassifier.trained(pairs, list(map(str, labels)), encoder, seed, progress)
        return cls(classifier, _fingerprint(examples, encoder), _none_factor(examples))

    def predict(self, pairs: Sequence[PhrasePair], progress: Progress = SILENT, *, running_text: bool = True) -> Floats:
        """For each pair, the probability of each of RELATION_LABELS.

        Of all the near pairs in running text, nearly none state anything. Pairs that were picked, as those of a
        labelled set are, need no such correction.
        """
        columns = [self.classifier.labels.index(str(label)) for label in RELATION_LABELS]
        probabilities = self.classifier.probabilities(pairs, progress)[:, columns]
        if running_text:
            probabilities *= np.array(
                [self.none_factor if label.relation == NONE else 1 for label in RELATION_LABELS], np.float32
            )
            probabilities /= probabilities.sum(1, keepdims=True)
        return probabilities

    def _replace_saved(self, path: Path) -> None:
        self.classifier.save(path)
        for other in set(path.parent.glob("statements-*.safetensors")) - {path}:
            other.unlink(missing_ok=True)


def encoder_for(workspace: Workspace, examples: int) -> str | None:
    """The encoder to fine-tune, if the user's examples are enough for that."""
    if examples < MIN_FOR_ENCODER:
        return None
    return workspace.settings.learning.encoder or default_encoder(
        workspace.concepts.profile.language, to_fine_tune=True
    )


def _none_factor(examples: Sequence[LabelledPair]) -> float:
    states = [label.relation != NONE for _, label in (*seed_examples(), *examples)]
    return max(1, _NONE_ODDS * states.count(True) / states.count(False))


def _fingerprint(examples: Sequence[LabelledPair], encoder: str | None) -> str:
    return hashlib.sha256(SEED.read_bytes() + repr((_VERSION, encoder, list(examples))).encode()).hexdigest()[:16]
