"""What was read and computed of each document, so that neither is done again. All of it can be made anew."""

import hashlib
import json
import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from consumers.classification.texts import Text
from kg.documents.document import Document
from kg.documents.reader import read_each
from kg.documents.source import Source
from kg.progress import SILENT, Progress
from kg.storage.database import Database

_SCHEMA = """
CREATE TABLE IF NOT EXISTS files (id INTEGER PRIMARY KEY, path BLOB NOT NULL UNIQUE, stamp TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS documents (file REFERENCES files ON DELETE CASCADE, key, name, citation, pages, text);
CREATE INDEX IF NOT EXISTS documents_by_file ON documents (file);
CREATE TABLE IF NOT EXISTS computed (kind TEXT, key TEXT, version TEXT, value BLOB, UNIQUE (kind, key));
"""


class Archive:
    def __init__(self, path: Path) -> None:
        self._db = Database(path)
        self._db.run_script(_SCHEMA)

    def read(self, paths: Iterable[Path], text_column: str | None = None, progress: Progress = SILENT) -> list[Text]:
        """Every document, copies too, since each row of a table is owed an answer."""
        texts: list[Text] = []
        workspace = self._db.path.parents[1].resolve()
        read_each(paths, text_column, lambda source: texts.extend(self._of_file(source)), progress, workspace)
        return texts

    def held(self) -> list[Text]:
        """The documents of each file as it was when last read."""
        return self._texts("")

    def clear(self) -> int:
        """Returns how many documents there were."""
        with self._db.transaction():
            count: int = self._db.value("SELECT count(*) FROM documents")
            self._db.run_script("DELETE FROM files;\nDELETE FROM computed")
        self._db.execute("VACUUM")
        self._db.empty_log()
        return count

    def computed(self, kind: str, version: str, keys: Sequence[str]) -> list[bytes | None]:
        query = "SELECT c.value FROM json_each(?) wanted LEFT JOIN computed c"
        query += " ON kind = ? AND c.key = wanted.value AND version = ?"
        return self._db.column(query, json.dumps(keys), kind, version)

    def keep(self, kind: str, version: str, values: dict[str, bytes]) -> None:
        """In place of what an earlier version gave."""
        with self._db.transaction():
            self._db.insert("REPLACE INTO computed", [(kind, key, version, value) for key, value in values.items()])

    def _of_file(self, source: Source) -> list[Text]:
        data, path = source.content(), os.fsencode(source.path.resolve())
        stamp = f"{hashlib.sha256(data).hexdigest()} {source.manner} {source.name}"
        if known := self._db.value("SELECT id FROM files WHERE path = ? AND stamp = ?", path, stamp):
            return self._texts("WHERE file = ?", known)
        texts = list(map(Text.of, source.documents(data)))
        with self._db.transaction():
            self._db.execute("DELETE FROM files WHERE path = ?", path)
            file = self._db.value("INSERT INTO files (path, stamp) VALUES (?, ?) RETURNING id", path, stamp)
            described = ((one.key, one.document) for one in texts)
            rows = [(file, key, one.name, one.citation, json.dumps(one.pages), one.text) for key, one in described]
            self._db.insert("INSERT INTO documents", rows)
        return texts

    def _texts(self, condition: str, *parameters: object) -> list[Text]:
        query = f"SELECT key, name, citation, pages, text FROM documents {condition} ORDER BY rowid"
        return [
            Text(Document(name, text, citation, pages=tuple(map(tuple, json.loads(pages)))), key)
            for key, name, citation, pages, text in self._db.execute(query, *parameters)
        ]
