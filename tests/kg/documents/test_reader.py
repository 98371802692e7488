import gzip

import pytest

from kg import InputError
from kg.documents.reader import read_documents
from kg.progress import Progress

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
        ("t.csv", CLEAN.encode(), None, "--text-column. The columns are: id, Body text"),
        ("t.csv", CLEAN.encode(), "body", "no column 'body'"),
        ("t.csv", CLEAN.encode()[:-5], "body text", "line 3: the table is cut off"),
        ("t.csv", b"id,text\n1,one, two\n", None, "line 2: the row has 3 cells"),
        ("t.txt", b" \n", None, "empty"),
        ("t.txt", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0", None, "not text"),
        ("t.pdf", b"%PDF-1.4 and no more", None, "damaged"),
        ("t.docx", b"PK", None, "must be text"),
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


def test_a_pdf_gives_its_text(tmp_path):
    pdf = (
        b"%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        b"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 100]/Contents 4 0 R"
        b"/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n"
        b"4 0 obj<</Length 45>>stream\nBT /F 12 Tf 10 50 Td (A pug is a dog.) Tj ET \nendstream endobj\n"
        b"trailer<</Root 1 0 R>>"
    )
    assert read(tmp_path, "paper.pdf", pdf)[0].text == "A pug is a dog."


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
