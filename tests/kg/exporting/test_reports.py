import csv
import gzip
import io

import openpyxl
import pytest
import yaml
from lxml import etree, html
from markdown_it import MarkdownIt

from kg.curation.changes.additions import AddConcept
from kg.documents.document import Document
from kg.model.change import Change
from kg.model.proposal import Evidence, Finding
from tests.support import OBO, accept, exported, import_again
from tests.zoo import ZOO, ZOO_OBO

MARKUP = "=HYPERLINK(<b>*x*</b> [a](b) @team #1 &amp; `c`)"


def rows(data, separator="\t"):
    lines = (line for line in io.StringIO(data.decode("utf-8-sig")) if not line.startswith("#"))
    return list(csv.reader(lines, delimiter=separator))


@pytest.fixture
def changed(load):
    workspace = load(ZOO_OBO, "zoo.obo")
    merged = accept(workspace, ("paw", "synonym", "foot")).revision
    accept(workspace, ("paw", "synonym", "pad"))
    import_again(workspace, exported(workspace, "zoo.obo"))
    workspace.undo(merged, "tester")
    workspace.undo(accept(workspace, ("dog", "synonym", "mutt")).revision, "tester")
    paper = Document("paper.pdf", "A puppy is a <i>young</i> dog.", "PMID:7")
    puppy = Change(AddConcept("puppy", OBO + "ZOO_0002", "en"))
    workspace.library.add_documents([paper])
    workspace.queue.submit([Finding(puppy, 1, "test", (Evidence(paper.name, paper.digest, paper.text),))])
    for claim in (puppy, ("paw", "part-of", "puppy"), ("dog", "synonym", MARKUP)):
        accept(workspace, claim)
    return workspace


def test_the_summary_lists_what_the_file_lacks_and_keeps_text_as_text(changed):
    page = html.fromstring(MarkdownIt().render(exported(changed, "changes.md").decode()))
    assert page.xpath("//h3/text()") == ["New concepts (1)", "New relations (1)", "New synonyms (1)", "Removed (1)"]
    text = page.text_content()
    assert "@team" not in text
    assert MARKUP in text.replace("\u200b", "")
    assert "puppy (ZOO:0010) is a kind of dog (ZOO:0002). Accepted by tester" in text
    assert "“A puppy is a <i>young</i> dog.” (PMID:7)" in text
    assert page.xpath("//a/@href") == ["https://pubmed.ncbi.nlm.nih.gov/7"]
    assert ("“foot”" in text, "pad" in text, "mutt" in text) == (True, False, False)


def test_the_robot_template_has_a_row_for_each_change_and_names_removals(changed, tmp_path):
    result = changed.export(tmp_path / "template.tsv", "robot")
    _, templates, *changes = rows(result.data)
    puppy, paw, dog = ([pair for pair in zip(templates, row, strict=True) if pair[1]] for row in changes)
    assert puppy[:3] == [("ID", "ZOO:0010"), ("TYPE", "owl:Class"), ("A rdfs:label", "puppy")]
    assert puppy[puppy.index(("SC %", "ZOO:0002")) + 1] == (">A oboInOwl:source", "PMID:7")
    assert paw[2:4] == [("SC 'part of' some %", "ZOO:0010"), (">A oboInOwl:created_by", "tester")]
    assert dog[2] == ("A oboInOwl:hasExactSynonym", "'" + MARKUP)
    assert ("apostrophe" in result.warnings[0], "“foot”" in result.warnings[1]) == (True, True)


def test_names_come_one_to_a_row_and_stay_text(changed):
    table = rows(exported(changed, "names.csv", "names"), ",")
    dog = [row[2:] for row in table if row[0] == "ZOO:0002"]
    assert dog == [
        ["dog", "en", "label"],
        ["'" + MARKUP, "en", "exact"],
        ["cur", "en", "related"],
        ["pooch", "en", "exact"],
    ]
    cell = openpyxl.load_workbook(io.BytesIO(exported(changed, "names.xlsx", "names"))).active["C4"]
    assert (cell.value, cell.data_type) == (MARKUP, "s")


def test_tbx_has_the_terms_of_each_live_concept_by_language(zoo):
    root = etree.fromstring(exported(zoo, "zoo.tbx"))
    assert len(root.xpath("/martif/text/body/termEntry")) == 9
    assert root.xpath("//termEntry[.//term='animal']/langSet[@xml:lang='de']/tig/term/text()") == ["Tier"]
    assert root.xpath("//langSet[tig/term='dog']//text()[normalize-space()]") == [
        *("A tame wolf.", "dog", "preferredTerm-admn-sts", "hound", "admittedTerm-admn-sts")
    ]


def test_sssom_has_each_mapping_as_curies_that_expand_again(load, tmp_path):
    links = f""":Dog skos:exactMatch <{OBO}NCBITaxon_9615>, <https://a.example/taxa/dog>, <https://b.example/taxa/dog> ;
        <http://www.geneontology.org/formats/oboInOwl#hasDbXref> "MESH:D004285", "see the book" ;
        owl:equivalentClass :Pet .
        :Beast skos:closeMatch <https://a.example/taxa/beast> ."""
    result = load(ZOO + links).export(tmp_path / "zoo.sssom.tsv")
    meta = yaml.safe_load("\n".join(line[1:] for line in result.data.decode().splitlines() if line[0] == "#"))
    header, *mappings = rows(result.data)

    def expand(curie):
        return meta["curie_map"][curie.partition(":")[0]] + curie.partition(":")[2]

    assert header == [
        "subject_id",
        "subject_label",
        "predicate_id",
        "object_id",
        "object_label",
        "mapping_justification",
    ]
    assert {(expand(row[0]), row[1]) for row in mappings} == {("https://example.org/zoo/Dog", "dog")}
    assert sorted((row[2], expand(row[3])) for row in mappings) == [
        ("oboInOwl:hasDbXref", "https://bioregistry.io/MESH:D004285"),
        *(
            ("skos:exactMatch", iri)
            for iri in (OBO + "NCBITaxon_9615", "https://a.example/taxa/dog", "https://b.example/taxa/dog")
        ),
    ]
    assert ({"license", "mapping_set_id"} < meta.keys(), "left out (1)" in result.warnings[0]) == (True, True)


@pytest.mark.parametrize("name", ["changes.md", "zoo.sssom.tsv"])
def test_a_report_that_is_called_gz_is_compressed(changed, name):
    assert gzip.decompress(exported(changed, f"{name}.gz")) == exported(changed, name)
