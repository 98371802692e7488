"""New concepts that are roots, that come with definitions, or that go under other new concepts."""

import json
from pathlib import Path
from random import Random

import pytest

from kg import InputError, Workspace
from kg.curation.changes.additions import AddDefinition
from kg.model.change import Change
from kg.model.proposal import Level, Outcome, Status
from tests.claims import concept, new_concept, synonym
from tests.support import EX, accept, ask, exported, found, import_again, quotes, sentences, traces
from tests.zoo import THESAURUS, ZOO_OBO


def queue_line(zoo):
    """Dog > pug > toy pug > black toy pug. Returns the proposals from the top down."""
    claims = [concept("Dog"), new_concept("toy pug", "pug"), new_concept("black toy pug", "toy pug")]
    zoo.queue.submit(found(claim, 0.9 - number / 10) for number, claim in enumerate(claims))
    return zoo.queue.find()


def test_a_child_names_its_pending_parent_and_has_no_conflict(zoo):
    top, middle, low = (proposal.as_json() for proposal in queue_line(zoo))
    assert [(one["object"], one["parent_proposal"], one["verdict"]) for one in (top, middle, low)] == [
        (EX + "Dog", None, "ok"),
        (None, top["id"], "ok"),
        (None, middle["id"], "ok"),
    ]


def test_accepting_a_child_takes_its_parents_along_and_says_so(zoo, cli):
    top, middle, low = queue_line(zoo)
    assert f"also accepts proposal {middle.id}" in cli("proposals", "-w", zoo.path).stdout
    result = cli("accept", low.id, "-w", zoo.path)
    assert f"takes along: proposal {top.id}, {middle.id}" in result.stderr
    assert ask(zoo, f"<{EX}BlackToyPug> rdfs:subClassOf/rdfs:subClassOf/rdfs:subClassOf <{EX}Dog>")
    zoo.undoing.undo(zoo.revision, "tester", batch=True)
    assert [(one.id, one.parent_proposal) for one in zoo.queue.find()] == [
        (top.id, None),
        (middle.id, top.id),
        (low.id, middle.id),
    ]


def test_a_child_follows_a_parent_that_is_accepted_under_another_name(zoo):
    top, middle, _ = queue_line(zoo)
    zoo.decisions.decide(lambda: zoo.decisions.begin_accepting_amended(top.id, concept("Pet", "mops"), "tester"))
    child = zoo.queue.get(middle.id)
    assert (child.claim.object, child.parent_proposal) == (EX + "Mops", None)


def test_a_rejected_parent_leaves_the_child_its_other_readings(zoo):
    zoo.queue.submit([found(concept("Dog"), 0.9), found(new_concept("toy pug", "pug"), 0.8, concept("Dog", "toy pug"))])
    parent, child = zoo.queue.order()
    zoo.decisions.reject([parent], "tester")
    assert f"“pug” was rejected, as proposal {parent}" in zoo.queue.get(child).verdict.reasons[0]
    assert zoo.decisions.accept([child], "tester")[0].outcome is Outcome.REFUSED
    assert zoo.decisions.accept_alternative(child, 1, "tester").outcome is Outcome.COMMITTED


def test_an_alternative_takes_its_own_pending_parent_along(zoo):
    zoo.queue.submit([found(concept("Dog"), 0.9), found(concept("Pet", "toy pug"), 0.8, new_concept("toy pug", "pug"))])
    parent, child = zoo.queue.find()
    assert child.as_json()["alternatives"][0]["parent_proposal"] == parent.id
    zoo.decisions.accept_alternative(child.id, 1, "tester")
    assert sentences(zoo) == []
    assert ask(zoo, f"<{EX}ToyPug> rdfs:subClassOf <{EX}Pug>")


def test_a_child_is_not_queued_without_its_parent(zoo):
    zoo.queue.submit([found(concept("Dog"), 0.1), found(new_concept("toy pug", "pug"), 0.8)], 0.5)
    assert sentences(zoo) == []


@pytest.mark.parametrize("seed", range(4))
def test_a_tree_accepted_in_any_order_is_the_same_tree(zoo, seed):
    rng, parents = Random(seed), {}
    for number in range(8):
        parents[f"breed {number}"] = rng.choice([None, *parents])
    zoo.queue.submit(found(new_concept(label, parent)) for label, parent in parents.items())
    while pending := zoo.queue.order():
        decisions = zoo.decisions.accept(rng.sample(pending, min(2, len(pending))), "tester")
        assert {decision.outcome for decision in decisions} == {Outcome.COMMITTED}
    concepts = zoo.concepts
    above = {
        label: [concepts.label(iri) for iri in concepts.hierarchy.parents(concepts.resolve(label))] for label in parents
    }
    assert above == {label: [parent] if parent else [] for label, parent in parents.items()}


def test_a_whole_term_is_written_in_obo_with_its_source_and_credited_once(load):
    zoo = load(ZOO_OBO, "zoo.obo")
    claim = new_concept("pug", None, "A small dog.", ("PMID:12",), synonyms=["mops"])
    proposal = zoo.queue.propose(claim, "tester").as_json()
    assert [
        proposal[key] for key in ("object", "definition", "references", "synonyms", "relations", "equivalent_to")
    ] == [None, "A small dog.", ["PMID:12"], ["mops"], [], None]
    zoo.decisions.accept([proposal["id"]], "tester")
    [stanza] = [one for one in exported(zoo, "out.obo").decode().split("\n\n") if "name: pug" in one]
    assert 'def: "A small dog." [PMID:12]\nsynonym: "mops" EXACT []\n' in stanza
    assert (stanza.count("creation_date"), "is_a" in stanza) == (1, False)
    report = exported(zoo, "out.md").decode()
    assert all(
        words in report
        for words in ("### New concepts", "is a root concept", "It is defined as “A small dog.” (PMID:12).")
    )
    assert b"mops" in exported(zoo, "out.tsv", "robot")


def test_a_root_of_a_thesaurus_is_a_top_concept(load):
    zoo = load(THESAURUS)
    assert accept(zoo, zoo.queue.concept_claim("Plants", None)).outcome is Outcome.COMMITTED
    assert ask(zoo, f'?c skos:prefLabel "Plants"@en ; skos:topConceptOf <{EX}scheme> ; skos:inScheme <{EX}scheme>')


@pytest.mark.parametrize("is_exported", [False, True])
def test_a_top_concept_that_gains_a_parent_is_none_until_that_is_undone(load, is_exported):
    zoo = load(THESAURUS)
    accept(zoo, zoo.queue.concept_claim("Plants", None)), accept(zoo, zoo.queue.concept_claim("Trees", None))
    is_top = '?c skos:prefLabel "Trees"@en ; skos:topConceptOf ?scheme'
    if is_exported:
        import_again(zoo, exported(zoo, "zoo.ttl"))
    revision = accept(zoo, ("Trees", "is-a", "Plants")).revision
    assert not ask(zoo, is_top)
    assert "Undone" not in exported(zoo, "summary.md").decode()
    zoo.undo(revision, "tester")
    assert ask(zoo, is_top)


def test_a_parent_that_is_left_out_makes_no_root(zoo):
    with pytest.raises(InputError, match="Choose a parent"):
        zoo.queue.concept_claim("pug", "")


def test_a_first_definition_never_stands_beside_another(zoo):
    zoo.queue.submit(found(Change(AddDefinition(EX + name, "A draft.", "en"))) for name in ("Dog", "Tree"))
    [proposal] = zoo.queue.find()
    zoo.editing.make(zoo.editing.define("tree", "A tall plant."), "tester")
    assert zoo.queue.get(proposal.id).verdict.level is Level.CONFLICT


def test_a_draft_goes_with_the_document_that_it_is_from(zoo):
    evidence = quotes(zoo, "A pug is a wrinkly dog from China.", "The pug and the tree.", "Trees are lignified plants.")
    drafted = new_concept("pug", None, "A wrinkly dog from China.")
    lignified = Change(AddDefinition(EX + "Tree", "A lignified plant.", "en"))
    zoo.queue.submit(
        [found(drafted, 0.9, synonym("Dog"), evidence=evidence[:2]), found(lignified, evidence=evidence[1:])]
    )
    zoo.documents.remove([evidence[0].document, evidence[2].document])
    [left] = zoo.queue.find()
    assert (left.claim, traces(zoo, "wrinkly", "lignified")) == (new_concept("pug", None), set())


@pytest.mark.parametrize(
    ("name", "iri", "options", "minted"),
    [
        ("birds.ttl", "https://example.org/birds", (), "https://example.org/birds#SongBird"),
        ("birds.owl", "https://example.org/birds/", ("--dialect", "SKOS"), "https://example.org/birds/SongBird"),
        ("birds.obo", "http://purl.obolibrary.org/obo/bird.owl", (), "http://purl.obolibrary.org/obo/BIRD_0000001"),
        (
            "birds.obo",
            "https://example.org/birds",
            ("--dialect", "obo"),
            "http://purl.obolibrary.org/obo/BIRDS_0000001",
        ),
        (
            "birds.ofn",
            "https://example.org/birds",
            ("--dialect", "obo"),
            "http://purl.obolibrary.org/obo/BIRDS_0000001",
        ),
        ("birds.jsonld", "urn:birds", ("--dialect", "skos", "--lang", "de"), "urn:birds#SongBird"),
    ],
)
def test_an_ontology_from_nothing_keeps_its_conventions_once_it_has_concepts(cli, name, iri, options, minted):
    result = cli("init", name, "--iri", iri, *options, "--json")
    made, workspace = json.loads(result.stdout), Workspace("workspace")
    assert (made["concepts"], made["warnings"], made["profile"]["language"]) == (
        0,
        [],
        "de" if "de" in options else "en",
    )
    assert made["profile"]["dialect"] == (options[1].lower() if options else "obo" if "obo" in name else "owl")
    label, language = "Song bird" if made["profile"]["capitalised"] else "song bird", made["profile"]["language"]
    accept(workspace, new_concept(label, None, "A bird that sings.", language=language))
    assert (workspace.show(label).iri, workspace.concepts.definition(minted)) == (minted, "A bird that sings.")
    again = import_again(workspace, exported(workspace, f"again-{name}"))
    assert (again.profile.model_dump(), workspace.queue.find(Status.PENDING)) == (made["profile"], [])


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        (("a.ttl", "--iri", "my birds"), "is no IRI"),
        (("a.csv", "--iri", "urn:a"), "must end in"),
        (("a.obo", "--iri", "urn:a", "--dialect", "skos"), "An OBO file holds"),
        (("mine.ttl", "--iri", "urn:a"), "exists already"),
        (("a.ttl", "--iri", "urn:a", "-w", "0/workspace"), "holds an ontology already"),
    ],
)
def test_init_overwrites_nothing_and_names_the_cause(cli, zoo, arguments, problem):
    Path("mine.ttl").write_text("mine")
    result = cli("init", *arguments)
    assert (result.exit_code, problem in result.stderr) == (2, True)
    assert (Path("mine.ttl").read_text(), list(Path().glob("a.*"))) == ("mine", [])
