"""A worker's part in a project's checks: their queries run on a copy of the store that has the change."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

from pyoxigraph import Literal, NamedNode, QueryBoolean, QuerySolutions, Store

from kg.errors import OntograftError
from kg.sparql.guard import guarded
from kg.sparql.messages import Row, Trial, WorkerContext
from kg.storage.derived import store_updates

_MOST_ROWS = 1_000_000


def new_rows(trial: Trial, store: Store, context: WorkerContext) -> dict[str, list[Row] | str]:
    """By query. A text says why one could not run."""
    changed, found = store, dict[str, list[Row] | str]()
    if trial.delta:
        store.backup(trial.scratch)
        store_updates.remove(changed := Store(trial.scratch), trial.delta.removed)
        store_updates.add(changed, trial.delta.added)
    for name, query in trial.queries.items():
        try:
            rows = _rows(query, changed, context)
            found[name] = list(_beyond(rows, _rows(query, store, context))) if rows and trial.delta else rows
        except (OntograftError, SyntaxError, RuntimeError, ValueError) as error:
            found[name] = " ".join(str(error).split())[:200]
    return found


def _rows(query: str, store: Store, context: WorkerContext) -> list[Row]:
    result = store.query(guarded(query, context), base_iri=context.base, prefixes=context.prefixes)
    if isinstance(result, QueryBoolean):
        return [()] * bool(result)
    rows = result if isinstance(result, QuerySolutions) else ((t.subject, t.predicate, t.object) for t in result)
    return [tuple(_spelt(term) for term in row if term is not None) for row in islice(rows, _MOST_ROWS)]


def _spelt(term: object) -> str:
    return str(term) if isinstance(term, NamedNode) else f"“{term.value}”" if isinstance(term, Literal) else "[]"


def _beyond(rows: list[Row], before: list[Row]) -> Iterator[Row]:
    """A row that only has another text, as after a rename, is the violation that was there."""

    def entities(row: Row) -> Row:
        return tuple(term for term in row if term.startswith("<")) or row

    gone = Counter(map(entities, (Counter(before) - Counter(rows)).elements()))
    for row in (Counter(rows) - Counter(before)).elements():
        gone[entities(row)] -= 1
        if gone[entities(row)] < 0:
            yield row
