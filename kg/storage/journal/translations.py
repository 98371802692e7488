"""The journal's translation memory: imported sentences, and translators' corrections."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kg.storage.database import Database
from kg.storage.journal.revisions import now

_PUT = "REPLACE INTO translations (source_language, target_language, source, target, origin, is_correction, time)"


class Unit(NamedTuple):
    """A sentence with its translation."""

    source: str
    target: str
    origin: str = ""  # the name of a file, or of the translator
    is_correction: bool = False


class OriginCount(NamedTuple):
    """How many sentences the memory has from one origin."""

    source: str  # a language
    target: str
    origin: str
    is_correction: bool
    sentences: int


class Translations:
    """Stores the translation memory."""

    def __init__(self, database: Database) -> None:
        self._db = database

    @property
    def version(self) -> tuple[int, int]:
        """It changes with every addition and removal."""
        newest, count = self._db.execute("SELECT max(id), count(*) FROM translations").fetchone()
        return newest or 0, count

    def add(self, source: str, target: str, units: Sequence[Unit]) -> int:
        """Returns how many are new. One that is there already becomes the newest. Earlier wordings are kept."""
        time = now()
        with self._db.transaction():
            before = self.version[1]
            self._db.insert(_PUT, [(source, target, *unit, time) for unit in units])
            return self.version[1] - before

    def remove(self, origin: str) -> int:
        if count := self._db.execute("DELETE FROM translations WHERE origin = ?", origin).rowcount:
            self._db.clear_free_space()
        return count

    def pairs(self) -> list[tuple[str, str]]:
        query = "SELECT DISTINCT source_language, target_language FROM translations"
        return [(source, target) for source, target in self._db.execute(query)]

    def units(self, source: str, target: str) -> Iterator[tuple[int, Unit]]:
        """Each with its number. A newer one has a higher number."""
        query = "SELECT id, source, target, origin, is_correction FROM translations"
        rows = self._db.execute(f"{query} WHERE source_language = ? AND target_language = ?", source, target)
        return ((row[0], Unit(row[1], row[2], row[3], bool(row[4]))) for row in rows)

    def holdings(self) -> list[OriginCount]:
        columns = "source_language, target_language, origin, is_correction"
        rows = self._db.execute(f"SELECT {columns}, count(*) FROM translations GROUP BY {columns}")
        return [OriginCount(row[0], row[1], row[2], bool(row[3]), row[4]) for row in rows]
