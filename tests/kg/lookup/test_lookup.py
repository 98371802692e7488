import pytest

from kg import InputError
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


def test_a_name_resolves_when_it_is_unambiguous(load):
    concepts = load(ZOO + MORE).concepts
    assert {concepts.resolve(name) for name in ("dog", ":Dog", EX + "Dog")} == {EX + "Dog"}
    with pytest.raises(InputError, match="names 2 concepts"):
        concepts.resolve("hound")
    with pytest.raises(InputError, match="Did you mean “mammal”"):
        concepts.resolve("mamal")
