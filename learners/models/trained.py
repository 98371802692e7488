"""What training takes, and what it gives."""

from dataclasses import dataclass
from functools import cached_property

from kg.progress import SILENT, Progress
from learners.extraction.candidates import CandidateTerm, KnownNames
from learners.extraction.corpus import Corpus
from learners.features.index import OntologyIndex
from learners.ml.encoder import Encoder
from learners.models.likeness import NameLikeness
from learners.ontology import OntologyView
from learners.relations.learner import RelationLearner
from learners.synonyms.learner import SynonymLearner


@dataclass(frozen=True)
class TrainingInputs:
    """The ontology and the documents that the models are trained on, and later predict for."""

    ontology: OntologyView
    encoder: Encoder
    corpus: Corpus
    candidates: list[CandidateTerm]
    known: KnownNames  # with the retired ones
    progress: Progress = SILENT

    @cached_property
    def unknown(self) -> list[CandidateTerm]:
        """The candidates that are no name in the ontology."""
        return [candidate for candidate in self.candidates if candidate.text not in self.known]


@dataclass(frozen=True)
class TrainedModels:
    """All that was fitted to one ontology and its documents. A network is None if it had too few examples."""

    index: OntologyIndex
    relations: RelationLearner | None
    synonyms: SynonymLearner | None
    likeness: NameLikeness
    version: str = ""  # of the cache entry that holds them
