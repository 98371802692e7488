"""The one gate that every change passes. A Gate belongs to one revision."""

from dataclasses import replace
from functools import cached_property

from kg.curation.identifiers import mint
from kg.formats.triples import to_triples
from kg.lookup.concepts import Concepts
from kg.model.axioms import Axiom, Text
from kg.model.concept import RELATED_TO, SYNONYM
from kg.model.profile import Dialect
from kg.model.proposal import Claim, Kind, Level, Verdict
from kg.model.vocabulary import OBO_ID
from kg.model.writing import declarations_needed, write_claim
from kg.reasoning import hermit
from kg.reasoning.audit import Report, audit, hermit_missed
from kg.reasoning.hermit import HermitFailedError, Satisfiability
from kg.reasoning.structural import StructuralChecks
from kg.storage.folder import Folder

_MOST_CLASSES_NAMED = 5


class Gate:
    def __init__(self, folder: Folder, concepts: Concepts, revision: int) -> None:
        self.concepts = concepts
        self.revision = revision
        self._folder = folder
        self._outline = folder.outline

    @cached_property
    def checks(self) -> StructuralChecks:
        return StructuralChecks(self.concepts)

    def preview(self, claim: Claim) -> Verdict:
        """The quick verdict that the queue shows. It says what is left for `verify`."""
        verdict = self._structural_verdict(claim)
        if self._needs_hermit(claim, verdict):
            axioms = self._outline.beyond_structure
            verdict += Verdict(reasons=(f"HermiT checks it against {axioms:,} further axioms when you accept.",))
        return verdict

    def verify(self, claim: Claim) -> Verdict:
        """The full verdict, which may take HermiT's time. Do not hold the write lock."""
        return self._examine(claim)[0]

    def report(self, claim: Claim) -> Report:
        """The full verdict, with the state that the change would leave the ontology in."""
        verdict, after = self._examine(claim)
        if after:
            return Report(verdict, after.consistent, sorted(after.unsatisfiable))
        consistent = None if self._outline.beyond_structure else True
        return Report(verdict, consistent, sorted(self.checks.unsatisfiable_with(claim)))

    def audit(self) -> Report:
        return audit(self.checks, self._outline, lambda: self._ask_hermit([]))

    def with_identifier(self, claim: Claim) -> Claim:
        if claim.kind is not Kind.CONCEPT or claim.subject:
            return claim
        taken = self._folder.journal.minted() | self._folder.index.identifiers()
        return replace(claim, subject=mint(claim.text or "", self.concepts.profile, taken))

    def axioms(self, claim: Claim) -> list[Axiom]:
        profile = self.concepts.profile
        declared = self._outline.declared_properties
        axioms = [axiom for axiom in declarations_needed(profile, claim.relation) if axiom.subject not in declared]
        axioms += write_claim(claim, profile, self.concepts.groupings(claim.object or ""))
        if claim.kind is Kind.CONCEPT and profile.dialect is Dialect.OBO and claim.subject:
            axioms.append(Axiom(claim.subject, OBO_ID, Text(self.concepts.prefixes.shorten(claim.subject))))
        return axioms

    def _examine(self, claim: Claim) -> tuple[Verdict, Satisfiability | None]:
        """The verdict, and HermiT's answer if it gave one."""
        verdict = self._structural_verdict(claim)
        if not self._needs_hermit(claim, verdict):
            return verdict, None
        claim = self.with_identifier(claim)
        try:
            after = self._ask_hermit(self.axioms(claim))
            return verdict + self._compare(claim, after), after
        except HermitFailedError as error:
            return verdict + hermit_missed(error, self._outline.beyond_structure), None

    def _structural_verdict(self, claim: Claim) -> Verdict:
        verdict = self.checks.check(claim)
        if self._is_logical(claim) and verdict.level is not Level.CONFLICT:
            verdict = sum(map(Verdict.warning, self._outline.gaps), verdict)
        return verdict

    def _is_logical(self, claim: Claim) -> bool:
        return self.concepts.profile.dialect is not Dialect.SKOS and claim.relation not in (SYNONYM, RELATED_TO)

    def _needs_hermit(self, claim: Claim, so_far: Verdict) -> bool:
        undecided = so_far.level is not Level.CONFLICT and not self.checks.is_stated(claim)
        return undecided and self._is_logical(claim) and self._outline.beyond_structure > 0

    def _compare(self, claim: Claim, after: Satisfiability) -> Verdict:
        """Faults that the ontology already has block nothing."""
        if after.consistent and not after.unsatisfiable:
            return Verdict()
        before = self._ask_hermit([])
        if not before.consistent:
            reason = "The ontology is already inconsistent, which hides what this would break."
            return Verdict.warning(reason, self._outline.beyond_structure)
        if not after.consistent:
            return Verdict.conflict("HermiT finds that this would make the ontology inconsistent.")
        if broken := sorted(after.unsatisfiable - before.unsatisfiable):
            names = [
                f"“{claim.text}”" if iri not in self.concepts and claim.text else self.checks.quoted(iri)
                for iri in broken
            ]
            more = f" and {len(names) - _MOST_CLASSES_NAMED} more" if len(names) > _MOST_CLASSES_NAMED else ""
            listing = ", ".join(names[:_MOST_CLASSES_NAMED]) + more
            return Verdict.conflict(f"HermiT finds that {listing} would become unsatisfiable.")
        if claim.subject in before.unsatisfiable - self.checks.hierarchy.unsatisfiable:
            return self.checks.already_unsatisfiable(claim.subject)
        return Verdict()

    def _ask_hermit(self, extra: list[Axiom]) -> Satisfiability:
        seconds = self._folder.settings.limits.reasoner_seconds
        # From the source, since the store rewrites the datatypes of cardinalities.
        source, added = self._folder.journal.current()
        return hermit.satisfiability([*source.parsed.triples, *to_triples([*added, *extra], "changes")], seconds)
