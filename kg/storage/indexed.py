"""What a lookup reads of a workspace folder. It loads no parser and no store, so a command starts quickly."""

import sqlite3
from pathlib import Path

from kg.errors import DiskFullError, FileError, Hint, InputError
from kg.model.conventions import Conventions
from kg.model.outline import Outline
from kg.model.profile import Profile
from kg.settings import Settings
from kg.storage.database import Database
from kg.storage.derived.index import Index
from kg.storage.failures import explained
from kg.storage.journal.revisions import Journal
from kg.storage.journal.schema import MIGRATIONS, format_of, migrate
from kg.storage.journal.sources import Import
from kg.storage.privacy import make_private
from kg.storage.settings_file import SettingsFile

JOURNAL = "journal.sqlite"


def existing(path: Path) -> Path:
    if not (path / JOURNAL).exists():
        raise InputError(f"There is no workspace at {path}.", hint=Hint.IMPORT_ONTOLOGY)
    return path


class IndexedFolder:
    """The journal, the settings and the index."""

    def __init__(self, path: Path) -> None:
        """Opens the folder, or lays it out."""
        self.path = path.absolute()
        self.derived = self.path / "derived"
        self.settings_file = SettingsFile(self.path)
        self.database = Database(self.path / JOURNAL)
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            if not self.database.path.exists() or format_of(self.database, path) < len(MIGRATIONS):
                make_private(self.path)
                migrate(self.database)
            self.derived.mkdir(0o700, exist_ok=True)
        except (OSError, sqlite3.DatabaseError) as error:
            if isinstance(known := explained(error), DiskFullError):
                raise known from error
            raise FileError(path, f"cannot be used as a workspace. {known or error}") from error
        self.journal = Journal(self.database, self.path)
        self.index = Index(Database(self.derived / "index.sqlite"))

    @property
    def settings(self) -> Settings:
        return self.settings_file.read()

    @property
    def imported(self) -> Import:
        if imported := self.journal.latest_import():
            return imported
        raise InputError(f"{self.path} holds no ontology yet.", hint=Hint.IMPORT_ONTOLOGY)

    @property
    def profile(self) -> Profile:
        return Profile(**{**self.imported.profile.model_dump(), **self.settings.ontology})

    @property
    def conventions(self) -> Conventions:
        return Conventions(**self.index.meta("conventions") | self.settings.conventions)

    @property
    def outline(self) -> Outline:
        return Outline(**self.index.meta("outline"))

    @property
    def is_index_current(self) -> bool:
        return self._index_revision() == self.journal.revision

    def _index_revision(self) -> int:
        """An index that was read under other settings counts as absent."""
        return int(self.index.meta("revision")) if self.index.meta("profile") == self.profile.model_dump() else 0
