"""ABI, trained on the ontology's own synonyms, and on its concepts as terms that are no synonym at all."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from torch import nn

from kg.model.concept import SCOPES
from kg.progress import SILENT, Progress
from learners.features.pairs import Pairs, ahead
from learners.ml.arrays import Flags, Floats, logit
from learners.ml.logistic import Logistic
from learners.ml.saving import State
from learners.synonyms.network import ABI, TRAINING_SHARE

FEWEST_SYNONYMS = 10
_CALIBRATED_BY = 5


@dataclass(frozen=True)
class Sameness:
    chances: Floats  # that the term names each candidate
    known: Floats  # that it names any concept, a candidate or not
    scopes: NDArray[np.str_]  # that it would have for each candidate


class SynonymLearner(nn.Module):
    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.network = ABI(inputs)
        self.calibration = Logistic(_CALIBRATED_BY)
        self.knownness = Logistic(inputs + _CALIBRATED_BY)
        self.scope = Logistic(inputs, len(SCOPES))

    @classmethod
    def loaded(cls, state: State) -> "SynonymLearner":
        learner = cls(len(state["network.mean"]))
        learner.load_state_dict(state)
        return learner

    @classmethod
    def trained(
        cls, pairs: Pairs, same: Flags, scopes: NDArray[np.str_], seed: int = 0, progress: Progress = SILENT
    ) -> "SynonymLearner | None":
        """`scopes` has one for each term, which is empty for a term that is no synonym."""
        if same.sum() < FEWEST_SYNONYMS or same.sum() == pairs.usable.sum():
            return None
        order = np.random.default_rng(seed).permutation(len(pairs))
        pairs, same, scopes = pairs[order], same[order], scopes[order]
        learner = cls(pairs.features.shape[-1])
        learner.network = ABI.trained(pairs.features[pairs.usable], same[pairs.usable], seed, progress)
        signs, held = learner._signs(pairs), slice(round(TRAINING_SHARE * len(pairs)), None)
        learner.calibration = Logistic.fitted(signs[held][pairs.usable[held]], same[held][pairs.usable[held]])
        learner.knownness = Logistic.fitted(learner._of_best(pairs, signs)[held], scopes[held] != "", penalty=10)
        own_scopes = scopes[same.nonzero()[0]][:, None] == np.array(SCOPES)
        learner.scope = Logistic.fitted(pairs.features[same], own_scopes, penalty=30)
        return learner

    def judge(self, pairs: Pairs) -> Sameness:
        signs = self._signs(pairs)
        chances = self.calibration.chances(signs)[..., 0] * pairs.usable
        chances /= chances.sum(1, keepdims=True).clip(1)
        known = np.maximum(self.knownness.chances(self._of_best(pairs, signs))[:, 0], chances.max(1))
        return Sameness(chances, known, np.array(SCOPES)[self.scope.logits(pairs.features).argmax(-1)])

    def _signs(self, pairs: Pairs) -> Floats:
        """Least squares gives scores that saturate, so the lead in meaning tells sure cases from surer."""
        scores = np.where(pairs.usable, self.network.scores(pairs.features), 0)
        leads = ahead(scores, pairs.usable), pairs.feature("meaning, ahead")
        return np.stack([scores, logit(scores, 0.02), *leads, pairs.feature("meaning")], -1)

    @staticmethod
    def _of_best(pairs: Pairs, signs: Floats) -> Floats:
        rows, best = np.arange(len(pairs)), signs[..., 0].argmax(1)
        return np.hstack([pairs.features[rows, best], signs[rows, best]])
