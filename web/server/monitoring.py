"""Counting and logging each request, and `/metrics`."""

import logging
import time

from flask import Blueprint, Response, g, request
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from web.access import OpenAccess, is_a_write, needs
from web.server import logs
from web.state import AppState, state

blueprint = Blueprint("monitoring", __name__)
_REFUSALS = (401, 403, 429)
_MOST_PATH_CHARACTERS = 200


@blueprint.get("/metrics")
@needs(OpenAccess.LOCAL)
def metrics() -> Response:
    return Response(generate_latest(state().metrics.registry), content_type=CONTENT_TYPE_PLAIN_0_0_4)


def start_clock() -> None:
    g.started = time.perf_counter()


@blueprint.after_app_request
def _note_response(response: Response) -> Response:
    user = g.get("_login_user")  # only if the request has loaded one, since the journal may be what failed
    record(
        state(),
        request.method,
        request.url_rule.rule if request.url_rule else "unknown",
        response.status_code,
        g.started,
        is_write=is_a_write(),
        path=request.path[:_MOST_PATH_CHARACTERS],
        address=request.remote_addr,
        user=getattr(user, "name", None),
    )
    return response


def record(
    server: AppState, method: str, route: str, status: int, started: float, *, is_write: bool = False, **more: object
) -> None:
    """Reads are logged only for debugging, as applications send thousands a second."""
    seconds = time.perf_counter() - started
    server.metrics.count(method, route, status, seconds)
    level = logging.ERROR if status >= 500 else logging.INFO if is_write or status in _REFUSALS else logging.DEBUG
    logs.event("request", level, method=method[:20], status=status, ms=round(1000 * seconds, 1), **more)
