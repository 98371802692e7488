"""Measures of a set of answers."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

PAGE = 100
_BINS = 10


class Answer(NamedTuple):
    confidence: float  # in the first choice
    rank: int | None  # of the first right choice, from 1
    answerable: bool = True  # a term that is no synonym has no right choice, and can only spoil the top

    @property
    def is_right(self) -> bool:
        return self.rank == 1

    @classmethod
    def of(cls, ranked: Sequence[tuple[str, float]], right: set[str]) -> "Answer":
        rank = next((rank for rank, (iri, _) in enumerate(ranked, 1) if iri in right), None)
        return cls(ranked[0][1] if ranked else 0.0, rank, bool(right))


def ranking_figures(answers: Sequence[Answer]) -> dict[str, float]:
    ranks = np.array([answer.rank or np.inf for answer in answers if answer.answerable])
    surest = sorted(answers, key=lambda answer: -answer.confidence)[: min(PAGE, len(ranks))]
    return {
        "items": len(ranks),
        "rank_1": float(np.mean(ranks == 1)),
        "top_5": float(np.mean(ranks <= 5)),
        "top_100": float(np.mean([answer.is_right for answer in surest])),
    }


def _reliability(answers: Sequence[Answer]) -> list[tuple[float, float, int]]:
    """For each tenth of the scale that has answers: their mean confidence, the share that is right, their number."""
    confidences, right = np.array([(answer.confidence, answer.is_right) for answer in answers]).reshape(-1, 2).T
    bins = (confidences * _BINS).astype(int).clip(0, _BINS - 1)
    chosen = (bins == number for number in np.unique(bins))
    return [(float(confidences[own].mean()), float(right[own].mean()), int(own.sum())) for own in chosen]


def calibration_error(answers: Sequence[Answer]) -> float:
    return sum(abs(confidence - right) * count for confidence, right, count in _reliability(answers)) / len(answers)
