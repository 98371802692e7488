"""The models that can learn from examples."""

from enum import StrEnum


class ModelKind(StrEnum):
    """The features from which a scheme's classifier learns."""

    COMBINED = "combined"
    INDEX = "index"
    BOW = "bow"
    TFIDF = "tfidf"
    WORD2VEC = "word2vec"
