import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from kg import InputError, Workspace
from kg.documents.document import Document
from kg.errors import LimitError
from kg.lookup.annotation.annotator import MAX_CHARACTERS
from kg.lookup.concepts import Concepts
from tests.papers import PUBMED, workbook
from tests.support import EX, accept, edit
from tests.zoo import PREFIXES, ZOO


def test_mentions_follow_the_documents(zoo):
    def mentions():
        return [(one.document, one.quote, one.marks) for one in zoo.mentions.of(zoo.concepts.names_of(EX + "Dog"))]

    assert mentions() == []
    zoo.library.add_documents([Document("a", "Dogma is old. Two dogs bark. A dog too."), Document("b", "Dogged work.")])
    assert mentions() == [("a", "Two dogs bark.", ((4, 8),))]
    zoo.library.add_documents([Document("c", "x " * 400 + "Hound")])
    assert [mention[0] for mention in mentions()] == ["a", "c"]


def labels(workspace, text, *language, **options):
    return [mention.label for mention in workspace.annotate(text, *language, **options)]


def test_a_mention_says_what_was_found_and_how(zoo):
    (mention,) = zoo.annotate("🐕 No beast, but Hounds.")
    place = {"start": 16, "end": 22, "text": "Hounds", "iri": EX + "Dog"}
    assert vars(mention) == place | {"label": "dog", "matched": "hound", "scope": "exact", "wording": "inflected"}


def test_a_language_and_a_branch_narrow_the_names(zoo):
    assert labels(zoo, "Tiere, dogs") == ["animal", "dog"]
    assert labels(zoo, "Tiere, dogs", "de-AT") == ["Tier"]
    assert labels(zoo, "animal, mammal, dog, paw, tree", branch=":Mammal") == ["mammal", "dog", "paw"]
    with pytest.raises(InputError, match="one of: de, en"):
        zoo.annotate("chien", "fr")
    with pytest.raises(InputError, match="No concept is called"):
        zoo.annotate("dog", branch="unicorn")


def test_each_change_shows_at_once_without_reading_every_name_again(zoo, monkeypatch):
    def found():
        return labels(zoo, "pooch, dog, sponge, claw", branch="animal")

    assert found() == ["dog"]
    monkeypatch.delattr(Concepts, "live_names")
    other = Workspace(zoo.path)
    accept(other, ("dog", "synonym", "pooch"))
    accept(other, ("sponge", "is-a", "animal"))
    assert found() == ["dog", "dog", "sponge"]
    retired = edit(other, "retire", "dog")
    assert found() == ["sponge"]
    other.undo(retired.revision, "tester")
    edit(other, "label", "sponge", "claw", old="sponge")
    assert found() == ["dog", "dog", "claw"]


def test_a_newer_file_and_other_settings_show_at_once(zoo):
    assert labels(zoo, "tree, oak, Tier") == ["tree", "animal"]
    zoo.source_path.write_text(ZOO.replace(":Tree", ":Oak").replace('"tree"', '"oak"'))
    Workspace.import_file(zoo.source_path, zoo.path)
    assert labels(zoo, "tree, oak, Tier") == ["oak", "animal"]
    (zoo.path / "settings.toml").write_text('[ontology]\nlanguage = "de"\n')
    assert labels(zoo, "tree, oak, Tier") == ["oak", "Tier"]


def test_an_edit_to_a_name_that_is_a_resource_shows(load):
    workspace = load(
        PREFIXES
        + """@prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
        :c a skos:Concept ; xl:prefLabel :l . :l a xl:Label ; xl:literalForm "cat"@en ."""
    )
    assert labels(workspace, "cat, lynx") == ["cat"]
    edit(workspace, "label", "cat", "lynx", old="cat")
    assert [(one.text, one.label) for one in workspace.annotate("cat, lynx")] == [("lynx", "lynx")]


def test_threads_annotate_while_changes_land(zoo):
    words = ["cur", "mutt", "pooch", "doggy"]
    with ThreadPoolExecutor(4) as pool:
        asked = []
        for count, word in enumerate(words, 1):
            accept(zoo, ("dog", "synonym", word))
            asked += [(count, pool.submit(zoo.annotate, ", ".join(words * 50))) for _ in range(8)]
    assert all(len(answer.result()) in range(50 * count, 201, 50) for count, answer in asked)


def test_too_long_a_text_is_refused(zoo, cli, tmp_path):
    assert labels(zoo, " " * (MAX_CHARACTERS - 3) + "dog") == ["dog"]
    with pytest.raises(LimitError, match="the limit is 1,000,000"):
        zoo.annotate("x" * (MAX_CHARACTERS + 1))
    (tmp_path / "long.txt").write_text("dog " * MAX_CHARACTERS)
    result = cli("annotate", "long.txt", "-w", zoo.path)
    assert result.exit_code == 2 and "long.txt: The text has 4,000,000 characters" in result.stderr


@pytest.fixture
def annotate(zoo, cli, tmp_path):
    def annotate(name, content, *options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return cli("annotate", name, "-w", zoo.path, *options).stdout

    return annotate


@pytest.mark.parametrize("name", ["a.txt", "a.md"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_offsets_in_a_text_file_count_all_but_its_byte_order_mark(annotate, name, encoding):
    text = "  # Café  \r\n\r\n\r\nA *dog*.\r\nReferences\r\n1. Trees\r\n"
    found = json.loads(annotate(name, text.encode(encoding), "--json"))
    assert [(one["start"], one["text"]) for one in found] == [(text.index(word), word) for word in ("dog", "Trees")]


@pytest.mark.parametrize(
    ("name", "content", "options", "documents"),
    [
        ("a.html", "<h1>Pugs</h1><p class=tree>A <b>do</b>g", (), ["a.html"]),
        ("a.xml", PUBMED, (), ["a.xml, article 1"]),
        ("a.csv", "id,note\n1,A dog\n2,None\n3,A dog\n", ("--text-column", "note"), ["a.csv, row 2", "a.csv, row 4"]),
        ("a.xlsx", workbook([["text"], ["One dog."]]), (), ["a.xlsx, row 2"]),
    ],
)
def test_offsets_in_other_documents_count_in_the_text_that_is_shown(annotate, name, content, options, documents):
    found = json.loads(annotate(name, content, *options, "--json"))
    texts = {
        one["document"]: one["text"] for one in json.loads(annotate(name, content, *options, "--show-text", "--json"))
    }
    assert [(one["document"], texts[one["document"]][one["start"] : one["end"]]) for one in found] == [
        (document, "dog") for document in documents
    ]


def test_the_command_prints_a_line_for_a_mention(annotate):
    assert annotate("a.txt", "Trees and hounds", "--branch", "pet", "--longest") == "10-16  hounds  dog (:Dog)\n"
    assert annotate("a.txt", "Nothing", "--json") == "[]\n"
