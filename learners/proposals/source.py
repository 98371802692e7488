"""The protocol that every source of proposals meets, and what a source is given."""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol, TypeVar, cast

from kg.model.change import Change
from kg.model.concept import Edge
from kg.model.proposal import Finding
from kg.progress import SILENT, Progress
from kg.suggesting.suggestion import Suggesting
from learners.extraction.candidates import CandidateTerm, KnownNames
from learners.extraction.corpus import Corpus
from learners.ml.encoder import Encoder
from learners.models.prediction import Predictor
from learners.models.trained import TrainingInputs
from learners.ontology import OntologyView
from learners.proposals.style import WritingStyle
from learners.worth.model import WorthModel

T = TypeVar("T")
MAX_ALTERNATIVES = 4
MIN_ALTERNATIVE = 0.03  # the probability below which an alternative is not offered


class QueuedConcept(NamedTuple):
    """A new concept that waits in the queue."""

    claim: Change
    confidence: float


@dataclass(frozen=True)
class LearningContext:
    """All that a source may read. Documents are analysed, and models trained, only if a source asks for them."""

    ontology: OntologyView
    encoder: Encoder
    worth: WorthModel
    style: WritingStyle
    relation_names: Mapping[str, str]  # of the ontology's own kinds of association, by IRI
    is_entailed: Callable[[Edge], bool]
    is_imported: Callable[[str], bool]
    load_inputs: Callable[[], TrainingInputs]  # Both loaders do their work once.
    load_predictor: Callable[[], Predictor]
    patterns: Suggesting | None = None  # the ontology's own, unless a part of it is held out
    pending: Sequence[QueuedConcept] = ()
    decided: Container[str] = ()  # the keys of the terms that curators have had their say on
    seed: int = 0
    progress: Progress = SILENT
    first_new_document: int = 0  # A source may skip what only earlier documents of the corpus speak of.
    _made: dict[object, Any] = field(default_factory=dict, init=False, repr=False)

    def once(self, make: Callable[["LearningContext"], T]) -> T:
        """For work that several sources share."""
        if make not in self._made:
            self._made[make] = make(self)
        return cast(T, self._made[make])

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
        """Only an ontology that has concepts has one."""
        return self.load_predictor()


class ProposalSource(Protocol):
    """Anything that suggests changes to the ontology."""

    def findings(self, context: LearningContext) -> Iterable[Finding]:
        """The same for the same context, and without writing to the journal: the caller submits them."""
