"""Placing hidden leaves, synonyms and associations from their labels alone, beside simpler methods."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from kg.model.concept import IS_A, PART_OF, RELATED_TO, SYNONYM
from kg.model.proposal import Kind
from learners.evaluation.metrics import Answer
from learners.features.index import Lexicon
from learners.features.pairs import Pairs
from learners.features.similarity import Nearness, softened, top
from learners.ml.arrays import Floats
from learners.ml.logistic import Logistic
from learners.models.dataset import Rehearsal
from learners.models.holdout import Hidden, Question
from learners.models.placement import placements
from learners.models.training import Models
from learners.ontology import RELATIONS
from learners.pipeline import Study
from learners.proposals.terms import Style, readings_of

Ranked = list[tuple[str, float]]
LOGISTIC = "logistic regression"
_CHOICES = 5
_FEWEST_ITEMS = 10


@dataclass
class Outcome:
    answers: dict[str, dict[str, list[Answer]]] = field(default_factory=dict)  # by task and method, the shipped first
    confidences: dict[str, list[Answer]] = field(default_factory=lambda: defaultdict(list))  # by kind of proposal


def place_hidden(study: Study, hidden: Hidden, seed: int) -> Outcome:
    ontology, outcome = study.ontology, Outcome()
    if not (questions := hidden.questions(ontology)):
        return outcome
    rest = hidden.rest_of(ontology)
    lexicon = Lexicon(rest, study.encoder, seed)
    rehearsal = Rehearsal.held(lexicon, study.encoder, seed=seed, progress=study.progress)
    models = Models.taught(study.material(rest, with_documents=False), lexicon, rehearsal, seed)
    exam = Rehearsal.of(lexicon, questions)
    rankings = _simple_rankings(lexicon, questions)
    placed = list(placements(exam.relations, exam.synonyms, models.relations, models.synonyms))
    for column, relation in enumerate(RELATIONS):
        if models.relations and models.relations.knows(relation):
            linear = _ranked(exam.relations, models.relations.first_pass.chances(exam.relations.features)[..., column])
            shipped = {"Re-DDBN": [placement.ranked(relation) for placement in placed], LOGISTIC: linear}
            for task, rights in _tasks(relation, questions, hidden, study):
                outcome.answers[task] = _marked(shipped | rankings[relation], rights)
    if models.synonyms and rehearsal and len(hidden.synonyms) >= _FEWEST_ITEMS:
        taught = rehearsal.where(lambda question: not question.query.concept)
        usable = taught.synonyms.usable
        regression = Logistic.fitted(taught.synonyms.features[usable], taught.true_synonyms()[usable])
        linear = _ranked(exam.synonyms, regression.chances(exam.synonyms.features)[..., 0])
        shipped = {"ABI": [placement.ranked(SYNONYM) for placement in placed], LOGISTIC: linear}
        rights = {row: q.answers(SYNONYM) for row, q in enumerate(questions) if q.bears_on(SYNONYM)}
        outcome.answers["synonym"] = _marked(shipped | rankings[SYNONYM], rights)

    for question, placement in zip(questions, placed, strict=True):
        if question.query.concept:
            outcome.confidences["association"] += _sure_of(placement.ranked(RELATED_TO), question.answers(RELATED_TO))
            continue
        if question.is_new_concept:
            outcome.confidences["whole"] += _sure_of(placement.ranked(PART_OF), question.answers(PART_OF))
        if question.query.text in models.material.known:  # another concept has that name, so `learn` would skip it
            continue
        for claim, chance in readings_of(question.query.text, placement, models, Style(study.language, False))[:1]:
            right = question.answers(SYNONYM if claim.kind is Kind.SYNONYM else IS_A)
            outcome.confidences[claim.kind] += _sure_of([(claim.concepts[0], chance)], right)
    return outcome


def _sure_of(ranked: Ranked, right: set[str]) -> list[Answer]:
    return [Answer.of(ranked, right)] if ranked else []


def _tasks(
    relation: str, questions: Sequence[Question], hidden: Hidden, study: Study
) -> Iterator[tuple[str, dict[int, set[str]]]]:
    """Each with the right answers, by the question's number."""
    tasks: dict[str, dict[int, set[str]]] = defaultdict(lambda: defaultdict(set))
    if relation == RELATED_TO:
        rows = {question.query.concept: row for row, question in enumerate(questions)}
        for subject, own, target in hidden.edges:
            tasks[f"association: {study.workspace.concepts.phrase(own)}"][rows[subject]].add(target)
    else:
        asked = ((row, q.answers(relation)) for row, q in enumerate(questions) if q.is_new_concept)
        tasks["parent" if relation == IS_A else "whole"] = {row: right for row, right in asked if right}
    return ((task, rights) for task, rights in tasks.items() if len(rights) >= _FEWEST_ITEMS)


def _marked(methods: dict[str, list[Ranked]], rights: dict[int, set[str]]) -> dict[str, list[Answer]]:
    return {method: [Answer.of(own[row], right) for row, right in rights.items()] for method, own in methods.items()}


def _ranked(pairs: Pairs, scores: Floats) -> list[Ranked]:
    scores = np.where(pairs.usable, scores, 0)
    best = top(scores, _CHOICES)
    return [list(zip(pairs.concepts[row, own], scores[row, own].tolist(), strict=True)) for row, own in enumerate(best)]


def _simple_rankings(lexicon: Lexicon, questions: Sequence[Question]) -> dict[str, dict[str, list[Ranked]]]:
    """With the encoder as it comes. Like the networks, they skip the concepts that are linked already."""
    graph = lexicon.graph
    rankings: dict[str, dict[str, list[Ranked]]] = defaultdict(lambda: defaultdict(list))

    def add(relation: str, method: str, scores: Floats) -> None:
        for row, best in zip(scores, top(scores, _CHOICES), strict=True):
            rankings[relation][method].append([(graph.iris[concept], float(row[concept])) for concept in best])

    for near in Nearness.in_batches(lexicon, [question.query for question in questions]):
        by_name = near.terms.vectors @ lexicon.names.vectors.T
        add(SYNONYM, "nearest name", np.maximum.reduceat(by_name, graph.labels, axis=1))
        add(SYNONYM, "character TF-IDF", near.spelling)
        linked = near.linked.toarray() > 0
        by_label = np.where(near.own.toarray() > 0, -1, by_name[:, graph.labels])
        for relation in RELATIONS:
            add(relation, "nearest label", np.where(linked, -1, by_label))
            votes = (softened(by_label) @ graph.targets[relation]).toarray()
            add(relation, "neighbours' votes", np.where(linked, -1, votes))
    return rankings
