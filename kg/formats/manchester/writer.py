"""Class expressions and axioms as text, in pieces that a page can link."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from kg.formats.spelling import Spelling
from kg.model import vocabulary as v
from kg.model.axioms import Annotated, Axiom, Blank, Combination, Items, Node, Some, Text, Value, statements_of
from kg.model.outline import disjoint_classes

KEYWORDS = frozenset("and or not that some only value min max exactly self inverse".split())
QUANTIFIERS = {"some": v.SOME_VALUES, "only": v.OWL + "allValuesFrom", "value": v.OWL + "hasValue"}
# Without a filler, and with one.
CARDINALITIES = {
    "min": (v.OWL + "minCardinality", v.OWL + "minQualifiedCardinality"),
    "max": (v.OWL + "maxCardinality", v.OWL + "maxQualifiedCardinality"),
    "exactly": (v.OWL + "cardinality", v.OWL + "qualifiedCardinality"),
}
FACETS = {">=": "minInclusive", ">": "minExclusive", "<=": "maxInclusive", "<": "maxExclusive"}
FRAMES = {
    v.SUBCLASS_OF: "SubClassOf",
    v.EQUIVALENT_CLASS: "EquivalentTo",
    v.DISJOINT_WITH: "DisjointWith",
    v.OWL + "disjointUnionOf": "DisjointUnionOf",
    v.OWL + "hasKey": "HasKey",
    v.TYPE: "Types",
    v.DOMAIN: "Domain",
    v.RANGE: "Range",
    v.SUBPROPERTY_OF: "SubPropertyOf",
    v.OWL + "equivalentProperty": "EquivalentTo",
    v.INVERSE_OF: "InverseOf",
    v.PROPERTY_CHAIN: "SubPropertyChain",
}
_NUMBERS = {v.XSD + "integer": "[+-]?[0-9]+", v.XSD + "decimal": r"[+-]?[0-9]+\.[0-9]+"}
_SIGNS = {v.XSD + name: sign for sign, name in FACETS.items()}


class Piece(NamedTuple):
    """A word of an expression."""

    text: str
    iri: str = ""  # of the entity that it names

    @property
    def is_keyword(self) -> bool:
        return not self.iri and self.text.strip().lower() in KEYWORDS


def quoted(label: str) -> str:
    label = " ".join(label.split())
    is_plain = re.fullmatch(r"[^\W\d][\w-]*", label) and label.lower() not in KEYWORDS
    return label if is_plain else "'" + re.sub(r"[\\']", r"\\\g<0>", label) + "'"


def joined(pieces: Iterable[Piece]) -> str:
    return "".join(piece.text for piece in pieces)


class ManchesterWriter:
    """Writes with the names that it is given."""

    def __init__(self, name: Callable[[str], str], spelling: Spelling | None = None) -> None:
        """With a `spelling`, it is for a file."""
        self._name, self._spelling = name, spelling

    def text(self, expression: Value) -> str:
        return joined(self.pieces(expression))

    def axiom(self, axiom: Axiom, about: str) -> tuple[str, list[Piece]]:
        """Its keyword in the frame of that class, and what follows. A general axiom has no keyword, and is whole."""
        if about in (members := disjoint_classes(axiom)):
            return "DisjointWith", list(self._listed([one for one in members if one != about], ", "))
        if axiom.predicate == v.PROPERTY_CHAIN and isinstance(axiom.value, Items):
            return FRAMES[axiom.predicate], list(self._listed(axiom.value.items, " o "))
        if axiom.subject == about:
            return FRAMES[axiom.predicate], list(self.pieces(axiom.value))
        return "", [*self.pieces(axiom.subject), Piece(f" {FRAMES[axiom.predicate]} "), *self.pieces(axiom.value)]

    def pieces(self, value: Value) -> Iterator[Piece]:
        match value:
            case str():
                yield Piece(self._name(value), value)
            case Text():
                text, language, datatype = self._spelling.text(value) if self._spelling else value
                is_number = datatype in _NUMBERS and (not self._spelling or re.fullmatch(_NUMBERS[datatype], text))
                mark = f"@{language}" if language else datatype and f"^^{self._name(datatype)}"
                yield Piece(text if is_number else '"' + re.sub(r'[\\"]', r"\\\g<0>", text) + f'"{mark}')
            case Combination(operator, members):
                genus_first = sorted(members, key=lambda member: not isinstance(member, str))
                yield from self._listed(genus_first, " and " if operator == v.INTERSECTION_OF else " or ")
            case Items(members):
                yield from self._listed(members, ", ")
            case Some() | Node():
                yield from self._node(dict(statements_of(value)))
            case Annotated(inner):
                yield from self.pieces(inner)
            case Blank(label):
                yield Piece("_:" + self._spelling.blank_node(label).removeprefix("_:") if self._spelling else "[]")

    def _listed(self, members: Iterable[Value], separator: str) -> Iterator[Piece]:
        for number, member in enumerate(members):
            yield from [Piece(separator)] * bool(number)
            # In a file, the OWL API takes what follows "exactly 1" for its class.
            is_open = isinstance(member, Combination) or (self._spelling and isinstance(member, Node))
            yield from self._bracketed(member) if is_open else self.pieces(member)

    def _bracketed(self, value: Value) -> Iterator[Piece]:
        is_atomic = not isinstance(value, Some | Combination | Node) or (
            isinstance(value, Node) and not (value.get(v.ON_PROPERTY)) and not value.get(v.OWL + "complementOf")
        )
        yield from self.pieces(value) if is_atomic else (Piece("("), *self.pieces(value), Piece(")"))

    def _node(self, about: dict[str, Value]) -> Iterator[Piece]:
        def get(*names: str) -> Value:
            return next((about[v.OWL + name] for name in names if v.OWL + name in about), "")

        if relation := get("onProperty"):
            yield from self.pieces(relation)
            yield from [Piece(" Self")] * bool(get("hasSelf"))
            for word, filler in ((word, about[key]) for word, key in QUANTIFIERS.items() if key in about):
                yield from (Piece(f" {word} "), *self._bracketed(filler))
            for word, number in ((word, about[k]) for word, keys in CARDINALITIES.items() for k in keys if k in about):
                yield from (Piece(f" {word} "), Piece(getattr(number, "value", "")))
                yield from (Piece(" "), *self._bracketed(kind)) if (kind := get("onClass", "onDataRange")) else ()
        elif excluded := get("complementOf", "datatypeComplementOf"):
            yield from (Piece("not "), *self._bracketed(excluded))
        elif inverted := get("inverseOf"):
            yield from (Piece("inverse "), Piece("("), *self.pieces(inverted), Piece(")"))
        elif members := get("oneOf"):
            yield from (Piece("{"), *self.pieces(members), Piece("}"))
        elif isinstance(facets := get("withRestrictions"), Items):
            limits = (one for facet in facets.items if isinstance(facet, Node) for one in facet.statements)
            listing = ", ".join(f"{_SIGNS.get(key) or v.local_name(key)} {self.text(limit)}" for key, limit in limits)
            yield from (*self.pieces(get("onDatatype")), Piece(f"[{listing}]"))
        elif isinstance(parts := get("intersectionOf", "unionOf"), Items):  # of datatypes
            yield from (Piece("("), *self._listed(parts.items, " or " if get("unionOf") else " and "), Piece(")"))
        else:
            yield Piece("[]")
