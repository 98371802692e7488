"""An ontology's logic, ready for questions: the EL reasoner, and the modules for what lies outside EL."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

from kg.formats.closure import Closure
from kg.model import vocabulary as v
from kg.model.axioms import Axiom, Delta, instances
from kg.model.profile import Dialect, Profile
from kg.reasoning.dl.modules import Modules
from kg.reasoning.el.reasoner import Reasoner
from kg.reasoning.el.rules import ElRules
from kg.reasoning.formulas import Formula, FormulaTranslator, declarations_in, is_about_individuals
from kg.storage.derived.table_cache import TableCache


class Logic:
    """The EL reasoner and the module index for one state of the ontology."""

    def __init__(
        self, profile: Profile, declarations: Sequence[Axiom], reasoner: Reasoner, modules: Modules | None
    ) -> None:
        self.reasoner = reasoner
        self.modules = modules  # None if every formula lies in EL
        self.profile = profile
        self._declarations = declarations
        self._inexact = 0  # how many formulas say more than their rules
        # Of the imported files: the formulas about individuals, and those that RDFS adds. They are read on demand.
        self._about_individuals: Callable[[], list[Formula]] = list
        self._plain_changes: Counter[Formula] = Counter()
        self._changes: Counter[Formula] = Counter()  # how much more often than in the imported files each one occurs

    @classmethod
    def of(cls, closure: Closure, delta: Delta, profile: Profile) -> "Logic":
        """Classifies the ontology."""
        declarations = declarations_in([axiom for file in closure.files for axiom in file.parsed.with_implied()])
        of_properties = [axiom for axiom in declarations if axiom.value not in (v.CLASS, v.INDIVIDUAL)]
        logic = cls(profile, of_properties, Reasoner(profile.part_of), None)
        formulas, translate = logic._all_formulas(closure, declarations), FormulaTranslator(declarations, profile)
        plain = translate.of_plain_properties(axiom for file in closure.files for axiom in file.parsed.axioms)
        logic._about_individuals = [*filter(is_about_individuals, formulas), *plain].copy
        logic._note(delta)
        if not logic.reasoner.add(formulas := logic._changed(formulas)):
            logic._index_modules(formulas)
        return logic

    def expect_more_than_el(self, closure: Closure) -> None:
        """An ontology that lies in EL has no modules, until a change that does not is to be checked."""
        if not self.modules:
            axioms = [axiom for file in closure.files for axiom in file.parsed.with_implied()]
            self._index_modules(self._changed(self._all_formulas(closure, declarations_in(axioms))))

    def _all_formulas(self, closure: Closure, declarations: Sequence[Axiom]) -> list[Formula]:
        translate, files = FormulaTranslator(declarations, self.profile), enumerate(closure.files)
        formulas = [formula for number, file in files for formula in translate(file.parsed.with_implied(), number)]
        if self.profile.dialect is Dialect.SKOS:
            formulas.append(("TransitiveObjectProperty", self.profile.part_of))
        return formulas

    def _changed(self, formulas: list[Formula]) -> list[Formula]:
        return list((Counter(formulas) + self._changes).elements()) if self._changes else formulas

    def _index_modules(self, formulas: Sequence[Formula]) -> None:
        self.modules = Modules()
        self.modules.add(formulas)
        self._inexact = _count_inexact(formulas)

    @classmethod
    def read(cls, cached: TableCache, profile: Profile) -> "Logic":
        declarations, roles, changes, has_modules, inexact = cached.row("meta", "logic")
        reasoner = Reasoner(profile.part_of, roles, partial(cached.row, "atoms"))
        modules = Modules(partial(cached.row, "symbols")) if has_modules else None
        logic = cls(profile, [Axiom(iri, v.TYPE, kind) for iri, kind in declarations], reasoner, modules)
        logic._changes, logic._inexact = Counter(changes), inexact
        logic._about_individuals = partial(cached.row, "meta", "individuals")
        return logic

    def tables(self) -> dict[str, Iterable[tuple[str, Any]]]:
        """What `read` needs. Only a logic that has been classified in this process has it all."""
        declarations = [(a.subject, a.value) for a in self._declarations if isinstance(a.subject, str)]
        summary = declarations, self.reasoner.state.roles.formulas, dict(self._changes), self.modules is not None
        symbols = self.modules.rows() if self.modules else ()
        meta = [("logic", (*summary, self._inexact)), ("individuals", self._about_individuals())]
        return {"meta": meta, "atoms": self.reasoner.rows(), "symbols": symbols}

    def follow(self, delta: Delta) -> bool:
        """Moves to the imported files with these changes. False if that takes a new logic."""
        before = self._changes
        self._note(delta)
        added, removed = list((self._changes - before).elements()), list((before - self._changes).elements())
        self.reasoner.remove(removed)
        within_el = self.reasoner.add(added)
        if self.modules:
            self.modules.remove(removed)
            self.modules.add(added)
            self._inexact += _count_inexact(added) - _count_inexact(removed)
        return within_el or self.modules is not None

    @property
    def changes(self) -> Counter[Formula]:
        """How much more often than in the imported files each formula occurs, with those that RDFS adds."""
        changes = self._changes.copy()
        changes.update(self._plain_changes)
        return changes

    def about_individuals(self) -> list[Formula]:
        """The assertions, and the axioms on properties."""
        changes = Counter({formula: count for formula, count in self.changes.items() if is_about_individuals(formula)})
        return list((Counter(self._about_individuals()) + changes).elements())

    def properties(self, kind: str) -> set[str]:
        """Those that the imported files declare with this type."""
        return instances(self._declarations, kind)

    def _note(self, delta: Delta) -> None:
        translate = self._translator(delta.added)
        self._changes, self._plain_changes = (
            self._changes_in(delta),
            Counter(translate.of_plain_properties(delta.added)),
        )
        self._plain_changes.subtract(translate.of_plain_properties(delta.removed))

    def _translator(self, axioms: Sequence[Axiom]) -> FormulaTranslator:
        return FormulaTranslator([*self._declarations, *declarations_in(axioms)], self.profile)

    def formulas(self, axioms: Sequence[Axiom]) -> list[Formula]:
        return self._translator(axioms)(axioms)

    def changes_in(self, delta: Delta) -> tuple[list[Formula], list[Formula]]:
        """The formulas that come, and those that go."""
        changes = self._changes_in(delta)
        return list(+changes), list((-changes).elements())

    @contextmanager
    def without(self, formulas: Sequence[Formula]) -> Iterator[None]:
        """Takes them out for a while."""
        modules = self.modules
        with self.reasoner.state.trial():
            self.reasoner.remove(formulas)
            if modules:
                modules.remove(formulas)
            try:
                yield
            finally:
                if modules:
                    modules.add(formulas)

    def outside_el(self, formulas: Iterable[Formula]) -> list[Formula]:
        chains = self.reasoner.state.roles.inexact
        return [formula for formula in formulas if formula in chains or not ElRules(formula).exact]

    def count_outside_el(self) -> int:
        return self._inexact + len(self.reasoner.state.roles.inexact)

    def _changes_in(self, delta: Delta) -> Counter[Formula]:
        translate = self._translator(delta.added)
        changes = Counter(translate(delta.added))
        changes.subtract(translate(delta.removed))
        return changes


def _count_inexact(formulas: Iterable[Formula]) -> int:
    return sum(not ElRules(formula).exact for formula in formulas)
