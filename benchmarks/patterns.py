"""How well `suggest` completes the concepts that are taken out of an ontology, from their labels alone.

The concepts are split once, by a hash of their IRIs. Settings are chosen with --part development.
"""

import argparse
import gzip
import hashlib
import random
import statistics
import tarfile
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from rapidfuzz.fuzz import ratio

from kg import Workspace
from kg.formats.imports import resolve
from kg.formats.manchester.reader import read_expression
from kg.formats.owl.functional_layout import write
from kg.formats.source import SourceFile
from kg.formats.spelling import UNIFORM
from kg.model import vocabulary as v
from kg.model.axioms import Axiom, classes_in, iris_in
from kg.model.reading import is_logical_definition
from kg.suggesting.templates import ordered

EDIT_FILES = {"cl": "cl-edit.owl", "maxo": "maxo-edit.owl", "pato": "pato-edit.obo"}


def unpacked(data: Path, name: str, folder: Path) -> Path:
    with tarfile.open(data / "projects" / f"{name}.tar.gz") as archive:
        archive.extractall(folder, filter="data")
    return folder / name / "src" / "ontology" / EDIT_FILES[name]


def axioms_of(data: Path, name: str, folder: Path) -> tuple[list[Axiom], str]:
    """With its own ID prefix. After a plus, Uberon's names and hierarchy stand in for the missing import."""
    name, _, extra = name.partition("+")
    file = unpacked(data, name, folder) if name in EDIT_FILES else data / "ontologies" / "large" / f"{name}.obo.gz"
    closure = resolve(SourceFile.read(file), {}, fetch=False)
    axioms = [axiom for axiom in closure.own_axioms() if axiom.predicate != v.IMPORTS]
    if extra:
        content = gzip.decompress((data / "fields" / "anatomy" / "uberon-2018.obo.gz").read_bytes())
        kept = (v.TYPE, v.LABEL, v.EXACT_SYNONYM, v.SUBCLASS_OF)
        uberon = [a for a in SourceFile(Path("uberon.obo"), content).parsed.axioms if a.predicate in kept]
        axioms += [
            a for a in uberon if "UBERON_" in str(a.subject) and (a[1] != v.SUBCLASS_OF or isinstance(a.value, str))
        ]
    return axioms, closure.profile().id_prefix


def measure(data: Path, name: str, part: str, size: int, folder: Path, verbose: bool) -> list[dict[str, Any]]:
    axioms, prefix = axioms_of(data, name, folder)
    labels, texts = (
        {a.subject: a.value.value for a in axioms if a.predicate == key} for key in (v.LABEL, v.OBO_DEFINITION)
    )
    truth = {a.subject: a.value for a in axioms if is_logical_definition(a) and a.subject.startswith(prefix)}
    is_test = part == "test"
    pool = sorted(iri for iri in truth if iri in labels and hashlib.sha256(iri.encode()).digest()[0] % 2 == is_test)
    hidden = set(random.Random(0).sample(pool, min(size, len(pool), len(truth) // 4)))
    rest = [axiom for axiom in axioms if hidden.isdisjoint(iris_in(axiom.subject, axiom.value))]
    (file := folder / "rest.ofn").write_bytes(write(rest, [], {}, UNIFORM).data)
    Workspace.import_file(file, folder / "workspace")
    workspace, rows = Workspace(folder / "workspace"), []
    for iri in sorted(hidden):
        start = time.perf_counter()
        found = workspace.suggest(labels[iri])
        seconds = time.perf_counter() - start
        answer = found.equivalent_to and ordered(read_expression(found.equivalent_to, workspace.state.entities))
        parents = {a.value for a in axioms if a[:2] == (iri, v.SUBCLASS_OF)} | set(getattr(truth[iri], "members", ()))
        rows.append(
            {
                "labelled": all(one in labels and one not in hidden for one in classes_in(truth[iri])),
                "answered": bool(answer),
                "sure": (found.confidence or 0) >= 0.9,
                "right": answer == ordered(truth[iri]),
                "wording": ratio(found.definition.lower(), texts[iri].lower())
                if found.definition and iri in texts
                else None,
                "defined": iri in texts,
                "parent": any(one["iri"] in parents for one in found.parents[:3]),
                "seconds": seconds,
            }
        )
        if verbose and not rows[-1]["right"] and (answer or rows[-1]["labelled"]):
            print(f"  {labels[iri]} | {found.equivalent_to} | {workspace.state.entities.manchester.text(truth[iri])}")
    return rows


def share(rows: list[Any], among: Callable[[Any], bool], counted: Callable[[Any], bool]) -> str:
    rows = [row for row in rows if among(row)]
    count = sum(map(counted, rows))
    return f"{count}/{len(rows)}" + (f" = {count / len(rows):.0%}" if rows else "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder with projects/, fields/ and ontologies/")
    parser.add_argument("--part", choices=("development", "test"), default="test")
    parser.add_argument("--size", type=int, default=200)
    parser.add_argument("--verbose", action="store_true", help="list the misses")
    parser.add_argument("names", nargs="*", default=["cl", "maxo", "cl+uberon", "maxo+uberon", "pato", "go"])
    options = parser.parse_args()
    print(
        "ontology | exact, where fillers have labels | exact, of all | right, of answers | right, from 0.9 on | worded"
        " | close, of worded | mean similarity | parent in first 3 | first call, s | median, ms"
    )
    for name in options.names:
        with TemporaryDirectory() as folder:
            rows = measure(options.data, name, options.part, options.size, Path(folder), options.verbose)
        worded = [row["wording"] for row in rows if row["wording"] is not None]
        cells = (
            share(rows, lambda row: row["labelled"], lambda row: row["right"]),
            share(rows, bool, lambda row: row["right"]),
            share(rows, lambda row: row["answered"], lambda row: row["right"]),
            share(rows, lambda row: row["sure"], lambda row: row["right"]),
            share(rows, lambda row: row["defined"], lambda row: row["wording"] is not None),
            share(worded, lambda _: True, lambda similarity: similarity >= 90),
            f"{statistics.fmean(worded or [0]):.0f}",
            share(rows, bool, lambda row: row["parent"]),
            f"{rows[0]['seconds']:.1f}",
            f"{1000 * statistics.median(row['seconds'] for row in rows):.0f}",
        )
        print(name, *cells, sep=" | ", flush=True)


if __name__ == "__main__":
    main()
