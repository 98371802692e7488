"""The W3C's SPARQL 1.1 tests, through HTTP against a real server."""

import csv
import re
import tarfile
from collections import defaultdict
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import pyoxigraph as ox
import pytest
import rdflib
from rdflib import RDF, RDFS

from kg import Workspace
from kg.errors import RefusedError
from kg.formats.parsed import BASE
from tests.support import real_data, serving

MF, QT, UT, HT, CNT = map(
    rdflib.Namespace,
    (
        "http://www.w3.org/2001/sw/DataAccess/tests/test-manifest#",
        "http://www.w3.org/2001/sw/DataAccess/tests/test-query#",
        "http://www.w3.org/2009/sparql/tests/test-update#",
        "http://www.w3.org/2011/http#",
        "http://www.w3.org/2011/content#",
    ),
)
FEDERATED = ("service", "syntax-fed")  # They would call other hosts, so not even bare pyoxigraph is given them.
FAILED = (SyntaxError, ValueError, RuntimeError)


@pytest.fixture(scope="module")
def suite(tmp_path_factory):
    with tarfile.open(real_data("ontologies/w3c-sparql/sparql-tests.tar.gz")) as archive:
        archive.extractall(folder := tmp_path_factory.mktemp("w3c"), filter="data")
    return folder / "sparql" / "sparql11"


@pytest.fixture
def server(tmp_path):
    class Server:
        def hold(self, file):
            Workspace.import_file(file, tmp_path / "workspace", replace=True)

        def send(self, method, path, body=None, headers=()):
            connection.request(method, path, body, {"Authorization": f"Bearer {token}", **dict(headers)})
            response = connection.getresponse()
            return response.status, response.headers.get_content_type(), response.read()

    with serving("serve", "-w", tmp_path / "workspace") as announced:
        connection, token = HTTPConnection(urlsplit(announced["url"]).netloc), announced["login"].partition("=")[2]
        yield Server()
        connection.close()


def entries(file):
    manifest = rdflib.Graph().parse(file)
    return [manifest.resource(test) for tests in manifest.objects(None, MF.entries) for test in manifest.items(tests)]


def path_of(resource):
    return Path(urlsplit(resource.identifier).path)


def comparable(result):
    """The same for results that differ only in order, blank nodes' labels and how a number is spelt."""
    if isinstance(result, ox.QueryBoolean):
        return bool(result)
    store, row = ox.Store(), ox.NamedNode("urn:x:row")
    if isinstance(result, ox.QuerySolutions):
        variables = result.variables
        for solution in result:
            store.add(ox.Quad(node := ox.BlankNode(), row, row))
            store.extend(ox.Quad(node, ox.NamedNode(f"urn:x:{v.value}"), solution[v]) for v in variables if solution[v])
    else:
        store.extend(ox.Quad(triple.subject, triple.predicate, triple.object) for triple in result)
    (dataset := ox.Dataset(store)).canonicalize(ox.CanonicalizationAlgorithm.UNSTABLE)
    return set(map(str, dataset))


def read(data, media_type):
    if form := media_type.startswith("application/sparql") and ox.QueryResultsFormat.from_media_type(media_type):
        return ox.parse_query_results(data, form)
    return ox.parse(data, ox.RdfFormat.from_media_type(media_type))


def expected_of(file):
    if file.suffix in (".srx", ".srj", ".tsv"):
        return comparable(ox.parse_query_results(path=file))
    if file.suffix == ".csv":
        return as_csv(file.read_bytes())
    store = ox.Store()
    store.load(path=file, base_iri=BASE)
    table = "PREFIX : <http://www.w3.org/2001/sw/DataAccess/tests/result-set#> "
    if not store.query(table + "ASK { ?set a :ResultSet }"):
        return comparable(store)
    rows = "?row <urn:x:row> <urn:x:row> ; ?column ?value"
    cells = "?set :solution ?row OPTIONAL { ?row :binding [ :variable ?name ; :value ?value ] }"
    return comparable(
        store.query(table + f'CONSTRUCT {{ {rows} }} {{ {cells} BIND(IRI(CONCAT("urn:x:", ?name)) AS ?column) }}')
    )


def as_csv(data):
    return list(csv.DictReader(re.sub(r"_:\w+", "_:", data.decode()).splitlines()))


def bare_pyoxigraph_gives(query, data, as_text):
    store = ox.Store()
    for file in data:
        store.load(path=file, base_iri=BASE)
    result = store.query(query, base_iri=BASE)
    return as_csv(result.serialize(format=ox.QueryResultsFormat.CSV)) if as_text else comparable(result)


def query_tests(suite):
    """By their data, those on a default graph that bare pyoxigraph passes: name, query, result's file, result."""
    passed = defaultdict(list)
    for manifest in sorted(file for file in suite.glob("*/manifest.ttl") if file.parent.name not in FEDERATED):
        for test in entries(manifest):
            kind, action = test.value(RDF.type).identifier, test.value(MF.action)
            if kind in (MF.QueryEvaluationTest, MF.CSVResultFormatTest) and not action.value(QT.graphData):
                data, file = tuple(map(path_of, action.objects(QT.data))), path_of(test.value(MF.result))
                query, name = path_of(action.value(QT.query)).read_text("utf-8"), test.identifier.fragment
                try:
                    if bare_pyoxigraph_gives(query, data, file.suffix == ".csv") == (expected := expected_of(file)):
                        passed[data].append((f"{manifest.parent.name}/{name}", query, file, expected))
                except FAILED:
                    continue
    return passed


def test_query_evaluation(suite, server):
    failed, count = {}, 0
    for data, tests in sorted(query_tests(suite).items(), reverse=True):
        count += len(tests)
        # With no data, or an empty file, it is asked about a graph that does not exist.
        is_empty = not any(next(ox.parse(path=file, base_iri=BASE), None) for file in data)
        for file in () if is_empty else data:
            server.hold(file)
        for name, query, file, expected in tests:
            table = ox.QueryResultsFormat.from_extension(file.suffix[1:]) or ox.QueryResultsFormat.JSON
            headers = {"Content-Type": "application/sparql-query", "Accept": f"{table.media_type}, text/turtle"}
            path = "/sparql" + "?default-graph-uri=urn:x:empty" * is_empty
            status, kind, body = server.send("POST", path, query.encode(), headers)
            if kind == "text/tab-separated-values":
                body = ox.parse_query_results(body, table).serialize(format=(table := ox.QueryResultsFormat.JSON))
                kind = table.media_type
            if status != 200 or (as_csv(body) if kind == "text/csv" else comparable(read(body, kind))) != expected:
                failed[name] = body[:300]
    assert (count, failed) == (239, {})


def test_query_syntax(suite, server):
    server.hold(suite / "protocol" / "data1.nt")
    tests = [
        test for file in suite.glob("*/manifest.ttl") if file.parent.name not in FEDERATED for test in entries(file)
    ]
    wrong, count = [], 0
    for test in tests:
        kind = test.value(RDF.type).identifier
        if (
            kind in (MF.PositiveSyntaxTest11, MF.NegativeSyntaxTest11)
            and (file := path_of(test.value(MF.action))).suffix == ".rq"
        ):
            query, is_valid = file.read_text("utf-8"), kind == MF.PositiveSyntaxTest11
            try:
                ox.Store().query(query, base_iri=BASE)
                bare = True
            except FAILED:
                bare = False
            if bare == is_valid:
                count += 1
                status = server.send("POST", "/sparql", query.encode(), {"Content-Type": "application/sparql-query"})[0]
                wrong += [file.name] * (status != (200 if is_valid else 400))
    assert (count, wrong) == (102, [])


def goes_as_described(request, server):
    graph, body, wanted = request.graph, request.value(HT.body), request.value(HT.resp)
    listed = request.value(HT.headers)
    fields = map(graph.resource, graph.items(listed.identifier)) if listed else ()
    headers = {str(field.value(HT.fieldName)): str(field.value(HT.fieldValue)) for field in fields}
    data = body and str(body.value(CNT.chars)).encode(str(body.value(CNT.characterEncoding)))
    status, kind, answer = server.send(
        str(request.value(HT.methodName)), str(request.value(HT.absolutePath)), data, headers
    )
    if not any(one.identifier.endswith(f"{status // 100}xx") for one in wanted.objects(MF.expectedStatus)):
        return False
    forms = {"boolean": ox.QueryBoolean, "tabular": ox.QuerySolutions, "RDF": ox.QuadParser}
    form, truth = wanted.value(MF.expectedFormat), wanted.value(MF.expectedBoolean)
    return form is None or (
        isinstance(result := read(answer, kind), forms[str(form)]) and (truth is None or bool(result) == truth.value)
    )


def test_protocol(suite, server, tmp_path):
    tests = entries(suite / "protocol" / "manifest.ttl")
    graphs = {
        str(one.value(RDFS.label)): path_of(one.value(UT.graph)) for t in tests for one in t.objects(UT.graphData)
    }
    (tmp_path / "data.trig").write_text("".join(f"<{name}> {{ {file.read_text()} }}" for name, file in graphs.items()))
    server.hold(tmp_path / "data.trig")
    failed = set()
    for test in sorted(tests, key=lambda one: one.identifier.fragment.startswith("update_")):  # they clear the graphs
        requests = test.graph.items(test.value(MF.action).value(HT.requests).identifier)
        if not all(goes_as_described(test.graph.resource(request), server) for request in requests):
            failed.add(test.identifier.fragment)
    assert (len(tests), failed) == (34, set())


def test_updates_of_named_graphs(suite, load, tmp_path):
    """Those whose default graph is empty before and after, since that is the ontology here."""
    workspace, failed, count = load("<urn:x:o> a <http://www.w3.org/2002/07/owl#Ontology> ."), [], 0

    def graphs(state):
        return {str(one.value(RDFS.label)): path_of(one.value(UT.graph)) for one in state.objects(UT.graphData)}

    def has_triples(file):
        return any(ox.parse(path=file, base_iri=BASE))

    for test in (test for file in sorted(suite.glob("*/manifest.ttl")) for test in entries(file)):
        if test.value(RDF.type).identifier != MF.UpdateEvaluationTest:
            continue
        before, after = test.value(MF.action), test.value(MF.result)
        text = path_of(before.value(UT.request)).read_text("utf-8")
        defaults = [path_of(file) for state in (before, after) for file in state.objects(UT.data)]
        is_kept = len({file.read_bytes() for file in defaults}) == 1 and len(defaults) == 2
        if (
            (defaults and not is_kept)
            or re.search(r"(?i)\b(load|default|all)\b", text)
            or not graphs(before) | graphs(after)
        ):
            continue
        if defaults and not re.search(r"(?i)\b(graph|with)\b", text):
            continue
        count += 1
        workspace.update("DROP NAMED", "ada")
        for name, file in graphs(before).items():
            workspace.data.load(file, "ada", name) if has_triples(file) else None
        try:
            workspace.update(text, "ada")
        except RefusedError:
            failed.append(test.identifier.fragment)
            continue
        held = {
            one.graph: f"CONSTRUCT {{ ?s ?p ?o }} {{ GRAPH <{one.graph}> {{ ?s ?p ?o }} }}"
            for one in workspace.data.graphs()
        }
        found = {name: comparable(read(*workspace.query(query)[::-1])) for name, query in held.items()}
        expected = {name: expected_of(file) for name, file in graphs(after).items() if has_triples(file)}
        failed += [test.identifier.fragment] * (found != expected)

    # These two match triples of the default graph, which are not loaded.
    assert (count, failed) == (34, ["insert-where-02", "insert-where-same-bnode"])
