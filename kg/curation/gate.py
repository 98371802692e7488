"""The one gate that every change passes. A Gate belongs to one revision."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

from kg.formats.closure import Closure
from kg.lookup.concepts import Concepts
from kg.model import vocabulary as v
from kg.model.axioms import Axiom, Delta, instances
from kg.model.concept import RELATED_TO, SYNONYM, Grouping
from kg.model.declarations import PROPERTY_TYPES
from kg.model.profile import Dialect
from kg.model.proposal import Claim, Kind, Level, Verdict
from kg.model.provenance import Provenance
from kg.model.writing import declarations_needed, write_claim
from kg.reasoning import hermit
from kg.reasoning.affected import affected_classes
from kg.reasoning.audit import Report, audit, hermit_missed
from kg.reasoning.hermit import HermitFailedError, Satisfiability
from kg.reasoning.structural import StructuralChecks
from kg.storage.folder import Folder

_MOST_CLASSES_NAMED = 5
_MOST_PROBES = 50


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
        return self._examine(claim, probing=True)[0]

    def report(self, claim: Claim) -> Report:
        """The full verdict, with the state that the change would leave the ontology in."""
        verdict, after = self._examine(claim, probing=False)
        if after:
            return Report(verdict, after.consistent, sorted(after.unsatisfiable))
        consistent = None if self._outline.beyond_structure else True
        return Report(verdict, consistent, sorted(self.checks.unsatisfiable_with(claim)))

    def audit(self) -> Report:
        return audit(self.checks, self._outline, lambda: self._ask_hermit(*self._folder.journal.current()))

    def axioms(self, claim: Claim, provenance: Provenance | None = None) -> list[Axiom]:
        """The axioms that state the claim. A new concept must have its IRI by now."""
        concepts, parent, namespace = self.concepts, claim.object or "", self._outline.default_namespace
        groupings = [] if concepts.is_imported(parent) else concepts.groupings(parent)
        if namespace and not groupings:
            groupings = [Grouping(parent, v.OBO_NAMESPACE, namespace)]
        axioms = write_claim(claim, concepts.profile, concepts.prefixes, groupings, provenance)
        return self.declaring([axiom for axiom in axioms if not concepts.is_imported(str(axiom.subject))])

    def declaring(self, axioms: Sequence[Axiom]) -> list[Axiom]:
        """The axioms, after what the ontology has yet to declare for them."""
        delta = self._folder.journal.delta()
        declared = set(self._outline.declared_properties) - instances(delta.removed, *PROPERTY_TYPES)
        declared |= instances(delta.added, *PROPERTY_TYPES)
        return [*declarations_needed(axioms, declared, self.concepts.profile, self._outline), *axioms]

    def _examine(self, claim: Claim, *, probing: bool) -> tuple[Verdict, Satisfiability | None]:
        """The verdict, and HermiT's answer if it gave one."""
        verdict = self._structural_verdict(claim)
        if not self._needs_hermit(claim, verdict):
            return verdict, None
        claim = replace(claim, subject=claim.subject or claim.placeholder)
        # From the source, since the store rewrites the datatypes of cardinalities.
        closure, delta = self._folder.journal.current()
        changed = Delta.combine([delta, Delta(tuple(self.axioms(claim)))])
        try:
            if probing and self._passes_probes(claim, closure, changed):
                return verdict, None
            after = self._ask_hermit(closure, changed)
            return verdict + self._compare(claim, after, lambda: self._ask_hermit(closure, delta)), after
        except HermitFailedError as error:
            return verdict + hermit_missed(error, self._outline.beyond_structure), None

    def _structural_verdict(self, claim: Claim) -> Verdict:
        verdict = self.checks.check(claim)
        iri = claim.subject if claim.kind is Kind.CONCEPT else None
        if iri and self._folder.index.has_identifier(iri) and not self.checks.is_stated(claim):
            verdict += Verdict.conflict(f"The file now uses {self.concepts.prefixes.shorten(iri)} for something else.")
        return sum(map(Verdict.warning, self._outline.gaps), verdict)

    def _is_logical(self, claim: Claim) -> bool:
        return self.concepts.profile.dialect is not Dialect.SKOS and claim.relation not in (SYNONYM, RELATED_TO)

    def _needs_hermit(self, claim: Claim, so_far: Verdict) -> bool:
        undecided = so_far.level is not Level.CONFLICT and not self.checks.is_stated(claim)
        return undecided and self._is_logical(claim) and self._outline.beyond_structure > 0

    def _passes_probes(self, claim: Claim, closure: Closure, delta: Delta) -> bool:
        """True if the change can reach only a few classes, and HermiT finds those still satisfiable."""
        axioms = [*delta.apply(closure.source.parsed.axioms), *closure.imported_axioms]
        classes = affected_classes(axioms, claim.subject or "", _MOST_PROBES)
        seconds = self._folder.settings.limits.reasoner_seconds
        return classes is not None and hermit.can_have_members(closure.triples(delta), classes, seconds)

    def _compare(self, claim: Claim, after: Satisfiability, ask_before: Callable[[], Satisfiability]) -> Verdict:
        """Faults that the ontology already has block nothing."""
        if after.consistent and not after.unsatisfiable:
            return Verdict()
        before = ask_before()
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

    def _ask_hermit(self, closure: Closure, delta: Delta) -> Satisfiability:
        return hermit.satisfiability(closure.triples(delta), self._folder.settings.limits.reasoner_seconds)
