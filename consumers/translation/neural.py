"""The neural stage. It holds any model to the terms, numbers and placeholders, by changing only what the model reads.

A sentence goes to the model as it is written. What the translation lacks is then written into the source in the target
language, next hidden behind a stand-in, and at last cut out and put between the translations of the rest.
"""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Protocol

from consumers.translation.analysis import AnalysedSentence, Slot, SlotKind
from consumers.translation.languages import space_in
from consumers.translation.literals import STAND_IN
from consumers.translation.masking import MaskedSentence, MaskMode
from kg.progress import SILENT, Progress

_LONGEST = 100  # tokens. Models drop clauses of longer sentences.
_MOST_HIDDEN = 8
_BATCH = 16
_BREAKS = [re.compile(sign) for sign in (r"[;:] |[；：]| [–—-] ", r", |[，、]", " ", ".")]  # the best first
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+|\S")


class TranslationModel(Protocol):
    """What the neural stage needs of a sequence-to-sequence model."""

    def translate(self, texts: Sequence[str]) -> list[list[str]]:
        """Some translations of each, the likeliest first."""

    def length(self, text: str) -> int:
        """In tokens."""

    def can_spell(self, text: str) -> bool: ...


class ConstrainedTranslator:
    """Translates with a model, and makes its output hold every slot."""

    def __init__(self, model: TranslationModel, language: str, progress: Progress = SILENT) -> None:
        self._model = model
        self._language = language
        self._progress = progress

    def translate(self, sentences: Sequence[AnalysedSentence]) -> list[str]:
        parts = [self._short_parts(self._prepared(sentence)) for sentence in sentences]
        done = iter(self._constrained([part for own in parts for part in own], self._progress))
        return [space_in(self._language).join(next(done) for _ in own) for own in parts]

    def _prepared(self, sentence: AnalysedSentence) -> AnalysedSentence:
        """A concept without a label is left to the model, and a word that it cannot spell is carried over."""
        sentence = AnalysedSentence(sentence.text, tuple(slot for slot in sentence.slots if slot.target)).with_numbers()
        if self._model.can_spell(sentence.text):
            return sentence
        words = (word for word in _WORD.finditer(sentence.text) if not self._model.can_spell(word[0]))
        return sentence.with_slots([Slot(*word.span(), SlotKind.LITERAL, word[0]) for word in words])

    def _short_parts(self, sentence: AnalysedSentence) -> list[AnalysedSentence]:
        text = sentence.text
        is_short = (
            len(text) < 50 * _LONGEST and self._model.length((masked := MaskedSentence(sentence, {})).text) <= _LONGEST
        )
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

    def _constrained(self, sentences: Sequence[AnalysedSentence], progress: Progress = SILENT) -> list[str]:
        done = {
            one: one.filled([slot.target or "" for slot in one.slots]) for one in sentences if not one.needs_grammar
        }
        waiting: dict[AnalysedSentence, dict[Slot, MaskMode]] = {one: {} for one in sentences if one not in done}
        unresolved: dict[AnalysedSentence, Slot] = {}
        for attempt in range(len(MaskMode) + 1):
            masks = {sentence: MaskedSentence(sentence, modes) for sentence, modes in waiting.items()}
            outputs = self._outputs([masked.text for masked in masks.values()], SILENT if attempt else progress)
            for sentence, masked in masks.items():
                modes = waiting[sentence]
                scored = [(self._missing(sentence, masked, one), one) for one in outputs[masked.text]]
                missing, output = min(scored, key=lambda j: (len(j[0]), not j[1], masked.hallucinated(j[1])))
                if not missing:
                    done[sentence] = masked.restored(output) or sentence.text
                elif attempt == len(MaskMode) or all(slot in masked.hidden for slot in missing):
                    unresolved[sentence] = missing[0]
                else:
                    modes |= {slot: self._next_mode(slot, modes.get(slot)) for slot in missing}
                    continue
                del waiting[sentence]
        done |= self._around(unresolved) if unresolved else {}
        return [done[sentence] for sentence in sentences]

    def _around(self, unresolved: dict[AnalysedSentence, Slot]) -> dict[AnalysedSentence, str]:
        edges = {one: (0, slot.start, slot.end, len(one.text)) for one, slot in unresolved.items()}
        parts = [one.part(*edges[one][side : side + 2]) for one in unresolved for side in (0, 2)]
        done, space = iter(self._constrained(parts)), space_in(self._language)
        joined = {}
        for one, slot in unresolved.items():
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

    def _missing(self, sentence: AnalysedSentence, masked: MaskedSentence, output: str) -> list[Slot]:
        missing, seen, plain = masked.lost(output), Counter[str | None](), STAND_IN.sub(" ", output)
        for slot in (slot for slot in sentence.slots if slot not in masked.hidden):
            seen[slot.target] += 1
            if len(slot.places_in(plain, self._language, inflected=True)) < seen[slot.target]:
                missing.append(slot)
        return missing

    def _next_mode(self, slot: Slot, last: MaskMode | None) -> MaskMode:
        target = slot.target or ""
        is_readable = target != slot.text and self._model.can_spell(target) and not STAND_IN.search(target)
        return MaskMode.TRANSLATED if last is None and is_readable else MaskMode.STAND_IN
