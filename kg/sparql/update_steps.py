"""An update as steps that each name the triples which go and come, so that nobody has to compare whole stores."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from pyoxigraph import Store

from kg.errors import InputError, RefusedError
from kg.sparql.graphs import dataset_in, is_ontology, reads_the_ontology, without_own_graph
from kg.sparql.lexer import SparqlToken, prologue, resolve, tokens
from kg.sparql.messages import Dataset, WorkerContext

_STARTS = {"INSERT", "DELETE", "WITH", "LOAD", "CLEAR", "DROP", "CREATE", "ADD", "MOVE", "COPY"}
_ONE_GRAPH = "An update can change only the default graph, which is the ontology."
_EVERYTHING = "?s ?p ?o"
_DOT = re.compile(r"\A(?:\s|#.*+)*+\.")  # that may follow a GRAPH's braces


class UpdateStep(NamedTuple):
    """One operation of an update, as what it deletes and inserts."""

    prologue: str
    deleted: Sequence[str] = ()  # runs of triples, or of patterns for them
    inserted: Sequence[str] = ()
    where: str = ""  # with its USING clauses; none for plain data
    loaded: str = ""  # an IRI
    is_silent: bool = False


def steps(text: str, dataset: Dataset | None, store: Store, context: WorkerContext) -> list[UpdateStep]:
    declarations, found = "", []
    for is_end, group in groupby(tokens(text), lambda token: (token.text, token.depth) == (";", 0)):
        own = [] if is_end else list(group)
        declarations += f" {prologue(own)}" * bool(prologue(own))
        if (start := next((at for at, token in enumerate(own) if token.word in _STARTS), None)) is not None:
            found.append(_Operation(text, own[start:], declarations, store, context).step(dataset))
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

    def step(self, dataset: Dataset | None) -> UpdateStep:
        declarations, outer = self._declarations, self._outer
        match self._words:
            case ["LOAD", _]:
                iri = resolve(outer[1], declarations, self._context) or outer[1].text
                return UpdateStep(declarations, loaded=iri, is_silent=self._own[1].word == "SILENT")
            case ["CLEAR" | "DROP", "DEFAULT" | "ALL"] | ["CLEAR" | "DROP", "GRAPH", _]:
                self._require_ontology(outer[2:])
                return UpdateStep(declarations, [_EVERYTHING], where=f"WHERE {{ {_EVERYTHING} }}")
            case ["INSERT" | "DELETE" as verb, "DATA", "{", "}"]:
                triples = self._template(2)
                return UpdateStep(declarations, triples * (verb == "DELETE"), triples * (verb == "INSERT"))
            case ["DELETE", "WHERE", "{", "}"]:
                pattern = self._template(2)
                groups = "".join(f"{{{run}\n}}" for run in pattern)
                return UpdateStep(declarations, pattern, where=self._where(f"{{{groups}}}", dataset))
            case ["WITH" | "DELETE" | "INSERT", *_, "WHERE", "{", "}"]:
                self._require_ontology(outer[1:2] * (self._words[0] == "WITH"))
                deleted, inserted = (
                    self._template(self._words.index(verb) + 1) if verb in self._words else ()
                    for verb in ("DELETE", "INSERT")
                )
                where = self._where(self._text[outer[-2].start : outer[-1].end], dataset)
                return UpdateStep(declarations, deleted, inserted, where)
            case ["INSERT" | "DELETE" | "WITH" | "LOAD", *_]:
                raise InputError("Write the update's keywords apart from each other, and without escapes.")
        raise RefusedError(_ONE_GRAPH)

    def _template(self, place: int) -> list[str]:
        """What stands in the braces that open here, without a GRAPH that names the ontology."""
        opening, closing = self._outer[place : place + 2]
        inner = [token for token in self._own if opening.start < token.start < closing.start and token.depth == 1]
        parts, done = list[str](), opening.end
        for at, token in enumerate(inner):
            if token.word == "GRAPH":
                name, left, right = inner[at + 1 : at + 4]
                self._require_ontology([name])
                parts += self._text[done : token.start], self._text[left.end : right.start]
                done = right.end
        return [_DOT.sub("", run) for run in (*parts, self._text[done : closing.start])]

    def _where(self, pattern: str, dataset: Dataset | None) -> str:
        if dataset and {"USING", "WITH"} & {*self._words}:
            raise InputError("Give the graphs either as parameters or with USING and WITH, and not both ways.")
        dataset = dataset or dataset_in(self._outer, "USING", self._declarations, self._context)
        if reads_the_ontology(dataset, self._store, self._context):
            return f"WHERE {without_own_graph(pattern, self._declarations, self._store, self._context)}"
        using = [*(f"USING <{iri}>" for iri in dataset.default), *(f"USING NAMED <{iri}>" for iri in dataset.named)]
        return " ".join([*using, "WHERE", pattern])

    def _require_ontology(self, names: Sequence[SparqlToken]) -> None:
        for name in names:
            iri = resolve(name, self._declarations, self._context)
            if not iri or not is_ontology(iri, self._store, self._context):
                raise RefusedError(_ONE_GRAPH)
