"""Whole axioms, identified by their structure and never by blank-node names."""

from collections.abc import Iterable
from dataclasses import dataclass

from kg.model.vocabulary import TYPE, XSD


@dataclass(frozen=True, slots=True)
class Text:
    """A literal as it was typed. A plain string has no datatype."""

    value: str
    language: str = ""
    datatype: str = ""


@dataclass(frozen=True, slots=True)
class Some:
    """The class of things that have `property` to some `filler`."""

    property: str
    filler: str


@dataclass(frozen=True, slots=True)
class Combination:
    """An intersection or a union."""

    operator: str
    members: tuple["Value", ...]


@dataclass(frozen=True, slots=True)
class Chain:
    properties: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Opaque:
    """A blank node of any other shape. Only the source's own triples hold its content."""


Value = str | Text | Some | Combination | Chain | Opaque  # a str is an IRI
Annotations = tuple[tuple[str, str | Text], ...]

TRUE = Text("true", datatype=XSD + "boolean")


@dataclass(frozen=True, slots=True)
class Axiom:
    subject: Value
    predicate: str
    value: Value
    annotations: Annotations = ()


def instances(axioms: Iterable[Axiom], *types: str) -> set[str]:
    return {a.subject for a in axioms if a.predicate == TYPE and a.value in types and isinstance(a.subject, str)}
