"""The Reconciliation Service API 0.2."""

import json
import os
from pathlib import Path
from urllib.parse import quote

import pytest
from jsonschema import Draft7Validator
from playwright.sync_api import expect
from referencing import Registry
from referencing.jsonschema import DRAFT7

from kg import Workspace
from tests.support import EX, accept, real_data
from tests.zoo import ZOO
from web.app import create_app
from web.server.site import Site

ANY = "http://www.w3.org/2002/07/owl#Class"
MORE = """
:Bark1 a owl:Class ; rdfs:label "bark"@en, "Rinde"@de ; skos:exactMatch <https://id.example/mesh/D1> ;
    rdfs:subClassOf [ a owl:Restriction ; owl:onProperty :partOf ; owl:someValuesFrom :Tree ] .
:Bark2 a owl:Class ; rdfs:label "bark"@en ; skos:altLabel "woof"@en ; rdfs:subClassOf :Sound .
:Sound a owl:Class ; rdfs:label "sound"@en ; skos:hiddenLabel "noise"@en .
:Wolf a owl:Class ; rdfs:label "grey wolf"@en ; skos:altLabel "WAS"@en, "säde"@fi, "CD4"@en ; rdfs:subClassOf :Mammal,
    [ a owl:Restriction ; owl:onProperty :eats ; owl:someValuesFrom :Dog ] .
:Odd a owl:Class ; rdfs:label "<script>odd</script>"@en ; rdfs:comment "<img src=x>"@en ; skos:altLabel "pet"@en .
"""


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    (file := tmp_path_factory.mktemp("reconcile") / "zoo.ttl").write_text(ZOO + MORE, "utf-8")
    Workspace.import_file(file, file.with_name("workspace"))
    return Workspace(file.with_name("workspace"))


@pytest.fixture(scope="module")
def client(workspace):
    return create_app(workspace, Site()).test_client()


def candidates(client, path="/reconcile", **query):
    return client.post(path, data={"queries": json.dumps({"q0": query})}).json["q0"]["result"]


def outcome(client, **query):
    """A sure match has an exclamation mark."""
    return [one["id"].removeprefix(EX) + "!" * one["match"] for one in candidates(client, **query)]


def follow(client, address, **parameters):
    return client.get(address["service_url"] + address["service_path"], query_string=parameters).json


def test_the_manifest_leads_to_every_part(client):
    manifest = client.get("/reconcile").json
    assert (manifest["versions"], manifest["identifierSpace"], manifest["schemaSpace"]) == (["0.2"], EX, ANY)
    assert [one["name"] for one in manifest["defaultTypes"]] == ["any concept", "animal", "pet", "plant", "sound"]
    for part in ("view", "preview"):
        url = manifest[part]["url"].replace("{{id}}", quote(EX + "Dog", safe=""))
        assert "A tame wolf." in client.get(url, follow_redirects=True).text
    suggest = manifest["suggest"]
    dog = {"id": EX + "Dog", "name": "dog", "description": ":Dog · A tame wolf."}
    assert follow(client, suggest["entity"], prefix="hou") == {"result": [dog]}
    assert follow(client, suggest["type"], prefix=EX + "Dog") == {"result": [dog]}
    assert [one["id"] for one in follow(client, suggest["entity"], prefix="ba", cursor=1)["result"]] == [EX + "Bark2"]
    assert follow(client, suggest["property"], prefix="PAR") == {"result": [{"id": "part-of", "name": "is part of"}]}
    assert follow(client, suggest["property"], prefix=":ea") == {"result": [{"id": EX + "eats", "name": "eats"}]}
    proposed = follow(client, manifest["extend"]["propose_properties"], type=ANY, limit=2)
    assert (proposed["type"], [one["id"] for one in proposed["properties"]]) == (ANY, ["id", "label"])


def test_a_batch_comes_by_get_or_post_and_never_as_a_script(client):
    given = {"queries": json.dumps({"a": {"query": "Dog"}, "b": {"query": "unicorn"}}), "callback": "steal"}
    got, posted = client.get("/reconcile", query_string=given), client.post("/reconcile", data=given)
    types = [(ANY, "any concept"), (EX + "Animal", "animal"), (EX + "Pet", "pet")]
    dog = {"id": EX + "Dog", "name": "dog", "description": ":Dog · A tame wolf.", "score": 100, "match": True}
    dog["type"] = [{"id": iri, "name": name} for iri, name in types]
    assert got.json == posted.json == {"a": {"result": [dog]}, "b": {"result": []}}
    assert got.mimetype == "application/json"


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("hound", ["Dog!", "Sound"]),
        (" GREY-Wolf ", ["Wolf!"]),
        (":dog", ["Dog!"]),
        (EX + "Dog", ["Dog!"]),
        ("WAS", ["Wolf!"]),
        ("säde", ["Wolf!"]),
        ("was", ["Wolf"]),
        ("sade", ["Wolf"]),
        ("CD4-", ["Wolf"]),
        ("wolf grey", ["Wolf"]),
        ("mamal", ["Mammal"]),
        ("noise", ["Sound"]),
        ("MESH:D1", ["Bark1"]),
        ("bark", ["Bark1", "Bark2"]),
        ("pet", ["Pet", "Odd"]),
        ("beast", []),
        ("", []),
        ("dog " * 200, []),
    ],
)
def test_a_match_is_sure_only_for_one_concept_that_is_spelt_so(client, text, found):
    assert outcome(client, query=text) == found
    assert outcome(client, query=text, limit=1) == found[:1]


@pytest.mark.parametrize(
    ("types", "strictness", "found"),
    [
        (EX + "Plant", "should", ["Bark1!"]),
        (["sound"], "any", ["Bark2!"]),
        ([":Plant", ":Sound"], "any", ["Bark1", "Bark2"]),
        ([":Plant", ":Sound"], "all", []),
        ([ANY, ":Sound"], "any", ["Bark1", "Bark2"]),
        ([ANY, ":Sound"], "all", ["Bark2!"]),
        (ANY, "should", ["Bark1", "Bark2"]),
    ],
)
def test_a_type_is_a_branch(client, types, strictness, found):
    assert outcome(client, query="bark", type=types, type_strict=strictness) == found


@pytest.mark.parametrize(
    ("text", "pid", "value", "found"),
    [
        ("bark", "is-a", "Sound", ["Bark2!", "Bark1"]),
        ("bark", "part-of", {"id": EX + "Plant", "name": "plant"}, ["Bark1!", "Bark2"]),
        ("bark", "synonym", [7, "WOOF"], ["Bark2!", "Bark1"]),
        ("bark", "xref", "mesh:D1", ["Bark1!", "Bark2"]),
        ("bark", "label", "Rinde", ["Bark1!", "Bark2"]),
        ("dog", "is-a", "animal", ["Dog!"]),
        ("dog", "is-a", "plant", ["Dog"]),
        ("dog", "is-a", " ", ["Dog!"]),
        ("", "eats", "hound", ["Wolf"]),
        ("", "xref", "MESH:D1", ["Bark1"]),
        ("", "synonym", "wo", []),
    ],
)
def test_properties_tell_namesakes_apart(client, text, pid, value, found):
    assert outcome(client, query=text, properties=[{"pid": pid, "v": value}]) == found


def test_a_language_in_the_address_keeps_to_its_names(client):
    assert [one["name"] for one in candidates(client, "/reconcile?lang=de", query="rinde")] == ["Rinde"]
    assert candidates(client, "/reconcile?lang=de", query="bark") == []


EXTENSION = {
    "ids": [EX + "Dog", ":Bark1", "gone"],
    "properties": [{"id": "id"}, {"id": "synonym"}, {"id": "part-of", "settings": {}}, {"id": "xref"}],
}


def test_extension_gives_texts_and_concepts(client):
    answer = client.post("/reconcile", data={"extend": json.dumps(EXTENSION)}).json
    assert [column["id"] for column in answer["meta"]] == ["id", "synonym", "part-of", "xref"]
    blank, mesh = {"id": [], "synonym": [], "part-of": [], "xref": []}, [{"str": "https://id.example/mesh/D1"}]
    assert answer["rows"] == {
        EX + "Dog": blank | {"id": [{"str": ":Dog"}], "synonym": [{"str": "hound"}]},
        ":Bark1": blank | {"id": [{"str": ":Bark1"}], "part-of": [{"id": EX + "Tree", "name": "tree"}], "xref": mesh},
        "gone": blank,
    }


def test_only_the_preview_may_be_framed_and_it_keeps_text_as_text(client):
    preview = client.get("/reconcile/preview", query_string={"iri": EX + "Odd"})
    assert "&lt;script&gt;odd" in preview.text and "<script" not in preview.text and "<img" not in preview.text
    policy = preview.headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy and "frame-ancestors" not in policy and "unsafe" not in policy
    assert "frame-ancestors 'none'" in client.get("/concept?iri=dog").headers["Content-Security-Policy"]
    assert "replaced by animal" in client.get("/reconcile/preview?iri=:Beast").text


def test_preview_and_view_take_an_iri_whose_hash_is_not_encoded(load, visit):
    page = visit(load(ZOO.replace(EX, "https://example.org/zoo#")))
    for part in ("preview", "view"):
        page.goto(f"/reconcile/{part}?iri=https://example.org/zoo#Dog", wait_until="commit")
        expect(page.get_by_text("A tame wolf.")).to_be_visible()


def test_it_answers_for_the_latest_revision(zoo):
    client = create_app(zoo, Site()).test_client()
    assert outcome(client, query="claw", type="animal") == []
    accept(zoo, ("claw", "part-of", "paw"))
    assert outcome(client, query="claw", type="animal") == ["Claw!"]


@pytest.mark.parametrize(
    ("parameter", "value", "status", "words"),
    [
        ("queries", "{", 400, "Invalid JSON"),
        ("queries", "[" * 5000, 400, "Invalid JSON"),
        ("queries", '{"q": {"query": "\\ud800"}}', 400, "Invalid JSON"),
        ("queries", [], 400, "should be an object"),
        ("queries", {"q": {}}, 400, "give a query or properties"),
        ("queries", {"q": {"query": 3}}, 400, "queries.q.query"),
        ("queries", {"q": {"query": "a", "limit": 0}}, 400, "queries.q.limit"),
        ("queries", {"q": {"query": "a", "properties": [{"pid": "id", "v": None}]}}, 400, "queries.q.properties.0.v"),
        ("queries", {"q": {"query": "a", "properties": [{"pid": "hue", "v": 1}]}}, 400, "no property “hue”"),
        ("queries", {"q": {"query": "a", "type": "unicorn"}}, 404, "No concept is called “unicorn”"),
        ("queries", {f"q{n}": {"query": "a"} for n in range(101)}, 422, "100 queries"),
        ("queries", {"q": {"query": "a", "type": list("abcdefghijk")}}, 422, "10 different types"),
        ("queries", {"q": {"properties": [{"pid": "id", "v": [1] * 1001}]}}, 422, "1,000 property values"),
        ("extend", {"ids": "dog"}, 400, "extend.ids"),
        ("extend", {"ids": ["a"] * 5001, "properties": [{"id": "id"}] * 2}, 422, "10,000 cells"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_input_gets_the_error_of_the_api(client, parameter, value, status, words):
    answer = client.post("/reconcile", data={parameter: value if isinstance(value, str) else json.dumps(value)})
    assert answer.status_code == answer.json["error"]["status"] == status
    assert words in answer.json["error"]["message"]


def test_the_answers_fit_the_published_schemas(client):
    folder = Path(os.environ.get("ONTOGRAFT_RECONCILIATION_SCHEMAS") or real_data("reconciliation/0.2"))
    schemas = {path.stem: json.loads(path.read_text("utf-8")) for path in folder.glob("*.json")}
    registry = Registry().with_resources((one["$id"], DRAFT7.create_resource(one)) for one in schemas.values())
    batch = {
        "q0": {"query": "bark", "type": [EX + "Plant", EX + "Sound"], "type_strict": "any", "limit": 3},
        "q1": {"properties": [{"pid": "is-a", "v": [{"id": EX + "Mammal"}, "pet"]}]},
        "q2": {"query": "unicorn"},
    }
    documents = {
        "manifest": client.get("/reconcile").json,
        "reconciliation-query-batch": batch,
        "reconciliation-result-batch": client.post("/reconcile", data={"queries": json.dumps(batch)}).json,
        "suggest-entities-response": client.get("/reconcile/suggest/entity?prefix=d").json,
        "suggest-types-response": client.get("/reconcile/suggest/type?prefix=d").json,
        "suggest-properties-response": client.get("/reconcile/suggest/property?prefix=is").json,
        "data-extension-query": EXTENSION,
        "data-extension-response": client.post("/reconcile", data={"extend": json.dumps(EXTENSION)}).json,
    }
    for name, document in documents.items():
        validator = Draft7Validator(schemas[name], registry=registry)
        assert [error.message for error in validator.iter_errors(document)] == [], name
        assert "error" not in document and document.get("result") != [], name
