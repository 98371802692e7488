"""Concepts that ABI takes for one another."""

from collections import defaultdict
from collections.abc import Container, Sequence
from itertools import combinations
from typing import NamedTuple

from kg.progress import SILENT, Progress
from learners.features.index import Lexicon
from learners.features.similarity import Nearness, Query
from learners.ml.arrays import Integers, with_odds
from learners.names import key_of
from learners.ontology import SAME_MEANING
from learners.synonyms.features import synonym_pairs
from learners.synonyms.learner import SynonymLearner

LEAST_CHANCE = 0.5
_SHARED_NAME = 0.9


class Duplicate(NamedTuple):
    one: str
    other: str
    confidence: float
    shared_name: str | None


def best_chances(
    lexicon: Lexicon,
    learner: SynonymLearner,
    queries: Sequence[Query],
    barred: Integers | None = None,
    progress: Progress = SILENT,
) -> dict[tuple[str, str], float]:
    """From each query's concept to its candidates, the best chance that any of its names gives."""
    chances: dict[tuple[str, str], float] = defaultdict(float)
    for near in progress.track(Nearness.in_batches(lexicon, queries, barred), "Comparing concepts"):
        pairs = synonym_pairs(near)
        for query, concepts, own in zip(near.queries, pairs.concepts, learner.judge(pairs).chances, strict=True):
            for concept, chance in zip(concepts, own.tolist(), strict=True):
                link = query.concept or "", concept
                chances[link] = max(chances[link], chance)
    return chances


def concepts_named(
    lexicon: Lexicon, learner: SynonymLearner, texts: Sequence[str], odds: float, progress: Progress = SILENT
) -> dict[str, str]:
    """For each text that more likely than not is a synonym of a concept, that concept.

    `odds` says how much more often than ABI's examples such texts are synonyms.
    """
    named = {}
    for near in progress.track(Nearness.in_batches(lexicon, list(map(Query, texts))), "Linking terms") if texts else ():
        pairs = synonym_pairs(near)
        for query, concepts, own in zip(near.queries, pairs.concepts, learner.judge(pairs).chances, strict=True):
            if with_odds(float(own.max()), odds) >= LEAST_CHANCE:
                named[query.text] = concepts[own.argmax()]
    return named


def duplicates(
    lexicon: Lexicon, learner: SynonymLearner | None, progress: Progress = SILENT, among: Container[str] | None = None
) -> list[Duplicate]:
    """The likeliest first. An edge between two concepts shows that somebody has told them apart."""
    ontology = lexicon.ontology
    queries = [Query(ontology.label(iri), iri) for iri in ontology.names_of if among is None or iri in among]
    chances = best_chances(lexicon, learner, queries, progress=progress) if learner and queries else {}
    found = {
        (one, other): Duplicate(one, other, (chance + chances.get((other, one), 0)) / 2, None)
        for (one, other), chance in chances.items()
        if one < other
    }
    bearers = defaultdict(list)
    for name in ontology.names:
        if name.scope in SAME_MEANING and (among is None or name.concept in among):
            bearers[key_of(name.text)].append(name)
    for first, second in (pair for names in bearers.values() for pair in combinations(names, 2)):
        if "label" in (first.scope, second.scope):
            link = first.concept, second.concept
            chance = max(_SHARED_NAME, found[link].confidence if link in found else 0)
            found[link] = Duplicate(*link, chance, first.text)
    linked = {frozenset((edge.subject, edge.object)) for edge in ontology.edges}
    likely = (d for d in found.values() if d.confidence >= LEAST_CHANCE and frozenset(d[:2]) not in linked)
    return sorted(likely, key=lambda duplicate: (-duplicate.confidence, duplicate))
