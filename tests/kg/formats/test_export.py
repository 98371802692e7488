"""A file comes back as it was, but for the accepted changes."""

import gzip
import random
import shutil
import stat

import pytest

from kg import InputError, Workspace
from kg.curation.changes.additions import AddConcept, AddRelation, AddSynonym
from kg.model.change import Change
from kg.model.proposal import Outcome
from tests.support import (
    EX,
    OBO,
    accept,
    content,
    copy_folder,
    difference,
    edit,
    exported,
    graph,
    import_again,
    set_setting,
)
from tests.zoo import FILES, PREFIXES, SYNTAXES, ZOO, ZOO_FUNCTIONAL, ZOO_OBO, ZOO_XML

SAVED_AS = {
    "plain": str.encode,
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "no final line break": lambda text: text.rstrip("\n").encode(),
}
SAVED = {f"{form} {name}": save(text) for form, save in SAVED_AS.items() for name, text in SYNTAXES.items()}
SAVED |= {"plain zoo.xlsx": FILES["zoo.xlsx"], "cr zoo.obo": ZOO_OBO.replace("\n", "\r").encode()}
TABLES = (".csv", ".tsv", ".xlsx")


def accept_at_random(workspace, rng, count):
    """Returns the revisions."""
    revisions = []
    while len(revisions) < count:
        one, other = rng.sample(workspace.concepts.iris(retired=False), 2)
        text = rng.choice("n=@") + f"ame{rng.randrange(10**6)} " + "".join(rng.choices("aé犬\"'\\<&>!{}[]#;,|", k=6))
        claims = [Change(AddSynonym(one, text, "en")), Change(AddConcept(text, one, "en"))]
        claims += [Change(AddRelation(one, relation, other)) for relation in ("is-a", "part-of", "related-to")]
        proposal = workspace.queue.propose(rng.choice(claims), "tester")
        if (
            proposal.status == "pending"
            and (decision := accept(workspace, proposal.claim)).outcome is Outcome.COMMITTED
        ):
            revisions.append(decision.revision)
    return revisions


@pytest.mark.parametrize("name", FILES)
def test_without_changes_the_export_is_the_source(load, name):
    packed = gzip.compress(FILES[name])
    workspace = load(packed, name + ".gz")
    assert exported(workspace, name) == FILES[name]
    assert exported(workspace, f"copy-{name}.gz") == packed
    assert exported(load(packed, name), f"copy-{name}") == packed


@pytest.mark.parametrize("case", SAVED)
def test_random_changes_only_add_lines_give_the_same_graph_and_can_be_undone(load, case):
    source, name = SAVED[case], case.split()[-1]
    workspace = load(source, name)
    before = graph(workspace), content(workspace)
    assert before == (graph(clean := load(FILES[name], name)), content(clean))
    revisions = accept_at_random(workspace, random.Random(case), 8)
    output = exported(workspace, "out-" + name)
    assert (graph(again := load(output, name)), content(again)) == (graph(workspace), content(workspace))
    if not name.endswith(TABLES):
        assert [line for line in difference(source, output) if line[0] == "-"] == []
    if not name.endswith(".xlsx"):
        assert (output.count(b"\r\n") == output.count(b"\n") > 0) == case.startswith("crlf")
    for revision in reversed(revisions):
        workspace.undo(revision, "tester")
    assert (graph(workspace), content(workspace)) == before
    assert exported(workspace, "out-" + name) == source


@pytest.mark.parametrize("case", [case for case in SAVED if case.startswith(("plain", "crlf"))])
def test_merged_changes_are_removed_from_the_file_when_they_are_undone(load, case):
    source, name, rng = SAVED[case], case.split()[-1], random.Random("merged " + case)
    workspace = load(source, name)
    before = graph(workspace), content(workspace)
    revisions = accept_at_random(workspace, rng, 8)
    assert len(import_again(workspace, exported(workspace, name)).merged) == 8
    for number, revision in enumerate(reversed(revisions), 1):
        workspace.undo(revision, "tester")
        if number % 4 == 0:
            output = exported(workspace, "out-" + name)
            assert (graph(again := load(output, name)), content(again)) == (graph(workspace), content(workspace))
    assert (graph(workspace), content(workspace)) == before
    if not name.endswith((*TABLES, ".jsonld", ".trig")):
        assert output == source


def test_obo_clauses_go_where_the_owl_api_puts_them(load):
    workspace = load(ZOO_OBO, "zoo.obo")
    set_setting(workspace, "ontology", provenance="none")
    accept(workspace, ("dog", "synonym", 'hound "dog"'))
    accept(workspace, ("paw", "part-of", "dog"))
    accept(workspace, Change(AddConcept("puppy", OBO + "ZOO_0002", "en")))
    expected = (
        ZOO_OBO.replace('synonym: "pooch"', 'synonym: "hound \\"dog\\"" EXACT []\nsynonym: "pooch"')
        .replace("name: paw\n", "name: paw\nrelationship: part_of ZOO:0002 ! dog\n")
        # ZOO:0009 is an alt_id, so the next free number is 10.
        .replace("[Typedef]", "[Term]\nid: ZOO:0010\nname: puppy\nnamespace: pets\nis_a: ZOO:0002 ! dog\n\n[Typedef]")
    )
    assert exported(workspace, "out.obo").decode() == expected


def test_the_first_part_of_edge_brings_its_typedef(load):
    source = ZOO_OBO.partition("\n[Typedef]")[0]
    workspace = load(source, "zoo.obo")
    revision = accept(workspace, ("paw", "part-of", "dog")).revision
    output = exported(workspace, "zoo.obo")
    assert output.decode().endswith("\n\n[Typedef]\nid: part_of\nname: part of\nxref: BFO:0000050\n")
    assert b"relationship: part_of ZOO:0002" in output
    assert graph(load(output, "zoo.obo")) == graph(workspace)
    import_again(workspace, output)
    workspace.undo(revision, "tester")
    assert exported(workspace, "zoo.obo").decode() == source


def test_functional_axioms_go_where_the_owl_api_puts_them(load):
    workspace = load(ZOO_FUNCTIONAL, "zoo.owl")
    set_setting(workspace, "ontology", provenance="none")
    accept(workspace, ("dog", "synonym", "cur"))
    accept(workspace, ("Tail", "part-of", "dog"))
    accept(workspace, Change(AddConcept("cat", EX + "Animal", "en")))
    synonym = "<http://www.w3.org/2004/02/skos/core#altLabel>"
    cat = '# Class: :Cat (cat)\n\nAnnotationAssertion(rdfs:label :Cat "cat")\nSubClassOf(:Cat :Animal)\n\n'
    assert exported(workspace, "out.owl").decode() == (
        ZOO_FUNCTIONAL.replace("Declaration(Class(:Dog", "Declaration(Class(:Cat))\nDeclaration(Class(:Dog")
        .replace("(:partOf))\n", f"(:partOf))\nDeclaration(AnnotationProperty({synonym}))\n")
        .replace("# Class: :Dog", cat + "# Class: :Dog")
        .replace("SubClassOf(:Dog", f'AnnotationAssertion({synonym} :Dog "cur")\nSubClassOf(:Dog')
        .replace(
            '"paw")\n', '"paw")\n\n# Class: :Tail (:Tail)\n\nSubClassOf(:Tail ObjectSomeValuesFrom(:partOf :Dog))\n'
        )
    )


@pytest.mark.parametrize(
    ("name", "anchor", "addition"),
    [
        ("zoo.ttl", ':Paw a owl:Class ; rdfs:label "paw"@en ;', " rdfs:subClassOf :Animal ;"),
        ("zoo.trig", ':Paw a owl:Class ; rdfs:label "paw"@en ;', " rdfs:subClassOf :Animal ;"),
        ("zoo.owl", "<rdfs:label>paw</rdfs:label>", '<rdfs:subClassOf rdf:resource="&zoo;Animal"/>'),
    ],
)
def test_a_removal_takes_only_its_own_text(load, name, anchor, addition):
    workspace = load(SYNTAXES[name], name)
    revision = accept(workspace, ("paw", "is-a", "animal")).revision
    import_again(workspace, SYNTAXES[name].replace(anchor, anchor + addition))
    workspace.undo(revision, "tester")
    result = workspace.export(workspace.source_path)
    assert (result.warnings, result.data.decode()) == ([], SYNTAXES[name])


def test_a_block_that_cannot_be_trimmed_is_rewritten_alone(load):
    nested = (
        '<rdfs:seeAlso><owl:Class rdf:about="&zoo;Claw"><rdfs:comment>Sharp.</rdfs:comment></owl:Class></rdfs:seeAlso>'
    )
    workspace = load(
        source := SYNTAXES["zoo.owl"].replace(">paw</rdfs:label>", ">paw</rdfs:label>" + nested), "zoo.owl"
    )
    edit(workspace, "define", "Claw", "", old="Sharp.")
    result = workspace.export(workspace.source_path)
    assert ("Rewrote the blocks" in result.warnings[0], graph(load(result.data, "zoo.owl"))) == (True, graph(workspace))
    assert all("Paw" in line for line in difference(source, result.data) if line[0] == "-")


def test_a_file_that_cannot_be_patched_is_rewritten_and_export_says_so(load):
    single = '{"@id": "https://example.org/zoo/Dog", "@type": "http://www.w3.org/2002/07/owl#Class"}'
    workspace = load(single, "zoo.jsonld")
    accept(workspace, ("Dog", "synonym", "cur"))
    result = workspace.export(workspace.source_path)
    assert "Rewrote the whole file" in result.warnings[0]
    assert graph(load(result.data, "zoo.jsonld")) == graph(workspace)


def test_a_change_that_the_syntax_cannot_hold_is_named(zoo, tmp_path):
    revision = accept(zoo, ("dog", "eats", "tree")).revision
    accept(zoo, ("dog", "synonym", "cur"))
    [named] = [warning for warning in zoo.export(tmp_path / "out.csv").warnings if "“dog” eats “tree”" in warning]
    assert f"revision {revision}" in named


@pytest.mark.parametrize("encoding", ["UTF-16", "ISO-8859-1"])
def test_xml_keeps_its_declared_encoding(load, encoding):
    workspace = load(ZOO_XML.replace("UTF-8", encoding).encode(encoding), "zoo.owl")
    accept(workspace, ("dog", "synonym", "Köter 犬"))
    dog = load(exported(workspace, "out.owl"), "zoo.owl").show("dog")
    assert (dog.definition, dog.synonyms) == ("Hündchen", ["Köter 犬"])


def test_additions_escape_the_language_and_base_of_the_file(load):
    source = ZOO_XML.replace("<rdf:RDF ", '<rdf:RDF xml:lang="en" xml:base="https://example.org/other" ', 1)
    for workspace in (load(source, "zoo.owl"), load(PREFIXES + "<#Dog> a owl:Class .", "zoo.ttl")):
        accept(workspace, ("dog", "synonym", "cur"))
        assert graph(load(exported(workspace, workspace.source_path.name), workspace.source_path.name)) == graph(
            workspace
        )


def test_export_does_not_overwrite_a_source_that_someone_has_edited(zoo):
    for synonym in ("cur", "pooch"):
        accept(zoo, ("dog", "synonym", synonym))
        zoo.export(zoo.source_path)
    edited = zoo.source_path.read_text() + ":Cat a owl:Class .\n"
    zoo.source_path.write_text(edited)
    (link := zoo.path.parent / "link.ttl").symlink_to(zoo.source_path)
    for target in (zoo.source_path, link):
        with pytest.raises(InputError, match="has changed since"):
            zoo.export(target)
    Workspace.import_file(zoo.source_path, zoo.path)
    zoo.export(zoo.source_path)
    assert zoo.source_path.read_text() == edited


def test_the_source_stays_protected_when_the_checkout_moves(zoo, tmp_path):
    moved = copy_folder(zoo.path.parent, tmp_path / "moved")
    (moved / "zoo.ttl").write_text(ZOO + ":Cat a owl:Class .\n")
    with pytest.raises(InputError, match="has changed since"):
        Workspace(moved / "workspace").export(moved / "zoo.ttl")


def test_a_source_stays_protected_after_a_copy_of_it_was_imported(zoo, tmp_path):
    source = zoo.source_path
    Workspace.import_file(shutil.copy(source, tmp_path / "copy.ttl"), zoo.path)
    source.write_text(ZOO + ":Cat a owl:Class .\n")
    with pytest.raises(InputError, match="has changed since"):
        zoo.export(source)


def test_new_names_follow_the_files_tag_and_skos_xl(load):
    source = PREFIXES + "@prefix xl: <http://www.w3.org/2008/05/skos-xl#> .\n"
    source += ':c1 a skos:Concept ; xl:prefLabel :l1 . :l1 xl:literalForm "Dogs"@en-US .\n'
    workspace = load(source)
    revisions = [
        accept(workspace, c).revision
        for c in (Change(AddConcept("Pugs", EX + "c1", "en")), ("Pugs", "synonym", "Mops"))
    ]
    output = exported(workspace, "zoo.ttl")
    assert (b'xl:literalForm "Mops"@en-US' in output, b"skos:prefLabel" in output) == (True, False)
    assert content(load(output)) == content(workspace)
    import_again(workspace, output)
    for revision in reversed(revisions):
        workspace.undo(revision, "tester")
    assert exported(workspace, "zoo.ttl").decode() == source


def test_a_file_is_replaced_whole_and_keeps_its_mode(zoo):
    zoo.source_path.chmod(0o640)
    accept(zoo, ("dog", "synonym", "cur"))
    with zoo.source_path.open() as reader:
        zoo.export(zoo.source_path)
        assert reader.read() == ZOO
    assert stat.S_IMODE(zoo.source_path.stat().st_mode) == 0o640
    assert sorted(path.name for path in zoo.path.parent.iterdir()) == ["workspace", "zoo.ttl"]
