"""Finding a name in a translation, which may inflect it or join it into a compound."""

import re

from kg.lookup.annotation.passage import has_unspaced
from kg.lookup.annotation.words import is_acronym
from kg.model.names import primary_language

_COMPOUNDING = ("af", "da", "de", "et", "fi", "hu", "is", "nb", "nl", "nn", "no", "sv")
_UMLAUTS = {"a": "ä", "o": "ö", "u": "ü"}  # which plurals take
_SHORTEST_INFLECTED = 4  # letters. A shorter name is found within too many other words.


def pattern_of_name(name: str, language: str, *, inflected: bool = False) -> re.Pattern[str]:
    """In an inflected one each word may have an ending. Where the language joins its nouns, it may be in a compound."""
    words, primary = list(map(re.escape, name.split())), primary_language(language)
    before = "" if has_unspaced(name[0]) else r"(?<![^\W\u3040-\u9fff])"
    after = "" if has_unspaced(name[-1]) else r"(?![^\W\u3040-\u9fff])"
    if is_acronym(name):
        return re.compile(before + words[0] + "s?" * inflected + after)
    if has_unspaced(name) or not inflected or len(name) < _SHORTEST_INFLECTED:
        return re.compile(before + (r"\s?" if has_unspaced(name) else " ").join(words) + after, re.IGNORECASE)
    text, ending = (r"\w{0,2} ".join(words)), r"\w{0,3}?"
    if primary == "de":
        text = re.sub("[aouAOU]", lambda vowel: f"[{vowel[0]}{_UMLAUTS[vowel[0].lower()]}]", text)
    if primary in _COMPOUNDING:
        return re.compile(f"{before}{text}|{text}(?={ending}{after})", re.IGNORECASE)
    return re.compile(before + text + ending + after, re.IGNORECASE)
