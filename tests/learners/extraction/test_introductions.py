import pytest
import spacy

from learners.extraction.parsing import Parse, parse_texts
from tests.support import require


def introduced(text):
    """Each term's drafts and other names."""
    require(spacy.util.is_package("en_core_web_sm"), "spaCy's English pipeline")
    [parse] = map(Parse.from_json, parse_texts([text], "en_core_web_sm"))
    found = {}
    for one in (one for sentence in parse.sentences for one in sentence.introductions):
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
