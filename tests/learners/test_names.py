import pytest

from kg.model.concept import Name
from learners.names import contradicts
from learners.ontology import OntologyView


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("non-pitched drum", "pitched drum", True),
        ("nonpitched drum", "pitched drum", True),
        ("unpitched drum", "pitched drum", True),
        ("left pedal", "right pedal", True),
        ("hypertension", "hypotension", True),
        ("large non-pitched drum", "non-pitched drum", False),
        ("left-to-right sweep", "right sweep", False),
        ("bass drum", "drum", False),
    ],
)
def test_opposites_are_told_apart(one, other, expected):
    assert contradicts(one, other) == contradicts(other, one) == expected


def test_a_british_spelling_names_the_same_concept():
    names = [Name(text, text, "en", "label") for text in ("tone color", "synthesizer", "anemia", "fiber", "fir")]
    ontology = OntologyView.normalised(names, [], {})
    found = [ontology.concept_spelt(text) for text in ("Tone colours", "synthesiser", "anaemia", "fibre", "fire")]
    assert found == ["tone color", "synthesizer", "anemia", "fiber", None]
