"""What other users of the machine, git and the readers of an export get to see."""

import os
import shutil
import subprocess

import pytest

from kg import Workspace
from kg.curation.changes.additions import AddConcept
from kg.documents.document import Document
from kg.model.change import Change
from kg.model.proposal import Evidence
from tests.support import exported, found, require, set_setting
from tests.zoo import THESAURUS, ZOO, ZOO_OBO

DOCUMENTS = [
    Document("CONFIDENTIAL/patient Roe.txt", "A pug.", title="The case of Roe"),
    Document("b.txt", "Pugs snore.", "our/archive/Roe"),
    Document("c.txt", "Pugs sleep.", "https://example.org/pugs"),
]


def is_open_to_others(file, top):
    folders = [folder for folder in file.parents if folder.is_relative_to(top)]
    return all(path.stat().st_mode & 0o055 for path in (file, *folders))


@pytest.mark.parametrize("place", ["new", "empty", "shared"])
def test_a_workspace_is_hidden_from_other_users_and_from_git(tmp_path, place):
    require(shutil.which("git"), "git")
    usual, folder = os.umask(0o022), tmp_path / "project" / place
    (folder.parent if place == "new" else folder).mkdir(parents=True)
    own = {folder / "README.md", folder / ".gitignore"} if place == "shared" else set()
    for file in own:
        file.write_text("ours")
    (tmp_path / "zoo.ttl").write_text(ZOO)
    Workspace.import_file(tmp_path / "zoo.ttl", folder)
    Workspace(folder).library.add_documents(DOCUMENTS), os.umask(usual)
    visible = {file for file in folder.rglob("*") if file.is_file() and is_open_to_others(file, folder)}
    assert {file.name for file in visible - own} <= {"settings.toml", "write.lock", "decisions.lock"}
    subprocess.run(["git", "init", "-q"], cwd=folder.parent, check=True)
    untracked = subprocess.check_output(["git", "ls-files", "-o", "--exclude-standard"], cwd=folder.parent, text=True)
    assert {folder.parent / name for name in untracked.split()} == own <= visible
    assert all(file.read_text().startswith("ours") for file in own)


@pytest.mark.parametrize(("name", "source"), [("zoo.ttl", ZOO), ("zoo.obo", ZOO_OBO), ("t.ttl", THESAURUS)], ids=len)
def test_an_export_names_no_file_and_no_login(load, cli, monkeypatch, name, source):
    monkeypatch.setenv("LOGNAME", "jdoe42")
    workspace = load(source, name)
    workspace.library.add_documents(DOCUMENTS)
    evidence = [Evidence(one.name, one.digest, one.text) for one in DOCUMENTS]
    parent = workspace.concepts.own_iris()[0]
    workspace.queue.submit(found(Change(AddConcept(text, parent, "en")), evidence=evidence) for text in ("pug", "cur"))
    assert cli("accept", 1, "-w", workspace.path).exit_code == 0
    monkeypatch.setenv("LOGNAME", "colleague")
    written = b"".join(
        exported(workspace, file) for file in (name, "changes.md", "a.robot.tsv", "a.sssom.tsv", "a.tbx")
    )
    assert (b"https://example.org/pugs" in written, b"Roe" in written, b"jdoe42" in written) == (True, False, False)
    set_setting(workspace, "curation", curators={"colleague": "Jo Doe"})
    cli("accept", 2, "-w", workspace.path)
    assert all(b"Jo Doe" in exported(workspace, file) for file in (name, "changes.md"))
