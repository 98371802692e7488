"""English wording that rules out a likeness, however close two names look."""

import re
from functools import lru_cache

from learners.knowledge.ontology import bag_of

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
