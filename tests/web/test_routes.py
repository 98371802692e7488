import re

import pytest

from kg.model.proposal import Status
from tests.support import EX, propose
from tests.zoo import ZOO_WITH_DIETS
from web.app import create_app

ASK = "ASK { :Dog rdfs:subClassOf :Mammal }"


@pytest.fixture
def client(zoo):
    propose(zoo, "dog", "synonym", "secret name")
    return create_app(zoo, "token").test_client()


def press(client, proposal, action):
    csrf = re.search(r'csrf_token" value="(.*?)"', client.get("/review").text)[1]
    return client.post(f"/review/{proposal}", data={"action": action, "csrf_token": csrf}, follow_redirects=True)


def test_reading_needs_no_login_and_shows_no_proposal(client):
    for url in ("/?q=dog", "/hierarchy", f"/concept?iri={EX}Dog", "/api/v1/lookup?q=dog", f"/api/v1/concepts/{EX}Dog"):
        response = client.get(url)
        assert response.status_code == 200
        assert "secret name" not in response.text
    assert (
        "secret name"
        not in client.get("/sparql", query_string={"query": "SELECT * { {?s ?p ?o} UNION {GRAPH ?g {?s ?p ?o}} }"}).text
    )


def test_proposals_need_the_token(client):
    for url in ("/review", "/review/decisions/1", "/api/v1/proposals", "/login", "/login?token=wröng"):
        assert client.get(url).status_code == 401
    assert client.get("/api/v1/proposals", headers={"Authorization": "Bearer token"}).json[0]["text"] == "secret name"
    assert "secret name" in client.get("/login?token=token", follow_redirects=True).text


def test_a_decision_needs_a_login_and_the_forms_token(client, zoo):
    assert client.post("/review/1", data={"action": "accept"}).status_code == 400
    client.get("/login?token=token")
    assert client.post("/review/1", data={"action": "accept"}).status_code == 400
    assert zoo.queue.get(1).status is Status.PENDING


def test_the_second_curator_is_told(client, zoo):
    propose(zoo, "dog", "synonym", "cur")
    client.get("/login?token=token")
    zoo.decisions.reject([1], "someone")
    assert "decided elsewhere first" in press(client, 1, "accept").text


def test_an_unchecked_change_needs_its_own_button(load, monkeypatch):
    monkeypatch.setenv("PATH", "")
    workspace = load(ZOO_WITH_DIETS)
    propose(workspace, "sheep", "eats", "paw")
    client = create_app(workspace, "token").test_client()
    assert 'value="confirm"' in client.get("/login?token=token", follow_redirects=True).text
    press(client, 1, "accept")
    workspace.decisions.settle()
    assert workspace.revision == 1
    press(client, 1, "confirm")
    workspace.decisions.settle()
    assert workspace.history()[-1].unchecked


def test_a_foreign_host_name_is_refused(client):
    assert client.get("/api/v1/lookup?q=dog", headers={"Host": "rebound.example"}).status_code == 400
    assert client.get("/", headers={"Host": "rebound.example"}).status_code == 400


def test_sparql_takes_the_three_forms_and_negotiates(client):
    assert client.get("/sparql", query_string={"query": ASK}).json["boolean"]
    assert client.post("/sparql", data={"query": ASK}).json["boolean"]
    assert client.post("/sparql", data=ASK, content_type="application/sparql-query").json["boolean"]
    table = client.post("/sparql", data={"query": "SELECT ?l { :Dog rdfs:label ?l }"}, headers={"Accept": "text/csv"})
    assert table.text == "l\r\ndog\r\n"
    assert client.post("/sparql", data={"query": "DESCRIBE :Dog"}).mimetype == "text/turtle"


@pytest.mark.parametrize(
    ("url", "status"),
    [
        ("/sparql", 400),
        ("/sparql?query=SELEKT", 400),
        ("/sparql?update=CLEAR+ALL", 400),
        ("/api/v1/lookup", 400),
        ("/api/v1/lookup?q=dog&limit=many", 400),
        ("/api/v1/lookup?q=" + "x" * 501, 400),
        ("/api/v1/concepts/unicorn", 404),
    ],
)
def test_api_errors_have_one_shape(client, url, status):
    response = client.get(url)
    assert response.status_code == response.json["error"]["status"] == status
    assert response.json["error"]["message"]
