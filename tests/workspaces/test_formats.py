"""Every format that was ever written opens, whole."""

import json
import zipfile

import pytest

from kg import Workspace
from kg.operations.verifying import verify
from kg.storage.database import Database
from kg.storage.schema import MIGRATIONS
from tests.support import accept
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
    assert as_far_as(stored, contents(workspace)) == stored
    assert tables(workspace) == tables(zoo)  # or a released migration has been edited
    revision = workspace.revision
    assert accept(workspace, ("cat", "is-a", "mammal")).revision == revision + 2  # after the one that was waiting
    workspace.undo(revision - 1, "ada")
    assert (workspace.show("sponge").retired, verify(workspace.path).is_sound) == (False, True)
