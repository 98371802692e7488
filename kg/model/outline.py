"""What an ontology holds besides its concepts, noted once at import."""

from collections.abc import Sequence
from dataclasses import dataclass

from kg.model import vocabulary as v
from kg.model.axioms import Axiom, Chain, Combination, Opaque, Some, instances

_BUILT_IN = (v.RDF, v.RDFS, v.OWL)
# Types and predicates that say nothing about which classes can have members, unless other axioms are present.
_HARMLESS_TYPES = {
    *(v.OWL + name for name in ("Class", "Ontology", "NamedIndividual", "Thing", "Axiom", "Annotation")),
    *(v.OWL + kind + "Property" for kind in ("Object", "Annotation", "Transitive", "Symmetric")),
    *(v.RDFS + "Class", v.RDFS + "Datatype", v.RDF + "Property", v.SKOS_CONCEPT, v.SKOS + "ConceptScheme"),
}
_HARMLESS_PREDICATES = {
    *(v.OWL + name for name in ("inverseOf", "equivalentProperty", "imports", "versionIRI", "versionInfo")),
    *(v.OWL + name for name in ("deprecated", "priorVersion", "backwardCompatibleWith", "incompatibleWith")),
    *(v.RDFS + name for name in ("label", "comment", "seeAlso", "isDefinedBy", "subPropertyOf")),
}
_NEGATING_PREDICATES = {
    v.OWL + name for name in ("disjointWith", "propertyDisjointWith", "differentFrom", "disjointUnionOf")
}
_NEGATING_VALUES = {
    v.OWL + name
    for name in ("Nothing", "bottomObjectProperty", "DatatypeProperty", "IrreflexiveProperty", "AsymmetricProperty")
}


@dataclass(frozen=True)
class Outline:
    iri: str | None
    syntax: str
    prefixes: dict[str, str]
    triples: int
    gaps: list[str]  # sentences on the axioms that are not loaded
    declared_properties: list[str]
    # Axioms that could make a class unsatisfiable in a way that the structural checks do not see.
    beyond_structure: int


def ontology_iri(axioms: Sequence[Axiom]) -> str | None:
    return min(instances(axioms, v.ONTOLOGY) or instances(axioms, v.SKOS + "ConceptScheme"), default=None)


def outline(axioms: Sequence[Axiom], syntax: str, prefixes: dict[str, str], triples: int, gaps: list[str]) -> Outline:
    logical = [a for a in axioms if a.predicate.startswith(_BUILT_IN) and a.predicate not in _HARMLESS_PREDICATES]
    # Without some kind of negation, no axiom can contradict another.
    beyond = sum(not _is_structural(a) for a in logical) if any(map(_may_negate, logical)) else 0
    if imports := sorted({a.value for a in axioms if a.predicate == v.IMPORTS and isinstance(a.value, str)}):
        gaps = [*gaps, f"Imports are not loaded, so their axioms are not checked: {', '.join(imports)}."]
    return Outline(
        iri=ontology_iri(axioms),
        syntax=syntax,
        prefixes=prefixes,
        triples=triples,
        gaps=gaps,
        declared_properties=sorted(instances(axioms, v.OBJECT_PROPERTY, v.ANNOTATION_PROPERTY)),
        beyond_structure=beyond,
    )


def _is_structural(axiom: Axiom) -> bool:
    if not isinstance(axiom.subject, str) or axiom.subject == v.THING or _mentions_negation(axiom.value):
        return False
    if axiom.predicate == v.TYPE:
        return axiom.value in _HARMLESS_TYPES
    if axiom.predicate == v.SUBCLASS_OF:
        return isinstance(axiom.value, str | Some)
    if axiom.predicate == v.DISJOINT_WITH:
        return isinstance(axiom.value, str) and axiom.value != v.THING
    return isinstance(axiom.value, Chain) and axiom.predicate == v.PROPERTY_CHAIN


def _may_negate(axiom: Axiom) -> bool:
    return axiom.predicate in _NEGATING_PREDICATES or any(map(_mentions_negation, (axiom.subject, axiom.value)))


def _mentions_negation(value: object) -> bool:
    match value:
        case str():
            return value in _NEGATING_VALUES
        case Some(relation, filler):
            return _mentions_negation(relation) or _mentions_negation(filler)
        case Combination(_, members):
            return any(map(_mentions_negation, members))
    return isinstance(value, Opaque)
