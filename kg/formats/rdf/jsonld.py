"""JSON-LD."""

import json
import re
from collections.abc import Iterator, Mapping
from textwrap import indent
from typing import Any

import pyoxigraph
from pyoxigraph import NamedNode, Quad, RdfFormat

from kg.errors import ContentError
from kg.formats.limits import MAX_NESTING, MAX_TERM_CHARACTERS, TOO_DEEP, TOO_LONG
from kg.formats.parsed import BASE, Parsed, Written
from kg.formats.rdf.blank_nodes import added_triples
from kg.formats.rdf.collector import TripleCollector
from kg.formats.rdf.layout import Abbreviations, Description, Object, describe, output_prefixes, shared_blanks
from kg.formats.rdf.triples import Triple
from kg.formats.spelling import Spelling
from kg.formats.text import decode, edited, line_at, lines_before
from kg.model import vocabulary as v
from kg.model.axioms import Delta, Text

_STRUCTURE = re.compile(r'"(?:[^"\\]++|\\.)*+"|[\[\]{}]')
_DEEPEST = 2 * MAX_NESTING + 50  # an expression takes an object and an array
_LONGEST = MAX_TERM_CHARACTERS + 2  # with its quotation marks


def read(content: bytes) -> Parsed:
    text = decode(content).removeprefix("\ufeff")
    for depth, token in _structure(text):
        if depth > _DEEPEST or len(token[0]) > _LONGEST:
            raise ContentError(TOO_DEEP if depth > _DEEPEST else TOO_LONG, line_at(text, token.start()))
    try:
        document = json.loads(text)
    except ValueError as error:
        problem = f"the JSON is cut off or malformed: {getattr(error, 'msg', error)}."
        raise ContentError(problem, getattr(error, "lineno", None)) from error
    if isinstance(document, dict) and "graphs" in document and "@context" not in document:
        raise ContentError("this is OBO Graphs JSON, not JSON-LD. Import the release's .obo or .owl file.")
    collector = TripleCollector()
    parser = pyoxigraph.parse(text, format=RdfFormat.JSON_LD, base_iri=BASE, lenient=True)
    try:
        collector.add(filter(_is_mapped, parser))
    except (SyntaxError, MemoryError) as error:
        if "remote context" in str(error):
            raise ContentError("its @context is a remote file, which is not fetched. Paste it in.") from error
        raise ContentError(f"not valid JSON-LD: {str(error)[:300]}.") from error
    return collector.parsed({p: iri for p, iri in parser.prefixes.items() if iri.endswith(tuple("/#_:"))})


def _is_mapped(quad: Quad) -> bool:
    """JSON-LD ignores a key that its context does not define, but the lenient parser keeps it."""
    return ":" in quad.predicate.value and (not isinstance(quad.object, NamedNode) or ":" in quad.object.value)


def _structure(text: str) -> Iterator[tuple[int, re.Match[str]]]:
    depth = 0
    for token in _STRUCTURE.finditer(text):
        depth += (token[0] in "[{") - (token[0] in "]}")
        yield depth, token


def write(graphs: Mapping[str, list[Triple]], prefixes: Mapping[str, str], spelling: Spelling) -> Written:
    triples = [triple for graph in graphs.values() for triple in graph]
    prefixes = {prefix: iri for prefix, iri in output_prefixes(prefixes, triples).items() if prefix}
    # A prefix that is also a scheme in use would capture those IRIs.
    iris = (t if isinstance(t, str) else t.datatype for terms in (*triples, prefixes.values()) for t in terms)
    schemes = {iri.partition(":")[0] for iri in iris}
    prefixes = {prefix: iri for prefix, iri in prefixes.items() if prefix not in schemes}
    writer = _Writer(prefixes, spelling)
    nodes: list[object] = []
    shared = shared_blanks(graphs)
    for name, graph in graphs.items():
        members = [writer.node(about) for about in describe(graph, shared)]
        nodes += [{"@id": spelling.iri(name), "@graph": members}] if name else members
    context = {p: iri if iri[-1] in "/#:" else {"@id": iri, "@prefix": True} for p, iri in prefixes.items()}
    return Written((_dumps({"@context": context, "@graph": nodes}) + "\n").encode())


def patch(content: bytes, parsed: Parsed, delta: Delta, spelling: Spelling) -> Written | None:
    """New nodes go first in the list, where no other line needs a comma for them."""
    text = decode(content)
    tokens = _structure(text)
    depth, opening = next(tokens)
    if opening[0] == "{":
        keys = (token for depth, token in tokens if depth == 1 and token[0] == '"@graph"')
        depth, opening = next(tokens, (depth, opening)) if next(keys, None) else (depth, opening)
    _, first = next(tokens, (depth, opening))
    if delta.removed or (opening[0], first[0]) != ("[", "{") or len(parsed.graphs or ()) > 1:
        return None
    document = json.loads(text.removeprefix("\ufeff"))
    if parsed.main_graph and (isinstance(document, list) or "@id" not in document):
        return None
    context = document.get("@context") if isinstance(document, dict) else None
    usable = {p: iri for p, iri in parsed.prefixes.items() if isinstance(context, dict) and context.get(p) == iri}
    writer = _Writer({p: iri for p, iri in usable.items() if iri[-1] in "/#:"}, spelling)
    nodes = "".join(_dumps(writer.node(about)) + ",\n" for about in describe(added_triples(delta.added, text)))
    return Written(edited(text, [lines_before(text, first.start(), indent(nodes, "  " * depth))]).encode())


def _dumps(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False)


class _Writer:
    """Writes every value in full, so that no default of a context applies to it."""

    def __init__(self, prefixes: Mapping[str, str], spelling: Spelling) -> None:
        self._short = Abbreviations(prefixes)
        self._spelling = spelling

    def node(self, about: Description) -> dict[str, Any]:
        properties: dict[str, list[Any]] = {}
        for predicate, value in about.statements:
            if predicate == v.TYPE and isinstance(value, str):
                properties.setdefault("@type", []).append(self._name(value))
            else:
                properties.setdefault(self._name(predicate), []).append(self._object(value))
        identity = {"@id": self._name(about.subject)} if about.subject else {}
        return identity | {key: values if len(values) > 1 else values[0] for key, values in properties.items()}

    def _object(self, value: Object) -> dict[str, Any]:
        if isinstance(value, Text):
            value = self._spelling.text(value)
            marks = {"@language": value.language, "@type": value.datatype and self._name(value.datatype)}
            return {"@value": value.value} | {key: mark for key, mark in marks.items() if mark}
        if isinstance(value, str):
            return {"@id": self._name(value)}
        return {"@list": list(map(self._object, value))} if isinstance(value, list) else self.node(value)

    def _name(self, iri: str) -> str:
        return self._short.get(iri) or self._spelling.iri(iri)
