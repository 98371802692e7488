"""What a set of documents says: its new terms, and the pairs that share a sentence."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import permutations

from kg.lookup.recogniser import Recogniser
from kg.lookup.words import stems
from kg.model.concept import IS_A, SYNONYM
from kg.model.proposal import Evidence
from learners.terms.cues import Cue, CueFinder
from learners.terms.phrases import Phrase
from learners.terms.sentences import Sentence

MOST_QUOTES = 5
_SHARED_SENTENCE = 0.5  # the weight of the weakest cue


@dataclass
class Support:
    """The places that speak for one thing. Only the first sentence of a few documents is kept."""

    weight: float = 0.0  # of the strongest cue
    documents: int = 0
    quotes: list[Evidence] = field(default_factory=list)
    _last_document: str = ""

    def add(self, sentence: Sentence, *phrases: Phrase, weight: float = 0.0) -> None:
        document = sentence.document
        stronger, another = weight > self.weight, document.digest != self._last_document
        self.weight, self._last_document = max(weight, self.weight), document.digest
        self.documents += another
        if stronger or (another and len(self.quotes) < MOST_QUOTES):
            marks = sorted({(p.start - sentence.start, p.end - sentence.start) for p in phrases if p.end > p.start})
            quote = Evidence(document.name, document.digest, document.text[sentence.start : sentence.end], tuple(marks))
            self.quotes.insert(0 if stronger else len(self.quotes), quote)


Links = dict[tuple[str, str], Support]  # by relation and concept


@dataclass
class Term:
    spellings: Counter[str] = field(default_factory=Counter)
    support: Support = field(default_factory=Support)
    cues: Links = field(default_factory=lambda: defaultdict(Support))
    relevance: float = 1.0
    abbreviated: bool = False  # some author gave it an abbreviation

    @property
    def text(self) -> str:
        """The spelling with fewest capitals, since sentences and titles add them. Then the singular."""
        return min(
            self.spellings, key=lambda text: (sum(map(str.isupper, text)), len(text), -self.spellings[text], text)
        )


class Corpus:
    def __init__(self, recogniser: Recogniser, cues: CueFinder) -> None:
        self._recogniser, self._cues = recogniser, cues
        self.terms: dict[tuple[str, ...], Term] = defaultdict(Term)
        self.known: dict[tuple[str, ...], str] = {}  # the ontology's names, as the documents spell them
        self.cues: dict[str, Links] = defaultdict(lambda: defaultdict(Support))  # between known concepts
        self.together: dict[str, dict[str, Support]] = defaultdict(lambda: defaultdict(Support))

    def add(self, sentence: Sentence) -> None:
        for phrase in sentence.phrases:
            if not phrase.concept:
                self._term(phrase, sentence)
            elif phrase.text:
                self.known.setdefault(stems(phrase.text), phrase.text)
        for one, other in permutations([phrase for phrase in sentence.phrases if phrase.concept], 2):
            if one.concept and other.concept and one.concept != other.concept:
                self.together[one.concept][other.concept].add(sentence, one, other, weight=_SHARED_SENTENCE)
        for cue in self._cues.find(sentence):
            self._add_cue(cue, sentence)

    def _term(self, phrase: Phrase, sentence: Sentence) -> Term:
        term = self.terms[stems(phrase.singular)]
        term.spellings[phrase.singular] += 1
        term.support.add(sentence, phrase)
        return term

    def _add_cue(self, cue: Cue, sentence: Sentence) -> None:
        subject, target = cue.subject, cue.object
        if cue.relation == SYNONYM:
            if subject.concept:
                subject, target = target, subject
            elif not target.concept and subject not in sentence.phrases:
                self.terms[stems(target.singular)].abbreviated = True
        # What is a small cymbal is a cymbal.
        concept = target.head if cue.relation == IS_A else target.concept
        if concept is None or concept == subject.concept:
            return
        if subject.concept:
            links = self.cues[subject.concept] if cue.relation != SYNONYM else None
        elif self._recogniser.concept_named(subject.text):
            links = None
        else:
            links = (
                self.terms[stems(subject.singular)] if subject in sentence.phrases else self._term(subject, sentence)
            ).cues
        if links is not None:
            links[cue.relation, concept].add(sentence, subject, target, weight=cue.weight)
