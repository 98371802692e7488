"""What the trained models predict for terms and for known concepts."""

from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from math import exp
from typing import NamedTuple

from scipy.special import expit

from kg.model.concept import EXACT, IS_A, PART_OF, SYNONYM
from learners.extraction.candidates import CandidateTerm
from learners.extraction.corpus import RelationSupport
from learners.features.heads import HeadWordPrior
from learners.features.similarity import Similarities, TermQuery
from learners.ml.arrays import Floats, with_odds
from learners.models.evidence import with_evidence
from learners.models.placement import Placement, placements
from learners.models.termhood import TermhoodFeatures
from learners.models.trained import TrainedModels, TrainingInputs
from learners.names import bag_of, contradicts
from learners.relations.features import relation_pairs
from learners.synonyms import matching
from learners.synonyms.features import synonym_pairs

IsImported = Callable[[str], bool]  # An imported concept takes no synonym.
_MAX_SYNONYM_TARGETS, _MAX_PARENTS = 4, 8
_SYNONYM_ODDS = 0.35  # A phrase of a document is less often a synonym than ABI's training examples are.
_STATED_SHARE = 0.4  # of a stated relation's weight raises the termhood too: authors explain the terms that matter
_SPELLING_VARIANT = 0.98
_RECURRING = 3  # documents, from which a term that ends in a concept's name is placed whatever its usage score
_MAX_TERMHOOD_FLOOR = 0.5  # of frequent phrases that end in a name, about half are more than a passing description
_FALLBACK = 0.02  # the probability of the nearest concept as a parent, when the models predict none


class Attachment(NamedTuple):
    """One way to add a term to the ontology: as a synonym of a concept, or as its child."""

    relation: str  # SYNONYM or IS_A
    concept: str
    probability: float  # given that the term belongs in the ontology
    scope: str = EXACT


class TermPrediction(NamedTuple):
    """Whether a term belongs in the ontology, and where."""

    text: str
    termhood: float
    attachments: list[Attachment]  # at least one, the likeliest first
    wholes: list[tuple[str, float]]  # the concepts that it may be part of, the likeliest first


class Predictor:
    """Answers questions with the trained models. It trains nothing and saves nothing."""

    def __init__(self, inputs: TrainingInputs, models: TrainedModels) -> None:
        self.version = models.version
        self._inputs, self._models = inputs, models
        self._ontology, self._corpus = inputs.ontology, inputs.corpus
        self._heads = HeadWordPrior(inputs.ontology)

    def can_predict(self, relation: str) -> bool:
        """Whether a network had enough examples of SYNONYM, or of that one of RELATIONS."""
        if relation == SYNONYM:
            return self._models.synonyms is not None
        return self._models.relations is not None and self._models.relations.can_predict(relation)

    def predict_candidates(
        self, candidates: Sequence[CandidateTerm], is_imported: IsImported
    ) -> Iterator[TermPrediction]:
        """For those phrases of the documents that may be terms, and that can be attached somewhere."""
        promising = self.promising(candidates)
        placed = self.place_terms([candidate.text for candidate, _ in promising])
        for (candidate, score), plain in zip(promising, placed, strict=True):
            text, extracted = candidate.text, self._corpus.relations_of(candidate.text)
            placement = self._with_head_word(text, self.with_evidence(plain, extracted), extracted)
            if not (attachments := self.attachments(text, placement, is_imported)):
                continue
            vagueness, best = self._termhood_features.vagueness(candidate), attachments[0]
            log_odds = self._models.termhood.log_odds(score, plain, vagueness)
            if stated := extracted.get((best.relation, best.concept)):
                log_odds += _STATED_SHARE * stated.probability * self._models.evidence_weights[best.relation].named
            else:
                attachments = list(map(_with_document_prior, attachments))
            termhood = float(expit(log_odds))
            if best.relation == IS_A and self._heads.suffix_concept(text):
                termhood = max(termhood, _termhood_floor(candidate, vagueness))
            yield TermPrediction(text, termhood, attachments, placement.ranked(PART_OF))

    def predict_listed(self, texts: Sequence[str], is_imported: IsImported) -> Iterator[TermPrediction]:
        """For each of the terms that a curator has chosen, so that only their place is in doubt."""
        for text, plain in zip(texts, self.place_terms(texts), strict=True):
            placement = self.with_evidence(plain, self._corpus.relations_of(text))
            attachments = self.attachments(text, placement, is_imported)
            fallback = [Attachment(IS_A, placement.nearest, _FALLBACK)]
            yield TermPrediction(text, 1.0, attachments or fallback, placement.ranked(PART_OF))

    def promising(self, candidates: Sequence[CandidateTerm]) -> list[tuple[CandidateTerm, float]]:
        """The candidates that are worth placing, each with its usage score."""
        termhood = self._models.termhood
        scored = zip(candidates, termhood.usage_scores(candidates, self._termhood_features).tolist(), strict=True)
        return [
            (candidate, score)
            for candidate, score in scored
            if termhood.is_promising(candidate, score)
            or (candidate.term.support.documents >= _RECURRING and self._heads.suffix_concept(candidate.text))
        ]

    def place_terms(self, texts: Sequence[str]) -> list[Placement]:
        """By the networks alone."""
        return self._place([(text, None) for text in texts])

    def place_concepts(self, iris: Sequence[str]) -> list[Placement]:
        """Where each concept's edges would lead if it lacked one, by the networks alone."""
        return self._place([(self._ontology.label(iri), iri) for iri in iris])

    def with_evidence(self, placement: Placement, extracted: RelationSupport) -> Placement:
        return with_evidence(placement, extracted, self._models.evidence_weights, self._ontology.graph)

    def attachments(self, text: str, placement: Placement, is_imported: IsImported) -> list[Attachment]:
        """The likeliest first, without those that the wording rules out."""
        label = self._ontology.label
        if (concept := self._ontology.concept_spelt(text)) and not is_imported(concept):
            return [Attachment(SYNONYM, concept, _SPELLING_VARIANT)]
        found = [
            Attachment(SYNONYM, concept, probability, placement.scope(concept))
            for concept, probability in placement.ranked(SYNONYM)[:_MAX_SYNONYM_TARGETS]
            if not contradicts(text, label(concept)) and not is_imported(concept)
        ]
        found += [
            Attachment(IS_A, parent, probability * (1 - placement.known))
            for parent, probability in placement.ranked(IS_A)[:_MAX_PARENTS]
            # "Instrument" is no kind of "musical instrument".
            if not bag_of(text) < bag_of(label(parent)) and not contradicts(text, label(parent))
        ]
        return sorted(found, key=lambda attachment: -attachment.probability)

    def concepts_named(self, phrases: Sequence[str]) -> dict[str, str]:
        """For each of some documents' phrases that is probably a synonym of a concept, that concept."""
        index, learner = self._models.index, self._models.synonyms
        return matching.concepts_named(index, learner, phrases, _SYNONYM_ODDS, self._inputs.progress) if learner else {}

    def duplicates(self, among: Container[str] | None = None) -> list[matching.DuplicatePair]:
        return matching.duplicates(self._models.index, self._models.synonyms, self._inputs.progress, among)

    def label_embeddings(self) -> Floats:
        """A row for each concept of the ontology's graph. Synonyms lie close together."""
        return self._models.index.label_embeddings

    @cached_property
    def _termhood_features(self) -> TermhoodFeatures:
        return TermhoodFeatures(self._corpus, self._models.index, self._inputs.encoder)

    def _place(self, terms: Sequence[tuple[str, str | None]]) -> list[Placement]:
        models = self._models
        if new := [term for term in dict.fromkeys(terms) if term not in models.placements]:
            found = self._placements([TermQuery(text, iri, self._corpus.cooccurrences_of(text)) for text, iri in new])
            tracked = self._inputs.progress.track(found, "Placing terms", len(new))
            models.placements.update(zip(new, tracked, strict=True))
        return [models.placements[term] for term in terms]

    def _placements(self, queries: Sequence[TermQuery]) -> Iterator[Placement]:
        models = self._models
        for batch in Similarities.in_batches(models.index, queries):
            yield from placements(relation_pairs(batch), synonym_pairs(batch), models.relations, models.synonyms)

    def _with_head_word(self, text: str, placement: Placement, extracted: RelationSupport) -> Placement:
        """Re-DDBN is trained on terms that have a parent. Many of a document's have none, or only a general one."""
        stated = {iri for relation, iri in extracted if relation == IS_A}
        parents = self._heads.reweighted(text, placement.probabilities[IS_A], stated)
        return replace(placement, probabilities=placement.probabilities | {IS_A: parents})


def _with_document_prior(attachment: Attachment) -> Attachment:
    factor = _SYNONYM_ODDS if attachment.relation == SYNONYM else 1
    return attachment._replace(probability=with_odds(attachment.probability, factor))


def _termhood_floor(candidate: CandidateTerm, vagueness: float) -> float:
    """A term that ends in a concept's name lies in the ontology's field, however unlike its names it looks."""
    documents = candidate.term.support.documents
    return _MAX_TERMHOOD_FLOOR * documents / (documents + 2) * exp(-vagueness / 2)
