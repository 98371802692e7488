"""What sentences state about a term, weighed into the networks' opinion as far as the documents deserve trust."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product
from math import exp, log
from typing import NamedTuple

import numpy as np

from kg.model.concept import IS_A, PART_OF, RELATED_TO, SYNONYM
from learners.extraction.corpus import Links
from learners.models.placement import Chances, Placement
from learners.ontology import Graph, broadly

_FLOOR = 0.02  # so that a plain statement gets through when the network has seen nothing like it


class Trust(NamedTuple):
    """What a plain statement adds to the log-odds of the concept that it names, and of those below that."""

    named: float
    below: float


USUAL_TRUST = {IS_A: Trust(4.5, 1.5), PART_OF: Trust(4.5, 0.5), RELATED_TO: Trust(3.3, 0), SYNONYM: Trust(4.5, 0)}


def with_statements(placement: Placement, links: Links, trust: Mapping[str, Trust], graph: Graph) -> Placement:
    if not links:
        return placement
    chances = {r: _weighed(own, _strengths(links, r, graph), trust[r], graph) for r, own in placement.chances.items()}
    # What is said to be a kind of something is not that thing, and what is said to be another name is no new concept.
    for parent, strength in _strengths(links, IS_A, graph).items():
        if parent in chances[SYNONYM]:
            chances[SYNONYM] = chances[SYNONYM] | {parent: chances[SYNONYM][parent] * exp(-2 * strength)}
    before, after = sum(placement.chances[SYNONYM].values()), sum(chances[SYNONYM].values())
    known = placement.known + (after - before) * ((1 - placement.known) / (1 - before + 1e-6) if after > before else 1)
    return replace(placement, chances=chances, known=min(max(known, 0), 1))


def fitted_trust(relation: str, cases: Sequence[tuple[Placement, Links, set[str]]], graph: Graph) -> Trust:
    """How far these documents' statements held for hidden concepts, whose right answers are given."""
    usual = USUAL_TRUST[relation]
    stated = [(p.chances[relation], s, right) for p, links, right in cases if (s := _strengths(links, relation, graph))]

    def plausibility(trust: Trust) -> float:
        weighed = ((_weighed(chances, strengths, trust, graph), right) for chances, strengths, right in stated)
        fit = sum(log(1e-6 + (p if iri in right else 1 - p)) for own, right in weighed for iri, p in own.items())
        return fit - ((trust.named - usual.named) ** 2 + (trust.below - usual.below) ** 2) / 2

    grid = product(np.arange(0.5, 6.1, 0.5).tolist(), (0.0, 0.5, 1.5, 2.5) if usual.below else (0.0,))
    return max([usual, *map(Trust._make, grid)], key=plausibility)


def _strengths(links: Links, relation: str, graph: Graph) -> dict[str, float]:
    return {
        concept: support.chance * (1 + 0.15 * log(support.documents))
        for (stated, concept), support in links.items()
        if (stated if stated == SYNONYM else broadly(stated)) == relation and concept in graph.numbers
    }


def _weighed(chances: Chances, strengths: Mapping[str, float], trust: Trust, graph: Graph) -> Chances:
    """Bayes' rule, with the candidates as rivals."""
    if not strengths:
        return chances
    chances = chances | {iri: max(chances.get(iri, 0.0), _FLOOR) for iri in strengths}
    factors = {}
    for iri in chances:
        above = max((strengths.get(ancestor, 0.0) for ancestor in graph.above(iri)), default=0.0)
        factors[iri] = exp(max(trust.named * strengths.get(iri, 0.0), trust.below * above))
    total = 1 + sum(chance * (factors[iri] - 1) for iri, chance in chances.items())
    return {iri: chance * factors[iri] / total for iri, chance in chances.items()}
