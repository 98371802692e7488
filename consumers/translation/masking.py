"""A sentence as a model reads it: with stand-ins for what it must not touch, and terms already translated."""

import re
from collections.abc import Mapping
from enum import IntEnum

from consumers.translation.analysis import AnalysedSentence, Slot, SlotKind
from consumers.translation.literals import STAND_IN
from kg.lookup.annotation.passage import has_unspaced


class MaskMode(IntEnum):
    """How a slot is shown to the model. Each leaves it less freedom than the one before."""

    AS_WRITTEN = 0
    TRANSLATED = 1
    STAND_IN = 2


class MaskedSentence:
    """The text that a model reads, and the way to put the masked slots back into its output."""

    def __init__(self, sentence: AnalysedSentence, modes: Mapping[Slot, MaskMode]) -> None:
        self._sentence = sentence
        self.hidden: list[Slot] = []  # by the numbers of their stand-ins, from 1
        fillers = []
        for slot in sentence.slots:
            mode = MaskMode.STAND_IN if slot.filler is SlotKind.LITERAL else modes.get(slot, MaskMode.AS_WRITTEN)
            if mode is MaskMode.STAND_IN:
                self.hidden.append(slot)
                before, after = self._glued(slot)
                fillers.append(f"{' ' * before}X{len(self.hidden)}{' ' * after}")
            else:
                fillers.append(slot.target or slot.text if mode is MaskMode.TRANSLATED else slot.text)
        self.text = " ".join(sentence.filled(fillers).split())

    def lost(self, output: str) -> list[Slot]:
        """Those whose stand-in is not there exactly once."""
        numbers = STAND_IN.findall(output)
        return [slot for number, slot in enumerate(self.hidden, 1) if numbers.count(str(number)) != 1]

    def hallucinated(self, output: str) -> int:
        """How many stand-ins the model has made up."""
        return sum(not 0 < int(number) <= len(self.hidden) for number in STAND_IN.findall(output))

    def restored(self, output: str) -> str:
        def restore(match: re.Match[str]) -> str:
            if not 0 < int(match[2]) <= len(self.hidden):
                return match[1]
            slot = self.hidden[int(match[2]) - 1]
            text, (before, after) = slot.target or slot.text, self._glued(slot)
            before |= bool(has_unspaced(text[0]) and has_unspaced(output[: match.start()][-1:]))
            after |= bool(has_unspaced(text[-1]) and has_unspaced(output[match.end() :][:1]))
            return match[1] * (not before) + text + match[3] * (not after)

        return re.sub(rf"( ?){STAND_IN.pattern}( (?!X\d)|)", restore, output).strip()

    def _glued(self, slot: Slot) -> tuple[bool, bool]:
        """Whether a word or another slot touches it on each side, as one does <b>a tag</b>."""
        text, slots = self._sentence.text, self._sentence.slots
        before, after = text[: slot.start][-1:], text[slot.end :][:1]
        return (
            (before.isalnum() and not has_unspaced(before)) or any(other.end == slot.start for other in slots),
            (after.isalnum() and not has_unspaced(after)) or any(other.start == slot.end for other in slots),
        )
