"""A hierarchy as people browse it: is-a or part-of, asserted or inferred."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from kg.curation.gate import Gate
from kg.model.concept import IS_A, PART_OF, Edge
from kg.reasoning.taxonomy import Taxonomy


class Node(NamedTuple):
    iri: str
    label: str
    has_children: bool
    size: int | None  # how many; counting the inferred ones would take too long
    is_inferred: bool  # no axiom states its edge to the node above


class Inferences(NamedTuple):
    """What follows about a concept in OWL 2 EL, and is not stated."""

    edges: list[Edge]  # the nearest
    equivalents: list[str]
    unsatisfiable: bool


class Tree:
    def __init__(self, gate: Gate, relation: str = IS_A, *, inferred: bool = False) -> None:
        self.relation = relation
        self.inferred = inferred
        self._gate = gate
        self._asserted = gate.concepts.hierarchy

    def children(self, iri: str | None) -> list[str]:
        """By label. With no IRI, the roots."""
        if iri and not self.inferred:
            return self._asserted.children(iri, self.relation)
        if iri:
            with self._taxonomy() as taxonomy:
                return self._asserted.by_label(taxonomy.children(iri))
        roots = self._asserted.roots(self.relation)
        if not self.inferred:
            return roots
        with self._taxonomy() as taxonomy:
            return [root for root in roots if not taxonomy.is_empty(root) and not self._live_parents(taxonomy, root)]

    def nodes(self, parent: str | None, iris: Sequence[str]) -> list[Node]:
        described = self._asserted.described(iris, self.relation)
        if not self.inferred:
            return [Node(iri, label, size > 0, size, False) for iri, label, size in described]
        stated = set(self._asserted.children(parent, self.relation) if parent else iris)
        with self._taxonomy() as taxonomy:
            return [
                Node(iri, label, any(taxonomy.children(iri)), None, iri not in stated) for iri, label, _ in described
            ]

    def ancestry(self, iri: str) -> list[str]:
        """A shortest way down from a root to the concept's parent."""
        if not self.inferred:
            return self._asserted.ancestry(iri, self.relation)
        path = [iri]
        with self._taxonomy() as taxonomy:
            while parents := [parent for parent in self._live_parents(taxonomy, path[0]) if parent not in path]:
                path.insert(0, parents[0])
        return path[:-1]

    def _live_parents(self, taxonomy: Taxonomy, iri: str) -> list[str]:
        return self._asserted.by_label(taxonomy.parents(iri))

    @contextmanager
    def _taxonomy(self) -> Iterator[Taxonomy]:
        with self._gate.logic() as logic:
            yield Taxonomy(logic.reasoner, self.relation)


def inferences(gate: Gate, iri: str) -> Inferences:
    with gate.logic() as logic:
        kinds = Taxonomy(logic.reasoner, IS_A)
        above = {relation: Taxonomy(logic.reasoner, relation).parents(iri) for relation in (IS_A, PART_OF)}
        equivalents, is_empty = kinds.equivalents(iri), kinds.is_empty(iri)
    edges = (Edge(iri, relation, target) for relation, targets in above.items() for target in sorted(targets))
    return Inferences([edge for edge in edges if not gate.concepts.states(edge)], equivalents, is_empty)
