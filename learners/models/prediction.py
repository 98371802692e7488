"""What the trained models predict for terms and for known concepts."""

from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from kg.model.concept import EXACT, IS_A, SYNONYM
from learners.features.similarity import Similarities, TermQuery
from learners.ml.arrays import Floats
from learners.models.placement import Placement, placements
from learners.models.trained import TrainedModels, TrainingInputs
from learners.names import bag_of, contradicts
from learners.relations.features import relation_pairs
from learners.synonyms import matching
from learners.synonyms.features import synonym_pairs

IsImported = Callable[[str], bool]  # An imported concept takes no synonym.
_MAX_SYNONYM_TARGETS, _MAX_PARENTS = 4, 8
_SYNONYM_ODDS = 0.35  # A phrase of a document is less often a synonym than ABI's training examples are.
_SPELLING_VARIANT = 0.98


class Attachment(NamedTuple):
    """One way to add a term to the ontology: as a synonym of a concept, or as its child."""

    relation: str  # SYNONYM or IS_A
    concept: str  # a placeholder for one that is only proposed, and empty for a root
    probability: float
    scope: str = EXACT


def can_be_kind_of(text: str, parent: str) -> bool:
    """By the wording: "instrument" is no kind of "musical instrument", nor "non-metal" of "metal"."""
    return not bag_of(text) <= bag_of(parent) and not contradicts(text, parent)


class Predictor:
    """Answers questions with the trained models. It trains nothing and saves nothing."""

    def __init__(self, inputs: TrainingInputs, models: TrainedModels) -> None:
        self.version, self.index = models.version, models.index
        self._inputs, self._models = inputs, models
        self._ontology, self._corpus = inputs.ontology, inputs.corpus

    def can_predict(self, relation: str) -> bool:
        """Whether a network had enough examples of SYNONYM, or of that one of RELATIONS."""
        if relation == SYNONYM:
            return self._models.synonyms is not None
        return self._models.relations is not None and self._models.relations.can_predict(relation)

    def likeness(self, texts: Sequence[str]) -> Floats:
        return self._models.likeness.scores(texts, self._inputs.encoder)

    def place_terms(self, texts: Sequence[str], definitions: Sequence[str] = ()) -> list[Placement]:
        """By the networks alone. A term without a definition here has that of the documents, if they give one."""
        queries = list(map(self._corpus.query_for, texts))
        for row, definition in enumerate(definitions):
            queries[row] = replace(queries[row], definition=definition or queries[row].definition)
        return self._place(queries)

    def place_concepts(self, iris: Sequence[str]) -> list[Placement]:
        """Where each concept's edges would lead if it lacked one, by the networks alone."""
        return self._place([self._corpus.query_for(self._ontology.label(iri)).of_concept(iri) for iri in iris])

    def spelling_variant(self, text: str, is_imported: IsImported) -> list[Attachment]:
        """The term as a synonym of the concept whose name it is in British or American spelling, if any."""
        concept = self._ontology.concept_spelt(text)
        return [Attachment(SYNONYM, concept, _SPELLING_VARIANT)] if concept and not is_imported(concept) else []

    def attachments(self, text: str, placement: Placement, is_imported: IsImported) -> list[Attachment]:
        """By the networks, the likeliest first, without those that the wording rules out."""
        label = self._ontology.label
        found = [
            Attachment(SYNONYM, concept, probability, placement.scope(concept))
            for concept, probability in placement.ranked(SYNONYM)[:_MAX_SYNONYM_TARGETS]
            if not contradicts(text, label(concept)) and not is_imported(concept)
        ]
        found += [
            Attachment(IS_A, parent, probability * (1 - placement.known))
            for parent, probability in placement.ranked(IS_A)[:_MAX_PARENTS]
            if can_be_kind_of(text, label(parent))
        ]
        return self.spelling_variant(text, is_imported) or sorted(found, key=lambda one: -one.probability)

    def concepts_named(self, phrases: Sequence[str]) -> dict[str, str]:
        """For each of some documents' phrases that is probably a synonym of a concept, that concept."""
        index, learner = self._models.index, self._models.synonyms
        return matching.concepts_named(index, learner, phrases, _SYNONYM_ODDS, self._inputs.progress) if learner else {}

    def duplicates(self, among: Container[str] | None = None) -> list[matching.DuplicatePair]:
        return matching.duplicates(self._models.index, self._models.synonyms, self._inputs.progress, among)

    def _place(self, queries: Sequence[TermQuery]) -> list[Placement]:
        return (
            list(self._inputs.progress.track(self._placements(queries), "Placing terms", len(queries)))
            if queries
            else []
        )

    def _placements(self, queries: Sequence[TermQuery]) -> Iterator[Placement]:
        models = self._models
        for batch in Similarities.in_batches(models.index, queries):
            yield from placements(relation_pairs(batch), synonym_pairs(batch), models.relations, models.synonyms)
