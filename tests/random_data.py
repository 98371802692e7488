"""Random ontologies with data, within what the reasoned view is complete for."""

from kg.formats.rdf.triples import n_triples
from kg.model.axioms import Text
from kg.model.vocabulary import TYPE
from tests.random_logic import AGE, CLASSES, NAMESPACE, ROLES, SOME, XSD, formula

NAMES = [NAMESPACE + name for name in "xyzuvw"]
# They have inverses, so no axiom may give them an unnamed successor.
PLAIN = LINK, BACK, NEAR, FAR = [NAMESPACE + name for name in ("link", "back", "near", "far")]


def ontology(rng, size=14):
    """Only the last property of a chain has a range, if any has, as OWL 2 EL asks."""
    formulas = [formula(rng) for _ in range(size)]
    has_chains = rng.random() < 0.7
    left_out = ("SameIndividual", "DifferentIndividuals", "ObjectPropertyRange" if has_chains else "")
    formulas = [one for one in formulas if one[0] not in left_out and (has_chains or "Chain" not in str(one))]
    optional = [
        ("InverseObjectProperties", LINK, BACK),
        ("TransitiveObjectProperty", LINK),
        ("SymmetricObjectProperty", NEAR),
        ("TransitiveObjectProperty", NEAR),
        ("SubObjectPropertyOf", ("ObjectPropertyChain", NEAR, ("ObjectInverseOf", LINK), NEAR), FAR),
        ("SubObjectPropertyOf", BACK, FAR),
        ("DataPropertyDomain", AGE, rng.choice(CLASSES)),
        *(("ObjectPropertyDomain", role, rng.choice(CLASSES)) for role in rng.sample(PLAIN, 1)),
        *(("ObjectPropertyRange", role, rng.choice(CLASSES)) for role in rng.sample(PLAIN, 1)),
        *(("SubClassOf", (SOME, role, rng.choice(CLASSES)), rng.choice(CLASSES)) for role in PLAIN),
    ]
    declared = [("Declaration", ("ObjectProperty", role)) for role in PLAIN]
    return declared, formulas + [one for one in optional if rng.random() < 0.6]


def triple(rng):
    subject, kind = rng.choice(NAMES), rng.random()
    if kind < 0.3:
        return subject, TYPE, rng.choice(CLASSES)
    if kind < 0.35:
        return subject, AGE, Text("7", "", XSD + "integer")
    return subject, rng.choice([*ROLES, *PLAIN]), rng.choice(NAMES)


def as_text(triples):
    return "".join(n_triples(triples))
