"""The concepts that a new label may stand for or go under, by the names that are like it."""

import re
from collections import defaultdict
from collections.abc import Iterator

from rapidfuzz.fuzz import ratio

from kg.lookup.annotation.words import FUNCTION_WORDS, stems
from kg.lookup.concepts import Concepts
from kg.model.concept import EXACT, IS_A
from kg.model.names import normalise
from kg.suggesting.templates import ARTICLES, Words, words_of

Scores = dict[str, float]
_SPELT_ALIKE = 92  # of 100
_OTHER_HEAD = 0.5  # "stipule" says less of "stipule epidermis" than "leaf epidermis" does
_SEARCHED, _GENUS_WORDS = 12, 8
# How often each kind of sign is right, roughly.
_HEAD, _GENUS, _ALIKE = 0.5, 0.6, 0.7


def namesakes(label: str, concepts: Concepts) -> Scores:
    scores: Scores = {}
    for match in concepts.search(label, limit=5):
        if _bag(label) in (
            _bag(match.matched),
            _bag(re.sub(r"\s\([^()]*\)$", "", match.matched)),
        ):  # as in "frond (narrow)"
            scores[match.iri] = 0.8
        elif ratio(normalise(match.matched), normalise(label)) >= _SPELT_ALIKE:
            scores[match.iri] = 0.3
    scores |= {match.replaced_by: 0.7 for match in concepts.retired_matches(label) if match.replaced_by}
    for name in sorted(concepts.named(label), key=lambda name: name.scope in ("label", EXACT)):
        scores[name.concept] = 0.99 if name.scope in ("label", EXACT) else 0.5
    return scores


def likely_parents(label: str, definition: str, concepts: Concepts) -> Scores:
    words, doubt = words_of(label), defaultdict[str, float](lambda: 1.0)
    opening = normalise(definition).split()[:_GENUS_WORDS]
    opening = opening[1:] if opening[:1] and opening[0] in (*ARTICLES, "any") else opening
    for weight, iris in (
        (_HEAD, _heads(words, concepts, whole=False)),
        (_GENUS, _heads(tuple(opening), concepts, whole=True)),
    ):
        for iri in iris:
            doubt[iri] *= 1 - weight / len(iris)
    votes = defaultdict[str, float](float)
    for iri, likeness in _alike(words, concepts).items():
        for parent in (parents := concepts.hierarchy.parents(iri)):
            votes[parent] += likeness**3 / len(parents)
    for parent, vote in votes.items():
        doubt[parent] *= 1 - _ALIKE * vote / (sum(votes.values()) + 0.1)
    # Of two that are both right, the lower is the parent.
    likely = [iri for iri in doubt if doubt[iri] < 0.75]
    above = {high for iri in likely for high in concepts.hierarchy.above(iri, [IS_A])}
    return {iri: (1 - left) * (0.6 if iri in above else 1) for iri, left in doubt.items()}


def _heads(words: Words, concepts: Concepts, *, whole: bool) -> list[str]:
    """What the longest name stands for that holds the head of the phrase: "cell" in "stem cell of the liver"."""
    head = _end_of_head(words)
    spans = [(start, end) for start in range(head) for end in range(head, len(words) + 1)]
    for start, end in sorted(spans, key=lambda span: span[0] - span[1])[not whole :]:
        if names := [name for name in concepts.named(" ".join(words[start:end])) if name.scope in ("label", EXACT)]:
            return sorted({name.concept for name in names})
    return []


def _end_of_head(words: Words) -> int:
    return next((at for at, word in enumerate(words) if at and word in FUNCTION_WORDS), len(words))


def _alike(words: Words, concepts: Concepts) -> Scores:
    own = _bag(" ".join(words))
    found = (match for part in dict.fromkeys(_parts(words)) for match in concepts.search(part, limit=_SEARCHED))
    head, bags = _bag(" ".join(words[: _end_of_head(words)][-1:])), {match.iri: _bag(match.matched) for match in found}
    return {
        iri: len(own & bag) / len(own | bag) * (1 if head <= bag else _OTHER_HEAD) for iri, bag in bags.items() if own
    }


def _parts(words: Words) -> Iterator[str]:
    """Its words less one, and its two ends."""
    content = [word for word in words if word not in FUNCTION_WORDS][:_GENUS_WORDS]
    parts = [*(content[:at] + content[at + 1 :] for at in range(len(content))), content[:2], content[-2:]]
    return (" ".join(part) for part in parts if part)


def _bag(text: str) -> frozenset[str]:
    return frozenset(stems(text)) - FUNCTION_WORDS.difference("a")
