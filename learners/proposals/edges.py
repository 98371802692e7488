"""Is-a, part-of and association edges that are missing between known concepts."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from kg.curation.changes.additions import AddRelation
from kg.model.change import Change
from kg.model.concept import RELATED_TO, Edge
from kg.model.proposal import Alternative, Finding
from learners.ml.arrays import Floats
from learners.ontology import RELATIONS, ConceptGraph, OntologyView, relation_type
from learners.proposals.edge_judging import EdgeJudge, Judged
from learners.proposals.signals import signals_of
from learners.proposals.source import MAX_ALTERNATIVES, MIN_ALTERNATIVE, LearningContext

_MIN_SIMILARITY, _MAX_RELATIONS = 0.25, 3  # for offering a named relation


class EdgeSource:
    """Proposes the likeliest relation between two concepts that share a sentence."""

    def findings(self, context: LearningContext) -> Iterator[Finding]:
        return _most_specific(list(_all_edges(context)), context.ontology.graph) if context.ontology.names else iter(())


def _all_edges(context: LearningContext) -> Iterator[Finding]:
    ontology, judge = context.ontology, context.once(EdgeJudge)
    named_relations = _NamedRelations(ontology, context.predictor.index.label_embeddings)
    by_pair: dict[frozenset[str], list[Judged]] = defaultdict(list)
    for one, probability in sorted(judge.between_concepts(), key=lambda judged: -judged[1]):
        by_pair[frozenset(one.edge.ends)].append((one, probability))
    for (best, probability), *others in by_pair.values():
        claim, origin = Change(AddRelation(*best.edge)), "stated edge" if best.stated else "likely edge"
        offered = [
            Alternative(Change(AddRelation(*one.edge)), round(p, 4)) for one, p in others if p >= MIN_ALTERNATIVE
        ]
        offered += named_relations.alternatives(best.edge, probability) if claim.is_association else ()
        distinct = {other.claim.key: other for other in reversed(offered) if other.claim.key != claim.key}
        is_learnt = best.distant is not None or context.predictor.can_predict(relation_type(best.edge.relation))
        documents = best.together.support.documents if best.together else 1
        yield Finding(
            claim,
            round(probability, 4),
            "re-ddbn" if is_learnt else "wording",
            judge.quotes(best),
            tuple(reversed(distinct.values()))[:MAX_ALTERNATIVES],
            signals=signals_of(claim, origin, ontology.graph, None, documents, place=probability),
        )


def _most_specific(findings: list[Finding], graph: ConceptGraph) -> Iterator[Finding]:
    """An edge is left out if another, nearly as confident, would imply it."""
    confidences = {finding.claim.edge: finding.confidence for finding in findings}
    implied: dict[Edge, float] = defaultdict(float)
    for (subject, relation, target), confidence in confidences.items():
        for above in graph.above(target):
            implied[Edge(subject, relation, above)] = max(implied[Edge(subject, relation, above)], confidence)
    for finding in findings:
        edge = finding.claim.edge
        inherited = (edge._replace(subject=above) for above in graph.above(edge.subject))
        implying = max([implied[edge], *(confidences.get(other, 0.0) for other in inherited)])
        if implying < 0.7 * finding.confidence:
            yield finding


class _NamedRelations:
    """The ontology's own kinds of association, such as "made of", each known by the pairs that it joins."""

    def __init__(self, ontology: OntologyView, embeddings: Floats) -> None:
        self._numbers, self._embeddings = ontology.graph.numbers, embeddings
        ends: dict[str, list[tuple[int, int]]] = defaultdict(list)
        for subject, relation, target in ontology.edges:
            if relation not in RELATIONS:
                ends[relation].append((self._numbers[subject], self._numbers[target]))
        self._ends = {relation: embeddings[np.array(pairs)] for relation, pairs in ends.items()}

    def alternatives(self, edge: Edge, probability: float) -> tuple[Alternative, ...]:
        """The relations that join pairs like this one, in either direction."""
        fits = {}
        for one, other in ((edge.subject, edge.object), (edge.object, edge.subject)):
            pair = self._embeddings[[self._numbers[one], self._numbers[other]]]
            for relation, ends in self._ends.items():
                similarity = np.einsum("ned,ed->ne", ends, pair).min(1)  # both ends must suit
                if similarity.max() >= _MIN_SIMILARITY:
                    fits[Edge(one, relation, other)] = float(np.exp(10 * similarity).sum())
        best = [own for own in sorted(fits, key=lambda own: -fits[own]) if own != edge][:_MAX_RELATIONS]
        total = sum(fits.values())
        offered = [Alternative(Change(AddRelation(*own)), round(probability * fits[own] / total, 4)) for own in best]
        unnamed = Alternative(Change(AddRelation(*edge._replace(relation=RELATED_TO))), round(probability, 4))
        return (*offered, unnamed) if edge.relation != RELATED_TO else tuple(offered)
