"""Sentence embeddings of names, cached on disk."""

from collections.abc import Sequence
from functools import cached_property
from math import sqrt
from pathlib import Path
from typing import TYPE_CHECKING

import torch

from kg.model.names import primary_language
from kg.progress import SILENT, Progress
from kg.storage.database import Database
from learners.ml.arrays import Floats
from learners.ml.devices import device, low_precision
from learners.ml.hub import pretrained

if TYPE_CHECKING:
    from sentence_transformers import SentenceTransformer

_ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
_ENGLISH_TO_FINE_TUNE = "sentence-transformers/all-mpnet-base-v2"  # five times the size, and much better at relations
_MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_CHUNK = 512


def default_encoder(language: str, *, to_fine_tune: bool = False) -> str:
    if primary_language(language) != "en":
        return _MULTILINGUAL
    return _ENGLISH_TO_FINE_TUNE if to_fine_tune else _ENGLISH


class Encoder:
    """A frozen sentence transformer that encodes each text only once."""

    def __init__(self, name: str, cache_folder: Path, progress: Progress = SILENT) -> None:
        self.name = name
        self._progress = progress
        self.stores = True  # off for texts that must leave no trace
        self._vectors: dict[str, bytes] = {}
        self._cache = Database(cache_folder / "embeddings.sqlite")
        self._cache.execute("CREATE TABLE IF NOT EXISTS vectors (model, text, vector, UNIQUE (model, text))")

    def encode(self, texts: Sequence[str], step: str) -> Floats:
        """Unit vectors, one row for each text. There must be at least one."""
        stored = self._vectors
        stored.update({text: vector for text in texts if text not in stored and (vector := self._cached(text))})
        missing = sorted({text for text in texts if text not in stored}, key=lambda text: (len(text), text))
        for start in self._progress.track(range(0, len(missing), _CHUNK), step) if missing else ():
            chunk = missing[start : start + _CHUNK]
            with low_precision():
                vectors = self._model.encode(chunk, batch_size=128, convert_to_tensor=True, show_progress_bar=False)
            rows = torch.nn.functional.normalize(vectors.float()).half().cpu().numpy()
            stored.update(zip(chunk, (row.tobytes() for row in rows), strict=True))
            if self.stores:
                self._cache.insert("INSERT OR IGNORE INTO vectors", [(self.name, text, stored[text]) for text in chunk])
        halves = torch.frombuffer(bytearray().join(map(stored.__getitem__, texts)), dtype=torch.half)
        return halves.view(len(texts), -1).float().numpy()

    def rarities(self, words: Sequence[str]) -> list[float]:
        """From 0 for the commonest words of the language to 1 and more for those that the tokenizer splits."""
        tokenizer = self._model.tokenizer  # which numbers its pieces from the commonest on
        pieces = tokenizer(list(words), add_special_tokens=False)["input_ids"]
        return [sqrt(own[0] / tokenizer.vocab_size) if len(own) == 1 else 1 + min(len(own), 4) / 10 for own in pieces]

    def _cached(self, text: str) -> bytes | None:
        return self._cache.value("SELECT vector FROM vectors WHERE model = ? AND text = ?", self.name, text)

    @cached_property
    def _model(self) -> "SentenceTransformer":
        return load_transformer(self.name, self._progress)


def load_transformer(name: str, progress: Progress = SILENT) -> "SentenceTransformer":
    """`name` is a model on the Hugging Face hub, or a folder."""
    from sentence_transformers import SentenceTransformer

    def load(is_local: bool) -> SentenceTransformer:
        return SentenceTransformer(name, device=str(device()), local_files_only=is_local)

    remedy = "or set learning.encoder in settings.toml to a folder that holds it"
    return pretrained(load, f"encoder {name}", remedy, progress)
