"""Loading, changing and dropping instance data. It passes no gate: what contradicts the ontology is reported."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from urllib.parse import quote
from uuid import uuid4

from filelock import FileLock
from pyoxigraph import NamedNode

from kg.errors import ContentError, InputError, LimitError, NotFoundError, RefusedError, naming
from kg.formats.rdf.triples import is_blank
from kg.formats.repairs import is_iri
from kg.formats.source import SourceFile, parse, require_short_terms
from kg.formats.syntaxes import RDF_SYNTAXES, Syntax
from kg.memory import without_collection
from kg.model import vocabulary as v
from kg.model.data import DataGraph, DataTriples, GraphChange, Triple
from kg.reasoning.individuals.classes_in_use import check_classes
from kg.reasoning.individuals.contradictions import MOST_FAULTS, contradiction_warnings
from kg.reasoning.state import Current
from kg.sparql.endpoint import SparqlEndpoint
from kg.sparql.graphs import RDFLIBS_DEFAULT
from kg.storage.derived.store_updates import with_stored_literals
from kg.storage.journal.revisions import LARGEST_ID, Entry, EntryKind

MAX_TRIPLES = 5_000_000  # in all graphs together
_MOST_NAMED = 5  # unknown classes
_AXIOMS = {v.SUBCLASS_OF, v.EQUIVALENT_CLASS, v.DISJOINT_WITH, v.SUBPROPERTY_OF, v.INVERSE_OF, v.DOMAIN, v.RANGE}


@dataclass(frozen=True)
class DataResult:
    """What became of some graphs."""

    graph: str  # the largest, if there were several
    triples: int  # that they hold now
    graphs: list[str]
    added: int
    removed: int
    revision: int  # the latest, if nothing had to change
    warnings: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        names = self.graph + f" and {len(self.graphs) - 1:,} more" * (len(self.graphs) > 1)
        changes = f"Revision {self.revision}: {self.added:,} added, {self.removed:,} removed."
        changes = changes if self.added or self.removed else "Nothing had to change."
        return f"Triples in {names}: {self.triples:,}. {changes}"


class Data:
    """The workspace's graphs of instance data."""

    def __init__(self, current: Current, endpoint: SparqlEndpoint) -> None:
        self.turn = FileLock(current.folder.derived / "update.lock")
        self._current, self._endpoint = current, endpoint
        self._folder, self._stored = current.folder, current.folder.data

    def graphs(self) -> list[DataGraph]:
        return self._stored.graphs()

    def load(self, file: str | PathLike[str], curator: str, graph: str | None = None) -> DataResult:
        """In place of what the graph held. Without `graph`, a file's named graphs keep their names."""
        source = SourceFile.read(Path(file))
        return self.put([(source, source.syntax)], curator, graph)

    def put(
        self, sources: Sequence[tuple[SourceFile, Syntax]], curator: str, graph: str | None, *, merge: bool = False
    ) -> DataResult:
        """With `merge`, the graph keeps what it held."""
        graph, graphs, warnings = graph and self._name(graph), dict[str, DataTriples](), list[str]()
        with without_collection():
            for source, syntax in sources:
                for name, triples in _read(source, syntax, graph, uuid4().hex if merge else source.digest, warnings):
                    graphs.setdefault(name, {}).update(triples)
            with self.turn:
                self._require_free(graphs)
                changes = []
                for name in list(graphs):
                    old, new = self._stored.read(name), graphs.pop(name)
                    changes += [GraphChange.between(name, old, new | old if merge else new)] * bool(old or new)
                    del old, new
                result = self.record(changes, curator, f"{'Added' if merge else 'Loaded'} {source.path.name}")
                del changes
        result.warnings.extend([*warnings, *self.reason()])
        result.warnings.extend(fault.reason for fault in check_classes(self._current.state)[0][:_MOST_NAMED])
        return result

    def drop(self, graph: str, curator: str) -> DataResult:
        with self.turn, without_collection():
            if not self._stored.size(name := graph if self._stored.size(graph) else self._name(graph)):
                raise NotFoundError(f"There is no graph of data called {name}.")
            result = self.record([self.removal(name)], curator, "Dropped data")
        self.reason()
        return result

    def removal(self, graph: str) -> GraphChange:
        return GraphChange(graph, self._stored.read(graph), {})

    def undo(self, entry: Entry, curator: str) -> Entry:
        """What has changed since in other ways stays so."""
        with self.turn, without_collection():
            if undoer := self._folder.journal.undoing(entry.revision):
                raise RefusedError(f"Revision {undoer} has already undone revision {entry.revision}.")
            changes = []
            for graph in self._stored.changed_graphs(entry.revision):
                before, after, now = (
                    self._stored.read(graph, at) for at in (entry.revision - 1, entry.revision, LARGEST_ID)
                )
                _, removed, added = GraphChange.between(graph, before, after)
                changes.append(
                    GraphChange.between(graph, now, {t: s for t, s in now.items() if t not in added} | removed)
                )
            if not any(change.added or change.removed for change in changes):
                raise RefusedError(f"Revision {entry.revision} cannot be undone. The data is that way already.")
            result = self.record(changes, curator, f"Undid revision {entry.revision}", undoes=entry.revision)
        self.reason()
        return self._folder.journal.entry(result.revision)

    def record(self, changes: Sequence[GraphChange], curator: str, what: str, undoes: int | None = None) -> DataResult:
        """The caller has the `turn`."""
        stored, journal = self._stored, self._folder.journal
        added, removed = sum(len(one.added) for one in changes), sum(len(one.removed) for one in changes)
        if added > removed and sum(one.triples for one in stored.graphs()) + added - removed > MAX_TRIPLES:
            raise LimitError(f"The workspace would hold more than the limit of {MAX_TRIPLES:,} triples of data.")
        if made := [change for change in changes if change.added or change.removed]:
            names = made[0].graph + f" and {len(made) - 1:,} more" * (len(made) > 1)
            summary = f"{what}: {names} (triples: +{added:,}, −{removed:,})"
            with self._folder.database.transaction():
                stored.record(journal.record(Entry(EntryKind.DATA, curator, summary, undoes=undoes)), made)
        sizes = {change.graph: stored.size(change.graph) for change in changes}
        largest = max(sizes, key=sizes.__getitem__)
        return DataResult(largest, sum(sizes.values()), list(sizes), added, removed, journal.revision_with_data)

    def reason(self) -> list[str]:
        """Brings the asserted view and the individuals up to date, and returns what is wrong with them."""
        known = self._current.individuals.last_instances(v.NOTHING, MOST_FAULTS)
        with ThreadPoolExecutor(1) as background:
            loading = background.submit(self._endpoint.asserted.snapshot)
            warnings = contradiction_warnings(self._current.state, known)
            loading.result()
        return warnings

    def _name(self, given: str) -> str:
        """An IRI, perhaps in angle brackets, or a CURIE with one of the ontology's prefixes."""
        prefixes, name = self._current.state.concepts.prefixes, given.strip().removeprefix("<").removesuffix(">")
        name = prefixes.expand(name) if prefixes.namespace(name.partition(":")[0]) else name
        if not is_iri(name):
            raise InputError(f"A graph is named by a whole IRI, and “{given[:200]}” is none.")
        return name

    def _require_free(self, names: Iterable[str]) -> None:
        ontology = self._endpoint.ontology()
        for name in names:
            is_the_files = any(ontology.store.quads_for_pattern(None, None, None, NamedNode(name)))
            if is_the_files or name in (ontology.context.name, RDFLIBS_DEFAULT):
                raise RefusedError(f"{name} names the ontology, or a graph of its file. Give the data another name.")


def _read(
    source: SourceFile, syntax: Syntax, graph: str | None, scope: str, warnings: list[str]
) -> Iterator[tuple[str, DataTriples]]:
    """By graph. Files of the same `scope` give their blank nodes the same labels in a graph."""
    with naming(source.path):
        if syntax not in RDF_SYNTAXES:
            raise ContentError(f"data comes as RDF, and this is none. These are read: {', '.join(RDF_SYNTAXES)}.")
        parsed = parse(source.content, syntax, axioms=False)
        if not parsed.triples:
            raise ContentError("the file holds no statements.")
        require_short_terms(parsed.triples)
    warnings += parsed.warnings
    if any(predicate in _AXIOMS for _, predicate, _ in parsed.triples):
        warnings.append(
            f"{source.path.name} holds axioms. They can be queried, but only the ontology's give inferences."
        )
    own = graph or f"urn:ontograft:data:{quote(source.path.name.removesuffix('.gz'))}"
    label = "_:d" + hashlib.sha256(f"{own} {scope}".encode()).hexdigest()[:16]
    yield own, {}  # an earlier version of the file may have had triples outside its graphs
    for name, triples in (parsed.graphs or {"": parsed.triples}).items():
        yield (
            own if graph or not name or is_blank(name) else name,
            with_stored_literals(list(_relabelled(triples, label))),
        )


def _relabelled(triples: Iterable[Triple], label: str) -> Iterator[Triple]:
    for triple in triples:
        subject, predicate, value = triple
        if subject[0] == "_" or is_blank(value):
            value = label + str(value)[2:] if is_blank(value) else value
            triple = label + subject[2:] if subject[0] == "_" else subject, predicate, value
        yield triple
