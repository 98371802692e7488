"""Names as they are written, through case, accents, hyphens, spelling and plurals."""

from collections.abc import Iterator
from enum import StrEnum
from itertools import compress, count, pairwise
from operator import attrgetter
from typing import NamedTuple
from unicodedata import normalize

from kg.lookup.annotation.languages import Word
from kg.lookup.annotation.lexicon import MOST_WORDS, LexiconEntry, NameLexicon
from kg.lookup.annotation.passage import SOFT_GAPS, Gap, Passage, has_unspaced, without_breaks, words_in
from kg.lookup.annotation.words import is_acronym
from kg.model.concept import Name
from kg.model.greek import with_letter_names
from kg.model.names import fold, unqualified


class MatchType(StrEnum):
    """How a text's words differ from a name's, from the least to the most."""

    EXACT = "exact"
    INFLECTED = "inflected"
    RESPELT = "respelt"
    REWORDED = "reworded"
    SUBSTITUTED = "substituted"
    COORDINATED = "coordinated"
    ABBREVIATED = "abbreviated"


class Hit(NamedTuple):
    """A name that matches a span, before the best for that span is chosen."""

    start: int
    end: int
    words: range  # of the passage
    name: Name
    match_type: MatchType


def as_written(passage: Passage, words: list[LexiconEntry], lexicon: NameLexicon) -> Iterator[Hit]:
    prefixes, spelt = lexicon.prefixes, lexicon.spelt
    starts = [
        first
        for first in compress(count(), map(attrgetter("begins_name"), words))
        if words[first].is_name or (first + 1 < len(words) and words[first].form + words[first + 1].form in prefixes)
    ]
    for first in starts:
        key = ""
        for last in range(first, min(first + MOST_WORDS, len(words))):
            key += words[last].form
            if key not in prefixes or (last > first and passage.gap(last) is Gap.BREAK):
                break
            for name in spelt.get(key, ()):
                if match_type := _compared(passage, words, span := range(first, last + 1), name, lexicon):
                    yield Hit(passage.starts[first], _end(passage, last, name), span, name, match_type)


def _compared(
    passage: Passage, words: list[LexiconEntry], span: range, name: Name, lexicon: NameLexicon
) -> MatchType | None:
    wanted, written = name.text, passage.text[passage.starts[span.start] : passage.ends[span[-1]]]
    if written[1:] == wanted[1:] and len(wanted) > 2 and wanted[1:].islower():
        return MatchType.EXACT  # the commonest case, and the quickest to tell
    wanted = unqualified(wanted)
    spellings, own = words_in(wanted), passage.words[span.start : span.stop]
    theirs, ours = lexicon.language.words(spellings), words[span.start : span.stop]
    # A comma or a full stop ends a phrase, unless the name has one too.
    if any(passage.gap(at) not in SOFT_GAPS and passage.gaps[at].strip() not in wanted for at in span[1:]):
        return None
    if not _has_capitals(passage, words, span, wanted):
        return None
    if [word.stem for word in ours] == [word.stem for word in theirs]:
        # "As" is not the plural of "A", nor is "a" the letter in "vitamin A".
        if len(ours) > 1 and spellings[-1] == "A" and own[-1] == "a" and passage.gap(span.stop) is Gap.SPACE:
            return None
        return MatchType.EXACT if fold(" ".join(own)) == fold(" ".join(spellings)) else MatchType.INFLECTED
    if [word.form for word in ours] == [word.form for word in theirs]:
        return MatchType.RESPELT
    return MatchType.RESPELT if _is_run_together(passage, span, spellings, [*ours, *theirs]) else None


def _has_capitals(passage: Passage, words: list[LexiconEntry], span: range, name: str) -> bool:
    """An acronym or a two-letter name needs its own capitals: "as" is a word. So is "AS" in "SUCH AS THIS"."""
    is_stopword = all(word.is_stopword for word in words[span.start : span.stop])
    if not is_acronym(name) and (len(name) > 2 or has_unspaced(name)):
        return not is_stopword
    sides = (words_in(name), passage.words[span.start : span.stop])
    letters, written = (with_letter_names(normalize("NFKC", without_breaks("", "".join(side)))) for side in sides)
    if not written.startswith(letters.removesuffix("s") if len(letters) > 3 else letters):
        return False
    beside = [at for at, gap in ((span.start - 1, span.start), (span.stop,) * 2) if passage.gap(gap) is Gap.SPACE]
    return not (is_stopword and beside and all(passage.words[at].isupper() for at in beside))


def _is_run_together(passage: Passage, span: range, spellings: list[str], words: list[LexiconEntry | Word]) -> bool:
    """A "sleddog" is a sled dog. But a "car pet" is no carpet, "atrophy" is not a trophy, and "1-2" is not 12."""
    own = passage.words[span.start : span.stop]
    if any(one[-1].isdigit() and other[0].isdigit() for side in (own, spellings) for one, other in pairwise(side)):
        return False
    if len(own) < len(spellings):
        return not any(word.is_stopword for word in words)
    return sum(passage.gap(at) is not Gap.HYPHEN for at in span[1:]) < len(spellings) or bool(has_unspaced(own[0]))


def _end(passage: Passage, last: int, name: Name) -> int:
    """The bracket belongs to "poly(A)"."""
    return passage.ends[last] + (passage.gaps[last + 1][:1] == ")" and unqualified(name.text)[-1] == ")")
