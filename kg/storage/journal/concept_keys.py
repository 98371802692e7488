"""The keys by which stored changes name concepts. When a concept gets another ID, its key follows, and they with it."""

import json
from collections.abc import Iterable
from typing import Any
from uuid import uuid4

from kg.model.change import Change
from kg.storage.database import AMONG, Database


class ConceptKeys:
    """A key is the name that a concept had when a change first named it: a placeholder for one that is created here.

    Only keys that differ from their concept's present IRI take a row.
    """

    def __init__(self, database: Database) -> None:
        self._db = database

    def keys(self, iris: Iterable[str]) -> dict[str, str]:
        """For those that are not their own key. Call it inside a transaction, as it may make one."""
        given = json.dumps(iris := list(iris))
        found = dict(
            self._db.execute(f"SELECT iri, key FROM concept_keys WHERE iri {AMONG} ORDER BY rowid DESC", given)
        )
        for iri in self.iris(iri for iri in iris if iri not in found):  # as a key, it stands for another concept
            found[iri] = f"urn:uuid:{uuid4()}"
            self._db.execute("INSERT INTO concept_keys VALUES (?, ?)", found[iri], iri)
        return found

    def iris(self, keys: Iterable[str]) -> dict[str, str]:
        """The present IRIs or placeholders of those keys that have a row."""
        return dict(self._db.execute(f"SELECT key, iri FROM concept_keys WHERE key {AMONG}", json.dumps(list(keys))))

    def rename(self, old: str, new: str) -> None:
        self._db.execute("INSERT OR IGNORE INTO concept_keys VALUES (?1, ?1)", old)
        self._db.execute("UPDATE concept_keys SET iri = ? WHERE iri = ?", new, old)

    def dump(self, change: Change) -> list[dict[str, Any]]:
        return change.renamed(self.keys(change.iris)).operations_json()

    def load(self, stored: Iterable[list[dict[str, Any]]]) -> list[Change]:
        changes = list(map(Change.from_json, stored))
        names = self.iris(key for change in changes for one in change.operations for key in one.iris) if changes else {}
        return [change.renamed(names) for change in changes]
