import json
import random
import re
from contextlib import suppress

import pytest

from kg import InputError, Workspace
from kg.curation.changes.additions import AddConcept, AddMapping, AddSynonym
from kg.errors import RefusedError
from kg.model.change import Change
from tests.support import EX, OBO, accept, edit, exported, real_data
from tests.zoo import PREFIXES, THESAURUS, ZOO, ZOO_OBO

MORE = """
:Sled a owl:Class ; rdfs:label "sled dog"@en ; rdfs:subClassOf :Dog .
:Dogfish a owl:Class ; rdfs:label "dogfish"@en .
:Cad a owl:Class ; rdfs:label "scoundrel"@en ; skos:altLabel "dog"@en, "hound"@en, "Bösewicht"@de-CH .
:C1 a owl:Class ; rdfs:label "C++" ; skos:altLabel "smørrebrød"@da, "Œuvre"@fr, "Straße"@de, "ΔΈΝΤΡΟΣ"@el .
:C2 a owl:Class ; rdfs:label "SeaAnemone" ; skos:notation "QL377.C7" ; skos:exactMatch <https://id.example/mesh/D12> .
:C3 a owl:Class ; rdfs:label "heart attack"@en ; skos:altLabel "急性心肌梗死"@zh-Hans, "급성심근경색"@ko, "हृदय रोग"@hi .
:C4 a owl:Class ; rdfs:label "guide dog school"@en ; skos:altLabel "ガイドドッグ訓練センター"@ja, "𠮷野家、本店"@ja .
:C5 a owl:Class ; rdfs:label "vitamin"@en ; skos:altLabel "维生素B12"@zh, "โรคหัวใจ"@th, "كِتَاب"@ar .
"""


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    (file := tmp_path_factory.mktemp("search") / "zoo.ttl").write_text(ZOO + MORE, "utf-8")
    Workspace.import_file(file, file.with_name("workspace"))
    return Workspace(file.with_name("workspace"))


def labels(workspace, text, *options, **filters):
    return [match.label for match in workspace.concepts.search(text, *options, **filters)]


def classes(**names):
    return PREFIXES + "".join(f':{name} a owl:Class ; rdfs:label "{label}" .\n' for name, label in names.items())


def test_search_ranks_label_synonym_prefix_words_and_typo(load):
    source = classes(A="haert valve", B="valve of the heart", C="heart valve disease", D="cusp", E="heart valve")
    matches = load(source + ':D skos:altLabel "Heart valve" .').concepts.search("HEART VALVE")
    assert [match.curie for match in matches] == [":E", ":D", ":C", ":B", ":A"]
    assert [match.score for match in matches] == sorted({match.score for match in matches}, reverse=True)


def test_among_equals_the_spelling_that_was_typed_comes_first(load):
    workspace = load(classes(A="sade", B="säde", C="Säde"))
    assert [labels(workspace, text)[0] for text in ("sade", "säde", "Säde")] == ["sade", "säde", "Säde"]


FOUND = {
    "sled dog": ["dog sled", "do sl", "seld dog", "sleddog", "sled dgo"],
    "mammal": ["mamal", "mammla", "ammal", "nammal", "mamaml", "mamnel"],
    "dogfish": ["dog fish"],
    "scoundrel": ["bosewicht", "BÖSEWICHT", "scoudnr"],
    "C++": ["smorrebrod", "oeuvre", "STRASSE", "δεντροσ"],
    "tree": [":Tree", ":tree", EX + "Tree", f"<{EX}Tree>", EX.upper() + "TREE", "ｔｒｅｅ", "tr\u00adee"],
    "SeaAnemone": ["seaanemone", "sea anemone", "anemone", "ql377.c7", "MESH:D12", "https://id.example/mesh/d12"],
    "heart attack": ["心肌", "梗死", "梗死 急性", "梗死心肌", "急性心机梗死", "심근", "रोग", "ह"],
    "guide dog school": ["訓練", "どっぐ", "ﾄﾞｯｸﾞ", "ドツグ", "センタ", "訓練・センター", "𠮷野家 本店"],
    "vitamin": ["生素", "维生素 b12", "ｂ１２", "หัวใจ", "كتاب"],
}


@pytest.mark.parametrize("label", FOUND)
def test_search_finds(shared, label):
    assert {text: labels(shared, text) for text in FOUND[label]} == {text: [label] for text in FOUND[label]}


@pytest.mark.parametrize("text", ["", " ", "*", '" OR * NEAR(', "@", "\0", "beast", "b13", "OTHER:D12", "トック"])
def test_search_finds_nothing(shared, text):
    assert labels(shared, text) == []


def test_a_variant_of_a_whole_name_is_exact(shared):
    variants = ("がいどどっぐ 訓練 せんた", "ｶﾞｲﾄﾞﾄﾞｯｸﾞ訓練ｾﾝﾀｰ", "𠮷野家本店")
    assert [shared.concepts.search(text)[0].score for text in variants] == [0.95] * 3


@pytest.mark.parametrize(
    ("text", "language", "found"),
    [
        ("Tier", "de", ["animal"]),
        ("Tier", "en", []),
        ("böse", "DE-at", ["scoundrel"]),
        ("梗死", "zh", ["heart attack"]),
        ("梗死", "ja", []),
        ("anemone", "en", ["SeaAnemone"]),
        ("anemone", "de", ["SeaAnemone"]),  # it has no tag
        ("Tier", "%", []),
    ],
)
def test_a_language_keeps_to_its_names(shared, text, language, found):
    assert labels(shared, text, language) == found


def test_a_branch_is_a_concept_with_its_kinds_and_parts(shared):
    assert labels(shared, "dog", branch="mammal") == ["dog", "sled dog"]
    assert labels(shared, "pa", branch=":Animal") == ["paw"]
    assert labels(shared, "mammal", branch=EX + "Mammal") == ["mammal"]
    assert labels(shared, ":Tree", branch="animal") == []
    with pytest.raises(InputError, match="No concept is called “unicorn”"):
        labels(shared, "dog", branch="unicorn")


def test_retired_concepts_come_on_request_with_their_replacement(shared, cli):
    (match,) = shared.concepts.search("beast", retired=True)
    assert (match.curie, match.retired, match.replaced_by) == (":Beast", True, EX + "Animal")
    assert labels(shared, ":Beast") == [] == labels(shared, "beast", retired=True, branch="plant")
    said = cli("lookup", "beas", "--retired", "--branch", "animal", "-w", shared.path).stdout
    assert said == ":Beast  beast  retired, replaced by animal (:Animal)\n"
    assert json.loads(cli("lookup", "beast", "--retired", "--json", "-w", shared.path).stdout) == [vars(match)]


def test_obo_identifiers(load):
    workspace = load(ZOO_OBO, "zoo.obo")
    for text in ("zoo:0002", "ZOO_0002", "obo:ZOO_0002", OBO + "ZOO_0002", "wiki:dog"):
        assert labels(workspace, text) == ["dog"], text
    assert [(match.curie, match.matched) for match in workspace.concepts.search("zoo:0009")] == [
        ("ZOO:0001", "ZOO:0009")
    ]
    assert labels(workspace, "zoo:000") == ["animal", "dog", "paw", "plant"]
    assert labels(workspace, "ZOO:0005") == []


def test_filters_and_pages_lose_nothing_among_many_better_matches(load):
    source = classes(Top="top", **{f"C{n}": f"dog {n}" for n in range(400)}, **{f"D{n}": f"{n} dog" for n in range(99)})
    source += """:X rdfs:label "dog of the mountains" ; skos:altLabel "dog aus den Bergen"@de ; rdfs:subClassOf :Top .
        :Y rdfs:label "a very old dog" ; skos:altLabel "ein sehr alter dog"@de ; rdfs:subClassOf :Top ."""
    workspace, few = load(source), ["dog of the mountains", "a very old dog"]
    tagged = load(re.sub(r'(rdfs:label "[^"]*")', r"\1@en", source), "tagged.ttl")
    assert labels(workspace, "dog", limit=2, branch="top") == labels(tagged, "dog", "de", 2) == few
    for text in ("dog", "dgo"):
        whole = labels(workspace, text, limit=1000)
        assert len(set(whole)) == len(whole) == 501
        assert [label for at in range(0, 520, 37) for label in labels(workspace, text, limit=37, offset=at)] == whole
    assert labels(workspace, "dog", limit=3, offset=399) == ["dog 399", "dog of the mountains", "0 dog"]


@pytest.mark.parametrize("options", [{"text": "x" * 501}, {"text": "x", "offset": -1}, {"text": "x", "limit": -1}])
def test_a_search_out_of_bounds_is_refused(shared, options):
    with pytest.raises(InputError, match="A search"):
        shared.concepts.search(**options)


def test_a_name_resolves_when_it_is_unambiguous(shared):
    concepts = shared.concepts
    assert {concepts.resolve(name) for name in ("dog", ":Dog", ":dog", EX + "Dog")} == {EX + "Dog"}
    with pytest.raises(InputError, match="names 2 concepts"):
        concepts.resolve("hound")
    with pytest.raises(InputError, match="Did you mean “mammal”"):
        concepts.resolve("mamal")


SEED = 1
WORDS = ["dog", "doge", "animal", "plant", "planet", "SeaDog", "犬小屋", "小犬"]


def change_at_random(workspace, chance):
    concepts = workspace.concepts
    one, other = chance.choices(concepts.iris(retired=False), k=2)
    text, name = " ".join(chance.sample(WORDS, chance.randint(1, 2))), chance.choice(concepts.live_names())
    changes = [
        lambda: accept(workspace, Change(AddSynonym(one, text, chance.choice(["en", "en", "ja"])))),
        lambda: accept(workspace, Change(AddConcept(text, one, "en"))),
        lambda: accept(workspace, Change(AddMapping(one, f"{OBO}X_{chance.randint(1, 2)}"))),
        lambda: accept(workspace, (one, "is-a", other)),
        lambda: edit(workspace, "label", one, text, old=concepts.label(one)),
        lambda: edit(workspace, "remove_name", name.concept, name.text),
        lambda: edit(workspace, chance.choice(["merge", "retire"]), one, other),
        *[lambda: workspace.undo(chance.randint(workspace.revision - 1, workspace.revision), "tester")] * 2,
    ]
    with suppress(RefusedError, InputError):
        chance.choice(changes)()


def answers(workspace):
    concepts = workspace.concepts
    texts = [*WORDS, "p", "dogs", "plnt", "planat dog", "sea", "犬", "X:1", "X:2", "ZOO:0009", "WIKI:Dog", "pooch"]
    filters = [{}, {"retired": True}, {"language": "ja"}, {"branch": concepts.iris(retired=False)[0]}]
    return {(text, str(options)): concepts.search(text, **options) for text in texts for options in filters}


@pytest.mark.parametrize(("source", "name"), [(ZOO_OBO, "zoo.obo"), (THESAURUS, "zoo.ttl")], ids=["obo", "skos"])
def test_after_any_changes_search_answers_as_after_a_fresh_import(load, source, name):
    workspace, chance = load(source, name), random.Random(SEED)
    for _ in range(20):
        change_at_random(workspace, chance)
    assert answers(workspace) == answers(load(exported(workspace, "now.ttl")))
    assert workspace.revision > 8 and any(change.undoes for change in workspace.history())


def test_the_plant_ontology_in_japanese_and_by_xref(tmp_path):
    Workspace.import_file(real_data("ontologies/imports/po/po.obo"), tmp_path / "po")
    workspace = Workspace(tmp_path / "po")
    assert [labels(workspace, text)[0] for text in ("柔組織", "ﾐﾛｼﾝ", "po:0025034", "parenchima")] == [
        *("parenchyma", "myrosin cell", "leaf", "parenchyma")
    ]
    assert "septate fiber cell" in labels(workspace, "繊維", "ja", branch="plant cell")
