import pytest
import spacy

from kg.documents.document import Document
from kg.lookup.recogniser import Recogniser
from kg.model.concept import Name
from kg.progress import SILENT
from learners.terms.abbreviations import abbreviates
from learners.terms.cues import HINTED, CueFinder
from learners.terms.sentences import load_pipeline, read_sentences
from tests.support import require

NAMES = ["dog", "mammal", "paw", "claw", "cat", "organ", "meat", "guide dog unit", "common pet"]
DEFINITIONS = {"an organ that is part of a dog": "paw"}


@pytest.fixture(scope="module")
def sentences():
    require(spacy.util.is_package("en_core_web_sm"), "spaCy's English pipeline")
    pipeline, recogniser = (load_pipeline("en", SILENT), Recogniser(Name(name, name, "en", "label") for name in NAMES))
    return lambda text: list(read_sentences([Document("d", text)], pipeline, recogniser, DEFINITIONS, SILENT))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The dog is a mammal.", ["dog is-a mammal"]),
        ("The **dog** is\na   mammal.", ["dog is-a mammal"]),
        ("We saw mammals such as dogs and cats.", ["dog is-a mammal", "cat is-a mammal"]),
        ("Dogs and other mammals sleep.", ["dog is-a mammal"]),
        ("The claw is part of the paw.", ["claw part-of paw"]),
        ("The dog, also called the hound, barks.", ["hound synonym dog"]),
        ("The guide dog unit (GDU) opened.", ["GDU synonym guide dog unit"]),
        ("The cat feeds on meat.", ["cat related-to meat"]),
        ("paw: An organ (ZOO:12) that is part of a dog.", ["paw is-a organ", "paw part-of dog"]),
        ("# Paw\n\nAn organ that is part of a cat.", ["paw is-a organ", "paw part-of cat"]),
        ("An organ that is part of a dog.", ["paw is-a organ", "paw part-of dog"]),
        ("Dogs have been associated with cats.", ["dog related-to cat"]),
        ("The dog is a common pet.", []),
        ("The dog is not a cat.", []),
        ("We asked whether the dog is a cat.", []),
        ("The paw of a dog is an organ.", []),
        ("Meat, " * 10 + "and then the dog is a mammal of the north.", []),
    ],
)
def test_wording_gives_cues(sentences, text, expected):
    cues = [
        cue for sentence in sentences(text) for cue in CueFinder(["feeds on"]).find(sentence) if cue.weight > HINTED
    ]
    assert [
        f"{cue.subject.concept or cue.subject.text} {cue.relation} {cue.object.concept}" for cue in cues
    ] == expected


def test_new_terms_lose_their_qualifiers_and_keep_their_place(sentences):
    text = "# Notes\r\n\r\nWe  bought several excellent *sled dogs* and a typical cat."
    found = [(text[p.start : p.end], p.singular, p.concept, p.head) for p in sentences(text)[-1].phrases]
    assert found == [("sled dogs", "sled dog", None, "dog"), ("cat", "", "cat", "cat")]


def test_an_abbreviation_must_fit_its_long_form():
    assert abbreviates("LFOs", "low-frequency oscillators")
    assert abbreviates("RMS", "rhabdomyosarcoma")
    assert not abbreviates("LFO", "oscillator")
    assert not abbreviates("LO", "low-frequency oscillator")
