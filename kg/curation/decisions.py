"""Accepting and rejecting. An acceptance is stored at once, and commits in its turn if the gate lets it."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import NamedTuple
from uuid import uuid4

from kg.curation.changes.input_validation import checked_text
from kg.curation.commit import Committer
from kg.curation.proposals.alternatives import open_alternatives
from kg.curation.view import View
from kg.errors import AlreadyDecidedError, Interrupted, RefusedError
from kg.model.proposal import Claim, Decision, Kind, Outcome, Proposal, Status
from kg.model.writing import as_written
from kg.storage.journal.revisions import Change


class Bulk(NamedTuple):
    decisions: list[int]
    passed_over: dict[int, str]  # the proposals that were decided already, each with a sentence on that


def new_batch(size: int) -> str | None:
    return uuid4().hex if size > 1 else None


class Decisions:
    def __init__(self, view: View) -> None:
        self._view = view
        self._ledger = view.folder.ledger
        self._minutes = view.folder.ledger.minutes
        self._transaction = view.folder.database.transaction
        self._landing = Committer(view)

    def accept(self, proposals: Iterable[int], curator: str, *, confirmed: bool = False) -> list[Decision]:
        """Waits for the outcomes."""
        return self.decide(lambda: self.begin_accepting(proposals, curator, confirmed=confirmed))

    def decide(self, begin: Callable[[], list[int]]) -> list[Decision]:
        """Waits for the outcomes of the decisions that `begin` stores. Ctrl-C withdraws those that have not landed."""
        numbers: list[int] = []
        try:
            numbers = begin()
            self.commit_pending()
        except KeyboardInterrupt:
            withdrawn, landed = self._withdraw(set(numbers)), sum(bool(self.get(number).revision) for number in numbers)
            fate = f"Changes made: {landed:,}. Withdrawn: {withdrawn:,}."
            raise Interrupted(f"{fate} Withdrawn proposals are back in the queue.") from None
        return list(map(self.get, numbers))

    def withdraw(self, decision: Decision) -> None:
        """Puts its proposal back in the queue. It must not have landed."""
        if decision.outcome is Outcome.CHECKING:
            self._minutes.close(decision.id, Outcome.WITHDRAWN)
        if decision.proposal:
            if self._ledger.claim(decision.proposal).kind is Kind.CONCEPT:
                self._ledger.set_identifier(decision.proposal, None)
            self._ledger.set_status(decision.proposal, Status.PENDING)

    def begin_accepting(self, proposals: Iterable[int], curator: str, *, confirmed: bool = False) -> list[int]:
        """Store the decisions as `checking`, all or none, and return their IDs."""
        numbers = dict.fromkeys(proposals)
        batch = new_batch(len(numbers))
        with self._transaction():
            return [self._begin(number, None, curator, confirmed, batch) for number in numbers]

    def accept_alternative(self, proposal: int, alternative: int, curator: str, *, confirmed: bool = False) -> Decision:
        """If it passes the gate, it becomes a proposal in the other's place, and the decision is about that one."""
        begin = partial(self.begin_accepting_alternative, proposal, alternative, curator, confirmed=confirmed)
        return self.decide(lambda: [begin()])[0]

    def begin_accepting_alternative(
        self, proposal: int, alternative: int, curator: str, *, confirmed: bool = False
    ) -> int:
        gate, found = self._view.gate, self._ledger.get(proposal)
        claim = self._ledger.claim(proposal, alternative)
        offered = [other.number for other in open_alternatives(found, gate, self._ledger)]
        if found.status is Status.PENDING and alternative not in offered:
            raise RefusedError(
                f"Proposal {proposal} no longer offers alternative {alternative}, {gate.concepts.sentence(claim)}."
            )
        with self._transaction():
            return self._begin(proposal, alternative, curator, confirmed)

    def begin_accepting_amended(self, proposal: int, claim: Claim, curator: str, *, confirmed: bool = False) -> int:
        """Accept a reading of the curator's own, in the way of an alternative."""
        profile = self._view.gate.concepts.profile
        claim = as_written(claim, profile)
        with self._transaction():
            is_same = claim == as_written(self._ledger.claim(proposal), profile)
            alternative = None if is_same else self._ledger.options.number_of(proposal, claim)
            return self._begin(proposal, alternative, curator, confirmed)

    def confirm(self, number: int, curator: str) -> int:
        """Make again a decision that could not be fully checked, and let it land all the same."""
        earlier = self.get(number)
        if earlier.outcome is not Outcome.UNCONFIRMED:
            raise RefusedError(f"Decision {number} waits for no confirmation.")
        with self._transaction():
            if earlier.edit:
                return self._minutes.add(earlier.edit, curator, confirmed=True, repeats=earlier.repeats)
            return self._begin(earlier.proposal or 0, earlier.alternative, curator, True)

    def reject(self, proposals: Iterable[int], curator: str, reason: str = "") -> list[Decision]:
        numbers, reasons = dict.fromkeys(proposals), (checked_text(reason, "A reason"),) if reason.strip() else ()
        decisions, batch = [], new_batch(len(numbers))
        with self._transaction():
            for number in numbers:
                self._move(number, Status.PENDING, Status.REJECTED)
                decisions.append(self._minutes.add(number, curator, Outcome.REJECTED, batch=batch, reasons=reasons))
        return list(map(self.get, decisions))

    def those_pending(self, proposals: Iterable[int], decide: Callable[[list[int]], list[int]]) -> Bulk:
        """Calls `decide` with the proposals that nobody has decided, and again if somebody is quicker."""
        numbers = dict.fromkeys(proposals)
        while True:
            found = [self._ledger.get(number) for number in numbers]
            passed_over = {one.id: self.fate(one) for one in found if one.status is not Status.PENDING}
            with suppress(AlreadyDecidedError):
                return Bulk(decide([number for number in numbers if number not in passed_over]), passed_over)

    def fate(self, proposal: Proposal) -> str:
        """What has become of a proposal, and through whom."""
        if proposal.successor:
            successor = self._ledger.get(proposal.successor)
            if successor.status is Status.ACCEPTED:
                return f"{self.on(successor.id)[-1].curator} has accepted another reading, as proposal {successor.id}."
            return f"Another reading has taken its place, as proposal {successor.id}."
        if proposal.status in (Status.PENDING, Status.ARCHIVED):
            return "It is in the queue." if proposal.status is Status.PENDING else "Its ontology has been replaced."
        verb = "rejected" if proposal.status is Status.REJECTED else "accepted"
        return f"{self.on(proposal.id)[-1].curator} has {verb} it."

    def reopen(self, proposals: Iterable[int]) -> None:
        """Take back rejections."""
        with self._transaction():
            for proposal in dict.fromkeys(proposals):
                self._move(proposal, Status.REJECTED, Status.PENDING)

    def get(self, number: int) -> Decision:
        return self._minutes.get(number)

    def on(self, proposal: int) -> list[Decision]:
        return self._minutes.on(proposal)

    def waiting(self) -> list[Decision]:
        return self._minutes.waiting()

    def commit_pending(self) -> None:
        """Check and commit the waiting decisions, oldest first, whichever process stored them."""
        self._landing.commit_pending()

    def repeat(self, change: Change, curator: str, *, confirmed: bool = False, batch: str | None = None) -> int:
        """Store the decision to make a change again, or to bring back what an undo removed."""
        assert change.proposal
        self._ledger.set_status(change.proposal, Status.CHECKING)
        confirmed = confirmed or bool(change.unchecked)
        return self._minutes.add(change.proposal, curator, confirmed=confirmed, repeats=change.revision, batch=batch)

    def _begin(
        self, proposal: int, alternative: int | None, curator: str, confirmed: bool, batch: str | None = None
    ) -> int:
        if self._ledger.get(proposal).status is Status.CHECKING:
            waiting = self.on(proposal)[-1]
            if (waiting.alternative, waiting.curator) == (alternative, curator):
                return waiting.id
        self._move(proposal, Status.PENDING, Status.CHECKING)
        return self._minutes.add(proposal, curator, confirmed=confirmed, alternative=alternative, batch=batch)

    def _withdraw(self, numbers: set[int]) -> int:
        with self._transaction():
            waiting = [decision for decision in self.waiting() if decision.id in numbers]
            for decision in waiting:
                self.withdraw(decision)
        return len(waiting)

    def _move(self, proposal: int, before: Status, after: Status) -> None:
        found = self._ledger.get(proposal)
        if (status := found.status) is not before:
            advice = f" `ontograft reopen {proposal}` puts it back." if status is Status.REJECTED else ""
            raise AlreadyDecidedError(f"Proposal {proposal} is {status}, not {before}. {self.fate(found)}{advice}")
        self._ledger.set_status(proposal, after)
