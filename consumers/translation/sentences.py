"""A line cut into sentences, and their parts of speech."""

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from consumers.translation.literals import literals_in
from kg.model.names import primary_language

if TYPE_CHECKING:
    from spacy.language import Language

_LONGEST_TAGGED = 20_000  # characters
_FULL_STOPS = "。！？"
_CLOSING = "\"'”’»«)]」』）"


def sentences_of(line: str, language: str) -> list[str]:
    """The line has single spaces between its words."""
    if not any(sign in line[:-1] for sign in ".!?।؟" + _FULL_STOPS):
        return [line]
    within = {at for literal in literals_in(line) for at in range(literal.start() + 1, literal.end())}
    starts = sorted({0, *_starts(line, primary_language(language))} - within)
    return [part for start, end in zip(starts, [*starts[1:], None], strict=True) if (part := line[start:end].strip())]


def parts_of_speech(sentence: str, language: str) -> dict[int, str]:
    """By the words' starts. Empty for a language whose spaCy pipeline is not installed."""
    tagger = _tagger(primary_language(language)) if len(sentence) <= _LONGEST_TAGGED else None
    return {word.idx: word.pos_ for word in tagger(sentence)} if tagger else {}


@cache
def _tagger(language: str) -> "Language | None":
    import spacy

    names = sorted(name for name in spacy.util.get_installed_models() if name.startswith(f"{language}_core_"))
    smallest = min(names, key=lambda name: not name.endswith("_sm"), default=None)
    return spacy.load(smallest, exclude=["ner", "parser", "lemmatizer"]) if smallest else None


def _starts(line: str, language: str) -> Iterator[int]:
    pipeline = _pipeline(language)
    for sentence in list(pipeline(pipeline.tokenizer(line)).sents)[1:]:
        # An opening quotation mark is left with the sentence before.
        start = line.rfind(" ", 0, sentence.start_char + 1) + 1
        opening = line[start : sentence.start_char]
        if start and not any(map(str.isalnum, opening)) and not sentence.text[:1].islower():
            yield start
    for at, sign in enumerate(line):
        if sign in _FULL_STOPS:
            rest = line[at + 1 : at + 5]
            yield at + 1 + len(rest) - len(rest.lstrip(_CLOSING + _FULL_STOPS))


@cache
def _pipeline(language: str) -> "Language":
    """Its tokeniser knows the language's abbreviations."""
    import spacy

    try:
        pipeline = spacy.blank(language)
    except ImportError:  # spaCy lacks the language, or a segmenter for it
        pipeline = spacy.blank("xx")
    pipeline.add_pipe("sentencizer")
    return pipeline
