"""The pages that read the ontology: search, hierarchy and concept."""

from collections import defaultdict

from flask import Blueprint, abort, render_template, request
from flask_login import current_user

from kg.model.concept import IS_A, PART_OF
from web.state import workspace

blueprint = Blueprint("browse", __name__)
_MOST_MATCHES = 50
_MOST_PROPOSALS = 10


@blueprint.get("/")
def search() -> str:
    text = request.args.get("q", "").strip()
    return render_template("search.html", text=text, matches=workspace().lookup(text, limit=_MOST_MATCHES))


@blueprint.get("/hierarchy")
def hierarchy() -> str:
    relation = _relation()
    return render_template("hierarchy.html", relation=relation, nodes=workspace().concepts.children(None, relation))


@blueprint.get("/hierarchy/children")
def children() -> str:
    relation = _relation()
    nodes = workspace().concepts.children(request.args["iri"], relation)
    return render_template("branch.html", relation=relation, nodes=nodes)


@blueprint.get("/concept")
def concept() -> str:
    concepts = workspace().concepts
    iri = concepts.resolve(request.args["iri"])
    outgoing, incoming = defaultdict(list), defaultdict(list)
    for edge in concepts.edges_from(iri):
        outgoing[edge.relation].append(edge.object)
    for edge in concepts.edges_to(iri):
        incoming[edge.relation].append(edge.subject)
    proposals = workspace().queue.find(about=iri, limit=_MOST_PROPOSALS) if current_user.is_authenticated else []
    return render_template(
        "concept.html",
        concept=concepts.get(iri),
        ancestry=concepts.ancestry(iri),
        names=concepts.names_of(iri),
        outgoing=outgoing,
        incoming=incoming,
        proposals=proposals,
    )


def _relation() -> str:
    relation = request.args.get("relation", IS_A)
    if relation not in (IS_A, PART_OF):
        abort(400, f"relation must be {IS_A} or {PART_OF}.")
    return relation
