"""Instance data over the Gene Ontology: loading it, changing it, and changing the ontology beside it."""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random

import requests
from processes import COMMAND, run, serving
from pyoxigraph import RdfFormat, Store

from kg import Workspace
from kg.model.vocabulary import LABEL, TYPE, XSD

DATA, GRAPH = "https://example.org/data/", "https://example.org/data"
PARTS = 20  # of each whole
BULK_LOAD = (
    "import sys, pyoxigraph as ox; ox.Store(sys.argv[2]).bulk_load(path=sys.argv[1], format=ox.RdfFormat.N_QUADS)"
)
PEERS = {
    "reasonable": "import sys, reasonable; r = reasonable.PyReasoner(); r.load_file(sys.argv[1]); r.reason()",
    "owlrl": "import sys, owlrl, rdflib; graph = rdflib.Graph().parse(sys.argv[1]);"
    " owlrl.DeductiveClosure(owlrl.OWLRL_Semantics).expand(graph)",
}


class Individuals:
    """Each has a class, a label, a whole, and either a number or a link to any other."""

    def __init__(self, workspace: Workspace, count: int, top: str) -> None:
        concepts, self.count, self._random = workspace.concepts, count, Random(0)
        self.classes, self._part_of = concepts.own_iris(), concepts.profile.part_of
        self._regulates = concepts.resolve_relation("regulates")
        if top:  # so that the data contradicts nothing
            self.classes = sorted(concepts.hierarchy.below(concepts.resolve(top), ["is-a"]))

    def lines(self, number: int) -> Iterator[str]:
        start, random = f"<{DATA}{number}>", self._random
        yield f"{start} <{TYPE}> <{random.choice(self.classes)}> .\n"
        yield f'{start} <{LABEL}> "sample {number}" .\n'
        whole = min(number, self.count) // PARTS if number >= PARTS else "all"
        yield f"{start} <{self._part_of}> <{DATA}{whole}> .\n"
        if number % 5:
            yield f'{start} <{DATA}amount> "{random.randrange(10**6) / 100}"^^<{XSD}decimal> .\n'
        else:
            yield f"{start} <{self._regulates}> <{DATA}{random.randrange(self.count)}> .\n"


def seconds(task: Callable[[], object]) -> float:
    start = time.perf_counter()
    task()
    return time.perf_counter() - start


def spread(times: list[float]) -> str:
    return f"median {statistics.median(times):.2f} s, worst {max(times):.2f} s"


def changes(folder: Path, individuals: Individuals, file: Path | None) -> dict[str, list[float]]:
    """Through the server, each until the reasoned view has answered."""
    found: dict[str, list[float]] = {}
    with serving(folder) as server, requests.Session() as client:
        client.headers["Authorization"] = f"Bearer {server['login'].partition('=')[2]}"

        def change(name: str, update: str, pattern: str, holds: bool = True) -> None:
            def task() -> None:
                client.post(f"{server['url']}/sparql", {"update": update}).raise_for_status()
                assert (
                    client.post(f"{server['url']}/sparql/reasoned", {"query": f"ASK {{ {pattern} }}"}).json()["boolean"]
                    == holds
                )

            found.setdefault(name, []).append(seconds(task))

        for number, parent in enumerate(Random(1).sample(individuals.classes, 11)):
            new = f"<{DATA}Class{number}>"
            said = f'INSERT DATA {{ {new} a owl:Class ; rdfs:label "new {number}" ; rdfs:subClassOf <{parent}> }}'
            change("a new class" if number else "the first change", said, f"{new} rdfs:subClassOf <{parent}>")
        old = file.read_text().splitlines() if file else []
        for number in range(11 if old else 0):
            first = individuals.count + 25 * number
            came = "".join(line for one in range(first, first + 25) for line in individuals.lines(one))
            name = "100 triples come" if number else "the first change of data"
            change(name, f"INSERT DATA {{ GRAPH <{GRAPH}> {{ {came} }} }}", f"<{DATA}{first}> ?p <{DATA}all>")
            went = Random(number).sample(old[len(old) // PARTS + 4 * PARTS :], 100)
            gone = next(line for line in went if LABEL in line)
            change("100 triples go", f"DELETE DATA {{ GRAPH <{GRAPH}> {{ {' '.join(went)} }} }}", gone, False)
    return found


def measure(ontology: Path, top: str, triples: int, scratch: Path, peers: Path | None, patience: float) -> None:
    print(f"{ontology.name}, {triples:,} triples of data")
    for name in ("without", "with"):
        Workspace.import_file(ontology, scratch / name)
    individuals, file = Individuals(Workspace(scratch / "with"), triples // 4, top), scratch / "data.nt"
    file.write_text("".join(line for number in range(individuals.count) for line in individuals.lines(number)))
    asking = [COMMAND, "query", "--reasoned", "ASK {}", "-w"]
    steps = [
        run(COMMAND, "data", "load", file, "--graph", GRAPH, "-w", scratch / "with"),
        run(*asking, scratch / "with"),
    ]
    endpoint = Workspace(scratch / "with").sparql
    Store.read_only(str(endpoint.reasoned.snapshot().path)).dump(scratch / "view.nq", RdfFormat.N_QUADS)
    Store.read_only(str(endpoint.ontology().snapshot.path)).dump(scratch / "all.ttl", RdfFormat.N_QUADS)
    with (scratch / "view.nq").open("rb") as lines:
        held = sum(1 for _ in lines)
    bare, total = (
        run(sys.executable, "-c", BULK_LOAD, scratch / "view.nq", scratch / "bare")[0],
        sum(one[0] for one in steps),
    )
    peak = max(one[1] for one in steps)
    print(f"  data load {steps[0][0]:.1f} s, first reasoned query {steps[1][0]:.1f} s, peak {peak:.2f} GB")
    print(f"  bulk_load of the view's {held:,} quads {bare:.1f} s: {total / bare:.2f} times (target: 3)", flush=True)
    run(*asking, scratch / "without")
    for name, data in (("without", None), ("with", file)) if not top else ():
        for what, times in changes(scratch / name, individuals, data).items():
            print(f"  {name} data, {what}: {spread(times)}", flush=True)
    with (scratch / "all.ttl").open("ab") as everything:
        everything.write(file.read_bytes())
    for name, program in PEERS.items() if peers else ():
        start = time.perf_counter()
        try:
            took, gigabytes, _ = run("timeout", patience, peers / "bin/python", "-c", program, scratch / "all.ttl")
            print(f"  {name}: {took:.1f} s, {gigabytes:.2f} GB, {took / total:.2f} times Ontograft", flush=True)
        except subprocess.CalledProcessError:
            print(f"  {name}: no result, after {time.perf_counter() - start:.0f} s", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--peers", type=Path, help="an environment with benchmarks/peers.txt")
    parser.add_argument("--patience", type=float, default=600, help="seconds for each peer")
    parser.add_argument("--triples", type=int, default=1_000_000)
    options = parser.parse_args()
    for source, top, size in (
        ("obo/go-nucleus.obo", "biological_process", options.triples // 100),
        ("large/go.obo.gz", "", options.triples),
    ):
        with tempfile.TemporaryDirectory() as temporary:
            measure(options.data / "ontologies" / source, top, size, Path(temporary), options.peers, options.patience)
