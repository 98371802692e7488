"""A workspace folder: the journal, and the store and index that are kept level with it."""

import sqlite3
from pathlib import Path

from filelock import FileLock

from kg.errors import FileError, InputError
from kg.formats.source import SourceFile
from kg.formats.triples import to_triples
from kg.model.outline import Outline, outline
from kg.model.profile import Profile
from kg.model.reading import read_facts
from kg.settings import Settings
from kg.storage.database import Database
from kg.storage.index import Index
from kg.storage.journal import Import, Journal
from kg.storage.ledger import Ledger
from kg.storage.schema import migrate
from kg.storage.store import GraphStore

JOURNAL = "journal.sqlite"


class Folder:
    def __init__(self, path: Path) -> None:
        """Opens the folder, or lays it out."""
        self.path = path.absolute()
        self.derived = self.path / "derived"
        self.settings_file = self.path / "settings.toml"
        self.database = Database(self.path / JOURNAL)
        try:
            if not self.path.exists():
                # It holds users' documents, and usually lies inside a git checkout.
                self.path.mkdir(parents=True, exist_ok=True)
                (self.path / ".gitignore").write_text("*\n")
            migrate(self.database)
            self.derived.mkdir(exist_ok=True)
        except (OSError, sqlite3.DatabaseError) as error:
            raise FileError(path, f"cannot be used as a workspace: {error}.") from error
        self.journal = Journal(self.database, self.path / "sources")
        self.ledger = Ledger(self.database)
        self.store = GraphStore(self.derived)
        self.index = Index(Database(self.derived / "index.sqlite"))
        self.write_lock = FileLock(self.path / "write.lock")

    @property
    def settings(self) -> Settings:
        return Settings.load(self.settings_file)

    @property
    def imported(self) -> Import:
        if imported := self.journal.latest_import():
            return imported
        raise InputError(f"{self.path} holds no ontology yet. Run `ontograft import FILE`.")

    @property
    def profile(self) -> Profile:
        return Profile(**{**self.imported.profile.model_dump(), **self.settings.ontology})

    @property
    def outline(self) -> Outline:
        return Outline(**self.index.meta("outline"))

    def catch_up(self, source: SourceFile | None = None) -> int:
        """Replay what the store and index lack, and return the revision. `source` spares parsing it again."""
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
                source = source or self.journal.source(imported)
                parsed = source.parsed
                if stale_store:
                    self.store.rebuild(parsed.triples, imported.revision)
                if stale_index:
                    self.index.rebuild(
                        read_facts(parsed.axioms, self.profile),
                        revision=imported.revision,
                        profile=self.profile.model_dump(),
                        outline=vars(
                            outline(parsed.axioms, source.syntax, parsed.prefixes, len(parsed.triples), parsed.gaps)
                        ),
                    )
            self._replay(revision)
        return revision

    def _index_revision(self) -> int:
        """An index that was read under other settings counts as absent."""
        return int(self.index.meta("revision")) if self.index.meta("profile") == self.profile.model_dump() else 0

    def _replay(self, revision: int) -> None:
        if self.store.published_revision != revision:
            # Each axiom names its own blank nodes, so replaying one twice adds nothing.
            axioms = [axiom for change in self.journal.changes(self.store.revision) for axiom in change.added]
            self.store.extend([triple for axiom in axioms for triple in to_triples([axiom], repr(axiom))], revision)
        for change in self.journal.changes(self._index_revision()):
            self.index.extend(read_facts(change.added, self.profile, self.index), revision=change.revision)
