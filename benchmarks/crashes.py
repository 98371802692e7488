"""`kill -9` at random points of accept, undo, import and learn, one after another on one workspace.

Each command is first run on a copy. After the kill, the workspace must be as before or as the copy, and as the
copy if the command had answered. Its store must equal its journal.
"""

import argparse
import multiprocessing
import os
import re
import shutil
import signal
import sqlite3
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from kg import Workspace
from kg.cli.main import app
from kg.errors import FileError
from kg.model.proposal import Status
from kg.model.selection import Selection
from kg.operations.verification import verify
from ontologies import EXAMPLE_DOCUMENTS, EXAMPLE_ONTOLOGY

# Forked from a process that has the code loaded, so that no kill is spent on Python's start.
FORKS = multiprocessing.get_context("forkserver")
LEARNS_IN_A_ROW = 10  # the first trains anew, as the ontology has changed
ON_A_PAGE = "accept on a page"
Words = list[str]


class Ending(NamedTuple):
    was_killed: bool
    has_answered: bool
    seconds: float
    steps: int


def apart(task: Callable[..., Any], *arguments: object) -> Any:
    """So that no connection outlives it, and the next process has to recover the files."""
    with ProcessPoolExecutor(1, FORKS) as process:
        return process.submit(task, *arguments).result()


def prepare(kind: str, folder: Path, seed: int) -> Words:
    workspace, chance = Workspace(folder), Random(seed)
    if kind == "learn":
        texts = (file.read_text("utf-8") for file in sorted(EXAMPLE_DOCUMENTS.iterdir()))
        sentences = [sentence for text in texts for sentence in re.split(r"(?<=\.) ", text)]
        term = "".join(chance.choice("bdklmnrst") + chance.choice("aeiou") for _ in range(3))
        news = f"The {term} is a kind of flute. Flutes such as the {term} are rare. A {term} has a mouthpiece."
        (paper := folder.with_name(f"paper {seed}.txt")).write_text(" ".join([news, *chance.sample(sentences, 3)]))
        return ["learn", str(paper)]
    if kind == "import":
        if chance.random() < 0.5:  # the file then holds the changes, and else they are made again
            with suppress(FileError):  # the last import was killed too soon, so the file is newer
                workspace.export(workspace.source_path)
        with (file := workspace.source_path).open("a") as text:
            text.write(f'\n:New{seed} a owl:Class ; rdfs:label "new {seed}"@en ; rdfs:subClassOf :Violin .\n')
        return ["import", str(file)]
    queue, iris = workspace.queue, sorted(workspace.concepts.own_iris())
    claims = [
        queue.claim(chance.choice(iris), "synonym", f"name {seed}"),
        queue.concept_claim(f"concept {seed}", chance.choice(iris)),
        queue.claim(chance.choice(iris), chance.choice(["is-a", "part-of"]), chance.choice(iris)),
    ]
    numbers = [queue.propose(claim, "ada").id for claim in chance.sample(claims, chance.randint(1, 3))]
    if kind == "accept":
        return [chance.choice(["accept", ON_A_PAGE]), *map(str, numbers)]
    workspace.decisions.accept(numbers, "ada")
    if chance.random() < 0.3:
        workspace.editing.make(workspace.editing.define(chance.choice(iris), f"Text {seed}.", "fr"), "ada")
    elif chance.random() < 0.3 and not workspace.history()[-1].is_import:
        workspace.undo(workspace.revision, "ada")
    return ["undo", str(workspace.revision), "--batch"]


def command(words: Words, folder: Path, output: Path, steps: Any, fatal_step: int) -> None:
    """A step is a statement that writes to a database, or a file that is written, renamed or removed."""
    os.setsid()

    def step(is_one: object) -> None:
        steps.value += bool(is_one)
        if is_one and steps.value == fatal_step:
            os.killpg(0, signal.SIGKILL)

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        step(event in ("os.rename", "os.remove", "os.rmdir") or (event == "open" and "w" in (arguments[1] or "")))

    def connect(*arguments: Any, plain: Any = sqlite3.connect, **options: Any) -> sqlite3.Connection:
        connection = plain(*arguments, **options)
        if "journal" in str(arguments[0]) or "index" in str(arguments[0]):
            connection.set_trace_callback(lambda text: step(not text.startswith(("SELECT", "WITH", "PRAGMA", "--"))))
        return connection

    with output.open("w") as out, Path(os.devnull).open("w") as null, redirect_stdout(out), redirect_stderr(null):
        sqlite3.connect = connect
        sys.addaudithook(audit)
        if words[0] == ON_A_PAGE:  # which answers before the gate has had its say
            decisions = Workspace(folder).decisions
            print(decisions.begin_accepting(map(int, words[1:]), "ada"), flush=True)
            decisions.commit_pending()
        else:
            app([*words, "-w", str(folder)], standalone_mode=False)


def run(words: Words, folder: Path, *, seconds: float | None = None, fatal_step: int = 0) -> Ending:
    (output := folder.with_name("output")).write_text("")
    steps = FORKS.RawValue("i")
    (process := FORKS.Process(target=command, args=(words, folder, output, steps, fatal_step))).start()
    start = time.perf_counter()
    process.join(seconds)
    process.kill()
    process.join()
    assert process.exitcode in (0, -signal.SIGKILL), f"{words} ended with {process.exitcode}"
    return Ending(bool(process.exitcode), bool(output.read_text()), time.perf_counter() - start, steps.value)


def state(folder: Path, verified: bool = False) -> dict[str, object]:
    faults = [*(found := verify(folder)).lost, *found.faults] if verified else []
    assert not faults, faults
    workspace = Workspace(folder)
    workspace.decisions.commit_pending()  # as the next `accept` or `serve` does
    concepts, queue = workspace.concepts, workspace.queue
    proposals = (queue.as_stored(place.id) for status in Status for place in queue.places(Selection(status)))
    return {
        "history": [(change.summary, len(change.delta.added), change.undoes) for change in workspace.history()],
        "proposals": {
            one.id: (
                one.claim,
                one.status,
                len(one.evidence),
                [made.outcome for made in workspace.decisions.on(one.id)],
            )
            for one in proposals
        },
        "ontology": (set(concepts.live_names()), set(concepts.all_edges()), set(concepts.all_definitions())),
        "triples": workspace.query("SELECT (COUNT(*) AS ?n) { ?s ?p ?o }").body,
    }


def crash(kind: str, folder: Path, seed: int) -> str:
    """Returns what became of the command."""
    words, chance, copy = apart(prepare, kind, folder, seed), Random(seed), folder.with_name("dry-run")
    shutil.rmtree(copy, ignore_errors=True)
    before, whole = apart(state, folder), run(words, shutil.copytree(folder, copy))
    after = apart(state, copy)
    if chance.random() < 0.5:
        ending = run(words, folder, seconds=chance.uniform(0, whole.seconds))
    else:
        ending = run(words, folder, fatal_step=chance.randint(1, max(whole.steps, 1)))
    now = apart(state, folder, True)
    differing = [key for key in now if now[key] != after[key]]
    assert now in (before, after), f"{words}, seed {seed}, is half applied: {differing}"
    assert now == after or not ending.has_answered, f"{words}, seed {seed}, answered and is lost: {differing}"
    if kind == "learn":
        run(words, folder)
        assert apart(state, folder) == after, f"{words}, seed {seed}, gives other proposals when it is resumed"
    if not ending.was_killed or before == after:
        return "not counted"
    return "answered, and there" if ending.has_answered else "applied" if now == after else "not applied"


def begin(folder: Path, learnt: Path | None, will_learn: bool) -> None:
    if learnt:
        shutil.copytree(learnt, folder)
    Workspace.import_file(shutil.copy(EXAMPLE_ONTOLOGY, folder.parent), folder)
    if will_learn and not learnt:
        run(["learn", str(EXAMPLE_DOCUMENTS)], folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=50, help="in each of accept, undo and import")
    parser.add_argument("--learn-kills", type=int, default=50)
    parser.add_argument("--learnt", type=Path, help="a workspace of `ontograft demo`, which spares learning it")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    wanted = Counter(learn=options.learn_kills, accept=options.kills, undo=options.kills, **{"import": options.kills})
    learners = ["learners.learning", "sentence_transformers"] * bool(options.learn_kills)
    FORKS.set_forkserver_preload(["kg.cli.review", "kg.cli.ontology", "kg.operations.verification", *learners])
    outcomes, chance = defaultdict[str, Counter[str]](Counter), Random(options.seed)
    with tempfile.TemporaryDirectory() as scratch:
        apart(begin, folder := Path(scratch, "workspace"), options.learnt, bool(options.learn_kills))
        while wanted := +wanted:
            others = [kind for kind in wanted for _ in range(min(wanted[kind], LEARNS_IN_A_ROW)) if kind != "learn"]
            for kind in ["learn"] * min(wanted["learn"], LEARNS_IN_A_ROW) + chance.sample(others, len(others)):
                outcomes[kind][outcome := crash(kind, folder, chance.randrange(10**6))] += 1
                wanted[kind] -= outcome != "not counted"
                print(f"{kind}: {outcome}", file=sys.stderr, flush=True)
    for kind, counts in outcomes.items():
        del counts["not counted"]
        print(f"{kind}: {counts.total()} kills, of which", ", ".join(f"{n} {how}" for how, n in sorted(counts.items())))
    print("None was lost or half applied, and after each the store equalled the journal.")


if __name__ == "__main__":
    main()
