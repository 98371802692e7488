"""What the lookups give."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Generic, TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Term:
    """A concept in brief, or a class of another ontology that this one refers to."""

    iri: str
    curie: str
    label: str


@dataclass(frozen=True)
class Statement:
    """An edge, the way round that the ontology has it."""

    subject: Term
    relation: str  # is-a, part-of, related-to, or the IRI of a property
    object: Term
    inferred: bool
    sentence: str


@dataclass(frozen=True)
class Page(Generic[T]):
    """Some of a list, whose order is the same for as long as the revision is."""

    items: list[T]
    total: int
    offset: int
    revision: int

    def __iter__(self) -> Iterator[T]:
        return iter(self.items)

    def __len__(self) -> int:
        return len(self.items)


@dataclass(frozen=True)
class Route:
    """The edges that lead from one concept to another. From a concept to itself there are none."""

    connected: bool
    edges: list[Statement]


@dataclass(frozen=True)
class Similarity:
    """The Jaccard index of two concepts' ancestors, and the most specific one that they share."""

    score: float
    ancestor: Term | None
