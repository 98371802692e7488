"""Abbreviations that a text defines in brackets: "low-frequency oscillator (LFO)"."""

import re

from kg.lookup.words import TOKEN

BRACKETED = re.compile(r"\s*\((?P<short>[^\W\d_][\w-]{1,9})\)")


def abbreviates(short: str, long: str) -> bool:
    """Whether the letters occur in order, the first at the very start and one in the last word."""
    letters = [letter for letter in short.removesuffix("s").lower() if letter.isalnum()]
    words = TOKEN.findall(long.lower())
    if len(letters) < 2 or len(long) < 2 * len(letters) or not words or len(words) > len(letters) + 2:
        return False
    remaining = iter(long.lower())
    in_order = all(letter in remaining for letter in letters)
    return in_order and words[0][0] == letters[0] and words[-1][0] in letters and _covers_initials(letters, words)


def _covers_initials(letters: list[str], words: list[str]) -> bool:
    remaining = iter(letters)
    return all(word[0] in remaining for word in words if len(word) > 3)
