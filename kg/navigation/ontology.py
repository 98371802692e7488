"""The lookups that applications hold."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple, TypeVar

from kg.errors import InputError
from kg.lookup.concepts import Concepts
from kg.lookup.description import DescribedConcept
from kg.model.concept import IS_A, PART_OF, RELATED_TO, Edge
from kg.model.names import fold
from kg.navigation.paths import shortest, through_hierarchy
from kg.navigation.relatives import Relatives
from kg.navigation.results import Page, Route, Similarity, Statement, Term
from kg.reasoning.state import Current

S = TypeVar("S")
T = TypeVar("T")

_MOST_SORTED = 1000  # instances. Each needs its label for that.


class Ontology:
    """Each call answers for the latest revision.

    A concept is given by its IRI, CURIE or label. Labels come in `language`, where a concept has one in it.
    """

    def __init__(self, current: Current) -> None:
        self._current = current
        self._revision: _Revision | None = None
        self.ancestors = RelativesLookup(self._latest, IS_A, upwards=True)
        self.descendants = RelativesLookup(self._latest, IS_A, upwards=False)
        self.wholes = RelativesLookup(self._latest, PART_OF, upwards=True)
        self.parts = RelativesLookup(self._latest, PART_OF, upwards=False)

    def concept(self, name: str, language: str = "") -> DescribedConcept:
        """With a language, its names and synonyms are only those in it."""
        state = self._current.state
        return state.description(state.resources.resolve(name)).concept(language)

    def instances(self, name: str, *, language: str = "", limit: int | None = None, offset: int = 0) -> Page[Term]:
        """The individuals of the ontology and the data that belong to the concept, stated or inferred."""
        state, tables = self._current.state, self._current.individuals.tables()
        iri, resources = state.concepts.resolve(name), state.resources
        _require_unsigned(limit, offset)
        if (total := tables.count_instances(iri)) <= _MOST_SORTED:
            found = sorted(tables.instances(iri), key=lambda one: (fold(resources.label(one)), one))[offset:][:limit]
        else:
            found = tables.instances(iri, -1 if limit is None else limit, offset)
        terms = [Term(one, state.concepts.prefixes.shorten(one), resources.label(one, language)) for one in found]
        return Page(terms, total, offset, self._current.folder.journal.revision_with_data)

    def associations(
        self,
        name: str,
        relation: str = "",
        *,
        incoming: bool = False,
        language: str = "",
        limit: int | None = None,
        offset: int = 0,
    ) -> Page[Statement]:
        """The stated edges besides is-a and part-of, from the concept or else to it. `related-to` goes both ways."""
        now = self._latest()
        concepts, iri = now.concepts, now.concepts.resolve(name)
        wanted = concepts.resolve_relation(relation) if relation else None
        if wanted in (IS_A, PART_OF):
            raise InputError(f"{wanted} is no association. Ask for ancestors, descendants, parts or wholes.")
        stated = concepts.edges_to(iri) if incoming else concepts.edges_from(iri)
        ends = [(e.relation, e.subject if incoming else e.object) for e in stated if e.relation not in (IS_A, PART_OF)]
        ends += [(RELATED_TO, edge.object) for edge in concepts.related(iri)]
        places = {other: place for place, other in enumerate(concepts.hierarchy.unretired(end for _, end in ends))}
        chosen = {(kind, places[other], other) for kind, other in ends if other in places and wanted in (None, kind)}
        edges = [Edge(other, kind, iri) if incoming else Edge(iri, kind, other) for kind, _, other in sorted(chosen)]
        return now.page(edges, partial(now.statement, language), limit, offset)

    def path(self, name: str, other: str, *, any_edge: bool = False, language: str = "") -> Route:
        """Through the hierarchy. If that does not join them, or with `any_edge`, the shortest by stated edges."""
        now = self._latest()
        ends = now.concepts.resolve(name), now.concepts.resolve(other)
        if any_edge or (edges := through_hierarchy(now.relatives, *ends)) is None:
            edges = shortest(now.concepts.hierarchy, *ends)
        return Route(edges is not None, [now.statement(language, edge) for edge in edges or ()])

    def similarity(self, name: str, other: str, *, asserted: bool = False, language: str = "") -> Similarity:
        """The share of the two concepts' ancestors that both have, where each counts among its own."""
        now = self._latest()

        def kinds(iri: str) -> set[str]:
            return {iri, *now.relatives.above(iri, IS_A, direct=False, asserted=asserted)}

        one, two = map(kinds, ends := (now.concepts.resolve(name), now.concepts.resolve(other)))
        nearest = max(sorted(one & two), key=lambda iri: (len(kinds(iri)), iri in ends), default=None)
        return Similarity(len(one & two) / len(one | two), now.term(language, nearest) if nearest else None)

    def _latest(self) -> "_Revision":
        state, revision = self._current.state, self._revision
        if revision is None or revision.relatives.state is not state:
            revision = self._revision = _Revision(state.concepts, Relatives(state, self._current.folder.journal))
        return revision


class RelativesLookup:
    """The call for a concept's ancestors, descendants, wholes or parts."""

    def __init__(self, latest: Callable[[], "_Revision"], relation: str, *, upwards: bool) -> None:
        self._latest = latest
        self._relation = relation
        self._upwards = upwards

    def __call__(
        self,
        name: str,
        *,
        direct: bool = False,
        asserted: bool = False,
        language: str = "",
        limit: int | None = None,
        offset: int = 0,
    ) -> Page[Term]:
        """All that follow in OWL 2 EL. `direct` gives only the nearest, and `asserted` follows only stated edges."""
        now = self._latest()
        find = now.relatives.above if self._upwards else now.relatives.below
        found = find(now.concepts.resolve(name), self._relation, direct=direct, asserted=asserted)
        return now.page(found, partial(now.term, language), limit, offset)


class _Revision(NamedTuple):
    concepts: Concepts
    relatives: Relatives

    def term(self, language: str, iri: str) -> Term:
        return Term(iri, self.concepts.prefixes.shorten(iri), self.concepts.label(iri, language))

    def statement(self, language: str, edge: Edge) -> Statement:
        subject, target = self.term(language, edge.subject), self.term(language, edge.object)
        sentence = f"“{subject.label}” {self.concepts.phrase(edge.relation)} “{target.label}”"
        return Statement(subject, edge.relation, target, not self.concepts.states(edge), sentence)

    def page(self, found: Sequence[S], describe: Callable[[S], T], limit: int | None, offset: int) -> Page[T]:
        _require_unsigned(limit, offset)
        return Page(list(map(describe, found[offset:][:limit])), len(found), offset, self.relatives.state.revision)


def _require_unsigned(limit: int | None, offset: int) -> None:
    if min(limit or 0, offset) < 0:
        raise InputError(f"limit and offset cannot be negative, and are {limit} and {offset}.")
