"""The history of the ontology: the imported files, and each change since."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from pydantic import TypeAdapter

from kg.errors import FileError
from kg.files import read_bytes, write_atomically
from kg.formats.source import SourceFile
from kg.model.axioms import Axiom
from kg.model.profile import Profile
from kg.storage.database import Database

_AXIOMS = TypeAdapter(list[Axiom])


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


@dataclass(frozen=True)
class Import:
    revision: int
    path: Path
    digest: str
    profile: Profile


@dataclass(frozen=True)
class Change:
    revision: int
    time: str
    author: str
    summary: str
    added: list[Axiom]
    proposal: int | None
    unchecked: int


class Journal:
    """The ontology at a revision is the latest import up to it, plus the changes after that import."""

    def __init__(self, database: Database, sources: Path) -> None:
        self._db = database
        self._sources = sources

    @property
    def revision(self) -> int:
        return self._db.value("SELECT max(revision) FROM changes") or 0

    def latest_import(self) -> Import | None:
        row = self._db.execute("SELECT * FROM imports ORDER BY revision DESC LIMIT 1").fetchone()
        if row is None:
            return None
        return Import(row["revision"], Path(row["path"]), row["digest"], Profile.model_validate_json(row["profile"]))

    def source(self, imported: Import) -> SourceFile:
        kept = self._sources / imported.digest
        source = SourceFile(imported.path, read_bytes(kept))
        if source.digest != imported.digest:
            raise FileError(kept, f"the workspace's copy of {imported.path.name} has been altered.")
        return source

    def changes(self, after: int = 0) -> list[Change]:
        rows = self._db.execute("SELECT * FROM changes WHERE revision > ? ORDER BY revision", after)
        return [Change(**{**row, "added": _AXIOMS.validate_json(row["added"])}) for row in rows]

    def current(self) -> tuple[SourceFile, list[Axiom]]:
        """The imported file and the axioms added since."""
        while True:
            imported = self.latest_import()
            assert imported
            added = [axiom for change in self.changes(imported.revision) for axiom in change.added]
            if imported == self.latest_import():
                return self.source(imported), list(dict.fromkeys(added))

    def record_import(self, source: SourceFile, profile: Profile, author: str) -> int:
        self._sources.mkdir(exist_ok=True)
        write_atomically(self._sources / source.digest, source.data)
        with self._db.transaction():
            revision = self.record_change(f"Imported {source.path.name}", [], author)
            values = (revision, str(source.path.absolute()), source.digest, profile.model_dump_json())
            self._db.execute("INSERT INTO imports VALUES (?, ?, ?, ?)", *values)
            self._db.execute("DELETE FROM exports")
        return revision

    def record_change(
        self, summary: str, added: Sequence[Axiom], author: str, proposal: int | None = None, unchecked: int = 0
    ) -> int:
        values = (now(), author, summary, _AXIOMS.dump_json(list(added)).decode(), proposal, unchecked)
        return int(self._db.value("INSERT INTO changes VALUES (NULL, ?, ?, ?, ?, ?, ?) RETURNING revision", *values))

    def record_export(self, data: bytes) -> None:
        self._db.execute("INSERT OR IGNORE INTO exports VALUES (?)", hashlib.sha256(data).hexdigest())

    def was_exported(self, data: bytes) -> bool:
        return bool(self._db.value("SELECT 1 FROM exports WHERE digest = ?", hashlib.sha256(data).hexdigest()))

    def record_minted(self, iri: str) -> None:
        self._db.execute("INSERT OR IGNORE INTO minted VALUES (?)", iri)

    def minted(self) -> set[str]:
        return set(self._db.column("SELECT iri FROM minted"))
