"""Triples as plain tuples, and the triples of axioms by the OWL 2 mapping."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import count

from pyoxigraph import Literal, Quad

from kg.model import vocabulary as v
from kg.model.axioms import Annotated, Axiom, Blank, Items, Statements, Text, Value, statements_of
from kg.model.data import Term, Triple

REIFICATION = (v.OWL + "annotatedSource", v.OWL + "annotatedProperty", v.OWL + "annotatedTarget")
# These axioms are blank nodes, and carry their annotations themselves.
NODE_AXIOMS = {
    *(v.OWL + name for name in ("AllDisjointClasses", "AllDisjointProperties", "AllDifferent")),
    *(v.OWL + "NegativePropertyAssertion", v.SWRL + "Imp"),
}
_TERMS = (str, Text)
_AXIOM, _ANNOTATION = v.OWL + "Axiom", v.OWL + "Annotation"
_UNWRITTEN_DATATYPES = {v.XSD + "string", v.RDF + "langString", v.RDF + "dirLangString"}


def is_blank(term: Term) -> bool:
    return isinstance(term, str) and term.startswith("_:")


def text_of(literal: Literal) -> Text:
    datatype = literal.datatype.value
    return Text(literal.value, literal.language or "", "" if datatype in _UNWRITTEN_DATATYPES else datatype)


def triple_of(quad: Quad) -> Triple:
    subject, value = (str(node).strip("<>") for node in (quad.subject, quad.object))
    return subject, quad.predicate.value, text_of(quad.object) if isinstance(quad.object, Literal) else value


def quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n").replace("\r", "\\r") + '"'


def n_triples(triples: Iterable[Triple], graph: str = "") -> Iterator[str]:
    """Lines of N-Triples, or of N-Quads in a named graph."""
    end = " .\n" if not graph else f" {graph} .\n" if is_blank(graph) else f" <{graph}> .\n"
    for subject, predicate, value in triples:
        # Spelt out, as this runs for every triple of an import.
        start = f"{subject} <{predicate}> " if subject[0] == "_" else f"<{subject}> <{predicate}> "
        if isinstance(value, str):
            yield start + value + end if value[0] == "_" else f"{start}<{value}>{end}"
        else:
            text, language, datatype = value
            yield f"{start}{quoted(text)}{f'@{language}' if language else datatype and f'^^<{datatype}>'}{end}"


def to_triples(axioms: Iterable[Axiom], scope: str = "") -> list[Triple]:
    """Blank nodes are named after `scope`, so writing the same axioms again gives the same triples."""
    writer = _Writer(hashlib.sha256(scope.encode()).hexdigest()[:12] if scope else "")
    for axiom in axioms:
        writer.axiom(axiom)
    return list(dict.fromkeys(writer.triples))


class _Writer:
    def __init__(self, scope: str) -> None:
        self.triples: list[Triple] = []
        self._blanks = (f"_:n{scope}x{number}" for number in count())
        self._anonymous: dict[Blank, str] = {}
        # An axiom that is stated with two sets of annotations has one main triple.
        self._stated: dict[object, Triple] = {}

    def axiom(self, axiom: Axiom) -> None:
        subject, predicate, value, annotations = axiom
        if isinstance(subject, str) and isinstance(value, _TERMS):
            triple = (subject, predicate, value)
        elif not (triple := self._stated.get(axiom.statement)):  # type: ignore[assignment]
            triple = self._stated[axiom.statement] = (str(self._term(subject)), predicate, self._term(value))
        self.triples.append(triple)
        if annotations:
            on_itself = predicate == v.TYPE and value in NODE_AXIOMS
            self._describe(triple[0] if on_itself else self._reify(triple, _AXIOM), annotations)

    def _reify(self, triple: Triple, kind: str) -> str:
        node = next(self._blanks)
        source, predicate, target = REIFICATION
        self.triples += (node, v.TYPE, kind), (node, source, triple[0])
        self.triples += (node, predicate, triple[1]), (node, target, triple[2])
        return node

    def _describe(self, node: str, statements: Statements) -> str:
        for predicate, value in statements:
            triple = (node, predicate, value if isinstance(value, _TERMS) else self._term(value))
            self.triples.append(triple)
            if isinstance(value, Annotated):
                self._describe(self._reify(triple, _ANNOTATION), value.annotations)
        return node

    def _term(self, value: Value) -> Term:
        if isinstance(value, _TERMS):
            return value
        if isinstance(value, Annotated):
            return self._term(value.value)
        if isinstance(value, Blank):
            return self._anonymous.setdefault(value, next(self._blanks))
        if isinstance(value, Items):
            return self._list(value.items)
        return self._describe(next(self._blanks), statements_of(value))

    def _list(self, members: Sequence[Value]) -> str:
        rest = v.NIL
        for member in reversed(members):
            rest = self._describe(next(self._blanks), ((v.FIRST, member), (v.REST, rest)))
        return rest
