"""The imported files, which the workspace keeps byte for byte under their digests."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from kg.errors import FileError
from kg.files import read_bytes, sync, write_atomically
from kg.model.id_ranges import IdPolicy
from kg.model.profile import Profile

if TYPE_CHECKING:  # The readers of every syntax are loaded on use: a lookup needs none.
    from kg.formats.closure import Closure
    from kg.formats.source import SourceFile


@dataclass(frozen=True)
class KeptFile:
    path: Path  # only a name, if it was downloaded
    digest: str


@dataclass(frozen=True)
class Companions:
    """What came with an imported file."""

    imports: dict[str, KeptFile]
    missing: dict[str, str]
    id_policy: IdPolicy | None

    @classmethod
    def of(cls, closure: "Closure") -> "Companions":
        imports = {iri: KeptFile(file.path, file.digest) for iri, file in closure.imports.items()}
        return cls(imports, closure.missing, closure.id_policy)

    @property
    def content(self) -> object:
        """What stays equal when the files are moved."""
        return {iri: file.digest for iri, file in self.imports.items()}, self.missing.keys(), self.id_policy


@dataclass(frozen=True)
class Import:
    revision: int
    path: Path
    digest: str
    companions: Companions
    profile: Profile


class Sources:
    def __init__(self, workspace: Path) -> None:
        self.folder = workspace / "sources"

    def keep(self, closure: "Closure") -> None:
        self.folder.mkdir(exist_ok=True)
        for file in closure.files:
            write_atomically(self.folder / file.digest, file.data)
        sync(self.folder)

    def read(self, file: KeptFile) -> "SourceFile":
        from kg.formats.source import SourceFile

        copy = self.folder / file.digest
        source = SourceFile(file.path, read_bytes(copy))
        if source.digest != file.digest:
            raise FileError(copy, f"the workspace's copy of {file.path.name} has been altered.")
        return source

    def closure(self, imported: Import) -> "Closure":
        from kg.formats.closure import Closure

        companions = imported.companions
        imports = {iri: self.read(file) for iri, file in companions.imports.items()}
        source = self.read(KeptFile(imported.path, imported.digest))
        return Closure(source, imports, companions.missing, companions.id_policy)
