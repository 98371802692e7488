"""From a workspace to findings: parse and annotate the documents, load or train the models, and run the sources."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property

from kg.errors import Hint, InputError
from kg.lookup.annotation.recogniser import Recogniser
from kg.model.change import Change, Kind
from kg.model.names import primary_language, unqualified
from kg.model.proposal import Finding
from kg.progress import SILENT, Progress
from kg.workspace import Workspace
from learners.extraction.annotation import DocumentAnnotator
from learners.extraction.candidates import KnownNames, candidates
from learners.extraction.corpus import Corpus
from learners.extraction.parse_cache import ParseCache
from learners.extraction.parsing import spacy_model_for, version_of
from learners.extraction.sentences.extractor import RelationExtractor
from learners.ml.encoder import Encoder, default_encoder
from learners.models.cache import ModelCache
from learners.models.holdout import RejectedPair
from learners.models.prediction import Predictor
from learners.models.trained import TrainingInputs
from learners.models.training import train
from learners.names import key_of
from learners.ontology import RELATIONS, SAME_MEANING, OntologyView
from learners.proposals.abbreviations import AbbreviationSource
from learners.proposals.definitions import DefinitionSource
from learners.proposals.edges import EdgeSource
from learners.proposals.logical_definitions import LogicalDefinitionSource
from learners.proposals.source import LearningContext, ProposalSource, QueuedConcept
from learners.proposals.style import WritingStyle
from learners.proposals.terms import NewTermSource
from learners.worth.model import WorthModel

# What `learn` and `evaluate` run on documents.
SOURCES: list[ProposalSource] = [
    NewTermSource(),
    AbbreviationSource(),
    EdgeSource(),
    DefinitionSource(),
    LogicalDefinitionSource(),
]
_LEARNT_KINDS = (Kind.CONCEPT, Kind.RELATION, Kind.SYNONYM)  # of the rejections that the models train on
_VERSION = 7  # raise it when annotations, features or training change, and what is saved is made again


def run_sources(context: LearningContext) -> list[Finding]:
    """The findings of all SOURCES, the most confident first."""
    findings = [finding for source in SOURCES for finding in source.findings(context)]
    return sorted(findings, key=lambda finding: (-finding.confidence, finding.claim.key))


@dataclass
class Pipeline:
    """Builds the sources' context from a workspace, in one language, and caches each slow step there."""

    workspace: Workspace
    language: str
    progress: Progress = SILENT
    worth: WorthModel = field(default_factory=WorthModel.load)
    _given: set[str] = field(default_factory=set)

    @classmethod
    def of(cls, workspace: Workspace, language: str | None = None, progress: Progress = SILENT) -> "Pipeline":
        pipeline = cls(workspace, workspace.queue.language(language), progress)
        if not pipeline.ontology.names and workspace.concepts.iris(retired=False):
            raise InputError(f"The ontology has no labels in “{pipeline.language}” to learn from.", hint=Hint.LANGUAGE)
        return pipeline

    @cached_property
    def ontology(self) -> OntologyView:
        return OntologyView.of(self.workspace.concepts, self.language)

    @cached_property
    def encoder(self) -> Encoder:
        name = self.workspace.settings.learning.encoder or default_encoder(self.language)
        return Encoder(name, self.workspace.cache, self.progress)

    @cached_property
    def parse_cache(self) -> ParseCache:
        return ParseCache(self.workspace.library, self.workspace.cache, self.language, self.progress)

    def parse(self, digests: Iterable[str], scheduler: str | None = None) -> None:
        """From now on, this pipeline counts them as documents in its language."""
        self._given.update(digests := list(digests))
        self.parse_cache.parse(digests, self._spacy_model, scheduler)

    def digests(self) -> list[str]:
        """The documents that it has parsed, and those that were last learnt from in its language."""
        library, own = self.workspace.library, primary_language(self.language)
        languages = library.languages()
        return [digest for digest in library.digests() if digest in self._given or languages.get(digest) == own]

    def training_inputs(self, ontology: OntologyView, *, with_documents: bool = True) -> TrainingInputs:
        """`ontology` is the workspace's, or what an evaluation has left of it."""
        if digests := self.digests() if with_documents else []:
            self.parse(digests)  # spaCy's model may be a new one, or the parses gone
            basis = ontology.fingerprint, version_of(self._spacy_model), self._extractor.fingerprint
            self.parse_cache.annotate(digests, lambda: self._annotator(ontology), _digest(_VERSION, *basis))
        corpus = Corpus(self.parse_cache, digests)
        terms = candidates(corpus, [name.text for name in ontology.names])
        return TrainingInputs(ontology, self.encoder, corpus, terms, self.known_names(ontology), self.progress)

    def context(self, seed: int = 0) -> LearningContext:
        concepts, inputs = self.workspace.concepts, cache(lambda: self.training_inputs(self.ontology))
        queue, is_imported = self.workspace.queue, cache(concepts.is_imported)
        pending = (QueuedConcept(*one) for one in queue.pending_concepts())
        return LearningContext(
            ontology=self.ontology,
            encoder=self.encoder,
            worth=self.worth,
            style=WritingStyle.of(self.ontology, concepts.profile, self.language, is_imported),
            relation_names=self._relation_names(self.ontology),
            is_entailed=self.workspace.queue.is_entailed,
            is_imported=is_imported,
            load_inputs=inputs,
            load_predictor=cache(lambda: self._predictor(inputs(), seed)),
            patterns=self.workspace.suggesting
            if primary_language(self.language) == concepts.profile.language_of("")
            else None,
            pending=[one for one in pending if primary_language(one.claim.language) == primary_language(self.language)],
            decided={key_of(claim.text) for claim in queue.rejected() if claim.kind in (Kind.CONCEPT, Kind.SYNONYM)},
            seed=seed,
            progress=self.progress,
        )

    def predictor(self) -> Predictor:
        self.require_concepts()
        return self.context().predictor

    def require_concepts(self) -> None:
        if not self.ontology.names:
            raise InputError("The ontology has no concepts yet. `ontograft learn` proposes some from documents.")

    def known_names(self, ontology: OntologyView) -> KnownNames:
        retired = self.workspace.concepts.all_names(self.language, retired=True)
        return KnownNames(name.text for name in (*ontology.names, *retired))

    def recogniser(self, ontology: OntologyView) -> Recogniser:
        """It knows every word order of the ontology's names, though the view keeps only one."""
        kept = {(name.concept, key_of(name.text)) for name in ontology.names if name.scope in SAME_MEANING}
        names = self.workspace.concepts.all_names(self.language)
        return Recogniser((n for n in names if (n.concept, key_of(unqualified(n.text))) in kept), self.language)

    def _predictor(self, inputs: TrainingInputs, seed: int) -> Predictor:
        """With the cached models, while the ontology, the rejections and most of the documents are the same."""
        rejected = [claim for claim in self.workspace.queue.rejected() if claim.kind in _LEARNT_KINDS]
        basis = inputs.ontology.fingerprint, self.encoder.name, sorted(claim.key for claim in rejected), seed
        key = _digest(_VERSION, basis, self._extractor.fingerprint if inputs.corpus.digests else "")
        saved = ModelCache(self.workspace.cache / f"models-{primary_language(self.language)}.safetensors", key, inputs)
        return Predictor(inputs, saved.load() or saved.store(train(inputs, _rejected_pairs(rejected), seed)))

    @cached_property
    def _spacy_model(self) -> str:
        return spacy_model_for(self.language, self.progress)

    @cached_property
    def _extractor(self) -> RelationExtractor:
        return RelationExtractor.of(self.workspace, self.progress)

    def _annotator(self, ontology: OntologyView) -> DocumentAnnotator:
        return DocumentAnnotator(self.recogniser(ontology), self._extractor, self._relation_names(ontology))

    def _relation_names(self, ontology: OntologyView) -> dict[str, str]:
        relations = sorted({edge.relation for edge in ontology.edges} - set(RELATIONS))
        return {iri: self.workspace.concepts.phrase(iri) for iri in relations}


def _rejected_pairs(claims: Sequence[Change]) -> list[RejectedPair]:
    return [
        RejectedPair(
            claim.text,
            None if claim.text else claim.subject,
            claim.object or claim.edge.subject,
            claim.kind is Kind.SYNONYM,
        )
        for claim in claims
    ]


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]
