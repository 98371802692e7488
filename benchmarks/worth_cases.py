"""The cases that the shipped model is asked about in the five fields, and the model-labelled verdicts on them."""

import csv
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from workspaces import FIELDS, add_documents, fresh

from learners.pipeline import Pipeline, run_sources
from learners.worth.model import Case, Question, WorthModel

VERDICTS = Path(__file__).with_name("verdicts") / "training"
Cases = dict[Question, dict[tuple[str, str], Case]]
# Questions that share their verdicts with another.
LABELLED_AS = dict.fromkeys(
    (Question.PHRASE, Question.TERM_BY_NAMES, Question.KEY, Question.SCOPE, Question.NEW), Question.TERM
) | {
    Question.PARENT_BY_WORDING: Question.PARENT,
    Question.SYNONYM_BY_WORDING: Question.SYNONYM,
}
_FEW = {"cells": slice(0, None, 33), "medical-actions": slice(0, None, 25)}


class Run(NamedTuple):
    """A field with all its documents, with a few of them, or with an empty ontology."""

    field: str
    variant: str

    def __str__(self) -> str:
        return f"{self.field}-{self.variant}"


RUNS = [Run(name, variant) for name in FIELDS for variant in ("all", "few", "empty")]


@dataclass(frozen=True)
class Recorder(WorthModel):
    """Answers as the model does, and keeps what it was asked."""

    cases: Cases = field(default_factory=lambda: defaultdict(dict))

    def probabilities(self, question: Question, cases: Sequence[Case]) -> list[float]:
        self.cases[question].update({case[:2]: case for case in cases})
        return super().probabilities(question, cases)


def record(run: Run, model: WorthModel, data: Path, keep: Path | None) -> Cases:
    with fresh(run.field, data, keep, empty=run.variant == "empty") as workspace:
        pipeline, recorder = Pipeline.of(workspace), Recorder(model.weights)
        pipeline.worth = recorder
        part = _FEW.get(run.field, slice(7, None, 30)) if run.variant == "few" else slice(None)
        pipeline.parse(add_documents(workspace, run.field, data, part))
        run_sources(pipeline.context())
        return dict(recorder.cases)


def verdicts(run: Run) -> dict[tuple[str, str, str], str]:
    """By question, subject and object."""
    if not (path := VERDICTS / f"{run}.tsv").exists():
        return {}
    with path.open(encoding="utf-8") as table:
        _, *rows = csv.reader(table, delimiter="\t", quoting=csv.QUOTE_NONE)
    return {(question, subject, target): verdict for question, subject, target, verdict in rows}
