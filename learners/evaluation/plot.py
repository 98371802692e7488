"""The figures of `evaluate` as a picture."""

from io import BytesIO

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from learners.evaluation.report import EvaluationReport

_MIN_IN_GROUP, _MAX_GROUPS = 12, 10


def draw(report: EvaluationReport, format: str) -> bytes:
    tasks = report.as_json()["tasks"]
    figure = Figure((12, max(5, 1.3 * len(tasks) + 1)), layout="constrained")
    left, right = figure.subplots(1, 2, width_ratios=(3, 2))
    _accuracy(left, tasks)
    _reliability(right, report)
    output = BytesIO()
    figure.savefig(output, format=format, dpi=130)
    return output.getvalue()


def _accuracy(axes: Axes, tasks: dict[str, dict[str, dict[str, float]]]) -> None:
    places: list[float] = []
    names: list[str] = []
    for task, methods in tasks.items():
        rows = [(places[-1] + 2.2 if places else 0) + number for number in range(len(methods))]
        # A relation's name is the user's text, and not a formula.
        axes.text(0.005, rows[0] - 0.6, task, fontweight="bold", parse_math=False)
        for figure, shade in (("top_5", 0.3), ("rank_1", 1)):
            colours = ["tab:blue", *["tab:gray"] * (len(rows) - 1)]
            bars = axes.barh(rows, [own[figure] for own in methods.values()], color=colours, alpha=shade)
        axes.bar_label(bars, fmt="{:.0%}", padding=3)
        places += rows
        names += methods
    axes.set(xlim=(0, 1), ylim=(max(places, default=0) + 1, -1.6), title="Right at rank 1 (dark) and within 5 (light)")
    axes.set_yticks(places, names)
    axes.xaxis.set_major_formatter(PercentFormatter(1))


def _reliability(axes: Axes, report: EvaluationReport) -> None:
    axes.plot((0, 1), (0, 1), color="lightgray", label="calibrated")
    for kind, predictions in report.confidences.items():
        if groups := min(len(predictions) // _MIN_IN_GROUP, _MAX_GROUPS):
            ordered = np.array(sorted((prediction.confidence, prediction.is_right) for prediction in predictions))
            points = [group.mean(0) for group in np.array_split(ordered, groups)]
            axes.plot(*zip(*points, strict=True), marker="o", label=kind)
    axes.set(xlim=(0, 1), ylim=(0, 1), aspect=1, xlabel="confidence", ylabel="share that is right", title="Calibration")
    axes.legend(frameon=False)
