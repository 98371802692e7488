"""The whole job without a terminal, in Chromium and with the real learners."""

import spacy
from playwright.sync_api import expect

from ontologies import EXAMPLE_DOCUMENTS, EXAMPLE_ONTOLOGY
from tests.support import difference, require
from tests.web.pages import assert_accessible, heading, press

LEARNING_MILLISECONDS = 600_000


def test_a_newcomer_gets_from_upload_to_export(tmp_path, visit):
    require(spacy.util.is_package("en_core_web_sm"), "spaCy's English pipeline")
    page = visit(tmp_path / "new")
    assert_accessible(page)
    page.get_by_label("Ontology file").set_input_files({"name": "a.ttl", "mimeType": "", "buffer": b"@prefix : <x"})
    page.get_by_role("button", name="Upload the ontology").click()
    expect(page.get_by_text("The import failed. a.ttl, line 1")).to_be_visible()
    page.get_by_label("Ontology file").set_input_files(EXAMPLE_ONTOLOGY)
    page.get_by_role("button", name="Upload the ontology").click()
    expect(page.get_by_role("heading", name="instruments.ttl", exact=True)).to_be_visible()

    page.get_by_role("link", name="Review", exact=True).click()
    page.get_by_role("link", name="Upload documents and start learning").click()
    page.get_by_label("Papers").set_input_files(sorted(EXAMPLE_DOCUMENTS.iterdir()))
    page.get_by_role("button", name="Upload the documents").click()
    page.get_by_role("button", name="Start learning").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("Learning was cancelled")).to_be_visible()
    page.get_by_role("button", name="Start learning").click()
    expect(page.get_by_text("New proposals:")).to_be_visible(timeout=LEARNING_MILLISECONDS)

    page.locator("#queue").get_by_role("link", name="Synonyms").click()
    page.locator("#rows").get_by_role("link", name="ukulele is also called uke").click()
    expect(heading(page)).to_have_text("ukulele is also called uke")
    expect(page.locator(".card mark").first).to_be_visible()
    press(page, "a", on="ukulele is also called uke")
    expect(page.locator("#latest")).to_contain_text("Accepted")

    page.get_by_role("link", name="Overview").click()
    expect(page.get_by_text("100% of 1 accepted")).to_be_visible()
    assert_accessible(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Export").click()
    added = difference(EXAMPLE_ONTOLOGY.read_bytes(), download.value.path().read_bytes())
    assert download.value.suggested_filename == "instruments.ttl"
    assert '+:Ukulele skos:altLabel "uke"@en .' in added and all(line[0] == "+" for line in added)
    page.get_by_role("button", name="Check the ontology").click()
    expect(page.get_by_text("as a whole is consistent")).to_be_visible()
    assert_accessible(page)
