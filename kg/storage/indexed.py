"""What a lookup reads of a workspace folder. It loads no parser and no store, so a command starts quickly."""

import sqlite3
from collections.abc import Iterable, Iterator
from glob import glob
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
        # Names in the same shape: of the ontology's other resources, and of the individuals in the data.
        self.resource_names = Index(Database(self.derived / "resources.sqlite"))
        self.individual_names = Index(Database(self.derived / "individuals.sqlite"))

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

    def files_named(self, setting: str, patterns: Iterable[str]) -> Iterator[Path]:
        """Those of a setting, whose patterns start from the source's folder."""
        folder = self.imported.path.parent
        for pattern in patterns:
            if not (paths := sorted(map(folder.joinpath, glob(pattern, root_dir=folder)))):  # noqa: PTH207
                raise FileError(self.settings_file.path, f"{setting}: no file is called {pattern}, seen from {folder}.")
            yield from paths

    @property
    def is_index_current(self) -> bool:
        return self._index_revision() == self.journal.revision

    def _index_revision(self) -> int:
        """An index that was read under other settings counts as absent."""
        is_whole = (
            self.index.meta("profile") == self.resource_names.meta("profile") == self.profile.model_dump(mode="json")
        )
        return int(self.index.meta("revision")) if is_whole else 0
