"""Questions that change nothing: what is wrong with the ontology, and why something follows."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from kg.errors import LimitError
from kg.model.concept import Edge
from kg.model.profile import Dialect
from kg.model.proposal import Level, Verdict
from kg.model.vocabulary import NOTHING
from kg.reasoning import audit
from kg.reasoning.dl.hermit import HermitFailedError
from kg.reasoning.dl.questions import about_conclusions, about_ontology
from kg.reasoning.dl.verdicts import unchecked, unreadable
from kg.reasoning.el import atoms
from kg.reasoning.el.causes import root_causes
from kg.reasoning.el.explaining import explain, follows
from kg.reasoning.explanation import EntailmentQuery, Explanation
from kg.reasoning.individuals.classes_in_use import check_classes
from kg.reasoning.individuals.contradictions import check_data
from kg.reasoning.individuals.shapes import check_shapes
from kg.reasoning.lint import lint, lint_axioms
from kg.reasoning.report import Check, Fault, Report, summed_up
from kg.reasoning.skos import SkosChecks
from kg.reasoning.state import State
from kg.reasoning.unsatisfiable import remember


def check_ontology(state: State, skip: Collection[Check], project: tuple[Sequence[Fault], Verdict]) -> Report:
    """`project` is what the project's own checks have found, and what they have missed."""
    edges, logic = state.concepts.all_edges(), _LogicalAudit(state)
    faults = list(lint(state.concepts, edges, state.say))
    faults += [
        *project[0],
        *_skos_breaches(state),
        *lint_axioms(state.concepts, lambda: state.axioms, state.say, state.wording),
    ]
    try:
        faults += logic.faults({iri for fault in faults if fault.check is Check.CYCLE for iri in fault.concepts})
    except LimitError as error:
        logic.missed = Verdict.warning(f"{error}, so its logic went unchecked.", unchecked=1)
    missed = sum((Verdict.warning(gap, unchecked=1) for gap in state.outline.gaps), logic.missed + project[1])
    for check, run in ((Check.DATA, check_data), (Check.DATA_CLASS, check_classes), (Check.SHACL, check_shapes)):
        if check not in skip and (check is not Check.DATA or logic.consistent is not False):
            found, gap = run(state)
            faults, missed = faults + found, missed + gap
    if logic.consistent and not logic.missed.unchecked:
        remember(logic.unsatisfiable, state)
    order = list(Check)
    faults = sorted((fault for fault in faults if fault.check not in skip), key=lambda fault: order.index(fault.check))
    verdict = summed_up(faults, Level.CONFLICT) + missed + summed_up(faults, Level.WARNING)
    consistent = None if logic.consistent and state.outline.gaps else logic.consistent
    return Report(verdict, consistent, sorted(logic.unsatisfiable), faults, gaps=missed.reasons)


def explain_edge(state: State, edge: Edge) -> Explanation:
    query = EntailmentQuery(edge, state.concepts.profile, state.say)
    with state.logic() as logic:
        if all(follows(logic.reasoner, conclusion) for conclusion in query.conclusions):
            is_empty = edge.object != NOTHING and logic.reasoner.entails(edge.subject, NOTHING)
            caveat = f"{state.say.name(edge.subject)} is unsatisfiable, so anything follows about it." * is_empty
            return query.justified_by(explain(logic.reasoner, *query.conclusions), caveat)
        question = about_conclusions(logic, [conclusion[1] for conclusion in query.conclusions], query.naming)
    with state.hermit() as hermit:
        return query.ask_hermit(hermit, question)


def _skos_breaches(state: State) -> list[Fault]:
    if state.concepts.profile.dialect is not Dialect.SKOS:
        return []
    closure, delta = state.folder.journal.current()
    axioms = [*delta.apply(closure.source.parsed.axioms), *closure.imported_axioms]
    return [Fault(Check.SKOS, *breach) for breach in SkosChecks(state.concepts, state.say).breaches(axioms)]


@dataclass
class _LogicalAudit:
    state: State
    consistent: bool | None = None
    unsatisfiable: set[str] = field(default_factory=set)
    missed: Verdict = field(default_factory=Verdict)

    def faults(self, in_cycles: set[str]) -> Iterator[Fault]:
        concepts, say = self.state.concepts, self.state.say
        with self.state.logic() as logic:
            reasoner = logic.reasoner
            self.unsatisfiable = atoms.classes_among(reasoner.empty())
            if fault := audit.inconsistency(reasoner, say):
                self.consistent = False
                yield fault
                return
            yield from audit.loops(reasoner, in_cycles, say)
            yield from audit.redundant_edges(reasoner, set(concepts.own_iris()), concepts.profile, say)
            question = about_ontology(logic)
        with self.state.hermit() as hermit:
            self.consistent = None if question else True
            try:
                if question and not hermit.assume(question.module):
                    self.consistent = False
                    yield audit.inconsistency_beyond_el(question, hermit, say)
                    return
                if question:
                    self.consistent = None if question.unreadable else True
                    self.unsatisfiable |= question.unsatisfiable(hermit)
                    self.missed = sum((unreadable(say, formula) for formula in question.unreadable), Verdict())
            except HermitFailedError as error:
                self.missed = unchecked(error, question.outside if question else 0)
            with self.state.logic() as logic:
                causes = root_causes(logic.reasoner, self.unsatisfiable)
                explained = audit.explained_in_el(logic.reasoner, causes)
            hermit.restart_clock()
            yield from audit.unsatisfiable_classes(causes, explained, question, hermit, say)
