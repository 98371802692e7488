"""Lexico-syntactic patterns: a stretch of a sentence as its words' roles. "are often caused by" is "ARE DUETO "."""

import re
from functools import lru_cache

from learners.extraction.sentences.word_roles import ROLES

_TOKEN = re.compile(r"e\.g\.?|i\.e\.?|a\.k\.a\.|and/or|n't|\w+(?=n't)|'s\b|\d[\d.,]*\d|\w+(?:-\w+)*|\S")
_PLAIN = str.maketrans("’[]–—", "'()--", '"“”‘`')
_LONGEST_EXPRESSION = max(map(len, ROLES))
_FIRST_WORDS = {words[0] for words in ROLES}
_LONGEST_LIST = 200

# These match role sequences: a role or a mark for each word, W for a word without one, and a space after each.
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


def core_of(gap: str, right: str) -> tuple[list[str], list[str]]:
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


def governor(left: str) -> str:
    """What stands before the first phrase, or before the list that it is in."""
    listed = match[0] if (match := _START_OF_LIST.search(left)) else ""
    word = (_OPENING.sub("", left[: match.start()] if match and listed else left).split() or ["."])[-1]
    if "AND" not in listed and listed and word in ("IN", "TO", "WITH"):
        return "start"  # "In winter, …"
    return ("start" if word in (":", ".", ";", "THAT", "BUT", ",") else word) + (" list" if listed else "")


def follower(right: str) -> str:
    word = (right.split() or ["."])[0]
    return "end" if word in ".;)" else word


@lru_cache(maxsize=4096)
def tokens(text: str) -> tuple[str, ...]:
    return tuple(_TOKEN.findall(text.lower().translate(_PLAIN).replace("--", " - ").replace("''", "")))


@lru_cache(maxsize=4096)
def role_sequence(words: tuple[str, ...]) -> str:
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
