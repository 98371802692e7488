"""The one recogniser of concepts in running text."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from typing import NamedTuple

from kg.lookup.annotation.languages import evident_languages, language_of
from kg.lookup.annotation.lexicon import SAME_MEANING, NameLexicon
from kg.lookup.annotation.matching import Hit, MatchType, as_written
from kg.lookup.annotation.paraphrases import ParaphraseMatcher
from kg.lookup.annotation.passage import Gap, Passage, words_in
from kg.lookup.annotation.short_forms import with_short_forms
from kg.lookup.annotation.words import is_acronym
from kg.model.concept import Name
from kg.model.names import primary_language, unqualified

_PLAIN = (MatchType.EXACT, MatchType.INFLECTED)
_DISTANCE = {wording: number for number, wording in enumerate(MatchType)}


@dataclass(frozen=True)
class Mention:
    """A place in a text that names a concept."""

    start: int  # in code points
    end: int
    text: str
    iri: str
    label: str
    matched: str  # the name that was found
    scope: str  # of that name: label, exact, broad, narrow, related or hidden
    wording: str  # how the text differs from it


class Occurrence(NamedTuple):
    """A mention's span and concept, without the details of the match."""

    start: int
    end: int
    text: str
    iri: str


class Recogniser:
    """Finds the names of concepts in running text. It never changes, so threads share it."""

    def __init__(self, names: Iterable[Name] = (), language: str = "en") -> None:
        """Names without a language tag count as being in this one."""
        self._language = primary_language(language)
        self._names: dict[str, Sequence[Name]] = {}
        self._lexicons: dict[str, NameLexicon] = {}
        self._put(by_concept(names))

    @property
    def languages(self) -> list[str]:
        return sorted(tag for tag, lexicon in self._lexicons.items() if lexicon.spelt)

    @property
    def concepts(self) -> Iterable[str]:
        return self._names.keys()

    def renamed(self, names: Mapping[str, Sequence[Name]]) -> "Recogniser":
        """One in which these concepts have these names, and the others keep theirs."""
        recogniser = copy(self)
        recogniser._put({iri: own for iri, own in names.items() if own != self._names.get(iri, [])})
        return recogniser

    def find(self, text: str) -> Iterator[Occurrence]:
        """The longest name at each place, through case, accents, hyphens and plurals alone.

        To a learner, any other wording is a synonym that the ontology lacks.
        """
        passage = Passage(text)
        hits = [
            hit
            for lexicon in self._lexicons.values()
            for hit in as_written(passage, lexicon.read(passage.words), lexicon)
            if hit.match_type in _PLAIN
        ]
        return (Occurrence(h.start, h.end, text[h.start : h.end], h.name.concept) for h in _longest(self._best(hits)))

    def concept_named(self, text: str) -> str | None:
        count = len(words_in(text))
        return next((found.iri for found in self.find(text) if len(words_in(found.text)) == count), None)

    def annotate(
        self,
        text: str,
        label_of: Callable[[str], str],
        language: str = "",
        among: Container[str] | None = None,
        longest: bool = False,
        rivals: bool = False,
    ) -> list[Mention]:
        """Every name in any wording, in order of their starts and the longer first."""
        passage = Passage(text)
        language = language or (next(iter(self._lexicons)) if len(self._lexicons) == 1 else "")
        hits = self._hits(passage, language) if language else list(self._in_any_language(passage))
        hits = with_short_forms(passage, self._best(hits, among, rivals), self._names.__getitem__)
        hits = [hit for hit in hits if among is None or hit.name.concept in among]
        return [
            Mention(start, end, text[start:end], name.concept, label_of(name.concept), name.text, name.scope, str(how))
            for start, end, _, name, how in (_longest(hits) if longest else hits)
        ]

    def _in_any_language(self, passage: Passage) -> Iterator[Hit]:
        """In English prose "tier" is no German animal, and "pain" no French bread."""
        evident = evident_languages(passage.words) & self._lexicons.keys()
        stopword = language_of(self._language).stopword
        for tag in self._lexicons:
            for hit in self._hits(passage, tag):
                written = passage.text[hit.start : hit.end]
                is_foreign = tag not in evident if evident else tag != self._language and written.lower() in stopword
                if not is_foreign or len(hit.words) > 1 or not written.isascii() or is_acronym(hit.name.text):
                    yield hit

    def _hits(self, passage: Passage, language: str) -> list[Hit]:
        lexicon = self._lexicons[language]
        passage = passage.joined(lambda word: lexicon.read([word])[0].root in lexicon.roots)
        words = lexicon.read(passage.words)
        hits = list(as_written(passage, words, lexicon))
        hits += ParaphraseMatcher(passage, words, lexicon).beside(hits)
        return [hit for hit in hits if not _follows_non(passage, hit.words.start)]

    def _best(self, hits: Iterable[Hit], among: Container[str] | None = None, every: bool = False) -> list[Hit]:
        """For each span, the concepts that it names most plainly. With `every`, by a name of any standing."""
        by_span = defaultdict(list)
        for hit in hits:
            by_span[hit.start, -hit.end].append(hit)
        best: list[Hit] = []
        for _, rivals in sorted(by_span.items()):
            if len(rivals) > 1:
                ranked = sorted((self._rank(hit, among), hit.name, number) for number, hit in enumerate(rivals))
                compared = slice(1 if every else None)
                firsts = {
                    n.concept: rivals[at] for rank, n, at in ranked[::-1] if rank[compared] == ranked[0][0][compared]
                }
                rivals = [firsts[concept] for concept in sorted(firsts)]
            best += rivals
        return best

    def _rank(self, hit: Hit, among: Container[str] | None) -> tuple[int, ...]:
        name, distance = hit.name, _DISTANCE[hit.match_type]
        return (
            max(distance, _DISTANCE[MatchType.RESPELT]),
            among is not None and name.concept not in among,
            name.text[-1] == ")" and unqualified(name.text) != name.text,
            name.scope not in SAME_MEANING,
            not is_acronym(name.text),
            distance,
            name.scope != "label",
            primary_language(name.language or self._language) != self._language,
        )

    def _put(self, names: Mapping[str, Sequence[Name]]) -> None:
        old, new = (self._by_language(side.get(iri, ()) for iri in names) for side in (self._names, names))
        self._names, self._lexicons = {**self._names, **names}, dict(self._lexicons)
        for tag in sorted({*old, *new}):
            lexicon = self._lexicons.get(tag) or NameLexicon(language_of(tag))
            self._lexicons[tag] = lexicon.changed(old[tag], new[tag])

    def _by_language(self, concepts: Iterable[Sequence[Name]]) -> dict[str, list[list[Name]]]:
        found = defaultdict(list)
        for names in concepts:
            own = defaultdict(list)
            for name in names:
                own[primary_language(name.language) or self._language].append(name)
            for tag, alike in own.items():
                found[tag].append(alike)
        return found


def by_concept(names: Iterable[Name]) -> dict[str, list[Name]]:
    found = defaultdict(list)
    for name in names:
        found[name.concept].append(name)
    return dict(found)


def _follows_non(passage: Passage, word: int) -> bool:
    """Non-Hodgkin lymphoma is no Hodgkin lymphoma."""
    return passage.words[word - 1].lower() == "non" and passage.gap(word) is Gap.HYPHEN


def _longest(hits: Iterable[Hit]) -> Iterator[Hit]:
    """Without overlap. A coordinated one would hide the name whose words it shares."""
    end = 0
    for hit in hits:
        if hit.start >= end and hit.match_type is not MatchType.COORDINATED:
            end = hit.end
            yield hit
