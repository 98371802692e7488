"""Annotating a parsed document with the concepts that its sentences mention and the relations that they state."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from kg.lookup.annotation.recogniser import Recogniser
from kg.lookup.annotation.words import stems
from kg.model.concept import RELATED_TO
from learners.extraction.parsing import Parse, ParsedSentence
from learners.extraction.phrases import PhraseUsage
from learners.extraction.sentences.extractor import RelationExtractor
from learners.extraction.sentences.pairs import NONE, RELATION_LABELS, PhrasePair
from learners.names import key_of

_MIN_PROBABILITY = 0.3  # of an extracted relation
_MAX_MENTION_DISTANCE, _LONGEST_GAP = 6, 160
_WHOLE, _NOUNLESS = int(PhraseUsage.WHOLE), int(PhraseUsage.NOUNLESS)
_NEGATED = re.compile(r"\bnon[\s\-\u2010-\u2013]?$", re.IGNORECASE)
_IN_LIST = re.compile(r"(?:\s*\([^()]*\))?\s*(?:,|,?\s*(?:and|or|and/or))\s*(?:an? |the )?")
_NAMES_KINDS = re.compile(r"\b(?:such as|includ\w+|like|especially|other|(?:kind|type|form|example)s? of)\b|e\.g\.|:")
_LINKING_WORDS = frozenset(stems("a an the is are was were has have which that also usually often"))


class TermMention(NamedTuple):
    """A noun phrase or a concept's name at one place in a document."""

    start: int
    end: int
    key: str  # of the term, or of the long form that it stands for in this document
    concept: str | None  # that the whole of it names
    head: str | None  # that its last words name: "cymbal" in "splash cymbal"
    list_id: int  # equal for the members of one list


class ExtractedRelation(NamedTuple):
    """A relation that a sentence states between two of its mentions."""

    sentence: int
    subject: int  # the number of one of the sentence's mentions
    relation: str
    object: int
    probability: float


class DocumentAnnotation(NamedTuple):
    """The mentions and the extracted relations of one document."""

    mentions: list[list[TermMention]]  # for each sentence, in order and without overlap
    relations: list[ExtractedRelation]

    @classmethod
    def from_json(cls, text: str) -> "DocumentAnnotation":
        mentions, relations = json.loads(text)
        return cls(
            [list(map(TermMention._make, own)) for own in mentions], list(map(ExtractedRelation._make, relations))
        )


class DocumentAnnotator:
    """Runs concept recognition and relation extraction over parsed documents."""

    def __init__(self, recogniser: Recogniser, extractor: RelationExtractor, verbs: Mapping[str, str]) -> None:
        """`verbs` are the names of the ontology's own relations, such as "made of", by IRI."""
        self._recogniser, self._extractor = recogniser, extractor
        self._verbs = {words: iri for iri, verb in verbs.items() if (words := _verb(verb))}

    def annotate(self, texts: Sequence[str], parses: Sequence[Parse]) -> list[str]:
        """A DocumentAnnotation as JSON for each."""
        annotations, locations, pairs = [], [], []
        for text, parse in zip(texts, parses, strict=True):
            long_forms = {text[a:b].removesuffix("s"): text[c:d] for a, b, c, d in parse.abbreviations}
            annotation = DocumentAnnotation(
                [self._mentions(text, sentence, long_forms) for sentence in parse.sentences], []
            )
            annotations.append(annotation)
            for number, (sentence, mentions) in enumerate(zip(parse.sentences, annotation.mentions, strict=True)):
                for first, second in _near_pairs(mentions, text):
                    locations.append((annotation, number, first, second))
                    pairs.append(_pair(text, sentence, mentions[first], mentions[second]))
        for (annotation, number, first, second), stated in zip(locations, self._extracted(pairs), strict=True):
            for relation, is_reversed, probability in stated:
                subject, target = (second, first) if is_reversed else (first, second)
                annotation.relations.append(ExtractedRelation(number, subject, relation, target, round(probability, 3)))
        return [json.dumps(annotation, separators=(",", ":")) for annotation in annotations]

    def _extracted(self, pairs: list[PhrasePair]) -> list[list[tuple[str, bool, float]]]:
        stated: list[list[tuple[str, bool, float]]] = [[] for _ in pairs]
        # One of the ontology's own relations is read as the plainest wording of an association would be.
        named = [self._verbs.get(_verb(pair.pieces[2])) if self._verbs else None for pair in pairs]
        plain = [_as_association(pair) if verb else pair for pair, verb in zip(pairs, named, strict=True)]
        probabilities = self._extractor.predict(plain)
        for row, column in zip(*(probabilities >= _MIN_PROBABILITY).nonzero(), strict=True):
            (relation, is_reversed), verb = RELATION_LABELS[column], named[row]
            if verb and relation == RELATED_TO:
                relation, is_reversed = verb, False
            if relation != NONE:
                stated[row].append((relation, is_reversed, float(probabilities[row, column])))
        return stated

    def _mentions(self, text: str, sentence: ParsedSentence, long_forms: Mapping[str, str]) -> list[TermMention]:
        base = sentence.start
        matches = [
            (base + match.start, base + match.end, match.iri)
            for match in self._recogniser.find(text[base : sentence.end])
            if not _NEGATED.search(text, max(base, base + match.start - 4), base + match.start)
        ]
        spans: list[tuple[int, int, str | None, str | None]] = []
        # Of the phrases that end together, the last has no qualifier before it.
        whole = {end: start for start, end, use, _ in sentence.phrases if use & _WHOLE and not use & _NOUNLESS}
        for end, start in whole.items():
            inside = [match for match in matches if match[0] < end and start < match[1]]
            if all(start <= first and last <= end and (first, last) != (start, end) for first, last, _ in inside):
                spans.append((start, end, None, next((iri for _, last, iri in inside if last == end), None)))
                matches = [match for match in matches if match not in inside]
        # A concept called "severe" is not what a sentence about severe weather speaks of.
        spans += [(a, b, iri, iri) for a, b, iri in matches if a not in sentence.adjectives or not text[a:b].isalpha()]

        mentions: list[TermMention] = []
        for start, end, concept, head in sorted(spans, key=lambda span: span[:2]):
            if mentions and start < mentions[-1].end:
                continue
            name = long_forms.get(text[start:end].removesuffix("s"))
            if name:
                concept = head = self._recogniser.concept_named(name)
            continues = bool(mentions) and bool(_IN_LIST.fullmatch(text, mentions[-1].end, start))
            list_id = mentions[-1].list_id if continues else len(mentions)
            mentions.append(TermMention(start, end, key_of(name or text[start:end]), concept, head, list_id))
        return mentions


def are_near(mentions: Sequence[TermMention], first: int, second: int) -> bool:
    return second - first <= _MAX_MENTION_DISTANCE and mentions[second].start - mentions[first].end <= _LONGEST_GAP


def _near_pairs(mentions: Sequence[TermMention], text: str) -> Iterator[tuple[int, int]]:
    for first, second in combinations(range(len(mentions)), 2):
        one, other = mentions[first], mentions[second]
        # Two unknown terms are too many to try, unless one may be a kind of the other.
        may_state = one.head or other.head or _NAMES_KINDS.search(text, one.end, other.start)
        if are_near(mentions, first, second) and may_state and one.key != other.key:
            yield first, second


def _pair(text: str, sentence: ParsedSentence, one: TermMention, other: TermMention) -> PhrasePair:
    base = sentence.start
    return PhrasePair(
        text[base : sentence.end], (one.start - base, one.end - base), (other.start - base, other.end - base)
    )


def _verb(wording: str) -> tuple[str, ...]:
    return tuple(word for word in stems(wording) if word not in _LINKING_WORDS)


def _as_association(pair: PhrasePair) -> PhrasePair:
    before, first, _, second, after = pair.pieces
    opening = f"{before}{first} is associated with "
    return PhrasePair(opening + second + after, pair.first, (len(opening), len(opening + second)))
