"""Files that say things with properties of their own."""

import os
import re

import pytest

from kg import Workspace
from tests.support import EX, OBO, ask, edit, exported, real_data
from tests.zoo import PREFIXES, ZOO

RDF = "@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .\n"


@pytest.mark.parametrize(
    ("declared", "name", "synonym", "definition"),
    [
        ("", ":preferredName", ":FULL_SYN", ":naturalLanguageDefinition"),
        (
            ":a rdfs:subPropertyOf skos:prefLabel . :b rdfs:subPropertyOf :x ."
            ":x rdfs:subPropertyOf skos:altLabel . :c rdfs:subPropertyOf skos:definition .",
            ":a",
            ":b",
            ":c",
        ),
        (
            ':P1 rdfs:label "Preferred_Name" . :P2 rdfs:label "alternative label" ; rdfs:subPropertyOf rdfs:label .'
            ':P3 skos:prefLabel "elucidation" .',
            ":P1",
            ":P2",
            ":P3",
        ),
        ("", "<https://schema.org/name>", "<https://schema.org/alternateName>", "<https://schema.org/description>"),
    ],
)
def test_names_and_definitions_are_read_and_written_with_the_files_own(load, declared, name, synonym, definition):
    terms = (
        f':{one} a owl:Class ; {name} "{one} x" ; {synonym} "{one} y" ; {definition} "A {one}." .\n'
        for one in ("C1", "C2")
    )
    workspace = load(
        PREFIXES + declared + "".join(terms) + ':C1 rdfs:comment "A remark." ; :acronym "CX" ; skos:altLabel "cee" .'
    )

    shown = workspace.show("C1 x")
    assert (shown.label, sorted(shown.synonyms), shown.definition) == ("C1 x", ["C1 y", "CX", "cee"], "A C1.")
    edit(workspace, "add", "new", parents=["C1 x"], definition="A new one.", synonyms=["novel"])
    assert ask(workspace, f'[] {name} "new" ; {synonym} "novel" ; {definition} "A new one."')


def test_values_that_are_nodes_and_a_preferred_label_beside_another(load):
    workspace = load(
        PREFIXES + RDF + ':a a skos:Concept ; rdfs:label "1 Ants"@en ; skos:prefLabel "Ants"@en ; '
        'skos:definition [ rdfs:label "a note" ; rdf:value "Small insects."@en ] .'
    )

    assert (workspace.show("1 Ants").label, workspace.concepts.label(EX + "a", "en")) == ("Ants", "Ants")
    assert workspace.show("Ants").definition == "Small insects."


@pytest.mark.parametrize("typing", [":Topic rdfs:subClassOf :Term . :Term rdfs:subClassOf skos:Concept .", ""])
def test_concepts_of_a_subtype_and_of_none(load, typing):
    said = ':a a :Topic ; skos:prefLabel "a" . :b a :Topic ; skos:prefLabel "b" ; skos:broader :a ; :isPartOf :c .'
    said += ':c skos:prefLabel "c" ; :under :a ; skos:broader :b .'
    workspace = load(PREFIXES + typing + said + ":under rdfs:subPropertyOf skos:broader .")

    assert (workspace.show("c").parents, workspace.show("b").part_of) == ([EX + "a", EX + "b"], [EX + "c"])
    edit(workspace, "add", "d", parents=["b"])
    assert ask(workspace, '[] a :Topic, skos:Concept ; skos:prefLabel "d" ; skos:broader :b')


@pytest.mark.parametrize(
    "mark", [':termStatus "deprecated"', ":status :Withdrawn", "a :ObsoleteClass", ":isObsolete true"]
)
def test_retirement_is_read_and_written_in_the_files_way(load, mark):
    workspace = load(
        PREFIXES
        + ":Tree a owl:Class . :Sponge a owl:Class ."
        + f":Tree {mark} . :Sponge {mark.replace('deprecated', 'stable') if 'dep' in mark else 'a owl:Class'} ."
    )

    assert [workspace.show(EX + name).retired for name in ("Tree", "Sponge")] == [True, False]
    edit(workspace, "retire", "sponge")
    assert workspace.show(EX + "Sponge").retired and ask(workspace, f":Sponge {mark}")
    assert b"owl:deprecated" not in exported(workspace, "out.ttl") and not ask(workspace, ':Sponge ?p "stable"')


@pytest.mark.parametrize(
    ("declared", "expected"),
    [
        (':P1 a owl:ObjectProperty ; rdfs:label "ist Teil von"@de .', EX + "P1"),
        (":isPartOf a rdf:Property .", EX + "isPartOf"),
        (":regional_part_of a owl:ObjectProperty .", EX + "regional_part_of"),
        (":legal_part_of a owl:ObjectProperty . :time_part_of a owl:ObjectProperty .", OBO + "BFO_0000050"),
    ],
)
def test_part_of(load, declared, expected):
    assert load(PREFIXES + RDF + ":A a owl:Class . " + declared).concepts.profile.part_of == expected


def test_a_class_is_found_by_its_local_name_and_an_untagged_name_in_any_language(load):
    workspace = load(ZOO + ':IceCream a owl:Class ; rdfs:label "frozen dessert"@en ; skos:altLabel "Gelato" .')

    for typed in ("ice cream", "ice cr", "gelato"):
        assert [one.iri for one in workspace.lookup(typed, "de")] == [EX + "IceCream"]


def test_properties_and_collections_are_found_and_follow_an_update(load):
    workspace = load(ZOO + ':g a skos:Collection ; skos:prefLabel "Eaters"@en ; skos:member :Dog .')
    assert [(one.label, one.kind) for one in workspace.lookup("eat")] == [
        ("eats", "property"),
        ("Eaters", "collection"),
    ]
    assert [one.label for one in workspace.lookup("eat", kind="collection")] == ["Eaters"]

    made = workspace.update(
        'DELETE DATA { :eats rdfs:label "eats"@en } ; INSERT DATA { :eats rdfs:label "feeds on"@en . :rex a :Dog }',
        "ada",
    )
    assert [workspace.lookup(one)[0].kind for one in ("feeds", "rex")] == ["property", "individual"]
    workspace.undo(made.revision, "ada")
    assert workspace.lookup("feeds") == workspace.lookup("rex") == []


def test_a_catalog_at_the_repositorys_root_is_resolved_as_oasis_says(tmp_path):
    (tmp_path / ".git").mkdir(), (folder := tmp_path / "a/b/c/d").mkdir(parents=True)
    for name in ("short/x/exact", "short/x/long", "long/exact", "long/long", "named"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{PREFIXES}<urn:{name}> a owl:Class .")
    (tmp_path / "catalog-v001.xml").write_text(
        '<catalog><rewriteURI uriStartString="http://e.org/" rewritePrefix="short/"/>'
        '<rewriteURI uriStartString="http://e.org/x/" rewritePrefix="long/"/>'
        '<uri name="http://e.org/x/exact" uri="named"/></catalog>'
    )
    imports = [
        "http://e.org/x/exact",
        "http://e.org/x/long",
        "http://purl.org/dc/terms/",
        "https://www.w3.org/2004/02/skos/core#",
    ]
    (folder / "o.ttl").write_text(ZOO + "".join(f"<https://example.org/zoo> owl:imports <{one}> ." for one in imports))

    result = Workspace.import_file(folder / "o.ttl", tmp_path / "w")
    assert (list(result.imports.values()), result.missing_imports) == (
        [str(tmp_path / "named"), str(tmp_path / "long/long")],
        [],
    )


@pytest.mark.parametrize(
    ("file", "command", "printed"),
    [
        ("own-properties/definition.ttl", "show a", "  The first thing."),
        ("own-properties/definition-node.ttl", "show dog", "  A domestic canid."),
        ("own-properties/part-of.ttl", "import --json {}", '"part_of": "http://purl.obolibrary.org/obo/BFO_0000176"'),
        ("own-properties/concept-subtype.ttl", "lookup heat", ":d  heat\n"),
        ("skos-details/imports-skos.ttl", "check", "Verdict: ok"),
        ("skos-details/collection.ttl", "lookup 2.20", "Teaching group"),
        ("skos-details/untagged.ttl", "lookup Iridaceae --lang fi", "iris family"),
        ("skos-details/hidden-label.ttl", "check --skip missing-definition", "Verdict: ok"),
        ("root-catalog/A/Contracts.ttl", "lookup person", "Person"),
        ("all-different/o.ttl", "check --add Boiler is-a System", "owl:AllDifferent"),
        ("greek-letters/o.obo", "annotate {}/../t.txt", "XO:1 XO:2 XO:3 XO:4"),
        ("greek-letters/o.obo", "annotate {}/../../references/refs.txt --show-text", "record 2"),
        ("individuals/plant.ttl", "lookup P-101", ":P101"),
    ],
)
def test_the_reported_cases(cli, one_java, file, command, printed):
    cli("import", path := real_data(f"../cases/{file}"))
    output = cli(*(os.path.normpath(word.format(path)) for word in command.split())).stdout

    assert printed in output or re.findall(r"XO:\d", output) == printed.split()


def test_an_iri_that_was_made_from_a_foreign_label_is_no_name(load):
    workspace = load(PREFIXES + ':Fan a owl:Class ; rdfs:label "fan"@en . :Ol a owl:Class ; rdfs:label "Öl"@de .')
    assert (workspace.show(":Ol").label, [name["text"] for name in workspace.show(":Ol").names]) == ("Öl", ["Öl"])


def test_a_thesaurus_with_its_own_part_of_and_type_for_retired_concepts(load):
    said = ':a a skos:Concept ; skos:prefLabel "a" . :b a skos:Concept ; skos:prefLabel "b" ; skos:broader :a .'
    said += (
        ':c a skos:Concept ; skos:prefLabel "c" ; :broaderPartitive :a . :d a :ObsoleteSubject ; skos:prefLabel "d" .'
    )
    workspace = load(PREFIXES + said)
    assert (workspace.show("c").part_of, workspace.show(":d").retired) == ([EX + "a"], True)


def test_any_description_stands_in_for_a_definition(load):
    said = ':A a owl:Class ; :plainDescription "One." . :B a owl:Class ; :plainDescription "Two." .'
    workspace = load(PREFIXES + said + ':C a owl:Class ; <http://purl.org/dc/terms/description> "Three." .')
    assert [workspace.show(name).definition for name in (":A", ":C")] == ["One.", "Three."]


def test_a_code_at_the_start_of_a_local_name_is_found(load):
    workspace = load(PREFIXES + ':E22_Made_Object a owl:Class ; rdfs:label "made object" .')
    assert [match.label for match in workspace.lookup("E22")] == ["made object"]


def test_a_local_name_that_equals_the_label_is_found_in_another_language(load):
    workspace = load(ZOO + ':IceCream a owl:Class ; rdfs:label "ice cream"@en .')
    assert [one.iri for one in workspace.lookup("ice cream", "de")] == [EX + "IceCream"]
