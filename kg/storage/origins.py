"""What the user's files held when they were last read or written, so that an export overwrites nobody's edit."""

import os
from pathlib import Path

from kg.storage.database import Database


class Origins:
    def __init__(self, database: Database, workspace: Path) -> None:
        self._db = database
        self._workspace = workspace

    def record(self, path: Path, digest: str) -> None:
        for known in self._of(path):
            self._db.execute("DELETE FROM origins WHERE path = ?", known)
        values = (str(path.absolute()), os.path.relpath(path, self._workspace), digest)
        self._db.execute("INSERT OR REPLACE INTO origins VALUES (?, ?, ?)", *values)

    def digest(self, path: Path) -> str | None:
        """None for a file that has never been imported."""
        return next(iter(self._of(path).values()), None)

    def _of(self, file: Path) -> dict[str, str]:
        """The path from the workspace still holds when both are moved."""
        return {
            path: digest
            for path, relative, digest in self._db.execute("SELECT * FROM origins").fetchall()
            if any(known.is_file() and known.samefile(file) for known in (Path(path), self._workspace / relative))
        }
