"""How near some terms lie to every concept, by each measure that needs no pair-by-pair work."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import torch
from scipy.sparse import coo_array

from learners.features.index import Lexicon
from learners.ml.arrays import Floats, Integers, Sparse, members, pick, unit
from learners.ml.devices import low_precision
from learners.ontology import RELATIONS

COMPANIES = ("sentence", "list", "document")  # where a term may meet a concept
Company = Mapping[str, Mapping[str, float]]  # for each of COMPANIES, by concept
_BATCH = 200
_VOTERS, _VOTE_SHARPNESS = 20, 12


@dataclass(frozen=True)
class Query:
    """A term to place, or the label of a concept that may lack an edge."""

    text: str
    concept: str | None = None
    company: Company = field(default_factory=dict)


def cosines(one: Floats, other: Floats) -> Floats:
    with low_precision():
        return (torch.from_numpy(one) @ torch.from_numpy(other).T).float().numpy()


def top(values: Floats, count: int) -> Integers:
    """For each row, the columns of its largest values, largest first."""
    return torch.from_numpy(values).topk(min(count, values.shape[-1])).indices.numpy()


def softened(likeness: Floats) -> Sparse:
    """For each row, its nearest concepts with weights that sum to 1."""
    nearest = top(likeness, _VOTERS)
    values = pick(likeness, nearest)
    weights = np.exp(_VOTE_SHARPNESS * (values - values[:, :1]))
    rows = np.repeat(np.arange(len(values)), values.shape[1])
    return Sparse(((weights / weights.sum(1, keepdims=True)).ravel(), (rows, nearest.ravel())), likeness.shape)


class Nearness:
    """Each array has a row for each query, and a column for each concept."""

    def __init__(self, lexicon: Lexicon, queries: Sequence[Query], barred: Integers | None = None) -> None:
        """No query comes near the `barred` concepts."""
        graph = lexicon.graph
        self.lexicon, self.queries = lexicon, queries
        self.terms = lexicon.vocabulary.read([query.text for query in queries])
        self.vectors = lexicon.same.view(self.terms)
        self.selves = np.array([graph.numbers.get(query.concept or "", -1) for query in queries])
        self.name_meaning = cosines(self.vectors, lexicon.meanings)
        self.name_spelling = (self.terms.spellings @ lexicon.spellings).toarray()
        self.meaning, self.spelling = self._best_name(self.name_meaning), self._best_name(self.name_spelling)
        self.definition = lexicon.likeness_to_definitions(self.terms.texts)
        if barred is not None:
            self.meaning[:, barred], self.spelling[:, barred], self.definition[:, barred] = -1, -1, 0

    @classmethod
    def in_batches(
        cls, lexicon: Lexicon, queries: Sequence[Query], barred: Integers | None = None
    ) -> Iterator["Nearness"]:
        if queries:
            lexicon.vocabulary.read([query.text for query in queries])  # the encoder is quicker with all at once
        for first in range(0, len(queries), _BATCH):
            yield cls(lexicon, queries[first : first + _BATCH], barred)

    @cached_property
    def towards(self) -> dict[str, Floats]:
        """How much each concept looks like the term's parent, its whole, and its associate."""
        lexicon, nothing = self.lexicon, np.zeros_like(self.meaning)
        found = {r: cosines(lens.view(self.terms), lexicon.as_targets[r]) for r, lens in lexicon.towards.items()}
        return {relation: found.get(relation, nothing) for relation in RELATIONS}

    @cached_property
    def voters(self) -> Sparse:
        return softened(self.meaning)

    @cached_property
    def definers(self) -> Sparse:
        """The concepts whose definitions use the term's words."""
        return Sparse(softened(self.definition) * self.definition)

    @cached_property
    def contained(self) -> Floats:
        """For a concept with a name made of the term's own words: the share of the term that it covers."""
        lexicon, bags = self.lexicon, self.terms.bags
        weighted = Sparse(bags * (lexicon.vocabulary.rarity + 1))
        shared = coo_array(bags @ lexicon.holders)
        whole = shared.data == np.diff(lexicon.names.bags.indptr)[shared.coords[1]]
        rows, names = shared.coords[0][whole], shared.coords[1][whole]
        shares = (weighted[rows] * lexicon.names.bags[names]).sum(1) / weighted.sum(1)[rows]
        covered = np.zeros_like(self.meaning)
        np.maximum.at(covered, (rows, lexicon.graph.owners[names]), shares)
        return covered

    @cached_property
    def own(self) -> Sparse:
        """The concept that each query is the label of, if any."""
        rows = np.flatnonzero(self.selves >= 0)
        return Sparse((np.ones(len(rows), np.float32), (rows, self.selves[rows])), self.meaning.shape)

    @cached_property
    def linked(self) -> Sparse:
        """That concept, its neighbours and its ancestors."""
        return self.own + self.own @ (self.lexicon.graph.neighbours + self.lexicon.graph.ancestors)

    @cached_property
    def context(self) -> Floats:
        """The mean meaning of the concepts that each term is found with."""
        sentence, document = (self.company(place) @ self.lexicon.label_meanings for place in ("sentence", "document"))
        return unit(unit(sentence) + unit(document))

    def company(self, place: str) -> Sparse:
        numbers = self.lexicon.graph.numbers
        cells = [
            (row, numbers[iri], weight)
            for row, query in enumerate(self.queries)
            for iri, weight in query.company.get(place, {}).items()
            if iri in numbers and iri != query.concept
        ]
        rows, columns, weights = np.array(cells, np.float64).reshape(-1, 3).T
        return Sparse((weights.astype(np.float32), (rows.astype(int), columns.astype(int))), self.meaning.shape)

    def names_of(self, concepts: Integers) -> tuple[Integers, Integers, Integers]:
        """For a row of concepts for each query: each of their names, after its cell and its row."""
        cells, names = members(self.lexicon.graph.names, concepts.ravel())
        return cells, cells // concepts.shape[1], names

    def _best_name(self, by_name: Floats) -> Floats:
        owners = torch.from_numpy(self.lexicon.graph.owners).expand(by_name.shape)
        best = torch.full((len(by_name), self.lexicon.graph.size), -1.0)
        values: Floats = best.scatter_reduce_(1, owners, torch.from_numpy(by_name), "amax").numpy()
        known = np.flatnonzero(self.selves >= 0)
        values[known, self.selves[known]] = -1
        return values
