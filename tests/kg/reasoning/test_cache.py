import pytest

from kg import Workspace
from kg.model.proposal import Level, Outcome
from kg.reasoning import cache
from kg.reasoning.el import saturation
from kg.reasoning.logic import Logic
from tests.support import accept, import_again, propose, set_setting
from tests.zoo import ZOO


@pytest.fixture
def classified(monkeypatch):
    """An entry for each time that a whole ontology is classified."""
    calls, real = [], Logic.of
    monkeypatch.setattr(Logic, "of", lambda *arguments: calls.append(1) or real(*arguments))
    return calls


def level(workspace, *words):
    """As a new command finds it."""
    return propose(Workspace(workspace.path), *words).verdict.level


def test_only_import_classifies_and_a_command_opens_what_it_needs(load, classified):
    workspace = load(ZOO + "".join(f":T{number} rdfs:subClassOf :Tree ." for number in range(200)))
    revision = accept(workspace, ("sponge", "is-a", "animal")).revision
    assert level(workspace, "sponge", "is-a", "plant") is Level.CONFLICT
    workspace.undo(revision, "tester")
    assert level(workspace, "sponge", "is-a", "plant") is Level.OK
    with workspace._current.state.logic() as logic:
        assert (len(classified), len(logic.reasoner.state.subsumers) < 10) == (1, True)


@pytest.mark.parametrize("content", [None, b"", b"not a database" * 100])
def test_a_missing_or_damaged_file_is_made_again(zoo, content):
    accept(zoo, ("sponge", "is-a", "animal"))
    (file := zoo.cache / "reasoner.sqlite").unlink()
    if content is not None:
        file.write_bytes(content)
    assert [level(zoo, "sponge", "is-a", "plant") for _ in range(2)] == [Level.CONFLICT] * 2


def test_far_reaching_changes_are_kept_and_can_still_be_undone(zoo, monkeypatch, classified):
    monkeypatch.setattr(cache, "_MOST_REPLAYED", 3)
    revision = accept(zoo, ("pet", "is-a", "mammal")).revision
    assert ([level(zoo, "pet", "is-a", "animal") for _ in range(3)], len(classified)) == ([Level.WARNING] * 3, 1)
    zoo.undo(revision, "tester")
    assert level(zoo, "pet", "is-a", "animal") is propose(zoo, "pet", "is-a", "animal").verdict.level is Level.OK


def test_a_newer_file_or_another_part_of_property_is_followed(zoo):
    assert level(zoo, "sponge", "is-a", "plant") is propose(zoo, "sponge", "is-a", "plant").verdict.level is Level.OK
    eater = "[ a owl:Restriction ; owl:onProperty :eats ; owl:someValuesFrom :Claw ]"
    import_again(zoo, f"{ZOO} :Sponge rdfs:subClassOf :Animal, {eater} .")
    assert propose(zoo, "sponge", "is-a", "plant").verdict.level is Level.CONFLICT
    set_setting(zoo, "ontology", part_of="https://example.org/zoo/eats")
    assert propose(zoo, "claw", "part-of", "sponge").verdict.level is Level.CONFLICT


def test_past_the_limit_of_subsumptions_changes_go_unchecked(load, monkeypatch):
    monkeypatch.setattr(saturation, "MAX_SUBSUMPTIONS", 1000)
    workspace = load(ZOO + "".join(f":T{number} rdfs:subClassOf :T{number + 1} ." for number in range(100)))
    workspace.source_path.write_text(workspace.source_path.read_text() + "\n")
    assert "limit of 1,000 subsumptions" in Workspace.import_file(workspace.source_path, workspace.path).warnings[0]
    assert accept(workspace, ("sponge", "is-a", "animal")).outcome is Outcome.UNCONFIRMED
    assert (workspace.check().consistent, workspace.check().verdict.unchecked) == (None, 1)
