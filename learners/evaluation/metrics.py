"""Ranking and calibration metrics."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

PAGE = 100
_BINS = 10


class RankedPrediction(NamedTuple):
    """How one ranked list of concepts did against the right answers."""

    confidence: float  # in the first choice
    rank: int | None  # of the first right choice, from 1
    answerable: bool = True  # a term that is no synonym has no right choice, and can only spoil the top

    @property
    def is_right(self) -> bool:
        return self.rank == 1

    @classmethod
    def of(cls, ranked: Sequence[tuple[str, float]], right: set[str]) -> "RankedPrediction":
        rank = next((rank for rank, (iri, _) in enumerate(ranked, 1) if iri in right), None)
        return cls(ranked[0][1] if ranked else 0.0, rank, bool(right))


def ranking_metrics(predictions: Sequence[RankedPrediction]) -> dict[str, float]:
    ranks = np.array([prediction.rank or np.inf for prediction in predictions if prediction.answerable])
    most_confident = sorted(predictions, key=lambda prediction: -prediction.confidence)[: min(PAGE, len(ranks))]
    return {
        "items": len(ranks),
        "rank_1": float(np.mean(ranks == 1)),
        "top_5": float(np.mean(ranks <= 5)),
        "top_100": float(np.mean([prediction.is_right for prediction in most_confident])),
    }


def _reliability(predictions: Sequence[RankedPrediction]) -> list[tuple[float, float, int]]:
    """For each tenth of the scale that has answers: their mean confidence, the share that is right, their number."""
    confidences, right = (
        np.array([(prediction.confidence, prediction.is_right) for prediction in predictions]).reshape(-1, 2).T
    )
    bins = (confidences * _BINS).astype(int).clip(0, _BINS - 1)
    chosen = (bins == number for number in np.unique(bins))
    return [(float(confidences[own].mean()), float(right[own].mean()), int(own.sum())) for own in chosen]


def calibration_error(predictions: Sequence[RankedPrediction]) -> float:
    return sum(abs(confidence - right) * count for confidence, right, count in _reliability(predictions)) / len(
        predictions
    )
