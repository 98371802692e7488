"""What ABI sees of a term and a concept."""

from collections.abc import Iterable

import numpy as np
from rapidfuzz import fuzz

from kg.lookup.words import is_acronym
from kg.model.concept import IS_A
from learners.encoder import Floats
from learners.lexicon import Bag, Lexicon, Neighbourhood, top
from learners.substitutions import EFFECTS, Substitutions
from learners.terms.abbreviations import abbreviates

_BY_MEANING = 6
_BY_SPELLING = 3
_NEGATIONS = {"non", "no", "not", "without"}


def candidates(lexicon: Lexicon, near: Neighbourhood) -> list[int]:
    spelt_alike = [
        lexicon.owners[name] for name in top(near.name_spelling, _BY_SPELLING) if near.name_spelling[name] > 0
    ]
    return list(dict.fromkeys([*near.nearest[:_BY_MEANING], *spelt_alike]))


def rows(lexicon: Lexicon, substitutions: Substitutions, near: Neighbourhood, concepts: Iterable[int]) -> Floats:
    return np.array([_row(lexicon, substitutions, near, concept) for concept in concepts], np.float32)


def _row(lexicon: Lexicon, substitutions: Substitutions, near: Neighbourhood, concept: int) -> list[float]:
    query = near.query
    names = [name for name in lexicon.names_of(concept) if name != query.hidden_name]
    meanings = near.name_meaning[names].tolist()
    rival = next((float(near.meaning[other]) for other in near.nearest if other != concept), 0.0)
    closest = max(names, key=lambda name: (_overlap(near.bag, lexicon.bags[name]), near.name_meaning[name]))
    bag = lexicon.bags[closest]
    extra, lacking = near.bag - bag, bag - near.bag
    own_words = frozenset().union(*(lexicon.bags[name] for name in names))
    # A hidden name's own concept must not vouch for it. The candidate is left out too, in use as in training.
    leaving_out = (
        query.hidden_concepts | {concept} | ({lexicon.owners[query.hidden_name]} if query.hidden_name >= 0 else set())
    )
    effects = [substitutions.effects(near.bag, lexicon.bags[name], leaving_out) for name in names]
    return [
        max(meanings),
        sum(meanings) / len(meanings),
        max(meanings) - rival,
        near.name_spelling[names].max(),
        np.log(len(names)),
        _overlap(near.bag, bag),
        len(near.bag & own_words) / max(len(near.bag), 1),
        near.bag == bag,
        bool(extra) and not lacking,
        bool(lacking) and not extra,
        fuzz.ratio("".join(sorted(extra)), "".join(sorted(lacking))) / 100,
        max(fuzz.ratio("".join(near.words), "".join(lexicon.words[name])) for name in names) / 100,
        any(word in _NEGATIONS or len(word) == 1 or not word.isalpha() for word in extra | lacking),
        is_acronym(query.text),
        is_acronym(query.text) and any(abbreviates(query.text, lexicon.texts[name]) for name in names),
        min(len(near.bag), 6),
        max(effect[0] for effect in effects),
        *effects[names.index(closest)],
        # Whether the term looks like the concept's parent.
        substitutions.effects(bag, near.bag, leaving_out)[EFFECTS.index(IS_A)],
    ]


def _overlap(one: Bag, other: Bag) -> float:
    return len(one & other) / len(one | other)
