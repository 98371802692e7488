"""The check of a whole ontology."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from kg.model.concept import IS_A, PART_OF
from kg.model.outline import Outline
from kg.model.proposal import Verdict
from kg.reasoning.hermit import HermitFailedError, Satisfiability
from kg.reasoning.structural import StructuralChecks


@dataclass(frozen=True)
class Report:
    verdict: Verdict
    consistent: bool | None  # None when nothing could tell
    unsatisfiable: list[str]

    def as_json(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict.level,
            "reasons": list(self.verdict.reasons),
            "consistent": self.consistent,
            "unsatisfiable": self.unsatisfiable,
            "unchecked": self.verdict.unchecked,
        }


def audit(checks: StructuralChecks, outline: Outline, ask_hermit: Callable[[], Satisfiability]) -> Report:
    verdict = sum(_structural_faults(checks), Verdict())
    unsatisfiable = set(checks.hierarchy.unsatisfiable)
    consistent: bool | None = True
    try:
        answer = ask_hermit()
        consistent = answer.consistent
        unsatisfiable |= answer.unsatisfiable
    except HermitFailedError as error:
        consistent = None if outline.beyond_structure else True
        verdict += hermit_missed(error, outline.beyond_structure)
    if consistent is False:
        verdict += Verdict.conflict("HermiT finds the ontology inconsistent.")
    for iri in sorted(unsatisfiable):
        verdict += Verdict.conflict(f"{checks.quoted(iri)} is unsatisfiable. {checks.explain_clash(iri) or ''}".strip())
    for gap in outline.gaps:
        verdict += Verdict.warning(gap, unchecked=1)
    return Report(verdict, consistent, sorted(unsatisfiable))


def hermit_missed(error: HermitFailedError, axioms: int) -> Verdict:
    consequence = f"{axioms:,} axioms went unchecked" if axioms else "The structural checks cover this ontology"
    return Verdict.warning(f"{error}. {consequence}.", axioms)


def _structural_faults(checks: StructuralChecks) -> Iterator[Verdict]:
    for cycle in checks.hierarchy.cycles():
        yield Verdict.conflict(f"There is a cycle: {checks.narrate(cycle)}.")
    for edge in checks.hierarchy.edges:
        if edge.relation in (IS_A, PART_OF) and edge.object in checks.retired and edge.subject not in checks.retired:
            yield Verdict.conflict(f"{checks.narrate([edge])}, which is retired.")
