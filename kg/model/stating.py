"""Whether facts or axioms state a claim."""

from collections import defaultdict
from collections.abc import Sequence

from kg.model.axioms import Axiom
from kg.model.concept import Facts
from kg.model.names import normalise, primary_language
from kg.model.prefixes import Prefixes
from kg.model.profile import Profile
from kg.model.proposal import Claim, Kind
from kg.model.reading import read_facts
from kg.model.xrefs import refers_to


class Stated:
    def __init__(self, facts: Facts, profile: Profile, prefixes: Prefixes) -> None:
        self._prefixes = prefixes
        self._links: dict[str | None, list[str]] = defaultdict(list)
        for link in facts.links:
            self._links[link.concept].append(link.target)
        self._edges = set(facts.edges)
        self._live = facts.concepts.keys() - facts.retired.keys()
        self._names = {(name.concept, normalise(name.text), profile.language_of(name.language)) for name in facts.names}

    def __contains__(self, claim: Claim) -> bool:
        if claim.kind is Kind.CONCEPT:  # it may since have been renamed or moved
            return claim.subject in self._live
        if claim.kind is Kind.SYNONYM:
            return (claim.subject, normalise(claim.text or ""), primary_language(claim.language)) in self._names
        if claim.kind is Kind.MAPPING:
            return any(refers_to(target, claim.object or "", self._prefixes) for target in self._links[claim.subject])
        return not self._edges.isdisjoint(claim.edge.ways)


def states(axioms: Sequence[Axiom], claim: Claim, profile: Profile, prefixes: Prefixes) -> bool:
    """Whether these axioms alone do, among concepts that exist."""
    facts = read_facts(axioms, profile, claim.concepts)
    placed = claim.kind is not Kind.CONCEPT or (claim.subject, claim.relation, claim.object) in facts.edges
    return placed and claim in Stated(facts, profile, prefixes)
