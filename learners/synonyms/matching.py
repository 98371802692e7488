"""Applying ABI to an ontology: the concepts that phrases name, and the concepts that duplicate one another."""

from collections import defaultdict
from collections.abc import Container, Sequence
from itertools import combinations
from typing import NamedTuple

from kg.progress import SILENT, Progress
from learners.features.index import OntologyIndex
from learners.features.similarity import Similarities, TermQuery
from learners.ml.arrays import Integers, with_odds
from learners.names import key_of
from learners.ontology import SAME_MEANING
from learners.synonyms.features import synonym_pairs
from learners.synonyms.learner import SynonymLearner

MIN_PROBABILITY = 0.5
_SHARED_NAME = 0.9


class DuplicatePair(NamedTuple):
    """Two concepts of one ontology that seem to mean the same."""

    one: str
    other: str
    confidence: float
    shared_name: str | None


def best_probabilities(
    index: OntologyIndex,
    learner: SynonymLearner,
    queries: Sequence[TermQuery],
    excluded: Integers | None = None,
    progress: Progress = SILENT,
) -> dict[tuple[str, str], float]:
    """From each query's concept to its candidates, the best probability that any of its names gives."""
    probabilities: dict[tuple[str, str], float] = defaultdict(float)
    for similarities in progress.track(Similarities.in_batches(index, queries, excluded), "Comparing concepts"):
        pairs = synonym_pairs(similarities)
        for query, concepts, own in zip(
            similarities.queries, pairs.concepts, learner.predict(pairs).probabilities, strict=True
        ):
            for concept, probability in zip(concepts, own.tolist(), strict=True):
                link = query.concept or "", concept
                probabilities[link] = max(probabilities[link], probability)
    return probabilities


def concepts_named(
    index: OntologyIndex, learner: SynonymLearner, texts: Sequence[str], odds: float, progress: Progress = SILENT
) -> dict[str, str]:
    """For each text that more likely than not is a synonym of a concept, that concept.

    `odds` says how much more often than ABI's examples such texts are synonyms.
    """
    named = {}
    for similarities in (
        progress.track(Similarities.in_batches(index, list(map(TermQuery, texts))), "Linking terms") if texts else ()
    ):
        pairs = synonym_pairs(similarities)
        for query, concepts, own in zip(
            similarities.queries, pairs.concepts, learner.predict(pairs).probabilities, strict=True
        ):
            if with_odds(float(own.max()), odds) >= MIN_PROBABILITY:
                named[query.text] = concepts[own.argmax()]
    return named


def duplicates(
    index: OntologyIndex,
    learner: SynonymLearner | None,
    progress: Progress = SILENT,
    among: Container[str] | None = None,
) -> list[DuplicatePair]:
    """The likeliest first. An edge between two concepts shows that somebody has told them apart."""
    ontology = index.ontology
    queries = [TermQuery(ontology.label(iri), iri) for iri in ontology.names_of if among is None or iri in among]
    probabilities = best_probabilities(index, learner, queries, progress=progress) if learner and queries else {}
    found = {
        (one, other): DuplicatePair(one, other, (probability + probabilities.get((other, one), 0)) / 2, None)
        for (one, other), probability in probabilities.items()
        if one < other
    }
    names_by_key = defaultdict(list)
    for name in ontology.names:
        if name.scope in SAME_MEANING and (among is None or name.concept in among):
            names_by_key[key_of(name.text)].append(name)
    for first, second in (pair for names in names_by_key.values() for pair in combinations(names, 2)):
        if "label" in (first.scope, second.scope):
            link = first.concept, second.concept
            probability = max(_SHARED_NAME, found[link].confidence if link in found else 0)
            found[link] = DuplicatePair(*link, probability, first.text)
    linked = {frozenset((edge.subject, edge.object)) for edge in ontology.edges}
    likely = (d for d in found.values() if d.confidence >= MIN_PROBABILITY and frozenset(d[:2]) not in linked)
    return sorted(likely, key=lambda duplicate: (-duplicate.confidence, duplicate))
