"""Questions that change nothing: what is wrong with the ontology or with a change, and why something follows."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from kg.curation.proposals.impact import Impact
from kg.curation.validation.gate import Gate
from kg.errors import LimitError
from kg.model.concept import Edge
from kg.model.profile import Dialect
from kg.model.proposal import Claim, Consequences, Level, Verdict
from kg.model.vocabulary import NOTHING
from kg.reasoning import audit
from kg.reasoning.dl.hermit import HermitFailedError
from kg.reasoning.dl.questions import about_conclusions, about_ontology
from kg.reasoning.dl.verdicts import unchecked, unreadable
from kg.reasoning.el import atoms
from kg.reasoning.el.causes import root_causes
from kg.reasoning.el.explaining import explain, follows
from kg.reasoning.explanation import EntailmentQuery, Explanation
from kg.reasoning.lint import lint, lint_axioms
from kg.reasoning.report import Check, Fault, Report, summed_up
from kg.reasoning.skos import SkosChecks
from kg.storage.folder import Folder


def check_ontology(folder: Folder, gate: Gate, skip: Collection[Check] = ()) -> Report:
    edges, logic = gate.concepts.all_edges(), _LogicalAudit(gate)
    faults = list(lint(gate.concepts, edges, gate.say))
    faults += [
        *_skos_breaches(folder, gate),
        *lint_axioms(gate.concepts, folder.axiom_index.current, gate.say, gate.wording),
    ]
    try:
        faults += logic.faults({iri for fault in faults if fault.check is Check.CYCLE for iri in fault.concepts})
    except LimitError as error:
        logic.missed = Verdict.warning(f"{error}, so its logic went unchecked.", unchecked=1)
    missed = sum((Verdict.warning(gap, unchecked=1) for gap in folder.outline.gaps), logic.missed)
    order = list(Check)
    faults = sorted((fault for fault in faults if fault.check not in skip), key=lambda fault: order.index(fault.check))
    verdict = summed_up(faults, Level.CONFLICT) + missed + summed_up(faults, Level.WARNING)
    consistent = None if logic.consistent and folder.outline.gaps else logic.consistent
    return Report(verdict, consistent, sorted(logic.unsatisfiable), faults, gaps=missed.reasons)


def check_change(impact: Impact, claim: Claim) -> Report:
    """The gate's full verdict, with the state that the change would leave the ontology in."""
    gate, consistent, empty = impact.gate, None, set()
    change = [formula] if (formula := gate.formula(claim)) else []
    with gate.hermit() as hermit:
        verdict, dl_check = gate.verify(claim, hermit)
        with suppress(HermitFailedError, LimitError):
            with gate.logic() as logic:
                question = about_ontology(logic, change, classes=False)
                with logic.reasoner.supposing(change):
                    empty = logic.reasoner.empty()
            if any(map(atoms.must_have_members, empty)) or (dl_check and dl_check.consistent is False):
                consistent = False
            elif not question:
                consistent = True
            # To HermiT all of a thesaurus is individuals, which takes long and which the change does not touch.
            elif not verdict.unchecked and gate.concepts.profile.dialect is not Dialect.SKOS:
                consistent = hermit.assume([*question.module, *change])
    unsatisfiable = atoms.classes_among(empty).union(dl_check.unsatisfiable if dl_check else ())
    consequences = Consequences() if verdict.level is Level.CONFLICT else impact.of(claim)
    return Report(verdict, consistent, sorted(unsatisfiable - {claim.placeholder}), consequences=consequences)


def explain_edge(gate: Gate, edge: Edge) -> Explanation:
    doubt = EntailmentQuery(edge, gate.concepts.profile, gate.say)
    with gate.logic() as logic:
        if all(follows(logic.reasoner, conclusion) for conclusion in doubt.conclusions):
            is_empty = edge.object != NOTHING and logic.reasoner.entails(edge.subject, NOTHING)
            caveat = f"{gate.say.name(edge.subject)} is unsatisfiable, so anything follows about it." * is_empty
            return doubt.justified_by(explain(logic.reasoner, *doubt.conclusions), caveat)
        question = about_conclusions(logic, [conclusion[1] for conclusion in doubt.conclusions], doubt.naming)
    with gate.hermit() as hermit:
        return doubt.ask_hermit(hermit, question)


def _skos_breaches(folder: Folder, gate: Gate) -> list[Fault]:
    if gate.concepts.profile.dialect is not Dialect.SKOS:
        return []
    closure, delta = folder.journal.current()
    axioms = [*delta.apply(closure.source.parsed.axioms), *closure.imported_axioms]
    return [Fault(Check.SKOS, *breach) for breach in SkosChecks(gate.concepts, gate.say).breaches(axioms)]


@dataclass
class _LogicalAudit:
    gate: Gate
    consistent: bool | None = None
    unsatisfiable: set[str] = field(default_factory=set)
    missed: Verdict = field(default_factory=Verdict)

    def faults(self, in_cycles: set[str]) -> Iterator[Fault]:
        concepts, say = self.gate.concepts, self.gate.say
        with self.gate.logic() as logic:
            reasoner = logic.reasoner
            self.unsatisfiable = atoms.classes_among(reasoner.empty())
            if fault := audit.inconsistency(reasoner, say):
                self.consistent = False
                yield fault
                return
            yield from audit.loops(reasoner, in_cycles, say)
            yield from audit.redundant_edges(reasoner, set(concepts.own_iris()), concepts.profile, say)
            question = about_ontology(logic)
        with self.gate.hermit() as hermit:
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
            with self.gate.logic() as logic:
                causes = root_causes(logic.reasoner, self.unsatisfiable)
                explained = audit.explained_in_el(logic.reasoner, causes)
            hermit.restart_clock()
            yield from audit.unsatisfiable_classes(causes, explained, question, hermit, say)
