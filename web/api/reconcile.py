"""The Reconciliation Service API. It has no JSONP, by which any web page could read a local server's ontology."""

from flask import Blueprint, Response, jsonify, make_response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from kg.lookup.reconciliation.service import ReconciliationService
from web.access import OpenAccess, needs
from web.parameters import number, text
from web.rendering.templating import concept_url
from web.state import concepts, workspace

blueprint = Blueprint("reconcile", __name__, url_prefix="/reconcile")
_PREVIEW_SIZE = {"width": 430, "height": 220}
# Clients show it in a frame. It has nothing to click, and the page around it cannot read it.
_PREVIEW_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; base-uri 'none'; form-action 'none'"
)


@blueprint.route("", methods=["GET", "POST"])
@needs(OpenAccess.VISITOR, reads_only=True)
def endpoint() -> Response:
    if "queries" in request.values:
        return jsonify(_service().reconcile(request.values["queries"]))
    if "extend" in request.values:
        return jsonify(_service().extend(request.values["extend"]))
    return jsonify(
        **_service().manifest(f"{workspace().source_path.name} (Ontograft)"),
        view={"url": url_for(".view", _external=True) + "?iri={{id}}"},
        preview={"url": url_for(".preview", _external=True) + "?iri={{id}}", **_PREVIEW_SIZE},
        suggest={kind: _address(f"/suggest/{kind}") for kind in ("entity", "type", "property")},
        extend={"propose_properties": _address("/properties")},
    )


@blueprint.get("/suggest/entity")
@blueprint.get("/suggest/type")
@needs(OpenAccess.VISITOR)
def suggest_concepts() -> Response:
    return jsonify(_service().suggest_concepts(text("prefix"), number("cursor", 0)))


@blueprint.get("/suggest/property")
@needs(OpenAccess.VISITOR)
def suggest_properties() -> Response:
    return jsonify(_service().suggest_properties(text("prefix"), number("cursor", 0)))


@blueprint.get("/properties")
@needs(OpenAccess.VISITOR)
def properties() -> Response:
    return jsonify(type=text("type"), properties=_service().properties()[: number("limit", 0) or None])


@blueprint.get("/preview")
@needs(OpenAccess.VISITOR)
def preview() -> Response:
    iri = text("iri", None)
    response = make_response(_fragment_page(iri) or render_template("preview.html", concept=workspace().show(iri)))
    response.headers["Content-Security-Policy"] = _PREVIEW_POLICY
    return response


@blueprint.get("/view")
@needs(OpenAccess.VISITOR)
def view() -> ResponseReturnValue:
    iri = text("iri", None)
    return _fragment_page(iri) or redirect(concept_url(iri))


def _fragment_page(iri: str) -> str | None:
    """OpenRefine leaves an IRI's # as it is, so the browser keeps back what follows. This page sends it on."""
    return render_template("fragment.html") if concepts().finder.identifiers.lacks_fragment(iri) else None


def _service() -> ReconciliationService:
    return ReconciliationService(workspace().concepts, request.values.get("lang", ""))


def _address(path: str) -> dict[str, str]:
    return {"service_url": url_for(".endpoint", _external=True), "service_path": path}
