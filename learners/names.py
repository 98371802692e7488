"""Comparing names by their words: normalised keys, head words, spelling variants and antonyms."""

import re
from functools import lru_cache

from kg.lookup.annotation.words import TOKEN, stems

_MARKS = re.compile(r"(?<=\w[ -])(?:A\b|a$)|(?<=\w)[+#]+(?!\w)|(?<=\w-)to-\w+")
_SKIPPED_WORDS = frozenset(("a", "an", "the", "of", "in", "to"))
_PREPOSITION = re.compile(r"\s(?:of|in|to|with|for|on|at|from|by|due)\s.*|,.*", re.IGNORECASE)
_BRITISH_SPELLINGS = [
    (re.compile(british), american)
    for british, american in (
        (r"[ao]e(?=\w{3})", "e"),
        (r"(?<=\w{3})our", "or"),
        (r"(?<=\w{3}[iy])s(?=e|ation|ing)", "z"),
        (r"(?<=\w{2}[bt])re$", "er"),
        (r"(?<=\w{3}e)ll(?=ed|ing|er)", "l"),
        (r"(?<=\w{3})ogue$", "og"),
        (r"sulph", "sulf"),
    )
]
_CLASSICAL = [
    pair.split("/") for pair in "i/us a/um a/on ina/en ices/ex ices/ix ata/a era/us ora/us es/is nges/nx".split()
]
_NEGATED = re.compile(r"\b(?:non[\s\-\u2010-\u2013]?|(?:not|no|without) )(\w{3,})", re.IGNORECASE)
_NEGATING_PREFIXES = ("un", "in", "im", "ir", "dis", "a", "anti")
_OPPOSITE_PREFIXES = "hyper/hypo macro/micro pre/post intra/extra intra/inter endo/exo over/under sub/super uni/bi"
_OPPOSITE_WORDS = (
    "left/right upper/lower inner/outer high/low increased/decreased increased/reduced male/female long/short "
    "large/small early/late positive/negative internal/external anterior/posterior proximal/distal major/minor "
    "dorsal/ventral superior/inferior primary/secondary input/output import/export north/south east/west open/closed "
    "horizontal/vertical public/private wide/narrow thick/thin gain/loss maximum/minimum forward/backward"
)
_PREFIX_PAIRS = [pair.split("/") for pair in _OPPOSITE_PREFIXES.split()]
_PREFIX_PAIRS += [["", prefix] for prefix in _NEGATING_PREFIXES]
_WORD_PAIRS = [pair.split("/") for pair in _OPPOSITE_WORDS.split()]


@lru_cache(maxsize=200_000)
def words_of(text: str) -> tuple[str, ...]:
    """Without small words, but with what tells "type A" from "type", "C++" from "C", and one direction from another."""
    words = [word for word in stems(text) if word not in _SKIPPED_WORDS]
    return tuple(dict.fromkeys([*words, *(mark.lower() for mark in _MARKS.findall(text) if words)]))


def bag_of(text: str) -> frozenset[str]:
    """Equal for the inflected and reordered forms of a name."""
    return frozenset(words_of(text))


@lru_cache(maxsize=200_000)
def key_of(text: str) -> str:
    return " ".join(sorted(words_of(text)))


@lru_cache(maxsize=200_000)
def head_of(text: str) -> str:
    """The word that says what a name is: "lid" in "piano lid" and in "lid of a piano"."""
    words = [word for word in stems(_PREPOSITION.sub("", text)) if word in words_of(text)]
    return (words or words_of(text) or ("",))[-1]


@lru_cache(maxsize=200_000)
def head_and_modifier(text: str) -> tuple[str, str]:
    """Its head and its first other word, as they are spelt. A hyphen stands for none."""
    tokens = [token for token in TOKEN.findall(text.lower()) if words_of(token)]
    head = next((token for token in tokens if words_of(token)[0] == head_of(text)), text)
    return head, next((token for token in tokens if token != head), "-")


def classical_singulars(text: str) -> list[str]:
    """What it would be if its head were a Latin or Greek plural: "ganglion" and "ganglium" for "ganglia"."""
    head = head_and_modifier(text)[0]
    singulars = [
        head.removesuffix(end) + own for end, own in _CLASSICAL if head.endswith(end) and len(head) > len(end) + 2
    ]
    return [
        re.sub(rf"(?<=\b{re.escape(head[0])}){re.escape(head[1:])}\b", one[1:], text, count=1, flags=re.IGNORECASE)
        for one in singulars
    ]


def endings(text: str) -> list[str]:
    """The keys of the shorter names that it is a kind of by its wording, the longest first."""
    if (head_of(text),) != words_of(text)[-1:]:
        return []
    words = text.split()  # "semi-skimmed milk" is milk, but no skimmed milk
    return [key_of(" ".join(words[cut:])) for cut in range(1, len(words))]


@lru_cache(maxsize=200_000)
def _american_word(word: str) -> str:
    for british, american in _BRITISH_SPELLINGS:
        word = british.sub(american, word)
    return word


def american_bag_of(text: str) -> frozenset[str]:
    """Equal for the British and American spellings of a name."""
    return frozenset(map(_american_word, words_of(text)))


@lru_cache(maxsize=200_000)
def _opposites(word: str) -> frozenset[str]:
    found = {other for pair in _WORD_PAIRS for own, other in (pair, pair[::-1]) if own == word}
    for pair in _PREFIX_PAIRS:
        for own, other in (pair, pair[::-1]):
            if word.startswith(own) and len(word) - len(own) >= 5:
                found.add(other + word.removeprefix(own))
    return frozenset(found)


@lru_cache(maxsize=200_000)
def _sides(name: str) -> tuple[frozenset[str], frozenset[str]]:
    """The words that a name affirms, and those that it denies."""
    negated = bag_of(" ".join(_NEGATED.findall(name)))
    return bag_of(name) - negated, negated


def contradicts(one: str, other: str) -> bool:
    """As "non-metal" does "metal", and "left hand" does "right hand"."""
    (affirmed, denied), (other_affirmed, other_denied) = _sides(one), _sides(other)
    extra, lacking = affirmed - other_affirmed, other_affirmed - affirmed
    return bool(denied & lacking or other_denied & extra) or any(_opposites(word) & lacking for word in extra)
