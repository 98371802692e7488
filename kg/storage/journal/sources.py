"""The imported files, which the workspace keeps byte for byte under their digests."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from kg.errors import FileError
from kg.files import read_bytes, sync, write_atomically
from kg.model.id_ranges import IdPolicy
from kg.model.profile import Profile
from kg.model.project_checks import ProjectChecks

if TYPE_CHECKING:  # The readers of every syntax are loaded on use: a lookup needs none.
    from kg.formats.closure import Closure
    from kg.formats.source import SourceFile


@dataclass(frozen=True)
class StoredFile:
    """An imported file, by where it lay and the digest of its copy."""

    path: Path  # only a name, if it was downloaded
    digest: str
    encoding: str | None = None  # in which a table was read, since another release might detect another


@dataclass(frozen=True)
class Companions:
    """What came with an imported file."""

    imports: dict[str, StoredFile]
    missing: dict[str, str]
    id_policy: IdPolicy | None
    encoding: str | None = None  # as that of a StoredFile
    named_encoding: str | None = None  # by the user, which holds for newer versions too
    checks: ProjectChecks = field(default_factory=ProjectChecks)

    @classmethod
    def of(cls, closure: "Closure") -> "Companions":
        imports = {
            iri: StoredFile(file.path, file.digest, file.parsed.encoding) for iri, file in closure.imports.items()
        }
        source = closure.source
        return cls(imports, closure.missing, closure.id_policy, source.parsed.encoding, source.encoding, closure.checks)

    @property
    def content(self) -> object:
        """What stays equal when the files are moved."""
        digests = {iri: file.digest for iri, file in self.imports.items()}
        return digests, self.missing.keys(), self.id_policy, self.encoding


@dataclass(frozen=True)
class Import:
    """One version of the ontology's file, as the journal records it."""

    revision: int
    path: Path
    digest: str
    companions: Companions
    profile: Profile

    @property
    def digests(self) -> list[str]:
        """Of the source, and then of its imports."""
        return [self.digest, *(file.digest for file in self.companions.imports.values())]


class Sources:
    """The folder of those copies."""

    def __init__(self, workspace: Path) -> None:
        self.folder = workspace / "sources"

    def keep(self, closure: "Closure") -> None:
        self.folder.mkdir(exist_ok=True)
        for file in closure.files:
            write_atomically(self.folder / file.digest, file.data)
        sync(self.folder)

    def read(self, file: StoredFile) -> "SourceFile":
        from kg.formats.source import SourceFile

        copy = self.folder / file.digest
        source = SourceFile(file.path, read_bytes(copy), file.encoding)
        if source.digest != file.digest:
            raise FileError(copy, f"the workspace's copy of {file.path.name} has been altered.")
        return source

    def closure(self, imported: Import) -> "Closure":
        from kg.formats.closure import Closure

        companions = imported.companions
        imports = {iri: self.read(file) for iri, file in companions.imports.items()}
        source = self.read(StoredFile(imported.path, imported.digest, companions.encoding))
        return Closure(source, imports, companions.missing, companions.id_policy, companions.checks)
