"""Which findings become proposals, and what they do to those that exist."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Sequence
from dataclasses import replace
from math import isfinite

from kg.curation.validation.gate import Gate
from kg.errors import InputError
from kg.model.concept import RELATED_TO
from kg.model.profile import Profile
from kg.model.proposal import CURATOR, Alternative, Claim, Finding, Kind, Status
from kg.model.writing import as_written
from kg.storage.journal.filing import Filed
from kg.storage.journal.proposals import Ledger


class Intake:
    """Call `file` and `file_own` inside a transaction."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._filing = ledger.filing

    def screen(self, findings: Iterable[Finding], gate: Gate, least_confidence: float) -> list[Finding]:
        """The findings that would add something, as the ontology would write them."""
        known = self._filing.topics()
        bearing = (f for f in map(_checked, findings) if f.confidence >= least_confidence or f.claim.topic in known)
        return [_as_filed(f, gate.concepts.profile) for f in bearing if gate.is_worth_proposing(f.claim)]

    def file(self, findings: Iterable[Finding], least_confidence: float = 0.0) -> Counter[Kind]:
        """Counts the proposals on terms and pairs that had none from a learner waiting."""
        by_topic: dict[str, list[Finding]] = defaultdict(list)
        for finding in findings:
            by_topic[finding.claim.topic].append(finding)
        new = (self._file_topic(group, self._filing.on_topic(t), least_confidence) for t, group in by_topic.items())
        return Counter(filter(None, new))

    def file_own(self, claim: Claim, curator: str, despite: Container[Status] = ()) -> int:
        """A pending proposal that says the same becomes the curator's, so that no learner changes it.

        One that is decided is returned as it is, unless its status is among `despite`.
        """
        finding = Finding(claim, 1.0, CURATOR + curator)
        if not (holder := self._filing.holder(claim)):
            return self._filing.add(finding)
        known = self._ledger.get(holder[0])
        if known.status in despite:
            self._filing.release_key(known.id)
            return self._filing.add(finding)
        if known.status is not Status.PENDING:
            return known.id
        finding = replace(finding, wholes=known.wholes)
        if not _same_reading(known.claim, claim):
            return self._filing.add(finding, replacing=[known.id])
        self._filing.update(known.id, replace(finding, alternatives=known.alternatives))
        return known.id

    def _file_topic(self, findings: list[Finding], filed: list[Filed], least_confidence: float) -> Kind | None:
        """Returns the kind of the proposal, if one is new."""
        for proposal in filed:
            if proposal.status is not Status.PENDING and not proposal.overruled:
                self._add_evidence(proposal, findings)
        if not (findings := [finding for finding in findings if not _is_settled(finding.claim, filed)]):
            return None
        best = max(findings, key=lambda finding: finding.confidence)
        if agreeing := [other for other in findings if other is not best and other.claim.key == best.claim.key]:
            best = replace(best, evidence=tuple(item for one in (best, *agreeing) for item in one.evidence))
        pending = [proposal for proposal in filed if proposal.status is Status.PENDING]
        # What a curator proposed, or once accepted, keeps its reading.
        open_to_change = [proposal.id for proposal in pending if not (proposal.is_curators or proposal.has_landed)]
        same = next((proposal for proposal in pending if proposal.claim.key == best.claim.key), None)
        if same and not same.is_curators and _same_reading(same.claim, best.claim):
            self._filing.update(same.id, best)
        elif same and same.id not in open_to_change:
            self._filing.add_evidence(same.id, best.evidence)
        elif any(proposal.has_landed and not proposal.is_curators for proposal in pending):
            return None
        elif open_to_change or best.confidence >= least_confidence:
            self._filing.add(best, replacing=open_to_change)
            return None if open_to_change else best.claim.kind
        for number in open_to_change:
            if same and number != same.id:
                self._filing.archive(number, same.id)
        return None

    def _add_evidence(self, proposal: Filed, findings: Iterable[Finding]) -> None:
        agreeing = (finding for finding in findings if finding.claim.key == proposal.claim.key)
        self._filing.add_evidence(proposal.id, (item for finding in agreeing for item in finding.evidence))


def _is_settled(claim: Claim, on_topic: Sequence[Filed]) -> bool:
    """Whether curators have had their say on the claim or its term, or a reading of it is being checked."""
    for decided in (proposal for proposal in on_topic if proposal.status is not Status.PENDING):
        turned_down = decided.status is Status.REJECTED or decided.overruled
        if claim.text is not None or decided.claim.key == claim.key or decided.status is Status.CHECKING:
            return True
        if turned_down and decided.claim.is_association and claim.is_association:
            return True
    return False


def _same_reading(known: Claim, claim: Claim) -> bool:
    """The claims have one key. Spelling aside, they can still differ in parent or scope."""
    return known.scope == claim.scope and (known.object == claim.object or claim.relation == RELATED_TO)


def _checked(finding: Finding) -> Finding:
    chances = [
        finding.confidence,
        *(other.confidence for other in finding.alternatives),
        *dict(finding.wholes).values(),
    ]
    if not all(0 <= chance <= 1 for chance in chances):
        raise InputError(f"A finding of {finding.learner} has a confidence outside 0 to 1: {finding.claim.key}.")
    if not isfinite(sum(finding.signals.values())):
        raise InputError(f"A finding of {finding.learner} has a signal that is no finite number: {finding.claim.key}.")
    return finding


def _as_filed(finding: Finding, profile: Profile) -> Finding:
    claim = as_written(finding.claim, profile)
    if finding.object_label and claim.kind is Kind.MAPPING:
        claim = replace(claim, object_label=finding.object_label)
    others = (Alternative(as_written(other.claim, profile), other.confidence) for other in finding.alternatives)
    alternatives = tuple(other for other in others if other.claim != claim)
    return replace(finding, claim=claim, confidence=float(finding.confidence), alternatives=alternatives)
