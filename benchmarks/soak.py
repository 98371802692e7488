"""Eight readers, two curators and a `learn` on HPO for ten minutes, through two server processes."""

import argparse
import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from itertools import count
from pathlib import Path
from random import Random
from typing import Any

import psutil
import requests
from processes import COMMAND, run, serving
from workspaces import ONTOLOGIES, documents_for

from kg import Workspace
from kg.operations.verification import verify

READERS, CURATORS, SERVERS, ABSTRACTS = 8, 2, 2, 100
READERS_PAUSE, CURATORS_PAUSE, SAMPLE_SECONDS = 0.05, 1, 5
REBUILT = ("store", "snapshots", "reasoned", "index.sqlite")


class Team:
    def __init__(self, workspace: Workspace, urls: list[str]) -> None:
        self.stop = threading.Event()
        self.statuses, self.times = Counter[int](), defaultdict[str, list[float]](list)
        self.faults: list[str] = []
        self.standing: dict[str, str] = {}  # from each acknowledged synonym to its concept
        self.undone: dict[str, str] = {}
        self.decided: dict[int, str] = {}  # from a learner's proposal to the status that it was given
        self._news: tuple[str, str, bool] | None = None  # the last acknowledged write, which every read must show
        self._urls, self._concepts, self._iris = urls, workspace.concepts, sorted(workspace.concepts.own_iris())
        workspace.accounts.add("ada", "a long password")
        self._token = workspace.accounts.add_token("ada", "soak")[1]

    def caller(self, number: int) -> Callable[..., Any]:
        (session := requests.Session()).headers["Authorization"] = f"Bearer {self._token}"

        def call(name: str, path: str, body: object = None, **parameters: object) -> Any:
            url, start = self._urls[number % len(self._urls)] + path, time.perf_counter()
            answer = session.request("GET" if body is None else "POST", url, params=parameters, json=body)
            self.times[name].append(1000 * (time.perf_counter() - start))
            self.statuses[answer.status_code] += 1
            if answer.status_code >= 500:
                self.faults.append(f"{name}: {answer.status_code} {answer.text[:200]}")
            return answer.json() if answer.ok and "json" in answer.headers["Content-Type"] else None

        return call

    def read(self, number: int) -> None:
        call, chance = self.caller(number), Random(number)
        while not self.stop.wait(READERS_PAUSE):
            label = self._concepts.label(iri := chance.choice(self._iris))
            below = f"SELECT ?kind {{ ?kind rdfs:subClassOf <{iri}> }}"
            match chance.randrange(8):
                case 0:
                    call("SPARQL", "/sparql", query=f"SELECT * {{ <{iri}> ?p ?o }}")
                case 1:
                    call("reasoned SPARQL", "/sparql/reasoned", query=below)
                case 2:
                    call("search", "/api/v1/lookup", q=label[: chance.randint(3, 30)])
                case 3:
                    call("ancestors", "/api/v1/ancestors", concept=iri)
                case 4:
                    call("annotate", "/api/v1/annotate", text=f"The patient had {label}, and no fever.")
                case 5:
                    call("a concept's page", "/concept", iri=iri)
                case _ if news := self._news:
                    self._look_for(call, chance.choice(["/sparql", "/sparql/reasoned", ""]), *news)

    def _look_for(self, call: Callable[..., Any], endpoint: str, text: str, iri: str, is_there: bool) -> None:
        if endpoint:
            answer = call("the last write", endpoint, query=f'ASK {{ <{iri}> ?p "{text}" }}')
        else:
            answer = call("the last write", f"/api/v1/concepts/{self._concepts.prefixes.shorten(iri)}")
        if answer and (answer["boolean"] if endpoint else text in answer["synonyms"]) != is_there:
            self.faults.append(f"stale: {text} at {endpoint or 'the lookups'}")

    def curate(self, number: int) -> None:
        call, chance = self.caller(number), Random(-number)

        def decide(name: str, path: str, **body: object) -> dict[str, Any]:
            [decision] = (call(name, path, body) or {"decisions": [{"outcome": "too late"}]})["decisions"]
            while decision["outcome"] == "checking":
                time.sleep(0.2)
                decision = call("waiting", f"/api/v1/decisions/{decision['id']}")
            return decision

        for step in count():
            if self.stop.wait(CURATORS_PAUSE):
                return
            iri, text, kind = chance.choice(self._iris), f"name {number} {step}", chance.random()
            learner = chance.choice(["re-ddbn", "abi"])  # and none of their own that an undo has put back
            if kind < 0.3 and (queue := call("the queue", "/api/v1/proposals", learner=learner, limit=5)):
                verb, proposal = chance.choice(["accept", "reject"]), chance.choice(queue)["id"]
                if decide(verb, f"/api/v1/{verb}", ids=[proposal])["outcome"] in ("committed", "rejected"):
                    self.decided[proposal] = f"{verb}ed"
            elif kind < 0.45:
                decide("edit", "/api/v1/edits", action="add-concept", text=text, object=iri)
            elif revision := decide("edit", "/api/v1/edits", action="add-synonym", subject=iri, text=text)["revision"]:
                is_undone = kind > 0.9 and bool(call("undo", f"/api/v1/history/{revision}/undo", {}))
                (self.undone if is_undone else self.standing)[text] = iri
                self._news = text, iri, not is_undone

    def lost(self, workspace: Workspace) -> list[object]:
        def is_there(text: str, iri: str) -> bool:
            return text in workspace.show(iri).synonyms

        return [
            *(text for text, iri in self.standing.items() if not is_there(text, iri)),
            *(text for text, iri in self.undone.items() if is_there(text, iri)),
            *(number for number, status in self.decided.items() if workspace.queue.as_stored(number).status != status),
        ]


def megabytes_on_disk(workspace: Path) -> Counter[str]:
    """Snapshots are hard links, so each file counts once."""
    files = {}
    with suppress(FileNotFoundError):
        for path in workspace.rglob("*"):
            with suppress(FileNotFoundError):
                top = path.relative_to(workspace).parts[:2]
                part = "rebuilt" if top[-1].startswith(REBUILT) else "caches" if top[0] == "derived" else "journal"
                found = path.stat()
                files[found.st_ino] = part, found.st_blocks * 512 / 1e6
    sizes = Counter[str]()
    for part, size in files.values():
        sizes[part] += size
    return sizes


def megabytes_in_memory(servers: list[psutil.Process]) -> float:
    """With their query workers."""
    total = 0
    for process in (one for server in servers for one in (server, *server.children())):
        with suppress(psutil.NoSuchProcess):
            total += process.memory_info().rss
    return total / 1e6


def soak(folder: Path, papers: Path, minutes: int) -> Team:
    with ExitStack() as stack, ThreadPoolExecutor(READERS + CURATORS) as threads:
        announced = [stack.enter_context(serving(folder)) for _ in range(SERVERS)]
        team, servers = Team(Workspace(folder), [one["url"] for one in announced]), psutil.Process().children()
        stack.callback(team.stop.set)
        work = [threads.submit(team.read, n) for n in range(READERS)]
        work += [threads.submit(team.curate, n) for n in range(CURATORS)]
        learning, start = subprocess.Popen([COMMAND, "learn", papers, "-w", folder]), time.monotonic()
        print("| minute | revision | learning | memory, MB | open files | store and index | journal | caches |")
        for minute in count(1):
            memory, disk = [], []
            while time.monotonic() - start < 60 * minute:
                time.sleep(SAMPLE_SECONDS)
                memory.append(megabytes_in_memory(servers)), disk.append(megabytes_on_disk(folder))
            sizes = (statistics.median(one[part] for one in disk) for part in ("rebuilt", "journal", "caches"))
            cells = [Workspace(folder).revision, learning.poll() is None, round(statistics.median(memory))]
            cells += [sum(server.num_fds() for server in servers), *map(round, sizes)]
            print("|", " | ".join(map(str, [minute, *cells])), "|", flush=True)
            if (minute >= minutes and learning.poll() is not None) or any(one.done() for one in work):
                break
        team.stop.set()
        for one in work:
            one.result()
        team.faults += ["learn failed"] * bool(learning.wait())
    return team


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--minutes", type=int, default=10, help="longer, if `learn` has not finished by then")
    parser.add_argument(
        "--keep", type=Path, help="a folder in which the workspace of the first `learn` outlasts the run"
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder, papers, fresh = (Path(scratch, name) for name in ("workspace", "papers.jsonl", "fresh"))
        rows = [json.dumps({"text": document.text}) + "\n" for document in documents_for("hpo", options.data)]
        if not (learnt := options.keep or Path(scratch, "learnt")).exists():  # so that there is a queue from the start
            papers.write_text("".join(rows[:ABSTRACTS]))
            run(COMMAND, "import", options.data / "ontologies" / ONTOLOGIES["hpo"], "-w", learnt)
            run(COMMAND, "learn", papers, "-w", learnt)
        papers.write_text("".join(rows[: 2 * ABSTRACTS]))
        team = soak(shutil.copytree(learnt, folder), papers, options.minutes)
        team.faults += [f"lost: {write}" for write in team.lost(Workspace(folder))]
        team.faults += (verified := verify(folder)).lost + verified.faults
        run(COMMAND, "backup", Path(scratch, "backup.zip"), "-w", folder)
        run(COMMAND, "restore", Path(scratch, "backup.zip"), "-w", fresh)
        for one in (folder, fresh):
            run(COMMAND, "query", "--reasoned", "ASK {}", "-w", one)
        used, anew = (megabytes_on_disk(one)["rebuilt"] for one in (folder, fresh))
    print(f"Store and index: {used:.0f} MB, and {anew:.0f} MB when made anew: ratio {used / anew:.2f}")
    for name, times in sorted(team.times.items()):
        median, p95 = statistics.median(times), sorted(times)[len(times) * 95 // 100]
        print(f"{name}: {len(times):,} requests, median {median:.0f} ms, p95 {p95:.0f} ms, most {max(times):.0f} ms")
    print(
        f"Statuses: {dict(team.statuses)}. Faults: {len(team.faults)}", *Counter(team.faults).most_common(10), sep="\n"
    )
    sys.exit(bool(team.faults))


if __name__ == "__main__":
    main()
