"""Splitting a document into sentences, phrases and abbreviations. This is the slow step, and needs no ontology."""

import json
import re
import sys
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from kg.errors import Hint, InputError
from kg.lookup.annotation.abbreviations import find_abbreviations
from kg.model.names import WORD, primary_language
from kg.progress import Progress
from learners.extraction.phrases import adjectives, find_phrases

_VERSION = 4  # raise it when parses change, and stored ones are made again
_PARAGRAPH = re.compile(r"\S(?:.|\n(?![ \t\r]*(?:\n|[-*•][ \t]|$))){0,20000}")
# Bullets, links, and identifiers in brackets mislead the parser.
_NOISE = re.compile(r"^[-•*] |\([A-Za-z_]+: ?\d+\)|https?://\S+")
_LONGEST_SENTENCE = 1500


class ParsedSentence(NamedTuple):
    """A sentence's span in its document, with its noun phrases and the offsets of its adjectives."""

    start: int
    end: int
    phrases: list[tuple[int, int, int, str]]  # the fields of a Phrase, which are quicker to load as they are
    adjectives: list[int]


class Parse(NamedTuple):
    """All that spaCy and the abbreviation finder found in one document."""

    sentences: list[ParsedSentence]
    abbreviations: list[tuple[int, int, int, int]]  # the span of the short form, then of the long one

    @classmethod
    def from_json(cls, text: str) -> "Parse":
        sentences, abbreviations = json.loads(text)
        return cls(list(map(ParsedSentence._make, sentences)), abbreviations)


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
    docs = _load(model).pipe((paragraph.text for own in paragraphs for paragraph in own), batch_size=32)
    parses = []
    for text, own in zip(texts, paragraphs, strict=True):
        sentences = [sentence for paragraph in own for sentence in paragraph.sentences(next(docs), text)]
        abbreviations = [(*found.short, *found.long) for found in find_abbreviations(text)]
        parses.append(json.dumps(Parse(_with_headwords(sentences, text), abbreviations), separators=(",", ":")))
    return parses


@cache
def _load(name: str) -> Language:
    model = spacy.load(name, exclude=["ner", "parser"]) if "_" in name else spacy.blank(name)
    model.add_pipe("sentencizer", first=True)
    return model


class _Paragraph(NamedTuple):
    text: str  # with single spaces between its words
    offsets: list[int]  # in the document, of each character

    @classmethod
    def of(cls, match: re.Match[str]) -> "_Paragraph":
        blanked = _NOISE.sub(lambda noise: " " * len(noise[0]), match[0])
        offsets = [match.start() + at for word in re.finditer(r"\S+\s?", blanked) for at in range(*word.span())]
        return cls(" ".join(blanked.split()), offsets)

    def sentences(self, doc: Doc, document: str) -> Iterable[ParsedSentence]:
        at = self.offsets
        for span in doc.sents:
            if WORD.search(span.text) and len(span.text) <= _LONGEST_SENTENCE:
                phrases = [
                    (at[start], at[end - 1] + 1, use, singular)
                    for start, end, use, singular in find_phrases(span)
                    # No term runs across what was blanked out.
                    if document[at[start] : at[end - 1] + 1].split() == self.text[start:end].split()
                ]
                describing = [at[start] for start in adjectives(span)]
                yield ParsedSentence(at[span.start_char], at[span.end_char - 1] + 1, phrases, describing)


def _with_headwords(sentences: list[ParsedSentence], text: str) -> list[ParsedSentence]:
    """As in a glossary, a term alone belongs with the "A … that …" after it."""
    joined: list[ParsedSentence] = []
    for sentence in sentences:
        last = joined[-1] if joined else None
        alone = last and any(start == last.start and last.end - end < 2 for start, end, *_ in last.phrases)
        if last and alone and text.startswith(("A ", "An "), sentence.start):
            joined[-1] = ParsedSentence(
                last.start, sentence.end, last.phrases + sentence.phrases, last.adjectives + sentence.adjectives
            )
        else:
            joined.append(sentence)
    return joined
