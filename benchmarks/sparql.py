"""The endpoint beside `oxigraph serve` on the Gene Ontology: simple queries, and closures on the reasoned view."""

import argparse
import json
import random
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from http.client import HTTPConnection
from itertools import cycle, islice
from multiprocessing import Pool
from pathlib import Path
from statistics import median
from urllib.parse import urlencode

from processes import COMMAND, run
from SPARQLWrapper import SPARQLWrapper

from kg import Workspace
from kg.model.concept import PART_OF
from kg.model.vocabulary import LABEL, SUBCLASS_OF

CLIENTS, QUERIES, ROUNDS, CLOSURES = 4, 1500, 5, 100
PART = "http://purl.obolibrary.org/obo/BFO_0000050"
SIMPLE = [
    f"SELECT ?label {{{{ <{{iri}}> <{LABEL}> ?label }}}}",
    f"SELECT ?concept {{{{ ?concept <{LABEL}> {{label}} }}}}",
    f"SELECT ?parent ?label {{{{ <{{iri}}> <{SUBCLASS_OF}> ?parent . ?parent <{LABEL}> ?label }}}}",
    "SELECT * {{ <{iri}> ?predicate ?value }}",
]
KIND = f"<{SUBCLASS_OF}>"
# The predicate on the reasoned view, and the path for it. The peer is far slower with the path for parts reversed.
PATHS = {"descendants": (KIND, f"(^{KIND})+"), "parts": (f"<{PART}>", f"(^{KIND})*/^<{PART}>/(^{KIND}|^<{PART}>)*")}
Address = tuple[int, str]  # a port and a path


def answers(address: Address, queries: Sequence[str]) -> list[bytes]:
    connection, bodies = HTTPConnection("127.0.0.1", address[0]), []
    for query in queries:
        connection.request(
            "GET", f"{address[1]}?{urlencode({'query': query})}", headers={"Accept": "application/sparql-results+json"}
        )
        response = connection.getresponse()
        bodies.append(response.read())
        assert response.status == 200, bodies[-1]
    return bodies


def seconds(address: Address, queries: Sequence[str]) -> float:
    start = time.perf_counter()
    answers(address, queries)
    return time.perf_counter() - start


def seconds_by_sparqlwrapper(address: Address, queries: Sequence[str]) -> float:
    """It opens a connection for each query, and parses the answer."""
    client = SPARQLWrapper(f"http://127.0.0.1:{address[0]}{address[1]}", returnFormat="json")
    client.setOnlyConneg(True)
    start = time.perf_counter()
    for query in queries:
        client.setQuery(query)
        client.queryAndConvert()
    return time.perf_counter() - start


def rows(address: Address, queries: Sequence[str]) -> list[list[dict[str, dict[str, str]]]]:
    return [json.loads(body)["results"]["bindings"] for body in answers(address, queries)]


@contextmanager
def serving(*command: object) -> Iterator[int]:
    """The command's last word gets the port."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with subprocess.Popen([*map(str, command[:-1]), f"{command[-1]}{port}"], stdout=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None:
                with socket.socket() as probe:
                    if not probe.connect_ex(("127.0.0.1", port)):
                        break
                time.sleep(0.1)
            yield port
        finally:
            server.terminate()


def load_peer(oxigraph: Path, workspace: Workspace, folder: Path) -> None:
    """A path cannot tell one restriction from another, so the peer also gets each part-of edge as a plain triple."""
    with workspace.sparql.graphs().dump(None, "application/n-triples") as stated:
        edges = (
            f"<{part}> <{PART}> <{whole}> .\n"
            for part, kind, whole in workspace.concepts.all_edges()
            if kind == PART_OF
        )
        (folder / "go.nt").write_bytes(stated.read() + "".join(edges).encode())
    for step in (["load", "--file", folder / "go.nt"], ["optimize"]):
        subprocess.run([oxigraph, *step, "--location", folder / "peer"], check=True, capture_output=True)


def compare_rates(ours: Address, second: Address, peer: Address, workspace: Workspace) -> None:
    concepts = workspace.concepts
    labels = {iri: json.dumps(concepts.label(iri)) for iri in concepts.iris(retired=False)}
    queries = [form.format(iri=iri, label=label) for iri, label in labels.items() for form in SIMPLE]
    random.Random(0).shuffle(queries)
    assert list(map(len, rows(ours, queries[-200:]))) == [
        sum(row.get("predicate", {}).get("value") != PART for row in found) for found in rows(peer, queries[-200:])
    ]
    shares = (queries[start : start + QUERIES] for start in range(0, len(queries), QUERIES))
    for name, client in (("SPARQLWrapper", seconds_by_sparqlwrapper), ("http.client", seconds)):
        rates: dict[tuple[Address, ...], list[float]] = {(ours,): [], (ours, second): [], (peer,): []}
        with Pool(CLIENTS) as clients:
            for number in range(ROUNDS + 1):
                work = list(islice(shares, CLIENTS))
                for addresses, found in rates.items():
                    slowest = max(clients.starmap(client, zip(cycle(addresses), work)))
                    found += [CLIENTS * QUERIES / slowest] * (number > 0)  # the first round warms up
        alone, both, peers = rates.values()
        ratios = sorted(one / other for one, other in zip(alone, peers, strict=True))
        print(
            f"simple queries a second by {name}: {median(alone):,.0f}, peer {median(peers):,.0f};"
            f" ratio {median(ratios):.2f} ({ratios[0]:.2f} to {ratios[-1]:.2f}), target at least 0.5."
            f" Two servers: {median(both):,.0f}, ratio to one {median(both) / median(alone):.2f}"
        )


def compare_closures(ours: Address, peer: Address) -> None:
    for name, (predicate, path) in PATHS.items():
        counted = (
            f"SELECT ?top (COUNT(*) AS ?n) {{ ?x {predicate} ?top FILTER isIRI(?top) }} GROUP BY ?top ORDER BY ?top"
        )
        sizes = {row["top"]["value"]: int(row["n"]["value"]) for row in rows(ours, [counted])[0]}
        for least in (1, 100, 1000):
            fitting = [iri for iri, size in sizes.items() if size >= least]
            tops = random.Random(0).sample(fitting, min(CLOSURES, len(fitting)))
            direct = [f"SELECT ?x {{ ?x {predicate} <{iri}> }}" for iri in tops]
            walked = [f"SELECT DISTINCT ?x {{ <{iri}> {path} ?x }}" for iri in tops]
            found, expected = (
                {(iri, row["x"]["value"]) for iri, table in zip(tops, rows(*asked), strict=True) for row in table}
                for asked in ((ours, direct), (peer, walked))
            )
            assert found >= expected
            times = [(seconds(ours, direct), seconds(peer, walked)) for _ in range(ROUNDS)]
            own, peers = (1000 * median(side) / len(tops) for side in zip(*times, strict=True))
            print(
                f"{name} of {len(tops)} concepts with at least {least}: {own:.2f} ms each, peer {peers:.2f} ms;"
                f" {peers / own:.1f} times faster, target 3. {len(found):,} answers, peer {len(expected):,}"
            )


def time_following(reasoned: Address, workspace: Workspace) -> None:
    chance, concepts, times = random.Random(0), workspace.concepts.iris(retired=False), []
    while len(times) < CLOSURES:
        claim = workspace.queue.claim(
            chance.choice(concepts), chance.choice(["is-a", PART_OF]), chance.choice(concepts)
        )
        if revision := workspace.decisions.accept([workspace.queue.propose(claim, "bench").id], "bench")[0].revision:
            times.append(1000 * seconds(reasoned, ["ASK {}"]))
            workspace.undo(revision, "bench")
            answers(reasoned, ["ASK {}"])
    times.sort()
    print(f"first query after a random edge, ms: median {median(times):.0f}, p95 {times[-6]:.0f}, most {times[-1]:.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    options = parser.parse_args()
    oxigraph = Path(COMMAND).with_name("oxigraph")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        run(COMMAND, "import", options.data / "ontologies/large/go.obo.gz", "-w", folder / "go")
        load_peer(oxigraph, workspace := Workspace(folder / "go"), folder)
        with (
            serving(COMMAND, "serve", "-w", folder / "go", "--port=") as ours,
            serving(COMMAND, "serve", "-w", folder / "go", "--port=") as second,
            serving(oxigraph, "serve", "--location", folder / "peer", "--bind=127.0.0.1:") as peer,
        ):
            compare_rates((ours, "/sparql"), (second, "/sparql"), (peer, "/query"), workspace)
            print(f"making the reasoned view: {seconds((ours, '/sparql/reasoned'), ['ASK {}']):.1f} s")
            compare_closures((ours, "/sparql/reasoned"), (peer, "/query"))
            time_following((ours, "/sparql/reasoned"), workspace)
            took, gigabytes, report = run(COMMAND, "publish", f"http://127.0.0.1:{peer}/store", "-w", folder / "go")
            print(f"{report}publish: {took:.0f} s, {gigabytes:.2f} GB")


if __name__ == "__main__":
    main()
