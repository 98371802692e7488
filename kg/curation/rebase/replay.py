"""What becomes of each change when a newer file comes in: it is merged, made again, or put back in the queue."""

from collections.abc import Collection
from dataclasses import replace

from kg.curation.changes.edits import UpdateAxioms
from kg.curation.changes.planner import plan
from kg.curation.rebase.steps import Step, axioms_like, has_most, history_steps, mark_arrivals
from kg.formats.syntaxes import TABLES
from kg.model.axioms import gist, instances
from kg.model.change import Change, is_placeholder
from kg.model.declarations import own_part
from kg.model.proposal import CURATOR, Finding, Status
from kg.model.reannotation import holds
from kg.model.vocabulary import REPLACING
from kg.reasoning.state import Current, State
from kg.storage.folder import Folder
from kg.storage.journal.revisions import Entry, EntryKind

REFUSED_AGAIN = "It was accepted before, and did not pass the gate again."


def rebase(current: Current) -> None:
    """Gives each change its fate, if the latest import still waits for that. It stores decisions, and commits none."""
    folder = current.folder
    if folder.journal.needs_rebase:
        with folder.write_lock:
            if folder.journal.needs_rebase:
                _Rebase(current.state).run()


def queue_revert(folder: Folder, revert: Entry, reason: str) -> None:
    """An undo that a newer file has no room for becomes a proposal of its own, once."""
    delta = replace(own_part(folder.journal.renamed_delta(revert)), is_exact=True)
    undone = folder.journal.last(revert.proposal or 0, EntryKind.COMMIT)
    if not folder.proposals.succession.holder(
        claim := Change(UpdateAxioms(f"Undo once more: {undone.summary}", delta))
    ):
        number = folder.proposals.succession.add(Finding(claim, 1.0, CURATOR + revert.author))
        folder.proposals.return_to_queue(number, reason)


class _Rebase:
    def __init__(self, state: State) -> None:
        self._state = state
        self._folder = state.folder
        self._proposals = state.folder.proposals
        self._steps = history_steps(state.folder.journal)
        for step in self._steps if state.outline.syntax in TABLES else ():  # a table cannot name a replacement
            step.delta = replace(step.delta, added=tuple(a for a in step.delta.added if a.predicate not in REPLACING))
        self._like = axioms_like(state.axioms.all() if self._steps else (), self._steps)
        self._repeated: set[object] = set()  # the statements of the changes that are made again
        self._queued: set[object] = set()  # and of those that are back in the queue
        self._merged: list[int] = []  # of the proposals that were back in the queue
        self._missing: list[tuple[int, bool]] = []  # each with whether it only builds on one that is missing
        self._again: list[Entry] = []
        self._overtaken: list[Entry] = []  # reverts that were merged, and whose change the file has again

    def run(self) -> None:
        mark_arrivals(self._steps, self._like)
        returned = set(self._proposals.returned())
        claims = self._proposals.claims(Status.ACCEPTED) | {
            number: self._proposals.claim(number) for number in returned
        }
        last = {step.proposal: step for step in self._steps}
        exported = {step.proposal for step in self._steps if step.may_be_in_file and not step.is_revert}
        moot = self._moot(last.values())
        for step in self._steps:
            if step is not (latest := last[step.proposal]):  # it was accepted again later, and shares that fate
                is_missing = latest.was_merged and not (latest.has_arrived or latest.is_revert or step.is_revert)
                self._queued |= step.statements if is_missing and step.proposal in claims else set()
            elif step.is_revert:
                self._sort_revert(step, may_be_ours=step.proposal in exported)
            elif (claim := claims.pop(step.proposal, None)) and step.proposal not in moot:
                self._sort_commit(step, claim, step.proposal in returned)
        # A removal in the queue is still to be made if its statement was accepted again later, and is about to return.
        steps = map(last.__getitem__, self._merged)
        self._merged = [one.proposal for one in steps if one.visible.added or self._repeated.isdisjoint(one.statements)]
        edited = {axiom.subject for step in self._steps if step.has_arrived for axiom in step.delta.removed}
        for number, claim in claims.items():  # these were in the file when they were accepted
            if self._is_stated(claim):
                self._merged += [number] * (number in returned)
            elif number not in returned and not (claim.is_additive and edited.intersection(claim.iris)):
                self._missing.append((number, False))
        self._record()

    def _moot(self, last: Collection[Step]) -> set[int]:
        """The proposals on a concept that was undone, whose statements a curator took out to make way for that."""
        gone = (axiom for step in last if step.is_revert for axiom in step.delta.removed)
        undone = set(filter(is_placeholder, instances(list(gone), self._state.profile.concept_type)))
        removed = {gist(axiom): step.entry.first_revision for step in self._steps for axiom in step.delta.removed}
        return {
            step.proposal
            for step in last
            if undone.intersection(step.delta.iris)
            and all(removed.get(gist(axiom), 0) > step.entry.first_revision for axiom in step.delta.added)
        }

    def _sort_commit(self, step: Step, claim: Change, is_returned: bool) -> None:
        number, statements = step.proposal, step.statements
        # That the file lacks a statement proves nothing, if it also lacks the change that added it.
        follows_queued = not step.visible.added and not self._queued.isdisjoint(statements)
        # And a change that is made again would overwrite this one.
        is_in_doubt = follows_queued or not self._repeated.isdisjoint(statements)
        # What only the gate kept out may fit this file.
        stays_queued = is_returned and not self._proposals.in_brief(number).returned.startswith(REFUSED_AGAIN)
        is_whole = step.has_arrived and holds(step.visible, self._like)
        if not is_in_doubt and (is_whole or ((step.has_arrived or step.was_merged) and self._is_stated(claim))):
            self._merged += [number] * is_returned
        elif stays_queued or follows_queued or (step.was_merged and not is_in_doubt and not is_returned):
            self._queued |= statements
            self._missing += [(number, follows_queued)] * (not is_returned)
        else:
            self._repeated |= statements
            self._again.append(step.entry)

    def _sort_revert(self, step: Step, *, may_be_ours: bool) -> None:
        """It matters only if the file has what it took back, and may have got that from this workspace."""
        if not may_be_ours or self._proposals.status(step.proposal) in (Status.CHECKING, Status.ACCEPTED):
            return
        is_present = bool(step.visible) and has_most(step.visible.inverse, self._like)
        if step.was_merged:
            self._overtaken += [step.entry] * is_present
        elif is_present or not self._repeated.isdisjoint(step.statements):
            self._repeated |= step.statements
            self._again.append(step.entry)

    def _record(self) -> None:
        folder, name = self._folder, self._folder.imported.path.name
        with folder.database.transaction():
            returned = set(self._proposals.returned())  # a curator may have decided some meanwhile
            for number in returned.intersection(self._merged):
                self._proposals.set_accepted(number)
            for number, follows in self._missing:
                reason = (
                    "It builds on a change that is back in the queue."
                    if follows
                    else f"It was merged, and {name} no longer has it."
                )
                self._proposals.return_to_queue(number, reason)
            for entry in self._overtaken:
                queue_revert(folder, entry, f"It was undone, and {name} has the change again.")
            for entry in self._again:
                number, edit = entry.proposal or 0, entry.summary if entry.is_edit else None
                if entry.kind is EntryKind.COMMIT:
                    if self._proposals.status(number) is not Status.ACCEPTED and number not in returned:
                        continue
                    self._proposals.set_status(number, Status.CHECKING)
                folder.decisions.add(
                    number, entry.author, confirmed=bool(entry.unchecked), repeats=entry.revision, edit=edit
                )
            folder.journal.record_rebase()

    def _is_stated(self, claim: Change) -> bool:
        planned = plan(claim, self._state)
        return planned.is_stated and planned.change == claim
