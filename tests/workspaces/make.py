"""Stores a small workspace of the current format, with some of everything, and what it must always answer.

Run `python -m tests.workspaces.make` once for each new format. The files of a released format never change.
"""

import json
import os
import tempfile
from pathlib import Path

from typer.testing import CliRunner

from consumers.translation.gru import GruNetwork
from consumers.translation.gru_model import GruModel, vocabulary_of
from consumers.translation.languages import LanguagePair
from kg import Workspace
from kg.cli.main import app
from kg.model.proposal import Status
from kg.storage.journal.schema import MIGRATIONS
from kg.storage.journal.schemes import Example, Rule, Scheme
from kg.storage.journal.translations import Unit
from learners.extraction.sentences.files import read_examples
from learners.extraction.sentences.store import LabelledSentences
from tests.claims import concept, synonym
from tests.support import EX, accept, edit, found, graph, import_again, propose, quotes, set_setting
from tests.zoo import PREFIXES, ZOO

HERE = Path(__file__).parent
PASSWORD = "ada's password"


def printed(workspace, *words):
    return json.loads(CliRunner().invoke(app, [*words, "-w", str(workspace.path), "--json"]).stdout)


def contents(workspace):
    """As JSON. Learnt confidences and the wording of verdicts are no part of what is stored."""
    queue, gru = workspace.queue, GruModel.load(workspace.path / "translators/en_de")
    kept = ("id", "kind", "status", "subject", "relation", "object", "text", "learner", "evidence", "successor")
    proposals = [one for status in Status for one in printed(workspace, "proposals", "--status", status)]
    scheme = workspace.schemes.get("kinds")
    found = {
        "history": printed(workspace, "history"),
        "proposals": [{key: one[key] for key in kept} for one in sorted(proposals, key=lambda one: one["id"])],
        "alternative": queue.claim_of(2, 1).subject,
        "decisions": [workspace.decisions.get(number).as_json() for number in range(1, 8)],
        "comments": queue.comments(2),
        "concepts": [printed(workspace, "show", name) for name in ("dog", "pug", "claw", "sponge", "grass")],
        "triples": graph(workspace),
        "export": workspace.export(workspace.path.with_name("export.ttl")).data.decode(),
        "documents": [workspace.library.get(digest).text for digest in workspace.library.digests()],
        "accounts": [workspace.accounts.verify("ada", PASSWORD, ""), *workspace.accounts.tokens()],
        "settings": [workspace.settings.limits.query_seconds, workspace.settings.curation.curators],
        "scheme": [scheme.model, scheme.rules, scheme.examples],
        "memory": list(workspace.translations.units("en", "de")),
        "sentences": [example.pair.text for example in LabelledSentences(workspace.path).examples()],
        "translator": [gru.pair, gru.network.width, gru.encoded(["a dog"])],
    }
    return json.loads(json.dumps(found))


def fill(folder):
    (folder / "flora.ttl").write_text(
        PREFIXES + '<https://example.org/flora> a owl:Ontology .\n:Grass a owl:Class ; rdfs:label "grass"@en .\n'
    )
    source = ZOO + "<https://example.org/zoo> owl:imports <https://example.org/flora> .\n"
    (folder / "zoo.ttl").write_text(source)
    Workspace.import_file(folder / "zoo.ttl", folder / "workspace")
    workspace = Workspace(folder / "workspace")
    set_setting(workspace, "limits", query_seconds=7), set_setting(workspace, "curation", curators={"ada": "Ada"})
    evidence = quotes(workspace, "A pug is a dog, and no cur.", page=3)
    findings = [
        found(concept("Dog"), 0.9, evidence=evidence, signals={"pattern": 1.0}),
        found(synonym("Dog", "cur"), 0.6, synonym("Pet", "cur"), evidence=evidence),
        found(synonym("Tree", "shrub"), 0.2),
    ]
    workspace.queue.submit(findings), workspace.queue.comment(2, "ada", "Is this in use?")
    workspace.decisions.accept([1], "ada"), workspace.decisions.reject([3], "ada", "Too broad.")
    import_again(workspace, source + ':Cat a owl:Class ; rdfs:label "cat"@en .\n')
    workspace.undo(accept(workspace, ("tree", "synonym", "timber")).revision, "ada")
    accept(workspace, ("claw", "part-of", "paw")), edit(workspace, "retire", "sponge")
    workspace.update('INSERT DATA { :Dog :legs "04"^^xsd:integer }', "ada")
    workspace.decisions.begin_accepting([propose(workspace, "dog", "synonym", "pooch").id], "ada")
    workspace.accounts.add("ada", PASSWORD), workspace.accounts.add_token("ada", "a script")
    workspace.schemes.put(Scheme("kinds", "bow", (Rule("a", EX + "Dog", "High"),), (Example("b", "b.txt", "A tree."),)))
    workspace.translations.add("en", "de", [Unit("A dog.", "Ein Hund.", "ada", True)])
    (folder / "said.csv").write_text("sentence,relation,subject,object\nA pug is a dog.,is-a,pug,dog\n")
    [examples] = read_examples([folder / "said.csv"]).values()
    LabelledSentences(workspace.path).add({"said.csv": examples})
    vocabulary = vocabulary_of(["a dog", "ein Hund"], 30)
    (model := workspace.path / "translators/en_de").mkdir(parents=True)
    GruModel(GruNetwork(vocabulary.get_vocab_size(), 4), vocabulary, LanguagePair("en", "de")).save(model)
    return workspace


if __name__ == "__main__":
    os.environ["LOGNAME"] = "ada"
    with tempfile.TemporaryDirectory(prefix="zoo") as scratch:
        workspace, name = fill(Path(scratch)), HERE / f"format-{len(MIGRATIONS)}"
        printed(workspace, "backup", f"{name}.zip")
        name.with_suffix(".json").write_text(json.dumps(contents(workspace), indent=1, ensure_ascii=False) + "\n")
