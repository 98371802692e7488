"""Is-a, part-of and association edges that are missing between known concepts."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from kg.curation.changes.additions import AddRelation
from kg.model.change import Change
from kg.model.concept import IS_A, PART_OF, RELATED_TO, Edge
from kg.model.proposal import Alternative, Finding
from learners.extraction.corpus import RelationSupport, Support
from learners.ml.arrays import Floats
from learners.models.placement import Placement
from learners.models.prediction import Predictor
from learners.names import bag_of, contradicts
from learners.ontology import RELATIONS, ConceptGraph, OntologyView, relation_type
from learners.proposals.signals import signals_of
from learners.proposals.source import LearningContext

_PRIOR_MISSING = 0.1  # Re-DDBN says where an edge would lead if the concept lacked one. Most lack none.
_PLAUSIBLE = 0.05
_MIN_SIMILARITY, _MAX_RELATIONS = 0.25, 3  # for offering a named relation


class EdgeSource:
    """Proposes the likeliest relation between two concepts that share a sentence."""

    def findings(self, context: LearningContext) -> Iterator[Finding]:
        return _most_specific(list(_all_edges(context)), context.ontology.graph)


def _all_edges(context: LearningContext) -> Iterator[Finding]:
    corpus, ontology, predictor = context.corpus, context.ontology, context.predictor
    partners, precision = _partners(context), _extraction_precision(context)
    named_relations = _NamedRelations(ontology, predictor.label_embeddings())
    for (subject, others), placement in zip(partners.items(), predictor.place_concepts(list(partners)), strict=True):
        of_subject = corpus.concept_relations.get(subject, {})
        for other, shared in others.items():
            extracted = {key: support for key, support in of_subject.items() if key[1] == other}
            scores = _scores(placement, other, extracted, precision, predictor)
            best = max(scores, key=scores.__getitem__)
            named = [(r != RELATED_TO, s.probability, r) for (r, _), s in extracted.items() if relation_type(r) == best]
            edge, probability = Edge(subject, max(named)[-1] if named else best, other), scores[best]
            if not probability or _is_ruled_out(edge, ontology) or _is_redundant(edge, context):
                continue
            support, claim = extracted.get(edge[1:]), Change(AddRelation(*edge))
            origin = "stated edge" if support else "likely edge"
            yield Finding(
                claim,
                round(probability, 4),
                "re-ddbn" if predictor.can_predict(best) else "wording",
                corpus.quotes(support, shared),
                named_relations.alternatives(edge, probability) if best == RELATED_TO else (),
                signals=signals_of(claim, origin, ontology.graph, None, shared.documents, place=probability),
            )


def _scores(
    placement: Placement, other: str, extracted: RelationSupport, precision: dict[str, float], predictor: Predictor
) -> dict[str, float]:
    """The probability of each of RELATIONS. A concept may lack several edges, so its partners do not compete."""
    prior = {relation: {other: own.get(other, 0) * _PRIOR_MISSING} for relation, own in placement.probabilities.items()}
    posterior = predictor.with_evidence(Placement(prior), extracted)
    scores = {relation: posterior.probabilities[relation][other] for relation in RELATIONS}
    for relation, support in ((relation_type(stated), support) for (stated, _), support in extracted.items()):
        # All wrong extractions are among those that the ontology lacks, so discount twice unless Re-DDBN agrees.
        is_plausible = placement.probabilities[relation].get(other, 0) >= _PLAUSIBLE
        by_itself = support.probability * precision[relation] ** (1 if is_plausible else 2)
        scores[relation] += by_itself * (1 - scores[relation])
    return scores


def _extraction_precision(context: LearningContext) -> dict[str, float]:
    """For each of RELATIONS, the share of the relations extracted between known concepts that the ontology entails."""
    stated, confirmed, known = Counter[str](), Counter[str](), context.ontology.names_of
    for subject, extracted in context.corpus.concept_relations.items():
        for relation, target in (key for key in extracted if subject in known and key[1] in known):
            stated[relation_type(relation)] += 1
            confirmed[relation_type(relation)] += context.is_entailed(Edge(subject, relation, target))
    return {relation: (confirmed[relation] + 3) / (stated[relation] + 4) for relation in RELATIONS}


def _partners(context: LearningContext) -> dict[str, dict[str, Support]]:
    """For each concept, those that it shares sentences with, of which one is in a new document."""
    corpus, known, since = context.corpus, context.ontology.names_of, context.first_new_document
    min_documents = 1 if corpus.is_small else 2
    stated = {(subject, other) for subject, extracted in corpus.concept_relations.items() for _, other in extracted}
    partners: dict[str, dict[str, Support]] = defaultdict(dict)
    for pair, shared in corpus.concept_pairs.items():
        for one, other in (pair, pair[::-1]):
            if (shared.documents >= min_documents or (one, other) in stated) and shared.last_document >= since:
                partners[one][other] = shared
    for one, other in sorted(stated):  # "a small cymbal" names no concept, yet speaks of one
        support = next(s for (_, own), s in corpus.concept_relations[one].items() if own == other)
        if support.last_document >= since:
            partners[one].setdefault(other, support)
    return {one: {o: s for o, s in others.items() if o in known} for one, others in partners.items() if one in known}


def _is_ruled_out(edge: Edge, ontology: OntologyView) -> bool:
    """A concept is no kind of its opposite, nor of one whose label only adds words to its own."""
    subject, target = map(ontology.label, (edge.subject, edge.object))
    return edge.relation == IS_A and (contradicts(subject, target) or bag_of(subject) < bag_of(target))


def _is_redundant(edge: Edge, context: LearningContext) -> bool:
    """Whether the two are linked already, in any way and at any distance that leaves nothing to add."""
    ends = edge.subject, edge.object
    ways = [Edge(one, relation, other) for one, other in (ends, ends[::-1]) for relation in (IS_A, PART_OF)]
    if any(map(context.is_entailed, [edge, *ways])):
        return True
    ontology, graph = context.ontology, context.ontology.graph
    for one, other in (ends, ends[::-1]):
        # An association may be inherited, or be stated with a more specific concept.
        kinds = [one, *graph.above(one)] if relation_type(edge.relation) == RELATED_TO else [one]
        associates = {associate for kind in kinds for associate in ontology.targets(kind, RELATED_TO)}
        if other in associates or any(other in graph.above(associate) for associate in associates):
            return True
    return False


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
