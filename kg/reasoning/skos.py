"""The integrity conditions of SKOS, by their numbers in the SKOS Reference."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

from kg.lookup.concepts import Concepts
from kg.model import vocabulary as v
from kg.model.axioms import Axiom, Text, instances
from kg.reasoning.skos_relations import PROPERTIES, SkosRelations
from kg.reasoning.verbaliser import Verbaliser

Breach = tuple[str, list[str]]  # a sentence, and the resources that it is about
_LABELS = ("prefLabel", "altLabel", "hiddenLabel")
_KINDS = {"Concept": ["Concept"], "ConceptScheme": ["ConceptScheme"], "Collection": ["Collection", "OrderedCollection"]}


class SkosChecks:
    """Finds the breaches of SKOS in a whole thesaurus."""

    def __init__(self, concepts: Concepts, say: Verbaliser) -> None:
        self._concepts = concepts
        self._say = say

    def breaches(self, axioms: Sequence[Axiom]) -> Iterator[Breach]:
        mentioning = defaultdict(list)
        for axiom in (axiom for axiom in axioms if axiom.predicate in PROPERTIES):
            for end in (axiom.subject, axiom.value):
                mentioning[end].append(axiom)
        yield from SkosRelations(self._concepts, self._say, mentioning.__getitem__).breaches(axioms)
        yield from self._mixed_kinds(axioms)
        yield from self._clashing_labels(axioms)
        yield from self._clashing_matches(axioms)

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
