"""Logical definitions by the ontology's own patterns, for concepts that lack one."""

from collections.abc import Iterator

from kg.curation.changes.logical_definition import DefineLogically
from kg.model.axioms import conjuncts
from kg.model.change import Change
from kg.model.concept import IS_A, Edge
from kg.model.proposal import Finding
from kg.suggesting.patterns import Completion
from learners.proposals.signals import signals_of
from learners.proposals.source import LearningContext

_WORTH = 0.5  # beside what the documents bring, since a reasoner gains from it and a reader does not


class LogicalDefinitionSource:
    """Proposes one where the label fits a pattern, and the concept is a kind of the pattern's genus already."""

    def findings(self, context: LearningContext) -> Iterator[Finding]:
        for iri, found in context.patterns.undefined() if context.patterns else ():
            if has_genus(iri, found, context):
                claim = Change(DefineLogically(iri, found.expression, text=found.text))
                signals = signals_of(claim, "pattern", context.ontology.graph, place=found.confidence)
                yield Finding(claim, round(_WORTH * found.confidence, 4), "patterns", signals=signals)


def has_genus(iri: str, found: Completion, context: LearningContext) -> bool:
    genera = (genus for genus in conjuncts(found.expression) if isinstance(genus, str) and genus != iri)
    return all(context.is_entailed(Edge(iri, IS_A, genus)) for genus in genera)
