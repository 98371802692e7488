"""One run of `evaluate`: the figures, as means over its seeds."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any

from kg.errors import InputError
from kg.memory import without_rescanning
from learners.evaluation.metrics import Answer, calibration_error, ranking_figures
from learners.evaluation.placement import place_hidden
from learners.evaluation.recovery import DECISIONS, Recovery
from learners.evaluation.sampling import Draw
from learners.pipeline import Study

Figures = dict[str, float]
PARTS = ("placement", "wholes", "documents")


@dataclass
class Report:
    tasks: dict[str, dict[str, list[Figures]]] = field(default_factory=lambda: defaultdict(lambda: defaultdict(list)))
    confidences: dict[str, list[Answer]] = field(default_factory=lambda: defaultdict(list))
    recovery: dict[str, list[Figures]] = field(default_factory=lambda: defaultdict(list))
    decisions: list[Figures] = field(default_factory=list)

    @classmethod
    def of(cls, study: Study, seeds: int = 1, parts: Collection[str] = PARTS, *, development: bool = False) -> "Report":
        report = cls()
        for seed in range(seeds):
            report._add(study, Draw(study.ontology, seed, development), parts)
        if not report.tasks and not report.recovery:
            raise InputError("The ontology has too few edges and synonyms to hide some and learn from the rest.")
        return report

    def as_json(self) -> dict[str, Any]:
        everything = [answer for answers in self.confidences.values() for answer in answers]
        return {
            "tasks": {task: _means(methods) for task, methods in self.tasks.items()},
            "calibration": {
                kind: {"items": len(answers), "error": round(calibration_error(answers), 4)}
                for kind, answers in (self.confidences | {"all": everything}).items()
                if answers
            },
            "end_to_end": _means(self.recovery),
            "decisions": _mean(self.decisions) if self.decisions else None,
        }

    def lines(self) -> Iterator[str]:
        figures = self.as_json()
        for task, methods in figures["tasks"].items():
            yield from _table(task, methods, {"rank_1": "rank 1", "top_5": "top 5", "top_100": "100 surest"})
        yield from _table("calibration", figures["calibration"], {"error": "error (ECE)"})
        columns = {"proposed": "proposed", "right_place": "right place", "right_or_above": "or above it"}
        yield from _table("from documents", figures["end_to_end"], columns | {"right_or_alternative": "or offered"})
        if precision := figures["decisions"]:
            yield (
                f"Precision of the next 100 after {DECISIONS} simulated decisions: {precision['with']:.1%}, "
                f"and {precision['without']:.1%} without them."
            )

    @without_rescanning()
    def _add(self, study: Study, draw: Draw, parts: Collection[str]) -> None:
        if "placement" in parts:
            outcome = place_hidden(study, draw.leaves_synonyms_and_associations(), draw.seed)
            self._add_tasks({task: methods for task, methods in outcome.answers.items() if task != "whole"})
            for kind, answers in outcome.confidences.items():
                self.confidences[kind] += answers
        if "wholes" in parts:  # parts are few among the leaves, so they are hidden in a round of their own
            answers_by_task = place_hidden(study, draw.parts(), draw.seed).answers
            self._add_tasks({task: methods for task, methods in answers_by_task.items() if task == "whole"})
        if "documents" in parts:
            texts = (study.notes.document(digest).text for digest in study.digests())
            hidden = draw.in_use(texts, study.recogniser(study.ontology))
            if hidden.concepts or hidden.synonyms:
                recovery = Recovery.of(study, hidden, draw.seed)
                for name, figures in recovery.figures(draw.is_ours).items():
                    self.recovery[name].append(figures)
                self.decisions += filter(None, [recovery.effect_of_decisions()])

    def _add_tasks(self, tasks: Mapping[str, Mapping[str, Sequence[Answer]]]) -> None:
        for task, methods in tasks.items():
            for method, answers in methods.items():
                self.tasks[task][method].append(ranking_figures(answers))


def _mean(runs: Sequence[Figures]) -> Figures:
    return {name: round(fmean(run[name] for run in runs), 4) for name in runs[0]}


def _means(groups: Mapping[str, Sequence[Figures]]) -> dict[str, Figures]:
    return {name: _mean(runs) for name, runs in groups.items()}


def _table(title: str, rows: Mapping[str, Figures], columns: Mapping[str, str]) -> Iterator[str]:
    if rows:
        yield f"{title:<32}{'items':>6}" + "".join(f"{heading:>13}" for heading in columns.values())
        for name, row in rows.items():
            yield f"  {name:<30}{row['items']:>6.0f}" + "".join(f"{row[column]:>13.1%}" for column in columns)
        yield ""
