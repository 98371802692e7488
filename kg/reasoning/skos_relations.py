"""SKOS's condition S27: no two concepts are both related and one above the other, by any of its properties."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from kg.lookup.concepts import Concepts
from kg.model import vocabulary as v
from kg.model.axioms import Axiom, Delta
from kg.model.concept import IS_A, PART_OF, RELATED_TO, Edge
from kg.model.proposal import Verdict
from kg.model.reading import edges_in
from kg.reasoning.verbaliser import Verbaliser

_S27 = "SKOS does not allow concepts to be both related and one above the other (S27)"
_KINDS = (v.SKOS + "{}erTransitive", v.SKOS + "{}Match", v.ISOTHES + "{}erInstantial")
_UP, _DOWN = ({kind.format(word) for kind in _KINDS} for word in ("broad", "narrow"))
_RELATED_MATCH = v.SKOS + "relatedMatch"
PROPERTIES = {*_UP, *_DOWN, _RELATED_MATCH}  # which bear on S27, and give no edge


class SkosLink(NamedTuple):
    """An edge, turned in the direction in which it is followed."""

    start: str
    end: str
    reason: Edge  # whose relation may be one of PROPERTIES


class SkosRelations:
    """Checks edges against condition S27, on top of the thesaurus and of those added so far."""

    def __init__(
        self,
        concepts: Concepts,
        say: Verbaliser,
        mentioning: Callable[[str], Iterable[Axiom]],
        removed: Sequence[Axiom] = (),
    ) -> None:
        """`mentioning` gives a resource's axioms, or at least those with one of PROPERTIES."""
        self._concepts, self._say, self._mentioning = concepts, say, mentioning
        self._removed = {way for edge in self._statements(removed) for way in edge.ways}
        self._added: list[Edge] = []
        self._stated: dict[str, list[Edge]] = {}

    def check(self, edge: Edge) -> Verdict:
        """The verdict on adding it. A breach that is there already blocks nothing."""
        for start, end, link in self._associations([edge]):
            if path := self._path_between(start, end):
                return Verdict.conflict(self._breach([*path, link], edge))
        for low, high, _ in self._upward([edge]):
            for top, upper in self._paths(high).items():
                for _, other, link in self._associations(self._about(top), top):
                    lower = self._paths(other).get(low)
                    if lower is not None and top != other and not self._path_between(top, other):
                        return Verdict.conflict(self._breach([*lower, edge, *upper, link], edge))
        return Verdict()

    def adding(self, edge: Edge) -> "SkosRelations":
        self._added.append(edge)
        return self

    def check_all(self, delta: Delta) -> Verdict:
        """Its additions, each on top of those before."""
        for edge in self._statements(delta.added):
            if (verdict := self.check(edge)).reasons:
                return verdict
            self.adding(edge)
        return Verdict()

    def breaches(self, axioms: Sequence[Axiom]) -> Iterator[tuple[str, list[str]]]:
        links = {(min(step[:2]), max(step[:2])): step.reason for step in self._associations(self._statements(axioms))}
        for ends, link in sorted(links.items()):
            if path := self._path_between(*ends):
                yield self._breach([*path, link]), list(ends)

    def _statements(self, axioms: Iterable[Axiom]) -> Iterator[Edge]:
        for axiom in axioms:
            yield from _further(axiom) or edges_in(axiom, self._concepts.profile)

    def _about(self, iri: str) -> list[Edge]:
        if iri not in self._stated:
            further = (edge for axiom in self._mentioning(iri) for edge in _further(axiom))
            edges = (*self._concepts.edges_from(iri), *self._concepts.related(iri), *further)
            self._stated[iri] = [edge for edge in edges if edge not in self._removed]
        return self._stated[iri] + self._added

    def _upward(self, edges: Iterable[Edge]) -> Iterator[SkosLink]:
        for edge in edges:
            if edge.relation in _DOWN:
                yield SkosLink(edge.object, edge.subject, edge)
            elif edge.relation in (IS_A, PART_OF) or edge.relation in _UP:
                yield SkosLink(edge.subject, edge.object, edge)

    def _associations(self, edges: Iterable[Edge], start: str | None = None) -> Iterator[SkosLink]:
        for edge in (edge for edge in edges if edge.relation in (RELATED_TO, _RELATED_MATCH)):
            yield from (SkosLink(*ends, edge) for ends in (edge.ends, edge.ends[::-1]) if start in (None, ends[0]))

    def _paths(self, start: str) -> dict[str, list[Edge]]:
        """A shortest one to itself and to all that lies above."""
        paths: dict[str, list[Edge]] = {start: []}
        for iri in (waiting := [start]):
            for low, high, edge in self._upward(self._about(iri)):
                if low == iri and high not in paths:
                    paths[high] = [*paths[iri], edge]
                    waiting.append(high)
        return paths

    def _path_between(self, one: str, other: str) -> list[Edge] | None:
        return self._paths(one).get(other) or self._paths(other).get(one)

    def _breach(self, edges: Sequence[Edge], new: Edge | None = None) -> str:
        return "\n".join(
            [f"{_S27}:", *(self._sentence(edge) + " (this change)" * (edge == new) + "." for edge in edges)]
        )

    def _sentence(self, edge: Edge) -> str:
        if edge.relation not in PROPERTIES:
            return self._say.edge(edge)
        return f"{self._say.name(edge.subject)} has the {v.local_name(edge.relation)} {self._say.name(edge.object)}"


def _further(axiom: Axiom) -> list[Edge]:
    subject, predicate, value, _ = axiom
    return (
        [Edge(subject, predicate, value)]
        if predicate in PROPERTIES and isinstance(subject, str) and isinstance(value, str)
        else []
    )
