"""The protocol that every source of proposals meets, and what a source is given."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Protocol

from kg.model.concept import Edge
from kg.model.proposal import Finding
from kg.progress import SILENT, Progress
from learners.extraction.candidates import CandidateTerm, KnownNames
from learners.extraction.corpus import Corpus
from learners.ml.encoder import Encoder
from learners.models.prediction import Predictor
from learners.models.trained import TrainingInputs
from learners.ontology import OntologyView

MAX_ALTERNATIVES = 4
MIN_ALTERNATIVE = 0.03  # the probability below which an alternative is not offered


@dataclass(frozen=True)
class LabelStyle:
    """How the ontology writes its names."""

    language: str
    capitalised: bool

    def name(self, text: str) -> str:
        return text[0].upper() + text[1:] if self.capitalised and text.split()[0].islower() else text


@dataclass(frozen=True)
class LearningContext:
    """All that a source may read. Documents are analysed, and models trained, only if a source asks for them."""

    ontology: OntologyView
    encoder: Encoder
    style: LabelStyle
    is_entailed: Callable[[Edge], bool]
    is_imported: Callable[[str], bool]
    load_inputs: Callable[[], TrainingInputs]  # Both loaders do their work once.
    load_predictor: Callable[[], Predictor]
    seed: int = 0
    progress: Progress = SILENT
    first_new_document: int = 0  # A source may skip what only earlier documents of the corpus speak of.

    @property
    def corpus(self) -> Corpus:
        return self.load_inputs().corpus

    @property
    def known_names(self) -> KnownNames:
        """With those of retired concepts."""
        return self.load_inputs().known

    @property
    def candidates(self) -> list[CandidateTerm]:
        """The documents' phrases that could be terms, and are no known name."""
        return self.load_inputs().unknown

    @property
    def predictor(self) -> Predictor:
        return self.load_predictor()


class ProposalSource(Protocol):
    """Anything that suggests changes to the ontology."""

    def findings(self, context: LearningContext) -> Iterable[Finding]:
        """The same for the same context, and without writing to the journal: the caller submits them."""
