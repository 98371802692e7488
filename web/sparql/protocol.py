"""The SPARQL 1.1 Protocol, and the Graph Store Protocol."""

import os
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO
from uuid import uuid4

from flask import Blueprint, Response, abort, jsonify, redirect, request, send_file, url_for
from flask.typing import ResponseReturnValue
from flask_login import current_user
from werkzeug.datastructures import MIMEAccept
from werkzeug.http import parse_accept_header

from kg.formats.source import SourceFile
from kg.formats.syntaxes import MEDIA_TYPES
from kg.sparql.description import describe
from kg.sparql.messages import GRAPH_TYPES, JSON_RESULTS, TABLE_TYPES, Dataset, Query
from kg.storage.journal.accounts import Role
from web.access import OpenAccess, needs, require_token
from web.parameters import flag
from web.server import headers
from web.state import workspace

blueprint = Blueprint("sparql", __name__, url_prefix="/sparql")
FORM = "application/x-www-form-urlencoded"
_DIRECT = {"application/sparql-query": "query", "application/sparql-update": "update"}
# For a client that names none of the standard types.
_LOOSE_TYPES = {
    "application/json": (JSON_RESULTS, "application/ld+json"),
    "application/xml": (TABLE_TYPES[1], "application/rdf+xml"),
    "text/xml": (TABLE_TYPES[1], "application/rdf+xml"),
    "text/plain": (TABLE_TYPES[3], "application/n-triples"),
    "text/n3": (None, "text/turtle"),
    "application/x-turtle": (None, "text/turtle"),
}


@blueprint.route("", methods=["GET", "POST"], defaults={"reasoned": False}, strict_slashes=False)
@blueprint.route("/reasoned", methods=["GET", "POST"], defaults={"reasoned": True}, strict_slashes=False)
@needs(OpenAccess.VISITOR, reads_only=True)
def endpoint(reasoned: bool) -> ResponseReturnValue:
    if not (operations := _operations()) and request.method != "POST":
        return _description(reasoned)
    if len(operations) != 1:
        abort(400, "Send one query or one update: as the parameter of that name, or as the body.")
    kind, text = operations[0]
    if kind == "update":
        return _update(text, reasoned)
    query = Query(text, *negotiate(request.headers.get("Accept", "")), _dataset("default", "named"))
    graphs = workspace().sparql.graphs(reasoned=reasoned)
    return _conditional(graphs.version(query), lambda: _answer(*graphs.query(query)))


@blueprint.get("/data", defaults={"reasoned": False})
@blueprint.get("/reasoned/data", defaults={"reasoned": True})
@needs(OpenAccess.VISITOR)
def graph(reasoned: bool) -> Response:
    if len(request.args.getlist("graph")) + ("default" in request.args) > 1:
        abort(400, "Ask for one graph, as ?default or ?graph=IRI.")
    wanted, graphs = (request.args.get("graph"), _graph_type()), workspace().sparql.graphs(reasoned=reasoned)
    return _conditional(graphs.version(wanted), lambda: _download(graphs.dump(*wanted), wanted[1]))


@blueprint.route("/data", methods=["PUT", "POST", "DELETE"])
@needs(Role.CURATOR, upload=True)
def write_graph() -> ResponseReturnValue:
    """Of instance data. The ontology changes only through the gate."""
    names, data = request.args.getlist("graph"), workspace().data
    is_unnamed = request.method == "POST" and not names
    if "default" in request.args or (len(names) != 1 and not is_unnamed):
        abort(400, "Name one graph of data, as ?graph=IRI. The default graph changes by a SPARQL update.")
    if request.method == "DELETE":
        return jsonify(vars(data.drop(names[0], current_user.name)))
    name = f"urn:uuid:{uuid4()}" if is_unnamed else names[0]
    is_new = all(one.graph != name for one in data.graphs())
    parts = [(file.mimetype, file.read()) for _, file in request.files.items(multi=True)]
    parts = parts or [(request.mimetype, request.get_data())]
    if any(media_type not in MEDIA_TYPES for media_type, _ in parts):
        abort(415, f"Send one of the types {', '.join(MEDIA_TYPES)}.")
    sources = [(SourceFile(Path("the request"), body), MEDIA_TYPES[media_type]) for media_type, body in parts]
    result = data.put(sources, current_user.name, name, merge=request.method == "POST")
    location = {"Location": url_for(".graph", graph=name, reasoned=False, _external=True)} if is_new else {}
    return jsonify(vars(result)), 201 if is_new else 200, location


@lru_cache(maxsize=100)
def negotiate(header: str) -> tuple[str | None, str | None]:
    """The types for a table and for a graph, since the query has not been parsed yet."""
    listed = parse_accept_header(header.strip() or "*/*", MIMEAccept)
    accepted = MIMEAccept([(name.partition(";")[0], quality) for name, quality in listed])

    def best(standard: Sequence[str], kind: int) -> str | None:
        loose = {name: types[kind] for name, types in _LOOSE_TYPES.items() if types[kind]}
        return accepted.best_match(standard) or loose.get(accepted.best_match(loose, ""))

    return best(TABLE_TYPES, 0), best(GRAPH_TYPES, 1)


def _operations() -> list[tuple[str, str]]:
    if request.method == "POST" and request.mimetype not in (FORM, "multipart/form-data", *_DIRECT):
        abort(415, f"A POST must have one of the types {', '.join([FORM, *_DIRECT])}.")
    found = [(kind, text) for kind in _DIRECT.values() for text in request.values.getlist(kind)]
    if request.method == "POST" and request.mimetype in _DIRECT:
        try:
            found.append((_DIRECT[request.mimetype], request.get_data().decode("utf-8-sig")))
        except UnicodeDecodeError:
            abort(400, "The body must be in UTF-8.")
    return found


def _dataset(default: str, named: str) -> Dataset | None:
    """Forms send the parameters empty."""
    chosen = (tuple(filter(None, request.values.getlist(f"{name}-graph-uri"))) for name in (default, named))
    return dataset if any(dataset := Dataset(*chosen)) else None


def _update(text: str, reasoned: bool) -> Response:
    if request.method != "POST":
        abort(400, "An update must come by POST.")
    if reasoned:
        abort(400, f"The reasoned view follows the ontology. Send updates to {url_for('.endpoint', reasoned=False)}.")
    require_token(Role.CURATOR)
    updated = workspace().updating.update(
        text, current_user.name, _dataset("using", "using-named"), confirmed=flag("confirm")
    )
    return jsonify(vars(updated))


def _description(reasoned: bool) -> ResponseReturnValue:
    if request.accept_mimetypes.best == "text/html":
        return redirect(url_for("query.page", reasoned=int(reasoned) or None))
    media_type, url = _graph_type(), url_for(".endpoint", reasoned=reasoned, _external=True)
    # The count needs no view, which may take a while to make.
    outside = workspace().sparql.reasoned.count_outside_el() if reasoned else None
    return _answer(media_type, describe(workspace().sparql.graphs(), url, media_type, outside))


def _graph_type() -> str:
    media_type = negotiate(request.headers.get("Accept", ""))[1]
    return media_type or abort(406, f"Accept one of: {', '.join(GRAPH_TYPES)}.")


def _answer(media_type: str, body: bytes) -> Response:
    return Response(body, mimetype=media_type, headers={"Vary": "Accept"})


def _download(file: BinaryIO, media_type: str) -> Response:
    response = send_file(file, media_type, conditional=False)
    response.content_length = os.fstat(file.fileno()).st_size  # so that a client notices a broken download
    del response.headers["Content-Disposition"]
    return response


def _conditional(version: str | None, respond: Callable[[], Response]) -> Response:
    """Nothing runs for a client that has this version."""
    version = version if request.method != "POST" else None
    response = Response(status=304) if version and request.if_none_match.contains_weak(version) else respond()
    response.headers.update(headers.of_answer(version))
    return response
