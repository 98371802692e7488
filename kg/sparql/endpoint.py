"""SPARQL over a workspace's latest revision, asserted or reasoned."""

import hashlib
import re
import shutil
from contextlib import nullcontext, suppress
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO
from uuid import uuid4

from pyoxigraph import NamedNode, Store

from kg.concurrency import ConcurrencyLimit
from kg.errors import FileError, InputError
from kg.formats.parsed import BASE
from kg.model.axioms import Delta
from kg.model.vocabulary import OBO, STANDARD_PREFIXES
from kg.reasoning.individuals.index import IndividualIndex
from kg.settings import Settings
from kg.sparql.data_view import AssertedView
from kg.sparql.messages import (
    Dataset,
    Dump,
    Query,
    QueryResult,
    Request,
    Row,
    Trial,
    Update,
    UpdateEffect,
    WorkerContext,
)
from kg.sparql.pool import WAIT_SECONDS, PendingRequest, QueryPool
from kg.sparql.reasoned import ReasonedView
from kg.storage.derived.snapshot import Snapshot
from kg.storage.folder import Folder

_MOST_WAITING = 16  # requests, for a view to catch up
_VARYING = re.compile(r"(now|rand|uuid|bnode)\s*[(#]|service", re.IGNORECASE)


class GraphView:
    """The asserted or the reasoned graphs at one revision, ready for queries."""

    def __init__(
        self, snapshot: Snapshot, settings: Settings, context: WorkerContext, view: int, pool: QueryPool
    ) -> None:
        self.snapshot = snapshot
        self.settings = settings
        self.context = context
        self._view = view
        self._pool = pool

    @cached_property
    def store(self) -> Store:
        """For patterns, which cannot run away. Queries go to the workers."""
        return Store.read_only(str(self.snapshot.path))

    def version(self, request: Query | tuple[str | None, str]) -> str | None:
        """The same only for the same answer. None if that may differ each time."""
        if isinstance(request, Query) and _VARYING.search(request.text):
            return None
        return (
            f"{self.snapshot.revision}-{hashlib.sha256(ascii((self.snapshot.tag, request)).encode()).hexdigest()[:24]}"
        )

    def query(self, query: Query) -> QueryResult:
        self._check(query.text, query.dataset)
        answer: QueryResult = self._ask(query)
        return answer

    def begin(self, query: Query) -> PendingRequest | None:
        """For a caller that must not wait. None if it has to use `query`."""
        limits = self.settings.limits
        if query.dataset or len(query.text) > limits.query_characters:
            return None
        return self._pool.begin(query, self._view, self.context, limits.query_memory_mb)

    def dump(self, graph: str | None, media_type: str) -> BinaryIO:
        """A whole graph may be larger than a result, so it is written to disk, and kept with its snapshot."""
        self._check("", Dataset((graph,)) if graph is not None else None)
        file = self.snapshot.path / f"dump-{self.version((graph, media_type))}"
        if not file.exists():
            draft = file.with_name(f"draft-{uuid4().hex}")
            try:
                self._ask(Dump(graph, media_type, str(draft)))
                draft.replace(file)
            finally:
                draft.unlink(missing_ok=True)
        return file.open("rb")

    def difference(self, update: Update) -> UpdateEffect:
        """With literals as the store spells them. Nothing else may use its `scratch`."""
        self._check(update.text, update.dataset)
        shutil.rmtree(update.scratch, ignore_errors=True)  # left by a crash
        try:
            found: UpdateEffect = self._ask(update)
            return found
        finally:
            shutil.rmtree(update.scratch, ignore_errors=True)

    def new_rows(self, queries: dict[str, str], delta: Delta | None) -> dict[str, list[Row] | str]:
        """Those that each query would gain, or without a delta all that it has. A text says why one could not run."""
        # Beside the snapshot, so that the copy is made of links, and goes with it after a crash.
        with TemporaryDirectory(dir=self.snapshot.path, prefix="trial-", ignore_cleanup_errors=True) as folder:
            rows: dict[str, list[Row] | str] = self._ask(Trial(queries, delta, f"{folder}/store"))
        return rows

    def _check(self, text: str, dataset: Dataset | None) -> None:
        if len(text) > (most := self.settings.limits.query_characters):
            raise InputError(f"The request is longer than the limit of {most:,} characters.")
        for iri in (*dataset.default, *dataset.named) if dataset else ():
            try:
                NamedNode(iri)
            except ValueError:
                raise InputError(f"A graph is named by a whole IRI, and “{iri[:200]}” is none.") from None

    def _ask(self, request: Request) -> Any:
        return self._pool.ask(request, self._view, self.context, self.settings.limits.query_memory_mb)


class SparqlEndpoint:
    """Hands out the asserted or the reasoned view of the latest revision."""

    def __init__(self, folder: Folder, individuals: IndividualIndex, pool: QueryPool | None = None) -> None:
        self.asserted, self.reasoned = AssertedView(folder), ReasonedView(folder, individuals)
        self._folder = folder
        self._pool = pool or QueryPool()
        self._latest: dict[bool, GraphView] = {}
        self._waiting = ConcurrencyLimit(_MOST_WAITING, WAIT_SECONDS, "The view is being brought up to date.")

    @property
    def prefixes(self) -> dict[str, str]:
        """Those that every query has declared."""
        return STANDARD_PREFIXES | {"obo": OBO} | self._folder.outline.prefixes

    def graphs(self, *, reasoned: bool = False) -> GraphView:
        if known := self.cached(reasoned=reasoned):
            return known
        with self._waiting if reasoned or self._folder.journal.data_revision else nullcontext():
            snapshot = (self.reasoned if reasoned else self.asserted).snapshot()
        graphs = self._latest[reasoned] = self._over(snapshot, reasoned)
        return graphs

    def ontology(self) -> GraphView:
        """Without the data."""
        return self._over(self._folder.snapshot(), False)

    def difference(self, update: str, dataset: Dataset | None, scratch: Path) -> tuple[int, UpdateEffect]:
        """What the update would do at the ontology's latest revision, which comes first."""
        asserted, ontology = self.asserted.snapshots()
        request = Update(update, dataset, str(scratch), str(ontology.path), self._folder.data.names(asserted.revision))
        return ontology.revision, self._over(asserted, False).difference(request)

    def _over(self, snapshot: Snapshot, view: int) -> GraphView:
        settings = self._folder.settings
        context = WorkerContext(
            *(str(snapshot.path), self._folder.outline.iri, BASE, self.prefixes, settings.network.remote_hosts),
            *(settings.limits.query_seconds, int(settings.limits.result_mb * 1e6), settings.limits.update_triples),
        )
        return GraphView(snapshot, settings, context, view, self._pool)

    def cached(self, *, reasoned: bool) -> GraphView | None:
        """The latest, if nothing has changed since it was last asked for."""
        known = self._latest.get(reasoned)
        if known and known.snapshot.revision == self._folder.journal.revision_with_data and known.snapshot.is_present:
            with suppress(FileError):  # which `graphs` reports
                return known if known.settings is self._folder.settings else None
        return None
