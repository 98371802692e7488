import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pyoxigraph
import pytest

from kg import InputError, Workspace
from kg.storage.database import Database
from kg.storage.folder import Folder
from kg.storage.journal.schema import MIGRATIONS, migrate
from tests.support import COMMAND, EX, accept, ask, copy_folder, propose

COUNT = "SELECT (COUNT(*) AS ?n) { ?s ?p ?o }"


@pytest.mark.parametrize("lost", ["", "store", "snapshots"])
def test_derived_data_is_made_again(zoo, lost):
    accept(zoo, ("claw", "part-of", "paw"))
    before = zoo.query(COUNT)
    shutil.rmtree(zoo.cache / lost)
    reopened = Workspace(zoo.path)
    assert reopened.query(COUNT) == before
    accept(reopened, ("dog", "synonym", "cur"))
    assert ask(reopened, ':Dog skos:altLabel "cur"@en . :Claw rdfs:subClassOf [ owl:someValuesFrom :Paw ]')
    assert reopened.show("claw").part_of == [EX + "Paw"]


def test_a_change_that_reached_only_the_journal_is_replayed_by_a_reader(zoo, tmp_path):
    zoo.lookup("dog")
    copy_folder(zoo.cache, tmp_path / "before")
    accept(zoo, ("dog", "synonym", "cur"))
    shutil.rmtree(zoo.cache)
    copy_folder(tmp_path / "before", zoo.cache)
    reopened = Workspace(zoo.path)
    assert ask(reopened, ':Dog skos:altLabel "cur"@en')
    assert reopened.lookup("cur")[0].label == "dog"


def test_replaying_a_change_twice_adds_nothing(zoo):
    accept(zoo, ("claw", "part-of", "paw"))
    before = zoo.query(COUNT)
    (zoo.cache / "store" / "ONTOGRAFT_REVISION").write_text("1")
    shutil.rmtree(zoo.cache / "snapshots")
    assert Workspace(zoo.path).query(COUNT) == before


def test_a_snapshot_stays_while_a_reader_holds_it(zoo):
    held = Folder(zoo.path).snapshot()
    triples = len(pyoxigraph.Store.read_only(str(path := held.path)))
    accept(zoo, ("dog", "synonym", "cur"))
    assert len(pyoxigraph.Store.read_only(str(path))) == triples
    del held
    accept(zoo, ("dog", "synonym", "pooch"))
    assert [snapshot.name for snapshot in path.parent.iterdir()] == ["3"]


def test_processes_and_threads_write_at_once_and_lose_nothing(zoo):
    ids = [propose(zoo, "dog", "synonym", f"dog {number}").id for number in range(12)]
    processes = [subprocess.Popen([COMMAND, "accept", str(number), "-w", zoo.path]) for number in ids[:4]]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda number: (zoo.decisions.accept([number], "thread"), zoo.query(COUNT)), ids[4:]))
    assert [process.wait() for process in processes] == [0] * 4
    assert zoo.revision == 13
    assert len(zoo.show("dog").synonyms) == 13
    assert all(ask(zoo, f':Dog skos:altLabel "dog {number}"@en') for number in range(12))


def test_a_migration_keeps_the_data_and_a_copy(zoo):
    journal = Database(zoo.path / "journal.sqlite")
    migrate(journal, [*MIGRATIONS, "ALTER TABLE changes ADD COLUMN note DEFAULT 'none';\n"])
    assert journal.column("SELECT note FROM changes") == ["none"]
    copy = Database(zoo.path / f"journal.format-{len(MIGRATIONS)}.sqlite")
    assert copy.value("PRAGMA user_version") == len(MIGRATIONS)
    assert copy.column("SELECT summary FROM changes") == ["Imported zoo.ttl"]
    with pytest.raises(InputError, match="Upgrade Ontograft"):
        Workspace(zoo.path)


def test_a_failed_migration_changes_nothing(zoo):
    journal = Database(zoo.path / "journal.sqlite")
    with pytest.raises(Exception, match="syntax error"):
        migrate(journal, [*MIGRATIONS, "DROP TABLE imports;\nnonsense;\n"])
    assert Workspace(zoo.path).show("dog").label == "dog"


def test_settings_override_what_import_detected(zoo):
    settings = zoo.path / "settings.toml"
    settings.write_text(settings.read_text().replace(EX + "partOf", EX + "eats").replace('"owl"', '"OWL"'))
    assert zoo.show("paw").part_of == []
    settings.write_text("[limits]\nquery_secs = 3\n")
    with pytest.raises(InputError, match=r"settings.toml: limits.query_secs"):
        zoo.show("paw")
