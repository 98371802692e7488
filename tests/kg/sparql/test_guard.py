"""SERVICE and LOAD, against servers that the tests start on loopback."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from kg import InputError
from kg.errors import RemoteError
from tests.support import EX, ask, set_setting

RESULTS = {"head": {"vars": ["o"]}, "results": {"bindings": [{"o": {"type": "literal", "value": "remote"}}]}}


@contextmanager
def listening(elsewhere=""):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.calls.append(self.path)
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            kind, body = {
                "/triples": ("text/turtle", f'<{EX}Dog> <http://www.w3.org/2004/02/skos/core#altLabel> "cur"@en .'),
                "/json-ld": ("application/ld+json", json.dumps({"@context": elsewhere, "@id": f"{EX}Dog"})),
            }.get(self.path, ("application/sparql-results+json", json.dumps(RESULTS)))
            self.send_response(302 if self.path == "/moved" else 200)
            for header in (("Content-Type", kind), ("Content-Length", len(body)), ("Location", elsewhere)):
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body.encode())

        do_POST = do_GET

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.calls, server.host = [], f"127.0.0.1:{server.server_port}"
        server.url = f"http://{server.host}/"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield server
        finally:
            server.shutdown()


@pytest.fixture
def forbidden():
    with listening() as server:
        yield server
    assert server.calls == []


@pytest.fixture
def allowed(zoo, forbidden):
    with listening(forbidden.url) as server:
        set_setting(zoo, "network", remote_hosts=[server.host])
        yield server


SERVICES = [
    "SERVICE <{url}> {{ ?s ?p ?o }}",
    "SERVICE SILENT :x {{ ?s ?p ?o }}",
    "sErViCeSILENT<{url}>{{ ?s ?p ?o }}",
    "?a ?b 1SERVICE#comment\n<{url}>{{ ?s ?p ?o }}",
    "?a ?b ?c.SERVICE<{url}>{{ ?s ?p ?o }}",
    "SERVICE:x {{ ?s ?p ?o }}",
    "\\u0053ERVICE <{url}> {{ ?s ?p ?o }}",
    "FILTER NOT EXISTS {{ SERVICE <{url}> {{ ?s ?p ?o }} }}",
    "VALUES ?where {{ <{url}> }} SERVICE ?where {{ ?s ?p ?o }}",
    # To a reader of tokens, the clause lies in a string.
    "FILTER('a'<'>'||true) SERVICE <{url}> {{ ?s ?p ?o }} #'\n",
]


@pytest.mark.parametrize("another_is_allowed", [False, True])
def test_service_is_refused_in_every_spelling(zoo, forbidden, request, another_is_allowed):
    first = f"SERVICE <{request.getfixturevalue('allowed').url}> {{}} " if another_is_allowed else ""
    for clause in SERVICES:
        pattern = f"{{ {first}{clause.format(url=forbidden.url)} }}"
        with pytest.raises(InputError, match="not allowed"):
            zoo.query(f"PREFIX : <{forbidden.url}> ASK {pattern}")
        with pytest.raises(InputError, match="not allowed"):
            zoo.update(f"PREFIX : <{forbidden.url}> INSERT {{ ?s ?p ?o }} WHERE {pattern}", "tester")


def test_load_is_refused_in_every_spelling(zoo, forbidden, allowed):
    for update in (
        "LOAD <{url}>",
        "lOaDSILENT<{url}>",
        "PREFIX : <{url}> LOAD:x",
        "\\u004COAD <{url}>",
        "BASE <{url}> LOAD SILENT <x>",
        "PREFIX : <{ok}> LOAD :triples ; PREFIX : <{url}> LOAD :triples",
        "INSERT {{}} WHERE {{ FILTER('a'<'>') }} ; LOAD <{url}> #'}}",
        "INSERT {{}} WHERE {{ FILTER('a'<'>'&&'{{'<'>') }} ; LOAD <{url}> #'}}",
        "LOAD <http://{ok_host}@{host}/>",
        "LOAD <file:///ontology/zoo.ttl>",
    ):
        with pytest.raises(InputError, match="not allowed"):
            zoo.update(update.format(url=forbidden.url, host=forbidden.host, ok=allowed.url, ok_host=allowed.host), "t")
    assert (allowed.calls, zoo.revision) == ([], 1)


def test_the_words_are_allowed_elsewhere(zoo):
    assert ask(zoo, '?service rdfs:label ?l FILTER(?l != "SERVICE <x> {}" && ?service != :Service) # service\n')
    zoo.update('PREFIX load: <urn:x:> INSERT DATA { :Dog load:service "LOAD <x>; download"@en } # load', "tester")
    assert ask(zoo, ":Dog <urn:x:service> 'LOAD <x>; download'@en")
    with pytest.raises(InputError, match=r"Not a valid SPARQL query: .* line 2, column"):
        zoo.query("SELECT ?service\n{ ?service }")


def test_an_allowed_host_is_called(zoo, allowed):
    assert ask(zoo, f"service <{allowed.url}> {{ ?s ?p ?o }} FILTER(?o = 'remote')")
    assert b"remote" in zoo.query(f"PREFIX r: <{allowed.url}> SELECT ?o {{ SERVICE SILENT r:x {{ ?s ?p ?o }} }}").body
    assert zoo.update(f"LOAD <{allowed.url}triples>", "tester").added == 1
    assert (zoo.lookup("cur")[0].iri, allowed.calls) == (EX + "Dog", ["/", "/x", "/triples"])


def test_an_allowed_host_cannot_pass_the_call_on(zoo, allowed):
    with pytest.raises(RemoteError):
        ask(zoo, f"SERVICE <{allowed.url}moved> {{ ?s ?p ?o }}")
    for path in ("moved", "json-ld"):
        with pytest.raises(RemoteError):
            zoo.update(f"LOAD <{allowed.url}{path}>", "tester")
    assert zoo.update(f"LOAD SILENT <{allowed.url}moved>", "tester").revision == 1
    assert allowed.calls == ["/moved", "/moved", "/json-ld", "/moved"]


def test_a_host_without_a_port_allows_no_other_port(zoo, forbidden):
    set_setting(zoo, "network", remote_hosts=["127.0.0.1"])
    with pytest.raises(InputError, match=f"not allowed to call {forbidden.url}"):
        ask(zoo, f"SERVICE <{forbidden.url}> {{}}")
