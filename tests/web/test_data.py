"""Instance data through the Graph Store Protocol, and in Chromium."""

from io import BytesIO

from playwright.sync_api import expect

from tests.plant import GRAPH, PLANT, READINGS
from tests.support import ask, canonical_graph, propose
from tests.web.pages import Client, assert_accessible, follow
from tests.zoo import PREFIXES

TOKEN = {"Authorization": "Bearer link"}


def test_the_graph_store_protocol(load):
    client, address = Client(workspace := load(PLANT)).browser, f"/sparql/data?graph={GRAPH}"

    def send(method, body=None, kind="text/turtle", path=address, headers=TOKEN):
        return client.open(path, method=method, data=body, content_type=kind, headers=headers)

    assert send("PUT", READINGS, headers={}).status_code == 401
    assert [send("PUT", READINGS).status_code for _ in range(2)] == [201, 200]
    assert send("POST", PREFIXES + ":bay :holds [ a :Boiler ] .").json["triples"] == 9
    parts = {"one": (BytesIO((PREFIXES + ":b8 a :Boiler .").encode()), "a.ttl", "text/turtle")}
    assert send("POST", parts, "multipart/form-data").json["added"] == 1
    assert len(canonical_graph(client.get(address, headers={"Accept": "application/n-triples"}).data)) == 10
    refused = [send("PUT", "{"), send("PUT", "a,b", "text/csv"), send("PUT", READINGS, path="/sparql/data?default")]
    assert [one.status_code for one in refused] == [400, 415, 400]
    assert [send(method).status_code for method in ("DELETE", "DELETE", "GET")] == [200, 404, 404]
    assert not ask(workspace, ":b7 ?p ?o", reasoned=True)
    assert client.get(send("POST", READINGS, path="/sparql/data").location).status_code == 200


def test_from_an_upload_to_an_individual_its_property_and_a_proposal(load, visit):
    page = visit(workspace := load(PLANT), "/data")
    page.get_by_label("A file in any").set_input_files(
        {"name": "r.ttl", "mimeType": "text/turtle", "buffer": READINGS.encode()}
    )
    page.get_by_role("button", name="Load the data").click()
    expect(page.get_by_role("link", name="urn:ontograft:data:r.ttl")).to_be_visible()
    assert_accessible(page)

    page.goto("/concept?iri=indoor device")
    follow(page.locator("#instances").get_by_role("link", name="B-7"))
    expect(page.locator("section", has_text="Inferred")).to_contain_text("North hall")
    assert_accessible(page)
    follow(page.get_by_role("link", name="lies within"))
    expect(page.locator(".concept")).to_contain_text("transitive property")

    propose(workspace, "boiler", "is-a", "asset")
    page.goto("/review")
    expect(page.locator(".follows")).to_contain_text("B-7 becomes asset")
