"""Re-DDBN, trained on the ontology's own edges. A linear first pass narrows each term's candidates for it."""

from dataclasses import dataclass

import numpy as np
import torch
from scipy.special import log_softmax
from torch import Tensor, nn

from kg.progress import SILENT, Progress
from learners.features.pairs import CandidatePairs, margin
from learners.features.similarity import top
from learners.ml.arrays import Flags, Floats, Integers, logit
from learners.ml.logistic import LogisticModel
from learners.ml.saving import State
from learners.ontology import RELATIONS
from learners.relations.network import Hyperparameters, ReDDBN

MIN_EDGES = 10
SHORTLISTED = 16
# 12 terms with their shortlists make the paper's batch of about 200.
_HYPERPARAMETERS = Hyperparameters(batch=12, epochs=6, max_steps=1400)
_RANKING_WEIGHT = 0.3
_HELD_OUT, _MIN_TO_CALIBRATE = 0.12, 10
_NONE, _UNLABELLED = len(RELATIONS), -1
_CALIBRATION_INPUTS = 8


@dataclass(frozen=True)
class RelationScores:
    """Each term's shortlisted concepts, with calibrated probabilities."""

    pairs: CandidatePairs  # the shortlisted ones
    probabilities: Floats  # for each of them, of each of RELATIONS


def _loss(logits: Tensor, labels: Tensor) -> Tensor:
    """Each pair's own softmax, and each term's choice among its candidates."""
    classifying = nn.functional.cross_entropy(logits.flatten(0, 1), labels.flatten(), ignore_index=_UNLABELLED)
    odds = (logits[..., :_NONE] - logits[..., _NONE:]).masked_fill((labels == _UNLABELLED)[..., None], -1e4)
    right = labels[..., None] == torch.arange(_NONE, device=labels.device)
    choosing = -odds.log_softmax(1).masked_fill(~right, -1e4).logsumexp(1) * right.any(1)
    return classifying + _RANKING_WEIGHT * choosing.sum() / len(labels)


def _in_graph(pairs: CandidatePairs) -> Flags:
    return pairs.feature("in the graph")[..., None] > 0


class RelationLearner(nn.Module):
    """Shortlists candidates by logistic regression, scores them by Re-DDBN, and calibrates the scores."""

    examples: Tensor  # for each of RELATIONS

    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.first_pass = LogisticModel(inputs, len(RELATIONS))
        self.network = ReDDBN(inputs + 3 * len(RELATIONS), len(RELATIONS) + 1)
        self.calibration = LogisticModel(_CALIBRATION_INPUTS)
        self.edge_calibration = LogisticModel(_CALIBRATION_INPUTS)  # for a concept that lacks just one such edge
        self.register_buffer("examples", torch.zeros(len(RELATIONS)))

    @classmethod
    def loaded(cls, state: State) -> "RelationLearner":
        learner = cls(len(state["first_pass.weights"]))
        learner.load_state_dict(state)
        return learner

    @classmethod
    def trained(
        cls,
        pairs: CandidatePairs,
        truth: Flags,
        labelled: Flags,
        answer_counts: Integers,
        seed: int = 0,
        progress: Progress = SILENT,
    ) -> "RelationLearner | None":
        """`truth` has a flag for each pair and each of RELATIONS. It is known only for the pairs that are `labelled`.

        `answer_counts` counts each term's right answers for each of RELATIONS, candidates or not.
        """
        if truth.sum() < MIN_EDGES:
            return None
        learner = cls(pairs.features.shape[-1])
        learner.examples = torch.from_numpy(truth.sum((0, 1))).float()
        learner.first_pass = LogisticModel.fitted(pairs.features[labelled], truth[labelled], penalty=10)
        shortlisted, places = learner._shortlisted(pairs)
        truth, labelled = truth[places], labelled[places]
        labels = np.where(labelled, np.where(truth.any(-1), truth.argmax(-1), _NONE), _UNLABELLED)
        # Terms that documents use are harder to place than most, and few, so more of them go to the calibration.
        order = np.random.default_rng(seed).permutation(np.flatnonzero(labelled.any(1)))
        in_use = order[shortlisted.feature("in use")[order, 0] > 0]
        held = np.union1d(order[: max(1, round(_HELD_OUT * len(order)))], in_use[: len(in_use) // 2])
        training = np.setdiff1d(order, held)
        learner.network = ReDDBN.trained(
            shortlisted.features[training], labels[training], _NONE + 1, seed, _HYPERPARAMETERS, _loss, progress
        )
        known = labelled[held][..., None] & learner._is_trained
        inputs, in_graph = learner._calibration_inputs(shortlisted[held]), _in_graph(shortlisted[held])
        edges = np.broadcast_to(answer_counts[held][:, None], known.shape)

        def calibration(rows: Flags, offsets: Floats) -> LogisticModel:
            rows = rows if truth[held][rows].sum() >= _MIN_TO_CALIBRATE else known
            return LogisticModel.fitted(inputs[rows], truth[held][rows], offset=offsets[rows])

        learner.calibration = calibration(known & ~in_graph, np.zeros(known.shape, np.float32))
        learner.edge_calibration = calibration(known & in_graph & (edges > 0), np.log(edges.clip(1), dtype=np.float32))
        return learner

    def can_predict(self, relation: str) -> bool:
        return bool(self._is_trained[RELATIONS.index(relation)])

    def predict(self, pairs: CandidatePairs) -> RelationScores:
        shortlisted, _ = self._shortlisted(pairs)
        inputs = self._calibration_inputs(shortlisted)
        of_terms, of_concepts = (
            model.probabilities(inputs)[..., 0] for model in (self.calibration, self.edge_calibration)
        )
        probabilities = np.where(_in_graph(shortlisted), of_concepts, of_terms)
        return RelationScores(shortlisted, probabilities * shortlisted.usable[..., None] * self._is_trained)

    def linear_probabilities(self, pairs: CandidatePairs) -> Floats:
        """By the first pass alone, as a baseline."""
        return self.first_pass.probabilities(pairs.features)

    @property
    def _is_trained(self) -> Flags:
        return self.examples.numpy() >= MIN_EDGES / len(RELATIONS)

    def _shortlisted(self, pairs: CandidatePairs) -> tuple[CandidatePairs, tuple[np.ndarray, np.ndarray]]:
        odds = np.where(pairs.usable[..., None] & self._is_trained, self.first_pass.logits(pairs.features), -30)
        shares = log_softmax(odds, 1)
        scores = np.where(self._is_trained, shares + 0.3 * odds.max(1, keepdims=True), -np.inf).max(-1)
        places = np.arange(len(pairs))[:, None], top(scores.astype(np.float32), SHORTLISTED)
        added = odds[places].clip(-12), shares[places].clip(-12), np.exp(shares[places])
        features = np.concatenate([pairs.features[places], *added], -1, dtype=np.float32)
        names = [f"{relation} {name}" for name in ("odds", "log share", "share") for relation in RELATIONS]
        return CandidatePairs(
            pairs.concepts[places], pairs.usable[places], features, pairs.feature_names + names
        ), places

    def _calibration_inputs(self, shortlisted: CandidatePairs) -> Floats:
        probabilities = self.network.probabilities(shortlisted.features)[..., :_NONE] * shortlisted.usable[..., None]
        odds = logit(probabilities)
        margins = np.stack([margin(odds[..., column], shortlisted.usable) for column in range(_NONE)], -1)
        first_odds = np.stack([shortlisted.feature(f"{relation} odds") for relation in RELATIONS], -1)
        shares = np.log((probabilities + 1e-4) / (probabilities + 1e-4).sum(1, keepdims=True))
        in_use = shortlisted.feature("in use")[..., None]
        inputs = (
            odds,
            margins.clip(0, 4),
            margins.clip(-4, 0),
            first_odds,
            shares,
            in_use * (margins > 0),
            in_use * probabilities,
            shortlisted.feature("defined")[..., None] * probabilities,
        )
        return np.stack(inputs, -1, dtype=np.float32)
