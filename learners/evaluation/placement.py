"""Placing held-out leaves, synonyms and associations from their labels and definitions, beside baselines."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from kg.model.concept import IS_A, PART_OF, RELATED_TO, SYNONYM
from learners.evaluation.metrics import RankedPrediction
from learners.extraction.candidates import KnownNames
from learners.features.index import OntologyIndex
from learners.features.pairs import CandidatePairs
from learners.features.similarity import Similarities, neighbour_weights, top
from learners.genus import names_in
from learners.ml.arrays import Floats
from learners.ml.logistic import LogisticModel
from learners.models.dataset import PairDataset
from learners.models.holdout import Holdout, TrainingExample
from learners.models.placement import Placement, placements
from learners.models.prediction import Predictor
from learners.models.training import train_on
from learners.ontology import RELATIONS, OntologyView
from learners.pipeline import Pipeline

Ranked = list[tuple[str, float]]
LOGISTIC = "logistic regression"
_CHOICES = 5
_MIN_ITEMS = 10


@dataclass
class PlacementResults:
    """The scored predictions for one holdout."""

    # By task and method, with the shipped method first.
    predictions: dict[str, dict[str, list[RankedPrediction]]] = field(default_factory=dict)
    # By kind of proposal.
    confidences: dict[str, list[RankedPrediction]] = field(default_factory=lambda: defaultdict(list))


def place_held_out(pipeline: Pipeline, holdout: Holdout, seed: int) -> PlacementResults:
    ontology, results = pipeline.ontology, PlacementResults()
    if not (examples := holdout.examples(ontology)):
        return results
    rest = holdout.remainder(ontology)
    index = OntologyIndex(rest, pipeline.encoder, seed)
    dataset = PairDataset.held_out(index, pipeline.encoder, seed=seed, progress=pipeline.progress)
    inputs = pipeline.training_inputs(rest, with_documents=False)
    models = train_on(inputs, index, dataset, seed)
    test = PairDataset.of(index, examples)
    rankings = _baseline_rankings(index, examples)
    placed = list(placements(test.relations, test.synonyms, models.relations, models.synonyms))
    for column, relation in enumerate(RELATIONS):
        if models.relations and models.relations.can_predict(relation):
            linear = _ranked(test.relations, models.relations.linear_probabilities(test.relations)[..., column])
            shipped = {"Re-DDBN": [placement.ranked(relation) for placement in placed], LOGISTIC: linear}
            for task, truths in _tasks(relation, examples, holdout, pipeline):
                results.predictions[task] = _scored(shipped | rankings[relation], truths)
    if models.synonyms and dataset and len(holdout.synonyms) >= _MIN_ITEMS:
        training = dataset.where(lambda example: not example.query.concept)
        usable = training.synonyms.usable
        regression = LogisticModel.fitted(training.synonyms.features[usable], training.true_synonyms()[usable])
        linear = _ranked(test.synonyms, regression.probabilities(test.synonyms.features)[..., 0])
        shipped = {"ABI": [placement.ranked(SYNONYM) for placement in placed], LOGISTIC: linear}
        truths = {row: e.answers(SYNONYM) for row, e in enumerate(examples) if e.has_labels_for(SYNONYM)}
        results.predictions["synonym"] = _scored(shipped | rankings[SYNONYM], truths)
    predictor = Predictor(inputs, models)
    defined = [e for e in examples if e.is_new_concept and e.answers(IS_A) and e.meaning in ontology.definitions]
    if len(defined) >= _MIN_ITEMS and predictor.can_predict(IS_A):
        definitions = [ontology.definitions[example.meaning or ""] for example in defined]
        by_network = predictor.place_terms([example.query.text for example in defined], definitions)
        methods = {
            "Re-DDBN": [one.ranked(IS_A) for one in by_network],
            "first name in it": [_first_name(text, rest) for text in definitions],
        }
        results.predictions["parent, with the definition"] = _scored(
            methods, dict(enumerate(e.answers(IS_A) for e in defined))
        )
    for example, placement in zip(examples, placed, strict=True):
        for kind, ranked, right in _proposed(example, placement, predictor, inputs.known):
            results.confidences[kind] += [RankedPrediction.of(ranked, right)] if ranked else []
    return results


def _first_name(definition: str, ontology: OntologyView) -> Ranked:
    """The longest of those that start first."""
    names = sorted(names_in(definition, ontology.owners), key=lambda name: (name.position, -len(name.key)))
    return [(ontology.owners[name.key], 1 / (1 + name.position)) for name in names[:1]]


def _proposed(
    example: TrainingExample, placement: Placement, predictor: Predictor, known: KnownNames
) -> Iterator[tuple[str, Ranked, set[str]]]:
    """For calibration: each kind of proposal that the example gives, with its ranking and the right answers."""
    if example.query.concept:
        yield "association", placement.ranked(RELATED_TO), example.answers(RELATED_TO)
        return
    if example.is_new_concept:
        yield "whole", placement.ranked(PART_OF), example.answers(PART_OF)
    if example.query.text not in known:  # `learn` would skip a name that another concept has
        for relation, concept, probability, _ in predictor.attachments(example.query.text, placement, lambda _: False)[
            :1
        ]:
            yield "concept" if relation == IS_A else "synonym", [(concept, probability)], example.answers(relation)


def _tasks(
    relation: str, examples: Sequence[TrainingExample], holdout: Holdout, pipeline: Pipeline
) -> Iterator[tuple[str, dict[int, set[str]]]]:
    """Each with the right answers, by the example's number."""
    tasks: dict[str, dict[int, set[str]]] = defaultdict(lambda: defaultdict(set))
    if relation == RELATED_TO:
        rows = {example.query.concept: row for row, example in enumerate(examples)}
        for subject, own, target in holdout.edges:
            tasks[f"association: {pipeline.workspace.concepts.phrase(own)}"][rows[subject]].add(target)
    else:
        labelled = ((row, e.answers(relation)) for row, e in enumerate(examples) if e.is_new_concept)
        tasks["parent" if relation == IS_A else "whole"] = {row: right for row, right in labelled if right}
    return ((task, truths) for task, truths in tasks.items() if len(truths) >= _MIN_ITEMS)


def _scored(methods: dict[str, list[Ranked]], truths: dict[int, set[str]]) -> dict[str, list[RankedPrediction]]:
    return {
        method: [RankedPrediction.of(own[row], right) for row, right in truths.items()]
        for method, own in methods.items()
    }


def _ranked(pairs: CandidatePairs, scores: Floats) -> list[Ranked]:
    scores = np.where(pairs.usable, scores, 0)
    best = top(scores, _CHOICES)
    return [list(zip(pairs.concepts[row, own], scores[row, own].tolist(), strict=True)) for row, own in enumerate(best)]


def _baseline_rankings(index: OntologyIndex, examples: Sequence[TrainingExample]) -> dict[str, dict[str, list[Ranked]]]:
    """With the encoder as it comes. Like the networks, they skip the concepts that are linked already."""
    graph = index.graph
    rankings: dict[str, dict[str, list[Ranked]]] = defaultdict(lambda: defaultdict(list))

    def add(relation: str, method: str, scores: Floats) -> None:
        for row, best in zip(scores, top(scores, _CHOICES), strict=True):
            rankings[relation][method].append([(graph.iris[concept], float(row[concept])) for concept in best])

    for similarities in Similarities.in_batches(index, [example.query for example in examples]):
        by_name = similarities.terms.vectors @ index.names.vectors.T
        add(SYNONYM, "nearest name", np.maximum.reduceat(by_name, graph.labels, axis=1))
        add(SYNONYM, "character TF-IDF", similarities.trigram)
        linked = similarities.linked.toarray() > 0
        by_label = np.where(similarities.own.toarray() > 0, -1, by_name[:, graph.labels])
        for relation in RELATIONS:
            add(relation, "nearest label", np.where(linked, -1, by_label))
            votes = (neighbour_weights(by_label) @ graph.targets[relation]).toarray()
            add(relation, "neighbours' votes", np.where(linked, -1, votes))
    return rankings
