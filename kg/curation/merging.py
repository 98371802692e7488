"""What becomes of the accepted changes when a newer version of the file comes in."""

from kg.curation.decisions import Decisions
from kg.curation.undoing import mentions, record_undo, unused_declarations
from kg.curation.view import View
from kg.formats.closure import Closure
from kg.model.axioms import Axiom, instances
from kg.model.concept import Facts
from kg.model.declarations import PROPERTY_TYPES, without_declarations
from kg.model.profile import Profile
from kg.model.proposal import Kind, Outcome, Status
from kg.model.stating import Stated
from kg.storage.journal import Change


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

    def begin(self, unmerged: list[Change], closure: Closure, facts: Facts, profile: Profile) -> None:
        """Runs in the import's own transaction, so that a crash loses none of it."""
        stated, waiting = Stated(facts, profile), {change.proposal for change in unmerged}
        gone = [
            p for p in self._ledger.find(Status.ACCEPTED, None, None) if p.id not in waiting and p.claim not in stated
        ]
        for proposal in gone:
            self._ledger.set_status(proposal.id, Status.PENDING)
            self._ledger.set_returned(proposal.id, f"It was merged, and {closure.source.path.name} no longer has it.")
            self.returned.append(proposal.id)
            if proposal.claim.kind is Kind.CONCEPT:
                self._ledger.set_identifier(proposal.id, None)
        axioms = [*closure.source.parsed.axioms, *closure.source.parsed.implied]
        for change in unmerged:
            if change.delta.removed:
                axioms = self._remove_again(change, axioms)
            else:
                self._repeated.append(self._decisions.repeat(change, change.author))

    def finish(self) -> None:
        """Puts the changes that were not merged before through the gate. The write lock must be free."""
        self._decisions.settle()
        for decision in map(self._decisions.get, self._repeated):
            lists = {Outcome.ALREADY_STATED: self.merged, Outcome.COMMITTED: self.applied_again}
            lists.get(decision.outcome, self.returned).append(decision.proposal)
        for proposal in map(self._ledger.get, self.returned):
            sentence = self._view.gate.concepts.sentence(proposal.claim)
            self.warnings.append(f"Proposal {proposal.id}, {sentence}, is back in the queue. {proposal.returned}")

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
        unused = unused_declarations(instances(undo.delta.removed, *PROPERTY_TYPES), remaining)
        record_undo(self._view.folder, undo, removed + unused, undo.author)
        return [axiom for axiom in remaining if axiom not in unused]
