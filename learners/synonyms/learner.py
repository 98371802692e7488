"""ABI, trained on the ontology's own synonyms, and on its concepts as terms that are no synonym at all."""

import random
from collections.abc import Iterable

import numpy as np

from kg.progress import SILENT, Progress
from learners.lexicon import Lexicon, Neighbourhood, Query
from learners.substitutions import Substitutions
from learners.synonyms import features
from learners.synonyms.network import ABI

FEWEST_SYNONYMS = 10
_MOST_OF_EACH = 3000


class SynonymLearner:
    def __init__(
        self, lexicon: Lexicon, substitutions: Substitutions, seed: int = 0, progress: Progress = SILENT
    ) -> None:
        self._lexicon, self._substitutions = lexicon, substitutions
        rng = random.Random(seed)
        self.trained = len(lexicon.texts) - len(lexicon.iris) >= FEWEST_SYNONYMS
        if not self.trained:
            progress.warn(
                f"ABI needs {FEWEST_SYNONYMS} synonyms to learn from. Synonyms rest on the documents' wording alone."
            )
            return
        names = [name for name, owner in enumerate(lexicon.owners) if name != lexicon.starts[owner]]
        queries = [
            Query(lexicon.texts[name], hidden_name=name) for name in rng.sample(names, min(len(names), _MOST_OF_EACH))
        ]
        strangers = rng.sample(range(len(lexicon.iris)), min(len(lexicon.iris), _MOST_OF_EACH))
        queries += [Query(lexicon.label(concept), frozenset([concept])) for concept in strangers]
        queries += lexicon.fragments(len(strangers) // 2, rng)
        rng.shuffle(queries)

        blocks, same = [], []
        for near in progress.track(lexicon.neighbourhoods(queries), "Studying the ontology's synonyms", len(queries)):
            if concepts := features.candidates(lexicon, near):
                owner = lexicon.owners[near.query.hidden_name] if near.query.hidden_name >= 0 else None
                blocks.append(features.rows(lexicon, substitutions, near, concepts))
                same += [concept == owner for concept in concepts]
        self._network = ABI(np.concatenate(blocks), np.array(same), seed, progress)

    @property
    def name(self) -> str:
        return "abi" if self.trained else "wording"

    def score(self, near: Neighbourhood, also: Iterable[int] = ()) -> dict[int, float]:
        """The chance that the term names each likely concept, and those in `also`."""
        concepts = list(dict.fromkeys([*features.candidates(self._lexicon, near), *also]))
        if not self.trained or not concepts:
            return {}
        chances = self._network.probabilities(features.rows(self._lexicon, self._substitutions, near, concepts))
        return dict(zip(concepts, chances.tolist(), strict=True))
