"""Classify GO and HPO beside HermiT and Konclude, check proposals against them, and check changes to PO in full."""

import argparse
import gzip
import json
import random
import statistics
import sys
import tempfile
import time
from collections import Counter
from itertools import combinations
from pathlib import Path

import networkx as nx
from lxml import etree
from processes import COMMAND, run

from kg import Workspace
from kg.curation.changes.additions import AddRelation
from kg.curation.proposals.impact import Impact
from kg.formats.closure import Closure
from kg.formats.source import SourceFile
from kg.model import vocabulary as v
from kg.model.axioms import instances
from kg.model.change import Change
from kg.model.concept import IS_A, PART_OF
from kg.reasoning.dl.hermit import functional, jar
from kg.reasoning.formulas import FormulaTranslator, declarations_in
from kg.reasoning.state import Current
from kg.storage.folder import Folder

ROUNDS = 3
PROPOSALS = 2000
CLASSIFY = """import gc, os, pathlib, sys, time
gc.disable()
from kg.formats.closure import Closure
from kg.formats.source import SourceFile
from kg.model.axioms import Delta
from kg.model.profile import Profile
from kg.reasoning.logic import Logic
closure = Closure(SourceFile.read(pathlib.Path(sys.argv[1])))
closure.source.parsed
start = time.perf_counter()
reasoner = Logic.of(closure, Delta(), Profile()).reasoner
print(time.perf_counter() - start, sum(len(reasoner.kinds(iri)) - 1 for iri in reasoner.classify()), flush=True)
os._exit(0)"""


def with_disjointness(obo: str, file: Path, count: int) -> str:
    """Between siblings with no subclass in common. Large branches are likelier, so that proposals meet them."""
    closure, rng = Closure(SourceFile.read(file)), random.Random(0)
    edges = closure.facts(closure.profile()).edges
    below = nx.DiGraph((edge.object, edge.subject) for edge in edges if edge.relation == IS_A)
    branches = {iri: kinds for iri in sorted(below) if len(kinds := nx.descendants(below, iri) | {iri}) > 20}
    siblings = {pair for iri in branches for pair in combinations(sorted(branches.keys() & set(below[iri])), 2)}
    pairs = [(one, other) for one, other in sorted(siblings) if branches[one].isdisjoint(branches[other])]
    pairs.sort(key=lambda pair: rng.expovariate(len(branches[pair[0]]) * len(branches[pair[1]])))
    for one, other in ((v.local_name(iri).replace("_", ":") for iri in pair) for pair in pairs[:count]):
        obo = obo.replace(f"\nid: {one}\n", f"\nid: {one}\ndisjoint_from: {other}\n")
    return obo


def write_logic(source: Path, file: Path) -> None:
    """All three reasoners read this: the declarations and the logical axioms, in functional syntax."""
    closure = Closure(SourceFile.read(source))
    axioms = closure.source.parsed.with_implied()
    formulas = FormulaTranslator(declarations_in(axioms), closure.profile())(axioms)
    kinds = {"Class": v.CLASS, "ObjectProperty": v.OBJECT_PROPERTY}
    declared = [("Declaration", (name, iri)) for name, kind in kinds.items() for iri in sorted(instances(axioms, kind))]
    file.write_text("\n".join(["Ontology(<urn:logic>", *map(functional, declared + formulas), ")"]))


def subsumptions(taxonomy: Path) -> int:
    """Between different named classes, in Konclude's answer."""
    graph = nx.DiGraph()
    for axiom in etree.parse(taxonomy).iter("{*}SubClassOf", "{*}EquivalentClasses"):
        iris = [element.get("IRI") for element in axiom]
        nx.add_path(graph, iris if axiom.tag.endswith("SubClassOf") else [*iris, iris[0]])
    graph.remove_nodes_from([None, v.THING, v.NOTHING])
    return sum(len(nx.descendants(graph, iri)) for iri in graph)


def classify(logic: Path, konclude: str) -> tuple[float, float]:
    """Our seconds from the start of the process, and those of the reasoning alone."""
    taxonomy = logic.with_suffix(".owx")
    commands = {
        "Ontograft": [sys.executable, "-c", CLASSIFY, logic],
        "Konclude": [konclude, "classification", "-w", "AUTO", "-i", logic, "-o", taxonomy],
        "HermiT": ["java", "-jar", jar(), "-c", "-o", logic.with_suffix(".txt"), logic.as_uri()],
    }
    runs: dict[str, list[tuple[float, float, str]]] = {name: [] for name in commands}
    for number in range(ROUNDS):
        for name, command in commands.items():
            if name != "HermiT" or not number:  # it takes over a minute on GO
                runs[name].append(run(*command))
    seconds = {name: statistics.median(result[0] for result in results) for name, results in runs.items()}
    for name, results in runs.items():
        print(f"  {name}: {seconds[name]:.2f} s, {max(result[1] for result in results):.2f} GB")
    ours, pairs = seconds["Ontograft"], int(runs["Ontograft"][0][2].split()[1])
    assert pairs == subsumptions(taxonomy), (pairs, subsumptions(taxonomy))
    reasoning = statistics.median(float(result[2].split()[0]) for result in runs["Ontograft"])
    print(f"  {pairs:,} subsumptions, as Konclude finds; reasoning alone {reasoning:.2f} s")
    hermit, peer = seconds["HermiT"] / ours, ours / seconds["Konclude"]
    print(f"  {hermit:.1f} times as fast as HermiT; {peer:.2f} times Konclude's time")
    return ours, reasoning


def proposals(workspace: Workspace, count: int) -> list[Change]:
    """The object is any concept for half of them, and else a few edges from the subject, up or down."""
    rng, concepts, claims = random.Random(1), workspace.concepts, []
    live = concepts.own_iris()
    graph = nx.Graph((edge.subject, edge.object) for edge in concepts.all_edges() if edge.relation == IS_A)
    while len(claims) < count:
        subject = target = rng.choice(live)
        for _ in range(rng.randint(2, 3) if subject in graph else 0):
            target = rng.choice(list(graph[target]))
        claim = Change(AddRelation(subject, rng.choice([IS_A, IS_A, PART_OF]), rng.choice([target, rng.choice(live)])))
        if claim.subject != claim.object and not concepts.states(claim.edge):
            claims.append(claim)
    return claims


def time_proposals(path: Path) -> None:
    """In a new process, which starts with nothing in memory. Each is the queue's verdict, with its sentences."""
    claims, impact = proposals(Workspace(path), PROPOSALS), Impact(Current(Folder(path)).state)
    timed = []
    for claim in claims:
        start = time.perf_counter()
        timed.append((impact.preview(claim).level, time.perf_counter() - start))
    print(json.dumps(timed))


def measure(source: Path, konclude: str) -> None:
    print(source.name)
    write_logic(source, logic := source.with_suffix(".ofn"))
    whole, reasoning = classify(logic, konclude)
    run(COMMAND, "import", source, "-w", path := source.with_suffix(""))
    _, gigabytes, output = run(sys.executable, __file__, "--time-proposals", path)
    levels, seconds = zip(*json.loads(output), strict=True)
    print(f"  {PROPOSALS:,} proposals, {dict(Counter(levels))}, {gigabytes:.2f} GB")
    figures = {
        "median": statistics.median(seconds),
        "p95": statistics.quantiles(seconds, n=20)[-1],
        "median of conflicts": statistics.median(
            s for s, level in zip(seconds, levels, strict=True) if level == "conflict"
        ),
    }
    for name, one in figures.items():
        print(
            f"  {name} {one * 1000:.2f} ms: 1/{whole / one:,.0f} of classifying, 1/{reasoning / one:,.0f} of reasoning"
        )
    run(COMMAND, "propose", *proposals(Workspace(path), PROPOSALS)[levels.index("ok")].edge, "-w", path)
    print(f"  `accept`: {run(COMMAND, 'accept', 1, '-w', path)[0]:.2f} s")


def measure_plant_ontology(data: Path, path: Path) -> None:
    run(COMMAND, "import", data / "ontologies/imports/po/po.obo", "-w", path)
    workspace, seconds = Workspace(path), []
    for claim in (claim for claim in proposals(workspace, PROPOSALS) if claim.relation == PART_OF):
        proposal = workspace.queue.propose(claim, "benchmark")
        if proposal.verdict.level == "ok" and proposal.verdict.reasons:  # it is left for HermiT
            seconds.append(run(COMMAND, "accept", proposal.id, "-w", path)[0])
        if len(seconds) == 20:
            break
    print(
        f"po.obo, `accept` of 20 part-of edges: median {statistics.median(seconds):.1f} s, at most {max(seconds):.1f} s"
    )
    wide = workspace.queue.propose(workspace.queue.claim("plant cell", PART_OF, "whole plant"), "benchmark")
    print(f"po.obo, `accept` of plant cell part-of whole plant: {run(COMMAND, 'accept', wide.id, '-w', path)[0]:.1f} s")
    seconds, _, output = run(COMMAND, "check", "--json", "-w", path)
    print(f"po.obo, `check`: {seconds:.1f} s, {json.loads(output)['unchecked']} axioms unchecked")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    task = parser.add_mutually_exclusive_group(required=True)
    task.add_argument("--data", type=Path, help="the folder that holds ontologies/")
    task.add_argument("--time-proposals", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--konclude", default="Konclude", help="its command; Debian's package is konclude")
    arguments = parser.parse_args()
    if arguments.time_proposals:
        sys.exit(time_proposals(arguments.time_proposals))
    with tempfile.TemporaryDirectory() as scratch:
        hpo, go, disjoint = (Path(scratch) / name for name in ("hp.obo", "go.obo", "go-disjoint.obo"))
        for file in (hpo, go):
            file.write_bytes(gzip.decompress((arguments.data / f"ontologies/large/{file.name}.gz").read_bytes()))
        disjoint.write_text(with_disjointness(go.read_text("utf-8"), go, 200), "utf-8")
        for file in (hpo, go, disjoint):
            measure(file, arguments.konclude)
        measure_plant_ontology(arguments.data, Path(scratch) / "po")
