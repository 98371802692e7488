"""HermiT's verdict on a change. Faults that the ontology already has block nothing."""

from collections.abc import Callable, Iterator, Sequence, Set
from dataclasses import dataclass, field
from textwrap import shorten

from kg.model.prefixes import Prefixes
from kg.model.proposal import Verdict
from kg.reasoning import violations
from kg.reasoning.dl.hermit import Hermit, HermitFailedError
from kg.reasoning.dl.questions import DlQuestion
from kg.reasoning.formulas import Formula
from kg.reasoning.verbaliser import Verbaliser
from kg.reasoning.violations import Violation

Causes = Callable[[Set[str]], dict[str, list[str]]]


def unchecked(why: object, axioms: int) -> Verdict:
    return Verdict.warning(f"{axioms:,} axiom{'s' * (axioms != 1)} outside OWL 2 EL went unchecked. {why}.", axioms)


def unreadable(say: Verbaliser, formula: Formula) -> Verdict:
    _, subject, predicate, (_, value, *_) = formula
    said = shorten(f"{Prefixes({}).shorten(predicate)} {value}", 150, placeholder="…")
    problem = f"The statement `{said}` about {say.identified(subject)} is not valid in OWL 2 DL"
    return Verdict.warning(f"{problem}, and went unchecked. Correct it in the file.", unchecked=1)


@dataclass
class DlCheck:
    """One change or batch before HermiT."""

    question: DlQuestion
    change: Sequence[Formula]
    parents: Sequence[str]  # of new concepts
    consistent: bool | None = None  # of the question's module, with the change
    unsatisfiable: set[str] = field(default_factory=set)

    def finds_nothing(self, hermit: Hermit) -> bool:
        """If so, it would find nothing in any part of the change either."""
        try:
            return not self.question.unreadable and self._faults(hermit) == (set(), set(), [])
        except HermitFailedError:
            return False

    def verdict(self, hermit: Hermit, say: Verbaliser, causes: Causes) -> Verdict:
        try:
            verdict = sum(self._findings(hermit, say, causes), Verdict())
        except HermitFailedError as error:
            return unchecked(error, self.question.outside)
        return sum((unreadable(say, formula) for formula in self.question.unreadable), verdict)

    def _faults(self, hermit: Hermit) -> tuple[set[str], set[str], list[tuple[str, str]]] | None:
        """Newly unsatisfiable classes, named ones that were so before, and new equivalences. None if inconsistent."""
        question = self.question
        self.consistent = hermit.assume([*question.module, *self.change])
        if not self.consistent:
            return None
        empty, pairs = question.faults(hermit)
        self.unsatisfiable = empty = empty & question.classes.keys()
        if not empty and not pairs:
            return set(), set(), []
        hermit.assume(question.module)
        before = question.unsatisfiable(hermit, empty)
        named = {*self.parents, *(formula[1] for formula in self.change)}
        pairs = [pair for pair in pairs if not hermit.are_equivalent(*pair)]
        pairs = [pair[::-1] if pair[1] in named else pair for pair in pairs]
        return empty - before, before & named, pairs

    def _findings(self, hermit: Hermit, say: Verbaliser, causes: Causes) -> Iterator[Verdict]:
        def explained(text: str, conclusions: Sequence[Formula]) -> Verdict:
            formulas, note = self.question.explain_if_possible(hermit, conclusions, self.change)
            return Verdict.conflict(say.because(text, formulas, self.change) + note)

        def conflict(violation: Violation) -> Verdict:
            return explained(*violation) if violation.conclusions else Verdict.conflict(say.because(violation.text, []))

        if (faults := self._faults(hermit)) is None:
            if hermit.assume(self.question.module):
                yield explained(violations.BECOMING_INCONSISTENT, [])
            else:
                yield Verdict.warning(violations.ALREADY_INCONSISTENT, self.question.outside)
            return
        broken, broken_before, pairs = faults
        yield from map(conflict, violations.new_unsatisfiable_classes(say, causes(broken)))
        for iri in sorted(broken_before):
            if iri in self.parents:
                yield conflict(violations.unsatisfiable_parent(say, iri))
            else:
                yield violations.already_unsatisfiable(say, iri)
        if not broken:
            yield from map(conflict, violations.new_equivalences(say, pairs))
