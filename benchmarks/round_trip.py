"""Take every ontology of the data through import, export, accept, a new import, and undo."""

import argparse
import shutil
import sys
import tarfile
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from kg import OntograftError, Workspace
from kg.files import extension
from kg.formats.syntaxes import EXTENSIONS

NO_ONTOLOGIES = ("catalog-v001.xml", "go-nucleus.json", "reference.rdf", "all.rdf.gz")


def ontologies(data: Path, scratch: Path) -> Iterator[Path]:
    for archive in ("obo/obo-compliance.tar.gz", "reasoner/elk-test-input.tar.gz"):
        with tarfile.open(data / "ontologies" / archive) as packed:
            packed.extractall(scratch, filter="data")
    for path in sorted([*(data / "ontologies").rglob("*"), *scratch.rglob("*")]):
        if extension(path) in EXTENSIONS and path.is_file() and path.name not in NO_ONTOLOGIES:
            yield path


def round_trip(source: Path, scratch: Path) -> str:
    Workspace.import_file(source, scratch / "first")
    workspace, copy, original = Workspace(scratch / "first"), scratch / source.name, source.read_bytes()
    assert workspace.export(copy).data == original, "the export differs"
    if not (own := workspace.concepts.own_iris()):
        return "exported byte-identically, with no concept to change"
    proposal = workspace.queue.propose(workspace.queue.claim(own[0], "synonym", "a new name"), "benchmark")
    [decision] = workspace.decisions.accept([proposal.id], "benchmark")
    assert decision.revision and not workspace.export(copy).warnings, "the change is not patched in"
    Workspace.import_file(copy, scratch / "second")
    assert "a new name" in Workspace(scratch / "second").show(own[0]).synonyms, "the export lacks the change"
    workspace.undo(decision.revision, "benchmark")
    assert workspace.export(copy).data == original, "undo does not restore the bytes"
    return "exported byte-identically, held a change, and were restored by undo"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds ontologies/")
    results: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        for file in ontologies(parser.parse_args().data, Path(folder) / "unpacked"):
            try:
                results[round_trip(file, Path(folder) / "run")] += 1
            except (OntograftError, AssertionError) as error:
                results["failed"] += 1
                print(f"{file.name}: {error}", flush=True)
            shutil.rmtree(Path(folder) / "run", ignore_errors=True)
    print(*(f"{count} {result}" for result, count in results.most_common()), sep="\n")
    sys.exit(bool(results["failed"]))
