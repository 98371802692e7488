"""The queue's confidences as the decisions have corrected them. They are worked out in memory, and never stored."""

import threading
from collections.abc import Collection, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from kg.curation.proposals.ranking import Rows, Vector, fitted
from kg.memory import without_collection
from kg.model.proposal import Status
from kg.model.selection import Place, Selection
from kg.storage.journal.signals import Scores

_FEW = 200  # proposals whose signals are read just for one question
_MOST_BLOCKS = 50


class Ordering:
    def __init__(self, scores: Scores) -> None:
        self._scores = scores
        self._lock = threading.Lock()
        self._weights: dict[str, float] = {}
        self._lessons: int | None = None
        # Reading 50,000 proposals' signals takes a second, and ranking them 20 ms. So only new ones are read.
        self._blocks: list[tuple[NDArray[np.intp], Rows]] = []
        self._version = 0

    def learn(self, *, afresh: bool) -> None:
        """From the decisions so far. Unless `afresh`, what was learnt last will do."""
        if self._lessons is None or afresh:
            with self._lock:
                if (lessons := self._scores.lessons) != self._lessons:
                    self._weights, self._lessons = fitted(self._scores.decided()), lessons

    def confidences(self, proposals: Sequence[int], status: Status = Status.PENDING) -> Vector:
        """One that is decided has its learner's own."""
        weights = self._weights if status is Status.PENDING else {}
        if len(proposals) <= _FEW:
            signals = self._scores.of(proposals)
            return Rows([signals[number] for number in proposals]).confidences(weights)
        blocks = self._read()
        by_number = np.zeros(max(numbers.max() for numbers, _ in blocks) + 1)
        for numbers, rows in blocks:
            by_number[numbers] = rows.confidences(weights)
        return by_number[proposals]

    def places(
        self, proposals: Sequence[int], selection: Selection, without: Collection[int] = (), after: Place | None = None
    ) -> Iterator[Place]:
        """Most confident first, and within the selection's bounds."""
        numbers, confidences = np.array(proposals, np.intp), self.confidences(proposals, selection.status)
        kept = (selection.least <= confidences) & (confidences <= selection.most) & ~np.isin(numbers, list(without))
        if after:
            kept &= (confidences < after.confidence) | ((confidences == after.confidence) & (numbers > after.id))
        numbers, confidences = numbers[kept], confidences[kept]
        return (Place(float(confidences[row]), int(numbers[row])) for row in np.lexsort((numbers, -confidences)))

    def _read(self) -> list[tuple[NDArray[np.intp], Rows]]:
        with self._lock, without_collection():
            if (version := self._scores.version) != self._version:
                if len(self._blocks) >= _MOST_BLOCKS:
                    self._blocks, self._version = [], 0
                signals = self._scores.since(self._version)
                self._blocks = [*self._blocks, (np.array(list(signals), np.intp), Rows(list(signals.values())))]
                self._version = version
            return self._blocks
