"""Search the Gene Ontology beside oaklib, search ten times as much, and time `ontograft lookup` from a cold start."""

import argparse
import gzip
import json
import random
import sqlite3
import statistics
import sys
import tempfile
import time
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from processes import COMMAND, run

from kg import Workspace
from kg.lookup.concepts import Concepts
from kg.model.concept import Edge, Facts
from kg.storage.database import Database
from kg.storage.derived.index import Index

QUERIES = 20  # of each kind
PEER_SECONDS = 8  # for each kind, after which an adapter gets no more of its queries
STARTS = 15
ADAPTERS = ("pronto", "simpleobo")  # those that read an OBO file
SEMSQL = """
CREATE TABLE statements (subject TEXT, predicate TEXT, object TEXT, value TEXT, datatype TEXT, language TEXT);
CREATE INDEX by_value ON statements (subject, predicate, value);
CREATE INDEX by_predicate ON statements (predicate)"""
BASELINE = "import pyoxigraph, typer, rich, pydantic"
# Each kind gets the least work that finds it. oaklib has no search for words in any order, or for typos.
PEER_SETTINGS = {
    "label": {"properties": ["LABEL"]},
    "synonym": {"properties": ["ALIAS"]},
    "prefix": {"properties": ["LABEL"], "syntax": "STARTS_WITH"},
    "word": {"properties": ["LABEL"], "is_partial": True},
    "CURIE": {"properties": ["IDENTIFIER"]},
}
PEER = """import json, sys, time
from oaklib import get_adapter
from oaklib.datamodels.search import SearchConfiguration
adapter, results = get_adapter(sys.argv[1]), {}
list(adapter.basic_search("nucleus"))
for kind, (settings, queries) in json.loads(sys.argv[2]).items():
    for text, curie in queries:
        configuration, start = SearchConfiguration(**settings), time.perf_counter()
        found = list(adapter.basic_search(text, configuration))
        results.setdefault(kind, []).append((time.perf_counter() - start, curie in found if curie else bool(found)))
        if sum(seconds for seconds, _ in results[kind]) > float(sys.argv[3]):
            break
print(json.dumps(results))"""

Query = tuple[str, str]  # the text, and the CURIE that it must find, if there is only one


@dataclass
class Timing:
    results: list[tuple[float, bool]]

    @property
    def ms(self) -> float:
        return 1000 * statistics.median(seconds for seconds, _ in self.results)

    def advantage(self, peer: "Timing") -> float:
        """On the queries that both answered."""
        return peer.ms / Timing(self.results[: len(peer.results)]).ms

    def __str__(self) -> str:
        slowest, found = 1000 * max(self.results)[0], sum(is_found for _, is_found in self.results)
        return f"{self.ms:.1f}, {slowest:.1f} ({found}/{len(self.results)})"


def sample(concepts: Concepts) -> dict[str, list[Query]]:
    chance, names = random.Random(7), concepts.all_names("en")

    def some(scope: str) -> list[Query]:
        chosen = chance.sample([name for name in names if name.scope == scope], QUERIES)
        return [(name.text, concepts.prefixes.shorten(name.concept)) for name in chosen]

    def mistyped(text: str) -> str:
        word = max(text.split(), key=len)
        place = chance.randrange(len(word) - 1)
        return text.replace(word, word[:place] + word[place + 1] + word[place] + word[place + 2 :], 1)

    return {
        "label": some("label"),
        "synonym": some("exact"),
        "prefix": [(text[: chance.randint(2, 12)], "") for text, _ in some("label")],
        "word": [(chance.choice(text.split()), "") for text, _ in some("label")],
        "CURIE": [(curie, curie) for _, curie in some("label")],
        "words reversed": [(" ".join(text.split()[::-1]), curie) for text, curie in some("label")],
        "typo": [(mistyped(text), curie) for text, curie in some("label")],
        "word, in a branch": [(chance.choice(text.split()), "") for text, _ in some("label")],
    }


def ours(concepts: Concepts, kind: str, queries: list[Query]) -> Timing:
    branch, results = "GO:0008150" if "branch" in kind else "", []
    concepts.search("nucleus", branch=branch)
    for text, curie in queries:
        start = time.perf_counter()
        found = [match.curie for match in concepts.search(text, branch=branch)]
        results.append((time.perf_counter() - start, curie in found if curie else bool(found)))
    return Timing(results)


def oaklib(peers: Path, adapter: str, file: Path, queries: dict[str, list[Query]]) -> dict[str, Timing]:
    asked = json.dumps({kind: (settings, queries[kind]) for kind, settings in PEER_SETTINGS.items()})
    results = json.loads(run(peers / "bin/python", "-c", PEER, f"{adapter}:{file}", asked, PEER_SECONDS)[2])
    return {kind: Timing(list(map(tuple, pairs))) for kind, pairs in results.items()}


def names_as_semsql(concepts: Concepts, file: Path) -> Path:
    """oaklib's SQLite adapter needs a database that other tools build. This one has only the names, to its gain."""
    rows = (
        (concepts.prefixes.shorten(iri), "rdfs:label" if scope == "label" else f"oio:has{scope.title()}Synonym", text)
        for iri, text, _, scope in concepts.live_names()
    )
    with closing(sqlite3.connect(file)) as database, database:
        database.executescript(SEMSQL)
        database.executemany("INSERT INTO statements (subject, predicate, value) VALUES (?, ?, ?)", rows)
    return file


def multiplied(concepts: Concepts, copies: int, file: Path) -> Concepts:
    """Only the index, which is all that search reads. A copy's names end in a word of its own, so all compete."""
    facts, iris = Facts(), concepts.iris(retired=False)
    names, edges, labels = concepts.live_names(), concepts.all_edges(), list(map(concepts.label, iris))
    for copy in range(copies):
        space, ending = (f"/GO{copy}_", f" copy{copy}") if copy else ("/GO_", "")
        own = {iri: iri.replace("/GO_", space) for iri in iris}
        facts.concepts |= {own[iri]: label + ending for iri, label in zip(iris, labels, strict=True)}
        facts.names += [name._replace(concept=own[name.concept], text=name.text + ending) for name in names]
        facts.edges += [Edge(own[one], how, own[other]) for one, how, other in edges if one in own and other in own]
    index = Index(Database(file))
    index.rebuild(facts, revision=1)
    return Concepts(index, concepts.profile, concepts.prefixes)


def search(file: Path, workspace: Path, peers: Path, copies: int) -> None:
    concepts = Workspace(workspace).concepts
    queries = sample(concepts)
    here = {kind: ours(concepts, kind, some) for kind, some in queries.items()}
    theirs = [oaklib(peers, adapter, file, queries) for adapter in ADAPTERS]
    converted = oaklib(peers, "sqlite", names_as_semsql(concepts, file.with_name("go.db")), queries)
    many = multiplied(concepts, copies, file.with_name("many.sqlite"))
    print("Search in ms: median, slowest (found)\n")
    print(f"| query | Ontograft | {' | '.join(ADAPTERS)} | ratio | oaklib on SQLite | ratio | {copies} times GO |")
    print("|---" * (6 + len(ADAPTERS)) + "|")
    for kind, timing in here.items():
        cells: list[object] = [kind, timing]
        for adapters in (theirs, [converted]):
            beside = [peer.get(kind, "") for peer in adapters]
            cells += [*beside, f"{min(map(timing.advantage, beside)):.0f}" if kind in PEER_SETTINGS else ""]
        print(f"| {' | '.join(map(str, [*cells, ours(many, kind, queries[kind])]))} |")


def cold_start(workspace: Path) -> None:
    lookups, baselines = [], []
    for _ in range(STARTS):
        seconds, _, found = run(COMMAND, "lookup", "mitochondrion inheritance", "-w", workspace)
        assert found.startswith("GO:0000001")
        lookups.append(seconds)
        baselines.append(run(sys.executable, "-c", BASELINE)[0])
    lookup, baseline = map(statistics.median, (lookups, baselines))
    print(f"\n`ontograft lookup` {lookup:.3f} s, `{BASELINE}` {baseline:.3f} s: ratio {lookup / baseline:.2f}", end="")
    print(f", medians of {STARTS}" + ", with Ontograft's source compiled each time" * (not is_compiled()))


def is_compiled() -> bool:
    return Path(sys.modules[Index.__module__].__cached__).exists()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds ontologies/")
    parser.add_argument("--peers", type=Path, required=True, help="a virtual environment that holds oaklib")
    parser.add_argument("--copies", type=int, default=10)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        go, folder = Path(scratch, "go.obo"), Path(scratch, "workspace")
        go.write_bytes(gzip.decompress((arguments.data / "ontologies/large/go.obo.gz").read_bytes()))
        run(COMMAND, "import", go, "-w", folder)
        search(go, folder, arguments.peers, arguments.copies)
        cold_start(folder)
