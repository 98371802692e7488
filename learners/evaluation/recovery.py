"""From documents to the queue: are removed leaves and synonyms proposed again, and do decisions help?"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from kg.curation.proposals.ranking import confidences
from kg.model.concept import IS_A, PART_OF, SYNONYM, Edge
from kg.model.proposal import Finding, Kind
from kg.model.signals import Signals
from kg.reasoning.hierarchy import HierarchyGraph
from learners.evaluation.figures import PAGE
from learners.knowledge.hiding import Hidden
from learners.knowledge.ontology import SAME_MEANING, Ontology, key_of
from learners.learning import LEAST_CONFIDENCE, findings_in
from learners.models import Models
from learners.studying import Study

DECISIONS = 200
HELD_OUT = "held-out half"  # of the concepts, on which no setting was chosen


@dataclass(frozen=True)
class Return:
    """What became of one removed name."""

    kind: Kind
    concept: str
    name: str
    finding: Finding | None
    is_right: bool
    is_offered: bool  # the right reading is the proposal or one of its alternatives
    is_true: bool  # right, or a new concept under a more distant ancestor


@dataclass(frozen=True)
class Recovery:
    queue: list[Finding]
    returns: list[Return]

    @classmethod
    def of(cls, study: Study, hidden: Hidden, seed: int) -> "Recovery":
        rest = hidden.rest_of(study.ontology)
        hierarchy = HierarchyGraph(rest.edges)

        def is_entailed(edge: Edge) -> bool:  # the reasoner knows what has been removed
            return edge.relation in (IS_A, PART_OF) and hierarchy.leads_up(edge.subject, edge.object)

        found = findings_in(Models.trained(study.material(rest), seed=seed), study.style, is_entailed)
        queue = [finding for finding in found if finding.confidence >= LEAST_CONFIDENCE]
        return cls(queue, _returns(queue, hidden, study.ontology, hierarchy))

    def figures(self, is_unseen: Callable[[str], bool]) -> dict[str, dict[str, float]]:
        groups = {"leaves": [Kind.CONCEPT], "synonyms": [Kind.SYNONYM], "all": list(Kind)}
        chosen = {name: [one for one in self.returns if one.kind in kinds] for name, kinds in groups.items()}
        chosen[HELD_OUT] = [one for one in self.returns if is_unseen(one.concept)]
        return {name: _figures(returns) for name, returns in chosen.items() if returns}

    def effect_of_decisions(self) -> dict[str, float] | None:
        """A simulated curator takes the queue from the top, and accepts just what was removed, in its right place."""
        if len(self.queue) < DECISIONS + PAGE:
            return None
        right = {id(one.finding) for one in self.returns if one.is_right}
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


def _returns(queue: Sequence[Finding], hidden: Hidden, ontology: Ontology, hierarchy: HierarchyGraph) -> list[Return]:
    by_name = {key_of(finding.claim.text): finding for finding in reversed(queue) if finding.claim.text}

    def returned(kind: Kind, concept: str, name: str, relation: str, right: set[str]) -> Return:
        if not (finding := by_name.get(key_of(name))):
            return Return(kind, concept, name, None, False, False, False)
        claims = [finding.claim, *(other.claim for other in finding.alternatives)]
        hits = [claim.relation == relation and claim.concepts[0] in right for claim in claims]
        above = kind is finding.claim.kind is Kind.CONCEPT and finding.claim.object in hierarchy.kinds_above(*right)
        return Return(kind, concept, name, finding, hits[0], any(hits), hits[0] or above)

    returns = [returned(Kind.SYNONYM, name.concept, name.text, SYNONYM, {name.concept}) for name in hidden.synonyms]
    for leaf in hidden.concepts:
        # The documents may call it by another of its names. The one that comes first in the queue counts.
        names = [name.text for name in ontology.names_of[leaf] if name.scope in SAME_MEANING]
        options = [returned(Kind.CONCEPT, leaf, name, IS_A, ontology.targets(leaf, IS_A)) for name in names]
        returns.append(max(options, key=lambda one: one.finding.confidence if one.finding else -1))
    return returns


def _figures(returns: Sequence[Return]) -> dict[str, float]:
    back = [one for one in returns if one.finding]
    shares = {
        "right_place": [one.is_right for one in back],
        "right_or_above": [one.is_true for one in back],
        "right_or_alternative": [one.is_offered for one in back],
    }
    return {"items": len(returns), "proposed": len(back) / len(returns)} | {
        name: sum(flags) / max(len(back), 1) for name, flags in shares.items()
    }
