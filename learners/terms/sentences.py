"""Documents to sentences with their phrases, through spaCy."""

import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import spacy
from spacy.language import Language

from kg.documents.document import Document
from kg.errors import InputError
from kg.lookup.recogniser import Recogniser
from kg.model.names import WORD, normalise, primary_language
from kg.progress import Progress
from learners.terms.phrases import Phrase, find_phrases

# A paragraph ends at a blank line, before a list item, and around a Markdown heading.
_PARAGRAPH = re.compile(r"#+[ \t].*|\S(?:.|\n(?![ \t\r]*(?:\n|#|[-*•][ \t]|$))){0,20000}")
# Markup, and identifiers in brackets, mislead the parser.
_NOISE = re.compile(r"^#+|^[-•] |[*`]+|\([A-Za-z_]+: ?\d+\)|\]\([^()\s]*\)|https?://\S+")
_LONGEST_SENTENCE = 1500


@dataclass(frozen=True)
class Sentence:
    document: Document
    start: int
    end: int
    phrases: list[Phrase]

    def between(self, start: int, end: int) -> str:
        return _NOISE.sub(" ", self.document.text[start:end])


def load_pipeline(language: str, progress: Progress) -> Language:
    code = primary_language(language)
    name = f"{code}_core_{'web' if code in ('en', 'zh') else 'news'}_sm"
    if spacy.util.is_package(name):
        pipeline = spacy.load(name, exclude=["ner"])
    else:
        try:
            pipeline = spacy.blank(code)
        except ImportError as error:
            raise InputError(f"spaCy cannot read the language “{code}”. Choose another with --lang.") from error
        command = f"{sys.executable} -m spacy download {name}"
        progress.warn(f"No trained spaCy pipeline, so terms are rougher. To improve them: {command}")
    pipeline.add_pipe("sentencizer", first=True)
    return pipeline


def read_sentences(
    documents: Sequence[Document],
    pipeline: Language,
    recogniser: Recogniser,
    definitions: Mapping[str, str],
    progress: Progress,
) -> Iterator[Sentence]:
    """`definitions` maps the ontology's normalised definitions to their concepts: such a text is about its concept."""
    paragraphs = [(document, match) for document in documents for match in _PARAGRAPH.finditer(document.text)]
    cleaned = [_clean(match[0]) for _, match in paragraphs]
    parses = progress.track(
        pipeline.pipe((text for text, _ in cleaned), batch_size=32), "Reading documents", len(paragraphs)
    )
    previous = None
    for parse, (document, paragraph), (_, places) in zip(parses, paragraphs, cleaned, strict=True):
        topic = definitions.get(normalise(paragraph[0]))
        for span in parse.sents:
            if not WORD.search(span.text) or len(span.text) > _LONGEST_SENTENCE:
                continue
            origin = paragraph.start()
            phrases = [
                replace(phrase, start=origin + places[phrase.start], end=origin + places[phrase.end - 1] + 1)
                for phrase in find_phrases(span, recogniser)
            ]
            sentence = Sentence(
                document, origin + places[span.start_char], origin + places[span.end_char - 1] + 1, phrases
            )
            if previous and _is_headword(previous, sentence):
                sentence = Sentence(document, previous.start, sentence.end, previous.phrases + phrases)
            elif topic and span.start == 0:
                phrases.insert(0, Phrase(sentence.start, sentence.start, "", topic, topic))
            yield sentence
            previous = sentence


def _clean(paragraph: str) -> tuple[str, list[int]]:
    """The words with single spaces between them, and the place in the paragraph of each character."""
    blanked = _NOISE.sub(lambda match: " " * len(match[0]), paragraph)
    places = [place for word in re.finditer(r"\S+\s?", blanked) for place in range(*word.span())]
    return " ".join(blanked.split()), places


def _is_headword(previous: Sentence, sentence: Sentence) -> bool:
    """As in a glossary: a term alone, and then "A … that …"."""
    if previous.document is not sentence.document or len(previous.phrases) != 1:
        return False
    term = previous.phrases[0]
    alone = not WORD.search(previous.between(previous.start, term.start) + previous.between(term.end, previous.end))
    return alone and bool(re.match(r"An? ", sentence.between(sentence.start, sentence.end)))
