"""The noun phrases of a parsed sentence, and the shorter ones inside them."""

import re
from collections.abc import Iterator
from enum import IntFlag, auto
from typing import NamedTuple

from spacy.tokens import Span, Token

from kg.lookup.words import FUNCTION_WORDS, TOKEN, stem
from learners.terms.english import CUE_WORDS, QUALIFIERS

_MOST_WORDS = 6
_MODIFIERS, _NOUNS = {"ADJ", "NOUN", "PROPN"}, {"NOUN", "PROPN"}
_WELL_FORMED = re.compile(r"[^\W\d_][\w'’ -]*\w")


class Use(IntFlag):
    """How a phrase stands in its sentence."""

    WHOLE = auto()  # with at most qualifiers before it
    NARROWED = auto()  # by a word before it
    MODIFYING = auto()  # a noun after it
    QUALIFIED = auto()
    WITH_OF = auto()  # "rate of …"
    PLURAL = auto()
    DEFINITE = auto()
    COORDINATED = auto()  # the second half of "brass and wind instruments"
    JOINED = auto()  # from two phrases: "keys of the piano"


class Phrase(NamedTuple):
    start: int
    end: int
    use: int
    singular: str


def find_phrases(sentence: Span) -> list[Phrase]:
    """In order of their beginnings. Offsets are those of the parsed text."""
    parsed = sentence.doc.has_annotation("DEP") and sentence.vocab.get_noun_chunks is not None
    cores = [core for core in (map(_core, sentence.noun_chunks) if parsed else _between_stop_words(sentence)) if core]
    phrases = [phrase for core in cores for phrase in _within(core, parsed)]
    for one, other in zip(cores, cores[1:], strict=False):
        between = sentence.doc[one.end : other.start].text.lower()
        if between in ("of", "of the") and (phrase := _phrase(sentence.doc[_unqualified(one) : other.end], Use.JOINED)):
            phrases.append(phrase)
    return sorted(phrases)


def adjectives(sentence: Span) -> list[int]:
    """Where the words begin that only describe another."""
    return [token.idx for token in sentence if token.pos_ in ("ADJ", "ADV", "VERB") or token.lower_ in QUALIFIERS]


def _within(core: Span, parsed: bool) -> Iterator[Phrase]:
    doc, plain = core.doc, _unqualified(core)
    before = [token.lower_ for token in doc[max(0, core.start - 2) : core.start]]
    halved = len(before) == 2 and before[1] in ("and", "or") and doc[core.start - 2].pos_ == "ADJ"
    # A hyphen or a "non" binds its words together.
    starts = [i for i in range(core.start, core.end) if i == core.start or _is_gap(doc[i - 1])]
    ends = [i + 1 for i in range(core.start, core.end - 1) if _is_gap(doc[i]) and (doc[i].pos_ in _NOUNS or not parsed)]
    for end in (*ends, core.end):
        for start in (start for start in starts if start < end):
            use = Use.NARROWED if start > plain else Use(0)
            use |= Use.QUALIFIED if start == plain > core.start else 0
            use |= Use.COORDINATED if halved and start <= plain and end - start > 1 else 0
            use |= Use.DEFINITE if before[-1:] == ["the"] else 0
            if end < core.end:
                use |= Use.MODIFYING
            else:
                use |= Use.WHOLE if start <= plain else 0
                use |= Use.WITH_OF if end < len(doc) and doc[end].lower_ == "of" else 0
            if phrase := _phrase(doc[start:end], use):
                yield phrase


def _is_gap(before: Token) -> bool:
    return bool(before.whitespace_) and before.lower_ != "non" and before.tag_ != "POS"


def _phrase(span: Span, use: Use) -> Phrase | None:
    text, last = span.text, span[-1]
    words = TOKEN.findall(text)
    if not _WELL_FORMED.fullmatch(text) or len(words) > _MOST_WORDS or words[-1].lower() in FUNCTION_WORDS:
        return None
    if "Plur" in last.morph.get("Number", []) and stem(last.lemma_) == stem(last.text) and Use.JOINED not in use:
        return Phrase(span.start_char, span.end_char, int(use | Use.PLURAL), text.removesuffix(last.text) + last.lemma_)
    return Phrase(span.start_char, span.end_char, int(use), "")


def _unqualified(core: Span) -> int:
    return next((t.i for t in core[:-1] if t.lower_ not in QUALIFIERS or not t.whitespace_), core.end - 1)


def _core(chunk: Span) -> Span:
    """The chunk's noun with the modifiers directly before it."""
    first = len(chunk)
    while first and _continues_term(chunk[first - 1]):
        first -= 1
    return chunk[first:] if chunk[-1].pos_ in _NOUNS else chunk[0:0]


def _continues_term(token: Token) -> bool:
    if token.tag_ == "POS":  # in a name, as in "Pan's pipes", and not in "the player's lip"
        return token.i > 0 and token.nbor(-1).is_title
    before_hyphen = not token.whitespace_ and token.i + 1 < len(token.doc) and token.nbor().text == "-"
    participle = token.pos_ == "VERB" and token.dep_ in ("amod", "compound")
    return token.pos_ in _MODIFIERS or participle or before_hyphen or token.text == "-"


def _between_stop_words(sentence: Span) -> Iterator[Span]:
    """What is left when there is only a tokenizer."""
    first = 0
    for position, token in enumerate([*sentence, None]):
        inner_hyphen = token is not None and token.text == "-" and not token.whitespace_
        if token is None or (not inner_hyphen and (token.is_stop or not token.is_alpha or token.lower_ in CUE_WORDS)):
            if position > first:
                yield sentence[first:position]
            first = position + 1
