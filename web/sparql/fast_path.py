"""A quicker way for plain SPARQL queries: from the server's loop straight to an idle worker, and back.

Flask and the hand-over between threads cost several times what a simple query does. Whatever is not plainly a
permitted query, or would have to wait, goes to Flask, which gives the same answers.
"""

import json
import re
import sqlite3
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from http import HTTPStatus
from typing import Any, NamedTuple
from urllib.parse import parse_qsl

from waitress import wasyncore
from waitress.channel import HTTPChannel
from waitress.task import Task, WSGITask
from werkzeug.utils import get_content_type

from kg.errors import OntograftError
from kg.sparql.messages import Query
from kg.sparql.pool import PendingRequest
from web import access, errors
from web.server import headers, monitoring
from web.sparql.protocol import FORM, negotiate
from web.state import AppState

_VIEWS = {"/sparql": False, "/sparql/reasoned": True}
_MOST_BYTES = 16_000  # of a query, so that sending it never fills the worker's pipe
_FORMS = {("GET", ""), ("POST", FORM), ("POST", "application/sparql-query")}
_NOT_UTF_8 = re.compile("[\udc80-\udcff]")
_FOR_FLASK = {"ORIGIN", "IF_NONE_MATCH"}
_IGNORED = {"format", "output", "results"}  # SPARQLWrapper sends these parameters


class _Reply(NamedTuple):
    status: int
    headers: dict[str, str]
    body: bytes


def install(server: Any, sockets: dict[int, Any], state: AppState) -> None:
    """`sockets` is the map that waitress's server was made with. The caller's thread must be the one to run it."""
    loop, to_a_thread = threading.get_ident(), server.add_task

    def add_task(channel: _Channel) -> None:
        begun = None
        # With output still unsent, writing more could block the loop.
        if threading.get_ident() == loop and not channel.total_outbufs_len:
            with suppress(OSError, sqlite3.Error):  # which Flask reports
                begun = _begin(channel, state)
        if begun:
            _PipeWatcher(channel, *begun, sockets)
        else:
            to_a_thread(channel)

    def pull_trigger(wake: Callable[[], None] = server.pull_trigger) -> None:
        if threading.get_ident() != loop:
            wake()

    server.channel_class, server.add_task, server.pull_trigger = _Channel, add_task, pull_trigger


def _begin(channel: "_Channel", state: AppState) -> tuple[int, Callable[[], _Reply]] | None:
    """The pipe to watch, and what to call when it is readable."""
    request: Any = channel.requests[0]
    if request.error or not _FOR_FLASK.isdisjoint(request.headers):
        return None
    route, started = request.path.removeprefix(state.site.root), time.perf_counter()
    if (reasoned := _VIEWS.get(route)) is None:
        return None
    if not (text := _query_in(request)):
        return None
    if not access.admits(state, request.headers, request.version):
        return None
    query = Query(text, *negotiate(request.headers.get("ACCEPT", "")))
    if not (graphs := state.workspace.sparql.cached(reasoned=reasoned)) or not (pending := graphs.begin(query)):
        return None
    version = graphs.version(query) if request.command == "GET" else None

    def finish() -> _Reply:
        reply = _reply(pending, version, state)
        monitoring.record(state, request.command, route, reply.status, started, path=route)
        return reply

    return pending.fileno(), finish


def _query_in(request: Any) -> str | None:
    kind = request.headers.get("CONTENT_TYPE", "").partition(";")[0]
    if (request.command, kind) not in _FORMS or request.chunked or not request.query.isascii():
        return None
    if len(request.query) + request.content_length > _MOST_BYTES:
        return None
    fields: list[tuple[str, str]] = parse_qsl(request.query, True, errors="surrogateescape")
    if request.command == "POST":
        body = (stream := request.get_body_stream()).read().decode("utf-8-sig", "surrogateescape")
        stream.seek(0)
        fields += parse_qsl(body, True, errors="surrogateescape") if kind == FORM else [("query", body)]
    match [field for field in fields if field[0] not in _IGNORED]:
        case [("query", text)] if not _NOT_UTF_8.search(text):
            return text
    return None


def _reply(pending: PendingRequest, version: str | None, state: AppState) -> _Reply:
    try:
        status, (media_type, body) = 200, pending.result()
        own = headers.of_answer(version)
    except OntograftError as error:
        failure, own = errors.Failure(errors.problem(error)), {}
        status, media_type, body = failure.error.status, "application/json", json.dumps(asdict(failure)).encode()
    own["Content-Type"] = get_content_type(media_type, "utf-8")
    return _Reply(status, headers.standard(state.site, status, media_type) | own, body)


class _PipeWatcher(wasyncore.dispatcher):
    """Watches a worker's pipe in the server's loop."""

    def __init__(self, channel: "_Channel", pipe: int, finish: Callable[[], _Reply], sockets: dict[int, Any]) -> None:
        super().__init__(map=sockets)
        self._channel, self._finish, self._fileno, self.connected = channel, finish, pipe, True
        self.add_channel()

    def writable(self) -> bool:
        return False

    def handle_read(self) -> None:
        self.del_channel()
        self._channel.reply = self._finish()
        self._channel.service()


class _Channel(HTTPChannel):
    reply: _Reply | None = None

    def task_class(self, channel: HTTPChannel, request: Any) -> Task:  # type: ignore[override]
        reply, self.reply = self.reply, None
        return _ReplyTask(channel, request, reply) if reply else WSGITask(channel, request)


class _ReplyTask(Task):
    def __init__(self, channel: HTTPChannel, request: Any, reply: _Reply) -> None:
        super().__init__(channel, request)
        self.status = f"{reply.status} {HTTPStatus(reply.status).phrase}"
        self.response_headers, self.content_length, self._body = (
            list(reply.headers.items()),
            len(reply.body),
            reply.body,
        )

    def execute(self) -> None:
        self.channel.write_soon(self.build_response_header() + self._body)
        self.wrote_header = True
