"""Whether a phrase is the sort of thing that the ontology holds at all.

The networks only choose among concepts, so alone they would file "heart" under "enlarged heart".
"""

import random
from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict

from kg.lookup.words import stems
from learners.encoder import Encoder
from learners.lexicon import Lexicon

_FOLDS = 5
_FEWEST_EXAMPLES = 30
_ENOUGH_EXAMPLES = 300


def relevance(
    phrases: Sequence[str], known: Sequence[str], lexicon: Lexicon, encoder: Encoder, seed: int
) -> list[float]:
    """For each unknown phrase, from 0 to 1: how much it looks like the `known` names that the same documents use.

    Most unknown phrases do not belong, so they serve as the negative examples. Each is scored by a
    classifier that did not see it.
    """
    others = sorted(set(lexicon.texts) - set(known))
    wanted = min(max(0, _ENOUGH_EXAMPLES - len(known)), len(others))
    known = [*known, *random.Random(seed).sample(others, wanted)]
    if min(len(known), len(phrases)) < _FEWEST_EXAMPLES:
        return [1.0] * len(phrases)
    texts = [*phrases, *known]
    names = set(lexicon.words)
    ends_in_name = [[any(words[cut:] in names for cut in range(1, len(words)))] for words in map(stems, texts)]
    features = np.hstack([encoder.encode(texts, "Encoding terms"), 0.3 * np.array(ends_in_name)])
    chances = cross_val_predict(
        LogisticRegression(C=3, class_weight="balanced", max_iter=500),
        features,
        np.arange(len(texts)) >= len(phrases),
        cv=StratifiedKFold(_FOLDS, shuffle=True, random_state=seed),
        method="predict_proba",
    )[:, 1]
    # A phrase that scores like a typical known name is as relevant as can be told.
    return list(np.minimum(chances[: len(phrases)] / chances[len(phrases) :].mean(), 1).tolist())
