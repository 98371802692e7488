"""The figures behind the overview's plots."""

from collections import Counter
from typing import NamedTuple

from kg.model.change import Kind

BANDS = 10
OUTCOMES = ("accepted", "amended", "rejected")


class BarSegment(NamedTuple):
    """One count within a stacked bar."""

    name: str
    amount: int
    start: float  # as shares of the plot's length
    size: float


class Bar(NamedTuple):
    """A labelled stack of counts."""

    name: str
    total: int
    pieces: list[BarSegment]


def queue_bars(histogram: Counter[tuple[Kind, int]]) -> list[Bar]:
    """One for each band of confidence, stacked by kind."""
    bands = [{str(kind): histogram[kind, band] for kind in Kind} for band in range(BANDS)]
    tallest = max(sum(counts.values()) for counts in bands)
    return [_bar(str(band), counts, tallest) for band, counts in enumerate(bands)]


def learner_bars(outcomes: dict[str, Counter[str]]) -> list[Bar]:
    return [
        _bar(name, {outcome: counts[outcome] for outcome in OUTCOMES}, counts.total())
        for name, counts in sorted(outcomes.items())
    ]


def _bar(name: str, counts: dict[str, int], full: int) -> Bar:
    pieces, start = [], 0.0
    for piece, count in counts.items():
        if count:
            pieces.append(BarSegment(piece, count, start, count / full))
            start += count / full
    return Bar(name, sum(counts.values()), pieces)
