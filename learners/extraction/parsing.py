"""Splitting a document into sentences, phrases and introductions. This is the slow step, and needs no ontology."""

import json
import re
import sys
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

import spacy
from spacy.language import Language
from spacy.tokens import Doc, Span

from kg.errors import Hint, InputError
from kg.lookup.annotation.abbreviations import find_abbreviations
from kg.model.names import WORD, primary_language
from kg.progress import Progress
from learners.extraction.introductions import HAS_CUE, Introduction, IntroductionFinder, is_entry, states_something
from learners.extraction.phrases import Phrase, PhraseUsage, adjectives, find_phrases

_VERSION = 7  # raise it when parses change, and stored ones are made again
_PARAGRAPH = re.compile(r"\S(?:.|\n(?![ \t\r]*(?:\n|[-*•][ \t]|$))){0,20000}")
# Bullets, links, and identifiers in brackets mislead the parser.
_NOISE = re.compile(r"^[-•*] |\([A-Za-z_]+: ?\d+\)|https?://\S+")
_LONGEST_SENTENCE = 1500
_NAMED = int(PhraseUsage.WHOLE | PhraseUsage.NOUNLESS)


class ParsedSentence(NamedTuple):
    """A sentence's span in its document, with its noun phrases, its adjectives' offsets and the terms it introduces."""

    start: int
    end: int
    phrases: list[tuple[int, int, int, str]]  # the fields of a Phrase, which are quicker to load as they are
    adjectives: list[int]
    introductions: list[Introduction]


class Parse(NamedTuple):
    """All that spaCy and the abbreviation finder found in one document."""

    sentences: list[ParsedSentence]
    abbreviations: list[tuple[int, int, int, int]]  # the span of the short form, then of the long one

    @classmethod
    def from_json(cls, text: str) -> "Parse":
        sentences, abbreviations = json.loads(text)
        parsed = [ParsedSentence._make([*rest, list(map(Introduction._make, found))]) for *rest, found in sentences]
        return cls(parsed, abbreviations)


def spacy_model_for(language: str, progress: Progress) -> str:
    """The name of a trained pipeline, or the code of a language whose tokenizer must do."""
    code = primary_language(language)
    name = f"{code}_core_{'web' if code in ('en', 'zh') else 'news'}_sm"
    if spacy.util.is_package(name):
        return name
    try:
        spacy.blank(code)
    except ImportError as error:
        raise InputError(f"spaCy cannot read the language “{code}”.", hint=Hint.LANGUAGE) from error
    command = f"{sys.executable} -m spacy download {name}"
    progress.warn(f"No trained spaCy pipeline, so terms are rougher. To improve them: {command}")
    return code


def version_of(model: str) -> str:
    return f"{_VERSION} {model} {spacy.util.get_package_version(model) if '_' in model else ''}"


def parse_texts(texts: Sequence[str], model: str) -> list[str]:
    """A Parse as JSON for each text. It runs on a Dask worker just as here."""
    paragraphs = [[_Paragraph.of(match) for match in _PARAGRAPH.finditer(text)] for text in texts]
    language = _load(model)
    docs = language.pipe((paragraph.text for own in paragraphs for paragraph in own), batch_size=32)
    parses = []
    for text, own in zip(texts, paragraphs, strict=True):
        read = [sentence for paragraph in own for sentence in paragraph.sentences(next(docs), text)]
        sentences = _with_introductions(_with_headwords(read), language)
        abbreviations = [(*found.short, *found.long) for found in find_abbreviations(text)]
        parses.append(json.dumps(Parse(sentences, abbreviations), separators=(",", ":")))
    return parses


@cache
def _load(name: str) -> Language:
    model = spacy.load(name, exclude=["ner"], disable=["parser"]) if "_" in name else spacy.blank(name)
    model.add_pipe("sentencizer", first=True)
    return model


class _Tagged(NamedTuple):
    """A sentence with the tokens that it was made from."""

    sentence: ParsedSentence
    tokens: Span
    offsets: list[int]  # in the document, of each character of their text
    phrases: list[Phrase]  # at offsets in their text
    headword: tuple[int, int] | None = None  # of a glossary's entry, which stands before the tokens


class _Paragraph(NamedTuple):
    text: str  # with single spaces between its words
    offsets: list[int]  # in the document, of each character

    @classmethod
    def of(cls, match: re.Match[str]) -> "_Paragraph":
        blanked = _NOISE.sub(lambda noise: " " * len(noise[0]), match[0])
        offsets = [match.start() + at for word in re.finditer(r"\S+\s?", blanked) for at in range(*word.span())]
        return cls(" ".join(blanked.split()), offsets)

    def sentences(self, doc: Doc, document: str) -> Iterable[_Tagged]:
        at = self.offsets
        for span in doc.sents:
            if WORD.search(span.text) and len(span.text) <= _LONGEST_SENTENCE:
                # No term runs across what was blanked out.
                found = [
                    phrase
                    for phrase in find_phrases(span)
                    if document[at[phrase.start] : at[phrase.end - 1] + 1].split()
                    == self.text[phrase.start : phrase.end].split()
                ]
                phrases = [(at[start], at[end - 1] + 1, use, singular) for start, end, use, singular in found]
                describing, base = [at[start] for start in adjectives(span)], span.start_char
                sentence = ParsedSentence(at[base], at[span.end_char - 1] + 1, phrases, describing, [])
                own = [phrase._replace(start=phrase.start - base, end=phrase.end - base) for phrase in found]
                yield _Tagged(sentence, span, at[base : span.end_char], own)


def _with_headwords(sentences: list[_Tagged]) -> list[_Tagged]:
    """As in a glossary or a definition list, a term alone belongs with the "A … that …" after it."""
    joined: list[_Tagged] = []
    for tagged in sentences:
        sentence, last = tagged.sentence, joined[-1].sentence if joined else None
        alone = _as_headword(joined[-1]) if joined else None
        if last and alone and not joined[-1].headword and is_entry(tagged.tokens):
            phrases, describing = last.phrases + sentence.phrases, last.adjectives + sentence.adjectives
            whole = ParsedSentence(last.start, sentence.end, phrases, describing, [])
            joined[-1] = tagged._replace(sentence=whole, headword=alone)
        else:
            joined.append(tagged)
    return joined


def _as_headword(tagged: _Tagged) -> tuple[int, int] | None:
    """Its span, if it is one phrase. A word without a sentence around it may be tagged as anything."""
    start, end, phrases, *_ = tagged.sentence
    spans = [(a, b) for a, b, *_ in phrases if a == start and end - b < 2]
    return spans[-1] if spans else (start, end) if tagged.tokens.text.isalpha() else None


def _with_introductions(sentences: list[_Tagged], language: Language) -> list[ParsedSentence]:
    if language.lang == "en" and "parser" in language.component_names:
        cued = [
            one
            for one in sentences
            if one.headword or HAS_CUE.search(one.tokens.text) or states_something(one.tokens, one.phrases)
        ]
        # The parser reads the vectors that the tagger has left.
        docs = language.get_pipe("parser").pipe((one.tokens.as_doc() for one in cued), batch_size=64)  # type: ignore[attr-defined]
        for (sentence, _, at, phrases, headword), doc in zip(cued, docs, strict=True):
            finder = IntroductionFinder(doc, phrases)
            found = [one._replace(start=at[one.start], end=at[one.end - 1] + 1) for one in finder.introductions()]
            sentence.introductions.extend([*(finder.entry_for(*headword) if headword else ()), *found])
            # A name that is no noun phrase is a term all the same.
            unseen = {one[:2] for one in sentence.introductions} - {phrase[:2] for phrase in sentence.phrases}
            sentence.phrases.extend((start, end, _NAMED, "") for start, end in sorted(unseen))
    return [one.sentence for one in sentences]
