"""The translation memory for one pair of languages, and the example patterns that its sentences make."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice

from consumers.translation.analysis import Filler, Sentence, Slot
from consumers.translation.languages import Pair, is_same_language
from consumers.translation.terminology import Terminology, pattern_of_name
from kg.lookup.passage import words_in
from kg.model.names import unqualified
from kg.storage.translations import Translations, Unit

_MOST_EXAMPLES = 50  # that are analysed for one sentence
_OTHER_SEPARATORS = str.maketrans(".,", ",.")


def tidy(text: str) -> str:
    """As texts are compared, and as they fit on a line."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def stored_units(stored: Translations, pair: Pair) -> Iterator[Unit]:
    """Those of either direction. Corrections come last, and before them what was stored for this very pair."""
    ranked = []
    for own in stored.pairs():
        for way in (own, own[::-1]):
            if all(map(is_same_language, way, pair)):
                for number, unit in stored.units(*own):
                    turned = unit if way is own else unit._replace(source=unit.target, target=unit.source)
                    ranked.append(((way is own, unit.is_correction, way == pair, number), turned))
    return (unit for _, unit in sorted(ranked))


class Memory:
    def __init__(self, units: Iterable[Unit]) -> None:
        """Of several with one source, the last counts."""
        self._units: dict[str, Unit] = {}
        for unit in units:
            self._units.pop(unit.source, None)
            self._units[unit.source] = unit

    def exact(self, text: str) -> Unit | None:
        return self._units.get(text)

    def by_pattern(self, sentence: Sentence, terminology: Terminology) -> tuple[str, Unit] | None:
        """From a stored sentence that differs only in its slots. Those are found now, by the ontology as it is."""
        frame = sentence.frame
        if not sentence.slots or not sentence.needs_grammar:
            return None
        sharing = min((self._by_word.get(word, []) for part in frame for word in words_in(part)), key=len, default=[])
        fitting = (unit for unit in reversed(sharing) if _fits(unit.source, frame))
        found = []
        for unit in islice(fitting, _MOST_EXAMPLES):
            example = Sentence.of(unit.source, terminology.terms_in([unit.source])[0])
            if example.frame == frame and (translation := _adapted(example, unit.target, sentence, terminology)):
                changes = sum(old.text != new.text for old, new in zip(example.slots, sentence.slots, strict=True))
                found.append(((not unit.is_correction, changes), translation, unit))
        return min(found, key=lambda one: one[0])[1:] if found else None

    @cached_property
    def _by_word(self) -> dict[str, list[Unit]]:
        units = defaultdict(list)
        for unit in self._units.values():
            for word in set(words_in(unit.source)):
                units[word].append(unit)
        return units


def _fits(text: str, frame: list[str]) -> bool:
    at = len(frame[0])
    for part in frame[1:-1]:
        if (found := text.find(part, at + 1)) < 0:
            return False
        at = found + len(part)
    return text.startswith(frame[0]) and text.endswith(frame[-1]) and at < len(text) - len(frame[-1])


def _adapted(example: Sentence, translation: str, sentence: Sentence, terminology: Terminology) -> str | None:
    """None unless it is beyond doubt which words of the translation each changed slot stands for."""
    heirs: dict[object, list[tuple[Slot, Slot]]] = defaultdict(list)
    for old, new in zip(example.slots, sentence.slots, strict=True):
        if old.filler is not new.filler:
            return None
        heirs[_identity(old)].append((old, new))
    edits = []
    for alike in heirs.values():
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
    if new.filler is Filler.NUMBER and old.text != replaced == old.text.translate(_OTHER_SEPARATORS):
        return text.translate(_OTHER_SEPARATORS)
    if new.term and not start and replaced[0].isupper() and text.split()[0].islower():
        return text[0].upper() + text[1:]
    return text
