"""A worker's part in an update: it runs on a copy of the store, and gives what would go and come."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote
from uuid import uuid4

from pyoxigraph import BlankNode, DefaultGraph, Literal, NamedNode, Quad, Store, Triple

from kg.errors import ContentError, LimitError, RefusedError, RemoteError
from kg.formats.limits import MAX_TERM_CHARACTERS, TOO_LONG
from kg.formats.rdf.graph import Graph
from kg.formats.rdf.triples import triple_of
from kg.model.axioms import Axiom, Delta, canonical, gist
from kg.model.data import GraphChange
from kg.sparql.graphs import is_ontology
from kg.sparql.guard import check_update, guarded
from kg.sparql.load import load
from kg.sparql.messages import Update, UpdateEffect, WorkerContext
from kg.sparql.update_steps import DEFAULT, NAMED, UpdateStep, steps
from kg.storage.derived.store_updates import PROPERTY, SOURCE, Topic, surroundings

_DEFAULT = DefaultGraph()


def difference(update: Update, store: Store, context: WorkerContext) -> UpdateEffect:
    check_update(update.text, context)
    found = steps(update.text, update.dataset, store, context)
    if (cleared := {step.cleared for step in found}) <= {NAMED, *update.data_graphs}:
        return UpdateEffect(Delta(), [], update.data_graphs if NAMED in cleared else update.data_graphs & cleared)
    Path(update.scratch).mkdir()
    ontology = store if update.ontology == context.snapshot else Store.read_only(update.ontology)
    trial = _Trial(_copy(store, f"{update.scratch}/all"), ontology, update.data_graphs, context)
    for step in found:
        trial.run(step)
    data: dict[str, GraphChange] = {}
    for quad in trial.data:
        change = data.setdefault(graph := str(quad.graph_name)[1:-1], GraphChange(graph, {}, {}))
        (change.added if quad in trial.store else change.removed)[triple_of(quad)] = None
    if not trial.stated:
        return UpdateEffect(Delta(), list(data.values()))
    after = _copy(ontology, f"{update.scratch}/ontology")
    for quad in trial.stated:
        (after.remove if quad in ontology else after.add)(quad)
    try:
        return UpdateEffect(_axioms(trial.stated, ontology, after), list(data.values()))
    except ContentError as error:
        raise RefusedError(f"The ontology could not be read afterwards: {error.problem}") from None


def _copy(store: Store, path: str) -> Store:
    store.backup(path)
    return Store(path)


class _Trial:
    """Runs steps on a copy of the asserted view. What is written to the default graph is the ontology's."""

    def __init__(self, store: Store, ontology: Store, data_graphs: Iterable[str], context: WorkerContext) -> None:
        self.store = store
        self.stated, self.data = set[Quad](), set[Quad]()  # what has come or gone, of the ontology and of the data
        self._ontology, self._context = ontology, context
        self._data_graphs: set[object] = set(map(NamedNode, data_graphs))

    def run(self, step: UpdateStep) -> None:
        if step.source and not any(self.store.quads_for_pattern(None, None, None, NamedNode(step.source))):
            if step.is_silent:
                return
            raise RefusedError(f"There is no graph called {step.source}.")
        deleted, inserted = self._quads(step)
        for graph in {quad.graph_name for quad in deleted | inserted} - {_DEFAULT} - self._data_graphs:
            if any(self.store.quads_for_pattern(None, None, None, graph)):
                raise RefusedError(f"{graph} is a graph of the ontology's file. Change the default graph instead.")
            self._data_graphs.add(graph)
        for quad in deleted - inserted:
            if quad.graph_name == _DEFAULT and not self._is_stated(quad) and (graphs := self._graphs_with(quad)):
                raise RefusedError(f"{quad} is instance data. Name its graph, {graphs[0]}, with GRAPH or WITH.")
            self._set(quad, is_present=False)
        for quad in inserted:
            _require_storable(quad.object)
            self._set(quad, is_present=True)

    def _set(self, quad: Quad, *, is_present: bool) -> None:
        plain = Quad(*quad.triple)
        if (self._is_stated(quad) if quad == plain else quad in self.store) == is_present:
            return
        (self.stated if quad == plain else self.data).symmetric_difference_update([quad])
        if len(self.stated) + len(self.data) > self._context.update_triples:
            raise _too_large(self._context)
        if is_present:
            self.store.extend([quad, plain])
            return
        self.store.remove(quad)
        for copy in list(self.store.quads_for_pattern(*quad.triple)) if quad == plain else ():
            if copy.graph_name not in self._data_graphs:
                self.store.remove(copy)
        (self.store.add if self._is_stated(plain) or self._graphs_with(plain) else self.store.remove)(plain)

    def _is_stated(self, quad: Quad) -> bool:
        return (quad in self._ontology) != (quad in self.stated)

    def _graphs_with(self, quad: Quad) -> list[object]:
        return [
            one.graph_name for one in self.store.quads_for_pattern(*quad.triple) if one.graph_name in self._data_graphs
        ]

    def _quads(self, step: UpdateStep) -> tuple[set[Quad], set[Quad]]:
        """Those that it deletes and inserts."""
        if step.loaded:
            with suppress(*[RemoteError] * step.is_silent):
                loaded = load(step.loaded, self._context)
                return set(), {_within(_graph(step.within), quad) for quad in loaded}
            return set(), set()
        if step.cleared is not None:
            graphs = self._data_graphs if step.cleared == NAMED else [_graph(step.cleared)]
            quads = (quad for graph in graphs for quad in self._bounded(graph))
            return {quad for quad in quads if step.cleared or self._is_stated(quad)}, set()
        return self._matched(step)

    def _matched(self, step: UpdateStep) -> tuple[set[Quad], set[Quad]]:
        """The step is made to write into graphs of its own, whose names end in those of the graphs that it means."""
        context, marks = self._context, [f"urn:uuid:{uuid4()}:" for _ in range(2)]
        template, bindings = "", ""
        for mark, templates in zip(marks, (step.deleted, step.inserted), strict=True):
            for graph, text in templates:
                name = f"?{uuid4().hex}" if graph.startswith("?") else f"<{mark}{quote(graph, safe='')}>"
                named = f'IRI(CONCAT("{mark}", ENCODE_FOR_URI(STR({graph}))))'
                bindings += f" BIND(IF(isIRI({graph}), {named}, 0) AS {name})" * graph.startswith("?")
                template += f"GRAPH {name} {{{text}\n}}"
        text = f"{step.prologue} INSERT DATA {{{template}}}"
        if step.pattern:
            within = f"WITH <{step.within}>" * bool(step.within)
            text = f"{step.prologue} {within} INSERT {{{template}}} {step.using} WHERE {{{step.pattern}{bindings}}}"
        self.store.update(guarded(text, context, is_update=True), base_iri=context.base, prefixes=context.prefixes)
        deleted, inserted = set[Quad](), set[Quad]()
        for own in list(self.store.named_graphs()):
            for mark, side in zip(marks, (deleted, inserted), strict=True):
                if own.value.startswith(mark):
                    meant = unquote(own.value.removeprefix(mark))
                    target = _graph(DEFAULT if meant and is_ontology(meant, self._ontology, context) else meant)
                    side.update(_within(target, quad) for quad in self._bounded(own))
                    self.store.remove_graph(own)
        return deleted, inserted

    def _bounded(self, graph: Any) -> list[Quad]:
        most = 100 * self._context.update_triples  # far more than may change, as what is inserted may be there already
        if len(quads := list(islice(self.store.quads_for_pattern(None, None, None, graph), most))) == most:
            raise _too_large(self._context)
        return quads


def _within(graph: NamedNode | DefaultGraph, quad: Quad) -> Quad:
    return Quad(quad.subject, quad.predicate, quad.object, graph)


def _graph(name: str) -> NamedNode | DefaultGraph:
    return NamedNode(name) if name else _DEFAULT


def _require_storable(value: object) -> None:
    if isinstance(value, Triple):
        raise RefusedError("OWL and SKOS have no RDF 1.2 triple terms. Annotate a statement with an owl:Axiom node.")
    if isinstance(value, Literal) and value.direction:
        raise RefusedError("OWL and SKOS have no RDF 1.2 text directions. Leave out --ltr and --rtl.")
    if isinstance(value, Literal | NamedNode) and len(value.value) > MAX_TERM_CHARACTERS:
        raise LimitError(f"The update is refused: {TOO_LONG}")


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
