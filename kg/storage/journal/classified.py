"""The journal's documents that were classified or clustered, file by file. Each row of a table has its own entry."""

import hashlib
import json
import os
from collections.abc import Iterable
from pathlib import Path

from kg.documents.document import Document
from kg.documents.reader import read_each
from kg.documents.source import Source
from kg.progress import SILENT, Progress
from kg.storage.database import Database


class Classified:
    """The documents that the classifier has read."""

    def __init__(self, database: Database) -> None:
        self._db = database

    def add(
        self,
        paths: Iterable[Path],
        text_column: str | None = None,
        progress: Progress = SILENT,
        encoding: str | None = None,
    ) -> list[Document]:
        """Every document, copies too, since each row of a table is owed an answer."""
        found: list[Document] = []
        workspace = self._db.path.parent.resolve()
        read_each(paths, text_column, encoding, lambda source: found.extend(self._of(source)), progress, workspace)
        return found

    def all(self) -> list[Document]:
        """Those of each file as it was when last read."""
        return self._documents("1")

    def get(self, digest: str) -> Document | None:
        return next(iter(self._documents("digest = ?", digest)), None)

    def clear(self) -> int:
        """Returns how many documents there were."""
        with self._db.transaction():
            count: int = self._db.value("SELECT count(*) FROM classified_documents")
            self._db.execute("DELETE FROM classified_files")
        return count

    def _of(self, source: Source) -> list[Document]:
        data, path = source.content(), os.fsencode(source.path.resolve())
        stamp = f"{hashlib.sha256(data).hexdigest()} {source.manner} {source.name}"
        if known := self._db.value("SELECT id FROM classified_files WHERE path = ? AND stamp = ?", path, stamp):
            return self._documents("file = ?", known)
        documents = source.documents(data)
        with self._db.transaction():
            # An upload that is sent again to correct its encoding has another path.
            alike = "SELECT path FROM classified_files WHERE substr(stamp, 1, 64) = ?"
            copies = self._db.column(alike, stamp[:64]) if source.encoding else []
            for earlier in (path, *(copy for copy in copies if not Path(os.fsdecode(copy)).exists())):
                self._db.execute("DELETE FROM classified_files WHERE path = ?", earlier)
            file = self._db.value("INSERT INTO classified_files VALUES (NULL, ?, ?) RETURNING id", path, stamp)
            rows = [(None, file, d.digest, d.name, d.title, d.citation, json.dumps(d.pages), d.text) for d in documents]
            self._db.insert("INSERT INTO classified_documents", rows)
        return documents

    def _documents(self, condition: str, *parameters: object) -> list[Document]:
        query = f"SELECT name, text, citation, title, pages FROM classified_documents WHERE {condition} ORDER BY id"
        return [
            Document(name, text, citation, title, tuple(map(tuple, json.loads(pages))))
            for name, text, citation, title, pages in self._db.execute(query, *parameters)
        ]
