"""When two spellings count as one name."""

import re
import unicodedata

from kg.model.vocabulary import local_name

WORD = re.compile(r"[^\W_]+")
_ACCENTS = re.compile("[\u0300-\u036f]")
_SEPARATORS = re.compile(r"[\s\-\u2010-\u2015_,.;:/'’\"()\[\]]+")


def fold(text: str) -> str:
    """Without case and accents."""
    return text.lower() if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFKD", text)).casefold()


def normalise(text: str) -> str:
    """Without case, accents and punctuation. Symbols stay: C++ is not C."""
    return _SEPARATORS.sub(" ", fold(text)).strip()


def unqualified(name: str) -> str:
    """Without a closing remark in brackets, which nobody writes in a sentence: "organ (music)"."""
    return re.sub(r"\s+\([^()]*\)$", "", name)


def is_language_tag(tag: str) -> bool:
    """By BCP 47, with an ISO 639 code first: "english" is well-formed too, and names no language."""
    code, dash, _ = tag.partition("-")
    if not re.fullmatch("[A-Za-z]{2,3}", code):
        return False
    if dash:
        from pyoxigraph import Literal  # `lookup` starts without it

        try:
            Literal("", language=tag)
        except ValueError:
            return False
    return True


def checked_language_tag(tag: str) -> str:
    """In lower case, as names carry it."""
    if not is_language_tag(tag):
        raise ValueError(f"“{tag}” is no language tag. Use one like en, de or pt-BR")
    return tag.lower()


def primary_language(tag: str) -> str:
    return tag.partition("-")[0].lower()


def words_of_identifier(identifier: str) -> str:
    """`BassClarinet` and `bass_clarinet` as words."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", identifier).replace("_", " ")


def is_wordy(iri: str) -> bool:
    """Whether it ends in words, and not in a number."""
    return not any(character.isdigit() for character in local_name(iri))
