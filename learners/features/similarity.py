"""The similarity of some terms to every concept, by each measure that is one matrix product."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import torch
from scipy.sparse import coo_array

from learners.features.index import OntologyIndex
from learners.genus import genus_of
from learners.ml.arrays import Flags, Floats, Integers, Sparse, members, pick, unit
from learners.ml.devices import low_precision
from learners.ontology import RELATIONS

WINDOWS = ("sentence", "list", "document")  # within which a term co-occurs with a concept
Cooccurrences = Mapping[str, Mapping[str, float]]  # for each of WINDOWS, by concept
_BATCH = 200
_NEIGHBOURS, _INVERSE_TEMPERATURE = 20, 12


@dataclass(frozen=True)
class TermQuery:
    """A term to place, or the label of a concept that may lack an edge."""

    text: str
    concept: str | None = None
    cooccurrences: Cooccurrences = field(default_factory=dict)
    definition: str = ""

    def of_concept(self, concept: str | None) -> "TermQuery":
        """The ontology has the last word on what a known concept is."""
        return replace(self, concept=concept, definition="") if concept else self


def cosines(one: Floats, other: Floats) -> Floats:
    with low_precision():
        return (torch.from_numpy(one) @ torch.from_numpy(other).T).float().numpy()


def top(values: Floats, count: int) -> Integers:
    """For each row, the columns of its largest values, largest first."""
    return torch.from_numpy(values).topk(min(count, values.shape[-1])).indices.numpy()


def neighbour_weights(similarity: Floats) -> Sparse:
    """For each row, its nearest concepts with weights that sum to 1."""
    nearest = top(similarity, _NEIGHBOURS)
    values = pick(similarity, nearest)
    weights = np.exp(_INVERSE_TEMPERATURE * (values - values[:, :1]))
    rows = np.repeat(np.arange(len(values)), values.shape[1])
    return Sparse(((weights / weights.sum(1, keepdims=True)).ravel(), (rows, nearest.ravel())), similarity.shape)


class Similarities:
    """Similarity matrices for a batch of queries: a row for each query, a column for each concept."""

    def __init__(self, index: OntologyIndex, queries: Sequence[TermQuery], excluded: Integers | None = None) -> None:
        """No query comes near the `excluded` concepts."""
        graph = index.graph
        self.index, self.queries = index, queries
        self.terms = index.vocabulary.read([query.text for query in queries])
        self.definitions = [query.definition for query in queries]
        self.vectors = index.synonym_projection.project(self.terms)
        self.query_concepts = np.array([graph.numbers.get(query.concept or "", -1) for query in queries])
        self.name_cosine = cosines(self.vectors, index.name_embeddings)
        self.name_trigram = (self.terms.spellings @ index.spellings).toarray()
        self.cosine, self.trigram = self._best_name(self.name_cosine), self._best_name(self.name_trigram)
        self.definition = index.definitions.using(self.terms.texts)
        if excluded is not None:
            self.cosine[:, excluded], self.trigram[:, excluded], self.definition[:, excluded] = -1, -1, 0

    @classmethod
    def in_batches(
        cls, index: OntologyIndex, queries: Sequence[TermQuery], excluded: Integers | None = None
    ) -> Iterator["Similarities"]:
        if queries:
            index.vocabulary.read([query.text for query in queries])  # the encoder is quicker with all at once
        for first in range(0, len(queries), _BATCH):
            yield cls(index, queries[first : first + _BATCH], excluded)

    @cached_property
    def towards(self) -> dict[str, Floats]:
        """How much each concept looks like the term's parent, its whole, and its associate."""
        index, nothing = self.index, np.zeros_like(self.cosine)
        found = {
            r: cosines(projection.project(self.terms), index.as_targets[r])
            for r, projection in index.relation_projections.items()
        }
        return {relation: found.get(relation, nothing) for relation in RELATIONS}

    @cached_property
    def nearest_neighbours(self) -> Sparse:
        return neighbour_weights(self.cosine)

    @cached_property
    def definers(self) -> Sparse:
        """The concepts whose definitions use the term's words."""
        return Sparse(neighbour_weights(self.definition) * self.definition)

    @cached_property
    def is_defined(self) -> Flags:
        return np.array(list(map(bool, self.definitions)))

    @cached_property
    def defined_alike(self) -> Floats:
        """The similarity of the term's own definition to each concept's."""
        return self.index.definitions.alike(self.definitions)

    @cached_property
    def named_in_definition(self) -> dict[str, Sparse]:
        return self.index.definitions.naming(self.definitions)

    @cached_property
    def genus_cosine(self) -> Floats:
        """The similarity of the opening phrase of the term's definition to each label."""
        vectors = self.index.encoder.encode([genus_of(text) or "-" for text in self.definitions], "Encoding terms")
        return cosines(vectors, self.index.label_vectors) * self.is_defined[:, None]

    @cached_property
    def contained(self) -> Floats:
        """For a concept with a name made of the term's own words: the share of the term that it covers."""
        index, bags = self.index, self.terms.bags
        weighted = Sparse(bags * (index.vocabulary.idf + 1))
        shared = coo_array(bags @ index.holders)
        whole = shared.data == np.diff(index.names.bags.indptr)[shared.coords[1]]
        rows, names = shared.coords[0][whole], shared.coords[1][whole]
        shares = (weighted[rows] * index.names.bags[names]).sum(1) / weighted.sum(1)[rows]
        covered = np.zeros_like(self.cosine)
        np.maximum.at(covered, (rows, index.graph.owners[names]), shares)
        return covered

    @cached_property
    def own(self) -> Sparse:
        """The concept that each query is the label of, if any."""
        rows = np.flatnonzero(self.query_concepts >= 0)
        return Sparse((np.ones(len(rows), np.float32), (rows, self.query_concepts[rows])), self.cosine.shape)

    @cached_property
    def linked(self) -> Sparse:
        """That concept, its neighbours and its ancestors."""
        return self.own + self.own @ (self.index.graph.neighbours + self.index.graph.ancestors)

    @cached_property
    def context(self) -> Floats:
        """The mean embedding of the concepts that each term is found with."""
        sentence, document = (
            self.cooccurrences(window) @ self.index.label_embeddings for window in ("sentence", "document")
        )
        return unit(unit(sentence) + unit(document))

    def cooccurrences(self, window: str) -> Sparse:
        numbers = self.index.graph.numbers
        cells = [
            (row, numbers[iri], weight)
            for row, query in enumerate(self.queries)
            for iri, weight in query.cooccurrences.get(window, {}).items()
            if iri in numbers and iri != query.concept
        ]
        rows, columns, weights = np.array(cells, np.float64).reshape(-1, 3).T
        return Sparse((weights.astype(np.float32), (rows.astype(int), columns.astype(int))), self.cosine.shape)

    def names_of(self, concepts: Integers) -> tuple[Integers, Integers, Integers]:
        """For a row of concepts for each query: each of their names, after its cell and its row."""
        cells, names = members(self.index.graph.names, concepts.ravel())
        return cells, cells // concepts.shape[1], names

    def _best_name(self, by_name: Floats) -> Floats:
        owners = torch.from_numpy(self.index.graph.owners).expand(by_name.shape)
        best = torch.full((len(by_name), self.index.graph.size), -1.0)
        values: Floats = best.scatter_reduce_(1, owners, torch.from_numpy(by_name), "amax").numpy()
        known = np.flatnonzero(self.query_concepts >= 0)
        values[known, self.query_concepts[known]] = -1
        return values
