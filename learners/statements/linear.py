"""A linear SVM over named features, which turns them into a few scores."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from learners.relations.network import Floats

Bag = Sequence[str]
Integers = NDArray[np.int64]
_FOLDS = 5


@dataclass(frozen=True)
class LinearScorer:
    names: list[str]
    weights: Floats  # a row for each name and a last one for the bias, a column for each label

    @classmethod
    def trained(cls, bags: Sequence[Bag], targets: Integers, labels: int) -> "LinearScorer":
        from sklearn.feature_extraction.text import CountVectorizer  # a saved scorer loads without it
        from sklearn.svm import LinearSVC

        counter = CountVectorizer(analyzer=list, binary=True, dtype=np.float64)
        rows = counter.fit_transform(bags).multiply(_scales(bags)).tocsr()
        weights = np.zeros((rows.shape[1] + 1, labels), np.float32)
        weights[-1] = -1
        for label in np.unique(targets) if len(set(targets)) > 1 else ():
            machine = LinearSVC(class_weight={True: 2}, random_state=0).fit(rows, targets == label)
            weights[:, label] = [*machine.coef_[0], *machine.intercept_]
        return cls(counter.get_feature_names_out().tolist(), weights)

    def scores(self, bags: Sequence[Bag]) -> Floats:
        rows = self._rows
        sums = [self.weights[[rows[name] for name in dict.fromkeys(bag) if name in rows]].sum(0) for bag in bags]
        scores: Floats = np.array(sums, np.float32) * _scales(bags) + self.weights[-1]
        return scores

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self.names)}


def held_out_scores(bags: Sequence[Bag], targets: Integers, labels: int, groups: Integers) -> Floats:
    """Each bag's scores from a scorer that saw none of its group: they are as fallible as a new bag's will be."""
    scores = np.zeros((len(bags), labels), np.float32)
    for fold in np.unique(groups % _FOLDS):
        held, kept = (np.flatnonzero(side).tolist() for side in (groups % _FOLDS == fold, groups % _FOLDS != fold))
        scorer = LinearScorer.trained([bags[row] for row in kept], targets[kept], labels)
        scores[held] = scorer.scores([bags[row] for row in held])
    return scores


def _scales(bags: Sequence[Bag]) -> Floats:
    return np.array([[max(len(set(bag)), 1) ** -0.5] for bag in bags], np.float32)
