"""Re-DDBN, trained on the ontology's own edges: each concept in turn is treated as a term to place."""

import random
from collections.abc import Iterable
from itertools import zip_longest

import numpy as np
from numpy.typing import NDArray

from kg.progress import SILENT, Progress
from learners.encoder import Floats
from learners.lexicon import RELATIONS, Lexicon, Neighbourhood
from learners.relations.features import PairFeatures
from learners.relations.network import ReDDBN
from learners.substitutions import Substitutions

FEWEST_EDGES = 10
_MOST_SUBJECTS = 5000
_MOST_HIDDEN = 15
_RANDOM_NEGATIVES = 3
_NONE = len(RELATIONS)


class RelationLearner:
    def __init__(
        self, lexicon: Lexicon, substitutions: Substitutions, seed: int = 0, progress: Progress = SILENT
    ) -> None:
        self._lexicon, self._substitutions = lexicon, substitutions
        features, labels = self.examples(random.Random(seed), progress)
        self._seen = set(labels.tolist())
        self.trained = int((labels != _NONE).sum()) >= FEWEST_EDGES
        if self.trained:
            self._network = ReDDBN.trained(features, labels, len(RELATIONS) + 1, seed, progress=progress)
        else:
            progress.warn(
                f"Re-DDBN needs {FEWEST_EDGES} edges to learn from. Relations rest on the documents' wording alone."
            )

    def name(self, relation: str) -> str:
        """Who to credit: the network knows only the relations that the ontology has examples of."""
        return "re-ddbn" if self.trained and RELATIONS.index(relation) in self._seen else "wording"

    def score(self, near: Neighbourhood, also: Iterable[int] = ()) -> dict[tuple[str, int], float]:
        """The chance of each relation from the term to each likely concept, and to those in `also`."""
        if not self.trained:
            return {}
        pairs = PairFeatures(self._lexicon, self._substitutions, near)
        concepts = [c for c in dict.fromkeys([*pairs.candidates(), *also]) if c not in near.query.hidden_concepts]
        rows = self._network.probabilities(pairs.rows(concepts)).tolist() if concepts else []
        return {
            (relation, concept): row[column]
            for concept, row in zip(concepts, rows, strict=True)
            for column, relation in enumerate(RELATIONS)
        }

    def examples(self, rng: random.Random, progress: Progress = SILENT) -> tuple[Floats, NDArray[np.int64]]:
        lexicon = self._lexicon
        everyone = range(len(lexicon.iris))
        linked = (concept for concept in everyone if any(lexicon.targets[relation][concept] for relation in RELATIONS))
        subjects = [(concept, query) for concept in linked if (query := lexicon.as_if_new(concept, _MOST_HIDDEN))]
        subjects = rng.sample(subjects, min(len(subjects), _MOST_SUBJECTS))
        queries = [query for _, query in subjects] + lexicon.fragments(len(subjects) // 3, rng)
        blocks, labels = [], []
        nearby = progress.track(lexicon.neighbourhoods(queries), "Studying the ontology's edges", len(queries))
        for near, subject in zip_longest(nearby, (subject for subject, _ in subjects)):
            # is-a comes last, so that it wins where a pair has two relations.
            truth = {
                target: column
                for column, relation in reversed(list(enumerate(RELATIONS)))
                for target in (lexicon.targets[relation][subject] if subject is not None else ())
            }
            pairs = PairFeatures(lexicon, self._substitutions, near)
            # A sentence may pair a term with any concept, so far ones are examples too.
            concepts = [*pairs.candidates(), *truth, *rng.choices(everyone, k=_RANDOM_NEGATIVES)]
            if concepts := [
                concept for concept in dict.fromkeys(concepts) if concept not in near.query.hidden_concepts
            ]:
                blocks.append(pairs.rows(concepts))
                labels += [truth.get(concept, _NONE) for concept in concepts]
        return np.concatenate(blocks) if blocks else np.empty((0, 0), np.float32), np.array(labels, np.int64)
