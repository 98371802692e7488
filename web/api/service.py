"""About the server itself."""

from dataclasses import dataclass
from typing import Any, Literal

from flask import Blueprint, abort

from kg.errors import FileError
from web.access import OpenAccess, may_read, needs
from web.api.endpoints import typed
from web.api.openapi import document
from web.parameters import RequestModel
from web.state import workspace

blueprint = Blueprint("service", __name__)


@dataclass(frozen=True)
class Health:
    """That the server is well, and its revision for those who may read it."""

    status: Literal["ok"]
    revision: int | None


@blueprint.get("/healthz")
@needs(OpenAccess.ANYONE)
@typed(503)
def health(params: RequestModel) -> Health:
    """Whether the server can read its journal and settings. Those who may read the ontology get its revision."""
    try:
        revision, _ = workspace().revision, workspace().settings
    except FileError:
        abort(503, "The settings are not valid. Any command says why.")
    return Health("ok", revision if may_read() else None)


@blueprint.get("/openapi.json")
@needs(OpenAccess.VISITOR)
@typed()
def openapi(params: RequestModel) -> dict[str, Any]:
    """The OpenAPI document. Its examples are from the ontology at hand."""
    return document()
