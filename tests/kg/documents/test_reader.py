import gzip
import json
from zipfile import ZipFile

import pytest

from kg import InputError
from kg.documents.citation import citation_of
from kg.documents.reader import read_documents
from kg.progress import Progress
from tests.papers import workbook

TEXTS = ['A café, "closed"; for now.', "Two\nlines."]
CLEAN = 'id,Body text\n1,"A café, ""closed""; for now."\n2,"Two\nlines."\n'


def read(tmp_path, name, data, column=None):
    (tmp_path / name).write_bytes(data)
    return read_documents([tmp_path / name], column)


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode(),
        gzip.compress(CLEAN.encode()),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("id,", "id;").replace(',"', ';"').encode(),
        CLEAN.replace("id,", "id\t").replace(',"', '\t"').encode(),
        ("My notes,\n\n" + CLEAN.replace("Body text", " BODY_TEXT ") + ",\n\n").encode(),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, data):
    assert [document.text for document in read(tmp_path, "t.csv", data, "body text")] == TEXTS


def test_utf_8_is_never_taken_for_another_encoding(tmp_path):
    text = "Köter: name861047 犬犬&#\\#, name75398 !犬'}>a; encoding=cp1252"
    assert read(tmp_path, "t.txt", text.encode())[0].text == text


def test_rows_are_named_as_a_spreadsheet_numbers_them_and_copies_count_once(tmp_path):
    documents = read(tmp_path, "t.tsv", b'id\ttext\n1\t"Hi" she said\n2\t"Hi"  she said\n3\tBye\n')
    assert [(d.name, d.text) for d in documents] == [("t.tsv, row 2", '"Hi" she said'), ("t.tsv, row 4", "Bye")]


@pytest.mark.parametrize(
    ("name", "data", "column", "message"),
    [
        ("t.csv", CLEAN.encode(), None, "holds the text. The columns are: id, Body text. Name it"),
        ("t.csv", CLEAN.encode(), "body", "no column 'body'"),
        ("t.csv", CLEAN.encode()[:-5], "body text", "line 3: the table is cut off"),
        ("t.csv", b"id,text\n1,one, two\n", None, "line 2: the row has 3 cells"),
        ("t.txt", b" \n", None, "empty"),
        ("t.txt", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0", None, "not text"),
        ("t.pdf", b"%PDF-1.4 and no more", None, "damaged"),
        ("t.docx", b"PK", None, "no .docx file"),
        ("t.xlsx", b"PK", None, "no .xlsx workbook"),
        ("t.odt", b"PK", None, "must be text"),
        ("t.xml", b"<rss/>", None, "no PubMed or JATS article"),
        ("t.xml", b"<article>\n<body>", None, "line 2: the XML is cut off"),
        ("t.xml", b"<article>\n&nbsp;</article>", None, "line 2: the XML is cut off or malformed: Entity 'nbsp'"),
        ("t.html", b"<title>App</title><script>start()</script>", None, "holds no text"),
        ("t.jsonl", b'{"text": "One."}\n{"text": "Tw', None, "line 2: the JSON is cut off"),
        ("t.jsonl", b'{"text": ["One."]}', None, "line 1: the field 'text' is not a string"),
        ("t.jsonl", b'{"id": 1, "body": "One."}', None, "The columns are: id, body"),
        ("t.jsonl", b'["One."]', None, "one object"),
    ],
)
def test_a_bad_file_is_named_with_the_cause(tmp_path, name, data, column, message):
    with pytest.raises(InputError) as raised:
        read(tmp_path, name, data, column)
    assert name in str(raised.value)
    assert message in str(raised.value)


def test_a_folder_gives_its_good_files_and_names_the_others(tmp_path):
    (tmp_path / "sub").mkdir()
    for name, text in {"sub/a.md": "One.", "empty.txt": "", ".hidden.txt": "Two."}.items():
        (tmp_path / name).write_text(text)
    progress, warnings = Progress(), []
    progress.warn = warnings.append
    assert [document.name for document in read_documents([tmp_path], progress=progress)] == ["sub/a.md"]
    assert len(warnings) == 1
    assert "empty.txt" in warnings[0]


def test_a_bad_file_among_several_is_skipped_until_nothing_is_left(tmp_path):
    good, bad, missing = (tmp_path / name for name in ("good.txt", "bad.pdf", "missing.txt"))
    good.write_text("One.")
    bad.write_text("No PDF.")
    progress, warnings = Progress(), []
    progress.warn = warnings.append
    assert [document.text for document in read_documents([bad, good], progress=progress)] == ["One."]
    assert warnings == [f"Skipped {bad}: the PDF is damaged, cut off or locked."]
    with pytest.raises(InputError, match="None of the 2 paths"):
        read_documents([bad, missing])


def test_a_row_has_its_title_and_citations_in_every_kind_of_table(tmp_path):
    rows = [["Title", "Abstract", "PMID", "DOI"], ["Pugs", "Pugs are dogs.", 12, "10.1000/a"]]
    files = {
        "t.csv": "\n".join(",".join(map(str, row)) for row in rows).encode(),
        "t.xlsx": workbook(rows),
        "t.jsonl": json.dumps(dict(zip(*rows, strict=True))).encode(),
    }
    for name, data in files.items():
        (row,) = read(tmp_path, name, data)
        assert (row.title, row.text, row.citations) == ("Pugs", "Pugs\n\nPugs are dogs.", ("PMID:12", "DOI:10.1000/a"))


@pytest.mark.parametrize("heading", ["text\n", "Remarks\n", ""])
def test_the_only_column_is_the_text(tmp_path, heading):
    data = f'{heading}A pug, a dog.\n"A ""cat""."\nAn owl.\n'.encode()
    assert [document.text for document in read(tmp_path, "t.csv", data)] == ["A pug, a dog.", 'A "cat".', "An owl."]


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("t.txt", b"word " * 1_000_001, "5,000,000 characters"),
        ("t.html", b"<div>" * 5000 + b"Deep.", "256 levels"),
        ("t.xml", b"<article>" + b"<sec>" * 5000, "256 levels"),
        ("t.md", b">" * 5000 + b" Deep.", "100 levels"),
        ("t.jsonl", b"[" * 100_000, "nested too deeply"),
        (
            "t.xml",
            b'<!DOCTYPE article [<!ENTITY e0 "ha">'
            + b"".join(b'<!ENTITY e%d "%s">' % (n + 1, b"&e%d;" % n * 10) for n in range(9))
            + b"]><article><body><p>&e9;</p></body></article>",
            "entities expand",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_limit_is_named(tmp_path, name, data, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, name, data)


@pytest.mark.parametrize("name", ["t.docx", "t.xlsx"])
def test_an_archive_that_swells_is_refused_unread(tmp_path, name):
    with ZipFile(tmp_path / name, "w") as archive:
        archive.writestr("part.xml", "<a/>")
        archive.getinfo("part.xml").file_size = 2**28
    with pytest.raises(InputError, match="128 MiB"):
        read_documents([tmp_path / name])


@pytest.mark.parametrize(
    ("name", "text", "citation"),
    [
        ("PMID_123.txt", "A pug is a dog.", "PMID:123"),
        ("a.txt", "Dogs\nJ Dogs 2020;3:4. doi: 10.1000/a.b(1)2.\nA pug is a dog.", "DOI:10.1000/a.b(1)2"),
        ("a.md", "https://doi.org/10.1000/a\nPMID: 45\n# References\nPMID: 6", "PMID:45"),
        ("a.txt", "A pug is a dog (PMID:123).", ""),
        ("a.txt", "doi:10.1000/a\ndoi:10.1000/b", ""),
        ("a.csv", "PMID,DOI,text\n,https://doi.org/10.1000/a,A pug is a dog.\n", "DOI:10.1000/a"),
    ],
)
def test_a_document_knows_its_own_citation_and_not_those_that_it_cites(tmp_path, name, text, citation):
    assert read(tmp_path, name, text.encode())[0].citation == citation


def test_a_pmid_that_a_spreadsheet_has_formatted_is_still_one():
    cells = ["12,345,678", "12.345.678", "12\u202f345\u202f678", "12345678.0", "1.23E+07", "12,34"]
    assert [citation_of("pmid", cell) for cell in cells] == ["PMID:12345678"] * 4 + ["", ""]
