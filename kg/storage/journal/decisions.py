"""The journal's record of what curators have decided and said."""

import json

from pydantic import TypeAdapter

from kg.errors import NotFoundError
from kg.model.edit import Edit
from kg.model.proposal import Comment, Decision, Outcome
from kg.storage.database import Database
from kg.storage.journal.revisions import LARGEST_ID, now

_EDIT = TypeAdapter(Edit)


class Minutes:
    def __init__(self, database: Database) -> None:
        self._db = database

    def add(
        self,
        about: int | Edit,
        curator: str,
        outcome: Outcome = Outcome.CHECKING,
        *,
        confirmed: bool = False,
        repeats: int | None = None,
        alternative: int | None = None,
        batch: str | None = None,
        reasons: tuple[str, ...] = (),
        time: str | None = None,
    ) -> int:
        """`about` is a proposal or an edit."""
        subject = (None, _EDIT.dump_json(about).decode()) if isinstance(about, Edit) else (about, None)
        values = (
            *subject,
            curator,
            time or now(),
            confirmed,
            repeats,
            alternative,
            outcome,
            batch,
            json.dumps(reasons),
        )
        columns = "proposal, edit, curator, time, confirmed, repeats, alternative, outcome, batch, reasons"
        slots = ", ".join("?" * len(values))
        return int(self._db.value(f"INSERT INTO decisions ({columns}) VALUES ({slots}) RETURNING id", *values))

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

    def behind(self, revision: int) -> Decision:
        """The decision that made this change."""
        return self._decisions("revision = ?", revision)[0]

    def latest_repeat(self, revision: int) -> int:
        """The revision as which imports have since made this edit again, or else its own."""
        again = self._db.value("SELECT max(revision) FROM decisions WHERE repeats = ?", revision)
        return self.latest_repeat(again) if again else revision

    def waiting(self) -> list[Decision]:
        return self._decisions("outcome = 'checking' ORDER BY id")

    def add_comment(self, proposal: int, author: str, text: str) -> None:
        self._db.execute("INSERT INTO comments VALUES (?, ?, ?, ?)", proposal, author, now(), text)

    def comments(self, proposal: int) -> list[Comment]:
        query = "SELECT author, time, text FROM comments WHERE proposal = ? ORDER BY rowid"
        return [Comment(*row) for row in self._db.execute(query, proposal)]

    def _decisions(self, condition: str, *parameters: object) -> list[Decision]:
        return [
            Decision(
                **{
                    **row,
                    "confirmed": bool(row["confirmed"]),
                    "outcome": Outcome(row["outcome"]),
                    "reasons": tuple(json.loads(row["reasons"])),
                    "edit": row["edit"] and _EDIT.validate_json(row["edit"]),
                }
            )
            for row in self._db.execute(f"SELECT * FROM decisions WHERE {condition}", *parameters)
        ]
