"""Trained models on disk. Each view has its own file, so a change to the ontology trains only the index's again."""

import hashlib
import zipfile
from contextlib import suppress
from io import BytesIO
from pathlib import Path

import numpy as np

from consumers.classification.batch import Batch
from consumers.classification.ensemble import Floats, ViewClassifier
from consumers.classification.index import Indexer
from consumers.classification.views import ConceptView, EmbeddingView, FeatureView, TopicView, WordVectors
from kg.files import write_atomically

_VERSION = 2  # raise it when views or training change, and the models are trained again
_MOST_FILES = 24


def file_for(folder: Path, kind: type[FeatureView], examples: str, indexer: Indexer, encoder: str) -> Path:
    """`examples` is their digest."""
    needs = {
        ConceptView: indexer.version,
        WordVectors: indexer.version,
        EmbeddingView: encoder,
        TopicView: encoder,
    }.get(kind)
    basis = ascii((_VERSION, examples, indexer.language, needs))
    return folder / f"{kind.__name__}-{hashlib.sha256(basis.encode()).hexdigest()[:16]}.npz"


def load_or_train(file: Path, kind: type[FeatureView], batch: Batch, targets: Floats) -> ViewClassifier:
    with suppress(OSError, ValueError, EOFError, zipfile.BadZipFile), np.load(file, allow_pickle=False) as arrays:
        file.touch()
        return ViewClassifier(kind(dict(arrays)))
    member, packed = ViewClassifier.trained(kind, batch, targets), BytesIO()
    np.savez(packed, allow_pickle=False, **member.state)
    file.parent.mkdir(exist_ok=True)
    write_atomically(file, packed.getvalue())
    with suppress(FileNotFoundError):  # another process tidies too
        for unused in sorted(file.parent.glob("*.npz"), key=lambda one: -one.stat().st_mtime)[_MOST_FILES:]:
            unused.unlink()
    return member
