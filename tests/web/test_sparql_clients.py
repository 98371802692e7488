"""Other people's clients, against a real server."""

import json
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import urlopen

import pytest
import rdflib
import SPARQLWrapper
from rdflib import RDFS, SKOS
from rdflib.graph import DATASET_DEFAULT_GRAPH_ID
from rdflib.plugins.stores.sparqlstore import SPARQLStore, SPARQLUpdateStore

from kg import Workspace
from tests.support import CROSS_PRODUCT, EX, require, serving, set_setting
from tests.zoo import ZOO

Z = rdflib.Namespace(EX)
LABEL = "SELECT ?l { :Dog rdfs:label ?l }"


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    (file := tmp_path_factory.mktemp("served") / "zoo.ttl").write_text(ZOO)
    Workspace.import_file(file, file.parent / "workspace")
    set_setting(Workspace(file.parent / "workspace"), "limits", query_seconds=3)
    with serving("serve", "-w", file.parent / "workspace") as server:
        yield f"{server['url']}/sparql", {"Authorization": f"Bearer {server['login'].partition('token=')[2]}"}


@pytest.mark.parametrize("method", [SPARQLWrapper.GET, SPARQLWrapper.POST])
def test_sparqlwrapper(served, method):
    def ask(query, form):
        client.setQuery(query), client.setReturnFormat(form)
        return client.queryAndConvert()

    client = SPARQLWrapper.SPARQLWrapper(served[0])
    client.setMethod(method)
    assert ask(LABEL, SPARQLWrapper.JSON)["results"]["bindings"][0]["l"]["value"] == "dog"
    assert ask(LABEL, SPARQLWrapper.XML).getElementsByTagName("literal")[0].firstChild.data == "dog"
    assert ask(LABEL, SPARQLWrapper.CSV) == b"l\r\ndog\r\n"
    for form in (SPARQLWrapper.XML, SPARQLWrapper.JSONLD):
        assert (Z.Dog, RDFS.subClassOf, Z.Pet) in ask("DESCRIBE :Dog", form)
    assert b"hound" in ask("DESCRIBE :Dog", SPARQLWrapper.TURTLE)
    client.setMethod(SPARQLWrapper.POST), client.addCustomHttpHeader(*next(iter(served[1].items())))
    assert ask(f"INSERT DATA {{ :Dog skos:altLabel '{method}' }}", SPARQLWrapper.JSON)["added"] == 1


@pytest.mark.parametrize("name", [None, DATASET_DEFAULT_GRAPH_ID, rdflib.URIRef("https://example.org/zoo")])
def test_rdflibs_store_reads(served, name):
    graph = rdflib.Graph(SPARQLStore(served[0] + "/reasoned"), name)
    assert set(graph.objects(Z.Dog, RDFS.subClassOf)) == {Z.Animal, Z.Mammal, Z.Pet}
    assert [str(row.l) for row in graph.query(LABEL)] == ["dog"] and len(graph) > 40


@pytest.mark.parametrize("name", [DATASET_DEFAULT_GRAPH_ID, rdflib.URIRef("https://example.org/zoo")])
def test_rdflibs_store_writes(served, name):
    graph = rdflib.Graph(SPARQLUpdateStore(served[0], served[0], headers=served[1]), name)
    graph.add(triple := (Z.Claw, SKOS.altLabel, rdflib.Literal("talon", "en")))
    assert triple in graph
    graph.remove((Z.Claw, SKOS.altLabel, None))
    assert triple not in graph


def test_curl(served):
    def curl(*options):
        return subprocess.check_output(["curl", "--silent", "--fail", "--noproxy", "*", served[0], *options])

    require(shutil.which("curl"), "curl")
    assert curl("-H", "Accept: text/csv", "--data-urlencode", f"query={LABEL}") == b"l\r\ndog\r\n"
    assert json.loads(curl("-G", "--data-urlencode", "query=ASK {}"))["boolean"]
    assert json.loads(curl("-H", "Content-Type: application/sparql-query", "-d", "ASK {}"))["boolean"]
    assert b"sd:Service" in curl()


def test_runaway_queries_get_clear_errors_while_another_client_carries_on(served):
    def post(query):
        try:
            with urlopen(served[0], urlencode({"query": query}).encode()) as answer:
                return answer.status, json.load(answer)
        except HTTPError as error:
            return error.code, json.load(error)["error"]["message"]

    runaways = {
        f"SELECT (COUNT(*) AS ?n) {{ {CROSS_PRODUCT} }}": "The query ran past the limit of 3 s.",
        "ASK " + "{" * 5000 + "}" * 5000: "The request is nested more deeply than the limit of 200 brackets.",
    }
    with ThreadPoolExecutor(2) as clients:
        running, others = [clients.submit(post, query) for query in runaways], []
        while not all(query.done() for query in running):
            others.append(post(f"ASK {{ :Dog a owl:Class }} # {len(others)}"))
    assert [query.result() for query in running] == [(422, message) for message in runaways.values()]
    assert len(others) > 1 and all(status == 200 and body["boolean"] for status, body in others)
