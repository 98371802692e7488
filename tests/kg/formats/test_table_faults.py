"""Tables in other encodings, and with rows that could be lost or fused."""

import json
from pathlib import Path

import pytest

from kg import InputError, Workspace
from kg.curation.changes.additions import AddConcept
from kg.documents.reader import read_documents
from kg.documents.term_list import read_terms
from kg.model.change import Change
from tests.support import accept, edit, exported, import_again, real_data

WORDS = {
    "cp1251": ["животное", "домашняя собака", "дикая кошка", "серый волк", "рыжая лиса"],
    "cp1250": ["zvíře", "domácí kůň", "šťastný pes", "černá kočka", "šedý vlk"],
    "gbk": ["动物", "哺乳动物", "家养的狗", "野生的猫", "灰色的狼"],
    "cp932": ["動物", "ほ乳類", "飼い犬", "野生の猫", "灰色のおおかみ"],
    "cp1252": ["animal", "Ménière's disease", "crème", "dog", "wolf"],
    "utf-16-be": ["動物", "kůň", "собака", "dog", "wolf"],
}


def table(words):
    return "id;label;synonyms\r\n" + "".join(f"A{number};{word};\r\n" for number, word in enumerate(words))


def labels(workspace):
    return sorted(map(workspace.concepts.label, workspace.concepts.own_iris()))


@pytest.mark.parametrize("encoding", WORDS)
def test_a_table_is_read_and_written_in_its_own_encoding(cli, encoding):
    *words, new = WORDS[encoding]
    Path("t.csv").write_bytes(data := ("\ufeff" * ("utf" in encoding) + table(words)).encode(encoding))
    assert encoding.replace("gbk", "gb18030") in cli("import", "t.csv").stderr
    workspace = Workspace("workspace")
    assert labels(workspace) == sorted(words)
    accept(workspace, ("A1", "synonym", new))
    assert exported(workspace, "t.csv") == data.replace(*(f"{words[1]};{end}".encode(encoding) for end in ("", new)))
    assert [term.text for term in read_terms(Path("t.csv"))] == words
    assert [document.text for document in read_documents([Path("t.csv")], "label")] == words


def test_untouched_rows_keep_bytes_that_have_another_spelling(load):
    data = table([*WORDS["cp932"], "ほぼ@同じ"]).encode("cp932").replace(b"@", b"\x87\x90")
    accept(workspace := load(data, "t.csv"), ("A0", "synonym", "x"))
    assert exported(workspace, "t.csv").splitlines()[2:] == data.splitlines()[2:]


def test_a_named_encoding_wins_and_holds_for_newer_versions(cli):
    Path("t.csv").write_bytes(table(["kůň"]).encode("cp852"))
    assert "no encoding “klingon”" in cli("import", "t.csv", "--encoding", "klingon").stderr
    cli("import", "t.csv")
    assert json.loads(cli("import", "t.csv", "--encoding", "IBM852", "--json").stdout)["changed"]
    workspace = Workspace("workspace")
    for encoding in ("cp852", "utf-8"):
        import_again(workspace, table(["kůň", f"žába {encoding}"]).encode(encoding))
        assert labels(workspace) == ["kůň", f"žába {encoding}"]


def test_a_table_without_ids_is_the_same_ontology_in_another_encoding(cli):
    Path("t.csv").write_bytes("label\nкот\nпёс\n".encode("cp866"))
    assert [cli("import", "t.csv", "--encoding", name).exit_code for name in ("latin-1", "cp866")] == [0, 0]
    assert labels(Workspace("workspace")) == ["кот", "пёс"]


def test_a_document_read_in_a_wrong_encoding_gives_way_to_the_right_one(zoo, tmp_path):
    (file := tmp_path / "a.txt").write_bytes("Ten kůň.".encode("cp852"))
    zoo.library.add([file]), zoo.library.add([file], encoding="cp852")
    assert [zoo.library.get(digest).text for digest in zoo.library.digests()] == ["Ten kůň."]


def test_a_change_that_the_encoding_lacks_letters_for_is_named_and_spoils_no_row(load, tmp_path):
    workspace = load(data := table(WORDS["cp1251"]).encode("cp1251"), "t.csv")
    accept(workspace, Change(AddConcept("犬", workspace.show("A1").iri, "en")))
    edit(workspace, "label", "A2", "猫", old="дикая кошка")
    export = workspace.export(tmp_path / "t.csv")
    assert (export.data, "Save it as UTF-8" in export.warnings[0], len(export.warnings)) == (data, True, 3)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("label,parent\nanimal,\ntool,\nbat,animal\nbat,tool\n", "rows 4 and 5 are both called “bat”"),
        ("Field,Group\nbook,\ntitle,book\nname,book\nyear,book\n", r"row 4 \(name, book\) reads as a header"),
        ("label,group\nterm,definition\nbook,x\n", r"row 2 \(term, definition\) reads as a header"),
        ("book\ntitle\nname\nyear\n", r"row 3 \(name\) reads as a header"),
        ("id,label,obsolete\n1,dog,maybe\n", "row 2: “maybe” under 'obsolete' is neither yes nor no"),
        ('id,label,def\n1,"big dog,Barks.\n2,disc 12",Round.\n', "row 2 runs into the next"),
    ],
)
def test_a_table_that_could_lose_or_fuse_rows_is_refused(load, text, message):
    with pytest.raises(InputError, match=message):
        load(text, "t.csv")


@pytest.mark.parametrize("total", ["Total,", "TOTAL,2", "Grand total:,2", ",Total", "Total: 2 terms,", "Summe,2"])
@pytest.mark.parametrize("start", ["label,count\nanimal,1\ndog,1\n", "id,label\nA,animal\nB,dog\n"], ids=len)
def test_a_total_is_no_term(load, tmp_path, start, total):
    workspace = load(f"{start}{total}\n", "t.csv")
    assert labels(workspace) == [term.text for term in read_terms(workspace.source_path)] == ["animal", "dog"]
    accept(workspace, Change(AddConcept("pug", workspace.show("dog").iri, "en")))
    assert labels(load(exported(workspace, "t.csv"), "t.csv")) == ["animal", "dog", "pug"]


def test_terms_that_look_like_a_total_or_a_header_stay(load):
    assert labels(load("id,label\n7,Total\nID,Aruba\n", "t.csv")) == ["Aruba", "Total"]
    text = "name,parent\nTotal,\nname,Total\ntotal cost,\n"
    assert labels(load(text, "t.csv")) == ["Total", "name", "total cost"]


def test_a_lone_na_among_empty_cells_is_a_name(load):
    workspace = load(text := "id,label,synonyms\n1,amine,\n2,noradrenaline,NA\n3,adrenaline,н/д\n", "t.csv")
    accept(workspace, ("noradrenaline", "synonym", "NE"))
    assert exported(workspace, "t.csv").decode() == text.replace("NA", "NA; NE")
    assert workspace.show("3").synonyms == []


@pytest.mark.parametrize("separator", ",;\t")
def test_cells_that_no_change_touches_stay_as_they_are_spelt(load, separator):
    rows = ['id,"label", formula', '1,"group", -OH', "2,-ase,=B2", '3,"a ""b"" c","x,\r\ny"', "4,@bob"]
    workspace = load("".join(f"{row}\r\n" for row in rows).replace(",", separator).encode(), "t.csv")
    accept(workspace, ("group", "synonym", "=moiety"))
    widened = "".join(
        f"{row},{cell}\r\n" for row, cell in zip(rows, ["synonyms", "'=moiety", "", "", ","], strict=True)
    )
    assert exported(workspace, "t.csv").decode() == widened.replace(",", separator)


def test_placeholders_are_no_values_and_give_way_to_real_ones(load):
    workspace = load("id,label,synonyms,definition\n1,dog,n/a,—\n2,sodium,Na,NULL\n3,noradrenaline,,\n", "t.csv")
    accept(workspace, ("dog", "synonym", "hound")), edit(workspace, "define", "dog", "Barks.")
    accept(workspace, ("noradrenaline", "synonym", "NA"))
    again = load(exported(workspace, "t.csv"), "t.csv")
    found = [(one.synonyms, one.definition) for one in map(again.show, "123")]
    assert found == [(["hound"], "Barks."), (["Na"], None), (["NA"], None)]


@pytest.mark.parametrize(("name", "text"), [("t.csv", "a\nb\nterm\nc\n"), ("t.txt", "a\nterm\nb\nc\n")])
def test_a_list_keeps_the_terms_above_the_term_term(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    assert [term.text for term in read_terms(tmp_path / name)] == text.split()


def test_a_row_that_reads_as_a_header_steals_no_terms_or_documents(tmp_path):
    (file := tmp_path / "t.csv").write_text("title,book\nname,book\nyear,book\n")
    assert [term.text for term in read_terms(file)] == ["title", "name", "year"]
    file.write_text("kind,content\nletter,Dogs bark.\nabstract,Cats purr.\nletter,Cows moo.\n")
    with pytest.raises(InputError, match=r"row 3 .* reads as a header"):
        read_documents([file])


def test_the_shared_cases(load):
    def case(name):
        return load(real_data(f"../cases/tables/{name}.csv").read_bytes(), "t.csv")

    assert "животное" in labels(case("windows-1251"))
    assert labels(case("obsolete-wahr")) == ["Tier"]
    assert {(*one.synonyms, one.definition) for one in map(case("na-syn").show, ("dog", "cat", "cow"))} == {(None,)}
    assert len(read_terms(real_data("../cases/tables/nohead-term.csv"))) == 5
    for name in ("noid-homonym", "header-steal2"):
        with pytest.raises(InputError, match="row"):
            case(name)


def test_a_table_that_has_a_new_synonym_is_not_said_to_lack_it(load, cli):
    accept(workspace := load("ontology: my\n\n[Term]\nid: MY:1\nname: dog\n", "my.obo"), ("dog", "synonym", "hound"))
    warnings = cli("export", "t.csv", "-w", workspace.path).stderr
    assert ("hound" in Path("t.csv").read_text("utf-8"), "lacks" in warnings) == (True, False)
