"""The translation memory for one pair of languages."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from math import inf

from consumers.translation.analysis import AnalysedSentence
from consumers.translation.languages import LanguagePair, is_same_language
from consumers.translation.patterns import adapted, fits
from consumers.translation.terminology import Terminology
from kg.lookup.annotation.passage import words_in
from kg.storage.journal.translations import Translations, Unit

_MOST_EXAMPLES = 50  # that are analysed for one sentence


def tidy(text: str) -> str:
    """As texts are compared, and as they fit on a line."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def stored_units(stored: Translations, pair: LanguagePair, extra: Iterable[Unit] = ()) -> Iterator[Unit]:
    """The one that counts comes last: by this direction, then as a correction, by these very tags, and as the newer.

    `extra` units count as if they had just been imported for the pair.
    """
    ranked = [((True, False, True, inf), unit) for unit in extra]
    for own in stored.pairs():
        for way in (own, own[::-1]):
            if all(map(is_same_language, way, pair)):
                for number, unit in stored.units(*own):
                    turned = unit if way is own else unit._replace(source=unit.target, target=unit.source)
                    ranked.append(((way is own, unit.is_correction, way == pair, number), turned))
    return (unit for _, unit in sorted(ranked, key=lambda one: one[0]))


class TranslationMemory:
    """Stored translations, found by their exact source or by its pattern."""

    def __init__(self, units: Iterable[Unit]) -> None:
        """Of several with one source, the last counts."""
        self._units: dict[str, Unit] = {}
        for unit in units:
            self._units.pop(unit.source, None)
            self._units[unit.source] = unit

    def exact(self, text: str) -> Unit | None:
        return self._units.get(text)

    def by_pattern(self, sentence: AnalysedSentence, terminology: Terminology) -> tuple[str, Unit] | None:
        """From a stored sentence that differs only in its slots. Those are found now, by the ontology as it is."""
        frame = sentence.frame
        if not sentence.slots or not sentence.needs_grammar:
            return None
        sharing = min((self._by_word.get(word, []) for part in frame for word in words_in(part)), key=len, default=[])
        fitting = (unit for unit in reversed(sharing) if fits(unit.source, frame))
        found = []
        for unit in islice(fitting, _MOST_EXAMPLES):
            example = AnalysedSentence.of(unit.source, terminology.terms_in([unit.source])[0])
            if example.frame == frame and (translation := adapted(example, unit.target, sentence, terminology)):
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
