from itertools import permutations

import pytest

from kg import InputError
from kg.documents.document import Document
from kg.documents.reader import read_documents
from kg.documents.source import Source
from kg.progress import Progress
from kg.storage.folder import Folder
from tests.papers import ABSTRACT, BODY, FULL_TEXT, PUBMED, TITLE, WEB_PAGE


@pytest.fixture
def library(tmp_path):
    return Folder(tmp_path / "workspace").library


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def parsed(monkeypatch):
    names, documents = [], Source.documents
    monkeypatch.setattr(Source, "documents", lambda source, data: names.append(source.name) or documents(source, data))
    return names


def texts(library):
    return [library.get(digest).text for digest in library.digests()]


def names(library):
    return [library.get(digest).name for digest in library.digests()]


def test_a_document_comes_back_whole(zoo):
    document = Document("a.pdf", "Pugs\n\nOne.", "PMID:1", "Pugs", ((0, 1), (6, 2)), ("DOI:10.1000/a",))
    added = zoo.library.add_documents([document, document])
    assert (added.digests, added.new, len(zoo.library)) == ([document.digest], 1, 1)
    assert zoo.library.get(document.digest) == document
    with pytest.raises(InputError, match="no document"):
        zoo.library.get("0")


def test_a_second_run_parses_only_what_is_new(library, write, parsed, tmp_path):
    write("a.txt", "One.")
    first = library.add([tmp_path])
    write("b.txt", "Two.")
    write("copy.txt", "One.")
    bad = write("empty.txt", "")
    second = library.add([tmp_path])
    assert parsed == ["a.txt", "b.txt", "empty.txt"]
    assert (second.digests[:1], second.new, second.skipped) == (
        first.digests,
        1,
        [f"Skipped {bad}: the file is empty."],
    )
    assert (second.digests, texts(library)) == (library.digests(), ["One.", "Two."])


def test_an_interrupted_run_keeps_what_it_read(library, write, parsed, tmp_path):
    class Interrupted(Progress):
        def track(self, items, step, total=None):
            yield next(items)
            raise KeyboardInterrupt

    paths = [write("a.txt", "One."), write("b.txt", "Two.")]
    with pytest.raises(KeyboardInterrupt):
        library.add(paths, progress=Interrupted())
    assert Folder(tmp_path / "workspace").library.add(paths).new == 1
    assert parsed == ["a.txt", "b.txt"]


def test_another_column_is_read_anew(library, write):
    table = write("t.csv", "a,b\nOne.,Two.\n")
    assert [library.add([table], column).new for column in ("a", "b", "A")] == [1, 1, 0]
    library.add([write("t.csv", "a,b\nOne.,Three.\n")], "a")
    assert texts(library) == ["One."]


def test_an_edited_file_counts_once_and_its_old_text_stays_readable(library, write):
    (old,) = library.add([write("a.txt", "One.")]).digests
    library.add([write("a.txt", "Two.")])
    assert (texts(library), library.get(old).text) == (["Two."], "One.")
    library.add([write("a.txt", "One.")])
    assert texts(library) == ["One."]
    with pytest.raises(InputError, match="empty"):
        library.add([write("a.txt", "")])
    assert len(library) == 0


def test_a_text_counts_while_anything_holds_it(library, write):
    library.add([write("a.txt", "One."), write("copy.txt", "One."), write("b.txt", "Two.")])
    library.add_documents([Document("note", "Two.")])
    library.add([write("a.txt", "Three."), write("b.txt", "Four.")])
    assert texts(library) == ["One.", "Two.", "Three.", "Four."]


def test_a_file_that_was_moved_and_later_edited_counts_once(library, write, tmp_path):
    library.add([write("a.txt", "One.")])
    library.add([(tmp_path / "a.txt").rename(tmp_path / "b.txt")])
    library.add([write("b.txt", "Two.")])
    assert texts(library) == ["Two."]


def test_an_edited_table_keeps_its_other_rows_and_takes_corrections(library, write):
    library.add([write("t.csv", "pmid,text\n1,One.\n2,Two.\n")])
    added = library.add([write("t.csv", "pmid,text\n7,One.\n2,Three.\n")])
    assert (added.new, texts(library), library.get(added.digests[0]).citation) == (1, ["One.", "Three."], "PMID:7")


@pytest.mark.parametrize("order", list(permutations(["abstract.xml", "paper.md", "paper.html"])))
def test_a_paper_counts_once_as_its_first_full_text(library, write, order):
    contents = {"abstract.xml": PUBMED, "paper.md": FULL_TEXT, "paper.html": WEB_PAGE}
    paths = [write(name, contents[name]) for name in order]
    added = library.add(paths)
    assert (added.digests, added.new) == (library.digests(), 1)
    assert names(library) == [d.name for d in read_documents(paths)] == [next(n for n in order if "paper" in n)]


def test_an_abstract_counts_again_when_its_full_text_is_gone(library, write):
    library.add([write("abstract.xml", PUBMED), write("paper.md", FULL_TEXT)])
    library.add([write("paper.md", FULL_TEXT + "\nA new ending.")])
    assert names(library) == ["paper.md"]
    library.add([write("paper.md", "Something else.")])
    assert names(library) == ["abstract.xml, article 1", "paper.md"]


def test_distinct_passages_of_one_paper_all_count(library, write):
    passages = [ABSTRACT, BODY, BODY.replace("nights", "days")]
    paths = [
        write("t.tsv", "pmid\ttitle\ttext\n" + "".join(f"12\t{TITLE}\t{passage}\n" for passage in passages)),
        write("untitled.tsv", f"pmid\ttext\n12\t{BODY}\n"),
        write("note.txt", "PMID: 12\n\nOur club doubts what this paper says on tails."),
    ]
    library.add(paths)
    expected = ["t.tsv, row 2", "t.tsv, row 3", "t.tsv, row 4", "note.txt"]
    assert names(library) == [document.name for document in read_documents(paths)] == expected


def test_a_copy_supplies_the_citation(library, write):
    paths = [write("a.txt", "One."), write("PMID_12.txt", "One.")]
    assert [library.get(digest) for digest in library.add(paths).digests] == read_documents(paths)
    assert read_documents(paths) == [Document("a.txt", "One.", "PMID:12")]
