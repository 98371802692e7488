"""Narrowing the documents' phrases down to those that are worth placing, by ever dearer signals."""

from collections.abc import Sequence
from typing import NamedTuple

from learners.extraction.candidates import CandidateTerm
from learners.proposals.source import LearningContext
from learners.worth.model import Case, Question, Signals
from learners.worth.scope import ScopeSignals
from learners.worth.usage import UsageSignals

_MOST_ENCODED, _MOST_PLACED = 12_000, 3000
_MIN_TO_ENCODE, _MIN_TO_PLACE = 0.02, 0.06


class ScoredTerm(NamedTuple):
    """A candidate with its signals so far, and the probability that they give it."""

    candidate: CandidateTerm
    signals: Signals
    worth: float = 0.0


class Shortlist:
    """The likeliest first. A young ontology does not show yet what belongs in it, so there any term may."""

    def __init__(self, context: LearningContext) -> None:
        self._context, self.terms = context, list[ScoredTerm]()
        self.scope: ScopeSignals | None = None
        if not (unknown := [one for one in context.candidates if one.key not in context.decided]):
            return
        everything = context.load_inputs().candidates
        usage = UsageSignals(context.corpus, everything, context.encoder)
        terms = [ScoredTerm(one, usage.of(one)) for one in context.progress.track(unknown, "Weighing phrases")]
        if not (terms := self._best(Question.PHRASE, terms, [{}] * len(terms), _MOST_ENCODED, _MIN_TO_ENCODE)):
            return
        candidates = [term.candidate for term in terms]
        more = usage.of_meaning(candidates)
        if not context.ontology.is_young:
            self.scope = ScopeSignals(context.predictor, context.corpus, everything, context.is_imported)
            more = [one | other for one, other in zip(more, self.scope.of(candidates), strict=True)]
        self.terms = self._best(
            Question.SCOPE if self.scope else Question.TERM, terms, more, _MOST_PLACED, _MIN_TO_PLACE
        )

    def rescored(self, question: Question, terms: Sequence[ScoredTerm], more: Sequence[Signals]) -> list[ScoredTerm]:
        cases = [Case(term.candidate.text, "", term.signals | own) for term, own in zip(terms, more, strict=True)]
        scored = zip(terms, cases, self._context.worth.probabilities(question, cases), strict=True)
        return [ScoredTerm(term.candidate, case.signals, worth) for term, case, worth in scored]

    def _best(
        self, question: Question, terms: Sequence[ScoredTerm], more: Sequence[Signals], most: int, least: float
    ) -> list[ScoredTerm]:
        kept = (term for term in self.rescored(question, terms, more) if term.worth >= least)
        return sorted(kept, key=lambda term: (-term.worth, term.candidate.key))[:most]
