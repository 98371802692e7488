"""New concepts and synonyms. A term's likeliest attachment is proposed, and the next ones are its alternatives."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from kg.documents.document import Document
from kg.documents.term_list import ListedTerm
from kg.model.concept import IS_A, Edge
from kg.model.proposal import Finding
from learners.extraction.candidates import CandidateTerm
from learners.names import key_of
from learners.proposals.attaching import attach, fall_back, place, trust_genus, without_imported
from learners.proposals.edge_judging import EdgeJudge
from learners.proposals.nesting import Nesting, without_variants
from learners.proposals.new_term import NewTerm
from learners.proposals.shortlist import Shortlist
from learners.proposals.source import LearningContext
from learners.worth.abbreviations import abbreviation_case, importance_of
from learners.worth.drafts import drafts
from learners.worth.model import Case, Question, log_odds

_MIN_GENUS, _MIN_DEFINITION, _MIN_ADDITION = 0.1, 0.55, 0.8  # of a draft; and of what goes into a proposal
_MIN_IF_EMPHASISED = 0.3
_LISTED = 0.8  # the probability of the genus of a curator's definition, while the ontology has not taught better


class NewTermSource:
    """Proposes the documents' unknown terms as new concepts or as synonyms."""

    def findings(self, context: LearningContext) -> Iterator[Finding]:
        shortlist, style = context.once(Shortlist), context.style
        scored = [term for term in shortlist.terms if _has_new_quote(term.candidate, context)]
        terms = [
            NewTerm(one.text, style.name(style.in_number(one.text, one.term)), belongs, importance, signals)
            for one, signals, belongs, importance in scored
        ]
        _define(terms, context)
        place(terms, context)
        attach(terms, context)
        if scope := shortlist.scope:
            signals = [scope.of_novelty(term.signals, term.placement) for term in terms if term.placement]
            for term, is_new in zip(
                terms, shortlist.ask(Question.NEW, [one.candidate for one in scored], signals), strict=True
            ):
                term.belongs *= is_new
        for term in terms:
            trust_genus(term, context)
        terms = without_variants(without_imported(terms, context), context)
        _complete(terms, context)
        _set_confidences(
            terms, context.worth.probabilities(Question.ACCEPTED, [_as_case(term, context) for term in terms])
        )
        return (term.finding(context, "documents") for term in terms)


@dataclass(frozen=True)
class TermListSource:
    """Proposes each of a curator's terms as a new concept or as a synonym, and cites the list."""

    document: Document
    terms: Sequence[ListedTerm]

    def findings(self, context: LearningContext) -> list[Finding]:
        terms = [NewTerm(listed.text, context.style.name(listed.text)) for listed in self.terms]
        _define([term for term, listed in zip(terms, self.terms, strict=True) if not listed.definition], context)
        for term, listed in zip(terms, self.terms, strict=True):
            term.evidence.append(listed.evidence_in(self.document))
            if listed.definition:
                term.descriptions, term.definition, term.references = (
                    [listed.definition],
                    listed.definition,
                    listed.references,
                )
                term.sureness = _LISTED
        place(terms, context)
        attach(terms, context)
        for term in terms:
            _prefer_networks(term, context)
            trust_genus(term, context)
        _complete(terms, context)
        _set_confidences(terms, [term.probability(term.attachments[0]) for term in terms])
        return sorted((term.finding(context, "list") for term in terms), key=lambda finding: -finding.confidence)


def _has_new_quote(candidate: CandidateTerm, context: LearningContext) -> bool:
    """One more use of a term that has all its quotes changes too little to place it again."""
    supports = candidate.term.support, *context.corpus.relations_of(candidate.text).values()
    locations = [
        *(at for support in supports for at in support.locations),
        *(at for _, at in candidate.term.introductions),
    ]
    return any(at.document >= context.first_new_document for at in locations)


def _define(terms: Sequence[NewTerm], context: LearningContext) -> None:
    used = {term.text: found for term in terms if (found := context.corpus.terms.get(key_of(term.text)))}
    by_text = drafts(
        used, {term.text: term.worth for term in terms}, {}, context.corpus, context.encoder, context.worth
    )
    for term in (term for term in terms if term.text in used):
        own = by_text.get(term.text, [])
        # "A tabla is a drum" is no definition, but it names the genus.
        brief = [
            found.definition
            for found, _ in used[term.text].definitions
            if all(found.definition != one.text for one in own)
        ]
        term.descriptions = [*(draft.text for draft in own if draft.probability >= _MIN_GENUS), *brief][:3]
        # No text that the shipped model was trained on has its terms in bold.
        if own and own[0].probability >= (_MIN_IF_EMPHASISED if used[term.text].emphasised else _MIN_DEFINITION):
            term.sureness = max(own[0].probability, _MIN_DEFINITION)
            source = context.corpus.quote(own[0].location)
            term.definition, term.references = (
                context.style.definition(own[0].text),
                context.corpus.citation(own[0].location),
            )
            term.evidence.append(source)


def _prefer_networks(term: NewTerm, context: LearningContext) -> None:
    """They were calibrated on terms like a curator's, with the very parents that curators chose.

    The shipped model has its say where a network could not be trained, or a sentence states the relation.
    """
    if term.placement:
        predictor, stated = context.predictor, context.corpus.relations_of(term.text)
        others = [
            one
            for one in term.attachments
            if (not predictor.can_predict(one.relation) or one[:2] in stated)
            and (one.relation == IS_A or not context.is_imported(one.concept))
        ]
        ranked = sorted(
            [*predictor.attachments(term.text, term.placement, context.is_imported), *others],
            key=lambda one: one.probability,
        )
        term.attachments = sorted({one[:2]: one for one in ranked}.values(), key=lambda one: -one.probability)


def _complete(terms: Sequence[NewTerm], context: LearningContext) -> None:
    Nesting(terms, context).nest()
    fall_back(terms, context)
    concepts = {key_of(term.text): term for term in terms if term.is_concept}
    _add_abbreviations(concepts, context)
    if context.corpus.digests and (
        placements := {key: term.placement for key, term in concepts.items() if term.placement}
    ):
        judge = context.once(EdgeJudge)
        for one, probability in sorted(judge.of_terms(placements), key=lambda judged: -judged[1]):
            (_, relation, target), term = one.edge, concepts[one.edge.subject]
            parent = term.attachments[0].concept
            is_inherited = parent in context.ontology.names_of and any(
                context.is_entailed(Edge(parent, own, target)) for own in (relation, IS_A)
            )
            if probability >= _MIN_ADDITION and relation not in dict(term.relations) and not is_inherited:
                term.relations.append((relation, target))
                term.evidence += judge.quotes(one)[:1]


def _as_case(term: NewTerm, context: LearningContext) -> Case:
    """The score is its only signal, so that the confidence rises with the score."""
    best = term.attachments[0]
    target = (
        context.ontology.label(best.concept)
        if best.concept in context.ontology.names_of
        else term.parent.text
        if term.parent
        else ""
    )
    is_strict = not (context.style.is_thesaurus or context.ontology.is_young)
    score = log_odds(term.score(best, is_strict=is_strict))
    signals = {"score, in an ontology": score, "ontology": 1.0} if is_strict else {"score": score}
    return Case(term.text, target, signals, best.relation)


def _set_confidences(terms: Sequence[NewTerm], confidences: Sequence[float]) -> None:
    """A term cannot be right unless the new ones above it are, so they are at least as sure."""
    for term, confidence in zip(terms, confidences, strict=True):
        above: NewTerm | None = term
        while above and above.confidence < confidence:
            above.confidence, above = confidence, above.parent


def _add_abbreviations(concepts: Mapping[str, NewTerm], context: LearningContext) -> None:
    corpus = context.corpus
    meant = {short: max(forms, key=lambda key: forms[key].documents) for short, forms in corpus.short_forms.items()}
    meant = {short: key for short, key in meant.items() if key in concepts and short not in context.known_names}
    cases = [
        abbreviation_case(short, concepts[key].text, corpus.short_forms[short][key].documents, corpus)
        for short, key in meant.items()
    ]
    judged = zip(meant.items(), cases, context.worth.probabilities(Question.ABBREVIATION, cases), strict=True)
    for (short, key), case, probability in judged:
        # An author who defines a term along with its short form means that to be used.
        is_established = probability >= _MIN_ADDITION and importance_of(case) > 1 / 2
        is_established |= probability >= 1 / 2 and bool(concepts[key].definition and corpus.terms[key].emphasised)
        if is_established and key_of(short) not in map(key_of, concepts[key].synonyms):
            concepts[key].synonyms.append(short)
