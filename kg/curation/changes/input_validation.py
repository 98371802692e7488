"""Names and texts as curators type them."""

import unicodedata

from kg.errors import InputError
from kg.model.names import WORD

MAX_NAME_CHARACTERS = 500
MAX_TEXT_CHARACTERS = 10_000


def checked_name(typed: str, what: str) -> str:
    """`what` starts the message, as in "A synonym"."""
    name = " ".join(typed.split())
    if not WORD.search(name) or _has_controls(name):
        raise InputError(f"{what} needs a letter or digit, and no control characters.")
    if len(name) > MAX_NAME_CHARACTERS:
        raise InputError(f"{what} may have at most {MAX_NAME_CHARACTERS} characters.")
    return name


def checked_text(typed: str, what: str) -> str:
    """It may have several lines."""
    lines = [" ".join(line.split()) for line in typed.strip().splitlines()]
    if not lines or any(map(_has_controls, lines)):
        raise InputError(f"{what} needs some text, and no control characters.")
    if len(text := "\n".join(lines)) > MAX_TEXT_CHARACTERS:
        raise InputError(f"{what} may have at most {MAX_TEXT_CHARACTERS:,} characters.")
    return text


def _has_controls(text: str) -> bool:
    return any(unicodedata.category(character) in ("Cc", "Cs", "Cn") for character in text)
