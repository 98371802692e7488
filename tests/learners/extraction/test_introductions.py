import pytest
import spacy

from learners.extraction.introductions import Cue
from learners.extraction.parsing import Parse, parse_texts
from tests.support import require


def introductions(text):
    require(spacy.util.is_package("en_core_web_sm"), "spaCy's English pipeline")
    [parse] = map(Parse.from_json, parse_texts([text], "en_core_web_sm"))
    return [one for sentence in parse.sentences for one in sentence.introductions]


def introduced(text):
    """Each term's drafts and other names."""
    found = {}
    for one in introductions(text):
        found.setdefault(text[one.start : one.end].lower(), set()).update(filter(None, (one.definition, one.alias)))
    return found


@pytest.mark.parametrize(
    ("text", "term", "said"),
    [
        ("A kettle hole is a pond that melting ice has left.", "kettle hole", "a pond that melting ice has left"),
        ("A ridge of sand and gravel is called an esker.", "esker", "a ridge of sand and gravel"),
        ("Ablation refers to the loss of ice from a glacier.", "ablation", "the loss of ice from a glacier"),
        ("The drumlin, a hill that ice has shaped, lies here.", "drumlin", "a hill that ice has shaped"),
        ("Moraine: a mass of rock that a glacier has carried.", "moraine", "a mass of rock that a glacier has carried"),
        (
            "Cirque\n\nA hollow that lies at the head of a valley.",
            "cirque",
            "a hollow that lies at the head of a valley",
        ),
        ("The cirque, also called the corrie, holds a lake.", "corrie", "cirque"),
    ],
)
def test_each_way_of_introducing_a_term_gives_its_definition_or_other_name(text, term, said):
    assert said in {one.lower() for one in introduced(text)[term]}


@pytest.mark.parametrize(
    "text",
    [
        "The glacier moved two metres last year.",
        "The report called for a new survey.",
        "We saw a moraine, an esker, and a drumlin.",
    ],
)
def test_a_plain_sentence_or_a_list_defines_nothing(text):
    assert not any(introduced(text).values())


ENTRIES = {"Calving": "loss of ice into water", "Firn": "Old, dense snow.", "Hanging valley": "a valley above another"}


@pytest.mark.parametrize("layout", ["{}: {}\n", "{} – {}\n\n", "{}\n\n{}\n\n", "- {}: {}\n"])
def test_a_glossary_defines_each_of_its_terms_however_they_are_tagged(layout):
    text = "Glossary\n\n" + "".join(layout.format(*entry) for entry in ENTRIES.items())
    assert {text[one.start : one.end] for one in introductions(text) if one.cue == Cue.STIPULATED} == set(ENTRIES)


def test_a_structured_abstract_is_no_glossary():
    text = (
        "Ice is melting fast. We ask how fast. Nobody has measured it.\n\nDesign: A survey of ten glaciers.\n\n"
        "Setting: The valleys of one range.\n\nOutcome: The loss of ice in a year.\n\nThey all shrank."
    )
    assert Cue.STIPULATED not in {one.cue for one in introductions(text)}
