import gzip
import random
from contextlib import suppress
from pathlib import Path

import pytest

from kg import InputError, Workspace, files
from kg.formats.source import SourceFile
from kg.model.concept import Edge
from tests.support import EX, accept, ask, content, exported, graph
from tests.zoo import FILES, PREFIXES, SYNTAXES, ZOO, ZOO_XML

RDF_AND_OWL = [name for name in SYNTAXES if not name.endswith((".obo", ".csv", ".tsv"))]


def read(name, text):
    source = SourceFile(Path(name), text if isinstance(text, bytes) else text.encode())
    source.check()
    return source.parsed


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


@pytest.mark.parametrize("name", ["zoo.obo", "zoo.ttl", "zoo.owl", "zoo.jsonld", "zoo.ofn", "zoo.owx"])
def test_the_content_decides_the_syntax_of_an_owl_file(load, name):
    workspace = load(FILES[name], "zoo.owl")
    assert content(workspace) == content(load(FILES[name], name))
    accept(workspace, ("dog", "synonym", "doggy"))
    assert graph(load(exported(workspace, "zoo.owl"), name)) == graph(workspace)


@pytest.mark.parametrize("name", RDF_AND_OWL)
def test_an_iri_with_a_space_and_an_invalid_language_tag_are_mended(load, tmp_path, name):
    clean = load(PREFIXES + '<https://example.org/a/big%20dog> a owl:Class ; rdfs:label "dog"@en-gb, "Hund"@xx-yy .')
    text = exported(clean, "clean-" + name).decode().replace("%20", " ").replace("en-gb", "en_GB").replace("xx-yy", "1")
    (tmp_path / name).write_text(text)
    assert len(Workspace.import_file(tmp_path / name, tmp_path / "mended").warnings) == 3
    workspace = Workspace(tmp_path / "mended")
    assert content(workspace) == content(clean)
    assert ask(workspace, '<https://example.org/a/big%20dog> rdfs:label "Hund"@und')
    accept(workspace, ("dog", "synonym", "cur"))
    output = exported(workspace, name)
    assert b"%20" not in output
    assert graph(load(output, name)) == graph(workspace)


@pytest.mark.parametrize("name", ["zoo.ttl", "zoo.ofn", "zoo.owx"])
def test_an_iri_may_be_a_class_and_a_property(load, name):
    workspace = load(exported(load(ZOO + ":eats a owl:Class . :Dog a owl:ObjectProperty ."), "both-" + name), name)
    accept(workspace, ("dog", "eats", "eats"))
    again = load(exported(workspace, name), name)
    assert again.show("dog").associations == [{"relation": EX + "eats", "object": EX + "eats"}]


def test_owl_1_definitions_give_edges(load):
    workspace = load(ZOO + ":Puppy a owl:Class ; owl:intersectionOf ( :Dog :Pet ) .")
    assert workspace.show("Puppy").parents == [EX + "Dog", EX + "Pet"]


def test_entities_neither_explode_nor_read_files(tmp_path):
    (tmp_path / "secret").write_text("secret")
    laughs = '<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">' for n in range(1, 10))
    for entities, message in (
        (laughs, "limit of 5"),
        (f'<!ENTITY e9 SYSTEM "{tmp_path.as_uri()}/secret">', "malformed"),
    ):
        with pytest.raises(InputError, match=message):
            read("zoo.owl", ZOO_XML.replace("]>", entities + "]>").replace(">paw<", ">&e9;<"))


def nested(depth):
    def around(opening, core, closing):
        return opening * depth + core + closing * depth

    complement = around("<owl:complementOf><owl:Class>", "", "</owl:Class></owl:complementOf>")
    key = '"http://www.w3.org/2002/07/owl#complementOf"'
    return {
        "a.ttl": PREFIXES + f":A rdfs:subClassOf {around('[ owl:complementOf ', ':B', ' ]')} .",
        "list.ttl": PREFIXES + f":A :p {around('( ', ':B', ' )')} .",
        "a.ofn": f"Ontology(SubClassOf(<a:A> {around('ObjectUnionOf(<a:C> ', '<a:B>', ')')}))",
        "a.obo": f"ontology: a\nowl-axioms: Ontology(SubClassOf(<a:A>{around('ObjectComplementOf(', '<a:B>', ')')}))\n",
        "a.owl": ZOO_XML.replace("<rdfs:label>paw</rdfs:label>", complement),
        "a.owx": SYNTAXES["zoo.owx"].replace(
            '<Class IRI="Animal"/>', around("<ObjectComplementOf>", '<Class IRI="A"/>', "</ObjectComplementOf>")
        ),
        "a.jsonld": around(f"{{{key}: ", '{"@id": "a:B"}', "}").replace("{", '{"@id": "a:A", ', 1),
    }


@pytest.mark.parametrize("name", nested(1))
def test_nesting_works_up_to_the_limit_and_is_refused_far_past_it(load, name):
    workspace = load(nested(100)[name], name)
    for target in FILES:
        exported(workspace, target)
    for depth in (300, 100_000):
        if name == "a.obo":
            assert "limit of 100" in read(name, nested(depth)[name]).warnings[0]
        else:
            with pytest.raises(InputError, match="limit of 100"):
                read(name, nested(depth)[name])


def test_shared_parts_and_triple_terms_cannot_blow_up():
    doubling = "".join(f"_:b{n} owl:unionOf ( _:b{n + 1} _:b{n + 1} ) ." for n in range(40))
    with pytest.raises(InputError, match="expand past"):
        read("a.ttl", f"{PREFIXES} :A rdfs:subClassOf _:b0 . {doubling}")
    for depth in (1, 100_000):
        with pytest.raises(InputError, match="triple terms"):
            read("a.ttl", f"{PREFIXES} :a :b {'<<( :a :b ' * depth} 1 {' )>>' * depth} .")


@pytest.mark.parametrize("name", SYNTAXES)
@pytest.mark.parametrize("length", [4_000_001, 20_000_000])
def test_a_text_past_the_limit_is_refused(name, length):
    text = (
        SYNTAXES[name].replace("dog", "d" * length, 1)
        if name != "zoo.ofn"
        else f'Ontology(Annotation(<a:b> "{"d" * length}"))'
    )
    with pytest.raises(InputError, match="limit of 4,000,000"):
        read(name, text)


def test_a_file_past_the_size_limit_is_refused_packed_or_not(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", len(ZOO) - 1)
    for data in (ZOO.encode(), gzip.compress(ZOO.encode())):
        (tmp_path / "zoo.ttl").write_bytes(data)
        with pytest.raises(InputError, match=r"than the limit of .* GiB"):
            Workspace.import_file(tmp_path / "zoo.ttl", tmp_path / "workspace")


@pytest.mark.parametrize("name", FILES)
def test_damaged_files_are_read_or_refused_cleanly(name):
    rng, refused = random.Random(name), 0
    for _ in range(300):
        data = bytearray(FILES[name])
        for _ in range(rng.randint(1, 3)):
            place = rng.randrange(len(data))
            data[place : place + rng.randrange(8)] = rng.choices(b' \n"\\[]{}():!<>%#,\0\xffa', k=rng.randrange(3))
        refused += 1
        with suppress(InputError):
            assert read(name, bytes(data)).triples
            refused -= 1
    assert refused
