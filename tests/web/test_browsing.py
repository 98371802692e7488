"""Search, the hierarchy, a concept's page with its edits, and SPARQL, in Chromium."""

from playwright.sync_api import expect

from kg.documents.document import Document
from tests.support import EX, propose
from tests.web.pages import add_team, assert_accessible, choose, follow, loading
from tests.zoo import ZOO

HUNTER = """:Hunter a owl:Class ; rdfs:label "hunter"@en ; owl:equivalentClass [ owl:intersectionOf
    (:Animal [ a owl:Restriction ; owl:onProperty :eats ; owl:someValuesFrom :Animal ]) ] .
:Dog rdfs:subClassOf [ a owl:Restriction ; owl:onProperty :eats ; owl:someValuesFrom :Mammal ] ."""


def test_from_search_to_a_concept_and_why_an_edge_follows(load, visit):
    workspace = load(ZOO + HUNTER)
    workspace.library.add_documents([Document("notes.txt", "Cats purr. Hounds bay at night.")])
    propose(workspace, "dog", "synonym", "cur")
    page = visit(workspace, "/")
    page.keyboard.press("/")
    page.keyboard.insert_text("houn")  # at once, so that no later answer replaces the list
    expect(page.get_by_role("option", name="dog")).to_contain_text("hound")
    assert_accessible(page)
    page.keyboard.press("ArrowDown")
    with loading(page):
        page.keyboard.press("Enter")
    concept = page.locator(".concept")
    for text in ("A tame wolf.", "dog is also called cur", "Hounds bay at night.", "inferred"):
        expect(concept).to_contain_text(text)
    expect(page.locator("[data-tree] [aria-current]")).to_have_text("dog")
    assert page.url.endswith(f"/concept?iri={EX}Dog")
    assert_accessible(page)
    concept.get_by_role("link", name="Why?").click()
    expect(page.get_by_role("dialog").get_by_role("listitem")).to_have_count(4)
    page.goto("/hierarchy?inferred=1")
    page.get_by_role("button", name="under animal").click()
    page.get_by_role("button", name="under hunter").click()
    page.get_by_role("link", name="Why?").click()
    expect(page.get_by_role("dialog")).to_contain_text("It follows that “dog” is a kind of “hunter”")
    assert_accessible(page)


def test_the_tree_copes_with_several_parents_a_cycle_and_5000_children(load, visit):
    many = "".join(f":N{number:04} rdfs:subClassOf :Tree .\n" for number in range(5000))
    page = visit(load(ZOO + many + ":Egg rdfs:subClassOf :Hen . :Hen rdfs:subClassOf :Egg ."), "/hierarchy")
    tree = page.locator("[data-tree]")
    for name in ("animal", "mammal", "pet", "Egg", "Hen", "plant", "tree"):
        tree.get_by_role("button", name=f"under {name}").click()
    expect(tree.get_by_role("link", name="dog")).to_have_count(2)
    expect(tree.get_by_text("cycle")).to_have_count(1)
    tree.get_by_role("button", name="4,900 more").click()
    expect(tree.get_by_role("link", name="N0")).to_have_count(200)
    page.goto("/concept?iri=:N4321")
    expect(tree.locator("[aria-current]")).to_be_in_viewport()
    follow(page.get_by_role("link", name="Parts"))
    tree.get_by_role("link", name="mammal").press("ArrowRight")
    expect(tree.get_by_role("link", name="paw")).to_be_visible()


def test_every_edit_and_its_undo(zoo, visit):
    page = visit(zoo, "/concept?iri=dog")
    dialog, notices = page.get_by_role("dialog"), page.locator("#notices")

    def start(button):
        page.get_by_role("button", name=button, exact=True).click()

    def finish(button, preview, done):
        expect(dialog.locator(".preview")).to_contain_text(preview)
        follow(dialog.get_by_role("button", name=button, exact=True))
        expect(notices).to_contain_text(f"Done: {done}")
        page.keyboard.press("Escape")

    start("Add a child")
    dialog.get_by_label("Label").fill("pug")
    finish("Add the concept", "“pug” is a kind of “dog”", "pug is a kind of dog")
    expect(page.get_by_role("heading", level=1)).to_have_text("pug")
    start("Add a definition")
    dialog.get_by_role("textbox", name="Definition").fill("A flat-faced dog.")
    finish("Save the definition", "is defined as", "Defined “pug”")
    start("Add a synonym")
    dialog.get_by_role("textbox", name="Synonym").fill("Mops")
    dialog.get_by_label("Language").fill("de")
    finish("Add the synonym", "Mops", "pug is also called Mops")
    start("Rename pug")
    dialog.get_by_role("textbox", name="Label").fill("pug dog")
    finish("Rename", "has the exact synonym “pug”", "Renamed")
    start("Remove pug")
    finish("Remove", "“pug”", "Removed the synonym")
    start("Add a relation")
    choose(page, "Concept", "tree")
    dialog.get_by_role("button", name="Add the relation").click()
    expect(dialog).to_contain_text("“animal” and “plant” are disjoint.")
    assert_accessible(page)
    dialog.get_by_label("Relation").select_option(label="eats")
    finish("Add the relation", "“pug dog” eats “tree”", "pug dog eats tree")
    start("Remove: eats tree")
    finish("Remove", "eats “tree”", "Removed")
    start("Move from dog")
    choose(page, "To", "pet")
    finish("Move", "is a kind of “pet”", "Moved “pug dog” from “dog” to “pet”")
    start("Merge…")
    choose(page, "The concept that stays", "dog")
    finish("Merge", "“pug dog” is retired", "Merged")
    expect(page.locator(".concept dl").first).to_contain_text("Mops")
    start("Retire…")
    finish("Retire", "“dog” is retired", "Retired “dog”")
    assert zoo.show(EX + "Dog").retired

    follow(page.get_by_role("link", name="All its changes"))
    follow(page.get_by_role("button", name=f"Undo revision {zoo.revision}", exact=True))
    expect(page.get_by_role("status")).to_contain_text("Undid revision")
    follow(page.get_by_role("link", name="Moved “pug dog” from"))
    expect(page.locator(".differences li")).to_have_text(
        [f"{verb}: “pug dog” is a kind of “{name}”" for verb, name in (("Removes", "dog"), ("Adds", "pet"))]
    )
    assert_accessible(page)
    assert not zoo.show("dog").retired


def test_the_sparql_page_links_labels_and_downloads_text_as_text(load, visit):
    page = visit(load(ZOO + ':Dog skos:altLabel "=1+1 in"@en .'), "/query")
    for example in page.locator("aside li a").all_inner_texts():
        follow(page.get_by_role("link", name=example))
        expect(page.locator("tbody tr").first).to_be_visible()
    follow(page.get_by_role("link", name="Synonyms that"))
    expect(page.locator("tbody").get_by_role("link")).to_have_text(["dog"])
    assert_accessible(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV").click()
    assert download.value.path().read_text("utf-8-sig").split("\n")[1] == f"{EX}Dog,'=1+1 in"
    page.get_by_label("Query").fill("SELEKT")
    with loading(page):
        page.keyboard.press("Control+Enter")
    expect(page.get_by_role("alert")).to_contain_text("Not a valid SPARQL query")
    expect(page.get_by_label("Query")).to_have_value("SELEKT")


def test_no_control_can_be_used_before_its_script_has_come(zoo, visit):
    add_team(zoo, ada="curator"), propose(zoo, "sponge", "is-a", "dog")
    page, held = visit(zoo, name="root"), []
    page.route("**/js/main.js", lambda route: held.append(route))
    usable = page.locator("button, [data-picker] input, [data-dialog], #filters select, #rows input").filter(
        visible=True
    )
    for path in ("/review", "/concept?iri=dog", "/team"):
        page.goto(path, wait_until="commit")
        page.wait_for_function(
            "() => document.styleSheets.length == 3 && document.querySelector('#notices')", polling=20
        )
        for _ in range(500):
            if held:
                break
            page.wait_for_timeout(20)
        assert (path, usable.count()) == (path, 0)
        with loading(page):
            held.pop().continue_()
        expect(usable.first).to_be_visible()


def test_the_other_pages_are_accessible_and_none_is_wider_than_a_phone(zoo, visit):
    add_team(zoo, ada="curator"), propose(zoo, "sponge", "is-a", "dog"), zoo.accounts.add_token("root", "CI")
    page = visit(zoo, name="root")
    page.set_viewport_size({"width": 360, "height": 700})
    for path in (
        "/review",
        "/",
        "/concept?iri=dog",
        "/hierarchy",
        "/search?q=dog",
        "/documents",
        "/account",
        "/team",
        "/query",
    ):
        page.goto(path, wait_until="networkidle")
        assert (path, page.evaluate("document.documentElement.scrollWidth")) == (path, 360)
        assert_accessible(page)
    page.locator(".who summary").click()
    follow(page.get_by_role("button", name="Log out"))
    assert_accessible(page)
