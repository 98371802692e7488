import pickle
import re

import pytest

from kg.cli.hints import COMMAND_LINE
from kg.errors import AlreadyDecidedError, ContentError, FileError, Hint, naming
from web.rendering.hints import API, PAGES

FRONT_ENDS = {"python": None, "command line": COMMAND_LINE, "pages": PAGES, "API": API}


def test_an_error_crosses_to_another_process_with_its_hint():
    error = pickle.loads(pickle.dumps(FileError("a.csv", "it is no text.", 7, hint=Hint.ENCODING)))
    assert error.worded(COMMAND_LINE) == "a.csv, line 7: it is no text. Name the right one with --encoding."
    error = pickle.loads(pickle.dumps(AlreadyDecidedError("It is rejected.", hint=Hint.REOPEN_PROPOSAL, proposal=3)))
    assert error.worded(COMMAND_LINE) == "It is rejected. `ontograft reopen 3` puts it back."


@pytest.mark.parametrize("front_end", FRONT_ENDS)
@pytest.mark.parametrize("hint", Hint.__members__)
def test_every_front_end_words_every_hint(hint, front_end):
    sentence = Hint[hint].worded(FRONT_ENDS[front_end], proposal=3)
    assert Hint[hint].name == hint and sentence.endswith(".")
    names_a_command = bool(re.search("--[a-z]|`ontograft ", sentence))
    assert names_a_command == (front_end == "command line") or sentence.startswith("Whoever runs the server")


def test_naming_the_file_keeps_the_hint():
    with pytest.raises(FileError) as raised, naming("a.csv"):
        raise ContentError("no column holds the text.", hint=Hint.TEXT_COLUMN)
    assert str(raised.value) == "a.csv: no column holds the text. Name it with `text_column`."


def test_a_command_words_the_hints_of_errors_and_warnings(zoo, cli, tmp_path):
    (tmp_path / "a.csv").write_bytes("one,two\nLes chiens âgés aboient très fort.,Ça ronronne déjà.\n".encode("cp1252"))
    told = cli("annotate", "a.csv", "-w", zoo.path).stderr
    assert "with --encoding." in told and told.endswith("The columns are: one, two. Name it with --text-column.\n")
