"""The journal's record of proposals and their evidence."""

import json
import sqlite3
from collections.abc import Collection

from kg.errors import NotFoundError
from kg.model.proposal import Claim, Evidence, Kind, Level, Proposal, Status, Verdict
from kg.storage.database import Database
from kg.storage.journal.alternatives import Options
from kg.storage.journal.claims import COLUMNS, claim_from, renamed
from kg.storage.journal.decisions import Minutes
from kg.storage.journal.filing import Filing
from kg.storage.journal.listing import Listing
from kg.storage.journal.revisions import LARGEST_ID
from kg.storage.journal.signals import Scores


class Ledger:
    def __init__(self, database: Database) -> None:
        self._db = database
        self.options = Options(database)
        self.scores = Scores(database)
        self.listing = Listing(database)
        self.minutes = Minutes(database)
        self.filing = Filing(database, self.options, self.scores)

    def get(self, number: int) -> Proposal:
        row = self._db.execute("SELECT * FROM proposals WHERE id = ?", min(abs(number), LARGEST_ID)).fetchone()
        if row is None or row["id"] != number:
            raise NotFoundError(f"There is no proposal {number}. `ontograft proposals` lists them.")
        return self._proposal(row)

    def claims(self, status: Status, kind: Kind | None = None) -> dict[int, Claim]:
        query = f"SELECT id, {COLUMNS} FROM proposals WHERE status = ?1 AND (?2 IS NULL OR kind = ?2) ORDER BY id"
        return {number: claim_from(values) for number, *values in self._db.execute(query, status, kind)}

    def claim(self, number: int, alternative: int | None = None) -> Claim:
        return self.options.reading(number, alternative) if alternative is not None else self.get(number).claim

    def pending_relations(self, subjects: Collection[str], objects: Collection[str]) -> dict[int, Claim]:
        """Those that start at one of the subjects, or end at one of the objects."""
        parts = (
            f"SELECT p.id, subject, relation, object FROM json_each(?) CROSS JOIN proposals p ON {end} = value"
            " WHERE +status = 'pending' AND kind = 'relation'"
            for end in ("subject", "object")
        )
        rows = self._db.execute(" UNION ".join(parts), json.dumps(list(subjects)), json.dumps(list(objects)))
        return {number: Claim.of_relation(*edge) for number, *edge in rows}

    def set_status(self, number: int, status: Status) -> None:
        self._db.execute("UPDATE proposals SET status = ? WHERE id = ?", status, number)
        self.scores.note_lesson()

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
