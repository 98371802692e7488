"""The noun phrases of a parsed sentence, and the shorter ones inside them."""

import re
from collections.abc import Callable, Iterator
from enum import IntFlag, auto
from itertools import pairwise
from typing import NamedTuple

from spacy.tokens import Span, Token

from kg.lookup.annotation.words import FUNCTION_WORDS, TOKEN, stem

_MAX_WORDS = 6
# Without a tagger, these would pass for parts of terms.
_CUE_WORDS = frozenset("associated called comprises consists contains including known related termed".split())
_DAYS = frozenset(("today", "tomorrow", "tonight", "yesterday"))  # tagged as nouns, and part of no term
_MODIFIERS, _NOUNS = {"ADJ", "NOUN", "PROPN", "X"}, {"NOUN", "PROPN", "X"}
_HEAD_LAST = ("en", "de", "nl", "sv", "da", "nb", "fi")  # elsewhere an adjective may follow its noun
_NUMBERING = re.compile(r"[A-Z]|[IVX]{2,4}")
_WELL_FORMED = re.compile(r"[^\W\d_][\w'’ -]*\w")


class PhraseUsage(IntFlag):
    """The syntactic context of one occurrence of a phrase."""

    WHOLE = auto()  # with at most a word such as "other" or "larger" before it
    NARROWED = auto()  # by a word before it
    MODIFYING = auto()  # a noun after it
    QUALIFIED = auto()
    WITH_OF = auto()  # "rate of …"
    PLURAL = auto()
    DEFINITE = auto()
    COORDINATED = auto()  # the second half of "brass and wind instruments"
    NOUNLESS = auto()  # an adjective, or a noun that the tagger took for one
    JOINED = auto()  # from two phrases: "keys of the piano"
    INDEFINITE = auto()
    DEICTIC = auto()  # after "this" or "their"
    ADJECTIVAL = auto()  # its first word is an adjective
    PARTICIPIAL = auto()  # or a participle
    GRADED = auto()  # or a comparative, or has an adverb before it
    PROPER = auto()  # it ends in a proper noun
    OPENING = auto()  # its sentence


_DETERMINERS = {"the": PhraseUsage.DEFINITE, "a": PhraseUsage.INDEFINITE, "an": PhraseUsage.INDEFINITE}
_DETERMINERS |= dict.fromkeys(("this", "these", "those", "its", "their", "our", "his", "her"), PhraseUsage.DEICTIC)


class Phrase(NamedTuple):
    """A noun phrase's span, its PhraseUsage flags, and its singular if it is a plural."""

    start: int
    end: int
    use: int
    singular: str


def find_phrases(sentence: Span) -> list[Phrase]:
    """In order of their beginnings. Offsets are those of the parsed text."""
    tagged = sentence.doc.has_annotation("POS")
    cores = list(_runs(sentence, _is_nominal if tagged else _is_no_stop_word))
    phrases = [phrase for core in cores for phrase in _within(core, tagged)]
    for one, other in pairwise(cores):
        between = sentence.doc[one.end : other.start].text.lower()
        if between in ("of", "of the") and (
            phrase := _phrase(sentence.doc[_unqualified(one) : other.end], PhraseUsage.JOINED)
        ):
            phrases.append(phrase)
    return sorted(phrases)


def adjectives(sentence: Span) -> list[int]:
    """Where the words begin that only describe another."""
    return [token.idx for token in sentence if token.pos_ in ("ADJ", "ADV", "VERB") or _is_qualifier(token)]


def _within(core: Span, tagged: bool) -> Iterator[Phrase]:
    doc, plain = core.doc, _unqualified(core)
    before = [token.lower_ for token in doc[max(0, core.start - 2) : core.start]]
    halved = len(before) == 2 and before[1] in ("and", "or") and doc[core.start - 2].pos_ == "ADJ"
    # A hyphen or a "non" binds its words together.
    starts = [i for i in range(core.start, core.end) if i == core.start or _is_gap(doc[i - 1])]
    ends = [i + 1 for i in range(core.start, core.end - 1) if _is_gap(doc[i]) and (doc[i].pos_ in _NOUNS or not tagged)]
    for end in (*ends, core.end):
        for start in (start for start in starts if start < end):
            use = PhraseUsage.NARROWED if start > plain else PhraseUsage(0)
            use |= PhraseUsage.QUALIFIED if start == plain > core.start else 0
            use |= PhraseUsage.COORDINATED if halved and start <= plain and end - start > 1 else 0
            use |= _DETERMINERS.get(before[-1], 0) if before else 0
            if end < core.end:
                use |= PhraseUsage.MODIFYING
            else:
                use |= PhraseUsage.NOUNLESS if tagged and all(token.pos_ not in _NOUNS for token in core) else 0
                use |= PhraseUsage.WHOLE if start <= plain else 0
                use |= PhraseUsage.WITH_OF if end < len(doc) and doc[end].lower_ == "of" else 0
            if phrase := _phrase(doc[start:end], use):
                yield phrase


def _form(span: Span) -> PhraseUsage:
    first, before = span[0], span.doc[max(span.start - 1, 0)]
    use = PhraseUsage.PROPER if span[-1].pos_ == "PROPN" else PhraseUsage(0)
    use |= PhraseUsage.OPENING if first.is_sent_start or (before.is_sent_start and before.pos_ == "DET") else 0
    if len(span) > 1:
        use |= PhraseUsage.ADJECTIVAL if first.pos_ == "ADJ" else 0
        use |= PhraseUsage.PARTICIPIAL if first.tag_ in ("VBN", "VBG", "VBD") else 0
        use |= PhraseUsage.GRADED if _is_qualifier(first) or (first.pos_ == "ADJ" and before.pos_ == "ADV") else 0
    return use


def _is_gap(before: Token) -> bool:
    return bool(before.whitespace_) and before.lower_ != "non" and before.tag_ != "POS"


def _phrase(span: Span, use: PhraseUsage) -> Phrase | None:
    text, last = span.text, span[-1]
    words = TOKEN.findall(text)
    if not _WELL_FORMED.fullmatch(text) or len(words) > _MAX_WORDS or words[-1].lower() in FUNCTION_WORDS:
        return None
    use |= _form(span)
    head = next((token.nbor(-1) for token in span[1:] if token.lower_ == "of"), last)
    if "Plur" in head.morph.get("Number", []) and stem(head.lemma_) == stem(head.text):
        at = head.idx - span.start_char
        singular = text[:at] + head.lemma_ + text[at + len(head) :]
        return Phrase(span.start_char, span.end_char, int(use | PhraseUsage.PLURAL), singular)
    return Phrase(span.start_char, span.end_char, int(use), "")


def _unqualified(core: Span) -> int:
    return next((t.i for t in core[:-1] if not _is_qualifier(t) or not t.whitespace_), core.end - 1)


def _is_qualifier(token: Token) -> bool:
    return token.tag_ in ("JJR", "JJS") or (token.is_stop and token.pos_ == "ADJ")


def _runs(sentence: Span, belongs: Callable[[Token], bool]) -> Iterator[Span]:
    """Tags alone find more terms than a parse does: one wrong attachment loses a whole noun chunk."""
    doc, first = sentence.doc, sentence.start
    for position in range(sentence.start, sentence.end + 1):
        if position == sentence.end or not (_is_hyphenated(doc[position]) or belongs(doc[position])):
            last = position
            if any(token.pos_ in _NOUNS for token in doc[first:last]) and doc.lang_ in _HEAD_LAST:
                while doc[last - 1].pos_ not in _NOUNS and not _is_numbering(doc[last - 1]):
                    last -= 1
            if last > first:
                yield doc[first:last]
            first = position + 1


def _is_hyphenated(token: Token) -> bool:
    doc, at = token.doc, token.i
    hyphens = (doc[near] for near in (at - 1, at, at + 1) if 0 < near < len(doc) - 1 and doc[near].text == "-")
    return any(not hyphen.whitespace_ and not hyphen.nbor(-1).whitespace_ for hyphen in hyphens)


def _is_numbering(token: Token) -> bool:
    """As in "type II" and "vitamin A"."""
    return bool(_NUMBERING.fullmatch(token.text)) and token.i > 0 and token.nbor(-1).pos_ in _NOUNS


def _is_nominal(token: Token) -> bool:
    before = token.nbor(-1) if token.i and not token.is_sent_start else None
    if token.lower_ in _DAYS:
        return False
    if token.tag_ == "POS":  # in a name, as in "Pan's pipes", and not in "the player's lip"
        return before is not None and before.is_title
    if token.tag_ in ("VBN", "VBG") and token.lower_ not in _CUE_WORDS:  # "a bowed instrument"
        modifies = token.i + 1 < len(token.doc) and token.nbor().pos_ in _MODIFIERS
        if before is None or before.pos_ in ("ADP", "CCONJ", "PUNCT"):  # "by reducing costs"
            return modifies and (token.tag_ == "VBN" or (before is not None and before.lower_ == "with"))
        return modifies and before.pos_ in ("DET", "ADJ", "NUM")
    return _is_numbering(token) or (token.pos_ in _MODIFIERS and any(map(str.isalpha, token.text)))


def _is_no_stop_word(token: Token) -> bool:
    """What is left when there is only a tokenizer."""
    return token.is_alpha and not token.is_stop and token.lower_ not in _CUE_WORDS
