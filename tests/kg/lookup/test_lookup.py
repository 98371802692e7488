import pytest

from kg import InputError
from kg.lookup.recogniser import Recogniser
from kg.lookup.words import stem
from kg.model.concept import Name
from tests.support import EX
from tests.zoo import ZOO

MORE = """
:Sled a owl:Class ; rdfs:label "sled dog"@en .
:Dogfish a owl:Class ; rdfs:label "dogfish"@en .
:Cad a owl:Class ; rdfs:label "scoundrel"@en ; skos:altLabel "dog"@en, "hound"@en, "Bösewicht"@de .
"""


def test_search_ranks_label_synonym_prefix_and_words(load):
    assert [match.label for match in load(ZOO + MORE).lookup("DOG")] == ["dog", "scoundrel", "dogfish", "sled dog"]


@pytest.mark.parametrize(
    ("text", "language", "labels"),
    [
        ("dog sled", "", ["sled dog"]),
        ("bosewicht", "", ["scoundrel"]),
        ("mamal", "", ["mammal"]),
        (":Tree", "", ["tree"]),
        ("Tier", "de", ["animal"]),
        ("Tier", "en", []),
        ("beast", "", []),
        ('" OR * NEAR(', "", []),
    ],
)
def test_search_finds(load, text, language, labels):
    assert [match.label for match in load(ZOO + MORE).lookup(text, language)] == labels


def test_a_name_resolves_when_it_is_unambiguous(load):
    concepts = load(ZOO + MORE).concepts
    assert {concepts.resolve(name) for name in ("dog", ":Dog", EX + "Dog")} == {EX + "Dog"}
    with pytest.raises(InputError, match="names 2 concepts"):
        concepts.resolve("hound")
    with pytest.raises(InputError, match="Did you mean “mammal”"):
        concepts.resolve("mamal")


def recognised(text):
    names = ["dog", "sled dog", "All", "AS", "organ (music)", "Pan's pipe"]
    mentions = list(Recogniser(Name(name, name, "en", "label") for name in names).find(text))
    assert all(text[mention.start : mention.end] == mention.text for mention in mentions)
    return [mention.iri for mention in mentions]


def test_the_recogniser_takes_the_longest_name_through_inflection():
    assert recognised("Sled-dogs, organs and Pan’s pipes") == ["sled dog", "organ (music)", "Pan's pipe"]
    assert recognised("A sled. Dogs pull the sled, dogs rest.") == ["dog", "dog"]


def test_the_recogniser_takes_no_common_word_for_a_name():
    assert recognised("All of them, as AS shows, are organic") == ["AS"]


def test_plurals_share_a_stem_with_their_singular():
    pairs = "body/bodies box/boxes leaf/leaves valve/valves virus/viruses cause/causes stenosis/stenoses tooth/teeth"
    pairs += (
        " larva/larvae glass/glasses headache/headaches piano/pianos dose/doses oboe/oboes groove/grooves half/halves"
    )
    assert [pair for pair in pairs.split() if len(set(map(stem, pair.split("/")))) > 1] == []
