"""The gate: what the checks and the reasoners have against a planned change. It changes nothing."""

from collections.abc import Sequence, Set
from contextlib import nullcontext, suppress
from itertools import chain
from typing import NamedTuple

from kg.curation.changes.planner import Plan
from kg.curation.validation.project import query_verdict, report_verdict
from kg.curation.validation.structure import StructuralChecks, restores
from kg.errors import LimitError
from kg.model.axioms import Delta, instances
from kg.model.change import Change
from kg.model.profile import Dialect
from kg.model.proposal import IndividualsAffected, Level, Verdict
from kg.model.reading import edges_in
from kg.reasoning.dl.hermit import NO_JAVA, Hermit, HermitFailedError, has_java
from kg.reasoning.dl.questions import about_change, about_members
from kg.reasoning.dl.verdicts import DlCheck, unchecked
from kg.reasoning.el.explaining import follows
from kg.reasoning.formulas import Formula, edge_of, formula_of
from kg.reasoning.individuals.classes_in_use import retirement_verdict
from kg.reasoning.individuals.contradictions import affected_by
from kg.reasoning.logic import Logic
from kg.reasoning.logical import LogicalChecks
from kg.reasoning.state import State
from kg.reasoning.violations import ALREADY_INCONSISTENT


class Formulas(NamedTuple):
    """The logic of a plan."""

    added: list[Formula]
    removed: list[Formula]
    parents: list[str]  # of new concepts that have no other logic: they break nothing if the parent is satisfiable


class Gate:
    """Validates plans against one revision. A removal breaks no logic, so additions are checked without what goes."""

    def __init__(self, state: State) -> None:
        self._state = state
        self._gaps = sum(map(Verdict.warning, state.outline.gaps), Verdict())

    def check_el(self, plan: Plan, pardoned: Set[object] = frozenset()) -> Verdict:
        """The verdict without HermiT's part."""
        verdict = plan.verdict
        if plan.delta and not plan.change.is_additive:
            verdict = sum(StructuralChecks(plan.delta, self._state).verdicts(), verdict)
        if plan.delta and verdict.level is not Level.CONFLICT:
            verdict += report_verdict(plan, self._state)
        if plan.delta and verdict.level is not Level.CONFLICT:
            verdict += self._el_verdict(plan, pardoned)
        return Verdict(verdict.level, tuple(dict.fromkeys(verdict.reasons)), verdict.unchecked) + self._gaps

    def preview(self, plan: Plan) -> Verdict:
        """The quick verdict that the queue and the forms show. It leaves out HermiT and the project's queries."""
        return self.check_dl(plan, None)[0]

    def check_dl(self, plan: Plan, hermit: Hermit | None) -> tuple[Verdict, DlCheck | None]:
        """The full verdict, and what HermiT was asked. Do not hold the write lock."""
        verdict = self.check_el(plan)
        if hermit and verdict.level is Level.CONFLICT and (pardoned := self._broken_before(plan, hermit)):
            verdict = self.check_el(plan, pardoned)
        verdict, dl_check = self._with_hermit(verdict, plan, hermit)
        if verdict.level is Level.CONFLICT and plan.delta.added and restores(plan.delta, self._state):
            verdict = self._fault_of_the_file(plan, hermit) or verdict
        if self._state.folder.journal.data_revision and verdict.level is not Level.CONFLICT:
            verdict += retirement_verdict(plan.delta, self._state)
        if hermit and verdict.level is not Level.CONFLICT:
            verdict += query_verdict([plan], self._state)
            if self._state.folder.journal.data_revision and (reason := self.individuals_affected(plan).reason):
                verdict += Verdict.warning(reason)
        return verdict, dl_check

    def check_batch(self, plans: Sequence[Plan], hermit: Hermit) -> set[Change]:
        """Those additions that need no full check one by one, as nothing is wrong with all of them together."""
        plans = [plan for plan in plans if _is_open(self.check_el(plan))]
        if query_verdict(plans, self._state).reasons:
            return set()
        hermit.restart_clock()
        dl_check = self._dl_check(plans)
        return {plan.change for plan in plans} if not dl_check or dl_check.finds_nothing(hermit) else set()

    def individuals_affected(self, plan: Plan) -> IndividualsAffected:
        """Data that a change breaks is no conflict: it may be the data that is wrong."""
        with suppress(LimitError):
            if plan.delta:
                return affected_by(self._state, *self.formulas(plan)[:2])
        return IndividualsAffected()

    def formulas(self, plan: Plan) -> Formulas:
        profile, delta = self._state.profile, plan.delta
        if plan.change.is_additive:  # a name or a mapping needs no reasoner
            edges = dict.fromkeys(edge for axiom in delta.added for edge in edges_in(axiom, profile))
            added, removed = [formula for edge in edges if (formula := formula_of(edge, profile))], list[Formula]()
        else:
            with self._state.logic() as logic:
                added, removed = logic.changes_in(delta)
        if profile.dialect is Dialect.SKOS:  # its concepts count as classes, and not as individuals
            added, removed = ([formula for formula in side if edge_of(formula, profile)] for side in (added, removed))
        new = instances(delta.added, profile.concept_type) if plan.change.is_additive else set()
        if len(added) == 1 and added[0][1] in new and isinstance(added[0][2], str):
            return Formulas([], removed, [added[0][2]])
        return Formulas(added, removed, [])

    def _el_verdict(self, plan: Plan, pardoned: Set[object]) -> Verdict:
        state, verdict = self._state, Verdict()
        try:
            if (formulas := self.formulas(plan)).added or formulas.parents:
                with state.logic() as logic:
                    verdict = self._entailments(formulas, logic, pardoned, plan.change.is_additive)
                verdict += Verdict.warning(ALREADY_INCONSISTENT) if state.is_inconsistent else Verdict()
        except LimitError as error:
            verdict = Verdict.warning(f"{error}, so the logic of this change went unchecked.", unchecked=1)
        is_linking = not plan.change.is_additive or any(one.relation for one in plan.change.operations if one.object)
        if state.profile.dialect is Dialect.SKOS and verdict.level is not Level.CONFLICT and is_linking:
            verdict += state.skos_relations(plan.delta.removed).check_all(plan.delta)
        return verdict

    def _entailments(self, formulas: Formulas, logic: Logic, pardoned: Set[object], warn_if_implied: bool) -> Verdict:
        (added, removed, parents), reasoner = formulas, logic.reasoner
        checks = LogicalChecks(reasoner, self._state.say, pardoned)
        verdict = sum(map(checks.check_new_child, parents), Verdict())
        # Outside a trial, the reasoner keeps what it works out.
        with logic.without(removed) if removed or added[1:] else nullcontext():
            for number, formula in enumerate(added, 1):
                if edge := edge_of(formula, logic.profile):
                    is_passed_over = not warn_if_implied and follows(reasoner, formula)
                    verdict += Verdict() if is_passed_over else checks.check(edge, formula)
                else:
                    verdict += checks.check_formula(formula)
                if verdict.level is Level.CONFLICT:
                    return verdict
                if number < len(added):
                    reasoner.add([formula])
        return verdict

    def _with_hermit(self, verdict: Verdict, plan: Plan, hermit: Hermit | None) -> tuple[Verdict, DlCheck | None]:
        if not _is_open(verdict) or not (dl_check := self._dl_check([plan])):
            return verdict, None
        if hermit:
            hermit.restart_clock()
            return verdict + dl_check.verdict(hermit, self._state.say, self._state.root_causes), dl_check
        later = Verdict(reasons=("HermiT checks it against the axioms outside OWL 2 EL when you accept.",))
        return verdict + (later if has_java() else unchecked(NO_JAVA, dl_check.question.outside)), dl_check

    def _dl_check(self, plans: Sequence[Plan]) -> DlCheck | None:
        """None if no axiom outside EL could bear on them."""
        parts = [self.formulas(plan) for plan in plans if plan.delta.added]
        added, removed, parents = Formulas(*(list(chain(*side)) for side in zip(*parts, ([], [], []), strict=True)))
        if not added and not parents:
            return None
        with self._state.logic() as logic:
            if not logic.modules and not all(plan.change.is_additive for plan in plans) and logic.outside_el(added):
                logic.expect_more_than_el(self._state.folder.journal.current()[0])
            if not logic.modules:
                return None
            with logic.without(removed) if removed else nullcontext():
                new = [f for f in added if not (edge_of(f, logic.profile) and follows(logic.reasoner, f))]
                question = about_change(logic, new, parents) if new or parents else None
        return DlCheck(question, new, parents) if question else None

    def _broken_before(self, plan: Plan, hermit: Hermit) -> Set[object]:
        """What one new formula would empty or equate, and HermiT finds so already. It only shows those faults."""
        if not plan.delta or plan.delta.removed or len(added := self.formulas(plan).added) != 1:
            return set()
        with self._state.logic() as logic:
            if not logic.modules:
                return set()
            emptied, pairs = LogicalChecks(logic.reasoner, self._state.say).broken_by(added[0])
            question = about_members(logic, emptied, pairs)
        hermit.restart_clock()
        with suppress(HermitFailedError):
            if question and not hermit.assume(question.module):
                return {*emptied, *pairs}
            if question and not question.about_individuals and not any(map(hermit.is_satisfiable, sorted(emptied))):
                return {*emptied, *(pair for pair in pairs if hermit.are_equivalent(*pair))}
        return set()

    def _fault_of_the_file(self, plan: Plan, hermit: Hermit | None) -> Verdict | None:
        """An edit that happened to mend a fault of the imported file can be undone all the same."""
        structural = sum(StructuralChecks(plan.delta, self._state).verdicts(), Verdict())
        if plan.change.is_additive or structural.level is Level.CONFLICT:
            return None
        since = tuple(axiom for axiom in self._state.axioms.delta.added if axiom not in plan.delta.removed)
        as_imported = plan._replace(delta=Delta(plan.delta.added, plan.delta.removed + since))
        fault, _ = self._with_hermit(self._el_verdict(as_imported, set()), as_imported, hermit)
        if fault.level is not Level.CONFLICT:
            return None
        # The fault may hide another, with what has been added since.
        reasons = ("This brings back a fault that came with the imported file.", *fault.reasons)
        return Verdict(Level.WARNING, reasons, unchecked=len(self._state.formulas(since))) + self._gaps


def _is_open(verdict: Verdict) -> bool:
    return verdict.level is not Level.CONFLICT and not verdict.unchecked
