"""What an ontology holds besides its concepts, noted once at import."""

from collections.abc import Sequence
from dataclasses import dataclass

from kg.model import vocabulary as v
from kg.model.axioms import Axiom, Blank, Combination, Items, Node, Some, Text, Value, instances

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
_ONTOLOGY_LINKS = {
    v.OWL + name for name in ("imports", "versionIRI", "priorVersion", "backwardCompatibleWith", "incompatibleWith")
}
_DEFAULT_NAMESPACE = v.OIO + "default-namespace"


@dataclass(frozen=True)
class Outline:
    iri: str | None
    syntax: str
    prefixes: dict[str, str]
    triples: int
    gaps: list[str]  # sentences on the axioms that are not loaded
    declared_properties: list[str]  # or in use without
    default_namespace: str  # of an OBO ontology's terms
    # Axioms that could make a class unsatisfiable in a way that the structural checks do not see.
    beyond_structure: int


def ontology_iri(axioms: Sequence[Axiom]) -> str | None:
    """An RDF file may also type the ontologies that it imports or follows."""
    candidates = instances(axioms, v.ONTOLOGY) or instances(axioms, v.SKOS + "ConceptScheme")
    others = {a.value for a in axioms if a.predicate in _ONTOLOGY_LINKS and a.value != a.subject}
    return min(candidates, key=lambda iri: (iri in others, iri), default=None)


def default_namespace(axioms: Sequence[Axiom]) -> str:
    return next((a.value.value for a in axioms if a.predicate == _DEFAULT_NAMESPACE and isinstance(a.value, Text)), "")


def count_beyond_structure(axioms: Sequence[Axiom]) -> int:
    logical = [a for a in axioms if a.predicate.startswith(v.BUILT_IN) and a.predicate not in _HARMLESS_PREDICATES]
    # Without some kind of negation, no axiom can contradict another.
    return sum(not _is_structural(a) for a in logical) if any(map(_may_negate, logical)) else 0


def disjoint_classes(axiom: Axiom) -> tuple[Value, ...]:
    """The classes that the axiom declares pairwise disjoint."""
    if axiom.predicate == v.DISJOINT_WITH:
        return axiom.subject, axiom.value
    members = axiom.subject.get(v.MEMBERS) if isinstance(axiom.subject, Node) else None
    return members.items if axiom.value == v.ALL_DISJOINT and isinstance(members, Items) else ()


def _is_structural(axiom: Axiom) -> bool:
    if members := disjoint_classes(axiom):
        return all(isinstance(member, str) and member not in (v.THING, v.NOTHING) for member in members)
    if axiom.predicate == v.TYPE:
        return isinstance(axiom.subject, str | Blank) and axiom.value in _HARMLESS_TYPES
    if not isinstance(axiom.subject, str) or axiom.subject == v.THING or _mentions_negation(axiom.value):
        return False
    if axiom.predicate == v.SUBCLASS_OF:
        return isinstance(axiom.value.filler if isinstance(axiom.value, Some) else axiom.value, str)
    return axiom.predicate == v.PROPERTY_CHAIN


def _may_negate(axiom: Axiom) -> bool:
    return axiom.predicate in _NEGATING_PREDICATES or any(map(_mentions_negation, (axiom.subject, axiom.value)))


def _mentions_negation(value: object) -> bool:
    match value:
        case str():
            return value in _NEGATING_VALUES
        case Some(relation, filler):
            return _mentions_negation(relation) or _mentions_negation(filler)
        case Combination(_, members) | Items(members):
            return any(map(_mentions_negation, members))
    return isinstance(value, Node)
