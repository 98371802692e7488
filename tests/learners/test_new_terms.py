"""What `learn` makes of the terms that documents introduce."""

import json
import shutil
from pathlib import Path

import pytest
import spacy

from kg import Workspace
from kg.documents.document import Document
from kg.model.change import Kind
from kg.model.concept import IS_A, Edge
from kg.model.proposal import Finding
from learners.learning import learn, least_confidence
from tests.claims import concept
from tests.support import require

GLACIERS = """# Glaciers

A **glacier** is a mass of ice that moves under its own weight. Glaciers cover a tenth of the land. A glacier grows in
winter. A **valley glacier** is a glacier that flows between mountain walls. Valley glaciers are long. A **moraine** is
a ridge of rock that a glacier has left. Moraines mark old glaciers. A **terminal moraine**, also called an end
moraine, is a moraine that marks the farthest advance of the ice. Terminal moraines often dam lakes.
Last year a large crowd came. The large crowd left.

A **surge** is a sudden advance of the ice. A **cirque** is a hollow that ice has carved. A **tarn cirque** is a cirque
that holds a lake. A **corrie** is a small, steep cirque in a mountain side. **Hanging ice** refers to the ice that
clings to a cliff. The **bergschrund**, also called the rimaye, is a crack at the head of a glacier.
"""


def learn_from(workspace, *texts, citation=None):
    documents = [Document(f"more {number}.txt", text, citation or "") for number, text in enumerate(texts)]
    learn(workspace, workspace.library.add_documents(documents).digests)
    return {proposal.claim.text: proposal for proposal in workspace.queue.find() if proposal.claim.text}


def test_a_defined_term_comes_with_its_draft_and_goes_under_its_genus(example):
    text = "A duduk is a woodwind instrument that has a wide double reed. The duduk comes from Armenia."
    shown = learn_from(example, text, citation="PMID:123456")["duduk"].as_json()
    assert shown["definition"] == "A woodwind instrument that has a wide double reed."
    assert shown["references"] == ["PMID:123456"]
    woodwind = example.show("woodwind instrument").iri
    assert shown["object"] == woodwind or example.queue.is_entailed(Edge(shown["object"], IS_A, woodwind))


@pytest.mark.parametrize("layout", ["{}: {}\n\n", "- **{}** – {}\n", "{}\n\n{}\n\n"])
def test_each_entry_of_a_glossary_becomes_a_defined_concept(example, layout, tmp_path):
    entries = {
        "Rebec": "A bowed string instrument with a pear-shaped body.",
        "Crumhorn": "A woodwind instrument that has a capped reed and a curved end.",
        "Talking drum": "A drum whose pitch the player changes by squeezing its cords.",
    }
    (tmp_path / "glossary.md").write_text(
        "# Glossary\n\n" + "".join(layout.format(*entry) for entry in entries.items())
    )
    learn(example, example.library.add([tmp_path / "glossary.md"]).digests)
    found = {one.claim.text: one.as_json()["definition"] for one in example.queue.find()}
    assert {term: found.get(term.lower()) for term in entries} == entries


def test_a_term_comes_before_the_descriptions_around_it(example):
    text = (
        "We bought several excellent splash cymbals. The splash cymbal is thin. A typical violin is heard. "
        "The cymbal problem remains. They sell large and small gongs."
    )
    found = learn_from(example, text, f"Again. {text}")
    for description in found.keys() & {"excellent splash cymbal", "typical violin", "cymbal problem", "small gong"}:
        assert found[description].confidence < found["splash cymbal"].confidence
    assert example.concepts.sentence(found["splash cymbal"].claim) == "“splash cymbal” is a kind of “cymbal”"


def test_a_listed_definition_places_a_term_whose_name_says_nothing(example, cli):
    Path("terms.csv").write_text("Term,Definition,PMID\nqwzx,A drum that is played with brushes.,123456\n")
    cli("learn", "--terms", "terms.csv", "-w", example.path)
    [proposal] = [one for one in example.queue.find() if one.claim.text == "qwzx"]
    assert example.concepts.sentence(proposal.claim) == "“qwzx” is a kind of “drum”"
    assert proposal.as_json()["references"] == ["PMID:123456"]


def test_a_list_defines_a_known_concept_only_if_that_has_no_definition(example, cli):
    example.editing.make(example.editing.change("add-concept", text="nose flute", object="flute"), "tester")
    Path("terms.csv").write_text("Term,Definition\nNose flute,A flute for the nose.\nviolin,A fiddle.\n")
    result = cli("learn", "--terms", "terms.csv", "-w", example.path)
    assert [one.claim.text for one in example.queue.find(kind=Kind.DEFINITION)] == ["A flute for the nose."]
    assert "“violin”" in result.stderr


def test_a_plain_statement_of_an_edge_is_likely_and_its_denial_is_none(example):
    learn_from(example, "The plectrum is part of the harpsichord. The tuba is never made of maple.")
    found = {example.concepts.sentence(one.claim): one.confidence for one in example.queue.find()}
    assert found["“plectrum” is part of “harpsichord”"] > 0.5
    assert "“tuba” made of “maple”" not in found


def test_from_nothing_the_documents_give_a_hierarchy_that_can_be_accepted(cli, demo_folder):
    require(spacy.util.is_package("en_core_web_sm"), "spaCy's English pipeline")
    Path("glaciers.md").write_text(GLACIERS)
    cli("init", "ice.ttl", "--iri", "https://example.org/ice")
    shutil.copy(*demo_folder.glob("derived/**/statements-*"), Workspace("workspace").cache)  # it knows no ontology
    cli("learn", "glaciers.md")
    found = {one["text"]: one for one in json.loads(cli("proposals", "--json").stdout)}
    assert (found["glacier"]["object"], found["glacier"]["parent_proposal"]) == (None, None)
    assert found["glacier"]["definition"] == "A mass of ice that moves under its own weight."
    assert found["valley glacier"]["parent_proposal"] == found["glacier"]["id"]
    assert found["terminal moraine"]["synonyms"] == ["end moraine"]
    assert "end moraine" not in found
    assert found["corrie"]["parent_proposal"] == found["cirque"]["id"]
    assert found["hanging ice"]["definition"] == "The ice that clings to a cliff."
    assert (found["bergschrund"]["synonyms"], "rimaye" in found) == (["rimaye"], False)
    assert found.get("large crowd", {"confidence": 0})["confidence"] < found["surge"]["confidence"]

    cli("accept", str(found["terminal moraine"]["id"]))
    workspace = Workspace("workspace")
    assert workspace.show("terminal moraine").parents == [workspace.show("moraine").iri]


@pytest.mark.parametrize(
    ("confident", "documents", "kept"), [(0, 1, 100), (40, 1, 100), (300, 1, 300), (3000, 1, 1000), (3000, 2000, 2000)]
)
def test_a_long_queue_loses_its_tail_and_a_short_one_is_filled_up(confident, documents, kept):
    confidences = [*(0.9 - n / 10_000 for n in range(confident)), *(0.12 - n / 10_000 for n in range(500))]
    findings = [Finding(concept("Dog"), confidence, "test") for confidence in confidences]
    least = least_confidence(findings, documents)
    assert sum(confidence >= least for confidence in confidences) == kept
