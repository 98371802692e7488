"""Words as the recogniser and the learners compare them."""

import re
from functools import lru_cache

from kg.model.names import fold

TOKEN = re.compile(r"[^\W_]+(?:['’]s\b)?")
FUNCTION_WORDS = frozenset(
    "a about all also an and any are as at be been both but by can did do each for from had has have he her his if in "
    "into is it its may no nor not of on one or other our per she so some such than that the their them then these "
    "they this those to was we were when which who will with".split()
)
# English endings, plural or singular, with the form that both come to.
_ENDINGS = [
    (re.compile(pattern + "$"), stem)
    for pattern, stem in (
        (r"(?<=\w\w)ies", "y"),
        (r"(?<=\w\w)ie", "y"),
        (r"(?<=\w[oy])s[ie]s", "se"),
        (r"(?<=ss|ch|sh|us)es?", ""),
        (r"(?<=\w[xo])es?", ""),
        (r"(?<=\w\w)ae", "a"),
        (r"(?<=lea|hal|cal|hel|hoo|wol)ves", "f"),
        (r"(?<=\w\w)(?<![sui])s", ""),
    )
]
_LAST_LETTERS = ("s", "ie", "se", "he", "xe", "oe", "ae")  # of those endings. Most words have none.
_IRREGULAR = {"teeth": "tooth", "feet": "foot", "children": "child", "men": "man", "women": "woman", "mice": "mouse"}


@lru_cache(maxsize=500_000)
def stem(word: str) -> str:
    """One form for a word's cases, accents, possessive and English plural. It need not be a word."""
    word = fold(word)
    word = word[:-2] if word.endswith(("'s", "’s")) else word
    if word in FUNCTION_WORDS:
        return word
    for ending, replacement in _ENDINGS if word.endswith(_LAST_LETTERS) else ():
        if ending.search(word):
            return ending.sub(replacement, word)
    return _IRREGULAR.get(word, word)


def stems(text: str) -> tuple[str, ...]:
    return tuple(stem(word) for word in TOKEN.findall(text))


def is_acronym(name: str) -> bool:
    return len(name) <= 10 and " " not in name and sum(map(str.isupper, name)) >= max(2, len(name) / 2)
