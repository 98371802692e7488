"""A worker's part in an update: it runs on a copy of the store, and gives the axioms that would go and come."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from uuid import uuid4

from pyoxigraph import BlankNode, DefaultGraph, Literal, NamedNode, Quad, Store, Triple

from kg.errors import ContentError, LimitError, RefusedError, RemoteError
from kg.formats.limits import MAX_TERM_CHARACTERS, TOO_LONG
from kg.formats.rdf.graph import Graph
from kg.formats.rdf.triples import triple_of
from kg.model.axioms import Axiom, Delta, canonical, gist
from kg.sparql.guard import check_update, guarded
from kg.sparql.load import load
from kg.sparql.messages import Update, WorkerContext
from kg.sparql.update_steps import UpdateStep, steps
from kg.storage.derived.store_updates import PROPERTY, SOURCE, Topic, surroundings

_DEFAULT = DefaultGraph()


def difference(update: Update, store: Store, context: WorkerContext) -> Delta:
    check_update(update.text, context)
    store.backup(update.scratch)
    copy, changed = Store(update.scratch), set[Quad]()
    for step in steps(update.text, update.dataset, store, context):
        deleted, inserted = _triples(step, copy, context)
        deleted, inserted = {q for q in deleted - inserted if q in copy}, {q for q in inserted if q not in copy}
        for quad in inserted:
            _require_storable(quad.object)
        changed ^= deleted | inserted
        if len(changed) > context.update_triples:
            raise _too_large(context)
        for quad in deleted:
            copy.remove(quad)
        copy.extend(inserted)
    try:
        return _axioms(changed, store, copy)
    except ContentError as error:
        raise RefusedError(f"The ontology could not be read afterwards: {error.problem}") from None


def _triples(step: UpdateStep, store: Store, context: WorkerContext) -> tuple[set[Quad], set[Quad]]:
    """Those that it deletes and inserts. The step is made to write them into two graphs of their own."""
    if step.loaded:
        with suppress(*[RemoteError] * step.is_silent):
            return set(), _as_default(load(step.loaded, context))
        return set(), set()
    deletions, insertions = (NamedNode(f"urn:uuid:{uuid4()}") for _ in range(2))
    sides = ((deletions, step.deleted), (insertions, step.inserted))
    template = "".join(f"GRAPH {graph} {{{run}\n}}" for graph, runs in sides for run in runs)
    text = f"{step.prologue} INSERT {'' if step.where else 'DATA'} {{{template}}} {step.where}"
    store.update(guarded(text, context, is_update=True), base_iri=context.base, prefixes=context.prefixes)
    # Far more than may change, since what is inserted may be there already.
    most = 100 * context.update_triples
    deleted, inserted = (_as_default(islice(store.quads_for_pattern(None, None, None, g), most)) for g, _ in sides)
    if most in (len(deleted), len(inserted)):
        raise _too_large(context)
    for graph, _ in sides:
        store.remove_graph(graph)
    return deleted, inserted


def _require_storable(value: object) -> None:
    if isinstance(value, Triple):
        raise RefusedError("OWL and SKOS have no RDF 1.2 triple terms. Annotate a statement with an owl:Axiom node.")
    if isinstance(value, Literal) and value.direction:
        raise RefusedError("OWL and SKOS have no RDF 1.2 text directions. Leave out --ltr and --rtl.")
    if isinstance(value, Literal | NamedNode) and len(value.value) > MAX_TERM_CHARACTERS:
        raise LimitError(f"The update is refused: {TOO_LONG}")


def _as_default(quads: Iterable[Quad]) -> set[Quad]:
    return {Quad(quad.subject, quad.predicate, quad.object) for quad in quads}


def _too_large(context: WorkerContext) -> LimitError:
    return LimitError(f"The update changes more than the limit of {context.update_triples:,} triples. Split it.")


def _axioms(changed: set[Quad], before: Store, after: Store) -> Delta:
    """An axiom goes whole: with its main triple go its annotations, and the expressions that it used."""
    topics = set(_topics(changed, before, after))
    old, new = (Graph(sorted(map(triple_of, surroundings(s, topics, _DEFAULT)), key=repr)) for s in (before, after))
    was, now = _by_gist(old.axioms()), _by_gist(new.axioms())
    if loose := set(new.without(new.axioms())) & set(map(triple_of, changed)):
        predicate = min(triple[1] for triple in loose)
        raise RefusedError(f"A blank node with <{predicate}> would belong to no statement of the ontology.")
    added, removed = list[Axiom](), list[Axiom]()
    for key in was | now:
        kept = was[key].keys() & now[key].keys()
        if kept and was[key].keys() != now[key].keys():
            subject = next(iter(now[key].values())).subject
            raise RefusedError(
                f"A statement about <{subject}> would change only one of its owl:Axiom nodes. Give it a single one."
            )
        added += [] if kept else now[key].values()
        removed += [] if kept else was[key].values()
    # The store's blank node labels are random, and must not decide the order in which the axioms are written.
    return Delta(tuple(sorted(added, key=repr)), tuple(sorted(removed, key=repr)), is_exact=True)


def _topics(changed: set[Quad], *stores: Store) -> Iterator[Topic]:
    """Those of the changed triples, and of the statements that a changed blank node belongs to."""
    blanks: list[Topic] = [(quad.subject, None) for quad in changed if isinstance(quad.subject, BlankNode)]
    yield from blanks
    around = [quad for store in stores for quad in surroundings(store, blanks, _DEFAULT)]
    annotated = defaultdict(list)
    for quad in (quad for quad in around if quad.predicate == PROPERTY):
        annotated[quad.subject].append(quad.object)
    for subject, predicate, value, _ in (*changed, *around):
        if isinstance(subject, NamedNode):
            yield subject, predicate
        elif predicate == SOURCE and isinstance(value, NamedNode):
            yield from ((value, one) for one in annotated[subject] if isinstance(one, NamedNode))


def _by_gist(axioms: Iterable[Axiom]) -> dict[object, dict[object, Axiom]]:
    found: dict[object, dict[object, Axiom]] = defaultdict(dict)
    for axiom in axioms:
        found[gist(axiom)][canonical(axiom)] = axiom
    return found
