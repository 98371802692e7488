"""Readable rules from labelled examples."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from consumers.classification.index import DegreeLevel, Indexer, Indexes
from consumers.classification.rules import RuleClassifier
from kg.storage.journal.schemes import Rule

_COSTS = (1, 0.6, 0.35)  # of covering an example of another class
_MOST_DERIVED = 10  # for a class


def induce_rules(indexes: Indexes, labels: Sequence[str], indexer: Indexer) -> tuple[Rule, ...]:
    """Strict rules leave documents unassigned, and lenient ones misplace them. The examples decide which do better."""

    def right(rules: Sequence[Rule]) -> int:
        applied = RuleClassifier(rules, indexer)
        firsts = (next(iter(applied.holding(indexes[row]).items()), ("", ())) for row in range(len(labels)))
        return sum(label == first and len(entries) > 0 for label, (first, entries) in zip(labels, firsts, strict=True))

    return max((_covering(indexes, labels, indexer.iris, cost) for cost in _COSTS), key=right)


def _covering(indexes: Indexes, labels: Sequence[str], iris: Sequence[str], cost: float) -> tuple[Rule, ...]:
    """For each class in turn, the pair that covers most of its examples that are left, less those of other classes."""
    occurring, rules = indexes.occurring, []
    floors = [
        (occurring > level.least - 5e-4 * bool(level.least)).astype(np.float32).T.tocsr() for level in DegreeLevel
    ]
    for label in dict.fromkeys(labels):
        weights: NDArray[np.float32] = np.where(np.array(labels) == label, 1, -cost).astype(np.float32)
        least, taken = max(1, (weights > 0).sum() / 100), list[int]()
        for _ in range(_MOST_DERIVED):
            gains = np.stack([floor @ weights for floor in floors[::-1]])  # of equals, the widest range
            gains[:, taken] = 0
            width, concept = map(int, np.unravel_index(gains.argmax(), gains.shape))
            if gains[width, concept] < least:
                break
            taken.append(concept)
            weights[floors[-1 - width][[concept]].indices] = 0
            rules.append(Rule(label, iris[concept], " ".join(list(DegreeLevel)[: len(DegreeLevel) - width])))
    return tuple(rules)
