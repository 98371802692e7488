"""What becomes of the accepted changes when a newer version of the file comes in."""

from collections.abc import Set

from rapidfuzz import fuzz

from kg.curation.decisions import Decisions
from kg.curation.reediting import Reediting
from kg.curation.reverting import mentions, record_undo
from kg.curation.view import View
from kg.formats.closure import Closure
from kg.model import vocabulary as v
from kg.model.axioms import Axiom, Text
from kg.model.concept import Facts
from kg.model.declarations import unused_declarations, without_declarations
from kg.model.names import normalise
from kg.model.prefixes import Prefixes
from kg.model.profile import Profile
from kg.model.proposal import Claim, Decision, Kind, Outcome, Status
from kg.model.stating import Stated
from kg.storage.journal.revisions import Change

_SIMILAR = 70  # of 100


class Merge:
    def __init__(self, view: View) -> None:
        self.merged: list[int] = []
        self.applied_again: list[int] = []
        self.returned: list[int] = []
        self.edited_again: list[int] = []  # revisions
        self.warnings: list[str] = []
        self._view = view
        self._journal = view.folder.journal
        self._ledger = view.folder.ledger
        self._decisions = Decisions(view)
        self._repeated: list[int] = []
        self._recent: list[Change] = []
        self._unmerged: list[Change] = []
        self._held: dict[int, Claim] = {}  # accepted, and in the last file

    def look_back(self) -> None:
        """Notes what the workspace has, before the import is recorded. The write lock must be held from here on."""
        journal, checks = self._journal, self._view.gate.checks
        self._recent, self._unmerged, self._edits = journal.recent(), journal.unmerged(), Reediting(self._view.folder)
        waiting = {change.proposal for change in self._unmerged}
        accepted = self._ledger.claims(Status.ACCEPTED).items()
        self._held = {
            number: claim for number, claim in accepted if number not in waiting and checks.still_holds(claim)
        }

    def begin(self, closure: Closure, facts: Facts, profile: Profile) -> None:
        """Runs in the import's own transaction, so that a crash loses none of it."""
        stated = Stated(facts, profile, Prefixes(closure.prefixes)) if self._held else ()
        for number, claim in self._held.items():
            if claim not in stated:
                self._ledger.set_status(number, Status.PENDING)
                self._ledger.set_returned(number, f"It was merged, and {closure.source.path.name} no longer has it.")
                self.returned.append(number)
                if claim.kind is Kind.CONCEPT:
                    self._ledger.set_identifier(number, None)
        axioms = closure.source.parsed.with_implied()
        statements = {axiom.statement for axiom in axioms} if self._recent else set()
        self._edits.meet(axioms, statements)
        for change in self._recent:
            if not change.proposal:
                self._repeated += filter(None, [self._edits.begin(change)])
            elif change.delta.removed:
                # An undo of what the last file never held matters only if that very change has since reached this one.
                own = without_declarations(change.delta.removed)
                matters = change in self._unmerged or all(axiom.statement in statements for axiom in own)
                if matters and not self._edits.has_restored(change):
                    axioms = self._remove_again(change, axioms)
            elif self._edits.has_reworked(change):
                if not self._edits.is_in_the_file(change):
                    self._repeated.append(self._decisions.repeat(change, change.author))
                elif change in self._unmerged:
                    self.merged.append(change.proposal)
            elif change.concept and _is_relabelled(change, statements, facts, profile):
                self.merged.append(change.proposal)
                label = facts.concepts[change.concept]
                self.warnings.append(f"Proposal {change.proposal}, {change.summary}, is merged as “{label}”.")
            elif change in self._unmerged:
                self._repeated.append(self._decisions.repeat(change, change.author))

    def finish(self, closure: Closure) -> None:
        """Puts the changes that were not merged before through the gate. The write lock must be free."""
        if any(decision.edit for decision in self._decisions.waiting()):
            self._view.folder.axiom_index.current(closure)
        self._decisions.commit_pending()
        gaps = self._view.folder.outline.gaps
        for decision in map(self._decisions.get, self._repeated):
            reasons = [reason for reason in decision.reasons if reason not in gaps]
            if not decision.proposal:
                self._report_edit(decision, reasons)
                continue
            lists = {Outcome.ALREADY_STATED: self.merged, Outcome.COMMITTED: self.applied_again}
            lists.get(decision.outcome, self.returned).append(decision.proposal)
            if decision.revision and reasons:
                self._warn(decision.proposal, "is applied again.", *reasons)
        for number in self._ledger.returned():
            checks, claim = self._view.gate.checks, self._ledger.get(number).claim
            if checks.is_stated(claim) or checks.twin(claim):  # the file has it once more
                self._decisions.accept([number], self._decisions.on(number)[-1].curator)
                self.merged.append(number)
        self.returned = [number for number in self.returned if number not in self.merged]
        for number in self.returned:
            self._warn(number, "is back in the queue.", self._ledger.get(number).returned)

    def _report_edit(self, decision: Decision, reasons: list[str]) -> None:
        assert decision.edit and decision.repeats
        if decision.outcome is Outcome.COMMITTED:
            self.edited_again.append(decision.repeats)
        elif decision.outcome is not Outcome.ALREADY_STATED and decision.edit.unless:  # else later edits replaced it
            dropped = (
                f"Revision {decision.repeats} ({decision.edit.summary}) does not fit the new file, and is dropped."
            )
            self.warnings.append(" ".join([dropped, *reasons]))

    def _warn(self, number: int, *sentences: str) -> None:
        sentence = self._view.gate.concepts.sentence(self._ledger.get(number).claim)
        self.warnings.append(" ".join([f"Proposal {number}, {sentence},", *sentences]))

    def _remove_again(self, undo: Change, axioms: list[Axiom]) -> list[Axiom]:
        """Repeats an undo that the file has not followed yet. Returns the axioms that remain."""
        assert undo.proposal
        statements = {axiom.statement for axiom in without_declarations(undo.delta.removed)}
        removed = [axiom for axiom in axioms if axiom.statement in statements]
        remaining = [axiom for axiom in axioms if axiom.statement not in statements]
        if not removed:
            return axioms
        if undo.concept and any(mentions(axiom, undo.concept) for axiom in remaining):
            self._ledger.set_identifier(undo.proposal, undo.concept)
            self._ledger.set_status(undo.proposal, Status.ACCEPTED)
            self.warnings.append(
                f"Revision {undo.revision} ({undo.summary}) is dropped, as the file now uses the concept."
            )
            return axioms
        unused = unused_declarations(undo.delta.removed, remaining)
        record_undo(self._journal, undo, removed + unused, undo.author)
        self.applied_again.append(undo.proposal)
        return [axiom for axiom in remaining if axiom not in unused]


def _is_relabelled(change: Change, statements: Set[object], facts: Facts, profile: Profile) -> bool:
    """Whether the file has this new concept, with its provenance, under a label that a reviewer has touched up."""
    own = without_declarations(change.delta.added)
    labels = [axiom.value.value for axiom in own if axiom.predicate == profile.label and isinstance(axiom.value, Text)]
    credited = any(axiom.predicate in (v.CREATION_DATE, v.DCTERMS + "date", v.CHANGE_NOTE) for axiom in own)
    intact = all(axiom.statement in statements for axiom in own if axiom.predicate != profile.label)
    label = facts.concepts.get(change.concept or "", "")
    similar = any(old != label and fuzz.WRatio(old, label, processor=normalise) >= _SIMILAR for old in labels)
    return credited and intact and similar
