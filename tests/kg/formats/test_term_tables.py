import csv
import io
from datetime import date

import openpyxl
import pytest
from openpyxl.chart import BarChart

from kg import InputError, Workspace
from kg.curation.changes.additions import AddConcept
from kg.model.change import Change
from tests.support import OBO, accept, content, difference, exported
from tests.zoo import ZOO_ROWS, delimited, workbook

CLEAN = delimited(ZOO_ROWS)
TITLED = [["Our terms"], [], *ZOO_ROWS[:3], [""] * 6, *ZOO_ROWS[3:], [], ["Total: 4"]]
RESPELT = [["Term ID", " NAME ", "Is_A", "Part-Of", "Synonym(s)", "Description"], *ZOO_ROWS[1:]]


def test_a_table_gives_concepts(load):
    workspace = load(CLEAN, "zoo.csv")
    dog = workspace.show("Z2")
    assert (dog.label, dog.synonyms, dog.definition) == ("dog", ["hound", "Köter"], 'A "tame" wolf, mostly.')
    assert (dog.parents, workspace.show("tail").part_of) == ([workspace.show("animal").iri], [dog.iri])


@pytest.mark.parametrize(
    ("name", "data"),
    [
        *(("zoo.csv", delimited(TITLED, separator)) for separator in ",;\t|"),
        *(("zoo.csv", CLEAN.encode(encoding)) for encoding in ("utf-8-sig", "utf-16", "cp1252")),
        ("zoo.csv", "sep=;\r\n" + delimited(RESPELT, ";").replace("\n", "\r\n")),
        ("zoo.csv", delimited([row[::-1] for row in ZOO_ROWS])),
        ("zoo.csv", CLEAN.replace(",Z1,", ", Animal ,").replace("hound; ", "hound|")),
        ("zoo.csv", CLEAN.replace("hound; ", "hound\n") + CLEAN),
        ("zoo.csv", CLEAN.replace("\n", "\nID,LABEL,SC %,,,\n", 1).replace("animal,", "animal,-")),
        (
            "zoo.csv",
            delimited(
                [
                    [*row[:4], *([*row[4].split("; "), ""] if n else ["Synonym 1", "Synonym 2"])[:2], row[5]]
                    for n, row in enumerate(ZOO_ROWS)
                ]
            ),
        ),
        ("zoo.txt", delimited(ZOO_ROWS, "\t").encode("utf-16")),
        ("zoo.xlsx", workbook([["Read me"], ["name", "of the editor"]], TITLED)),
    ],
    ids=lambda value: value if len(value) < 10 else "",
)
def test_a_table_reads_the_same_however_it_was_saved_and_takes_changes(load, name, data):
    workspace = load(data, name)
    assert content(workspace) == content(load(CLEAN, "zoo.csv"))
    accept(workspace, ("dog", "synonym", "Töle; a|b" if data == CLEAN.encode("cp1252") else "犬; a|b"))
    accept(workspace, Change(AddConcept("puppy", workspace.show("dog").iri, "en")))
    assert content(load(exported(workspace, name), name)) == content(workspace)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace(",Z1,", ",animl,"), "row 3: no row has the id or label “animl”. Did you mean “animal”?"),
        (CLEAN.replace(",Z1,", ",paw,").replace("tail", "paw"), "row 3: “paw” is the label of 2 rows"),
        (CLEAN.replace("Z3", "Z2"), "row 4: “paw” would have the same id as “dog”"),
        (CLEAN.replace("Z3", ""), "row 4 has no id"),
        (CLEAN.replace("definition", "Label"), "two columns are called 'label'"),
        (CLEAN.replace("hound; Köter", "#N/A"), "row 3: the cell under 'synonyms' holds the error #N/A"),
        (workbook([*ZOO_ROWS, ["Z5", "pug", "=A3"]]), "row 6: the cell under 'parent' is a formula without a value"),
        (workbook([*ZOO_ROWS, ["Z5", date(2024, 9, 2)]]), "row 6: the cell under 'label' has become a date"),
    ],
    ids=lambda value: value[-20:] if isinstance(value, str) else "xlsx",
)
def test_an_ambiguous_table_is_refused_with_its_row(load, text, message):
    with pytest.raises(InputError) as raised:
        load(text, "zoo.csv")
    assert message in str(raised.value)


def test_a_change_touches_its_own_row_and_follows_the_tables_habits(load, tmp_path):
    text = "id;label;parent;owner\nGO:01;animal;;Ann\nGO:02;dog;animal;\nGO:03;pet;OTHER:1;\nGO:04;cat;animal, pet;\n"
    (tmp_path / "zoo.csv").write_text(text)
    unread, dangling = Workspace.import_file(tmp_path / "zoo.csv", tmp_path / "workspace").warnings
    assert ("'owner'" in unread, "OTHER:1" in dangling) == (True, True)
    workspace = Workspace(tmp_path / "workspace")
    assert workspace.show("cat").parents == [OBO + "GO_01", OBO + "GO_03"]
    accept(workspace, ("dog", "is-a", "pet"))
    accept(workspace, Change(AddConcept("puppy", OBO + "GO_02", "en")))
    expected = ["-GO:02;dog;animal;", '+GO:02;dog;"animal; pet";', "+GO:05;puppy;dog;"]
    assert difference(text, exported(workspace, "zoo.csv")) == expected


def test_a_table_without_ids_names_concepts_by_their_labels(load):
    workspace = load("term,parent\nanimal,\nguide dog,animal\nC,\nC++,C\n", "zoo.csv")
    for label in ("CD4+ dog", "CD4- dog"):
        accept(workspace, Change(AddConcept(label, workspace.show("guide dog").iri, "en")))
    assert content(load(exported(workspace, "zoo.csv"), "zoo.csv")) == content(workspace)


def test_a_new_column_lengthens_every_row_and_notes_need_their_column(load):
    workspace = load("id,label,change notes,Obsolete\n1,dog,,\n2,cur,,TRUE\n", "zoo.csv")
    accept(workspace, ("dog", "synonym", "hound"))
    header, dog, cur = csv.reader(io.StringIO(exported(workspace, "zoo.csv").decode()))
    assert (header[4], dog[4], cur[4], workspace.show("cur").retired) == ("synonyms", "hound", "", True)
    assert dog[2].endswith("tester added: “dog” is also called “hound”")


def test_a_workbook_is_read_as_it_is_shown(load, tmp_path):
    rows = [["id", "label", "parent"], [1, "animal"], [2, "dog", "animal"], [3, "cat"], [4, "pet"]]
    book = openpyxl.load_workbook(io.BytesIO(workbook(rows, ZOO_ROWS[:1])))
    book.worksheets[1].delete_cols(3, 4)
    book.active.merge_cells("C3:C4")
    book.active["A2"].number_format = "000"
    book.save(tmp_path / "zoo.xlsx")
    assert "not 'Sheet1'" in Workspace.import_file(tmp_path / "zoo.xlsx", tmp_path / "workspace").warnings[0]
    workspace = Workspace(tmp_path / "workspace")
    assert workspace.show("cat").parents == workspace.show("dog").parents == [workspace.show("001").iri]
    accept(workspace, ("cat", "is-a", "pet"))
    sheet = openpyxl.load_workbook(io.BytesIO(exported(workspace, "out.xlsx"))).active
    assert (sheet["C3"].value, sheet["C4"].value) == ("animal", "animal; pet")


def test_text_in_a_cell_stays_text(load):
    for name, data in (("zoo.csv", CLEAN), ("zoo.xlsx", workbook(ZOO_ROWS))):
        workspace = load(data, name)
        accept(workspace, ("paw", "synonym", "=1+1"))
        rows = list(csv.reader(io.StringIO(exported(workspace, "out.csv").decode())))
        cell = openpyxl.load_workbook(io.BytesIO(exported(workspace, "out.xlsx"))).active["E4"]
        assert (rows[3][4], cell.value, cell.data_type) == ("'=1+1", "=1+1", "s")
        assert load(exported(workspace, "out.csv"), "zoo.csv").show("paw").synonyms == ["=1+1"]


def test_a_workbook_keeps_its_other_sheets_formulas_and_charts(load):
    book, saved = openpyxl.load_workbook(io.BytesIO(workbook(ZOO_ROWS, [["=1+1"]]))), io.BytesIO()
    book.worksheets[1].add_chart(BarChart())
    book.worksheets[0]["E4"].font = openpyxl.styles.Font(bold=True)
    book.save(saved)
    workspace = load(saved.getvalue(), "zoo.xlsx")
    accept(workspace, ("paw", "synonym", "pad"))
    terms, other = openpyxl.load_workbook(io.BytesIO(exported(workspace, "zoo.xlsx"))).worksheets
    assert (terms["E4"].value, terms["E4"].font.bold, other["A1"].value, len(other._charts)) == ("pad", True, "=1+1", 1)


@pytest.mark.parametrize(
    ("name", "data", "escaped"),
    [
        ("zoo.tsv", 'id\tlabel\tdefinition\nZ1\tdog\t\nZ2\t"big" cat\t\n', r"Tame.\nBarks."),
        ("zoo.tsv", 'id\tlabel\tdefinition\nZ1\tdog\t\nZ2\t"big" cat\t\n', r"Tame.\tBarks."),
        ("zoo.xlsx", workbook([["id", "label", "definition"], ["Z1", "dog"]]), r"Tame.\u0007"),
    ],
    ids=["line break without quoting", "tab without quoting", "control character in a workbook"],
)
def test_a_text_that_no_cell_can_hold_is_named_and_left_out(load, tmp_path, name, data, escaped):
    workspace = load(data, name)
    accept(workspace, ("dog", "synonym", "hound"))
    before = content(workspace)
    workspace.update(f'INSERT DATA {{ :Z1 <{OBO}IAO_0000115> "{escaped}" }}', "tester")
    export = workspace.export(tmp_path / name)
    assert "cannot hold: SPARQL update" in export.warnings[-1]
    again = load(export.data, name)
    assert (content(again), again.show("dog").definition) == (before, None)
