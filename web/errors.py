"""Errors as a page, or in the API's one shape."""

from flask import Flask, jsonify, render_template, request
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFError
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from kg.errors import (
    BusyError,
    FileError,
    LimitError,
    LoginError,
    NotFoundError,
    OntograftError,
    RefusedError,
    RemoteError,
    ThrottledError,
    UnacceptableError,
)
from web.access import MOST_FILES, is_known_host, wants_json

_STATUSES = {
    NotFoundError: 404,
    RefusedError: 409,
    LoginError: 401,
    ThrottledError: 429,
    BusyError: 503,
    RemoteError: 502,
    UnacceptableError: 406,
    LimitError: 422,
    OntograftError: 400,
}


def install(app: Flask) -> None:
    app.register_error_handler(HTTPException, _http_error)
    app.register_error_handler(OntograftError, _ontograft_error)


def status_of(error: OntograftError) -> int:
    return next(status for kind, status in _STATUSES.items() if isinstance(error, kind))


def _http_error(error: HTTPException) -> ResponseReturnValue:
    message = error.description or error.name
    if isinstance(error, RequestEntityTooLarge):
        message = f"That is more than the limit of {(request.max_content_length or 0) / 1e6:g} MB"
        message += f", or of {MOST_FILES:,} files." if request.mimetype == "multipart/form-data" else "."
    elif isinstance(error, CSRFError):
        message = "The page is out of date, or comes from another site. Load it again."
    return _error(error.code or 500, message, page=is_known_host())


def _ontograft_error(error: OntograftError) -> ResponseReturnValue:
    # A page needs the workspace, which is what a FileError says is unreadable.
    return _error(status_of(error), str(error), page=not isinstance(error, FileError))


def _error(status: int, message: str, *, page: bool) -> ResponseReturnValue:
    if page and not wants_json():
        return render_template("error.html", status=status, message=message), status
    return jsonify(error={"status": status, "message": message}), status
