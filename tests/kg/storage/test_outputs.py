"""The one rule for every file that is written."""

import shutil
from pathlib import Path

import pytest

from kg import InputError, Workspace
from tests.support import accept, import_again
from tests.zoo import THESAURUS, ZOO, ZOO_ROWS, delimited

COLLEAGUES = ZOO + ":Cat a owl:Class .\n"


def is_refused(workspace, file, *options):
    before = file.read_bytes()
    with pytest.raises(InputError, match="force=True"):
        workspace.export(file, *options)
    return file.read_bytes() == before


@pytest.fixture
def changed(zoo):
    accept(zoo, ("dog", "synonym", "cur"))
    return zoo


def test_a_file_with_other_bytes_is_left_alone_wherever_it_lies(changed, tmp_path):
    (second := tmp_path / "zoo.ttl").write_text(COLLEAGUES)
    (notes := tmp_path / "CHANGELOG.md").write_text("# Ours\n")
    changed.export(edited := tmp_path / "out.ttl")
    edited.write_text(edited.read_text() + "# by hand\n")
    assert all(is_refused(changed, file) for file in (second, notes, edited))
    changed.export(second, force=True)
    assert "cur" in second.read_text()


def test_the_source_and_own_files_are_replaced_wherever_they_lie(changed, tmp_path):
    (empty := tmp_path / "empty.ttl").touch()
    files = [shutil.copy(changed.source_path, tmp_path / "clone.ttl"), empty, tmp_path / "changes.md"]
    for synonym in ("mutt", "pooch"):
        accept(changed, ("dog", "synonym", synonym))
        assert all(synonym.encode() in changed.export(file).data and synonym in file.read_text() for file in files)


def test_a_restored_workspace_knows_the_source_from_a_colleagues_version(changed, cli):
    cli("backup", "b.zip", "-w", changed.path), cli("restore", "b.zip")
    Path("zoo.ttl").write_text(COLLEAGUES)
    refused = cli("export", "zoo.ttl")
    assert (refused.exit_code, "--force" in refused.stderr, Path("zoo.ttl").read_text()) == (2, True, COLLEAGUES)
    Path("zoo.ttl").write_text(ZOO)
    assert cli("export", "zoo.ttl").exit_code == 0


def test_a_replaced_ontologys_files_are_not_the_new_ones(changed, tmp_path):
    first = changed.source_path
    changed.export(copy := tmp_path / "out.ttl")
    (other := tmp_path / "other.ttl").write_text(THESAURUS)
    Workspace.import_file(other, changed.path, replace=True)
    assert is_refused(changed, first) and is_refused(changed, copy)


@pytest.mark.parametrize(("name", "is_lossy"), [("more.ttl", False), ("less.ttl", True), ("expert.csv", True)])
def test_an_earlier_source_is_safe_from_a_file_from_elsewhere_that_lacks_some_of_it(tmp_path, name, is_lossy):
    (source := tmp_path / "branch.ttl").write_text(COLLEAGUES), Workspace.import_file(source, tmp_path / "w")
    (workspace := Workspace(tmp_path / "w")).export(tmp_path / "expert.csv")
    (tmp_path / "more.ttl").write_text(COLLEAGUES + ":Rat a owl:Class ."), (tmp_path / "less.ttl").write_text(ZOO)
    Workspace.import_file(tmp_path / name, workspace.path)
    assert is_refused(workspace, source) if is_lossy else workspace.export(source) and ":Rat" in source.read_text()


def test_a_read_only_file_is_left_alone(changed):
    changed.source_path.chmod(0o444)
    assert is_refused(changed, changed.source_path)


def test_the_source_is_replaced_only_in_its_syntax_also_after_an_export(changed):
    for _ in range(2):
        assert is_refused(changed, changed.source_path, "rdfxml") and is_refused(
            changed, changed.source_path, "markdown"
        )
        changed.export(changed.source_path)
    import_again(changed, COLLEAGUES)
    assert b":Cat" in changed.export(changed.source_path).data


def test_no_command_writes_over_its_input_or_the_ontology(cli):
    files = {"zoo.csv": delimited(ZOO_ROWS), "texts.csv": "text\nA dog.\nA paw.\n", "x.tmx": "ours", "x.png": "ours"}
    files["rules.csv"] = "class,concept,level\npets,dog,Any\n"
    for name, text in files.items():
        Path(name).write_text(text)
    cli("import", "zoo.csv"), cli("classify", "define", "--rules", "rules.csv")
    assert cli("classify", "rules", "--output", "own.csv").exit_code == 0
    commands = [("classify", "texts.csv", "--output", name) for name in ("texts.csv", "zoo.csv", "rules.csv")]
    commands += [("classify", "texts.csv", "--rules", "own.csv", "--output", "own.csv")]
    commands += [("cluster", "texts.csv", "--output", "zoo.csv"), ("classify", "rules", "--output", "zoo.csv")]
    commands += [("translate", "memory", "--export", "x.tmx"), ("evaluate", "--plot", "x.png"), ("backup", "x.tmx")]
    assert {(result.exit_code, "--force" in result.stderr) for result in (cli(*words) for words in commands)} == {
        (2, True)
    }
    assert {name: Path(name).read_text() for name in files} == files
    assert cli("classify", "texts.csv", "--output", "own.csv").exit_code == 0
    assert cli("classify", "texts.csv", "--output", "rules.csv", "--force").exit_code == 0
