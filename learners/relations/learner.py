"""Re-DDBN, trained on the ontology's own edges. A linear first pass narrows each term's candidates for it."""

from dataclasses import dataclass

import numpy as np
import torch
from scipy.special import log_softmax
from torch import Tensor, nn

from kg.progress import SILENT, Progress
from learners.features.pairs import Pairs, ahead
from learners.features.similarity import top
from learners.ml.arrays import Flags, Floats, Integers, logit
from learners.ml.logistic import Logistic
from learners.ml.saving import State
from learners.ontology import RELATIONS
from learners.relations.network import Recipe, ReDDBN

FEWEST_EDGES = 10
FINALISTS = 16
# 12 terms with their finalists make the paper's batch of about 200.
_RECIPE = Recipe(batch=12, epochs=6, most_steps=1400)
_RANKING_WEIGHT = 0.3
_HELD_OUT, _FEWEST_TO_CALIBRATE = 0.12, 10
_NONE, _UNJUDGED = len(RELATIONS), -1
_CALIBRATED_BY = 7


@dataclass(frozen=True)
class Relatedness:
    pairs: Pairs  # the finalists
    chances: Floats  # for each of them, of each of RELATIONS


def _loss(logits: Tensor, labels: Tensor) -> Tensor:
    """Each pair's own softmax, and each term's choice among its candidates."""
    classifying = nn.functional.cross_entropy(logits.flatten(0, 1), labels.flatten(), ignore_index=_UNJUDGED)
    odds = (logits[..., :_NONE] - logits[..., _NONE:]).masked_fill((labels == _UNJUDGED)[..., None], -1e4)
    right = labels[..., None] == torch.arange(_NONE, device=labels.device)
    choosing = -odds.log_softmax(1).masked_fill(~right, -1e4).logsumexp(1) * right.any(1)
    return classifying + _RANKING_WEIGHT * choosing.sum() / len(labels)


def _in_graph(pairs: Pairs) -> Flags:
    return pairs.feature("in the graph")[..., None] > 0


class RelationLearner(nn.Module):
    examples: Tensor  # for each of RELATIONS

    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.first_pass = Logistic(inputs, len(RELATIONS))
        self.network = ReDDBN(inputs + 3 * len(RELATIONS), len(RELATIONS) + 1)
        self.calibration = Logistic(_CALIBRATED_BY)
        self.edge_calibration = Logistic(_CALIBRATED_BY)  # for a concept that lacks just one such edge
        self.register_buffer("examples", torch.zeros(len(RELATIONS)))

    @classmethod
    def loaded(cls, state: State) -> "RelationLearner":
        learner = cls(len(state["first_pass.weights"]))
        learner.load_state_dict(state)
        return learner

    @classmethod
    def trained(
        cls, pairs: Pairs, truth: Flags, judged: Flags, lacking: Integers, seed: int = 0, progress: Progress = SILENT
    ) -> "RelationLearner | None":
        """`truth` has a flag for each pair and each of RELATIONS. It is known only for the pairs that are `judged`.

        `lacking` counts each term's right answers for each of RELATIONS, candidates or not.
        """
        if truth.sum() < FEWEST_EDGES:
            return None
        learner = cls(pairs.features.shape[-1])
        learner.examples = torch.from_numpy(truth.sum((0, 1))).float()
        learner.first_pass = Logistic.fitted(pairs.features[judged], truth[judged], penalty=10, steps=40)
        finalists, places = learner._narrowed(pairs)
        truth, judged = truth[places], judged[places]
        labels = np.where(judged, np.where(truth.any(-1), truth.argmax(-1), _NONE), _UNJUDGED)
        # Terms that documents use are harder to place than most, and few, so more of them go to the calibration.
        order = np.random.default_rng(seed).permutation(np.flatnonzero(judged.any(1)))
        in_use = order[finalists.feature("in use")[order, 0] > 0]
        held = np.union1d(order[: max(1, round(_HELD_OUT * len(order)))], in_use[: len(in_use) // 2])
        taught = np.setdiff1d(order, held)
        learner.network = ReDDBN.trained(
            finalists.features[taught], labels[taught], _NONE + 1, seed, _RECIPE, _loss, progress
        )
        known = judged[held][..., None] & learner._is_taught
        signs, in_graph = learner._signs(finalists[held]), _in_graph(finalists[held])
        edges = np.broadcast_to(lacking[held][:, None], known.shape)

        def calibration(rows: Flags, offsets: Floats) -> Logistic:
            rows = rows if truth[held][rows].sum() >= _FEWEST_TO_CALIBRATE else known
            return Logistic.fitted(signs[rows], truth[held][rows], offset=offsets[rows])

        learner.calibration = calibration(known & ~in_graph, np.zeros(known.shape, np.float32))
        learner.edge_calibration = calibration(known & in_graph & (edges > 0), np.log(edges.clip(1), dtype=np.float32))
        return learner

    def knows(self, relation: str) -> bool:
        return bool(self._is_taught[RELATIONS.index(relation)])

    def judge(self, pairs: Pairs) -> Relatedness:
        finalists, _ = self._narrowed(pairs)
        signs = self._signs(finalists)
        of_terms, of_concepts = (model.chances(signs)[..., 0] for model in (self.calibration, self.edge_calibration))
        chances = np.where(_in_graph(finalists), of_concepts, of_terms)
        return Relatedness(finalists, chances * finalists.usable[..., None] * self._is_taught)

    @property
    def _is_taught(self) -> Flags:
        return self.examples.numpy() >= FEWEST_EDGES / len(RELATIONS)

    def _narrowed(self, pairs: Pairs) -> tuple[Pairs, tuple[np.ndarray, np.ndarray]]:
        odds = np.where(pairs.usable[..., None] & self._is_taught, self.first_pass.logits(pairs.features), -30)
        shares = log_softmax(odds, 1)
        merit = np.where(self._is_taught, shares + 0.3 * odds.max(1, keepdims=True), -np.inf).max(-1)
        places = np.arange(len(pairs))[:, None], top(merit.astype(np.float32), FINALISTS)
        added = odds[places].clip(-12), shares[places].clip(-12), np.exp(shares[places])
        features = np.concatenate([pairs.features[places], *added], -1, dtype=np.float32)
        names = [f"{relation} {sign}" for sign in ("odds", "log share", "share") for relation in RELATIONS]
        return Pairs(pairs.concepts[places], pairs.usable[places], features, pairs.feature_names + names), places

    def _signs(self, finalists: Pairs) -> Floats:
        chances = self.network.probabilities(finalists.features)[..., :_NONE] * finalists.usable[..., None]
        odds = logit(chances)
        leads = np.stack([ahead(odds[..., column], finalists.usable) for column in range(_NONE)], -1)
        first_odds = np.stack([finalists.feature(f"{relation} odds") for relation in RELATIONS], -1)
        shares = np.log((chances + 1e-4) / (chances + 1e-4).sum(1, keepdims=True))
        in_use = finalists.feature("in use")[..., None]
        signs = odds, leads.clip(0, 4), leads.clip(-4, 0), first_odds, shares, in_use * (leads > 0), in_use * chances
        return np.stack(signs, -1, dtype=np.float32)
