"""Some documents, with their indexes and embeddings. Each is computed when it is first needed."""

import json
import threading
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from consumers.classification.index import Indexer, Indexes
from consumers.classification.texts import AnalysedText, Span, without_links
from kg.progress import SILENT, Progress
from kg.storage.database import Database

if TYPE_CHECKING:
    from sentence_transformers import SentenceTransformer

_CHUNK = 200  # documents, after which what is computed is kept
_ENCODING = threading.Lock()  # a tokeniser serves one thread at a time
_MOST_PASSAGES = 24  # that stand for a long document


class FeatureCache:
    """The stored indexes and embeddings of documents, so that each is computed once."""

    def __init__(self, path: Path) -> None:
        self._db = Database(path)
        self._db.execute("CREATE TABLE IF NOT EXISTS computed (kind, key, version, value, UNIQUE (kind, key))")

    def computed(self, kind: str, version: str, keys: Sequence[str]) -> list[bytes | None]:
        query = "SELECT c.value FROM json_each(?) wanted LEFT JOIN computed c"
        query += " ON kind = ? AND c.key = wanted.value AND version = ?"
        return self._db.column(query, json.dumps(keys), kind, version)

    def keep(self, kind: str, version: str, values: dict[str, bytes]) -> None:
        """In place of what an earlier version gave."""
        with self._db.transaction():
            self._db.insert("REPLACE INTO computed", [(kind, key, version, value) for key, value in values.items()])


@dataclass(frozen=True)
class Batch:
    """Documents whose features are computed together, when they are first needed."""

    texts: Sequence[AnalysedText]
    indexer: Indexer
    cache: FeatureCache | None = None  # without one, nothing is kept
    encoder: str = ""  # else the default for the ontology's language
    progress: Progress = SILENT

    @cached_property
    def indexes(self) -> Indexes:
        def index(texts: Sequence[AnalysedText]) -> list[bytes]:
            return [self.indexer.index(one.text).tobytes() for one in texts]

        return Indexes(self._computed("index", self.indexer.version, index, "Indexing"), len(self.indexer.iris))

    @cached_property
    def embeddings(self) -> list[NDArray[np.float32]]:
        """For each document, a unit vector for each of its `sampled` passages."""
        packed = self._computed("meaning", self.encoder or self.indexer.language, self._encode, "Reading for meaning")
        vectors = (np.frombuffer(one, np.float16).astype(np.float32) for one in packed)
        return [own.reshape(len(sampled(text)), -1) for text, own in zip(self.texts, vectors, strict=True)]

    def part(self, rows: Iterable[int]) -> "Batch":
        return replace(self, texts=[self.texts[row] for row in rows])

    def openings(self) -> "Batch":
        return replace(self, texts=[one.opening for one in self.texts])

    def _encode(self, texts: Sequence[AnalysedText]) -> list[bytes]:
        from learners.ml.devices import low_precision
        from learners.ml.encoder import default_encoder

        passages = [[without_links(one.text[start:end]) for start, end in sampled(one)] for one in texts]
        model = _transformer(self.encoder or default_encoder(self.indexer.language), self.progress)
        with _ENCODING, low_precision():
            flat = [passage for own in passages for passage in own]
            vectors = model.encode(flat, convert_to_tensor=True, normalize_embeddings=True, show_progress_bar=False)
        return [own.numpy().tobytes() for own in vectors.half().cpu().split(list(map(len, passages)))]

    def _computed(
        self, kind: str, version: str, compute: Callable[[Sequence[AnalysedText]], list[bytes]], step: str
    ) -> list[bytes]:
        keys = [one.key for one in self.texts]
        stored = self.cache.computed(kind, version, keys) if self.cache else [None] * len(keys)
        missing = list({one.key: one for one, value in zip(self.texts, stored, strict=True) if value is None}.values())
        fresh: dict[str, bytes] = {}
        starts = range(0, len(missing), _CHUNK)
        for start in self.progress.track(starts, step) if len(starts) > 1 else starts:
            chunk = missing[start : start + _CHUNK]
            fresh |= (values := dict(zip((one.key for one in chunk), compute(chunk), strict=True)))
            if self.cache:
                self.cache.keep(kind, version, values)
        return [fresh[key] if value is None else value for key, value in zip(keys, stored, strict=True)]


def sampled(text: AnalysedText) -> list[Span]:
    """Its passages or, of a long document, some from all over it."""
    step = max(len(text.passages) / _MOST_PASSAGES, 1)
    return [text.passages[int(number * step)] for number in range(min(len(text.passages), _MOST_PASSAGES))]


@lru_cache(maxsize=1)
def _transformer(name: str, progress: Progress) -> "SentenceTransformer":
    from learners.ml.encoder import load_transformer

    return load_transformer(name, progress)
