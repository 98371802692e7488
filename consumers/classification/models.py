"""The models that can learn from examples."""

from enum import StrEnum


class Model(StrEnum):
    COMBINED = "combined"
    INDEX = "index"
    BOW = "bow"
    TFIDF = "tfidf"
    WORD2VEC = "word2vec"
