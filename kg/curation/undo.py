"""Taking changes and decisions back."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from kg.curation.changes.patch import Patch
from kg.curation.decisions import Decisions, new_batch
from kg.curation.reverting import Reverting, in_the_way, record_undo
from kg.curation.view import View
from kg.errors import InputError, RefusedError, UncheckedError
from kg.model.declarations import own_part
from kg.model.edit import Action, Edit
from kg.model.proposal import Decision, Outcome, Status
from kg.storage.journal.revisions import Change

_OPEN_TO_UNDO = {
    Outcome.CHECKING: Status.CHECKING,
    Outcome.COMMITTED: Status.ACCEPTED,
    Outcome.ALREADY_STATED: Status.ACCEPTED,
    Outcome.REJECTED: Status.REJECTED,
}


class Undoing:
    def __init__(self, view: View, decisions: Decisions) -> None:
        self._view = view
        self._decisions = decisions
        self._folder = view.folder
        self._journal = view.folder.journal
        self._ledger = view.folder.ledger

    def undo(self, revision: int, curator: str, *, batch: bool = False, confirmed: bool = False) -> list[Change]:
        """As new changes, which reopen their proposals. Whatever adds axioms goes through the gate.

        With `batch`, all that was decided together with the revision, and has not been undone yet.
        """
        self._decisions.commit_pending()
        change = self._journal.change(revision)
        if change.is_import:
            raise InputError(f"Revision {revision} is an import. To go back, import the earlier file.")
        together = self._journal.changes_in(change.batch) if batch and change.batch else []
        changes = [one for one in together if not self._journal.undoer(one.revision)] or [change]
        if change.is_edit:
            return self._outcomes(revision, [self._begin_undoing_edit(change, curator, confirmed)])
        with self._folder.write_lock:
            reverting, mark = Reverting(self._journal, self._view.gate.concepts), new_batch(len(changes))
            with self._folder.database.transaction():
                if change.delta.removed:
                    made = [self._begin_redoing(one, curator, confirmed, mark) for one in reversed(changes)]
                else:
                    made = [self._revert(one, curator, reverting, mark) for one in reversed(changes)]
            self._folder.catch_up()
        return self._outcomes(revision, made) if change.delta.removed else list(map(self._journal.change, made))

    def take_back(self, decisions: Iterable[int], curator: str) -> list[int]:
        """Puts the proposals back in the queue, all or none, and returns them. It waits for no check."""
        with self._folder.write_lock:
            reverting = Reverting(self._journal, self._view.gate.concepts)
            with self._folder.database.transaction():
                found = [self._decisions.get(number) for number in sorted(set(decisions), reverse=True)]
                found = [decision for decision in found if self._stands(decision)]
                mark = new_batch(sum(decision.outcome is Outcome.COMMITTED for decision in found))
                reopened = [self._take_back(decision, curator, reverting, mark) for decision in found]
            self._folder.catch_up_index()
        return reopened[::-1]

    def _stands(self, decision: Decision) -> bool:
        if not decision.proposal:
            raise InputError(f"Decision {decision.id} is an edit. Undo its revision in the history.")
        status = self._ledger.get(decision.proposal).status
        if decision.outcome not in _OPEN_TO_UNDO or status is Status.PENDING:
            return False
        later = [other for other in self._decisions.on(decision.proposal) if other.id > decision.id]
        if later and not all(other.repeats for other in later):
            raise RefusedError(f"{later[-1].curator} has decided proposal {decision.proposal} since.")
        return _OPEN_TO_UNDO[decision.outcome] is status

    def _take_back(self, decision: Decision, curator: str, reverting: Reverting, batch: str | None) -> int:
        assert decision.proposal
        if decision.outcome is Outcome.COMMITTED:
            self._revert(self._journal.changes_for(decision.proposal)[-1], curator, reverting, batch)
        else:
            self._decisions.withdraw(decision)
        return decision.proposal

    def _latest_like(self, change: Change) -> Change:
        """An import may have made the change again. Raises if it no longer stands."""
        assert change.proposal
        if later := self._journal.reversal(change):
            raise RefusedError(f"Revision {later} has already undone revision {change.revision}.")
        proposal = self._ledger.get(change.proposal)
        if proposal.status is not (Status.PENDING if change.delta.removed else Status.ACCEPTED):
            raise RefusedError(
                f"Revision {change.revision} no longer applies: its proposal, {proposal.id}, is {proposal.status}."
            )
        return self._journal.changes_for(proposal.id)[-1]

    def _revert(self, change: Change, curator: str, reverting: Reverting, batch: str | None) -> int:
        latest = self._latest_like(change)
        assert latest.proposal
        removed = reverting.axioms(latest, self._ledger.claim(latest.proposal))
        like = replace(latest, summary=f"Undid {latest.summary}", undoes=change.revision, batch=batch)
        revision = record_undo(self._journal, like, removed, curator)
        if latest.concept:
            self._ledger.set_identifier(latest.proposal, None)
        self._ledger.set_status(latest.proposal, Status.PENDING)
        return revision

    def _begin_redoing(self, undo: Change, curator: str, confirmed: bool, batch: str | None) -> int:
        latest = self._latest_like(undo)
        assert latest.proposal
        if latest.concept and self._folder.index.has_identifier(latest.concept):
            raise RefusedError(f"The file now uses its ID. Accepting proposal {latest.proposal} gives it a new one.")
        if latest.concept:
            self._ledger.set_identifier(latest.proposal, latest.concept)
        return self._decisions.repeat(latest, curator, confirmed=confirmed, batch=batch)

    def _begin_undoing_edit(self, change: Change, curator: str, confirmed: bool) -> int:
        asked, latest = change.revision, self._ledger.minutes.latest_repeat(change.revision)
        if undoer := self._journal.undoer(latest):
            raise RefusedError(f"Revision {undoer} has already undone revision {asked}.")
        # So that an edit's undos and redos form one line, the last of them is the one that is undone.
        change = self._journal.change(self._ledger.minutes.latest_repeat(self._journal.last_redo(latest)))
        present = Patch(self._view.gate, self._folder.axiom_index.current()).like
        if missing := [axiom.statement for axiom in own_part(change.delta).added if not present(axiom)]:
            advice = in_the_way(self._journal, change, missing) or "The file no longer has it that way."
            raise RefusedError(f"It has been changed since. {advice}")
        original = change.summary.removeprefix("Undid: ")
        summary = original if original != change.summary else f"Undid: {original}"
        edit = Edit(Action.PATCH, summary, delta=change.delta.inverse, undoes=change.revision)
        return self._ledger.minutes.add(edit, curator, confirmed=confirmed)

    def _outcomes(self, revision: int, numbers: Sequence[int]) -> list[Change]:
        decisions = self._decisions.decide(lambda: list(numbers))
        if failed := next((decision for decision in decisions if decision.revision is None), None):
            made = sum(decision.revision is not None for decision in decisions)
            opening = (
                f"Only {made} of {len(decisions)} changes are back."
                if made
                else f"Revision {revision} cannot be undone."
            )
            stated = ["The ontology is that way again already."] * (failed.outcome is Outcome.ALREADY_STATED)
            error = UncheckedError if failed.outcome is Outcome.UNCONFIRMED else RefusedError
            raise error(" ".join([opening, *failed.reasons, *stated]))
        return [self._journal.change(decision.revision or 0) for decision in decisions]
