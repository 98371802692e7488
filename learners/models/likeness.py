"""How much a phrase looks like the names of this ontology, as opposed to the other phrases of its documents."""

import zlib
from collections.abc import Sequence

import numpy as np
from torch import nn

from learners.ml.arrays import Floats
from learners.ml.encoder import Encoder
from learners.ml.logistic import LogisticModel
from learners.ml.saving import State
from learners.names import head_and_modifier, key_of

_FOLDS, _MIN_EXAMPLES = 3, 15


class NameLikeness(nn.Module):
    """Scores embeddings in log-odds, with 0 for the median name. With too few examples, all score 0."""

    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.folds = nn.ModuleList(LogisticModel(inputs) for _ in range(_FOLDS))

    @classmethod
    def loaded(cls, state: State) -> "NameLikeness":
        likeness = cls(len(state["folds.0.weights"]))
        likeness.load_state_dict(state)
        return likeness

    @classmethod
    def trained(cls, names: Sequence[str], others: Sequence[str], encoder: Encoder) -> "NameLikeness":
        texts = [*names, *others]
        embeddings, is_name, folds = _embeddings(texts, encoder), np.arange(len(texts)) < len(names), _folds(texts)
        likeness = cls(embeddings.shape[1])
        for fold in range(_FOLDS) if min(len(names), len(others)) >= _MIN_EXAMPLES else ():
            model = LogisticModel.fitted(embeddings[folds != fold], is_name[folds != fold], penalty=300)
            unseen = embeddings[is_name & (folds == fold)]
            model.bias -= float(np.median(model.logits(unseen if len(unseen) else embeddings[is_name])))
            likeness.folds[fold] = model
        return likeness

    def scores(self, texts: Sequence[str], encoder: Encoder) -> Floats:
        """Each by the model that has not seen it."""
        embeddings = _embeddings(texts, encoder)
        return np.choose(_folds(texts), [model.logits(embeddings)[:, 0] for model in self.folds])  # type: ignore[operator]


def _embeddings(texts: Sequence[str], encoder: Encoder) -> Floats:
    heads, others = zip(*map(head_and_modifier, texts), strict=True)
    return np.hstack([encoder.encode(part, "Encoding terms") for part in (texts, heads, others)])


def _folds(texts: Sequence[str]) -> np.ndarray:
    return np.array([zlib.crc32(key_of(text).encode()) % _FOLDS for text in texts])
