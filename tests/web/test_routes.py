"""The API."""

import re

import pytest

from kg.curation.changes.additions import AddMapping
from kg.model.change import Change
from tests.claims import concept
from tests.support import EX, found, propose
from tests.web.pages import Client
from web.changes import ACTIONS


@pytest.fixture
def client(zoo):
    propose(zoo, "dog", "synonym", "cur")
    client = Client(zoo).browser
    client.environ_base["HTTP_AUTHORIZATION"] = "Bearer link"
    return client


def outcomes(answer):
    return [decision["outcome"] for decision in answer.json["decisions"]]


def test_a_script_can_do_what_a_curator_can(client, zoo):
    mapping = found(Change(AddMapping(EX + "Dog", "https://other.example/1", "Canis")))
    zoo.queue.submit([found(concept("Tree"), 0.6), mapping])
    assert [one["id"] for one in client.get("/api/v1/proposals?learner=abi&branch=plant").json] == [2]
    assert client.post("/api/v1/proposals/1/comments", json={"text": "Rude?"}).json["comments"][0]["text"] == "Rude?"
    assert outcomes(client.post("/api/v1/reject", json={"ids": [1], "reason": "Rude."})) == ["rejected"]
    assert "has rejected it" in client.post("/api/v1/accept", json={"ids": [1]}).json["error"]["message"]
    amended = {"ids": [2], "action": "add-concept", "text": "pug", "object": "dog"}
    assert outcomes(client.post("/api/v1/accept", json=amended)) == ["committed"]
    assert outcomes(client.post("/api/v1/accept", json={"ids": [3], "action": "add-mapping", "subject": "pet"})) == [
        "committed"
    ]
    assert outcomes(client.post("/api/v1/edits", json={"action": "merge", "subject": "pug", "object": "tree"})) == [
        "refused"
    ]
    assert outcomes(client.post("/api/v1/edits", json={"action": "retire", "subject": "pug"})) == ["committed"]
    assert client.post("/api/v1/history/3/undo").status_code == 409
    assert client.post("/api/v1/history/5/undo").json[0]["undoes"] == 5
    assert [change["revision"] for change in client.get("/api/v1/history?about=pug").json] == [6, 5, 3]
    assert zoo.history()[3].summary.startswith("“pet” exactly matches “Canis”")
    assert [(one["kind"], one["reason"]) for one in client.get("/api/v1/history?before=3").json[:1]] == [
        ("rejection", "Rude.")
    ]
    assert client.post("/api/v1/history/2/undo").json[0]["kind"] == "reopening"
    proposed = client.post("/api/v1/proposals", json={"action": "retire", "subject": "sponge"}).json
    assert (proposed["kind"], proposed["status"], zoo.show("sponge").retired) == ("edit", "pending", False)
    assert outcomes(client.post("/api/v1/accept", json={"ids": [proposed["id"]]})) == ["committed"]
    assert zoo.show("sponge").retired


def test_only_two_explanations_are_worked_out_at_once(zoo):
    client, url = Client(zoo), "/why?subject=dog&relation=is-a&object=animal"
    with (places := client.app.extensions["ontograft"].explaining):
        assert client.get(url).status_code == 200
        with places:
            assert client.get(url).status_code == 503


def test_an_outdated_page_accepts_nothing(zoo):
    zoo.queue.submit([found(concept("Tree"), 0.6, concept("Pet"))])
    client = Client(zoo, "link")
    zoo.queue.submit([found(concept("Tree"), 0.6, concept("Sponge"))])
    assert "no longer offers" in client.post("/decisions/accept", ids=1, alternative=1).json["problem"]
    zoo.queue.submit([found(concept("Dog"), 0.6)])
    assert "as proposal 2" in client.post("/decisions/accept", ids=1).json["passed_over"]
    assert (client.get("/proposals/1").location, zoo.revision) == ("/review?at=2", 1)


@pytest.mark.parametrize(
    "value", ["", "-1", "9" * 30, "1e400", "nan", "\0", "犬'\"", ["x"], {"a": 1}, "\ud800", 1, "dog"]
)
def test_no_parameter_makes_the_server_fail(zoo, value):
    propose(zoo, "dog", "synonym", "cur")
    client = Client(zoo, "link")
    names = "iri q ids at only listed after below offset before reveal parent subject object relation text old scope "
    names += "language min_confidence branch about document learner author quote open format query alternative"
    names += " concept other names lang"
    edits = [{"action": action} for action in ACTIONS]
    headers, is_text = {"X-CSRFToken": client.csrf}, isinstance(value, str) and value != "\ud800"
    for rule in client.app.url_map.iter_rules():
        path = re.sub("<.*?>", "1", rule.rule)
        if "POST" in rule.methods and not path.startswith(("/jobs", "/log", "/team", "/account", "/sparql", "/query")):
            for more in edits if "edit" in path or "accept" in path else [{}]:
                fields = dict.fromkeys(names.split(), value) | more | {"subject": "dog"}
                form = "data" if is_text and not path.startswith("/api") else "json"
                assert client.browser.post(path, headers=headers, **{form: fields}).status_code < 500, path
        elif is_text and not path.startswith(("/sparql", "/query")):
            for fields in (dict.fromkeys(names.split(), value), {"iri": "dog", "q": value, "at": value, "ids": value}):
                assert client.get(path, query_string=fields).status_code < 500, path


@pytest.mark.parametrize(
    ("url", "status"),
    [
        ("/sparql?query=SELEKT", 400),
        ("/sparql?update=CLEAR+ALL", 400),
        ("/api/v1/lookup", 400),
        ("/api/v1/lookup?q=dog&limit=many", 400),
        ("/api/v1/lookup?q=" + "x" * 501, 400),
        ("/api/v1/concepts/unicorn", 404),
        ("/api/v1/proposals?min_confidence=2", 400),
        ("/api/v1/proposals/" + "9" * 30, 404),
    ],
)
def test_api_errors_have_one_shape(client, url, status):
    response = client.get(url)
    assert response.status_code == response.json["error"]["status"] == status
    assert response.json["error"]["message"]
