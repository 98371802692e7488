"""The surface features of a pair of phrases, by name, for a linear model."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from kg.lookup.annotation.abbreviations import abbreviates
from kg.lookup.annotation.words import stem
from learners.extraction.sentences.pairs import PhrasePair
from learners.extraction.sentences.patterns import core_of, follower, governor, role_sequence, tokens
from learners.extraction.sentences.word_roles import PRAISE, ROLE_NOUNS, ROLES

_ROLE_STEMS = frozenset(map(stem, ROLE_NOUNS))

_DOUBTS = {"NOT", "MAYBE"}
# "It may not harm birds such as owls" still takes owls to be birds.
_TAKEN_FOR_GRANTED = re.compile(r"(?:[,(] )?(?:SUCHAS|INCLUDING|ESPECIALLY|ALIAS|AND OTHER)(?: A| THE)?|\(")
_LONGEST_GAP = 8


class SurfaceFeatures(NamedTuple):
    """Two bags of named features, one for each SVM, and some numeric features."""

    construction: list[str]  # the grammar that joins the phrases, whatever they are
    words: list[str]
    measures: list[float]


def surface_features(pair: PhrasePair) -> SurfaceFeatures:
    before, first, between, second, after = map(tokens, pair.pieces)
    left, gap, right = role_sequence(before[-30:]), role_sequence(between), role_sequence(after[:20])
    clause = left.rpartition("; ")[2].split()
    core, lists = core_of(gap, right)
    asserted = not _TAKEN_FOR_GRANTED.fullmatch(" ".join(core))
    doubts = [
        asserted and not _DOUBTS.isdisjoint(clause),
        asserted and "?" in between + after,
        not _DOUBTS.isdisjoint(gap.split()),
        clause[-2:] == ["NOT", "-"],
    ]
    abbreviated = between == ("(",) and (
        abbreviates(pair.pieces[3], pair.pieces[1]) or abbreviates(pair.pieces[1], pair.pieces[3])
    )
    traits = {
        "abbreviation": abbreviated,
        "subject-last": pair.subject_last,
        "first-role": _is_role(first),
        "second-role": _is_role(second),
        "second-in-cue": (second[-1:] + after[:1]) in ROLES,  # "is a [symptom] of"
        "first-plural": _is_plural(first),
        "second-plural": _is_plural(second),
        "heading": pair.pieces[1].isupper() and len(pair.pieces[1]) > 6,
        "first-indefinite": clause[-1:] == ["A"],
        "first-name": pair.pieces[1][:1].isupper() and bool(before),
        "second-name": pair.pieces[3][:1].isupper(),
        "praise": not PRAISE.isdisjoint(between[-4:] + second[:1]),
        "same-head": bool(first and second) and stem(first[-1]) == stem(second[-1]),
    }
    sides = [f"left={governor(left)}", f"right={follower(right)}"]
    facts = [*sides, *lists, *(name for name, holds in traits.items() if holds)]
    # Under doubt a construction states something else, and so gives none of its usual evidence.
    construction = ["doubt"] if any(doubts) else list(_construction(core, facts))
    measures = [*doubts, *traits.values(), min(len(between), 30), min(len(core), _LONGEST_GAP), bool(lists)]
    return SurfaceFeatures(construction, list(_words(pair)), list(map(float, measures)))


def _construction(core: list[str], facts: list[str]) -> Iterator[str]:
    if len(core) > _LONGEST_GAP:
        yield "far"
        return
    whole, bare = " ".join(core), " ".join(role for role in core if role not in ("A", "THE", ",", "WHICH", "THAT"))
    bare = "restricts " * (core[:1] in (["THAT"], ["WHICH"])) + bare  # "a beam that is part of a hull" is not any beam
    yield from (f"whole {whole}", f"bare {bare}", f"length {len(core)}", *facts)
    yield from (f"whole {whole} | {fact}" for fact in facts)
    yield from (f"bare {bare} | {fact}" for fact in facts)
    yield from _ngrams("roles", ["<", *core, ">"], (1, 2))


def _words(pair: PhrasePair) -> Iterator[str]:
    before, first, between, second, after = map(_stems, pair.pieces)
    order = "backward" if pair.subject_last else "forward"
    yield from _ngrams(order, ["<", *between[:40], ">"], (1, 2, 3))
    subject, target = (second, first) if pair.subject_last else (first, second)
    for name, words in {"before": before[-2:], "after": after[:2], "between": between[:40]}.items():
        yield from (f"{name} {word}" for word in words)
    for name, words in {"subject": subject, "object": target}.items():
        yield from (f"{name} {word}" for word in words)
        yield from (feature for head in words[-1:] for feature in (f"{name} head {head}", f"{name} -{head[-3:]}"))


def _ngrams(name: str, words: list[str], sizes: tuple[int, ...]) -> Iterator[str]:
    return (" ".join([name, *words[at : at + size]]) for size in sizes for at in range(len(words) - size + 1))


@lru_cache(maxsize=4096)
def _stems(text: str) -> tuple[str, ...]:
    return tuple(map(stem, tokens(text)))


def _is_role(phrase: Sequence[str]) -> bool:
    return bool(phrase) and stem(phrase[-1]) in _ROLE_STEMS


def _is_plural(phrase: Sequence[str]) -> bool:
    return bool(phrase) and phrase[-1].endswith("s") and not phrase[-1].endswith(("ss", "is", "us"))
