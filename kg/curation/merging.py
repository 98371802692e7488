"""What becomes of the accepted changes when a newer version of the file comes in."""

from collections.abc import Set

from rapidfuzz import fuzz

from kg.curation.decisions import Decisions
from kg.curation.undoing import mentions, record_undo, unused_declarations
from kg.curation.view import View
from kg.formats.closure import Closure
from kg.model import vocabulary as v
from kg.model.axioms import Axiom, Text
from kg.model.concept import Facts
from kg.model.declarations import without_declarations
from kg.model.names import normalise
from kg.model.prefixes import Prefixes
from kg.model.profile import Profile
from kg.model.proposal import Kind, Outcome, Status
from kg.model.stating import Stated
from kg.storage.journal import Change

_SIMILAR = 70  # of 100


class Merge:
    def __init__(self, view: View) -> None:
        self.merged: list[int] = []
        self.applied_again: list[int] = []
        self.returned: list[int] = []
        self.warnings: list[str] = []
        self._view = view
        self._ledger = view.folder.ledger
        self._decisions = Decisions(view)
        self._repeated: list[int] = []

    def begin(
        self, recent: list[Change], unmerged: list[Change], closure: Closure, facts: Facts, profile: Profile
    ) -> None:
        """Runs in the import's own transaction, so that a crash loses none of it."""
        waiting = {change.proposal for change in unmerged}
        merged = [p for p in self._ledger.find(Status.ACCEPTED, None, None) if p.id not in waiting]
        stated = Stated(facts, profile, Prefixes(closure.prefixes)) if merged else ()
        gone = [proposal for proposal in merged if proposal.claim not in stated]
        for proposal in gone:
            self._ledger.set_status(proposal.id, Status.PENDING)
            self._ledger.set_returned(proposal.id, f"It was merged, and {closure.source.path.name} no longer has it.")
            self.returned.append(proposal.id)
            if proposal.claim.kind is Kind.CONCEPT:
                self._ledger.set_identifier(proposal.id, None)
        axioms = closure.source.parsed.with_implied()
        statements = {axiom.statement for axiom in axioms} if recent else set()
        for change in recent:
            assert change.proposal
            if change.delta.removed:
                # An undo of what the last file never held matters only if that very change has since reached this one.
                own = without_declarations(change.delta.removed)
                if change in unmerged or all(axiom.statement in statements for axiom in own):
                    axioms = self._remove_again(change, axioms)
            elif change.concept and _is_relabelled(change, statements, facts, profile):
                self.merged.append(change.proposal)
                label = facts.concepts[change.concept]
                self.warnings.append(f"Proposal {change.proposal}, {change.summary}, is merged as “{label}”.")
            elif change in unmerged:
                self._repeated.append(self._decisions.repeat(change, change.author))

    def finish(self) -> None:
        """Puts the changes that were not merged before through the gate. The write lock must be free."""
        self._decisions.settle()
        gaps = self._view.folder.outline.gaps
        for decision in map(self._decisions.get, self._repeated):
            lists = {Outcome.ALREADY_STATED: self.merged, Outcome.COMMITTED: self.applied_again}
            lists.get(decision.outcome, self.returned).append(decision.proposal)
            if decision.revision and (reasons := [reason for reason in decision.reasons if reason not in gaps]):
                self._warn(decision.proposal, "is applied again.", *reasons)
        for number in self._ledger.returned():
            checks, claim = self._view.gate.checks, self._ledger.get(number).claim
            if checks.is_stated(claim) or checks.twin(claim):  # the file has it once more
                self._decisions.accept([number], self._ledger.last_decision(number).curator)
                self.merged.append(number)
        self.returned = [number for number in self.returned if number not in self.merged]
        for number in self.returned:
            self._warn(number, "is back in the queue.", self._ledger.get(number).returned)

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
        record_undo(self._view.folder, undo, removed + unused, undo.author)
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
