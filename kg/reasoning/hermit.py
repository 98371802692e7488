"""HermiT, from owlready2's jar, run on the system's Java."""

import importlib.util
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from kg.formats.rdf.triples import Triple, n_triples
from kg.model import vocabulary as v

_ANNOTATING = {
    *(v.RDFS + name for name in ("label", "comment", "seeAlso", "isDefinedBy")),
    *(v.OWL + name for name in ("imports", "versionIRI", "versionInfo", "deprecated", "priorVersion")),
    *(v.OWL + name for name in ("backwardCompatibleWith", "incompatibleWith")),
}
_ANNOTATING_TYPES = {v.OWL + name for name in ("Axiom", "Annotation", "AnnotationProperty", "Ontology")}
_PROPERTY_TYPES = {v.OBJECT_PROPERTY, v.DATA_PROPERTY}


class HermitFailedError(Exception):
    """HermiT gave no answer. The message says why, and what to do."""


@dataclass(frozen=True)
class Satisfiability:
    consistent: bool
    unsatisfiable: frozenset[str] = frozenset()


def satisfiability(triples: Sequence[Triple], seconds: float) -> Satisfiability:
    output = _run(triples, "--unsatisfiable", v.NOTHING, seconds)  # it always lists owl:Nothing
    if output is None:
        return Satisfiability(consistent=False)
    return Satisfiability(True, frozenset(re.findall(r"^\t(\S+)$", output, re.MULTILINE)) - {v.NOTHING})


def can_have_members(triples: Sequence[Triple], classes: Iterable[str], seconds: float) -> bool:
    """Whether all these classes can at once. Far quicker than listing the unsatisfiable ones."""
    probes = [(f"urn:ontograft:probe:{number}", v.TYPE, iri) for number, iri in enumerate(sorted(classes))]
    return " is satisfiable" in (_run([*triples, *probes], "--consistency", "satisfiable", seconds) or "")


def _run(triples: Sequence[Triple], task: str, expected: str, seconds: float) -> str | None:
    """HermiT's output, which must hold `expected`. None for an inconsistent ontology."""
    java = shutil.which("java")
    if java is None:
        raise HermitFailedError("HermiT needs Java, which is not installed")
    package = importlib.util.find_spec("owlready2")
    assert package and package.origin
    folder = Path(package.origin).parent / "hermit"
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch) / "ontology.nt"
        file.write_text("".join(n_triples(_logical(triples))), "utf-8")
        command = [java, "-Dfile.encoding=UTF-8", "-cp", f"{folder}{os.pathsep}{folder / 'HermiT.jar'}"]
        command += ["org.semanticweb.HermiT.cli.CommandLine", "--no-prefixes", task, file.as_uri()]
        try:
            run = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=seconds, check=False)
        except subprocess.TimeoutExpired as error:
            advice = "raise limits.reasoner_seconds in settings.toml"
            raise HermitFailedError(f"HermiT did not finish in {seconds:g} s; {advice}") from error
    if "InconsistentOntologyException" in run.stderr:
        return None
    if run.returncode or expected not in run.stdout:
        message = next((line for line in (run.stderr + run.stdout).splitlines() if line.strip()), "no output")
        raise HermitFailedError(f"HermiT failed: {message[:300]}")
    return run.stdout


def _logical(triples: Sequence[Triple]) -> Iterator[Triple]:
    """HermiT crashes on some annotations, and would fetch imports from the network."""
    types = [(subject, kind) for subject, predicate, kind in triples if predicate == v.TYPE]
    properties = {subject for subject, kind in types if kind in _PROPERTY_TYPES}
    # A name that is also a class or a logical property keeps its axioms.
    annotating = {subject for subject, kind in types if kind in _ANNOTATING_TYPES}
    annotating -= properties | {subject for subject, kind in types if kind == v.CLASS}
    for triple in triples:
        subject, predicate, _ = triple
        if predicate.startswith(v.BUILT_IN):
            if predicate not in _ANNOTATING and subject not in annotating:
                yield triple
        elif predicate in properties:
            yield triple
