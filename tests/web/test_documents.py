"""Uploading, replacing and removing documents and classes, on the pages and by the API."""

from io import BytesIO

import pytest
from playwright.sync_api import expect

from tests.support import quotes, traces
from tests.web.jobs import finished
from tests.web.pages import Client, assert_accessible, follow

RULES = "class,concept,level\npets,dog,Any\n"


@pytest.fixture
def client(zoo):
    return Client(zoo, "link")


@pytest.fixture
def upload(zoo, client):
    def upload(path, name, text, field="documents", **fields):
        client.post(path, **{field: (BytesIO(text.encode()), name)}, **fields)
        return finished(zoo)

    return upload


def answer(zoo, client, job, given):
    client.post(f"/jobs/{job.id}/answer", answer=given)
    return finished(zoo)


@pytest.mark.parametrize("path", ["/jobs/documents", "/jobs/classify"])
def test_an_upload_with_a_known_name_asks_before_it_replaces(zoo, client, upload, path):
    def texts():
        return sorted(document.opening for document in zoo.documents.find())

    upload("/jobs/define", "kinds.csv", RULES, "classes")
    upload(path, "case.txt", "Zebedee has a dog.", scheme="kinds")
    assert upload(path, "case.txt", "Zebedee has a dog.", scheme="kinds").stage == "done"
    asking = upload(path, "case.txt", "Ximena has a dog.", scheme="kinds")
    assert "another version of “case.txt”" in client.get("/" if "documents" in path else "/classify").text
    other = {"documents": (BytesIO(b"Cats purr."), "other.txt"), "scheme": "kinds"}
    assert "waits for your answer" in client.post(path, follow=True, **other).text
    assert (answer(zoo, client, asking, "cancel").stage, traces(zoo, "ximena")) == ("cancelled", set())
    assert "no longer open" in client.post(f"/jobs/{asking.id}/answer", follow=True, answer="replace").text
    answer(zoo, client, upload(path, "case.txt", "Zebedee has two dogs.", scheme="kinds"), "keep")
    assert texts() == ["Zebedee has a dog.", "Zebedee has two dogs."]
    asking = upload(path, "case.txt", "X has a dog.", scheme="kinds")
    assert "all 2 files of that name" in asking.ending["question"]
    assert "Documents removed: 2." in answer(zoo, client, asking, "replace").ending["warnings"][0]
    assert (texts(), traces(zoo, "zebede")) == (["X has a dog."], set())


@pytest.mark.parametrize("path", ["/jobs/documents", "/jobs/classify"])
def test_an_upload_that_is_sent_again_with_its_encoding_corrects_the_first(zoo, client, upload, path):
    upload("/jobs/define", "kinds.csv", RULES, "classes")
    for encoding in ("", "mac_roman"):
        file = (BytesIO("A dog on a cajón.".encode("mac_roman")), "a.txt")
        client.post(path, documents=file, scheme="kinds", encoding=encoding), finished(zoo)
    assert [one.opening for one in zoo.documents.find() if one.use != "earlier version"] == ["A dog on a cajón."]


def test_a_scheme_loses_rules_only_on_request_and_gains_examples_unasked(zoo, client, upload):
    upload("/jobs/define", "kinds.csv", RULES, "classes")
    asking = upload("/jobs/define", "Kinds.csv", RULES.replace("dog", "pet"), "classes")
    assert ("rules that this would remove: 1" in asking.ending["question"], "Dog" in str(zoo.schemes.get("kinds"))) == (
        True,
        True,
    )
    answer(zoo, client, asking, "replace")
    assert "Pet" in str(zoo.schemes.get("kinds"))
    rows, fields = "Dogs bark.,pets\nTrees grow.,plants\n", {"basis": "examples", "name": "told"}
    for name, text in (("a.csv", rows), ("b.csv", "Cats purr.,pets\n" + rows)):
        client.post("/jobs/define", classes=(BytesIO(f"text,class\n{text}".encode()), name), **fields)
        assert finished(zoo).stage == "done"
    assert len(zoo.schemes.get("told").examples) == 3


def test_the_api_lists_and_removes_but_takes_no_paths(zoo, client, tmp_path):
    (tmp_path / "a.txt").write_text("Dogs bark."), zoo.library.add([tmp_path / "a.txt"])
    token = {"Authorization": "Bearer link"}
    assert [one["name"] for one in client.get("/api/v1/documents").json] == ["a.txt"]
    answers = [
        client.app.test_client().post("/api/v1/documents/remove", json={"names": [n]}, headers=token)
        for n in ("/", "a.txt")
    ]
    assert (answers[0].status_code, answers[1].json["documents"], len(zoo.documents)) == (404, 1, 0)


def test_a_curator_removes_a_document_after_confirming(zoo, visit):
    quotes(zoo, "Oaks grow.", "Pugs snore.")
    page = visit(zoo, "/documents")
    assert_accessible(page)
    page.evaluate("() => { window.confirm = (question) => question.includes('“Oak.txt” for good'); }")
    page.get_by_role("button", name="Remove Pug.txt").click()
    follow(page.get_by_role("button", name="Remove Oak.txt"))
    expect(page.get_by_role("status")).to_contain_text("Documents removed: 1.")
    assert [document.name for document in zoo.documents.find()] == ["Pug.txt"]
