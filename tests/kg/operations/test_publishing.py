import base64
import json
import threading
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import Request, urlopen

import pytest
from werkzeug import Request as Incoming
from werkzeug import Response
from werkzeug.serving import make_server

from tests.support import COMMAND, accept, canonical_graph, edit, free_port, graph, listening
from tests.zoo import PREFIXES

NAME = "https://example.org/zoo"


@contextmanager
def oxigraph(*arguments):
    port = free_port()
    with listening(port, Path(COMMAND).with_name("oxigraph"), *arguments, "--bind", f"127.0.0.1:{port}"):
        yield f"http://127.0.0.1:{port}/store"


@contextmanager
def pretending(answer):
    """A store that misbehaves."""
    server = make_server("127.0.0.1", 0, Incoming.application(lambda request: (request.data, answer(request))[1]))
    threading.Thread(target=server.serve_forever, args=(0.01,)).start()
    try:
        yield f"http://127.0.0.1:{server.port}/store"
    finally:
        server.shutdown()


def held(store, name):
    address = f"{store}?{urlencode({'graph': name}) if name else 'default'}"
    return canonical_graph(urlopen(Request(address, headers={"Accept": "application/n-triples"})).read())


def states(result):
    return result.exit_code, [sent["state"] for sent in json.loads(result.stdout)["graphs"]]


def test_the_other_store_holds_both_views_and_loses_what_they_lose(zoo, cli):
    accept(zoo, ("claw", "part-of", "paw"))
    with oxigraph("serve") as store:
        other = b"<urn:a> <urn:b> <urn:c> ."
        urlopen(Request(f"{store}?default", other, {"Content-Type": "text/turtle"}, method="PUT"))
        for _ in range(2):
            assert states(cli("publish", store, "-w", zoo.path, "--json")) == (0, ["published"] * 2)
            assert held(store, NAME) == graph(zoo) != graph(zoo, reasoned=True) == held(store, f"{NAME}/reasoned")
            edit(zoo, "remove_relation", "dog", "is-a", "pet" if zoo.revision == 2 else "mammal")
        assert held(store, None) == canonical_graph(other)
        result = cli("publish", store, "--graph", "urn:x:a&b#c", "--reasoned-graph", "default", "-w", zoo.path)
        assert f"Published the asserted graph as urn:x:a&b#c: {len(graph(zoo))} triples." in result.stdout
        assert (held(store, "urn:x:a&b#c"), held(store, None)) == (graph(zoo), graph(zoo, reasoned=True))


def test_a_real_store_that_refuses_or_is_gone_is_reported(zoo, cli):
    with oxigraph("serve-read-only", "--location", zoo.cache / "snapshots/1") as store:
        result = cli("publish", store, "-w", zoo.path)
        assert (result.exit_code, "403 Forbidden" in result.stdout, "Published" in result.stdout) == (1, True, False)
        assert "404" in cli("publish", store.replace("/store", "/other"), "-w", zoo.path).stdout
    result = cli("publish", store, "-w", zoo.path, "--json")
    assert (states(result), "Connection refused" in result.stdout) == ((1, ["failed", "not-sent"]), True)


def rdf(text):
    return Response(text, mimetype="application/n-triples")


@pytest.mark.parametrize(
    ("answer", "expected", "words"),
    [
        (lambda _: Response("<p>Log in", mimetype="text/html"), ["unconfirmed"] * 2, "which is no RDF"),
        (lambda _: rdf("<urn:a> <urn:b> <urn:c> ."), ["unconfirmed"] * 2, "only 1 of"),
        (lambda _: rdf("<urn:a> <urn:b"), ["unconfirmed"] * 2, "cut off"),
        (lambda _: Response(status=302, headers={"Location": "/login"}), ["failed", "not-sent"], "moved to /login"),
        (lambda _: Response(status=202), ["failed", "not-sent"], "202"),
        (lambda _: time.sleep(0.7) or Response(), ["failed", "not-sent"], "may still be at work"),
        (
            lambda r: Response("No room", 500) if "reasoned" in r.url else rdf("<urn:a> <urn:b> <urn:c> .\n" * 99),
            ["published", "failed"],
            "No room",
        ),
    ],
)
def test_only_what_the_store_shows_counts_as_published(zoo, cli, answer, expected, words):
    with pretending(answer) as store:
        result = cli("publish", store, "--timeout", 0.5 if "work" in words else 60, "-w", zoo.path, "--json")
    assert (states(result), words in result.stdout) == ((1, expected), True)


def test_a_login_is_sent_and_never_shown(zoo, cli, monkeypatch):
    seen = []

    def echo(request):
        seen.append(request.headers.get("Authorization"))
        return Response("Wrong: sésame or opal", 401, {"WWW-Authenticate": 'Digest realm="r", nonce="n", qop="auth"'})

    with pretending(echo) as store:
        by_url = cli("publish", store.replace("//", "//ada:s%C3%A9same@") + "?key=hush", "-w", zoo.path)
        monkeypatch.setenv("ONTOGRAFT_PUBLISH_TOKEN", "opal")
        by_token = cli("publish", store, "-w", zoo.path)
    assert seen[0] == f"Basic {base64.b64encode('ada:sésame'.encode()).decode()}"
    assert (seen[-2].startswith('Digest username="ada"'), seen[-1]) == (True, "Bearer opal")
    assert "401" in by_url.output and not any(word in by_url.output for word in ("sésame", "s%C3", "hush"))
    assert "opal" not in by_token.output


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("{bare}", "Graph Store Protocol URL"),
        ("{url}?default", "Leave the graph out"),
        ("{url}", "no IRI"),
        ("{url} --graph zoo", "“zoo"),
        ("{url} --graph urn:a --reasoned-graph urn:a", "different names"),
    ],
)
def test_bad_arguments_send_nothing(load, cli, words, message):
    nameless, seen = load(PREFIXES + ":Dog a owl:Class ."), []
    with pretending(seen.append) as url:
        result = cli("publish", *words.format(url=url, bare=url.removeprefix("http://")).split(), "-w", nameless.path)
    assert (result.exit_code, message in result.stderr, seen) == (2, True, [])
