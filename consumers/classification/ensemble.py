"""A classifier trained on examples: ridge regression in each view, and a weighted vote of the views.

Penalties and the views' weights are chosen by cross-validation within the examples.
"""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import log_softmax, softmax

from consumers.classification.batch import Batch
from consumers.classification.models import ModelKind
from consumers.classification.texts import Span, duplicate_key
from consumers.classification.views import (
    BagOfWords,
    ConceptView,
    EmbeddingView,
    FeatureView,
    Matrix,
    Parameters,
    TfIdf,
    TopicView,
    WordVectors,
)

VIEWS: dict[ModelKind, tuple[type[FeatureView], ...]] = {
    ModelKind.COMBINED: (EmbeddingView, TfIdf, ConceptView),
    ModelKind.INDEX: (ConceptView,),
    ModelKind.BOW: (BagOfWords,),
    ModelKind.TFIDF: (TfIdf,),
    ModelKind.WORD2VEC: (WordVectors,),
}
_PENALTIES = (0.3, 1.0, 3.0, 10.0)
_FOLDS = 4
_FEWEST_TO_VALIDATE = 30
_USUAL_WEIGHT, _LEAST_WEIGHT = 6.0, 0.5  # so that the ontology always has a say
_OUTLIER_SHARE = 0.6  # of the similarity to its class that 99% of the examples reach
_CLEAR_GAIN = 0.3
_OPENING_MARGIN = 1.3  # by which an opening must pass for the rest to go unread
_TOPIC_EXAMPLES, _FEWEST_OF_A_CLASS = 600, 10  # that the encoder reads for a model which needs no more of it
_ROWS = 2000  # whose features are in memory at once

Floats = NDArray[np.floating]


def folds_of(texts: Sequence[str], count: int, seed: int = 0) -> NDArray[np.int64]:
    """Copies of a text share a fold."""
    keys = [duplicate_key(text) for text in texts]
    order = sorted(set(keys), key=lambda key: (zlib.crc32(f"{seed}{key}".encode()), key))
    folds = {key: place % count for place, key in enumerate(order)}
    return np.array([folds[key] for key in keys])


class ViewClassifier:
    """A ridge classifier on one view's features."""

    def __init__(self, view: FeatureView) -> None:
        self.view = view
        self.state: Parameters = view.state

    @classmethod
    def trained(cls, kind: type[FeatureView], batch: Batch, targets: Floats) -> "ViewClassifier":
        """`targets` has a row for each example, with a 1 in the column of its class."""
        if kind is TopicView:
            rows = _sample(targets)
            batch, targets = batch.part(rows), targets[rows]
        member = cls(kind.fitted(batch))
        vectors = member.view.vectors(batch)
        features, folds = member.view.features(vectors), folds_of([one.text for one in batch.texts], _FOLDS, seed=1)
        penalty, out_of_fold = _PENALTIES[0], targets[:0]
        if len(targets) >= _FEWEST_TO_VALIDATE and folds.max() == _FOLDS - 1:
            tried = {one: _out_of_fold(features, targets, folds, one) for one in _PENALTIES}
            penalty, out_of_fold = min(tried.items(), key=lambda item: ((item[1] - targets) ** 2).sum())
        coefficients, bias = _ridge(features, targets, penalty)
        member.state.update(
            coefficients=coefficients, bias=bias, out_of_fold=out_of_fold, **_centroids(vectors, targets)
        )
        return member

    def scores(self, vectors: Matrix) -> Floats:
        parts = [vectors] if vectors.shape[0] <= _ROWS or not isinstance(vectors, np.ndarray) else _parts(vectors)
        return np.vstack([self.view.features(part) @ self.state["coefficients"] for part in parts]) + self.state["bias"]

    def is_outlier(self, vectors: Matrix, margin: float = 1) -> NDArray[np.bool_]:
        """Whether each document is much less like any class than the examples are."""
        similarity = vectors @ self.state["centroids"]
        return (similarity.max(1) < margin * self.state["least_similarity"]) | ~similarity.any(1)


@dataclass(frozen=True)
class Predictions:
    """Each document's class probabilities, and whether it is from another field."""

    probabilities: Floats  # of each class for each document
    is_outlier: NDArray[np.bool_]


class Ensemble:
    """A weighted vote of the views' classifiers."""

    def __init__(self, members: Sequence[ViewClassifier], topic: ViewClassifier, targets: Floats) -> None:
        """`topic` tells which documents are from another field."""
        self._topic = topic
        self._members = members
        out_of_fold = np.stack([member.state["out_of_fold"] for member in members], -1)
        self._weights, self._bias = _vote(out_of_fold, targets)
        chosen = (out_of_fold @ self._weights + self._bias).argmax(1)
        # By the cross-validation that chose its settings. None if there were too few examples for one.
        self.accuracy = float((chosen == targets.argmax(1)).mean()) if len(chosen) else None

    def predict(self, batch: Batch) -> Predictions:
        vectors = [member.view.vectors(batch) for member in self._members]
        scores = np.stack([member.scores(own) for member, own in zip(self._members, vectors, strict=True)], -1)
        # An unusual document still fits if a view speaks clearly for a class, as it does for an unusual example.
        gains = scores - np.stack([member.state["bias"] for member in self._members], -1)
        rows = np.flatnonzero(gains.max((1, 2)) < _CLEAR_GAIN)
        if self._topic is self._members[0]:
            rows = rows[self._topic.is_outlier(vectors[0][rows])]
        else:  # the encoder is slow, and an opening clears most documents
            rows = self._off_topic(batch.part(rows).openings(), rows, _OPENING_MARGIN)
            rows = self._off_topic(batch.part(rows), rows)
        is_outlier = np.isin(np.arange(len(batch.texts)), rows)
        return Predictions(softmax(scores @ self._weights + self._bias, axis=1), is_outlier)

    def _off_topic(self, batch: Batch, rows: NDArray[np.intp], margin: float = 1) -> NDArray[np.intp]:
        return rows[self._topic.is_outlier(self._topic.view.vectors(batch), margin)] if len(rows) else rows

    def best_passages(self, batch: Batch, classes: Sequence[int]) -> list[Span | None]:
        """In each document, the one that speaks most for its class."""
        spans, total = None, np.zeros(1)
        for member, weight in zip(self._members, self._weights, strict=True):
            if found := member.view.of_passages(batch):
                spans, total = found[0], total + weight * member.scores(found[1])
        if spans is None:
            return [None] * len(classes)
        scores = np.split(total, np.cumsum([len(own) for own in spans])[:-1])
        return [own[part[:, column].argmax()] for own, part, column in zip(spans, scores, classes, strict=True)]


def _sample(targets: Floats) -> NDArray[np.intp]:
    """As many rows of each class."""
    order, most = np.random.default_rng(0).permutation(len(targets)), _TOPIC_EXAMPLES // targets.shape[1]
    return np.concatenate([order[column[order] > 0][: max(most, _FEWEST_OF_A_CLASS)] for column in targets.T])


def _parts(vectors: Matrix) -> list[Matrix]:
    return [vectors[start : start + _ROWS] for start in range(0, len(vectors), _ROWS)]


def _ridge(features: Matrix, targets: Floats, penalty: float) -> tuple[Floats, Floats]:
    from sklearn.linear_model import Ridge

    model = Ridge(penalty).fit(features, targets)
    return np.ascontiguousarray(model.coef_.T, np.float32), model.intercept_


def _out_of_fold(features: Matrix, targets: Floats, folds: NDArray[np.int64], penalty: float) -> Floats:
    scores = np.zeros(targets.shape)
    for fold in range(_FOLDS):
        coefficients, bias = _ridge(features[folds != fold], targets[folds != fold], penalty)
        scores[folds == fold] = features[folds == fold] @ coefficients + bias
    return scores


def _centroids(vectors: Matrix, targets: Floats) -> Parameters:
    """Each example is compared with its class without itself."""
    sums = np.asarray(vectors.T @ targets, np.float32)
    lengths, own = np.linalg.norm(sums, axis=0), np.asarray((vectors * vectors).sum(1))
    dots, squares = ((vectors @ sums) * targets).sum(1), targets @ lengths**2
    similarity = (dots - own) / np.sqrt((squares - 2 * dots + own).clip(1e-4))
    usual = np.percentile(similarity[targets @ targets.sum(0) > 1], 1) if targets.sum(0).max() > 1 else 0
    return {"centroids": sums / lengths.clip(1e-9), "least_similarity": np.array(_OUTLIER_SHARE * usual)}


def _vote(scores: Floats, targets: Floats) -> tuple[Floats, Floats]:
    """The views' weights and the classes' biases that best turn held-out scores into probabilities."""
    from scipy.optimize import minimize

    count, classes, views = scores.shape
    usual = np.r_[np.full(views, _USUAL_WEIGHT / views), np.zeros(classes)]

    def loss(flat: Floats) -> tuple[float, Floats]:
        probabilities = log_softmax(scores @ flat[:views] + flat[views:], axis=1)
        errors = np.exp(probabilities) - targets
        gradient = np.r_[np.einsum("nc,ncv->v", errors, scores), errors.sum(0)] + (flat - usual) / 2
        return float(-(probabilities * targets).sum() + ((flat - usual) ** 2).sum() / 4), gradient

    bounds = [(_LEAST_WEIGHT, None)] * views + [(None, None)] * classes
    best = minimize(loss, usual, jac=True, method="L-BFGS-B", bounds=bounds).x if count else usual
    return best[:views], best[views:]
