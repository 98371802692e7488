"""Concepts, names and edges: the ontology as the rest of Ontograft sees it, in any dialect."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from typing_extensions import TypedDict  # pydantic cannot read that of Python 3.11

from kg.model.axioms import Value

IS_A = "is-a"
PART_OF = "part-of"
RELATED_TO = "related-to"
SYNONYM = "synonym"
EXACT = "exact"
SCOPES = (EXACT, "broad", "narrow", "related")  # of a synonym


class Name(NamedTuple):
    """A label or synonym of a concept."""

    concept: str
    text: str
    language: str
    scope: str  # label, exact, broad, narrow, related or hidden


class Edge(NamedTuple):
    """A relation from one concept to another."""

    subject: str
    relation: str  # is-a, part-of, related-to, or the IRI of a property
    object: str

    @property
    def ends(self) -> tuple[str, str]:
        return self.subject, self.object

    @property
    def ways(self) -> tuple["Edge", ...]:
        """The edges that say the same: `related-to` holds whichever end states it."""
        return (self, Edge(self.object, self.relation, self.subject)) if self.relation == RELATED_TO else (self,)


def hierarchy_first(edges: Iterable[Edge]) -> list[Edge]:
    """Is-a, then part-of, then the rest as they come."""
    return sorted(edges, key=lambda edge: (edge.relation != IS_A, edge.relation != PART_OF))


class Definition(NamedTuple):
    """A concept's definition in one language."""

    concept: str
    text: str
    language: str


class LogicalDefinition(NamedTuple):
    """The class expression that a concept is equivalent to."""

    concept: str
    expression: Value


class Link(NamedTuple):
    """A SKOS match, xref or equivalence."""

    concept: str
    predicate: str
    target: str  # an IRI, or an xref as it is written


class Grouping(NamedTuple):
    """A concept's SKOS scheme or OBO namespace. New children inherit it."""

    concept: str
    predicate: str
    value: str


@dataclass
class Facts:
    """What some axioms say about concepts."""

    concepts: dict[str, str] = field(default_factory=dict)  # IRI to display label
    retired: dict[str, str | None] = field(default_factory=dict)  # IRI to its replacement
    unlabelled: set[str] = field(default_factory=set)
    imported: set[str] = field(default_factory=set)  # concepts that belong to another ontology
    properties: dict[str, str] = field(default_factory=dict)  # IRI to display label
    others: dict[str, str] = field(default_factory=dict)  # the labels of individuals and whatever else has one
    names: list[Name] = field(default_factory=list)
    definitions: list[Definition] = field(default_factory=list)
    logical_definitions: list[LogicalDefinition] = field(default_factory=list)
    edges: list[Edge] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    codes: list[Link] = field(default_factory=list)  # alternative IDs and notations
    disjoint: list[tuple[str, str]] = field(default_factory=list)
    groupings: list[Grouping] = field(default_factory=list)
    identifiers: set[str] = field(default_factory=set)  # every IRI in use that a new concept might be given


class Label(TypedDict):
    """A label, as `show` gives it."""

    text: str
    language: str  # as it is tagged, or empty


class Wording(TypedDict):
    """A name with its scope, as `show` gives it."""

    text: str
    language: str  # the ontology's, if it has no tag
    scope: str


class Association(TypedDict):
    """An edge other than is-a and part-of, as `show` gives it."""

    relation: str
    object: str


class Mapping(TypedDict):
    """A link to another ontology, as `show` gives it."""

    relation: str  # the IRI of a SKOS match, of hasDbXref or of equivalentClass
    target: str  # an IRI, or an xref as it is written


@dataclass(frozen=True)
class Concept:
    """What the ontology states about a concept."""

    iri: str
    curie: str
    label: str
    definition: str | None
    retired: bool
    imported: bool
    replaced_by: str | None
    labels: list[Label]
    synonyms: list[str]
    names: list[Wording]  # labels first
    parents: list[str]
    part_of: list[str]
    associations: list[Association]
    mappings: list[Mapping]
    disjoint_with: list[str]
