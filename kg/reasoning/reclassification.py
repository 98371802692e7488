"""Where the EL reasoner puts concepts, with a change and without."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from kg.model.concept import IS_A, Edge
from kg.reasoning.el import atoms
from kg.reasoning.el.reasoner import Reasoner
from kg.reasoning.formulas import SUBCLASS, Formula
from kg.reasoning.taxonomy import Taxonomy


class Position(NamedTuple):
    """A concept's nearest classes in the inferred hierarchy."""

    parents: list[str]
    children: list[str]
    equivalents: list[str]


def position(reasoner: Reasoner, iri: str, added: Sequence[Formula], removed: Sequence[Formula] = ()) -> Position:
    with _changed(reasoner, added, removed) as affected:
        taxonomy = Taxonomy(reasoner, IS_A)
        below = (other for other in affected if other != iri and iri in reasoner.state.of(other))
        children = [other for other in below if iri in taxonomy.parents(other)]
        return Position(sorted(taxonomy.parents(iri)), children, taxonomy.equivalents(iri))


def inferences_changed(
    reasoner: Reasoner, added: Sequence[Formula], removed: Sequence[Formula], retired: Collection[str] = ()
) -> tuple[list[Edge], list[Edge]]:
    """The direct is-a pairs that follow only since a change, and those that followed only before. None is stated.

    The reasoner has the change already.
    """
    taxonomy = Taxonomy(reasoner, IS_A)
    with _changed(reasoner, removed, added) as affected:
        before = {iri: (reasoner.kinds(iri), taxonomy.parents(iri)) for iri in affected if iri not in retired}
    gained = [(iri, above) for iri, (kinds, _) in before.items() for above in sorted(taxonomy.parents(iri) - kinds)]
    lost = [(iri, above) for iri, (_, parents) in before.items() for above in sorted(parents - reasoner.kinds(iri))]
    stated = {*added, *removed}
    new, old = ([Edge(a, IS_A, b) for a, b in pairs if (SUBCLASS, a, b) not in stated] for pairs in (gained, lost))
    return new, old


@contextmanager
def _changed(reasoner: Reasoner, added: Sequence[Formula], removed: Sequence[Formula]) -> Iterator[list[str]]:
    """Yields the classes whose place may differ meanwhile."""
    with reasoner.state.trial():
        region = reasoner.remove(removed)
        with reasoner.supposing(added) as gains:
            yield sorted(atoms.classes_among({*region, *gains}))
