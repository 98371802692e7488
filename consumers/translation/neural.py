"""The neural stage. It holds any model to the terms, numbers and placeholders, by changing only what the model reads.

A sentence goes to the model as it is written. What the translation lacks is then written into the source in the target
language, next hidden behind a stand-in, and at last cut out and put between the translations of the rest.
"""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Protocol

from consumers.translation.analysis import Filler, Sentence, Slot
from consumers.translation.languages import space_in
from consumers.translation.literals import STAND_IN
from consumers.translation.masking import Guise, Masked
from kg.progress import SILENT, Progress

_LONGEST = 100  # tokens. Models drop clauses of longer sentences.
_MOST_HIDDEN = 8
_BATCH = 16
_BREAKS = [re.compile(sign) for sign in (r"[;:] |[；：]| [–—-] ", r", |[，、]", " ", ".")]  # the best first
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+|\S")


class Model(Protocol):
    def translate(self, texts: Sequence[str]) -> list[list[str]]:
        """Some translations of each, the likeliest first."""

    def length(self, text: str) -> int:
        """In tokens."""

    def can_spell(self, text: str) -> bool: ...


class Neural:
    def __init__(self, model: Model, language: str, progress: Progress = SILENT) -> None:
        self._model = model
        self._language = language
        self._progress = progress

    def translate(self, sentences: Sequence[Sentence]) -> list[str]:
        parts = [self._short_parts(self._prepared(sentence)) for sentence in sentences]
        done = iter(self._held_to_slots([part for own in parts for part in own], self._progress))
        return [space_in(self._language).join(next(done) for _ in own) for own in parts]

    def _prepared(self, sentence: Sentence) -> Sentence:
        """A concept without a label is left to the model, and a word that it cannot spell is carried over."""
        sentence = Sentence(sentence.text, tuple(slot for slot in sentence.slots if slot.target)).with_numbers()
        if self._model.can_spell(sentence.text):
            return sentence
        words = (word for word in _WORD.finditer(sentence.text) if not self._model.can_spell(word[0]))
        return sentence.with_slots([Slot(*word.span(), Filler.LITERAL, word[0]) for word in words])

    def _short_parts(self, sentence: Sentence) -> list[Sentence]:
        text = sentence.text
        is_short = len(text) < 50 * _LONGEST and self._model.length((masked := Masked(sentence, {})).text) <= _LONGEST
        if is_short and len(masked.hidden) <= _MOST_HIDDEN:
            return [sentence]
        within = {at for slot in sentence.slots for at in range(slot.start + 1, slot.end)}
        for sign in _BREAKS:
            cuts = [found.end() for found in sign.finditer(text) if found.end() not in within]
            margin = 0 if sign.pattern in (" ", ".") else len(text) / 8
            if cuts := [cut for cut in cuts if margin < cut < len(text) - margin]:
                cut = min(cuts, key=lambda cut: abs(2 * cut - len(text)))
                return [*self._short_parts(sentence.part(0, cut)), *self._short_parts(sentence.part(cut, len(text)))]
        return [sentence]

    def _held_to_slots(self, sentences: Sequence[Sentence], progress: Progress = SILENT) -> list[str]:
        done = {
            one: one.filled([slot.target or "" for slot in one.slots]) for one in sentences if not one.needs_grammar
        }
        waiting: dict[Sentence, dict[Slot, Guise]] = {one: {} for one in sentences if one not in done}
        stubborn: dict[Sentence, Slot] = {}
        for attempt in range(len(Guise) + 1):
            masks = {sentence: Masked(sentence, guises) for sentence, guises in waiting.items()}
            outputs = self._outputs([masked.text for masked in masks.values()], SILENT if attempt else progress)
            for sentence, masked in masks.items():
                guises = waiting[sentence]
                judged = [(self._missing(sentence, masked, one), one) for one in outputs[masked.text]]
                missing, output = min(judged, key=lambda j: (len(j[0]), not j[1], masked.strays(j[1])))
                if not missing:
                    done[sentence] = masked.restored(output) or sentence.text
                elif attempt == len(Guise) or all(slot in masked.hidden for slot in missing):
                    stubborn[sentence] = missing[0]
                else:
                    guises |= {slot: self._next_guise(slot, guises.get(slot)) for slot in missing}
                    continue
                del waiting[sentence]
        done |= self._around(stubborn) if stubborn else {}
        return [done[sentence] for sentence in sentences]

    def _around(self, stubborn: dict[Sentence, Slot]) -> dict[Sentence, str]:
        edges = {one: (0, slot.start, slot.end, len(one.text)) for one, slot in stubborn.items()}
        parts = [one.part(*edges[one][side : side + 2]) for one in stubborn for side in (0, 2)]
        done, space = iter(self._held_to_slots(parts)), space_in(self._language)
        joined = {}
        for one, slot in stubborn.items():
            before, after = space * one.text[: slot.start].endswith(" "), space * one.text[slot.end :].startswith(" ")
            joined[one] = f"{next(done)}{before}{slot.target}{after}{next(done)}"
        return joined

    def _outputs(self, texts: list[str], progress: Progress) -> dict[str, list[str]]:
        ordered, outputs = sorted(set(texts), key=lambda text: (len(text), text)), dict[str, list[str]]()
        starts = range(0, len(ordered), _BATCH)
        for start in progress.track(starts, "Translating") if len(starts) > 1 else starts:
            batch = ordered[start : start + _BATCH]
            outputs.update(zip(batch, self._model.translate(batch), strict=True))
        return outputs

    def _missing(self, sentence: Sentence, masked: Masked, output: str) -> list[Slot]:
        missing, seen, plain = masked.lost(output), Counter[str | None](), STAND_IN.sub(" ", output)
        for slot in (slot for slot in sentence.slots if slot not in masked.hidden):
            seen[slot.target] += 1
            if len(slot.places_in(plain, self._language, inflected=True)) < seen[slot.target]:
                missing.append(slot)
        return missing

    def _next_guise(self, slot: Slot, last: Guise | None) -> Guise:
        target = slot.target or ""
        is_readable = target != slot.text and self._model.can_spell(target) and not STAND_IN.search(target)
        return Guise.TRANSLATED if last is None and is_readable else Guise.STAND_IN
