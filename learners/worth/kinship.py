"""Signals for pairs of new terms: whether one is a kind of the other, or only a variant of it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from math import log, log1p

import numpy as np

from learners.extraction.candidates import KnownNames
from learners.extraction.corpus import Corpus
from learners.extraction.introductions import has_naming_verb
from learners.features.similarity import cosines
from learners.genus import genus_of, names_in
from learners.ml.encoder import Encoder
from learners.models.prediction import can_be_kind_of
from learners.names import american_bag_of, contradicts, endings, head_of, key_of, words_of
from learners.worth.model import Case, Signals
from learners.worth.places import wording_signals

# Of a term's own signals, those that bear on it as a parent.
OF_PARENTS = (
    "introduced",
    "kinds",
    "introduced kinds",
    "genus of others",
    "with_of",
    "deictic",
    "plural",
    "on the subject",
    "share of documents",
    "heading",
    "adjectival",
    "most uses in a document",
)
_MOST_PARENTS = 4
_ALSO_CALLED = re.compile(r"[,(] ?also (?:called|known as|termed|referred to as) ")
_ALIKE = 0.9  # the cosine from which two terms may be variants, though no sentence says so


def nesting_cases(
    text: str, definitions: Sequence[str], others: Mapping[str, str], corpus: Corpus, encoder: Encoder
) -> Iterator[Case]:
    """`others` are the terms that could be its parent, by key."""
    key, suffixes = key_of(text), [ending for ending in endings(text) if ending in others]
    stated = {
        other: support.probability for other, support in corpus.broader_terms.get(key, {}).items() if other in others
    }
    genera: dict[str, Signals] = {}
    for rank, definition in enumerate(definitions):
        for name in (name for name in names_in(definition, others) if name.is_genus):
            is_whole = name.key == key_of(genus_of(definition))
            signals: Signals = {
                "genus": name.standing,
                "all of the genus": is_whole,
                "genus of a lesser draft": rank > 0,
            }
            genera.setdefault(name.key, signals | {"genus before of": f"{genus_of(definition)} of " in definition})
    for other in list(dict.fromkeys([*suffixes[:2], *genera, *sorted(stated, key=lambda k: -stated[k])]))[
        :_MOST_PARENTS
    ]:
        if can_be_kind_of(text, parent := others[other]):
            ours, theirs = encoder.encode([text, parent], "Encoding terms")
            uses = [term.count if (term := corpus.terms.get(own)) else 1 for own in (key, other)]
            signals = {
                **genera.get(other, {}),
                "ending": other in suffixes,
                "shorter ending": other in suffixes[1:],
                "stated": stated.get(other, 0),
                "stated as its genus": stated.get(other, 0) * (other in genera),
                "stated the other way": key in corpus.broader_terms.get(other, {}),
                "cosine": float(ours @ theirs),
                "cosine of an ending": float(ours @ theirs) * (other in suffixes),
                "same head": head_of(text) == head_of(parent),
                "parent of one word": len(words_of(parent)) == 1,
                "rarity of the parent": encoder.rarities([head_of(parent)])[0],
                "parent's uses": log(uses[1]),
                "parent is rarer": max(0, log(uses[0] / uses[1])),
                "parent's stated kinds": log1p(corpus.narrower_terms[other]),
            }
            yield Case(text, parent, signals)


def variant_cases(texts: Sequence[str], known: KnownNames, corpus: Corpus, encoder: Encoder) -> Iterator[Case]:
    """The worthiest terms come first. A case pairs one with a later one, or with an alias that is not known."""
    vectors, order = encoder.encode(texts, "Encoding terms"), {key_of(text): row for row, text in enumerate(texts)}
    alike = np.argwhere(np.triu(cosines(vectors, vectors) >= _ALIKE, 1))
    pairs, explicit = {(texts[one], texts[other]): "" for one, other in alike}, set()
    for row, text in enumerate(texts):
        for found, at in term.introductions if (term := corpus.terms.get(key_of(text))) else ():
            if found.alias and found.alias not in known and (other := order.get(key_of(found.alias))) != row:
                pair = (text, found.alias) if other is None else (texts[min(row, other)], texts[max(row, other)])
                pairs[pair] = corpus.quote(at).quote
                if found.is_main or _ALSO_CALLED.search(pairs[pair]):
                    explicit.add(pair)
    for (one, other), sentence in pairs.items():
        if not contradicts(one, other):
            ours, theirs = encoder.encode([one, other], "Encoding terms")
            uses = term.count if (term := corpus.terms.get(key_of(other))) else 1
            signals = wording_signals(one, other) | {
                "cosine": float(ours @ theirs),
                "alias": bool(sentence),
                "alias after or": bool(sentence) and not has_naming_verb(sentence),
                "explicit alias": (one, other) in explicit,
                "uses of an alias": log(uses) * bool(sentence),
                "spelling variant": american_bag_of(one) == american_bag_of(other)
                or "".join(words_of(one)) == "".join(words_of(other)),
            }
            yield Case(one, other, signals, sentence)
