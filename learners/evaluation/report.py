"""One run of `evaluate`: the figures, as means over its seeds."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any

from kg.errors import InputError
from kg.memory import without_rescanning
from learners.evaluation.metrics import RankedPrediction, calibration_error, ranking_metrics
from learners.evaluation.placement import place_held_out
from learners.evaluation.recovery import DECISIONS, Recovery
from learners.evaluation.sampling import HoldoutSampler
from learners.pipeline import Pipeline

Metrics = dict[str, float]
PARTS = ("placement", "wholes", "documents")


@dataclass
class EvaluationReport:
    """The metrics of each task and seed, which it gives as JSON or as tables."""

    tasks: dict[str, dict[str, list[Metrics]]] = field(default_factory=lambda: defaultdict(lambda: defaultdict(list)))
    confidences: dict[str, list[RankedPrediction]] = field(default_factory=lambda: defaultdict(list))
    recovery: dict[str, list[Metrics]] = field(default_factory=lambda: defaultdict(list))
    decisions: list[Metrics] = field(default_factory=list)

    @classmethod
    def of(
        cls, pipeline: Pipeline, seeds: int = 1, parts: Collection[str] = PARTS, *, development: bool = False
    ) -> "EvaluationReport":
        report = cls()
        for seed in range(seeds):
            report._add(pipeline, HoldoutSampler(pipeline.ontology, seed, development), parts)
        if not report.tasks and not report.recovery:
            raise InputError("The ontology has too few edges and synonyms to hide some and learn from the rest.")
        return report

    def as_json(self) -> dict[str, Any]:
        everything = [prediction for predictions in self.confidences.values() for prediction in predictions]
        return {
            "tasks": {task: _means(methods) for task, methods in self.tasks.items()},
            "calibration": {
                kind: {"items": len(predictions), "error": round(calibration_error(predictions), 4)}
                for kind, predictions in (self.confidences | {"all": everything}).items()
                if predictions
            },
            "end_to_end": _means(self.recovery),
            "decisions": _mean(self.decisions) if self.decisions else None,
        }

    def lines(self) -> Iterator[str]:
        metrics = self.as_json()
        for task, methods in metrics["tasks"].items():
            yield from _table(task, methods, {"rank_1": "rank 1", "top_5": "top 5", "top_100": "100 surest"})
        yield from _table("calibration", metrics["calibration"], {"error": "error (ECE)"})
        columns = {"proposed": "proposed", "right_place": "right place", "right_or_above": "or above it"}
        yield from _table("from documents", metrics["end_to_end"], columns | {"right_or_alternative": "or offered"})
        if precision := metrics["decisions"]:
            yield (
                f"Precision of the next 100 after {DECISIONS} simulated decisions: {precision['with']:.1%}, "
                f"and {precision['without']:.1%} without them."
            )

    @without_rescanning()
    def _add(self, pipeline: Pipeline, sampler: HoldoutSampler, parts: Collection[str]) -> None:
        if "placement" in parts:
            results = place_held_out(pipeline, sampler.leaves_synonyms_and_associations(), sampler.seed)
            self._add_tasks({task: methods for task, methods in results.predictions.items() if task != "whole"})
            for kind, predictions in results.confidences.items():
                self.confidences[kind] += predictions
        if "wholes" in parts:  # parts are few among the leaves, so they are held out in a round of their own
            by_task = place_held_out(pipeline, sampler.parts(), sampler.seed).predictions
            self._add_tasks({task: methods for task, methods in by_task.items() if task == "whole"})
        if "documents" in parts:
            texts = (pipeline.parse_cache.document(digest).text for digest in pipeline.digests())
            holdout = sampler.in_use(texts, pipeline.recogniser(pipeline.ontology))
            if holdout.concepts or holdout.synonyms:
                recovery = Recovery.of(pipeline, holdout, sampler.seed)
                for name, metrics in recovery.metrics(sampler.is_in_half).items():
                    self.recovery[name].append(metrics)
                self.decisions += filter(None, [recovery.effect_of_decisions()])

    def _add_tasks(self, tasks: Mapping[str, Mapping[str, Sequence[RankedPrediction]]]) -> None:
        for task, methods in tasks.items():
            for method, predictions in methods.items():
                self.tasks[task][method].append(ranking_metrics(predictions))


def _mean(runs: Sequence[Metrics]) -> Metrics:
    return {name: round(fmean(run[name] for run in runs), 4) for name in runs[0]}


def _means(groups: Mapping[str, Sequence[Metrics]]) -> dict[str, Metrics]:
    return {name: _mean(runs) for name, runs in groups.items()}


def _table(title: str, rows: Mapping[str, Metrics], columns: Mapping[str, str]) -> Iterator[str]:
    if rows:
        yield f"{title:<32}{'items':>6}" + "".join(f"{heading:>13}" for heading in columns.values())
        for name, row in rows.items():
            yield f"  {name:<30}{row['items']:>6.0f}" + "".join(f"{row[column]:>13.1%}" for column in columns)
        yield ""
