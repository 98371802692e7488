"""Storing findings as proposals. What a proposal says never changes: another reading is its successor."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from kg.model.change import Change
from kg.model.proposal import CURATOR, Evidence, Finding, Origin, Status
from kg.storage.database import Database
from kg.storage.journal.alternatives import Alternatives
from kg.storage.journal.concept_keys import ConceptKeys
from kg.storage.journal.signals import StoredSignals

MOST_QUOTES = 10


class KnownProposal(NamedTuple):
    """A proposal, as far as it bears on a new finding."""

    id: int
    claim: Change
    status: Status
    learner: str
    overruled: bool  # a curator accepted another reading in its place
    was_accepted: bool  # it has been in the ontology

    @property
    def is_curators(self) -> bool:
        return self.learner.startswith(CURATOR)


class Succession:
    """Adds proposals, and puts one in another's place. Call it inside a transaction."""

    def __init__(
        self, database: Database, keys: ConceptKeys, alternatives: Alternatives, signals: StoredSignals
    ) -> None:
        self._db = database
        self._keys = keys
        self._alternatives = alternatives
        self._signals = signals

    def topics(self) -> set[str]:
        return set(self._db.column("SELECT DISTINCT topic FROM proposals WHERE topic IS NOT NULL"))

    def on_topic(self, topic: str) -> list[KnownProposal]:
        accepted = "SELECT 1 FROM decisions WHERE proposal = p.id AND +outcome IN ('committed', 'already-stated')"
        query = f"SELECT change, id, status, learner, overruled, EXISTS ({accepted}) FROM proposals p WHERE topic = ?"
        rows = self._db.execute(query, topic).fetchall()
        claims = self._keys.load(json.loads(row["change"]) for row in rows)
        return [
            KnownProposal(number, claim, Status(status), learner, bool(overruled), bool(was_accepted))
            for claim, (_, number, status, learner, overruled, was_accepted) in zip(claims, rows, strict=True)
        ]

    def holder(self, claim: Change) -> tuple[int, Status] | None:
        """The proposal that says the same."""
        row = self._db.execute("SELECT id, status FROM proposals WHERE key = ?", claim.key).fetchone()
        return (row["id"], Status(row["status"])) if row else None

    def add(self, finding: Finding, replacing: Iterable[int] = (), origin: Origin = Origin.QUEUE) -> int:
        """The proposals that it replaces are archived, and hand on their evidence."""
        claim, replacing = finding.claim, list(replacing)
        for old in replacing:
            self.release_key(old)
            [earlier] = self._keys.load([json.loads(self._db.value("SELECT change FROM proposals WHERE id = ?", old))])
            claim = claim.in_place_of(earlier)
        competing = (None, None) if origin is Origin.EDIT else (claim.key, claim.topic)
        number: int = self._db.value(
            "INSERT INTO proposals (key, topic, status, kind, subject, relation, object, change, confidence, learner,"
            " origin) VALUES ((SELECT ?1 WHERE NOT EXISTS (SELECT 1 FROM proposals WHERE key = ?1)), ?, 'pending'"
            f"{', ?' * 8}) RETURNING id",
            *(*competing, claim.kind, *claim.edge, json.dumps(self._keys.dump(claim))),
            *(finding.confidence, finding.learner, origin),
        )
        self._attach(number, finding)
        for old in replacing:
            self.archive(old, number)
        return number

    def update(self, number: int, finding: Finding) -> None:
        """The finding must say what the proposal says."""
        update = "UPDATE proposals SET confidence = ?, learner = ? WHERE id = ?"
        self._db.execute(update, finding.confidence, finding.learner, number)
        if label := finding.claim.object_label:
            update = "UPDATE proposals SET change = json_set(change, '$[0].object_label', ?) WHERE id = ?"
            self._db.execute(update, label, number)
        self._attach(number, finding)

    def archive(self, number: int, successor: int | None = None) -> None:
        self._db.execute(
            "UPDATE proposals SET status = 'archived', key = NULL, topic = NULL, successor = ? WHERE id = ?",
            *(successor, number),
        )
        if successor:
            self._hand_on_evidence(number, successor)
            self._db.execute("UPDATE comments SET proposal = ? WHERE proposal = ?", successor, number)

    def overrule(self, number: int, successor: int, claim: Change) -> None:
        """Sets it aside for an alternative that says `claim`, along with a pending proposal that says so too.

        They keep their topics, so that no learner brings them back, and all else, so that an undo can.
        """
        holder = self.holder(claim)
        for old in {number, *(holder[:1] if holder and holder[1] is Status.PENDING else ())} - {successor}:
            update = "UPDATE proposals SET status = 'archived', key = NULL, overruled = 1, successor = ? WHERE id = ?"
            self._db.execute(update, successor, old)
            self._hand_on_evidence(old, successor)
        self.restore(successor, claim)

    def overruled_by(self, successor: int) -> list[int]:
        return self._db.column("SELECT id FROM proposals WHERE overruled AND successor = ? ORDER BY id", successor)

    def restore(self, number: int, claim: Change) -> None:
        """Makes an archived proposal pending again."""
        update = "UPDATE proposals SET status = 'pending', overruled = 0, successor = NULL, topic = ? WHERE id = ?"
        self._db.execute(update, claim.topic, number)
        self._db.execute("UPDATE OR IGNORE proposals SET key = ? WHERE id = ?", claim.key, number)

    def release_key(self, number: int) -> None:
        """So that another proposal may say the same."""
        self._db.execute("UPDATE proposals SET key = NULL WHERE id = ?", number)

    def add_evidence(self, number: int, evidence: Iterable[Evidence]) -> None:
        self._db.connection.executemany(
            "INSERT OR IGNORE INTO evidence SELECT ?1, id, ?2, ?3, ?4 FROM documents WHERE digest = ?5"
            f" AND (SELECT count(*) FROM evidence WHERE proposal = ?1) < {MOST_QUOTES}",
            ((number, item.quote, json.dumps(item.marks), item.page, item.digest) for item in evidence),
        )

    def _attach(self, number: int, finding: Finding) -> None:
        self._alternatives.offer(number, finding.alternatives, finding.wholes)
        self._signals.set(number, finding.signals)
        self.add_evidence(number, finding.evidence)

    def _hand_on_evidence(self, number: int, successor: int) -> None:
        self._db.execute(
            "INSERT INTO evidence SELECT ?2, document, quote, marks, page FROM evidence WHERE proposal = ?1"
            " AND (document, quote) NOT IN (SELECT document, quote FROM evidence WHERE proposal = ?2) ORDER BY rowid"
            f" LIMIT (SELECT {MOST_QUOTES} - count(*) FROM evidence WHERE proposal = ?2)",
            *(number, successor),
        )
