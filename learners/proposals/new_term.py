"""All that is known of a new term, and the finding that it becomes."""

from collections.abc import Container
from dataclasses import dataclass, field

from kg.curation.changes.additions import AddConcept, AddDefinition, AddRelation, AddSynonym
from kg.curation.changes.logical_definition import DefineLogically
from kg.model.change import Change, placeholder
from kg.model.concept import IS_A, PART_OF, SYNONYM
from kg.model.proposal import Alternative, Evidence, Finding
from learners.genus import genus_of, names_in
from learners.models.placement import Placement
from learners.models.prediction import Attachment
from learners.names import head_of, key_of
from learners.proposals.logical_definitions import has_genus
from learners.proposals.signals import signals_of
from learners.proposals.source import MAX_ALTERNATIVES, MIN_ALTERNATIVE, LearningContext
from learners.worth.model import (
    IN_A_THESAURUS,
    IN_AN_ONTOLOGY,
    SYNONYM_IN_AN_ONTOLOGY,
    UNDEFINED,
    UNINTRODUCED,
    Signals,
)

_MAX_WHOLES = 3
_MIN_WHOLE = 0.2  # the probability of the best, below which no whole is offered


@dataclass
class NewTerm:
    """The steps that read the documents fill it in, one after another."""

    text: str  # as the documents or the list have it
    label: str  # as the ontology would
    belongs: float = 1.0  # the probability that it belongs in the ontology as a concept of its own
    importance: float = 1.0
    signals: Signals = field(default_factory=dict)
    placement: Placement | None = None
    attachments: list[Attachment] = field(default_factory=list)  # the one to propose first
    descriptions: list[str] = field(default_factory=list)  # that may name its genus, the best first
    definition: str = ""  # in the ontology's style
    sureness: float = 0.0  # the probability that this is true
    references: tuple[str, ...] = ()
    synonyms: list[str] = field(default_factory=list)
    relations: list[tuple[str, str]] = field(default_factory=list)  # with their objects
    evidence: list[Evidence] = field(default_factory=list)
    confidence: float = 0.0
    parent: "NewTerm | None" = None  # if it goes under another new term

    @property
    def is_concept(self) -> bool:
        return bool(self.attachments) and self.attachments[0].relation == IS_A

    @property
    def worth(self) -> float:
        return self.belongs * self.importance

    def stated_genus(self, keys: Container[str]) -> str | None:
        """The key of what its definition says it is, unless that is a mere "sheet of" something."""
        genera = [name for name in names_in(self.definition, keys) if name.is_genus and name.standing == 1]
        is_partitive = f"{genus_of(self.definition)} of " in self.definition
        is_head = bool(genera) and head_of(genus_of(self.definition)) in genera[0].key.split()
        return genera[0].key if is_head and not is_partitive and genera[0].key != key_of(self.text) else None

    def probability(self, attachment: Attachment) -> float:
        """That it is right as it stands."""
        return attachment.probability * (self.belongs if attachment.relation == IS_A else 1)

    def score(self, attachment: Attachment, *, is_strict: bool) -> float:
        """Its place in the order of worth. A hierarchy is strict if each of its edges must be a true is-a."""
        is_introduced = self.signals.get("introduced") or self.signals.get("abbreviated")
        told = 1 if self.definition else UNDEFINED if is_introduced else UNINTRODUCED
        of_place, of_worth = IN_AN_ONTOLOGY if is_strict else IN_A_THESAURUS
        place, worth = float(attachment.probability**of_place), float((told * self.importance) ** of_worth)
        if attachment.relation == SYNONYM:
            return SYNONYM_IN_AN_ONTOLOGY * place if is_strict else worth * attachment.probability
        # The "distal femur" is a part of the femur, and no kind of it.
        as_part = self.placement.probabilities[PART_OF].get(attachment.concept, 0) if self.placement else 0
        return self.belongs * place * (1 - as_part) * worth

    def finding(self, context: LearningContext, origin: str) -> Finding:
        best, *others = self.attachments
        corpus, claim = context.corpus, self._claim(best, context)
        term, stated = corpus.terms.get(key_of(self.text)), corpus.relations_of(self.text).get(best[:2])
        quotes: dict[str, Evidence] = {}
        for one in (*self.evidence, *corpus.quotes(stated, term.support if term else None)):
            quotes.setdefault(one.quote, one)
        is_learnt = best.concept in context.ontology.names_of and context.predictor.can_predict(best.relation)
        embedding, documents = (
            context.encoder.encode([self.text], "Encoding terms")[0],
            term.support.documents if term else 1,
        )
        offered = [
            other
            for other in sorted(others, key=lambda other: -self.probability(other))
            if other.probability >= MIN_ALTERNATIVE
        ]
        return Finding(
            claim,
            round(self.confidence, 4),
            ("re-ddbn" if self.is_concept else "abi") if is_learnt else "wording",
            tuple(quotes.values()),
            tuple(
                Alternative(self._claim(other, context), round(min(self.probability(other), self.confidence), 4))
                for other in offered[:MAX_ALTERNATIVES]
            ),
            () if context.ontology.is_young else self._wholes(),
            signals_of(
                claim,
                f"{origin} {claim.kind}",
                context.ontology.graph,
                embedding,
                documents,
                worth=self.worth,
                place=best.probability,
            ),
        )

    def _wholes(self) -> tuple[tuple[str, float], ...]:
        if not (self.placement and self.is_concept) or PART_OF in dict(self.relations):
            return ()
        ranked = self.placement.ranked(PART_OF)[:_MAX_WHOLES]
        wholes = tuple((iri, round(p, 3)) for iri, p in ranked if iri != self.attachments[0].concept)
        return wholes if wholes and wholes[0][1] >= _MIN_WHOLE else ()

    def _claim(self, attachment: Attachment, context: LearningContext) -> Change:
        language = context.style.language
        if attachment.relation == SYNONYM:
            return Change(AddSynonym(attachment.concept, self.label, language, attachment.scope))
        new = placeholder(self.label, language)
        found = context.patterns and context.patterns.completion(self.label)
        if found and not (
            attachment.concept in context.ontology.names_of and has_genus(attachment.concept, found, context)
        ):
            found = None
        if found and context.patterns and context.patterns.is_taken(found.expression):
            found = None
        definition = self.definition or (found and found.definition)
        return Change(
            AddConcept(self.label, attachment.concept, language),
            *([AddDefinition(new, definition, language, self.references)] if definition else []),
            *(AddSynonym(new, text, language) for text in self.synonyms),
            *(AddRelation(new, relation, iri) for relation, iri in self.relations if iri != attachment.concept),
            *([DefineLogically(new, found.expression, text=found.text)] if found else []),
        )
