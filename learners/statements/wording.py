"""A pair's wording, as named features that a linear model can weigh."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from kg.lookup.words import stem
from learners.statements.english import PRAISE, ROLE_NOUNS, ROLES
from learners.statements.pair import Pair
from learners.terms.abbreviations import abbreviates

_TOKEN = re.compile(r"e\.g\.?|i\.e\.?|a\.k\.a\.|and/or|n't|\w+(?=n't)|'s\b|\d[\d.,]*\d|\w+(?:-\w+)*|\S")
_PLAIN = str.maketrans("’[]–—", "'()--", '"“”‘`')
_LONGEST_EXPRESSION = max(map(len, ROLES))
_FIRST_WORDS = {words[0] for words in ROLES}
_ROLE_STEMS = frozenset(map(stem, ROLE_NOUNS))

# These match outlines: a role or a sign for each word, W for a word without one, and a space after each.
_ITEM = r"(?:(?:A|THE) )?(?:Q )*(?:W |ED (?=W )){0,3}W "
_ASIDE = re.compile(r"\( [^()]*\) ")
_REST_OF_LIST = re.compile(rf"(?:, {_ITEM})*(?:, )?AND {_ITEM}|(?:, {_ITEM})+(?=(?:, )?AND (?:Q )?OTHER )")
_START_OF_LIST = re.compile(
    rf"(?<!\S)(?:{_ITEM}(?:(?:OF|AND) {_ITEM})?, ){{0,12}}"
    rf"(?:{_ITEM}(?:, |AND )|(?<=, )AND |(?<=, ))(?=(?:A |THE )?(?:Q )*$)"
)
_LIST_GOES_ON = re.compile(r"(?:, (?:W |Q |ED |A |THE |OF |IN )+)*(?:(?:, )?AND |\) |$)")
_OPENS_LIST = re.compile(
    r"(?:\b(?:SUCHAS|AS|ESPECIALLY|MAINLY|INCLUD\w+|LIKE|CONSISTS|CONTAINS|HAS|CAUSES|CAUSED|DUETO|LINKED|PARTOF|"
    r"ALIAS|ARE|IE)|[:(-]) $"
)
_INSERTION = re.compile(r", (?:[^,]+ ), (?=IS |ARE |WAS |CAUSES |CONSISTS )")
_DEFINITION = re.compile(r"(?:[:.-] |IS )?A (?:\S+ )+?(?:THAT|WHICH|AND) (?=(?:IS |FORMS )?(?:A )?PARTOF )")
_MODIFIERS = re.compile(  # "is a mild, yellow [cheese]"
    r"(?P<kept>(?:\bIS|[,:]|AMONG) (?:A|THE) |\bARE )(?:(?:Q|W|ED) (?:, |AND )?){0,2}(?:Q ,|W ,|Q|W|ED) (?=$|\w+OF )"
)
_OPENING = re.compile(r"(?:(?:A|THE|Q|NUM) )*$")
_IDLE_COMMA = re.compile(r"(?:(?<=SUCHAS )|(?<=ESPECIALLY )|(?<=\bIE )), ")
_RUN = re.compile(r"(?:W ){2,}")
_DOUBTS = {"NOT", "MAYBE"}
# "It may not harm birds such as owls" still takes owls to be birds.
_TAKEN_FOR_GRANTED = re.compile(r"(?:[,(] )?(?:SUCHAS|INCLUDING|ESPECIALLY|ALIAS|AND OTHER)(?: A| THE)?|\(")
_LONGEST_GAP, _LONGEST_LIST = 8, 200


class Wording(NamedTuple):
    construction: list[str]  # the grammar that joins the phrases, whatever they are
    words: list[str]
    measures: list[float]


def describe(pair: Pair) -> Wording:
    before, first, between, second, after = map(_tokens, pair.pieces)
    left, gap, right = _outline(before[-30:]), _outline(between), _outline(after[:20])
    clause = left.rpartition("; ")[2].split()
    core, lists = _core(gap, right)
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
    sides = [f"left={_governor(left)}", f"right={_follower(right)}"]
    facts = [*sides, *lists, *(name for name, holds in traits.items() if holds)]
    # Under doubt a construction states something else, and so gives none of its usual evidence.
    construction = ["doubt"] if any(doubts) else list(_construction(core, facts))
    measures = [*doubts, *traits.values(), min(len(between), 30), min(len(core), _LONGEST_GAP), bool(lists)]
    return Wording(construction, list(_words(pair)), list(map(float, measures)))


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


def _words(pair: Pair) -> Iterator[str]:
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


def _core(gap: str, right: str) -> tuple[list[str], list[str]]:
    """What joins the phrases, without asides and the other members of their lists, and which of those it had."""
    gap, dropped = _ASIDE.sub("", gap).removeprefix(") "), []
    for name, pattern in (("list", _REST_OF_LIST), ("insertion", _INSERTION), ("definition", _DEFINITION)):
        if (match := pattern.match(gap)) and not _OPENING.match(gap[match.end() :].removeprefix(", ")):
            gap = gap[match.end() :]
            dropped.append(f"after-{name}")
    if len(gap) < _LONGEST_LIST and (match := _START_OF_LIST.search(gap)) and match[0]:
        closed = "AND" in match[0] or _LIST_GOES_ON.match(_ASIDE.sub("", right))
        if closed and _OPENS_LIST.search(gap, 0, match.start()):
            gap = gap[: match.start()]
            dropped.append("later-member")
    return _RUN.sub("W ", _MODIFIERS.sub(r"\g<kept>", gap).replace("Q ", "")).split(), dropped


def _governor(left: str) -> str:
    """What stands before the first phrase, or before the list that it is in."""
    listed = match[0] if (match := _START_OF_LIST.search(left)) else ""
    word = (_OPENING.sub("", left[: match.start()] if match and listed else left).split() or ["."])[-1]
    if "AND" not in listed and listed and word in ("IN", "TO", "WITH"):
        return "start"  # "In winter, …"
    return ("start" if word in (":", ".", ";", "THAT", "BUT", ",") else word) + (" list" if listed else "")


def _follower(right: str) -> str:
    word = (right.split() or ["."])[0]
    return "end" if word in ".;)" else word


@lru_cache(maxsize=4096)
def _tokens(text: str) -> tuple[str, ...]:
    return tuple(_TOKEN.findall(text.lower().translate(_PLAIN).replace("--", " - ").replace("''", "")))


@lru_cache(maxsize=4096)
def _stems(text: str) -> tuple[str, ...]:
    return tuple(map(stem, _tokens(text)))


@lru_cache(maxsize=4096)
def _outline(words: tuple[str, ...]) -> str:
    roles, at = [], 0
    while at < len(words):
        sizes = range(min(_LONGEST_EXPRESSION, len(words) - at), 0, -1) if words[at] in _FIRST_WORDS else ()
        size = next((size for size in sizes if words[at : at + size] in ROLES), 0)
        roles.append(ROLES[words[at : at + size]] if size else _shape(words[at]))
        at += size or 1
    return _IDLE_COMMA.sub("", "".join(f"{role} " for role in roles if role))


def _shape(word: str) -> str:
    if word[0].isdigit():
        return "NUM"
    if not word[0].isalpha():
        return word
    if len(word) > 5 and word.endswith("ly") and not word.endswith(("ply", "aly", "mily", "mbly", "fly")):
        return ""
    return "ED" if len(word) > 4 and word.endswith("ed") and not word.endswith("eed") else "W"


def _is_role(phrase: Sequence[str]) -> bool:
    return bool(phrase) and stem(phrase[-1]) in _ROLE_STEMS


def _is_plural(phrase: Sequence[str]) -> bool:
    return bool(phrase) and phrase[-1].endswith("s") and not phrase[-1].endswith(("ss", "is", "us"))
