"""Terms with their candidate concepts, as the networks take them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from learners.features.similarity import Similarities, top
from learners.features.word_overlap import Features
from learners.ml.arrays import Flags, Floats, Integers, Sparse


@dataclass(frozen=True)
class CandidatePairs:
    """The features of terms against candidate concepts: a row for each query, a column for each candidate."""

    concepts: np.ndarray  # IRIs
    usable: Flags
    features: Floats
    feature_names: list[str]

    @classmethod
    def of(cls, similarities: Similarities, concepts: Integers, usable: Flags, features: Features) -> "CandidatePairs":
        columns = [np.broadcast_to(values.reshape(len(concepts), -1), concepts.shape) for values in features.values()]
        iris = np.array(similarities.index.graph.iris, object)[concepts]
        return cls(iris, usable, np.stack(columns, -1).astype(np.float32), list(features))

    @classmethod
    def joined(cls, parts: Sequence["CandidatePairs"]) -> "CandidatePairs":
        concepts, usable, features = map(
            np.concatenate, zip(*((p.concepts, p.usable, p.features) for p in parts), strict=True)
        )
        return cls(concepts, usable, features, parts[0].feature_names)

    def __getitem__(self, rows: Integers | Flags | slice) -> "CandidatePairs":
        return CandidatePairs(self.concepts[rows], self.usable[rows], self.features[rows], self.feature_names)

    def __len__(self) -> int:
        return len(self.concepts)

    def feature(self, name: str) -> Floats:
        return self.features[..., self.feature_names.index(name)]

    def among(self, sets: Sequence[set[str]]) -> Flags:
        """Whether each candidate is in its row's set."""
        found = [[iri in wanted for iri in row] for row, wanted in zip(self.concepts, sets, strict=True)]
        return np.array(found, bool).reshape(self.usable.shape) & self.usable


def shortlist(
    rankings: Sequence[tuple[Floats | Sparse, float]], count: int, excluded: Sparse
) -> tuple[Integers, Flags]:
    """The concepts that stand best in several weighted rankings together, and whether each place is filled."""
    scores = np.zeros(excluded.shape, np.float32)
    rows, unwanted = np.arange(len(scores))[:, None], excluded.nonzero()
    for ranking, weight in rankings:
        if not isinstance(ranking, np.ndarray) and not ranking.nnz:
            continue
        values = ranking.copy() if isinstance(ranking, np.ndarray) else ranking.toarray()
        values[unwanted] = 0
        best = top(values, count)
        scores[rows, best] += weight * (values[rows, best] > 0) / (2 + np.arange(best.shape[1]))
    concepts = np.zeros((len(scores), count), np.int64)
    best = top(scores, count)
    concepts[:, : best.shape[1]] = best
    return concepts, (scores[rows, concepts] > 0) & (np.arange(count) < best.shape[1])


def margin(values: Floats, usable: Flags) -> Floats:
    """Each candidate's value less that of the best other candidate."""
    values = values.reshape(usable.shape)
    ranked = np.sort(np.where(usable, values, values.min(1, keepdims=True)), 1)
    return values - np.where(values >= ranked[:, -1:], ranked[:, -2:-1], ranked[:, -1:])
