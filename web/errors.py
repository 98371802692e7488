"""Errors as a page, or in the API's one shape."""

import logging
import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass

from flask import Flask, jsonify, render_template, request
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFError
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from kg.errors import (
    BusyError,
    DiskFullError,
    FileError,
    LimitError,
    LoginError,
    NotFoundError,
    OntograftError,
    RefusedError,
    RemoteError,
    StorageError,
    ThrottledError,
    UnacceptableError,
)
from kg.storage.failures import explained
from web.access import FOR_PROGRAMS, MOST_FILES, is_known_host, wants_json
from web.rendering.hints import API, PAGES
from web.server import logs

_STATUSES = {
    NotFoundError: 404,
    RefusedError: 409,
    LoginError: 401,
    ThrottledError: 429,
    BusyError: 503,
    RemoteError: 502,
    UnacceptableError: 406,
    LimitError: 422,
    DiskFullError: 507,
    StorageError: 500,
    OntograftError: 400,
}


@dataclass(frozen=True)
class Problem:
    """An HTTP status, with a message for the user."""

    status: int
    message: str


@dataclass(frozen=True)
class Failure:
    """Every error of the API."""

    error: Problem


def install(app: Flask) -> None:
    app.register_error_handler(HTTPException, _http_error)
    for kind in (OntograftError, OSError, RuntimeError, sqlite3.Error):
        app.register_error_handler(kind, _other_error)


def status_of(error: OntograftError) -> int:
    return next(status for kind, status in _STATUSES.items() if isinstance(error, kind))


def problem(error: OntograftError) -> Problem:
    return Problem(status_of(error), error.worded(API))


def _http_error(error: HTTPException) -> ResponseReturnValue:
    message = error.description or error.name
    if isinstance(error, RequestEntityTooLarge):
        message = f"That is more than the limit of {(request.max_content_length or 0) / 1e6:g} MB"
        message += f", or of {MOST_FILES:,} files." if request.mimetype == "multipart/form-data" else "."
    elif error is request.routing_exception and request.path.startswith("/api"):
        message = f"There is no call {request.method} {request.path}. /docs lists them."
    elif isinstance(error, CSRFError):
        message = "The page is out of date, or comes from another site. Load it again."
    headers = [header for header in error.get_headers() if header[0] != "Content-Type"]  # such as Allow
    return _error(error.code or 500, message, headers, page=is_known_host())


def _other_error(error: Exception) -> ResponseReturnValue:
    if not (known := explained(error)):
        raise error  # Flask logs it, and answers 500
    if isinstance(known, StorageError):
        logs.event("storage failed", logging.ERROR, problem=str(error))
    message = known.worded(API if request.path.startswith(FOR_PROGRAMS) else PAGES)
    # A page needs the workspace, which is what these say is unreadable.
    return _error(status_of(known), message, page=not isinstance(known, FileError | StorageError))


def _error(status: int, message: str, headers: Iterable[tuple[str, str]] = (), *, page: bool) -> ResponseReturnValue:
    if page and not wants_json():
        return render_template("error.html", status=status, message=message), status, list(headers)
    challenge = [("WWW-Authenticate", "Bearer")] * (status == 401)
    return jsonify(Failure(Problem(status, message))), status, [*headers, *challenge]
