"""Listing documents, and removing them with every trace."""

import json
import shutil
from pathlib import Path

import pytest

from kg import NotFoundError, Workspace
from kg.errors import RefusedError
from kg.model.proposal import Evidence, Status
from kg.operations.verification import verify
from tests.claims import synonym
from tests.support import found, sentences, traces

SECRET = "Zebedee Quixley keeps a dog. His dog is a mutt."
PUBLIC = "Any dog may be a mutt."


def add(workspace, name, text, **options):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text)
    return workspace.library.add([Path(name)], **options).digests


def quote(workspace, digest, text=None):
    document = workspace.library.get(digest)
    return Evidence(document.name, digest, text or document.text)


def names(workspace):
    return sorted(document.name for document in workspace.documents.find())


@pytest.fixture
def stocked(zoo, cli, monkeypatch):
    monkeypatch.setenv("ONTOGRAFT_WORKSPACE", str(zoo.path))
    [secret], [public] = add(zoo, "Quixley.txt", SECRET), add(zoo, "public.txt", PUBLIC)
    alone, both = [quote(zoo, secret)], [quote(zoo, secret), quote(zoo, public)]
    texts = {"Quixley dog": alone, "Zebedee": alone, "cur": alone, "mutt": both}
    zoo.queue.submit(found(synonym("Dog", text), evidence=evidence) for text, evidence in texts.items())
    zoo.queue.comment(1, "ada", "Is Quixley a breed?"), zoo.decisions.reject([2], "ada", "Quixley is a name.")
    zoo.decisions.accept([3], "ada")
    return zoo


def test_a_removed_document_leaves_no_trace_and_accepted_changes_stay(stocked, cli):
    Path("rules.csv").write_text("class,concept,level\npets,dog,Any\n")
    cli("classify", "Quixley.txt", "--rules", "rules.csv")
    assert len(list(stocked.mentions.of(stocked.concepts.names_of(stocked.show("dog").iri)))) == 2
    assert {"journal.sqlite", "mentions.sqlite"} <= {name.removesuffix("-wal") for name in traces(stocked, "quixley")}
    removed = json.loads(cli("documents", "remove", "Quixley.txt", "--json").stdout)
    assert (removed["documents"], removed["proposals"], traces(stocked, "quixley", "zebede")) == (1, 2, set())
    assert [one["name"] for one in json.loads(cli("documents", "--json").stdout)] == ["public.txt"]
    assert ("cur" in stocked.show("dog").synonyms, stocked.queue.get(3).evidence) == (True, [])
    assert [item.quote for proposal in stocked.queue.find() for item in proposal.evidence] == [PUBLIC]
    assert (sentences(stocked, Status.REJECTED), verify(stocked.path).is_sound) == ([], True)
    add(stocked, "third.txt", "A third dog.")
    assert len(list(stocked.mentions.of(stocked.concepts.names_of(stocked.show("dog").iri)))) == 2


def test_an_undone_proposal_leaves_the_queue_with_its_document(stocked):
    stocked.undo(stocked.revision, "ada")
    assert stocked.documents.remove(["Quixley.txt"]).proposals == 3
    assert (len(stocked.queue.find()), verify(stocked.path).is_sound) == (1, True)


def test_a_name_that_two_files_have_removes_neither(stocked, cli):
    add(stocked, "ada/notes.txt", "Dogs bark."), add(stocked, "bo/notes.txt", "Sheep graze.")
    assert "2 files are called “notes.txt”" in cli("documents", "remove", "notes.txt").stderr
    assert [cli("documents", "remove", name).exit_code for name in ("ada/notes.txt", "notes.txt")] == [0, 0]
    assert names(stocked) == ["Quixley.txt", "public.txt"]


def test_earlier_versions_and_copies_are_listed_and_go_with_their_document(stocked):
    add(stocked, "Quixley.txt", "X keeps a dog.")
    paper = "PMID: 7\n\nDogs of all kinds bark at night when they hear the postman come."
    add(stocked, "full.txt", paper + " Then they sleep."), add(stocked, "abstract.txt", paper)
    uses = [(one.name, one.use) for one in stocked.documents.find()]
    assert {("Quixley.txt", "earlier version"), ("abstract.txt", "copy")} <= set(uses)
    assert (stocked.documents.remove(["Quixley.txt", "full.txt"]).documents, names(stocked)) == (4, ["public.txt"])


def test_a_table_goes_by_row_or_whole_and_can_be_read_again(stocked, cli):
    table = "pmid,text\n1,One dog.\n2,Two dogs.\n3,Three dogs.\n"
    add(stocked, "more/t.csv", table)
    assert stocked.documents.remove(["t.csv, row 2", "pmid:2"]).documents == 2
    assert len(add(stocked, "more/t.csv", table)) == 3
    assert stocked.documents.remove(["t.csv"]).documents == 3
    add(stocked, "more/t.csv", table)
    assert (cli("documents", "remove", "more").exit_code, names(stocked)) == (0, ["Quixley.txt", "public.txt"])


def test_nothing_is_removed_on_a_wrong_name_or_while_documents_are_in_use(stocked):
    with pytest.raises(NotFoundError, match="no document “nothing"):
        stocked.documents.remove(["public.txt", "nothing.txt"])
    with stocked.documents.in_use(), pytest.raises(RefusedError, match="being worked on"):
        Workspace(stocked.path).documents.remove(["public.txt"])
    assert len(stocked.documents) == 2


@pytest.mark.parametrize("use", ["library", "classified"])
def test_a_redacted_copy_takes_over_the_quotes_that_it_has(stocked, use):
    [secret] = [one.id for one in stocked.documents.find("quixley")]
    stocked.queue.submit([found(synonym("Dog", "his dog"), evidence=[quote(stocked, secret, "His dog is a mutt.")])])
    Path("new").mkdir(), (copy := Path("new/Quixley.txt")).write_text(SECRET)
    assert stocked.documents.namesakes([copy]) == {}
    copy.write_text("X keeps a dog. His dog is a mutt.")
    assert stocked.documents.namesakes([copy]) == {"Quixley.txt": 1}
    with stocked.documents.replacing([copy]):
        getattr(stocked, use).add([copy])
    assert (traces(stocked, "zebede"), names(stocked)) == (set(), ["Quixley.txt", "public.txt"])
    assert sorted(proposal.claim.text for proposal in stocked.queue.find()) == ["his dog", "mutt"]


def test_classified_documents_outlast_derived_and_are_removable(zoo, cli, monkeypatch):
    monkeypatch.setenv("ONTOGRAFT_WORKSPACE", str(zoo.path))
    Path("rules.csv").write_text("class,concept,level\npets,dog,Any\n"), Path("a.txt").write_text(SECRET)
    cli("classify", "define", "--rules", "rules.csv"), cli("classify", "a.txt")
    Path("a.txt").unlink(), shutil.rmtree(zoo.cache)
    assert [one["document"] for one in json.loads(cli("classify", "--json").stdout)] == ["a.txt"]
    assert "a.txt  (classifying)" in cli("documents").stdout
    assert (cli("classify", "forget").exit_code, traces(zoo, "zebede")) == (0, set())


def test_a_removed_scheme_and_a_forgotten_memory_leave_no_trace(zoo, cli, monkeypatch):
    monkeypatch.setenv("ONTOGRAFT_WORKSPACE", str(zoo.path))
    Path("kinds.csv").write_text(f"class,text\npets,{SECRET}\nfarm,A sheep eats grass.\n")
    Path("job.csv").write_text("en,de\nZebedee has a dog.,Zebedee hat einen Hund.\n")
    cli("classify", "define", "--examples", "kinds.csv", "--model", "tfidf"), cli("translate", "remember", "job.csv")
    Path("kinds.csv").write_text("class,text\npets,Quixley keeps a dog.\nfarm,A sheep eats grass.\n")
    assert cli("classify", "define", "--examples", "kinds.csv", "--model", "tfidf", "--replace").exit_code == 0
    assert traces(zoo, "his dog is a") == set()
    assert cli("classify", "schemes", "--remove", "kinds").exit_code == 0
    assert (traces(zoo, "quixle"), bool(traces(zoo, "zebede"))) == (set(), True)
    assert (cli("translate", "memory", "--forget", "job.csv").exit_code, traces(zoo, "zebede")) == (0, set())
