import random

import pytest

from kg.formats.source import parse
from kg.formats.syntaxes import Syntax
from kg.model.profile import Profile
from kg.reasoning.formulas import FormulaTranslator, declarations_in
from kg.reasoning.verbaliser import Verbaliser
from tests import random_logic
from tests.support import EX

CASES = {
    "SubClassOf(:Dog ObjectMaxCardinality(2 :eats :Tree))": "“dog” eats at most 2 “tree”",
    "SubClassOf(ObjectHasSelf(:eats) owl:Nothing)": "Something that eats itself cannot exist",
    "SubClassOf(owl:Thing ObjectComplementOf(:Dog))": "Everything is not “dog”",
    'SubClassOf(:Dog DataSomeValuesFrom(:age DatatypeRestriction(xsd:int xsd:minInclusive "3"^^xsd:int)))': (
        '“dog” age (“xsd:int” ≥ "3")'
    ),
    "DisjointUnion(:Animal :Dog :Sponge)": "“animal” is exactly one of “dog” and “sponge”",
    "SubObjectPropertyOf(ObjectPropertyChain(:eats ObjectInverseOf(:partOf)) :eats)": (
        "“eats” followed by the inverse of “is part of” implies “eats”"
    ),
    "InverseFunctionalObjectProperty(:eats)": "“eats” is inverse functional",
    "NegativeObjectPropertyAssertion(:eats :rex :tom)": "It is false that “rex” eats “tom”",
    "ClassAssertion(:Dog _:x)": "An unnamed individual is an instance of “dog”",
    "HasKey(:Dog () (:age))": "“dog” is identified by “age”",
    "DLSafeRule(Body(ClassAtom(:Dog Variable(:x))) Head(ObjectPropertyAtom(:eats Variable(:x) :rex)))": (
        "If “dog” includes ?x, then ?x eats “rex”"
    ),
}


def formulas_in(text):
    axioms = parse(text.encode(), Syntax.FUNCTIONAL).axioms
    return FormulaTranslator(declarations_in(axioms), Profile())(axioms)


def test_each_kind_of_axiom_reads_as_a_sentence_and_hermit_takes_it(zoo, hermit):
    for axiom, sentence in CASES.items():
        [formula] = formulas_in(f"Prefix(:=<{EX}>) Ontology({axiom})")
        assert (Verbaliser(zoo.concepts).formula(formula), hermit.assume([formula])) == (sentence, True)


@pytest.mark.parametrize("seed", range(3))
def test_random_formulas_come_back_from_a_file_and_have_words(zoo, seed):
    rng = random.Random(seed)
    formulas = list(dict.fromkeys(random_logic.formula(rng, beyond=True) for _ in range(300)))
    assert formulas_in(random_logic.document(formulas)) == formulas
    assert not any("Object" in Verbaliser(zoo.concepts).formula(formula) for formula in formulas)


def test_a_long_disjointness_names_only_the_classes_that_matter(zoo):
    disjoint = ("DisjointClasses", *(EX + name for name in ("Dog", "Paw", "Pet", "Claw", "Tree", "Sponge")))
    text = Verbaliser(zoo.concepts).because("So", [("SubClassOf", EX + "Paw", EX + "Tree"), disjoint])
    assert text == "So:\n“paw” is a kind of “tree”.\n“paw” and “tree” are disjoint."
