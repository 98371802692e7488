"""Which findings become proposals, and what they do to those that exist."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Sequence
from dataclasses import replace
from math import isfinite

from kg.curation.changes.operation import operations_of
from kg.curation.changes.planner import plan
from kg.curation.proposals.nesting import parent_proposal
from kg.errors import InputError
from kg.model.change import Change, Kind, is_placeholder
from kg.model.concept import RELATED_TO
from kg.model.profile import Profile
from kg.model.proposal import CURATOR, Alternative, Finding, Level, Status
from kg.model.writing import as_written
from kg.reasoning.state import State
from kg.storage.journal.proposals import StoredProposals
from kg.storage.journal.succession import KnownProposal


def is_worth_proposing(claim: Change, state: State, coming: Container[str] = ()) -> bool:
    """Whether it can be made, and would add something. `coming` are new concepts that are proposed with it."""
    first, *others = operations_of(claim)
    if (others and claim.kind is not Kind.CONCEPT) or not first.is_additive:
        return bool(plan(claim, state).delta)
    # Findings come in thousands, so their axioms are not worked out.
    if claim.kind is Kind.CONCEPT and is_placeholder(claim.object):
        if claim.object not in coming and not parent_proposal(claim, state.folder.proposals):
            return False
        first = replace(first, object="")  # type: ignore[call-arg]
    if first.stated(state.concepts) or first.existing(state.concepts) or first.check(state).level is Level.CONFLICT:
        return False
    return claim.kind is not Kind.RELATION or not state.is_entailed(claim.edge)


class Intake:
    """Call `add` and `add_own` inside a transaction."""

    def __init__(self, proposals: StoredProposals) -> None:
        self._proposals = proposals
        self._succession = proposals.succession

    def screen(self, findings: Iterable[Finding], state: State, least_confidence: float) -> list[Finding]:
        """The findings that would add something, as the ontology would write them."""
        known = self._succession.topics()
        bearing = [f for f in map(_checked, findings) if f.confidence >= least_confidence or f.claim.topic in known]
        coming = {finding.claim.edge.subject for finding in bearing if finding.claim.kind is Kind.CONCEPT}
        return [_as_written(f, state.profile) for f in bearing if is_worth_proposing(f.claim, state, coming)]

    def add(self, findings: Iterable[Finding], least_confidence: float = 0.0) -> Counter[Kind]:
        """Counts the proposals on terms and pairs that had none from a learner waiting."""
        by_topic: dict[str, list[Finding]] = defaultdict(list)
        for finding in findings:
            by_topic[finding.claim.topic].append(finding)
        new = (
            self._add_on_topic(group, self._succession.on_topic(t), least_confidence) for t, group in by_topic.items()
        )
        return Counter(filter(None, new))

    def add_own(self, claim: Change, curator: str, despite: Container[Status] = ()) -> int:
        """A pending proposal that says the same becomes the curator's, so that no learner changes it.

        One that is decided is returned as it is, unless its status is among `despite`.
        """
        finding = Finding(claim, 1.0, CURATOR + curator)
        if not (holder := self._succession.holder(claim)):
            return self._succession.add(finding)
        known = self._proposals.get(holder[0])
        if known.status in despite:
            self._succession.release_key(known.id)
            return self._succession.add(finding)
        if known.status is not Status.PENDING:
            return known.id
        finding = replace(finding, wholes=known.wholes)
        if not _same_reading(known.claim, claim):
            return self._succession.add(finding, replacing=[known.id])
        self._succession.update(known.id, replace(finding, alternatives=known.alternatives))
        return known.id

    def _add_on_topic(
        self, findings: list[Finding], on_topic: list[KnownProposal], least_confidence: float
    ) -> Kind | None:
        """Returns the kind of the proposal, if one is new."""
        for proposal in on_topic:
            if proposal.status is not Status.PENDING and not proposal.overruled:
                self._add_evidence(proposal, findings)
        if not (findings := [finding for finding in findings if not _is_decided(finding.claim, on_topic)]):
            return None
        best = max(findings, key=lambda finding: finding.confidence)
        if agreeing := [other for other in findings if other is not best and other.claim.key == best.claim.key]:
            best = replace(best, evidence=tuple(item for one in (best, *agreeing) for item in one.evidence))
        pending = [proposal for proposal in on_topic if proposal.status is Status.PENDING]
        # What a curator proposed, or once accepted, keeps its reading.
        open_to_change = [proposal.id for proposal in pending if not (proposal.is_curators or proposal.was_accepted)]
        same = next((proposal for proposal in pending if proposal.claim.key == best.claim.key), None)
        if same and not same.is_curators and _same_reading(same.claim, best.claim):
            self._succession.update(same.id, best)
        elif same and same.id not in open_to_change:
            self._succession.add_evidence(same.id, best.evidence)
        elif any(proposal.was_accepted and not proposal.is_curators for proposal in pending):
            return None
        elif open_to_change or best.confidence >= least_confidence:
            self._succession.add(best, replacing=open_to_change)
            return None if open_to_change else best.claim.kind
        for number in open_to_change:
            if same and number != same.id:
                self._succession.archive(number, same.id)
        return None

    def _add_evidence(self, proposal: KnownProposal, findings: Iterable[Finding]) -> None:
        agreeing = (finding for finding in findings if finding.claim.key == proposal.claim.key)
        self._succession.add_evidence(proposal.id, (item for finding in agreeing for item in finding.evidence))


def _is_decided(claim: Change, on_topic: Sequence[KnownProposal]) -> bool:
    """Whether curators have had their say on the claim or its term, or a reading of it is being checked."""
    for decided in (proposal for proposal in on_topic if proposal.status is not Status.PENDING):
        turned_down = decided.status is Status.REJECTED or decided.overruled
        if (
            claim.kind in (Kind.CONCEPT, Kind.SYNONYM)
            or decided.claim.key == claim.key
            or decided.status is Status.CHECKING
        ):
            return True
        if turned_down and decided.claim.is_association and claim.is_association:
            return True
    return False


def _same_reading(known: Change, claim: Change) -> bool:
    """The claims have one key. Spelling aside, they can still differ in parent or scope, or in further operations."""
    is_alike = known.scope == claim.scope and known.operations[1:] == claim.in_place_of(known).operations[1:]
    return is_alike and (known.object == claim.object or claim.relation == RELATED_TO)


def _checked(finding: Finding) -> Finding:
    confidences = [
        finding.confidence,
        *(other.confidence for other in finding.alternatives),
        *dict(finding.wholes).values(),
    ]
    if not all(0 <= confidence <= 1 for confidence in confidences):
        raise InputError(f"A finding of {finding.learner} has a confidence outside 0 to 1: {finding.claim.key}.")
    if not isfinite(sum(finding.signals.values())):
        raise InputError(f"A finding of {finding.learner} has a signal that is no finite number: {finding.claim.key}.")
    return finding


def _as_written(finding: Finding, profile: Profile) -> Finding:
    claim = as_written(finding.claim, profile)
    others = (Alternative(as_written(other.claim, profile), other.confidence) for other in finding.alternatives)
    alternatives = tuple(other for other in others if other.claim != claim)
    return replace(finding, claim=claim, confidence=float(finding.confidence), alternatives=alternatives)
