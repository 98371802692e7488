"""An ontology's concepts and names by number, and its edges as matrices."""

from functools import cached_property

import numpy as np

from kg.model.concept import IS_A, RELATED_TO
from learners.arrays import Floats, Integers, Sparse, indicator, members, row_of
from learners.knowledge.ontology import RELATIONS, SAME_MEANING, Ontology, broadly


class Graph:
    def __init__(self, ontology: Ontology) -> None:
        self.iris = list(ontology.names_of)
        self.numbers = {iri: number for number, iri in enumerate(self.iris)}
        self.size = len(self.iris)
        self.owners = np.array([self.numbers[name.concept] for name in ontology.names])
        self.labels = np.searchsorted(self.owners, range(self.size))  # each concept's first name
        self.names = Sparse(indicator(self.owners[:, None].tolist(), self.size).T)
        self.is_exact = np.array([name.scope in SAME_MEANING for name in ontology.names])
        self.targets: dict[str, Sparse] = {}
        for relation in RELATIONS:
            rows = [
                {self.numbers[edge.object] for edge in edges if broadly(edge.relation) == relation}
                for edges in ontology.edges_from.values()
            ]
            self.targets[relation] = indicator(rows, self.size)
        self.sources = {relation: Sparse(matrix.T) for relation, matrix in self.targets.items()}
        self.associates = Sparse((self.targets[RELATED_TO] + self.sources[RELATED_TO]).sign())

    @cached_property
    def ancestors(self) -> Sparse:
        """By is-a, at any distance."""
        found = self.targets[IS_A]
        while (further := (found + found @ found).sign()).nnz > found.nnz:
            found = further
        return Sparse(found)

    @cached_property
    def descendants(self) -> Floats:
        """How many each concept has."""
        return self.ancestors.sum(0)

    @cached_property
    def neighbours(self) -> Sparse:
        return Sparse(sum([*self.targets.values(), *self.sources.values()], Sparse((self.size, self.size))).sign())

    def synonym_pairs(self) -> tuple[Integers, Integers]:
        """Each two names of one concept, in both orders."""
        one, other = members(self.names, self.owners)
        return one[one != other], other[one != other]

    def above(self, iri: str) -> list[str]:
        return [self.iris[number] for number in row_of(self.ancestors, self.numbers[iri])]
