"""The learners' signals, and what curators made of the proposals that have them."""

import json
from array import array
from collections.abc import Mapping, Sequence

from kg.model.signals import Signals
from kg.storage.database import Database

# A learner whose alternative was accepted was half right.
_LABEL = """CASE status WHEN 'accepted' THEN 1.0 WHEN 'rejected' THEN 0.0 ELSE
    (SELECT 0.5 FROM proposals taken WHERE p.overruled AND taken.id = p.successor AND taken.status = 'accepted') END"""
_SIGNALS = "confidence, names, strengths FROM proposals p JOIN signals ON proposal = p.id"


class StoredSignals:
    """What the ranking of the queue learns from."""

    def __init__(self, database: Database) -> None:
        self._db = database

    @property
    def decisions_version(self) -> int:
        """It moves whenever `decided` may give something else."""
        return int(self._db.value("SELECT lessons FROM ranking"))

    def note_decision(self) -> None:
        self._db.execute("UPDATE ranking SET lessons = lessons + 1")

    @property
    def version(self) -> int:
        """It moves whenever a proposal's signals or confidence do."""
        return self._db.value("SELECT max(version) FROM signals") or 0

    def set(self, proposal: int, signals: Mapping[str, float]) -> None:
        names = "\n".join(name.replace("\n", " ") for name in signals)  # quicker to read than JSON
        values = proposal, names, array("f", signals.values()).tobytes()
        self._db.execute("INSERT OR REPLACE INTO signals VALUES (NULL, ?, ?, ?)", *values)

    def decided(self) -> list[tuple[Signals, float]]:
        """Each with how right it was, from 0 to 1."""
        query = f"SELECT {_LABEL} AS label, {_SIGNALS} WHERE status IN ('accepted', 'rejected', 'archived')"
        rows = self._db.execute(f"{query} AND label IS NOT NULL AND strengths != x'' ORDER BY +p.id")
        return [(_signals(*values), label) for label, *values in rows]

    def since(self, version: int) -> dict[int, Signals]:
        return self._by_proposal("version > ?", version)

    def of(self, proposals: Sequence[int]) -> dict[int, Signals]:
        return self._by_proposal("p.id IN (SELECT value FROM json_each(?))", json.dumps(proposals))

    def _by_proposal(self, condition: str, parameter: object) -> dict[int, Signals]:
        rows = self._db.execute(f"SELECT p.id, {_SIGNALS} WHERE {condition}", parameter)
        return {number: _signals(*values) for number, *values in rows}


def _signals(prior: float, names: str, strengths: bytes) -> Signals:
    return Signals(prior, names.split("\n") if strengths else [], array("f", strengths))
