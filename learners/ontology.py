"""The ontology as the learners see it: one language's names and definitions, and the edges."""

import hashlib
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kg.lookup.concepts import Concepts
from kg.model.concept import IS_A, PART_OF, RELATED_TO, Edge, Name
from kg.model.names import primary_language, unqualified
from learners.ml.arrays import Floats, Integers, Sparse, indicator, members, row_of
from learners.names import american_bag_of, bag_of, key_of

RELATIONS = (IS_A, PART_OF, RELATED_TO)  # the last stands for every association
SAME_MEANING = ("label", "exact")  # what is said of a broad or related synonym need not hold for the concept
_SMALL, _GROWN, _MANY_ROOTS = 30, 500, 0.1


def relation_type(relation: str) -> str:
    """Which of RELATIONS it is."""
    return relation if relation in RELATIONS else RELATED_TO


@dataclass(frozen=True)
class OntologyView:
    """A snapshot of the concepts that have a name in one language, from which parts can be held out."""

    names: list[Name]  # a concept's lie together, the label first
    edges: list[Edge]  # between concepts that have a name
    definitions: dict[str, str]

    @classmethod
    def of(cls, concepts: Concepts, language: str) -> "OntologyView":
        wanted = primary_language(language)
        definitions = {
            definition.concept: definition.text
            for definition in concepts.all_definitions()
            if concepts.profile.language_of(definition.language) == wanted
        }
        return cls.normalised(concepts.all_names(language), concepts.all_edges(), definitions)

    @classmethod
    def normalised(cls, names: list[Name], edges: list[Edge], definitions: dict[str, str]) -> "OntologyView":
        """With one name for each wording of a concept, and each edge once."""
        distinct: dict[tuple[str, frozenset[str]], Name] = {}
        for name in sorted(names, key=lambda name: (name.concept, name.scope != "label", name.scope != "exact")):
            text = unqualified(name.text).replace("_", " ")
            if bag := bag_of(text):
                distinct.setdefault((name.concept, bag), name._replace(text=text))
        named = {concept for concept, _ in distinct}
        kept = {
            Edge(min(subject, target), relation, max(subject, target))
            if relation == RELATED_TO
            else Edge(subject, relation, target)
            for subject, relation, target in edges
            if subject in named and target in named and subject != target
        }
        return cls(list(distinct.values()), sorted(kept), definitions)

    @cached_property
    def names_of(self) -> dict[str, list[Name]]:
        grouped = defaultdict(list)
        for name in self.names:
            grouped[name.concept].append(name)
        return dict(grouped)

    @cached_property
    def owners(self) -> dict[str, str]:
        """For the key of each label and exact synonym, the first concept that has it."""
        return {key_of(name.text): name.concept for name in reversed(self.names) if name.scope in SAME_MEANING}

    @cached_property
    def edges_from(self) -> dict[str, list[Edge]]:
        """An unnamed association leads from both its ends."""
        grouped: dict[str, list[Edge]] = {iri: [] for iri in self.names_of}
        for edge in self.edges:
            grouped[edge.subject].append(edge)
            if edge.relation == RELATED_TO:
                grouped[edge.object].append(Edge(*edge[::-1]))
        return grouped

    @cached_property
    def leaves(self) -> list[str]:
        """The concepts that have a parent or a whole, and no children."""
        parents = {edge.object for edge in self.edges if edge.relation == IS_A}
        return sorted({edge.subject for edge in self.edges if edge.relation in (IS_A, PART_OF)} - parents)

    @cached_property
    def is_young(self) -> bool:
        """Whether its top level is still being laid out, so that a new concept may be a root."""
        size = len(self.names_of)
        roots = size - len({edge.subject for edge in self.edges if edge.relation in (IS_A, PART_OF)})
        return size < _SMALL or (size < _GROWN and roots >= _MANY_ROOTS * size)

    @cached_property
    def synonyms(self) -> list[Name]:
        return [name for names in self.names_of.values() for name in names[1:]]

    @cached_property
    def fingerprint(self) -> str:
        return hashlib.sha256(repr((self.names, self.edges, sorted(self.definitions.items()))).encode()).hexdigest()

    @cached_property
    def graph(self) -> "ConceptGraph":
        return ConceptGraph(self)

    @cached_property
    def _concepts_by_spelling(self) -> dict[frozenset[str], str]:
        return {american_bag_of(name.text): name.concept for name in reversed(self.names) if name.scope in SAME_MEANING}

    def concept_spelt(self, text: str) -> str | None:
        """The concept that has this name, in its British or American spelling."""
        return self._concepts_by_spelling.get(american_bag_of(text))

    def label(self, iri: str) -> str:
        return self.names_of[iri][0].text

    def targets(self, iri: str, relation: str) -> set[str]:
        """The concept's parents, wholes or associates."""
        return {edge.object for edge in self.edges_from[iri] if relation_type(edge.relation) == relation}

    def without(
        self, concepts: Collection[str] = (), names: Collection[Name] = (), edges: Collection[Edge] = ()
    ) -> "OntologyView":
        """As if these had never been added."""
        concepts, names, edges = set(concepts), set(names), set(edges)
        kept = {edge for edge in self.edges if concepts.isdisjoint((edge.subject, edge.object))}
        return OntologyView(
            [name for name in self.names if name.concept not in concepts and name not in names],
            sorted(kept - edges),
            {iri: text for iri, text in self.definitions.items() if iri not in concepts},
        )


class ConceptGraph:
    """Numbers an ontology's concepts and names, and holds its edges as sparse matrices."""

    def __init__(self, ontology: OntologyView) -> None:
        self.iris = list(ontology.names_of)
        self.numbers = {iri: number for number, iri in enumerate(self.iris)}
        self.size = len(self.iris)
        self.owners = np.array([self.numbers[name.concept] for name in ontology.names], np.int64)
        self.labels = np.searchsorted(self.owners, range(self.size))  # each concept's first name
        self.names = Sparse(indicator(self.owners[:, None].tolist(), self.size).T)
        self.is_exact = np.array([name.scope in SAME_MEANING for name in ontology.names])
        self.targets: dict[str, Sparse] = {}
        for relation in RELATIONS:
            rows = [
                {self.numbers[edge.object] for edge in edges if relation_type(edge.relation) == relation}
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
