"""Adding axioms to an Oxigraph store, and removing them."""

from collections.abc import Iterable, Sequence

from pyoxigraph import BlankNode, NamedNode, Quad, RdfFormat, Store, parse

from kg.formats.rdf.graph import Graph
from kg.formats.rdf.triples import REIFICATION, Triple, n_triples, to_triples, triple_of
from kg.model.axioms import Axiom

_SOURCE = NamedNode(REIFICATION[0])


def add(store: Store, axioms: Sequence[Axiom]) -> None:
    """Each axiom names its own blank nodes, so adding one twice adds nothing."""
    store.extend(_quads(triple for axiom in axioms for triple in to_triples([axiom], repr(axiom))))


def remove(store: Store, axioms: Sequence[Axiom]) -> None:
    """The axioms' subjects must be named."""
    nearby = _surroundings(store, {NamedNode(str(axiom.subject)) for axiom in axioms})
    for triple in nearby.keys() - set(Graph(list(nearby)).without(axioms)):
        store.remove(nearby[triple])


def _quads(triples: Iterable[Triple]) -> list[Quad]:
    return list(parse("".join(n_triples(triples)), RdfFormat.N_TRIPLES))


def _surroundings(store: Store, subjects: set[NamedNode]) -> dict[Triple, Quad]:
    """What is said about the subjects, with the blank nodes that it leads to and all else that uses those."""
    quads: list[Quad] = []
    waiting: list[NamedNode | BlankNode] = list(subjects)
    seen: set[object] = set(waiting)
    while waiting:
        node = waiting.pop()
        outgoing = list(store.quads_for_pattern(node, None, None))
        incoming = list(store.quads_for_pattern(None, None if isinstance(node, BlankNode) else _SOURCE, node))
        quads += outgoing + incoming
        for end in (*(quad.object for quad in outgoing), *(quad.subject for quad in incoming)):
            if isinstance(end, BlankNode) and end not in seen:
                seen.add(end)
                waiting.append(end)
    return {triple_of(quad): quad for quad in quads}
