"""The learners' signals, and whether the queue's confidences still reflect all decisions."""

from array import array
from collections.abc import Iterable, Mapping

from kg.model.signals import Signals
from kg.storage.database import Database

# A learner whose alternative was accepted was half right.
_LABEL = """CASE status WHEN 'accepted' THEN 1.0 WHEN 'rejected' THEN 0.0 ELSE
    (SELECT 0.5 FROM proposals taken WHERE p.overruled AND taken.id = p.successor AND taken.status = 'accepted') END"""
_DECIDED = "status IN ('accepted', 'rejected', 'archived')"
_FROM = "FROM proposals p JOIN signals ON proposal = p.id"


class Scores:
    def __init__(self, database: Database) -> None:
        self._db = database

    @property
    def are_stale(self) -> bool:
        return bool(self._db.value("SELECT stale FROM ranking"))

    @property
    def version(self) -> int:
        """It moves whenever a proposal's signals or prior do."""
        return int(self._db.value("SELECT signals_version FROM ranking"))

    def mark_stale(self) -> None:
        self._db.execute("UPDATE ranking SET stale = 1 WHERE NOT stale")

    def set_signals(self, proposal: int, signals: Mapping[str, float]) -> None:
        self._db.execute("UPDATE ranking SET signals_version = signals_version + 1")
        if signals:
            names = "\n".join(name.replace("\n", " ") for name in signals)  # quicker to read than JSON
            values = names, array("f", signals.values()).tobytes()
            self._db.execute("INSERT OR REPLACE INTO signals VALUES (?, ?, ?)", proposal, *values)
        else:
            self._db.execute("DELETE FROM signals WHERE proposal = ?", proposal)

    def decided(self) -> list[tuple[Signals, float]]:
        """Each with how right it was, from 0 to 1."""
        query = f"SELECT {_LABEL} AS label, prior, names, strengths {_FROM}"
        query += f" WHERE {_DECIDED} AND label IS NOT NULL ORDER BY +p.id"
        return [(_signals(*values), label) for label, *values in self._db.execute(query)]

    def all(self) -> dict[int, Signals]:
        query = f"SELECT p.id, prior, names, strengths {_FROM}"
        return {number: _signals(*values) for number, *values in self._db.execute(query)}

    def renew(self, confidences: Iterable[tuple[int, float]]) -> None:
        statement = "UPDATE proposals SET confidence = ?2 WHERE id = ?1 AND +status = 'pending' AND confidence != ?2"
        self._db.connection.executemany(statement, confidences)
        self._db.execute("UPDATE ranking SET stale = 0")

    def reset(self) -> None:
        """Back to the learners' own confidences."""
        self._db.execute("UPDATE proposals SET confidence = prior WHERE status = 'pending' AND confidence != prior")
        self._db.execute("UPDATE ranking SET stale = 0")


def _signals(prior: float, names: str, strengths: bytes) -> Signals:
    return Signals(prior, names.split("\n"), array("f", strengths))
