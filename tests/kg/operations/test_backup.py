import json
import sqlite3
import stat
import threading
import zipfile
from contextlib import closing
from itertools import count
from pathlib import Path

import pytest

from kg import Workspace
from tests.claims import synonym
from tests.support import accept, content, edit, exported, found, graph, journal_of, quotes, set_setting


@pytest.fixture
def worked_on(zoo):
    zoo.queue.submit([found(synonym("Dog", "cur"), evidence=quotes(zoo, "A cur is a dog."))])
    accept(zoo, ("claw", "part-of", "paw"))
    edit(zoo, "retire", "sponge")
    set_setting(zoo, "limits", query_seconds=7)
    (zoo.path / "translators/en_de").mkdir(parents=True)
    (zoo.path / "translators/en_de/model.safetensors").write_bytes(b"weights")
    return zoo


def rewritten(file, name, change):
    """The backup with one member changed, or left out for None."""
    with zipfile.ZipFile(file) as archive:
        members = {one: archive.read(one) for one in archive.namelist()}
    with zipfile.ZipFile(file, "w") as archive:
        for one, data in members.items():
            if (data := change(data) if one.startswith(name) else data) is not None:
                archive.writestr(one, data)


def test_a_restored_workspace_is_the_same(worked_on, cli):
    made = json.loads(cli("backup", "zoo.zip", "-w", worked_on.path, "--json").stdout)
    assert (made["revision"], stat.S_IMODE(Path("zoo.zip").stat().st_mode)) == (3, 0o600)
    assert cli("restore", "zoo.zip", "-w", "new/copy").stdout == "Restored new/copy at revision 3.\n"
    copy = Workspace("new/copy")
    assert journal_of(copy.path) == journal_of(worked_on.path)
    assert (graph(copy), content(copy), copy.settings) == (graph(worked_on), content(worked_on), worked_on.settings)
    assert exported(copy, "a.ttl") == exported(worked_on, "a.ttl")
    assert (copy.path / "translators/en_de/model.safetensors").read_bytes() == b"weights"
    assert (copy.path / ".gitignore").read_text() == "*\n"
    assert stat.S_IMODE((copy.path / "journal.sqlite").stat().st_mode) == 0o600
    assert accept(copy, ("dog", "synonym", "cur")).revision == 4


def test_a_backup_amid_decisions_holds_whole_ones(zoo, cli):
    stop = threading.Event()

    def decide():
        for number in count():
            if stop.is_set():
                return
            accept(zoo, ("dog", "synonym", f"dog {number}"))

    (writer := threading.Thread(target=decide)).start()
    try:
        bounds = [(zoo.revision, cli("backup", f"{n}.zip", "-w", zoo.path), zoo.revision) for n in range(5)]
    finally:
        stop.set(), writer.join()
    for number, (before, result, after) in enumerate(bounds):
        assert (result.exit_code, result.stderr) == (0, "")
        assert cli("restore", f"{number}.zip", "-w", f"copy {number}").stderr == ""
        copy = Workspace(f"copy {number}")
        assert before <= copy.revision <= after
        assert len(copy.show("dog").synonyms) == copy.revision == 1 + len(copy.queue.find("accepted"))


def test_neither_command_writes_over_anything(worked_on, cli, tmp_path):
    (tmp_path / "nightly").mkdir(), Path("my.obo").write_text("mine")
    assert "exists already" in cli("backup", "my.obo", "-w", worked_on.path).stderr
    assert "inside the workspace" in cli("backup", worked_on.path / "b.zip", "-w", worked_on.path).stderr
    cli("backup", "nightly", "-w", worked_on.path)
    [file], before = Path("nightly").iterdir(), journal_of(worked_on.path)
    refused = cli("restore", file, "-w", worked_on.path)
    assert (refused.exit_code, "not empty" in refused.stderr) == (2, True)
    assert (journal_of(worked_on.path), Path("my.obo").read_text()) == (before, "mine")
    assert cli("backup", file, "--replace", "-w", worked_on.path).exit_code == 0


def newer(journal):
    return journal[:60] + (999).to_bytes(4) + journal[64:]  # where SQLite's header has the user_version


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda file: file.write_bytes(file.read_bytes()[:-200]), "cut off or damaged"),
        (lambda file: file.write_bytes((data := file.read_bytes())[:900] + bytes(50) + data[950:]), "damaged"),
        (lambda file: file.write_text("[Term]"), "no backup"),
        (lambda file: file.unlink(), "No such file"),
        (lambda file: rewritten(file, "journal", lambda _: None), "has no journal.sqlite"),
        (lambda file: rewritten(file, "journal", lambda _: b""), "journal is empty"),
        (lambda file: rewritten(file, "journal", lambda data: data[:9000]), "journal is damaged"),
        (lambda file: rewritten(file, "sources", lambda data: data + b" "), "zoo.ttl has been altered"),
        (lambda file: rewritten(file, "journal", newer), "zoo.zip is from a newer release"),
    ],
)
def test_a_bad_backup_is_refused_and_leaves_nothing(zoo, cli, spoil, message):
    cli("backup", "zoo.zip", "-w", zoo.path)
    spoil(Path("zoo.zip"))
    result = cli("restore", "zoo.zip")
    assert (result.exit_code, Path("workspace").exists()) == (2, False)
    assert message in result.stderr


def test_a_damaged_workspace_does_not_replace_a_good_backup(zoo, cli):
    cli("backup", "zoo.zip", "-w", zoo.path)
    before = Path("zoo.zip").read_bytes()
    next((zoo.path / "sources").iterdir()).write_text("other")
    assert "No backup was made" in cli("backup", "zoo.zip", "--replace", "-w", zoo.path).stderr
    assert Path("zoo.zip").read_bytes() == before


@pytest.mark.parametrize("words", ["lookup dog", "verify", "backup b.zip", "serve", "accept 1", "user list"])
def test_a_newer_workspace_is_refused_and_left_alone(zoo, cli, words):
    with closing(sqlite3.connect(zoo.path / "journal.sqlite")) as journal:
        journal.execute("PRAGMA user_version = 999")
    (zoo.path / "settings.toml").write_text("[later]\n")
    before, result = journal_of(zoo.path), cli(*words.split(), "-w", zoo.path)
    assert (result.exit_code, "format 999" in result.stderr, "Upgrade Ontograft" in result.stderr) == (2, True, True)
    assert journal_of(zoo.path) == before
