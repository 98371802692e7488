import json
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from kg.documents.document import Document
from kg.model.proposal import Claim, Evidence, Finding
from tests.support import COMMAND, EX, propose, require, require_java, serving
from tests.zoo import ZOO_WITH_DIETS

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    require(chromium := shutil.which("chromium"), "Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    page, errors = browser.new_page(), []
    page.on("console", lambda message: errors.append(message.text) if message.type == "error" else None)
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    page.close()
    assert errors == []


@contextmanager
def browsing(page, workspace):
    with serving("serve", "-w", workspace.path) as server:
        yield server
        # Stopping the server under a page that is still loading would log an error.
        page.wait_for_load_state("networkidle")


def card(page, heading):
    return page.locator("article", has=page.get_by_role("heading", name=heading))


def decide(page, heading, button):
    card(page, heading).get_by_role("button", name=button).click()
    return page.get_by_role("status")


def assert_uke_is_served(page, url):
    query = 'ASK { :Ukulele skos:altLabel "uke"@en }'
    assert page.request.get(url + "/sparql", params={"query": query}).json()["boolean"]
    assert page.request.get(url + "/api/v1/lookup?q=uke").json()[0]["matched"] == "uke"


def test_accept_reject_and_refusal_on_the_example(page, example, tmp_path):
    with browsing(page, example) as server:
        page.goto(server["login"])
        refusal = decide(page, "saxophone is a kind of brass instrument", "Accept")
        expect(refusal).to_contain_text("Refused")
        expect(refusal).to_contain_text("are disjoint")
        page.get_by_role("link", name="Synonyms").click()
        expect(decide(page, "ukulele is also called uke", "Accept")).to_contain_text("Accepted")
        expect(decide(page, "tin whistle is also called penny whistle", "Reject")).to_contain_text("Rejected")
        expect(card(page, "penny whistle")).to_have_count(0)
        assert_uke_is_served(page, server["url"])

        def command(*arguments):
            return json.loads(subprocess.check_output([COMMAND, *arguments, "-w", example.path, "--json"]))

        command("accept", str(command("propose", "cello", "synonym", "big fiddle")["id"]))
        assert page.request.get(server["url"] + "/api/v1/lookup?q=big fiddle").json()[0]["label"] == "cello"
        command("export", tmp_path / "out.ttl")
        assert ':Ukulele skos:altLabel "uke"@en .' in (tmp_path / "out.ttl").read_text("utf-8")

    with browsing(page, example) as server:
        assert_uke_is_served(page, server["url"])
        page.goto(server["login"])
        page.get_by_role("link", name="Rejected").click()
        expect(card(page, "penny whistle")).to_be_visible()


def test_search_hierarchy_and_concept_pages(page, zoo):
    with browsing(page, zoo) as server:
        page.goto(server["url"])
        page.get_by_role("searchbox").fill("hound")
        page.keyboard.press("Enter")
        page.get_by_role("link", name="dog").click()
        expect(page.get_by_text("A tame wolf.")).to_be_visible()
        page.get_by_role("link", name="Hierarchy").click()
        page.get_by_role("button", name="under mammal").click()
        expect(page.get_by_role("link", name="dog")).to_have_count(2)
        page.get_by_role("link", name="Parts").click()
        expect(page.get_by_role("link", name="paw")).to_be_visible()


def test_a_late_refusal_appears_without_a_reload(page, load):
    require_java()
    workspace = load(ZOO_WITH_DIETS)
    propose(workspace, "sheep", "eats", "dog")
    with browsing(page, workspace) as server:
        page.goto(server["login"])
        with workspace.decisions._turn:  # as if an earlier decision were still with HermiT
            expect(decide(page, "sheep eats dog", "Accept")).to_contain_text("Being checked")
        expect(page.get_by_role("status")).to_contain_text("would become unsatisfiable")


def test_a_proposal_shows_what_follows_and_its_rival_then_shows_why_it_conflicts(page, zoo):
    propose(zoo, "sponge", "is-a", "mammal"), propose(zoo, "sponge", "is-a", "tree")
    with browsing(page, zoo) as server:
        page.goto(server["login"])
        first = card(page, "sponge is a kind of mammal")
        expect(first.get_by_role("listitem")).to_have_text(["sponge is a kind of tree (no. 2)"])
        first.get_by_text("Implies 1 more").click()
        expect(first.get_by_role("listitem").last).to_have_text("sponge is a kind of animal")
        expect(decide(page, "sponge is a kind of mammal", "Accept")).to_contain_text("Accepted")
        axioms = card(page, "sponge is a kind of tree").get_by_role("listitem")
        expect(axioms).to_have_count(5)
        expect(axioms.last).to_have_text("“animal” and “plant” are disjoint.")


def test_markup_stays_text(page, zoo):
    markup = "<img src=x onerror=alert(1)>"
    document = Document(f"<b>{markup}.txt", f"See {markup} here.")
    evidence = Evidence(document.name, document.digest, document.text, ((4, 8),))
    zoo.library.add_documents([document])
    zoo.queue.submit([Finding(Claim.of_concept(markup, EX + "Dog", "en"), 0.5, "abi", (evidence,))])
    with browsing(page, zoo) as server:
        page.goto(server["login"])
        expect(page.locator("blockquote")).to_have_text(f"{document.text} {document.name}")
        expect(decide(page, markup, "Accept")).to_contain_text(markup)
        page.goto(server["url"] + "/?q=onerror")
        page.get_by_role("link", name=markup).click()
        expect(page.get_by_role("heading", level=1)).to_have_text(markup)
        expect(page.locator("main img")).to_have_count(0)
