"""The workspace's individuals, kept up to date with the ontology and the data."""

import marshal
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple
from uuid import uuid4

from filelock import FileLock

from kg.errors import LimitError
from kg.formats.rdf.triples import is_blank
from kg.memory import without_collection
from kg.model.axioms import Axiom, Text
from kg.model.concept import Facts
from kg.model.data import Triple
from kg.model.profile import Dialect, Profile
from kg.model.resources import ResourceKind, read_resources
from kg.reasoning.cache import ReasonerCache
from kg.reasoning.el.reasoner import Reasoner
from kg.reasoning.formulas import Formula
from kg.reasoning.individuals.properties import PropertyRules, triples_stated
from kg.reasoning.individuals.realisation import realised
from kg.reasoning.individuals.update import IndividualsUpdate
from kg.reasoning.logic import Logic
from kg.storage.derived.individuals.stored_facts import TooManyStepsError
from kg.storage.derived.individuals.tables import IndividualTables
from kg.storage.folder import Folder

_VERSION = 1  # raise it whenever the tables or the inferences change: the file is then made again
_FEWEST_STEPS = 50_000  # that a change may take, before it is quicker to start anew
_STEPS_PER_TERM = 4
_LONGEST_LOG = 500_000  # rows of changes. Past them the file is made again, and the reasoned view with it.


class Rules(NamedTuple):
    """What the ontology says that bears on individuals."""

    logic: Logic
    formulas: list[Formula]  # on properties
    properties: PropertyRules


class IndividualIndex:
    """It catches up when it is asked, with a reasoner of its own, so no decision waits for it."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._names = folder.individual_names  # in the same file
        self._tables = IndividualTables(self._names.db)
        self._lock = FileLock(self._names.db.path.with_suffix(".lock"))
        self._reasoner_cache = ReasonerCache(folder)
        self._known: tuple[object, list[Formula], PropertyRules] | None = None

    def tables(self) -> IndividualTables:
        """At the latest revision."""
        if not self._is_current():
            with self.locked():
                pass
        return self._tables

    @property
    def revision(self) -> int:
        return self._names.meta("revision") or 0

    @property
    def edition(self) -> str:
        """Stays the same for as long as the file is only changed, and not made anew."""
        return str(self._names.meta("edition"))

    @property
    def refusal(self) -> str:
        """Why nothing is inferred, if a limit was met."""
        return self._names.meta("refusal") or ""

    def last_instances(self, kind: str, limit: int) -> list[str]:
        """As they were when it last caught up."""
        return self._tables.instances(kind, limit) if self._names.meta("origin") == self._origin() else []

    @contextmanager
    def locked(self) -> Iterator[IndividualTables]:
        """At the latest revision, where it stays meanwhile."""
        with self._lock:
            if not self._is_current():
                with without_collection():
                    self._catch_up()
            yield self._tables

    @contextmanager
    def reasoning(self) -> Iterator[tuple[IndividualTables, Rules]]:
        with self.locked() as tables:
            yield tables, self._rules(self._reasoner_cache.prepare(self._folder.journal.revision, self._folder.profile))

    def discard(self) -> None:
        with self._lock:
            self._names.db.execute("PRAGMA user_version = 0")

    def _origin(self) -> list[object]:
        return [_VERSION, self._folder.imported.revision, self._folder.profile.model_dump(mode="json")]

    def _is_current(self) -> bool:
        is_level = self.revision == self._folder.journal.revision_with_data
        return is_level and self._names.meta("origin") == self._origin()

    def _catch_up(self) -> None:
        folder, revision, logic, refusal = self._folder, 0, None, ""
        while revision != (revision := folder.journal.revision_with_data):
            origin, profile = self._origin(), folder.profile
            try:
                logic = self._reasoner_cache.prepare(folder.journal.revision, profile)
            except LimitError as error:
                logic, refusal = None, str(error)
        is_known = self._names.meta("origin") == origin and self.revision < revision and not self.refusal
        if logic and is_known and not folder.data.is_rewritten(self.revision):
            with suppress(TooManyStepsError, LimitError), self._tables.db.transaction():
                self._follow(logic, revision, profile)
                return
        with self._tables.db.transaction():
            refusal = self._rebuild(logic, revision, profile) or refusal
            self._note(logic, revision, origin=origin, edition=uuid4().hex, refusal=refusal)
        self._tables.db.empty_log()

    def _rules(self, logic: Logic) -> Rules:
        key = logic, {one: count for one, count in logic.changes.items() if count and _is_about_properties(one)}
        if not self._known or self._known[0] != key:
            formulas = list(filter(_is_about_properties, logic.about_individuals()))
            self._known = key, formulas, PropertyRules(formulas)
        return Rules(logic, *self._known[1:])

    def _rebuild(self, logic: Logic | None, revision: int, profile: Profile) -> str:
        """Returns the limit that it has met, if any. It then keeps only what is stated."""
        data, stated = self._folder.data, Counter[Triple]()
        for graph in data.names(revision):
            stated.update(data.read(graph, revision).keys())
        self._names.rebuild(self._facts_of({subject for subject, _, _ in stated}, stated, profile))
        stated.update(self._asserted(logic.about_individuals()) if logic else ())
        reasoner, rules = (logic.reasoner, self._rules(logic).properties) if logic else _no_rules(profile)
        try:
            (facts, classes), refusal = realised(reasoner, rules, list(stated)), ""
        except LimitError as error:
            (facts, classes), refusal = realised(*_no_rules(profile), list(stated)), str(error)
        self._tables.rebuild(facts, stated, classes.described)
        return refusal

    def _follow(self, logic: Logic, revision: int, profile: Profile) -> None:
        tables, changes = self._tables, logic.changes
        changes.subtract(dict(marshal.loads(bytes.fromhex(self._names.meta("changes")))))
        came, went = list((+changes).elements()), list((-changes).elements())
        if tables.size() and (any(map(_is_about_properties, came + went)) or tables.count_changes() > _LONGEST_LOG):
            raise TooManyStepsError
        counts, subjects = Counter(self._asserted(came)), set[str]()
        counts.subtract(self._asserted(went))
        for _, removed, added in self._folder.data.changes(self.revision, revision):
            counts.update(added.keys())
            counts.subtract(removed.keys())
            subjects.update(subject for subject, _, _ in (*added, *removed))
        if counts or (tables.size() and changes):
            steps = max(_FEWEST_STEPS, _STEPS_PER_TERM * tables.size())
            update = IndividualsUpdate(tables, logic.reasoner, self._rules(logic).properties, steps)
            update.run(counts, came, went)
            update.save(revision, counts)
        described = [triple for subject in subjects for triple in tables.about(subject, stated=True)]
        facts = self._facts_of({subject for subject, _, _ in described}, described, profile)
        self._names.renew(facts)
        self._names.forget(subjects - facts.concepts.keys())
        self._note(logic, revision)

    def _note(self, logic: Logic | None, revision: int, **more: object) -> None:
        changes = marshal.dumps(list(logic.changes.items()) if logic else []).hex()
        self._names.extend(Facts(), revision=revision, changes=changes, **more)

    def _asserted(self, formulas: Iterable[Formula]) -> Iterator[Triple]:
        """The ontology's own. A thesaurus's concepts count as classes, and a blank node has no name to be known by."""
        concepts = self._folder.index if self._folder.profile.dialect is Dialect.SKOS else ()
        self._folder.catch_up_index()
        for triple in (triple for formula in formulas for triple in triples_stated(formula)):
            if not any(map(is_blank, triple)) and triple[0] not in concepts:
                yield triple

    def _facts_of(self, subjects: Iterable[str], triples: Iterable[Triple], profile: Profile) -> Facts:
        kinds = dict.fromkeys((iri for iri in subjects if not is_blank(iri)), ResourceKind.INDIVIDUAL)
        return read_resources(kinds, [Axiom(*triple) for triple in triples if isinstance(triple[2], Text)], profile)


def _no_rules(profile: Profile) -> tuple[Reasoner, PropertyRules]:
    return Reasoner(profile.part_of), PropertyRules(())


def _is_about_properties(formula: Formula) -> bool:
    return "Propert" in formula[0] and "Assertion" not in formula[0]
