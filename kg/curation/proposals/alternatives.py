"""The alternatives and wholes of a proposal that still make sense."""

from dataclasses import replace

from kg.curation.validation.gate import Gate
from kg.model.concept import PART_OF, Edge
from kg.model.proposal import Alternative, Claim, Finding, Kind, Proposal, Status
from kg.model.writing import as_written
from kg.storage.journal.alternatives import Wholes
from kg.storage.journal.filing import Filed
from kg.storage.journal.proposals import Ledger

_SIGNALS = {"kind:relation": 1.0, "origin:wholes": 1.0}


def open_alternatives(proposal: Proposal, gate: Gate, ledger: Ledger) -> tuple[Alternative, ...]:
    """Those that can be made, would add something, and have not been decided as proposals of their own."""
    if proposal.status is not Status.PENDING:
        return ()
    return tuple(
        replace(other, claim=as_written(other.claim, gate.concepts.profile))
        for other in proposal.alternatives
        if gate.is_worth_proposing(other.claim)
        and not any(_rules_out(filed, other.claim) for filed in ledger.filing.on_topic(other.claim.topic))
    )


def _rules_out(filed: Filed, claim: Claim) -> bool:
    if filed.overruled:  # another parent or scope is still open
        return filed.claim == claim
    if filed.status is Status.REJECTED and filed.claim.is_association and claim.is_association:
        return True
    return filed.status is not Status.PENDING and filed.claim.key == claim.key


def live_wholes(proposal: Proposal, gate: Gate) -> Wholes:
    wholes = proposal.wholes if proposal.claim.kind is Kind.CONCEPT else ()
    return tuple(whole for whole in wholes if gate.concepts.is_retired(whole[0]) is False)


def wholes_to_propose(concept: Proposal, gate: Gate) -> Wholes:
    """Empty if the best will follow anyway. Ask before the concept lands: it inherits all from its parent."""
    if not (wholes := live_wholes(concept, gate)):
        return ()
    heir = gate.checks.twin(concept.claim) or concept.claim.edge.object
    return () if gate.is_entailed(Edge(heir, PART_OF, wholes[0][0])) else wholes


def part_of_finding(concept: Proposal, wholes: Wholes) -> Finding:
    """The concept must have its IRI by now."""
    part = concept.claim.subject or ""
    best, *others = (Alternative(Claim.of_relation(part, PART_OF, iri), confidence) for iri, confidence in wholes)
    return Finding(
        best.claim, best.confidence, concept.learner, tuple(concept.evidence), tuple(others), signals=_SIGNALS
    )
