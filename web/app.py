"""The Flask application."""

import secrets
import zlib
from typing import Any

from flask import Flask, Response, jsonify, render_template, request
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFProtect
from werkzeug.exceptions import HTTPException, SecurityError

from kg.errors import BusyError, FileError, LimitError, NotFoundError, OntograftError
from kg.workspace import Workspace
from web import api, auth, browse, review, sparql
from web.state import State

MAX_REQUEST_BYTES = 1_000_000
_STATUSES = ((NotFoundError, 404), (BusyError, 503), (LimitError, 422), (OntograftError, 400))
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


def create_app(workspace: Workspace, token: str, host: str = "127.0.0.1") -> Flask:
    app = Flask(__name__)
    app.config.update(
        SECRET_KEY=secrets.token_bytes(32),
        # Browsers share cookies between ports, and two workspaces may be served side by side.
        SESSION_COOKIE_NAME=f"ontograft-{zlib.crc32(bytes(workspace.path)):08x}",
        SESSION_COOKIE_SAMESITE="Lax",
        # Another site's name that resolves to loopback must not reach the ontology.
        TRUSTED_HOSTS=["localhost", "127.0.0.1", "[::1]", host],
        MAX_CONTENT_LENGTH=MAX_REQUEST_BYTES,
        WTF_CSRF_TIME_LIMIT=None,
    )
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    app.extensions["ontograft"] = State(workspace, token)
    auth.login_manager.init_app(app)
    CSRFProtect(app).exempt(sparql.blueprint)  # it only reads
    for module in (auth, browse, review, api, sparql):
        app.register_blueprint(module.blueprint)

    @app.context_processor
    def shared() -> dict[str, Any]:
        return {"workspace": workspace, "concepts": workspace.concepts}

    app.after_request(_add_headers)
    app.register_error_handler(HTTPException, _http_error)
    app.register_error_handler(OntograftError, _ontograft_error)
    return app


def _add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    return response


def _http_error(error: HTTPException) -> ResponseReturnValue:
    return _error(error.code or 500, error.description or error.name, page=not isinstance(error, SecurityError))


def _ontograft_error(error: OntograftError) -> ResponseReturnValue:
    status = next(status for kind, status in _STATUSES if isinstance(error, kind))
    # A page needs the workspace, which is what a FileError says is unreadable.
    return _error(status, str(error), page=not isinstance(error, FileError))


def _error(status: int, message: str, *, page: bool) -> ResponseReturnValue:
    if page and not request.path.startswith(("/api/", "/sparql")):
        return render_template("error.html", status=status, message=message), status
    return jsonify(error={"status": status, "message": message}), status
