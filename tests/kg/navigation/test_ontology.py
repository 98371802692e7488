import pytest

from kg import InputError, NotFoundError, Workspace, batch
from tests.support import EX, OBO, accept, edit
from tests.zoo import THESAURUS, ZOO, ZOO_OBO

SKOS = "http://www.w3.org/2004/02/skos/core#"
MORE = """
:partOf a owl:TransitiveProperty .
:Claw rdfs:subClassOf [ a owl:Restriction ; owl:onProperty :partOf ; owl:someValuesFrom :Paw ] .
:Dog rdfs:label "Hund"@de, "cão"@pt, "cachorro"@pt-BR ; skos:altLabel "Köter"@de, "pooch" ;
    rdfs:comment "Ein zahmer Wolf."@de .
:Goat a owl:Class ; rdfs:label "goat"@en ; skos:related :Dog ;
    rdfs:subClassOf :Mammal, [ a owl:Restriction ; owl:onProperty :eats ; owl:someValuesFrom :Tree ] .
:Grazer a owl:Class ; rdfs:label "grazer"@en ; owl:equivalentClass :Herbivore,
    [ owl:intersectionOf ( :Animal [ a owl:Restriction ; owl:onProperty :eats ; owl:someValuesFrom :Plant ] ) ] .
:Herbivore a owl:Class ; rdfs:label "herbivore"@en .
:Triffid a owl:Class ; rdfs:label "triffid"@en ; rdfs:subClassOf :Animal, :Plant .
:Beast rdfs:subClassOf :Animal ; skos:related :Dog, :Sponge .
:Plant rdfs:subClassOf <https://other.example/Organism> .
"""
PARTITIVE = (
    ":c05 a skos:Concept ; skos:prefLabel 'Paws'@en ; <http://purl.org/iso25964/skos-thes#broaderPartitive> :c02 ."
)


@pytest.fixture(scope="module")
def ontology(tmp_path_factory):
    folder = tmp_path_factory.mktemp("zoo")
    (folder / "zoo.ttl").write_text(ZOO + MORE, "utf-8")
    Workspace.import_file(folder / "zoo.ttl", folder / "workspace")
    return Workspace(folder / "workspace").ontology


def labels(page):
    return [term.label for term in page]


def story(route):
    return [edge.sentence.replace("“", "").replace("”", "") + "*" * edge.inferred for edge in route.edges]


@pytest.mark.parametrize(
    ("call", "name", "options", "expected"),
    [
        ("ancestors", "goat", "", "animal grazer herbivore mammal"),
        ("ancestors", "goat", "direct", "grazer herbivore mammal"),
        ("ancestors", "goat", "asserted", "animal mammal"),
        ("ancestors", "goat", "direct asserted", "mammal"),
        ("ancestors", "tree", "", "plant https://other.example/Organism"),
        ("ancestors", "triffid", "", ""),
        ("descendants", "animal", "", "dog goat grazer herbivore mammal"),
        ("descendants", "animal", "direct", "grazer herbivore mammal"),
        ("descendants", "animal", "asserted", "dog goat grazer mammal triffid"),
        ("descendants", "animal", "direct asserted", "grazer mammal triffid"),
        ("descendants", "grazer", "", "goat herbivore"),
        ("wholes", "claw", "", "animal mammal paw"),
        ("wholes", "claw", "direct", "paw"),
        ("wholes", "claw", "asserted", "mammal paw"),
        ("parts", "animal", "", "claw paw"),
        ("parts", "animal", "asserted", ""),
        ("parts", "mammal", "direct", "paw"),
    ],
)
def test_relatives_are_what_follows_without_the_retired_and_the_unsatisfiable(ontology, call, name, options, expected):
    assert labels(getattr(ontology, call)(name, **dict.fromkeys(options.split(), True))) == expected.split()


def test_every_dialect_answers_for_the_latest_revision_whoever_made_it(load):
    obo = load(ZOO_OBO, "zoo.obo")
    assert labels(obo.ontology.parts("animal")) == []
    accept(Workspace(obo.path), ("paw", "part-of", "dog"))
    assert (labels(parts := obo.ontology.parts("ZOO:0001")), parts.revision) == (["paw"], 2)
    assert (parts.items[0].iri, parts.items[0].curie) == (OBO + "ZOO_0003", "ZOO:0003")
    edit(obo, "retire", "paw")
    assert labels(obo.ontology.parts("animal")) == []

    skos = load(THESAURUS + PARTITIVE)
    accept(skos, ("Cats", "is-a", "Animals"))
    assert labels(skos.ontology.descendants("Animals")) == ["Cats", "Dogs"]
    assert labels(skos.ontology.wholes("Paws")) == ["Animals", "Dogs"]
    assert story(skos.ontology.path("Dogs", "Kennels")) == [
        "Dogs is narrower than Animals",
        "Kennels is related to Animals",
    ]


def test_pages_make_up_the_list(ontology):
    pages = [ontology.descendants("animal", limit=2, offset=offset) for offset in (0, 2, 4, 6)]
    assert [term for page in pages for term in page] == ontology.descendants("animal").items
    assert [(len(page), page.total) for page in pages] == [(2, 5), (2, 5), (1, 5), (0, 5)]
    with pytest.raises(InputError, match="negative"):
        ontology.descendants("animal", offset=-1)


def test_a_language_chooses_names_labels_and_the_definition(ontology):
    german, english = ontology.concept("dog", "de-AT"), ontology.concept("Hund", "en")
    assert (german.label, german.definition, german.synonyms) == ("Hund", "Ein zahmer Wolf.", ["Köter"])
    assert [tuple(name.values()) for name in english.names] == [
        ("dog", "en", "label"),
        ("hound", "en", "exact"),
        ("pooch", "en", "exact"),
    ]
    assert [ontology.concept("dog", tag).label for tag in ("pt", "pt-BR", "ja")] == ["cão", "cachorro", "dog"]
    assert (ontology.concept("dog", "ja").names, len(ontology.concept("dog").names)) == ([], 7)
    assert labels(ontology.ancestors("dog", language="de")) == ["Tier", "mammal", "pet"]


def test_associations_go_out_or_come_in(ontology):
    def said(name, *relation, **options):
        return [edge.sentence for edge in ontology.associations(name, *relation, **options)]

    assert said("goat") == ["“goat” eats “tree”", "“goat” is related to “dog”"]
    assert said("goat", "eats") == said("tree", incoming=True) == ["“goat” eats “tree”"]
    assert (said("dog", language="de"), said("tree")) == (["“Hund” is related to “goat”"], [])
    with pytest.raises(InputError, match="no association"):
        said("dog", "is a")


def test_mappings_are_seen_from_the_concept(load, ontology):
    matches = ":c02 skos:closeMatch <https://other.example/1> . <https://other.example/2> skos:broadMatch :c02 ."
    assert load(THESAURUS + matches).show("Dogs").mappings == [
        {"relation": SKOS + "closeMatch", "target": "https://other.example/1"},
        {"relation": SKOS + "narrowMatch", "target": "https://other.example/2"},
    ]
    assert [mapping["target"] for mapping in load(ZOO_OBO, "zoo.obo").show("dog").mappings] == ["WIKI:Dog"]
    assert ontology.concept("grazer").mappings == []


def test_a_path_reads_from_one_concept_to_the_other(ontology):
    down = ["mammal is a kind of animal", "paw is part of mammal", "claw is part of paw"]
    assert (story(ontology.path("animal", "claw")), story(ontology.path("claw", "animal"))) == (down, down[::-1])
    assert story(ontology.path("dog", "goat")) == ["dog is a kind of mammal", "goat is a kind of mammal"]
    assert story(ontology.path("dog", "goat", any_edge=True)) == ["goat is related to dog"]
    assert story(ontology.path("goat", "grazer")) == ["goat is a kind of grazer*"]
    assert story(ontology.path("tree", "goat")) == ["goat eats tree"]
    assert [
        (route.connected, route.edges) for route in (ontology.path("dog", "dog"), ontology.path("dog", "sponge"))
    ] == [
        (True, []),
        (False, []),
    ]


def test_similarity_is_the_share_of_common_ancestors(ontology):
    def similar(one, other, **options):
        found = ontology.similarity(one, other, **options)
        return found.score, found.ancestor and found.ancestor.label

    assert similar("dog", "goat") == similar("goat", "dog") == (2 / 7, "mammal")
    assert similar("dog", "goat", asserted=True) == (2 / 5, "mammal")
    assert (similar("dog", "dog"), similar("dog", "tree")) == ((1, "dog"), (0, None))
    assert similar("herbivore", "herbivore") == (1, "herbivore")


def test_one_unknown_name_does_not_fail_a_batch(ontology):
    found, unknown = batch(ontology.ancestors, [EX + "Dog", "unicorn"], direct=True)
    assert (labels(found.value), found.error) == (["mammal", "pet"], None)
    assert (unknown.name, unknown.value, type(unknown.error)) == ("unicorn", None, NotFoundError)
    with pytest.raises(InputError, match="list of names"):
        batch(ontology.concept, "dog")
