"""An SQLite file that several threads and processes share."""

import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

from kg.errors import BusyError

AMONG = "IN (SELECT value FROM json_each(?1))"  # the first parameter is a JSON list, which may be of any length
_BUSY_SECONDS = 300
_ROWS_AT_ONCE = 4000  # SQLite takes 32,766 values in a statement


class Database:
    """A connection for each thread, with transactions that nest."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._local = threading.local()

    @property
    def connection(self) -> sqlite3.Connection:
        """This thread's own."""
        if not hasattr(self._local, "connection"):
            connection = sqlite3.connect(self.path, timeout=_BUSY_SECONDS, isolation_level=None)
            connection.row_factory = sqlite3.Row
            for pragma in ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON", "threads = 2"):
                connection.execute(f"PRAGMA {pragma}")
            self._local.connection = connection
        return self._local.connection  # type: ignore[no-any-return]

    def execute(self, statement: str, *parameters: object) -> sqlite3.Cursor:
        return self.connection.execute(statement, parameters)

    def column(self, query: str, *parameters: object) -> list[Any]:
        return [row[0] for row in self.execute(query, *parameters)]

    def value(self, query: str, *parameters: object) -> Any:
        return next(iter(self.column(query, *parameters)), None)

    def insert(self, into: str, rows: Sequence[Sequence[object]]) -> None:
        """`into` is the statement up to VALUES. Many rows in one are quicker than `executemany`."""
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            some = rows[start : start + _ROWS_AT_ONCE]
            slots = ", ".join([f"({', '.join('?' * len(some[0]))})"] * len(some))
            self.connection.execute(f"{into} VALUES {slots}", list(chain.from_iterable(some)))

    def run_script(self, script: str) -> None:
        """Unlike `executescript`, this stays inside the open transaction. Statements end a line with `;`."""
        for statement in script.split(";\n"):
            self.execute(statement)

    def empty_log(self) -> None:
        """After a large write, or each new process would read the log through. It gives way to readers."""
        self.execute("PRAGMA busy_timeout = 0")
        self.column("PRAGMA wal_checkpoint(TRUNCATE)")
        self.execute(f"PRAGMA busy_timeout = {_BUSY_SECONDS * 1000}")

    def clear_free_space(self) -> None:
        """So that nothing that has been deleted can be read from the file or its log. It waits for readers."""
        self.execute("VACUUM")
        if self.value("PRAGMA wal_checkpoint(TRUNCATE)"):
            raise BusyError(f"Another process keeps reading {self.path.name}, so its log may still hold deleted text.")

    @contextmanager
    def caching(self, kilobytes: int) -> Iterator[None]:
        """For a large write. The memory is given back afterwards."""
        usual = self.value("PRAGMA cache_size")
        self.execute(f"PRAGMA cache_size = -{kilobytes}")
        try:
            yield
        finally:
            self.execute(f"PRAGMA cache_size = {usual}")

    @contextmanager
    def trial(self) -> Iterator[None]:
        """What this thread writes inside is seen by no other, and is rolled back."""
        self.execute("BEGIN IMMEDIATE")
        try:
            yield
        finally:
            self.connection.rollback()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing. A nested one joins the outer."""
        if self.connection.in_transaction:
            yield
            return
        with self.connection:  # outermost, so that Ctrl-C leaves no transaction open
            self.execute("BEGIN IMMEDIATE")
            yield


@contextmanager
def read_transaction(path: Path) -> Iterator[Database]:
    """The database as it is on entry. It holds up no writer."""
    database = Database(path)
    with closing(database.connection):
        database.execute("BEGIN")
        database.column("SELECT 1 FROM sqlite_schema")  # a transaction begins with its first read
        yield database
