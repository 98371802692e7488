import gc
import json
import random
import subprocess

import pytest
from pyoxigraph import BlankNode, NamedNode, Quad, RdfFormat, Store

from kg import Workspace
from kg.operations.fingerprints import Difference, of_store
from kg.operations.verification import verify
from kg.storage.database import Database
from tests.support import COMMAND, EX, accept, ask, content, copy_folder, edit, graph

DOG = NamedNode(EX + "Dog")


def drop_a_triple(path):
    store = Store(path / "derived/store")
    store.remove(next(store.quads_for_pattern(DOG, None, None)))
    store.flush()


def overwrite(pattern):
    def spoil(path):
        for file in path.glob(pattern):
            file.write_bytes(b"\xff" * file.stat().st_size)

    return spoil


def in_the_index(statement):
    return lambda path: Database(path / "derived/index.sqlite").execute(statement).connection.close()


@pytest.mark.parametrize(
    ("spoil", "fault"),
    [
        (drop_a_triple, "The store differs from the journal. Missing triples: 1. Extra ones: 0."),
        (in_the_index("UPDATE names SET text = 'cat' WHERE text = 'hound'"), "Missing facts: 1. Extra ones: 1."),
        (overwrite("derived/snapshots/*/*.sst"), "cannot be read"),
        (overwrite("derived/store/MANIFEST*"), "cannot be read"),
        (overwrite("derived/store/ONTOGRAFT_REVISION"), "cannot be read"),
        (overwrite("derived/index.sqlite"), "derived/index.sqlite is damaged"),
        (overwrite("derived/reasoner.sqlite"), "derived/reasoner.sqlite is damaged"),
    ],
)
def test_damage_is_found_and_mended(zoo, cli, tmp_path, spoil, fault):
    accept(zoo, ("claw", "part-of", "paw")), edit(zoo, "retire", "sponge"), graph(zoo, reasoned=True)
    assert verify(zoo.path).is_sound
    spoil(path := copy_folder(zoo.path, tmp_path / "copy"))
    result = cli("verify", "-w", path)
    assert (result.exit_code, "verify --rebuild" in result.stdout) == (1, True)
    assert fault in result.stdout
    del result
    gc.collect()  # as if that process had ended
    assert json.loads(cli("verify", "--rebuild", "-w", path, "--json").stdout)["sound"]
    mended = Workspace(path)
    assert (graph(mended), content(mended)) == (graph(zoo), content(zoo))
    assert graph(mended, reasoned=True) == graph(zoo, reasoned=True)
    assert accept(mended, ("dog", "synonym", "cur")).revision == 4


def test_whoever_has_the_workspace_open_goes_on_after_a_rebuild(zoo):
    accept(zoo, ("claw", "part-of", "paw"))
    assert ask(zoo, ":Claw :partOf :Paw", reasoned=True) and ask(zoo, ":Dog a owl:Class")
    subprocess.run([COMMAND, "verify", "--rebuild", "-w", zoo.path], check=True)
    accept(zoo, ("dog", "synonym", "cur"))
    assert ask(zoo, ':Dog skos:altLabel "cur"@en . :Claw :partOf :Paw', reasoned=True)
    assert zoo.lookup("cur")[0].label == "dog"


@pytest.mark.parametrize(("pattern", "fault"), [("journal.sqlite", "journal is damaged"), ("sources/*", "altered")])
def test_what_only_a_backup_mends_is_not_rebuilt_from(zoo, cli, tmp_path, pattern, fault):
    Database(zoo.path / "journal.sqlite").empty_log()
    overwrite(pattern)(path := copy_folder(zoo.path, tmp_path / "copy"))
    result = cli("verify", "--rebuild", "-w", path)
    assert (result.exit_code, fault in result.stdout, "ontograft restore" in result.stdout) == (1, True, True)
    assert (path / "derived/snapshots/1").exists()


def test_a_command_that_meets_damage_points_to_verify(zoo, cli, tmp_path):
    overwrite("derived/index.sqlite")(path := copy_folder(zoo.path, tmp_path / "copy"))
    result = cli("lookup", "dog", "-w", path)
    assert (result.exit_code, "`ontograft verify`" in result.stderr) == (2, True)


@pytest.mark.parametrize("seed", range(20))
def test_fingerprints_ignore_the_names_of_blank_nodes_and_nothing_else(seed):
    choose, names = random.Random(seed).choice, [NamedNode(f"{EX}{number}") for number in range(4)]
    nodes = [*names, *(BlankNode() for _ in range(8))]
    (one := Store()).extend(Quad(choose(nodes), choose(names), choose(nodes)) for _ in range(30))
    (other := Store()).load(one.dump(format=RdfFormat.N_QUADS), RdfFormat.N_QUADS)
    assert Difference.between(of_store(one), of_store(other)) == (0, 0)
    # Moving one end to another blank node keeps every count.
    quad = choose([quad for quad in other if isinstance(quad.object, BlankNode)])
    moves = [Quad(quad.subject, quad.predicate, q.subject) for q in other if isinstance(q.subject, BlankNode)]
    other.add(choose([move for move in moves if move not in other])), other.remove(quad)
    assert any(Difference.between(of_store(one), of_store(other)))
