"""Trained models on disk, so that a run trains only when its inputs have changed."""

from dataclasses import replace
from pathlib import Path

from learners.features.index import OntologyIndex
from learners.ml import saving
from learners.ml.saving import joined, within
from learners.models.likeness import NameLikeness
from learners.models.trained import TrainedModels, TrainingInputs
from learners.relations.learner import RelationLearner
from learners.synonyms.learner import SynonymLearner

_GROWTH = 1.25  # of the number of documents, past which the models are out of date


class ModelCache:
    """One file with the latest models. They are valid for the same key and about as many documents."""

    def __init__(self, path: Path, key: str, inputs: TrainingInputs) -> None:
        self._path, self._key, self._inputs = path, key, inputs
        self._documents = len(inputs.corpus.digests)

    def load(self) -> TrainedModels | None:
        state, about = saving.load(self._path)
        if about.get("version") != self._key:
            return None
        if not about["documents"] / _GROWTH <= self._documents <= about["documents"] * _GROWTH:
            return None
        relations, synonyms = within(state, "relations"), within(state, "synonyms")
        return TrainedModels(
            OntologyIndex(self._inputs.ontology, self._inputs.encoder, projections=within(state, "projections")),
            RelationLearner.loaded(relations) if relations else None,
            SynonymLearner.loaded(synonyms) if synonyms else None,
            NameLikeness.loaded(within(state, "likeness")),
            f"{self._key} {about['documents']}",
        )

    def store(self, models: TrainedModels) -> TrainedModels:
        """Returns them with their version."""
        state = joined(
            projections=models.index.projections.state_dict(),
            relations=models.relations.state_dict() if models.relations else {},
            synonyms=models.synonyms.state_dict() if models.synonyms else {},
            likeness=models.likeness.state_dict(),
        )
        saving.save(self._path, state, {"version": self._key, "documents": self._documents})
        return replace(models, version=f"{self._key} {self._documents}")
