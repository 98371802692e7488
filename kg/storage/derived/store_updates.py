"""Adding axioms to an Oxigraph store, and removing them."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import cast

from pyoxigraph import BlankNode, DefaultGraph, Literal, NamedNode, Quad, RdfFormat, Store, parse

from kg.formats.rdf.graph import Graph
from kg.formats.rdf.triples import REIFICATION, n_triples, text_of, to_triples, triple_of
from kg.model.axioms import Axiom, Text, anchor
from kg.model.data import DataTriples, GraphChange, Term, Triple
from kg.model.vocabulary import EQUIVALENT_CLASS, XSD

SOURCE, PROPERTY = map(NamedNode, REIFICATION[:2])
Topic = tuple[NamedNode | BlankNode, NamedNode | None]  # a subject, with one predicate or all


def add(store: Store, axioms: Sequence[Axiom], graph: str = "") -> None:
    """Each axiom names its own blank nodes, so adding one twice adds nothing."""
    triples = [triple for axiom in axioms for triple in to_triples([axiom], repr(axiom))]
    store.extend(quad for name in {"", graph} for quad in quads_of(triples, name))


def remove(store: Store, axioms: Sequence[Axiom], data_graphs: Collection[str] = ()) -> None:
    """From every graph but those of instance data, whose triples also stay in the default graph."""
    # OWL 1 states an equivalence with other predicates.
    topics: list[Topic] = [
        (NamedNode(axiom.subject), None if axiom.predicate == EQUIVALENT_CLASS else NamedNode(axiom.predicate))
        for axiom in axioms
        if isinstance(axiom.subject, str)
    ]
    for entity in {anchor(axiom) for axiom in axioms if not isinstance(axiom.subject, str)}:
        uses = store.quads_for_pattern(None, None, NamedNode(entity))
        topics += [(quad.subject, None) for quad in uses if isinstance(quad.subject, BlankNode)]
    nearby, spared = surroundings(store, topics), set(map(NamedNode, data_graphs))
    in_data = {quad.triple for quad in nearby if quad.graph_name in spared}
    triples = list(map(triple_of, nearby))
    kept = set(Graph(list(dict.fromkeys(triples))).without(map(as_stored, axioms)))
    for quad, triple in zip(nearby, triples, strict=True):
        is_data = quad.graph_name in spared or (quad.graph_name == DefaultGraph() and quad.triple in in_data)
        if triple not in kept and not is_data:
            store.remove(quad)


def change_data(store: Store, change: GraphChange, ontology: Store) -> None:
    """The default graph has a triple for as long as the ontology or any named graph does."""
    for quad in quads_of(change.removed, change.graph):
        store.remove(quad)
        plain, copies = Quad(*quad.triple), list(store.quads_for_pattern(*quad.triple))
        if len(copies) == 1 and plain not in ontology:
            store.remove(plain)
    store.extend(quad for name in ("", change.graph) for quad in quads_of(change.added, name))


def with_stored_literals(triples: Collection[Triple]) -> DataTriples:
    typed = list({value for _, _, value in triples if isinstance(value, Text) and value.datatype.startswith(XSD)})
    (store := Store()).extend(quads_of((f"_:{number}", XSD, text) for number, text in enumerate(typed)))
    stored = {typed[int(str(quad.subject)[2:])]: text_of(cast(Literal, quad.object)) for quad in store}
    respelt: dict[Term, Text] = {text: other for text, other in stored.items() if text != other}
    return dict(((s, p, respelt[o]), cast(Text, o)) if o in respelt else ((s, p, o), None) for s, p, o in triples)


def as_stored(axiom: Axiom) -> Axiom:
    """Without annotations, and with its literals as Oxigraph spells them: 1 for 01, and xsd:integer for xsd:int."""
    triples = to_triples([axiom := axiom._replace(annotations=())])
    if not any(isinstance(value, Text) and (value.datatype or value.language) for _, _, value in triples):
        return axiom
    (store := Store()).extend(quads_of(triples))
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


def quads_of(triples: Iterable[Triple], graph: str = "") -> Iterator[Quad]:
    return parse("".join(n_triples(triples, graph)), RdfFormat.N_QUADS, lenient=True)
