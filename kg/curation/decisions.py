"""Accepting and rejecting. An acceptance is stored at once, and commits in its turn if the gate lets it."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import partial
from typing import NamedTuple
from uuid import uuid4

from kg.curation.changes.input_validation import checked_text
from kg.curation.commit import Committer
from kg.curation.proposals.alternatives import open_alternatives
from kg.curation.proposals.nesting import awaited
from kg.errors import AlreadyDecidedError, Hint, Interrupted, RefusedError
from kg.lookup.concepts import Concepts
from kg.model.change import Change
from kg.model.proposal import Decision, Origin, Outcome, Proposal, Status
from kg.model.writing import as_written
from kg.reasoning.state import Current
from kg.storage.journal.revisions import Entry, EntryKind


class Bulk(NamedTuple):
    """What came of deciding several proposals at once."""

    decisions: list[int]
    passed_over: dict[int, str]  # the proposals that were decided already, each with a sentence on that


def new_batch(size: int) -> str | None:
    return uuid4().hex if size > 1 else None


class Decisions:
    """What curators do with proposals."""

    def __init__(self, current: Current) -> None:
        self._current = current
        self._journal = current.folder.journal
        self._proposals = current.folder.proposals
        self._stored = current.folder.decisions
        self._transaction = current.folder.database.transaction
        self.get, self.on, self.waiting = self._stored.get, self._stored.on, self._stored.waiting
        self.commit_pending = Committer(current).commit_pending

    def accept(self, proposals: Iterable[int], curator: str, *, confirmed: bool = False) -> list[Decision]:
        """Waits for the outcomes."""
        return self.decide(lambda: self.begin_accepting(proposals, curator, confirmed=confirmed))

    def decide(self, begin: Callable[[], list[int]]) -> list[Decision]:
        """Waits for the outcomes of the decisions that `begin` stores. Ctrl-C withdraws those that still wait."""
        numbers: list[int] = []
        try:
            numbers = begin()
            self.commit_pending()
        except KeyboardInterrupt:
            with self._transaction():
                withdrawn = [self.withdraw(one) for one in map(self.get, numbers) if one.outcome is Outcome.CHECKING]
            made = sum(bool(self.get(number).revision) for number in numbers)
            fate = f"Changes made: {made:,}. Withdrawn: {len(withdrawn):,}."
            raise Interrupted(f"{fate} Withdrawn proposals are back in the queue.") from None
        return list(map(self.get, numbers))

    def withdraw(self, decision: Decision) -> list[int]:
        """It must still be waiting. Returns the proposals that are pending again."""
        self._stored.close(decision.id, Outcome.WITHDRAWN)
        return self._proposals.reopen(decision.proposal)

    def begin_accepting(self, proposals: Iterable[int], curator: str, *, confirmed: bool = False) -> list[int]:
        """Store the decisions as `checking`, all or none, and return their IDs.

        A new concept takes its pending parents along, whose decisions come before its own.
        """
        with self._transaction():
            return self._begin_with_parents(dict.fromkeys(proposals), curator, confirmed)

    def accept_alternative(self, proposal: int, alternative: int, curator: str, *, confirmed: bool = False) -> Decision:
        """If it passes the gate, it becomes a proposal in the other's place, and the decision is about that one."""
        begin = partial(self.begin_accepting_alternative, proposal, alternative, curator, confirmed=confirmed)
        return self.decide(begin)[-1]

    def begin_accepting_alternative(
        self, proposal: int, alternative: int, curator: str, *, confirmed: bool = False
    ) -> list[int]:
        state, found = self._current.state, self._proposals.get(proposal)
        sentence = state.concepts.sentence(self._proposals.claim(proposal, alternative))
        if found.status is Status.PENDING and all(one.number != alternative for one in open_alternatives(found, state)):
            raise RefusedError(f"Proposal {proposal} no longer offers alternative {alternative}, {sentence}.")
        with self._transaction():
            return self._begin_with_parents({proposal: alternative}, curator, confirmed)

    def begin_accepting_amended(
        self, proposal: int, claim: Change, curator: str, *, confirmed: bool = False
    ) -> list[int]:
        """Accept a reading of the curator's own, in the way of an alternative."""
        profile = self._current.state.profile
        with self._transaction():
            original = as_written(self._proposals.claim(proposal), profile)
            claim = as_written(claim, profile).in_place_of(original)
            alternative = None if claim == original else self._proposals.alternatives.number_of(proposal, claim)
            return self._begin_with_parents({proposal: alternative}, curator, confirmed)

    def _begin_with_parents(self, alternatives: Mapping[int, int | None], curator: str, confirmed: bool) -> list[int]:
        numbers: dict[int, None] = {}
        for number, alternative in alternatives.items():
            above = awaited(self._proposals.claim(number, alternative), self._proposals)
            pending = [one for one in above if self._proposals.status(one) is Status.PENDING]
            numbers |= dict.fromkeys([*pending, number])
        batch = new_batch(len(numbers))
        return [
            self.begin(n, curator, confirmed=confirmed, batch=batch, alternative=alternatives.get(n)) for n in numbers
        ]

    def begin(self, proposal: int, curator: str, *, confirmed: bool = False, **details: int | str | None) -> int:
        """Stores one acceptance, inside a transaction. The details are further fields of the decision."""
        if self._proposals.status(proposal) is Status.CHECKING:
            waiting = self.on(proposal)[-1]
            if (waiting.alternative, waiting.curator) == (details.get("alternative"), curator):
                return waiting.id
        self._require(proposal, Status.PENDING)
        self._proposals.set_status(proposal, Status.CHECKING)
        return self._stored.add(proposal, curator, confirmed=confirmed, **details)

    def begin_again(self, number: int, curator: str, *, confirmed: bool, **details: int | str | None) -> int:
        """As `begin`, also for an edit or an alternative, which do not wait in the queue once they are taken back."""
        proposal = self._proposals.get(number)
        if proposal.status is Status.ARCHIVED and proposal.origin is Origin.EDIT:
            self._proposals.set_status(number, Status.PENDING)
        elif proposal.status is Status.ARCHIVED and proposal.origin is Origin.ALTERNATIVE and proposal.successor:
            if self._proposals.status(proposal.successor) is not Status.PENDING:
                fate = self.fate(self._proposals.get(proposal.successor))
                raise AlreadyDecidedError(f"It was a reading of proposal {proposal.successor}. {fate}")
            self._proposals.succession.overrule(proposal.successor, number, proposal.claim)
        return self.begin(number, curator, confirmed=confirmed, **details)

    def confirm(self, number: int, curator: str) -> int:
        """Make again a decision that could not be fully checked, and let it be committed all the same."""
        if (earlier := self.get(number)).outcome is not Outcome.UNCONFIRMED:
            raise RefusedError(f"Decision {number} waits for no confirmation.")
        details = {name: getattr(earlier, name) for name in ("alternative", "repeats", "edit")}
        with self._transaction():
            return self.begin_again(earlier.proposal, curator, confirmed=True, **details)

    def reject(self, proposals: Iterable[int], curator: str, reason: str = "") -> list[Decision]:
        numbers, reason = dict.fromkeys(proposals), reason.strip() and checked_text(reason, "A reason")
        concepts, batch = self._current.state.concepts, new_batch(len(numbers))
        with self._transaction():
            decisions = [self.record_rejection(number, curator, reason, batch, concepts) for number in numbers]
        return list(map(self.get, decisions))

    def record_rejection(
        self, proposal: int, curator: str, reason: str, batch: str | None, concepts: Concepts, undoes: int | None = None
    ) -> int:
        """Inside a transaction. Returns the decision."""
        self._require(proposal, Status.PENDING)
        self._proposals.set_status(proposal, Status.REJECTED)
        claim = self._proposals.claim(proposal)
        summary = f"Rejected: {concepts.sentence(claim)}"
        entry = Entry(
            EntryKind.REJECTION, curator, summary, proposal=proposal, undoes=undoes, batch=batch, reason=reason
        )
        self._journal.record(entry, claim.concepts)
        decision = self._stored.add(proposal, curator, batch=batch)
        self._stored.close(decision, Outcome.REJECTED, (reason,) if reason else ())
        return decision

    def reopen(self, proposals: Iterable[int], curator: str = "") -> None:
        """Take back rejections."""
        numbers, curator = dict.fromkeys(proposals), curator or self._current.folder.logins.own()
        concepts, batch = self._current.state.concepts, new_batch(len(numbers))
        with self._transaction():
            for number in numbers:
                self._require(number, Status.REJECTED)
                self.record_reopening(number, curator, batch, concepts)

    def record_reopening(self, proposal: int, curator: str, batch: str | None, concepts: Concepts) -> int:
        """Takes back a decision that changed no axiom, inside a transaction. Returns its revision in the history."""
        claim, earlier = self._proposals.claim(proposal), self._journal.entries_for(proposal)[-1:]
        self._proposals.reopen(proposal)
        summary = f"Reopened: {concepts.sentence(claim)}"
        undoes = next((entry.revision for entry in earlier if not entry.delta), None)
        entry = Entry(EntryKind.REOPENING, curator, summary, proposal=proposal, undoes=undoes, batch=batch)
        return self._journal.record(entry, claim.concepts)

    def those_pending(self, proposals: Iterable[int], decide: Callable[[list[int]], list[int]]) -> Bulk:
        """Calls `decide` with the proposals that nobody has decided, and again if somebody is quicker."""
        numbers = dict.fromkeys(proposals)
        while True:
            decided = [number for number in numbers if self._proposals.status(number) is not Status.PENDING]
            passed_over = {number: self.fate(self._proposals.get(number)) for number in decided}
            with suppress(AlreadyDecidedError):
                return Bulk(decide([number for number in numbers if number not in passed_over]), passed_over)

    def fate(self, proposal: Proposal) -> str:
        """What has become of a proposal, and through whom."""
        if proposal.successor:
            if self._proposals.status(proposal.successor) is Status.ACCEPTED:
                curator = self.on(proposal.successor)[-1].curator
                return f"{curator} has accepted another reading, as proposal {proposal.successor}."
            return f"Another reading has taken its place, as proposal {proposal.successor}."
        if proposal.status in (Status.PENDING, Status.ARCHIVED):
            return "It is in the queue." if proposal.status is Status.PENDING else "It has been archived."
        verb, decisions = "rejected" if proposal.status is Status.REJECTED else "accepted", self.on(proposal.id)
        return f"{decisions[-1].curator} has {verb} it." if decisions else "The file has it."

    def _require(self, number: int, wanted: Status) -> None:
        if (status := self._proposals.status(number)) is not wanted:
            fate = self.fate(self._proposals.get(number))
            hint = Hint.REOPEN_PROPOSAL if status is Status.REJECTED else None
            raise AlreadyDecidedError(
                f"Proposal {number} is {status}, not {wanted}. {fate}", hint=hint, proposal=number
            )
