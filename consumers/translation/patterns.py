"""An example pattern: a stored sentence and its translation, with another sentence's slots in place of its own."""

from collections import defaultdict

from consumers.translation.analysis import AnalysedSentence, Slot, SlotKind
from consumers.translation.inflection import pattern_of_name
from consumers.translation.terminology import Terminology
from kg.model.names import unqualified

_OTHER_SEPARATORS = str.maketrans(".,", ",.")


def fits(text: str, frame: list[str]) -> bool:
    """Whether the text has the frame's parts in order, with something in each gap."""
    at = len(frame[0])
    for part in frame[1:-1]:
        if (found := text.find(part, at + 1)) < 0:
            return False
        at = found + len(part)
    return text.startswith(frame[0]) and text.endswith(frame[-1]) and at < len(text) - len(frame[-1])


def adapted(
    example: AnalysedSentence, translation: str, sentence: AnalysedSentence, terminology: Terminology
) -> str | None:
    """None unless it is beyond doubt which words of the translation each changed slot stands for."""
    replacements: dict[object, list[tuple[Slot, Slot]]] = defaultdict(list)
    for old, new in zip(example.slots, sentence.slots, strict=True):
        if old.filler is not new.filler:
            return None
        replacements[_identity(old)].append((old, new))
    edits = []
    for alike in replacements.values():
        old, new = alike[0]
        if all(one.text == other.text and _identity(one) == _identity(other) for one, other in alike):
            continue
        places = _places(old, translation, terminology)
        if len(places) != len(alike) or len({_identity(other) for _, other in alike}) > 1 or not new.target:
            return None
        if any(_is_plural(slot) for both in alike for slot in both):  # a label is the base form
            return None
        edits += [(start, end, _like(new, old, translation[start:end], start)) for start, end in places]
    end_of_rest = len(translation)
    for start, end, text in sorted(edits, reverse=True):
        if end > end_of_rest:
            return None
        translation, end_of_rest = translation[:start] + text + translation[end:], start
    return translation


def _identity(slot: Slot) -> object:
    return slot.term.senses[0].iri if slot.term else slot.text


def _is_plural(slot: Slot) -> bool:
    return bool(slot.term and slot.term.is_inflected)


def _places(slot: Slot, translation: str, terminology: Terminology) -> list[tuple[int, int]]:
    """The translator may have used any name of the concept."""
    language = terminology.pair.target
    if not slot.term:
        return slot.places_in(translation, language)
    names = (unqualified(name) for sense in slot.term.senses for name, _ in terminology.names(sense.iri))
    spans = {found.span() for name in names for found in pattern_of_name(name, language).finditer(translation)}
    return [span for span in spans if not any(o != span and o[0] <= span[0] and span[1] <= o[1] for o in spans)]


def _like(new: Slot, old: Slot, replaced: str, start: int) -> str:
    """Written as the translator wrote what it replaces."""
    text = new.target or ""
    if new.filler is SlotKind.NUMBER and old.text != replaced == old.text.translate(_OTHER_SEPARATORS):
        return text.translate(_OTHER_SEPARATORS)
    if new.term and not start and replaced[0].isupper() and text.split()[0].islower():
        return text[0].upper() + text[1:]
    return text
