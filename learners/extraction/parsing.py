"""Splitting a document into sentences, phrases and introductions. This is the slow step, and needs no ontology."""

import json
import re
import sys
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from typing import NamedTuple

import spacy
from spacy.language import Language
from spacy.tokens import Doc, Span

from kg.errors import Hint, InputError
from kg.lookup.annotation.abbreviations import find_abbreviations
from kg.model.names import WORD, primary_language
from kg.progress import Progress
from learners.extraction.glossaries import GlossaryEntry, entries_of, find_entries
from learners.extraction.introductions import HAS_CUE, Cue, Introduction, IntroductionFinder, states_something
from learners.extraction.phrases import Phrase, PhraseUsage, adjectives, find_phrases

_VERSION = 8  # raise it when parses change, and stored ones are made again
_PARAGRAPH = re.compile(r"\S(?:.|\n(?![ \t\r]*(?:\n|[-*•][ \t]|$))){0,20000}")
# Bullets, links, and identifiers in brackets mislead the parser.
_NOISE = re.compile(r"^[-•*] |\([A-Za-z_]+: ?\d+\)|https?://\S+")
_LONGEST_SENTENCE, _LONGEST_TERM = 1500, 5  # characters; tokens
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


def parse_texts(texts: Sequence[str], model: str, emphasised: Sequence[Sequence[str]] = ()) -> list[str]:
    """A Parse as JSON for each text, given its phrases in bold or italics. It runs on a Dask worker just as here."""
    paragraphs = [
        [_Paragraph.of(one) for match in _PARAGRAPH.finditer(text) for one in entries_of(match)] for text in texts
    ]
    language = _load(model)
    docs = language.pipe((paragraph.text for own in paragraphs for paragraph in own), batch_size=32)
    parses = []
    for text, own, marked in zip(texts, paragraphs, emphasised or [()] * len(texts), strict=True):
        terms = {phrase.lower() for phrase in marked}
        read = [one for paragraph in own for one in paragraph.sentences(_with_nouns(next(docs), terms), text)]
        sentences = _with_introductions(_with_headwords(read, text), language)
        abbreviations = [(*found.short, *found.long) for found in find_abbreviations(text)]
        parses.append(json.dumps(Parse(sentences, abbreviations), separators=(",", ":")))
    return parses


def _with_nouns(doc: Doc, terms: Collection[str]) -> Doc:
    """An emphasised phrase before "is" is a name, though the tagger takes "standing rigging" for verbs."""
    for link in (token for token in doc if token.lower_ in ("is", "are", "refers", "means")) if terms else ():
        spans = (doc[start : link.i] for start in range(max(link.i - _LONGEST_TERM, 0), link.i))
        for token in next((span for span in spans if span.text.lower() in terms), ()):
            if token.pos_ == "VERB" or (token.pos_ == "ADJ" and token.i == link.i - 1):
                token.pos_, token.tag_ = "NOUN", "NN"
    return doc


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
    entry: GlossaryEntry | None = None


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


def _with_headwords(sentences: list[_Tagged], text: str) -> list[_Tagged]:
    """An entry whose term stands alone before its "A … that …" becomes one sentence with it."""
    entries = find_entries([(one.sentence.start, one.sentence.end, one.tokens) for one in sentences], text)
    joined: list[_Tagged] = []
    for number, tagged in enumerate(sentences):
        sentence, entry = tagged.sentence, entries.get(number)
        if entry and entry.start < sentence.start:
            last = joined.pop().sentence
            phrases, describing = last.phrases + sentence.phrases, last.adjectives + sentence.adjectives
            sentence = ParsedSentence(last.start, sentence.end, phrases, describing, [])
        if entry and entry.in_glossary:  # the tagger makes anything of a word without a sentence around it
            use = PhraseUsage.WHOLE | PhraseUsage.OPENING
            others = [phrase for phrase in sentence.phrases if phrase[0] >= entry.end]
            sentence = sentence._replace(phrases=[(entry.start, entry.end, int(use), ""), *others])
        joined.append(tagged._replace(sentence=sentence, entry=entry))
    return joined


def _with_introductions(sentences: list[_Tagged], language: Language) -> list[ParsedSentence]:
    if language.lang == "en" and "parser" in language.component_names:
        cued = [
            one
            for one in sentences
            if one.entry or HAS_CUE.search(one.tokens.text) or states_something(one.tokens, one.phrases)
        ]
        # The parser reads the vectors that the tagger has left.
        docs = language.get_pipe("parser").pipe((one.tokens.as_doc() for one in cued), batch_size=64)  # type: ignore[attr-defined]
        for (sentence, _, at, phrases, entry), doc in zip(cued, docs, strict=True):
            finder = IntroductionFinder(doc, phrases)
            found = [one._replace(start=at[one.start], end=at[one.end - 1] + 1) for one in finder.introductions()]
            if entry:
                cue, first = Cue.STIPULATED if entry.in_glossary else Cue.ENTRY, entry.first_word
                defining = Introduction(entry.start, entry.end, cue, finder.draft_from(first), is_main=True)
                alias = Introduction(entry.start, entry.end, Cue.ALIAS, alias=entry.alias, is_main=True)
                later = (one for one in found if one.start >= entry.end)
                found = [*[defining] * (not entry.is_reference), *[alias] * bool(entry.alias), *later]
            sentence.introductions.extend(found)
            # A name that is no noun phrase is a term all the same.
            unseen = {one[:2] for one in sentence.introductions} - {phrase[:2] for phrase in sentence.phrases}
            sentence.phrases.extend((start, end, _NAMED, "") for start, end in sorted(unseen))
    return [one.sentence for one in sentences]
