"""Derived tables in a file, read a row at a time, so a command pays only for the classes that it touches."""

import marshal
import sqlite3
from collections.abc import Iterable, Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

from filelock import FileLock


class TableCache:
    """The file is replaced and never changed, so whoever has it open keeps a whole one."""

    def __init__(self, path: Path) -> None:
        """Raises sqlite3.Error if there is none."""
        self._connection = sqlite3.connect(f"{path.as_uri()}?mode=ro&immutable=1", uri=True, check_same_thread=False)

    def row(self, table: str, key: str) -> Any:
        found = self._connection.execute(f"SELECT value FROM {table} WHERE key = ?", (key,)).fetchone()
        return found and marshal.loads(found[0])


def keep(path: Path, tables: Mapping[str, Iterable[tuple[str, Any]]]) -> None:
    draft = path.with_suffix(".draft")
    with FileLock(path.with_suffix(".lock")):
        draft.unlink(missing_ok=True)  # left by a crash
        with closing(sqlite3.connect(draft)) as connection:
            connection.execute("PRAGMA journal_mode = OFF")
            connection.execute("PRAGMA cache_size = -131072")  # so that the keys are sorted in memory
            for table, rows in tables.items():
                connection.execute(f"CREATE TABLE {table} (key TEXT, value BLOB)")
                values = ((key, marshal.dumps(row)) for key, row in rows)
                connection.executemany(f"INSERT INTO {table} VALUES (?, ?)", values)
                connection.execute(f"CREATE INDEX {table}_by_key ON {table} (key)")
            connection.commit()
        draft.replace(path)
