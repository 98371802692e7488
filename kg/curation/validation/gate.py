"""The one gate that every change passes. A Gate belongs to one revision."""

from collections.abc import Callable, Sequence, Set
from contextlib import AbstractContextManager, suppress
from functools import cached_property

from kg.errors import LimitError
from kg.lookup.concepts import Concepts
from kg.model import vocabulary as v
from kg.model.axioms import Axiom, Text, Value, instances, iris_in
from kg.model.concept import Edge, Grouping
from kg.model.declarations import PROPERTY_TYPES
from kg.model.profile import Dialect
from kg.model.proposal import Claim, Kind, Level, Verdict
from kg.model.provenance import Provenance
from kg.model.writing import declarations_needed, with_known_properties, write_claim
from kg.reasoning.cache import ReasonerCache
from kg.reasoning.dl.hermit import NO_JAVA, Hermit, HermitFailedError, has_java
from kg.reasoning.dl.questions import about_change, about_members
from kg.reasoning.dl.verdicts import DlCheck, unchecked
from kg.reasoning.el.causes import root_causes
from kg.reasoning.el.explaining import follows
from kg.reasoning.formulas import Formula, formula_of
from kg.reasoning.logic import Logic
from kg.reasoning.logical import LogicalChecks
from kg.reasoning.skos_relations import PROPERTIES, SkosRelations
from kg.reasoning.structural import StructuralChecks
from kg.reasoning.verbaliser import Verbaliser
from kg.reasoning.violations import ALREADY_INCONSISTENT
from kg.storage.folder import Folder


class Gate:
    def __init__(self, folder: Folder, concepts: Concepts, revision: int, reasoner_cache: ReasonerCache) -> None:
        self.concepts = concepts
        self.revision = revision
        self.say = Verbaliser(concepts)
        self.checks = StructuralChecks(concepts, self.say)
        self._folder = folder
        self._outline = folder.outline
        self._reasoner_cache = reasoner_cache
        self.gaps = sum(map(Verdict.warning, self._outline.gaps), Verdict())

    def logic(self) -> AbstractContextManager[Logic]:
        """Other threads wait meanwhile, so do not ask HermiT inside."""
        return self._reasoner_cache.using(self.revision, self.concepts.profile)

    def hermit(self) -> Hermit:
        return Hermit(self._folder.settings.limits.reasoner_seconds)

    def formula(self, claim: Claim) -> Formula | None:
        return formula_of(claim.edge, self.concepts.profile) if claim.kind in (Kind.RELATION, Kind.CONCEPT) else None

    def formulas(self, axioms: Sequence[Axiom]) -> list[Formula]:
        with self.logic() as logic:
            return logic.formulas(axioms)

    def wording(self, axiom: Axiom) -> str:
        """A logical axiom as a sentence, and any other as its three parts."""
        if formulas := self.formulas([axiom]):
            return self.say.formula(formulas[0])
        subject, predicate, value, _ = axiom
        return f"{self._part(subject)} has the {self.concepts.prefixes.shorten(predicate)} {self._part(value)}"

    def _part(self, value: Value) -> str:
        if isinstance(value, Text):
            return f"“{value.value}”"
        return " and ".join(map(self.say.name, iris_in(value))) or "a blank node"

    def is_entailed(self, edge: Edge) -> bool:
        """Whether the ontology states the edge, or the EL reasoner derives it."""
        if formula := formula_of(edge, self.concepts.profile):
            with suppress(LimitError), self.logic() as logic:
                if follows(logic.reasoner, formula):
                    return True
        return self.concepts.states(edge)

    def is_worth_proposing(self, claim: Claim) -> bool:
        """Whether the claim can be made, and would add something."""
        if self.checks.obstacle(claim) or (claim.kind is Kind.CONCEPT and self.checks.twin(claim)):
            return False
        return claim.kind is not Kind.RELATION or not self.is_entailed(claim.edge)

    def judge(self, claim: Claim, pardoned: Set[object] = frozenset()) -> Verdict:
        """The verdict without HermiT's part."""
        verdict = self.checks.obstacle(claim) or self.checks.namesakes(claim) + self._logical_verdict(claim, pardoned)
        iri = claim.subject if claim.kind is Kind.CONCEPT else None
        if iri and self._folder.index.has_identifier(iri) and not self.checks.is_stated(claim):
            verdict += Verdict.conflict(f"The file now uses {self.concepts.prefixes.shorten(iri)} for something else.")
        return verdict + self.gaps

    def preview(self, claim: Claim) -> Verdict:
        """The quick verdict that the queue shows. It says what is left for `verify`."""
        verdict = self.judge(claim)
        if not _is_open(verdict) or not (dl_check := self._dl_check([claim])):
            return verdict
        return verdict + self.left_for_hermit(dl_check)

    def left_for_hermit(self, dl_check: DlCheck) -> Verdict:
        if not has_java():
            return unchecked(NO_JAVA, dl_check.question.outside)
        return Verdict(reasons=("HermiT checks it against the axioms outside OWL 2 EL when you accept.",))

    def verify(self, claim: Claim, hermit: Hermit) -> tuple[Verdict, DlCheck | None]:
        """The full verdict, and HermiT's check if there was one. Do not hold the write lock."""
        verdict = self.judge(claim)
        hermit.restart_clock()
        if verdict.level is Level.CONFLICT and (pardoned := self._broken_before(claim, hermit)):
            verdict = self.judge(claim, pardoned)
        if not _is_open(verdict) or not (dl_check := self._dl_check([claim])):
            return verdict, None
        return verdict + dl_check.verdict(hermit, self.say, self.root_causes), dl_check

    def cleared(self, claims: Sequence[Claim], hermit: Hermit) -> set[Claim]:
        """Those that HermiT need not hear one by one, as it finds nothing wrong with all of them together."""
        claims = [claim for claim in claims if _is_open(self.judge(claim))]
        hermit.restart_clock()
        dl_check = self._dl_check(claims)
        return set(claims) if not dl_check or dl_check.finds_nothing(hermit) else set()

    def axioms(self, claim: Claim, provenance: Provenance | None = None) -> list[Axiom]:
        """The axioms that state the claim. A new concept must have its IRI by now."""
        concepts, parent, namespace = self.concepts, claim.object or "", self._outline.default_namespace
        groupings = [] if concepts.is_imported(parent) else concepts.groupings(parent)
        if namespace and not groupings:
            groupings = [Grouping(parent, v.OBO_NAMESPACE, namespace)]
        axioms = write_claim(claim, concepts.profile, concepts.prefixes, groupings, provenance)
        axioms = with_known_properties(axioms, self._outline)
        return self.declaring([axiom for axiom in axioms if not concepts.is_imported(str(axiom.subject))])

    def declaring(self, axioms: Sequence[Axiom]) -> list[Axiom]:
        """The axioms, after what the ontology has yet to declare for them."""
        delta = self._folder.journal.delta()
        declared = set(self._outline.declared_properties) - instances(delta.removed, *PROPERTY_TYPES)
        declared |= instances(delta.added, *PROPERTY_TYPES)
        return [*declarations_needed(axioms, declared, self.concepts.profile, self._outline), *axioms]

    def _logical_verdict(self, claim: Claim, pardoned: Set[object]) -> Verdict:
        verdict = self._entailments(claim, formula, pardoned) if (formula := self.formula(claim)) else Verdict()
        is_skos = self.concepts.profile.dialect is Dialect.SKOS
        if is_skos and claim.kind is Kind.RELATION and verdict.level is not Level.CONFLICT:
            verdict += self.skos_relations().check(claim.edge)
        return verdict

    def skos_relations(self, removed: Sequence[Axiom] = ()) -> SkosRelations:
        return SkosRelations(self.concepts, self.say, self._skos_axioms, removed)

    @cached_property
    def _skos_axioms(self) -> Callable[[str], list[Axiom]]:
        """Most thesauri have none that the index lacks, and are spared reading the file."""
        used = {*self._outline.declared_properties, *(axiom.predicate for axiom in self._folder.journal.delta().added)}
        if used.isdisjoint(PROPERTIES):
            return lambda _: []
        axioms = self._folder.axiom_index.current()
        return lambda iri: [*axioms.own(iri), *axioms.imported(iri)]

    def _entailments(self, claim: Claim, formula: Formula, pardoned: Set[object]) -> Verdict:
        try:
            with self.logic() as logic:
                checks, is_new = LogicalChecks(logic.reasoner, self.say, pardoned), claim.kind is Kind.CONCEPT
                verdict = checks.check_new_child(claim.edge.object) if is_new else checks.check(claim.edge, formula)
                return verdict + Verdict.warning(ALREADY_INCONSISTENT) if self._is_inconsistent else verdict
        except LimitError as error:
            return past_limit(error)

    @cached_property
    def _is_inconsistent(self) -> bool:
        with self.logic() as logic:
            return not logic.reasoner.is_consistent()

    def _broken_before(self, claim: Claim, hermit: Hermit) -> Set[object]:
        """What the claim would empty or equate, and HermiT finds so already. The claim only shows those faults."""
        if claim.kind is not Kind.RELATION or self.checks.obstacle(claim) or not (formula := self.formula(claim)):
            return set()
        with self.logic() as logic:
            emptied, pairs = (
                LogicalChecks(logic.reasoner, self.say).broken_by(formula) if logic.modules else (set(), [])
            )
            question = about_members(logic, emptied, pairs)
        with suppress(HermitFailedError):
            if question and not hermit.assume(question.module):
                return {*emptied, *pairs}
            if question and not question.about_individuals and not any(map(hermit.is_satisfiable, sorted(emptied))):
                return {*emptied, *(pair for pair in pairs if hermit.are_equivalent(*pair))}
        return set()

    def _dl_check(self, claims: Sequence[Claim]) -> DlCheck | None:
        """None if no axiom outside EL could bear on the claims."""
        logical = [(claim, f) for claim in claims if (f := self.formula(claim)) and not self.checks.is_stated(claim)]
        if not logical:
            return None
        with self.logic() as logic:
            if not logic.modules:
                return None
            # What follows already changes nothing, and neither does a new concept if its parent is satisfiable.
            parents = [claim.edge.object for claim, _ in logical if claim.kind is Kind.CONCEPT]
            change = [f for claim, f in logical if claim.kind is Kind.RELATION and not follows(logic.reasoner, f)]
            question = about_change(logic, change, parents) if change or parents else None
        return DlCheck(question, change, parents) if question else None

    def root_causes(self, unsatisfiable: Set[str]) -> dict[str, list[str]]:
        with self.logic() as logic:
            return root_causes(logic.reasoner, unsatisfiable)


def past_limit(error: LimitError) -> Verdict:
    return Verdict.warning(f"{error}, so the logic of this change went unchecked.", unchecked=1)


def _is_open(verdict: Verdict) -> bool:
    return verdict.level is not Level.CONFLICT and not verdict.unchecked
