"""Two concepts are likelier to be one if what lies above and below them is anchored."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

import numpy as np
from scipy.special import expit

from kg.model.concept import IS_A, PART_OF
from learners.features.index import OntologyIndex
from learners.ml.arrays import logit
from learners.ml.logistic import LogisticModel
from learners.ontology import OntologyView

Link = tuple[str, str]  # our concept and theirs
THEIRS = "theirs "  # before their IRIs in the joined ontology, since those may be ours too
_MIN_ANCHORS = 30


class StructuralSimilarity:
    """Compares two concepts by the anchors among their ancestors and descendants."""

    def __init__(self, ours: OntologyView, theirs: OntologyView, anchors: Mapping[str, str]) -> None:
        self._anchors = anchors
        self._ours = self._anchored_around(ours, anchors)
        self._theirs = self._anchored_around(theirs, {other: other for other in anchors.values()})

    def fit(self, index: OntologyIndex) -> LogisticModel | None:
        """The anchors are the positive examples, and each with its most similar other concept gives a negative one."""
        if len(self._anchors) < _MIN_ANCHORS:
            return None
        numbers, iris = index.graph.numbers, index.graph.iris
        theirs = {**self._anchors, **{iri: iri.removeprefix(THEIRS) for iri in iris if iri.startswith(THEIRS)}}
        options, embeddings = list(theirs.values()), index.label_embeddings[[numbers[iri] for iri in theirs]]
        negatives = []
        for position, own in enumerate(self._anchors):
            similarity = embeddings @ index.label_embeddings[numbers[own]]
            similarity[position] = -1
            negatives.append((own, options[similarity.argmax()]))
        features = self._features([*self._anchors.items(), *negatives])
        return LogisticModel.fitted(features, np.arange(len(features)) < len(negatives))

    def reweighted(self, probabilities: dict[Link, float], model: LogisticModel | None) -> dict[Link, float]:
        if not model or not probabilities:
            return probabilities
        odds = logit(np.array(list(probabilities.values()))) + model.logits(self._features(probabilities))[:, 0]
        return dict(zip(probabilities, expit(odds).tolist(), strict=True))

    def _features(self, links: Iterable[Link]) -> np.ndarray:
        rows = []
        for own, other in links:
            row: list[float] = []
            for one, two in zip(self._ours[own], self._theirs[other], strict=True):
                shared = len(one & two)
                row += [shared / max(len(one | two), 1), shared > 0, bool(one and two) and not shared]
            rows.append(row)
        return np.array(rows, np.float32)

    @staticmethod
    def _anchored_around(ontology: OntologyView, anchors: Mapping[str, str]) -> dict[str, list[set[str]]]:
        """For each concept, the anchors one step above, three above, one below and three below, by their IRIs."""
        up, down = defaultdict(set), defaultdict(set)
        for subject, relation, target in ontology.edges:
            if relation in (IS_A, PART_OF):
                up[subject].add(target)
                down[target].add(subject)
        around: dict[str, list[set[str]]] = {iri: [] for iri in ontology.names_of}
        for iri, sets in around.items():
            for steps in (up, down):
                reached = set(steps[iri])
                sets.append({anchors[own] for own in reached if own in anchors})
                for _ in range(2):
                    reached |= {further for own in reached for further in steps[own]}
                sets.append({anchors[own] for own in reached if own in anchors})
        return around
