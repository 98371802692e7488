"""Greek letters as symbols, which texts write either as letters or by their names."""

import re

from kg.model.names import fold

_NAMES = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma tau upsilon"
LETTER_NAMES = dict(zip("αβγδεζηθικλμνξοπρστυφχψω", f"{_NAMES} phi chi psi omega".split(), strict=True))
LETTER_NAMES |= {"ς": "sigma", "ϐ": "beta", "ϵ": "epsilon", "ϑ": "theta", "ϰ": "kappa", "ϕ": "phi", "µ": "mu"}
_LETTERS = re.compile(f"[{''.join(LETTER_NAMES)}]")
_GREEK_WORD = re.compile(f"{_LETTERS.pattern}{{3}}")
# As in "tnfalpha", "kappab" and "beta2". No ordinary word has a name in such a place.
_JOINED_NAME = re.compile(
    r"\b([a-z0-9]{0,4}[b-df-hj-np-tv-z0-9]|i(?=kappa))?(alpha|beta|gamma|delta|epsilon|kappa)(b|r{0,2}i{0,3}(?<!ai)|\d\w*)\b"
)


def with_letter_names(word: str) -> str:
    """A word such as "κB" as "kappaB"."""
    if word.isascii() or _GREEK_WORD.search(fold(word)):
        return word
    return "".join(LETTER_NAMES.get(letter.lower(), letter) for letter in word)


def spelt_out(key: str) -> str:
    """A text in lower case, with each letter or name of a letter as a word of its own. Greek itself stays as it is."""
    if not key.isascii() and not _GREEK_WORD.search(key):
        key = _LETTERS.sub(lambda letter: f" {LETTER_NAMES[letter[0]]} ", key)
    elif not any(name in key for name in ("alpha", "beta", "gamma", "delta", "epsilon", "kappa")):
        return key
    return " ".join(_JOINED_NAME.sub(r"\1 \2 \3", key).split())


def is_short_greek(key: str) -> bool:
    """It may be symbols, or the start of a Greek word."""
    return bool(re.fullmatch(f"{_LETTERS.pattern}{{1,2}}", key))
