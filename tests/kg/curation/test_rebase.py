"""What a newer version of the file does to the work in a workspace."""

import pytest

from kg import InputError, Workspace
from kg.importing import versions
from kg.model.proposal import Outcome, Status
from tests.support import EX, OBO, accept, edit, exported, import_again, propose, sentences, set_setting
from tests.zoo import ZOO, ZOO_OBO

PONY = "\n[Term]\nid: ZOO:0010\nname: pony\nis_a: ZOO:0002\n"
HERD = ZOO_OBO + "".join(f"\n[Term]\nid: ZOO:{number:04}\nname: cow {number}\n" for number in range(20, 40))


@pytest.fixture
def obo(load):
    return load(ZOO_OBO, "zoo.obo")


def add(workspace, label, parent="dog"):
    return workspace.editing.make(workspace.queue.concept_claim(label, parent), "tester")


@pytest.mark.parametrize("is_exported", [False, True])
@pytest.mark.parametrize(
    "words",
    [
        ("define", "poodle", "Curly."),
        ("retire", "poodle"),
        ("move", "poodle", "dog", "animal"),
        ("merge", "poodle", "paw"),
        ("merge", "paw", "poodle"),
        ("label", "poodle", "caniche", ""),
    ],
)
def test_a_concept_whose_id_is_taken_gets_a_new_one_with_all_that_was_done_to_it(obo, words, is_exported):
    add(obo, "poodle")
    made = edit(obo, *words, **{"old": "poodle"} if words[0] == "label" else {})
    before = exported(obo, "out.obo") if is_exported else None
    expected = obo.show("ZOO:0010")
    result = import_again(obo, ZOO_OBO + PONY)
    assert (result.new_ids, result.returned) == ({OBO + "ZOO_0010": OBO + "ZOO_0011"}, [])
    assert "is now ZOO:0011, with all that was done to it, as the file uses ZOO:0010 for “pony”" in result.warnings[0]
    pony, poodle = obo.show("ZOO:0010"), obo.show("ZOO:0011")
    assert (pony.names, pony.definition, pony.retired) == (
        [{"text": "pony", "language": "en", "scope": "label"}],
        None,
        False,
    )
    assert repr(poodle) == repr(expected).replace("ZOO_0010", "ZOO_0011").replace("ZOO:0010", "ZOO:0011")
    assert before is None or exported(obo, "out.obo").replace(PONY.encode(), b"").count(b"ZOO:0011") == before.count(
        b"ZOO:0010"
    )
    obo.undo(made.revision, "tester")
    assert (obo.show("poodle").curie, obo.show("poodle").parents, obo.show("pony")) == ("ZOO:0011", pony.parents, pony)


def test_pending_and_rejected_proposals_and_updates_follow_the_concept_too(obo):
    obo.update('INSERT DATA { obo:ZOO_0010 a owl:Class ; rdfs:label "poodle" ; oboInOwl:id "ZOO:0010" }', "tester")
    waiting, rejected = propose(obo, "paw", "part-of", "poodle"), propose(obo, "poodle", "synonym", "pudel")
    obo.decisions.reject([rejected.id], "tester")
    import_again(obo, ZOO_OBO + PONY)
    assert (sentences(obo), obo.queue.claim_of(waiting.id).object) == (["“paw” is part of “poodle”"], OBO + "ZOO_0011")
    assert (propose(obo, "poodle", "synonym", "pudel").status, propose(obo, "pony", "synonym", "pudel").status) == (
        Status.REJECTED,
        Status.PENDING,
    )
    assert b"id: ZOO:0011\nname: poodle\n" in exported(obo, "out.obo")


def test_a_homonym_under_an_iri_made_of_its_label_is_another_concept(zoo):
    add(zoo, "mouse", "mammal"), edit(zoo, "define", "mouse", "A rodent.")
    import_again(zoo, ZOO + ':Mouse a owl:Class ; rdfs:label "mouse"@en ; rdfs:subClassOf :Sponge .')
    assert [zoo.show(EX + name).definition for name in ("Mouse", "Mouse2")] == [None, "A rodent."]


def test_work_on_a_colleagues_concept_follows_it_to_its_new_id(obo):
    stamped = "\n[Term]\nid: ZOO:{}\nname: {}\nis_a: ZOO:0002\ncreation_date: 2030-01-0{}T00:00:00Z\n"
    import_again(obo, ZOO_OBO + stamped.format("0010", "pug", 1))
    edit(obo, "define", "pug", "Small.")
    import_again(obo, ZOO_OBO + stamped.format("0010", "pony", 2) + stamped.format("0011", "pug", 1))
    assert [obo.show(name).definition for name in ("pony", "pug")] == [None, "Small."]


def test_edits_that_were_only_on_a_branch_wait_in_the_queue_until_it_is_merged(obo):
    edit(obo, "define", "paw", "A foot."), edit(obo, "label", "paw", "foot", old="paw", keep_old=True)
    edit(obo, "remove_name", "foot", "paw")
    import_again(obo, branch := exported(obo, "zoo.obo"))
    result = import_again(obo, ZOO_OBO)
    expected = ["Define “paw” as “A foot.”", "Rename “paw” to “foot”", "Remove the synonym “paw” of “paw”"]
    assert (result.returned, sentences(obo), len(result.warnings)) == (obo.queue.order(), expected, 3)
    assert "back in the queue are left out: 3" in obo.export(obo.path.with_name("summary.md")).warnings[0]
    assert (import_again(obo, branch).merged, sentences(obo)) == (result.returned, [])
    import_again(obo, ZOO_OBO)
    assert {one.outcome for one in obo.decisions.accept(obo.queue.order(), "tester")} == {Outcome.COMMITTED}
    assert (obo.show("foot").synonyms, obo.show("foot").definition) == ([], "A foot.")


def test_an_undo_that_no_longer_fits_goes_to_the_queue(obo):
    revision = add(obo, "poodle").revision
    import_again(obo, merged := exported(obo, "zoo.obo"))
    obo.undo(revision, "tester")
    import_again(obo, merged + b"\n[Term]\nid: ZOO:0020\nname: toy poodle\nis_a: ZOO:0010\n")
    undo = obo.queue.find()[-1]
    assert (undo.claim.text, undo.verdict.level) == ("Undo once more: “poodle” is a kind of “dog”", "conflict")
    edit(obo, "move", "toy poodle", "poodle", "dog")
    assert (obo.decisions.accept([undo.id], "tester")[0].outcome, obo.lookup("poodle")[0].label) == (
        "committed",
        "toy poodle",
    )


@pytest.mark.parametrize("name", ["herd.obo", "herd.ttl"])
def test_a_file_that_was_cut_short_needs_force_and_loses_no_edit(load, cli, name):
    whole = exported(load(HERD, "herd.obo"), name).decode()
    workspace = load(whole, name)
    edit(workspace, "define", "cow 39", "The last.")
    cut = whole[: whole.rindex("\n\n", 0, whole.index("cow 25"))]
    with pytest.raises(InputError, match=r"lacks 15 of the 24 concepts.*“cow 25”.*force=True"):
        import_again(workspace, cut)
    assert (workspace.revision, workspace.show("cow 39").definition) == (2, "The last.")
    assert "give --force" in cli("import", workspace.source_path, "-w", workspace.path).stderr
    assert cli("import", workspace.source_path, "-w", workspace.path, "--force").exit_code == 0
    assert workspace.queue.find()[0].verdict.reasons[0].endswith("“cow 39” is not in the ontology.")
    assert import_again(workspace, whole).counts() == "1 applied again"
    assert (workspace.show("cow 39").definition, workspace.queue.order()) == ("The last.", [])


def test_a_few_lost_concepts_are_named_and_many_lost_properties_are_refused(load):
    typedefs = "".join(f"\n[Typedef]\nid: ZOO:{number:04}\nname: relation {number}\n" for number in range(50, 56))
    workspace = load(ZOO_OBO + PONY + typedefs, "zoo.obo")
    with pytest.raises(InputError, match=r"lacks 6 of the properties.*relation 50"):
        import_again(workspace, ZOO_OBO + PONY)
    (warning,) = import_again(workspace, ZOO_OBO + typedefs).warnings
    assert warning.endswith("lacks 1 of the 5 concepts of the last version, and has not retired them: “pony”.")


def test_concepts_that_are_retired_merged_or_our_own_are_not_missed(load):
    workspace = load(HERD, "herd.obo")
    for number in range(8):
        add(workspace, f"calf {number}")
    import_again(workspace, exported(workspace, "herd.obo"))
    assert len(import_again(workspace, HERD).returned) == 8
    aliases = "".join(f"alt_id: ZOO:{number:04}\n" for number in range(30, 40))
    smaller = HERD[: HERD.index("\n[Term]\nid: ZOO:0030")].replace("name: cow", "is_obsolete: true\nname: cow")
    assert import_again(workspace, smaller + aliases).concepts == 4


def test_an_import_that_a_crash_interrupts_is_finished_by_the_next_decision(obo, monkeypatch):
    add(obo, "poodle"), edit(obo, "define", "poodle", "Curly.")
    with monkeypatch.context() as patch:
        patch.setattr(versions, "rebase", lambda _: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            import_again(obo, ZOO_OBO + PONY)
    accept(workspace := Workspace(obo.path), ("dog", "synonym", "mutt"))
    assert [workspace.show(name).definition for name in ("pony", "poodle")] == [None, "Curly."]


def test_without_provenance_a_merged_concept_that_is_renamed_stays_ours_if_our_other_work_is_there(obo):
    set_setting(obo, "ontology", provenance="none")
    add(obo, "poodle"), accept(obo, ("paw", "synonym", "foot"))
    import_again(obo, merged := exported(obo, "zoo.obo"))
    edit(obo, "define", "poodle", "Curly.")
    assert import_again(obo, merged.replace(b"poodle", b"caniche")).returned == []
    assert obo.show("caniche").definition == "Curly."


def test_a_proposal_on_a_concept_that_an_update_deleted_does_not_pass_to_the_next_with_its_id(obo):
    obo.update('INSERT DATA { obo:ZOO_0010 a owl:Class ; rdfs:label "poodle" }', "tester")
    propose(obo, "poodle", "synonym", "pudel")
    obo.update("DELETE WHERE { obo:ZOO_0010 ?p ?o }", "tester")
    import_again(obo, ZOO_OBO + PONY)
    assert (obo.show("ZOO:0010").label, obo.lookup("poodle")) == ("pony", [])
    (pending,) = obo.queue.find()
    assert (pending.claim.text, pending.verdict.level) == ("pudel", "conflict")
    assert pending.claim.subject != obo.show("pony").iri


@pytest.mark.parametrize("merged", [PONY.replace("is_a: ZOO:0002", "is_obsolete: true"), "alt_id: ZOO:0010\n"])
def test_texts_do_not_reach_a_concept_that_a_colleague_has_retired(load, merged):
    source = ZOO_OBO + "\n[Term]\nid: ZOO:0020\nname: horse\n"
    workspace = load(source + PONY, "zoo.obo")
    edit(workspace, "define", "pony", "Small."), accept(workspace, ("pony", "comment", "Check."))
    edit(workspace, "label", "pony", "nag", old="pony")
    assert import_again(workspace, source + merged).counts() == "3 back in the queue"
    assert exported(workspace, "out.obo").decode() == source + merged


def test_a_text_that_is_meant_for_a_retired_concept_is_made_again(load):
    workspace = load(source := ZOO_OBO + PONY.replace("is_a: ZOO:0002", "is_obsolete: true"), "zoo.obo")
    edit(workspace, "define", "ZOO:0010", "OBSOLETE. Small."), accept(workspace, ("ZOO:0010", "comment", "Too vague."))
    assert import_again(workspace, source + "\n").counts() == "2 applied again"


def test_a_concepts_history_follows_it_to_its_new_id(obo):
    add(obo, "poodle"), edit(obo, "define", "poodle", "Curly.")
    import_again(obo, ZOO_OBO + PONY)
    assert obo.changes.newest(10, about=obo.show("pony").iri) == []
    items = obo.changes.newest(10, about=obo.show("poodle").iri)
    told = [(item.entry.revision, item.entry.repeats, item.made_again_in, item.can_be_undone) for item in items]
    assert told == [(6, 3, None, True), (5, 2, None, True), (3, None, 6, False), (2, None, 5, False)]


def test_a_concept_that_is_accepted_again_has_the_id_of_its_open_pull_request(obo):
    add(obo, "poodle"), edit(obo, "define", "poodle", "Curly.")
    assert import_again(obo, exported(obo, "zoo.obo")).counts() == "2 merged"
    import_again(obo, ZOO_OBO)
    assert [item.is_back_in_queue for item in obo.changes.newest(10) if item.entry.delta] == [True, True]
    assert "Accept proposal 1 first." in obo.queue.get(2).verdict.reasons[-1]
    obo.decisions.accept([1, 2], "tester")
    assert obo.show("ZOO:0010").definition == "Curly."


def test_a_retirement_that_is_made_again_names_the_colleagues_concepts_that_it_moves(obo):
    edit(obo, "retire", "dog")
    (warning,) = import_again(obo, ZOO_OBO + PONY).warnings
    assert warning == "Retired “dog” was made again, and now also concerns “pony”."


def test_an_undo_that_is_made_again_does_not_take_a_later_change_with_it(obo):
    made = edit(obo, "retire", "paw", "dog")
    merged = exported(obo, "branch.obo")
    obo.undo(made.revision, "tester"), edit(obo, "retire", "paw"), exported(obo, "later.obo")
    iri = obo.lookup("paw", retired=True)[0].iri
    import_again(obo, merged)
    assert (obo.show(iri).retired, obo.show(iri).replaced_by) == (True, None)


@pytest.mark.parametrize("is_merged", [False, True])
def test_work_that_an_import_brings_back_after_its_concepts_undo_is_not_dropped_by_the_next(obo, is_merged):
    add(obo, "poodle")
    import_again(obo, branch := exported(obo, "zoo.obo"))
    accept(obo, ("poodle", "synonym", "pudel"))
    if is_merged:
        import_again(obo, branch := exported(obo, "zoo.obo"))
    import_again(obo, ZOO_OBO)
    obo.undo(obo.decisions.accept([1], "tester")[0].revision, "tester")
    import_again(obo, branch)
    assert obo.show("poodle").synonyms == ["pudel"]
    assert import_again(obo, ZOO_OBO).returned == [2]


def test_what_was_taken_out_before_its_concept_was_undone_does_not_come_to_the_queue(obo):
    revision = add(obo, "poodle").revision
    accept(obo, ("poodle", "synonym", "pudel")), edit(obo, "remove_name", "poodle", "pudel")
    obo.undo(revision, "tester")
    assert (import_again(obo, ZOO_OBO + PONY).counts(), obo.queue.order()) == ("", [1])


def test_a_removal_stays_in_the_queue_while_what_it_removes_is_made_again(obo):
    edit(obo, "label", "paw", "foot", old="paw", keep_old=True), edit(obo, "remove_name", "foot", "paw")
    import_again(obo, exported(obo, "zoo.obo"))
    assert import_again(obo, ZOO_OBO).returned == [1, 2]
    obo.decisions.accept([1], "tester")
    import_again(obo, ZOO_OBO + PONY)
    assert (obo.show("foot").synonyms, obo.queue.order()) == (["paw"], [2])
