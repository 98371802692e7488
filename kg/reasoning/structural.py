"""What is wrong with a claim, as far as the concepts and their names show it."""

import re
from collections.abc import Container, Iterator

from kg.lookup.concepts import Concepts
from kg.model.concept import EXACT, IS_A, PART_OF, RELATED_TO, Edge, Name
from kg.model.names import primary_language
from kg.model.profile import IRI_PATTERN, Dialect
from kg.model.proposal import AWAITED, Claim, Kind, Verdict
from kg.model.vocabulary import LOOSE_MATCHES, local_name
from kg.model.writing import as_written
from kg.reasoning.verbaliser import Verbaliser


class StructuralChecks:
    def __init__(self, concepts: Concepts, say: Verbaliser) -> None:
        self._concepts = concepts
        self._say = say

    def obstacle(self, claim: Claim) -> Verdict | None:
        """The verdict on a claim that cannot be made, or need not be."""
        if unusable := list(self._unusable_concepts(claim)):
            return sum(unusable, Verdict())
        if self.is_stated(claim):
            return self._stated_already(claim)
        if self._concepts.is_imported(claim.subject):
            return Verdict.conflict(
                f"{self._say.name(claim.subject or '')} belongs to an import, and is read-only here."
            )
        if (
            claim.kind is Kind.RELATION
            and claim.subject == claim.object
            and claim.relation in (IS_A, PART_OF, RELATED_TO)
        ):
            return Verdict.conflict(f"This would link {self._say.name(claim.subject or '')} to itself.")
        if claim.scope == "label":
            return self._other_label(claim)
        return self._unusable_target(claim) if claim.kind is Kind.MAPPING else None

    def namesakes(self, claim: Claim, besides: Container[str] = ()) -> Verdict:
        bearers = sorted({name.concept for name in self._names(claim) if name.concept not in besides})
        warnings = (f"“{claim.text}” is already a name of {self._say.identified(other)}." for other in bearers)
        return sum(map(Verdict.warning, warnings), Verdict())

    def is_stated(self, claim: Claim) -> bool:
        if claim.kind is Kind.RELATION:
            return self._concepts.states(claim.edge)
        if claim.kind is Kind.MAPPING:
            return bool(self._concepts.links(claim.edge.subject, claim.edge.object))
        return any(name.concept == claim.subject for name in self._names(claim))

    def still_holds(self, accepted: Claim) -> bool:
        """A new concept holds while it is live, whatever it is called by now."""
        if accepted.kind is Kind.CONCEPT:
            return self._concepts.is_retired(accepted.subject or "") is False
        return self.is_stated(accepted)

    def twin(self, claim: Claim) -> str | None:
        """A concept that already has this new concept's label and parent."""
        same = [name.concept for name in self._names(claim) if name.scope == "label" and claim.kind is Kind.CONCEPT]
        return next((iri for iri in same if self._concepts.states(Edge(iri, IS_A, claim.object or ""))), None)

    def _names(self, claim: Claim) -> list[Name]:
        """The names of live concepts that are spelt like the claim's text, in its language."""
        language, profile = primary_language(claim.language), self._concepts.profile
        names = self._concepts.named(claim.text) if claim.text else []
        return [name for name in names if profile.language_of(name.language) == language]

    def _stated_already(self, claim: Claim) -> Verdict:
        links = self._concepts.links(claim.edge.subject, claim.edge.object) if claim.kind is Kind.MAPPING else []
        if links and all(link.predicate in LOOSE_MATCHES for link in links):
            match = local_name(links[0].predicate)
            return Verdict.warning(
                f"The ontology already links them by skos:{match}, so accepting this changes nothing."
            )
        own = [name for name in self._names(claim) if name.concept == claim.subject and claim.kind is Kind.SYNONYM]
        if not own or any(name.scope == as_written(claim, self._concepts.profile).scope for name in own):
            return Verdict.warning("The ontology already states this.")
        role = {"label": "the label", EXACT: "an exact synonym"}.get(own[0].scope, f"a {own[0].scope} synonym")
        finding = f"“{own[0].text}” is already {role} of {self._say.name(own[0].concept)}"
        if self._concepts.profile.dialect is Dialect.SKOS and own[0].text == claim.text:
            return Verdict.conflict(f"{finding}. SKOS keeps preferred, alternative and hidden labels apart.")
        return Verdict.warning(f"{finding}. A name has one scope, so accepting this changes nothing.")

    def _other_label(self, claim: Claim) -> Verdict | None:
        iri = claim.subject or ""
        if (label := self._concepts.label_tagged(iri, claim.language)) is None:
            return None
        finding = f"{self._say.name(iri)} already has the label “{label}” in {claim.language}"
        return Verdict.conflict(f"{finding}. Add this one as a synonym, or rename the concept.")

    def _unusable_target(self, mapping: Claim) -> Verdict | None:
        target = mapping.object or ""
        if not re.fullmatch(IRI_PATTERN, target):
            return Verdict.conflict(f"“{target}” is no IRI.")
        if target in self._concepts and not self._concepts.is_imported(target):
            return Verdict.conflict(
                f"{self._say.name(target)} belongs to this ontology, and a mapping leads to another."
            )
        return None

    def _unusable_concepts(self, claim: Claim) -> Iterator[Verdict]:
        name = self._say.name
        for iri in dict.fromkeys(claim.concepts):
            if iri.startswith(AWAITED):
                yield Verdict.conflict(f"The new concept {name(iri)} is back in the queue. Accept it first.")
            elif (retired := self._concepts.is_retired(iri)) is None:
                yield Verdict.conflict(f"{name(iri)} is not in the ontology.")
            elif retired:
                replacement = self._concepts.get(iri).replaced_by
                advice = f" It is replaced by {name(replacement)}." if replacement else ""
                yield Verdict.conflict(f"{name(iri)} is retired.{advice}")
