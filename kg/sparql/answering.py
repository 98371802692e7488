"""A worker's part in reading: queries, and whole graphs."""

import io
import re
from itertools import pairwise
from typing import Any

from pyoxigraph import DefaultGraph, NamedNode, QueryResultsFormat, QueryTriples, RdfFormat, Store

from kg.errors import LimitError, NotFoundError, UnacceptableError
from kg.sparql.guard import cleared
from kg.sparql.lexer import prologue, resolve, tokens
from kg.sparql.messages import GRAPH_TYPES, TABLE_TYPES, Answer, Context, Dump, Query

_RDFLIBS_DEFAULT = "urn:x-rdflib:default"  # its SPARQLStore sends this
_FROM = re.compile("from", re.IGNORECASE)


class _BoundedBuffer(io.BytesIO):
    def __init__(self, limit: int) -> None:
        super().__init__()
        self._limit = limit

    def write(self, data: Any) -> int:
        if self.tell() + len(data) > self._limit:
            raise LimitError(f"The result is larger than the limit of {self._limit / 1e6:g} MB. Add a LIMIT.")
        return super().write(data)


def answer(query: Query, store: Store, context: Context) -> Answer:
    text, body = cleared(query.text, context), _BoundedBuffer(context.result_bytes)
    prefixes = {prefix: iri for prefix, iri in context.prefixes.items() if prefix + ":" in text}
    result = store.query(text, base_iri=context.base, prefixes=prefixes, **_dataset(query, store, context))
    if isinstance(result, QueryTriples):
        media_type = _accepted(query.graph_type, "a graph", GRAPH_TYPES)
        result.serialize(body, RdfFormat.from_media_type(media_type))
    else:
        media_type = _accepted(query.table_type, "a table", TABLE_TYPES)
        result.serialize(body, QueryResultsFormat.from_media_type(media_type))
    return Answer(media_type, body.getvalue())


def write(dump: Dump, store: Store, context: Context) -> None:
    graph = graph_called(dump.graph, store, context) if dump.graph is not None else DefaultGraph()
    if isinstance(graph, NamedNode) and not store.contains_named_graph(graph):
        raise NotFoundError(f"There is no graph {graph}. The service description lists the graphs.")
    # JSON-LD and RDF/XML cannot take every prefix that Turtle can.
    prefixes = context.prefixes if dump.media_type == "text/turtle" else None
    store.dump(dump.file, RdfFormat.from_media_type(dump.media_type), from_graph=graph, prefixes=prefixes)


def graph_called(iri: str, store: Store, context: Context) -> NamedNode | DefaultGraph:
    """The ontology's IRI stands for all of it, unless the file has a graph of that name."""
    graph = NamedNode(iri)
    return (
        DefaultGraph() if iri in (context.name, _RDFLIBS_DEFAULT) and not store.contains_named_graph(graph) else graph
    )


def _dataset(query: Query, store: Store, context: Context) -> dict[str, Any]:
    default = dict.fromkeys(query.dataset.default if query.dataset else _from_clauses(query.text, context))
    graphs = [graph_called(iri, store, context) for iri in default]
    # It holds the other graphs' triples, which would count twice.
    whole = [DefaultGraph()] * (DefaultGraph() in graphs)
    if query.dataset:
        return {"default_graph": whole or graphs, "named_graphs": list(map(NamedNode, set(query.dataset.named)))}
    return {"default_graph": whole} if whole else {}


def _from_clauses(text: str, context: Context) -> list[str]:
    found = list(tokens(text)) if _FROM.search(text) else []
    iris = (resolve(after, prologue(found), context) for one, after in pairwise(found) if one.word == "FROM")
    return list(filter(None, iris))


def _accepted(media_type: str | None, kind: str, options: tuple[str, ...]) -> str:
    if not media_type:
        raise UnacceptableError(f"The answer is {kind}. Accept one of: {', '.join(options)}.")
    return media_type
