"""Patterns are mined from the ontology, and complete a new label."""

import json
import random

import pytest

from kg.formats.manchester.reader import read_expression
from learners.learning import learn_patterns
from tests.cells import PAIRS
from tests.support import OBO, edit, sentences
from tests.zoo import THESAURUS, ZOO


def test_a_label_gets_the_logical_definition_and_the_wording_of_its_pattern(cells, cli):
    found = json.loads(cli("suggest", "fibroblast of thyroid gland", "--json").stdout)
    assert found["equivalent_to"] == "fibroblast and 'part of' some 'thyroid gland'"
    assert found["definition"] == "Any fibroblast that is part of a thyroid gland."
    assert {one["label"] for one in found["parents"][:2]} == {"fibroblast", "cell of thyroid gland"}
    assert (found["relations"], cells.revision) == ([{"relation": "part-of", "object": OBO + "CELL_0000010"}], 1)


def test_what_is_there_already_is_named_and_not_defined_again(cells):
    found = cells.suggest("Fibroblasts of lung")
    assert (found.same_as[0]["label"], found.equivalent_to) == ("fibroblast of lung", None)


@pytest.mark.parametrize("label", ["fibroblast of spleen", "quantum dot", "lung with neuron"])
def test_nothing_is_made_up(cells, label):
    assert (cells.suggest(label).equivalent_to, cells.suggest(label).definition) == (None, None)


def test_a_concept_that_was_added_since_fills_a_slot(cells):
    cells.suggest("neuron of spleen"), edit(cells, "add", "spleen", parents=["organ"])
    assert cells.suggest("neuron of spleen").equivalent_to == "neuron and 'part of' some spleen"


def test_a_word_names_the_concept_whose_stem_it_has(load):
    organs = {"spleen": "splen", "larynx": "laryng", "colon": "colon", "duodenum": "duoden", "pancreas": "pancreat"}
    terms = [f"[Term]\nid: X:{name}\nname: {name}\n" for name in (*organs, "pharynx", "excision")]
    terms += [
        f"[Term]\nid: X:{stem}1\nname: {stem}ectomy\nintersection_of: X:excision\nintersection_of: of X:{organ}\n"
        for organ, stem in organs.items()
    ]
    workspace = load("\n".join(["ontology: x\n", *terms, "[Typedef]\nid: of\nname: of\n"]), "x.obo")
    assert workspace.suggest("pharyngectomy").equivalent_to == "excision and of some pharynx"
    assert [workspace.suggest(label).equivalent_to for label in ("pharyngitis", "pharmectomy")] == [None, None]


def test_a_thesaurus_gets_parents_and_no_logic(load):
    found = load(THESAURUS).suggest("Hunting dogs")
    assert (found.parents[0]["label"], found.equivalent_to) == ("Dogs", None)


def test_a_concept_that_fits_a_pattern_gets_a_proposal(cells):
    assert ("fibroblast", "skin") not in PAIRS and learn_patterns(cells).proposals == 1
    assert sentences(cells) == ["Make “fibroblast of skin” equivalent to fibroblast and 'part of' some skin"]
    cells.decisions.accept([1], "tester")
    assert (cells.show("fibroblast of skin").equivalent_to, learn_patterns(cells).proposals) == (
        "fibroblast and 'part of' some skin",
        0,
    )


@pytest.mark.parametrize(
    ("typed", "completed"),
    [
        ("neuron and 'part of' so", "neuron and 'part of' some"),
        ("neuron and no", "neuron and not"),
        ("neuron and par", "neuron and 'part of'"),
        ("neuron and 'part of' ", "neuron and 'part of' some"),
        ("neuron and 'part of' some 'thyr", "neuron and 'part of' some 'thyroid gland'"),
    ],
)
def test_an_expression_is_completed(cells, typed, completed):
    first = cells.suggesting.options(typed)[0]
    assert typed[: first.start] + first.text == completed


def test_random_expressions_are_read_as_they_are_written(load):
    workspace = load(
        ZOO + ':Odd a owl:Class ; rdfs:label "Bach\'s (odd) \\\\ and" . :And a owl:Class ; rdfs:label "and" .'
    )
    chance, entities = random.Random(0), workspace.state.entities
    names = list(map(entities.name, workspace.concepts.own_iris()))

    def typed(depth):
        if not depth:
            return chance.choice(names)
        one, other = (f"({typed(chance.randrange(depth))})" for _ in range(2))
        restricted = (f"eats {word} {one}" for word in ("some", "only", "min 2", "exactly 1"))
        return chance.choice([f"{one} and {other}", f"{one} or {other}", f"not {one}", *restricted])

    for _ in range(200):
        expression = read_expression(typed(3), entities)
        assert read_expression(entities.manchester.text(expression), entities) == expression
