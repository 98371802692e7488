import pytest

from kg.model.proposal import Level
from kg.reasoning.report import Check
from tests.support import EX, lines
from tests.zoo import PREFIXES, THESAURUS, ZOO, ZOO_OBO, ZOO_WITH_DIETS

pytestmark = pytest.mark.usefixtures("one_java")


def found(workspace, check):
    return [fault.reason for fault in workspace.check().faults if fault.check == check]


def test_a_sound_ontology_passes(zoo):
    expected = {"verdict": "ok", "reasons": [], "consistent": True, "unsatisfiable": [], "unchecked": 0, "findings": []}
    assert zoo.check(skip=[Check.MISSING_DEFINITION]).as_json() == expected
    assert len(found(zoo, "missing-definition")) == 8


def test_cycles_and_retired_parents_are_reported_once(load):
    text = ZOO + ":Pet rdfs:subClassOf :Dog . :Sponge rdfs:subClassOf :Beast . :Mammal rdfs:subClassOf :Paw ."
    assert load(text).check(skip=[Check.MISSING_DEFINITION]).verdict.reasons == (
        "There is a cycle:\n“dog” is a kind of “pet”.\n“pet” is a kind of “dog”.",
        "There is a cycle:\n“mammal” is a kind of “paw”.\n“paw” is part of “mammal”.",
        "“sponge” is a kind of “beast”, which is retired and replaced by “animal” (:Animal).",
    )


def test_only_an_equivalence_that_nobody_stated_is_a_conflict(load):
    definition = "owl:equivalentClass [ owl:intersectionOf (:Pet :Mammal) ]"
    assert found(load(f"{ZOO} :Sponge owl:equivalentClass :Claw ."), "equivalence") == []
    [reason] = found(load(f"{ZOO} :Sponge {definition} . :Claw {definition} ."), "equivalence")
    assert (reason.count("\n"), "“claw” and “sponge” are equivalent" in reason) == (2, True)


def test_a_cycle_that_only_a_definition_closes_is_reported(load):
    in_a_paw = "[ a owl:Restriction ; owl:onProperty :partOf ; owl:someValuesFrom :Paw ]"
    text = f"{ZOO} :partOf a owl:TransitiveProperty . [ owl:unionOf (:Mammal :Claw) ] rdfs:subClassOf {in_a_paw} ."
    [reason] = found(load(text), "cycle")
    assert (reason.startswith("There is a cycle, as “mammal” is part of itself:"), reason.count("\n")) == (True, 3)


def test_root_causes_come_first(load):
    text = ZOO + ":Zoophyte rdfs:subClassOf :Animal, :Plant . :Mammal rdfs:subClassOf :Zoophyte ."
    assert lines(found(load(text), "unsatisfiable")) == [
        "“Zoophyte” (:Zoophyte) is unsatisfiable, and is the root cause for 3 more:",
        "“Zoophyte” is a kind of “plant”.",
        "“Zoophyte” is a kind of “animal”.",
        "“animal” and “plant” are disjoint.",
        "“mammal” (:Mammal) is unsatisfiable, as “Zoophyte” is.",
        "“paw” (:Paw) is unsatisfiable, as “Zoophyte” is.",
        "“dog” (:Dog) is unsatisfiable, as “Zoophyte” is.",
    ]


def test_flaws_in_names_and_redundant_edges_are_warnings(load):
    terms = """
[Term]
id: ZOO:0100
name: puppy
synonym: "Pooch" EXACT []
synonym: "pup" EXACT []
synonym: "pup" BROAD []
is_a: ZOO:0001
is_a: ZOO:0002

[Term]
id: ZOO:0101
"""
    workspace = load(ZOO_OBO + terms, "zoo.obo")
    assert workspace.check(["robot-report"]).verdict.level is Level.WARNING
    assert found(workspace, "shared-name") == ["“pooch” is a name of “dog” (ZOO:0002) and “puppy” (ZOO:0100)."]
    assert found(workspace, "synonym-scopes") == ["“pup” is a synonym of “puppy” (ZOO:0100) as broad and as exact."]
    assert found(workspace, "missing-label") == ["ZOO:0101 has no label."]
    assert found(workspace, "redundant") == [
        "“puppy” is a kind of “animal”. That already follows, as “puppy” is a kind of “dog”."
    ]


@pytest.mark.parametrize(
    ("statements", "reason"),
    [
        (":c01 skos:broader :c02 .", "There is a cycle:\n“Animals” is narrower than “Dogs”."),
        (":c03 a skos:ConceptScheme .", "(S9)"),
        (':c03 skos:hiddenLabel "Cats"@en .', "(S13)"),
        (':c03 skos:prefLabel "Felines"@en, "Katzen"@de .', "2 preferred labels in “en”: “Cats”, “Felines” (S14)"),
        (":c04 skos:broader :c02 .", "(S27)"),
        (":c03 a skos:OrderedCollection .", "(S37)"),
        (":c03 skos:exactMatch :x . :x skos:narrowMatch :c03 .", "(S46)"),
    ],
)
def test_each_broken_skos_condition_is_one_conflict(load, statements, reason):
    [conflict] = [fault for fault in load(THESAURUS + statements).check().faults if fault.check.level is Level.CONFLICT]
    assert reason in conflict.reason


def test_a_statement_that_is_no_axiom_is_counted_as_unchecked(load):
    report = load(ZOO + ":Dog rdfs:subClassOf [ a owl:Restriction ; owl:onProperty :eats ] .").check()
    assert (report.consistent, report.verdict.unchecked, "about “dog”" in report.verdict.reasons[0]) == (None, 1, True)


def test_hermit_finds_unsatisfiable_classes_and_inconsistency(load):
    text = (
        ZOO_WITH_DIETS
        + ":Böser a owl:Class ; rdfs:subClassOf :Sheep, "
        + "[ a owl:Restriction ; owl:onProperty :eats ; owl:someValuesFrom :Dog ] ."
    )
    report = load(text).check()
    assert (report.verdict.level, report.consistent, report.unsatisfiable) == (Level.CONFLICT, True, [EX + "Böser"])
    assert "“sheep” eats only “plant”." in lines(report.verdict.reasons)
    report = load(text + ":dolly a :Böser .").check()
    assert (report.consistent, "“dolly” is an instance of “Böser”." in lines(report.verdict.reasons)) == (False, True)


def test_hermit_takes_a_class_that_is_disjoint_with_itself(load):
    text = ZOO + ":Claw owl:disjointWith :Claw . :Sponge rdfs:subClassOf [ owl:unionOf (:Claw owl:Nothing) ] ."
    assert load(text).check().unsatisfiable == [EX + "Claw", EX + "Sponge"]


def test_a_timeout_is_never_ok(load):
    workspace = load(ZOO_WITH_DIETS + ":dolly :eats :rex .")
    (workspace.path / "settings.toml").write_text("[limits]\nreasoner_seconds = 1e-6\n")
    report = workspace.check()
    assert (report.verdict.level, report.consistent, report.verdict.unchecked) == (Level.WARNING, None, 1)


def test_imports_are_checked_with_the_ontology(load, tmp_path):
    (tmp_path / "0").mkdir()
    (tmp_path / "0/other.ttl").write_text(ZOO_WITH_DIETS)
    ewe = ":Ewe rdfs:subClassOf :Sheep, [ a owl:Restriction ; owl:onProperty :eats ; owl:someValuesFrom :Dog ] ."
    assert load(f"{PREFIXES} <a:b> a owl:Ontology ; owl:imports <other.ttl> . {ewe}").check().unsatisfiable == [
        EX + "Ewe"
    ]


def test_axioms_in_an_obo_header_are_checked_or_counted_as_unchecked(load):
    header = "owl-axioms: Ontology(SubClassOf(<urn:a> owl:Nothing))\n"
    assert load(header + ZOO_OBO, "zoo.obo").check().unsatisfiable == ["urn:a"]
    verdict = load(header.replace("))", "") + ZOO_OBO, "zoo.obo").check().verdict
    assert (verdict.level, verdict.unchecked, "owl-axioms" in verdict.reasons[0]) == (Level.WARNING, 1, True)
