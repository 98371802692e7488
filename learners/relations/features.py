"""What Re-DDBN sees of a term and a concept: their names, and the graph around the term's neighbours."""

from collections import defaultdict
from collections.abc import Iterable
from math import exp, log1p

import numpy as np

from kg.model.concept import IS_A
from learners.encoder import Floats
from learners.lexicon import RELATIONS, Lexicon, Neighbourhood
from learners.substitutions import Substitutions

_NEAREST_CANDIDATES = 8
_VOTED_CANDIDATES = 8
_VOTE_SHARPNESS = 10
_MOST_SOURCES = 60


class PairFeatures:
    """The features of one term with any concept."""

    def __init__(self, lexicon: Lexicon, substitutions: Substitutions, near: Neighbourhood) -> None:
        self._lexicon, self._substitutions, self._near = lexicon, substitutions, near
        self._hidden = near.query.hidden_concepts
        self._best = float(near.meaning[near.nearest[0]]) if near.nearest else 0.0
        # Near concepts vote for their own parents, wholes and associates.
        weights = {c: exp(_VOTE_SHARPNESS * (float(near.meaning[c]) - self._best)) for c in near.nearest}
        total = sum(weights.values())
        self._votes: dict[str, dict[int, float]] = {relation: defaultdict(float) for relation in RELATIONS}
        self._second_votes: dict[int, float] = defaultdict(float)
        for neighbour, weight in weights.items():
            for relation in RELATIONS:
                for target in lexicon.targets[relation][neighbour]:
                    self._votes[relation][target] += weight / total
        for parent, vote in self._votes[IS_A].items():
            for grandparent in lexicon.targets[IS_A][parent]:
                self._second_votes[grandparent] += vote
        self._above_contained = {parent for c in near.contained for parent in lexicon.targets[IS_A][c]}

    def candidates(self) -> list[int]:
        found = [*self._near.nearest[:_NEAREST_CANDIDATES], *self._near.contained]
        for votes in self._votes.values():
            found += sorted(votes, key=votes.__getitem__, reverse=True)[:_VOTED_CANDIDATES]
        return [concept for concept in dict.fromkeys(found) if concept not in self._hidden]

    def rows(self, concepts: Iterable[int]) -> Floats:
        return np.array([self._of_names(c) + self._of_graph(c) for c in concepts], np.float32)

    def _of_names(self, concept: int) -> list[float]:
        lexicon, near = self._lexicon, self._near
        names = lexicon.names_of(concept)
        closest = max(names, key=lambda name: len(near.bag & lexicon.bags[name]) / len(near.bag | lexicon.bags[name]))
        bag, words = lexicon.bags[closest], lexicon.words[closest]
        shared = len(near.bag & bag)
        return [
            near.meaning[concept],
            near.meaning[concept] - self._best,
            near.name_meaning[names.start],
            log1p(near.nearest.index(concept) if concept in near.nearest else len(near.nearest) + 10),
            near.name_spelling[names.start : names.stop].max(),
            shared / len(bag),
            shared / max(len(near.bag), 1),
            min(len(near.bag - bag), 4),
            min(len(bag - near.bag), 4),
            any(near.words[-len(lexicon.words[name]) :] == lexicon.words[name] for name in names),
            near.words[: len(words)] == words,
            near.words[-1] == words[-1],
            near.bag < bag,
            concept in near.contained,
            near.contained.get(concept) == max(near.contained.values(), default=0),
            concept in self._above_contained,
            self._best,
            min(len(near.bag), 6),
            *self._substitutions.effects(near.bag, bag, self._hidden),
        ]

    def _of_graph(self, concept: int) -> list[float]:
        lexicon, near = self._lexicon, self._near
        row = [
            self._second_votes.get(concept, 0.0),
            max((near.meaning[parent] for parent in lexicon.targets[IS_A][concept]), default=0.0),
        ]
        for relation in RELATIONS:
            # The concepts that already stand in this relation to it: would the term fit among them?
            peers = [peer for peer in lexicon.sources[relation][concept] if peer not in self._hidden]
            row += [self._votes[relation].get(concept, 0.0), log1p(len(peers)), *self._likeness(peers[:_MOST_SOURCES])]
        return row

    def _likeness(self, peers: list[int]) -> list[float]:
        if not peers:
            return [0.0] * 5
        lexicon, near = self._lexicon, self._near
        meanings = near.meaning[peers].tolist()
        labels = [lexicon.starts[peer] for peer in peers]
        return [
            max(meanings),
            sum(meanings) / len(peers),
            max(len(near.bag & lexicon.bags[label]) / len(near.bag | lexicon.bags[label]) for label in labels),
            sum(near.words[-1] == lexicon.words[label][-1] for label in labels) / len(peers),
            sum(near.words[0] == lexicon.words[label][0] for label in labels) / len(peers),
        ]
