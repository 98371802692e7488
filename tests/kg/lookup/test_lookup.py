import pytest

from kg import InputError
from kg.documents.document import Document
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
        ("mammla", "", ["mammal"]),
        ("ammal", "", ["mammal"]),
        ("seld dog", "", ["sled dog"]),
        ("sleddog", "", ["sled dog"]),
        ("dog fish", "", ["dogfish"]),
        (":Tree", "", ["tree"]),
        ("Tier", "de", ["animal"]),
        ("Tier", "en", []),
        ("beast", "", []),
        ('" OR * NEAR(', "", []),
    ],
)
def test_search_finds(load, text, language, labels):
    assert [match.label for match in load(ZOO + MORE).lookup(text, language)] == labels


def test_a_prefix_is_found_among_many_shorter_names_with_the_word(load):
    many = "".join(f':C{n} a owl:Class ; rdfs:label "{n} dog" .' for n in range(300))
    workspace = load(ZOO + many + ':D a owl:Class ; rdfs:label "dog of the mountains" .')
    assert [match.label for match in workspace.lookup("dog", limit=3)] == ["dog", "dog of the mountains", "0 dog"]


def test_mentions_follow_the_documents(zoo):
    def mentions():
        return [(one.document, one.quote, one.marks) for one in zoo.mentions.of(zoo.concepts.names_of(EX + "Dog"))]

    assert mentions() == []
    zoo.library.add_documents([Document("a", "Dogma is old. Two dogs bark. A dog too."), Document("b", "Dogged work.")])
    assert mentions() == [("a", "Two dogs bark.", ((4, 8),))]
    zoo.library.add_documents([Document("c", "x " * 400 + "Hound")])
    assert [mention[0] for mention in mentions()] == ["a", "c"]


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
