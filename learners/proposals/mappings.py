"""Mappings to the concepts of another ontology."""

from collections.abc import Container, Iterator
from dataclasses import dataclass

from kg.curation.changes.additions import AddMapping
from kg.errors import Hint, InputError
from kg.formats.closure import Closure
from kg.model.change import Change
from kg.model.concept import Facts
from kg.model.names import primary_language
from kg.model.proposal import Alternative, Finding
from learners.alignment.matcher import align
from learners.ontology import OntologyView
from learners.proposals.signals import signals_of
from learners.proposals.source import MAX_ALTERNATIVES, MIN_ALTERNATIVE, LearningContext


@dataclass(frozen=True)
class MappingSource:
    """Proposes for each concept its best match in the other ontology."""

    other: Closure

    def findings(self, context: LearningContext) -> Iterator[Finding]:
        theirs, facts = other_ontology(self.other, context.style.language, context.ontology.names_of)
        ours = context.ontology.without(facts.concepts)
        for match in align(ours, theirs, context.encoder, context.seed, context.progress):
            best, *others = (
                Alternative(Change(AddMapping(match.ours, iri, facts.concepts[iri])), round(probability, 4))
                for iri, probability in [(match.theirs, match.probability), *match.alternatives[:MAX_ALTERNATIVES]]
            )
            origin = "mapping by name" if match.shares_name else "mapping by meaning"
            offered = tuple(other for other in others if other.confidence >= MIN_ALTERNATIVE)
            signals = signals_of(best.claim, origin, ours.graph, place=match.probability)
            yield Finding(best.claim, best.confidence, "abi", alternatives=offered, signals=signals)


def other_ontology(other: Closure, language: str, ours: Container[str]) -> tuple[OntologyView, Facts]:
    """Without the concepts that it imports or has retired, or that are `ours` under the same IRI."""
    profile = other.profile()
    facts, wanted = other.facts(profile), primary_language(language)
    foreign = facts.retired.keys() | facts.imported | {iri for iri in facts.concepts if iri in ours}
    names = [name for name in facts.names if profile.language_of(name.language) == wanted]
    if not (names := [name for name in names if name.concept not in foreign]):
        file = other.source.path.name
        raise InputError(f"{file} has no concepts of its own with a name in “{language}”.", hint=Hint.LANGUAGE)
    return OntologyView.normalised(names, facts.edges, {d.concept: d.text for d in facts.definitions}), facts
