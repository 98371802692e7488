"""A workspace as the learners take it: its ontology in one language, its documents, and the models kept for them."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from kg.errors import InputError
from kg.lookup.annotation.recogniser import Recogniser
from kg.model.names import primary_language, unqualified
from kg.progress import SILENT, Progress
from kg.workspace import Workspace
from learners.extraction.annotation import Reader
from learners.extraction.candidates import KnownNames, candidates
from learners.extraction.corpus import Corpus
from learners.extraction.parse_cache import Notes
from learners.extraction.parsing import pipeline_for, version_of
from learners.extraction.sentences.extractor import StatementReader
from learners.ml import saving
from learners.ml.encoder import Encoder, default_encoder
from learners.models.training import Material, Models
from learners.names import key_of
from learners.ontology import RELATIONS, SAME_MEANING, Ontology
from learners.proposals.terms import Style

_VERSION = 4  # raise it when readings, features or training change, and what is saved is made again
_GROWTH = 1.25  # of the documents, past which the models are trained again


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


@dataclass
class Study:
    workspace: Workspace
    language: str
    progress: Progress = SILENT
    _given: set[str] = field(default_factory=set)

    @classmethod
    def of(cls, workspace: Workspace, language: str | None = None, progress: Progress = SILENT) -> "Study":
        study = cls(workspace, workspace.queue.language(language), progress)
        if not study.ontology.names:
            raise InputError(
                f"The ontology has no labels in “{study.language}” to learn from. Choose the language with --lang."
            )
        return study

    @cached_property
    def ontology(self) -> Ontology:
        return Ontology.of(self.workspace.concepts, self.language)

    @cached_property
    def encoder(self) -> Encoder:
        name = self.workspace.settings.learning.encoder or default_encoder(self.language)
        return Encoder(name, self.workspace.cache, self.progress)

    @cached_property
    def notes(self) -> Notes:
        return Notes(self.workspace.library, self.workspace.cache, self.language, self.progress)

    @property
    def style(self) -> Style:
        concepts = self.workspace.concepts
        return Style(self.language, concepts.profile.capitalised, concepts.is_imported)

    def known_names(self, ontology: Ontology) -> KnownNames:
        retired = self.workspace.concepts.all_names(self.language, retired=True)
        return KnownNames(name.text for name in (*ontology.names, *retired))

    def recogniser(self, ontology: Ontology) -> Recogniser:
        """With each word order of the names, of which the learners keep one."""
        kept = {(name.concept, key_of(name.text)) for name in ontology.names if name.scope in SAME_MEANING}
        names = self.workspace.concepts.all_names(self.language)
        return Recogniser((n for n in names if (n.concept, key_of(unqualified(n.text))) in kept), self.language)

    def parse(self, digests: Iterable[str], scheduler: str | None = None) -> None:
        """For this study they count as documents in its language."""
        self._given.update(digests := list(digests))
        self.notes.parse(digests, self._pipeline, scheduler)

    def digests(self) -> list[str]:
        """Those that it was given, and those that were last learnt from in its language."""
        library, own = self.workspace.library, primary_language(self.language)
        languages = library.languages()
        return [digest for digest in library.digests() if digest in self._given or languages.get(digest) == own]

    def material(self, ontology: Ontology, *, with_documents: bool = True) -> Material:
        """With all its documents."""
        if digests := self.digests() if with_documents else []:
            self.parse(digests)  # the pipeline may be a new one, or the parses gone
            version = _digest(_VERSION, ontology.fingerprint, version_of(self._pipeline), self._statements.fingerprint)
            self.notes.read(digests, lambda: self._reader(ontology), version)
        corpus = Corpus(self.notes, digests)
        terms = candidates(corpus, [name.text for name in ontology.names])
        return Material(ontology, self.encoder, corpus, terms, self.known_names(ontology), self.progress)

    def models(self, seed: int = 0) -> tuple[Models, str]:
        """The saved ones while the ontology, the rejections and most of the documents are the same. And their name."""
        material, rejected = self.material(self.ontology), self.workspace.queue.rejected()
        documents = len(material.corpus.digests)
        basis = (self.ontology.fingerprint, self.encoder.name, sorted(claim.key for claim in rejected), seed)
        version = _digest(_VERSION, basis, documents and self._statements.fingerprint)
        path = self.workspace.cache / f"models-{primary_language(self.language)}.safetensors"
        state, about = saving.load(path)
        if (
            about.get("version") == version
            and about["documents"] / _GROWTH <= documents <= about["documents"] * _GROWTH
        ):
            return Models.loaded(material, state), f"{version} {about['documents']}"
        models = Models.trained(material, rejected, seed)
        saving.save(path, models.state(), {"version": version, "documents": documents})
        return models, f"{version} {documents}"

    @cached_property
    def _pipeline(self) -> str:
        return pipeline_for(self.language, self.progress)

    @cached_property
    def _statements(self) -> StatementReader:
        return StatementReader.of(self.workspace, self.progress)

    def _reader(self, ontology: Ontology) -> Reader:
        relations = sorted({edge.relation for edge in ontology.edges} - set(RELATIONS))
        phrases = {iri: self.workspace.concepts.phrase(iri) for iri in relations}
        return Reader(self.recogniser(ontology), self._statements, phrases)
