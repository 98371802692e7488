"""The SPARQL endpoint."""

from flask import Blueprint, Response, abort, request

from kg.formats.text import decode, plain
from kg.sparql.messages import GRAPH_TYPES, TABLE_TYPES
from web.access import Open, needs
from web.state import workspace

blueprint = Blueprint("sparql", __name__)


@blueprint.route("/sparql", methods=["GET", "POST"])
@needs(Open.VISITOR, reads_only=True)
def endpoint() -> Response:
    if request.mimetype == "application/sparql-update" or "update" in request.values:
        abort(400, "This endpoint is read-only. Changes go through proposals.")
    if "default-graph-uri" in request.values or "named-graph-uri" in request.values:
        abort(400, "The ontology is the only graph, so dataset parameters are not taken.")
    if request.mimetype == "application/sparql-query":
        queries = [plain(decode(request.get_data()))]
    else:
        queries = request.values.getlist("query")
    if len(queries) != 1:
        abort(400, "Send one query, as the parameter `query` or as an application/sparql-query body.")
    accepted = request.accept_mimetypes
    table_type, graph_type = (accepted.best_match(types, types[0]) for types in (TABLE_TYPES, GRAPH_TYPES))
    answer = workspace().query(queries[0], table_type, graph_type)
    return Response(answer.body, mimetype=answer.media_type, headers={"Vary": "Accept"})
