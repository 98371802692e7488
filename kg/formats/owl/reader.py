"""From OWL 2's constructs to axioms."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from kg.errors import ContentError
from kg.formats.owl import structure as owl
from kg.formats.owl.structure import Argument, Form, Shape
from kg.formats.parsed import Parsed
from kg.formats.repairs import Repairs
from kg.model import vocabulary as v
from kg.model.axioms import TRUE, Annotated, Axiom, Blank, Items, Node, Statements, Text, Value, expression, unwrapped

_ANONYMOUS = Blank("ontology")


class LocatedAxiom(NamedTuple):
    """An axiom, import or annotation of the ontology, and where it stands."""

    form: Form
    line: int
    start: int = 0
    end: int = 0


def literal(text: str, language: str, datatype: str, repairs: Repairs) -> Text:
    if datatype == v.RDF + "PlainLiteral" and not language and "@" in text and not text.endswith(" "):
        text, _, language = text.rpartition("@")
    unwritten = language or datatype in (v.XSD + "string", v.RDF + "PlainLiteral", v.RDF + "langString")
    return Text(text, repairs.language(language), "" if unwritten else datatype)


def read_entries(
    iris: Sequence[str], entries: Iterable[LocatedAxiom], prefixes: dict[str, str], repairs: Repairs
) -> Parsed:
    """`iris` are those of the ontology and its version, if it has them."""
    reader = ConstructReader(iris[0] if iris else _ANONYMOUS)
    axioms = [Axiom(reader.ontology, v.TYPE, v.ONTOLOGY)]
    axioms += [Axiom(reader.ontology, v.VERSION_IRI, version) for version in iris[1:]]
    axioms += [axiom for entry in entries for axiom in reader.axioms(entry)]
    declared = {axiom.statement for axiom in axioms if axiom.predicate == v.TYPE}
    # These syntaxes tell an entity's kind by its place. RDF needs it declared.
    assumed = [Axiom(iri, v.TYPE, kind) for iri, kind in reader.used if (iri, v.TYPE, kind) not in declared]
    axioms += assumed
    return Parsed(list(dict.fromkeys(axioms)), prefixes, repairs.warnings, spellings=repairs.spellings, assumed=assumed)


class ConstructReader:
    """Maps OWL 2 constructs to axioms, and collects the entities that they use."""

    def __init__(self, ontology: Value = _ANONYMOUS) -> None:
        self.ontology = ontology
        self.used: dict[tuple[str, str], None] = {}

    def axioms(self, entry: LocatedAxiom) -> list[Axiom]:
        name, arguments = entry.form
        try:
            if name == "Annotation":
                predicate, value = self._annotation(entry.form)
                return [Axiom(self.ontology, predicate, *unwrapped(value))]
            notes, rest = self._split(arguments)
            return [Axiom(*statement, notes) for statement in self._statements(name, rest)]
        except ValueError as error:
            problem = f"this {name[:60]} is no OWL 2 axiom, or has the wrong arguments."
            raise ContentError(problem, entry.line) from error

    def _split(self, arguments: Sequence[Argument]) -> tuple[Statements, list[Argument]]:
        notes = [part for part in arguments if isinstance(part, Form) and part.name == "Annotation"]
        return tuple(map(self._annotation, notes)), list(arguments[len(notes) :])

    def _annotation(self, form: Form) -> tuple[str, Value]:
        notes, (predicate, argument) = self._split(form.arguments)
        value = self._value(argument, "X")
        return self._iri(predicate, "A"), Annotated(value, notes) if notes else value

    def _statements(self, name: str, arguments: list[Argument]) -> Iterator[tuple[Value, str, Value]]:
        match name, arguments:
            case "Import", [str(iri)]:
                yield self.ontology, v.IMPORTS, iri
            case "Declaration", [Form(kind, (str(iri),))] if kind in owl.ENTITY_TYPES:
                yield iri, v.TYPE, owl.ENTITY_TYPES[kind]
            case "ClassAssertion", [kind, individual]:
                yield self._value(individual, "I"), v.TYPE, self._value(kind, "C")
            case "SubObjectPropertyOf", [Form("ObjectPropertyChain", links), above]:
                yield self._value(above, "O"), v.PROPERTY_CHAIN, self._list(links, "O")
            case "HasKey", [kind, Form("", relations), Form("", attributes)]:
                keys = self._list(relations, "O").items + self._list(attributes, "D").items
                yield self._value(kind, "C"), owl.HAS_KEY, Items(keys)
            case "HasKey", [kind, *properties]:
                yield self._value(kind, "C"), owl.HAS_KEY, self._list(properties, "O")
            case "ObjectPropertyAssertion", [Form("ObjectInverseOf", (relation,)), subject, target]:
                yield from self._statements(name, [relation, target, subject])
            case _, [relation, subject, target] if name in owl.ASSERTIONS and not isinstance(subject, Text):
                letters = owl.ASSERTIONS[name]
                yield self._value(subject, letters[1]), self._iri(relation, letters[0]), self._value(target, letters[2])
            case _, [relation] if name in owl.CHARACTERISTICS:
                characteristic, letter = owl.CHARACTERISTICS[name]
                yield self._value(relation, letter), v.TYPE, characteristic
            case "DisjointUnion", [whole, *members]:
                yield self._value(whole, "C"), owl.TRIPLE_AXIOMS[name][0], self._list(members, "C")
            case _ if name in owl.CHAINED or (name in owl.TRIPLE_AXIOMS and len(arguments) == 2):
                predicate, left, right = owl.TRIPLE_AXIOMS[name]
                yield from ((self._value(a, left), predicate, self._value(b, right)) for a, b in pairwise(arguments))
            case _:
                shape, statements = self._fill(Form(name, tuple(arguments)), owl.NODE_AXIOMS)
                yield expression(statements), v.TYPE, str(shape.type)

    def _fill(self, form: Form, shapes: list[Shape]) -> tuple[Shape, list[tuple[str, Value]]]:
        for shape in (shape for shape in shapes if shape.name == form.name):
            rest = list(form.arguments)
            statements: list[tuple[str, Value]] = []
            for predicate, letters in shape.slots:
                if letters == "T":
                    statements.append((predicate, TRUE))
                elif letters.endswith("*"):
                    statements.append((predicate, self._list(rest, letters[0])))
                    rest = []
                elif rest:
                    statements.append((predicate, self._value(rest.pop(0), letters)))
            if not rest and len(statements) == len(shape.slots):
                return shape, statements
        raise ValueError(form.name)

    def _list(self, arguments: Sequence[Argument], letter: str) -> Items:
        if letter != "F":
            return Items(tuple([self._value(argument, letter) for argument in arguments]))
        flat = [part for item in arguments for part in (item.arguments if isinstance(item, Form) else [item])]
        pairs = zip(flat[::2], flat[1::2], strict=True)
        return Items(tuple(Node(((self._iri(facet, "X"), self._value(limit, "L")),)) for facet, limit in pairs))

    def _iri(self, argument: Argument, letter: str) -> str:
        if not isinstance(value := self._value(argument, letter), str):
            raise ValueError(argument)
        return value

    def _value(self, argument: Argument, letter: str) -> Value:
        match argument:
            case int() if letter == "N":
                return Text(str(argument), datatype=v.XSD + "nonNegativeInteger")
            case Text() if letter in "LXV":
                return argument
            case Blank() if letter in "IXV":
                return argument
            case str() if letter in "COIDARXV":
                return self._use(argument, owl.ENTITIES[letter][1]) if letter in owl.ENTITIES else argument
            case Form(kind, (str(iri),)) if kind in owl.ENTITY_TYPES or kind == "Variable":
                return self._use(iri, owl.ENTITY_TYPES.get(kind, owl.VARIABLE))
            case Form(kind, atoms) if kind == letter:
                return self._list(atoms, "C")
            case Form() if letter in "COR":
                shape, statements = self._fill(argument, owl.EXPRESSIONS)
                return expression([(v.TYPE, shape.type), *statements] if shape.type else statements)
        raise ValueError(argument)

    def _use(self, iri: str, kind: str) -> str:
        if not iri.startswith(v.BUILT_IN):
            self.used[iri, kind] = None
        return iri
