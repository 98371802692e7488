"""British and American spellings of one name."""

import re
from functools import lru_cache

from learners.knowledge.ontology import SAME_MEANING, Ontology, words_of

_VARIANTS = [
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


@lru_cache(maxsize=200_000)
def _american_word(word: str) -> str:
    for british, american in _VARIANTS:
        word = british.sub(american, word)
    return word


def _american(text: str) -> frozenset[str]:
    return frozenset(map(_american_word, words_of(text)))


class Spellings:
    def __init__(self, ontology: Ontology) -> None:
        self._owners = {_american(n.text): n.concept for n in reversed(ontology.names) if n.scope in SAME_MEANING}

    def concept_named(self, text: str) -> str | None:
        return self._owners.get(_american(text))
