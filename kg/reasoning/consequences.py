"""What a change implies beyond what it says."""

from collections.abc import Iterator, Mapping
from heapq import nsmallest
from itertools import islice

from kg.model.concept import IS_A, PART_OF, Edge
from kg.model.profile import Profile
from kg.model.proposal import Consequences
from kg.model.vocabulary import NOTHING, THING
from kg.reasoning.el import atoms
from kg.reasoning.el.reasoner import Reasoner
from kg.reasoning.formulas import Formula, edge_of

MOST_LISTED = 50


def consequences(reasoner: Reasoner, edge: Edge, formula: Formula, profile: Profile) -> Consequences:
    state = reasoner.state
    if NOTHING in state.of(edge.subject):
        return Consequences()
    with reasoner.supposing([formula]) as gains:
        changed = {atom: new for atom, new in gains.items() if atoms.is_named(atom) and NOTHING not in state.of(atom)}
        count = sum(len(targets) for new in changed.values() for targets in _targets(reasoner, new).values())
        nearest = nsmallest(MOST_LISTED, changed, key=lambda iri: (iri != edge.subject, len(state.of(iri)), iri))
        pairs = list(islice(_pairs(reasoner, {iri: changed[iri] for iri in nearest}), MOST_LISTED + 1))
        follow = [
            candidate
            for candidate in _possibly_redundant(reasoner, formula, profile)
            if reasoner.entails_without(*candidate)
        ]
    redundant = (edge_of(candidate[0], profile) for candidate in follow if not reasoner.entails_without(*candidate))
    stated = edge.relation in (IS_A, PART_OF) and edge in pairs
    return Consequences(
        tuple(pair for pair in pairs if pair != edge)[:MOST_LISTED], count - stated, tuple(filter(None, redundant))
    )


def asserted_edges(reasoner: Reasoner, iri: str, profile: Profile) -> Iterator[tuple[Formula, str]]:
    """The open class's plain is-a and part-of axioms, each with the atom that it puts the class under."""
    for above, formula in dict.fromkeys(reasoner.state.inclusions.get(iri, ())):
        if (edge := edge_of(formula, profile)) and edge.relation in (IS_A, PART_OF) and edge.object != THING:
            yield formula, above


def _targets(reasoner: Reasoner, subsumers: set[str]) -> dict[str, set[str]]:
    return {IS_A: atoms.classes_among(subsumers), PART_OF: reasoner.wholes(subsumers)}


def _pairs(reasoner: Reasoner, gains: Mapping[str, set[str]]) -> Iterator[Edge]:
    """For each class, the most specific targets come first."""
    for iri, new in gains.items():
        for relation, targets in _targets(reasoner, new).items():
            for target in sorted(targets, key=lambda other: (-len(reasoner.state.of(other)), other)):
                yield Edge(iri, relation, target)


def _possibly_redundant(reasoner: Reasoner, new: Formula, profile: Profile) -> list[tuple[Formula, str, str]]:
    """The asserted edges within the change's reach whose target lies on another way up as well."""
    state, candidates = reasoner.state, []
    for iri in sorted(filter(atoms.is_named, reasoner.dependents([new[1]]))):
        known = state.subsumers[iri]
        ways = [*state.inclusions.get(iri, ()), (THING, None)]
        for one in state.joins.keys() & known:
            ways += [way for other in state.joins[one].keys() & known for way in state.joins[one][other]]
        for formula, target in asserted_edges(reasoner, iri, profile) if NOTHING not in known else ():
            if formula != new and any(source != formula and target in state.of(above) for above, source in ways):
                candidates.append((formula, iri, target))
    return candidates
