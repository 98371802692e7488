"""Which other edges may clash with an edge. Trying one can take seconds, so its shape is looked at first."""

from kg.model.concept import IS_A, RELATED_TO, Edge
from kg.model.profile import Profile
from kg.model.vocabulary import NOTHING
from kg.reasoning.el import atoms
from kg.reasoning.el.reasoner import Reasoner
from kg.reasoning.formulas import formula_of

_FARTHEST_TRIAL = 1000  # atoms that depend on the other edge's subject


class Neighbourhood:
    """Another edge can matter only if it starts at one of the `subjects`, or ends at what this one has `reached`."""

    def __init__(self, reasoner: Reasoner, edge: Edge, profile: Profile) -> None:
        self._reasoner = reasoner
        self._edge = edge
        self._profile = profile
        formula = formula_of(edge, profile)
        reached = reasoner.dependents([edge.subject]) if formula else set()
        self._above = self._upwards({edge.object})
        self.reached = atoms.classes_among(reached)
        self.subjects = atoms.classes_among(self._above | self._upwards({edge.subject, *reached}))
        self._may_clash = self._brings_a_disjoint_class(edge)

    def distance(self, other: Edge) -> int:
        """Smaller for those that are likelier to clash."""
        shared = len({*self._edge.ends} & {*other.ends})
        return -(2 * shared + (other.subject in self.subjects) + (other.object in self.reached))

    def suspects(self, other: Edge) -> bool:
        """Whether the two close a cycle, or bring disjoint classes together. It misses ways through definitions."""
        if self._edge.relation == RELATED_TO:  # in a thesaurus, neither end may come to lie above the other
            above = self._reasoner.kinds_and_wholes
            return any(other.subject in above(low) and high in above(other.object) for low, _, high in self._edge.ways)
        if any(way.subject in self._above and way.object in self.reached for way in other.ways):
            return True
        may_clash = other.relation != RELATED_TO and (self._may_clash or self._brings_a_disjoint_class(other))
        return may_clash and self._reaches_few(other.subject)

    def _upwards(self, starts: set[str]) -> set[str]:
        state, waiting, found = self._reasoner.state, list(starts), set(starts)
        for atom in waiting:
            state.of(atom)
            above = set(state.needs(atom))
            waiting += above - found
            found |= above
        return found

    def _brings_a_disjoint_class(self, edge: Edge) -> bool:
        if not (formula := formula_of(edge, self._profile)):
            return False
        state = self._reasoner.state
        new = state.of(edge.object if edge.relation == IS_A else atoms.exists(*formula[2][1:])) - state.of(edge.subject)
        joins = (join for atom in state.joins.keys() & new for joins in state.joins[atom].values() for join in joins)
        return any(result == NOTHING for result, _ in joins)

    def _reaches_few(self, iri: str) -> bool:
        waiting, found = [iri], {iri}
        for atom in waiting:
            more = set(self._reasoner.subsumees(atom)) - found
            waiting += more
            found |= more
            if len(found) > _FARTHEST_TRIAL:
                return False
        return True
