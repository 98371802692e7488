"""Every format that was ever written opens, whole."""

import json
import shutil
import zipfile
from pathlib import Path

import pytest
from pyoxigraph import RdfFormat

from kg import Workspace
from kg.operations.verification import verify
from kg.storage.database import Database
from kg.storage.journal.schema import MIGRATIONS, migrate
from tests.support import accept, canonical_graph, traces
from tests.workspaces.make import HERE, contents


def as_far_as(stored, found):
    """A later release may add fields."""
    if isinstance(stored, dict):
        return {key: as_far_as(value, found[key]) for key, value in stored.items()}
    if isinstance(stored, list) and len(stored) == len(found):
        return list(map(as_far_as, stored, found))
    return found


def tables(workspace):
    database = Database(workspace.path / "journal.sqlite")
    return set(map(tuple, database.execute("SELECT name, sql FROM sqlite_schema")))


@pytest.mark.parametrize("how", ["as a folder", "as a backup"])
@pytest.mark.parametrize("version", range(1, len(MIGRATIONS) + 1))
def test_a_stored_workspace_opens_whole_and_takes_new_work(version, how, cli, zoo):
    if how == "as a backup":
        assert cli("restore", HERE / f"format-{version}.zip").exit_code == 0
    else:
        zipfile.ZipFile(HERE / f"format-{version}.zip").extractall("workspace")
    workspace, stored = Workspace("workspace"), json.loads((HERE / f"format-{version}.json").read_text("utf-8"))
    found = contents(workspace)
    for one in (stored, found):  # where an addition stands in the file is no part of what is stored
        one["export"] = canonical_graph(one["export"], RdfFormat.TURTLE)
    if version < 3:  # its rejection joins the history
        assert found["history"].pop().items() >= {"kind": "rejection", "proposal": 3, "reason": "Too broad."}.items()
    assert as_far_as(stored, found) == stored
    assert tables(workspace) == tables(zoo)  # or a released migration has been edited
    revision, last = workspace.revision, workspace.history()[-1].revision
    assert accept(workspace, ("cat", "is-a", "mammal")).revision == last + 2  # after the one that was waiting
    workspace.undo(revision - 1, "ada")
    workspace.undo(next(entry.revision for entry in workspace.history() if entry.reason), "ada")
    assert workspace.queue.get(3).status == "pending"
    assert (workspace.show("sponge").retired, verify(workspace.path).is_sound) == (False, True)


def test_format_1_hands_over_what_it_kept_in_derived_and_its_copy_goes_with_a_document(cli):
    zipfile.ZipFile(HERE / "format-1.zip").extractall("workspace")
    Path("workspace/derived").mkdir(exist_ok=True)
    digest = Database(Path("workspace/journal.sqlite")).value("SELECT digest FROM documents")
    Database(Path("workspace/derived/notes-de.sqlite")).run_script(
        f"CREATE TABLE notes (step, digest, version, note);\nINSERT INTO notes VALUES ('parse', '{digest}', '', '')"
    )
    Database(Path("workspace/derived/archive.sqlite")).run_script(
        "CREATE TABLE files (id, path, stamp);\nINSERT INTO files VALUES (1, x'2f61', '');\n"
        "CREATE TABLE documents (file, key, name, citation, pages, text);\n"
        "INSERT INTO documents VALUES (1, '', 'a.txt', '', '[]', 'Zebedee snores.')"
    )
    workspace = Workspace("workspace")
    assert [(one.name, one.language) for one in workspace.documents.find()] == [("A p.txt", "de"), ("a.txt", None)]
    assert workspace.path.stat().st_mode & 0o077 == 0
    workspace.documents.remove(["A p.txt", "a.txt"])
    assert traces(workspace, "zebedee", "and no cur") == set()


def test_format_1_keeps_a_table_as_it_read_it_until_it_is_imported_again(cli):
    Path("t.csv").write_bytes(data := "id;label\nA1;домашняя собака\nA2;дикая кошка\n".encode("cp1251"))
    cli("import", "t.csv", "-w", "new")
    shutil.copytree("new/sources", "workspace/sources")
    migrate(journal := Database(Path("workspace/journal.sqlite")), MIGRATIONS[:1])
    journal.execute("ATTACH 'new/journal.sqlite' AS new")
    for table in ("changes", "imports"):
        columns = ", ".join(journal.column(f"SELECT name FROM pragma_table_info('{table}', 'main')"))
        journal.execute(f"INSERT INTO {table} SELECT {columns} FROM new.{table}")
    journal.execute("UPDATE imports SET companions = json_remove(companions, '$.encoding', '$.named_encoding')")
    assert Workspace("workspace").show("A2").label == "дикая кошка".encode("cp1251").decode("cp1252")
    assert (cli("export", "t.csv").exit_code, Path("t.csv").read_bytes()) == (0, data)
    cli("import", "t.csv")
    assert Workspace("workspace").show("A2").label == "дикая кошка"
