"""What was computed of each document, so that it is not done again."""

import json
from collections.abc import Sequence
from pathlib import Path

from kg.storage.database import Database


class Archive:
    def __init__(self, path: Path) -> None:
        self._db = Database(path)
        self._db.execute("CREATE TABLE IF NOT EXISTS computed (kind, key, version, value, UNIQUE (kind, key))")

    def computed(self, kind: str, version: str, keys: Sequence[str]) -> list[bytes | None]:
        query = "SELECT c.value FROM json_each(?) wanted LEFT JOIN computed c"
        query += " ON kind = ? AND c.key = wanted.value AND version = ?"
        return self._db.column(query, json.dumps(keys), kind, version)

    def keep(self, kind: str, version: str, values: dict[str, bytes]) -> None:
        """In place of what an earlier version gave."""
        with self._db.transaction():
            self._db.insert("REPLACE INTO computed", [(kind, key, version, value) for key, value in values.items()])
