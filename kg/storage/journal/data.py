"""Instance data in the journal. A graph is the sum of its changes."""

import json
import zlib
from collections.abc import Iterable, Iterator
from itertools import islice

from kg.model.axioms import Text
from kg.model.data import DataGraph, DataTriples, GraphChange, Triple
from kg.storage.database import Database
from kg.storage.journal.revisions import LARGEST_ID

_TRIPLES_IN_A_PART = 50_000


class StoredData:
    """The named graphs of instance data, at any revision."""

    def __init__(self, database: Database) -> None:
        self._db = database

    def graphs(self, revision: int = LARGEST_ID) -> list[DataGraph]:
        """By name. A graph without triples does not exist."""
        rows = self._db.execute(
            "SELECT graph, triples, max(revision), time FROM data_changes JOIN changes USING (revision)"
            " WHERE revision <= ? GROUP BY graph ORDER BY graph",
            revision,
        )
        return [DataGraph(*row) for row in rows if row["triples"]]

    def names(self, revision: int = LARGEST_ID) -> frozenset[str]:
        return frozenset(one.graph for one in self.graphs(revision))

    def size(self, graph: str) -> int:
        query = "SELECT triples FROM data_changes WHERE graph = ? ORDER BY revision DESC LIMIT 1"
        return self._db.value(query, graph) or 0

    def read(self, graph: str, revision: int = LARGEST_ID) -> DataTriples:
        """It starts at the last change that kept nothing."""
        own = "FROM data_changes WHERE graph = ?1 AND revision <= ?2"
        query = f"SELECT revision {own} AND revision >= (SELECT max(revision) {own} AND triples = added) ORDER BY 1"
        found: DataTriples = {}
        for number in self._db.column(query, graph, revision):
            for triple in self._side(number, graph, is_added=False) if found else ():
                del found[triple]
            found |= self._side(number, graph, is_added=True)
        return found

    def changes(self, after: int, revision: int) -> Iterator[GraphChange]:
        query = "SELECT revision, graph FROM data_changes WHERE revision > ? AND revision <= ? ORDER BY 1, 2"
        for number, graph in self._db.execute(query, after, revision).fetchall():
            yield GraphChange(graph, *(self._side(number, graph, is_added=side) for side in (False, True)))

    def sample(self, revision: int, limit: int, *, is_added: bool) -> list[Triple]:
        """The first of those that came or went."""
        query = "SELECT triples FROM data_parts WHERE revision = ? AND is_added = ? ORDER BY rowid LIMIT 1"
        return list(islice(_unpacked(self._db.column(query, revision, is_added)), limit))

    def changed_graphs(self, revision: int) -> list[str]:
        return self._db.column("SELECT graph FROM data_changes WHERE revision = ?", revision)

    def is_rewritten(self, after: int) -> bool:
        """Whether so much has changed since this revision that it is quicker to start anew."""
        changed = self._db.value("SELECT total(removed + added) FROM data_changes WHERE revision > ?", after)
        return bool(changed > 2000 and changed > sum(one.triples for one in self.graphs()) / 20)

    def record(self, revision: int, changes: Iterable[GraphChange]) -> None:
        """Inside a transaction. A graph must have each triple that goes, and then none that comes."""
        for graph, removed, added in changes:
            size = self.size(graph) - len(removed) + len(added)
            self._db.insert("INSERT INTO data_changes", [(revision, graph, len(removed), len(added), size)])
            for is_added, side in enumerate((removed, added)):
                rows = ([*triple, spelt] if spelt else triple for triple, spelt in side.items())
                while part := list(islice(rows, _TRIPLES_IN_A_PART)):
                    packed = zlib.compress(json.dumps(part, separators=(",", ":")).encode(), 1)
                    self._db.insert("INSERT INTO data_parts", [(revision, graph, is_added, packed)])

    def erase(self) -> None:
        """For a copy of the journal that is to be without data."""
        self._db.run_script("DELETE FROM data_parts;\nDELETE FROM data_changes")

    def _side(self, revision: int, graph: str, *, is_added: bool) -> DataTriples:
        query = "SELECT triples FROM data_parts WHERE revision = ? AND graph = ? AND is_added = ? ORDER BY rowid"
        return _unpacked(self._db.column(query, revision, graph, is_added))


def _unpacked(parts: Iterable[bytes]) -> DataTriples:
    found: DataTriples = {}
    shared = dict[str, str]().setdefault  # an IRI comes many times, and is kept once
    for packed in parts:
        for subject, predicate, value, *spelt in json.loads(zlib.decompress(packed)):
            term = shared(value, value) if isinstance(value, str) else Text(*value)
            found[shared(subject, subject), shared(predicate, predicate), term] = Text(*spelt[0]) if spelt else None
    return found
