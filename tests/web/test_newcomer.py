"""The whole job without a terminal, in Chromium and with the real learners."""

import spacy
from playwright.sync_api import expect

from ontologies import EXAMPLE_DOCUMENTS, EXAMPLE_ONTOLOGY
from tests.support import difference, require
from tests.web.pages import assert_accessible, follow, heading, press

JOB_MILLISECONDS = 600_000


def run_job(page, button, until):
    """The page loads itself again when the job ends."""
    follow(page.get_by_role("button", name=button))
    expect(page.get_by_text(until)).to_be_visible(timeout=JOB_MILLISECONDS)
    page.wait_for_load_state()


def test_a_newcomer_gets_from_upload_to_export(tmp_path, visit):
    require(spacy.util.is_package("en_core_web_sm"), "spaCy's English pipeline")
    page = visit(tmp_path / "new")
    assert_accessible(page)
    page.get_by_label("Ontology file").set_input_files({"name": "a.ttl", "mimeType": "", "buffer": b"@prefix : <x"})
    run_job(page, "Upload the ontology", until="The import failed. a.ttl, line 1")
    page.get_by_label("Ontology file").set_input_files(EXAMPLE_ONTOLOGY)
    run_job(page, "Upload the ontology", until="Imported instruments.ttl.")
    expect(page.get_by_role("heading", name="instruments.ttl", exact=True)).to_be_visible()

    follow(page.get_by_role("link", name="Review", exact=True))
    follow(page.get_by_role("link", name="Upload documents and start learning"))
    page.get_by_label("Papers").set_input_files(sorted(EXAMPLE_DOCUMENTS.iterdir()))
    run_job(page, "Upload the documents", until="Documents read:")
    follow(page.get_by_role("button", name="Start learning"))
    expect(page.get_by_role("progressbar")).to_be_visible()
    assert_accessible(page)
    run_job(page, "Cancel", until="Learning was cancelled")
    run_job(page, "Start learning", until="New proposals:")

    follow(page.locator("#queue").get_by_role("link", name="Synonyms"))
    page.locator("#rows").get_by_role("link", name="ukulele is also called uke").click()
    expect(heading(page)).to_have_text("ukulele is also called uke")
    expect(page.locator(".card mark").first).to_be_visible()
    press(page, "a", on="ukulele is also called uke")
    expect(page.locator("#latest")).to_contain_text("Accepted")

    follow(page.get_by_role("link", name="Overview"))
    expect(page.get_by_text("100% of 1 accepted")).to_be_visible()
    assert_accessible(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Export").click()
    page.wait_for_load_state()
    added = difference(EXAMPLE_ONTOLOGY.read_bytes(), download.value.path().read_bytes())
    assert download.value.suggested_filename == "instruments.ttl"
    assert '+    skos:altLabel "uke"@en ;' in added and all(line[0] == "+" for line in added)
    run_job(page, "Check the ontology", until="as a whole is consistent")
    assert_accessible(page)


def test_a_newcomer_without_an_ontology_makes_one_and_adds_a_root(tmp_path, visit):
    page = visit(tmp_path / "new")
    page.get_by_label("Its IRI").fill("https://example.org/birds")
    run_job(page, "Make an empty ontology", until="Imported birds.ttl.")
    follow(page.get_by_role("link", name="Browse", exact=True))
    page.get_by_role("button", name="Add a concept").click()
    page.get_by_label("Label").fill("Birds")
    with page.expect_navigation():
        page.get_by_role("button", name="Add the concept").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Birds")
