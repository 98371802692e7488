"""Training all the models on one ontology and its documents."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

import numpy as np

from kg.progress import SILENT, Progress
from learners.features.index import OntologyIndex
from learners.models.dataset import PairDataset
from learners.models.holdout import RejectedPair, TrainingExample
from learners.models.likeness import NameLikeness
from learners.models.trained import TrainedModels, TrainingInputs
from learners.names import key_of
from learners.ontology import RELATIONS
from learners.relations.learner import MIN_EDGES, RelationLearner
from learners.synonyms.learner import MIN_SYNONYMS, SynonymLearner

_MAX_DESCENDANTS = 5  # of a concept that counts as specific
_ENOUGH_NAMES, _MOST_PHRASES = 800, 4000  # to tell the ones from the others


def train(inputs: TrainingInputs, rejected: Sequence[RejectedPair] = (), seed: int = 0) -> TrainedModels:
    index = OntologyIndex(inputs.ontology, inputs.encoder, seed)
    negatives = _other_phrases(inputs, seed)
    dataset = PairDataset.held_out(
        index, inputs.encoder, inputs.corpus.query_for, negatives, rejected, seed, inputs.progress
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
    likeness = NameLikeness.trained(_typical_names(inputs, seed), _other_phrases(inputs, seed), inputs.encoder)
    return TrainedModels(index, relations, synonyms, likeness)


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


def _typical_names(inputs: TrainingInputs, seed: int) -> list[str]:
    """Those in use come first. What an ontology lacks is mostly specific, so broad concepts would mislead."""
    graph, in_use = inputs.ontology.graph, {candidate.key for candidate in inputs.candidates}
    is_specific = graph.descendants <= max(_MAX_DESCENDANTS, graph.size / 1000)
    names = [name.text for name in inputs.ontology.names if is_specific[graph.numbers[name.concept]]]
    names = Random(seed).sample(names, len(names)) or [inputs.ontology.names[0].text]
    used = [name for name in names if key_of(name) in in_use]
    return list(dict.fromkeys([*used, *names[: max(0, _ENOUGH_NAMES - len(used))]]))


def _other_phrases(inputs: TrainingInputs, seed: int) -> list[str]:
    """Of the documents, first those that recur."""
    shuffled = Random(seed).sample(inputs.unknown, len(inputs.unknown))
    return [candidate.text for candidate in sorted(shuffled, key=lambda one: one.term.count < 2)[:_MOST_PHRASES]]
