"""The gate and `check` run the project's violation queries and ROBOT's rules."""

import pytest

from kg.errors import FileError, RefusedError
from kg.formats.project_checks import find_checks
from kg.model.proposal import Outcome
from tests.cells import CELLS, NO_PLAIN_SOURCES, project
from tests.support import accept, edit, set_setting


def cite(workspace, concept, source="WEB:new"):
    return edit(workspace, "define", concept, f"About {concept}.", references=[source])


def findings(workspace, check):
    return [fault.reason for fault in workspace.check().faults if fault.check == check]


def test_a_new_violation_is_refused_by_the_checks_name(cells):
    decision = cite(cells, "neuron")
    assert decision.outcome is Outcome.REFUSED
    assert decision.reasons[0] == "The project's check “plain-source” would fail:\n“neuron” (CELL:0000003), “WEB:new”"
    with pytest.raises(RefusedError, match="“plain-source” would fail:\n“glia”"):
        edit(cells, "add", "glia", parents=["cell"], definition="Glue.", references=["WEB:new"])
    assert cite(cells, "neuron", "PMID:5").outcome is Outcome.COMMITTED


def test_the_files_own_violations_are_reported_and_block_nothing(cells):
    assert len(found := findings(cells, "project")) == 2
    assert found[0] == "The project's check “plain-source” finds: “cell of lung” (CELL:0000015), “WEB:old”"
    old = cells.show("cell of lung").definition
    reworded = edit(cells, "define", "cell of lung", "A cell in a lung.", old=old)
    mended = edit(cells, "define", "cell of lung", "A cell in a lung.", old="A cell in a lung.", references=["PMID:2"])
    assert (reworded.outcome, len(findings(cells, "project"))) == (Outcome.COMMITTED, 1)
    cells.undo(mended.revision, "tester"), cells.undo(reworded.revision, "tester")
    assert findings(cells, "project") == found


def test_of_a_batch_only_the_violation_is_refused(cells):
    claims = [
        cells.editing.change("add-synonym", subject="neuron", text=text, references=[source])
        for text, source in (("nerve cell", "PMID:1"), ("neurone", "WEB:x"), ("neurocyte", "PMID:2"))
    ]
    decisions = cells.decisions.accept([cells.queue.propose(claim, "tester").id for claim in claims], "tester")
    assert [decision.outcome for decision in decisions] == ["committed", "refused", "committed"]


def test_the_makefile_and_the_settings_choose_the_queries(tmp_path):
    files = {"ontology/Makefile": "SPARQL_VALIDATION_CHECKS = other\n", "qc/none.rq": 'ASK { ?s ?p "About lung." }'}
    workspace = project(tmp_path, files)
    assert cite(workspace, "neuron").outcome is Outcome.COMMITTED
    set_setting(workspace, "checks", queries=["../qc/*.rq"])
    assert cite(workspace, "lung").reasons == ("The project's check “none” would fail.",)
    set_setting(workspace, "checks", skip=["none"])
    assert cite(workspace, "lung").outcome is Outcome.COMMITTED
    set_setting(workspace, "checks", queries=["missing.rq"])
    with pytest.raises(FileError, match="no file is called missing"):
        workspace.check()


def test_a_query_that_cannot_run_leaves_a_change_unchecked(tmp_path):
    workspace = project(tmp_path, {"sparql/broken-violation.sparql": "SELECT ?s {"})
    decision = accept(workspace, ("neuron", "synonym", "nerve cell"))
    assert (decision.outcome, "“broken” cannot run" in decision.reasons[0]) == (Outcome.UNCONFIRMED, True)


def test_robots_errors_apply_unless_the_projects_profile_says_otherwise(tmp_path):
    twice = {"ontology/cell-edit.owl": CELLS.replace('"skin")', '"heart")')}
    usual, own = project(tmp_path / "usual", twice), project(tmp_path / "own", twice | {
        "ontology/profile.txt": "WARN\tduplicate_label\nERROR\tlowercase_definition\n"
    })  # fmt: skip
    assert ["duplicate_label" in reason for reason in findings(usual, "robot-report")] == [True, True]
    assert findings(own, "robot-report") == []
    assert "“duplicate_label”" in edit(usual, "label", "liver", "lung", old="liver").reasons[-1]
    assert edit(own, "label", "liver", "lung", old="liver").outcome is Outcome.COMMITTED
    assert edit(usual, "define", "neuron", "a cell.").outcome is Outcome.COMMITTED
    assert "“lowercase_definition”" in edit(own, "define", "neuron", "a cell.").reasons[0]


@pytest.mark.parametrize(
    ("profile", "errors"),
    [
        ("WARN\tduplicate_label\n", []),
        ('"warn","missing_label"\r"error","duplicate_label"\r', ["duplicate_label"]),
        ("Our notes.\n", None),
    ],
)
def test_a_profile_names_the_errors_however_it_is_saved(tmp_path, profile, errors):
    (tmp_path / "profile.txt").write_bytes(profile.encode())
    assert find_checks(tmp_path, confined=True).report_errors == errors


def test_a_limit_hides_no_new_row(tmp_path):
    workspace = project(
        tmp_path, {"sparql/plain-source-violation.sparql": NO_PLAIN_SOURCES + "ORDER BY DESC(?term) LIMIT 1\n"}
    )
    assert cite(workspace, "neuron").outcome is Outcome.REFUSED


def test_import_warns_of_checks_that_are_named_and_not_run(tmp_path):
    workspace = project(tmp_path, {"ontology/profile.txt": "ERROR duplicate_lable\nERROR\tfile:../sparql/gone.rq\n"})
    warnings = " ".join(workspace.import_file(workspace.source_path, workspace.path).warnings)
    assert "are not run: duplicate_lable." in warnings and "are not run: gone." in warnings
