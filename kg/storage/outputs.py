"""The one rule for every file that is written for the user, so that none replaces anybody's work."""

import hashlib
import os
from collections.abc import Iterable
from enum import IntEnum
from pathlib import Path

from kg.errors import FileError, Hint
from kg.files import write_atomically
from kg.storage.database import Database


class Holds(IntEnum):
    """A file is replaced only by one that holds at least as much."""

    REPORT = 0
    ONTOLOGY = 1  # in another syntax than the source's
    SOURCE = 2  # the ontology in the syntax of the file that is replaced, if that is its source


_OUTRANKED = {
    Holds.ONTOLOGY: "it holds the ontology, which a report must not replace.",
    Holds.SOURCE: "this is the ontology's source, which only the ontology in the same syntax replaces.",
}


class Outputs:
    """An existing file is replaced only if this workspace wrote its bytes, or read them as this ontology's source."""

    def __init__(self, database: Database) -> None:
        self._db = database

    def check(
        self, target: Path, holds: Holds = Holds.REPORT, *, inputs: Iterable[Path | None] = (), force: bool = False
    ) -> None:
        """Raises unless the file may be written. `inputs` are the files that the command reads."""
        if not target.absolute().parent.is_dir():
            raise FileError(target, "cannot be written: there is no such folder.")
        if not force and (objection := self._objection(target, holds, inputs)):
            raise FileError(target, objection, hint=Hint.FORCE_OUTPUT)

    def write(self, target: Path, data: bytes, holds: Holds = Holds.REPORT, *, force: bool = False) -> None:
        digest, earlier = hashlib.sha256(data).hexdigest(), _digest_of(target)
        self.check(target, holds, force=force or earlier == digest)
        # An export is a source only where it takes a source's place.
        is_source = holds is Holds.SOURCE and self._holding(earlier) is Holds.SOURCE
        self._record(digest, holds if is_source else min(holds, Holds.ONTOLOGY))  # first, in case of a crash
        if earlier != digest:
            write_atomically(target, data)

    def is_source(self, file: Path) -> bool:
        return self._holding(_digest_of(file)) is Holds.SOURCE

    def record_source(self, digest: str) -> None:
        self._record(digest, Holds.SOURCE)

    def forget_ontology(self) -> None:
        """When the imported file lacks what the earlier ones hold."""
        self._db.execute("DELETE FROM known_files WHERE holds > ?", Holds.REPORT)

    def _objection(self, target: Path, holds: Holds, inputs: Iterable[Path | None]) -> str | None:
        if not target.is_file():
            return None
        if any(path and path.is_file() and path.samefile(target) for path in inputs):
            return "it is one of the files that are read."
        # For root, `access` allows everything.
        if not target.stat().st_mode & 0o222 or not os.access(target, os.W_OK):
            return "it is read-only."
        if not target.stat().st_size:  # as `mktemp` leaves it
            return None
        if (held := self._holding(_digest_of(target))) is None:
            advice = " If it is a newer version of the ontology, import it first." * (holds is Holds.SOURCE)
            return f"it has changed since this workspace read or wrote it, or is of another version or origin.{advice}"
        return _OUTRANKED[held] if held > holds else None

    def _holding(self, digest: str | None) -> Holds | None:
        held = self._db.value("SELECT holds FROM known_files WHERE digest = ?", digest)
        return None if held is None else Holds(held)

    def _record(self, digest: str, holds: Holds) -> None:
        upsert = "INSERT INTO known_files VALUES (?, ?) ON CONFLICT DO UPDATE SET holds = max(holds, excluded.holds)"
        self._db.execute(upsert, digest, holds)


def _digest_of(file: Path) -> str | None:
    if not file.is_file() or not os.access(file, os.R_OK):
        return None
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
