"""A text cut into words, each with its place."""

import re
import unicodedata
from collections.abc import Callable
from enum import Enum
from functools import cache, lru_cache
from itertools import accumulate, chain

# Thai, Lao, Burmese, Khmer, Hiragana and Han have no spaces, so each character is a word. So is a run of Katakana.
_UNSPACED = (
    "\u0e01-\u0eff\u1000-\u1049\u1780-\u17d3\u3005-\u3007\u3041-\u3096\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"
)
_KATAKANA = "\u30a1-\u30fa\u30fc-\u30ff\uff66-\uff9f"
_INVISIBLE = "\xad\u200b-\u200d\u2060"
_HYPHENS = "-\u2010\u2011"
_SPACES = " \t\xa0\u202f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
_WEB_ADDRESS, _SYMBOL = r"https?://[!-~]++", r"(?<=\w)(?:\+\+?+|#)(?!\w)"  # C++ is not C
_ASCII_WORD = re.compile(rf"({_WEB_ADDRESS}|[a-zA-Z0-9]++(?:'s\b)?|{_SYMBOL})")
_LONGEST_GAP = 100

has_unspaced = re.compile(f"[{_UNSPACED}{_KATAKANA}]").search
without_breaks = re.compile(rf"[{_HYPHENS}{_INVISIBLE}\s]").sub


class Gap(Enum):
    """What stands between two words."""

    SPACE = "spaces, with one line break at most"
    HYPHEN = "a hyphen, perhaps at the end of a line"
    JOINT = "a dash, a slash, an apostrophe or Markdown's emphasis"
    PUNCTUATION = "whatever else"
    BREAK = "the end of a paragraph"


SOFT_GAPS = (Gap.SPACE, Gap.HYPHEN, Gap.JOINT)  # may lie within any name


@cache
def _word() -> re.Pattern[str]:
    # To Python's patterns, accents and Indic vowel signs are no part of a word.
    points = map(chr, chain(range(0x300, 0x3100), range(0xFE20, 0xFE30)))
    mark = "[" + "".join(point for point in points if unicodedata.category(point)[0] == "M") + "]"
    letter = rf"[^\W_{_UNSPACED}{_KATAKANA}]"
    spaced = rf"{letter}++(?:{mark}++{letter}*+|[{_INVISIBLE}]++{letter}++)*+(?:['’]s\b)?"
    return re.compile(rf"({_WEB_ADDRESS}|{spaced}|[{_UNSPACED}]{mark}*+|(?:[{_KATAKANA}]{mark}*+)++|{_SYMBOL})")


def words_in(text: str) -> list[str]:
    return (_ASCII_WORD if text.isascii() else _word()).findall(text)


class Passage:
    """A tokenised text, with the gaps between its words."""

    def __init__(self, text: str, pieces: list[str] | None = None) -> None:
        """The pieces are gaps and words in turn, and make up the text."""
        self.text = text
        self._pieces = pieces = pieces or (_ASCII_WORD if text.isascii() else _word()).split(text)
        offsets = list(accumulate(map(len, pieces)))
        self.words, self.gaps = pieces[1::2], pieces[::2]  # a gap has the number of the word after it
        self.starts, self.ends = offsets[:-1:2], offsets[1::2]

    def gap(self, word: int) -> Gap:
        """The one before this word."""
        if not 0 < word < len(self.words) or len(gap := self.gaps[word]) > _LONGEST_GAP:
            return Gap.BREAK
        return Gap.SPACE if gap == " " else _kind_of(gap)

    def joined(self, is_word: Callable[[str], bool]) -> "Passage":
        """With "pre-auricular" as one word, if "preauricular" is one."""
        pieces, whole = list[str](), 0
        for word in [word for word, gap in enumerate(self.gaps) if gap != " " and gap[:1] in _HYPHENS]:
            if 2 * word > whole and self.gap(word) is Gap.HYPHEN:
                both = "".join(self._pieces[2 * word - 1 : 2 * word + 2])
                if not self.words[word - 1][-1].isdigit() and is_word(both):
                    pieces += [*self._pieces[whole : 2 * word - 1], both]
                    whole = 2 * word + 2
        return Passage(self.text, pieces + self._pieces[whole:]) if pieces else self


@lru_cache(maxsize=10_000)
def _kind_of(gap: str) -> Gap:
    gap = gap.replace("\r\n", "\n").replace("\r", "\n")
    if gap.count("\n") > 1 or "\f" in gap or "\u2029" in gap:
        return Gap.BREAK
    sign = gap.strip(_SPACES + "\n")
    if not sign:
        return Gap.SPACE
    if "\n" in gap.partition(sign)[0]:  # a list's next item
        return Gap.BREAK
    if sign in _HYPHENS + "\xad" and (gap == sign or "\n" in gap):
        return Gap.HYPHEN
    is_joint = sign in (*_HYPHENS, *"\u2012\u2013/'’・･") or not sign.strip("*_ ")
    return Gap.JOINT if is_joint else Gap.PUNCTUATION
