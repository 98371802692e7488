"""Whole axioms, in the shape of their RDF, and identified by their structure."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from kg.model import vocabulary as v


class Text(NamedTuple):
    """A literal as it was typed. A plain string has no datatype."""

    value: str
    language: str = ""
    datatype: str = ""


@dataclass(frozen=True, slots=True)
class Some:
    """The class of things that have `property` to some `filler`."""

    property: str
    filler: "Value"


@dataclass(frozen=True, slots=True)
class Combination:
    """An intersection or a union of classes."""

    operator: str
    members: tuple["Value", ...]


@dataclass(frozen=True, slots=True)
class Items:
    """A list, such as a property chain."""

    items: tuple["Value", ...]


@dataclass(frozen=True, slots=True)
class Node:
    """Any other expression, as the statements that define it."""

    statements: "Statements"

    def get(self, predicate: str) -> "Value | None":
        return dict(self.statements).get(predicate)


@dataclass(frozen=True, slots=True)
class Blank:
    """Something without an IRI that is no expression, such as an anonymous individual."""

    label: str


@dataclass(frozen=True, slots=True)
class Annotated:
    """The value of an annotation that has annotations itself."""

    value: "Value"
    annotations: "Statements"


Value = str | Text | Some | Combination | Items | Node | Blank | Annotated  # a str is an IRI
Statements = tuple[tuple[str, Value], ...]

TRUE = Text("true", datatype=v.XSD + "boolean")
_NO_CLASSES = {v.ON_PROPERTY, v.OWL + "hasValue", v.OWL + "oneOf"}
_SYMMETRIC = {v.EQUIVALENT_CLASS, v.DISJOINT_WITH, v.INVERSE_OF}


class Axiom(NamedTuple):
    """One statement, with the annotations on it."""

    subject: Value
    predicate: str
    value: Value
    annotations: Statements = ()

    @property
    def statement(self) -> tuple[Value, str, Value]:
        return self.subject, self.predicate, self.value


@dataclass(frozen=True)
class Delta:
    """What some changes do to a file: the removals come first."""

    added: tuple[Axiom, ...] = ()
    removed: tuple[Axiom, ...] = ()
    is_exact: bool = False  # as an update spelt it out, with no declarations that came or went along

    def __bool__(self) -> bool:
        return bool(self.added or self.removed)

    @property
    def inverse(self) -> "Delta":
        return Delta(self.removed, self.added, self.is_exact)

    @property
    def iris(self) -> list[str]:
        """Those that its axioms are about or refer to."""
        return list(dict.fromkeys(iris_in(*(part for a in self.added + self.removed for part in (a.subject, a.value)))))

    def renamed(self, names: Mapping[str, str]) -> "Delta":
        if not names:
            return self
        added, removed = (tuple(renaming(axiom, names) for axiom in side) for side in (self.added, self.removed))
        return Delta(added, removed, self.is_exact)

    @classmethod
    def combine(cls, steps: Iterable["Delta"]) -> "Delta":
        added: dict[Axiom, None] = {}
        removed: dict[Axiom, None] = {}
        for step in steps:
            for axioms, done, undone in ((step.removed, removed, added), (step.added, added, removed)):
                for axiom in axioms:
                    if axiom in undone:
                        del undone[axiom]
                    else:
                        done[axiom] = None
        return cls(tuple(added), tuple(removed))

    def apply(self, axioms: Iterable[Axiom]) -> list[Axiom]:
        removed = {axiom.statement for axiom in self.removed}
        return [*((axiom for axiom in axioms if axiom.statement not in removed) if removed else axioms), *self.added]


def expression(statements: Iterable[tuple[str, Value]]) -> Value:
    """The expression that these statements define. The inverse of `statements_of`."""
    statements = sorted(statements, key=lambda statement: (statement[0] != v.TYPE, statement[0]))
    about = dict(statements)
    kind = about.pop(v.TYPE, v.CLASS)
    if len(about) == sum(predicate != v.TYPE for predicate, _ in statements):
        relation = about.get(v.ON_PROPERTY)
        if about.keys() == {v.ON_PROPERTY, v.SOME_VALUES} and isinstance(relation, str):
            return Some(relation, about[v.SOME_VALUES])
        for operator in (v.INTERSECTION_OF, v.UNION_OF):
            if len(about) == 1 and kind == v.CLASS and isinstance(members := about.get(operator), Items):
                return Combination(operator, members.items)
    return Node(tuple(statements))


def statements_of(value: Some | Combination | Node) -> Statements:
    if isinstance(value, Some):
        return (v.TYPE, v.RESTRICTION), (v.ON_PROPERTY, value.property), (v.SOME_VALUES, value.filler)
    if isinstance(value, Combination):
        return (v.TYPE, v.CLASS), (value.operator, Items(value.members))
    return value.statements


def unwrapped(value: Value) -> tuple[Value, Statements]:
    """An annotation's value, and the annotations on it."""
    return (value.value, value.annotations) if isinstance(value, Annotated) else (value, ())


def text_or_iri(value: Value) -> str:
    return value.value if isinstance(value, Text) else value if isinstance(value, str) else ""


def iris_in(*values: Value) -> Iterator[str]:
    """The IRIs that the values refer to, at any depth."""
    for value in values:
        if isinstance(value, str):
            yield value
        elif isinstance(value, Items):
            yield from iris_in(*value.items)
        elif isinstance(value, Some | Combination | Node):
            yield from iris_in(*(part for _, part in statements_of(value)))


def depth(value: Value) -> int:
    parts = (
        value.items
        if isinstance(value, Items)
        else dict(statements_of(value)).values()
        if isinstance(value, Some | Combination | Node)
        else ()
    )
    return 1 + max(map(depth, parts), default=0)


def conjuncts(value: Value) -> tuple[Value, ...]:
    return value.members if isinstance(value, Combination) and value.operator == v.INTERSECTION_OF else (value,)


def classes_in(value: Value) -> Iterator[str]:
    """The named classes of a class expression, without those that are built in."""
    if isinstance(value, str):
        yield from [value] * (bool(value) and not value.startswith(v.BUILT_IN))
    elif isinstance(value, Items):
        yield from (iri for item in value.items for iri in classes_in(item))
    elif isinstance(value, Some | Combination | Node):
        yield from (iri for key, part in statements_of(value) if key not in _NO_CLASSES for iri in classes_in(part))


def anchor(axiom: Axiom) -> str:
    """What to look it up by: its subject or, if that is an expression, the first entity in it."""
    return next((iri for iri in iris_in(axiom.subject) if not iri.startswith(v.BUILT_IN)), str(axiom.subject))


def renaming(axiom: Axiom, names: Mapping[str, str]) -> Axiom:
    """With other IRIs in place of some, at any depth."""

    def renamed(value: Value) -> Value:
        match value:
            case str():
                return names.get(value, value)
            case Items(members):
                return Items(tuple(map(renamed, members)))
            case Combination(operator, members):
                return Combination(operator, tuple(dict.fromkeys(map(renamed, members))))
            case Some() | Node():
                return expression((key, renamed(part)) for key, part in statements_of(value))
        return value

    return axiom._replace(subject=renamed(axiom.subject), value=renamed(axiom.value))


def instances(axioms: Iterable[Axiom], *types: str) -> set[str]:
    return {a.subject for a in axioms if a.predicate == v.TYPE and a.value in types and isinstance(a.subject, str)}


def canonical(axiom: Axiom) -> object:
    """Equal for axioms that differ only in an order without meaning, or in the labels of blank nodes."""
    ends = (_canonical(axiom.subject), _canonical(axiom.value))
    return frozenset(ends) if axiom.predicate in _SYMMETRIC else ends, axiom.predicate, _unordered(axiom.annotations)


def gist(axiom: Axiom) -> object:
    """Equal for axioms that state the same, whatever their annotations."""
    return canonical(axiom._replace(annotations=()))


def _unordered(statements: Statements) -> object:
    return frozenset((key.replace("#distinctMembers", "#members"), _canonical(value)) for key, value in statements)


def _canonical(value: Value) -> object:
    match value:
        case Blank():
            return Blank
        case Items(members):
            return tuple(map(_canonical, members))
        case Combination(operator, members):
            return operator, frozenset(map(_canonical, members))
        case Some() | Node():
            return _unordered(tuple(part for part in statements_of(value) if part[0] != v.TYPE))
        case Annotated(note, annotations):
            return _canonical(note), _unordered(annotations)
    return value
