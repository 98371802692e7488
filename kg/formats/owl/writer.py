"""From axioms to OWL 2's constructs, in the order in which the OWL API writes them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress

from kg.formats.owl import structure as owl
from kg.formats.owl.reader import ConstructReader, LocatedAxiom
from kg.formats.owl.structure import Argument, Form, Shape
from kg.formats.rdf.layout import namespace_of
from kg.formats.spelling import UNIFORM, Spelling
from kg.formats.text import TextEdit, cut
from kg.model import vocabulary as v
from kg.model.axioms import (
    Annotated,
    Axiom,
    Blank,
    Combination,
    Items,
    Node,
    Some,
    Statements,
    Text,
    Value,
    statements_of,
    unwrapped,
)
from kg.model.outline import ontology_iri

_LETTERS: dict[Value, str] = {
    **{kind: letter for letter, (_, kind) in owl.ENTITIES.items()},
    **{kind: letter for kind, letter in owl.CHARACTERISTICS.values() if kind != v.OWL + "FunctionalProperty"},
    v.RDFS + "Class": "C",
    owl.VARIABLE: "V",
}
_BUILT_IN_LETTERS = {
    **{f"{v.OWL}{end}{family}Property": family[0] for end in ("top", "bottom") for family in ("Object", "Data")},
    **dict.fromkeys((v.RDFS + "Literal", v.RDF + "PlainLiteral", v.RDF + "XMLLiteral", v.OWL + "real"), "R"),
}
_ORDER = {
    name: rank
    for rank, name in enumerate(
        [
            *("Import", "Annotation", "Declaration", "AnnotationAssertion", *owl.ENTITY_TYPES),
            *("EquivalentClasses", "SubClassOf", "DisjointClasses", "DisjointUnion", "ClassAssertion"),
            *("SameIndividual", "DifferentIndividuals", "ObjectPropertyAssertion", "DataPropertyAssertion"),
            *("EquivalentObjectProperties", "SubObjectPropertyOf", "InverseObjectProperties", *owl.CHARACTERISTICS),
            *("ObjectIntersectionOf", "ObjectUnionOf", "ObjectComplementOf", "ObjectOneOf", "ObjectSomeValuesFrom"),
        ]
    )
}
_ANNOTATING = {
    v.OWL + name for name in ("deprecated", "versionInfo", "priorVersion", "backwardCompatibleWith", "incompatibleWith")
}


def without_annotations(form: Form) -> list[Argument]:
    return [part for part in form.arguments if not (isinstance(part, Form) and part.name == "Annotation")]


def iri_of(argument: Argument) -> str | None:
    """The IRI of an entity, whether or not it is marked with its kind."""
    if isinstance(argument, Form) and argument.name in owl.ENTITY_TYPES:
        argument = argument.arguments[0]
    return argument if isinstance(argument, str) else None


def subject_of(form: Form) -> str | None:
    """The entity under which the axiom is listed."""
    arguments = without_annotations(form)
    second = form.name.endswith("Assertion") and len(arguments) > 1
    return iri_of(arguments[second]) if arguments and form.name not in ("Declaration", "Import", "Annotation") else None


def order(argument: Argument) -> tuple[object, ...]:
    if iri := iri_of(argument):
        return 0, namespace_of(iri), iri
    if isinstance(argument, Form):
        parts = without_annotations(argument)
        kind = _ORDER[parts[0].name] if argument.name == "Declaration" and isinstance(parts[0], Form) else 0
        return 1, _ORDER.get(argument.name, len(_ORDER)), argument.name, kind, list(map(order, parts))
    if isinstance(argument, Text):
        return 2, argument.datatype or (v.RDF + "langString" if argument.language else v.XSD + "string"), argument.value
    return 3, str(argument)


class ConstructWriter:
    """Maps axioms to OWL 2 constructs, by the declared kinds of their entities."""

    def __init__(self, context: Sequence[Axiom], spelling: Spelling = UNIFORM) -> None:
        """`context` has the declarations that tell what kind of property each one is."""
        self._spelling = spelling
        self._letters: dict[Value, set[str]] = defaultdict(set)
        for axiom in context:
            if axiom.predicate == v.TYPE and isinstance(axiom.subject, str) and axiom.value in _LETTERS:
                self._letters[axiom.subject].add(_LETTERS[axiom.value])

    def ontology(self, axioms: Sequence[Axiom]) -> tuple[list[str], list[Form]]:
        """The IRIs of the ontology and its version, and its content. An axiom that OWL cannot state is left out."""
        typed = [a for a in axioms if a.value == v.ONTOLOGY and a.predicate == v.TYPE]
        iri = ontology_iri([*typed, *(a for a in axioms if a.predicate.startswith(v.OWL))])
        own = iri or next((axiom.subject for axiom in typed), None)
        iris, forms = [iri] if iri else [], []
        for axiom in axioms:
            with suppress(ValueError):
                if axiom.subject != own:
                    forms.append(self._axiom(axiom))
                elif axiom.predicate == v.VERSION_IRI and isinstance(axiom.value, str) and len(iris) == 1:
                    iris.append(axiom.value)
                elif axiom.predicate == v.IMPORTS and isinstance(axiom.value, str):
                    forms.append(Form("Import", (axiom.value,)))
                elif axiom.predicate != v.TYPE:
                    forms += self._annotations(((axiom.predicate, Annotated(axiom.value, axiom.annotations)),))
        return iris, sorted(dict.fromkeys(forms), key=order)

    def forms(self, axioms: Iterable[Axiom]) -> tuple[list[Form], list[Axiom]]:
        """The axioms as constructs, and those that OWL cannot state."""
        forms, inexpressible = [], []
        for axiom in axioms:
            try:
                forms.append(self._axiom(axiom))
            except ValueError:
                inexpressible.append(axiom)
        return sorted(forms, key=order), inexpressible

    def kind_of(self, iri: str) -> str | None:
        return next((name for letter, (name, _) in owl.ENTITIES.items() if letter in self._letters.get(iri, ())), None)

    def _axiom(self, axiom: Axiom) -> Form:
        name, arguments = self._construct(*axiom.statement)
        return Form(name, (*self._annotations(axiom.annotations), *arguments))

    def _annotations(self, notes: Statements) -> list[Form]:
        forms = []
        for predicate, note in notes:
            value, inner = unwrapped(note)
            parts = (*self._annotations(inner), self._argument(predicate, "A"), self._argument(value, "X"))
            forms.append(Form("Annotation", parts))
        return sorted(forms, key=order)

    def _construct(self, subject: Value, predicate: str, value: Value) -> tuple[str, list[Argument]]:
        if predicate == v.TYPE:
            return self._typing(subject, value)
        if predicate == v.PROPERTY_CHAIN:
            chain = Form("ObjectPropertyChain", tuple(self._slot(value, "O*")))
            return "SubObjectPropertyOf", [chain, self._argument(subject, "O")]
        if predicate == owl.HAS_KEY and isinstance(value, Items):
            keys = [(key, "D" if self._is(key, "D") else "O") for key in value.items]
            groups = (Form("", tuple(self._argument(*key) for key in keys if key[1] == letter)) for letter in "OD")
            return "HasKey", [self._argument(subject, "C"), *groups]
        if options := [(name, *rest) for name, (used, *rest) in owl.TRIPLE_AXIOMS.items() if used == predicate]:
            name, left, right = max(options, key=lambda o: self._is(subject, o[1]) * 2 + self._is(value, o[2]))
            return name, [self._argument(subject, left), *self._slot(value, right)]
        if predicate.startswith(v.OWL) and predicate not in _ANNOTATING:
            raise ValueError(predicate)
        logical = "DataPropertyAssertion" if isinstance(value, Text) else "ObjectPropertyAssertion"
        name = logical if self._is(predicate, logical[0]) else "AnnotationAssertion"
        return name, list(map(self._argument, (predicate, subject, value), owl.ASSERTIONS[name]))

    def _typing(self, subject: Value, kind: Value) -> tuple[str, list[Argument]]:
        if options := [(name, letter) for name, (used, letter) in owl.CHARACTERISTICS.items() if used == kind]:
            name, letter = max(options, key=lambda option: self._is(subject, option[1]))
            return name, [self._argument(subject, letter)]
        if isinstance(subject, str) and _LETTERS.get(kind) in owl.ENTITIES:
            return "Declaration", [self._argument(subject, _LETTERS[kind])]
        if isinstance(subject, Node):
            return self._node(((v.TYPE, kind), *subject.statements), owl.NODE_AXIOMS)
        if isinstance(kind, str) and kind.startswith((*v.BUILT_IN, v.SWRL)) and kind not in (v.THING, v.NOTHING):
            raise ValueError(kind)
        return "ClassAssertion", [self._argument(kind, "C"), self._argument(subject, "I")]

    def _node(self, statements: Statements, shapes: list[Shape], letter: str = "") -> tuple[str, list[Argument]]:
        about = {key.replace("#distinctMembers", "#members"): part for key, part in statements}
        kind = about.pop(v.TYPE, None)
        options = [
            shape
            for shape in shapes
            if about.keys() == dict(shape.slots).keys() and (shape.type == kind or shapes is owl.EXPRESSIONS)
        ]
        if not options or len(statements) > len(about) + 1:
            raise ValueError(statements)

        def fit(shape: Shape) -> tuple[bool, bool, int]:
            slots = sum(self._is(about[predicate], letters[0]) for predicate, letters in shape.slots)
            return (shape.type == v.DATATYPE) == (letter == "R"), shape.type == kind, slots

        best = max(options, key=fit)
        return best.name, [part for predicate, letters in best.slots for part in self._slot(about[predicate], letters)]

    def _is(self, value: Value, letter: str) -> bool:
        """Whether the value is known to be of this kind."""
        if isinstance(value, Items):
            return any(self._is(member, letter) for member in value.items)
        if isinstance(value, Node):
            return letter == ("R" if value.get(v.TYPE) == v.DATATYPE else "O" if value.get(v.INVERSE_OF) else "C")
        if not isinstance(value, str):
            return letter == ("L" if isinstance(value, Text) else "I" if isinstance(value, Blank) else "C")
        built_in = "R" if value.startswith(v.XSD) else _BUILT_IN_LETTERS.get(value)
        return letter == built_in or letter in self._letters.get(value, ())

    def _slot(self, value: Value, letters: str) -> Iterator[Argument]:
        if letters.endswith("*") or letters in ("Body", "Head"):
            if not isinstance(value, Items) and value != v.NIL:
                raise ValueError(value)
            members = value.items if isinstance(value, Items) else ()
            arguments = tuple([self._argument(member, letters[0] if "*" in letters else "C") for member in members])
            yield from arguments if "*" in letters else [Form(letters, arguments)]
        elif letters != "T":
            yield self._argument(value, letters)

    def _argument(self, value: Value, letter: str) -> Argument:
        match value:
            case Text(digits) if letter == "N":
                return int(digits)
            case Text() if letter in "LXV":
                return value
            case Blank(label) if letter in "IXV":
                # Functional syntax and OWL/XML label every anonymous individual, and those labels stay.
                return Blank(self._spelling.blank_node(label)) if label.startswith("_:") else value
            case str() if letter == "V":
                return Form("Variable" if self._is(value, "V") else "NamedIndividual", (value,))
            case str() if letter == "X" or letter in owl.ENTITIES:
                return value if letter == "X" else Form(owl.ENTITIES[letter][0], (value,))
            case Node(((facet, Text() as limit),)) if letter == "F":
                return Form("FacetRestriction", (facet, limit))
            case Some() | Combination() | Node() if letter in "COR":
                name, arguments = self._node(statements_of(value), owl.EXPRESSIONS, letter)
                return Form(name, tuple(arguments))
        raise ValueError(value)


def removals(
    text: str,
    entries: Iterable[LocatedAxiom],
    removed: Sequence[Axiom],
    writer: ConstructWriter,
    render: Callable[[Form], str],
) -> Iterator[tuple[LocatedAxiom, TextEdit]]:
    """An equivalence among three classes is two axioms, and may lose one."""
    statements, reader = {axiom.statement for axiom in removed}, ConstructReader()
    for entry in entries if removed else ():
        axioms = reader.axioms(entry)
        rest = [axiom for axiom in axioms if axiom.statement not in statements]
        if axioms and not rest:
            yield entry, cut(text, entry.start, entry.end)
        elif len(rest) < len(axioms):
            yield entry, TextEdit(entry.start, entry.end, "\n".join(map(render, writer.forms(rest)[0])).strip())
