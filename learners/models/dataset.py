"""Training data: the learners are asked, round by round, for parts of the ontology that were hidden from them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from random import Random

import numpy as np

from kg.model.concept import SYNONYM
from kg.model.proposal import Claim, Kind
from kg.progress import SILENT, Progress
from learners.features.index import Lexicon
from learners.features.pairs import Pairs
from learners.features.similarity import Company, Nearness, Query
from learners.ml.arrays import Flags
from learners.ml.encoder import Encoder
from learners.models.holdout import Question, fragments, rehearsals
from learners.ontology import RELATIONS
from learners.relations.features import relation_pairs
from learners.relations.learner import RelationLearner
from learners.synonyms.features import synonym_pairs
from learners.synonyms.learner import SynonymLearner

CompanyOf = Callable[[str], Company]  # empty for a name that the documents do not use
_STRANGERS = 1200


@dataclass(frozen=True)
class Rehearsal:
    questions: list[Question]
    relations: Pairs
    synonyms: Pairs

    @classmethod
    def of(cls, lexicon: Lexicon, questions: Sequence[Question]) -> "Rehearsal":
        batches = Nearness.in_batches(lexicon, [question.query for question in questions])
        relations, synonyms = zip(*((relation_pairs(near), synonym_pairs(near)) for near in batches), strict=True)
        return cls(list(questions), Pairs.joined(relations), Pairs.joined(synonyms))

    @classmethod
    def held(
        cls,
        lexicon: Lexicon,
        encoder: Encoder,
        company_of: CompanyOf = lambda _: {},
        strangers: Sequence[str] = (),
        rejected: Sequence[Claim] = (),
        seed: int = 0,
        progress: Progress = SILENT,
    ) -> "Rehearsal | None":
        """None if the ontology has nothing to hide.

        `strangers` are phrases of the documents. So few of them are synonyms that they serve as negative examples.
        """
        ontology, parts, rng = lexicon.ontology, [], Random(seed)
        rounds = list(rehearsals(ontology, lambda text: bool(company_of(text)), seed))
        for hidden in progress.track(rounds, "Studying the ontology"):
            questions = hidden.questions(ontology, lambda name: name.scope == "exact" and bool(company_of(name.text)))
            if questions and (rest := hidden.rest_of(ontology)).names:
                questions += fragments(ontology, len(hidden.concepts) // 4, rng)
                # Without their company, or ABI would learn that no phrase of the documents is a synonym.
                some = rng.sample(strangers, min(len(strangers), _STRANGERS // len(rounds)))
                questions = _in_company(questions, company_of) + [Question(Query(text), is_stray=True) for text in some]
                parts.append(cls.of(Lexicon(rest, encoder, seed), questions))
        if parts and (refusals := [question for claim in rejected if (question := _refusal(claim, lexicon))]):
            parts.append(cls.of(lexicon, _in_company(refusals, company_of)))
        if not parts:
            return None
        questions = [question for part in parts for question in part.questions]
        return cls(questions, Pairs.joined([p.relations for p in parts]), Pairs.joined([p.synonyms for p in parts]))

    def where(self, test: Callable[[Question], object]) -> "Rehearsal":
        chosen = np.array([bool(test(question)) for question in self.questions])
        questions = [question for question, kept in zip(self.questions, chosen, strict=True) if kept]
        return Rehearsal(questions, self.relations[chosen], self.synonyms[chosen])

    def true_relations(self, pairs: Pairs) -> Flags:
        return np.stack([pairs.among([q.answers(r) for q in self.questions]) for r in RELATIONS], -1)

    def true_synonyms(self) -> Flags:
        return self.synonyms.among([question.answers(SYNONYM) for question in self.questions])

    def relation_learner(self, seed: int = 0, progress: Progress = SILENT) -> RelationLearner | None:
        part = self.where(
            lambda q: not (q.synonym or q.is_stray) and not (q.refused and q.refused.kind is Kind.SYNONYM)
        )
        judged = part._judged(part.relations, lambda claim: claim.object)
        truth = part.true_relations(part.relations)
        lacking = np.array([[len(question.answers(r)) for r in RELATIONS] for question in part.questions])
        return RelationLearner.trained(part.relations, truth, judged, lacking, seed, progress)

    def synonym_learner(self, seed: int = 0, progress: Progress = SILENT) -> SynonymLearner | None:
        part = self.where(lambda q: not (q.query.concept or q.by_other_name or (q.refused and q.refused.object)))
        pairs = replace(part.synonyms, usable=part._judged(part.synonyms, lambda claim: claim.subject))
        scopes = np.array([_scope(question) for question in part.questions])
        return SynonymLearner.trained(pairs, part.true_synonyms(), scopes, seed, progress)

    def _judged(self, pairs: Pairs, end: Callable[[Claim], str | None]) -> Flags:
        """A rejection says nothing about a term's other candidates."""
        refused = pairs.among([{end(q.refused) or ""} if q.refused else set() for q in self.questions])
        return pairs.usable & (refused | np.array([not q.refused for q in self.questions], bool)[:, None])


def _scope(question: Question) -> str:
    scope = question.synonym.scope if question.synonym else ""
    return "exact" if scope in ("label", "hidden") else scope


def _in_company(questions: Sequence[Question], company_of: CompanyOf) -> list[Question]:
    return [replace(q, query=replace(q.query, company=company_of(q.query.text))) for q in questions]


def _refusal(claim: Claim, lexicon: Lexicon) -> Question | None:
    if claim.kind is Kind.MAPPING or not all(iri in lexicon.graph.numbers for iri in claim.concepts):
        return None
    if claim.text:
        return Question(Query(claim.text), refused=claim)
    subject = claim.subject or ""
    return Question(Query(lexicon.ontology.label(subject), subject), refused=claim)
