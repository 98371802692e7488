"""Matching two ontologies. Concepts that share a name are anchors, and ABI trains on both ontologies joined there."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product
from math import exp

import numpy as np
from rapidfuzz import fuzz

from kg.model.concept import Edge
from kg.progress import SILENT, Progress
from learners.alignment.structure import THEIRS, Link, StructuralSimilarity
from learners.features.index import OntologyIndex
from learners.features.similarity import TermQuery
from learners.ml.arrays import with_odds
from learners.ml.encoder import Encoder
from learners.models.dataset import PairDataset
from learners.models.training import train_synonym_learner
from learners.names import key_of
from learners.ontology import OntologyView
from learners.synonyms.learner import SynonymLearner
from learners.synonyms.matching import MIN_PROBABILITY, best_probabilities

_SHARED_NAME = {2: 0.98, 1: 0.9, 0: 0.75}  # the probability, by how many of the two have the name as their label
_MIN_KEPT = 1e-4
_OVERLAP_WEIGHT, _SPELLING_WEIGHT, _MIN_SPELLING = 15, 15, 0.75


@dataclass(frozen=True)
class ConceptMatch:
    """One of our concepts with its best counterpart in the other ontology."""

    ours: str
    theirs: str
    probability: float
    shares_name: bool
    alternatives: list[tuple[str, float]]  # other concepts of theirs


def align(
    ours: OntologyView, theirs: OntologyView, encoder: Encoder, seed: int = 0, progress: Progress = SILENT
) -> list[ConceptMatch]:
    """Each concept has one match at most."""
    named = _sharing_names(ours, theirs)
    anchors = _one_to_one(named)
    index = OntologyIndex(_merged(ours, theirs, anchors), encoder, seed)
    dataset = PairDataset.held_out(index, encoder, seed=seed, progress=progress)
    probabilities = dict(named)
    if learner := dataset and train_synonym_learner(dataset, seed, progress):
        probabilities = _adjusted(_predicted(ours, theirs, anchors, index, learner), ours, theirs, len(anchors)) | named
    else:
        progress.warn("The two ontologies have too few synonyms for ABI to learn from. Only equal names are matched.")
    structure = StructuralSimilarity(ours, theirs, anchors)
    probabilities = structure.reweighted(probabilities, structure.fit(index))
    probabilities |= {link: max(probabilities[link], MIN_PROBABILITY) for link in named}
    ranked = defaultdict(list)
    for (own, other), probability in sorted(probabilities.items(), key=lambda item: -item[1]):
        ranked[own].append((other, probability))
    return [
        ConceptMatch(
            own, other, probabilities[own, other], (own, other) in named, [r for r in ranked[own] if r[0] != other]
        )
        for own, other in _one_to_one(probabilities).items()
    ]


def _sharing_names(ours: OntologyView, theirs: OntologyView) -> dict[Link, float]:
    names_by_key = defaultdict(list)
    for name in theirs.names:
        names_by_key[key_of(name.text)].append(name)
    probabilities: dict[Link, float] = {}
    for name in ours.names:
        for other in names_by_key.get(key_of(name.text), ()):
            if {name.scope, other.scope}.isdisjoint(("broad", "narrow")):
                probability, link = (
                    _SHARED_NAME[(name.scope, other.scope).count("label")],
                    (name.concept, other.concept),
                )
                probabilities[link] = max(probabilities.get(link, 0), probability)
    return probabilities


def _one_to_one(probabilities: Mapping[Link, float]) -> dict[str, str]:
    chosen: dict[str, str] = {}
    taken = set()
    for own, other in sorted(probabilities, key=lambda link: (-probabilities[link], link)):
        if own not in chosen and other not in taken:
            chosen[own] = other
            taken.add(other)
    return chosen


def _merged(ours: OntologyView, theirs: OntologyView, anchors: Mapping[str, str]) -> OntologyView:
    """One ontology, in which two anchored concepts are one with the names of both."""
    renamed = {iri: THEIRS + iri for iri in theirs.names_of} | {other: own for own, other in anchors.items()}
    names = [
        name._replace(
            concept=renamed[name.concept],
            scope="exact" if name.scope == "label" and renamed[name.concept] in anchors else name.scope,
        )
        for name in theirs.names
    ]
    edges = [Edge(renamed[subject], relation, renamed[target]) for subject, relation, target in theirs.edges]
    definitions = {renamed[iri]: text for iri, text in theirs.definitions.items() if iri in renamed}
    return OntologyView.normalised([*ours.names, *names], [*ours.edges, *edges], definitions | ours.definitions)


def _predicted(
    ours: OntologyView, theirs: OntologyView, anchors: Mapping[str, str], index: OntologyIndex, learner: SynonymLearner
) -> dict[Link, float]:
    """ABI predicts in both directions. Anchored concepts stay among the candidates, to compete with the rest."""
    taken = set(anchors.values())
    free_ours = {iri: iri for iri in ours.names_of if iri not in anchors}
    free_theirs = {THEIRS + iri: iri for iri in theirs.names_of if iri not in taken}

    def predict(side: Mapping[str, str]) -> dict[Link, float]:
        queries = [TermQuery(name.text, iri) for iri in side for name in index.ontology.names_of[iri]]
        return best_probabilities(index, learner, queries, np.array([index.graph.numbers[iri] for iri in side], int))

    forward, backward = (
        predict(free_ours),
        {(own, other): probability for (other, own), probability in predict(free_theirs).items()},
    )
    links = [
        link for link in sorted(forward.keys() | backward.keys()) if link[0] in free_ours and link[1] in free_theirs
    ]
    weight = len(theirs.names_of) / (len(ours.names_of) + len(theirs.names_of))  # a choice among few says little
    both = {
        (own, free_theirs[other]): weight * forward.get((own, other), 0) + (1 - weight) * backward.get((own, other), 0)
        for own, other in links
    }
    return {link: probability for link, probability in both.items() if probability >= _MIN_KEPT}


def _adjusted(
    probabilities: Mapping[Link, float], ours: OntologyView, theirs: OntologyView, anchors: int
) -> dict[Link, float]:
    """ABI learns inside one ontology, where a similar name is mostly a sibling's.

    Across two it is likelier to be the same concept's, and the more so the more the two have in common.
    """
    overlap, raised = anchors / max(len(ours.names_of), len(theirs.names_of)), {}
    for (own, other), probability in probabilities.items():
        names = product(ours.names_of[own], theirs.names_of[other])
        spelling = max(fuzz.ratio(key_of(one.text), key_of(two.text)) for one, two in names) / 100
        odds = (1 + _OVERLAP_WEIGHT * overlap) * exp(_SPELLING_WEIGHT * max(spelling - _MIN_SPELLING, 0))
        raised[own, other] = with_odds(probability, odds)
    return raised
