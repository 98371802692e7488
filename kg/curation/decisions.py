"""Accepting and rejecting. An acceptance is stored at once, and commits in its turn if the gate lets it."""

from collections.abc import Iterable
from dataclasses import replace

from filelock import FileLock

from kg.curation.gate import Gate
from kg.curation.identifiers import NoIdentifierError, mint
from kg.curation.intake import Intake
from kg.curation.offers import open_alternatives, part_of_finding, wholes_to_propose
from kg.curation.view import View
from kg.errors import AlreadyDecidedError, RefusedError
from kg.model.axioms import Delta
from kg.model.declarations import without_declarations
from kg.model.proposal import Claim, Decision, Finding, Kind, Level, Outcome, Proposal, Status, Verdict
from kg.model.provenance import Provenance
from kg.model.stating import states
from kg.reasoning.dl.hermit import Hermit
from kg.storage.journal import Change
from kg.storage.options import Wholes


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
                numbers.append(self._begin(proposal, None, curator, confirmed))
        return numbers

    def accept_alternative(self, proposal: int, alternative: int, curator: str, *, confirmed: bool = False) -> Decision:
        """If it passes the gate, it becomes a proposal in the other's place, and the decision is about that one."""
        number = self.begin_accepting_alternative(proposal, alternative, curator, confirmed=confirmed)
        self.settle()
        return self.get(number)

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
        with self._folder.database.transaction():
            return self._begin(proposal, alternative, curator, confirmed)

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
        with self._turn, self._view.gate.hermit() as hermit:
            while waiting := self.waiting():
                self._settle_batch(waiting, hermit)

    def repeat(self, change: Change, curator: str) -> int:
        """Store the decision to make a change again, or to bring back what an undo removed."""
        assert change.proposal
        self._ledger.set_status(change.proposal, Status.CHECKING)
        return self._ledger.add_decision(
            change.proposal, curator, Outcome.CHECKING, bool(change.unchecked), change.revision
        )

    def _begin(self, proposal: int, alternative: int | None, curator: str, confirmed: bool) -> int:
        if self._ledger.get(proposal).status is Status.CHECKING:
            waiting = self._ledger.last_decision(proposal)
            if waiting.alternative == alternative:
                return waiting.id
        self._move(proposal, Status.PENDING, Status.CHECKING)
        return self._ledger.add_decision(proposal, curator, Outcome.CHECKING, confirmed, alternative=alternative)

    def _claim(self, decision: Decision) -> Claim:
        return self._ledger.claim(decision.proposal, decision.alternative)

    def _settle_batch(self, batch: list[Decision], hermit: Hermit) -> None:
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
        claim, revision = self._claim(decision), None
        proposal = replace(self._ledger.get(decision.proposal), claim=claim)
        wholes = () if decision.repeats else wholes_to_propose(proposal, gate)
        with self._folder.database.transaction():
            if not gate.checks.is_stated(claim) and (twin := gate.checks.twin(claim)):
                claim = replace(claim, subject=twin)
            # A synonym that the file has since made the label has arrived. One that a curator adds beside it clashes.
            is_new_name = claim.kind is Kind.SYNONYM and not decision.repeats and not proposal.returned
            if gate.checks.is_stated(claim) and not (is_new_name and verdict.level is Level.CONFLICT):
                outcome, verdict = Outcome.ALREADY_STATED, Verdict()
            elif verdict.level is Level.CONFLICT:
                outcome = Outcome.REFUSED
            elif verdict.unchecked and not decision.confirmed:
                outcome = Outcome.UNCONFIRMED
            else:
                try:
                    claim = replace(claim, subject=claim.subject or mint(claim, decision.curator, self._folder))
                    outcome = Outcome.COMMITTED
                except NoIdentifierError as error:
                    outcome, verdict = Outcome.REFUSED, Verdict.conflict(str(error))
            landed = outcome in (Outcome.COMMITTED, Outcome.ALREADY_STATED)
            if decision.alternative and not landed:  # the verdict is not about the proposal's own reading
                self._ledger.set_status(proposal.id, Status.PENDING)
                self._ledger.close_decision(decision.id, outcome, verdict, None)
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
            self._ledger.close_decision(decision.id, outcome, verdict, revision)

    def _take_alternative(self, decision: Decision, proposal: Proposal) -> Proposal:
        """`proposal` has the alternative's claim."""
        taken = [other.confidence for other in proposal.alternatives if other.number == decision.alternative]
        others = tuple(other for other in proposal.alternatives if other.number != decision.alternative)
        confidence = max(taken, default=0.0)  # A learner may have withdrawn it just as it was accepted.
        finding = Finding(
            proposal.claim, confidence, proposal.learner, tuple(proposal.evidence), others, proposal.wholes
        )
        successor = self._ledger.filing.overrule(proposal.id, finding)
        self._ledger.move_decision(decision.id, successor)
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
            curator = self._folder.settings.curation.curators.get(decision.curator, decision.curator)
            axioms = gate.axioms(claim, Provenance.of(summary, proposal.evidence, curator, decision.time))
        return journal.record_change(
            summary,
            Delta(tuple(axioms)),
            decision.curator,
            proposal=proposal.id,
            concept=claim.subject if claim.kind is Kind.CONCEPT else None,
            undoes=earlier.revision if earlier and earlier.delta.removed else None,
            unchecked=verdict.unchecked,
        )

    def _move(self, proposal: int, before: Status, after: Status) -> None:
        found = self._ledger.get(proposal)
        if (status := found.status) is not before:
            advice = f" `ontograft reopen {proposal}` puts it back." if status is Status.REJECTED else ""
            if found.successor:
                advice = f" Another reading has taken its place, as proposal {found.successor}."
            raise AlreadyDecidedError(f"Proposal {proposal} is {status}, not {before}.{advice}")
        self._ledger.set_status(proposal, after)
