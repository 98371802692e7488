import pytest

from kg.curation.changes.additions import AddMapping
from kg.errors import FileError
from kg.model.change import Change, Kind
from kg.model.proposal import Outcome, Status
from tests.support import EX, OBO, accept, difference, exported, found, graph, import_again, quotes, sentences
from tests.zoo import FILES, THESAURUS, ZOO, ZOO_OBO

TAXON = OBO + "NCBITaxon_9615"
XREF = "<http://www.geneontology.org/formats/oboInOwl#hasDbXref>"
SOURCES = FILES | {"thesaurus.ttl": THESAURUS.replace('"Dogs"', '"dog"').encode()}


def submit(workspace, target=TAXON):
    claim = Change(AddMapping(workspace.show("dog").iri, target, "Canis familiaris"))
    return workspace.queue.submit([found(claim, evidence=quotes(workspace, "Dogs."))])


def mapped(workspace, target=TAXON):
    assert submit(workspace, target) == {Kind.MAPPING: 1}
    [decision] = workspace.decisions.accept(workspace.queue.order(), "tester")
    assert decision.outcome is Outcome.COMMITTED
    return decision.revision


@pytest.mark.parametrize("name", SOURCES)
@pytest.mark.parametrize("target", [TAXON, "https://other.example/taxa/dog#1"])
def test_a_mapping_is_written_merged_and_undone_in_every_syntax(load, name, target):
    workspace = load(SOURCES[name], name)
    revision = mapped(workspace, target)
    export = workspace.export(workspace.source_path)
    assert not [warning for warning in export.warnings if "lacks" in warning]
    assert not submit(load(export.data, name), target)

    assert import_again(workspace, export.data).merged == [1]
    assert workspace.check().consistent
    workspace.undo(revision, "tester")
    assert not workspace.concepts.links(workspace.show("dog").iri, target)
    assert submit(load(exported(workspace, name), name), target)


def test_obo_gets_one_xref_and_sssom_the_exact_match(load, monkeypatch):
    monkeypatch.setattr("kg.storage.journal.decisions.now", lambda: "2030-01-02T03:04:05+00:00")
    workspace = load(ZOO_OBO, "zoo.obo")
    mapped(workspace)
    assert difference(ZOO_OBO, exported(workspace, "out.obo")) == [
        '+xref: NCBITaxon:9615 {created_by="tester", creation_date="2030-01-02T03:04:05Z"}'
    ]
    sssom = exported(workspace, "zoo.sssom.tsv").decode()
    assert "ZOO:0002\tdog\tskos:exactMatch\tNCBITaxon:9615\tCanis familiaris\tsemapv:ManualMappingCuration" in sssom
    assert (sssom.count("NCBITaxon:9615"), f'"NCBITaxon": "{OBO}NCBITaxon_"' in sssom) == (1, True)
    assert "lacks all or part of revision 2" in workspace.export(workspace.path.parent / "out.csv").warnings[-1]


def test_the_other_concepts_label_is_used_everywhere(zoo):
    mapped(zoo)
    sentence = "“dog” exactly matches “Canis familiaris” (NCBITaxon:9615)"
    assert sentences(zoo, Status.ACCEPTED) == [zoo.history()[-1].summary] == [sentence]
    expected = {"kind": "mapping", "object": TAXON, "object_label": "Canis familiaris", "text": None}
    assert zoo.queue.get(1).as_json().items() >= expected.items()
    assert "exactly matches **Canis familiaris** (`NCBITaxon:9615`)" in exported(zoo, "changes.md").decode()
    assert "AI skos:exactMatch" in exported(zoo, "changes.robot.tsv").decode()
    assert "exact matches" in exported(zoo, "zoo.csv").decode()


def test_an_unmerged_mapping_is_applied_again_and_a_dropped_one_returns(zoo):
    before = graph(zoo)
    mapped(zoo)
    assert import_again(zoo, ZOO + "# A remark.\n").applied_again == [1]
    import_again(zoo, exported(zoo, "zoo.ttl"))
    assert (import_again(zoo, ZOO).returned, graph(zoo)) == ([1], before)


@pytest.mark.parametrize(
    ("statement", "target"),
    [
        (f":Dog skos:broadMatch <{TAXON}>", TAXON),
        (f"<{TAXON}> skos:exactMatch :Dog", TAXON),
        (f":Dog owl:equivalentClass <{TAXON}>", TAXON),
        (f':Dog {XREF} "NCBITaxon:9615"', TAXON),
        (f':Dog {XREF} "MESH:D004285"', "http://id.nlm.nih.gov/mesh/D004285"),
        (f':Dog {XREF} "EFO:0000001"', "http://www.ebi.ac.uk/efo/EFO_0000001"),
    ],
)
def test_a_stated_mapping_is_not_proposed(load, statement, target):
    workspace = load(f"{ZOO}{statement} .")
    assert not submit(workspace, target)
    assert submit(workspace, target + "0")


def test_the_same_number_in_another_ontology_is_another_concept(load):
    assert submit(load(f'{ZOO}:Dog {XREF} "MESH:9615" .'))


def test_an_obo_file_that_uses_exact_matches_gets_one(load):
    source = ZOO_OBO.replace("xref: WIKI:Dog", "property_value: skos:exactMatch WIKI:Dog")
    workspace = load(source, "zoo.obo")
    mapped(workspace)
    [line] = difference(source, exported(workspace, "out.obo"))
    assert line.startswith("+property_value: ") and "exactMatch NCBITaxon:9615 {" in line


@pytest.mark.parametrize(("target", "reason"), [(EX + "Pet", "belongs to this ontology"), ("a b>", "is no IRI")])
def test_a_target_must_be_an_iri_of_another_ontology(zoo, target, reason):
    decision = accept(zoo, Change(AddMapping(EX + "Dog", target)))
    assert (decision.outcome, reason in decision.reasons[0]) == (Outcome.REFUSED, True)


def test_undo_leaves_a_colleagues_looser_match(zoo):
    revision = mapped(zoo)
    import_again(zoo, exported(zoo, "zoo.ttl") + f":Dog skos:closeMatch <{TAXON}> .\n".encode())
    zoo.undo(revision, "tester")
    assert [link.predicate[-10:] for link in zoo.concepts.links(EX + "Dog", TAXON)] == ["closeMatch"]
    assert "skos:closeMatch" in zoo.queue.get(1).verdict.reasons[0]


def test_a_tables_exact_match_must_be_an_identifier(load):
    assert not submit(load("label,exact match\ndog,NCBITaxon:9615\n", "zoo.csv"))
    with pytest.raises(FileError, match="row 2: the exact match “the dog” is no IRI or CURIE"):
        load("label,exact match\ndog,the dog\n", "zoo.csv")
