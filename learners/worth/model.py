"""The shipped model: for each question about a proposal, a logistic regression on named signals."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from math import log
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import expit

WEIGHTS = Path(__file__).with_name("weights.json")
Signals = dict[str, float]
# What a right proposal is worth to a curator, beside a key term's 1. They set the order of the queue, and are a choice.
MINOR = 0.3  # a term that follows from its words
UNDEFINED, UNINTRODUCED = 0.8, 0.6  # one that comes without a definition, or that no author even introduces
# The powers to which a place's probability and all the above count. In a thesaurus a better broader term is mostly one
# key away. In an ontology, a term without a sure parent is mostly out of scope, and a false parent misleads reasoners.
IN_A_THESAURUS, IN_AN_ONTOLOGY = (0.6, 1.0), (1.5, 0.5)
SYNONYM_IN_AN_ONTOLOGY = 0.67
LESSER = 0.85  # an association, or a definition for a concept that has done without


class Question(StrEnum):
    """What the model answers."""

    PHRASE = "phrase"  # Is it a term, by how the documents use it? This is the cheap first sieve.
    TERM = "term"  # The same, by its embedding too.
    TERM_BY_NAMES = "term, by the names"  # The same, by the names of an ontology too.
    KEY = "key"  # If it is a term, would a glossary of the field have it?
    SCOPE = "scope"  # If it is a term, does it belong in this ontology?
    NEW = "new"  # If it does, is it more than another name of a concept?
    ACCEPTED = "accepted"  # Is a term's proposal good as it stands, given its place in the order of worth?
    PARENT = "parent"  # Is this concept a good parent for it?
    PARENT_BY_WORDING = "parent by wording"  # The same, where Re-DDBN could not be trained.
    NESTING = "nesting"  # Is it a kind of this other new term?
    SYNONYM = "synonym"  # Does it mean the same as this concept?
    SYNONYM_BY_WORDING = "synonym by wording"  # The same, where ABI could not be trained.
    VARIANT = "variant"  # Does it mean the same as this other new term?
    ABBREVIATION = "abbreviation"  # Is it an established short form of this concept?
    DEFINITION = "definition"  # Is this draft a true and usable definition?
    EDGE = "edge"  # Does this relation hold?
    ASSOCIATION = "association"  # Would a cataloguer link these two as related?


class Case(NamedTuple):
    """One thing to ask about. Its names identify it among the verdicts that the model is trained on."""

    subject: str
    object: str
    signals: Signals
    context: str = ""  # what a labeller needs to see


@dataclass(frozen=True)
class WorthModel:
    """For each question, a bias, and for each signal its weight and the range that it had in training."""

    weights: Mapping[str, Mapping[str, Sequence[float]]]

    @classmethod
    def load(cls, path: Path = WEIGHTS) -> "WorthModel":
        return cls(json.loads(path.read_text("utf-8")))

    def probabilities(self, question: Question, cases: Sequence[Case]) -> list[float]:
        """A signal that a case lacks is 0. One outside its range counts as at its end, so no odd field runs away."""
        own = self.weights[question]
        weights, lows, highs = np.array(list(own.values())).T
        rows = np.array([[signals.get(name, 0.0) for name in own] for _, _, signals, _ in cases], float)
        return list(map(float, expit(rows.reshape(-1, len(own)).clip(lows, highs) @ weights)))


def log_odds(probability: float, least: float = 0.002) -> float:
    held = min(max(probability, least), 1 - least)
    return log(held / (1 - held))
