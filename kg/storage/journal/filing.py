"""Writing findings down as proposals. What a proposal says never changes: another reading is another proposal."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from kg.model.proposal import CURATOR, Claim, Evidence, Finding, Status
from kg.storage.database import Database
from kg.storage.journal.alternatives import Options
from kg.storage.journal.claims import COLUMNS, claim_from, values_of
from kg.storage.journal.signals import Scores

MOST_QUOTES = 10


class Filed(NamedTuple):
    """A proposal, as far as it bears on a new finding."""

    id: int
    claim: Claim
    status: Status
    learner: str
    overruled: bool  # a curator accepted one of its alternatives
    has_landed: bool  # it has been in the ontology

    @property
    def is_curators(self) -> bool:
        return self.learner.startswith(CURATOR)


class Filing:
    def __init__(self, database: Database, options: Options, scores: Scores) -> None:
        self._db = database
        self._options = options
        self._scores = scores

    def topics(self) -> set[str]:
        return set(self._db.column("SELECT DISTINCT topic FROM proposals WHERE topic IS NOT NULL"))

    def on_topic(self, topic: str) -> list[Filed]:
        landed = "SELECT 1 FROM decisions WHERE proposal = p.id AND +outcome IN ('committed', 'already-stated')"
        query = f"SELECT id, status, learner, overruled, EXISTS ({landed}), {COLUMNS} FROM proposals p WHERE topic = ?"
        return [
            Filed(number, claim_from(values), Status(status), learner, bool(overruled), bool(has_landed))
            for number, status, learner, overruled, has_landed, *values in self._db.execute(query, topic)
        ]

    def holder(self, claim: Claim) -> tuple[int, Status] | None:
        """The proposal that says the same."""
        row = self._db.execute("SELECT id, status FROM proposals WHERE key = ?", claim.key).fetchone()
        return (row["id"], Status(row["status"])) if row else None

    def add(self, finding: Finding, replacing: Iterable[int] = ()) -> int:
        """The proposals that it replaces are archived, and hand on their evidence."""
        claim, replacing = finding.claim, list(replacing)
        for old in replacing:
            self.release_key(old)
        values = (claim.topic, finding.confidence, finding.learner, *values_of(claim))
        number: int = self._db.value(
            f"INSERT INTO proposals (key, status, topic, confidence, learner, {COLUMNS})"
            " VALUES ((SELECT ?1 WHERE NOT EXISTS (SELECT 1 FROM proposals WHERE key = ?1)), 'pending'"
            f"{', ?' * len(values)}) RETURNING id",
            *(claim.key, *values),
        )
        self._attach(number, finding)
        for old in replacing:
            self.archive(old, number)
        return number

    def update(self, number: int, finding: Finding) -> None:
        """The finding must say what the proposal says."""
        self._db.execute(
            "UPDATE proposals SET confidence = ?1, learner = ?2, object_label = coalesce(?3, object_label)"
            " WHERE id = ?4",
            *(finding.confidence, finding.learner, finding.claim.object_label, number),
        )
        self._attach(number, finding)

    def archive(self, number: int, successor: int) -> None:
        self._db.execute(
            "UPDATE proposals SET status = 'archived', key = NULL, topic = NULL, successor = ? WHERE id = ?",
            *(successor, number),
        )
        self._scores.set_signals(number, {})
        self._hand_on_evidence(number, successor)
        self._hand_on_comments(number, successor)

    def overrule(self, number: int, finding: Finding) -> int:
        """Puts an alternative in the proposal's place. The proposal keeps its topic, so that it never returns."""
        self._db.execute("UPDATE proposals SET status = 'archived', key = NULL, overruled = 1 WHERE id = ?", number)
        holder = self.holder(finding.claim)
        successor = self.add(finding, [holder[0]] if holder and holder[1] is Status.PENDING else [])
        self._db.execute("UPDATE proposals SET successor = ? WHERE id = ?", successor, number)
        self._hand_on_comments(number, successor)
        return successor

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
        self._options.offer(number, finding.alternatives, finding.wholes)
        self._scores.set_signals(number, finding.signals)
        self.add_evidence(number, finding.evidence)

    def _hand_on_comments(self, number: int, successor: int) -> None:
        self._db.execute("UPDATE comments SET proposal = ? WHERE proposal = ?", successor, number)

    def _hand_on_evidence(self, number: int, successor: int) -> None:
        self._db.execute(
            "INSERT INTO evidence SELECT ?2, document, quote, marks, page FROM evidence WHERE proposal = ?1"
            " AND (document, quote) NOT IN (SELECT document, quote FROM evidence WHERE proposal = ?2) ORDER BY rowid"
            f" LIMIT (SELECT {MOST_QUOTES} - count(*) FROM evidence WHERE proposal = ?2)",
            *(number, successor),
        )
