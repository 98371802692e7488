"""Both networks' opinion on a term, with what sentences state about it weighed in."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from math import exp, log
from typing import NamedTuple

import numpy as np

from kg.model.concept import EXACT, IS_A, PART_OF, RELATED_TO, SYNONYM
from learners.arrays import Floats, logit
from learners.knowledge.graph import Graph
from learners.knowledge.ontology import RELATIONS, broadly
from learners.knowledge.pairs import Pairs
from learners.relations.learner import Relatedness, RelationLearner
from learners.synonyms.learner import Sameness, SynonymLearner
from learners.terms.corpus import Links

Chances = dict[str, float]  # by concept
_OF_SYNONYM = ("frozen meaning", "same head", "share extra", "share lacking", "same share, of term", "defining words")
_OF_PARENT = (
    "frozen meaning",
    "same head",
    "none lacking",
    "is-a peers' head",
    "is-a peer spelling",
    "children's words",
)
SIGNS = 5 + len(_OF_SYNONYM) + len(_OF_PARENT)
_LEAST_KEPT = 0.002
_FLOOR = 0.02  # so that a plain statement gets through when the network has seen nothing like it


@dataclass(frozen=True)
class Placement:
    """The chances of RELATIONS suppose that the term is a concept of its own."""

    chances: dict[str, Chances]  # for SYNONYM and each of RELATIONS
    known: float = 0.0  # that it names a concept that exists
    scopes: Mapping[str, str] | None = None
    nearest: str = ""  # in meaning
    signs: Floats = field(default_factory=lambda: np.zeros(SIGNS, np.float32))  # of how well its best reading fits

    def ranked(self, relation: str) -> list[tuple[str, float]]:
        return sorted(self.chances[relation].items(), key=lambda item: (-item[1], item[0]))

    def scope(self, concept: str) -> str:
        return (self.scopes or {}).get(concept, EXACT)


def placements(
    relation_pairs: Pairs, synonym_pairs: Pairs, relations: RelationLearner | None, synonyms: SynonymLearner | None
) -> Iterator[Placement]:
    related = relations.judge(relation_pairs) if relations else None
    same = synonyms.judge(synonym_pairs) if synonyms else None
    signs = _signs(synonym_pairs, same, related)
    for row, candidates in enumerate(synonym_pairs.concepts):
        chances = {
            relation: _kept(related.pairs.concepts[row], related.chances[row, :, column]) if related else {}
            for column, relation in enumerate(RELATIONS)
        }
        chances[SYNONYM] = _kept(candidates, same.chances[row]) if same else {}
        scopes = dict(zip(candidates, same.scopes[row].tolist(), strict=True)) if same else None
        yield Placement(chances, float(same.known[row]) if same else 0.0, scopes, candidates[0], signs[row])


def _signs(synonym_pairs: Pairs, same: Sameness | None, related: Relatedness | None) -> Floats:
    """The first is how near the nearest concept lies, the second the chance of the best reading."""
    rows, nothing = np.arange(len(synonym_pairs)), np.zeros((len(synonym_pairs), 1), np.float32)
    known = same.known if same else nothing[:, 0]
    as_synonym = same.chances if same else nothing
    as_child = related.chances[..., RELATIONS.index(IS_A)] * (1 - known[:, None]) if related else nothing
    is_synonym, chance = as_synonym.max(1) > as_child.max(1), np.maximum(as_synonym.max(1), as_child.max(1))
    signs = [synonym_pairs.feature("meaning").max(1) - 0.7, chance, logit(chance, 0.01), logit(known, 0.01), is_synonym]
    signs += [synonym_pairs.feature(name)[rows, as_synonym.argmax(1)] * is_synonym for name in _OF_SYNONYM]
    signs += [
        related.pairs.feature(name)[rows, as_child.argmax(1)] * ~is_synonym if related else nothing[:, 0]
        for name in _OF_PARENT
    ]
    return np.column_stack(signs).astype(np.float32)


def _kept(concepts: np.ndarray, chances: np.ndarray) -> Chances:
    return {iri: chance for iri, chance in zip(concepts, chances.tolist(), strict=True) if chance >= _LEAST_KEPT}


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
