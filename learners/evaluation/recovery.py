"""From documents to the queue: are removed leaves and synonyms proposed again, and do decisions help?"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from kg.curation.proposals.ranking import confidences
from kg.model.change import Kind
from kg.model.concept import IS_A, PART_OF, SYNONYM, Edge
from kg.model.proposal import Finding
from kg.model.signals import Signals
from kg.reasoning.hierarchy import HierarchyGraph
from learners.evaluation.metrics import PAGE
from learners.learning import least_confidence
from learners.models.holdout import Holdout
from learners.models.prediction import Predictor
from learners.models.training import train
from learners.names import key_of
from learners.ontology import SAME_MEANING, OntologyView
from learners.pipeline import Pipeline, run_sources

DECISIONS = 200
HELD_OUT = "held-out half"  # of the concepts, on which no setting was chosen


@dataclass(frozen=True)
class RecoveredName:
    """One held-out name, and the finding for it if there is one."""

    kind: Kind
    concept: str
    name: str
    finding: Finding | None
    is_right: bool
    is_offered: bool  # the right place is the proposal or one of its alternatives
    is_true: bool  # right, or a new concept under a more distant ancestor


@dataclass(frozen=True)
class Recovery:
    """The findings of an end-to-end run without some names, and what became of each of those."""

    queue: list[Finding]
    names: list[RecoveredName]

    @classmethod
    def of(cls, pipeline: Pipeline, holdout: Holdout, seed: int) -> "Recovery":
        rest = holdout.remainder(pipeline.ontology)
        hierarchy = HierarchyGraph(rest.edges)

        def is_entailed(edge: Edge) -> bool:  # the reasoner knows what has been removed
            return edge.relation in (IS_A, PART_OF) and hierarchy.leads_up(edge.subject, edge.object)

        inputs = pipeline.training_inputs(rest)
        predictor = Predictor(inputs, train(inputs, seed=seed))
        context = replace(
            pipeline.context(seed),
            patterns=None,
            ontology=rest,
            is_entailed=is_entailed,
            load_inputs=lambda: inputs,
            load_predictor=lambda: predictor,
        )
        least = least_confidence(findings := run_sources(context), len(inputs.corpus.digests))
        queue = [finding for finding in findings if finding.confidence >= least]
        return cls(queue, _recovered(queue, holdout, pipeline.ontology, hierarchy))

    def metrics(self, is_unseen: Callable[[str], bool]) -> dict[str, dict[str, float]]:
        groups = {"leaves": [Kind.CONCEPT], "synonyms": [Kind.SYNONYM], "all": list(Kind)}
        chosen = {name: [one for one in self.names if one.kind in kinds] for name, kinds in groups.items()}
        chosen[HELD_OUT] = [one for one in self.names if is_unseen(one.concept)]
        return {name: _metrics(names) for name, names in chosen.items() if names}

    def effect_of_decisions(self) -> dict[str, float] | None:
        """A simulated curator takes the queue from the top, and accepts just what was removed, in its right place."""
        if len(self.queue) < DECISIONS + PAGE:
            return None
        right = {id(one.finding) for one in self.names if one.is_right}
        waiting = [
            (Signals(f.confidence, list(f.signals), list(f.signals.values())), float(id(f) in right))
            for f in self.queue
        ]
        decided, waiting = waiting[:DECISIONS], waiting[DECISIONS:]
        renewed = confidences(decided, [signals for signals, _ in waiting])
        reordered = sorted(zip(renewed, (label for _, label in waiting), strict=True), key=lambda one: -one[0])
        return {
            "without": sum(label for _, label in waiting[:PAGE]) / PAGE,
            "with": sum(label for _, label in reordered[:PAGE]) / PAGE,
        }


def _recovered(
    queue: Sequence[Finding], holdout: Holdout, ontology: OntologyView, hierarchy: HierarchyGraph
) -> list[RecoveredName]:
    terms = [finding for finding in reversed(queue) if finding.claim.kind in (Kind.CONCEPT, Kind.SYNONYM)]
    # A variant comes as a synonym of the new concept that it was merged with.
    by_name = {key_of(one.text): finding for finding in terms for one in finding.claim.further(Kind.SYNONYM)}
    by_name |= {key_of(finding.claim.text or ""): finding for finding in terms}

    def recovered(kind: Kind, concept: str, name: str, relation: str, right: set[str]) -> RecoveredName:
        if not (finding := by_name.get(key_of(name))):
            return RecoveredName(kind, concept, name, None, False, False, False)
        claims = [finding.claim, *(other.claim for other in finding.alternatives)]
        hits = [
            claim.relation == relation and (claim.object if claim.kind is Kind.CONCEPT else claim.subject) in right
            for claim in claims
        ]
        above = kind is finding.claim.kind is Kind.CONCEPT and finding.claim.object in hierarchy.kinds_above(*right)
        return RecoveredName(kind, concept, name, finding, hits[0], any(hits), hits[0] or above)

    names = [recovered(Kind.SYNONYM, name.concept, name.text, SYNONYM, {name.concept}) for name in holdout.synonyms]
    for leaf in holdout.concepts:
        # The documents may call it by another of its names. The one that comes first in the queue counts.
        texts = [name.text for name in ontology.names_of[leaf] if name.scope in SAME_MEANING]
        options = [recovered(Kind.CONCEPT, leaf, name, IS_A, ontology.targets(leaf, IS_A)) for name in texts]
        names.append(max(options, key=lambda one: one.finding.confidence if one.finding else -1))
    return names


def _metrics(names: Sequence[RecoveredName]) -> dict[str, float]:
    back = [one for one in names if one.finding]
    shares = {
        "right_place": [one.is_right for one in back],
        "right_or_above": [one.is_true for one in back],
        "right_or_alternative": [one.is_offered for one in back],
    }
    return {"items": len(names), "proposed": len(back) / len(names)} | {
        name: sum(flags) / max(len(back), 1) for name, flags in shares.items()
    }
