import os
import re
import signal
import time
from io import BytesIO

import pytest

from kg import Workspace
from tests.support import accept, set_setting
from tests.web.jobs import finished, newest
from tests.web.pages import Client
from tests.zoo import PREFIXES, ZOO

IMPORTING = ZOO + "<https://example.org/zoo> owl:imports <https://example.org/upper> ."
UPPER = PREFIXES + '<https://example.org/upper> a owl:Ontology . <urn:x:Being> a owl:Class ; rdfs:label "being" .'


def upload(client, path, **files):
    fields = {key: [(BytesIO(text.encode()), name) for name, text in given.items()] for key, given in files.items()}
    return client.post(path, follow=True, **fields)


@pytest.fixture
def stuck(zoo):
    """A client whose job has started, and waits for the write lock."""
    with zoo._folder.write_lock:
        upload(client := Client(zoo, "link"), "/jobs/import", ontology={"zoo.ttl": ZOO + "\n"})
        while not newest(zoo).progress:
            time.sleep(0.05)
        yield client
    finished(zoo)


def test_after_a_restart_a_job_is_reported_as_it_is(zoo, stuck):
    restarted = Client(Workspace(zoo.path), "link")
    assert "The import is running" in restarted.get("/").text
    assert "still running" in upload(restarted, "/jobs/documents", documents={"a.txt": "Dogs bark."}).text
    assert "cannot be cancelled" in restarted.post("/jobs/1/cancel", follow=True).text
    os.kill(newest(zoo).read("process")["id"], signal.SIGKILL), finished(zoo)
    assert "was interrupted</b> at “Reading and classifying”" in Client(Workspace(zoo.path), "link").get("/").text


def test_uploads_keep_their_names_and_stay_in_their_folder(zoo):
    client = Client(zoo, "link")
    files = {
        "../../Übersicht 犬.txt": "Dogs bark.",
        "a/same.txt": "Cats purr.",
        "b/same.txt": "Trees grow.",
        "x.exe": "?",
    }
    upload(client, "/jobs/documents", documents=files)
    job = finished(zoo)
    assert sorted(document.name for document in zoo.documents.find()) == [
        "same.txt",
        "same.txt",
        "Übersicht 犬.txt",
    ]
    assert (job.ending["warnings"][0][:15], job.files.exists()) == ("Skipped x.exe: ", False)
    assert "no name of a file" in upload(client, "/jobs/documents", documents={"..": "?"}).text
    upload(client, "/jobs/documents", documents={"犬" * 100 + ".csv": "one,two\nDogs bark loudly.,Cats purr softly.\n"})
    finished(zoo)
    assert re.search("犬{53}.csv.* under “Tables”", client.get("/").text)


def test_a_newer_upload_keeps_the_imports_and_the_changes(tmp_path):
    client = Client(workspace := Workspace.create(tmp_path / "new"), "link")
    upload(client, "/jobs/import", ontology={"zoo.ttl": IMPORTING}, companions={"upper.ttl": UPPER})
    finished(workspace), accept(workspace, ("dog", "is-a", "being"))
    upload(client, "/jobs/import", ontology={"zoo.ttl": IMPORTING + "\n"})
    assert finished(workspace).ending["summary"].endswith("Your changes: 1 applied again.")
    upload(client, "/jobs/import", ontology={"other.ttl": UPPER})
    finished(workspace)
    assert "Tick “replace this one” to archive" in client.get("/").text


def test_an_uploaded_catalog_reads_no_file_of_the_server(tmp_path):
    (tmp_path / "private.ttl").write_text(UPPER)
    client = Client(workspace := Workspace.create(tmp_path / "new"), "link")
    places = ((tmp_path / "private.ttl").as_uri(), "../../../../../private.ttl", "%2e%2e/" * 5 + "private.ttl")
    entries = "".join(f'<uri name="https://example.org/upper" uri="{place}"/>' for place in places)
    upload(
        client,
        "/jobs/import",
        ontology={"zoo.ttl": IMPORTING},
        companions={"catalog-v001.xml": f"<catalog>{entries}</catalog>"},
    )
    assert ("is missing" in finished(workspace).ending["warnings"][0], workspace.lookup("being")) == (True, [])


def test_reading_an_upload_stops_at_the_time_limit(zoo):
    set_setting(zoo, "limits", upload_seconds=0.001)
    upload(client := Client(zoo, "link"), "/jobs/documents", documents={"a.txt": "Dogs bark. " * 50_000})
    finished(zoo)
    while not newest(zoo).read("exit"):
        time.sleep(0.01)
    assert "ran past the limit" in client.get("/").text


def test_each_export_downloads_under_a_fitting_name(zoo):
    client = Client(zoo, "link")
    for form, name in (("", "zoo.ttl"), ("markdown", "zoo.md"), ("obo", "zoo.obo"), ("names", "zoo.names.xlsx")):
        client.post("/jobs/export", format=form)
        answer = client.get(f"/jobs/{finished(zoo).id}/file")
        assert (answer.headers["Content-Disposition"], bool(answer.data)) == (f"attachment; filename={name}", True)
    assert (
        client.get("/jobs/1/file").status_code,
        "no format" in client.post("/jobs/export", True, format="x").text,
    ) == (404, True)


def test_an_upload_without_its_imports_asks_for_them_in_the_pages_terms(tmp_path):
    client = Client(workspace := Workspace.create(tmp_path / "new"), "link")
    upload(client, "/jobs/import", ontology={"zoo.ttl": IMPORTING})
    warnings = " ".join(finished(workspace).ending["warnings"])
    assert "Upload them along with the ontology." in warnings and "--" not in warnings
