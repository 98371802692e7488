"""What an edge would break in OWL 2 EL, and why."""

from collections.abc import Iterator, Mapping, Sequence, Set

from kg.model.concept import IS_A, PART_OF, Edge
from kg.model.proposal import Verdict
from kg.model.vocabulary import NOTHING, THING
from kg.reasoning.el import atoms
from kg.reasoning.el.causes import root_causes
from kg.reasoning.el.explaining import explain, follows
from kg.reasoning.el.reasoner import Reasoner
from kg.reasoning.formulas import SOME, SUBCLASS, Formula
from kg.reasoning.sentences import Sentences

MOST_EXPLAINED = 3
ALREADY_INCONSISTENT = "The ontology is already inconsistent, which hides what this would break."


def must_have_members(atom: str) -> bool:
    return atom == THING or atom[0] == atoms.INDIVIDUAL


def already_unsatisfiable(say: Sentences, iri: str) -> Verdict:
    return Verdict.warning(f"{say.name(iri)} is already unsatisfiable, which hides what this would break.")


def becoming_unsatisfiable(say: Sentences, root: str, derived: Sequence[str]) -> str:
    return f"{say.name(root)} would become unsatisfiable" + f", and with it {say.names(derived)}" * bool(derived)


class LogicalChecks:
    def __init__(self, reasoner: Reasoner, say: Sentences, pardoned: Set[str] = frozenset()) -> None:
        """`pardoned` atoms are known to be empty already, by axioms outside EL."""
        self._reasoner = reasoner
        self._pardoned = pardoned
        self._say = say

    def check_new_child(self, parent: str) -> Verdict:
        if NOTHING not in self._reasoner.state.of(parent):
            return Verdict()
        conclusion = f"{self._say.name(parent)} is unsatisfiable, so the new concept would be too"
        return Verdict.conflict(self._because(conclusion, [(SUBCLASS, parent, NOTHING)]))

    def check(self, edge: Edge, formula: Formula) -> Verdict:
        reasoner, subject = self._reasoner, edge.subject
        is_empty = NOTHING in reasoner.state.of(subject)
        if not is_empty and follows(reasoner, formula):
            return Verdict.warning(self._because("This already follows", [formula]))
        if edge.relation in (IS_A, PART_OF) and (way := self._way_up(edge.object, subject)):
            effect = ", and make the two equivalent" * (edge.relation == IS_A and way == [(SUBCLASS, edge[2], subject)])
            why = [*explain(reasoner, *way), formula]
            return Verdict.conflict(self._say.because(f"This would close a cycle{effect}", why, [formula]))
        if is_empty:
            return already_unsatisfiable(self._say, subject)
        with reasoner.supposing([formula]) as gains:
            return sum(map(Verdict.conflict, self._damage(gains, formula)), Verdict())

    def emptied_by(self, formula: Formula) -> set[str]:
        """The classes and individuals that could no longer exist."""
        with self._reasoner.supposing([formula]) as gains:
            return _emptied(gains)

    def _way_up(self, start: str, end: str) -> list[Formula]:
        """Conclusions that lead from one concept to the other by is-a and part-of, even if that is not transitive."""
        state = self._reasoner.state
        ways: list[tuple[str, list[Formula]]] = [(start, [])]
        seen: set[str] = set()
        for concept, way in ways:
            if end in state.of(concept):
                return way if way and concept == end else [*way, (SUBCLASS, concept, end)]
            new = state.of(concept) - seen
            seen |= new
            for whole in sorted(self._reasoner.wholes(new), key=lambda iri: (iri != end, iri)):
                ways.append((whole, [*way, (SUBCLASS, concept, (SOME, state.part_of, whole))]))
        return []

    def _damage(self, gains: Mapping[str, set[str]], new: Formula) -> Iterator[str]:
        say, state = self._say, self._reasoner.state
        emptied = _emptied(gains) - self._pardoned
        if witness := min(filter(must_have_members, emptied), default=None):
            yield self._because("The ontology would become inconsistent", [(SUBCLASS, witness, NOTHING)], new)
        elif emptied:
            roots = list(root_causes(self._reasoner, emptied).items())
            for root, derived in roots[:MOST_EXPLAINED]:
                yield self._because(becoming_unsatisfiable(say, root, derived), [(SUBCLASS, root, NOTHING)], new)
            if rest := [iri for root, derived in roots[MOST_EXPLAINED:] for iri in (root, *derived)]:
                yield f"{say.names(rest)} would become unsatisfiable too."
        else:
            # Only a class that others depend on can come round to itself.
            inner = [a for a in gains if (state.heirs.get(a) or state.users.get(a)) and atoms.is_named(a)]
            inner = sorted(atom for atom in inner if NOTHING not in state.subsumers[atom])
            pairs = {
                (min(one, other), max(one, other))
                for one in inner
                for other in gains[one]
                if one in state.subsumers[other] and atoms.is_named(other)
            }
            for one, other in sorted(pairs)[:MOST_EXPLAINED]:
                conclusion = f"{say.name(one)} and {say.name(other)} would become equivalent"
                yield self._because(conclusion, [(SUBCLASS, one, other), (SUBCLASS, other, one)], new)
            for part in [atom for atom in inner if atoms.exists(state.part_of, atom) in gains[atom]][:1]:
                conclusion = f"This would close a cycle, and make {say.name(part)} a part of itself"
                yield self._because(conclusion, [(SUBCLASS, part, (SOME, state.part_of, part))], new)

    def _because(self, text: str, conclusions: Sequence[Formula], *new: Formula) -> str:
        return self._say.because(text, explain(self._reasoner, *conclusions), new)


def _emptied(gains: Mapping[str, set[str]]) -> set[str]:
    return {a for a, new in gains.items() if NOTHING in new and (atoms.is_named(a) or must_have_members(a))}
