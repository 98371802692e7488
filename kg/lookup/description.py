"""All that the ontology says of a concept, beyond the index's facts. The store has it without reading the file."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, starmap
from typing import NamedTuple

from pyoxigraph import BlankNode, DefaultGraph, NamedNode, Store
from typing_extensions import TypedDict

from kg.formats.manchester.writer import FRAMES, Piece, joined
from kg.formats.rdf.graph import Graph
from kg.formats.rdf.triples import triple_of
from kg.lookup.concepts import Concepts
from kg.lookup.entities import Entities
from kg.model import vocabulary as v
from kg.model.axioms import Axiom, Text, Value, gist, iris_in, unwrapped
from kg.model.concept import Concept, Edge
from kg.model.data import Triple
from kg.model.names import fold, words_of_identifier
from kg.model.outline import disjoint_classes
from kg.model.reading import edges_in, is_logical_definition, name_scopes
from kg.model.references import spelt_in
from kg.storage.derived.store_updates import Topic, surroundings

_DEFAULT = DefaultGraph()
_GENERAL = {NamedNode(iri) for iri in (v.SUBCLASS_OF, v.EQUIVALENT_CLASS, v.DISJOINT_WITH, v.MEMBERS)}
_CLASS_TYPES = (v.CLASS, v.RDFS + "Class", v.SKOS_CONCEPT)
# For properties whose own labels lie in an import, or are no words.
WORDINGS = {
    v.OBO_DEFINITION: "definition",
    v.COMMENT: "comment",
    v.XREF: "reference",
    v.TRACKER: "tracker link",
    v.IN_SUBSET: "subset",
    v.ALTERNATIVE_ID: "alternative ID",
    v.SYNONYM_TYPE: "synonym type",
    v.REPLACED_BY: "replaced by",
    v.OBSOLESCENCE_REASON: "reason for obsoletion",
    v.OBO_NAMESPACE: "namespace",
    v.TERM_EDITOR: "term editor",
    v.OBO + "IAO_0000112": "example of usage",
    v.OBO + "IAO_0000116": "editor note",
    v.OBO + "IAO_0000118": "alternative term",
    v.OBO + "IAO_0000119": "definition source",
    v.OBO + "IAO_0000232": "curator note",
    **{iri: reason for reason, iri in v.OBSOLESCENCE_REASONS.items()},
}


class Note(TypedDict):
    """An annotation, as `show` gives it."""

    property: str
    label: str  # the property's
    value: str  # a text or an IRI
    language: str


class Annotation(Note):
    """An annotation of a concept, with those that it has itself."""

    annotations: list[Note]


@dataclass(frozen=True)
class DescribedConcept(Concept):
    """A concept with all else that the ontology says of it."""

    equivalent_to: str | None  # its logical definition
    axioms: list[str]  # in Manchester syntax, with labels
    annotations: list[Annotation]


class WrittenAxiom(NamedTuple):
    """A logical axiom for reading."""

    keyword: str  # empty for a general class axiom
    pieces: list[Piece]
    axiom: Axiom

    @property
    def written(self) -> str:
        return joined(self.pieces)

    @property
    def text(self) -> str:
        return f"{self.keyword}: " * bool(self.keyword) + self.written


class ConceptDescription:
    """One concept's axioms, sorted into logic and annotations."""

    def __init__(
        self, iri: str, store: Store, concepts: Concepts, entities: Entities, data: Sequence[Triple] = ()
    ) -> None:
        self._iri, self._concepts, self._entities = iri, concepts, entities
        self._store, node = store, NamedNode(iri)
        topics: list[Topic] = [(node, None), *_topics_referring(node, store)]
        axioms = Graph(sorted(map(triple_of, surroundings(store, topics, _DEFAULT)), key=repr)).axioms()
        stated = {gist(axiom) for axiom in axioms} if data else set()
        axioms += [one for one in starmap(Axiom, data) if gist(one) not in stated]
        self._own = sorted((axiom for axiom in axioms if axiom.subject == iri), key=lambda axiom: repr(axiom[1:3]))
        others = (one for one in axioms if one.subject != iri and iri in iris_in(one.subject, one.value))
        self._others = [one for one in others if not isinstance(one.subject, str) or iri in disjoint_classes(one)]

    @cached_property
    def logical(self) -> list[WrittenAxiom]:
        found = [axiom for axiom in self._own if axiom.predicate in FRAMES and axiom.value not in _CLASS_TYPES]
        found = [
            axiom for axiom in found if not str(axiom.value).startswith((v.OWL, v.RDF)) or axiom.predicate != v.TYPE
        ]
        found += [
            one
            for one in self._others
            if disjoint_classes(one) or (one.predicate in FRAMES and one.predicate != v.TYPE)
        ]
        written = (WrittenAxiom(*self._entities.manchester.axiom(axiom, self._iri), axiom) for axiom in found)
        order = ["EquivalentTo", "SubClassOf", *FRAMES.values(), ""]
        distinct = {one.text: one for one in written}
        return sorted(distinct.values(), key=lambda one: (order.index(one.keyword), len(one.pieces), one.text))

    @property
    def definitions(self) -> list[WrittenAxiom]:
        """The logical ones."""
        return [one for one in self.logical if one.axiom.subject == self._iri and is_logical_definition(one.axiom)]

    @cached_property
    def annotations(self) -> list[Axiom]:
        return [axiom for axiom in self._own if axiom.predicate not in FRAMES]

    def fixed_edges(self) -> set[Edge]:
        """Those that only a larger axiom states, so that they cannot go alone."""
        stated = [(one, list(edges_in(one, self._concepts.profile))) for one in self._own]
        plain = {edges[0] for one, edges in stated if len(edges) == 1 and one.predicate != v.EQUIVALENT_CLASS}
        return {edge for _, edges in stated for edge in edges} - plain

    def remarks(self) -> list[Axiom]:
        """The annotations that are no name, definition, edge or mapping."""
        profile, links = self._concepts.profile, self._concepts.links_of(self._iri)
        told = {*name_scopes(profile), *profile.definitions, v.DEPRECATED, v.OBO_ID, *(one.predicate for one in links)}
        return [one for one in self.annotations if one.predicate not in told and not any(edges_in(one, profile))]

    def referred_to(self, predicate: str) -> list[str]:
        """The concepts in its annotations with this property, whether given as IRIs or as text."""
        stating = (one for one in self.annotations if one.predicate == predicate)
        values = (spelt_in(one, self._concepts.prefixes) or one.value for one in stating)
        return [iri for iri in values if isinstance(iri, str) and iri in self._concepts]

    def subjects(self, predicate: str, limit: int | None = None) -> list[str]:
        """The named things in the ontology that have this property to it."""
        quads = self._store.quads_for_pattern(None, NamedNode(predicate), NamedNode(self._iri), _DEFAULT)
        return sorted(quad.subject.value for quad in islice(quads, limit) if isinstance(quad.subject, NamedNode))

    def members(self) -> list[str]:
        """Of a collection: an ordered one's in their order, and the others by label."""
        lists = (one.value for one in self._own if one.predicate == v.SKOS + "memberList")
        stated = (iri for one in self._own if one.predicate == v.SKOS + "member" for iri in iris_in(one.value))
        return list(dict.fromkeys([*iris_in(*lists), *sorted(stated, key=lambda iri: fold(self._concepts.label(iri)))]))

    @property
    def characteristics(self) -> list[str]:
        """Of a property, such as "transitive property"."""
        kinds = (str(one.value) for one in self._own if one.predicate == v.TYPE)
        return [
            words_of_identifier(v.local_name(kind)).lower()
            for kind in kinds
            if kind.startswith(v.OWL) and kind.endswith("Property")
        ]

    def notes_on(self, text: str) -> list[Note]:
        """Those on the axiom that gives it this name or definition."""
        stating = (axiom for axiom in self.annotations if isinstance(axiom.value, Text) and axiom.value.value == text)
        return [note for axiom in stating for note in self.notes(axiom)]

    def values_on(self, text: str, predicate: str) -> list[str]:
        return [note["value"] for note in self.notes_on(text) if note["property"] == predicate]

    def notes(self, axiom: Axiom) -> list[Note]:
        return [self.note(key, unwrapped(value)[0]) for key, value in sorted(axiom.annotations, key=repr)]

    def note(self, predicate: str, value: Value) -> Note:
        text = (
            value if isinstance(value, Text) else Text(value if isinstance(value, str) else ", ".join(_texts_in(value)))
        )
        return {"property": predicate, "label": self.wording(predicate), "value": text.value, "language": text.language}

    def wording(self, iri: str) -> str:
        """What to call a property, or the value of an annotation."""
        label, curie, local = self._concepts.label(iri), self._concepts.prefixes.shorten(iri), v.local_name(iri)
        is_wordy = local.replace("_", "").replace("-", "").isalpha()
        return WORDINGS.get(iri) or (words_of_identifier(local).lower() if label == curie and is_wordy else label)

    def concept(self, language: str = "") -> DescribedConcept:
        return DescribedConcept(
            **vars(
                next(one for one in (self._concepts, *self._concepts.others()) if self._iri in one).get(
                    self._iri, language
                )
            ),
            equivalent_to=next((one.written for one in self.definitions), None),
            axioms=[one.text for one in self.logical],
            annotations=[
                {**self.note(one.predicate, one.value), "annotations": self.notes(one)} for one in self.annotations
            ],
        )


def _texts_in(value: Value) -> Iterator[str]:
    for _, part in getattr(value, "statements", ()):
        yield from [part.value] if isinstance(part, Text) else _texts_in(part)


def _topics_referring(node: NamedNode, store: Store) -> Iterator[Topic]:
    """Disjointness that the other class states, and the axioms without a named subject that hold it."""
    disjoint = NamedNode(v.DISJOINT_WITH)
    waiting: list[NamedNode | BlankNode] = [node]
    seen = set(waiting)
    for below in waiting:
        for subject, predicate, _, _ in store.quads_for_pattern(None, None, below, _DEFAULT):
            if (
                isinstance(subject, BlankNode)
                and subject not in seen
                and not predicate.value.startswith(v.OWL + "annotated")
            ):
                seen.add(subject)
                waiting.append(subject)
                if not _GENERAL.isdisjoint(quad.predicate for quad in store.quads_for_pattern(subject, None, None)):
                    yield subject, None
            elif isinstance(subject, NamedNode) and (predicate, below) == (disjoint, node):
                yield subject, disjoint
