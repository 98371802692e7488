"""The journal's record of what curators have decided and said."""

import json

from kg.errors import NotFoundError
from kg.model.proposal import Comment, Decision, Outcome
from kg.storage.database import Database
from kg.storage.journal.revisions import LARGEST_ID, now


class StoredDecisions:
    """Decisions on proposals, and comments on them."""

    def __init__(self, database: Database) -> None:
        self._db = database

    def add(self, proposal: int, curator: str, *, confirmed: bool = False, **details: int | str | None) -> int:
        """As `checking`. The details are further fields of a Decision."""
        values = {"proposal": proposal, "curator": curator, "time": now(), "confirmed": confirmed, **details}
        insert = f"INSERT INTO decisions (outcome, {', '.join(values)}) VALUES ('checking'{', ?' * len(values)})"
        return int(self._db.value(f"{insert} RETURNING id", *values.values()))

    def move(self, number: int, proposal: int) -> None:
        """To the proposal that its alternative has become."""
        self._db.execute("UPDATE decisions SET proposal = ?, alternative = NULL WHERE id = ?", proposal, number)

    def close(self, number: int, outcome: Outcome, reasons: tuple[str, ...] = (), revision: int | None = None) -> None:
        self._db.execute(
            "UPDATE decisions SET outcome = ?, reasons = ?, revision = ? WHERE id = ?",
            *(outcome, json.dumps(reasons), revision, number),
        )

    def get(self, number: int) -> Decision:
        for decision in self._decisions("id = ?", min(max(number, 0), LARGEST_ID)):
            return decision
        raise NotFoundError(f"There is no decision {number}.")

    def on(self, proposal: int) -> list[Decision]:
        """Oldest first."""
        return self._decisions("proposal = ? ORDER BY id", proposal)

    def waiting(self) -> list[Decision]:
        """In their turn. Earlier changes are made again first, since the others may build on them."""
        return self._decisions("outcome = 'checking' ORDER BY repeats IS NULL, id")

    def add_comment(self, proposal: int, author: str, text: str) -> None:
        self._db.execute("INSERT INTO comments VALUES (?, ?, ?, ?)", proposal, author, now(), text)

    def comments(self, proposal: int) -> list[Comment]:
        """With those on the proposals that it was accepted in place of."""
        about = "proposal = ?1 OR proposal IN (SELECT id FROM proposals WHERE overruled AND successor = ?1)"
        rows = self._db.execute(f"SELECT author, time, text FROM comments WHERE {about} ORDER BY rowid", proposal)
        return [Comment(*row) for row in rows]

    def _decisions(self, condition: str, *parameters: object) -> list[Decision]:
        return [
            Decision(
                **{
                    **row,
                    "confirmed": bool(row["confirmed"]),
                    "outcome": Outcome(row["outcome"]),
                    "reasons": tuple(json.loads(row["reasons"])),
                }
            )
            for row in self._db.execute(f"SELECT * FROM decisions WHERE {condition}", *parameters)
        ]
