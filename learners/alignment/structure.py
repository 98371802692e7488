"""Two concepts are likelier to be one if what lies above and below them is anchored."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

import numpy as np
from scipy.special import expit

from kg.model.concept import IS_A, PART_OF
from learners.features.index import Lexicon
from learners.ml.arrays import logit
from learners.ml.logistic import Logistic
from learners.ontology import Ontology

Link = tuple[str, str]  # our concept and theirs
THEIRS = "theirs "  # before their IRIs in the joined ontology, since those may be ours too
_FEWEST_ANCHORS = 30


class Surroundings:
    def __init__(self, ours: Ontology, theirs: Ontology, anchors: Mapping[str, str]) -> None:
        self._anchors = anchors
        self._ours = self._anchored_around(ours, anchors)
        self._theirs = self._anchored_around(theirs, {other: other for other in anchors.values()})

    def lesson(self, lexicon: Lexicon) -> Logistic | None:
        """The anchors show how true matches agree, and their nearest others how false ones do."""
        if len(self._anchors) < _FEWEST_ANCHORS:
            return None
        numbers, iris = lexicon.graph.numbers, lexicon.graph.iris
        theirs = {**self._anchors, **{iri: iri.removeprefix(THEIRS) for iri in iris if iri.startswith(THEIRS)}}
        options, meanings = list(theirs.values()), lexicon.label_meanings[[numbers[iri] for iri in theirs]]
        false = []
        for position, own in enumerate(self._anchors):
            likeness = meanings @ lexicon.label_meanings[numbers[own]]
            likeness[position] = -1
            false.append((own, options[likeness.argmax()]))
        signs = self._signs([*self._anchors.items(), *false])
        return Logistic.fitted(signs, np.arange(len(signs)) < len(false))

    def weighed(self, chances: dict[Link, float], lesson: Logistic | None) -> dict[Link, float]:
        if not lesson or not chances:
            return chances
        odds = logit(np.array(list(chances.values()))) + lesson.logits(self._signs(chances))[:, 0]
        return dict(zip(chances, expit(odds).tolist(), strict=True))

    def _signs(self, links: Iterable[Link]) -> np.ndarray:
        rows = []
        for own, other in links:
            row: list[float] = []
            for one, two in zip(self._ours[own], self._theirs[other], strict=True):
                shared = len(one & two)
                row += [shared / max(len(one | two), 1), shared > 0, bool(one and two) and not shared]
            rows.append(row)
        return np.array(rows, np.float32)

    @staticmethod
    def _anchored_around(ontology: Ontology, anchors: Mapping[str, str]) -> dict[str, list[set[str]]]:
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
