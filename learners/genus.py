"""The genus of a definition: "drum" in "a small drum that has jingles"."""

import re
from collections.abc import Container
from functools import lru_cache
from typing import NamedTuple

from kg.lookup.annotation.words import FUNCTION_WORDS
from learners.names import key_of

_LEAD_IN = re.compile(
    r"^(?:(?:an?|the|any|one|each)(?: of (?:the |several |two |a ))? ?\b)?\s*"
    r"(?:(?:\w+ )?(?:kind|type|form|sort|subtype|variety|class)s? of (?:an? |the )?)?",
    re.IGNORECASE,
)
_WORD = re.compile(r"[^\s,;:.()]+|[;:.(]")
_ENDS_GENUS = FUNCTION_WORDS - {"other"} | set("where whose used made found set held worn . ; : (".split())
_ENDS_GENUS |= set("between within through along across around near behind beneath under inside above below".split())
_AFTER_A_NOUN = (".", "that", "of", "which", "whose", "who", "where", "used", "made", "found")
_PARTICIPLE, _MODIFIER = re.compile(r"\w{3,}(?:ed|ly)|\w{4,}ing"), re.compile(r"-|(?:al|ic|ous|ive|ary|ed)$")
_MOST_WORDS, _LONGEST_NAME = 30, 8


class NameInDefinition(NamedTuple):
    """A name that a definition uses."""

    key: str
    position: int  # of its first word, after "a" or "a kind of"
    is_genus: bool  # it holds the head of the opening phrase
    standing: float  # 1 for the longest name there, and less for one that lies inside that


@lru_cache(maxsize=100_000)
def _words(definition: str) -> tuple[list[str], int]:
    """With the length of the opening phrase."""
    words = _WORD.findall(_LEAD_IN.sub("", definition.strip()))[:_MOST_WORDS]
    end = next((at for at, word in enumerate(words) if at and word.lower() in _ENDS_GENUS), len(words))
    if end == len(words) or words[end] in _AFTER_A_NOUN:
        return words, end
    # A participle after a noun starts the differentia, as in "a drum played with sticks" and "a drum bearing jingles".
    follows = (
        at
        for at in range(max(end - 2, 1), end)
        if _PARTICIPLE.fullmatch(words[at]) and (at == end - 1 or not _MODIFIER.search(words[at - 1]))
    )
    return words, next(follows, end)


def genus_of(definition: str) -> str:
    """The opening noun phrase, without its article."""
    words, end = _words(definition)
    return " ".join(words[:end])


def names_in(definition: str, keys: Container[str]) -> list[NameInDefinition]:
    """Those whose keys are among these."""
    words, genus_end = _words(definition)
    content = [at for at, word in enumerate(words) if word.lower() not in _ENDS_GENUS]
    spans = [
        (start, last + 1, key)
        for number, start in enumerate(content)
        for last in content[number : number + _LONGEST_NAME]
        if (key := key_of(" ".join(words[start : last + 1]))) in keys
    ]
    return [
        NameInDefinition(
            key,
            start,
            start < genus_end <= end,
            0.4 if any(a <= start and end <= b and (a, b) != (start, end) for a, b, _ in spans) else 1.0,
        )
        for start, end, key in spans
    ]
