"""The integrity conditions of SKOS, by their numbers in the SKOS Reference."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

from kg.lookup.concepts import Concepts
from kg.model import vocabulary as v
from kg.model.axioms import Axiom, Text, instances
from kg.model.concept import RELATED_TO, Edge
from kg.model.proposal import Verdict
from kg.reasoning.el.explaining import explain
from kg.reasoning.el.reasoner import Reasoner
from kg.reasoning.formulas import SOME, SUBCLASS, Formula
from kg.reasoning.sentences import Sentences

Breach = tuple[str, list[str]]  # a sentence, and the resources that it is about
_LABELS = ("prefLabel", "altLabel", "hiddenLabel")
_KINDS = {"Concept": ["Concept"], "ConceptScheme": ["ConceptScheme"], "Collection": ["Collection", "OrderedCollection"]}
_S27 = "SKOS does not allow concepts to be both related and one above the other (S27)"


class SkosChecks:
    def __init__(self, concepts: Concepts, reasoner: Reasoner, say: Sentences) -> None:
        self._concepts = concepts
        self._reasoner = reasoner
        self._say = say

    def check(self, edge: Edge, formula: Formula | None) -> Verdict:
        objection = self._objection(edge, formula)
        return Verdict.conflict(objection) if objection else Verdict()

    def _objection(self, edge: Edge, formula: Formula | None) -> str | None:
        """Why the edge would leave two concepts both related and one above the other."""
        if formula is None:
            return self._against(edge, " (this change)")
        tops = self._reasoner.kinds_and_wholes(edge.object)
        for link in (link for top in sorted(tops) for link in self._concepts.related(top)):
            if self._conclusion(link.object, edge.subject) and not self._against(link):
                with self._reasoner.supposing([formula]):
                    return self._against(link, new=[formula])
        return None

    def breaches(self, axioms: Sequence[Axiom], edges: Sequence[Edge]) -> Iterator[Breach]:
        for link in sorted({min(edge.ways) for edge in edges if edge.relation == RELATED_TO}):
            if link.subject != link.object and (reason := self._against(link)):
                yield reason, list(link.ends)
        yield from self._mixed_kinds(axioms)
        yield from self._clashing_labels(axioms)
        yield from self._clashing_matches(axioms)

    def _against(self, link: Edge, mark: str = "", new: Sequence[Formula] = ()) -> str | None:
        if conclusion := self._conclusion(link.subject, link.object) or self._conclusion(link.object, link.subject):
            why = self._say.because(_S27, explain(self._reasoner, conclusion), new)
            return f"{why}\n{self._say.edge(link)}{mark}."
        return None

    def _conclusion(self, low: str, high: str) -> Formula | None:
        subsumers = self._reasoner.state.of(low)
        if high in subsumers:
            return SUBCLASS, low, high
        whole = (SOME, self._concepts.profile.part_of, high)
        return (SUBCLASS, low, whole) if high in self._reasoner.wholes(subsumers) else None

    def _mixed_kinds(self, axioms: Sequence[Axiom]) -> Iterator[Breach]:
        typed = {kind: instances(axioms, *(v.SKOS + name for name in names)) for kind, names in _KINDS.items()}
        for one, other in combinations(typed, 2):
            rule = "S37" if other == "Collection" else "S9"
            for iri in sorted(typed[one] & typed[other]):
                yield f"{self._say.identified(iri)} is both a skos:{one} and a skos:{other} ({rule}).", [iri]

    def _clashing_labels(self, axioms: Sequence[Axiom]) -> Iterator[Breach]:
        kinds = {namespace + kind: kind for kind in _LABELS for namespace in (v.SKOS, v.SKOS_XL)}
        forms = {axiom.subject: axiom.value for axiom in axioms if axiom.predicate == v.XL_LITERAL_FORM}
        uses: dict[tuple[str, Text], set[str]] = defaultdict(set)
        preferred: dict[tuple[str, str], set[str]] = defaultdict(set)
        for subject, predicate, value, _ in axioms:
            if predicate in kinds and isinstance(subject, str) and isinstance(text := forms.get(value, value), Text):
                uses[subject, text].add(kinds[predicate])
                if kinds[predicate] == "prefLabel":
                    preferred[subject, text.language].add(text.value)
        for (iri, text), used in sorted(use for use in uses.items() if len(use[1]) > 1):
            roles = " and ".join(f"skos:{kind}" for kind in _LABELS if kind in used)
            yield f"{self._say.identified(iri)} has “{text.value}” as {roles} (S13).", [iri]
        for (iri, language), texts in sorted(labels for labels in preferred.items() if len(labels[1]) > 1):
            where, listed = f"in “{language}”" if language else "without a language", "”, “".join(sorted(texts))
            yield f"{self._say.identified(iri)} has {len(texts)} preferred labels {where}: “{listed}” (S14).", [iri]

    def _clashing_matches(self, axioms: Sequence[Axiom]) -> Iterator[Breach]:
        matches: dict[frozenset[str], set[str]] = defaultdict(set)
        for subject, predicate, value, _ in axioms:
            if predicate.startswith(v.SKOS) and isinstance(subject, str) and isinstance(value, str):
                matches[frozenset((subject, value))].add(predicate.removeprefix(v.SKOS))
        for pair, kinds in matches.items():
            if "exactMatch" in kinds and (others := kinds & {"broadMatch", "narrowMatch", "relatedMatch"}):
                ends = self._say.names(sorted(pair))
                yield f"{ends} are linked by both skos:exactMatch and skos:{min(others)} (S46).", sorted(pair)
