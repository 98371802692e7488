"""Random formulas over a few names, within OWL 2 EL or beyond it."""

from kg.reasoning.dl.hermit import functional

NAMESPACE = "https://example.org/random/"
THING, NOTHING = ("http://www.w3.org/2002/07/owl#" + name for name in ("Thing", "Nothing"))
CLASSES = [NAMESPACE + letter for letter in "ABCDEFGHIJKL"]
PART_OF, *_ = ROLES = [NAMESPACE + name for name in ("partOf", "r", "s", "t")]
SIMPLE = NAMESPACE + "simple"  # OWL 2 DL counts only properties that no chain leads to
AGE, XSD = NAMESPACE + "age", "http://www.w3.org/2001/XMLSchema#"
INDIVIDUALS = [NAMESPACE + name for name in ("x", "y", "z")]
SOME = "ObjectSomeValuesFrom"


def expression(rng, beyond=False, depth=2):
    def inner():
        return expression(rng, beyond, depth - 1)

    if depth == 0 or rng.random() < 0.45:
        return rng.choices([*CLASSES, THING], [1] * len(CLASSES) + [0.15])[0]
    role = rng.choice([*ROLES, SIMPLE] if beyond else ROLES)
    makers = [lambda: (SOME, role, inner()), lambda: ("ObjectIntersectionOf", *distinct(inner, rng.choice([2, 2, 3])))]
    if beyond and rng.random() < 0.6:
        makers = [
            lambda: ("ObjectAllValuesFrom", role, inner()),
            lambda: ("ObjectAllValuesFrom", ("ObjectInverseOf", role), inner()),
            lambda: ("ObjectHasSelf", SIMPLE),
            lambda: (rng.choice(["DataSomeValuesFrom", "DataAllValuesFrom"]), AGE, XSD + rng.choice(["string", "int"])),
            lambda: ("ObjectUnionOf", *distinct(inner, 2)),
            lambda: ("ObjectComplementOf", inner()),
            lambda: (f"Object{rng.choice(['Min', 'Max', 'Exact'])}Cardinality", rng.randrange(3), SIMPLE, inner()),
            lambda: (*rng.choice([("ObjectHasValue", role), ("ObjectOneOf",)]), rng.choice(INDIVIDUALS)),
        ]
    return rng.choice(makers)()


def distinct(make, count):
    found = {}
    while len(found) < count:
        found[make()] = None
    return found


def formula(rng, beyond=False):
    """Properties only ever imply earlier ones, which keeps their chains regular."""
    one, other = sorted(rng.sample(CLASSES, 2), reverse=True)
    high, low = sorted(rng.sample(ROLES, 2))
    source, target = rng.sample(INDIVIDUALS, 2)
    weighted = [
        (8, ("SubClassOf", one, other)),
        (7, ("SubClassOf", one, (SOME, rng.choice(ROLES), rng.choice(CLASSES)))),
        (4, ("SubClassOf", one, expression(rng, beyond))),
        (3, ("SubClassOf", *distinct(lambda: expression(rng, beyond), 2))),
        (3, ("EquivalentClasses", one, ("ObjectIntersectionOf", other, (SOME, low, expression(rng, beyond, 1))))),
        (1.5, ("DisjointClasses", *rng.sample(CLASSES, rng.choice([2, 2, 3, 5])))),
        (1, ("SubObjectPropertyOf", low, high)),
        (1, ("TransitiveObjectProperty", high)),
        (
            1,
            ("SubObjectPropertyOf", ("ObjectPropertyChain", *rng.choice([(low, high), (high, low), (low,) * 3])), high),
        ),
        (0.7, ("ObjectPropertyDomain", low, one)),
        (0.7, ("ObjectPropertyRange", low, one)),
        (0.7, ("ClassAssertion", expression(rng, beyond), source)),
        (0.7, ("ObjectPropertyAssertion", low, source, target)),
        (0.3, (rng.choice(["SameIndividual", "DifferentIndividuals"]), source, target)),
        (beyond, (rng.choice(["Functional", "InverseFunctional", "Symmetric"]) + "ObjectProperty", SIMPLE)),
        (beyond, (rng.choice(["Reflexive", "Irreflexive", "Asymmetric"]) + "ObjectProperty", SIMPLE)),
        (beyond, ("SubObjectPropertyOf", rng.choice([SIMPLE, ("ObjectInverseOf", SIMPLE)]), high)),
        (beyond, rng.choice([("DataPropertyDomain", AGE, one), ("DataPropertyRange", AGE, XSD + "string")])),
        (beyond / 2, ("DataPropertyAssertion", AGE, source, ("Literal", "7", "", XSD + "int"))),
        (beyond / 2, ("HasKey", one, ("",), ("", AGE))),
        (beyond / 2, ("NegativeObjectPropertyAssertion", low, source, target)),
        (beyond / 2, ("DisjointUnion", *rng.sample(CLASSES, 3))),
    ]
    return rng.choices([made for _, made in weighted], [weight for weight, _ in weighted])[0]


def document(formulas):
    declared = [("Class", CLASSES), ("ObjectProperty", [*ROLES, SIMPLE]), ("DataProperty", [AGE])]
    lines = [f"Declaration({kind}(<{iri}>))" for kind, iris in declared for iri in iris]
    return "\n".join([f"Ontology(<{NAMESPACE}>", *lines, *map(functional, formulas), ")"])
