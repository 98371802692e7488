"""Judging the edges that the documents suggest, between concepts and for new terms."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import islice

from kg.model.concept import IS_A, PART_OF, RELATED_TO, Edge
from kg.model.proposal import Evidence
from learners.extraction.mention_pairs import MentionPairs
from learners.models.distant import distant_probabilities
from learners.models.placement import Placement
from learners.models.prediction import can_be_kind_of
from learners.ontology import relation_type
from learners.proposals.shortlist import Shortlist
from learners.proposals.source import LearningContext
from learners.worth.edges import EdgeSignals, SuggestedEdge, suggested_edges
from learners.worth.model import LESSER, MINOR, Case, Question

Judged = tuple[SuggestedEdge, float]
_MOST_PLACED = 4000  # concepts, those with most partners
_LIKELY, _PLAIN = 0.5, 0.7  # the latter for "X is part of Y.", which is too rare in real texts to be learnt
_MOST_JUDGED = 1500  # of each of the two: between concepts, and for new terms


class EdgeJudge:
    """The edges that the documents suggest, from a concept or from one of their unknown terms to a concept."""

    def __init__(self, context: LearningContext) -> None:
        self._context, corpus, index = context, context.corpus, context.predictor.index
        self._terms = {term.candidate.key: term.candidate.text for term in context.once(Shortlist).terms}
        # Where associations have names, one without a name is of little use.
        self._names_associations = bool(context.relation_names) and not (
            context.ontology.is_young or any(edge.relation == RELATED_TO for edge in context.ontology.edges)
        )
        found = MentionPairs(corpus, self._terms)
        distant = distant_probabilities(found, self._terms, corpus, index, context.seed, context.progress)
        self._signals = EdgeSignals(index, corpus, found, is_thesaurus=context.style.is_thesaurus)
        paired = Counter(subject for subject, _ in found.pairs) + Counter(corpus.concept_relations.keys())
        own = (
            iri for iri, _ in paired.most_common() if iri in context.ontology.names_of and not context.is_imported(iri)
        )
        subjects = list(islice(own, _MOST_PLACED))
        self._placements = dict(zip(subjects, context.predictor.place_concepts(subjects), strict=True))
        suggested = suggested_edges(found, distant, self._placements, corpus, context.relation_names)
        self._suggested = sorted(suggested, key=lambda one: -one.promise)

    def between_concepts(self) -> list[Judged]:
        context, ontology = self._context, self._context.ontology

        def is_wanted(one: SuggestedEdge) -> bool:
            subject, relation, target = one.edge
            if subject not in self._placements:
                return False
            if relation == IS_A and not can_be_kind_of(ontology.label(subject), ontology.label(target)):
                return False
            is_useless = relation == RELATED_TO and self._names_associations and not one.stated
            return not is_useless and self._is_new(one) and not _is_redundant(one.edge, context)

        # Curators have thought about both concepts, so a mere guess is mostly wrong.
        judged = self._judged(self._most_promising(is_wanted), self._placements)
        judged = [(one, max(p, _PLAIN) if one.is_plain else p) for one, p in judged]
        return [(one, p) for one, p in judged if p >= _LIKELY or one.is_said or one.edge.relation == RELATED_TO]

    def of_terms(self, placements: Mapping[str, Placement]) -> list[Judged]:
        """Part-of and the ontology's own relations, for the terms with these keys."""
        return self._judged(
            self._most_promising(
                lambda one: one.edge.subject in placements and one.edge.relation not in (IS_A, RELATED_TO)
            ),
            placements,
        )

    def quotes(self, one: SuggestedEdge) -> tuple[Evidence, ...]:
        return self._context.corpus.quotes(one.stated, one.together.support if one.together else None)

    def _is_new(self, one: SuggestedEdge) -> bool:
        supports = one.stated, one.together.support if one.together else None
        return any(support and support.last_document >= self._context.first_new_document for support in supports)

    def _most_promising(self, is_wanted: Callable[[SuggestedEdge], bool]) -> list[SuggestedEdge]:
        known = self._context.ontology.names_of
        return list(
            islice((one for one in self._suggested if one.edge.object in known and is_wanted(one)), _MOST_JUDGED)
        )

    def _judged(self, chosen: Sequence[SuggestedEdge], placements: Mapping[str, Placement]) -> list[Judged]:
        context, label, judged = self._context, self._context.ontology.label, list[Judged]()
        for question in (Question.EDGE, Question.ASSOCIATION):
            own = [one for one in chosen if (one.edge.relation == RELATED_TO) == (question is Question.ASSOCIATION)]
            cases = []
            for one in own:
                subject, relation, target = one.edge
                name, verb = self._terms.get(subject) or label(subject), context.relation_names.get(relation, relation)
                signals = self._signals.of(one, name, placements[subject])
                cases.append(Case(name, f"{verb}: {label(target)}", signals, self.quotes(one)[0].quote))
            worth = 1 if question is Question.EDGE else MINOR if self._names_associations else LESSER
            judged += zip(own, (worth * p for p in context.worth.probabilities(question, cases)), strict=True)
        return judged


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
