"""The gate on ontologies with axioms outside OWL 2 EL."""

import random
import threading

import pytest

from kg import Workspace
from kg.curation.changes.additions import AddConcept, AddRelation
from kg.model.change import Change
from kg.model.concept import IS_A, PART_OF
from kg.model.proposal import Level, Outcome, Status
from kg.reasoning.dl.hermit import Hermit
from kg.reasoning.dl.questions import about_change
from kg.reasoning.formulas import formula_of
from tests import random_logic
from tests.random_logic import CLASSES, NOTHING, ROLES, SIMPLE
from tests.support import EX, accept, ask, lines, propose, require_java, set_setting
from tests.zoo import ZOO, ZOO_WITH_DIETS

HAM = ("sheep", "eats", "dog")
HARMLESS = ("sheep", "eats", "paw")


@pytest.fixture
def diets(load):
    require_java()
    return load(ZOO_WITH_DIETS)


@pytest.fixture
def asked(monkeypatch):
    """Each call of `assume`, and each start of Java."""
    calls = []
    for method in ("assume", "_start"):
        real = getattr(Hermit, method)
        monkeypatch.setattr(Hermit, method, lambda *given, real=real: calls.append(real.__name__) or real(*given))
    return calls


def test_hermit_refuses_what_el_cannot_show_and_its_verdict_stands(diets):
    assert "HermiT checks it" in propose(diets, *HAM).verdict.reasons[0]
    refusal = accept(diets, HAM)
    assert lines(refusal.reasons) == [
        "“sheep” would become unsatisfiable:",
        "“sheep” eats “dog” (this change).",
        "“sheep” eats only “plant”.",
        "“dog” is a kind of “mammal”.",
        "“mammal” is a kind of “animal”.",
        "“animal” and “plant” are disjoint.",
    ]
    assert accept(diets, ("sheep", "eats", "tree")).outcome is Outcome.COMMITTED
    assert diets.queue.get(refusal.proposal).verdict.reasons == refusal.reasons


def test_a_conflict_goes_when_its_cause_is_undone(diets, one_java):
    cause = accept(diets, ("sponge", "is-a", "animal"))
    refusal = accept(diets, ("sheep", "eats", "sponge"))
    diets.undo(cause.revision, "tester")
    assert (refusal.outcome, diets.queue.get(refusal.proposal).verdict.level) == (Outcome.REFUSED, Level.OK)


def test_classes_below_the_changed_one_and_those_that_point_at_it_are_probed(diets, one_java):
    assert accept(diets, ("sheep", "is-a", "pet")).outcome is Outcome.COMMITTED
    assert "“sheep” would become unsatisfiable" in accept(diets, ("pet", "eats", "dog")).reasons[0]
    assert accept(diets, ("sheep", "eats", "sponge")).outcome is Outcome.COMMITTED
    assert "“sheep” would become unsatisfiable" in accept(diets, ("sponge", "is-a", "animal")).reasons[0]


def test_an_equivalence_that_only_hermit_sees_is_refused(load, one_java):
    workspace = load(ZOO + ":Being a owl:Class ; rdfs:subClassOf [ owl:unionOf (:Dog :Mammal) ] .")
    assert lines(accept(workspace, ("mammal", "is-a", "Being")).reasons) == [
        "“mammal” and “Being” would become equivalent:",
        "“Being” is “dog” or “mammal”.",
        "“mammal” is a kind of “Being” (this change).",
        "“dog” is a kind of “mammal”.",
    ]


def test_a_class_that_only_hermit_finds_unsatisfiable_blocks_its_children_alone(load, one_java):
    eater = "[ a owl:Restriction ; owl:onProperty :eats ; owl:someValuesFrom :Dog ]"
    workspace = load(f"{ZOO_WITH_DIETS} :Ram a owl:Class ; rdfs:subClassOf :Sheep, {eater} .")
    assert accept(workspace, ("sheep", "is-a", "mammal")).outcome is Outcome.COMMITTED
    assert "already unsatisfiable" in accept(workspace, ("Ram", "is-a", "pet")).reasons[0]
    assert "so the new concept" in accept(workspace, Change(AddConcept("tup", EX + "Ram", "en"))).reasons[0]
    assert accept(workspace, ("Ram", "is-a", "tree")).outcome is Outcome.COMMITTED  # EL alone would blame this change
    assert accept(workspace, ("sheep", "is-a", "tree")).outcome is Outcome.REFUSED


def test_hermit_is_spared_where_no_axiom_outside_el_bears_on_the_change(diets, asked):
    for words in [("sponge", "is-a", "animal"), ("sheep", "eats", "tree"), ("sheep", "synonym", "ewe")]:
        assert accept(diets, words).outcome is Outcome.COMMITTED
    assert asked == []


def test_a_sound_batch_takes_one_question(diets, asked):
    batch = [HARMLESS, ("sheep", "is-a", "mammal"), ("sheep", "synonym", "ewe"), ("sheep", "eats", "claw")]
    decisions = diets.decisions.accept([propose(diets, *words).id for words in batch], "tester")
    assert ({decision.outcome for decision in decisions}, asked) == ({Outcome.COMMITTED}, ["assume", "_start"])


def test_of_a_batch_that_conflicts_only_as_a_whole_the_earlier_changes_land(diets, asked):
    batch = [("sheep", "eats", "sponge"), ("sponge", "is-a", "animal"), HARMLESS]
    decisions = diets.decisions.accept([propose(diets, *words).id for words in batch], "tester")
    assert [decision.outcome for decision in decisions] == [Outcome.COMMITTED, Outcome.REFUSED, Outcome.COMMITTED]
    assert asked.count("_start") == 1


def test_others_write_and_read_while_hermit_runs_and_the_change_is_checked_again(diets, monkeypatch, one_java):
    def import_newer_file():
        diets.source_path.write_text(ZOO_WITH_DIETS + ":Paw rdfs:subClassOf :Animal .")
        other = Workspace(diets.path)._folder
        with other.write_lock.acquire(timeout=0):
            seen.append(len(diets.queue.find(Status.CHECKING)))
        threading.Thread(target=Workspace.import_file, args=(diets.source_path, diets.path)).start()
        while diets.revision == 1:
            threading.Event().wait(0.01)

    def assume(hermit, formulas):
        if not seen:
            (curator := threading.Thread(target=import_newer_file)).start()
            curator.join(30)
        return real(hermit, formulas)

    seen, real = [], Hermit.assume
    monkeypatch.setattr(Hermit, "assume", assume)
    assert (accept(diets, HARMLESS).outcome, seen) == (Outcome.REFUSED, [1])


@pytest.mark.parametrize("obstacle", ["Install Java", "limits.reasoner_seconds"])
def test_what_hermit_cannot_check_lands_only_when_confirmed_and_is_marked(diets, monkeypatch, obstacle):
    if "Java" in obstacle:
        monkeypatch.setenv("PATH", "")
        assert propose(diets, *HARMLESS).verdict.level is Level.WARNING
    else:
        set_setting(diets, "limits", reasoner_seconds=0.05)
    decision = accept(diets, HARMLESS)
    assert decision.outcome is Outcome.UNCONFIRMED
    assert "1 axiom outside OWL 2 EL went unchecked" in decision.reasons[0] and obstacle in decision.reasons[0]
    assert accept(diets, ("sheep", "synonym", "ewe")).outcome is Outcome.COMMITTED
    assert accept(diets, HARMLESS, confirmed=True).outcome is Outcome.COMMITTED
    assert [change.unchecked for change in diets.history()] == [0, 0, 1]
    assert ask(diets, ":Sheep rdfs:subClassOf [ owl:someValuesFrom :Paw ]")


def unsatisfiable(hermit, formulas):
    """By HermiT on the whole ontology. None if it is inconsistent."""
    return {iri for iri in CLASSES if not hermit.is_satisfiable(iri)} if hermit.assume(formulas) else None


def consistent_formulas(rng, hermit, beyond):
    while True:
        formulas = list(dict.fromkeys(random_logic.formula(rng, beyond) for _ in range(14)))
        formulas.append(("DisjointClasses", *rng.sample(CLASSES, 3)))
        if hermit.assume(formulas):
            return formulas


@pytest.mark.parametrize("seed", range(12))
def test_through_random_changes_and_undos_the_gate_agrees_with_hermit(load, hermit, one_java, seed):
    rng = random.Random(seed)
    formulas = consistent_formulas(rng, hermit, beyond=seed % 4 > 0)
    workspace, accepted = load(random_logic.document(formulas), "random.ofn"), {}
    for _ in range(14):
        if accepted and rng.random() < 0.2:
            workspace.undo(revision := rng.choice(list(accepted)), "tester")
            del accepted[revision]
        subject, target = rng.sample(CLASSES, 2)
        claim = Change(AddRelation(subject, rng.choice([IS_A, IS_A, PART_OF, ROLES[1], SIMPLE]), target))
        if workspace.queue.propose(claim, "tester").status is not Status.PENDING:
            continue
        current, change = [*formulas, *accepted.values()], formula_of(claim.edge, workspace.concepts.profile)
        before, after = unsatisfiable(hermit, current), unsatisfiable(hermit, [*current, change])
        decision = accept(workspace, claim)
        heading = lines([*decision.reasons, ""])[0] if decision.outcome is Outcome.REFUSED else "none"
        if before != after:
            assert decision.outcome is Outcome.REFUSED
        elif decision.revision:
            accepted[decision.revision] = change
        else:
            assert decision.outcome is Outcome.ALREADY_STATED or "cycle" in heading or "equivalent" in heading
    report = Workspace(workspace.path).check()
    assert set(report.unsatisfiable) == unsatisfiable(hermit, [*formulas, *accepted.values()])


@pytest.mark.parametrize("seed", range(6))
def test_hermits_explanation_entails_its_conclusion_and_needs_every_axiom(load, hermit, seed):
    rng, explained = random.Random(seed), 0
    while not explained:
        formulas = consistent_formulas(rng, hermit, beyond=True)
        with load(random_logic.document(formulas), "random.ofn")._current.state.logic() as logic:
            for subject in CLASSES:
                change = [("SubClassOf", subject, rng.choice([iri for iri in CLASSES if iri != subject]))]
                if (question := about_change(logic, change)) and hermit.assume([*question.module, *change]):
                    for iri in sorted(question.unsatisfiable(hermit))[:1]:
                        why = question.explain(hermit, [("SubClassOf", iri, NOTHING)], change)
                        assert iri in unsatisfiable(hermit, why)
                        assert not any(iri in unsatisfiable(hermit, [f for f in why if f != left]) for left in why)
                        explained += 1


A, B, C, D, E, F, *_ = CLASSES
R = ROLES[1]


def verdict_on(load, formulas, *edge):
    return load(random_logic.document(formulas), "random.ofn").check_claim(Change(AddRelation(*edge))).verdict


def defined(iri, genus, *restriction):
    return "EquivalentClasses", iri, ("ObjectIntersectionOf", genus, restriction)


def test_an_equivalence_of_two_other_classes_than_the_changed_one_is_refused(load, one_java):
    formulas = [
        defined(B, A, "ObjectAllValuesFrom", R, D),
        defined(A, E, "ObjectSomeValuesFrom", ("ObjectInverseOf", R), B),
        defined(B, D, "ObjectSomeValuesFrom", R, C),
    ]
    assert "“A” and “B” would become equivalent" in verdict_on(load, formulas, E, R, C).reasons[0].replace(
        "“B” and “A”", "“A” and “B”"
    )
    assert verdict_on(load, formulas, E, R, F).level is Level.OK


def test_classes_that_only_hermit_finds_unsatisfiable_may_become_equivalent(load, one_java):
    emptying = ("SubClassOf", B, ("ObjectIntersectionOf", F, ("ObjectComplementOf", ("ObjectUnionOf", F, C))))
    formulas = [defined(A, B, "ObjectSomeValuesFrom", R, C), ("SubClassOf", B, D)]
    assert verdict_on(load, formulas, D, R, C).level is Level.CONFLICT
    assert verdict_on(load, [*formulas, emptying], D, R, C).level is not Level.CONFLICT
