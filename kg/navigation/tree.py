"""A hierarchy as people browse it: is-a or part-of, asserted or inferred."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import NamedTuple

from kg.model.concept import IS_A, PART_OF, Edge
from kg.model.names import fold
from kg.reasoning.state import State
from kg.reasoning.taxonomy import Taxonomy
from kg.reasoning.unsatisfiable import unsatisfiable


class TreeNode(NamedTuple):
    """One row of the tree."""

    iri: str
    label: str
    has_children: bool
    size: int | None  # how many; counting the inferred ones would take too long
    is_inferred: bool  # no axiom states its edge to the node above
    is_unsatisfiable: bool


class Inferences(NamedTuple):
    """What follows about a concept in OWL 2 EL, and is not stated."""

    edges: list[Edge]  # the nearest
    equivalents: list[str]
    unsatisfiable: bool


class Tree:
    """Gives a hierarchy a level at a time."""

    def __init__(self, state: State, relation: str = IS_A, *, inferred: bool = False) -> None:
        self.relation = relation
        self.inferred = inferred
        self._state = state
        self._asserted = state.concepts.hierarchy

    def page(self, iri: str | None, limit: int, offset: int = 0) -> tuple[list[str], int]:
        """Some of its children by label, or with no IRI some of the roots, and how many there are."""
        if iri and not self.inferred and not self._state.concepts.language:
            return self._asserted.children(iri, self.relation, limit, offset), self._asserted.size(iri, self.relation)
        children = self._all_children(iri)
        if self._state.concepts.language:
            children.sort(key=lambda child: fold(self._state.concepts.label(child)))
        return children[offset : offset + limit], len(children)

    def way_to(self, iri: str) -> list[str]:
        """A short way down from a root to the concept. Empty if the tree does not hold it."""
        way = self._inferred_way(iri) if self.inferred else [*self._asserted.ancestry(iri, self.relation), iri]
        is_live = self._state.concepts.is_retired(iri) is False
        return way if is_live and way[0] in self._all_children(None) else []

    def nodes(self, parent: str | None, iris: Sequence[str]) -> list[TreeNode]:
        described = self._asserted.described(iris, self.relation)
        if self._state.concepts.language:
            described = [node._replace(label=self._state.concepts.label(node.iri)) for node in described]
        if not self.inferred:
            return [
                TreeNode(iri, label, size > 0, size, False, iri in self._unsatisfiable)
                for iri, label, size in described
            ]
        empty = self._unsatisfiable
        stated = {iri for iri in iris if not parent or self._state.concepts.states(Edge(iri, self.relation, parent))}
        with self._taxonomy() as taxonomy:
            return [
                TreeNode(iri, label, any(taxonomy.children(iri)), None, iri not in stated, iri in empty)
                for iri, label, _ in described
            ]

    @cached_property
    def _unsatisfiable(self) -> set[str]:
        return unsatisfiable(self._state)

    def _all_children(self, iri: str | None) -> list[str]:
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

    def _inferred_way(self, iri: str) -> list[str]:
        path = [iri]
        with self._taxonomy() as taxonomy:
            while parents := [parent for parent in self._live_parents(taxonomy, path[0]) if parent not in path]:
                path.insert(0, parents[0])
        return path

    def _live_parents(self, taxonomy: Taxonomy, iri: str) -> list[str]:
        return self._asserted.by_label(taxonomy.parents(iri))

    @contextmanager
    def _taxonomy(self) -> Iterator[Taxonomy]:
        with self._state.logic() as logic:
            yield Taxonomy(logic.reasoner, self.relation)


def inferences(state: State, iri: str) -> Inferences:
    with state.logic() as logic:
        kinds = Taxonomy(logic.reasoner, IS_A)
        above = {relation: Taxonomy(logic.reasoner, relation).parents(iri) for relation in (IS_A, PART_OF)}
        equivalents = kinds.equivalents(iri)
    is_empty = iri in unsatisfiable(state)
    edges = (Edge(iri, relation, target) for relation, targets in above.items() for target in sorted(targets))
    return Inferences([edge for edge in edges if not state.concepts.states(edge)], equivalents, is_empty)
