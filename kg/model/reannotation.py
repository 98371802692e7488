"""Changes to the annotations of an axiom that stays, such as one more source for a definition."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from kg.model.axioms import Axiom, Delta, Statements, canonical, gist


class Reannotation(NamedTuple):
    """One statement, which may have several sets of annotations."""

    before: Sequence[Axiom]
    after: Sequence[Axiom]

    def applied(self, present: Sequence[Axiom]) -> Sequence[Axiom]:
        """What others have noted on the statement meanwhile stays."""
        if set(map(canonical, present)) == set(map(canonical, self.before)):
            return self.after
        added, removed = self._difference(self.after, self.before), self._difference(self.before, self.after)
        kept = ([note for note in axiom.annotations if note not in removed] for axiom in present)
        return [
            axiom._replace(annotations=tuple(dict.fromkeys([*notes, *added])))
            for axiom, notes in zip(present, kept, strict=True)
        ]

    def is_made(self, present: Sequence[Axiom]) -> bool:
        return set(map(canonical, self.applied(present))) == set(map(canonical, present))

    @staticmethod
    def _difference(axioms: Iterable[Axiom], others: Iterable[Axiom]) -> Statements:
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

    def rest(axioms: Iterable[Axiom]) -> Iterator[Axiom]:
        return (axiom for axiom in axioms if axiom not in staying)

    return Delta(tuple(rest(delta.added)), tuple(rest(delta.removed)), delta.is_exact), reannotations
