"""What the documents say together: how each term is used, in whose company, and what is stated about it."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from math import log
from typing import NamedTuple

from kg.lookup.annotation.words import is_acronym
from kg.model.concept import IS_A, SYNONYM
from kg.model.proposal import Evidence
from learners.extraction.annotation import Reading, Unit
from learners.extraction.parse_cache import Notes
from learners.extraction.parsing import Parse
from learners.extraction.phrases import Use
from learners.features.similarity import Company
from learners.names import key_of, words_of

MOST_QUOTES = 5
_SMALL = 1000  # documents. In more, a real term turns up in two of them.
_MOST_PLACES = 40  # that are kept for a term
_WHOLE = int(Use.WHOLE | Use.JOINED)


class Place(NamedTuple):
    document: int
    sentence: int
    marks: tuple[tuple[int, int], ...]


@dataclass(slots=True)
class Support:
    """The documents that speak for one thing, with a place in some of them."""

    documents: int = 0
    chance: float = 0.0  # of the plainest statement, whose place comes first
    places: list[Place] = field(default_factory=list)
    last_document: int = -1

    def add(self, place: Place, chance: float = 0.0) -> None:
        another, self.last_document = place.document != self.last_document, place.document
        self.documents += another
        if chance > self.chance:
            self.chance = chance
            self.places.insert(0, place)
        elif another and len(self.places) < MOST_QUOTES:
            self.places.append(place)


@dataclass(slots=True)
class Term:
    support: Support = field(default_factory=Support)
    places: list[Place] = field(default_factory=list)
    spellings: dict[tuple[str, str], int] = field(default_factory=dict)  # with the singular, if it is a plural
    uses: dict[int, int] = field(default_factory=dict)
    abbreviated: int = 0  # times that an author gave it an abbreviation
    openings: int = 0  # uses in a title or first sentence

    @property
    def count(self) -> int:
        return sum(self.uses.values())

    def times(self, use: Use) -> int:
        wanted = int(use)
        return sum(count for own, count in self.uses.items() if own & wanted)


Links = dict[tuple[str, str], Support]  # by relation and concept


class Corpus:
    def __init__(self, notes: Notes, digests: Sequence[str]) -> None:
        self.digests, self._notes = digests, notes
        self.is_small = len(digests) < _SMALL
        self.terms: dict[str, Term] = {}  # those that recur, are spoken of, or end in a name; known or not
        self.about_terms: dict[str, Links] = defaultdict(lambda: defaultdict(Support))
        self.about_concepts: dict[str, Links] = defaultdict(lambda: defaultdict(Support))
        self.together: dict[tuple[str, str], Support] = defaultdict(Support)  # concepts in one sentence
        self.short_forms: dict[str, dict[str, Support]] = defaultdict(lambda: defaultdict(Support))  # by long form
        self._spans: list[list[tuple[int, int]]] = []
        self._known: list[dict[int, list[Unit]]] = []  # for each document, by sentence
        self._series: list[dict[int, int]] = []  # for each document, of the units in lists, by where they end
        self._once: dict[str, tuple[Place, int, str, str]] = {}
        for number, digest in enumerate(digests):
            text, parse, reading = notes.document(digest).text, notes.parse_of(digest), notes.reading_of(digest)
            self._add_phrases(number, text, parse)
            self._add_abbreviations(number, text, parse)
            self._add_reading(number, reading)
        self._once.clear()
        self._inside: Counter[str] = Counter()
        self.word_counts: Counter[str] = Counter()
        for term in self.terms.values():
            words = words_of(next(iter(term.spellings))[0])
            self.word_counts.update(dict.fromkeys(words, term.count))
            for key in (" ".join(sorted(part)) for part in (words[1:], words[:-1])):
                self._inside[key] = max(self._inside[key], term.count)
        spread = Counter(head for own in self._known for head in {u.head for units in own.values() for u in units})
        self._rarity = {concept: log((len(digests) + 1) / count) for concept, count in spread.items()}

    def share_inside(self, key: str) -> float:
        """The largest share of a term's uses that any one longer phrase accounts for."""
        return min(self._inside[key] / self.terms[key].count, 1)

    def company_of(self, text: str) -> Company:
        """How often the term meets each concept, times how rare that is. Empty if it is not in use."""
        if (term := self.terms.get(key_of(text))) is None:
            return {}
        words = set(words_of(text))
        company: dict[str, Counter[str]] = {"sentence": Counter(), "list": Counter(), "document": Counter()}
        for document, sentence, ((start, end),) in term.places:
            series = self._series[document].get(end)
            for unit in self._known[document].get(sentence, ()):
                if unit.head and (unit.end <= start or end <= unit.start) and not words.issubset(unit.key.split()):
                    company["sentence"][unit.head] += 1
                    company["list"][unit.head] += unit.series == series
        for document in {place.document for place in term.places}:
            # A phrase around the term would name the term's own concept, if it has one.
            named = (u for units in self._known[document].values() for u in units if not words.issubset(u.key.split()))
            company["document"].update(dict.fromkeys((unit.head or "" for unit in named), 1))
        return {place: {iri: n * self._rarity[iri] for iri, n in (+met).items()} for place, met in company.items()}

    def quotes(self, *supports: Support | None) -> tuple[Evidence, ...]:
        places = {place[:2]: place for support in reversed(supports) if support for place in support.places[::-1]}
        order = dict.fromkeys(place[:2] for support in supports if support for place in support.places)
        return tuple(self._quote(places[key]) for key in list(order)[:MOST_QUOTES])

    def _quote(self, place: Place) -> Evidence:
        document = self._notes.document(self.digests[place.document])
        start, end = self._spans[place.document][place.sentence]
        marks = tuple(sorted((first - start, last - start) for first, last in place.marks))
        return Evidence(document.name, document.digest, document.text[start:end], marks, page=document.page_at(start))

    def _term(self, key: str) -> Term | None:
        """Most phrases occur once, and are kept in a smaller form until they prove otherwise."""
        if key in self._once:
            self._count(self.terms.setdefault(key, Term()), *self._once.pop(key))
        return self.terms.get(key)

    @staticmethod
    def _count(term: Term, place: Place, use: int, spelling: str, singular: str) -> None:
        term.support.add(place, 0.5 if use & _WHOLE else 0.0)
        term.uses[use] = term.uses.get(use, 0) + 1
        term.spellings[spelling, singular] = term.spellings.get((spelling, singular), 0) + 1
        term.openings += place.sentence == 0
        if len(term.places) < _MOST_PLACES and (use & _WHOLE or len(term.places) < _MOST_PLACES / 4):
            term.places.append(place)

    def _add_phrases(self, number: int, text: str, parse: Parse) -> None:
        self._spans.append([sentence[:2] for sentence in parse.sentences])
        for position, sentence in enumerate(parse.sentences):
            for start, end, use, singular in sentence.phrases:
                spelling = " ".join(text[start:end].split())
                key, seen = key_of(spelling), (Place(number, position, ((start, end),)), use, spelling, singular)
                if term := self._term(key):
                    self._count(term, *seen)
                elif key:
                    self._once[key] = seen

    def _add_abbreviations(self, number: int, text: str, parse: Parse) -> None:
        for a, b, c, d in parse.abbreviations:
            holding = (n for n, s in enumerate(parse.sentences) if s.start <= min(a, c) and max(b, d) <= s.end)
            if (sentence := next(holding, None)) is not None and is_acronym(short := text[a:b]):
                key = key_of(text[c:d])
                self.short_forms[short.removesuffix("s")][key].add(Place(number, sentence, ((a, b), (c, d))))
                if term := self._term(key):
                    term.abbreviated += 1

    def _add_reading(self, number: int, reading: Reading) -> None:
        known = {n: own for n, units in enumerate(reading.units) if (own := [unit for unit in units if unit.head])}
        self._known.append(known)
        self._series.append({unit.end: unit.series for n in known for unit in _listed(reading.units[n])})
        for sentence, units in known.items():
            for unit in units if self.is_small else ():
                self._term(unit.key)  # one use of "splash cymbal" is then enough
            for one, other in combinations(sorted((u for u in units if u.concept), key=lambda u: u.concept or ""), 2):
                if one.concept != other.concept:
                    place = Place(number, sentence, (one[:2], other[:2]))
                    self.together[one.concept or "", other.concept or ""].add(place)
        for sentence, first, relation, second, chance in reading.statements:
            subject, target = reading.units[sentence][first], reading.units[sentence][second]
            if relation == SYNONYM and not target.concept:
                subject, target = target, subject
            # What is a small cymbal is a cymbal.
            concept = target.head if relation == IS_A else target.concept
            place = Place(number, sentence, (subject[:2], target[:2]))
            if concept and concept != subject.concept and self._term(subject.key):
                self.about_terms[subject.key][relation, concept].add(place, chance)
            if concept and subject.concept and concept != subject.concept and relation != SYNONYM:
                self.about_concepts[subject.concept][relation, concept].add(place, chance)


def _listed(units: Collection[Unit]) -> Iterator[Unit]:
    sizes = Counter(unit.series for unit in units)
    return (unit for unit in units if sizes[unit.series] > 1)
