"""A workspace folder: the journal, and the store and index that are kept up to date with it."""

from collections.abc import Callable
from pathlib import Path

from filelock import FileLock

from kg.formats.closure import Closure
from kg.memory import without_collection
from kg.storage.derived.axiom_index import AxiomIndex
from kg.storage.derived.replay import replay, replay_resources
from kg.storage.derived.snapshot import Snapshot
from kg.storage.derived.store import GraphStore
from kg.storage.indexed import IndexedFolder
from kg.storage.journal.accounts import Accounts
from kg.storage.journal.classified import Classified
from kg.storage.journal.data import StoredData
from kg.storage.journal.decisions import StoredDecisions
from kg.storage.journal.documents import Library
from kg.storage.journal.logins import Logins
from kg.storage.journal.proposals import StoredProposals
from kg.storage.journal.schemes import Schemes
from kg.storage.journal.translations import Translations

_POLL_SECONDS = 0.003  # a page may be waiting for the lock


class Folder(IndexedFolder):
    """All of a workspace's storage, for readers and writers."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.proposals = StoredProposals(self.database)
        self.decisions = StoredDecisions(self.database)
        self.data = StoredData(self.database)
        self.library = Library(self.database)
        self.classified = Classified(self.database)
        self.accounts = Accounts(self.database)
        self.logins = Logins(self.database)
        self.schemes = Schemes(self.database)
        self.translations = Translations(self.database)
        self.store = GraphStore(self.derived)
        self.axiom_index = AxiomIndex(self.derived / "axioms.sqlite", self.journal)
        self.write_lock = FileLock(self.path / "write.lock", poll_interval=_POLL_SECONDS)

    def catch_up(self, closure: Closure | None = None, meanwhile: Callable[[], object] = lambda: None) -> int:
        """Replay what the store and index lack, and return the revision.

        `closure` spares parsing it again. If the store must be loaded anew, `meanwhile` fills the wait.
        """
        revision = self.journal.revision
        if self._index_revision() == self.store.published_revision == revision:
            return revision
        with self.write_lock:
            imported, revision = self.imported, self.journal.revision
            stale_store, stale_index = (at < imported.revision for at in (self.store.revision, self._index_revision()))
            # One that is ahead was left by a journal that has since been restored from a copy.
            stale_store |= max(self.store.revision, self.store.published_revision) > revision
            stale_index |= self._index_revision() > revision
            if stale_store or stale_index:
                with without_collection():
                    closure = closure or self.journal.sources.closure(imported)
                    self._rebuild(closure, imported.revision, stale_store, stale_index, meanwhile)
            self._replay(revision)
        return revision

    def public_name(self, curator: str) -> str:
        """For files that others see. Empty for an operating system's login, which nobody chose as a name."""
        return self.settings.curation.curators.get(curator, "" if curator in self.logins else curator)

    def catch_up_index(self) -> int:
        """For readers of concepts, who need not wait while a writer brings the store level."""
        revision = self.journal.revision
        return revision if self._index_revision() == revision else self.catch_up()

    def discard_derived(self) -> None:
        """The next `catch_up` makes it again. The write lock must be held."""
        self.store.clear()
        self.index.db.execute("PRAGMA user_version = 0")  # other processes have the file open
        self.axiom_index.path.unlink(missing_ok=True)

    def snapshot(self) -> Snapshot:
        """Of the latest revision."""
        while True:
            revision = self.catch_up()
            if (snapshot := self.store.snapshot()) and snapshot.revision >= revision:
                return snapshot

    def _rebuild(
        self, closure: Closure, revision: int, store: bool, index: bool, meanwhile: Callable[[], object]
    ) -> None:
        def rebuild_index() -> None:
            if index:
                facts = closure.facts(profile := self.profile)
                meta = {"profile": profile.model_dump(mode="json"), "outline": vars(closure.outline())}
                self.resource_names.rebuild(closure.resources(facts, profile), profile=meta["profile"])
                conventions = closure.conventions(facts, profile).model_dump()
                self.index.rebuild(facts, revision=revision, conventions=conventions, **meta)

        if store:
            named = {name: triples for name, triples in (closure.source.parsed.graphs or {}).items() if name}
            self.store.rebuild(
                [file.parsed.triples for file in closure.files], named, revision, rebuild_index, meanwhile
            )
        else:
            rebuild_index()

    def _replay(self, revision: int) -> None:
        if changes := self.journal.changes(self._index_revision()):
            with self.index.db.transaction():
                replay(changes, self.index, self.profile, axioms := self.axiom_index.current())
                replay_resources(changes, self.index, self.resource_names, self.profile, axioms)
        if self.store.published_revision != revision:
            steps = [change.delta for change in self.journal.changes(self.store.revision)]
            self.store.apply(steps, revision, self.outline.main_graph)
