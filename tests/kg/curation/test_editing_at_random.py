"""After any edits, the workspace agrees with a fresh import of its export, and can find its way back."""

import random
import re

import pytest

from kg.model.proposal import Level, Status
from tests.random_edits import SOURCES, edit_at_random, facts
from tests.support import difference, exported, graph, import_again


@pytest.mark.parametrize("name", SOURCES)
@pytest.mark.parametrize("seed", [0])
def test_edits_agree_with_a_fresh_import_and_can_all_be_undone(load, name, seed):
    workspace = load(SOURCES[name], name)
    before = facts(workspace), graph(workspace)
    edit_at_random(workspace, random.Random(f"{name} {seed}"), range(16))
    assert any(change.is_edit for change in workspace.history())
    fresh = load(exported(workspace, "out-" + name), name)
    assert facts(workspace) == facts(fresh)
    assert workspace.check().faults == fresh.check().faults
    assert workspace.check().verdict.level is not Level.CONFLICT
    for change in workspace.history()[:0:-1]:
        workspace.undo(change.revision, "tester")
    assert (facts(workspace), graph(workspace)) == before
    left = difference(SOURCES[name], exported(workspace, "undone-" + name))
    assert [line for line in left if not (name == "zoo.owx" and re.match(r"\+.*(Declaration|<Class)", line))] == []


@pytest.mark.parametrize(
    ("name", "merged", "seed"),
    [
        *(
            ("thesaurus.ttl", 16, 14),
            ("thesaurus.ttl", 11, 15),
            ("thesaurus.ttl", 16, 25),
            ("zoo.obo", 0, 17),
            ("zoo.ttl", 11, 11),
        ),
        *((name, merged, 0) for name in ("zoo.obo", "thesaurus.ttl") for merged in (0, 16)),
        *(("zoo.ofn", 11, 3), ("zoo.obo", 11, 6), ("zoo.ttl", 0, 6), ("zoo.obo", 5, 10)),
    ],
)
def test_a_newer_version_changes_nothing_however_many_of_the_edits_it_holds(load, name, merged, seed):
    workspace, chance = load(SOURCES[name], name), random.Random(f"{name} {merged} {seed}")
    edit_at_random(workspace, chance, range(merged), undoing=0.15)
    version = exported(workspace, "out-" + name)
    edit_at_random(workspace, chance, range(merged, 16), undoing=0.15)
    before = facts(workspace), workspace.queue.order()
    result = import_again(workspace, version + b"\n")
    assert (result.returned, facts(workspace), workspace.queue.order()) == ([], *before)
    assert [warning for warning in result.warnings if "already follows" not in warning] == []
    assert workspace.queue.find(Status.CHECKING) == []
