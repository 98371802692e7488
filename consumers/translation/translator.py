"""The pipeline: sentence analysis, the memory, example patterns, and then a neural model."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import islice
from typing import NamedTuple

from consumers.translation.analysis import AnalysedSentence, Slot
from consumers.translation.inflection import pattern_of_name
from consumers.translation.languages import LanguagePair, space_in
from consumers.translation.memory import TranslationMemory, tidy
from consumers.translation.neural import ConstrainedTranslator, TranslationModel
from consumers.translation.sentences import sentences_of
from consumers.translation.terminology import Terminology
from kg.progress import SILENT, Progress

_OPENING = re.compile(r"^ *(?:(?:[-*•>]|#{1,6}|\d{1,2}\)) +)?")  # indentation, and a list's or a heading's mark
_LINE_END = re.compile(r"\r\n?|\n")


class Stage(StrEnum):
    """The step of the pipeline that translated a sentence."""

    MEMORY = "memory"
    PATTERN = "pattern"
    TERMS = "terms"  # it holds nothing but concepts, numbers and placeholders
    NEURAL = "neural"


@dataclass(frozen=True)
class UsedConcept:
    """A concept in a source sentence, and whether the translation has its label."""

    text: str  # as the sentence names it
    iri: str
    label: str
    target: str | None  # its preferred label in the target language, if it has one
    used: bool  # whether the translation holds that
    rivals: list[str]  # other concepts of this name, which nothing in the text rules out


@dataclass(frozen=True)
class Translated:
    """One sentence with its translation."""

    line: int  # from 1
    source: str
    text: str
    stage: Stage
    concepts: list[UsedConcept]
    example: str | None = None  # the stored sentence behind a pattern
    origin: str | None = None  # the file or the translator that the stored sentence is from


@dataclass(frozen=True)
class Unlabelled:
    """A concept of the text that has no label in the target language."""

    iri: str
    label: str


@dataclass(frozen=True)
class Translation:
    """A translated text, with how each sentence came about."""

    source: str
    target: str
    text: str  # a line for a line
    sentences: list[Translated]
    unlabelled: list[Unlabelled]  # the concepts that have no label in the target language


class _Cell(NamedTuple):
    """A line, or what lies between its tabs."""

    opening: str  # which stays as it is
    sentences: list[str]

    @classmethod
    def of(cls, cell: str, memory: TranslationMemory, pair: LanguagePair) -> "_Cell":
        rest = cell.lstrip(" ") if memory.exact(tidy(cell)) else _OPENING.sub("", cell)
        opening, text = cell.removesuffix(rest), tidy(rest)
        return cls(opening, [] if not text else [text] if memory.exact(text) else sentences_of(text, pair.source))


def translate(
    text: str,
    terminology: Terminology,
    memory: TranslationMemory,
    model: Callable[[], TranslationModel],
    progress: Progress = SILENT,
) -> Translation:
    """The model is asked for only if a sentence needs it."""
    pair, lines = terminology.pair, _LINE_END.split(text)
    cells = [[_Cell.of(cell, memory, pair) for cell in line.split("\t")] for line in lines]
    numbers = [number for number, own in enumerate(cells, 1) for cell in own for _ in cell.sentences]
    texts = [sentence for own in cells for cell in own for sentence in cell.sentences]
    sentences = [AnalysedSentence.of(*one) for one in zip(texts, terminology.terms_in(texts), strict=True)]
    found = [_without_model(sentence, terminology, memory) for sentence in sentences]
    rest = [sentence for sentence, one in zip(sentences, found, strict=True) if not one]
    outputs = iter(ConstrainedTranslator(model(), pair.target, progress).translate(rest) if rest else ())
    translated = []
    for number, sentence, one in zip(numbers, sentences, found, strict=True):
        output, stage, example, origin = one or (next(outputs), Stage.NEURAL, None, None)
        concepts = [_used(slot, output, pair) for slot in sentence.slots if slot.term]
        translated.append(Translated(number, sentence.text, output, stage, concepts, example, origin))
    unlabelled = {c.iri: Unlabelled(c.iri, c.label) for one in translated for c in one.concepts if c.target is None}
    return Translation(*pair, _laid_out(cells, translated, pair), translated, list(unlabelled.values()))


def _without_model(
    sentence: AnalysedSentence, terminology: Terminology, memory: TranslationMemory
) -> tuple[str, Stage, str | None, str | None] | None:
    if unit := memory.exact(sentence.text):
        return unit.target, Stage.MEMORY, None, unit.origin
    if found := memory.by_pattern(sentence, terminology):
        return found[0], Stage.PATTERN, found[1].source, found[1].origin
    targets = [slot.target for slot in sentence.slots if slot.target]
    if not sentence.needs_grammar and len(targets) == len(sentence.slots):
        return sentence.filled(targets), Stage.TERMS, None, None
    return None


def _used(slot: Slot, output: str, pair: LanguagePair) -> UsedConcept:
    """Among senses that the text leaves open, the one that the translation took."""
    assert slot.term
    held = [(sense, label) for sense in slot.term.senses for label in sense.targets if _holds(output, label, pair)]
    sense, target = held[0] if held else (slot.term.senses[0], slot.target)
    rivals = [other.iri for other in slot.term.senses if other != sense]
    return UsedConcept(slot.text, sense.iri, sense.label, target, bool(held), rivals)


def _holds(output: str, label: str, pair: LanguagePair) -> bool:
    return bool(pattern_of_name(label, pair.target, inflected=True).search(output))


def _laid_out(cells: Sequence[Sequence[_Cell]], translated: Sequence[Translated], pair: LanguagePair) -> str:
    texts, space = (one.text for one in translated), space_in(pair.target)
    lines = ([cell.opening + space.join(islice(texts, len(cell.sentences))) for cell in own] for own in cells)
    return "\n".join(map("\t".join, lines))
