"""Training all the models on one ontology and its documents."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from kg.model.concept import SYNONYM
from kg.progress import SILENT, Progress
from learners.extraction.candidates import CandidateTerm
from learners.features.index import OntologyIndex
from learners.models.dataset import PairDataset
from learners.models.evidence import DEFAULT_WEIGHTS, fit_weights
from learners.models.holdout import RejectedPair, TrainingExample
from learners.models.placement import Placement, placements
from learners.models.prediction import Predictor
from learners.models.termhood import TermhoodFeatures, TermhoodModel
from learners.models.trained import TrainedModels, TrainingInputs
from learners.names import key_of
from learners.ontology import RELATIONS
from learners.relations.learner import MIN_EDGES, RelationLearner
from learners.synonyms.learner import MIN_SYNONYMS, SynonymLearner

_Placed = tuple[TrainingExample, str, Placement]  # a held-out example, the key of its text, and the prediction for it
_MAX_DESCENDANTS = 5  # of a concept that counts as specific


def train(inputs: TrainingInputs, rejected: Sequence[RejectedPair] = (), seed: int = 0) -> TrainedModels:
    index = OntologyIndex(inputs.ontology, inputs.encoder, seed)
    negatives = [candidate.text for candidate in inputs.unknown]
    dataset = PairDataset.held_out(
        index, inputs.encoder, inputs.corpus.cooccurrences_of, negatives, rejected, seed, inputs.progress
    )
    return train_on(inputs, index, dataset, seed)


def train_on(inputs: TrainingInputs, index: OntologyIndex, dataset: PairDataset | None, seed: int) -> TrainedModels:
    """For a caller that has built the index and the dataset itself."""
    progress = inputs.progress
    relations = train_relation_learner(dataset, seed, progress) if dataset else None
    synonyms = train_synonym_learner(dataset, seed, progress) if dataset else None
    if not relations:
        progress.warn(f"Re-DDBN needs about {MIN_EDGES} edges to learn from. Relations rest on sentences alone.")
    if not synonyms:
        progress.warn(f"ABI needs about {MIN_SYNONYMS} synonyms to learn from. Synonyms rest on sentences alone.")
    termhood = TermhoodModel(index.name_embeddings.shape[1])
    models = TrainedModels(index, relations, synonyms, termhood, dict(DEFAULT_WEIGHTS))
    known = _specific_names_in_use(inputs)
    termhood.fit_usage(known, inputs.unknown, TermhoodFeatures(inputs.corpus, index, inputs.encoder), seed)
    if dataset and inputs.candidates:
        part = dataset.where(lambda example: not (example.rejected or example.is_negative))
        predicted = zip(part.examples, placements(part.relations, part.synonyms, relations, synonyms), strict=True)
        placed = [(example, key_of(example.query.text), placement) for example, placement in predicted]
        _fit_evidence_weights(models, inputs, placed)
        _fit_termhood_to_placements(models, inputs, known, placed, seed)
    return models


def train_relation_learner(dataset: PairDataset, seed: int = 0, progress: Progress = SILENT) -> RelationLearner | None:
    part = dataset.where(lambda e: not (e.synonym or e.is_negative or (e.rejected and e.rejected.as_synonym)))
    counts = np.array([[len(example.answers(relation)) for relation in RELATIONS] for example in part.examples])
    labelled = part.labelled(part.relations)
    return RelationLearner.trained(part.relations, part.true_relations(), labelled, counts, seed, progress)


def train_synonym_learner(dataset: PairDataset, seed: int = 0, progress: Progress = SILENT) -> SynonymLearner | None:
    part = dataset.where(
        lambda e: not (e.query.concept or e.by_other_name or (e.rejected and not e.rejected.as_synonym))
    )
    pairs = replace(part.synonyms, usable=part.labelled(part.synonyms))
    scopes = np.array([_scope(example) for example in part.examples])
    return SynonymLearner.trained(pairs, part.true_synonyms(), scopes, seed, progress)


def _scope(example: TrainingExample) -> str:
    scope = example.synonym.scope if example.synonym else ""
    return "exact" if scope in ("label", "hidden") else scope


def _specific_names_in_use(inputs: TrainingInputs) -> list[CandidateTerm]:
    """Termhood's positive examples. What an ontology lacks is mostly specific, so broad concepts would mislead."""
    graph = inputs.ontology.graph
    is_specific = graph.descendants <= max(_MAX_DESCENDANTS, graph.size / 1000)
    keys = {key_of(name.text) for name in inputs.ontology.names if is_specific[graph.numbers[name.concept]]}
    return [candidate for candidate in inputs.candidates if candidate.key in keys]


def _fit_evidence_weights(models: TrainedModels, inputs: TrainingInputs, placed: Sequence[_Placed]) -> None:
    extracted = inputs.corpus.term_relations
    for relation in DEFAULT_WEIGHTS:
        cases = [
            (placement, extracted[key], example.answers(relation))
            for example, key, placement in placed
            if key in extracted and example.has_labels_for(relation)
        ]
        if relation == SYNONYM or (models.relations and models.relations.can_predict(relation)):
            models.evidence_weights[relation] = fit_weights(relation, cases, inputs.ontology.graph)


def _fit_termhood_to_placements(
    models: TrainedModels, inputs: TrainingInputs, known: Sequence[CandidateTerm], placed: Sequence[_Placed], seed: int
) -> None:
    """The second stage of termhood learns from the predictions of the networks and of the first stage."""
    predictor = Predictor(inputs, models)
    scores = {candidate.key: score for candidate, score in predictor.promising(known)}
    terms = [(example, key, placement) for example, key, placement in placed if not example.query.concept]
    positives = [(scores[key], placement) for _, key, placement in terms if key in scores]
    unused = [placement for example, _, placement in terms if not example.query.cooccurrences]
    promising = predictor.promising(inputs.unknown)
    predicted = predictor.place_terms([candidate.text for candidate, _ in promising])
    negatives = [(score, placement) for (_, score), placement in zip(promising, predicted, strict=True)]
    models.termhood.fit_placement(positives, unused, negatives, seed)
