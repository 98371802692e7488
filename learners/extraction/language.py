"""Telling which of two languages a text is in."""

import re
from contextlib import suppress

import spacy

_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+")  # Chinese and Japanese have no spaces
_OPENING = 20_000  # characters


def is_likelier_in(language: str, other: str, text: str) -> bool:
    """Whether it has more of the first language's stop words than of the other's."""
    words = _WORD.findall(text[:_OPENING].lower())
    return sum(map(_stop_words(language).__contains__, words)) > sum(map(_stop_words(other).__contains__, words))


def _stop_words(language: str) -> set[str]:
    with suppress(ImportError):
        return spacy.util.get_lang_class(language).Defaults.stop_words
    return set()
