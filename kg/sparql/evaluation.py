"""A worker's part in reading: queries, and whole graphs."""

import io
from pathlib import Path
from typing import Any, BinaryIO
from xml.parsers import expat

from pyoxigraph import DefaultGraph, NamedNode, QueryResultsFormat, QueryTriples, RdfFormat, Store

from kg.errors import LimitError, NotFoundError, UnacceptableError
from kg.sparql.graphs import from_clauses, graph_called, reads_the_ontology, without_own_graph
from kg.sparql.guard import guarded
from kg.sparql.messages import GRAPH_TYPES, TABLE_TYPES, Dump, Query, QueryResult, WorkerContext


class _BoundedBuffer(io.BytesIO):
    def __init__(self, limit: int) -> None:
        super().__init__()
        self._limit = limit

    def write(self, data: Any) -> int:
        if self.tell() + len(data) > self._limit:
            raise LimitError(f"The result is larger than the limit of {self._limit / 1e6:g} MB. Add a LIMIT.")
        return super().write(data)


def answer(query: Query, store: Store, context: WorkerContext) -> QueryResult:
    text, graphs = _over_its_graphs(query, store, context)
    text, body = guarded(text, context), _BoundedBuffer(context.result_bytes)
    prefixes = {prefix: iri for prefix, iri in context.prefixes.items() if prefix + ":" in text}
    result = store.query(text, base_iri=context.base, prefixes=prefixes, **graphs)
    if isinstance(result, QueryTriples):
        media_type = _accepted(query.graph_type, "a graph", GRAPH_TYPES)
        result.serialize(body, RdfFormat.from_media_type(media_type))
    else:
        media_type = _accepted(query.table_type, "a table", TABLE_TYPES)
        result.serialize(body, QueryResultsFormat.from_media_type(media_type))
    _require_well_formed(media_type, body)
    return QueryResult(media_type, body.getvalue())


def write(dump: Dump, store: Store, context: WorkerContext) -> None:
    graph = graph_called(dump.graph, store, context) if dump.graph is not None else DefaultGraph()
    if isinstance(graph, NamedNode) and not store.contains_named_graph(graph):
        raise NotFoundError(f"There is no graph {graph}. The service description lists the graphs.")
    # JSON-LD and RDF/XML cannot take every prefix that Turtle can.
    prefixes = context.prefixes if dump.media_type == "text/turtle" else None
    store.dump(dump.file, RdfFormat.from_media_type(dump.media_type), from_graph=graph, prefixes=prefixes)
    with Path(dump.file).open("rb") as file:
        _require_well_formed(dump.media_type, file)


def _over_its_graphs(query: Query, store: Store, context: WorkerContext) -> tuple[str, dict[str, Any]]:
    """The text to run, and the options that choose its dataset."""
    dataset, options = query.dataset or from_clauses(query.text, context), dict[str, Any]()
    if query.dataset:
        default, named = (list(map(NamedNode, dict.fromkeys(iris))) for iris in dataset)
        options = {"default_graph": default, "named_graphs": named}
    if not reads_the_ontology(dataset, store, context):
        return query.text, options
    if dataset.default:  # the ontology holds the other graphs' triples, which would count twice
        options["default_graph"] = [DefaultGraph()]
    return without_own_graph(query.text, "", store, context), options


def _require_well_formed(media_type: str, body: BinaryIO) -> None:
    """Oxigraph writes it regardless."""
    if media_type.endswith("xml"):
        body.seek(0)
        try:
            expat.ParserCreate(namespace_separator=" ").ParseFile(body)
        except expat.ExpatError:
            raise UnacceptableError(
                "XML cannot hold this answer: a text has a control character, or a property does not end in an XML "
                "name. Accept another format."
            ) from None


def _accepted(media_type: str | None, kind: str, options: tuple[str, ...]) -> str:
    if not media_type:
        raise UnacceptableError(f"The answer is {kind}. Accept one of: {', '.join(options)}.")
    return media_type
