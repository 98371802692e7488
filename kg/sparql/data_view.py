"""The asserted view: the ontology's store or, once there is instance data, a copy of it that has the data too."""

from collections.abc import Callable, Iterator
from uuid import uuid4

from filelock import FileLock
from pyoxigraph import NamedNode, Store

from kg.formats.rdf.triples import n_triples
from kg.memory import without_collection
from kg.storage.derived import store_updates
from kg.storage.derived.snapshot import Snapshot
from kg.storage.derived.store import GraphStore
from kg.storage.folder import Folder


class AssertedView:
    """It catches up when a query needs it, so the data holds up no change to the ontology."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._store = GraphStore(folder.derived / "data")
        self._lock = FileLock(folder.derived / "data.lock")

    def snapshot(self) -> Snapshot:
        """Of the latest revision."""
        return self.snapshots()[0]

    def snapshots(self) -> tuple[Snapshot, Snapshot]:
        """With that of the ontology alone, at the same time."""
        folder = self._folder
        if not folder.journal.data_revision:
            return (ontology := folder.snapshot()), ontology
        with self._lock, without_collection():
            revision = 0
            while revision != (revision := folder.journal.revision_with_data):
                ontology = folder.snapshot()
            known = self._store.snapshot()
            if not known or (known.revision, known.origin.partition(" ")[0]) != (revision, ontology.origin):
                is_same = self._store.origin.partition(" ")[0] == ontology.origin
                if not (is_same and follow(self._store, folder, ontology, revision)):
                    origin = f"{ontology.origin} {uuid4().hex}"
                    self._store.rebuild_on(ontology, self._lines(revision), origin, revision, compact=True)
                known = self._store.snapshot()
            assert known
            return known, ontology

    def discard(self) -> None:
        with self._lock:
            self._store.clear()

    def _lines(self, revision: int) -> Iterator[str]:
        for graph in self._folder.data.names(revision):
            triples = self._folder.data.read(graph, revision)
            yield from n_triples(triples, graph)
            yield from n_triples(triples)


def follow(
    store: GraphStore, folder: Folder, ontology: Snapshot, revision: int, then: Callable[[Store], object] | None = None
) -> bool:
    """Brings a copy of the ontology's store, with the data, to this revision. False if it has to be made anew."""
    start, stated = store.revision, Store.read_only(str(ontology.path))
    steps = [change.delta for change in folder.journal.changes(start) if change.revision <= revision]
    graphs = folder.data.names(start)
    # A graph may share its name with one of the ontology's file, and its triples then cannot be told apart.
    is_shared = any(stated.contains_named_graph(NamedNode(graph)) for graph in graphs | folder.data.names(revision))
    if start > revision or is_shared or folder.data.is_rewritten(start):
        return False

    def change(opened: Store) -> None:
        changes = list(folder.data.changes(start, revision))
        for one in changes:
            store_updates.change_data(opened, one, stated)
        for emptied in {one.graph for one in changes} - folder.data.names(revision):
            opened.remove_graph(NamedNode(emptied))
        if then:
            then(opened)

    store.apply(steps, revision, folder.outline.main_graph, change, graphs)
    return True
