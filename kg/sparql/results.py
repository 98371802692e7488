"""A query's answer as a table, whatever its form."""

from itertools import islice
from typing import Any, NamedTuple

from pyoxigraph import Literal, NamedNode, QueryBoolean, QueryResultsFormat, RdfFormat, parse, parse_query_results

from kg.sparql.messages import QueryResult

# Each has one result on a line, so they are counted without being read.
TYPES = ("text/tab-separated-values", "application/n-triples")


class Cell(NamedTuple):
    """An IRI or a literal, as the page shows it."""

    value: str
    is_iri: bool = False
    language: str = ""


class ResultTable(NamedTuple):
    """The first rows of a query's answer."""

    columns: list[str]
    rows: list[list[Cell | None]]
    total: int  # of rows, some of which may be left out
    is_graph: bool = False


def table(answer: QueryResult, most: int) -> ResultTable:
    """The answer must be of one of `TYPES`."""
    lines = answer.body.count(b"\n")
    if answer.media_type == TYPES[1]:
        triples = islice(parse(answer.body, RdfFormat.N_TRIPLES, lenient=True), most)
        return ResultTable(
            ["subject", "predicate", "object"], [list(map(_cell, quad.triple)) for quad in triples], lines, True
        )
    results = parse_query_results(answer.body, QueryResultsFormat.TSV)
    if isinstance(results, QueryBoolean):
        return ResultTable(["answer"], [[Cell(str(bool(results)).lower())]], 1)
    columns = [variable.value for variable in results.variables]
    return ResultTable(
        columns, [[_cell(row[column]) for column in columns] for row in islice(results, most)], lines - 1
    )


def _cell(term: Any) -> Cell | None:
    if isinstance(term, Literal):
        return Cell(term.value, language=term.language or "")
    return Cell(term.value, is_iri=True) if isinstance(term, NamedNode) else term and Cell(str(term))
