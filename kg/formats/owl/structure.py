"""OWL 2's constructs, each with its shape in RDF. Reading and writing both follow these tables."""

from typing import NamedTuple

from kg.model import vocabulary as v
from kg.model.axioms import Blank, Text


class Form(NamedTuple):
    """A construct with its arguments. One without a name is a group of HasKey."""

    name: str
    arguments: tuple["Argument", ...]


Argument = Form | str | Text | Blank | int  # a str is an IRI

# In a signature, each letter is an argument: one of these entities, or
# L a literal, N a number, X any IRI or literal, T the constant true, F facets, V an argument of a rule's atom.
# A "*" makes a list of all that are left.
ENTITIES = {
    "C": ("Class", v.CLASS),
    "O": ("ObjectProperty", v.OBJECT_PROPERTY),
    "D": ("DataProperty", v.DATA_PROPERTY),
    "I": ("NamedIndividual", v.INDIVIDUAL),
    "A": ("AnnotationProperty", v.ANNOTATION_PROPERTY),
    "R": ("Datatype", v.DATATYPE),
}
ENTITY_TYPES = dict(ENTITIES.values())


class Shape(NamedTuple):
    """A construct that is a blank node of this type, with a predicate for each argument."""

    name: str
    type: str | None
    slots: tuple[tuple[str, str], ...]


def _shape(name: str, kind: str | None, namespace: str = v.OWL, **slots: str) -> Shape:
    return Shape(name, kind, tuple((namespace + predicate, letters) for predicate, letters in slots.items()))


def _restrictions(family: str, relation: str, filler: str, value: str, on: str) -> list[Shape]:
    shapes = [
        _shape(f"{family}SomeValuesFrom", v.RESTRICTION, onProperty=relation, someValuesFrom=filler),
        _shape(f"{family}AllValuesFrom", v.RESTRICTION, onProperty=relation, allValuesFrom=filler),
        _shape(f"{family}HasValue", v.RESTRICTION, onProperty=relation, hasValue=value),
    ]
    for bound, plain, qualified in (
        ("Min", "minCardinality", "minQualifiedCardinality"),
        ("Max", "maxCardinality", "maxQualifiedCardinality"),
        ("Exact", "cardinality", "qualifiedCardinality"),
    ):
        for slots in ({plain: "N", "onProperty": relation}, {qualified: "N", "onProperty": relation, on: filler}):
            shapes.append(_shape(f"{family}{bound}Cardinality", v.RESTRICTION, **slots))
    return shapes


def _atom(name: str, kind: str, **slots: str) -> Shape:
    return _shape(f"{name}Atom", f"{v.SWRL}{kind}Atom", v.SWRL, **slots)


EXPRESSIONS = [
    _shape("ObjectInverseOf", None, inverseOf="O"),
    _shape("ObjectIntersectionOf", v.CLASS, intersectionOf="C*"),
    _shape("ObjectUnionOf", v.CLASS, unionOf="C*"),
    _shape("ObjectComplementOf", v.CLASS, complementOf="C"),
    _shape("ObjectOneOf", v.CLASS, oneOf="I*"),
    _shape("ObjectHasSelf", v.RESTRICTION, onProperty="O", hasSelf="T"),
    *_restrictions("Object", "O", "C", "I", "onClass"),
    *_restrictions("Data", "D", "R", "L", "onDataRange"),
    _shape("DataIntersectionOf", v.DATATYPE, intersectionOf="R*"),
    _shape("DataUnionOf", v.DATATYPE, unionOf="R*"),
    _shape("DataComplementOf", v.DATATYPE, datatypeComplementOf="R"),
    _shape("DataOneOf", v.DATATYPE, oneOf="L*"),
    _shape("DatatypeRestriction", v.DATATYPE, onDatatype="R", withRestrictions="F*"),
    _atom("Class", "Class", classPredicate="C", argument1="V"),
    _atom("DataRange", "DataRange", dataRange="R", argument1="V"),
    _atom("ObjectProperty", "IndividualProperty", propertyPredicate="O", argument1="V", argument2="V"),
    _atom("DataProperty", "DatavaluedProperty", propertyPredicate="D", argument1="V", argument2="V"),
    _atom("BuiltIn", "Builtin", builtin="X", arguments="V*"),
    _atom("SameIndividual", "SameIndividual", argument1="V", argument2="V"),
    _atom("DifferentIndividuals", "DifferentIndividuals", argument1="V", argument2="V"),
]
# Axioms that are a blank node. The first four are written as one triple when they have two members.
NODE_AXIOMS = [
    _shape("DisjointClasses", v.ALL_DISJOINT, members="C*"),
    _shape("DisjointObjectProperties", v.OWL + "AllDisjointProperties", members="O*"),
    _shape("DisjointDataProperties", v.OWL + "AllDisjointProperties", members="D*"),
    _shape("DifferentIndividuals", v.OWL + "AllDifferent", members="I*"),
    *(
        _shape(name, v.OWL + "NegativePropertyAssertion", assertionProperty=relation, sourceIndividual="I", **target)
        for name, relation, target in (
            ("NegativeObjectPropertyAssertion", "O", {"targetIndividual": "I"}),
            ("NegativeDataPropertyAssertion", "D", {"targetValue": "L"}),
        )
    ),
    _shape("DLSafeRule", v.SWRL + "Imp", v.SWRL, body="Body", head="Head"),
]
# Axioms that are one triple: its predicate, and what its subject and object are. Where several share a predicate,
# the first is the choice for a subject that is not declared.
TRIPLE_AXIOMS = {
    "SubClassOf": (v.SUBCLASS_OF, "C", "C"),
    "EquivalentClasses": (v.EQUIVALENT_CLASS, "C", "C"),
    "DatatypeDefinition": (v.EQUIVALENT_CLASS, "R", "R"),
    "DisjointClasses": (v.DISJOINT_WITH, "C", "C"),
    "DisjointUnion": (v.OWL + "disjointUnionOf", "C", "C*"),
    "SubAnnotationPropertyOf": (v.SUBPROPERTY_OF, "A", "A"),
    "SubObjectPropertyOf": (v.SUBPROPERTY_OF, "O", "O"),
    "SubDataPropertyOf": (v.SUBPROPERTY_OF, "D", "D"),
    "EquivalentObjectProperties": (v.OWL + "equivalentProperty", "O", "O"),
    "EquivalentDataProperties": (v.OWL + "equivalentProperty", "D", "D"),
    "DisjointObjectProperties": (v.OWL + "propertyDisjointWith", "O", "O"),
    "DisjointDataProperties": (v.OWL + "propertyDisjointWith", "D", "D"),
    "InverseObjectProperties": (v.INVERSE_OF, "O", "O"),
    "AnnotationPropertyDomain": (v.DOMAIN, "A", "X"),
    "ObjectPropertyDomain": (v.DOMAIN, "O", "C"),
    "DataPropertyDomain": (v.DOMAIN, "D", "C"),
    "AnnotationPropertyRange": (v.RANGE, "A", "X"),
    "ObjectPropertyRange": (v.RANGE, "O", "C"),
    "DataPropertyRange": (v.RANGE, "D", "R"),
    "SameIndividual": (v.OWL + "sameAs", "I", "I"),
    "DifferentIndividuals": (v.OWL + "differentFrom", "I", "I"),
}
CHAINED = {"EquivalentClasses", "EquivalentObjectProperties", "EquivalentDataProperties", "SameIndividual"}
CHARACTERISTICS = {
    **{
        f"{name}ObjectProperty": (f"{v.OWL}{name}Property", "O")
        for name in "Functional InverseFunctional Reflexive Irreflexive Symmetric Asymmetric Transitive".split()
    },
    "FunctionalDataProperty": (v.OWL + "FunctionalProperty", "D"),
}
# What the property, the subject and the object are.
ASSERTIONS = {"AnnotationAssertion": "AXX", "ObjectPropertyAssertion": "OII", "DataPropertyAssertion": "DIL"}
HAS_KEY = v.OWL + "hasKey"
VARIABLE = v.SWRL + "Variable"
