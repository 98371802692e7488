"""The history: the imported files, and each change and decision since."""

import json
import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import StrEnum
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import TypeAdapter

from kg.errors import Hint, NotFoundError
from kg.model.axioms import Axiom, Delta
from kg.model.declarations import own_part
from kg.model.profile import Profile
from kg.storage.database import Database
from kg.storage.journal.concept_keys import ConceptKeys
from kg.storage.journal.sources import Companions, Import, Sources, StoredFile
from kg.storage.outputs import Outputs

if TYPE_CHECKING:
    from kg.formats.closure import Closure

LARGEST_ID = 2**63 - 1


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


class EntryKind(StrEnum):
    """What an entry of the history records. Only the first three change the ontology."""

    IMPORT = "import"
    COMMIT = "commit"
    REVERT = "revert"
    REJECTION = "rejection"
    ALREADY_STATED = "already-stated"  # an acceptance that had nothing to add
    REOPENING = "reopening"
    DATA = "data"  # a change to instance data


@dataclass(frozen=True)
class Entry:
    """One numbered line of the history."""

    kind: EntryKind
    author: str
    summary: str
    delta: Delta = field(default_factory=Delta)  # with the IRIs of its time
    proposal: int | None = None
    concept: str | None = None  # the IRI of the concept that it creates or takes back
    undoes: int | None = None
    repeats: int | None = None  # the revision that first made it, if an import has made it again
    unchecked: int = 0
    is_edit: bool = False  # made by hand, and not from the queue
    is_additive: bool = False  # as its change is
    batch: str | None = None  # the same for entries that were decided in one go
    reason: str = ""  # of a rejection
    # The journal fills these in.
    revision: int = 0
    time: str = ""
    keys: str = "{}"  # as JSON, of the concepts in the delta that are not their own key

    @property
    def is_import(self) -> bool:
        return self.kind is EntryKind.IMPORT

    @property
    def first_revision(self) -> int:
        return self.repeats or self.revision

    def as_json(self) -> dict[str, object]:
        shown = (
            "revision time author summary proposal concept undoes repeats unchecked is_edit batch kind reason".split()
        )
        return {name: getattr(self, name) for name in shown} | {"proposal": None if self.is_edit else self.proposal}


_CHANGES_ONTOLOGY = "kind IN ('import', 'commit', 'revert')"
AXIOMS = TypeAdapter(tuple[Axiom, ...])
_COMPANIONS = TypeAdapter(Companions)


class Journal:
    """The ontology at a revision is the latest import up to it, plus the changes after that import."""

    def __init__(self, database: Database, workspace: Path) -> None:
        self._db = database
        self._keys = ConceptKeys(database)
        self._since_import: tuple[Entry, ...] = ()
        self.sources = Sources(workspace)
        self.outputs = Outputs(database)

    @property
    def revision(self) -> int:
        """The ontology's. A rejection has a number in the history, and leaves this as it is."""
        return self._db.value(f"SELECT max(revision) FROM changes WHERE {_CHANGES_ONTOLOGY}") or 0

    @property
    def data_revision(self) -> int:
        """Of the last change to instance data, or 0."""
        return self._db.value("SELECT max(revision) FROM data_changes") or 0

    @property
    def revision_with_data(self) -> int:
        """Of what SPARQL sees."""
        last = "(SELECT coalesce(max(revision), 0) FROM data_changes)"
        return self._db.value(f"SELECT max(max(revision), {last}) FROM changes WHERE {_CHANGES_ONTOLOGY}") or 0

    def undoing(self, revision: int) -> int | None:
        """The first entry that took this one back."""
        found: int | None = self._db.value("SELECT min(revision) FROM changes WHERE undoes = ?", revision)
        return found

    def latest_import(self) -> Import | None:
        row = self._db.execute("SELECT * FROM imports ORDER BY revision DESC LIMIT 1").fetchone()
        return _import(row) if row else None

    def stored_files(self) -> list[StoredFile]:
        """Of every import so far."""
        files: dict[str, StoredFile] = {}
        for path, digest, companions in self._db.execute("SELECT path, digest, companions FROM imports").fetchall():
            imports = _COMPANIONS.validate_json(companions).imports.values()
            files |= {file.digest: file for file in (StoredFile(Path(path), digest), *imports)}
        return list(files.values())

    def history(self) -> list[Entry]:
        return self._entries("TRUE")

    def changes(self, after: int = 0) -> list[Entry]:
        """The entries that change the ontology."""
        return self._entries(f"revision > ? AND {_CHANGES_ONTOLOGY}", after)

    def entries_for(self, proposal: int) -> list[Entry]:
        return self._entries("proposal = ?", proposal)

    def last(self, proposal: int, *kinds: EntryKind) -> Entry:
        """The proposal must have an entry of one of these kinds."""
        return [entry for entry in self.entries_for(proposal) if entry.kind in kinds][-1]

    def entries_in(self, batch: str) -> list[Entry]:
        return self._entries("batch = ?", batch)

    def newest(
        self, limit: int, before: int | None = None, about: str | None = None, author: str | None = None
    ) -> list[Entry]:
        source = "changes" if about is None else "touched JOIN changes USING (revision)"
        condition = "revision < ?2 AND (?4 IS NULL OR author = ?4)" + " AND iri = ?3" * (about is not None)
        chosen = f"revision IN (SELECT revision FROM {source} WHERE {condition} ORDER BY revision DESC LIMIT ?1)"
        return self._entries(chosen, limit, before or LARGEST_ID, about, author)[::-1]

    def entry(self, revision: int) -> Entry:
        for entry in self._entries("revision = ?", min(max(revision, 0), LARGEST_ID)):
            return entry
        raise NotFoundError(f"There is no revision {revision}.", hint=Hint.LIST_REVISIONS)

    def renamed_delta(self, entry: Entry) -> Delta:
        """With the IRIs or placeholders that its concepts have now."""
        keys = {iri: iri for iri in entry.delta.iris} | json.loads(entry.keys)
        names = self._keys.iris(keys.values())
        return entry.delta.renamed({iri: names[key] for iri, key in keys.items() if names.get(key, iri) != iri})

    def unmerged(self) -> list[Entry]:
        """Each proposal's last entry since the import, if it makes the ontology differ from the imported file."""
        entries = self.since_import()
        net, superseded = Delta.combine(entry.delta for entry in entries), set[object]()
        found: dict[int | None, Entry | None] = {}
        differing = {*net.added, *net.removed}
        for entry in reversed(entries):
            own = own_part(entry.delta)
            standing = {axiom for axiom in (*own.added, *own.removed) if axiom.statement not in superseded}
            found.setdefault(entry.proposal, entry if standing & differing else None)
            superseded.update(axiom.statement for axiom in (*entry.delta.added, *entry.delta.removed))
        return [entry for entry in reversed(found.values()) if entry]

    def delta(self) -> Delta:
        return Delta.combine(entry.delta for entry in self.since_import())

    def current(self) -> tuple["Closure", Delta]:
        """The imported files, and what has changed since."""
        imported, delta = self.latest()
        return self.sources.closure(imported), delta

    def latest(self) -> tuple[Import, Delta]:
        imported, steps = self.latest_steps()
        return imported, Delta.combine(steps)

    def latest_steps(self) -> tuple[Import, list[Delta]]:
        while True:
            imported, entries = self.latest_import(), self.since_import()
            assert imported
            if imported == self.latest_import():
                return imported, [entry.delta for entry in entries]

    def only_adds(self, after: int) -> bool:
        """Whether nothing has been removed or imported since this revision."""
        condition = "revision > ? AND (removed != '[]' OR revision IN (SELECT revision FROM imports))"
        return not self._db.value(f"SELECT 1 FROM changes WHERE {condition}", after)

    def record_import(self, closure: "Closure", profile: Profile, author: str, *, needs_rebase: bool) -> None:
        self.sources.keep(closure)
        with self._db.transaction():
            revision = self.record(Entry(EntryKind.IMPORT, author, f"Imported {closure.source.path.name}"))
            values = (revision, closure.source.digest, profile.model_dump_json(), needs_rebase)
            self._db.execute("INSERT INTO imports VALUES (?, '', ?, '', ?, ?)", *values)
            self.record_location(closure)

    @property
    def needs_rebase(self) -> bool:
        """Whether the workspace's changes have yet to be carried over to the latest import."""
        return bool(self._db.value("SELECT needs_rebase FROM imports ORDER BY revision DESC LIMIT 1"))

    def rebased_imports(self) -> list[int]:
        return self._db.column("SELECT revision FROM imports WHERE NOT needs_rebase ORDER BY revision")

    def record_rebase(self) -> None:
        self._db.execute("UPDATE imports SET needs_rebase = 0 WHERE needs_rebase")

    def record_location(self, closure: "Closure") -> None:
        """Note where the latest import's files lie."""
        path, companions = closure.source.path.absolute(), _COMPANIONS.dump_json(Companions.of(closure)).decode()
        with self._db.transaction():
            latest = "revision = (SELECT max(revision) FROM imports)"
            self._db.execute(f"UPDATE imports SET path = ?, companions = ? WHERE {latest}", str(path), companions)
            self.outputs.record_source(closure.source.digest)

    def record(self, entry: Entry, about: Iterable[str] = ()) -> int:
        """Returns its revision. It is listed under the concepts of its delta, and those that it is `about`."""
        delta, touched = entry.delta, {*own_part(entry.delta).iris, *about}
        values = {name: value for name, value in vars(entry).items() if name not in ("delta", "revision")} | {
            "time": now(),
            "added": AXIOMS.dump_json(delta.added).decode(),
            "removed": AXIOMS.dump_json(delta.removed).decode(),
            "is_exact": delta.is_exact,
            "keys": json.dumps(self._keys.keys(delta.iris) if delta else {}),
        }
        insert = f"INSERT INTO changes ({', '.join(values)}) VALUES ({', '.join('?' * len(values))})"
        revision: int = self._db.value(f"{insert} RETURNING revision", *values.values())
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

    def since_import(self) -> list[Entry]:
        """Each decision needs them all, so only those from the last one that is known are read."""
        known, since = self._since_import, f"revision > (SELECT max(revision) FROM imports) AND {_CHANGES_ONTOLOGY}"
        later = self._entries(f"revision >= ? AND {since}", known[-1].revision) if known else []
        entries = [*known[:-1], *later] if known and later[:1] == [known[-1]] else self._entries(since)
        if not self._db.connection.in_transaction:  # which may be rolled back
            self._since_import = tuple(entries)
        return entries

    def _entries(self, condition: str, *parameters: object) -> list[Entry]:
        rows = self._db.execute(f"SELECT * FROM changes WHERE {condition} ORDER BY revision", *parameters)
        return list(map(_entry, rows))


@lru_cache(maxsize=8)
def _import(row: sqlite3.Row) -> Import:
    """Each request asks for it several times."""
    companions, profile = _COMPANIONS.validate_json(row["companions"]), Profile.model_validate_json(row["profile"])
    return Import(row["revision"], Path(row["path"]), row["digest"], companions, profile)


@lru_cache(maxsize=20_000)
def _entry(row: sqlite3.Row) -> Entry:
    """Imports and undos read the same entries many times."""
    fields: dict[str, Any] = dict(row)
    added, removed = (AXIOMS.validate_json(fields.pop(side)) for side in ("added", "removed"))
    fields["delta"], fields["kind"] = Delta(added, removed, bool(fields.pop("is_exact"))), EntryKind(fields["kind"])
    fields["is_edit"], fields["is_additive"] = bool(fields["is_edit"]), bool(fields["is_additive"])
    return Entry(**fields)
