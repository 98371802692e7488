"""Adding axioms to an Oxigraph store, and removing them."""

from collections.abc import Iterable, Iterator, Sequence

from pyoxigraph import BlankNode, DefaultGraph, NamedNode, Quad, RdfFormat, Store, parse

from kg.formats.rdf.graph import Graph
from kg.formats.rdf.triples import REIFICATION, Triple, n_triples, to_triples, triple_of
from kg.model.axioms import Axiom, Text, anchor
from kg.model.vocabulary import EQUIVALENT_CLASS

SOURCE, PROPERTY = map(NamedNode, REIFICATION[:2])
Topic = tuple[NamedNode | BlankNode, NamedNode | None]  # a subject, with one predicate or all


def add(store: Store, axioms: Sequence[Axiom], graph: str = "") -> None:
    """Each axiom names its own blank nodes, so adding one twice adds nothing."""
    triples = [triple for axiom in axioms for triple in to_triples([axiom], repr(axiom))]
    store.extend(quad for name in {"", graph} for quad in _quads(triples, name))


def remove(store: Store, axioms: Sequence[Axiom]) -> None:
    """From every graph."""
    # OWL 1 states an equivalence with other predicates.
    topics: list[Topic] = [
        (NamedNode(axiom.subject), None if axiom.predicate == EQUIVALENT_CLASS else NamedNode(axiom.predicate))
        for axiom in axioms
        if isinstance(axiom.subject, str)
    ]
    for entity in {anchor(axiom) for axiom in axioms if not isinstance(axiom.subject, str)}:
        uses = store.quads_for_pattern(None, None, NamedNode(entity))
        topics += [(quad.subject, None) for quad in uses if isinstance(quad.subject, BlankNode)]
    nearby = surroundings(store, topics)
    triples = list(map(triple_of, nearby))
    kept = set(Graph(list(dict.fromkeys(triples))).without(map(as_stored, axioms)))
    for quad, triple in zip(nearby, triples, strict=True):
        if triple not in kept:
            store.remove(quad)


def as_stored(axiom: Axiom) -> Axiom:
    """Without annotations, and with its literals as Oxigraph spells them: 1 for 01, and xsd:integer for xsd:int."""
    triples = to_triples([axiom := axiom._replace(annotations=())])
    if not any(isinstance(value, Text) and (value.datatype or value.language) for _, _, value in triples):
        return axiom
    (store := Store()).extend(_quads(triples))
    return next(iter(Graph(list(map(triple_of, store))).axioms()), axiom)


def surroundings(store: Store, topics: Iterable[Topic], graph: DefaultGraph | None = None) -> list[Quad]:
    """These statements and their annotations, with the blank nodes that they lead to and all else that uses those."""
    quads: dict[Quad, None] = {}
    waiting = list(seen := set(topics))
    while waiting:
        node, predicate = waiting.pop()
        outgoing = list(store.quads_for_pattern(node, predicate, None, graph))
        incoming = list(store.quads_for_pattern(None, None if isinstance(node, BlankNode) else SOURCE, node, graph))
        if predicate:
            incoming = [quad for quad in incoming if Quad(quad.subject, PROPERTY, predicate, quad.graph_name) in store]
        quads |= dict.fromkeys(outgoing + incoming)
        for end in (*(quad.object for quad in outgoing), *(quad.subject for quad in incoming)):
            if isinstance(end, BlankNode) and (end, None) not in seen:
                seen.add((end, None))
                waiting.append((end, None))
    return list(quads)


def _quads(triples: Iterable[Triple], graph: str = "") -> Iterator[Quad]:
    return parse("".join(n_triples(triples, graph)), RdfFormat.N_QUADS, lenient=True)
