"""A workspace's logic, cached from one command to the next and updated from its journal."""

import sqlite3
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from kg.errors import LimitError
from kg.formats.closure import Closure
from kg.memory import without_collection
from kg.model.profile import Profile
from kg.reasoning.logic import Logic
from kg.storage.derived.table_cache import TableCache, keep
from kg.storage.folder import Folder

# Raise it whenever formulas, rules or rows change: the file is then made again.
_VERSION = 3
# Changes that are not in the file are made again by each command. When they reach this many atoms, it is renewed.
_MOST_REPLAYED = 10_000


class ReasonerCache:
    """Loads the classified ontology from disk, and applies the changes since."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._path = folder.derived / "reasoner.sqlite"
        self._lock = threading.RLock()
        self._logic: Logic | LimitError | None = None
        self._origin: object = None
        self._prepared_for: tuple[int, Profile] | None = None

    @contextmanager
    def using(self, revision: int, profile: Profile) -> Iterator[Logic]:
        """For one thread at a time."""
        with self._lock:
            yield self.prepare(revision, profile)

    def prepare(self, revision: int, profile: Profile, closure: Closure | None = None) -> Logic:
        """Brings it to this revision or a later one. `closure` spares parsing it again."""
        with self._lock:
            if not self._prepared_for or self._prepared_for[0] < revision or self._prepared_for[1] is not profile:
                with without_collection():
                    self._catch_up(profile, closure)
                self._prepared_for = revision, profile
            assert self._logic
            if isinstance(self._logic, LimitError):
                raise LimitError(*self._logic.args)
            return self._logic

    def discard(self) -> None:
        self._path.unlink(missing_ok=True)

    def _catch_up(self, profile: Profile, closure: Closure | None) -> None:
        journal = self._folder.journal
        imported, delta = journal.latest()
        digests = [imported.digest, *(file.digest for file in imported.companions.imports.values())]
        origin: tuple[object, ...] = (_VERSION, sys.version_info[:2], digests, str(profile.dialect), profile.part_of)
        origin += (profile.having("broader"), profile.having("narrower"))
        # Half followed, it would give wrong answers.
        logic, self._logic, self._prepared_for = self._logic if origin == self._origin else None, None, None
        is_new = logic is None
        logic = logic or self._read(origin, profile)
        if isinstance(logic, Logic) and not logic.follow(delta):
            logic = None
        if is_new and isinstance(logic, Logic) and len(logic.reasoner.state.subsumers) > _MOST_REPLAYED:
            logic = None
        if logic is None:
            if closure is None or [file.digest for file in closure.files] != digests:
                closure = journal.sources.closure(imported)
            try:
                logic = Logic.of(closure, delta, profile)
                keep(self._path, {"origin": [("origin", (origin, ""))], **logic.tables()})
            except LimitError as error:
                logic = LimitError(*error.args)
                keep(self._path, {"origin": [("origin", (origin, str(error)))]})
        self._logic, self._origin = logic, origin

    def _read(self, origin: object, profile: Profile) -> Logic | LimitError | None:
        try:
            cached = TableCache(self._path)
            found, refusal = cached.row("origin", "origin")
        except (sqlite3.Error, ValueError):
            return None
        if found != origin:
            return None
        return LimitError(refusal) if refusal else Logic.read(cached, profile)
