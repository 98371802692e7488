"""A reader's own language, in Chromium."""

import pytest
from playwright.sync_api import expect

from kg import Workspace
from tests.support import real_data
from tests.web.pages import Client, assert_accessible, follow, loading


@pytest.mark.parametrize(
    ("file", "locale", "root", "typed", "label", "english", "child"),
    [
        (
            "yso-archaeology.ttl",
            "fi-FI",
            "arkeologia",
            "kalliomaal",
            "kalliomaalaukset",
            "rock paintings",
            "käsikuviot",
        ),
        ("stw-skos.ttl.gz", "de-AT", "V Volkswirtschaft", "Geldpoli", "Geldpolitik", "Monetary policy", "Zinszügel"),
    ],
)
def test_browsing_searching_and_adding_a_child(visit, tmp_path, file, locale, root, typed, label, english, child):
    Workspace.import_file(real_data(f"ontologies/skos/{file}"), tmp_path / "w")
    page, workspace = visit(tmp_path / "w", "/hierarchy", locale=locale), Workspace(tmp_path / "w")
    expect(page.locator(".tree").first.get_by_role("link", name=root, exact=True)).to_be_visible()

    page.keyboard.press("/")
    page.keyboard.insert_text(typed)
    expect(page.get_by_role("option").first).to_contain_text(label)
    page.keyboard.press("ArrowDown")
    with loading(page):
        page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text(label)
    expect(page.locator("[data-tree] [aria-current]")).to_have_text(label)

    page.get_by_role("button", name="Add a child").click()
    page.get_by_label("Label", exact=True).fill(child)
    expect(page.locator(".preview")).to_contain_text(f"“{child}” is narrower than “{label}”")
    with loading(page):
        page.get_by_role("button", name="Add the concept").click()
    added = workspace.show(child)
    assert (added.labels, added.parents) == (
        [{"text": child, "language": locale[:2]}],
        [workspace.lookup(label, locale)[0].iri],
    )

    page.goto(f"/concept?iri={added.parents[0]}")
    page.get_by_label("Language of the labels").click()
    assert_accessible(page)
    follow(page.get_by_role("link", name="English"))
    expect(page.get_by_role("heading", level=1)).to_have_text(english)


@pytest.mark.parametrize(
    ("accepted", "shown"),
    [("de-CH, en;q=0.5", "Tier"), ("fr, de;q=0.2", "Tier"), ("fr", "animal"), ("de;q=0", "animal")],
)
def test_the_first_language_that_has_labels_is_taken_and_programs_get_the_ontologys(zoo, accepted, shown):
    client, headers = Client(zoo), {"Accept-Language": accepted}

    assert f"<h1>{shown}</h1>" in client.get("/concept?iri=animal", headers=headers).text
    assert client.get("/api/v1/concepts/animal", headers=headers).json["label"] == "animal"
    assert client.get("/language?tag=de&next=//example.org").location == "/"
