"""New concepts that go under other new concepts, which still wait in the queue."""

from kg.model.change import Change, Kind, is_placeholder
from kg.model.proposal import Status
from kg.storage.journal.proposals import StoredProposals


def parent_proposal(claim: Change, proposals: StoredProposals) -> int | None:
    """The proposal that would make the parent of this new concept, unless it has been decided."""
    if claim.kind is not Kind.CONCEPT or not is_placeholder(claim.object):
        return None
    return proposals.making(claim.edge.object, Status.PENDING, Status.CHECKING)


def awaited(claim: Change, proposals: StoredProposals) -> dict[int, Change]:
    """The undecided proposals above it, from the top down."""
    found: dict[int, Change] = {}
    while (number := parent_proposal(claim, proposals)) and number not in found:
        claim = found[number] = proposals.claim(number)
    return dict(reversed(found.items()))


def with_parents(claim: Change, proposals: StoredProposals) -> Change:
    """The change after the concepts that it waits for, so that it can be checked before they are accepted."""
    above = [parent.operations[0] for parent in awaited(claim, proposals).values()]
    return Change(*above, *claim.operations) if above else claim
