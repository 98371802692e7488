"""What lies above and below a concept at one revision, by is-a or by part-of."""

from collections.abc import Iterable
from functools import lru_cache
from time import monotonic, sleep

from kg.memory import without_collection
from kg.model.concept import IS_A
from kg.model.vocabulary import NOTHING, THING
from kg.reasoning.el import atoms
from kg.reasoning.state import State
from kg.reasoning.taxonomy import Taxonomy
from kg.storage.journal.revisions import Journal

_TURN_SECONDS = 0.02  # for which the reasoner is kept from curators' decisions
_PAUSE_SECONDS = 0.001  # locks are not fair, so one that is taken again at once never changes hands
_CACHED_ABOVE, _CACHED_BELOW = 4096, 32  # lists, for the next page; one below may hold the whole ontology


class Relatives:
    """A concept's ancestors, descendants, wholes and parts, ordered by label and without retired ones."""

    def __init__(self, state: State, journal: Journal) -> None:
        self.state = state
        self._journal = journal
        self._stated = state.concepts.hierarchy
        self.above = lru_cache(_CACHED_ABOVE)(self._above)
        self.below = lru_cache(_CACHED_BELOW)(self._below)

    def equivalents(self, iri: str) -> list[str]:
        with self.state.logic() as logic:
            found = Taxonomy(logic.reasoner, IS_A).equivalents(iri)
        return found and self._listed(found, iri, IS_A)

    def _above(self, iri: str, relation: str, *, direct: bool, asserted: bool) -> list[str]:
        if asserted and direct:
            found = {edge.object for edge in self.state.concepts.edges_from(iri) if edge.relation == relation}
        elif asserted:
            found = self._stated.above(iri, [relation])
        else:
            found = self._entailed_above(iri, relation, direct)
        return self._listed(found, iri, relation)

    def _below(self, iri: str, relation: str, *, direct: bool, asserted: bool) -> list[str]:
        found: Iterable[str]
        if asserted:
            found = self._stated.children(iri, relation) if direct else self._stated.below(iri, [relation])
        elif direct:
            with self.state.logic() as logic:
                found = list(Taxonomy(logic.reasoner, relation).children(iri))
        else:
            found = self._entailed_below(iri, relation)
            if self._journal.revision != self.state.revision:  # a change was committed between two turns
                with self.state.logic():
                    found = self._entailed_below(iri, relation)
        return self._listed(found, iri, relation)

    def _entailed_above(self, iri: str, relation: str, direct: bool) -> set[str]:
        with self.state.logic() as logic:
            reasoner, taxonomy = logic.reasoner, Taxonomy(logic.reasoner, relation)
            if direct or taxonomy.is_empty(iri):
                return taxonomy.parents(iri)
            return reasoner.kinds(iri) if relation == IS_A else reasoner.wholes(reasoner.state.of(iri))

    @without_collection()
    def _entailed_below(self, iri: str, relation: str) -> set[str]:
        """In turns, since the classes under a root take a second or more to read."""
        top = iri if relation == IS_A else atoms.exists(self.state.profile.part_of, iri)
        waiting, found = [top], {top}
        while True:
            with self.state.logic() as logic:
                reasoner, end = logic.reasoner, monotonic() + _TURN_SECONDS
                while waiting:
                    below = reasoner.just_below(atom := waiting.pop())
                    if atom == THING:  # the reasoner has not heard of a class that is only declared
                        below += self.state.concepts.iris(retired=False)
                    waiting += set(below) - found
                    found.update(below)
                    if monotonic() >= end:
                        break
                if not waiting:
                    return atoms.classes_among(found - reasoner.empty()) - {NOTHING}
            sleep(_PAUSE_SECONDS)

    def _listed(self, found: Iterable[str], iri: str, relation: str) -> list[str]:
        """Nothing is its own ancestor, but a branch may be part of a branch."""
        itself = iri if relation == IS_A else None
        return self._stated.unretired(other for other in found if other != itself and not other.startswith("_:"))
