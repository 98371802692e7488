"""Nothing that a curator did is absent from both the ontology and the queue, or reaches another concept."""

import os
import random
import shutil
from datetime import UTC, datetime, timedelta
from itertools import count

import pytest

from tests.support import require
from tests.two_curators import OBO_SOURCE, THESAURUS, Curator, Project

# For a longer run: ONTOGRAFT_TEST_SEEDS=100:200
SEEDS = range(*map(int, os.environ.get("ONTOGRAFT_TEST_SEEDS", "0:1").split(":")))


@pytest.mark.parametrize("name", ["zoo.obo", "zoo.ttl", "zoo.ofn", "thesaurus.ttl"])
@pytest.mark.parametrize("seed", SEEDS)
def test_two_curators_branch_merge_and_import_in_any_order(load, tmp_path, monkeypatch, name, seed):
    require(shutil.which("git"), "git")
    start, ticks = datetime(2030, 1, 1, tzinfo=UTC), count()
    # A slow clock, so that the two often make a concept in the same second.
    monkeypatch.setattr(
        "kg.storage.journal.decisions.now", lambda: (start + timedelta(seconds=next(ticks) // 4)).isoformat()
    )
    source = load(THESAURUS) if name == "thesaurus.ttl" else load(OBO_SOURCE, "zoo.obo")
    source.export(tmp_path / name)
    project = Project(tmp_path / "project", tmp_path / name, random.Random(f"{name} {seed}"))
    curators = [Curator("ada", project), Curator("bo", project)]
    for _ in range(90):
        project.chance.choice(curators).act()
    for curator in curators:
        curator.pull()
    assert all(len(curator.wanted) > 2 for curator in curators)
