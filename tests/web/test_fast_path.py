"""The quick way for queries gives what Flask gives."""

import json
import socket
import threading
from contextlib import contextmanager
from http.client import HTTPConnection
from urllib.parse import quote

import pytest
from waitress.server import create_server

from tests.support import accept, set_setting
from tests.web.pages import add_team
from web.app import create_app
from web.server.site import Site
from web.sparql import fast_path

LABEL = quote("SELECT ?l { :Dog rdfs:label ?l } # 犬")
FORM, DIRECT = ({"Content-Type": f"application/{kind}"} for kind in ("x-www-form-urlencoded", "sparql-query"))
QUICK = [
    ("GET", f"/sparql?query={LABEL}", None, {}),
    ("GET", f"/sparql?query={LABEL}&format=json", None, {"Accept": "text/csv"}),
    ("GET", "/sparql/reasoned?query=ASK{:Dog+rdfs:subClassOf+:Animal}", None, {}),
    ("GET", "/sparql?query=ASK{FILTER(RAND()<2)}", None, {}),
    ("GET", "/sparql?query=SELEKT", None, {}),
    ("GET", f"/sparql?query={LABEL}", None, {"Accept": "image/png"}),
    ("POST", "/sparql", f"query={LABEL}", FORM),
    ("POST", "/sparql", "\ufeffASK { :Dog a owl:Class }".encode(), DIRECT),
]
FOR_FLASK = [
    ("GET", f"/sparql?query={LABEL}", None, {"Host": "elsewhere.example"}),
    ("GET", f"/sparql?query={LABEL}", None, {"Host": "192.0.2.1"}),
    ("GET", f"/sparql?query={LABEL}", None, {"Origin": "https://app.example.org"}),
    ("GET", f"/sparql?query={LABEL}&default-graph-uri=urn:x:other", None, {}),
    ("GET", f"/sparql?query={LABEL}&query={LABEL}", None, {}),
    ("GET", f"/sparql?query={LABEL}%FF", None, {}),
    ("PUT", f"/sparql?query={LABEL}", None, {}),
    ("POST", "/sparql", "update=CLEAR+ALL", FORM),
    ("POST", "/sparql", "ASK {}".encode("utf-16"), DIRECT),
    ("POST", "/sparql", "ASK {}" + " " * 20_000, DIRECT),
]


@contextmanager
def running(workspace, site):
    """Yields a connection, the application, and the requests that have reached Flask."""
    app, reached, watched = create_app(workspace, site), [], {}
    listener = socket.create_server(("127.0.0.1", 0))
    server = create_server(lambda *call: reached.append(call) or app(*call), watched, sockets=[listener], threads=2)
    loop = threading.Thread(
        target=lambda: (fast_path.install(server, watched, app.extensions["ontograft"]), server.run())
    )
    loop.start()
    try:
        yield HTTPConnection(*listener.getsockname()), app, reached
    finally:
        server.task_dispatcher.shutdown()
        server.trigger.pull_trigger(lambda: server.asyncore.close_all(watched))
        loop.join()


def send(connection, method, url, body=None, headers=()):
    connection.request(method, url, body, dict(headers))
    return (response := connection.getresponse()), response.read()


def test_both_ways_give_the_same_answers(zoo):
    def said(status, headers, body):
        own = {name.lower(): value for name, value in headers if name not in ("Date", "Server", "Content-Length")}
        own["vary"] = status == 200 and set(own["vary"].split(", ")) - {"Cookie"}
        own["allow"] = set(own.get("allow", "").split(", "))
        return status, own, json.loads(body) if status != 200 else body

    zoo.query("ASK {}"), zoo.query("ASK {}", reasoned=True)
    with running(zoo, Site()) as (connection, app, reached):
        for method, url, body, headers in [*QUICK, *FOR_FLASK]:
            response, data = send(connection, method, url, body, headers)
            flasks = app.test_client().open(url, method=method, data=body, headers=headers)
            assert said(response.status, response.getheaders(), data) == said(
                flasks.status_code, flasks.headers, flasks.data
            )
    assert len(reached) == len(FOR_FLASK)


@pytest.mark.parametrize("public", [False, True])
def test_it_lets_in_only_those_who_may_read(zoo, public):
    add_team(zoo)
    number, token = zoo.accounts.add_token("root", "test")
    zoo.query("ASK {}")
    with running(zoo, Site(is_local=False, public_read=public)) as (connection, _, reached):

        def status(secret):
            return send(connection, "GET", "/sparql?query=ASK{}", None, {"Authorization": f"Bearer {secret}"})[0].status

        assert (status(token), reached) == (200, [])
        zoo.accounts.revoke(number)
        assert status(token) == status("") == (200 if public else 401)


def test_it_follows_the_revision_and_the_settings(zoo):
    url = "/sparql?query=SELECT*{:Claw+rdfs:subClassOf+?c}"
    with running(zoo, Site()) as (connection, _, reached):
        assert [b"Pet" in send(connection, "GET", url)[1] for _ in range(2)] == [False, False]
        accept(zoo, ("claw", "is-a", "pet"))
        assert [b"Pet" in send(connection, "GET", url)[1] for _ in range(2)] == [True, True]
        set_setting(zoo, "limits", result_mb=0.00001)
        assert [send(connection, "GET", url)[0].status for _ in range(2)] == [422, 422]
    assert len(reached) == 3


def test_clients_that_hang_up_or_pipeline_lose_no_worker(zoo):
    request = b"GET /sparql?query=ASK{} HTTP/1.1\r\nHost: localhost\r\n\r\n"
    zoo.query("ASK {}")
    with running(zoo, Site()) as (connection, _, _):
        for _ in range(10):
            with socket.create_connection((connection.host, connection.port)) as client:
                client.sendall(request)
        with socket.create_connection((connection.host, connection.port)) as client:
            client.sendall(request * 2 + request.replace(b"\r\n\r\n", b"\r\nConnection: close\r\n\r\n"))
            assert client.makefile("rb").read().count(b'"boolean":true') == 3
