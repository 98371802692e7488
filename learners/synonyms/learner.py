"""ABI, trained on the ontology's own synonyms, and on its concepts as terms that are no synonym at all."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from torch import nn

from kg.model.concept import SCOPES
from kg.progress import SILENT, Progress
from learners.features.pairs import CandidatePairs, margin
from learners.ml.arrays import Flags, Floats, logit
from learners.ml.logistic import LogisticModel
from learners.ml.saving import State
from learners.synonyms.network import ABI, TRAINING_SHARE

MIN_SYNONYMS = 10
_CALIBRATION_INPUTS = 5


@dataclass(frozen=True)
class SynonymScores:
    """Calibrated probabilities, with a row for each term."""

    probabilities: Floats  # that the term names each candidate
    known: Floats  # that it names any concept, a candidate or not
    scopes: NDArray[np.str_]  # that it would have for each candidate


class SynonymLearner(nn.Module):
    """Scores candidates by ABI, calibrates the scores, and predicts each synonym's scope."""

    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.network = ABI(inputs)
        self.calibration = LogisticModel(_CALIBRATION_INPUTS)
        self.is_synonym = LogisticModel(inputs + _CALIBRATION_INPUTS)
        self.scope = LogisticModel(inputs, len(SCOPES))

    @classmethod
    def loaded(cls, state: State) -> "SynonymLearner":
        learner = cls(len(state["network.mean"]))
        learner.load_state_dict(state)
        return learner

    @classmethod
    def trained(
        cls, pairs: CandidatePairs, same: Flags, scopes: NDArray[np.str_], seed: int = 0, progress: Progress = SILENT
    ) -> "SynonymLearner | None":
        """`scopes` has one for each term, which is empty for a term that is no synonym."""
        if same.sum() < MIN_SYNONYMS or same.sum() == pairs.usable.sum():
            return None
        order = np.random.default_rng(seed).permutation(len(pairs))
        pairs, same, scopes = pairs[order], same[order], scopes[order]
        learner = cls(pairs.features.shape[-1])
        learner.network = ABI.trained(pairs.features[pairs.usable], same[pairs.usable], seed, progress)
        inputs, held = learner._calibration_inputs(pairs), slice(round(TRAINING_SHARE * len(pairs)), None)
        learner.calibration = LogisticModel.fitted(inputs[held][pairs.usable[held]], same[held][pairs.usable[held]])
        learner.is_synonym = LogisticModel.fitted(learner._of_best(pairs, inputs)[held], scopes[held] != "", penalty=10)
        own_scopes = scopes[same.nonzero()[0]][:, None] == np.array(SCOPES)
        learner.scope = LogisticModel.fitted(pairs.features[same], own_scopes, penalty=30)
        return learner

    def predict(self, pairs: CandidatePairs) -> SynonymScores:
        inputs = self._calibration_inputs(pairs)
        probabilities = self.calibration.probabilities(inputs)[..., 0] * pairs.usable
        probabilities /= probabilities.sum(1, keepdims=True).clip(1)
        known = np.maximum(self.is_synonym.probabilities(self._of_best(pairs, inputs))[:, 0], probabilities.max(1))
        return SynonymScores(probabilities, known, np.array(SCOPES)[self.scope.logits(pairs.features).argmax(-1)])

    def _calibration_inputs(self, pairs: CandidatePairs) -> Floats:
        """Least squares gives scores that saturate, so the margin in cosine tells sure cases from surer."""
        scores = np.where(pairs.usable, self.network.scores(pairs.features), 0)
        margins = margin(scores, pairs.usable), pairs.feature("cosine, margin")
        return np.stack([scores, logit(scores, 0.02), *margins, pairs.feature("cosine")], -1)

    @staticmethod
    def _of_best(pairs: CandidatePairs, inputs: Floats) -> Floats:
        rows, best = np.arange(len(pairs)), inputs[..., 0].argmax(1)
        return np.hstack([pairs.features[rows, best], inputs[rows, best]])
