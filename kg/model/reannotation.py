"""Changes to the annotations of an axiom that stays, such as one more source for a definition."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from kg.model.axioms import Axiom, Delta, Statements, Value, canonical, gist


class Reannotation(NamedTuple):
    """One statement, which may have several sets of annotations."""

    before: Sequence[Axiom]
    after: Sequence[Axiom]

    @property
    def changed(self) -> frozenset[tuple[str, Value]]:
        """The annotations that come or go."""
        return frozenset(_only_in(self.after, self.before) + _only_in(self.before, self.after))

    def applied(self, present: Sequence[Axiom]) -> Sequence[Axiom]:
        """What others have noted on the statement meanwhile stays."""
        if set(map(canonical, present)) == set(map(canonical, self.before)):
            return self.after
        added, removed = _only_in(self.after, self.before), _only_in(self.before, self.after)

        def merged(notes: Statements) -> Statements:
            return tuple(dict.fromkeys(note for note in (*notes, *added) if note not in removed))

        return [axiom._replace(annotations=merged(axiom.annotations)) for axiom in present]

    def is_made(self, present: Sequence[Axiom]) -> bool:
        return set(map(canonical, self.applied(present))) == set(map(canonical, present))


def _only_in(axioms: Iterable[Axiom], others: Iterable[Axiom]) -> Statements:
    known = {note for other in others for note in other.annotations}
    return tuple(note for axiom in axioms for note in axiom.annotations if note not in known)


def split(delta: Delta) -> tuple[Delta, list[Reannotation]]:
    """The statements that come and go, and those that only get other annotations."""
    sides: dict[object, tuple[list[Axiom], list[Axiom]]] = defaultdict(lambda: ([], []))
    for side, axioms in enumerate((delta.removed, delta.added)):
        for axiom in axioms:
            sides[gist(axiom)][side].append(axiom)
    reannotations = [Reannotation(*pair) for pair in sides.values() if all(pair)]
    staying = {axiom for one in reannotations for axiom in (*one.before, *one.after)}
    added, removed = (tuple(a for a in side if a not in staying) for side in (delta.added, delta.removed))
    return Delta(added, removed, delta.is_exact), reannotations


def holds(delta: Delta, like: Callable[[Axiom], Sequence[Axiom]]) -> bool:
    """Whether an ontology has all that the delta adds, and nothing that it removes. `like` looks a statement up."""
    plain, reannotations = split(delta)
    are_made = all((present := like(one.after[0])) and one.is_made(present) for one in reannotations)
    return are_made and all(map(like, plain.added)) and not any(map(like, plain.removed))
