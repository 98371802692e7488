"""Putting the waiting decisions through the gate, in order, and committing those that pass."""

from dataclasses import replace
from itertools import takewhile

from filelock import FileLock

from kg.curation.changes.identifiers import Mint, NoIdentifierError
from kg.curation.changes.planner import plan
from kg.curation.proposals.alternatives import part_of_finding, wholes_to_propose
from kg.curation.proposals.intake import Intake
from kg.curation.validation.gate import Gate
from kg.curation.validation.structure import DeltaChecks
from kg.curation.view import View
from kg.errors import RefusedError
from kg.model.axioms import Delta, instances
from kg.model.declarations import without_declarations
from kg.model.edit import Edit
from kg.model.proposal import Claim, Decision, Evidence, Finding, Kind, Level, Outcome, Proposal, Status, Verdict
from kg.model.provenance import Provenance
from kg.model.stating import states
from kg.reasoning.dl.hermit import Hermit
from kg.storage.journal.alternatives import Wholes


class Committer:
    def __init__(self, view: View) -> None:
        self._view = view
        self._folder = view.folder
        self._ledger = view.folder.ledger
        self._minutes = view.folder.ledger.minutes
        self._mint = Mint(view.folder)
        # Keeps decisions in order without holding the write lock while HermiT runs.
        self._turn = FileLock(view.folder.path / "decisions.lock")

    def commit_pending(self) -> None:
        with self._turn, self._view.gate.hermit() as hermit:
            while waiting := self._minutes.waiting():
                if edit := waiting[0].edit:
                    self._commit_pending_edit(waiting[0], edit, hermit)
                else:
                    self._commit_pending_batch(list(takewhile(lambda decision: not decision.edit, waiting)), hermit)

    def _commit_pending_edit(self, decision: Decision, edit: Edit, hermit: Hermit) -> None:
        gate, axioms = self._view.gate, self._folder.axiom_index.current()
        if decision.repeats and edit.undoes:  # after an import, which may have made the undone edit again
            again = self._minutes.latest_repeat(edit.undoes)
            made = self._folder.journal.change(again).delta if again != edit.undoes else Delta()
            edit = replace(edit, delta=made.inverse, undoes=again)
        if edit.revision not in (None, gate.revision):
            self._minutes.close(decision.id, Outcome.WITHDRAWN)
            return
        try:
            delta = plan(edit, gate, axioms, self._provenance(edit.summary, [], decision))
            verdict = DeltaChecks(delta, gate, axioms).verdict(hermit) if delta else Verdict()
            outcome = _outcome(verdict, decision) if delta else Outcome.ALREADY_STATED
        except RefusedError as error:
            outcome, verdict = Outcome.REFUSED, Verdict.conflict(str(error))
        with self._folder.write_lock:
            with self._folder.database.transaction():
                if self._folder.journal.revision != gate.revision or not self._still_waits(decision):
                    return
                revision = None
                if outcome is Outcome.COMMITTED:
                    revision = self._folder.journal.record_change(
                        edit.summary,
                        delta,
                        decision.curator,
                        undoes=edit.undoes,
                        unchecked=verdict.unchecked,
                        is_edit=True,
                    )
                    self._folder.journal.record_spent(instances(delta.removed, gate.concepts.profile.concept_type))
                self._minutes.close(decision.id, outcome, verdict.reasons, revision)
            self._folder.catch_up()

    def _still_waits(self, decision: Decision) -> bool:
        """Its curator may withdraw it until the moment it commits."""
        return self._minutes.get(decision.id).outcome is Outcome.CHECKING

    def _provenance(self, summary: str, evidence: list[Evidence], decision: Decision) -> Provenance:
        return Provenance.of(summary, evidence, self._folder.public_name(decision.curator), decision.time)

    def _claim(self, decision: Decision) -> Claim:
        assert decision.proposal
        return self._ledger.claim(decision.proposal, decision.alternative)

    def _commit_pending_batch(self, batch: list[Decision], hermit: Hermit) -> None:
        """Stops if the ontology changes in a way that the batch did not foresee. The rest is then checked again."""
        gate = self._view.gate
        revision, claims = gate.revision, list(map(self._claim, batch))
        cleared = gate.cleared(claims, hermit) if len(batch) > 1 else set()
        for decision in batch:
            gate, claim = self._view.gate, self._claim(decision)
            if gate.revision != revision:
                return
            if claim not in cleared or (verdict := gate.judge(claim)).level is Level.CONFLICT:
                verdict, _ = gate.verify(claim, hermit)
            with self._folder.write_lock:
                if self._folder.journal.revision != revision:
                    return
                self._conclude(decision, verdict, gate)
                revision = self._folder.catch_up()
            if cleared and claim not in cleared and claim.kind is Kind.RELATION and revision != gate.revision:
                return  # HermiT has not seen the rest together with it

    def _conclude(self, decision: Decision, verdict: Verdict, gate: Gate) -> None:
        assert decision.proposal
        claim, revision = self._claim(decision), None
        proposal = replace(self._ledger.get(decision.proposal), claim=claim)
        wholes = () if decision.repeats else wholes_to_propose(proposal, gate)
        with self._folder.database.transaction():
            if not self._still_waits(decision):
                return
            if not gate.checks.is_stated(claim) and (twin := gate.checks.twin(claim)):
                claim = replace(claim, subject=twin)
            # A synonym that the file has since made the label has arrived. One that a curator adds beside it clashes.
            is_new_name = claim.kind is Kind.SYNONYM and not decision.repeats and not proposal.returned
            if gate.checks.is_stated(claim) and not (is_new_name and verdict.level is Level.CONFLICT):
                outcome, verdict = Outcome.ALREADY_STATED, Verdict()
            elif (outcome := _outcome(verdict, decision)) is Outcome.COMMITTED:
                try:
                    claim = replace(claim, subject=claim.subject or self._mint.iri(claim, decision.curator))
                except NoIdentifierError as error:
                    outcome, verdict = Outcome.REFUSED, Verdict.conflict(str(error))
            landed = outcome in (Outcome.COMMITTED, Outcome.ALREADY_STATED)
            if decision.alternative and not landed:  # the verdict is not about the proposal's own reading
                self._ledger.set_status(proposal.id, Status.PENDING)
                self._minutes.close(decision.id, outcome, verdict.reasons)
                return
            if decision.alternative:
                proposal = self._take_alternative(decision, proposal)
            proposal = replace(proposal, claim=claim)
            if outcome is Outcome.COMMITTED:
                revision = self._record(decision, proposal, verdict, gate)
            if claim.kind is Kind.CONCEPT:
                self._ledger.set_identifier(proposal.id, claim.subject if landed else None)
            if landed and wholes:
                self._propose_whole(proposal, wholes)
            if landed or decision.repeats:
                reason = " ".join(["It was accepted before, and did not pass the gate again.", *verdict.reasons])
                self._ledger.set_returned(proposal.id, "" if landed else reason)
            self._ledger.set_status(proposal.id, Status.ACCEPTED if landed else Status.PENDING)
            # Without its ID a returned concept may pass, so its verdict is not kept.
            self._ledger.set_verdict(proposal.id, verdict, 0 if decision.repeats else gate.revision)
            self._minutes.close(decision.id, outcome, verdict.reasons, revision)

    def _take_alternative(self, decision: Decision, proposal: Proposal) -> Proposal:
        """`proposal` has the alternative's claim."""
        taken = [other.confidence for other in proposal.alternatives if other.number == decision.alternative]
        others = tuple(other for other in proposal.alternatives if other.number != decision.alternative)
        confidence = max(taken, default=proposal.confidence)  # A curator's own reading has none.
        finding = Finding(
            proposal.claim, confidence, proposal.learner, tuple(proposal.evidence), others, proposal.wholes
        )
        successor = self._ledger.filing.overrule(proposal.id, finding)
        self._minutes.move(decision.id, successor)
        return self._ledger.get(successor)

    def _propose_whole(self, concept: Proposal, wholes: Wholes) -> None:
        Intake(self._ledger).file([part_of_finding(concept, wholes)])
        # They have a proposal of their own now, which follows the concept through an undo.
        self._ledger.options.offer(concept.id, concept.alternatives, ())

    def _record(self, decision: Decision, proposal: Proposal, verdict: Verdict, gate: Gate) -> int:
        claim, journal, profile = proposal.claim, self._folder.journal, gate.concepts.profile
        summary = gate.concepts.sentence(claim)
        earlier = journal.change(decision.repeats) if decision.repeats else None
        # The same axioms give the same lines as in a pull request that is still open.
        axioms = without_declarations(earlier.delta.added or earlier.delta.removed) if earlier else []
        if states(axioms, claim, profile, gate.concepts.prefixes):
            axioms = gate.declaring(axioms)
        else:
            axioms = gate.axioms(claim, self._provenance(summary, proposal.evidence, decision))
        return journal.record_change(
            summary,
            Delta(tuple(axioms)),
            decision.curator,
            proposal=proposal.id,
            concept=claim.subject if claim.kind is Kind.CONCEPT else None,
            undoes=earlier.revision if earlier and earlier.delta.removed else None,
            unchecked=verdict.unchecked,
            batch=decision.batch,
        )


def _outcome(verdict: Verdict, decision: Decision) -> Outcome:
    if verdict.level is Level.CONFLICT:
        return Outcome.REFUSED
    return Outcome.UNCONFIRMED if verdict.unchecked and not decision.confirmed else Outcome.COMMITTED
