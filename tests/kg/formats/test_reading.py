import random
from contextlib import suppress
from pathlib import Path

import pytest

from kg import InputError
from kg.formats.source import SourceFile
from kg.model.concept import Edge
from tests.support import EX, OBO, PREFIXES, SYNTAXES, ZOO_OBO, ask


def test_obo_follows_the_owl_mapping(load):
    workspace = load(ZOO_OBO, "zoo.obo")
    dog = workspace.show("ZOO:0002")
    assert (dog.label, dog.definition) == ("dog", 'A "tame" wolf! Friendly.')
    assert (dog.synonyms, dog.parents) == (["cur", "pooch"], [OBO + "ZOO_0001"])
    assert ask(workspace, '[] owl:annotatedProperty obo:IAO_0000115 ; oboInOwl:hasDbXref "http://example.org/a,b"')
    assert ask(workspace, '[] owl:annotatedTarget obo:ZOO_0001 ; oboInOwl:source "BOOK:3"')
    assert ask(workspace, "obo:BFO_0000050 a owl:TransitiveProperty")
    assert workspace.show("ZOO:0009").replaced_by == OBO + "ZOO_0001"
    assert len(workspace.concepts) == 4


def test_a_logical_definition_gives_edges(load):
    stanza = "\n[Term]\nid: ZOO:0005\nintersection_of: ZOO:0003\nintersection_of: part_of ZOO:0002 ! dog\n"
    concept = load(ZOO_OBO + stanza, "zoo.obo").show("ZOO:0005")
    assert (concept.parents, concept.part_of) == ([OBO + "ZOO_0003"], [OBO + "ZOO_0002"])


def test_an_unreadable_obo_line_is_reported_with_its_number():
    source = SourceFile(Path("zoo.obo"), ZOO_OBO.replace('"cur" RELATED', "cur RELATED").encode())
    assert source.parsed.warnings == ["zoo.obo, line 16: cannot be read; it is kept for export."]


def test_skos_is_read_from_narrower_and_xl_labels(load):
    workspace = load(
        PREFIXES
        + """@prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
        :c1 a skos:Concept ; xl:prefLabel :l1 ; skos:narrower :c2 . :l1 xl:literalForm "Tiere"@de .
        :c2 a skos:Concept ; xl:prefLabel [ xl:literalForm "Hunde"@de ] ."""
    )
    assert workspace.concepts.profile.language == "de"
    assert workspace.concepts.all_edges() == [Edge(EX + "c2", "is-a", EX + "c1")]
    assert workspace.show("Hunde").parents == [workspace.show("Tiere").iri]


def test_the_content_decides_the_syntax_of_an_owl_file():
    for name, text in SYNTAXES.items():
        assert SourceFile(Path("x.owl"), text.encode()).syntax == SourceFile(Path(name), text.encode()).syntax


def test_entities_neither_explode_nor_read_files(tmp_path):
    (tmp_path / "secret").write_text("secret")
    laughs = '<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">' for n in range(1, 10))
    for entities in (laughs, f'<!ENTITY e9 SYSTEM "{(tmp_path / "secret").as_uri()}">'):
        text = SYNTAXES["zoo.owl"].replace("]>", entities + "]>").replace(">paw<", ">&e9;<")
        with pytest.raises(InputError, match="malformed"):
            _ = SourceFile(Path("zoo.owl"), text.encode()).parsed


@pytest.mark.parametrize("name", SYNTAXES)
def test_damaged_files_are_read_or_refused_cleanly(name):
    rng, refused = random.Random(name), 0
    for _ in range(400):
        data = bytearray(SYNTAXES[name].encode())
        for _ in range(3):
            place = rng.randrange(len(data))
            data[place : place + rng.randrange(8)] = rng.choices(b' \n"\\[]{}:!<>%#\xffa', k=rng.randrange(3))
        refused += 1
        with suppress(InputError):
            assert SourceFile(Path(name), bytes(data)).parsed.triples
            refused -= 1
    assert refused
