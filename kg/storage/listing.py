"""Proposals by the fields of a selection, most confident first."""

import json
from collections import Counter
from collections.abc import Collection
from typing import Any, NamedTuple

from kg.model.proposal import CURATOR, Kind
from kg.model.selection import Selection
from kg.storage.database import Database
from kg.storage.journal import LARGEST_ID

_LEARNER = f"iif(learner LIKE '{CURATOR}%', '{CURATOR.rstrip(':')}', learner)"
_AMONG = "IN (SELECT value FROM json_each(:{}))"
_CONDITIONS = {
    "kind": "kind = :kind",
    "learner": f":learner IN (learner, {_LEARNER})",
    "about": "(subject = :about OR object = :about)",
    "within": f"(+subject {_AMONG.format('within')} OR +object {_AMONG.format('within')})",
    "document": "id IN (SELECT proposal FROM evidence JOIN documents d ON d.id = document WHERE digest = :document)",
    "without": f"id NOT {_AMONG.format('without')}",
    "after": "confidence <= :below AND (confidence < :below OR id > :after)",
}


class Place(NamedTuple):
    """In the order of the queue."""

    confidence: float
    id: int


class Listing:
    """Verdicts and branches change with the ontology, so the caller works those out."""

    def __init__(self, database: Database) -> None:
        self._db = database

    def places(
        self,
        selection: Selection,
        within: Collection[str] | None = None,
        *,
        without: Collection[int] = (),
        after: Place | None = None,
        limit: int | None = None,
        offset: int = 0,
    ) -> list[Place]:
        condition, values = _condition(selection, within, without, after)
        query = f"SELECT confidence, id FROM proposals WHERE {condition} ORDER BY confidence DESC, id"
        query += " LIMIT :limit OFFSET :offset"
        values |= {"limit": -1 if limit is None else min(limit, LARGEST_ID), "offset": offset}
        return [Place(*row) for row in self._db.connection.execute(query, values)]

    def count(self, selection: Selection, within: Collection[str] | None = None) -> int:
        condition, values = _condition(selection, within)
        return int(
            self._db.connection.execute(f"SELECT count(*) FROM proposals WHERE {condition}", values).fetchone()[0]
        )

    def learners(self) -> list[str]:
        return self._db.column(f"SELECT DISTINCT {_LEARNER} FROM proposals ORDER BY 1")

    def histogram(self, bins: int) -> Counter[tuple[Kind, int]]:
        """The pending proposals, by kind and by band of confidence."""
        band = "min(CAST(confidence * ?1 AS INTEGER), ?1 - 1)"
        query = f"SELECT kind, {band}, count(*) FROM proposals WHERE status = 'pending' GROUP BY 1, 2"
        return Counter({(Kind(kind), number): count for kind, number, count in self._db.execute(query, bins)})

    def fates(self) -> dict[str, Counter[str]]:
        """For each learner, how many of its proposals were accepted, amended and then accepted, or rejected."""
        amended = "EXISTS (SELECT 1 FROM proposals first WHERE overruled AND successor = p.id)"
        query = (
            f"SELECT learner, iif(status = 'accepted' AND {amended}, 'amended', status), count(*) FROM proposals p"
            f" WHERE status IN ('accepted', 'rejected') AND learner NOT LIKE '{CURATOR}%' GROUP BY 1, 2"
        )
        fates: dict[str, Counter[str]] = {}
        for learner, fate, count in self._db.execute(query):
            fates.setdefault(learner, Counter())[fate] = count
        return fates


def _condition(
    selection: Selection, within: Collection[str] | None, without: Collection[int] = (), after: Place | None = None
) -> tuple[str, dict[str, Any]]:
    values = vars(selection) | {
        "within": None if within is None else json.dumps(list(within)),
        "without": json.dumps(list(without)) if without else None,
        "after": after and after.id,
        "below": after and after.confidence,
    }
    # The plus keeps SQLite from going through the whole queue for the few proposals on one concept or document.
    is_narrow = selection.about or selection.document
    conditions = [f"{'+' * bool(is_narrow)}status = :status", "confidence BETWEEN :least AND :most"]
    return " AND ".join([*conditions, *(text for key, text in _CONDITIONS.items() if values[key] is not None)]), values
