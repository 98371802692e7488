"""New concepts and synonyms. A term's likeliest attachment is proposed, and the next ones are its alternatives."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from kg.curation.changes.additions import AddConcept, AddSynonym
from kg.documents.document import Document
from kg.model.change import Change
from kg.model.concept import IS_A
from kg.model.proposal import Alternative, Evidence, Finding
from learners.extraction.candidates import CandidateTerm
from learners.models.prediction import Attachment, TermPrediction
from learners.names import key_of
from learners.proposals.signals import signals_of
from learners.proposals.source import MAX_ALTERNATIVES, MIN_ALTERNATIVE, LabelStyle, LearningContext

_MAX_WHOLES = 3
_MIN_WHOLE = 0.2  # the probability of the best, below which no whole is offered


class NewTermSource:
    """Proposes the documents' unknown terms as new concepts or as synonyms."""

    def findings(self, context: LearningContext) -> Iterator[Finding]:
        candidates = [candidate for candidate in context.candidates if _has_new_quote(candidate, context)]
        for prediction in context.predictor.predict_candidates(candidates, context.is_imported):
            yield _finding(prediction, context, "documents")


@dataclass(frozen=True)
class TermListSource:
    """Proposes each of a curator's terms as a new concept or as a synonym, and cites the list."""

    document: Document
    terms: Sequence[str]

    def findings(self, context: LearningContext) -> list[Finding]:
        name, digest = self.document.name, self.document.digest
        found = [
            _finding(one, context, "list", Evidence(name, digest, one.text, ((0, len(one.text)),)))
            for one in context.predictor.predict_listed(self.terms, context.is_imported)
        ]
        return sorted(found, key=lambda finding: -finding.confidence)


def _has_new_quote(candidate: CandidateTerm, context: LearningContext) -> bool:
    """One more use of a term that has all its quotes changes too little to place it again."""
    supports = candidate.term.support, *context.corpus.relations_of(candidate.text).values()
    return any(at.document >= context.first_new_document for support in supports for at in support.locations)


def _finding(prediction: TermPrediction, context: LearningContext, origin: str, *evidence: Evidence) -> Finding:
    text, termhood, (best, *others), wholes = prediction
    corpus, claim = context.corpus, _claim(text, best, context.style)
    term, stated = corpus.terms.get(key_of(text)), corpus.relations_of(text).get((best.relation, best.concept))
    is_concept = best.relation == IS_A
    network = "re-ddbn" if is_concept else "abi"
    wholes = [(whole, round(probability, 3)) for whole, probability in wholes[:_MAX_WHOLES] if whole != best.concept]
    embedding = context.encoder.encode([text], "Encoding terms")[0]
    documents, graph = term.support.documents if term else 1, context.ontology.graph
    return Finding(
        claim,
        round(termhood * best.probability, 4),
        network if context.predictor.can_predict(best.relation) else "wording",
        (*corpus.quotes(stated, term.support if term else None), *evidence),
        tuple(
            Alternative(_claim(text, other, context.style), round(termhood * other.probability, 4))
            for other in others[:MAX_ALTERNATIVES]
            if other.probability >= MIN_ALTERNATIVE
        ),
        tuple(wholes) if is_concept and wholes and wholes[0][1] >= _MIN_WHOLE else (),
        signals_of(
            claim, f"{origin} {claim.kind}", graph, embedding, documents, worth=termhood, place=best.probability
        ),
    )


def _claim(text: str, attachment: Attachment, style: LabelStyle) -> Change:
    if attachment.relation == IS_A:
        return Change(AddConcept(style.name(text), attachment.concept, style.language))
    return Change(AddSynonym(attachment.concept, style.name(text), style.language, attachment.scope))
