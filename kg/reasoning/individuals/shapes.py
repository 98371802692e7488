"""Validation against the SHACL shapes of the ontology and the settings, by pySHACL."""

import logging
import re
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any

from kg.formats.source import SourceFile
from kg.model import vocabulary as v
from kg.model.axioms import Text
from kg.model.data import Term, Triple
from kg.model.proposal import Verdict
from kg.reasoning.report import Check, Fault
from kg.reasoning.state import State

if TYPE_CHECKING:
    import rdflib


def check_shapes(state: State) -> tuple[list[Fault], Verdict]:
    """The faults, and what went unchecked. Shapes see the data and the ontology as they are stated and spelt."""
    folder = state.folder
    files = [SourceFile.read(path) for path in folder.files_named("checks.shapes", folder.settings.checks.shapes)]
    used = {*state.outline.declared_properties, *(axiom.predicate for axiom in state.axioms.delta.added)}
    has_own = any(iri.startswith(v.SHACL) for iri in used) and folder.data.names()
    if not files and not has_own:
        return [], Verdict()
    import pyshacl  # it takes long to load, as rdflib does
    import rdflib.plugins.sparql

    rdflib.plugins.sparql.SPARQL_LOAD_GRAPHS = False  # or FROM in a shape's query would fetch its graph
    logging.getLogger("rdflib.term").setLevel(logging.ERROR)  # it logs a traceback for each ill-typed literal
    closure, delta = folder.journal.current()
    ontology = [
        [t for graph in closure.graphs(delta).values() for t in graph],
        *(f.parsed.triples for f in closure.imports.values()),
    ]
    data = [(s, p, spelt or o) for graph in folder.data.names() for (s, p, o), spelt in folder.data.read(graph).items()]
    shapes = _graph([*ontology, *(file.parsed.triples for file in files)], state)
    try:
        _, report, _ = pyshacl.validate(_graph([*ontology, data], state), shacl_graph=shapes, inplace=True)
        if isinstance(report, Exception):
            raise report
    except Exception as error:  # shapes are users' input, and fail in pySHACL, rdflib and `re` in many ways
        why = " ".join(str(error).split())[:300].rstrip(".")
        return [], Verdict.warning(f"The SHACL shapes cannot be used: {why}.", unchecked=1)
    # An ontology's own shapes are meant for data, and its terms often do not fit them.
    in_data = {subject for subject, _, _ in data}
    faults = _faults(report, state, lambda focus: bool(files) or focus in in_data)
    return sorted(set(faults)), Verdict()


def _graph(files: Iterable[Iterable[Triple]], state: State) -> "rdflib.Graph":
    import rdflib

    def node(term: Term, file: int) -> Any:
        if isinstance(term, Text):
            return rdflib.Literal(term.value, term.language or None, term.datatype or None, normalize=False)
        return rdflib.BNode(f"f{file}-{term[2:]}") if term[0] == "_" else rdflib.URIRef(term)

    graph = rdflib.Graph()
    for prefix, namespace in state.outline.prefixes.items():
        graph.bind(prefix, namespace)
    for number, triples in enumerate(files):
        for subject, predicate, value in triples:
            graph.add((node(subject, number), node(predicate, number), node(value, number)))
    return graph


def _faults(report: "rdflib.Graph", state: State, is_wanted: Callable[[str], bool]) -> Iterator[Fault]:
    from rdflib import SH, Literal, URIRef

    def said(term: Any) -> str:
        if isinstance(term, Literal):
            return f"“{term}”"
        return state.say.identified(str(term)) if isinstance(term, URIRef) else "an unnamed individual"

    for result in report.objects(None, SH.result):
        focus, path, value = (report.value(result, key) for key in (SH.focusNode, SH.resultPath, SH.value))
        if not is_wanted(re.sub(r"^f\d+-", "_:", str(focus))):
            continue
        where = f", at {state.say.name(str(path))}" * isinstance(path, URIRef)
        where += f", with {said(value)}" * (value not in (None, focus))
        messages = sorted(" ".join(str(one).split()) for one in report.objects(result, SH.resultMessage))
        message = messages[0] if messages else v.local_name(str(report.value(result, SH.sourceConstraintComponent)))
        check = Check.SHACL if report.value(result, SH.resultSeverity) == SH.Violation else Check.SHACL_WARNING
        yield Fault(check, f"A shape does not fit {said(focus)}{where}: {message.rstrip('.')}.", (str(focus),))
