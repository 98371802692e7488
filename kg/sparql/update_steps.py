"""An update as steps that each name the triples which go and come, so that nobody has to compare whole stores."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from pyoxigraph import Store

from kg.errors import InputError
from kg.sparql.graphs import dataset_in, is_ontology, reads_the_ontology, without_own_graph
from kg.sparql.lexer import SparqlToken, prologue, resolve, tokens
from kg.sparql.messages import Dataset, WorkerContext

_STARTS = {"INSERT", "DELETE", "WITH", "LOAD", "CLEAR", "DROP", "CREATE", "ADD", "MOVE", "COPY"}
_EVERYTHING = "?s ?p ?o"
_DOT = re.compile(r"\A(?:\s|#.*+)*+\.")  # that may follow a GRAPH's braces
DEFAULT, NAMED = "", "*"  # in place of a graph's IRI: the default graph, and every graph of data


class Template(NamedTuple):
    """A run of triples, or of patterns for them."""

    graph: str  # an IRI, a variable or DEFAULT
    text: str


class UpdateStep(NamedTuple):
    """One operation of an update, or a part of one, as what it deletes and inserts."""

    prologue: str = ""
    deleted: Sequence[Template] = ()
    inserted: Sequence[Template] = ()
    using: str = ""  # the clauses that choose the pattern's graphs
    within: str = DEFAULT  # the graph of WITH or INTO
    pattern: str = ""  # none for plain data
    loaded: str = ""  # an IRI
    is_silent: bool = False
    cleared: str | None = None
    source: str = DEFAULT  # a named graph that has to exist


def steps(text: str, dataset: Dataset | None, store: Store, context: WorkerContext) -> list[UpdateStep]:
    declarations, found = "", list[UpdateStep]()
    for is_end, group in groupby(tokens(text), lambda token: (token.text, token.depth) == (";", 0)):
        own = [] if is_end else list(group)
        declarations += f" {prologue(own)}" * bool(prologue(own))
        if (start := next((at for at, token in enumerate(own) if token.word in _STARTS), None)) is not None:
            found += _Operation(text, own[start:], declarations, store, context).steps(dataset)
    return found


class _Operation:
    def __init__(
        self, text: str, own: Sequence[SparqlToken], declarations: str, store: Store, context: WorkerContext
    ) -> None:
        self._text = text
        self._own = own
        self._outer = [token for token in own if not token.depth and token.word != "SILENT"]
        self._words = [token.word for token in self._outer]
        self._declarations = declarations
        self._context = context
        self._store = store

    def steps(self, dataset: Dataset | None) -> list[UpdateStep]:
        declarations, outer = self._declarations, self._outer
        match self._words:
            case ["LOAD", _, *into]:
                iri = resolve(outer[1], declarations, self._context) or outer[1].text
                within = self._graph(outer[-1]) if into else DEFAULT
                return [UpdateStep(loaded=iri, within=within, is_silent=self._own[1].word == "SILENT")]
            case ["CREATE", "GRAPH", _]:  # a graph exists while it has triples
                return []
            case ["CLEAR" | "DROP", "NAMED" | "ALL" as which]:
                return [UpdateStep(cleared=NAMED), *[UpdateStep(cleared=DEFAULT)] * (which == "ALL")]
            case ["CLEAR" | "DROP", "DEFAULT"] | ["CLEAR" | "DROP", "GRAPH", _]:
                return [UpdateStep(cleared=self._graph(outer[-1]))]
            case ["ADD" | "COPY" | "MOVE" as verb, *_] if "TO" in self._words:
                source, target = self._graph(outer[self._words.index("TO") - 1]), self._graph(outer[-1])
                is_silent = self._own[1].word == "SILENT"
                return [step._replace(source=source, is_silent=is_silent) for step in _transfer(verb, source, target)]
            case ["INSERT" | "DELETE" as verb, "DATA", "{", "}"]:
                triples = self._templates(2)
                return [UpdateStep(declarations, triples * (verb == "DELETE"), triples * (verb == "INSERT"))]
            case ["DELETE", "WHERE", "{", "}"]:
                step = UpdateStep(declarations, self._templates(2))
                return [self._with_pattern(step, dataset)]
            case ["WITH" | "DELETE" | "INSERT", *_, "WHERE", "{", "}"]:
                within = self._graph(outer[1]) if self._words[0] == "WITH" else DEFAULT
                deleted, inserted = (
                    self._templates(self._words.index(verb) + 1, within) if verb in self._words else ()
                    for verb in ("DELETE", "INSERT")
                )
                return [self._with_pattern(UpdateStep(declarations, deleted, inserted, within=within), dataset)]
        raise InputError("Write the update's keywords apart from each other, and without escapes.")

    def _templates(self, place: int, default: str = DEFAULT) -> list[Template]:
        """What stands in the braces that open here."""
        opening, closing = self._outer[place : place + 2]
        inner = [token for token in self._own if opening.start < token.start < closing.start and token.depth == 1]
        parts, done = list[tuple[str, str]](), opening.end
        for at, token in enumerate(inner):
            if token.word == "GRAPH":
                name, left, right = inner[at + 1 : at + 4]
                parts += (
                    (default, self._text[done : token.start]),
                    (self._graph(name), self._text[left.end : right.start]),
                )
                done = right.end
        return [
            Template(graph, _DOT.sub("", run)) for graph, run in (*parts, (default, self._text[done : closing.start]))
        ]

    def _with_pattern(self, step: UpdateStep, dataset: Dataset | None) -> UpdateStep:
        pattern = self._text[self._outer[-2].start : self._outer[-1].end]
        if dataset and {"USING", "WITH"} & {*self._words}:
            raise InputError("Give the graphs either as parameters or with USING and WITH, and not both ways.")
        dataset = dataset or dataset_in(self._outer, "USING", self._declarations, self._context)
        if not reads_the_ontology(dataset, self._store, self._context):
            using = [*(f"USING <{iri}>" for iri in dataset.default), *(f"USING NAMED <{iri}>" for iri in dataset.named)]
            return step._replace(using=" ".join(using), pattern=pattern)
        if step.within and not any(dataset):
            return step._replace(pattern=pattern)
        return step._replace(
            within=DEFAULT, pattern=without_own_graph(pattern, self._declarations, self._store, self._context)
        )

    def _graph(self, name: SparqlToken) -> str:
        if name.text[0] in "?$":
            return "?" + name.text[1:]
        iri = resolve(name, self._declarations, self._context)
        if not iri and name.word != "DEFAULT":
            raise InputError("Write the update's keywords apart from the names of its graphs.")
        return iri if iri and not is_ontology(iri, self._store, self._context) else DEFAULT


def _transfer(verb: str, source: str, target: str) -> Iterator[UpdateStep]:
    if source != target:
        yield from [UpdateStep(cleared=target)] * (verb != "ADD")
        yield UpdateStep(inserted=[Template(target, _EVERYTHING)], within=source, pattern=f"{{ {_EVERYTHING} }}")
        yield from [UpdateStep(cleared=source)] * (verb == "MOVE")
