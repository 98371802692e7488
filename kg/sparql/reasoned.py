"""The reasoned view: a further store, with the ontology, the data and what follows from them."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from itertools import chain

from filelock import FileLock
from pyoxigraph import BlankNode, DefaultGraph, NamedNode, Quad, Store

from kg.errors import LimitError
from kg.formats.rdf.triples import is_blank, n_triples
from kg.memory import without_collection
from kg.model import vocabulary as v
from kg.model.data import Triple
from kg.model.profile import Dialect, Profile
from kg.reasoning.cache import ReasonerCache
from kg.reasoning.el import atoms
from kg.reasoning.entailments import Entailments
from kg.reasoning.individuals.index import IndividualIndex
from kg.reasoning.individuals.properties import is_auxiliary
from kg.reasoning.logic import Logic
from kg.sparql.data_view import AssertedView, follow
from kg.storage.database import read_transaction
from kg.storage.derived.individuals.tables import IndividualTables
from kg.storage.derived.snapshot import Snapshot
from kg.storage.derived.store import GraphStore
from kg.storage.derived.store_updates import quads_of
from kg.storage.folder import Folder

_VERSION = 2  # raise it whenever the inferred triples change: the view is then made again
# When a change reaches more than both of these, of the classes and the data's terms, loading them all is quicker.
_MOST_RENEWED = 2000
_LARGEST_SHARE_RENEWED = 0.2
_DEFAULT = DefaultGraph()


class ReasonedView:
    """The store with the inferences. It catches up when a query needs it, so no decision waits for it."""

    def __init__(self, folder: Folder, individuals: IndividualIndex) -> None:
        self._folder = folder
        self._asserted = AssertedView(folder)
        self._individuals = individuals
        self._store = GraphStore(folder.derived / "reasoned")
        self._lock = FileLock(folder.derived / "reasoned.lock")
        self._reasoner_cache = ReasonerCache(folder)  # its own, as the gate's would be locked meanwhile

    def snapshot(self) -> Snapshot:
        """Of the latest revision."""
        with self._lock, without_collection():
            asserted, profile = self._asserted.snapshot(), self._folder.profile
            self._individuals.tables()
            known = self._store.snapshot()
            if not known or (known.revision, known.origin) != (asserted.revision, self._origin(asserted)):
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

    def _origin(self, asserted: Snapshot) -> str:
        return f"{_VERSION} {asserted.origin} {self._individuals.edition}"

    def _catch_up(self, profile: Profile) -> None:
        while True:
            asserted, ontology = self._asserted.snapshots()
            logic = self._reasoner_cache.prepare(ontology.revision, profile)
            with ExitStack() as reading:
                with self._individuals.locked() as tables:
                    if self._individuals.refusal:
                        raise LimitError(f"{self._individuals.refusal}, so there is no reasoned view.")
                    if self._individuals.revision != asserted.revision:
                        continue
                    individuals = IndividualTables(reading.enter_context(read_transaction(tables.db.path)))
                    origin = self._origin(asserted)
                inferred = _Inferred(logic, self._folder, individuals)
                if self._store.origin != origin or not self._follow(inferred, asserted, ontology):
                    # The next one reads only what it needs, and frees the memory.
                    self._reasoner_cache = ReasonerCache(self._folder)
                    lines, has_data = n_triples(inferred.everything()), bool(self._folder.journal.data_revision)
                    self._store.rebuild_on(asserted, lines, origin, asserted.revision, has_data)
                return

    def _follow(self, inferred: "_Inferred", asserted: Snapshot, ontology: Snapshot) -> bool:
        changes = (
            one for one in self._folder.journal.changes(self._store.revision) if one.revision <= asserted.revision
        )
        axioms = [axiom for one in changes for axiom in (*one.delta.added, *one.delta.removed)]
        subjects = atoms.classes_among(inferred.logic.reasoner.reached_by(inferred.logic.formulas(axioms)))
        subjects |= {
            axiom.subject for axiom in axioms if isinstance(axiom.subject, str) and isinstance(axiom.value, str)
        }
        links, retyped = inferred.individuals.changes(self._store.revision)
        size = self._folder.index.count() + inferred.individuals.size()
        if len(subjects) + len(retyped) > max(_MOST_RENEWED, _LARGEST_SHARE_RENEWED * size):
            return False
        renew = partial(_renew, subjects, list(_public(links)), retyped, inferred, Store.read_only(str(asserted.path)))
        return follow(self._store, self._folder, ontology, asserted.revision, renew)


class _Inferred:
    def __init__(self, logic: Logic, folder: Folder, individuals: IndividualTables) -> None:
        self.logic, self.individuals, self._index = logic, individuals, folder.index
        self._entailments = Entailments(logic.reasoner)
        self._is_skos = logic.profile.dialect is Dialect.SKOS

    def everything(self) -> Iterator[Triple]:
        classes = {*self.logic.reasoner.classify(), *self._index.db.column("SELECT iri FROM concepts")}
        return chain(self.about_classes(classes), _public(self.individuals.inferred()))

    def about_classes(self, iris: Iterable[str]) -> Iterator[Triple]:
        for iri in iris:
            for predicate, targets in self._entailments.of(iri).items():
                if predicate == v.SUBCLASS_OF and self._is_skos and iri in self._index:
                    predicate = v.SKOS + "broaderTransitive"
                yield from ((iri, predicate, target) for target in targets)

    def types(self, individual: str) -> list[Triple]:
        return [(individual, v.TYPE, kind) for kind in self.individuals.classes_of(individual) if kind != v.NOTHING]

    def has_link(self, link: Triple) -> bool:
        return self.individuals.infers(link) or (link[0] in self._index and link in self.about_classes([link[0]]))


def _public(triples: Iterable[Triple]) -> Iterator[Triple]:
    return (triple for triple in triples if not is_auxiliary(triple[1]))


def _renew(
    subjects: Iterable[str], links: list[Triple], retyped: list[str], inferred: _Inferred, asserted: Store, store: Store
) -> None:
    """A triple that is both stated and inferred stays for as long as it is either."""

    def renew(subject: str, predicate: NamedNode | None, triples: Iterable[Triple]) -> None:
        node = BlankNode(subject[2:]) if is_blank(subject) else NamedNode(subject)
        present, wanted = (
            {
                quad
                for quad in source.quads_for_pattern(node, predicate, None, _DEFAULT)
                if isinstance(quad.object, NamedNode)
            }
            for source in (store, asserted)
        )
        wanted.update(quads_of(triples))
        for quad in present - wanted:
            store.remove(quad)
        additions.update(wanted - present)

    additions: set[Quad] = set()
    for iri in subjects:
        own = _public(inferred.individuals.about(iri, stated=False))
        renew(iri, None, [*inferred.about_classes([iri]), *inferred.types(iri), *own])
    for individual in retyped:
        renew(individual, NamedNode(v.TYPE), inferred.types(individual))
    for link, quad in zip(links, quads_of(links), strict=True):
        if quad in asserted or inferred.has_link(link):
            additions.add(quad)
        else:
            store.remove(quad)
    store.extend(additions)
