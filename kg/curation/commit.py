"""Putting the waiting decisions through the gate, in order, and recording what comes of each."""

from dataclasses import replace
from itertools import takewhile

from filelock import FileLock

from kg.curation.changes.identifiers import IdMinter, NoIdentifierError
from kg.curation.changes.operation import operations_of
from kg.curation.changes.planner import Plan, plan, plan_revert, twins
from kg.curation.proposals.alternatives import propose_whole, take_alternative, withdraw_whole
from kg.curation.rebase.replay import REFUSED_AGAIN, queue_revert, rebase
from kg.curation.validation.gate import Gate
from kg.errors import RefusedError
from kg.model.axioms import Delta, instances
from kg.model.change import Change, Kind, is_placeholder, placeholder
from kg.model.declarations import own_part
from kg.model.proposal import Decision, Level, Origin, Outcome, Proposal, Status, Verdict
from kg.model.provenance import Provenance
from kg.model.reannotation import holds
from kg.reasoning.dl.hermit import Hermit
from kg.reasoning.state import Current, State
from kg.storage.folder import Folder
from kg.storage.journal.revisions import Entry, EntryKind


class Committer:
    """Every change to the ontology is recorded by this module, whoever asked for it."""

    def __init__(self, current: Current) -> None:
        self._current = current
        self._folder = current.folder
        self._journal = current.folder.journal
        self._proposals = current.folder.proposals
        self._decisions = current.folder.decisions
        self._minter = IdMinter(current.folder)
        # Keeps decisions in order without holding the write lock while HermiT runs.
        self._turn = FileLock(current.folder.path / "decisions.lock")

    def commit_pending(self) -> None:
        with self._turn, self._current.state.hermit() as hermit:
            while True:
                rebase(self._current)  # in case a crash has interrupted an import
                if not (waiting := self._decisions.waiting()):
                    return
                self._commit_batch(list(takewhile(self._is_addition, waiting)) or waiting[:1], hermit)

    def _commit_batch(self, batch: list[Decision], hermit: Hermit) -> None:
        """Stops if the ontology changes in a way that the batch did not foresee. The rest is then checked again."""
        state = self._current.state
        revision, cleared = state.revision, set[Change]()
        if len(batch) > 1:
            cleared = Gate(state).check_batch([self._plan(one, state) for one in batch], hermit)
        for decision in batch:
            if (state := self._current.state).revision != revision or self._journal.needs_rebase:
                return
            gate, planned = Gate(state), self._plan(decision, state)
            is_cleared = planned.change in cleared
            if not is_cleared or (verdict := gate.check_el(planned)).level is Level.CONFLICT:
                verdict, _ = gate.check_dl(planned, hermit)
            with self._folder.write_lock:
                if self._journal.revision != revision:
                    return
                with self._folder.database.transaction():
                    # Its curator may withdraw it until this moment.
                    if self._decisions.get(decision.id).outcome is Outcome.CHECKING:
                        self._conclude(decision, planned, verdict, state)
                revision = self._folder.catch_up()
            if cleared and not is_cleared and revision != state.revision and gate.formulas(planned).added:
                return  # HermiT has not seen the rest together with it

    def _claim(self, decision: Decision) -> Change:
        return self._proposals.claim(decision.proposal, decision.alternative)

    def _is_addition(self, decision: Decision) -> bool:
        return self._claim(decision).is_additive and not self._repeated_revert(decision)

    def _repeated_revert(self, decision: Decision) -> Entry | None:
        earlier = self._journal.entry(decision.repeats) if decision.repeats else None
        return earlier if earlier and earlier.kind is EntryKind.REVERT else None

    def _plan(self, decision: Decision, state: State) -> Plan:
        claim = self._claim(decision)
        if not self._repeated_revert(decision):
            return plan(claim, state, self._provenance(decision, claim, state))
        commit = self._journal.last(decision.proposal, EntryKind.COMMIT)
        if holds(own_part(self._journal.renamed_delta(commit)).inverse, state.axioms.like):
            return Plan(claim, is_stated=True)
        try:
            return plan_revert(commit, claim, state, state.axioms)
        except RefusedError as error:
            return Plan(claim, verdict=Verdict.conflict(str(error)))

    def _provenance(self, decision: Decision, claim: Change, state: State) -> Provenance:
        """A change that is made again keeps its first, and so the lines that an open pull request has."""
        summary, evidence = state.concepts.sentence(claim, done=True), self._proposals.evidence(decision.proposal)
        if decision.repeats:
            decision = [one for one in self._decisions.on(decision.proposal) if one.revision and not one.repeats][-1]
            first = self._journal.entry(decision.revision or 0)
            summary, evidence = first.summary, [item for item in evidence if item.citation in repr(first.delta)]
        return Provenance.of(summary, evidence, self._folder.public_name(decision.curator), decision.time)

    def _conclude(self, decision: Decision, planned: Plan, verdict: Verdict, state: State) -> None:
        proposal, revision = self._proposals.get(decision.proposal), None
        if decision.base not in (None, state.revision):
            outcome, verdict = Outcome.WITHDRAWN, Verdict()
        # A synonym that the file has since made the label has arrived. One that a curator adds beside it clashes.
        elif planned.is_stated and (verdict.level is not Level.CONFLICT or decision.repeats or proposal.returned):
            outcome, verdict = Outcome.ALREADY_STATED, Verdict()
        else:
            outcome = outcome_of(verdict, confirmed=decision.confirmed)
        if revert := self._repeated_revert(decision):
            revision = self._revert_again(revert, outcome, planned, verdict)
        elif outcome in (Outcome.COMMITTED, Outcome.ALREADY_STATED):
            try:
                revision = self._accept(decision, proposal, planned, verdict, state)
            except NoIdentifierError as error:
                outcome, verdict = Outcome.REFUSED, Verdict.conflict(str(error))
                self._refuse(decision, verdict, state)
        else:
            self._refuse(decision, verdict, state)
        self._decisions.close(decision.id, outcome, verdict.reasons, revision)

    def _revert_again(self, revert: Entry, outcome: Outcome, planned: Plan, verdict: Verdict) -> int | None:
        if outcome is Outcome.COMMITTED:
            again = replace(revert, repeats=revert.first_revision, unchecked=verdict.unchecked)
            return record_revert(self._folder, planned, again)
        if outcome is not Outcome.ALREADY_STATED:
            queue_revert(self._folder, revert, " ".join(["It does not fit the new file.", *verdict.reasons]))
        return None

    def _accept(
        self, decision: Decision, proposal: Proposal, planned: Plan, verdict: Verdict, state: State
    ) -> int | None:
        """Returns the revision, if the ontology has changed."""
        claim, minted = self._claim(decision), self._mint(decision, proposal, planned, state)
        if decision.alternative:
            proposal = take_alternative(self._folder, proposal, decision)
        for name, iri in (names := twins(claim, state) | minted).items():
            self._proposals.rename_concept(name, iri)
        claim, is_edit = claim.renamed(names), proposal.origin is Origin.EDIT
        self._proposals.set_accepted(proposal.id)
        self._proposals.set_verdict(proposal.id, verdict, state.revision)
        summary = state.concepts.sentence(claim, done=True)
        entry = Entry(EntryKind.COMMIT, decision.curator, summary, proposal=proposal.id, batch=decision.batch)
        if decision.repeats:
            last = self._journal.last(proposal.id, EntryKind.COMMIT, EntryKind.REVERT)
            is_redo = last.kind is EntryKind.REVERT
            entry = replace(entry, undoes=last.revision) if is_redo else replace(entry, repeats=last.first_revision)
        else:
            propose_whole(replace(proposal, claim=claim), state)
        if planned.delta:
            delta = plan(claim, state, self._provenance(decision, claim, state)).delta if minted else planned.delta
            return _record(self._folder, replace(entry, unchecked=verdict.unchecked), claim, delta, is_edit)
        if is_edit and not entry.repeats:
            self._proposals.reopen(proposal.id)  # it has done nothing, so nothing is kept of it
        elif not entry.repeats:
            stated = f"{Outcome.ALREADY_STATED.wording}: {summary}"
            self._journal.record(replace(entry, kind=EntryKind.ALREADY_STATED, summary=stated), claim.concepts)
        return None

    def _mint(self, decision: Decision, proposal: Proposal, planned: Plan, state: State) -> dict[str, str]:
        """A concept that is made again keeps its ID, which an open pull request may have, unless that is taken."""
        created = (new for operation in operations_of(planned.change) for new in operation.created(state).items())
        return {
            name: self._minter.iri(
                name, label, decision.curator, keep_former=bool(decision.repeats or proposal.returned)
            )
            for name, label in created
            if is_placeholder(name)
        }

    def _refuse(self, decision: Decision, verdict: Verdict, state: State) -> None:
        last = decision.repeats and self._journal.last(decision.proposal, EntryKind.COMMIT, EntryKind.REVERT)
        if last and last.kind is EntryKind.COMMIT:  # an import has asked for it, and no curator
            self._proposals.return_to_queue(decision.proposal, " ".join([REFUSED_AGAIN, *verdict.reasons]))
        else:
            self._proposals.reopen(decision.proposal)
        if not decision.alternative:  # else the verdict is not about the proposal's own reading
            self._proposals.set_verdict(decision.proposal, verdict, 0 if decision.repeats else state.revision)


def outcome_of(verdict: Verdict, *, confirmed: bool) -> Outcome:
    if verdict.level is Level.CONFLICT:
        return Outcome.REFUSED
    return Outcome.UNCONFIRMED if verdict.unchecked and not confirmed else Outcome.COMMITTED


def record_revert(folder: Folder, planned: Plan, entry: Entry) -> int:
    """Inside a transaction. A concept that goes is known by a placeholder again."""
    proposal = folder.proposals.get(entry.proposal or 0)
    revision = _record(folder, entry, planned.change, planned.delta, proposal.origin is Origin.EDIT)
    claims = [planned.change]
    if proposal.status is Status.ACCEPTED:
        withdraw_whole(folder, proposal)
        claims += map(folder.proposals.claim, folder.proposals.reopen(proposal.id))
    # Under the label of the reading that is back in the queue.
    labels = {one.subject: one.text for claim in claims for one in claim.operations if one.kind is Kind.CONCEPT}
    for iri in (iri for iri in labels if not is_placeholder(iri) and iri in planned.change.iris):
        folder.proposals.rename_concept(iri, placeholder(labels[iri], iri))
    return revision


def _record(folder: Folder, entry: Entry, claim: Change, delta: Delta, is_edit: bool) -> int:
    folder.journal.record_spent(instances(delta.removed, folder.profile.concept_type) if delta.removed else ())
    concept = claim.subject if claim.kind is Kind.CONCEPT else None
    return folder.journal.record(
        replace(entry, delta=delta, concept=concept, is_edit=is_edit, is_additive=claim.is_additive)
    )
