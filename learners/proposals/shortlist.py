"""Narrowing the documents' phrases down to those that are worth placing, by ever dearer signals."""

from collections.abc import Iterable, Iterator, Sequence
from operator import mul, or_
from typing import NamedTuple

from learners.extraction.candidates import CandidateTerm
from learners.proposals.source import LearningContext
from learners.worth.model import MINOR, Case, Question, Signals
from learners.worth.scope import ScopeSignals
from learners.worth.usage import UsageSignals

_MOST_ENCODED = 12_000
_PLACED_PER_DOCUMENT, _PLACED_ANYWAY, _MOST_PLACED = 1.5, 2500, 6000
_MIN_TO_ENCODE, _MIN_TO_PLACE = 0.02, 0.06


class ScoredTerm(NamedTuple):
    """A candidate with its signals."""

    candidate: CandidateTerm
    signals: Signals
    belongs: float  # the probability that it is a term, and in the ontology's scope
    importance: float = 1.0  # what a right proposal of it is worth, from MINOR to 1


class Shortlist:
    """The worthiest first. A young ontology does not show yet what belongs in it, so there any term may."""

    def __init__(self, context: LearningContext) -> None:
        self._context, self.terms = context, list[ScoredTerm]()
        self.scope: ScopeSignals | None = None
        unknown, everything = (
            [one for one in context.candidates if one.key not in context.decided],
            context.load_inputs().candidates,
        )
        usage = UsageSignals(context.corpus, everything if unknown else [], context.encoder)
        signals = list(map(usage.of, context.progress.track(unknown, "Weighing phrases")))
        phrases = map(ScoredTerm, unknown, signals, self.ask(Question.PHRASE, unknown, signals))
        if terms := _best(phrases, _MOST_ENCODED, _MIN_TO_ENCODE):
            most = min(max(round(_PLACED_PER_DOCUMENT * len(context.corpus.digests)), _PLACED_ANYWAY), _MOST_PLACED)
            self.terms = _best(self._weighed(terms, usage, everything), most, _MIN_TO_PLACE)

    def ask(self, question: Question, candidates: Sequence[CandidateTerm], signals: Sequence[Signals]) -> list[float]:
        cases = [Case(one.text, "", own) for one, own in zip(candidates, signals, strict=True)]
        return self._context.worth.probabilities(question, cases)

    def _weighed(
        self, terms: Sequence[ScoredTerm], usage: UsageSignals, everything: Sequence[CandidateTerm]
    ) -> Iterator[ScoredTerm]:
        context, candidates = self._context, [term.candidate for term in terms]
        signals = [term.signals | more for term, more in zip(terms, usage.of_meaning(candidates), strict=True)]
        importance = [MINOR + (1 - MINOR) * key for key in self.ask(Question.KEY, candidates, signals)]
        if context.ontology.is_young:
            return map(ScoredTerm, candidates, signals, self.ask(Question.TERM, candidates, signals), importance)
        self.scope = ScopeSignals(
            context.predictor, context.corpus, everything, context.is_imported, is_thesaurus=context.style.is_thesaurus
        )
        of_scope = self.scope.of(candidates)
        signals = list(map(or_, signals, of_scope))
        belongs = map(
            mul, self.ask(Question.TERM_BY_NAMES, candidates, signals), self.ask(Question.SCOPE, candidates, of_scope)
        )
        return map(ScoredTerm, candidates, signals, belongs, importance)


def _best(terms: Iterable[ScoredTerm], most: int, least: float) -> list[ScoredTerm]:
    kept = (term for term in terms if term.belongs >= least)
    return sorted(kept, key=lambda term: (-term.belongs * term.importance, term.candidate.key))[:most]
