"""The `evaluate` command."""

from pathlib import Path
from typing import Annotated

import typer

from kg import extras
from kg.cli.common import ForceOption, JsonOption, LanguageOption, TerminalProgress, WorkspaceOption, answer, note
from kg.errors import FileError
from kg.workspace import Workspace

_FORMATS = ("png", "svg", "pdf")


def evaluate(
    workspace: WorkspaceOption,
    seeds: Annotated[int, typer.Option(min=1, max=100, help="Report the means of this many runs.")] = 1,
    plot: Annotated[Path | None, typer.Option(metavar="FILE", help="Else evaluation.png in the workspace.")] = None,
    force: ForceOption = False,
    language: LanguageOption = None,
    as_json: JsonOption = False,
) -> None:
    """Hide part of the ontology, and report how well the learners find it again. Nothing is changed."""
    opened, progress = Workspace(workspace), TerminalProgress()
    if plot:
        extras.require("plots", "--plot")
    plot, force = plot or opened.path / "evaluation.png", force or not plot
    if (format := plot.suffix.lower().removeprefix(".")) not in _FORMATS:
        raise FileError(plot, "a plot must end in .png, .svg or .pdf.")
    opened.outputs.check(plot, force=force)
    from learners.evaluation.recovery import HELD_OUT
    from learners.evaluation.report import EvaluationReport
    from learners.pipeline import Pipeline

    with opened.documents.in_use():
        report = EvaluationReport.of(Pipeline.of(opened, language, progress), seeds)
    report.recovery.pop(HELD_OUT, None)  # all of a user's own ontology is
    if not extras.is_installed("plots"):
        note(extras.install_message("plots", "A plot of these figures"))
        answer(as_json, report.as_json() | {"plot": None}, report.lines())
        return
    from learners.evaluation.plot import draw

    opened.outputs.write(plot, draw(report, format), force=force)
    answer(as_json, report.as_json() | {"plot": str(plot)}, [*report.lines(), f"The plot is in {plot}."])
