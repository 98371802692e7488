"""Which of the ontology's own relations fit an association."""

from collections import defaultdict

import numpy as np

from kg.curation.changes.additions import AddRelation
from kg.model.change import Change
from kg.model.concept import RELATED_TO, Edge
from kg.model.proposal import Alternative
from learners.knowledge.lexicon import Lexicon
from learners.knowledge.ontology import RELATIONS

_LEAST_FIT, _MOST_RELATIONS = 0.25, 3


class OwnRelations:
    """The ontology's named associations, each known by the pairs that it joins."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._numbers, self._meanings = lexicon.graph.numbers, lexicon.label_meanings
        ends: dict[str, list[tuple[int, int]]] = defaultdict(list)
        for subject, relation, target in lexicon.ontology.edges:
            if relation not in RELATIONS:
                ends[relation].append((self._numbers[subject], self._numbers[target]))
        self._ends = {relation: self._meanings[np.array(pairs)] for relation, pairs in ends.items()}

    def fitting(self, edge: Edge, chance: float) -> tuple[Alternative, ...]:
        """Those that join pairs like this one, in either direction."""
        fits = {}
        for one, other in ((edge.subject, edge.object), (edge.object, edge.subject)):
            pair = self._meanings[[self._numbers[one], self._numbers[other]]]
            for relation, ends in self._ends.items():
                likeness = np.einsum("ned,ed->ne", ends, pair).min(1)  # both ends must suit
                if likeness.max() >= _LEAST_FIT:
                    fits[Edge(one, relation, other)] = float(np.exp(10 * likeness).sum())
        best = [own for own in sorted(fits, key=lambda own: -fits[own]) if own != edge][:_MOST_RELATIONS]
        offered = [Alternative(Change(AddRelation(*e)), round(chance * fits[e] / sum(fits.values()), 4)) for e in best]
        unnamed = Alternative(Change(AddRelation(*edge._replace(relation=RELATED_TO))), round(chance, 4))
        return (*offered, unnamed) if edge.relation != RELATED_TO else tuple(offered)
