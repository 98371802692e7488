"""Stores and indexes as sets of numbers, which are small enough to compare in memory."""

from array import array
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pyoxigraph import BlankNode, Store

from kg.storage.database import Database

Fingerprints = NDArray[np.uint64]
_ROUNDS = 4  # how far a blank node's surroundings count. Each triple is compared however deep it lies.
# What lookups answer from. The other tables only speed them up, and depend on the order of the changes.
_FACTS = {
    "concepts": "iri, label, retired, replaced_by, imported",
    "properties": "iri, label",
    "names": "concept, text, language, scope, key",
    "definitions": "concept, text, language",
    "edges": "subject, relation, object",
    "links": "concept, predicate, target",
    "disjoint": "one, other",
}


class Difference(NamedTuple):
    """How many fingerprints a store or an index lacks, and how many it has too many."""

    missing: int
    extra: int

    @classmethod
    def between(cls, expected: Fingerprints, found: Fingerprints) -> "Difference":
        """Two blank nodes may look alike, so repeats count."""
        _, places = np.unique(np.concatenate([expected, found]), return_inverse=True)
        balance = np.bincount(places, np.repeat([1, -1], [len(expected), len(found)]))
        return cls(int(balance.clip(0).sum()), int(-balance.clip(None, 0).sum()))


def of_index(index: Database) -> Fingerprints:
    tables = (index.execute(f"SELECT '{table}', {columns} FROM {table}") for table, columns in _FACTS.items())
    return np.fromiter((hash(tuple(row)) for rows in tables for row in rows), np.int64).view(np.uint64)


def of_store(store: Store) -> Fingerprints:
    """One for each quad, good only in this process. Blank nodes count by their surroundings, as loads rename them."""
    values = array("q")
    for subject, predicate, value, graph in store:
        start, end = type(subject) is BlankNode, type(value) is BlankNode
        named = (None if start else subject, predicate, None if end else value, type(graph) is BlankNode or graph)
        values.extend((hash(named), hash(subject) if start else 0, hash(value) if end else 0))
    named_parts, *ends = np.frombuffer(values, np.uint64).reshape(-1, 3).T
    nodes, places = np.unique(np.concatenate([np.zeros(1, np.uint64), *ends]), return_inverse=True)
    (starts, targets), colours = np.split(places[1:], 2), np.zeros(len(nodes), np.uint64)
    prints = _mixed(named_parts)
    for _ in range(_ROUNDS):
        np.add.at(colours, starts, prints)
        np.add.at(colours, targets, _mixed(prints))
        colours[0] = 0  # it stands for every end that has a name
        prints = _mixed(_mixed(named_parts + colours[starts]) + colours[targets])
    return prints


def _mixed(numbers: Fingerprints) -> Fingerprints:
    """So that sums of different numbers differ."""
    product = (numbers ^ (numbers >> np.uint64(31))) * np.uint64(0x9E3779B97F4A7C15)
    return product ^ (product >> np.uint64(29))
