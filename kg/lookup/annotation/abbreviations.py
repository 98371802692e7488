"""Abbreviations that a text defines in brackets: "low-frequency oscillator (LFO)" or "LFO (low-frequency …)"."""

import re
from functools import cache
from math import inf
from typing import NamedTuple

from kg.lookup.annotation.words import FUNCTION_WORDS, TOKEN, is_acronym

_INSIDE = r"(?:[^()\[\]]|\([^()]{0,20}\)|\[[^\[\]]{0,20}\]){1,200}"
_BRACKET = re.compile(rf"(?<![\s(\[-])(?=(?P<space>\s{{0,3}})(?:\((?P<round>{_INSIDE})\)|\[(?P<square>{_INSIDE})\]))")
_REMARK = re.compile(r"[;,:]\s")
_LEAD_IN = re.compile(r"\s*(?:(?:or|hereafter|henceforth|abbreviated(?: as| to)?|i\.e\.),?\s+)?[\"“']?")
_CLAUSE_END = re.compile(r"[;:!?]\s|(?<=\w{3})\.\s|\n\s*\n")
_NO_NAME = re.compile(r"[=<>%±]|\+/-|^[\W\d_]*$|^\d+(?:\.\d+)?\s|^(?:e\.g|i\.e|[Ff]igs?|[Tt]able)\b")
_WORD = re.compile(r"[^\W\d_]+(?:['’]s\b)?|\d+")
_DIGITS = dict(zip("one two three four five six seven eight nine".split(), "123456789", strict=True))
_REACH, _LONGEST_SHORT = 200, 15
# What a way to spell the short form out of the long one costs.
_INNER_LETTER, _NEXT_LETTER, _SKIPPED_WORD, _SKIPPED_STOPWORD, _FIRST_STOPWORD = 1.0, 0.5, 1.5, 0.3, 2.0


class Abbreviation(NamedTuple):
    """The spans of a short form and of its long form."""

    short: tuple[int, int]
    long: tuple[int, int]


def find_abbreviations(text: str) -> list[Abbreviation]:
    return [found for bracket in _BRACKET.finditer(text) if (found := _defined_by(bracket, text))]


def abbreviation_at(text: str, position: int) -> Abbreviation | None:
    """The one that is defined by a bracket after the word that ends here."""
    bracket = _BRACKET.match(text, position)
    return _defined_by(bracket, text) if bracket else None


def abbreviates(short: str, long: str) -> bool:
    """Whether the short form stands for the whole of the long one, with a letter for each of its longer words."""
    longer = [word for word in TOKEN.findall(long.lower()) if len(word) > 2 and word not in FUNCTION_WORDS]
    return len(longer) <= len(short) and _long_form_start(short, long) == 0


def _defined_by(bracket: re.Match[str], text: str) -> Abbreviation | None:
    start, end = bracket.span("round" if bracket["round"] else "square")
    if not bracket["space"] and (text[start:end].islower() or end - start < 2 or text[end + 1 : end + 2].isalnum()):
        return None  # part of a formula, or "word(s)"
    if lead_in := _LEAD_IN.match(text, start, end):
        start = lead_in.end()
    inside, *remarks = _REMARK.split(text[start:end])
    span = (start, start + len(inside.rstrip(' "”')))
    abbreviation = _after_long(text, bracket.start(), span) or _after_short(text, bracket.start(), span)
    if not abbreviation and len(remarks) == 1 and is_acronym(remarks[0]) and abbreviates(remarks[0], inside):
        return Abbreviation((end - len(remarks[0]), end), span)  # "(value added tax, VAT)"
    return abbreviation


def _after_long(text: str, end: int, short: tuple[int, int]) -> Abbreviation | None:
    before = _CLAUSE_END.split(text[max(0, end - _REACH) : end])[-1]
    start = _long_form_start(text[slice(*short)], trimmed := before.rstrip('"”,'))
    origin = end - len(before)
    return None if start is None else Abbreviation(short, (origin + start, origin + len(trimmed)))


def _after_short(text: str, end: int, long: tuple[int, int]) -> Abbreviation | None:
    short = "".join(text[max(0, end - _REACH) : end].split()[-1:]).lstrip('(["“')
    if any(map(str.isupper, short[1:])) and abbreviates(short, text[slice(*long)]):
        return Abbreviation((end - len(short), end), long)
    return None


def _long_form_start(short: str, before: str) -> int | None:
    """Where the words begin that spell the short form most plainly and run to the end of `before`."""
    if len(short) > _LONGEST_SHORT or len(short.split()) > 3 or _NO_NAME.search(short):
        return None
    letters = "".join(filter(str.isalnum, re.sub(r"(?<=[A-Z\d])['’]?s$", "", short))).lower()
    words = list(_WORD.finditer(before))[-(2 * len(letters) + 6) :]
    plain = [word[0].lower() for word in words]
    plain = [_DIGITS[word] if _DIGITS.get(word, "_") in letters else word for word in plain]
    spelling = _LetterAlignment(letters, plain)
    costs = [(spelling.cost(at), -words[at].start()) for at, word in enumerate(plain) if word[0] == letters[0]]
    cost, start = min(costs, default=(inf, 0))
    start = _whole_word(before, -start)
    long = before[start:]
    # Lower-case words in brackets are mostly remarks, which some letters nearby can always spell.
    most = 0.5 * len(letters) + 0.5 if short[1:].islower() else len(letters) + 2.5
    if cost > (most if len(letters) > 1 else 0) or len(long) < len(short) + 2 or not _is_balanced(long):
        return None
    return None if short in TOKEN.findall(long) or (len(letters) == 1 and not short.isupper()) else start


def _whole_word(text: str, start: int) -> int:
    """Numbers and short prefixes that are joined to the first word belong to it: "2,4-diol", "non-profit"."""
    joined = re.search(r"(?<!\S)(?:(?:[\d,']++|[^\W\d]|[Nn]on)-)*+[\d,']*$", text[:start])
    return start - len(joined[0]) if joined else start


def _is_balanced(text: str) -> bool:
    return text.count("(") == text.count(")") and text.count("[") == text.count("]")


class _LetterAlignment:
    """Takes the letters from the words in order. A word gives its initial first, if it gives any letter."""

    def __init__(self, letters: str, words: list[str]) -> None:
        self._letters, self._words = letters, words
        self._from_word = cache(self._from_word_uncached)

    def cost(self, first: int) -> float:
        return self._within(1, first, 1) + _FIRST_STOPWORD * (self._words[first] in FUNCTION_WORDS)

    def _from_word_uncached(self, letter: int, position: int) -> float:
        if position == len(self._words):
            return 0 if letter == len(self._letters) else inf
        word = self._words[position]
        stopword = word in FUNCTION_WORDS or len(word) == 1 or word.isdigit()
        skipped = (_SKIPPED_STOPWORD if stopword else _SKIPPED_WORD) + self._from_word(letter, position + 1)
        if letter == len(self._letters):
            return skipped + _SKIPPED_WORD / 2
        if word[0] == self._letters[letter]:
            return min(skipped, self._within(letter + 1, position, 1))
        return min(skipped, _INNER_LETTER + self._within(letter, position, 1, needed=True))

    def _within(self, letter: int, position: int, offset: int, *, needed: bool = False) -> float:
        best = inf if needed else self._from_word(letter, position + 1)
        if letter < len(self._letters) and (found := self._words[position].find(self._letters[letter], offset)) >= 0:
            step = _NEXT_LETTER if found == offset else _INNER_LETTER
            best = min(best, step + self._within(letter + 1, position, found + 1))
        return best
