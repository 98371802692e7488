"""The Gene Ontology beside 400,000 concepts that are generated from it. Run it on an idle machine."""

import argparse
import gzip
import json
import re
import shutil
import statistics
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from random import Random

import requests
from processes import COMMAND, run, serving

from kg import Workspace
from kg.model.concept import IS_A, PART_OF

ROUNDS = 3  # of the long steps on GO, with those on the larger one in between
SEARCHES, ACCEPTS, COMMANDS = 600, 100, 9
Costs = dict[str, list[tuple[float, float]]]  # for each step, the seconds and peak gigabytes of each run


def multiplied(obo: str, concepts: int) -> str:
    """Copies with their own IDs, whose names compete in search. The last is a part that refers to nothing outside."""
    start, end = obo.index("[Term]"), obo.index("[Typedef]")
    stanzas = {re.findall(r"GO:\d+", text)[0]: f"[Term]{text}" for text in obo[start:end].split("[Term]")[1:]}
    live = [term for term, text in stanzas.items() if "\nis_obsolete: true" not in text]
    copies, rest = divmod(concepts, len(live))
    part: set[str] = set()
    for term in Random(0).sample(live, len(live)):
        waiting = [term] * (len(part) < rest)
        while waiting:
            if (one := waiting.pop()) not in part:
                part.add(one)
                waiting += re.findall(
                    r"^(?:is_a|relationship|intersection_of|disjoint_from):[^!]*?(GO:\d+)", stanzas[one], re.M
                )
    bodies = [obo[start:end]] * (copies - 1) + ["".join(text for term, text in stanzas.items() if term in part)]
    names = re.compile(r'^(name: .*|(?:def|synonym): "(?:[^"\\]|\\.)*)', re.MULTILINE)
    more = (names.sub(rf"\1 copy{n}", body.replace("GO:", f"GO{n}:")) for n, body in enumerate(bodies, 1))
    return "".join([obo[:end], *more, obo[end:]])


def long_steps(file: Path, costs: Costs, more: bool) -> None:
    folder, backup = file.with_suffix(""), file.with_suffix(".zip")
    shutil.rmtree(folder, ignore_errors=True)
    steps = {"import": ["import", file], "check": ["check"]}
    if more:
        steps["the reasoned view"] = ["query", "--reasoned", "ASK { obo:GO_0000001 rdfs:subClassOf obo:GO_0008150 }"]
        steps |= {"backup": ["backup", "--replace", backup], "verify": ["verify"]}
    for name, words in steps.items():
        seconds, gigabytes, output = run(COMMAND, *words, "-w", folder, "--json")
        costs[name].append((seconds, gigabytes))
        size = "{concepts:,} concepts, {triples:,} triples".format(**json.loads(output)) if name == "import" else ""
        print(f"{file.name}, {name}: {seconds:.1f} s, {gigabytes:.2f} GB", size, flush=True)


class Client:
    """The same searches and proposals for both, about GO's own concepts."""

    def __init__(self, folder: Path, login: str, iris: list[str], costs: Costs) -> None:
        self._workspace, self._iris, self._costs, self._chance = Workspace(folder), iris, costs, Random(0)
        self._url, _, token = login.partition("/login?token=")
        self._session = requests.Session()
        self._session.headers["Authorization"] = f"Bearer {token}"

    def search(self, *, by_command: bool) -> None:
        """A whole label, its start, one of its words, or a typo."""
        chance, label = self._chance, self._workspace.concepts.label(self._chance.choice(self._iris))
        slip = chance.randrange(len(label) - 1)
        typo = label[:slip] + label[slip + 1] + label[slip] + label[slip + 2 :]
        text = chance.choice([label, label[: chance.randint(2, 12)], chance.choice(label.split()), typo])
        if by_command:
            self._costs["`lookup`"].append(run(COMMAND, "lookup", "-w", self._workspace.path, "--", text)[:2])
        else:
            self._timed("search, by HTTP", "GET", "/api/v1/lookup", params={"q": text})

    def accept(self, number: int, *, by_command: bool) -> None:
        """In turn a synonym, a new concept and an edge to a cousin, each of which the gate lets through."""
        queue, hierarchy, chance = self._workspace.queue, self._workspace.concepts.hierarchy, self._chance
        while True:
            iri = other = chance.choice(self._iris)
            for step in (hierarchy.parents, hierarchy.parents, hierarchy.children):
                other = chance.choice(sorted(step(other)) or [other])
            words = [(iri, "synonym", f"name {number}"), None, (iri, chance.choice([IS_A, PART_OF]), other)][number % 3]
            proposal = queue.propose(queue.claim(*words) if words else queue.concept_claim(f"new {number}", iri), "ada")
            if proposal.verdict.level == "ok":
                break
        if by_command:
            self._costs["`accept`"].append(run(COMMAND, "accept", proposal.id, "-w", self._workspace.path)[:2])
        else:
            self._timed("accept, by HTTP", "POST", "/api/v1/accept", json={"ids": [proposal.id]})
        assert queue.as_stored(proposal.id).status == "accepted"
        self._workspace.query("ASK {}")  # which waits for the store, so that it is not written during the next one

    def _timed(self, name: str, method: str, path: str, **options: object) -> None:
        start = time.perf_counter()
        self._session.request(method, self._url + path, **options).raise_for_status()
        self._costs[name].append((time.perf_counter() - start, 0))


def short_steps(folders: list[Path], costs: list[Costs]) -> None:
    iris = sorted(Workspace(folders[0]).concepts.own_iris())
    with serving(folders[0]) as small, serving(folders[1]) as large:
        clients = [Client(f, s["login"], iris, c) for f, s, c in zip(folders, (small, large), costs, strict=True)]
        # In turn, so that both meet the same noise.
        for number, client in ((number, client) for number in range(SEARCHES + COMMANDS) for client in clients):
            client.search(by_command=number >= SEARCHES)
        for number, client in ((number, client) for number in range(ACCEPTS + COMMANDS) for client in clients):
            client.accept(number, by_command=number >= ACCEPTS)


def exports(files: list[Path], costs: list[Costs]) -> None:
    """With all that has been accepted."""
    for file, own in [*zip(files, costs, strict=True)] * ROUNDS:
        own["export"].append(
            run(COMMAND, "export", out := file.with_suffix(".out"), "--format", "obo", "-w", file.with_suffix(""))[:2]
        )
        assert out.read_bytes().count(b"\n") >= file.read_bytes().count(b"\n") + ACCEPTS + COMMANDS


def report(small: Costs, large: Costs) -> None:
    print("\n| median | GO | generated | ratio | ratio of p95 | peak GB |")
    for name in small:
        times = [sorted(seconds for seconds, _ in costs[name]) for costs in (small, large)]
        (one, other), tails = map(statistics.median, times), [some[len(some) * 95 // 100] for some in times]
        tail = f"{tails[1] / tails[0]:.2f}" if len(times[1]) >= ACCEPTS else ""
        peaks = ", ".join(f"{max(size for _, size in costs[name]):.2f}" for costs in (small, large))
        print(f"| {name} | {one:.4g} s | {other:.4g} s | {other / one:.2f} | {tail} | {peaks} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds ontologies/")
    parser.add_argument("--concepts", type=int, default=400_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        go, generated, costs = (
            Path(scratch, "go.obo"),
            Path(scratch, "generated.obo"),
            [defaultdict(list) for _ in "12"],
        )
        go.write_bytes(gzip.decompress((options.data / "ontologies/large/go.obo.gz").read_bytes()))
        generated.write_text(multiplied(go.read_text("utf-8"), options.concepts), "utf-8")
        for number in range(ROUNDS):
            long_steps(go, costs[0], more=number == ROUNDS - 1)
            if number == ROUNDS // 2:
                long_steps(generated, costs[1], more=True)
        folders = [file.with_suffix("") for file in (go, generated)]
        print("On disk, MB:", *(run("du", "-sm", folder)[2].split()[0] for folder in folders))
        short_steps(folders, costs)
        exports([go, generated], costs)
        report(*costs)


if __name__ == "__main__":
    main()
