"""The reasoned view: a second store, with the ontology and what follows from it."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from filelock import FileLock
from pyoxigraph import DefaultGraph, NamedNode, Quad, Store

from kg.formats.rdf.triples import Triple
from kg.memory import without_collection
from kg.model import vocabulary as v
from kg.model.axioms import Delta
from kg.model.profile import Dialect, Profile
from kg.reasoning.cache import ReasonerCache
from kg.reasoning.el import atoms
from kg.reasoning.el.rules import ElRules
from kg.reasoning.entailments import Entailments
from kg.reasoning.logic import Logic
from kg.storage.derived.snapshot import Snapshot
from kg.storage.derived.store import GraphStore
from kg.storage.folder import Folder

_VERSION = 1  # raise it whenever the inferred triples change: the view is then made again
# When a change reaches more classes than both of these, loading them all is quicker.
_MOST_RENEWED = 2000
_LARGEST_SHARE_RENEWED = 0.2


class ReasonedView:
    """The store with the inferences. It catches up when a query needs it, so no decision waits for it."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._path = folder.derived / "reasoned"
        self._store = GraphStore(self._path)
        self._lock = FileLock(folder.derived / "reasoned.lock")
        self._reasoner_cache = ReasonerCache(folder)  # its own, as the gate's would be locked meanwhile

    def snapshot(self) -> Snapshot:
        """Of the latest revision."""
        with self._lock, without_collection():
            asserted, profile = self._folder.snapshot(), self._folder.profile
            known = self._store.snapshot()
            if not known or (known.revision, known.origin) != (asserted.revision, _origin(asserted, profile)):
                self._catch_up(profile)
                known = self._store.snapshot()
            assert known
            return known

    def discard(self) -> None:
        with self._lock:
            self._store.clear()

    def count_outside_el(self) -> int:
        folder = self._folder
        return ReasonerCache(folder).prepare(folder.journal.revision, folder.profile).count_outside_el()

    def _catch_up(self, profile: Profile) -> None:
        folder, store = self._folder, self._store
        while True:
            asserted = folder.snapshot()
            logic = self._reasoner_cache.prepare(asserted.revision, profile)
            if folder.journal.revision == asserted.revision:
                break
        origin, inferred = _origin(asserted, profile), _Inferred(logic, folder)
        if store.origin == origin:
            steps = [c.delta for c in folder.journal.changes(store.revision) if c.revision <= asserted.revision]
            reached = _reached(logic, steps)
            if len(reached) <= max(_MOST_RENEWED, _LARGEST_SHARE_RENEWED * len(inferred.concepts)):
                renew = partial(_renew, reached, inferred, Store.read_only(str(asserted.path)))
                store.apply(steps, asserted.revision, folder.outline.main_graph, renew)
                return
        self._path.mkdir(exist_ok=True)
        self._reasoner_cache = ReasonerCache(folder)  # the next one reads only what it needs, and frees the memory
        store.rebuild_on(asserted, inferred.about({*logic.reasoner.classify(), *inferred.concepts}), origin)


class _Inferred:
    def __init__(self, logic: Logic, folder: Folder) -> None:
        self.concepts = set(folder.index.db.column("SELECT iri FROM concepts"))
        self._entailments = Entailments(logic.reasoner)
        self._is_skos = logic.profile.dialect is Dialect.SKOS

    def about(self, iris: Iterable[str]) -> Iterator[Triple]:
        for iri in iris:
            for predicate, targets in self._entailments.of(iri).items():
                if predicate == v.SUBCLASS_OF and self._is_skos and iri in self.concepts:
                    predicate = v.SKOS + "broaderTransitive"
                yield from ((iri, predicate, target) for target in targets)


def _origin(asserted: Snapshot, profile: Profile) -> str:
    return f"{_VERSION} {asserted.origin} {profile.dialect} {profile.part_of}"


def _reached(logic: Logic, steps: Sequence[Delta]) -> set[str]:
    """The subjects whose triples may differ.

    It is enough to ask the reasoner as it is now: what depended on a removed axiom still depends on the first one that
    was removed along the way.
    """
    axioms = [axiom for step in steps for axiom in (*step.added, *step.removed)]
    starts = [atom for formula in logic.formulas(axioms) for atom in ElRules(formula).starts]
    subjects = {axiom.subject for axiom in axioms if isinstance(axiom.subject, str) and isinstance(axiom.value, str)}
    return atoms.classes_among(logic.reasoner.dependents(starts)) | subjects


def _renew(iris: Iterable[str], inferred: _Inferred, asserted: Store, store: Store) -> None:
    """A triple that is both stated and inferred stays for as long as it is either."""

    def links(source: Store, iri: str) -> set[Quad]:
        quads = source.quads_for_pattern(NamedNode(iri), None, None, DefaultGraph())
        return {quad for quad in quads if isinstance(quad.object, NamedNode)}

    for iri in iris:
        present, wanted = links(store, iri), links(asserted, iri)
        wanted.update(Quad(NamedNode(iri), NamedNode(p), NamedNode(str(o))) for _, p, o in inferred.about([iri]))
        for quad in present - wanted:
            store.remove(quad)
        store.extend(wanted - present)
