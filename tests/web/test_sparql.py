"""The endpoint's protocol."""

import pyoxigraph
import pytest
from pyoxigraph import QueryResultsFormat, RdfFormat

from kg import Workspace
from kg.errors import FileError
from kg.sparql.messages import GRAPH_TYPES, TABLE_TYPES
from tests.claims import synonym
from tests.support import accept, ask, canonical_graph, copy_folder, edit, found, graph, quotes, set_setting
from tests.web.pages import Client, add_team
from tests.zoo import PREFIXES, ZOO_WITH_DIETS
from web.server.site import Site

NAME = "https://example.org/zoo"
LABEL = "SELECT ?l { :Dog rdfs:label ?l }"
PET_CLAW = "INSERT DATA { :Claw rdfs:subClassOf :Pet }"
TOKEN = {"Authorization": "Bearer link"}
VIEWS = ("/sparql", "/sparql/reasoned")


@pytest.fixture
def client(zoo):
    return Client(zoo).browser


def holds(client, query, path="/sparql", **parameters):
    parameters = {key.replace("_", "-"): value for key, value in parameters.items()}
    return client.get(path, query_string={"query": query, **parameters}).json["boolean"]


def test_the_three_forms_and_the_two_views(client):
    query = "ASK { :Dog rdfs:subClassOf :Animal } # 犬"
    for path, expected in zip(VIEWS, (False, True), strict=True):
        assert holds(client, query, path) is holds(client, query, path + "/") is expected
        assert client.post(path, data={"query": query}).json["boolean"] is expected
        assert client.post(path, data=query, content_type="application/sparql-query").json["boolean"] is expected


def test_every_format_gives_the_same_answer(client):
    def get(query, accepted):
        answer = client.get("/sparql", query_string={"query": query}, headers={"Accept": accepted})
        assert (answer.mimetype, "Accept" in answer.vary) == (accepted, True)
        return answer.data

    assert get(LABEL, "text/csv") == b"l\r\ndog\r\n"
    for kind in set(TABLE_TYPES) - {"text/csv"}:
        rows = pyoxigraph.parse_query_results(get(LABEL, kind), QueryResultsFormat.from_media_type(kind))
        assert [str(row["l"]) for row in rows] == ['"dog"@en']
    graphs = [canonical_graph(get("DESCRIBE :Paw", kind), RdfFormat.from_media_type(kind)) for kind in GRAPH_TYPES]
    assert graphs == [graphs[0]] * 4 and len(graphs[0]) > 2


@pytest.mark.parametrize(
    ("accepted", "table", "triples"),
    [
        ("", TABLE_TYPES[0], "text/turtle"),
        ("text/html,application/xml;q=0.9,*/*;q=0.8", TABLE_TYPES[0], "text/turtle"),
        ("text/csv;q=0.5, application/sparql-results+xml, application/*;q=0.1", TABLE_TYPES[1], GRAPH_TYPES[1]),
        ("Text/CSV; charset=UTF-8; header=present", "text/csv", None),
        ("application/json", TABLE_TYPES[0], "application/ld+json"),
        ("text/turtle;q=0, */*", TABLE_TYPES[0], "application/n-triples"),
        ("image/png", None, None),
    ],
)
def test_negotiation(client, accepted, table, triples):
    for query, expected in ((LABEL, table), ("DESCRIBE :Dog", triples)):
        answer = client.get("/sparql", query_string={"query": query}, headers={"Accept": accepted})
        assert (answer.status_code, answer.mimetype) == ((200, expected) if expected else (406, "application/json"))


def test_the_ontologys_iri_names_it_and_any_other_graph_is_empty(client):
    anything = "{ { ?s ?p ?o } UNION { GRAPH ?g { ?s ?p ?o } } }"
    assert holds(client, f"ASK {anything}", default_graph_uri=NAME)
    assert holds(client, f"ASK {anything}", default_graph_uri="")
    assert holds(client, f"BASE <{NAME}> ASK from <> {anything}")
    assert holds(client, f"ASK FROM <urn:x:other> {anything}", default_graph_uri=NAME)
    assert not holds(client, f"ASK FROM <{NAME}> {anything}", default_graph_uri="urn:x:other")
    assert not holds(client, f"ASK FROM <urn:x:other> {anything} # FROM <{NAME}>")
    assert not holds(client, f"ASK {anything}", named_graph_uri="urn:x:other")


def test_graph_may_name_the_ontology(client):
    assert holds(client, f"ASK {{ ?c a owl:Class GRAPH <{NAME}> {{ ?c rdfs:label 'dog'@en }} }}")
    assert holds(client, f"PREFIX z: <{NAME}> ASK {{ graph # it\nz: {{ ?s ?p ?o }} }}", default_graph_uri=NAME)
    assert holds(client, f"ASK {{ OPTIONAL {{ GRAPH ?g {{ ?a ?b ?c }} }} GRAPH <{NAME}> {{ ?s ?p ?o }} }}")
    assert not holds(client, f"ASK {{ GRAPH <{NAME}> {{ :Dog rdfs:label 'GRAPH <{NAME}> {{}}' }} }}")
    for query in (f"ASK FROM NAMED <{NAME}> {{ GRAPH ?g {{}} }}", f"ASK {{ GRAPH ?g {{ GRAPH <{NAME}> {{}} }} }}"):
        answer = client.get("/sparql", query_string={"query": query})
        assert (answer.status_code, "is the default graph" in answer.text) == (400, True)


@pytest.mark.parametrize("statement", [":Dog :note 'a\\u000Bb'", ":Dog <https://example.org/1> 'a'"])
def test_what_xml_cannot_hold_is_no_broken_200(load, statement):
    client = Client(load(f"{ZOO_WITH_DIETS} {statement} .")).browser
    asked = [("/sparql?query=DESCRIBE :Dog", GRAPH_TYPES[2]), ("/sparql/data?default", GRAPH_TYPES[2])]
    for path, kind in asked + [("/sparql?query=SELECT * {?s ?p ?o}", TABLE_TYPES[1])] * (":note" in statement):
        answer = client.get(path, headers={"Accept": kind})
        assert (answer.status_code, "XML cannot hold" in answer.text) == (406, True)
        assert client.get(path).status_code == 200


def test_a_files_named_graphs_follow_the_changes_and_no_triple_counts_twice(load):
    dog = ":Dog a owl:Class ; rdfs:subClassOf :Pet ."
    zoo = load(f"{PREFIXES} :big {{ {dog} :Pet a owl:Class . :Cat a owl:Class }} :small {{ {dog} }}", "zoo.trig")
    assert zoo.query("SELECT (COUNT(*) AS ?n) { ?s ?p ?o }", "text/csv").body == b"n\r\n4\r\n"
    assert ask(zoo, "GRAPH :small { :Dog rdfs:subClassOf :Pet }")
    edit(zoo, "remove_relation", "Dog", "is-a", "Pet"), accept(zoo, ("Cat", "is-a", "Pet"))
    for reasoned in (False, True):
        rows = zoo.query("SELECT ?g ?c { GRAPH ?g { ?c rdfs:subClassOf :Pet } }", "text/csv", reasoned=reasoned)
        assert rows.body.decode().split() == ["g,c", f"{NAME}/big,{NAME}/Cat"]
    small = Client(zoo).get(
        "/sparql/data", query_string={"graph": f"{NAME}/small"}, headers={"Accept": "application/json"}
    )
    assert len(canonical_graph(small.data, RdfFormat.JSON_LD)) == 1


def test_nothing_but_the_ontology_can_be_reached(zoo, client):
    add_team(zoo, secretary="curator")
    zoo.queue.submit([found(synonym("Dog", "secret name"), evidence=quotes(zoo, "The secret dog barks."))])
    everything = {"query": "SELECT * { { ?s ?p ?o } UNION { GRAPH ?g { ?s ?p ?o } } }"}
    for path in VIEWS:
        for text in (client.get(path, query_string=everything).text, client.get(f"{path}/data?default").text):
            assert "hound" in text and "secret" not in text


def test_graph_store_reads(zoo, client):
    set_setting(zoo, "limits", result_mb=0.0001)  # which a whole graph may pass
    for kind in GRAPH_TYPES:
        answer = client.get("/sparql/data?default", headers={"Accept": kind})
        assert (answer.mimetype, answer.content_length) == (kind, len(answer.data))
        assert len(canonical_graph(answer.data, RdfFormat.from_media_type(kind))) == 38
    set_setting(zoo, "limits", result_mb=1)
    accept(zoo, ("claw", "is-a", "dog"))
    for path, reasoned in zip(VIEWS, (False, True), strict=True):
        answer = client.get(f"{path}/data", query_string={"graph": NAME})
        assert canonical_graph(answer.data, RdfFormat.TURTLE) == graph(zoo, reasoned=reasoned)
    assert client.head("/sparql/data?default").data == b""


def test_the_service_description(load):
    client = Client(load(ZOO_WITH_DIETS)).browser
    for path, extra in zip(
        VIEWS, ("sd:supportedLanguage sd:SPARQL11Update", "<urn:ontograft:axiomsOutsideEL> 1"), strict=True
    ):
        (store := pyoxigraph.Store()).load(client.get(path, headers={"Accept": GRAPH_TYPES[2]}).data, RdfFormat.RDF_XML)
        about = f"?s a sd:Service ; sd:endpoint <http://localhost{path}> ; sd:defaultDataset/sd:defaultGraph <{NAME}>"
        assert store.query(
            f"ASK {{ {about} ; {extra} }}", prefixes={"sd": "http://www.w3.org/ns/sparql-service-description#"}
        )
    assert client.get(VIEWS[1], headers={"Accept": "text/html,*/*;q=0.8"}).location == "/query?reasoned=1"


@pytest.mark.parametrize("url", ["/sparql?query=ASK{}", "/sparql/reasoned?query=ASK{}", "/sparql/data?default"])
def test_etags_change_with_each_revision_and_after_a_restore(zoo, client, url):
    def tag(workspace):
        return Client(workspace).get(url).headers["ETag"]

    copy_folder(zoo.path, backup := zoo.path.with_name("backup"))
    first = tag(zoo)
    assert client.get(url, headers={"If-None-Match": first}).status_code == 304
    assert client.get(url, headers={"If-None-Match": first, "Accept": "application/xml"}).status_code == 200
    accept(zoo, ("dog", "synonym", "cur"))
    second = client.get(url, headers={"If-None-Match": first}).headers["ETag"]
    restored = Workspace(backup)
    accept(restored, ("dog", "synonym", "pooch"))
    assert restored.revision == zoo.revision and len({first, second, tag(restored)}) == 3


def test_an_answer_that_varies_has_no_etag(client):
    answer = client.get("/sparql?query=SELECT (NOW() AS ?t) {}")
    assert (answer.status_code, answer.headers.get("ETag"), answer.cache_control.no_store) == (200, None, True)


def test_an_update_lands_for_a_curators_token_and_a_conflict_is_explained(zoo, client):
    answer = client.post("/sparql", data=PET_CLAW, content_type="application/sparql-update", headers=TOKEN)
    assert answer.json == {
        "revision": 2,
        "added": 1,
        "removed": 0,
        "triples_added": 0,
        "triples_removed": 0,
        "warnings": [],
    }
    assert holds(client, "ASK { :Claw rdfs:subClassOf :Pet }", VIEWS[1])
    answer = client.post("/sparql", data={"update": "INSERT DATA { :Dog rdfs:subClassOf :Tree }"}, headers=TOKEN)
    assert answer.status_code == 409 and "“tree” is a kind of “plant”" in answer.json["error"]["message"]
    assert client.post("/api/v1/history/2/undo", headers=TOKEN).status_code == 200
    assert not holds(client, "ASK { :Claw rdfs:subClassOf :Pet }", VIEWS[1])


def test_nobody_else_may_update(zoo):
    add_team(zoo, cu="curator", rea="reader")
    tokens = {name: {"Authorization": f"Bearer {zoo.accounts.add_token(name, 'test')[1]}"} for name in ("cu", "rea")}
    visitor, update = Client(zoo).browser, {"update": PET_CLAW}
    assert visitor.post("/sparql", data=update).status_code == 401
    assert Client(zoo, "cu").post("/sparql", **update).status_code == 401  # another site's form would bring the cookie
    assert visitor.post("/sparql", data=update, headers=tokens["rea"]).status_code == 403
    assert visitor.get("/sparql", query_string=update, headers=tokens["cu"]).status_code == 400
    assert visitor.post(VIEWS[1], data=update, headers=tokens["cu"]).status_code == 400
    assert zoo.revision == 1
    visitor.post("/sparql", data=update, headers=tokens["cu"])
    assert zoo.history()[-1].author == "cu"


@pytest.mark.parametrize(
    ("method", "url", "status"),
    [
        ("GET", "/sparql?query=", 400),
        ("GET", "/sparql?query=ASK{}%00", 400),
        ("GET", "/sparql?query=ASK{}&default-graph-uri=no iri", 400),
        ("GET", "/sparql?query=SELECT (<urn:x:f>() AS ?x) {}", 400),
        ("POST", "/sparql?query=ASK{}", 415),
        ("GET", "/sparql/data?graph=urn:x:other", 404),
        ("GET", "/sparql/data?graph=>", 400),
        ("GET", f"/sparql/data?default&graph={NAME}", 400),
        ("PUT", "/sparql/reasoned/data?default", 405),
    ],
)
def test_errors_have_the_apis_shape(client, method, url, status):
    answer = client.open(url, method=method)
    assert answer.status_code == answer.json["error"]["status"] == status


def test_cors_is_for_the_named_origins_and_for_programs_routes(zoo):
    def allowed(path, origin="https://app.example.org", method="GET"):
        answer = client.open(path, method=method, headers={"Origin": origin})
        assert "Access-Control-Allow-Credentials" not in answer.headers
        return answer.status_code, answer.headers.get("Access-Control-Allow-Origin") == origin

    client = Client(zoo, site=Site(is_local=False)).browser
    assert allowed("/sparql", method="OPTIONS") == (200, False)
    set_setting(zoo, "network", cors_origins=["HTTPS://App.example.org:443/"])
    assert allowed("/sparql", method="OPTIONS") == allowed("/api/v1/lookup", method="OPTIONS") == (200, True)
    assert allowed("/sparql?query=ASK{}") == (401, True)
    assert allowed("/sparql", "https://app.example.org.evil.example") == allowed("/sparql", "null") == (401, False)
    assert allowed("/login") == (200, False)


@pytest.mark.parametrize("setting", [{"cors_origins": ["app.example.org"]}, {"remote_hosts": ["https://example.org/"]}])
def test_a_misspelt_origin_or_host_is_an_error(zoo, setting):
    set_setting(zoo, "network", **setting)
    with pytest.raises(FileError, match="give each"):
        zoo.query("ASK {}")
