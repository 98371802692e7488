import pytest

from kg import InputError
from kg.documents.term_list import ListedTerm, read_terms
from tests.papers import workbook

TERMS = ["pug", "carcinoma, renal", "café"]
PLAIN = "pug\ncarcinoma, renal\ncafé\n"
QUOTED = 'pug\n"carcinoma, renal"\ncafé\n'


def read(tmp_path, name, data, column=None):
    (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
    return read_terms(tmp_path / name, column)


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("t.txt", PLAIN),
        ("t.txt", PLAIN.replace("\n", " \r\n").encode("utf-8-sig")),
        ("t.txt", QUOTED.replace("\n", "\tnote\r\n").encode("utf-16")),
        ("t.txt", "Term\n" + QUOTED),
        ("t.txt", "---\n" + PLAIN),
        ("t.csv", PLAIN),
        ("t.csv", QUOTED.encode("cp1252")),
        ("t.csv", "Label\n" + PLAIN),
        ("t.csv", QUOTED.replace("\n", ",,\n") + ",,\n"),
        ("t.csv", PLAIN.replace("\n", ";a note\n")),
        ("t.csv", "Our new terms,\n,\n" + QUOTED.replace("\n", ",\n")),
        ("t.csv", "sep=;\nWish list;;\n;;\nID;Name;Notes\n1;pug;\n2;carcinoma, renal;x\n;;\n3;café;\n"),
        ("t.csv", 'id,Breed,notes\nX:1,pug,small\nX:2,"carcinoma, renal",bad\nX:3,café,nice\n'),
        ("t.tsv", "1\tpug\n2\tcarcinoma, renal\n3\tcafé\n"),
        ("t.xlsx", workbook([[term] for term in TERMS])),
        ("t.xlsx", workbook([["Wish list"], [], [None, "Count", "Term"], *([None, 3, term] for term in TERMS)])),
    ],
    ids=lambda value: value if isinstance(value, str) else "bytes",
)
def test_a_list_reads_the_same_however_it_was_saved(tmp_path, name, data):
    assert [term.text for term in read(tmp_path, name, data)] == TERMS


@pytest.mark.parametrize("name", ["t.txt", "t.csv"])
def test_terms_keep_their_lines_and_count_once(tmp_path, name):
    assert read(tmp_path, name, "pug\n\nname\nPug \n\n1,2-diol\n") == [
        ListedTerm("pug", 1),
        ListedTerm("name", 3),
        ListedTerm("1,2-diol", 6),
    ]


def test_a_column_can_be_chosen(tmp_path):
    assert read(tmp_path, "t.csv", "term,German\npug,Mops\n", "german") == [ListedTerm("Mops", 2)]


@pytest.mark.parametrize(
    ("name", "data", "column", "message"),
    [
        ("t.txt", "pug\n" + "x" * 501, None, "line 2: .* limit of 500 characters"),
        ("t.txt", "pug\nbea\x1bgle", None, r"line 2: .* control character U\+001B"),
        ("t.csv", "term\n", None, "holds no terms"),
        ("t.csv", "term\n#N/A\n", None, "line 2: #N/A"),
        ("t.csv", 'term\n"pug\nbeagle\n', None, "line 2: .* quotes do not match"),
        ("t.csv", "term,note\npug,x\n", "breed", "no column 'breed'. The columns are: term, note"),
        ("t.csv", "id,English,German\n1,pug,Mops\n", None, "The columns are: id, English, German"),
    ],
)
def test_a_bad_list_is_refused_with_the_cause(tmp_path, name, data, column, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, name, data, column)


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("t.csv", 'term,definition,reference\npug,"A small, flat-faced dog.",PMID:123456|DOI:10.1000/a\ncur,,\n'),
        (
            "t.csv",
            "New terms\n\nREFERENCES;Term;Def\n"
            "pmid 123456, https://doi.org/10.1000/a;pug;A small, flat-faced dog.\n;cur;N/A\n",
        ),
        ("t.tsv", "Label\tDefinition\tPMID\tDOI\npug\t\t\t\ncur\nPug\t A small,  flat-faced dog.\t123456\t10.1000/a\n"),
        (
            "t.xlsx",
            workbook(
                [
                    ["term", "Definition", "Reference"],
                    ["pug", "A small,\nflat-faced dog.", "https://pubmed.ncbi.nlm.nih.gov/123456/\ndoi:10.1000/a"],
                    ["cur"],
                ]
            ),
        ),
    ],
    ids=range(4),
)
def test_a_table_gives_definitions_and_references(tmp_path, name, data):
    assert [(term.text, term.definition, term.references) for term in read(tmp_path, name, data)] == [
        ("pug", "A small, flat-faced dog.", ("PMID:123456", "DOI:10.1000/a")),
        ("cur", "", ()),
    ]


def test_a_reference_in_words_stays_whole(tmp_path):
    [term] = read(tmp_path, "t.tsv", "term\tdefinition\treference\npug\tA dog.\tSmith, J. 2019; ISBN:123\n")
    assert term.references == ("Smith, J. 2019", "ISBN:123")


def test_a_remark_in_a_heading_hides_no_column(tmp_path):
    [term] = read(tmp_path, "t.csv", "Preferred Term,Definition (EN),Source(s)\npug,A small dog.,PMID:123456\n")
    assert (term.definition, term.references) == ("A small dog.", ("PMID:123456",))


def test_a_definition_with_an_unquoted_separator_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"line 2.*more cells than the header"):
        read(tmp_path, "t.csv", "term,definition,reference\npug,A small, fat dog,PMID:5\ncur,A dog,PMID:6\n")
