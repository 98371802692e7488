"""What a check finds."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

from kg.errors import Hint, HintWordings
from kg.model.proposal import Consequences, Level, Verdict

_MOST_SHOWN = {Level.CONFLICT: 25, Level.WARNING: 5}  # of each check


class Check(StrEnum):
    """A kind of fault that `check` looks for. The conflicts come first."""

    INCONSISTENT = "inconsistent"
    UNSATISFIABLE = "unsatisfiable"
    CYCLE = "cycle"
    EQUIVALENCE = "equivalence"
    RETIRED_TARGET = "retired-target"
    SEVERAL_LABELS = "several-labels"
    PROJECT = "project"
    ROBOT_REPORT = "robot-report"
    DATA = "data"
    SHACL = "shacl"
    SKOS = "skos"
    DATA_CLASS = "data-class"
    SHACL_WARNING = "shacl-warning"
    REDUNDANT = "redundant"
    SHARED_NAME = "shared-name"
    SYNONYM_SCOPES = "synonym-scopes"
    MISSING_LABEL = "missing-label"
    MISSING_DEFINITION = "missing-definition"

    @property
    def level(self) -> Level:
        order = list(Check)
        return Level.CONFLICT if order.index(self) <= order.index(Check.SKOS) else Level.WARNING


class Fault(NamedTuple):
    """One finding of a check on the whole ontology."""

    check: Check
    reason: str
    concepts: Sequence[str] = ()
    hint: Hint | None = None

    def as_json(self, hints: HintWordings | None) -> dict[str, Any]:
        reason = f"{self.reason} {self.hint.worded(hints)}" if self.hint else self.reason
        return {"check": self.check, "reason": reason, "concepts": self.concepts, "level": self.check.level}


@dataclass(frozen=True)
class Report:
    """The result of checking an ontology or a change."""

    verdict: Verdict
    consistent: bool | None  # None when nothing could tell
    unsatisfiable: list[str]
    faults: Sequence[Fault] = ()  # of a whole ontology; the verdict gives only the first of each check
    consequences: Consequences | None = None  # of a change
    gaps: Sequence[str] = ()  # the reasons that say what went unchecked in a whole ontology

    def as_json(self, hints: HintWordings | None = None) -> dict[str, Any]:
        findings = [fault.as_json(hints) for fault in self.faults]
        return {
            "verdict": self.verdict.level,
            "reasons": list(self.verdict.reasons),
            "consistent": self.consistent,
            "unsatisfiable": self.unsatisfiable,
            "unchecked": self.verdict.unchecked,
            **({"consequences": self.consequences.as_json()} if self.consequences else {"findings": findings}),
        }


def summed_up(faults: Iterable[Fault], level: Level) -> Verdict:
    by_check: dict[Check, list[str]] = defaultdict(list)
    for fault in faults:
        by_check[fault.check].append(fault.reason)
    reasons = []
    for check in (check for check in Check if check.level is level):
        reasons += by_check[check][: _MOST_SHOWN[level]]
        if (more := len(by_check[check]) - _MOST_SHOWN[level]) > 0:
            reasons.append(f"The check “{check}” has {more:,} more. `check --json` lists them all.")
    return Verdict(level, tuple(reasons)) if reasons else Verdict()
