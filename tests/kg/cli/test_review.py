import json
from pathlib import Path

from kg import Workspace
from tests.claims import concept, relation, synonym
from tests.support import EX, found, quotes
from tests.zoo import ZOO, ZOO_OBO


def imported(cli, name, content):
    Path(name).write_text(content)
    cli("import", name)
    return Workspace("workspace")


def test_alternatives_are_listed_and_accepted_by_number(cli):
    workspace = imported(cli, "zoo.ttl", ZOO)
    details = {"evidence": quotes(workspace, "Pugs snore.", page=4), "wholes": ((EX + "Pet", 0.3),)}
    workspace.queue.submit([found(concept("Tree"), 0.6, concept("Sponge"), synonym("Dog"), **details)])
    assert [line.strip() for line in cli("proposals").stdout.splitlines()[-4:]] == [
        "perhaps part of “pet” 0.30",
        "or 1:  0.40  “pug” is a kind of “sponge”",
        "or 2:  0.20  “dog” is also called “pug”",
        "> Pugs snore. (Pug.txt, p. 4)",
    ]
    [listed] = json.loads(cli("proposals", "--json").stdout)
    assert listed["alternatives"][1].items() >= {"number": 2, "kind": "synonym", "confidence": 0.2}.items()
    assert [cli("accept", *words).exit_code for words in ((1, "--alternative", 3), (1, 2, "--alternative", 1))] == [
        2,
        2,
    ]
    assert cli("accept", 1, "--alternative", 2).stdout == "Accepted (2): “dog” is also called “pug”\n"
    assert cli("accept", 1).exit_code == 1


def test_a_refusal_names_the_alternative(cli):
    workspace = imported(cli, "zoo.ttl", ZOO)
    workspace.queue.submit([found(relation("Dog", "eats", "Tree"), 0.6, relation("Dog", "is-a", "Tree"))])
    refused = cli("accept", 1, "--alternative", 1)
    assert (refused.exit_code, refused.stdout.splitlines()[0]) == (1, "Refused (1): “dog” is a kind of “tree”")


def test_a_synonym_takes_a_scope(cli):
    imported(cli, "zoo.obo", ZOO_OBO)
    assert "“mutt” (narrow synonym)" in cli("propose", "dog", "synonym", "mutt", "--scope", "NARROW").stdout
    assert cli("propose", "dog", "synonym", "mutt", "--scope", "wide").exit_code == 2
    assert cli("propose", "paw", "part-of", "dog", "--scope", "broad").exit_code == 2


def test_a_scope_that_cannot_be_written_is_said_so(cli):
    imported(cli, "zoo.ttl", ZOO)
    result = cli("propose", "dog", "synonym", "mutt", "--scope", "broad", "--json")
    assert (json.loads(result.stdout)["scope"], "no scopes" in result.stderr) == ("exact", True)
