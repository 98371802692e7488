"""The journal's record of proposals, their evidence, and decisions on them."""

import json
import sqlite3

from kg.errors import NotFoundError
from kg.model.proposal import Claim, Decision, Evidence, Kind, Level, Outcome, Proposal, Status, Verdict
from kg.storage.claims import COLUMNS, claim_from, renamed
from kg.storage.database import Database
from kg.storage.filing import Filing
from kg.storage.journal import LARGEST_ID, now
from kg.storage.options import Options
from kg.storage.scores import Scores

_FILTER = "status = :status AND (:kind IS NULL OR kind = :kind) AND (:about IS NULL OR :about IN (subject, object))"


class Ledger:
    def __init__(self, database: Database) -> None:
        self._db = database
        self.options = Options(database)
        self.scores = Scores(database)
        self.filing = Filing(database, self.options, self.scores)

    def get(self, number: int) -> Proposal:
        row = self._db.execute("SELECT * FROM proposals WHERE id = ?", min(abs(number), LARGEST_ID)).fetchone()
        if row is None or row["id"] != number:
            raise NotFoundError(f"There is no proposal {number}. `ontograft proposals` lists them.")
        return self._proposal(row)

    def find(
        self, status: Status, kind: Kind | None, about: str | None, limit: int | None = None, offset: int = 0
    ) -> list[Proposal]:
        rows = self._db.connection.execute(
            f"SELECT * FROM proposals WHERE {_FILTER} ORDER BY confidence DESC, id LIMIT :limit OFFSET :offset",
            {
                "status": status,
                "kind": kind,
                "about": about,
                "limit": -1 if limit is None else min(limit, LARGEST_ID),
                "offset": offset,
            },
        )
        return [self._proposal(row) for row in rows.fetchall()]

    def order(self, status: Status, kind: Kind | None, about: str | None) -> list[int]:
        query = f"SELECT id FROM proposals WHERE {_FILTER} ORDER BY confidence DESC, id"
        return [row[0] for row in self._db.connection.execute(query, {"status": status, "kind": kind, "about": about})]

    def claims(self, status: Status, kind: Kind | None = None) -> list[Claim]:
        query = f"SELECT {COLUMNS} FROM proposals WHERE {_FILTER} ORDER BY id"
        rows = self._db.connection.execute(query, {"status": status, "kind": kind, "about": None})
        return list(map(claim_from, rows))

    def claim(self, number: int, alternative: int | None = None) -> Claim:
        return self.options.reading(number, alternative) if alternative is not None else self.get(number).claim

    def pending_relations(self) -> dict[int, Claim]:
        query = "SELECT id, subject, relation, object FROM proposals WHERE status = 'pending' AND kind = 'relation'"
        return {number: Claim.of_relation(*edge) for number, *edge in self._db.execute(f"{query} ORDER BY id")}

    def counts(self, status: Status, about: str | None) -> dict[Kind, int]:
        query = f"SELECT kind, count(*) FROM proposals WHERE {_FILTER} GROUP BY kind"
        found = dict(self._db.connection.execute(query, {"status": status, "kind": None, "about": about}))
        return {kind: found.get(kind, 0) for kind in Kind}

    def set_status(self, number: int, status: Status) -> None:
        self._db.execute("UPDATE proposals SET status = ? WHERE id = ?", status, number)
        self.scores.mark_stale()

    def returned(self) -> list[int]:
        """The pending proposals that an import put back."""
        return self._db.column("SELECT id FROM proposals WHERE status = 'pending' AND returned != '' ORDER BY id")

    def set_returned(self, number: int, reason: str) -> None:
        self._db.execute("UPDATE proposals SET returned = ? WHERE id = ?", reason, number)

    def set_identifier(self, number: int, iri: str | None) -> None:
        """Give a new concept its ID, or take it away. The proposals about the concept follow."""
        claim = self.get(number).claim
        old, new = claim.subject or claim.placeholder, iri or claim.placeholder
        self._db.execute("UPDATE proposals SET subject = ? WHERE id = ?", iri, number)
        query = "SELECT id FROM proposals WHERE ?1 IN (subject, object) AND id != ?2 AND topic IS NOT NULL"
        for other in self._db.column(query, old, number) if old != new else ():
            about = renamed(self.get(other).claim, old, new)
            self._db.execute(
                "UPDATE proposals SET subject = ?, object = ?, topic = ?, verdict_revision = 0 WHERE id = ?",
                *(about.subject, about.object, about.topic, other),
            )
            self._db.execute("UPDATE OR IGNORE proposals SET key = ? WHERE id = ? AND NOT overruled", about.key, other)
            self.options.rename(other, old, new)

    def set_verdict(self, number: int, verdict: Verdict, revision: int) -> None:
        self._db.execute(
            "UPDATE proposals SET verdict = ?, reasons = ?, unchecked = ?, verdict_revision = ? WHERE id = ?",
            *(verdict.level, json.dumps(verdict.reasons), verdict.unchecked, revision, number),
        )

    def archive(self) -> None:
        """Set every proposal aside. Their claims may be proposed anew."""
        self._db.execute("UPDATE proposals SET status = 'archived', key = NULL, topic = NULL, overruled = 0")
        reasons = json.dumps(["The ontology has been replaced."])
        self._db.execute("UPDATE decisions SET outcome = 'refused', reasons = ? WHERE outcome = 'checking'", reasons)

    def add_decision(
        self,
        proposal: int,
        curator: str,
        outcome: Outcome,
        confirmed: bool = False,
        repeats: int | None = None,
        alternative: int | None = None,
    ) -> int:
        return int(
            self._db.value(
                "INSERT INTO decisions (proposal, curator, time, confirmed, repeats, alternative, outcome)"
                " VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING id",
                *(proposal, curator, now(), confirmed, repeats, alternative, outcome),
            )
        )

    def move_decision(self, number: int, proposal: int) -> None:
        """To the proposal that its alternative has become."""
        self._db.execute("UPDATE decisions SET proposal = ?, alternative = NULL WHERE id = ?", proposal, number)

    def close_decision(self, number: int, outcome: Outcome, verdict: Verdict, revision: int | None) -> None:
        self._db.execute(
            "UPDATE decisions SET outcome = ?, reasons = ?, revision = ? WHERE id = ?",
            *(outcome, json.dumps(verdict.reasons), revision, number),
        )

    def decision(self, number: int) -> Decision:
        for decision in self._decisions("WHERE id = ?", number):
            return decision
        raise NotFoundError(f"There is no decision {number}.")

    def last_decision(self, proposal: int) -> Decision:
        return self._decisions("WHERE proposal = ? ORDER BY id DESC LIMIT 1", proposal)[0]

    def waiting_decisions(self) -> list[Decision]:
        return self._decisions("WHERE outcome = 'checking' ORDER BY id")

    def recent_decisions(self, limit: int) -> list[Decision]:
        return self._decisions("ORDER BY id DESC LIMIT ?", limit)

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
            for row in self._db.execute(f"SELECT * FROM decisions {condition}", *parameters)
        ]

    def _proposal(self, row: sqlite3.Row) -> Proposal:
        quotes = self._db.execute(
            "SELECT name, digest, quote, marks, citation, page, title FROM evidence"
            " JOIN documents ON documents.id = document WHERE proposal = ? ORDER BY evidence.rowid",
            row["id"],
        )
        alternatives, wholes = self.options.of(row["id"])
        return Proposal(
            row["id"],
            claim_from([row[column] for column in COLUMNS.split(", ")]),
            Status(row["status"]),
            row["confidence"],
            row["learner"],
            Verdict(Level(row["verdict"]), tuple(json.loads(row["reasons"])), row["unchecked"]),
            row["verdict_revision"],
            [
                Evidence(name, digest, quote, tuple(map(tuple, json.loads(marks))), *details)
                for name, digest, quote, marks, *details in quotes
            ],
            row["returned"],
            alternatives=alternatives,
            wholes=wholes,
            successor=row["successor"],
        )
