"""Axioms as RDF triples and back, by the OWL 2 mapping."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, count

from pyoxigraph import BlankNode, Literal, NamedNode, Quad

from kg.model import vocabulary as v
from kg.model.axioms import Annotations, Axiom, Chain, Combination, Opaque, Some, Text, Value

Node = NamedNode | BlankNode | Literal
MAX_NESTING = 50

_FIRST, _REST, _NIL = v.RDF + "first", v.RDF + "rest", v.RDF + "nil"
_ON_PROPERTY, _SOME_VALUES = v.OWL + "onProperty", v.OWL + "someValuesFrom"
_REIFICATION = (v.OWL + "annotatedSource", v.OWL + "annotatedProperty", v.OWL + "annotatedTarget")


def to_triples(axioms: Iterable[Axiom], scope: str) -> list[Quad]:
    """Blank nodes are named after `scope`, so writing the same axioms again gives the same triples."""
    writer = _Writer(hashlib.sha256(scope.encode()).hexdigest()[:12])
    for axiom in axioms:
        writer.axiom(axiom)
    return writer.triples


class _Writer:
    def __init__(self, scope: str) -> None:
        self.triples: list[Quad] = []
        self._blanks = (BlankNode(f"n{scope}x{number}") for number in count())
        self._named: dict[str, NamedNode] = {}

    def axiom(self, axiom: Axiom) -> None:
        subject, value = self._node(axiom.subject), self._node(axiom.value)
        assert not isinstance(subject, Literal)
        self.triples.append(Quad(subject, self._iri(axiom.predicate), value))
        if axiom.annotations:
            self._blank(
                (v.TYPE, self._iri(v.OWL + "Axiom")),
                *zip(_REIFICATION, (subject, self._iri(axiom.predicate), value), strict=True),
                *((predicate, self._node(note)) for predicate, note in axiom.annotations),
            )

    def _iri(self, iri: str) -> NamedNode:
        if iri not in self._named:
            self._named[iri] = NamedNode(iri)
        return self._named[iri]

    def _node(self, value: Value) -> Node:
        match value:
            case str():
                return self._iri(value)
            case Text(text, language, datatype):
                return Literal(text, language=language or None, datatype=self._iri(datatype) if datatype else None)
            case Some(relation, filler):
                return self._blank(
                    (v.TYPE, self._iri(v.OWL + "Restriction")),
                    (_ON_PROPERTY, self._iri(relation)),
                    (_SOME_VALUES, self._iri(filler)),
                )
            case Combination(operator, members):
                return self._blank((v.TYPE, self._iri(v.CLASS)), (operator, self._list(members)))
            case Chain(properties):
                return self._list(properties)
        raise ValueError(f"{value} has no triples of its own")

    def _list(self, members: Sequence[Value]) -> Node:
        rest: Node = self._iri(_NIL)
        for member in reversed(members):
            rest = self._blank((_FIRST, self._node(member)), (_REST, rest))
        return rest

    def _blank(self, *statements: tuple[str, Node]) -> BlankNode:
        node = next(self._blanks)
        self.triples.extend(Quad(node, self._iri(predicate), value) for predicate, value in statements)
        return node


def to_axioms(triples: Iterable[Quad]) -> list[Axiom]:
    return list(_Reader(triples).axioms())


class _Reader:
    def __init__(self, triples: Iterable[Quad]) -> None:
        self._named: list[tuple[str, str, object]] = []
        self._blank: dict[object, dict[str, list[object]]] = defaultdict(dict)
        self._referenced: set[object] = set()
        self._values: dict[object, Value] = {}
        for subject, predicate, value, _ in triples:
            if isinstance(subject, BlankNode):
                self._blank[subject].setdefault(predicate.value, []).append(value)
            else:
                self._named.append((subject.value, predicate.value, value))
            if isinstance(value, BlankNode):
                self._referenced.add(value)

    def axioms(self) -> Iterator[Axiom]:
        annotated: dict[tuple[Value, ...], list[Annotations]] = defaultdict(list)
        plain: list[tuple[Value, str, Value]] = [(s, p, self._value(o)) for s, p, o in self._named]
        for node, about in self._blank.items():
            if all(predicate in about for predicate in _REIFICATION):
                key = tuple(self._value(about[predicate][0]) for predicate in _REIFICATION)
                annotated[key].append(self._annotations(about))
            else:
                plain.extend(self._general_axioms(node, about))
        for statement in plain:
            for annotations in annotated.get(statement) or [()]:
                yield Axiom(*statement, annotations)

    def _annotations(self, about: dict[str, list[object]]) -> Annotations:
        notes = ((p, self._value(o)) for p, objects in about.items() for o in objects if p != v.TYPE)
        return tuple((p, note) for p, note in notes if p not in _REIFICATION and isinstance(note, str | Text))

    def _general_axioms(self, node: object, about: dict[str, list[object]]) -> Iterator[tuple[Value, str, Value]]:
        """The axioms that hang on no named entity."""
        if NamedNode(v.OWL + "AllDisjointClasses") in about.get(v.TYPE, ()) and v.OWL + "members" in about:
            members = self._list(about[v.OWL + "members"][0], 0)
            yield from ((one, v.DISJOINT_WITH, other) for one, other in combinations(members, 2))
        elif stated := [p for p in (v.SUBCLASS_OF, v.EQUIVALENT_CLASS, v.DISJOINT_WITH) if p in about]:
            yield from ((self._value(node), p, self._value(other)) for p in stated for other in about[p])
        elif node not in self._referenced:
            yield from ((Opaque(), p, self._value(other)) for p, others in about.items() for other in others)

    def _value(self, node: object, depth: int = 0) -> Value:
        if isinstance(node, NamedNode):
            return node.value
        if isinstance(node, Literal):
            plain = node.language or node.datatype.value == v.XSD + "string"
            return Text(node.value, node.language or "", "" if plain else node.datatype.value)
        if node not in self._values:
            self._values[node] = Opaque()  # what a node that contains itself comes to
            if depth < MAX_NESTING:
                self._values[node] = self._expression(node, depth + 1)
        return self._values[node]

    def _expression(self, node: object, depth: int) -> Value:
        about = self._blank.get(node, {})
        if _ON_PROPERTY in about and _SOME_VALUES in about:
            relation, filler = about[_ON_PROPERTY][0], about[_SOME_VALUES][0]
            if isinstance(relation, NamedNode) and isinstance(filler, NamedNode):
                return Some(relation.value, filler.value)
        for operator in (v.INTERSECTION_OF, v.UNION_OF):
            if operator in about:
                return Combination(operator, self._list(about[operator][0], depth))
        if _FIRST in about:
            members = self._list(node, depth)
            if all(isinstance(member, str) for member in members):
                return Chain(tuple(map(str, members)))
        if v.XL_LITERAL_FORM in about:
            return self._value(about[v.XL_LITERAL_FORM][0], depth)
        return Opaque()

    def _list(self, node: object, depth: int) -> tuple[Value, ...]:
        members: dict[object, Value] = {}
        while node not in members and _FIRST in (about := self._blank.get(node, {})):
            members[node] = self._value(about[_FIRST][0], depth)
            node = about.get(_REST, [None])[0]
        return tuple(members.values())
