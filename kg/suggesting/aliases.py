"""What the ontology's labels call the classes in their logical definitions, where that is no name of those.

Where an import is missing, "epithelial cell of thyroid gland" may be all that says what UBERON:0002046 is.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from kg.lookup.annotation.words import FUNCTION_WORDS
from kg.model.axioms import Value
from kg.suggesting.templates import Span, Words, with_slots

_LEAST_SHARE = 0.5  # of the labels with a frame that must have its next word too


@dataclass
class DefinedLabel:
    """A concept that has a logical definition."""

    iri: str
    words: Words
    definition: str
    expression: Value
    classes: list[str]  # those in the expression
    spans: list[Span]  # the places of those that its label names


class Alias(NamedTuple):
    """A phrase that one concept uses for a class."""

    phrase: str
    iri: str
    is_noun: bool  # it follows a word like "of", so it is no adjective like "cardiac"


def find_aliases(examples: Sequence[DefinedLabel]) -> Iterator[tuple[DefinedLabel, Span]]:
    """The words that are left for the one class that a label does not name, or in which it differs from its like."""
    alike: dict[Value, list[tuple[DefinedLabel, str]]] = defaultdict(list)
    uses = Counter(iri for example in examples for iri in example.classes)
    for example in examples:
        unnamed = [iri for iri in example.classes if iri not in {span.iri for span in example.spans}]
        if len(unnamed) == 1 and example.spans:
            yield from ((example, Span(*rest, unnamed[0])) for rest in _left_over(example))
        elif unnamed and not example.spans:
            rarest = min(reversed(unnamed), key=uses.__getitem__)
            alike[with_slots(example.expression, [rarest])].append((example, rarest))
    for group in alike.values():
        frames = Counter(frame for example, _ in group for frame in _frames(example.words))
        for example, iri in group:
            start, end = _trimmed(example.words, *_inside_frame(example.words, frames))
            if 0 < end - start < len(example.words):
                yield example, Span(start, end, iri)


def alias_at(words: Words, span: Span) -> Alias:
    is_noun = span.start > 0 and words[span.start - 1] in FUNCTION_WORDS
    return Alias(" ".join(words[span.start : span.end]), span.iri, is_noun)


def _left_over(example: DefinedLabel) -> list[tuple[int, int]]:
    bounds = [0, *(end for span in example.spans for end in span[:2]), len(example.words)]
    gaps = [_trimmed(example.words, *gap) for gap in zip(bounds[::2], bounds[1::2], strict=True)]
    gaps = [(start, end) for start, end in gaps if start < end]
    return gaps if len(gaps) == 1 else []


def _trimmed(words: Words, start: int, end: int) -> tuple[int, int]:
    while start < end and words[start] in FUNCTION_WORDS:
        start += 1
    while start < end and words[end - 1] in FUNCTION_WORDS:
        end -= 1
    return start, end


def _frames(words: Words) -> Iterator[tuple[Words, Words]]:
    return ((words[:start], words[end:]) for start in range(len(words)) for end in range(start + 1, len(words) + 1))


def _inside_frame(words: Words, frames: Counter[tuple[Words, Words]]) -> tuple[int, int]:
    """The frame grows from both ends, for as long as most of the labels that have it go on alike."""
    start, end, needed = 0, len(words), 2.0
    while end - start > 1:
        count, *wider = max((frames[words[:s], words[e:]], s, e) for s, e in ((start + 1, end), (start, end - 1)))
        if count < needed:
            break
        (start, end), needed = wider, max(2, _LEAST_SHARE * count)
    return start, end
