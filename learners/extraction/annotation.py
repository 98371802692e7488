"""A parsed document read against the ontology: which concepts its sentences name, and what they state."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from kg.lookup.annotation.recogniser import Recogniser
from kg.lookup.annotation.words import stems
from kg.model.concept import RELATED_TO
from learners.extraction.parsing import Parse, Sentence
from learners.extraction.phrases import Use
from learners.extraction.sentences.extractor import StatementReader
from learners.extraction.sentences.pairs import NONE, READINGS, Pair
from learners.names import key_of

_LEAST_CHANCE = 0.3  # of a statement
_FURTHEST_UNIT, _LONGEST_GAP = 6, 160
_WHOLE, _NOUNLESS = int(Use.WHOLE), int(Use.NOUNLESS)
_NEGATED = re.compile(r"\bnon[\s\-\u2010-\u2013]?$", re.IGNORECASE)
_IN_LIST = re.compile(r"(?:\s*\([^()]*\))?\s*(?:,|,?\s*(?:and|or|and/or))\s*(?:an? |the )?")
_LINKING_WORDS = frozenset(stems("a an the is are was were has have which that also usually often"))


class Unit(NamedTuple):
    """A phrase that names something."""

    start: int
    end: int
    key: str  # of the term, or of the long form that it stands for in this document
    concept: str | None  # that the whole of it names
    head: str | None  # that its last words name: "cymbal" in "splash cymbal"
    series: int  # equal for the members of one list


class Statement(NamedTuple):
    sentence: int
    subject: int  # a unit of the sentence
    relation: str
    object: int
    chance: float


class Reading(NamedTuple):
    units: list[list[Unit]]  # for each sentence, in order and without overlap
    statements: list[Statement]

    @classmethod
    def from_json(cls, text: str) -> "Reading":
        units, statements = json.loads(text)
        return cls([list(map(Unit._make, own)) for own in units], list(map(Statement._make, statements)))


class Reader:
    def __init__(self, recogniser: Recogniser, statements: StatementReader, verbs: Mapping[str, str]) -> None:
        """`verbs` are the names of the ontology's own relations, such as "made of", by IRI."""
        self._recogniser, self._statements = recogniser, statements
        self._verbs = {words: iri for iri, verb in verbs.items() if (words := _verb(verb))}

    def read(self, texts: Sequence[str], parses: Sequence[Parse]) -> list[str]:
        """A Reading as JSON for each."""
        readings, asked, pairs = [], [], []
        for text, parse in zip(texts, parses, strict=True):
            long_forms = {text[a:b].removesuffix("s"): text[c:d] for a, b, c, d in parse.abbreviations}
            reading = Reading([self._units(text, sentence, long_forms) for sentence in parse.sentences], [])
            readings.append(reading)
            for number, (sentence, units) in enumerate(zip(parse.sentences, reading.units, strict=True)):
                for first, second in _near_pairs(units):
                    asked.append((reading, number, first, second))
                    pairs.append(_pair(text, sentence, units[first], units[second]))
        for (reading, number, first, second), stated in zip(asked, self._stated(pairs), strict=True):
            for relation, is_reversed, chance in stated:
                subject, target = (second, first) if is_reversed else (first, second)
                reading.statements.append(Statement(number, subject, relation, target, round(chance, 3)))
        return [json.dumps(reading, separators=(",", ":")) for reading in readings]

    def _stated(self, pairs: list[Pair]) -> list[list[tuple[str, bool, float]]]:
        stated: list[list[tuple[str, bool, float]]] = [[] for _ in pairs]
        # One of the ontology's own relations is read as the plainest wording of an association would be.
        named = [self._verbs.get(_verb(pair.pieces[2])) if self._verbs else None for pair in pairs]
        plain = [_as_association(pair) if verb else pair for pair, verb in zip(pairs, named, strict=True)]
        chances = self._statements.read(plain)
        for row, column in zip(*(chances >= _LEAST_CHANCE).nonzero(), strict=True):
            (relation, is_reversed), verb = READINGS[column], named[row]
            if verb and relation == RELATED_TO:
                relation, is_reversed = verb, False
            if relation != NONE:
                stated[row].append((relation, is_reversed, float(chances[row, column])))
        return stated

    def _units(self, text: str, sentence: Sentence, long_forms: Mapping[str, str]) -> list[Unit]:
        base = sentence.start
        mentions = [
            (base + mention.start, base + mention.end, mention.iri)
            for mention in self._recogniser.find(text[base : sentence.end])
            if not _NEGATED.search(text, max(base, base + mention.start - 4), base + mention.start)
        ]
        spans: list[tuple[int, int, str | None, str | None]] = []
        # Of the phrases that end together, the last has no qualifier before it.
        whole = {end: start for start, end, use, _ in sentence.phrases if use & _WHOLE and not use & _NOUNLESS}
        for end, start in whole.items():
            inside = [mention for mention in mentions if mention[0] < end and start < mention[1]]
            if all(start <= first and last <= end and (first, last) != (start, end) for first, last, _ in inside):
                spans.append((start, end, None, next((iri for _, last, iri in inside if last == end), None)))
                mentions = [mention for mention in mentions if mention not in inside]
        # A concept called "severe" is not what a sentence about severe weather speaks of.
        spans += [(a, b, iri, iri) for a, b, iri in mentions if a not in sentence.adjectives or not text[a:b].isalpha()]

        units: list[Unit] = []
        for start, end, concept, head in sorted(spans, key=lambda span: span[:2]):
            if units and start < units[-1].end:
                continue
            name = long_forms.get(text[start:end].removesuffix("s"))
            if name:
                concept = head = self._recogniser.concept_named(name)
            continues = bool(units) and bool(_IN_LIST.fullmatch(text, units[-1].end, start))
            series = units[-1].series if continues else len(units)
            units.append(Unit(start, end, key_of(name or text[start:end]), concept, head, series))
        return units


def _near_pairs(units: Sequence[Unit]) -> Iterator[tuple[int, int]]:
    for first, second in combinations(range(len(units)), 2):
        one, other = units[first], units[second]
        near = second - first <= _FURTHEST_UNIT and other.start - one.end <= _LONGEST_GAP
        if near and (one.head or other.head) and one.key != other.key:
            yield first, second


def _pair(text: str, sentence: Sentence, one: Unit, other: Unit) -> Pair:
    base = sentence.start
    return Pair(text[base : sentence.end], (one.start - base, one.end - base), (other.start - base, other.end - base))


def _verb(wording: str) -> tuple[str, ...]:
    return tuple(word for word in stems(wording) if word not in _LINKING_WORDS)


def _as_association(pair: Pair) -> Pair:
    before, first, _, second, after = pair.pieces
    opening = f"{before}{first} is associated with "
    return Pair(opening + second + after, pair.first, (len(opening), len(opening + second)))
