"""Sentence analysis: the places in a sentence whose translation is fixed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from itertools import pairwise

from consumers.translation.inflection import pattern_of_name
from consumers.translation.literals import literals_in, numbers_in, pattern_of_number
from consumers.translation.terminology import SourceTerm


class SlotKind(Enum):
    """What fills a slot."""

    CONCEPT = "a concept's name"
    NUMBER = "a number"
    LITERAL = "an address or a placeholder"


@dataclass(frozen=True)
class Slot:
    """A span of a sentence whose translation is fixed."""

    start: int
    end: int
    filler: SlotKind
    text: str
    term: SourceTerm | None = None

    @property
    def target(self) -> str | None:
        """None for a concept that has no label in the target language."""
        return self.term.target if self.term else self.text

    def places_in(self, translation: str, language: str, *, inflected: bool = False) -> list[tuple[int, int]]:
        if self.term:
            labels = [label for sense in self.term.senses for label in sense.targets]
            patterns = [pattern_of_name(label, language, inflected=inflected) for label in labels]
        else:
            is_number = self.filler is SlotKind.NUMBER
            patterns = [pattern_of_number(self.text) if is_number else re.compile(re.escape(self.text))]
        return sorted({found.span() for pattern in patterns for found in pattern.finditer(translation)})


@dataclass(frozen=True)
class AnalysedSentence:
    """A sentence with its slots."""

    text: str
    slots: tuple[Slot, ...]  # in order, and apart

    @classmethod
    def of(cls, text: str, terms: Sequence[SourceTerm] = ()) -> "AnalysedSentence":
        slots = [Slot(term.start, term.end, SlotKind.CONCEPT, term.text, term) for term in terms]
        slots += [Slot(*match.span(), SlotKind.LITERAL, match[0]) for match in literals_in(text)]
        return cls(text, ()).with_slots(slots).with_numbers()

    def with_numbers(self) -> "AnalysedSentence":
        return self.with_slots([Slot(*match.span(), SlotKind.NUMBER, match[0]) for match in numbers_in(self.text)])

    def with_slots(self, more: Sequence[Slot]) -> "AnalysedSentence":
        """Those that find their place free."""
        taken = {at for slot in self.slots for at in range(slot.start, slot.end)}
        slots = [*self.slots, *(slot for slot in more if taken.isdisjoint(range(slot.start, slot.end)))]
        return AnalysedSentence(self.text, tuple(sorted(slots, key=lambda slot: slot.start)))

    @property
    def frame(self) -> list[str]:
        """The text before, between and after the slots."""
        edges = [0, *(edge for slot in self.slots for edge in (slot.start, slot.end)), len(self.text)]
        return [self.text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]

    @property
    def needs_grammar(self) -> bool:
        """Whether it has words beside its slots, or two concepts that make a phrase."""
        gaps = (self.text[one.end : other.start] for one, other in pairwise(self.slots) if one.term and other.term)
        return any(letter.isalpha() for part in self.frame for letter in part) or any(
            not gap.strip(" -") for gap in gaps
        )

    def filled(self, fillers: Sequence[str]) -> str:
        return "".join(part + filler for part, filler in zip(self.frame, [*fillers, ""], strict=True))

    def part(self, start: int, end: int) -> "AnalysedSentence":
        """Without the spaces around it. It must cut no slot."""
        text = self.text[start:end]
        start += len(text) - len(text.lstrip())
        inside = (slot for slot in self.slots if start <= slot.start < end)
        moved = (Slot(slot.start - start, slot.end - start, slot.filler, slot.text, slot.term) for slot in inside)
        return AnalysedSentence(text.strip(), tuple(moved))
