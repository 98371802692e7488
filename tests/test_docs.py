"""The docs name all that users can type, and their examples run."""

import re
import shutil
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path

import pytest
import typer

from kg import Workspace
from kg.cli.main import app
from kg.errors import StorageError
from kg.exporting.export import FORMATS
from kg.model import change
from kg.model.profile import Profile
from kg.settings import CurationSettings, LearningSettings, Limits, NetworkSettings, ServerSettings, TranslationSettings
from tests.support import ROOT, lend_models
from web.app import create_app
from web.server.site import Site

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("benchmarks/*.md")]


def page(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def test_every_command_and_option_is_described():
    root = typer.main.get_command(app)
    names = root.list_commands(None)
    commands = {name: root.get_command(None, name) for name in names}
    commands |= {
        f"{name} {part}": one
        for name, group in commands.items()
        for part, one in getattr(group, "commands", {}).items()
    }
    names, options = (
        list(commands),
        {o for one in commands.values() for p in one.params for o in p.opts if o.startswith("--")},
    )
    assert {"learn", "import"} < set(names) and "--text-column" in options
    assert [word for word in [*names, *options] if not re.search(rf"`{word}[ `]", page("commands.md"))] == []


def test_every_setting_is_described_with_its_default():
    assert [
        key
        for table in (Profile, CurationSettings, LearningSettings, NetworkSettings, ServerSettings, TranslationSettings)
        for key in table.model_fields
        if f"`{key}`" not in page("settings.md")
    ] == []
    assert [key for key, default in Limits() if f"| `{key}` | {default} |" not in page("settings.md")] == []


def test_every_format_is_described():
    assert [name for name in FORMATS if f"`{name}`" not in page("import.md") + page("export.md")] == []


def test_every_route_is_described(zoo):
    rules = {re.sub("<.*?>|(?<=/batch/).*", "…", rule.rule) for rule in create_app(zoo, Site()).url_map.iter_rules()}
    parts_of_pages = ("static/", "review/", "hierarchy/", "search/", "concept/", "decisions", "edit", "jobs/", "team/")
    public = {rule for rule in rules if not rule[1:].startswith((*parts_of_pages, "account/", "classify/", "logout"))}
    assert "/sparql" in public
    assert [rule for rule in public if not re.search(rf"`{rule}[?`]", page("http.md"))] == []


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_to_files(path):
    targets = re.findall(r"\]\(([^)#:]+)[)#]", path.read_text("utf-8"))
    assert [target for target in targets if not (path.parent / target).exists()] == []


def test_the_example_of_the_lookups_runs(tmp_path, monkeypatch):
    Workspace.import_file(ROOT / "ontologies/example/instruments.ttl", tmp_path / "workspace")
    monkeypatch.chdir(tmp_path)
    example, printed = re.search(r"```python\n(.*?)```\s*```text\n(.*?)```", page("lookups.md"), re.DOTALL).groups()
    with redirect_stdout(StringIO()) as output:
        exec(example, {})
    assert output.getvalue() == printed


def test_the_example_of_sparql_runs(tmp_path, monkeypatch, capsys):
    Workspace.import_file(ROOT / "ontologies/example/instruments.ttl", tmp_path / "workspace")
    monkeypatch.chdir(tmp_path)
    exec(re.search(r"```python\n(.*?)```", page("sparql.md"), re.DOTALL)[1], {})
    assert "Trumpet" in capsys.readouterr().out and Workspace("workspace").revision == 2


def test_the_python_example_runs(tmp_path, monkeypatch, demo_folder):
    lend_models(demo_folder, tmp_path / "workspace")
    shutil.copytree(ROOT / "ontologies", tmp_path / "ontologies")
    monkeypatch.chdir(tmp_path)
    exec(re.search(r"```python\n(.*?)```", page("commands.md"), re.DOTALL)[1])
    assert '"uke"@en' in (tmp_path / "instruments.ttl").read_text("utf-8")
    assert Workspace("workspace").queue.find()


@pytest.mark.parametrize(("name", "words"), [("classification.md", ".md brass"), ("translation.md", "auf 442 Hz")])
def test_the_examples_of_the_consumers_run(tmp_path, monkeypatch, capsys, name, words):
    shutil.copytree(ROOT / "ontologies", tmp_path / "ontologies")
    monkeypatch.chdir(tmp_path)
    Workspace.import_file("ontologies/example/instruments.ttl", "workspace")
    Path("rules.csv").write_text(re.search(r"```csv\n(.*?)```", page("classification.md"), re.DOTALL)[1])
    exec(re.search(r"```python\n(.*?)```", page(name), re.DOTALL)[1], {})
    assert words in capsys.readouterr().out


def test_the_examples_of_extending_run(tmp_path, monkeypatch):
    monkeypatch.setattr("kg.model.change.OPERATIONS", dict(change.OPERATIONS))
    monkeypatch.setattr("kg.curation.changes.operation.OPERATIONS", change.OPERATIONS)
    Workspace.import_file(ROOT / "ontologies/example/instruments.ttl", tmp_path / "scratch")
    monkeypatch.chdir(tmp_path)
    for example in re.findall(r"```python\n(.*?)```", page("extending.md"), re.DOTALL):
        exec(example, {"__name__": __name__})
    workspace = Workspace("scratch")
    assert {proposal.learner for proposal in workspace.queue.find()} == {"hyphens", "curator:me"}
    assert [entry.summary for entry in workspace.history()[1:]] == [
        "Referred from “cello” to “violin”",
        "Undid: Referred from “cello” to “violin”",
    ]
    del change.OPERATIONS["see-also"]
    with pytest.raises(StorageError, match="the operation “see-also”, which this program lacks"):
        Workspace("scratch").queue.find()
