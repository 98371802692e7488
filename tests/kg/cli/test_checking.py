import json

import pytest

from tests.support import EX
from tests.zoo import ZOO_WITH_DIETS


@pytest.fixture
def run(cli, tmp_path, one_java):
    grazer = "[ a owl:Restriction ; owl:onProperty :eats ; owl:someValuesFrom :Sponge ]"
    eater = "[ a owl:Restriction ; owl:onProperty :eats ; owl:someValuesFrom :Plant ]"
    more = f":Ewe rdfs:subClassOf :Sheep, {grazer} . :Herbivore a owl:Class ; owl:equivalentClass {eater} ."
    (tmp_path / "zoo.ttl").write_text(ZOO_WITH_DIETS + more + ":Pet owl:equivalentClass :Claw .")
    cli("import", "zoo.ttl")
    return cli


def test_warnings_fail_a_job_only_if_it_is_strict(run):
    skipped = ["--skip", "missing-definition", "--skip", "Missing-Label"]
    statuses = [run("check", *options).exit_code for options in ([], ["--strict"], ["--strict", *skipped])]
    assert (statuses, run("check", "--skip", "spelling").exit_code) == ([0, 1, 0], 2)
    report = json.loads(run("check", "--json").stdout)
    assert (len(report["findings"]), len(report["reasons"])) == (13, 8)
    assert report["findings"][0] == {
        "check": "missing-label",
        "level": "warning",
        "reason": ":Ewe has no label.",
        "concepts": [EX + "Ewe"],
    }


def test_a_change_is_shown_with_its_consequences(run):
    run("propose", "sponge", "is-a", "tree")
    assert run("check", "--add", "sponge", "is-a", "mammal").stdout.startswith("Verdict: conflict\n- “Ewe” would")
    run("propose", "tree", "is-a", "paw")
    assert run("check", "--add", "paw", "is-a", "tree").stdout.splitlines() == [
        "Verdict: ok",
        "+ Contradicts proposal 2.",
        "+ Implies: “paw” is a kind of “plant”.",
    ]
    listed = json.loads(run("proposals", "--json").stdout)[0]["consequences"]
    assert {"subject": EX + "Sponge", "relation": "is-a", "object": EX + "Plant"} in listed["implied"]


@pytest.mark.parametrize(
    ("words", "axioms"),
    [
        (("dog", "is-a", "animal"), ["“dog” is a kind of “mammal”.", "“mammal” is a kind of “animal”."]),
        (("paw", "part-of", "animal"), ["“paw” is part of “mammal”.", "“mammal” is a kind of “animal”."]),
        (("claw", "equivalent-to", "pet"), ["“pet” is equivalent to “claw”."]),
        (
            ("Ewe", "eats", "plant"),
            ["“Ewe” is a kind of “sheep”.", "“Ewe” eats “sponge”.", "“sheep” eats only “plant”."],
        ),
        (("animal", "is-a", "dog"), []),
        (("Ewe", "is-a", "plant"), []),
        (("Ewe",), []),
    ],
)
def test_explain(run, words, axioms):
    result = run("explain", *words, "--json")
    found = json.loads(result.stdout)
    assert (result.exit_code, found["follows"]) == (int(not axioms), bool(axioms))
    assert [axiom["sentence"] for axiom in found["axioms"]] == axioms
    assert run("explain", *words).stdout.splitlines()[1:] == [f"  {sentence}" for sentence in axioms]


@pytest.mark.parametrize("words", [("dog", "is-a"), ("dog", "synonym", "cur"), ("dog", "related-to", "pet"), ("cat",)])
def test_what_cannot_be_explained_is_bad_input(run, words):
    assert run("explain", *words).exit_code == 2
