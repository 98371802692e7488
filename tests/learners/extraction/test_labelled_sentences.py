"""Files of labelled sentences, and what their labels mean."""

from collections import Counter

import pytest

from kg.errors import InputError
from kg.tables.workbook import write_workbook
from learners.extraction.sentences.files import read_examples
from learners.extraction.sentences.label_names import label_mapping, translated
from learners.extraction.sentences.pairs import LabelledPair, PhrasePair, RelationLabel
from learners.extraction.sentences.store import LabelledSentences
from tests.support import real_data

SEMEVAL_2010 = (
    '1\t"The <e1>car</e1> lost a <e2>wheel</e2>."\r\nComponent-Whole(e2,e1)\r\nComment: x\r\n\r\n'
    '2\t"The <e1>cat</e1> saw a "<e2>dog</e2>"."\r\nOther\r\nComment:\r\n\r\n'
)
XML = """<doc><text id="A"><title>On <entity id="A.9">tools</entity></title><abstract>We begin. A
<entity id="A.1">lathe</entity> has a<entity id="A.2"><entity id="A.3">tool</entity> rest</entity> of
iron. We end.</abstract></text></doc>"""


@pytest.fixture
def read(tmp_path):
    def read(**files):
        paths = [tmp_path / name.replace("_", ".") for name in files]
        for path, content in zip(paths, files.values(), strict=True):
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return [example for examples in read_examples(paths).values() for example in examples]

    return read


def brief(examples):
    return [(pair.pieces[1], str(reading), pair.pieces[3]) for pair, reading in examples]


def test_semeval_2010(read):
    examples = read(a_txt=SEMEVAL_2010)
    assert brief(examples) == [("car", "Component-Whole reversed", "wheel"), ("cat", "Other", "dog")]
    assert examples[1].pair.text == 'The cat saw a "dog".'


def test_semeval_2018_relations_find_their_text(read):
    other = XML.replace("A.", "B.").replace("lathe", "mill")
    examples = read(a_txt="PART_WHOLE(A.1,A.2,REVERSE)\n", b_xml=other, a_xml=XML, b_txt="USAGE(B.1,B.3)")
    assert brief(examples) == [("lathe", "PART_WHOLE reversed", "tool rest"), ("mill", "USAGE", "tool")]
    assert examples[0].pair.text == "A\nlathe has a tool rest of\niron. "


ROWS = [
    ["Subject", "Relation", "Object", "Sentence"],
    ["oak", "is a", "tree", "A cloak of oaks hides trees such as the oak and the elm"],
    ["", "part-of", "", "The <e2>ship</e2> has a <e1>keel</e1>"],
    ["elm", "", "oak", "Not labelled yet"],
]


@pytest.mark.parametrize(
    "file",
    [
        {"a_csv": "\r\n".join(map(";".join, [["My labels"], *ROWS])).encode("utf-8-sig")},
        {"a_tsv": "\n".join(map("\t".join, ROWS)).encode("utf-16")},
        {"a_xlsx": write_workbook(ROWS)},
    ],
    ids=["csv", "tsv", "xlsx"],
)
def test_tables(read, file):
    assert brief(read(**file)) == [("oaks", "is a", "trees"), ("ship", "part-of reversed", "keel")]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a_txt": "Just prose."}, "neither SemEval format"),
        ({"a_txt": " "}, "is empty"),
        ({"a_txt": '1\t"A <e1>b</e1> <e2>c</e2>"\n'}, "line 1: the sentence has no label"),
        ({"a_txt": SEMEVAL_2010.replace("<e2>dog", "dog")}, "line 5: the sentence must hold"),
        ({"a_txt": "USAGE(A.1,A.2)"}, "give the XML file"),
        ({"a_xml": XML}, "give the file of its relations"),
        ({"a_xml": XML[:-9], "a_txt": "USAGE(A.1,A.2)"}, "cut off"),
        ({"a_xml": XML, "a_txt": "USAGE(A.1,A.2)\nUSAGE(A.1,A.7)"}, "line 2: the XML has no entity A.7"),
        ({"a_xml": XML, "a_txt": "(A.1,A.2)"}, "expected LABEL"),
        ({"a_xml": XML, "a_txt": "USAGE(A.2,A.3)"}, "must stand apart"),
        ({"a_csv": "sentence,relation"}, "no labelled sentence"),
        ({"a_csv": "sentence,relation\nAn oak,is-a"}, "row 2: fill the columns subject and object"),
        ({"a_csv": "sentence,subject,relation,object\nAn oak,oak,is-a,elm"}, "row 2: “elm” is not in the sentence"),
        ({"a_csv": "sentence,subject,relation,object\nA red oak,red oak,is-a,oak"}, "overlap"),
    ],
)
def test_bad_files_are_explained(read, files, message):
    with pytest.raises(InputError, match=message):
        read(**files)


@pytest.mark.parametrize(
    ("label", "backwards", "overrides", "expected"),
    [
        ("HYPONYM-OF", False, [], "is-a"),
        ("is_a", True, [], "is-a reversed"),
        ("PART_WHOLE", True, [], "part-of reversed"),
        ("has part", True, [], "part-of"),
        ("Other", True, [], "none"),
        ("synonym", True, [], "synonym"),
        ("Cause-Effect", True, [], "related-to reversed"),
        ("Member-Collection", False, ["member collection=part-of"], "part-of"),
        ("holds", False, ["holds=part-of-reversed"], "part-of reversed"),
    ],
)
def test_labels_keep_their_direction(label, backwards, overrides, expected):
    example = LabelledPair(PhrasePair("a b", (0, 1), (2, 3)), RelationLabel(label, backwards))
    assert str(translated(example, label_mapping([label], overrides)).label) == expected


@pytest.mark.parametrize(
    ("override", "message"), [("USAGE", "give NAME=REL"), ("USAGE=uses", "one of none"), ("USE=none", "have: USAGE")]
)
def test_bad_overrides_are_explained(override, message):
    with pytest.raises(InputError, match=message):
        label_mapping(["USAGE"], [override])


def test_a_file_given_again_replaces_itself_and_the_latest_label_wins(tmp_path):
    one, two = (PhrasePair(text, (0, 1), (2, 3)) for text in ("a b", "c d"))
    labelled = LabelledSentences(tmp_path)
    labelled.add({"x": [LabelledPair(one, RelationLabel("is-a")), LabelledPair(two, RelationLabel("is-a"))]})
    labelled.add({"y": [LabelledPair(one, RelationLabel("none"))]})
    assert labelled.examples() == [(one, RelationLabel("none")), (two, RelationLabel("is-a"))]
    labelled.add({"x": [LabelledPair(one, RelationLabel("part-of", True))]})
    assert labelled.examples() == [(one, RelationLabel("part-of", True))]
    (tmp_path / "sentences.json").write_text('{"x": [[1]]}')
    with pytest.raises(InputError, match="damaged"):
        labelled.examples()


def test_the_semeval_files_are_read_whole():
    old, new = real_data("text/semeval2010_task8"), real_data("text/semeval2018_task7")
    paths = [old / "TRAIN_FILE.TXT", *sorted(new.glob("1.[12].[rt]e[lx]*"))]
    counts = [Counter(reading.relation for _, reading in examples) for examples in read_examples(paths).values()]
    assert [count.total() for count in counts] == [8000, 1228, 1248]
    assert (counts[0]["Component-Whole"], counts[1]["TOPIC"], counts[2]["TOPIC"]) == (941, 18, 243)


def test_odd_spaces_in_a_table_are_spaces(tmp_path):
    (path := tmp_path / "s.csv").write_text("sentence,subject,relation,object\nA\xa0pug is\xa0a dog.,pug,is a,dog\n")
    assert read_examples([path])[path][0].pair.text == "A pug is a dog."
