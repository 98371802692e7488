"""The history of the ontology: the imported files, and each change since."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import TypeAdapter

from kg.errors import NotFoundError
from kg.model.axioms import Axiom, Delta, iris_in
from kg.model.declarations import own_part
from kg.model.profile import Profile
from kg.storage.database import Database
from kg.storage.journal.sources import Companions, Import, KeptFile, Sources
from kg.storage.outputs import Outputs

if TYPE_CHECKING:
    from kg.formats.closure import Closure

LARGEST_ID = 2**63 - 1


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


@dataclass(frozen=True)
class Change:
    revision: int
    time: str
    author: str
    summary: str
    delta: Delta
    proposal: int | None
    concept: str | None  # the IRI of the concept that it creates or takes back
    undoes: int | None
    unchecked: int
    is_edit: bool  # made by hand, and not by a proposal or an import
    batch: str | None  # the same for changes that were decided in one go

    @property
    def is_import(self) -> bool:
        return self.proposal is None and not self.is_edit

    def as_json(self) -> dict[str, object]:
        return {key: value for key, value in vars(self).items() if key != "delta"}


AXIOMS = TypeAdapter(tuple[Axiom, ...])
_COMPANIONS = TypeAdapter(Companions)


class Journal:
    """The ontology at a revision is the latest import up to it, plus the changes after that import."""

    def __init__(self, database: Database, workspace: Path) -> None:
        self._db = database
        self.sources = Sources(workspace)
        self.outputs = Outputs(database)

    @property
    def revision(self) -> int:
        return self._db.value("SELECT max(revision) FROM changes") or 0

    def latest_import(self) -> Import | None:
        row = self._db.execute("SELECT * FROM imports ORDER BY revision DESC LIMIT 1").fetchone()
        if row is None:
            return None
        companions, profile = _COMPANIONS.validate_json(row["companions"]), Profile.model_validate_json(row["profile"])
        return Import(row["revision"], Path(row["path"]), row["digest"], companions, profile)

    def kept_files(self) -> list[KeptFile]:
        """Of every import so far."""
        files: dict[str, KeptFile] = {}
        for path, digest, companions in self._db.execute("SELECT path, digest, companions FROM imports").fetchall():
            imports = _COMPANIONS.validate_json(companions).imports.values()
            files |= {file.digest: file for file in (KeptFile(Path(path), digest), *imports)}
        return list(files.values())

    def changes(self, after: int = 0) -> list[Change]:
        return self._changes("revision > ?", after)

    def changes_for(self, proposal: int) -> list[Change]:
        return self._changes("proposal = ?", proposal)

    def changes_in(self, batch: str) -> list[Change]:
        return self._changes("batch = ?", batch)

    def newest(
        self, limit: int, before: int | None = None, about: str | None = None, author: str | None = None
    ) -> list[Change]:
        source = "changes" if about is None else "touched JOIN changes USING (revision)"
        condition = "revision < ?2 AND (?4 IS NULL OR author = ?4)" + " AND iri = ?3" * (about is not None)
        chosen = f"revision IN (SELECT revision FROM {source} WHERE {condition} ORDER BY revision DESC LIMIT ?1)"
        return self._changes(chosen, limit, before or LARGEST_ID, about, author)[::-1]

    def undoer(self, revision: int) -> int | None:
        """The revision that has undone this one, unless that has been undone in turn."""
        undoer: int | None = self._db.value("SELECT max(revision) FROM changes WHERE undoes = ?", revision)
        return None if undoer is None or self.undoer(undoer) else undoer

    def reversal(self, change: Change) -> int | None:
        """The first later revision that takes the same proposal the other way."""
        history = self.changes_for(change.proposal) if change.proposal else []
        opposed = (other.revision for other in history if bool(other.delta.removed) != bool(change.delta.removed))
        return next((revision for revision in opposed if revision > change.revision), None)

    def last_redo(self, revision: int) -> int:
        """The end of the line of changes that each undo the one before."""
        following = self._db.value("SELECT max(revision) FROM changes WHERE undoes = ?", revision)
        return self.last_redo(following) if following else revision

    def change(self, revision: int) -> Change:
        for change in self._changes("revision = ?", min(max(revision, 0), LARGEST_ID)):
            return change
        raise NotFoundError(f"There is no revision {revision}. `ontograft history` lists them.")

    def recent(self) -> list[Change]:
        """The edits since the import, and each proposal's last change, oldest first."""
        last = {change.proposal or -change.revision: change for change in self.since_import()}
        return sorted(last.values(), key=lambda change: change.revision)

    def unmerged(self) -> list[Change]:
        """The recent changes that make the ontology differ from the imported file."""
        delta = self.delta()
        net, standing = {*delta.added, *delta.removed}, self.standing()
        parts = ((c, standing[c.revision] if c.is_edit else own_part(c.delta)) for c in self.recent())
        return [change for change, part in parts if net & {*part.added, *part.removed}]

    def standing(self) -> dict[int, Delta]:
        """For each revision since the import, the axioms on which no later one has had its say."""
        standing, settled = {}, set[object]()
        for change in reversed(self.since_import()):
            own = own_part(change.delta)
            added, removed = (tuple(a for a in side if a.statement not in settled) for side in (own.added, own.removed))
            standing[change.revision] = Delta(added, removed, own.is_exact)
            settled.update(axiom.statement for axiom in (*change.delta.added, *change.delta.removed))
        return standing

    def delta(self) -> Delta:
        return Delta.combine(change.delta for change in self.since_import())

    def incidental(self, after: int = 0) -> list[Axiom]:
        """The additions of all changes but updates. A declaration among them goes when nothing uses it."""
        return [axiom for change in self.changes(after) if not change.delta.is_exact for axiom in change.delta.added]

    def current(self) -> tuple["Closure", Delta]:
        """The imported files, and what has changed since."""
        imported, delta = self.latest()
        return self.sources.closure(imported), delta

    def latest(self) -> tuple[Import, Delta]:
        while True:
            imported, delta = self.latest_import(), self.delta()
            assert imported
            if imported == self.latest_import():
                return imported, delta

    def only_adds(self, after: int) -> bool:
        """Whether nothing has been removed or imported since this revision."""
        condition = "revision > ? AND (removed != '[]' OR revision IN (SELECT revision FROM imports))"
        return not self._db.value(f"SELECT 1 FROM changes WHERE {condition}", after)

    def record_import(self, closure: "Closure", profile: Profile, author: str) -> None:
        self.sources.keep(closure)
        with self._db.transaction():
            revision = self.record_change(f"Imported {closure.source.path.name}", Delta(), author)
            values = (revision, closure.source.digest, profile.model_dump_json())
            self._db.execute("INSERT INTO imports VALUES (?, '', ?, '', ?)", *values)
            self.record_location(closure)

    def record_location(self, closure: "Closure") -> None:
        """Note where the latest import's files lie."""
        path, companions = closure.source.path.absolute(), _COMPANIONS.dump_json(Companions.of(closure)).decode()
        with self._db.transaction():
            latest = "revision = (SELECT max(revision) FROM imports)"
            self._db.execute(f"UPDATE imports SET path = ?, companions = ? WHERE {latest}", str(path), companions)
            self.outputs.record_source(closure.source.digest)

    def record_change(
        self,
        summary: str,
        delta: Delta,
        author: str,
        *,
        proposal: int | None = None,
        concept: str | None = None,
        undoes: int | None = None,
        unchecked: int = 0,
        is_edit: bool = False,
        batch: str | None = None,
    ) -> int:
        added, removed = (AXIOMS.dump_json(axioms).decode() for axioms in (delta.added, delta.removed))
        self.record_spent([concept] if concept else [])
        values = (now(), author, summary, added, removed, undoes, concept, proposal, unchecked, is_edit, batch)
        insert = f"INSERT INTO changes VALUES (NULL{', ?' * len(values)}, ?) RETURNING revision"
        revision: int = self._db.value(insert, *values, delta.is_exact)
        own = own_part(delta)
        touched = {iri for axiom in (*own.added, *own.removed) for iri in iris_in(axiom.subject, axiom.value)}
        self._db.connection.executemany("INSERT INTO touched VALUES (?, ?)", ((iri, revision) for iri in touched))
        return revision

    def record_export(self, revision: int) -> None:
        self._db.execute("INSERT OR IGNORE INTO exports VALUES (?)", revision)

    def exports(self) -> set[int]:
        """The revisions that a file may have come from."""
        return set(self._db.column("SELECT revision FROM exports"))

    def record_spent(self, iris: Iterable[str]) -> None:
        """These IDs are never given to a new concept."""
        self._db.connection.executemany("INSERT OR IGNORE INTO spent VALUES (?)", zip(iris))

    def spent(self) -> set[str]:
        return set(self._db.column("SELECT iri FROM spent"))

    def since_import(self) -> list[Change]:
        return self._changes("revision > (SELECT max(revision) FROM imports)")

    def _changes(self, condition: str, *parameters: object) -> list[Change]:
        changes = []
        for row in map(
            dict, self._db.execute(f"SELECT * FROM changes WHERE {condition} ORDER BY revision", *parameters)
        ):
            delta = _delta(row.pop("added"), row.pop("removed"), bool(row.pop("is_exact")))
            is_edit = bool(row.pop("is_edit"))
            changes.append(Change(**row, delta=delta, is_edit=is_edit))
        return changes


@lru_cache(maxsize=20_000)
def _delta(added: str, removed: str, is_exact: bool) -> Delta:
    """Each decision reads all changes since the import."""
    return Delta(AXIOMS.validate_json(added), AXIOMS.validate_json(removed), is_exact)
