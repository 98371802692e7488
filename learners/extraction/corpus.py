"""Statistics over all documents: how each term is used, what it co-occurs with, and which relations are stated."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from math import log
from typing import NamedTuple

from kg.documents.document import Document
from kg.lookup.annotation.words import TOKEN, is_acronym, stem
from kg.model.concept import IS_A, SYNONYM
from kg.model.proposal import Evidence
from learners.extraction.annotation import DocumentAnnotation, TermMention
from learners.extraction.introductions import Cue, Introduction
from learners.extraction.parse_cache import ParseCache
from learners.extraction.parsing import Parse
from learners.extraction.phrases import PhraseUsage
from learners.features.similarity import Cooccurrences, TermQuery
from learners.names import key_of, words_of

MAX_QUOTES = 5
_SMALL = 1000  # documents. In more, a real term turns up in two of them.
_DOCUMENTS_KEPT = 500
_MAX_LOCATIONS = 40  # that are kept for a term
_CUES: list[str] = list(Cue)
_CLOSING = ".?!)”"  # a sentence, and no heading, which has capitals of its own
_WHOLE = int(PhraseUsage.WHOLE | PhraseUsage.JOINED)


class TextLocation(NamedTuple):
    """A sentence of a document, with the character spans to highlight in it."""

    document: int
    sentence: int
    marks: tuple[tuple[int, int], ...]


@dataclass(slots=True)
class Support:
    """How many documents attest a term or a relation, and where some of them do."""

    documents: int = 0
    probability: float = 0.0  # of the most confident extraction, whose location comes first
    locations: list[TextLocation] = field(default_factory=list)
    last_document: int = -1

    def add(self, location: TextLocation, probability: float = 0.0) -> None:
        another, self.last_document = location.document != self.last_document, location.document
        self.documents += another
        if probability > self.probability:
            self.probability = probability
            self.locations.insert(0, location)
        elif another and len(self.locations) < MAX_QUOTES:
            self.locations.append(location)


@dataclass(slots=True)
class TermStatistics:
    """How often, where and in which forms the documents use one term."""

    support: Support = field(default_factory=Support)
    locations: list[TextLocation] = field(default_factory=list)
    spellings: dict[tuple[str, str], int] = field(default_factory=dict)  # with the singular, if it is a plural
    uses: dict[int, int] = field(default_factory=dict)
    abbreviated: int = 0  # times that an author gave it an abbreviation
    openings: int = 0  # uses in a title or first sentence
    headings: int = 0  # uses as all of a sentence, or nearly
    capitalised: int = 0  # uses with a capital inside a sentence
    emphasised: int = 0  # documents that set it in bold or italic type
    introductions: list[tuple[Introduction, TextLocation]] = field(default_factory=list)
    predicates: list[tuple[Introduction, TextLocation]] = field(default_factory=list)  # of the cue PREDICATE
    by_document: Counter[int] = field(default_factory=Counter)
    first_sentences: dict[int, int] = field(default_factory=dict)  # by document, other than headings

    @property
    def count(self) -> int:
        return sum(self.uses.values())

    def times(self, use: PhraseUsage) -> int:
        wanted = int(use)
        return sum(count for own, count in self.uses.items() if own & wanted)

    @property
    def definitions(self) -> list[tuple[Introduction, TextLocation]]:
        """The introductions that describe it, by the surest cue first."""
        described = (found for found in self.introductions if found[0].definition)
        return sorted(described, key=lambda found: _CUES.index(found[0].cue))


RelationSupport = dict[tuple[str, str], Support]  # by relation and concept


class Corpus:
    """The parses and annotations of many documents, summed up by term, by concept and by abbreviation."""

    def __init__(self, cache: ParseCache, digests: Sequence[str]) -> None:
        self.digests, self._document = digests, lru_cache(_DOCUMENTS_KEPT)(cache.document)
        self.is_small = len(digests) < _SMALL
        self.terms: dict[str, TermStatistics] = {}  # those that recur, are spoken of, or end in a name; known or not
        self.term_relations: dict[str, RelationSupport] = defaultdict(lambda: defaultdict(Support))
        self.concept_relations: dict[str, RelationSupport] = defaultdict(lambda: defaultdict(Support))
        self.broader_terms: dict[str, dict[str, Support]] = defaultdict(lambda: defaultdict(Support))  # unknown ones
        self.short_forms: dict[str, dict[str, Support]] = defaultdict(lambda: defaultdict(Support))  # by long form
        self.adjectives: Counter[str] = Counter()  # uses of each word as one, before a noun or not
        self.capitals = Counter[tuple[str, bool]]()  # of each word inside sentences, with a capital and without
        self.mentions: list[dict[int, list[TermMention]]] = []  # for each document, of the sentences with a concept
        self._spans: list[list[tuple[int, int]]] = []
        self._known: list[dict[int, list[TermMention]]] = []  # for each document, by sentence
        self._list_ids: list[
            dict[int, int]
        ] = []  # for each document, the list of each listed mention, by where it ends
        self._once: dict[str, tuple[TextLocation, int, str, str, str]] = {}
        for number, digest in enumerate(digests):
            document, parse, annotation = cache.document(digest), cache.parse_of(digest), cache.annotation_of(digest)
            self._add_phrases(number, document.text, parse)
            self._add_words(document.text, parse)
            self._add_introductions(number, document, parse)
            self._add_abbreviations(number, document.text, parse)
            self._add_annotation(number, annotation)
        self._once.clear()
        self.narrower_terms = Counter(key for broader in self.broader_terms.values() for key in broader)
        self._inside: Counter[str] = Counter()
        self.word_counts: Counter[str] = Counter()
        for term in self.terms.values():
            words = words_of(next(iter(term.spellings))[0])
            self.word_counts.update(dict.fromkeys(words, term.count))
            for key in (" ".join(sorted(part)) for part in (words[1:], words[:-1])):
                self._inside[key] = max(self._inside[key], term.count)
        frequencies = Counter(
            head for own in self._known for head in {m.head for mentions in own.values() for m in mentions}
        )
        self._idf = {concept: log((len(digests) + 1) / count) for concept, count in frequencies.items()}

    def share_inside(self, key: str) -> float:
        """The largest share of a term's uses that any one longer phrase accounts for."""
        return min(self._inside[key] / self.terms[key].count, 1)

    def cooccurrences_of(self, text: str) -> Cooccurrences:
        """How often the term occurs with each concept, times that concept's IDF. Empty if it is not in use."""
        if (term := self.terms.get(key_of(text))) is None:
            return {}
        words = set(words_of(text))
        cooccurrences: dict[str, Counter[str]] = {"sentence": Counter(), "list": Counter(), "document": Counter()}
        for document, sentence, ((start, end),) in term.locations:
            list_id = self._list_ids[document].get(end)
            for mention in self._known[document].get(sentence, ()):
                if (
                    mention.head
                    and (mention.end <= start or end <= mention.start)
                    and not words.issubset(mention.key.split())
                ):
                    cooccurrences["sentence"][mention.head] += 1
                    cooccurrences["list"][mention.head] += mention.list_id == list_id
        for document in {location.document for location in term.locations}:
            # A phrase around the term would name the term's own concept, if it has one.
            named = (
                m for mentions in self._known[document].values() for m in mentions if not words.issubset(m.key.split())
            )
            cooccurrences["document"].update(dict.fromkeys((mention.head or "" for mention in named), 1))
        return {
            location: {iri: n * self._idf[iri] for iri, n in (+counts).items()}
            for location, counts in cooccurrences.items()
        }

    def share_listed(self, term: TermStatistics) -> float:
        """Of its uses, those in a list in a sentence that names a concept."""
        return sum(end in self._list_ids[document] for document, _, ((_, end),) in term.locations) / (
            len(term.locations) + 1
        )

    def relations_of(self, text: str) -> RelationSupport:
        """What sentences state between the term and known concepts."""
        return self.term_relations.get(key_of(text), {})

    def query_for(self, text: str) -> TermQuery:
        """With the concepts around the term, and with its definition if a document gives one."""
        term = self.terms.get(key_of(text))
        definition = next((found.definition for found, _ in term.definitions), "") if term else ""
        return TermQuery(text, None, self.cooccurrences_of(text), definition)

    @cached_property
    def sentences(self) -> int:
        return sum(map(len, self._spans))

    def text(self, document: int) -> str:
        return self._document(self.digests[document]).text

    def span(self, document: int, sentence: int) -> tuple[int, int]:
        return self._spans[document][sentence]

    def quotes(self, *supports: Support | None) -> tuple[Evidence, ...]:
        locations = {
            location[:2]: location for support in reversed(supports) if support for location in support.locations[::-1]
        }
        order = dict.fromkeys(location[:2] for support in supports if support for location in support.locations)
        return tuple(self.quote(locations[key]) for key in list(order)[:MAX_QUOTES])

    def citation(self, location: TextLocation) -> tuple[str, ...]:
        """The PMID or DOI of its document, if that has one."""
        return self._document(self.digests[location.document]).citations[:1]

    def quote(self, location: TextLocation) -> Evidence:
        document = self._document(self.digests[location.document])
        start, end = self._spans[location.document][location.sentence]
        marks = tuple(sorted((first - start, last - start) for first, last in location.marks))
        return Evidence(document.name, document.digest, document.text[start:end], marks, page=document.page_at(start))

    def _term(self, key: str) -> TermStatistics | None:
        """Most phrases occur once, and are kept in a smaller form until they prove otherwise."""
        if key in self._once:
            self._count(self.terms.setdefault(key, TermStatistics()), *self._once.pop(key))
        return self.terms.get(key)

    @staticmethod
    def _count(
        term: TermStatistics, location: TextLocation, use: int, spelling: str, singular: str, place: str
    ) -> None:
        term.support.add(location, 0.5 if use & _WHOLE else 0.0)
        term.uses[use] = term.uses.get(use, 0) + 1
        term.spellings[spelling, singular] = term.spellings.get((spelling, singular), 0) + 1
        term.openings += location.sentence == 0
        term.headings += place == "alone"
        term.capitalised += place == "inside" and spelling[0].isupper()
        term.by_document[location.document] += 1
        if place != "alone":
            term.first_sentences.setdefault(location.document, location.sentence)
        if len(term.locations) < _MAX_LOCATIONS and (use & _WHOLE or len(term.locations) < _MAX_LOCATIONS / 4):
            term.locations.append(location)

    def _add_phrases(self, number: int, text: str, parse: Parse) -> None:
        self._spans.append([sentence[:2] for sentence in parse.sentences])
        for position, sentence in enumerate(parse.sentences):
            for start, end, use, singular in sentence.phrases:
                spelling = " ".join(text[start:end].split())
                place = "inside" if start > sentence.start and text[sentence.end - 1] in _CLOSING else ""
                place = "alone" if start - sentence.start <= len("The ") and sentence.end == end else place
                key, location = key_of(spelling), TextLocation(number, position, ((start, end),))
                seen = location, use, spelling, singular, place
                if term := self._term(key):
                    self._count(term, *seen)
                elif key:
                    self._once[key] = seen

    def _add_words(self, text: str, parse: Parse) -> None:
        for sentence in parse.sentences:
            self.adjectives.update(stem(word[0]) for at in sentence.adjectives if (word := TOKEN.match(text, at)))
            if text[sentence.end - 1] in _CLOSING:
                words = TOKEN.findall(text, sentence.start, sentence.end)[1:]
                self.capitals.update((word.lower(), word[0].isupper()) for word in words)

    def _add_introductions(self, number: int, document: Document, parse: Parse) -> None:
        for position, sentence in enumerate(parse.sentences):
            for found in sentence.introductions:
                term = self._term(key_of(document.text[found.start : found.end]))
                if (
                    term
                    and len(own := term.predicates if found.cue == Cue.PREDICATE else term.introductions)
                    < _MAX_LOCATIONS
                ):
                    own.append((found, TextLocation(number, position, (found[:2],))))
        for key in set(map(key_of, document.emphasised)):
            if (term := self._term(key)) and number in term.by_document:
                term.emphasised += 1

    def _add_abbreviations(self, number: int, text: str, parse: Parse) -> None:
        for a, b, c, d in parse.abbreviations:
            holding = (n for n, s in enumerate(parse.sentences) if s.start <= min(a, c) and max(b, d) <= s.end)
            if (sentence := next(holding, None)) is not None and is_acronym(short := text[a:b]):
                key = key_of(text[c:d])
                self.short_forms[short.removesuffix("s")][key].add(TextLocation(number, sentence, ((a, b), (c, d))))
                if term := self._term(key):
                    term.abbreviated += 1

    def _add_annotation(self, number: int, annotation: DocumentAnnotation) -> None:
        known = {
            n: own
            for n, mentions in enumerate(annotation.mentions)
            if (own := [mention for mention in mentions if mention.head])
        }
        self._known.append(known)
        self.mentions.append({n: annotation.mentions[n] for n in known})
        self._list_ids.append(
            {mention.end: mention.list_id for n in known for mention in _listed(annotation.mentions[n])}
        )
        for mentions in known.values():
            for mention in mentions if self.is_small else ():
                self._term(mention.key)  # one use of "splash cymbal" is then enough
        for sentence, first, relation, second, probability in annotation.relations:
            subject, target = annotation.mentions[sentence][first], annotation.mentions[sentence][second]
            if relation == SYNONYM and not target.concept:
                subject, target = target, subject
            # What is a small cymbal is a cymbal.
            concept = target.head if relation == IS_A else target.concept
            location = TextLocation(number, sentence, (subject[:2], target[:2]))
            if concept and concept != subject.concept and self._term(subject.key):
                self.term_relations[subject.key][relation, concept].add(location, probability)
            if relation == IS_A and not target.concept and self._term(subject.key) and self._term(target.key):
                self.broader_terms[subject.key][target.key].add(location, probability)
            if concept and subject.concept and concept != subject.concept and relation != SYNONYM:
                self.concept_relations[subject.concept][relation, concept].add(location, probability)


def _listed(mentions: Collection[TermMention]) -> Iterator[TermMention]:
    sizes = Counter(mention.list_id for mention in mentions)
    return (mention for mention in mentions if sizes[mention.list_id] > 1)
