"""Accepting and rejecting. An acceptance is stored at once, and commits in its turn if the gate lets it."""

from collections.abc import Iterable

from filelock import FileLock

from kg.curation.gate import Gate
from kg.curation.view import View
from kg.errors import AlreadyDecidedError
from kg.model.proposal import Decision, Kind, Level, Outcome, Status, Verdict


class Decisions:
    def __init__(self, view: View) -> None:
        self._view = view
        self._folder = view.folder
        self._ledger = view.folder.ledger
        # Keeps decisions in order without holding the write lock while HermiT runs.
        self._turn = FileLock(view.folder.path / "decisions.lock")

    def accept(self, proposals: Iterable[int], curator: str, *, confirmed: bool = False) -> list[Decision]:
        """Waits for the outcomes."""
        numbers = self.begin_accepting(proposals, curator, confirmed=confirmed)
        self.settle()
        return [self.get(number) for number in numbers]

    def begin_accepting(self, proposals: Iterable[int], curator: str, *, confirmed: bool = False) -> list[int]:
        """Store the decisions as `checking`, all or none, and return their IDs."""
        numbers = []
        with self._folder.database.transaction():
            for proposal in dict.fromkeys(proposals):
                if self._ledger.get(proposal).status is Status.CHECKING:
                    numbers.append(self._ledger.last_decision(proposal).id)
                else:
                    self._move(proposal, Status.PENDING, Status.CHECKING)
                    numbers.append(self._ledger.add_decision(proposal, curator, Outcome.CHECKING, confirmed))
        return numbers

    def reject(self, proposals: Iterable[int], curator: str) -> list[Decision]:
        decisions = []
        with self._folder.database.transaction():
            for proposal in dict.fromkeys(proposals):
                self._move(proposal, Status.PENDING, Status.REJECTED)
                decisions.append(self.get(self._ledger.add_decision(proposal, curator, Outcome.REJECTED)))
        return decisions

    def reopen(self, proposals: Iterable[int]) -> None:
        """Take back rejections."""
        with self._folder.database.transaction():
            for proposal in dict.fromkeys(proposals):
                self._move(proposal, Status.REJECTED, Status.PENDING)

    def get(self, number: int) -> Decision:
        return self._ledger.decision(number)

    def recent(self, limit: int) -> list[Decision]:
        return self._ledger.recent_decisions(limit)

    def waiting(self) -> list[Decision]:
        return self._ledger.waiting_decisions()

    def settle(self) -> None:
        """Check and commit the waiting decisions, oldest first, whichever process stored them."""
        with self._turn:
            while waiting := self.waiting():
                decision, gate = waiting[0], self._view.gate
                verdict = gate.verify(self._ledger.get(decision.proposal).claim)
                with self._folder.write_lock:
                    # If an import moved the revision meanwhile, the next round checks again.
                    if self._folder.journal.revision == gate.revision:
                        self._conclude(decision, verdict, gate)
                        self._folder.catch_up()

    def _conclude(self, decision: Decision, verdict: Verdict, gate: Gate) -> None:
        claim = self._ledger.get(decision.proposal).claim
        revision = None
        with self._folder.database.transaction():
            if gate.checks.is_stated(claim):
                outcome, verdict = Outcome.ALREADY_STATED, Verdict()
            elif verdict.level is Level.CONFLICT:
                outcome = Outcome.REFUSED
            elif verdict.unchecked and not decision.confirmed:
                outcome = Outcome.UNCONFIRMED
            else:
                outcome, claim = Outcome.COMMITTED, gate.with_identifier(claim)
                if claim.kind is Kind.CONCEPT and claim.subject:
                    self._folder.journal.record_minted(claim.subject)
                revision = self._folder.journal.record_change(
                    gate.concepts.sentence(claim),
                    gate.axioms(claim),
                    decision.curator,
                    decision.proposal,
                    verdict.unchecked,
                )
            landed = outcome in (Outcome.COMMITTED, Outcome.ALREADY_STATED)
            self._ledger.set_subject(decision.proposal, claim.subject)
            self._ledger.set_status(decision.proposal, Status.ACCEPTED if landed else Status.PENDING)
            self._ledger.set_verdict(decision.proposal, verdict, gate.revision)
            self._ledger.close_decision(decision.id, outcome, verdict, revision)

    def _move(self, proposal: int, before: Status, after: Status) -> None:
        status = self._ledger.get(proposal).status
        if status is not before:
            advice = f" `ontograft reopen {proposal}` puts it back." if status is Status.REJECTED else ""
            raise AlreadyDecidedError(f"Proposal {proposal} is {status}, not {before}.{advice}")
        self._ledger.set_status(proposal, after)
