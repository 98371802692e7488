"""The phrases of a sentence that name something: known concepts, and terms that may be new."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from spacy.tokens import Span, Token

from kg.lookup.recogniser import Mention, Recogniser
from kg.lookup.words import FUNCTION_WORDS, TOKEN, stem
from learners.terms.english import QUALIFIERS, VAGUE_NOUNS

_MOST_WORDS = 6
_MODIFIERS = {"ADJ", "NOUN", "PROPN"}
_CUE_WORDS = {"called", "known", "including", "consists", "comprises", "contains", "associated", "related"}
_NEVER_LAST = VAGUE_NOUNS | FUNCTION_WORDS | QUALIFIERS
_WELL_FORMED = re.compile(r"[^\W\d_][\w'’ -]*\w")


@dataclass(frozen=True)
class Phrase:
    start: int
    end: int
    text: str
    concept: str | None = None  # that the whole phrase names
    head: str | None = None  # that its last words name: "cymbal" in "splash cymbal"
    singular: str = ""  # of a new term


def find_phrases(sentence: Span, recogniser: Recogniser) -> list[Phrase]:
    """In order and without overlap. Offsets are those of the parsed text."""
    base = sentence.start_char
    mentions = [replace(m, start=base + m.start, end=base + m.end) for m in recogniser.find(sentence.text)]
    phrases = []
    for span in _term_spans(sentence):
        start, end = span.start_char, span.end_char
        overlapping = [m for m in mentions if m.start < end and start < m.end]
        if all(start <= m.start and m.end <= end and (m.start, m.end) != (start, end) for m in overlapping):
            head = next((m.iri for m in overlapping if m.end == end and not _negated(m, span.text, start)), None)
            phrases.append(Phrase(start, end, span.text, None, head, _singular(span, recogniser)))
            mentions = [mention for mention in mentions if mention not in overlapping]
    phrases += [Phrase(m.start, m.end, m.text, m.iri, m.iri) for m in mentions if not _only_modifies(m, sentence)]
    return sorted(phrases, key=lambda phrase: phrase.start)


def _only_modifies(mention: Mention, sentence: Span) -> bool:
    """A concept called "severe" is not what a sentence about severe weather speaks of."""
    span = sentence.doc.char_span(mention.start, mention.end, alignment_mode="expand")
    return span is not None and len(span) == 1 and (span[0].dep_ in ("amod", "advmod") or span[0].lower_ in QUALIFIERS)


def _negated(mention: Mention, text: str, start: int) -> bool:
    return bool(re.search(r"\bnon[- ]?$", text[: mention.start - start], re.IGNORECASE))


def _term_spans(sentence: Span) -> Iterator[Span]:
    parsed = sentence.doc.has_annotation("DEP") and sentence.vocab.get_noun_chunks is not None
    for span in map(_core, sentence.noun_chunks) if parsed else _between_stop_words(sentence):
        while len(span) and span[0].lower_ in QUALIFIERS and span[0].whitespace_:
            span = span[1:]
        words = TOKEN.findall(span.text)
        if (
            _WELL_FORMED.fullmatch(span.text)
            and len(span.text) > 2
            and len(words) <= _MOST_WORDS
            and stem(words[-1]) not in _NEVER_LAST
        ):
            yield span


def _core(chunk: Span) -> Span:
    """The chunk's noun with the modifiers directly before it. Empty for half of a coordination."""
    first = len(chunk)
    while first and _continues_term(chunk[first - 1]):
        first -= 1
    if chunk[-1].pos_ not in ("NOUN", "PROPN") or (first and chunk[first - 1].pos_ == "CCONJ"):
        return chunk[0:0]
    return chunk[first:]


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
        if token is None or (not inner_hyphen and (token.is_stop or not token.is_alpha or token.lower_ in _CUE_WORDS)):
            if position > first:
                yield sentence[first:position]
            first = position + 1


def _singular(span: Span, recogniser: Recogniser) -> str:
    """Only where the ontology has that word: the tagger takes "pancreas" for a plural."""
    last = span[-1]
    plural = "Plur" in last.morph.get("Number", []) and stem(last.lemma_) == stem(last.text)
    return span.text.removesuffix(last.text) + last.lemma_ if plural and recogniser.has_word(last.lemma_) else span.text
