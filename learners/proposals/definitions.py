"""Definitions from the documents or from a list, for concepts that have none."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from kg.curation.changes.additions import AddDefinition
from kg.documents.document import Document
from kg.documents.term_list import ListedTerm
from kg.model.change import Change
from kg.model.concept import IS_A
from kg.model.proposal import Alternative, Finding
from learners.names import key_of
from learners.proposals.signals import signals_of
from learners.proposals.source import LearningContext
from learners.worth.drafts import Draft, drafts
from learners.worth.model import LESSER

_MIN_ALTERNATIVE, _LISTED = 0.25, 0.9


class DefinitionSource:
    """Proposes the best sentence that defines a concept's label, and offers the next best."""

    def findings(self, context: LearningContext) -> Iterator[Finding]:
        ontology, corpus, style = context.ontology, context.corpus, context.style
        concepts = {
            ontology.label(iri): iri
            for key, term in corpus.terms.items()
            if (iri := ontology.owners.get(key))
            and any(at.document >= context.first_new_document for _, at in term.introductions)
            and key_of(ontology.label(iri)) == key
            and iri not in ontology.definitions
            and not context.is_imported(iri)
        }
        terms = {label: corpus.terms[key_of(label)] for label in concepts}
        parents = {
            label: list(map(ontology.label, sorted(ontology.targets(iri, IS_A)))) for label, iri in concepts.items()
        }

        def claim_for(label: str, draft: Draft) -> Change:
            return Change(
                AddDefinition(
                    concepts[label], style.definition(draft.text), style.language, corpus.citation(draft.location)
                )
            )

        for label, (best, *others) in drafts(terms, {}, parents, corpus, context.encoder, context.worth).items():
            claim, others = claim_for(label, best), [other for other in others if other.probability >= _MIN_ALTERNATIVE]
            yield Finding(
                claim,
                round(LESSER * best.probability, 4),
                "wording",
                tuple(corpus.quote(draft.location) for draft in (best, *others)),
                tuple(Alternative(claim_for(label, other), round(LESSER * other.probability, 4)) for other in others),
                signals=signals_of(claim, "definition", ontology.graph, place=best.probability),
            )


@dataclass(frozen=True)
class ListedDefinitionSource:
    """Proposes the definitions that a curator's list has for known concepts."""

    document: Document
    terms: Sequence[ListedTerm]

    def findings(self, context: LearningContext) -> Iterator[Finding]:
        ontology, unused = context.ontology, []
        for term in self.terms:
            if not term.definition or not (iri := ontology.owners.get(key_of(term.text))):
                continue
            if iri in ontology.definitions or context.is_imported(iri):
                unused += [term.text] * (ontology.definitions.get(iri) != term.definition)
                continue
            claim = Change(AddDefinition(iri, term.definition, context.style.language, term.references))
            quote = term.evidence_in(self.document)
            yield Finding(claim, _LISTED, "wording", (quote,), signals=signals_of(claim, "list", ontology.graph))
        if unused:
            examples = ", ".join(f"“{text}”" for text in unused[:3])
            context.progress.warn(
                f"Definitions that are left out, as the concept has one or is imported: {len(unused):,} ({examples})."
            )
