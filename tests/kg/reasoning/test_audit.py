import pytest

from kg.model.proposal import Level
from tests.support import EX, require_java
from tests.zoo import PREFIXES, ZOO, ZOO_OBO, ZOO_WITH_DIETS


@pytest.fixture(autouse=True)
def _java():
    require_java()


def test_a_sound_ontology_passes(zoo):
    assert zoo.check().as_json() == {
        "verdict": "ok",
        "reasons": [],
        "consistent": True,
        "unsatisfiable": [],
        "unchecked": 0,
    }


def test_cycles_and_retired_parents_are_reported(load):
    verdict = load(ZOO + ":Pet rdfs:subClassOf :Dog . :Sponge rdfs:subClassOf :Beast .").check().verdict
    assert verdict.reasons == (
        "There is a cycle: “dog” is a kind of “pet”, which is a kind of “dog”.",
        "“sponge” is a kind of “beast”, which is retired.",
    )


def test_hermit_finds_unsatisfiable_classes_and_inconsistency(load):
    text = (
        ZOO_WITH_DIETS
        + ":Böser a owl:Class ; rdfs:subClassOf :Sheep, "
        + "[ a owl:Restriction ; owl:onProperty :eats ; owl:someValuesFrom :Dog ] ."
    )
    report = load(text).check()
    assert (report.verdict.level, report.consistent, report.unsatisfiable) == (Level.CONFLICT, True, [EX + "Böser"])
    assert load(text + ":dolly a :Böser .").check().consistent is False


def test_a_timeout_is_never_ok(load):
    workspace = load(ZOO_WITH_DIETS)
    (workspace.path / "settings.toml").write_text("[limits]\nreasoner_seconds = 0.01\n")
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
