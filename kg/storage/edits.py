"""Adding axioms to an Oxigraph store, and removing them."""

from collections.abc import Iterable, Iterator, Sequence

from pyoxigraph import BlankNode, DefaultGraph, NamedNode, Quad, RdfFormat, Store, parse

from kg.formats.rdf.graph import Graph
from kg.formats.rdf.triples import REIFICATION, Triple, n_triples, to_triples, triple_of
from kg.model.axioms import Axiom, Text

SOURCE = NamedNode(REIFICATION[0])


def add(store: Store, axioms: Sequence[Axiom], graph: str = "") -> None:
    """Each axiom names its own blank nodes, so adding one twice adds nothing."""
    triples = [triple for axiom in axioms for triple in to_triples([axiom], repr(axiom))]
    store.extend(quad for name in {"", graph} for quad in _quads(triples, name))


def remove(store: Store, axioms: Sequence[Axiom]) -> None:
    """From every graph. The axioms' subjects must be named."""
    nearby = surroundings(store, {NamedNode(str(axiom.subject)) for axiom in axioms})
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


def surroundings(
    store: Store, subjects: Iterable[NamedNode | BlankNode], graph: DefaultGraph | None = None
) -> list[Quad]:
    """What is said about the subjects, with the blank nodes that it leads to and all else that uses those."""
    quads: dict[Quad, None] = {}
    waiting = list(subjects)
    seen: set[object] = set(waiting)
    while waiting:
        node = waiting.pop()
        outgoing = list(store.quads_for_pattern(node, None, None, graph))
        incoming = list(store.quads_for_pattern(None, None if isinstance(node, BlankNode) else SOURCE, node, graph))
        quads |= dict.fromkeys(outgoing + incoming)
        for end in (*(quad.object for quad in outgoing), *(quad.subject for quad in incoming)):
            if isinstance(end, BlankNode) and end not in seen:
                seen.add(end)
                waiting.append(end)
    return list(quads)


def _quads(triples: Iterable[Triple], graph: str = "") -> Iterator[Quad]:
    return parse("".join(n_triples(triples, graph)), RdfFormat.N_QUADS, lenient=True)
