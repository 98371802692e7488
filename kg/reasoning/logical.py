"""What an edge would break in OWL 2 EL, and why."""

from collections.abc import Iterator, Mapping, Set

from kg.model.concept import IS_A, PART_OF, Edge
from kg.model.proposal import Verdict
from kg.model.vocabulary import NOTHING
from kg.reasoning import violations
from kg.reasoning.el import atoms
from kg.reasoning.el.causes import root_causes
from kg.reasoning.el.explaining import explain, follows
from kg.reasoning.el.reasoner import Reasoner
from kg.reasoning.formulas import SOME, SUBCLASS, Formula
from kg.reasoning.verbaliser import Verbaliser
from kg.reasoning.violations import Violation


class LogicalChecks:
    """Tries a formula on the EL reasoner, and gives the verdict."""

    def __init__(self, reasoner: Reasoner, say: Verbaliser, known_faults: Set[object] = frozenset()) -> None:
        """By axioms outside EL, `known_faults` atoms are empty already, and its pairs equivalent."""
        self._reasoner = reasoner
        self._known_faults = known_faults
        self._say = say

    def check_new_child(self, parent: str) -> Verdict:
        if NOTHING not in self._reasoner.state.of(parent):
            return Verdict()
        return self._conflict(violations.unsatisfiable_parent(self._say, parent))

    def check(self, edge: Edge, formula: Formula) -> Verdict:
        reasoner, subject = self._reasoner, edge.subject
        is_empty = NOTHING in reasoner.state.of(subject)
        if not is_empty and follows(reasoner, formula):
            return Verdict.warning(self._say.because("This already follows", explain(reasoner, formula)))
        if edge.relation in (IS_A, PART_OF) and (path := self._path_up(edge.object, subject)):
            equates = edge.relation == IS_A and path == [(SUBCLASS, edge.object, subject)]
            effect = ", and make the two equivalent" * equates
            why = [*explain(reasoner, *path), formula]
            return Verdict.conflict(self._say.because(f"This would close a cycle{effect}", why, [formula]))
        if is_empty:
            return violations.already_unsatisfiable(self._say, subject)
        return self.check_formula(formula)

    def check_formula(self, formula: Formula) -> Verdict:
        with self._reasoner.supposing([formula]) as gains:
            return sum((self._conflict(violation, formula) for violation in self._violations(gains)), Verdict())

    def broken_by(self, formula: Formula) -> tuple[set[str], list[tuple[str, str]]]:
        """The classes and individuals that could no longer exist, and the pairs that would be equivalent."""
        with self._reasoner.supposing([formula]) as gains:
            return _newly_unsatisfiable(gains), self._newly_equivalent(gains, self._reasoner.inner(gains))

    def _newly_equivalent(self, gains: Mapping[str, set[str]], inner: list[str]) -> list[tuple[str, str]]:
        subsumers = self._reasoner.state.subsumers
        pairs = ((one, other) for one in inner for other in gains[one] if one in subsumers[other])
        return sorted({(min(pair), max(pair)) for pair in pairs if atoms.is_named(pair[1])})

    def _path_up(self, start: str, end: str) -> list[Formula]:
        """Conclusions that lead from one concept to the other by is-a and part-of, even if that is not transitive."""
        state = self._reasoner.state
        paths: list[tuple[str, list[Formula]]] = [(start, [])]
        seen: set[str] = set()
        for concept, path in paths:
            if end in state.of(concept):
                return path if path and concept == end else [*path, (SUBCLASS, concept, end)]
            new = state.of(concept) - seen
            seen |= new
            for whole in sorted(self._reasoner.wholes(new), key=lambda iri: (iri != end, iri)):
                paths.append((whole, [*path, (SUBCLASS, concept, (SOME, state.part_of, whole))]))
        return []

    def _violations(self, gains: Mapping[str, set[str]]) -> Iterator[Violation]:
        say, state = self._say, self._reasoner.state
        unsatisfiable = _newly_unsatisfiable(gains) - self._known_faults
        if witness := min(filter(atoms.must_have_members, unsatisfiable), default=None):
            yield Violation(violations.BECOMING_INCONSISTENT, [(SUBCLASS, witness, NOTHING)])
        elif unsatisfiable:
            yield from violations.new_unsatisfiable_classes(say, root_causes(self._reasoner, unsatisfiable))
        else:
            inner = self._reasoner.inner(gains)
            yield from violations.new_equivalences(
                say, [p for p in self._newly_equivalent(gains, inner) if p not in self._known_faults]
            )
            for part in [atom for atom in inner if atoms.exists(state.part_of, atom) in gains[atom]][:1]:
                text = f"This would close a cycle, and make {say.name(part)} a part of itself"
                yield Violation(text, [(SUBCLASS, part, (SOME, state.part_of, part))])

    def _conflict(self, violation: Violation, *new: Formula) -> Verdict:
        formulas = explain(self._reasoner, *violation.conclusions) if violation.conclusions else []
        return Verdict.conflict(self._say.because(violation.text, formulas, new))


def _newly_unsatisfiable(gains: Mapping[str, set[str]]) -> set[str]:
    return {atom for atom, new in gains.items() if NOTHING in new and atoms.is_entity(atom)}
