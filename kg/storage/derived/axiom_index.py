"""The ontology's axioms by the IRIs that they are about. It is made when an edit first needs it."""

import sqlite3
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from contextlib import contextmanager, suppress
from functools import cache, cached_property, partial
from pathlib import Path

from kg.formats.closure import Closure
from kg.memory import without_collection
from kg.model import vocabulary as v
from kg.model.axioms import Axiom, Blank, Delta, Text, anchor, gist, instances, iris_in
from kg.model.declarations import PROPERTY_TYPES
from kg.model.outline import Outline
from kg.model.prefixes import Prefixes
from kg.model.profile import Profile
from kg.model.reading import name_scopes
from kg.model.references import HISTORICAL, annotated_with, refers, spelt_in
from kg.storage.derived.table_cache import TableCache, keep
from kg.storage.journal.revisions import AXIOMS, Journal
from kg.storage.journal.sources import Import

_VERSION = 3  # raise it whenever the rows change: the file is then made again


class Axioms:
    """As of one revision. The file is opened, or made, only when an axiom of the source is asked for."""

    def __init__(self, cache: Callable[[], TableCache], closure: Callable[[], Closure], steps: Sequence[Delta]) -> None:
        self._cache = cache
        self._closure = closure
        self._steps = steps

    @cached_property
    def delta(self) -> Delta:
        """What has changed since the import."""
        return Delta.combine(self._steps)

    def after(self, delta: Delta) -> "Axioms":
        return Axioms(self._cache, self._closure, [*self._steps, delta])

    def all(self) -> list[Axiom]:
        """Those of the source, with the changes made. This parses the file."""
        return self.delta.apply(self._closure().source.parsed.with_implied())

    def declared(self, outline: Outline) -> set[str]:
        """The properties."""
        added, removed = self._declarations
        return set(outline.declared_properties) - removed | added

    @cached_property
    def _declarations(self) -> tuple[set[str], set[str]]:
        return instances(self.delta.added, *PROPERTY_TYPES), instances(self.delta.removed, *PROPERTY_TYPES)

    @cached_property
    def incidental(self) -> list[Axiom]:
        """The additions of all changes but updates. A declaration among them goes when nothing uses it."""
        made = {axiom for step in self._steps if not step.is_exact for axiom in step.added}
        return [axiom for axiom in self.delta.added if axiom in made]

    @cached_property
    def _added(self) -> dict[str, list[Axiom]]:
        return _by_iri(self.delta.added)

    @cached_property
    def _removed(self) -> set[object]:
        return {axiom.statement for axiom in self.delta.removed}

    def like(self, axiom: Axiom) -> list[Axiom]:
        """Those that state the same, whatever their annotations."""
        wanted = gist(axiom)
        return [other for other in self.own(anchor(axiom)) if other[1] == axiom.predicate and gist(other) == wanted]

    def own(self, iri: str) -> list[Axiom]:
        """Those of the source, with the changes made, that are about the IRI or refer to it."""
        stated = (axiom for axiom in self._read("own", iri) if axiom.statement not in self._removed)
        return [*stated, *self._added.get(iri, ())]

    def referring(self, iri: str, prefixes: Prefixes) -> list[Axiom]:
        """Those of the source, with the changes made, that refer to the IRI in any way."""
        stated = (axiom for axiom in self._read("indirect", iri) if axiom.statement not in self._removed)
        near = dict.fromkeys((*self.own(iri), *stated, *self._added_indirectly))
        return [axiom for axiom in near if refers(axiom, iri, prefixes)]

    @cached_property
    def _added_indirectly(self) -> list[Axiom]:
        return [
            axiom
            for axiom in self.delta.added
            if any(annotated_with(axiom.annotations)) or spelt_in(axiom, Prefixes({}))
        ]

    def imported(self, iri: str) -> list[Axiom]:
        return self._read("imported", iri)

    def implied(self, iri: str) -> list[Axiom]:
        """The declarations that the source's reader makes up."""
        return [*self._read("implied", iri), *self.assumed(iri)]

    def assumed(self, iri: str) -> list[Axiom]:
        """Those of them that count as stated, as for a class that OWL/XML uses and does not declare."""
        return self._read("assumed", iri)

    def name_parts(self, axiom: Axiom, profile: Profile) -> list[Axiom]:
        """The axioms of a name or definition that is a resource, as in SKOS-XL."""
        if isinstance(axiom.value, str | Blank) and axiom.predicate in (*name_scopes(profile), *profile.definitions):
            return [part for part in self.own(str(axiom.value)) if part.subject == axiom.value]
        return []

    def around(self, iris: Iterable[str], profile: Profile) -> list[Axiom]:
        """All that it takes to read these concepts' facts."""
        found = dict.fromkeys(axiom for iri in iris for axiom in (*self.own(iri), *self.imported(iri)))
        return list(found | dict.fromkeys(part for axiom in found for part in self.name_parts(axiom, profile)))

    def _read(self, table: str, iri: str) -> list[Axiom]:
        return list(AXIOMS.validate_json(self._cache().row(table, iri) or "[]"))


class AxiomIndex:
    """The file behind `Axioms`."""

    def __init__(self, path: Path, journal: Journal) -> None:
        self.path = path
        self._journal = journal
        self._lock = threading.Lock()
        self._parsed: Closure | None = None

    def current(self) -> Axioms:
        imported, steps = self._journal.latest_steps()
        return Axioms(cache(partial(self._cache, imported)), cache(partial(self._closure, imported)), steps)

    @contextmanager
    def reusing(self, closure: Closure) -> Iterator[None]:
        """Meanwhile, these files are not parsed again."""
        self._parsed = closure
        try:
            yield
        finally:
            self._parsed = None

    def _closure(self, imported: Import) -> Closure:
        if (parsed := self._parsed) and [file.digest for file in parsed.files] == imported.digests:
            return parsed
        return self._journal.sources.closure(imported)

    def _cache(self, imported: Import) -> TableCache:
        with self._lock:
            while not (kept := self._open(origin := [_VERSION, *imported.digests])):
                with without_collection():
                    self._write(self._closure(imported), origin)
        return kept

    def _open(self, origin: object) -> TableCache | None:
        with suppress(sqlite3.Error):
            if (kept := TableCache(self.path)).row("origin", "origin") == origin:
                return kept
        return None

    def _write(self, closure: Closure, origin: object) -> None:
        parsed = closure.source.parsed
        assumed = set(parsed.assumed)
        own = [axiom for axiom in parsed.axioms if axiom not in assumed] if assumed else parsed.axioms
        tables = {"own": own, "implied": parsed.implied, "assumed": parsed.assumed, "imported": closure.imported_axioms}
        grouped = {table: _by_iri(axioms) for table, axioms in tables.items()}
        grouped["indirect"] = _indirect(own, grouped["own"].keys() | grouped["imported"], Prefixes(closure.prefixes))
        rows = {
            table: ((iri, AXIOMS.dump_json(tuple(about))) for iri, about in by_iri.items())
            for table, by_iri in grouped.items()
        }
        keep(self.path, {"origin": [("origin", origin)], **rows})


def _indirect(axioms: Iterable[Axiom], known: Set[str], prefixes: Prefixes) -> dict[str, list[Axiom]]:
    """By what they refer to in a string or an annotation."""
    found = defaultdict(list)
    for axiom in (axiom for axiom in axioms if axiom.predicate not in HISTORICAL):
        for iri in {spelt_in(axiom, prefixes) or "", *annotated_with(axiom.annotations)}:
            if iri in known and iri != axiom.subject:
                found[iri].append(axiom)
    return found


def _by_iri(axioms: Iterable[Axiom]) -> dict[str, list[Axiom]]:
    found = defaultdict(list)
    for axiom in axioms:
        subject, _, value, _ = axiom
        if isinstance(subject, str) and isinstance(value, Text):  # most are
            found[subject].append(axiom)
            continue
        for iri in {*iris_in(subject, value), *([str(subject)] if isinstance(subject, Blank) else [])}:
            if not iri.startswith(v.BUILT_IN):
                found[iri].append(axiom)
    return found
