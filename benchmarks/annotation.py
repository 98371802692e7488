"""F1 and speed of `annotate` on GSC+, beside FastHPOCR on the same release of HPO."""

import argparse
import gc
import gzip
import json
import re
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from workspaces import documents_for

from kg import Workspace

Found = set[tuple[int, int, str]]  # start, end, CURIE
ONTOLOGY = "ontologies/large/hp.obo.gz"
PARTS = {"dev": "GSCplus_dev_gold.tsv", "test": "GSCplus_test_half_gold.tsv"}
PHENOTYPES = "HP:0000118"  # the only branch that FastHPOCR indexes
_INDEX = "import sys; from FastHPOCR.IndexHPO import IndexHPO; IndexHPO(*sys.argv[1:]).index()"
_ANNOTATE = """
import gc, json, sys, time
from FastHPOCR.HPOAnnotator import HPOAnnotator
corpora, times = json.load(sys.stdin), [time.process_time()]
annotator = HPOAnnotator(sys.argv[1])
gc.collect()
found = []
for texts in corpora:
    times.append(time.process_time())
    found.append([[(one.startOffset, one.endOffset, one.hpoUri) for one in annotator.annotate(t)] for t in texts])
times.append(time.process_time())
print(json.dumps([found[0], [after - before for before, after in zip(times, times[1:])]]))
"""


class Run(NamedTuple):
    found: list[Found]
    indexing: float  # seconds, once for an ontology
    loading: float  # CPU seconds, once for a process
    passes: list[float]  # over each corpus


def read_corpus(data: Path, part: str) -> tuple[list[str], list[Found]]:
    texts, gold = [], []
    for record in (data / "text/gsc_plus" / PARTS[part]).read_text("utf-8").strip().split("\n\n"):
        _, text, *rows = record.split("\n")
        texts.append(text)
        gold.append({(int(start), int(end), curie) for start, end, _, curie in (row.split("\t") for row in rows)})
    return texts, gold


def successors(data: Path) -> dict[str, str]:
    """GSC+ was labelled with an earlier HPO, some of whose terms have since been merged into others."""
    found = {}
    for stanza in gzip.decompress((data / ONTOLOGY).read_bytes()).decode().split("\n[Term]\nid: ")[1:]:
        curie = stanza.split()[0]
        found |= dict.fromkeys(re.findall(r"(?m)^alt_id: (\S+)", stanza), curie)
        if heir := re.search(r"(?m)^replaced_by: (\S+)", stanza):
            found[curie] = heir[1]
    return found


def figures(found: Sequence[set], gold: Sequence[set]) -> tuple[float, float, float]:
    """Precision, recall and F1 over all documents together."""
    right = sum(len(ours & theirs) for ours, theirs in zip(found, gold, strict=True))
    proposed, wanted = sum(map(len, found)), sum(map(len, gold))
    return right / proposed, right / wanted, 2 * right / (proposed + wanted)


def timed(task: Callable[[], object], clock: Callable[[], float] = time.perf_counter) -> float:
    start = clock()
    task()
    return clock() - start


def ours(data: Path, corpora: list[list[str]], folder: Path) -> dict[str, Run]:
    indexing = timed(lambda: Workspace.import_file(data / ONTOLOGY, folder))
    workspace, found = Workspace(folder), []

    def load() -> None:
        workspace.annotate("One text.", branch=PHENOTYPES)
        gc.collect()  # or the first look at what was loaded falls on some abstract

    def annotate(texts: list[str]) -> None:
        mentions = (workspace.annotate(text, branch=PHENOTYPES) for text in texts)
        found.append([[(one.start, one.end, one.iri, one.wording) for one in own] for own in mentions])

    loading, *passes = (timed(task, time.process_time) for task in (load, *(partial(annotate, c) for c in corpora)))
    shorten = workspace.concepts.prefixes.shorten

    def without(wording: str) -> Run:
        kept = [{(start, end, shorten(iri)) for start, end, iri, how in own if how != wording} for own in found[0]]
        return Run(kept, indexing, loading, passes)

    return {"Ontograft": without(""), "Ontograft, without `abbreviated` mentions": without("abbreviated")}


def peer(data: Path, corpora: list[list[str]], python: Path, folder: Path) -> Run:
    """With its default settings."""
    if not (seconds := folder / "indexing-seconds").exists():
        folder.mkdir(parents=True, exist_ok=True)
        with gzip.open(data / ONTOLOGY) as packed, (folder / "hp.obo").open("wb") as plain:
            shutil.copyfileobj(packed, plain)
        command = [python, "-c", _INDEX, folder / "hp.obo", folder]
        seconds.write_text(str(timed(lambda: subprocess.run(command, check=True, capture_output=True))))
    command = [python, "-c", _ANNOTATE, folder / "hp.index"]
    output = subprocess.check_output(command, input=json.dumps(corpora), text=True)
    found, (loading, *passes) = json.loads(output.splitlines()[-1])
    return Run([set(map(tuple, own)) for own in found], float(seconds.read_text()), loading, passes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds ontologies/ and text/")
    parser.add_argument("--peers", type=Path, help="a virtual environment with FastHPOCR")
    parser.add_argument("--keep", type=Path, help="a folder in which FastHPOCR's index outlasts the run")
    parser.add_argument("--part", choices=PARTS, default="test", help="tune on dev only")
    options = parser.parse_args()
    texts, gold = read_corpus(options.data, options.part)
    corpora = [texts, [document.text for document in documents_for("hpo", options.data)]]
    heirs = successors(options.data)
    gold = [{(start, end, heirs.get(curie, curie)) for start, end, curie in own} for own in gold]
    with tempfile.TemporaryDirectory() as scratch:
        runs = ours(options.data, corpora, Path(scratch, "workspace"))
        if options.peers:
            folder = (options.keep or Path(scratch)) / "fasthpocr"
            runs["FastHPOCR"] = peer(options.data, corpora, options.peers / "bin/python", folder)
    print(f"GSC+ {options.part}: {len(texts)} abstracts, {sum(map(len, gold))} mentions. Precision / recall / F1.\n")
    print("| | mentions | documents | indexing | loading | a GSC+ abstract | a medical abstract |\n" + "|---" * 7 + "|")
    for name, run in runs.items():
        concepts = ([{curie for *_, curie in own} for own in side] for side in (run.found, gold))
        scores = (" / ".join(f"{x:.3f}" for x in level) for level in (figures(run.found, gold), figures(*concepts)))
        speeds = (f"{1000 * seconds / len(own):.2f} ms" for seconds, own in zip(run.passes, corpora, strict=True))
        print("|", " | ".join([name, *scores, f"{run.indexing:,.0f} s", f"{run.loading:.1f} s", *speeds]), "|")
    if not options.peers:
        print("\nFastHPOCR was not run: give --peers. Its published F1 on GSC+ is 0.76.")


if __name__ == "__main__":
    main()
