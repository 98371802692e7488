"""A linear SVM over named features, which turns them into a few scores."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from learners.ml.arrays import Floats, Integers

Bag = Sequence[str]
_FOLDS = 5


@dataclass(frozen=True)
class LinearScorer:
    """The weights of one-versus-rest SVMs, which score a bag of features without scikit-learn."""

    names: list[str]
    weights: Floats  # a row for each name and a last one for the bias, a column for each label

    @classmethod
    def trained(
        cls, bags: Sequence[Bag], targets: Integers, labels: int, groups: Integers
    ) -> tuple["LinearScorer", Floats]:
        """Also gives each bag's out-of-fold scores, from SVMs that were trained without its group."""
        from sklearn.feature_extraction.text import CountVectorizer  # a saved scorer loads without scikit-learn

        counter = CountVectorizer(analyzer=list, binary=True, dtype=np.float64)
        rows = counter.fit_transform(bags).multiply(_scales(bags)).tocsr()
        held_out = np.zeros((len(bags), labels), np.float32)
        for fold in range(_FOLDS):
            held = groups % _FOLDS == fold
            weights = _weights(rows[~held], targets[~held], labels)
            held_out[held] = rows[held] @ weights[:-1] + weights[-1]
        return cls(counter.get_feature_names_out().tolist(), _weights(rows, targets, labels)), held_out

    def scores(self, bags: Sequence[Bag]) -> Floats:
        rows = self._rows
        sums = [self.weights[[rows[name] for name in dict.fromkeys(bag) if name in rows]].sum(0) for bag in bags]
        scores: Floats = np.array(sums, np.float32) * _scales(bags) + self.weights[-1]
        return scores

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self.names)}


def _weights(rows: Any, targets: Integers, labels: int) -> Floats:
    from sklearn.svm import LinearSVC

    weights = np.zeros((rows.shape[1] + 1, labels), np.float32)
    weights[-1] = -1
    for label in range(labels):
        if 0 < (members := targets == label).sum() < len(targets):
            machine = LinearSVC(class_weight={True: 2}, tol=0.01, random_state=0).fit(rows, members)
            weights[:, label] = np.append(machine.coef_, machine.intercept_)
    return weights


def _scales(bags: Sequence[Bag]) -> Floats:
    return np.array([[max(len(set(bag)), 1) ** -0.5] for bag in bags], np.float32)
