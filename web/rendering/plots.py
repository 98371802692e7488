"""The figures behind the overview's plots."""

from collections import Counter
from typing import NamedTuple

from kg.model.change import Kind

BANDS = 10
FATES = ("accepted", "amended", "rejected")


class Piece(NamedTuple):
    name: str
    amount: int
    start: float  # as shares of the plot's length
    size: float


class Bar(NamedTuple):
    name: str
    total: int
    pieces: list[Piece]


def queue_bars(histogram: Counter[tuple[Kind, int]]) -> list[Bar]:
    """One for each band of confidence, stacked by kind."""
    bands = [{str(kind): histogram[kind, band] for kind in Kind} for band in range(BANDS)]
    tallest = max(sum(counts.values()) for counts in bands)
    return [_bar(str(band), counts, tallest) for band, counts in enumerate(bands)]


def learner_bars(fates: dict[str, Counter[str]]) -> list[Bar]:
    return [
        _bar(name, {fate: counts[fate] for fate in FATES}, counts.total()) for name, counts in sorted(fates.items())
    ]


def _bar(name: str, counts: dict[str, int], full: int) -> Bar:
    pieces, start = [], 0.0
    for piece, count in counts.items():
        if count:
            pieces.append(Piece(piece, count, start, count / full))
            start += count / full
    return Bar(name, sum(counts.values()), pieces)
