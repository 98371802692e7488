from pathlib import Path

import pytest

from kg.formats.source import SourceFile
from kg.reasoning.affected import affected_classes


@pytest.mark.parametrize(
    ("axioms", "expected"),
    [
        ("SubClassOf(:A :Up) DisjointClasses(:A :Other)", "A"),
        ("SubClassOf(:B :A) SubClassOf(:C ObjectAllValuesFrom(:p :B))", "ABC"),
        ("EquivalentClasses(:D ObjectIntersectionOf(:G ObjectSomeValuesFrom(:p :A))) SubClassOf(:E :G)", "AD"),
        ("EquivalentClasses(:A ObjectIntersectionOf(:G ObjectSomeValuesFrom(:p :F))) SubClassOf(:E :G)", "AEG"),
        ("EquivalentClasses(:A ObjectComplementOf(:B))", None),
        ("ObjectPropertyRange(:p :A)", None),
        ("SubClassOf(ObjectSomeValuesFrom(:p :B) :A)", None),
        ("SubClassOf(owl:Thing :A)", None),
        ("ClassAssertion(:A :i)", None),
        ("SubClassOf(:B :A) SubClassOf(:C :A) SubClassOf(:D :A)", None),
    ],
)
def test_a_change_reaches_the_classes_that_lead_to_it(axioms, expected):
    parsed = SourceFile(Path("a.ofn"), f"Prefix(:=<a:>) Ontology({axioms})".encode()).parsed
    assert affected_classes(parsed.axioms, "a:A", 3) == (expected and {f"a:{name}" for name in expected})
