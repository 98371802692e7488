"""What becomes of an update in an export, and when the file is imported again."""

import pytest

from kg.errors import RefusedError
from tests.support import ask, difference, exported, import_again
from tests.zoo import FILES, ZOO, ZOO_OBO

DOG, ONTOLOGY = "obo:ZOO_0002", "<http://purl.obolibrary.org/obo/zoo.owl>"
WITH_THEIR_SOURCE = ZOO_OBO.replace("[BOOK:1, ", "[BOOK:1, THEIRS:1, ")
SUBSET = "obo:zoo\\#slim"
WITH_SUBSET = ZOO_OBO.replace("default-namespace", 'subsetdef: slim "Few"\ndefault-namespace')


@pytest.fixture
def obo(load):
    return load(ZOO_OBO, "zoo.obo")


def cite(workspace, source):
    workspace.update(
        f"INSERT {{ ?a oboInOwl:hasDbXref '{source}' }} WHERE {{ ?a owl:annotatedProperty obo:IAO_0000115 }}", "tester"
    )


def sources(workspace):
    query = "SELECT ?x { [] owl:annotatedProperty obo:IAO_0000115 ; oboInOwl:hasDbXref ?x FILTER REGEX(?x, 'S:') }"
    return sorted(workspace.query(query, "text/csv").body.decode().split()[1:])


def test_sources_that_colleagues_gave_a_definition_join_ours(obo):
    cite(obo, "OURS:1")
    assert import_again(obo, WITH_THEIR_SOURCE).edited_again == [2]
    assert sources(obo) == ["OURS:1", "THEIRS:1"]
    assert import_again(obo, exported(obo, "out.obo").replace(b"THEIRS:1", b"THEIRS:2")).edited_again == []
    assert sources(obo) == ["OURS:1", "THEIRS:2"]


def test_undoing_one_source_leaves_a_later_one(obo):
    cite(obo, "OURS:1"), cite(obo, "OURS:2")
    obo.undo(2, "tester")
    assert sources(obo) == ["OURS:2"]


@pytest.mark.parametrize("is_exported", [False, True])
def test_sources_outlast_an_import_of_a_file_that_never_had_them(obo, is_exported):
    cite(obo, "OURS:1"), cite(obo, "OURS:2")
    obo.undo(3, "tester")
    if is_exported:
        exported(obo, "out.obo")
    obo.undo(4, "tester")
    import_again(obo, WITH_THEIR_SOURCE)
    assert sources(obo) == ["OURS:1", "OURS:2", "THEIRS:1"]


def test_a_source_that_was_undone_and_redone_outlasts_an_import(obo):
    cite(obo, "OURS:1")
    obo.undo(2, "tester"), obo.undo(3, "tester")
    import_again(obo, ZOO_OBO + "\n[Term]\nid: ZOO:0005\n")
    assert sources(obo) == ["OURS:1"]


def test_a_source_does_not_bring_back_a_definition_that_the_file_dropped(obo):
    cite(obo, "OURS:1")
    import_again(obo, "".join(line for line in ZOO_OBO.splitlines(True) if not line.startswith("def:")))
    assert not ask(obo, f"{DOG} obo:IAO_0000115 ?definition")


@pytest.mark.parametrize(
    ("update", "lines"),
    [
        (f"INSERT DATA {{ {ONTOLOGY} rdfs:comment 'Draft' }}", ["+remark: Draft"]),
        (f"INSERT DATA {{ {ONTOLOGY} owl:versionInfo '2' }}", ['+property_value: owl:versionInfo "2" xsd:string']),
        (f"DELETE WHERE {{ {ONTOLOGY} oboInOwl:hasOBOFormatVersion ?v }}", ["-format-version: 1.2"]),
        (
            f"INSERT DATA {{ obo:zoo\\#big a owl:AnnotationProperty ; rdfs:subPropertyOf oboInOwl:SubsetProperty ;"
            f" rdfs:comment 'Many' . {DOG} oboInOwl:inSubset obo:zoo\\#big }}",
            ['+subsetdef: big "Many"', "+subset: big"],
        ),
        (
            f"DELETE DATA {{ {SUBSET} rdfs:comment 'Few' }} ; INSERT DATA {{ {SUBSET} rdfs:comment 'Fewer' }}",
            ['-subsetdef: slim "Few"', '+subsetdef: slim "Fewer"'],
        ),
        (f"DELETE WHERE {{ {SUBSET} ?p ?o }}", ['-subsetdef: slim "Few"']),
        (
            "INSERT DATA { obo:ZOO_0100 a owl:AnnotationProperty ; rdfs:label 'reasoner_cache' }",
            ["+[Typedef]", "+id: ZOO:0100", "+name: reasoner_cache", "+is_metadata_tag: true", "+"],
        ),
        (
            f"INSERT DATA {{ {DOG} skos:altLabel 'mutt' }}",
            ['+property_value: http://www.w3.org/2004/02/skos/core#altLabel "mutt" xsd:string'],
        ),
    ],
)
def test_each_statement_goes_where_obo_keeps_it(load, update, lines):
    obo = load(WITH_SUBSET, "zoo.obo")
    obo.update(update, "tester")
    assert obo.export(out := obo.path.parent / "out.obo").warnings == []
    assert sorted(difference(WITH_SUBSET, out.read_text())) == sorted(lines)
    assert import_again(obo, out.read_bytes()).edited_again == []


def test_obo_gives_a_term_one_comment(obo):
    obo.update(f"INSERT DATA {{ {DOG} rdfs:comment 'One' }}", "tester")
    import_again(obo, once := exported(obo, "out.obo"))
    obo.update(f"INSERT DATA {{ {DOG} rdfs:comment 'Two' }}", "tester")
    assert "cannot hold" in obo.export(out := obo.path.parent / "out.obo").warnings[0]
    assert out.read_bytes() == once


@pytest.mark.parametrize("name", ["zoo.obo", "zoo.csv"])
def test_a_language_tag_is_refused_where_the_file_has_none(load, name):
    zoo = load(FILES[name], name)
    with pytest.raises(RefusedError, match="Leave out @de"):
        zoo.update(
            f"INSERT DATA {{ <{zoo.concepts.resolve('dog')}> <{zoo.concepts.profile.synonym}> 'Hund'@de }}", "me"
        )


@pytest.mark.parametrize("name", ["zoo.obo", "zoo.owl", "zoo.jsonld", "zoo.ofn", "zoo.owx", "zoo.csv"])
def test_unusual_statements_are_there_once_after_an_export_and_import(load, name):
    zoo = load(FILES[name], name)
    dog = f"<{zoo.concepts.resolve('dog')}>"
    for triples in (
        f"<urn:x:rex> a owl:NamedIndividual, {dog} ; rdfs:label 'Rex'",
        "<urn:x:note> a owl:AnnotationProperty ; rdfs:label 'note'",
        f"{dog} oboInOwl:created_by 4",
        f"{dog} skos:altLabel ' mutt\\r\\n'",
        f"{dog} rdfs:seeAlso <urn:x:rex>",
        f"{dog} oboInOwl:hasDbXref 'A:1', ''",
    ):
        zoo.update(f"INSERT DATA {{ {triples} }}", "tester", confirmed=True)

    def seen():
        query = f"SELECT ?o {{ {dog} ?p ?o FILTER(!isBlank(?o)) }} ORDER BY ?o"
        return len(zoo.concepts), ask(zoo, "<urn:x:rex> rdfs:label 'Rex'"), zoo.query(query, "text/csv").body

    before = seen()
    import_again(zoo, exported(zoo, "out-" + name) + b"\n")
    assert seen() == before


@pytest.mark.parametrize("member", ["{}", "({})"])
def test_rdf_xml_holds_a_long_list(load, member):
    zoo = load(f"{ZOO} :Dog :sizes ({' '.join(map(member.format, range(1200)))}) .")
    again = load(exported(zoo, "out.owl"), "out.owl")
    count = "SELECT (COUNT(*) AS ?n) (SUM(IF(isLiteral(?o), ?o, 0)) AS ?sum) { ?cell rdf:first ?o }"
    assert again.query(count).body == zoo.query(count).body
