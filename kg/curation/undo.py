"""Taking changes and decisions back. Each undo is a new entry in the history."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from kg.curation.changes.planner import Plan, plan_revert
from kg.curation.commit import outcome_of, record_revert
from kg.curation.data import Data
from kg.curation.decisions import Decisions, new_batch
from kg.curation.history import History
from kg.curation.validation.gate import Gate
from kg.errors import InputError, RefusedError, UncheckedError
from kg.model.axioms import Delta
from kg.model.change import Change
from kg.model.proposal import Decision, Outcome, Status, Verdict
from kg.reasoning.state import Current, State
from kg.storage.journal.revisions import Entry, EntryKind

_Targets = dict[int, Entry | None]  # proposals, newest decision first, each with the commit to revert if it has one


class Undo:
    """Restores the ontology and the queue to what they were before an entry or a decision."""

    def __init__(self, current: Current, decisions: Decisions, history: History, data: Data) -> None:
        self._data = data
        self._current = current
        self._decisions = decisions
        self._history = history
        self._folder = current.folder
        self._journal = current.folder.journal
        self._proposals = current.folder.proposals

    def undo(self, revision: int, curator: str, *, batch: bool = False, confirmed: bool = False) -> list[Entry]:
        """Returns the new entries. With `batch`, all that was decided together with it and stands goes as one."""

        def entries() -> list[Entry]:
            found = (self._history.batch_of(entry) if batch else []) or [entry]
            if undoer := self._history.undone_by(found[0]):
                raise RefusedError(f"Revision {undoer} has already undone revision {revision}.")
            if not self._history.stands(found[0]):
                fate = self._decisions.fate(self._proposals.get(entry.proposal or 0))
                raise RefusedError(f"Revision {revision} no longer applies to proposal {entry.proposal}. {fate}")
            return found[::-1]

        def targets() -> _Targets:
            return {one.proposal or 0: one if one.kind is EntryKind.COMMIT else None for one in entries()}

        if (entry := self._journal.entry(revision)).is_import:
            raise InputError(f"Revision {revision} is an import. To go back, import the earlier file.")
        if entry.kind is EntryKind.DATA:
            return [self._data.undo(entry, curator)]
        if entry.delta:
            self._decisions.commit_pending()
        if entry.kind in (EntryKind.REVERT, EntryKind.REOPENING):
            return self._redo(revision, entries, curator, confirmed)
        return list(map(self._journal.entry, self._take_back(targets, curator, confirmed)))

    def take_back(self, decisions: Iterable[int], curator: str) -> list[int]:
        """Puts the proposals back in the queue, all or none, and returns them. It waits for no other decision."""
        numbers, reopened = sorted(set(decisions), reverse=True), list[int]()

        def targets() -> _Targets:
            standing = [one.proposal for one in map(self._decisions.get, numbers) if self._stands(one)]
            reopened[:] = [first for one in standing for first in self._proposals.succession.overruled_by(one) or [one]]
            return {proposal: self._standing_commit(proposal) for proposal in standing}

        self._take_back(targets, curator, confirmed=False)
        return [number for number in reversed(reopened) if self._proposals.status(number) is Status.PENDING]

    def _standing_commit(self, proposal: int) -> Entry | None:
        last = self._journal.entries_for(proposal)[-1:] if self._proposals.status(proposal) is Status.ACCEPTED else []
        return next((entry for entry in last if entry.kind is EntryKind.COMMIT), None)

    def _stands(self, decision: Decision) -> bool:
        later = [other for other in self._decisions.on(decision.proposal) if other.id > decision.id]
        has_failed = decision.outcome in (Outcome.REFUSED, Outcome.UNCONFIRMED, Outcome.WITHDRAWN)
        if has_failed or self._proposals.status(decision.proposal) in (Status.PENDING, Status.ARCHIVED):
            return False
        if not all(other.repeats for other in later):
            raise RefusedError(f"{later[-1].curator} has decided proposal {decision.proposal} since.")
        return True

    def _take_back(self, find: Callable[[], _Targets], curator: str, confirmed: bool) -> list[int]:
        """All or none. If axioms come back, HermiT checks them without the write lock, and then all is found anew."""
        checked: tuple[int, Delta, Verdict] | None = None
        while True:
            with self._folder.write_lock:
                state, targets = self._current.state, find()
                plans = self._plans(targets, state)
                whole = _as_one(list(plans.values()))
                if not whole.delta.added:
                    checked = state.revision, whole.delta, Gate(state).check_el(whole) if whole.delta else Verdict()
                if checked and checked[:2] == (state.revision, whole.delta):
                    _require_passed(checked[2], confirmed)
                    with self._folder.database.transaction():
                        if find() != targets:  # rejecting and reopening take no write lock
                            continue
                        made = self._record(targets, plans, curator, checked[2], state)
                    self._folder.catch_up()
                    return made
            with state.hermit() as hermit:
                checked = state.revision, whole.delta, Gate(state).check_dl(whole, hermit)[0]

    def _plans(self, targets: _Targets, state: State) -> dict[int, Plan]:
        plans, axioms = {}, state.axioms
        for proposal in (proposal for proposal, entry in targets.items() if entry):
            # An import may have made the change again.
            commit, claim = self._journal.last(proposal, EntryKind.COMMIT), self._proposals.claim(proposal)
            plans[proposal] = plan_revert(commit, claim, state, axioms)
            if plans[proposal].is_stated:
                raise RefusedError(f"Revision {commit.revision} cannot be undone. The ontology is that way already.")
            axioms = axioms.after(plans[proposal].delta)
        return plans

    def _record(
        self, targets: _Targets, plans: dict[int, Plan], curator: str, verdict: Verdict, state: State
    ) -> list[int]:
        made, batch = [], new_batch(len(targets))
        common = Entry(EntryKind.REVERT, curator, "", unchecked=verdict.unchecked, batch=batch)
        for proposal, entry in targets.items():
            if entry:
                undoes = self._journal.last(proposal, EntryKind.COMMIT).revision
                revert = replace(common, summary=f"Undid: {entry.summary}", proposal=proposal, undoes=undoes)
                made.append(record_revert(self._folder, plans[proposal], revert))
            elif self._proposals.status(proposal) is Status.CHECKING:
                self._decisions.withdraw(self._decisions.on(proposal)[-1])
            else:
                made.append(self._decisions.record_reopening(proposal, curator, batch, state.concepts))
        return made

    def _redo(self, revision: int, find: Callable[[], list[Entry]], curator: str, confirmed: bool) -> list[Entry]:
        """Makes the decisions again that the entries took back. An acceptance passes the gate again."""
        entries, concepts = list[Entry](), self._current.state.concepts

        def begin_one(entry: Entry, batch: str | None) -> int:
            proposal, undone = entry.proposal or 0, self._journal.entry(entry.undoes or entry.revision)
            if undone.kind is EntryKind.REJECTION:
                return self._decisions.record_rejection(
                    proposal, curator, undone.reason, batch, concepts, entry.revision
                )
            commit = self._journal.last(proposal, EntryKind.COMMIT) if entry.kind is EntryKind.REVERT else None
            details = {"repeats": commit.revision, "edit": commit.summary if commit.is_edit else None} if commit else {}
            is_confirmed = confirmed or bool(commit and commit.unchecked and commit.is_additive)
            return self._decisions.begin_again(proposal, curator, confirmed=is_confirmed, batch=batch, **details)

        def begin() -> list[int]:
            with self._folder.database.transaction():
                entries.extend(find())
                batch = new_batch(len(entries))
                return [begin_one(entry, batch) for entry in entries]

        decisions = self._decisions.decide(begin)
        last = [self._journal.entries_for(decision.proposal)[-1] for decision in decisions]
        made = [
            entry for entry in last if entry.revision > max(one.revision for one in entries) and entry not in entries
        ]
        if failed := next((one for one, entry in zip(decisions, last, strict=True) if entry not in made), None):
            opening = f"Only {len(made)} of {len(last)} are back." if made else f"Revision {revision} cannot be undone."
            stated = ["The ontology is that way again already."] * (failed.outcome is Outcome.ALREADY_STATED)
            error = UncheckedError if failed.outcome is Outcome.UNCONFIRMED else RefusedError
            raise error(" ".join([opening, *failed.reasons, *stated]))
        return made


def _as_one(plans: Sequence[Plan]) -> Plan:
    if len(plans) == 1:
        return plans[0]
    operations = (operation for plan in plans for operation in plan.change.operations)
    return Plan(Change(*operations), Delta.combine(plan.delta for plan in plans))


def _require_passed(verdict: Verdict, confirmed: bool) -> None:
    if (outcome := outcome_of(verdict, confirmed=confirmed)) is not Outcome.COMMITTED:
        error = UncheckedError if outcome is Outcome.UNCONFIRMED else RefusedError
        raise error(" ".join(["It cannot be undone.", *verdict.reasons]))
