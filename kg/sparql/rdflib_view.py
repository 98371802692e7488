"""The ontology as a read-only rdflib graph."""

from collections.abc import Callable, Iterator, Mapping
from io import BytesIO
from typing import Any, NoReturn

import pyoxigraph
import rdflib
from rdflib.plugins.stores.memory import SimpleMemory
from rdflib.query import Result

from kg.errors import RefusedError
from kg.formats.rdf.triples import text_of
from kg.sparql.endpoint import GraphView
from kg.sparql.messages import JSON_RESULTS, Query


def graph(latest: Callable[[], GraphView]) -> rdflib.Graph:
    view = rdflib.Graph(_Store(latest), latest().context.name)
    for prefix, iri in latest().context.prefixes.items():
        view.bind(prefix, iri)
    return view


class _Store(SimpleMemory):
    """It inherits only the storage of prefixes."""

    def __init__(self, latest: Callable[[], GraphView]) -> None:
        super().__init__()
        self._latest = latest

    def triples(self, triple_pattern: Any, context: Any = None) -> Iterator[Any]:
        graphs = self._latest()
        try:
            subject, predicate, value = map(_to_oxigraph, triple_pattern)
            # All at once, as Oxigraph's iterator must not reach another thread.
            quads = list(graphs.store.quads_for_pattern(subject, predicate, value, pyoxigraph.DefaultGraph()))
        except (TypeError, ValueError):  # such as a literal for a subject, which matches nothing
            return
        yield from ((tuple(map(_to_rdflib, quad.triple)), iter(())) for quad in quads)

    def __len__(self, context: Any = None) -> int:
        graphs = self._latest()
        return sum(1 for _ in graphs.store.quads_for_pattern(None, None, None, pyoxigraph.DefaultGraph()))

    def query(self, query: Any, initNs: Mapping[str, Any], initBindings: Any, queryGraph: Any, **_: Any) -> Any:
        if not isinstance(query, str) or initBindings:
            raise NotImplementedError  # rdflib then evaluates it itself
        graphs = self._latest()
        own = (f"PREFIX {p}: <{iri}> " for p, iri in initNs.items() if graphs.context.prefixes.get(p) != str(iri))
        media_type, body = graphs.query(Query("".join(own) + query, JSON_RESULTS, "application/n-triples"))
        if media_type == JSON_RESULTS:
            return Result.parse(BytesIO(body), "json")
        result = Result("CONSTRUCT")
        result.graph = rdflib.Graph()
        for quad in pyoxigraph.parse(body, pyoxigraph.RdfFormat.N_TRIPLES, lenient=True):
            result.graph.add(tuple(map(_to_rdflib, quad.triple)))
        return result

    def _refuse(self, *arguments: Any, **options: Any) -> NoReturn:
        raise RefusedError("This graph is read-only. `Workspace.update` changes the ontology.")

    add = addN = remove = update = _refuse


def _to_oxigraph(term: Any) -> Any:
    if isinstance(term, rdflib.Literal):
        return pyoxigraph.Literal(term, language=term.language, datatype=_to_oxigraph(term.datatype))
    if isinstance(term, rdflib.BNode):
        return pyoxigraph.BlankNode(term)
    return None if term is None else pyoxigraph.NamedNode(term)


def _to_rdflib(term: Any) -> Any:
    if isinstance(term, pyoxigraph.Literal):
        text, language, datatype = text_of(term)
        return rdflib.Literal(text, language or None, datatype or None, normalize=False)
    return (rdflib.BNode if isinstance(term, pyoxigraph.BlankNode) else rdflib.URIRef)(term.value)
