"""The journal's record of proposals and their evidence."""

import json
import sqlite3
from collections.abc import Collection
from dataclasses import replace
from typing import cast

from kg.errors import Hint, NotFoundError
from kg.model.change import Change, Kind
from kg.model.concept import Edge
from kg.model.proposal import CURATOR, Evidence, Level, Origin, Proposal, Status, Verdict
from kg.storage.database import AMONG, Database
from kg.storage.journal.alternatives import Alternatives
from kg.storage.journal.concept_keys import ConceptKeys
from kg.storage.journal.listing import ProposalListing
from kg.storage.journal.revisions import LARGEST_ID
from kg.storage.journal.signals import StoredSignals
from kg.storage.journal.succession import Succession


class StoredProposals:
    """Every change that was proposed or made. It is stored by concept keys, and read with the present IRIs."""

    def __init__(self, database: Database) -> None:
        self._db = database
        self._keys = ConceptKeys(database)
        self.alternatives = Alternatives(database, self._keys)
        self.signals = StoredSignals(database)
        self.listing = ProposalListing(database)
        self.succession = Succession(database, self._keys, self.alternatives, self.signals)

    def get(self, number: int) -> Proposal:
        return self.with_details(self.in_brief(number))

    def in_brief(self, number: int) -> Proposal:
        """Without its evidence, alternatives and wholes, which a list does not show."""
        row = self._row(number)
        return Proposal(
            number,
            self._keys.load([json.loads(row["change"])])[0],
            Status(row["status"]),
            row["confidence"],
            row["learner"],
            Verdict(Level(row["verdict"]), tuple(json.loads(row["reasons"])), row["unchecked"]),
            row["verdict_revision"],
            [],
            row["returned"],
            successor=row["successor"],
            origin=Origin(row["origin"]),
        )

    def with_details(self, proposal: Proposal) -> Proposal:
        alternatives, wholes = self.alternatives.of(proposal.id)
        return replace(proposal, evidence=self.evidence(proposal.id), alternatives=alternatives, wholes=wholes)

    def status(self, number: int) -> Status:
        return Status(self._row(number)["status"])

    def evidence(self, number: int) -> list[Evidence]:
        quotes = self._db.execute(
            "SELECT name, digest, quote, marks, citation, page, title FROM evidence"
            " JOIN documents ON documents.id = document WHERE proposal = ? ORDER BY evidence.rowid",
            number,
        )
        return [
            Evidence(name, digest, quote, tuple(map(tuple, json.loads(marks))), *details)
            for name, digest, quote, marks, *details in quotes
        ]

    def claims(self, status: Status, kind: Kind | None = None) -> dict[int, Change]:
        return self._claims("status = ?1 AND (?2 IS NULL OR kind = ?2)", status, kind)

    def curated(self) -> dict[int, Change]:
        """What curators have proposed or committed, whatever has become of it."""
        return self._claims(f"learner LIKE '{CURATOR}%' OR id IN (SELECT proposal FROM changes WHERE kind = 'commit')")

    def claim(self, number: int, alternative: int | None = None) -> Change:
        if alternative is not None:
            return self.alternatives.reading(number, alternative)
        return self._keys.load([json.loads(self._row(number)["change"])])[0]

    def making(self, concept: str, *statuses: Status) -> int | None:
        """The latest proposal with one of these statuses that would create the concept."""
        query = f"SELECT max(id) FROM proposals WHERE +status {AMONG} AND subject = ?2 AND +kind = 'concept'"
        number: int | None = self._db.value(query, json.dumps(statuses), concept)
        return number

    def pending_relations(self, subjects: Collection[str], objects: Collection[str]) -> dict[int, Edge]:
        """Those that start at one of the subjects, or end at one of the objects."""
        parts = (
            f"SELECT p.id, subject, relation, object FROM json_each(?) CROSS JOIN proposals p ON {end} = value"
            " WHERE +status = 'pending' AND kind = 'relation'"
            for end in ("subject", "object")
        )
        rows = self._db.execute(" UNION ".join(parts), json.dumps(list(subjects)), json.dumps(list(objects)))
        return {number: Edge(*edge) for number, *edge in rows}

    def set_status(self, number: int, status: Status) -> None:
        self._db.execute("UPDATE proposals SET status = ? WHERE id = ?", status, number)
        self.signals.note_decision()

    def set_accepted(self, number: int) -> None:
        self._db.execute("UPDATE proposals SET returned = '' WHERE id = ?", number)
        self.set_status(number, Status.ACCEPTED)

    def reopen(self, number: int) -> list[int]:
        """Restores what was there before it was decided. Returns the proposals that are pending again."""
        origin, overruled = self._row(number)["origin"], self.succession.overruled_by(number)
        if origin == Origin.EDIT:
            self.set_status(number, Status.ARCHIVED)
            return []
        if origin == Origin.QUEUE or not overruled:
            self.set_status(number, Status.PENDING)
            return [number]
        self.succession.archive(number, overruled[0])
        for other in overruled:
            self.succession.restore(other, self.claim(other))
        self.signals.note_decision()
        return overruled

    def return_to_queue(self, number: int, reason: str) -> None:
        """For one that was accepted, and that a newer version of the file has no room for."""
        update = "UPDATE proposals SET returned = ?, origin = 'queue', verdict_revision = 0 WHERE id = ?"
        self._db.execute(update, reason, number)
        self.succession.restore(number, self.claim(number))
        self.signals.note_decision()

    def returned(self) -> list[int]:
        """The pending proposals that an import put back."""
        return self._db.column("SELECT id FROM proposals WHERE status = 'pending' AND returned != '' ORDER BY id")

    def rename_concept(self, old: str, new: str) -> None:
        """Gives a concept another ID or a placeholder. Every stored change that names it follows, by its key."""
        self._keys.rename(old, new)
        self._db.execute("UPDATE OR REPLACE touched SET iri = ? WHERE iri = ?", new, old)  # its history
        # These columns only serve to find proposals.
        for number, claim in self._claims("subject = ?1 OR object = ?1", old).items():
            self._db.execute(
                "UPDATE proposals SET subject = ?, relation = ?, object = ?, topic = iif(topic IS NULL, NULL, ?),"
                " verdict_revision = 0 WHERE id = ?",
                *(*claim.edge, claim.topic, number),
            )
            self._db.execute("UPDATE OR IGNORE proposals SET key = ? WHERE id = ? AND key NOT NULL", claim.key, number)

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

    def _row(self, number: int) -> sqlite3.Row:
        row = self._db.execute("SELECT * FROM proposals WHERE id = ?", min(abs(number), LARGEST_ID)).fetchone()
        if row is None or row["id"] != number:
            raise NotFoundError(f"There is no proposal {number}.", hint=Hint.LIST_PROPOSALS)
        return cast(sqlite3.Row, row)

    def _claims(self, condition: str, *parameters: object) -> dict[int, Change]:
        stored = dict(self._db.execute(f"SELECT id, change FROM proposals WHERE {condition} ORDER BY id", *parameters))
        return dict(zip(stored, self._keys.load(map(json.loads, stored.values())), strict=True))
