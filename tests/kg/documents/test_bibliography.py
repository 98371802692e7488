"""What reference managers export."""

import json

import pytest

from kg.documents.reader import read_as_written, read_documents
from kg.errors import FileError

TEXTS = ["Gödel on 50% of β-cells\n\nThey cost $5 & more, at ∼3 a day.", "Second"]
ABSTRACT = "They cost $5 & more, at ∼3 a day."
FILES = {
    "a.ris": "Provider: A publisher\n\nTY  - JOUR\nT1  - Gödel on 50% of <i>β</i>-cells\n"
    "N2  - They cost $5 &amp; more,\nat ∼3 a day.\nAN  - 77\nDB  - PubMed\n"
    "DO  - https://doi.org/10.1000/x\nER  -\n\nTY - BOOK\nTI - Second",
    "a.bib": '% Exported\n@string{s = {Second}}\n@Article{k,\n Title = {G{\\"o}del on 50% of {$\\beta$}-cells},\n'
    ' abstract = "They cost $5 & more,\n  at ~3 a day.", pmid = 77, doi = {10.1000/x}}\n@book{k, title = {Second}}\n',
    "a.enw": f"%0 Journal Article\n%T Gödel on 50% of β-cells\n%X {ABSTRACT}\n%R 10.1000/x\n"
    "%U https://pubmed.ncbi.nlm.nih.gov/77/\n\n%0 Book\n%T Second\n",
    "a.ciw": f"FN Web of Science\nVR 1.0\nPT J\nAU Doe, J\n   Roe, R\nTI Gödel on 50%\n   of β-cells\nAB {ABSTRACT}\n"
    "DI 10.1000/x\nPM 77\nER\n\nPT B\nTI Second\nER\n\nEF",
    "a.json": json.dumps(
        [
            {"title": "Gödel on 50% of β-cells", "abstract": ABSTRACT, "DOI": "10.1000/x", "note": "PMID: 77"},
            {"title": "Second"},
        ]
    ),
    "a.xml": "<xml><records><record><titles><title><style>Gödel on 50% of β-cells</style></title></titles>"
    f"<abstract>{ABSTRACT.replace('&', '&amp;')}</abstract><electronic-resource-num>10.1000/x</electronic-resource-num>"
    "<accession-num>77</accession-num><remote-database-provider>NLM</remote-database-provider></record>"
    "<record><titles><title>Second</title></titles></record></records></xml>",
}


@pytest.mark.parametrize(
    ("name", "content"),
    [*FILES.items(), *((f"{name}.txt", FILES[name]) for name in list(FILES)[:4])],
    ids=lambda one: one[:9],
)
@pytest.mark.parametrize(("encoding", "ending"), [("utf-8", "\n"), ("utf-8-sig", "\r\n")])
def test_a_document_for_each_record(tmp_path, name, content, encoding, ending):
    (tmp_path / name).write_text(content, encoding, newline=ending)

    documents = read_documents([tmp_path / name])
    assert [(one.text, one.citations) for one in documents] == [
        (TEXTS[0], ("PMID:77", "DOI:10.1000/x")),
        (TEXTS[1], ()),
    ]
    assert read_as_written(tmp_path / name) == documents


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.bib", "@book{a, title={A}}\n@book{b, title={B", "line 2: .*cut off"),
        ("a.ris", "Notes.", "no RIS"),
        ("a.json", "[1]", "CSL JSON"),
    ],
)
def test_a_bad_file_is_named(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(FileError, match=message):
        read_documents([tmp_path / name])


def test_prose_that_resembles_a_record_stays_one_text(tmp_path):
    (tmp_path / "a.txt").write_text(text := "Write to\n@ada (or not), today.\nTY - thank you\nfor that.")
    assert [one.text for one in read_as_written(tmp_path / "a.txt")] == [text]


@pytest.mark.parametrize(
    ("name", "content", "text"),
    [
        ("a.bib", r"@book{a, title={{\textless}i{\textgreater}Pan{\textless}/i{\textgreater} {\textless}5}}", "Pan <5"),
        ("a.bib", r"@book{a, title={The {\$}\backslashalpha{\$}-helix}}", "The α-helix"),
        ("a.json", '[{"title": "If a<b or c>d, 10<sup>6</sup>"}]', "If a<b or c>d, 10⁶"),
        ("a.json", '[{"title": "T", "abstract": "<jats:title>Aim</jats:title><jats:p>Go</jats:p>"}]', "T\n\nAim\n\nGo"),
        ("a.ris", "TY  - JOUR\nTI  - Lions\nAB  – They roar.\nER  -\n", "Lions\n\nThey roar."),
        ("savedrecs.txt", "PT\tAU\tTI\tAB\r\nJ\tDoe\tLions\tThey roar.\r\n", "Lions\n\nThey roar."),
    ],
)
def test_an_exporters_markup_leaves_the_words(tmp_path, name, content, text):
    (tmp_path / name).write_text(content)
    assert [one.text for one in read_documents([tmp_path / name])] == [text]
