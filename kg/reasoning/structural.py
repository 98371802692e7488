"""What a claim would break, as far as paths and names show it, and why."""

from collections.abc import Iterable, Iterator

from kg.lookup.concepts import Concepts
from kg.model.concept import IS_A, PART_OF, RELATED_TO, Edge
from kg.model.names import primary_language
from kg.model.profile import Dialect
from kg.model.proposal import AWAITED, Claim, Kind, Verdict
from kg.reasoning.hierarchy import Hierarchy


class StructuralChecks:
    def __init__(self, concepts: Concepts) -> None:
        self.concepts = concepts
        self.hierarchy = Hierarchy(concepts.all_edges(), concepts.all_disjoint())
        self.retired = set(concepts.iris(retired=True))

    def check(self, claim: Claim) -> Verdict:
        if unusable := list(self._unusable_concepts(claim)):
            return sum(unusable, Verdict())
        if self.is_stated(claim):
            return Verdict.warning("The ontology already states this.")
        if self.concepts.is_imported(claim.subject):
            return Verdict.conflict(f"{self.quoted(claim.subject or '')} belongs to an import, and is read-only here.")
        if claim.kind is Kind.RELATION:
            assert claim.subject and claim.object
            return sum(self._edge_findings(Edge(claim.subject, claim.relation, claim.object)), Verdict())
        verdict = sum(self._name_findings(claim), Verdict())
        if claim.kind is Kind.CONCEPT and claim.object in self.hierarchy.unsatisfiable:
            verdict += Verdict.conflict(
                f"{self.quoted(claim.object)} is unsatisfiable, so the new concept would be too."
            )
        return verdict

    def is_stated(self, claim: Claim) -> bool:
        if claim.subject is None or claim.subject not in self.concepts:
            return False
        if claim.kind is Kind.RELATION:
            return self.hierarchy.states(Edge(claim.subject, claim.relation, claim.object or ""))
        return claim.subject in self._bearers(claim)

    def twin(self, claim: Claim) -> str | None:
        """A concept that already has this new concept's label and parent."""
        labelled = (name.concept for name in self.concepts.named(claim.text or "") if name.scope == "label")
        same = [iri for iri in labelled if iri in self._bearers(claim)] if claim.kind is Kind.CONCEPT else []
        return next((iri for iri in same if self.hierarchy.states(Edge(iri, IS_A, claim.object or ""))), None)

    def unsatisfiable_with(self, claim: Claim) -> set[str]:
        if claim.kind is not Kind.RELATION or not self.hierarchy.disjoint:
            return self.hierarchy.unsatisfiable
        return self.hierarchy.unsatisfiable_with(Edge(claim.subject or "", claim.relation, claim.object or ""))

    def quoted(self, iri: str) -> str:
        return f"“{self.concepts.label(iri)}”"

    def narrate(self, path: Iterable[Edge]) -> str:
        """A chain of edges as one sentence."""
        edges = list(path)
        steps = (f"{self.concepts.phrase(edge.relation)} {self.quoted(edge.object)}" for edge in edges)
        return f"{self.quoted(edges[0].subject)} " + ", which ".join(steps) if edges else ""

    def already_unsatisfiable(self, iri: str) -> Verdict:
        return Verdict.warning(f"{self.quoted(iri)} is already unsatisfiable, which hides what this would break.")

    def explain_clash(self, concept: str) -> str | None:
        if not (pair := self.hierarchy.clash(concept)):
            return None
        return self._sentences(
            *(self.narrate(self.hierarchy.path(concept, top) or []) for top in pair), self._disjoint(*pair)
        )

    def _bearers(self, claim: Claim) -> list[str]:
        """The live concepts that have the claim's text as a name in its language."""
        language = primary_language(claim.language)
        names = self.concepts.named(claim.text or "")
        return sorted(
            {n.concept for n in names if primary_language(n.language or self.concepts.profile.language) == language}
        )

    def _unusable_concepts(self, claim: Claim) -> Iterator[Verdict]:
        for iri in dict.fromkeys(claim.concepts):
            if iri.startswith(AWAITED):
                yield Verdict.conflict(f"The new concept {self.quoted(iri)} is back in the queue. Accept it first.")
            elif iri not in self.concepts:
                yield Verdict.conflict(f"{self.quoted(iri)} is not in the ontology.")
            elif iri in self.retired:
                replacement = self.concepts.get(iri).replaced_by
                advice = f" It is replaced by {self.quoted(replacement)}." if replacement else ""
                yield Verdict.conflict(f"{self.quoted(iri)} is retired.{advice}")

    def _name_findings(self, claim: Claim) -> Iterator[Verdict]:
        for other in self._bearers(claim):
            yield Verdict.warning(
                f"“{claim.text}” is already a name of {self.quoted(other)} ({self.concepts.prefixes.shorten(other)})."
            )

    def _edge_findings(self, edge: Edge) -> Iterator[Verdict]:
        subject, relation, target = edge
        hierarchy = self.hierarchy
        if subject == target and relation in (IS_A, PART_OF, RELATED_TO):
            yield Verdict.conflict(f"This would link {self.quoted(subject)} to itself.")
            return
        if relation in (IS_A, PART_OF) and (back := hierarchy.path(target, subject, parts=True)):
            yield Verdict.conflict(f"This would close a cycle: {self.narrate(back)}.")
        if self.concepts.profile.dialect is Dialect.SKOS:
            yield from self._related_and_broader(edge)
        if relation == RELATED_TO:
            return
        if subject in hierarchy.unsatisfiable:
            yield self.already_unsatisfiable(subject)
        elif target in hierarchy.unsatisfiable:
            yield Verdict.conflict(f"{self.quoted(target)} is unsatisfiable, so {self.quoted(subject)} would be too.")
        elif relation == IS_A and (reason := self._new_clash(edge)):
            yield Verdict.conflict(reason)
        if hierarchy.entails(edge):
            path = hierarchy.path(subject, target) if relation == IS_A else None
            yield Verdict.warning(
                "This already follows" + (f": {self.narrate(path)}." if path else " from other edges.")
            )

    def _new_clash(self, edge: Edge) -> str | None:
        """The subject, or a class below it, may already lie under something disjoint from a new ancestor."""
        hierarchy = self.hierarchy
        pairs = [
            (top, rival)
            for top in sorted(hierarchy.kinds_above(edge.object))
            for rival in hierarchy.disjoint.get(top, ())
        ]
        if not pairs:
            return None
        affected = hierarchy.kinds_below(edge.subject) - hierarchy.unsatisfiable
        held = hierarchy.kinds_above(*affected)
        for top, rival in pairs:
            if rival in held:
                victims = affected & hierarchy.kinds_below(rival)
                victim = edge.subject if edge.subject in victims else min(victims)
                new_path = [
                    *(hierarchy.path(victim, edge.subject) or []),
                    edge,
                    *(hierarchy.path(edge.object, top) or []),
                ]
                return self._sentences(
                    f"{self.quoted(victim)} would become unsatisfiable",
                    self.narrate(hierarchy.path(victim, rival) or []),
                    f"With this change, {self.narrate(new_path)}",
                    self._disjoint(rival, top),
                )
        return None

    def _related_and_broader(self, edge: Edge) -> Iterator[Verdict]:
        """SKOS keeps `related` apart from `broader` at any depth."""
        hierarchy = self.hierarchy
        rule = "SKOS does not allow concepts to be both related and one above the other"
        if edge.relation == RELATED_TO:
            ends = (edge.subject, edge.object)
            if path := hierarchy.path(*ends, parts=True) or hierarchy.path(*ends[::-1], parts=True):
                yield Verdict.conflict(f"{rule}: {self.narrate(path)}.")
            return
        above = hierarchy.kinds_above(edge.object) | hierarchy.wholes(edge.object)
        for top in sorted(above):
            for link in self.concepts.edges_from(top) + self.concepts.edges_to(top):
                low = link.object if link.subject == top else link.subject
                if link.relation == RELATED_TO and hierarchy.path(low, edge.subject, parts=True) is not None:
                    yield Verdict.conflict(f"{rule}: {self.narrate([link])}.")
                    return

    def _disjoint(self, one: str, other: str) -> str:
        return f"{self.quoted(one)} and {self.quoted(other)} are disjoint"

    @staticmethod
    def _sentences(*parts: str) -> str:
        return " ".join(f"{part}." for part in parts if part)
