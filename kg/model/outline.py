"""What an ontology holds besides its concepts, noted once at import."""

from collections.abc import Sequence
from dataclasses import dataclass

from kg.model import vocabulary as v
from kg.model.axioms import Axiom, Items, Node, Text, Value, instances

_ONTOLOGY_LINKS = {
    v.OWL + name for name in ("imports", "versionIRI", "priorVersion", "backwardCompatibleWith", "incompatibleWith")
}
_DEFAULT_NAMESPACE = v.OIO + "default-namespace"


@dataclass(frozen=True)
class Outline:
    """An ontology's IRI, syntax, prefixes, declared properties and missing imports."""

    iri: str | None
    syntax: str
    prefixes: dict[str, str]
    triples: int
    gaps: list[str]  # sentences on the axioms that are not loaded
    declared_properties: list[str]  # or in use without
    default_namespace: str  # of an OBO ontology's terms
    retired_properties: list[str]
    subsets: list[str]  # that are declared or in use
    synonym_types: list[str]
    main_graph: str  # the named graph that additions join, if the file has one


def ontology_iri(axioms: Sequence[Axiom]) -> str | None:
    """An RDF file may also type the ontologies that it imports or follows."""
    candidates = instances(axioms, v.ONTOLOGY) or instances(axioms, v.SKOS + "ConceptScheme")
    others = {a.value for a in axioms if a.predicate in _ONTOLOGY_LINKS and a.value != a.subject}
    return min(candidates, key=lambda iri: (iri in others, iri), default=None)


def default_namespace(axioms: Sequence[Axiom]) -> str:
    return next((a.value.value for a in axioms if a.predicate == _DEFAULT_NAMESPACE and isinstance(a.value, Text)), "")


def declared_or_used(axioms: Sequence[Axiom], above: str, predicate: str) -> list[str]:
    """The properties below `above`, and the values of `predicate`, as for subsets and synonym types."""
    found = {a.subject for a in axioms if a.predicate == v.SUBPROPERTY_OF and a.value == above}
    found |= {a.value for a in axioms if a.predicate == predicate}
    found |= {value for a in axioms for key, value in a.annotations if key == predicate}
    return sorted(iri for iri in found if isinstance(iri, str))


def disjoint_classes(axiom: Axiom) -> tuple[Value, ...]:
    """The classes that the axiom declares pairwise disjoint."""
    if axiom.predicate == v.DISJOINT_WITH:
        return axiom.subject, axiom.value
    members = axiom.subject.get(v.MEMBERS) if isinstance(axiom.subject, Node) else None
    return members.items if axiom.value == v.ALL_DISJOINT and isinstance(members, Items) else ()
