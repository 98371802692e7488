"""Import the Gene Ontology beside Oxigraph's bulk load of the same triples."""

import argparse
import gzip
import json
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from processes import COMMAND, run

from kg.storage.folder import Folder

ROUNDS = 3
DUMP = "import sys, pyoxigraph as o; o.Store.read_only(sys.argv[1]).dump(sys.argv[2], o.RdfFormat.N_QUADS)"
BULK_LOAD = """import sys, time, pyoxigraph as o
store, start = o.Store(sys.argv[1]), time.perf_counter()
store.bulk_load(path=sys.argv[2], format=o.RdfFormat.N_TRIPLES)
print(time.perf_counter() - start, len(store))"""


def import_until_ready(file: Path, workspace: Path) -> float:
    """The time includes a first search and a first query, each from a new process."""
    seconds, gigabytes, output = run(COMMAND, "import", file, "-w", workspace, "--json")
    search, _, found = run(COMMAND, "lookup", "mitochondrion inheritance", "-w", workspace)
    query, _, answer = run(COMMAND, "query", "ASK { obo:GO_0000001 a owl:Class }", "-w", workspace)
    assert "GO:0000001" in found and "true" in answer
    result, seconds = json.loads(output), seconds + search + query
    print(
        f"{file.name}: {result['concepts']:,} concepts, {result['triples']:,} triples,",
        f"{seconds:.1f} s, {gigabytes:.2f} GB",
    )
    return seconds


def measure(data: Path, scratch: Path) -> None:
    (go := scratch / "go.obo").write_bytes(gzip.decompress((data / "ontologies/large/go.obo.gz").read_bytes()))
    ours, peers = [], []
    for _ in range(ROUNDS):
        ours.append(import_until_ready(go, scratch / "one"))
        run(sys.executable, "-c", DUMP, Folder(scratch / "one").snapshot().path, scratch / "go.nt")
        seconds, triples = run(sys.executable, "-c", BULK_LOAD, scratch / "peer", scratch / "go.nt")[2].split()
        print(f"bulk_load: {int(triples):,} triples, {float(seconds):.1f} s")
        peers.append(float(seconds))
        for folder in ("one", "peer"):
            shutil.rmtree(scratch / folder)
    median = statistics.median(ours)
    print(f"import to bulk_load, by medians: ratio {median / statistics.median(peers):.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds ontologies/")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        measure(arguments.data, Path(scratch))
