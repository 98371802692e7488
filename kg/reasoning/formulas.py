"""Logical axioms as the reasoners take them: plain tuples in the shape of the functional syntax."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from kg.formats.manchester.writer import ManchesterWriter
from kg.formats.owl import structure as owl
from kg.formats.owl.structure import Argument, Form
from kg.formats.owl.writer import ConstructWriter
from kg.formats.rdf.triples import NODE_AXIOMS
from kg.model import vocabulary as v
from kg.model.axioms import Axiom, Blank, Combination, Items, Node, Some, Text, Value, instances, iris_in, statements_of
from kg.model.concept import IS_A, PART_OF, RELATED_TO, SYNONYM, Edge
from kg.model.prefixes import Prefixes
from kg.model.profile import Dialect, Profile
from kg.model.reading import edges_stated

# ("SubClassOf", dog, ("ObjectSomeValuesFrom", part_of, pack)). An entity is its IRI, or "_:label".
Formula = tuple[Any, ...]
Expression = str | tuple[Any, ...]

SUBCLASS = "SubClassOf"
EQUIVALENT = "EquivalentClasses"
SOME = "ObjectSomeValuesFrom"
LITERAL = "Literal"  # with its text, language and datatype
UNREADABLE = "Unreadable"  # a statement in OWL's vocabulary that is no OWL 2 axiom, with its three parts
TOP_ROLE = v.OWL + "topObjectProperty"
BOTTOM_ROLE = v.OWL + "bottomObjectProperty"

_LOGICAL = {v.TYPE, v.PROPERTY_CHAIN, owl.HAS_KEY, *(predicate for predicate, _, _ in owl.TRIPLE_AXIOMS.values())}
_LOGICAL |= {key for shape in (*owl.EXPRESSIONS, *owl.NODE_AXIOMS) for key, _ in shape.slots}
_LOGICAL_TYPES = {v.THING, v.NOTHING, *NODE_AXIOMS, *(kind for kind, _ in owl.CHARACTERISTICS.values())}
_BUILT_IN_PROPERTIES = {f"{v.OWL}{end}{kind}Property" for end in ("top", "bottom") for kind in ("Object", "Data")}
_VOCABULARIES = (*v.BUILT_IN, v.SWRL)
_DATA_RANGES = (v.XSD, v.RDF, v.RDFS + "Literal")
_RDFS_AXIOMS = {
    v.SUBPROPERTY_OF: "SubObjectPropertyOf",
    v.DOMAIN: "ObjectPropertyDomain",
    v.RANGE: "ObjectPropertyRange",
}
_SPELLING = ManchesterWriter(lambda iri: Prefixes({}).shorten(iri) if iri.startswith(v.BUILT_IN) else v.local_name(iri))
_NO_CLASSES = (v.RDFS + "Resource", v.RDFS + "Class", v.CLASS)


def formula_of(edge: Edge, profile: Profile) -> Formula | None:
    """None for an edge without logic. A thesaurus is reasoned about as if its concepts were classes."""
    subject, relation, target = edge
    if relation in (RELATED_TO, SYNONYM):
        return None
    role = profile.part_of if relation == PART_OF else relation
    return SUBCLASS, subject, target if relation == IS_A else (SOME, role, target)


def edge_of(formula: Formula, profile: Profile) -> Edge | None:
    if formula[0] != SUBCLASS or not isinstance(formula[1], str):
        return None
    _, subject, above = formula
    if isinstance(above, str):
        return Edge(subject, IS_A, above)
    if above[0] == SOME and isinstance(above[1], str) and isinstance(above[2], str):
        return Edge(subject, PART_OF if above[1] == profile.part_of else above[1], above[2])
    return None


def is_about_individuals(formula: Formula) -> bool:
    """An assertion, or an axiom on properties. A class axiom is for the EL reasoner alone."""
    return any(word in formula[0] for word in ("Propert", "Assertion", "Individual"))


def parts_of(expression: Expression) -> Iterator[Any]:
    """The expression and all that it contains, but not what a literal spells."""
    yield expression
    if isinstance(expression, tuple) and expression[0] != LITERAL:
        for part in expression[1:]:
            yield from parts_of(part)


def declarations_in(axioms: Sequence[Axiom]) -> list[Axiom]:
    """What tells the kinds of entities. A restriction tells that of a property which is not declared."""
    stated = [
        a for a in axioms if a.predicate == v.TYPE and isinstance(a.value, str) and a.value.startswith(_VOCABULARIES)
    ]
    declared = instances(stated, v.OBJECT_PROPERTY, v.DATA_PROPERTY)
    used = dict(use for a in axioms if not isinstance(a.value, (str, Text)) for use in _restricted(a.value))
    return stated + [Axiom(iri, v.TYPE, kind) for iri, kind in used.items() if iri not in declared]


def _restricted(value: Value) -> Iterator[tuple[str, str]]:
    if isinstance(value, Some) and isinstance(value.filler, str):
        yield value.property, v.DATA_PROPERTY if value.filler.startswith(_DATA_RANGES) else v.OBJECT_PROPERTY
    elif isinstance(value, Combination | Items):
        for member in value.members if isinstance(value, Combination) else value.items:
            yield from _restricted(member)
    elif isinstance(value, Some | Node):
        about = dict(statements_of(value))
        if isinstance(relation := about.get(v.ON_PROPERTY), str):
            fillers = [about.get(v.OWL + key) for key in ("someValuesFrom", "allValuesFrom", "hasValue", "onDataRange")]
            yield relation, v.DATA_PROPERTY if any(map(_is_data, fillers)) else v.OBJECT_PROPERTY
        for part in about.values():
            yield from _restricted(part)


def _is_data(value: Value | None) -> bool:
    if isinstance(value, Node):
        return value.get(v.TYPE) in (v.DATATYPE, v.OWL + "DataRange")
    return isinstance(value, Text) or (isinstance(value, str) and value.startswith(_DATA_RANGES))


class FormulaTranslator:
    """Turns an ontology's logical axioms into formulas."""

    def __init__(self, declarations: Sequence[Axiom], profile: Profile) -> None:
        self._profile = profile
        self._writer = ConstructWriter(declarations)
        self._attributes = instances(declarations, v.DATA_PROPERTY)
        roles = instances(declarations, v.OBJECT_PROPERTY, *(_LOGICAL_TYPES - {v.OWL + "FunctionalProperty"}))
        self._predicates = _LOGICAL | _BUILT_IN_PROPERTIES | roles | self._attributes

    def __call__(self, axioms: Sequence[Axiom], scope: int = 0) -> list[Formula]:
        """One formula for each logical statement. `scope` keeps the blank nodes of files apart."""
        statements = dict.fromkeys(axiom[:3] for axiom in axioms if axiom.predicate in self._predicates)
        formulas = [formula for statement in statements if (formula := self._formula(statement, scope))]
        if self._profile.dialect is Dialect.SKOS:
            links = dict.fromkeys(a[:3] for a in axioms if isinstance(a.subject, str) and isinstance(a.value, str))
            edges = (edge for link in links for edge in edges_stated(*link, self._profile))  # type: ignore[arg-type]
            formulas += [formula for edge in edges if (formula := formula_of(edge, self._profile))]
        return formulas

    def of_plain_properties(self, axioms: Iterable[Axiom]) -> list[Formula]:
        """What RDFS says of properties that OWL would take for annotations, as nothing declares their kind."""
        return [
            (_RDFS_AXIOMS[predicate], subject, value)
            for subject, predicate, value, _ in axioms
            if predicate in _RDFS_AXIOMS and isinstance(subject, str) and isinstance(value, str)
            if not value.startswith(v.BUILT_IN) or value == v.LABEL
            if not self._writer.kind_of(subject) and not self._formula((subject, predicate, value), 0)
        ]

    def _formula(self, statement: tuple[Value, str, Value], scope: int) -> Formula | None:
        subject, predicate, value = statement
        if predicate == v.TYPE:
            if isinstance(value, str) and value.startswith(_VOCABULARIES) and value not in _LOGICAL_TYPES:
                return None
        elif predicate in (v.SUBCLASS_OF, v.EQUIVALENT_CLASS) and isinstance(subject, str):
            # Nearly all axioms of a large ontology are of this kind, and the general way is ten times slower.
            if value in _NO_CLASSES:
                return None
            if (plain := self._plain(value)) and (predicate == v.SUBCLASS_OF or not isinstance(plain, str)):
                return SUBCLASS if predicate == v.SUBCLASS_OF else EQUIVALENT, subject, plain
        forms, _ = self._writer.forms([Axiom(*statement)])
        if not forms:
            named = (iri for iri in iris_in(subject, value) if not iri.startswith(_VOCABULARIES))
            about = subject if isinstance(subject, str) else next(named, v.THING)
            return UNREADABLE, about, predicate, (LITERAL, _SPELLING.text(value) or "[…]", "", "")
        return None if "Annotation" in forms[0].name else _flat(forms[0], scope)

    def _plain(self, value: Value) -> Expression | None:
        """The expression, if it is made of classes, intersections and existentials alone."""
        if isinstance(value, str):
            return None if value.startswith(_DATA_RANGES) else value
        if isinstance(value, Some) and value.property not in self._attributes:
            return (SOME, value.property, filler) if (filler := self._plain(value.filler)) else None
        if isinstance(value, Combination) and value.operator == v.INTERSECTION_OF:
            members = tuple(map(self._plain, value.members))
            return _construct("ObjectIntersectionOf", members) if all(members) else None
        return None


def _construct(name: str, arguments: Sequence[Any]) -> Any:
    """RDF allows lists that are too short for the functional syntax. An axiom that then says nothing gives None."""
    match name, *arguments:
        case (
            "ObjectIntersectionOf" | "ObjectUnionOf" | "DataIntersectionOf" | "DataUnionOf" | "ObjectPropertyChain",
            one,
        ):
            return one
        case ["ObjectIntersectionOf" | "ObjectUnionOf" | "ObjectOneOf"]:
            return v.THING if name == "ObjectIntersectionOf" else v.NOTHING
        case "DisjointUnion", whole, *members if len(members) < 2:
            return EQUIVALENT, whole, members[0] if members else v.NOTHING
    return None if name.startswith(("Disjoint", "DifferentIndividuals")) and len(arguments) < 2 else (name, *arguments)


def _flat(argument: Argument, scope: int) -> Any:
    match argument:
        case Form(name, (iri,)) if name in owl.ENTITY_TYPES:
            return iri
        case Form(name, arguments):
            return _construct(name, [_flat(part, scope) for part in arguments])
        case Text():
            return LITERAL, *argument
        case Blank(label):
            return f"_:{scope}x{label.removeprefix('_:')}"
    return argument
