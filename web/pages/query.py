"""The SPARQL page."""

import time
from io import BytesIO
from pathlib import Path

from flask import Blueprint, Response, abort, render_template, send_file
from flask.typing import ResponseReturnValue

from kg.errors import OntograftError
from kg.exporting.sheets import write_sheet
from kg.sparql import examples, results
from kg.sparql.messages import JSON_RESULTS, QueryResult
from web.access import OpenAccess, needs
from web.parameters import flag, text
from web.rendering.hints import PAGES
from web.rendering.templating import require_ontology
from web.state import concepts, workspace

blueprint = Blueprint("query", __name__, url_prefix="/query")
blueprint.before_request(require_ontology)
_ROWS_SHOWN = 1000
_MOST_SHEET_ROWS = 100_000
_SHEETS = ("csv", "tsv", "xlsx")
_AS_ANSWERED = {"json": JSON_RESULTS, "ttl": "text/turtle", "nt": "application/n-triples"}


@blueprint.route("", methods=["GET", "POST"])
@needs(OpenAccess.VISITOR, reads_only=True)
def page() -> ResponseReturnValue:
    query, samples, table, problem = text("query"), examples.of(concepts(), workspace().prefixes), None, None
    started = time.perf_counter()
    try:
        if query.strip() and text("format"):
            return _download(query, text("format"))
        if query.strip():
            table = results.table(_ask(query, *results.TYPES), _ROWS_SHOWN)
    except OntograftError as error:
        problem = error.worded(PAGES)
    return render_template(
        "query.html",
        query=query or next(iter(samples.values())).text,
        examples=samples,
        reasoned=flag("reasoned"),
        table=table,
        problem=problem,
        seconds=time.perf_counter() - started,
    )


def _ask(query: str, table_type: str, graph_type: str) -> QueryResult:
    return workspace().query(query, table_type, graph_type, reasoned=flag("reasoned"))


def _download(query: str, form: str) -> Response:
    if form in _SHEETS:
        table = results.table(_ask(query, *results.TYPES), _MOST_SHEET_ROWS)
        if table.total > _MOST_SHEET_ROWS:
            abort(422, f"A table may have at most {_MOST_SHEET_ROWS:,} rows. Download JSON, or ask the endpoint.")
        rows = [table.columns, *([cell.value if cell else "" for cell in row] for row in table.rows)]
        data = write_sheet(rows, Path(f"result.{form}"), default=",").data
    elif form in _AS_ANSWERED:
        answer = _ask(query, JSON_RESULTS, _AS_ANSWERED["nt" if form == "nt" else "ttl"])
        data, form = answer.body, next(key for key, kind in _AS_ANSWERED.items() if kind == answer.media_type)
    else:
        abort(400, f"format must be one of: {', '.join([*_SHEETS, *_AS_ANSWERED])}.")
    return send_file(BytesIO(data), "application/octet-stream", as_attachment=True, download_name=f"result.{form}")
