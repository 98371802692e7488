"""Mappings between two ontologies. Concepts that share a name anchor the rest, and teach ABI both vocabularies."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product
from math import exp

import numpy as np
from rapidfuzz import fuzz

from kg.model.concept import Edge
from kg.progress import SILENT, Progress
from learners.alignment.structure import THEIRS, Link, Surroundings
from learners.features.index import Lexicon
from learners.features.similarity import Query
from learners.ml.arrays import with_odds
from learners.ml.encoder import Encoder
from learners.models.dataset import Rehearsal
from learners.names import key_of
from learners.ontology import Ontology
from learners.synonyms.learner import SynonymLearner
from learners.synonyms.matching import LEAST_CHANCE, best_chances

_SHARED_NAME = {2: 0.98, 1: 0.9, 0: 0.75}  # the chance, by how many of the two have the name as their label
_LEAST_KEPT = 1e-4
_OVERLAP_WEIGHT, _SPELLING_WEIGHT, _LEAST_SPELLING = 15, 15, 0.75


@dataclass(frozen=True)
class Match:
    ours: str
    theirs: str
    chance: float
    shares_name: bool
    rivals: list[tuple[str, float]]  # other concepts of theirs


def align(
    ours: Ontology, theirs: Ontology, encoder: Encoder, seed: int = 0, progress: Progress = SILENT
) -> list[Match]:
    """Each concept has one match at most."""
    named = _sharing_names(ours, theirs)
    anchors = _one_to_one(named)
    lexicon = Lexicon(_merged(ours, theirs, anchors), encoder, seed)
    rehearsal = Rehearsal.held(lexicon, encoder, seed=seed, progress=progress)
    chances = dict(named)
    if learner := rehearsal and rehearsal.synonym_learner(seed, progress):
        chances = _across(_by_meaning(ours, theirs, anchors, lexicon, learner), ours, theirs, len(anchors)) | named
    else:
        progress.warn("The two ontologies have too few synonyms for ABI to learn from. Only equal names are matched.")
    surroundings = Surroundings(ours, theirs, anchors)
    chances = surroundings.weighed(chances, surroundings.lesson(lexicon))
    chances |= {link: max(chances[link], LEAST_CHANCE) for link in named}
    rivals = defaultdict(list)
    for (own, other), chance in sorted(chances.items(), key=lambda item: -item[1]):
        rivals[own].append((other, chance))
    return [
        Match(own, other, chances[own, other], (own, other) in named, [r for r in rivals[own] if r[0] != other])
        for own, other in _one_to_one(chances).items()
    ]


def _sharing_names(ours: Ontology, theirs: Ontology) -> dict[Link, float]:
    bearers = defaultdict(list)
    for name in theirs.names:
        bearers[key_of(name.text)].append(name)
    chances: dict[Link, float] = {}
    for name in ours.names:
        for other in bearers.get(key_of(name.text), ()):
            if {name.scope, other.scope}.isdisjoint(("broad", "narrow")):
                chance, link = _SHARED_NAME[(name.scope, other.scope).count("label")], (name.concept, other.concept)
                chances[link] = max(chances.get(link, 0), chance)
    return chances


def _one_to_one(chances: Mapping[Link, float]) -> dict[str, str]:
    chosen: dict[str, str] = {}
    taken = set()
    for own, other in sorted(chances, key=lambda link: (-chances[link], link)):
        if own not in chosen and other not in taken:
            chosen[own] = other
            taken.add(other)
    return chosen


def _merged(ours: Ontology, theirs: Ontology, anchors: Mapping[str, str]) -> Ontology:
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
    return Ontology.tidied([*ours.names, *names], [*ours.edges, *edges], definitions | ours.definitions)


def _by_meaning(
    ours: Ontology, theirs: Ontology, anchors: Mapping[str, str], lexicon: Lexicon, learner: SynonymLearner
) -> dict[Link, float]:
    """ABI is asked in both directions. Anchored concepts stay among the candidates, as the rivals that they are."""
    taken = set(anchors.values())
    free_ours = {iri: iri for iri in ours.names_of if iri not in anchors}
    free_theirs = {THEIRS + iri: iri for iri in theirs.names_of if iri not in taken}

    def asked(side: Mapping[str, str]) -> dict[Link, float]:
        queries = [Query(name.text, iri) for iri in side for name in lexicon.ontology.names_of[iri]]
        return best_chances(lexicon, learner, queries, np.array([lexicon.graph.numbers[iri] for iri in side], int))

    forth, back = asked(free_ours), {(own, other): chance for (other, own), chance in asked(free_theirs).items()}
    links = [link for link in sorted(forth.keys() | back.keys()) if link[0] in free_ours and link[1] in free_theirs]
    weight = len(theirs.names_of) / (len(ours.names_of) + len(theirs.names_of))  # a choice among few says little
    both = {
        (own, free_theirs[other]): weight * forth.get((own, other), 0) + (1 - weight) * back.get((own, other), 0)
        for own, other in links
    }
    return {link: chance for link, chance in both.items() if chance >= _LEAST_KEPT}


def _across(chances: Mapping[Link, float], ours: Ontology, theirs: Ontology, anchors: int) -> dict[Link, float]:
    """ABI learns inside one ontology, where a similar name is mostly a sibling's.

    Across two it is likelier to be the same concept's, and the more so the more the two have in common.
    """
    overlap, raised = anchors / max(len(ours.names_of), len(theirs.names_of)), {}
    for (own, other), chance in chances.items():
        names = product(ours.names_of[own], theirs.names_of[other])
        spelling = max(fuzz.ratio(key_of(one.text), key_of(two.text)) for one, two in names) / 100
        odds = (1 + _OVERLAP_WEIGHT * overlap) * exp(_SPELLING_WEIGHT * max(spelling - _LEAST_SPELLING, 0))
        raised[own, other] = with_odds(chance, odds)
    return raised
