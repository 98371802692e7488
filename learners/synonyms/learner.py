"""ABI, trained on the ontology's own synonyms, and on its concepts as terms that are no synonym at all."""

from dataclasses import dataclass
from typing import cast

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
_CALIBRATION_INPUTS, _MEMBERS = 5, 3


@dataclass(frozen=True)
class SynonymScores:
    """Calibrated probabilities, with a row for each term."""

    probabilities: Floats  # that the term names each candidate
    known: Floats  # that it names any concept, a candidate or not
    scopes: NDArray[np.str_]  # that it would have for each candidate


class SynonymLearner(nn.Module):
    """Scores candidates by several ABI networks, and predicts each synonym's scope.

    Each network learns from its own share of the examples. Their mean is surer than any one.
    """

    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.members = nn.ModuleList(_CalibratedABI(inputs) for _ in range(_MEMBERS))
        self.scope = LogisticModel(inputs, len(SCOPES))

    @classmethod
    def loaded(cls, state: State) -> "SynonymLearner":
        learner = cls(len(state["scope.weights"]))
        learner.load_state_dict(state)
        return learner

    @classmethod
    def trained(
        cls, pairs: CandidatePairs, same: Flags, scopes: NDArray[np.str_], seed: int = 0, progress: Progress = SILENT
    ) -> "SynonymLearner | None":
        """`scopes` has one for each term, which is empty for a term that is no synonym."""
        if same.sum() < MIN_SYNONYMS or same.sum() == pairs.usable.sum():
            return None
        learner, order = cls(pairs.features.shape[-1]), np.random.default_rng(seed).permutation(len(pairs))
        for number, member in enumerate(learner._members):
            rows = np.roll(order, number * len(order) // _MEMBERS)
            member.fit(pairs[rows], same[rows], scopes[rows] != "", seed + number, progress)
        own_scopes = scopes[same.nonzero()[0]][:, None] == np.array(SCOPES)
        learner.scope = LogisticModel.fitted(pairs.features[same], own_scopes, penalty=30)
        return learner

    def predict(self, pairs: CandidatePairs) -> SynonymScores:
        probabilities, known = (
            np.mean(own, 0) for own in zip(*(one.predict(pairs) for one in self._members), strict=True)
        )
        return SynonymScores(probabilities, known, np.array(SCOPES)[self.scope.logits(pairs.features).argmax(-1)])

    @property
    def _members(self) -> list["_CalibratedABI"]:
        return cast(list[_CalibratedABI], list(self.members))


class _CalibratedABI(nn.Module):
    """One network, calibrated on the examples that it was not trained on."""

    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.network = ABI(inputs)
        self.calibration = LogisticModel(_CALIBRATION_INPUTS)
        self.is_synonym = LogisticModel(inputs + _CALIBRATION_INPUTS)

    def fit(self, pairs: CandidatePairs, same: Flags, is_synonym: Flags, seed: int, progress: Progress) -> None:
        self.network = ABI.trained(pairs.features[pairs.usable], same[pairs.usable], seed, progress)
        inputs, held = self._calibration_inputs(pairs), slice(round(TRAINING_SHARE * len(pairs)), None)
        self.calibration = LogisticModel.fitted(inputs[held][pairs.usable[held]], same[held][pairs.usable[held]])
        self.is_synonym = LogisticModel.fitted(self._of_best(pairs, inputs)[held], is_synonym[held], penalty=10)

    def predict(self, pairs: CandidatePairs) -> tuple[Floats, Floats]:
        inputs = self._calibration_inputs(pairs)
        probabilities = self.calibration.probabilities(inputs)[..., 0] * pairs.usable
        probabilities /= probabilities.sum(1, keepdims=True).clip(1)
        known = self.is_synonym.probabilities(self._of_best(pairs, inputs))[:, 0]
        return probabilities, np.maximum(known, probabilities.max(1))

    def _calibration_inputs(self, pairs: CandidatePairs) -> Floats:
        """Least squares gives scores that saturate, so the margin in cosine tells sure cases from surer."""
        scores = np.where(pairs.usable, self.network.scores(pairs.features), 0)
        margins = margin(scores, pairs.usable), pairs.feature("cosine, margin")
        return np.stack([scores, logit(scores, 0.02), *margins, pairs.feature("cosine")], -1)

    @staticmethod
    def _of_best(pairs: CandidatePairs, inputs: Floats) -> Floats:
        rows, best = np.arange(len(pairs)), inputs[..., 0].argmax(1)
        return np.hstack([pairs.features[rows, best], inputs[rows, best]])
