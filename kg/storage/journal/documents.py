"""The journal's documents: each text once, and which files hold it."""

import hashlib
import json
import os
import sqlite3
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from kg.documents.document import Document
from kg.documents.duplicates import enriched, holds, paper_keys, words_hash
from kg.documents.reader import read_each
from kg.documents.source import Source
from kg.errors import FileError, NotFoundError
from kg.progress import SILENT, Progress
from kg.storage.database import AMONG, Database

_COUNTING = "is_current AND repeats IS NULL"
_WITHOUT_FILE = ""  # stands for the content and manner of documents that were handed over as they are
_PARTIAL = "partial"  # the manner of a reading from which documents have been removed
_FROM_A_FILE = f"EXISTS (SELECT 1 FROM readings WHERE document = documents.id AND content != '{_WITHOUT_FILE}')"


@dataclass(frozen=True)
class Added:
    """What came of adding files to the library."""

    digests: list[str]  # the distinct documents that were given, new or known
    new: int
    skipped: list[str]  # a message for each file that could not be read


class Library:
    """A document counts while a file holds it and no other document repeats it."""

    def __init__(self, database: Database) -> None:
        self._db = database

    def add(
        self,
        paths: Iterable[Path],
        text_column: str | None = None,
        progress: Progress = SILENT,
        encoding: str | None = None,
    ) -> Added:
        """Commits file by file, and parses no bytes that it has read before."""
        newest, held = self.newest(), list[int]()
        workspace = self._db.path.parent.resolve()
        skipped = read_each(
            paths, text_column, encoding, lambda one: held.extend(self._add_file(one)), progress, workspace
        )
        return self._added(held, newest, skipped)

    def add_documents(self, documents: Iterable[Document]) -> Added:
        """No change to a file stops these from counting."""
        with self._db.transaction():
            newest = self.newest()
            held = self._hold(_WITHOUT_FILE, _WITHOUT_FILE, documents)
        return self._added(held, newest, [])

    def digests(self, *, from_files: bool = False) -> list[str]:
        """Those that count, in the order in which they were added. A list of terms comes from no file."""
        condition = f"{_COUNTING} AND {_FROM_A_FILE}" if from_files else _COUNTING
        return self._db.column(f"SELECT digest FROM documents WHERE {condition} ORDER BY id")

    def has_files(self) -> bool:
        """Whether any document that counts comes from a file."""
        return bool(self._db.value(f"SELECT 1 FROM documents WHERE {_COUNTING} AND {_FROM_A_FILE} LIMIT 1"))

    def languages(self) -> dict[str, str]:
        """For those that count and have been learnt from, the language of their last run."""
        query = f"SELECT digest, language FROM documents WHERE {_COUNTING} AND language != ''"
        return dict(map(tuple, self._db.execute(query)))

    def set_language(self, digests: Iterable[str], language: str) -> None:
        update = f"UPDATE documents SET language = ?2 WHERE digest {AMONG} AND language != ?2"
        self._db.execute(update, json.dumps(list(digests)), language)

    def delete(self, numbers: list[int]) -> None:
        """No evidence may quote them. A file that keeps other documents is read anew when it is given again."""
        given = json.dumps(numbers)
        touched = self._db.execute(f"SELECT DISTINCT content, manner FROM readings WHERE document {AMONG}", given)
        readings = [tuple(row) for row in touched if row["content"] != _WITHOUT_FILE]
        for table in ("readings", "papers"):
            self._db.execute(f"DELETE FROM {table} WHERE document {AMONG}", given)
        for table in ("readings", "files"):
            partial = f"UPDATE OR REPLACE {table} SET manner = '{_PARTIAL}' WHERE content = ? AND manner = ?"
            self._db.connection.executemany(partial, readings)
        self._db.execute("DELETE FROM files WHERE (content, manner) NOT IN (SELECT content, manner FROM readings)")
        query = f"UPDATE documents SET is_current = 0, repeats = NULL WHERE repeats {AMONG} RETURNING id"
        freed = sorted(set(self._db.column(query, given)) - set(numbers))
        self._db.execute(f"DELETE FROM documents WHERE id {AMONG}", given)
        for number in freed:
            self._count_in(number, self._get(number))

    def counting(self, number: int) -> Document | None:
        """The document of this number, if it counts."""
        row = self._db.execute(f"SELECT * FROM documents WHERE id = ? AND {_COUNTING}", number).fetchone()
        return _document(row) if row else None

    def texts(self, after: int, last: int) -> Iterator[tuple[int, str]]:
        yield from self._db.execute("SELECT id, text FROM documents WHERE id > ? AND id <= ?", after, last)

    def get(self, digest: str) -> Document:
        """Also one that counts no more, since evidence may cite it."""
        row = self._db.execute("SELECT * FROM documents WHERE digest = ?", digest).fetchone()
        if row is None:
            raise NotFoundError(f"There is no document with the digest {digest}.")
        return _document(row)

    def __len__(self) -> int:
        return int(self._db.value(f"SELECT count(*) FROM documents WHERE {_COUNTING}"))

    def newest(self) -> int:
        """Documents are numbered as they come."""
        return self._db.value("SELECT max(id) FROM documents") or 0

    def _added(self, held: list[int], newest: int, skipped: list[str]) -> Added:
        query = "SELECT id, digest FROM documents WHERE id = (SELECT coalesce(repeats, id) FROM documents WHERE id = ?)"
        digests = dict(tuple(self._db.execute(query, number).fetchone()) for number in held)
        return Added(list(digests.values()), sum(number > newest for number in digests), skipped)

    def _add_file(self, source: Source) -> list[int]:
        data, path, manner = source.content(), os.fsencode(source.path.resolve()), source.manner
        content = hashlib.sha256(data).hexdigest()
        query = "SELECT document FROM readings WHERE content = ? AND manner = ? ORDER BY rowid"
        held = self._db.column(query, content, manner)
        if self._db.value("SELECT 1 FROM files WHERE path = ? AND content = ? AND manner = ?", path, content, manner):
            return held
        try:
            documents = [self._get(number) for number in held] or source.documents(data)
        except FileError:
            with self._db.transaction():
                self._forget_earlier(path, content, None)
            raise
        with self._db.transaction():
            if source.encoding:  # an upload that is sent again to correct it has another path
                for copy in self._vanished(content):
                    self._db.execute("UPDATE OR REPLACE files SET path = ? WHERE path = ?", path, copy)
            self._forget_earlier(path, content, source.encoding or "")
            self._db.execute("INSERT OR IGNORE INTO files VALUES (?, ?, ?)", path, content, manner)
            return self._hold(content, manner, documents)

    def _forget_earlier(self, path: bytes, content: str, encoding: str | None) -> None:
        """What the file held before, or in another encoding, counts no more, unless another file holds it."""
        named = "iif(instr(manner, char(10)), substr(manner, instr(manner, char(10)) + 1), '')"
        query = f"DELETE FROM files WHERE path = ? AND (content != ? OR {named} != ?) RETURNING content"
        for earlier in set(self._db.column(query, path, content, encoding)):
            for copy in self._vanished(earlier):
                self._db.execute("DELETE FROM files WHERE path = ?", copy)
            retired = self._db.column(
                "UPDATE documents SET is_current = 0, repeats = NULL"
                " WHERE id IN (SELECT document FROM readings WHERE content = ?) AND NOT EXISTS ("
                "  SELECT 1 FROM readings LEFT JOIN files USING (content, manner)"
                "  WHERE document = documents.id AND (path IS NOT NULL OR content = ?)) RETURNING id",
                *(earlier, _WITHOUT_FILE),
            )
            query = "UPDATE documents SET is_current = 0, repeats = NULL WHERE repeats = ? RETURNING id"
            for freed in sorted(other for number in retired for other in self._db.column(query, number)):
                self._count_in(freed, self._get(freed))

    def _vanished(self, content: str) -> list[bytes]:
        """The paths that are no copies of a file, but where it lay before it was moved."""
        paths = self._db.column("SELECT path FROM files WHERE content = ?", content)
        return [path for path in paths if not Path(os.fsdecode(path)).exists()]

    def _hold(self, content: str, manner: str, documents: Iterable[Document]) -> list[int]:
        held = [self._store(document) for document in documents]
        rows = ((content, manner, number) for number in held)
        self._db.connection.executemany("INSERT OR IGNORE INTO readings VALUES (?, ?, ?)", rows)
        return held

    def _store(self, document: Document) -> int:
        row = self._db.execute("SELECT * FROM documents WHERE digest = ?", document.digest).fetchone()
        if row and row["is_current"]:
            document = enriched(known := _document(row), document)
            if document == known:
                return int(row["id"])
        # A known text stays as it is, since offsets into it may have been kept.
        number: int = self._db.value(
            "INSERT INTO documents (digest, name, citation, other_citations, is_row, title, pages, text, emphasised)"
            " VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9) ON CONFLICT (digest) DO UPDATE SET name = ?2, citation = ?3,"
            " other_citations = ?4, is_row = ?5, title = ?6, pages = iif(text = ?8, ?7, pages), emphasised = ?9"
            " RETURNING id",
            *(document.digest, document.name, document.citation, json.dumps(document.other_citations)),
            *(
                document.is_row,
                document.title,
                json.dumps(document.pages),
                document.text,
                json.dumps(document.emphasised),
            ),
        )
        if not (row and row["repeats"]):
            self._count_in(number, document)
        return number

    def _count_in(self, number: int, document: Document) -> None:
        """It repeats another document of the same paper, or else takes the place of those that it holds."""
        keys = paper_keys(document)
        own_wording = words_hash(document) if keys and document.is_row else None
        self._db.execute("DELETE FROM papers WHERE document = ?", number)
        self._db.execute("UPDATE documents SET is_current = 1 WHERE id = ? AND NOT is_current", number)
        alike = "SELECT document FROM papers WHERE key = ?1"
        alike += " AND ?2 IS NULL" if own_wording is None else f" AND wording = ?2 UNION {alike} AND wording IS NULL"
        query = f"SELECT * FROM documents WHERE id IN ({alike}) AND is_current AND repeats IS NOT ?3 ORDER BY id"
        others = [row for key in keys for row in self._db.execute(query, key, own_wording, number)]
        for key in keys:
            self._db.execute("INSERT INTO papers VALUES (?, ?, ?)", key, own_wording, number)
        if whole := next((row for row in others if holds(_document(row), document)), None):
            self._repeats(number, whole["repeats"] or whole["id"])
            return
        for row in others:
            if not row["repeats"] and holds(document, _document(row)):
                self._repeats(row["id"], number)

    def _repeats(self, part: int, whole: int) -> None:
        self._db.execute("UPDATE documents SET repeats = ?2 WHERE id = ?1 OR repeats = ?1", part, whole)

    def _get(self, number: int) -> Document:
        return _document(self._db.execute("SELECT * FROM documents WHERE id = ?", number).fetchone())


def _document(row: sqlite3.Row) -> Document:
    pages = tuple((offset, page) for offset, page in json.loads(row["pages"]))
    others, emphasised = (tuple(json.loads(row[column])) for column in ("other_citations", "emphasised"))
    return Document(
        row["name"], row["text"], row["citation"], row["title"], pages, others, bool(row["is_row"]), emphasised
    )
