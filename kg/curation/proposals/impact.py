"""What accepting a claim would lead to, for the ontology and for the rest of the queue."""

from contextlib import nullcontext, suppress
from dataclasses import replace
from functools import cache

from kg.curation.changes.additions import AddRelation
from kg.curation.changes.planner import plan
from kg.curation.proposals.nesting import with_parents
from kg.curation.validation.gate import Gate
from kg.errors import LimitError
from kg.model.change import Change, Kind
from kg.model.concept import Edge
from kg.model.profile import Dialect
from kg.model.proposal import Consequences, Level
from kg.reasoning.clashes import Neighbourhood
from kg.reasoning.consequences import consequences
from kg.reasoning.dl.hermit import HermitFailedError
from kg.reasoning.dl.questions import about_ontology
from kg.reasoning.el import atoms
from kg.reasoning.el.reasoner import Reasoner
from kg.reasoning.formulas import formula_of
from kg.reasoning.report import Report
from kg.reasoning.state import State

MOST_RIVALS = 50  # that are tried against one claim
SMALL_ONTOLOGY = 500  # concepts, up to which trying every rival is quick


class Impact:
    """Plans, verdicts and consequences at one revision. Each is worked out once."""

    def __init__(self, state: State) -> None:
        self.state = state
        self._gate = gate = Gate(state)
        self.plan = planned = cache(lambda claim: plan(with_parents(claim, state.folder.proposals), state))
        self.preview = cache(lambda claim: gate.preview(planned(claim)))
        self._for_individuals = cache(lambda claim: gate.individuals_affected(planned(claim)))
        self._consequences: dict[Edge, Consequences] = {}
        self._clashes: dict[frozenset[Edge], bool] = {}

    def of(self, claim: Change) -> Consequences:
        """The claim must have no conflict."""
        return replace(self._for_concepts(claim), individuals=self._for_individuals(claim))

    def _for_concepts(self, claim: Change) -> Consequences:
        is_edge = claim.kind in (Kind.RELATION, Kind.CONCEPT) and claim.object in self.state.concepts
        if not is_edge or not self.plan(claim).delta:
            return Consequences()
        edge, profile = claim.edge, self.state.profile
        try:
            with self.state.logic() as logic:
                if edge not in self._consequences and (formula := formula_of(edge, profile)):
                    self._consequences[edge] = consequences(logic.reasoner, edge, formula, profile)
                rivals = self._rivals(logic.reasoner, edge) if claim.kind is Kind.RELATION else ()
        except LimitError:
            return Consequences()
        return replace(self._consequences.get(edge, Consequences()), contradicts=rivals)

    def report(self, claim: Change) -> Report:
        """The gate's full verdict, with the state that the change would leave the ontology in."""
        state, planned, consistent, question, empty = self.state, self.plan(claim), None, None, set()
        with state.hermit() as hermit:
            verdict, dl_check = self._gate.check_dl(planned, hermit)
            with suppress(HermitFailedError, LimitError), state.logic() as logic:
                added, removed, _ = self._gate.formulas(planned)
                with logic.without(removed) if removed else nullcontext():
                    question = about_ontology(logic, added, classes=False)
                    with logic.reasoner.supposing(added):
                        empty = logic.reasoner.empty()
                is_broken = any(map(atoms.must_have_members, empty)) or (dl_check and dl_check.consistent is False)
                consistent = False if is_broken else None if question else True
            # To HermiT all of a thesaurus is individuals, which takes long and which the change does not touch.
            if consistent is None and not verdict.unchecked and state.profile.dialect is not Dialect.SKOS:
                with suppress(HermitFailedError):
                    consistent = hermit.assume([*question.module, *added]) if question else None
        unsatisfiable = atoms.classes_among(empty).union(dl_check.unsatisfiable if dl_check else ())
        found = Consequences() if verdict.level is Level.CONFLICT else self.of(claim)
        return Report(
            verdict, consistent, sorted(unsatisfiable - set(claim.iris).difference(claim.concepts)), consequences=found
        )

    def _rivals(self, reasoner: Reasoner, edge: Edge) -> tuple[int, ...]:
        """The pending relations that are fine alone, and conflict with the edge."""
        profile = self.state.profile
        if not formula_of(edge, profile) and profile.dialect is not Dialect.SKOS:
            return ()
        near = Neighbourhood(reasoner, edge, profile)
        pending = self.state.folder.proposals.pending_relations(near.subjects, near.reached)
        others = sorted(pending.items(), key=lambda other: (near.distance(other[1]), other[0]))
        others = [(number, other) for number, other in others if other != edge][:MOST_RIVALS]
        if self.state.concepts.has_more_than(SMALL_ONTOLOGY):
            others = [(number, other) for number, other in others if near.suspects(other)]
        untried = [other for _, other in others if frozenset((edge, other)) not in self._clashes]
        # An association has no logic to suppose, so there the other one is supposed.
        trials = [(edge, untried)] if formula_of(edge, profile) else [(other, [edge]) for other in untried]
        for supposed, tried in trials:
            formula = formula_of(supposed, profile)
            with reasoner.supposing([formula] if formula and tried else []):
                for one in tried:
                    self._clashes[frozenset((supposed, one))] = self._conflicts(one) or self._breach(supposed, one)
        return tuple(
            sorted(n for n, other in others if self._clashes[frozenset((edge, other))] and not self._conflicts(other))
        )

    def _conflicts(self, edge: Edge) -> bool:
        return self._gate.check_el(self.plan(Change(AddRelation(*edge)))).level is Level.CONFLICT

    def _breach(self, supposed: Edge, edge: Edge) -> bool:
        """Of SKOS's S27, which the reasoner does not see."""
        is_skos = self.state.profile.dialect is Dialect.SKOS
        return is_skos and self.state.skos_relations().adding(supposed).check(edge).level is Level.CONFLICT
