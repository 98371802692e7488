"""The alternatives and wholes of a proposal: which still make sense, and what accepting one does to the queue."""

from dataclasses import replace

from kg.curation.changes.additions import AddRelation
from kg.curation.proposals.intake import Intake, is_worth_proposing
from kg.model.change import Change, Kind
from kg.model.concept import PART_OF, Edge
from kg.model.proposal import Alternative, Decision, Finding, Origin, Proposal, Status
from kg.model.writing import as_written
from kg.reasoning.state import State
from kg.storage.folder import Folder
from kg.storage.journal.alternatives import Wholes
from kg.storage.journal.succession import KnownProposal

_SIGNALS = {"kind:relation": 1.0, "origin:wholes": 1.0}


def open_alternatives(proposal: Proposal, state: State) -> tuple[Alternative, ...]:
    """Those that can be made, would add something, and have not been decided as proposals of their own."""
    on_topic = state.folder.proposals.succession.on_topic
    return tuple(
        replace(other, claim=as_written(other.claim, state.profile))
        for other in proposal.alternatives
        if proposal.status is Status.PENDING
        and is_worth_proposing(other.claim, state)
        and not any(_rules_out(known, other.claim) for known in on_topic(other.claim.topic))
    )


def _rules_out(known: KnownProposal, claim: Change) -> bool:
    if known.overruled:  # another parent or scope is still open
        return known.claim == claim
    if known.status is Status.REJECTED and known.claim.is_association and claim.is_association:
        return True
    return known.status is not Status.PENDING and known.claim.key == claim.key


def take_alternative(folder: Folder, proposal: Proposal, decision: Decision) -> Proposal:
    """The alternative becomes a proposal in the other's place, and the decision is about that one."""
    claim = folder.proposals.claim(proposal.id, decision.alternative)
    taken = [other.confidence for other in proposal.alternatives if other.number == decision.alternative]
    confidence = max(taken, default=proposal.confidence)  # A curator's own reading has none.
    others = tuple(other for other in proposal.alternatives if other.number != decision.alternative)
    finding = Finding(claim, confidence, proposal.learner, tuple(proposal.evidence), others, proposal.wholes)
    successor = folder.proposals.succession.add(finding, origin=Origin.ALTERNATIVE)
    folder.proposals.succession.overrule(proposal.id, successor, claim)
    folder.decisions.move(decision.id, successor)
    return folder.proposals.get(successor)


def live_wholes(proposal: Proposal, state: State) -> Wholes:
    wholes = proposal.wholes if proposal.claim.kind is Kind.CONCEPT else ()
    return tuple(whole for whole in wholes if state.concepts.is_retired(whole[0]) is False)


def propose_whole(concept: Proposal, state: State) -> None:
    """Unless the best will follow anyway. The concept has its IRI, and the state is that before it is committed."""
    if wholes := live_wholes(concept, state):
        part, _, parent = concept.claim.edge
        subject = part if part in state.concepts else parent
        if not subject or not state.is_entailed(Edge(subject, PART_OF, wholes[0][0])):
            best, *others = (Alternative(Change(AddRelation(part, PART_OF, iri)), score) for iri, score in wholes)
            evidence = tuple(concept.evidence)
            finding = Finding(best.claim, best.confidence, concept.learner, evidence, tuple(others), signals=_SIGNALS)
            Intake(state.folder.proposals).add([finding])


def withdraw_whole(folder: Folder, concept: Proposal) -> None:
    """When the concept is undone, unless a curator has had a say on it. The concept offers its wholes again."""
    for whole, _ in concept.wholes:
        for known in folder.proposals.succession.on_topic(
            AddRelation(concept.claim.edge.subject, PART_OF, whole).topic
        ):
            is_untouched = not (known.is_curators or known.was_accepted or folder.decisions.comments(known.id))
            if known.status is Status.PENDING and is_untouched:
                folder.proposals.succession.archive(known.id)
