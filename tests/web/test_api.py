"""The lookups over HTTP, and what every call of the API has in common."""

import json
import socket
from dataclasses import asdict
from urllib.parse import quote, urlsplit

import pytest

from kg import Workspace
from tests.claims import concept
from tests.support import EX, accept, found, quotes, serving, set_setting
from tests.web.pages import Client
from tests.zoo import ZOO

JSON = "application/json"


@pytest.fixture
def client(zoo):
    client = Client(zoo).browser
    client.environ_base["HTTP_AUTHORIZATION"] = "Bearer link"
    return client


def as_sent(value):
    return json.loads(json.dumps(value, default=asdict))


def test_http_gives_what_python_gives(client, zoo):
    accept(zoo, ("dog", "eats", "tree")), accept(zoo, ("claw", "is-a", "paw"))
    ontology = zoo.ontology
    for url, expected in {
        "lookup?q=a&branch=animal&offset=1&limit=1": zoo.lookup("a", limit=1, branch="animal", offset=1),
        "lookup?q=beast&retired=true": zoo.lookup("beast", retired=True),
        "annotate?text=Dogs+and+trees&branch=plant": zoo.annotate("Dogs and trees", branch="plant"),
        "concepts/animal?lang=de": ontology.concept("animal", "de"),
        "ancestors?concept=dog&lang=de&limit=": ontology.ancestors("dog", language="de"),
        "descendants?concept=animal&offset=1&limit=1": ontology.descendants("animal", limit=1, offset=1),
        "parts?concept=mammal&asserted=1": ontology.parts("mammal", asserted=True),
        "wholes?concept=claw&direct=true": ontology.wholes("claw", direct=True),
        "associations?concept=tree&incoming=1&relation=eats": ontology.associations("tree", incoming=True),
        "path?concept=claw&other=plant&any_edge=1": ontology.path("claw", "plant"),
        "similarity?concept=dog&other=mammal": ontology.similarity("dog", "mammal"),
    }.items():
        assert client.get(f"/api/v1/{url}").json == as_sent(expected), url


def test_a_name_may_hold_slashes_and_the_name_of_a_call(load):
    client = Client(load(ZOO + ':Odd a owl:Class ; rdfs:label "dog/ancestors" ; rdfs:subClassOf :Pet .'))
    for name in ("dog/ancestors", EX + "Odd", quote(EX + "Odd", safe=""), ":Odd"):
        assert client.get(f"/api/v1/concepts/{name}").json["iri"] == EX + "Odd"
        assert client.get(f"/api/v1/ancestors?concept={name}").json["total"] == 1


def test_a_batch_answers_each_name_and_needs_no_login(zoo):
    post, names = Client(zoo).browser.post, ["dog", "unicorn, horned"]
    for body in ("json", "data"):
        known, unknown = post("/api/v1/batch/ancestors", **{body: {"names": names, "direct": True}}).json
        assert known == {"name": "dog", "value": as_sent(zoo.ontology.ancestors("dog", direct=True)), "error": None}
        assert (unknown["name"], unknown["value"], unknown["error"]["status"]) == (names[1], None, 404)
    assert post("/api/v1/batch/lookup", json={"names": ["hound"]}).json[0]["value"][0]["label"] == "dog"
    assert post("/api/v1/batch/similarity", json={"names": ["dog"], "other": "dog"}).json[0]["value"]["score"] == 1
    assert post("/api/v1/annotate", json={"text": "🐕 dog"}).json[0]["start"] == 2


def test_a_batch_has_limits(client, zoo):
    assert "at most 1000" in client.post("/api/v1/batch/concepts", json={"names": ["dog"] * 1001}).text
    assert "100,000" in client.post("/api/v1/batch/parts", json={"names": ["dog"] * 11, "limit": 10_000}).text
    set_setting(zoo, "limits", query_seconds=1e-9)
    assert client.post("/api/v1/batch/concepts", json={"names": ["dog"] * 2}).status_code == 422


def test_the_records_of_curation_have_all_that_the_commands_print(client, zoo):
    finding = found(concept("Tree"), 0.6, concept("Pet"), evidence=quotes(zoo, "A pug."), wholes=((EX + "Dog", 0.5),))
    zoo.queue.submit([finding])
    assert client.get("/api/v1/proposals?kind=CONCEPT&min_confidence=0,1").json == [zoo.queue.get(1).as_json()]
    [decision] = client.post("/api/v1/accept", data={"ids": "1"}).json["decisions"]
    assert decision == as_sent(zoo.decisions.get(1).as_json())
    assert client.get("/api/v1/history").json == [change.as_json() for change in zoo.history()[::-1]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_json_may_come_as_windows_saves_it(client, encoding):
    body = '{"text": "Äh, dog", "lang": null}'.encode(encoding)
    assert client.post("/api/v1/annotate", data=body, content_type=JSON).json[0]["start"] == 4


def test_every_error_has_one_shape_and_says_what_is_wrong(client, zoo, monkeypatch):
    def fail(*_, **__):
        raise RuntimeError("private")

    monkeypatch.setattr(Workspace, "lookup", fail)
    for request, body, status, words in [
        ("GET /api", None, 404, "/docs"),
        ("GET /api/v2/lookup", None, 404, "no call GET /api/v2/lookup"),
        ("DELETE /api/v1/parts", None, 405, "no call DELETE"),
        ("GET /api/v1/parts", None, 400, "Give concept."),
        ("GET /api/v1/parts?concept=dog&limit=0", None, 400, "limit cannot be '0'"),
        ("GET /api/v1/parts?concept=dog&direct=maybe", None, 400, "direct cannot be 'maybe'"),
        ("GET /api/v1/parts?concept=dog&offset=" + "9" * 5000, None, 400, "offset cannot be"),
        ("GET /api/v1/parts?concept=do%00g", None, 404, "No concept"),
        ("GET /api/v1/decisions/" + "9" * 30, None, 404, "no decision"),
        ("GET /api/v1/decisions/" + "9" * 5000, None, 404, ""),
        ("POST /api/v1/accept", '{"ids": [true]}', 400, "ids cannot be"),
        ("POST /api/v1/accept", '{"ids": [%s]}' % ("9" * 5000), 400, "not valid JSON"),
        ("POST /api/v1/annotate", r'{"text": "\ud800"}', 400, "not valid JSON"),
        ("POST /api/v1/annotate", b'{"text": "\xff"}', 400, "not valid JSON"),
        ("POST /api/v1/annotate", '{"text": ' + "[" * 100_000, 400, "not valid JSON"),
        ("POST /api/v1/annotate", "[]", 400, "JSON object"),
        ("POST /api/v1/annotate", " " * 1_000_001, 413, "limit of 1 MB"),
        ("GET /api/v1/lookup?q=dog", None, 500, "internal error"),
    ]:
        method, url = request.split()
        answer = client.open(url, method=method, data=body, content_type=body and JSON)
        assert (answer.status_code, list(answer.json), answer.json["error"]["status"]) == (status, ["error"], status)
        assert words in answer.json["error"]["message"] and "private" not in answer.text
        assert ("GET" in answer.headers.get("Allow", "")) == (status == 405)
    assert Client(zoo).get("/api/v1/proposals", headers={"Authorization": "Basic é"}).www_authenticate.type == "bearer"


def test_the_server_takes_a_url_as_it_is_typed_and_refuses_what_is_malformed_in_the_same_shape(load):
    def send(request):
        with socket.create_connection(("127.0.0.1", urlsplit(server["url"]).port)) as connection:
            connection.sendall(request + b"\r\nHost: localhost\r\nConnection: close\r\n\r\n")
            return json.loads(connection.makefile("rb").read().partition(b"\r\n\r\n")[2])

    with serving("serve", "-w", load(ZOO + ':Dog rdfs:label "犬"@ja .').path) as server:
        assert send("GET /api/v1/lookup?q=犬 HTTP/1.1".encode())[0]["label"] == "dog"
        assert send(b"GET /api/v1/concepts/caf\xe9?lang=\xe9 HTTP/1.1")["error"]["status"] == 404
        assert send(b"GET /api/v1/lookup?q=sled dog HTTP/1.1")["error"]["status"] == 400
        assert send(b"POST /api/v1/annotate HTTP/1.1\r\nContent-Length: 999999999999")["error"]["status"] == 413
