"""The object that front ends and Python users hold."""

import os
from collections.abc import Collection
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from kg.curation.data import Data
from kg.curation.decisions import Decisions
from kg.curation.editing import Editing
from kg.curation.history import History
from kg.curation.proposals.queue import Queue
from kg.curation.undo import Undo
from kg.curation.updating import Updated, Updating
from kg.curation.validation.project import project_faults
from kg.errors import InputError
from kg.exporting.export import Export, export
from kg.files import write_atomically
from kg.formats.imports import resolve
from kg.formats.source import SourceFile
from kg.importing.empty import empty_ontology
from kg.importing.versions import NO_CONCEPTS, ImportResult, downloads, import_closure, named_encoding, resolve_upload
from kg.lookup.annotation.annotator import Annotator
from kg.lookup.annotation.mentions import Mentions
from kg.lookup.annotation.recogniser import Mention
from kg.lookup.concepts import Concepts
from kg.lookup.description import ConceptDescription, DescribedConcept
from kg.lookup.resources import Resources
from kg.lookup.search.names import Match
from kg.memory import without_collection
from kg.model.change import Change
from kg.model.concept import IS_A, SYNONYM, Edge
from kg.model.names import normalise
from kg.model.resources import ResourceKind
from kg.model.vocabulary import NOTHING
from kg.navigation.ontology import Ontology
from kg.navigation.tree import Inferences, Tree, inferences
from kg.operations.documents.service import Documents
from kg.reasoning.explanation import EQUIVALENT_TO, Explanation
from kg.reasoning.inspection import check_ontology, explain_edge
from kg.reasoning.report import Check, Report
from kg.reasoning.state import Current, State
from kg.settings import Settings
from kg.sparql.endpoint import SparqlEndpoint
from kg.sparql.messages import GRAPH_TYPES, JSON_RESULTS, Query, QueryResult
from kg.storage.folder import Folder
from kg.storage.indexed import JOURNAL, existing
from kg.storage.journal.revisions import Entry
from kg.suggesting.suggestion import Suggesting, Suggestion

if TYPE_CHECKING:
    import rdflib

StrPath = str | os.PathLike[str]


class Workspace:
    """One ontology with its proposals and history. Threads and processes may share it."""

    def __init__(self, path: StrPath = "workspace") -> None:
        self._folder = Folder(existing(Path(path)))
        self._current = Current(self._folder)
        self.sparql = SparqlEndpoint(self._folder, self._current.individuals)
        self.data = Data(self._current, self.sparql)
        self._annotator = Annotator(self._folder)
        self.path = self._folder.path
        self.cache = self._folder.derived
        self.library = self._folder.library
        self.classified = self._folder.classified
        self.documents = Documents(self._current)
        self.outputs = self._folder.journal.outputs
        self.mentions = Mentions(self.cache / "mentions.sqlite", self.library)
        self.accounts = self._folder.accounts
        self.schemes = self._folder.schemes
        self.translations = self._folder.translations
        self.ontology = Ontology(self._current)
        self.suggesting = Suggesting(self._current)
        self.changes = History(self._current)
        self.queue = Queue(self._current)
        self.decisions = Decisions(self._current)
        self.editing = Editing(self._current, self.decisions)
        self.undoing = Undo(self._current, self.decisions, self.changes, self.data)
        self.updating = Updating(self._current, self.sparql, self.editing, self.decisions, self.data)

    @classmethod
    def create(cls, path: StrPath = "workspace") -> "Workspace":
        """Opens the workspace, and lays it out first if need be. Its revision is 0 until it holds an ontology."""
        return cls(Folder(Path(path)).path)

    @staticmethod
    @without_collection()
    def import_file(
        file: StrPath,
        path: StrPath = "workspace",
        *,
        replace: bool = False,
        force: bool = False,
        fetch_imports: bool = False,
        encoding: str | None = None,
    ) -> ImportResult:
        """Load an ontology and its imports into the workspace at `path`, which is created if need be."""
        fetched = {}
        if (Path(path) / JOURNAL).exists():
            fetched = downloads(folder := Folder(Path(path)))
            encoding = encoding or (None if replace else named_encoding(folder))
        # A bad file must fail before anything is written.
        closure = resolve(SourceFile.read(Path(file), encoding), fetched, fetch=fetch_imports)
        current = Current(Folder(Path(path)))
        return import_closure(current, closure, current.folder.logins.own(), replace=replace, force=force)

    @staticmethod
    def init(
        file: StrPath, iri: str, path: StrPath = "workspace", *, dialect: str | None = None, language: str = "en"
    ) -> ImportResult:
        """Write an ontology without concepts to a new file, and import it into the workspace at `path`."""
        content = empty_ontology(file := Path(file), iri, dialect, language)
        if file.exists():
            raise InputError(f"{file} exists already. Import it, or choose another name.")
        if (Path(path) / JOURNAL).exists() and Workspace(path).revision:
            raise InputError(f"{path} holds an ontology already. Choose another workspace.")
        write_atomically(file, content)
        result = Workspace.import_file(file, path)
        return replace(result, warnings=[one for one in result.warnings if not one.endswith(NO_CONCEPTS)])

    @without_collection()
    def import_upload(
        self, file: Path, author: str, *, replace: bool = False, force: bool = False, encoding: str | None = None
    ) -> ImportResult:
        """It reads nothing outside the file's folder, and nothing from the network."""
        encoding = encoding or (None if replace else named_encoding(self._folder))
        closure = resolve_upload(SourceFile.read(file, encoding), self._folder, replace=replace)
        return import_closure(self._current, closure, author, replace=replace, force=force)

    @property
    def revision(self) -> int:
        return self._folder.journal.revision

    @property
    def local_user(self) -> str:
        """The operating system's login, for the history. No export names it."""
        return self._folder.logins.own()

    def public_name(self, curator: str) -> str:
        """The name that files give for a login or an account. Empty if nobody has chosen one."""
        return self._folder.public_name(curator)

    @property
    def settings(self) -> Settings:
        return self._folder.settings

    @property
    def source_path(self) -> Path:
        return self._folder.imported.path

    @property
    def concepts(self) -> Concepts:
        return self._current.state.concepts

    @property
    def resources(self) -> Resources:
        """The names of everything that has a page."""
        if not (resources := self._current.state.resources).is_data_indexed:
            self._current.individuals.tables()
        return resources

    @property
    def languages(self) -> list[str]:
        """Those in which concepts have names, without regions."""
        return self._annotator.languages(self.concepts)

    @property
    def prefixes(self) -> dict[str, str]:
        """Those that every query has declared."""
        return self.sparql.prefixes

    def lookup(
        self,
        text: str,
        language: str = "",
        limit: int = 20,
        *,
        branch: str = "",
        retired: bool = False,
        offset: int = 0,
        kind: str | None = None,
    ) -> list[Match]:
        """Concepts, properties, collections and individuals. `kind` keeps to one of those."""
        return self.resources.search(
            text,
            language,
            limit,
            branch=branch,
            retired=retired,
            offset=offset,
            kind=ResourceKind(kind) if kind else None,
        )

    def show(self, name: str, language: str = "") -> DescribedConcept:
        return self.ontology.concept(name, language)

    def description(self, name: str) -> ConceptDescription:
        state = self._current.state
        return state.description(state.concepts.resolve(name))

    def suggest(self, label: str, definition: str = "") -> Suggestion:
        """Completes a term from the ontology's own patterns, and changes nothing."""
        return self.suggesting.suggest(label, definition)

    @property
    def state(self) -> State:
        """The latest revision, for front ends."""
        return self._current.state

    def annotate(
        self, text: str, language: str = "", *, branch: str = "", longest: bool = False, rivals: bool = False
    ) -> list[Mention]:
        """The concepts in a text. With `longest` none overlap: from the left, the longest at each place is kept.

        `rivals` keeps every concept that has the name, where one would win by having it as its label.
        """
        return self._annotator.annotate(self.concepts, text, language, branch, longest=longest, rivals=rivals)

    def tree(self, relation: str = IS_A, *, inferred: bool = False, language: str = "") -> Tree:
        return Tree(self._current.state.speaking(language), relation, inferred=inferred)

    def inferences(self, iri: str) -> Inferences:
        return inferences(self._current.state, iri)

    def unmerged(self) -> list[Entry]:
        """The changes that the imported file lacks."""
        return self._folder.journal.unmerged()

    def history(self) -> list[Entry]:
        return self._folder.journal.history()

    def undo(self, revision: int, curator: str) -> Entry:
        return self.undoing.undo(revision, curator)[0]

    @without_collection()
    def check(self, skip: Collection[Check] = ()) -> Report:
        return check_ontology(state := self._current.state, skip, project_faults(state, skip))

    def check_claim(self, claim: Change) -> Report:
        """The gate's full verdict on a change, and its consequences, without making it."""
        return self.queue.check(claim)

    def explain(
        self, subject: str, relation: str | None = None, target: str | None = None, language: str = ""
    ) -> Explanation:
        """Why this follows or, for a concept alone, why it is unsatisfiable."""
        state = self._current.state.speaking(language)
        concepts, iri = state.concepts, state.concepts.resolve(subject)
        if relation is None and target is None:
            return explain_edge(state, Edge(iri, IS_A, NOTHING))
        if relation is None or target is None:
            raise InputError("Give a concept alone, or a subject, a relation and an object.")
        is_equivalence = normalise(relation) == normalise(EQUIVALENT_TO)
        relation = EQUIVALENT_TO if is_equivalence else concepts.resolve_relation(relation)
        return explain_edge(state, Edge(iri, relation, target if relation == SYNONYM else concepts.resolve(target)))

    def query(
        self, text: str, table_type: str = JSON_RESULTS, graph_type: str = GRAPH_TYPES[0], *, reasoned: bool = False
    ) -> QueryResult:
        """SPARQL over the latest revision. The ontology's prefixes and the standard ones are declared."""
        return self.sparql.graphs(reasoned=reasoned).query(Query(text, table_type, graph_type))

    def update(self, text: str, curator: str, *, confirmed: bool = False) -> Updated:
        """SPARQL Update, as one change. Raises RefusedError with the gate's explanation."""
        return self.updating.update(text, curator, confirmed=confirmed)

    def graph(self, *, reasoned: bool = False) -> "rdflib.Graph":
        """A read-only view, which always shows the latest revision."""
        from kg.sparql.rdflib_view import graph  # rdflib takes long to load

        return graph(partial(self.sparql.graphs, reasoned=reasoned))

    def export(self, file: StrPath, format: str | None = None, *, force: bool = False) -> Export:
        """Write the ontology with the accepted changes, or a report on it. `force` replaces any file."""
        return export(self._current.state, Path(file), format, force=force)
