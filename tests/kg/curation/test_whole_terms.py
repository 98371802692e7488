"""A term with all its parts is one change, and is written as the file writes its own."""

import json
import re

import pytest

from kg import InputError, Workspace
from kg.errors import RefusedError
from tests.cells import CELLS, ORCID
from tests.support import OBO, difference, edit, exported, import_again, real_data, real_project, set_setting
from tests.zoo import FILES, PREFIXES, THESAURUS, ZOO, ZOO_OBO

ISSUE = "https://example.org/cells/issues/7"
WHOLE = [
    *("add", "gland fibroblast", "--parent", "fibroblast", "--definition", "A fibroblast in a gland."),
    *("--reference", "pmid: 12", "--reference", "https://doi.org/10.1000/x", "--synonym", "broad:gland cell"),
    *("--relation", "part-of", "UBERON:0002530", "--relation", "part of", "organ", "--comment", "Rare."),
    *("--equivalent-to", "fibroblast and 'part of' some 'thyroid gland'", "--subset", "core", "--tracker", ISSUE),
]


def changed(workspace, before=CELLS):
    lines = difference(before, exported(workspace, "out" + workspace.source_path.suffix))
    return [re.sub(r"20\d\d-\d\d-\d\dT[\d:]+Z", "now", line) for line in lines if line[1:]]


def case(name):
    return real_data(f"../cases/{name}")


def test_a_whole_term_is_one_revision_in_the_files_own_way(cells, cli):
    made = json.loads(cli(*WHOLE, "--json").stdout)
    assert (made["revision"], made["iri"]) == (2, OBO + "CELL_0000020")
    new = "obo:CELL_0000020"
    cited = 'Annotation(oboInOwl:hasDbXref "DOI:10.1000/x") Annotation(oboInOwl:hasDbXref "PMID:12")'
    assert [line[1:] for line in changed(cells) if "AnnotationProperty(" not in line] == [
        f"Declaration(Class({new}))",
        "Declaration(Class(obo:UBERON_0002530))",
        f"# Class: {new} (gland fibroblast)",
        f'AnnotationAssertion({cited} obo:IAO_0000115 {new} "A fibroblast in a gland.")',
        f'AnnotationAssertion(obo:IAO_0000233 {new} "{ISSUE}"^^xsd:anyURI)',
        f"AnnotationAssertion(terms:contributor {new} <{ORCID}>)",
        f'AnnotationAssertion(terms:date {new} "now"^^xsd:dateTime)',
        f'AnnotationAssertion(oboInOwl:hasBroadSynonym {new} "gland cell")',
        f"AnnotationAssertion(oboInOwl:inSubset {new} <{OBO}cell#core>)",
        f'AnnotationAssertion(rdfs:comment {new} "Rare.")',
        f'AnnotationAssertion(rdfs:label {new} "gland fibroblast")',
        f"EquivalentClasses({new} ObjectIntersectionOf(obo:CELL_0000002 "
        "ObjectSomeValuesFrom(obo:BFO_0000050 obo:CELL_0000010)))",
        f"SubClassOf({new} obo:CELL_0000002)",
        f"SubClassOf({new} ObjectSomeValuesFrom(obo:BFO_0000050 obo:CELL_0000005))",
        f"SubClassOf({new} ObjectSomeValuesFrom(obo:BFO_0000050 obo:UBERON_0002530))",
    ]
    export = cells.export(cells.path.parent / "summary.md")
    assert export.terms_to_import == ["UBERON:0002530"]
    for words in (
        "It is equivalent to fibroblast and 'part of' some 'thyroid gland'.",
        "### Newly inferred (1)\n\n- **gland fibroblast** (`CELL:0000020`) is a kind of **cell of thyroid gland**",
        "### Terms to import (1)\n\n- `UBERON:0002530`",
    ):
        assert words in export.data.decode()
    cells.undo(2, "tester")
    assert changed(cells) == []


@pytest.mark.parametrize("name", ["cells.owl", "cells.obo", "cells.ttl", "cells.rdf", "cells.owx", "cells.jsonld"])
def test_a_whole_term_is_merged_by_importing_its_export(cells, load, cli, name):
    workspace = load(exported(cells, name), name)
    assert cli(*WHOLE, "-w", workspace.path).exit_code == 0
    before = workspace.show("gland fibroblast")
    assert import_again(workspace, exported(workspace, name)).merged == [1]
    after = workspace.show("gland fibroblast")
    assert (after.axioms, after.names, after.definition) == (before.axioms, before.names, before.definition)


def test_each_part_can_be_changed_by_command(cells, cli):
    name = "fibroblast of lung"
    for words in (
        ("define", name, "--reference", "PMID:2"),
        ("define", name, "--equivalent-to", "fibroblast and 'part of' some heart"),
        ("edit", name, "synonym", "LF", "--type", "abbreviation", "--reference", "PMID:3"),
        ("edit", name, "synonym", "LFB", "--old", "LF", "--scope", "related"),
        ("edit", name, "comment", "First."),
        ("edit", name, "comment", "Second.", "--old", "First."),
        ("edit", name, "subset", "core"),
        ("edit", name, "subset", "core", "--remove"),
        ("rename", name, "cardiac fibroblast"),
    ):
        assert cli(*words).exit_code == 0, words
    shown = json.loads(cli("show", "cardiac fibroblast", "--json").stdout)
    assert shown["axioms"] == ["EquivalentTo: fibroblast and 'part of' some heart"]
    notes = {one["value"]: [note["value"] for note in one["annotations"]] for one in shown["annotations"]}
    assert notes["Any fibroblast that is part of a lung."] == ["PMID:2"]
    assert (sorted(notes["LFB"]), "Second." in notes, "First." in notes) == (
        ["PMID:3", OBO + "OMO_0003000"],
        True,
        False,
    )
    assert {"-# Class: obo:CELL_0000011 (fibroblast of lung)", "+# Class: obo:CELL_0000011 (cardiac fibroblast)"} < {
        *changed(cells)
    }


@pytest.mark.parametrize(
    ("parts", "problem"),
    [
        ({"xref": "PMID:1"}, "no field “xref”"),
        ({"references": ["PMID:1"]}, "belongs to a definition"),
        ({"definition": "A cell.", "references": ["my notes"]}, "is no reference"),
        ({"synonyms": [{"text": "a", "kind": "exact"}]}, "no field “kind”"),
        ({"equivalent_to": "cell and 'part of' some"}, "needs a concept or a relation after"),
        ({"equivalent_to": "cell and 'part of' some lungs"}, "Did you mean “lung”"),
        ({"equivalent_to": "cell and 'part of'"}, "follow it with “some”"),
        ({"equivalent_to": "cell and 'part of' some BFO:0000050"}, "is a relation"),
        ({"equivalent_to": "cell"}, "alone defines nothing"),
        ({"equivalent_to": "cell and " + "'part of' some (cell and " * 12 + "neuron" + ")" * 12}, "nested at most"),
        ({"relations": [("part-of", "CELL:0009999")]}, "No concept"),
        ({"tracker": "javascript:alert(1)"}, "http"),
    ],
)
def test_a_slip_is_named(cells, parts, problem):
    with pytest.raises(InputError, match=problem):
        cells.editing.add("new cell", parents=["cell"], **parts)


@pytest.mark.parametrize(
    ("label", "parts", "reason"),
    [
        ("neuron", {}, "duplicate_label"),
        ("Lung", {"equivalent_to": "cell and organ"}, "unsatisfiable"),
        ("pulmonary fibroblast", {"equivalent_to": "fibroblast and 'part of' some lung"}, "equivalent"),
        ("new cell", {"definition": "Any neuron that is part of a heart."}, "duplicate_definition"),
        ("new cell", {"subsets": ["rare"]}, "no subset “rare”"),
    ],
)
def test_a_refused_term_leaves_nothing_behind(cells, label, parts, reason):
    with pytest.raises(RefusedError, match=reason):
        edit(cells, "add", label, parents=["cell"], **parts)
    assert (cells.revision, cells.queue.find()) == (1, [])


def test_the_preview_says_where_the_reasoner_puts_it(cells):
    place = cells.editing.preview(
        cells.editing.add("liver cell", equivalent_to="cell and 'part of' some liver")
    ).position
    labels = [list(map(cells.concepts.label, iris)) for iris in place]
    assert labels == [["cell"], ["fibroblast of liver", "stem cell of liver"], []]


def test_a_syntax_refuses_a_logical_definition_that_it_cannot_hold(load):
    with pytest.raises(InputError, match="An OBO file holds only"):
        load(ZOO_OBO, "zoo.obo").editing.define_logically("paw", "animal and part_of only dog")
    with pytest.raises(InputError, match="thesaurus"):
        load(THESAURUS).editing.define_logically("Cats", "Animals and Dogs")


def test_retiring_says_why_and_the_summary_lists_every_effect(cells):
    edit(cells, "remove_relation", "fibroblast", "is-a", "cell")
    edit(cells, "retire", "neuron of skin", consider=["neuron"], reason="Too vague.", tracker=ISSUE)
    shown = {one["label"]: one["value"] for one in cells.show("CELL:0000014").annotations}
    assert (shown["label"], shown["definition"]) == (
        "obsolete neuron of skin",
        "OBSOLETE. Any neuron that is part of a skin.",
    )
    assert (shown["comment"], shown["tracker link"]) == ("Reason for obsoletion: Too vague.", ISSUE)
    summary = exported(cells, "summary.md").decode()
    assert "Added: In place of “obsolete neuron of skin” (CELL:0000014), consider “neuron” (CELL:0000003)" in summary
    assert "Removed: “obsolete neuron of skin” (CELL:0000014) is equivalent to “neuron” (CELL:0000003)" in summary
    lost = summary.partition("### No longer inferred (1)")[2]
    assert "**fibroblast of lung** (`CELL:0000011`) is a kind of **cell of lung** (`CELL:0000015`)" in lost


def test_a_merge_in_obo_syntax_keeps_its_stanza_from_the_owl_api(load):
    old = "\n[Term]\nid: ZOO:0008\nname: obsolete beast\nproperty_value: IAO:0000231 OMO:0001000\nis_obsolete: true\n"
    workspace = load(ZOO_OBO + old, "zoo.obo")
    edit(workspace, "merge", "paw", "dog"), edit(workspace, "retire", "plant", reason="Term split")
    assert [line for line in changed(workspace, ZOO_OBO + old) if "IAO:0000231" in line] == [
        "+property_value: IAO:0000231 IAO:0000229"
    ]


def test_the_settings_override_a_convention(cells):
    set_setting(cells, "conventions", date_as="date", contributor="")
    edit(cells, "add", "glial cell", parents=["cell"])
    [date] = [line for line in changed(cells) if "terms:" in line]
    assert re.fullmatch(r'\+AnnotationAssertion\(terms:date obo:CELL_0000020 "\d{4}-\d\d-\d\d"\^\^xsd:date\)', date)


def test_synonyms_and_typed_strings_follow_the_file(load):
    term = (
        '<{0}X_000000{1}> a owl:Class ;\n  <{0}IAO_0000118> "s{1}"^^xsd:string ;\n  rdfs:label "n{1}"^^xsd:string .\n'
    )
    workspace = load(source := PREFIXES + "".join(term.format(OBO, number) for number in range(1, 4)))
    set_setting(workspace, "ontology", provenance="none")
    edit(workspace, "change", "add-synonym", subject="n2", text="other")
    assert changed(workspace, source) == [f'+  <{OBO}IAO_0000118> "other"^^xsd:string ;']


def test_a_components_terms_take_additions_in_the_edit_file(tmp_path):
    Workspace.import_file(source := case("component/mini-edit.obo"), tmp_path / "workspace")
    workspace = Workspace(tmp_path / "workspace")
    edit(workspace, "change", "add-synonym", subject="liver transplantation", text="liver graft")
    added = [line.partition(" {")[0] for line in changed(workspace, source.read_text())]
    assert added == ["+[Term]", "+id: MINI:0000002", '+synonym: "liver graft" EXACT []']
    assert (
        "a component states this"
        in edit(workspace, "label", "MINI:0000002", "graft", old="liver transplantation").reasons[0]
    )


def test_a_class_that_is_only_declared_is_no_concept(cells):
    assert (OBO + "UBERON_0000001" in cells.concepts, len(cells.concepts)) == (False, 19)


def test_the_tutorials_term_takes_a_label_and_a_reference(tmp_path, cli):
    Workspace.import_file(real_project("cl", tmp_path), tmp_path / "workspace")
    set_setting(workspace := Workspace(tmp_path / "workspace"), "curation", id_range=[9900001, 9900099])
    said = cli("add", "fibroblast of thyroid gland", "--suggested", "--reference", "PMID:12345678").stdout
    assert said.startswith("Revision 2: “fibroblast of thyroid gland” is a kind of “fibroblast” (CL:9900001)")
    term = workspace.show("CL:9900001")
    assert term.equivalent_to == "fibroblast and 'part of' some UBERON:0002046"
    assert term.definition == "A fibroblast that is part of the thyroid gland."


def test_the_first_axiom_outside_el_goes_to_hermit(cells, one_java):
    empty = "neuron and ('part of' some lung) and ('part of' only (not lung))"
    assert "unsatisfiable" in edit(cells, "add", "odd neuron", equivalent_to=empty).reasons[0]
    decision = edit(cells, "add", "lonely neuron", equivalent_to="neuron and 'part of' only lung")
    assert (decision.outcome, decision.reasons) == ("committed", ())


def test_a_removed_logical_definition_leaves_its_genus(cells):
    edit(cells, "define_logically", "neuron of skin", "", old="neuron and 'part of' some skin")
    assert cells.show("neuron of skin").axioms == ["SubClassOf: neuron"]


def test_importing_the_same_file_merges_nothing(cells):
    edit(cells, "add", "glia", parents=["cell"]), edit(cells, "retire", "neuron of skin")
    assert import_again(cells, CELLS).counts() == ""


def test_the_summary_has_a_new_term_as_it_is_by_now(cells):
    edit(cells, "add", "glia", parents=["cell"], definition="Old.", synonyms=["glia", "neuroglia"], tracker=ISSUE)
    edit(cells, "label", "glia", "glial cell", old="glia"), edit(cells, "define", "glial cell", "New.", old="Old.")
    new = exported(cells, "summary.md").decode().partition("### Edits")[0].splitlines()
    assert new[4].startswith("- **glial cell** (`CELL:0000020`) is a kind of **cell**")
    assert new[5:7] == ["  - It is also called “neuroglia”.", f"  - It has the tracker “<{ISSUE}>”."]


def test_individuals_and_data_properties_go_by_their_local_names(load):
    workspace = load(ZOO + ":Rex a owl:NamedIndividual, :Dog . :age a owl:DatatypeProperty .")
    change = workspace.editing.define_logically("pet", "animal and eats value Rex and age min 1")
    assert change.text == "animal and eats value :Rex and :age min 1"
    with pytest.raises(InputError, match="is a class"):
        workspace.editing.define_logically("pet", "animal and eats value :Dog")


def test_a_merge_in_a_term_table_is_merged_by_its_export(load):
    workspace = load(FILES["zoo.csv"], "zoo.csv")
    with pytest.raises(InputError, match="no place for a reason"):
        workspace.editing.merge("tail", "paw", reason="The same.")
    edit(workspace, "merge", "tail", "paw")
    assert import_again(workspace, exported(workspace, "zoo.csv")).counts() == "1 merged"
