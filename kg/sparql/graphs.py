"""Which graph an IRI names. The ontology's own stands for the default graph."""

import re
from collections.abc import Sequence
from itertools import pairwise

from pyoxigraph import DefaultGraph, NamedNode, Store

from kg.errors import InputError
from kg.sparql.lexer import SparqlToken, blanked, prologue, resolve, tokens
from kg.sparql.messages import Dataset, WorkerContext

RDFLIBS_DEFAULT = "urn:x-rdflib:default"  # its SPARQLStore sends this
_FROM, _GRAPH = re.compile("from", re.IGNORECASE), re.compile("graph", re.IGNORECASE)


def graph_called(iri: str, store: Store, context: WorkerContext) -> NamedNode | DefaultGraph:
    """The ontology's IRI stands for all of it, unless the file has a graph of that name."""
    graph = NamedNode(iri)
    return DefaultGraph() if iri in (context.name, RDFLIBS_DEFAULT) and not store.contains_named_graph(graph) else graph


def is_ontology(iri: str, store: Store, context: WorkerContext) -> bool:
    return graph_called(iri, store, context) == DefaultGraph()


def from_clauses(text: str, context: WorkerContext) -> Dataset:
    found = list(tokens(text)) if _FROM.search(text) else []
    return dataset_in(found, "FROM", prologue(found), context)


def dataset_in(found: Sequence[SparqlToken], keyword: str, declared: str, context: WorkerContext) -> Dataset:
    """The keyword is FROM in a query, and USING in an update."""

    def following(word: str) -> tuple[str, ...]:
        iris = (resolve(after, declared, context) for one, after in pairwise(found) if one.word == word)
        return tuple(filter(None, iris))

    return Dataset(following(keyword), following("NAMED"))


def reads_the_ontology(dataset: Dataset, store: Store, context: WorkerContext) -> bool:
    """Whether that is its default graph. It cannot be a named one, and would then match nothing."""
    for iri in dataset.named:
        if is_ontology(iri, store, context):
            raise InputError(f"<{iri}> is the default graph, and no named graph. Give it as that, or leave it out.")
    return not any(dataset) or any(is_ontology(iri, store, context) for iri in dataset.default)


def without_own_graph(text: str, declared: str, store: Store, context: WorkerContext) -> str:
    """With plain groups for GRAPH and the ontology's IRI."""
    found = list(tokens(text)) if _GRAPH.search(text) else []
    declared += f" {prologue(found)}"
    enclosing: list[tuple[str, int]] = []  # the keyword and depth of each GRAPH or SERVICE that is open
    for token, name in pairwise(found):
        if token.text == "}" and enclosing and enclosing[-1][1] == token.depth:
            enclosing.pop()
        if token.word not in ("GRAPH", "SERVICE"):
            continue
        iri = resolve(name, declared, context) if token.word == "GRAPH" else None
        if not iri or not is_ontology(iri, store, context) or "SERVICE" in dict(enclosing):
            enclosing.append((token.word, token.depth))
        elif enclosing:
            raise InputError(f"<{iri}> is the default graph. Move its patterns out of the other GRAPH.")
        else:
            text = blanked(text, token, name)
    return text
