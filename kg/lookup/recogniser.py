"""The one recogniser of concepts in running text."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from kg.lookup.words import FUNCTION_WORDS, TOKEN, is_acronym, stem, stems
from kg.model.concept import Name
from kg.model.names import unqualified

# What may stand between two words of a name. A full stop or a blank line may not.
_GAP = re.compile(r"[ \t\xa0]*(?:[-\u2010-\u2013/,'’]|\r?\n)?[ \t\xa0]*")
_SCOPE_RANKS = {"label": 0, "exact": 1}


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    text: str
    iri: str


class Recogniser:
    """Finds the longest name at each place, through case, accents, hyphens and English plurals."""

    def __init__(self, names: Iterable[Name]) -> None:
        self._names: dict[tuple[str, ...], list[Name]] = defaultdict(list)
        self._beginnings: set[tuple[str, ...]] = set()
        self._words: set[str] = set()
        for name in sorted(names, key=lambda name: _SCOPE_RANKS.get(name.scope, 2)):
            text = unqualified(name.text)
            key = stems(text)
            if key and (is_acronym(text) or (len(text) > 2 and not FUNCTION_WORDS.issuperset(key))):
                self._names[key].append(name._replace(text=text))
                self._beginnings.update(key[:length] for length in range(1, len(key) + 1))
                self._words.update(text.lower().split())

    def has_word(self, word: str) -> bool:
        return word.lower() in self._words

    def concept_named(self, text: str) -> str | None:
        for name in self._names.get(stems(text), ()):
            # "AS" is a name, and "as" is a word.
            if not is_acronym(name.text) or text.startswith(name.text):
                return name.concept
        return None

    def find(self, text: str) -> Iterator[Mention]:
        tokens = list(TOKEN.finditer(text))
        keys = [stem(token[0]) for token in tokens]
        first = 0
        while first < len(tokens):
            longest, after = None, first + 1
            for last in range(first, len(tokens)):
                key = tuple(keys[first : last + 1])
                if key not in self._beginnings:
                    break
                if last > first and not _GAP.fullmatch(text, tokens[last - 1].end(), tokens[last].start()):
                    break
                start, end = tokens[first].start(), tokens[last].end()
                if key in self._names and (iri := self._concept_at(key, text[start:end])):
                    longest, after = Mention(start, end, text[start:end], iri), last + 1
            if longest:
                yield longest
            first = after

    def _concept_at(self, key: tuple[str, ...], text: str) -> str | None:
        # A comma ends a phrase, unless the name has one too.
        if "," in text and not any("," in name.text for name in self._names[key]):
            return None
        return self.concept_named(text)
