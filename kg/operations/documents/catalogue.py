"""Finding stored documents, and the files that they came from."""

import hashlib
import json
import os
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from kg.files import read_bytes
from kg.operations.documents.resolver import DocumentResolver
from kg.storage.database import AMONG, Database

_ALL = """(
    SELECT 1 AS part, id, digest, name, title, citation, language, text,
        CASE WHEN NOT is_current THEN 'earlier version' WHEN repeats THEN 'copy' ELSE 'learning' END AS use
    FROM documents
    UNION ALL SELECT 0, id, digest, name, title, citation, '', text, 'classifying' FROM classified_documents c
    WHERE NOT EXISTS (SELECT 1 FROM documents WHERE digest = c.digest AND name = c.name)
    AND id = (SELECT max(id) FROM classified_documents WHERE digest = c.digest AND name = c.name)
)"""
# Each file's path, the hash of its bytes, and a document in it.
_FILE_DOCUMENTS = """(
    SELECT path, content, digest FROM files JOIN readings USING (content, manner) JOIN documents ON id = document
    UNION ALL SELECT path, substr(stamp, 1, 64), digest FROM classified_files f JOIN classified_documents ON file = f.id
)"""


@dataclass(frozen=True)
class StoredDocument:
    """A document in the workspace, without its full text."""

    id: str  # the digest of its text
    name: str
    title: str | None
    citation: str | None
    language: str | None  # in which it was last learnt from
    use: Literal["learning", "classifying", "earlier version", "copy"]
    opening: str
    pending: int  # proposals that quote it


class Catalogue:
    """Queries the journal for documents and the files that they came from."""

    def __init__(self, database: Database) -> None:
        self._db = database

    def find(self, text: str, limit: int, offset: int) -> list[StoredDocument]:
        quoting = "SELECT count(DISTINCT proposal) FROM evidence JOIN proposals p ON p.id = proposal"
        quoting += " WHERE part AND document = d.id AND +status = 'pending'"
        rows = self._db.execute(
            "SELECT digest, name, nullif(title, ''), nullif(citation, ''), nullif(language, ''), use,"
            f" substr(text, 1, 200), ({quoting}) FROM {_ALL} d"
            " WHERE instr(lower(name || ' ' || title || ' ' || citation), lower(?))"
            " ORDER BY part DESC, id DESC LIMIT ? OFFSET ?",
            *(text, limit, offset),
        )
        return [StoredDocument(*row) for row in rows]

    def count(self) -> int:
        return int(self._db.value(f"SELECT count(*) FROM {_ALL}"))

    def names(self) -> DocumentResolver:
        return DocumentResolver(self._db.execute(f"SELECT digest, name, citation FROM {_ALL}"), self._files())

    def with_versions(self, digests: Collection[str]) -> set[str]:
        """With what their files held before, and other copies of the same papers."""
        query = (
            f"SELECT digest FROM documents WHERE repeats IN (SELECT id FROM documents WHERE digest {AMONG})"
            " OR (NOT is_current AND NOT is_row"
            f" AND name IN (SELECT name FROM documents WHERE digest {AMONG} AND is_current))"
        )
        return {*digests, *self._db.column(query, json.dumps(list(digests)))}

    def namesakes(self, files: Sequence[Path]) -> list[tuple[Path, bytes, str]]:
        """Each file with the path and hash of a stored one that has its name and other bytes."""
        stored, given = defaultdict[str, list[tuple[bytes, str]]](list), {os.fsencode(file.resolve()) for file in files}
        for path, content in self._db.execute(f"SELECT DISTINCT path, content FROM {_FILE_DOCUMENTS}"):
            stored[_path(path).name] += [(path, content)] * (path not in given)
        contents = defaultdict(set)  # two papers of one upload may share a name
        for file in (file for file in files if stored[file.name]):
            contents[file.name].add(hashlib.sha256(read_bytes(file)).hexdigest())
        known = {name: {content for _, content in stored[name]} for name in contents}
        return [
            (file, path, content)
            for file in files
            for path, content in stored[file.name]
            if content not in contents[file.name] and not contents[file.name] <= known[file.name]
        ]

    def lists_named(self, name: str) -> set[str]:
        """The digests of documents that came from no file, as lists of terms do."""
        query = "SELECT digest FROM documents JOIN readings ON id = document WHERE name = ? AND content = ''"
        return set(self._db.column(query, name))

    def of_file(self, file: Path) -> set[str]:
        return set(self._db.column(f"SELECT digest FROM {_FILE_DOCUMENTS} WHERE path = ?", os.fsencode(file.resolve())))

    def is_learnt(self, path: bytes) -> bool:
        return bool(self._db.value("SELECT 1 FROM files WHERE path = ?", path))

    def only_in(self, paths: Collection[bytes]) -> set[str]:
        """The documents that these files hold or held, and no other."""
        files = self._files()
        elsewhere = set().union(*(digests for path, digests in files.items() if path not in paths))
        return self.with_versions(set().union(*(files.get(path, ()) for path in paths))) - elsewhere

    def _files(self) -> dict[bytes, set[str]]:
        files = defaultdict(set)
        for path, digest in self._db.execute(f"SELECT path, digest FROM {_FILE_DOCUMENTS}"):
            files[path].add(digest)
        return files


def _path(stored: bytes) -> Path:
    return Path(os.fsdecode(stored))
