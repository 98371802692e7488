"""Updating the networks' probabilities with the relations that sentences state, as far as those have proved right."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product
from math import exp, log
from typing import NamedTuple

import numpy as np

from kg.model.concept import IS_A, PART_OF, RELATED_TO, SYNONYM
from learners.extraction.corpus import RelationSupport
from learners.models.placement import Placement, Probabilities
from learners.ontology import ConceptGraph, relation_type

_FLOOR = 0.02  # so that a clearly stated relation counts even where the network gives it no probability


class EvidenceWeights(NamedTuple):
    """What a clearly stated relation adds to the log-odds of the concept that it names, and of those below that."""

    named: float
    below: float


DEFAULT_WEIGHTS = {
    IS_A: EvidenceWeights(4.5, 1.5),
    PART_OF: EvidenceWeights(4.5, 0.5),
    RELATED_TO: EvidenceWeights(3.3, 0),
    SYNONYM: EvidenceWeights(4.5, 0),
}


def with_evidence(
    placement: Placement, extracted: RelationSupport, weights: Mapping[str, EvidenceWeights], graph: ConceptGraph
) -> Placement:
    if not extracted:
        return placement
    probabilities = {
        r: _posterior(own, _strengths(extracted, r, graph), weights[r], graph)
        for r, own in placement.probabilities.items()
    }
    # What is said to be a kind of something is not that thing, and what is said to be another name is no new concept.
    for parent, strength in _strengths(extracted, IS_A, graph).items():
        if parent in probabilities[SYNONYM]:
            lowered = probabilities[SYNONYM][parent] * exp(-2 * strength)
            probabilities[SYNONYM] = probabilities[SYNONYM] | {parent: lowered}
    before, after = sum(placement.probabilities[SYNONYM].values()), sum(probabilities[SYNONYM].values())
    known = placement.known + (after - before) * ((1 - placement.known) / (1 - before + 1e-6) if after > before else 1)
    return replace(placement, probabilities=probabilities, known=min(max(known, 0), 1))


def fit_weights(
    relation: str, cases: Sequence[tuple[Placement, RelationSupport, set[str]]], graph: ConceptGraph
) -> EvidenceWeights:
    """The weights that best explain the right answers for held-out concepts, with the defaults as the prior."""
    default = DEFAULT_WEIGHTS[relation]
    stated = [
        (p.probabilities[relation], s, right)
        for p, extracted, right in cases
        if (s := _strengths(extracted, relation, graph))
    ]

    def log_posterior(weights: EvidenceWeights) -> float:
        posteriors = (
            (_posterior(probabilities, strengths, weights, graph), right) for probabilities, strengths, right in stated
        )
        fit = sum(log(1e-6 + (p if iri in right else 1 - p)) for own, right in posteriors for iri, p in own.items())
        return fit - ((weights.named - default.named) ** 2 + (weights.below - default.below) ** 2) / 2

    grid = product(np.arange(0.5, 6.1, 0.5).tolist(), (0.0, 0.5, 1.5, 2.5) if default.below else (0.0,))
    return max([default, *map(EvidenceWeights._make, grid)], key=log_posterior)


def _strengths(extracted: RelationSupport, relation: str, graph: ConceptGraph) -> dict[str, float]:
    return {
        concept: support.probability * (1 + 0.15 * log(support.documents))
        for (stated, concept), support in extracted.items()
        if (stated if stated == SYNONYM else relation_type(stated)) == relation and concept in graph.numbers
    }


def _posterior(
    probabilities: Probabilities, strengths: Mapping[str, float], weights: EvidenceWeights, graph: ConceptGraph
) -> Probabilities:
    """Bayes' rule, with the candidates as mutually exclusive."""
    if not strengths:
        return probabilities
    probabilities = probabilities | {iri: max(probabilities.get(iri, 0.0), _FLOOR) for iri in strengths}
    factors = {}
    for iri in probabilities:
        above = max((strengths.get(ancestor, 0.0) for ancestor in graph.above(iri)), default=0.0)
        factors[iri] = exp(max(weights.named * strengths.get(iri, 0.0), weights.below * above))
    total = 1 + sum(probability * (factors[iri] - 1) for iri, probability in probabilities.items())
    return {iri: probability * factors[iri] / total for iri, probability in probabilities.items()}
