"""The ways to see a document as a vector. Each learns what it needs from the examples, and keeps it as arrays."""

import zlib
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import cholesky, solve_triangular
from scipy.sparse import csr_array

from consumers.classification.batch import Batch, sampled
from consumers.classification.texts import Span, terms_in
from kg import extras
from learners.ml.arrays import indicator, unit

Parameters = dict[str, NDArray[Any]]
Matrix = Any  # dense or sparse, with a row for each text
_MOST_TERMS = 200_000
_LANDMARKS = 3000


class FeatureView(ABC):
    """One way to turn documents into vectors, with its fitted parameters."""

    def __init__(self, state: Parameters) -> None:
        self.state = state

    @classmethod
    @abstractmethod
    def fitted(cls, batch: Batch) -> "FeatureView": ...

    @abstractmethod
    def vectors(self, batch: Batch) -> Matrix:
        """Of length 1, or 0 for a document of which this view sees nothing."""

    def of_passages(self, batch: Batch) -> tuple[list[list[Span]], Matrix] | None:
        """Each document's passages, and the vectors of all of them."""
        return None

    def features(self, vectors: Matrix) -> Matrix:
        """What the linear model weighs."""
        return vectors


class ConceptView(FeatureView):
    """The ontological index."""

    @classmethod
    def fitted(cls, batch: Batch) -> "ConceptView":
        return cls({"idf": idf(batch.indexes.degrees)})

    def vectors(self, batch: Batch) -> Matrix:
        return weighted(batch.indexes.degrees, self.state["idf"])


class BagOfWords(FeatureView):
    """The counts of a document's terms."""

    @classmethod
    def fitted(cls, batch: Batch) -> "BagOfWords":
        terms = _terms(batch)
        counts = Counter(term for own in terms for term in dict.fromkeys(own))
        view = cls({"terms": np.array([term for term, _ in counts.most_common(_MOST_TERMS)] or [""])})
        view._learn(terms, batch)
        return view

    def vectors(self, batch: Batch) -> Matrix:
        return self._of_counts(self._counts(_terms(batch)))

    def of_passages(self, batch: Batch) -> tuple[list[list[Span]], Matrix]:
        spans = [sampled(one) for one in batch.texts]
        texts = (one.text[start:end] for one, own in zip(batch.texts, spans, strict=True) for start, end in own)
        return spans, self._of_counts(self._counts([terms_in(text, batch.indexer.language) for text in texts]))

    def _learn(self, terms: list[list[str]], batch: Batch) -> None:
        self.state["weights"] = np.ones(len(self._columns), np.float32)

    def _of_counts(self, counts: csr_array) -> Matrix:
        return weighted(counts, self.state["weights"])

    def _counts(self, terms: Sequence[Sequence[str]]) -> csr_array:
        columns = self._columns
        return indicator([[columns[term] for term in own if term in columns] for own in terms], len(columns))

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {term: column for column, term in enumerate(self.state["terms"].tolist())}


class TfIdf(BagOfWords):
    """Logarithmic term counts, weighted by inverse document frequency."""

    def _learn(self, terms: list[list[str]], batch: Batch) -> None:
        self.state["weights"] = idf(self._counts(terms))

    def _of_counts(self, counts: csr_array) -> Matrix:
        counts.data = 1 + np.log(counts.data)
        return super()._of_counts(counts)


class WordVectors(TfIdf):
    """The mean of Word2Vec's vectors, trained on the examples and the ontology's definitions."""

    def _learn(self, terms: list[list[str]], batch: Batch) -> None:
        extras.require("word2vec", "The model word2vec")
        from gensim.models import Word2Vec

        super()._learn(terms, batch)
        definitions = batch.indexer.concepts.all_definitions()[:50_000]
        corpus = [*terms, *(terms_in(one.text, batch.indexer.language) for one in definitions), [""]]
        epochs = int(np.clip(3e6 / sum(map(len, corpus)), 5, 30))
        # One worker and a fixed hash give the same vectors every time.
        model = Word2Vec(
            corpus,
            vector_size=200,
            sg=1,
            min_count=1,
            epochs=epochs,
            workers=1,
            hashfxn=lambda w: zlib.crc32(w.encode()),
        )
        vectors = model.wv[list(self._columns)]
        self.state["vectors"] = vectors - vectors.mean(0)

    def _of_counts(self, counts: csr_array) -> Matrix:
        return unit(super()._of_counts(counts) @ self.state["vectors"])


class EmbeddingView(FeatureView):
    """The mean of an encoder's vectors for the passages, through a Gaussian kernel."""

    @classmethod
    def fitted(cls, batch: Batch) -> "EmbeddingView":
        vectors = cls({}).vectors(batch)
        landmarks = vectors[np.random.default_rng(0).permutation(len(vectors))[:_LANDMARKS]]
        similarity = _kernel(landmarks, landmarks).astype(np.float64) + 1e-3 * np.eye(len(landmarks))
        whitening = solve_triangular(cholesky(similarity), np.eye(len(landmarks)))  # Nyström's method
        return cls({"landmarks": landmarks, "whitening": whitening.astype(np.float32)})

    def vectors(self, batch: Batch) -> Matrix:
        return unit(np.stack([own.mean(0) for own in batch.embeddings]))

    def of_passages(self, batch: Batch) -> tuple[list[list[Span]], Matrix]:
        return [sampled(one) for one in batch.texts], np.vstack(batch.embeddings)

    def features(self, vectors: Matrix) -> Matrix:
        return _kernel(vectors, self.state["landmarks"]) @ self.state["whitening"]


class TopicView(EmbeddingView):
    """The same mean, which tells a document from another field. Words and concepts alone cannot."""

    @classmethod
    def fitted(cls, batch: Batch) -> "TopicView":
        return cls({})

    def features(self, vectors: Matrix) -> Matrix:
        return vectors


def idf(matrix: csr_array) -> NDArray[np.float32]:
    """Each column's inverse document frequency. It is 0 for one that no document has."""
    counts = np.bincount(matrix.indices, minlength=matrix.shape[1])
    return ((np.log((1 + matrix.shape[0]) / (1 + counts)) + 1) * (counts > 0)).astype(np.float32)


def weighted(matrix: csr_array, weights: NDArray[np.float32]) -> csr_array:
    """Scales its columns, and then its rows to length 1."""
    values = matrix.data * weights[matrix.indices]
    lengths = np.sqrt(csr_array((values**2, matrix.indices, matrix.indptr), matrix.shape).sum(1))
    values /= np.repeat(lengths.clip(1e-9), np.diff(matrix.indptr))
    return csr_array((values, matrix.indices, matrix.indptr), matrix.shape)


def _kernel(one: NDArray[np.float32], other: NDArray[np.float32]) -> NDArray[np.float32]:
    return np.exp(2 * (one @ other.T - 1))


def _terms(batch: Batch) -> list[list[str]]:
    return [terms_in(one.text, batch.indexer.language) for one in batch.texts]
