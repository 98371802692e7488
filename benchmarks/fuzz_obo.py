"""Damage pieces of real OBO files at random. Each must be refused with a message, or load and export."""

import argparse
import random
import sys
import tarfile
import time
import traceback
from collections import Counter
from pathlib import Path

import pyoxigraph

from kg.errors import InputError
from kg.formats.closure import Closure
from kg.formats.export import render
from kg.formats.rdf.triples import n_triples
from kg.formats.source import SourceFile
from kg.formats.syntaxes import Syntax
from kg.model import vocabulary as v
from kg.model.axioms import Axiom, Delta, Text

FRAGMENTS = [
    *(bytes([byte]) for byte in b'\n\r\t "\\[]{}:!,=<>%#()_\0\xff\xc3'),
    *b'[Term] [Typedef] [Instance] id: xref: idspace: ontology: import: is_a: true http:// "" {a="b"}'.split(),
    *(b' {minCardinality="2"}', b' {gci_relation="a", gci_filler="b"}', "犬\u2028\ufeff".encode()),
]
SLOW_SECONDS = 2


def pieces(data: Path) -> list[bytes]:
    texts = [path.read_bytes() for path in sorted((data / "ontologies").rglob("*.obo"))]
    with tarfile.open(data / "ontologies/obo/obo-compliance.tar.gz") as archive:
        cases = [file.read() for m in archive if m.name.endswith(".obo") and (file := archive.extractfile(m))]
    stanzas = [text.split(b"\n\n") for text in texts]
    return cases * 10 + [piece + b"\n\n" for own in stanzas for piece in [*own[:1] * 20, *own[1:200], *own[-60:]]]


def damaged(rng: random.Random, seeds: list[bytes]) -> bytes:
    data = bytearray(b"".join(rng.choices(seeds, k=rng.randint(1, 4))))
    for _ in range(rng.randint(1, 8)):
        place, other = rng.randrange(len(data) + 1), rng.choice(seeds)
        start, fragment = rng.randrange(len(other)), rng.choice(FRAGMENTS)
        long_run = fragment * 5000 if rng.random() < 0.02 else b""
        new = rng.choice([fragment, fragment, long_run, other[start : start + rng.randrange(80)]])
        data[place : place + rng.choice([0, 0, 1, rng.randrange(40)])] = new
    return bytes(data[: rng.randrange(len(data) + 1)] if rng.random() < 0.05 else data)


def outcome(data: bytes) -> str:
    source = SourceFile(Path("fuzz.obo"), data)
    try:
        source.check()
    except InputError:
        return "refused"
    closure = Closure(source)
    profile = closure.profile()
    list(pyoxigraph.parse("".join(n_triples(source.parsed.triples)), pyoxigraph.RdfFormat.N_TRIPLES))
    closure.outline()
    if concepts := closure.facts(profile).concepts:
        synonym = Axiom(min(concepts), v.EXACT_SYNONYM, Text("new"))
        assert b"new" in render(closure, Delta((synonym,)), source.syntax, profile, packed=False).data
    render(closure, Delta(), Syntax.FUNCTIONAL, profile, packed=False)
    return "read with warnings" if source.parsed.warnings else "read"


def fuzz(seeds: list[bytes], seconds: float, seed: int) -> Counter[str]:
    counts: Counter[str] = Counter()
    rng, end = random.Random(seed), time.monotonic() + seconds
    while (start := time.monotonic()) < end:
        data = damaged(rng, seeds)
        try:
            counts[outcome(data)] += 1
            assert time.monotonic() - start < SLOW_SECONDS, "too slow"
        except Exception:
            counts["faults"] += 1
            print(data[:2000], traceback.format_exc(), file=sys.stderr)
    return counts


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds ontologies/")
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    result = fuzz(pieces(arguments.data), arguments.seconds, arguments.seed)
    print(f"{result.total():,} inputs:", ", ".join(f"{count:,} {name}" for name, count in result.most_common()))
    sys.exit(bool(result["faults"]))
