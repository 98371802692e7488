import pytest

from learners.pipeline import Pipeline

THESAURUS = "@prefix : <https://example.org/t/> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n"


def style_of(load, labels, definition):
    rows = (
        f':c{number} a skos:Concept ; skos:prefLabel "{label}"@en ; skos:definition "{definition}"@en .'
        for number, label in enumerate(labels)
    )
    return Pipeline.of(load(THESAURUS + "\n".join(rows))).context().style


@pytest.mark.parametrize(
    ("spell", "expected"),
    [(str.lower, "ice cap of DNA"), (str.capitalize, "Ice cap of DNA"), (str.title, "Ice Cap of DNA")],
)
def test_a_label_follows_the_case_of_the_others(load, spell, expected):
    labels = [spell(f"{kind} glacier") for kind in ("valley", "rock", "tidal", "cold", "hanging", "polar")]
    assert style_of(load, labels, "Ice.").name("ice cap of DNA") == expected


@pytest.mark.parametrize(
    ("model", "expected"),
    [("A mass of ice.", "A ridge of sand."), ("Mass of ice.", "Ridge of sand."), ("a mass of ice", "a ridge of sand")],
)
def test_a_draft_follows_the_form_of_the_definitions(load, model, expected):
    assert style_of(load, [f"glacier {n}" for n in range(6)], model).definition("a ridge of sand") == expected
