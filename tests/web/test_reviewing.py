"""The review page, in Chromium."""

from filelock import FileLock
from playwright.sync_api import expect

from kg.curation.changes.additions import AddConcept
from kg.documents.document import Document
from kg.model.change import Change
from kg.model.proposal import Evidence, Finding, Status
from tests.claims import concept, new_concept, relation, synonym
from tests.support import EX, edit, found, import_again, propose, quotes, require_java, sentences
from tests.web.pages import add_team, assert_accessible, choose, follow, heading, press, slow_down
from tests.zoo import ZOO, ZOO_OBO, ZOO_WITH_DIETS


def queue_names(workspace, count, **details):
    workspace.queue.submit(found(synonym("Dog", f"name {n}"), 0.9 - n / 500, **details) for n in range(count))


def texts(workspace, status):
    return sorted(int(proposal.claim.text.split()[1]) for proposal in workspace.queue.find(status))


def latest(page):
    return page.locator("#latest")


def test_twenty_decisions_by_keyboard_alone_and_without_a_page_load(zoo, visit):
    queue_names(zoo, 22)
    page, loads = visit(zoo), []
    page.on("load", loads.append)
    for number, key in enumerate("aar" * 3 + "s" + "ar" * 5 + "a"):
        press(page, key, on=f"dog is also called name {number}")
    expect(latest(page)).to_have_text("Accepted: dog is also called name 20")
    expect(page.locator("#count")).to_have_text("2 pending")
    assert texts(zoo, Status.REJECTED) == [2, 5, 8, 11, 13, 15, 17, 19]
    assert (texts(zoo, Status.PENDING), len(zoo.show("dog").synonyms), loads) == ([9, 21], 13, [])
    press(page, "r", on="dog is also called name 21")
    press(page, "r", on="dog is also called name 9")
    expect(page.get_by_role("heading", name="The queue is empty")).to_be_visible()


def test_a_card_has_all_that_a_decision_needs_on_one_screen(zoo, visit):
    evidence = quotes(zoo, "A dog is a kind of sponge.", page=4)[0]
    marked = Evidence(evidence.document, evidence.digest, evidence.quote, ((2, 5), (19, 25)), page=4)
    zoo.queue.submit(
        [found(relation("Sponge", "is-a", "Dog"), 0.8, relation("Dog", "is-a", "Sponge"), evidence=[marked])]
    )
    zoo.queue.submit([found(relation("Sponge", "is-a", "Tree"), 0.2)])
    card = (page := visit(zoo)).locator(".card")
    expect(card.locator("mark")).to_have_text(["dog", "sponge"])
    for text in ("A d.txt, p. 4", "A tame wolf.", "0.80", "No conflict", "sponge is a kind of tree", "3 more pairs"):
        expect(card.get_by_text(text).first).to_be_in_viewport()
    expect(card.locator(".drawing a title")).to_have_text(["mammal", "pet", "dog", "sponge"])
    assert_accessible(page)
    follow(card.get_by_role("link", name="A d.txt"))
    expect(page.locator("mark")).to_have_text(marked.quote)
    page.go_back()
    press(page, "1", on="sponge is a kind of dog")
    expect(latest(page)).to_have_text("Accepted: dog is a kind of sponge")


def test_edit_then_accept(zoo, visit):
    claims = [concept("Tree"), concept("Tree", "cur"), synonym("Tree", "lapdog"), relation("Paw", "is-a", "Claw")]
    zoo.queue.submit(found(claim, 0.9 - n / 10, evidence=quotes(zoo, f"Text {n}.")) for n, claim in enumerate(claims))
    dialog = (page := visit(zoo)).get_by_role("dialog")

    def accept_when(preview):
        expect(dialog.locator(".preview")).to_contain_text(preview)
        dialog.get_by_role("button", name="Accept").click()
        expect(dialog).to_have_count(0)

    press(page, "e", on="pug is a kind of tree")
    choose(page, "Parent", "dog")
    dialog.get_by_label("Name").fill("?")
    dialog.get_by_role("button", name="Accept").click()
    expect(dialog).to_contain_text("needs a letter or digit")
    assert_accessible(page)
    dialog.get_by_label("Name").fill("Pug dog")
    accept_when("“Pug dog” is a kind of “dog”")

    press(page, "e", on="cur is a kind of tree")
    dialog.get_by_label("A synonym").check()
    choose(page, "Synonym of", "dog")
    accept_when("“dog” is also called “cur”")

    press(page, "e", on="tree is also called lapdog")
    dialog.get_by_label("A new concept").check()
    accept_when("“lapdog” is a kind of “tree”")

    press(page, "e", on="paw is a kind of claw")
    dialog.get_by_role("button", name="Reverse").click()
    dialog.get_by_label("Relation").select_option("part-of")
    expect(latest(page)).to_have_text("Accepted: your edit of “tree is also called lapdog”")
    with FileLock(zoo.path / "decisions.lock"):
        accept_when("“claw” is part of “paw”")
        expect(latest(page)).to_have_text("Checking: your edit of “paw is a kind of claw”")
    expect(latest(page)).to_have_text("Accepted: your edit of “paw is a kind of claw”")
    assert (zoo.show("claw").part_of, zoo.show("Pug dog").parents, zoo.queue.find()) == ([EX + "Paw"], [EX + "Dog"], [])
    assert [len(proposal.evidence) for proposal in zoo.queue.find(Status.ACCEPTED)] == [1] * 4
    assert zoo.queue.submit([found(claim) for claim in claims]).total() == 0
    page.keyboard.press("u")
    expect(heading(page)).to_have_text("paw is a kind of claw")


def test_an_edit_that_clashes_with_a_colleagues_is_resolved_in_its_form(load, visit):
    workspace = load(ZOO_OBO, "zoo.obo")
    edit(workspace, "define", "paw", "Ours."), edit(workspace, "label", "paw", "foot", old="paw")
    import_again(workspace, ZOO_OBO.replace("name: paw\n", 'name: pad\ndef: "Theirs." []\n'))
    dialog = (page := visit(workspace)).get_by_role("dialog")
    for title, theirs, text in [
        ("Define “pad” as “Ours.”", "Theirs.", "Both."),
        ("Rename “paw” to “foot”", "pad", "foot"),
    ]:
        press(page, "e", on=title)
        expect(dialog.get_by_label("In place of")).to_have_value(theirs)
        dialog.get_by_label("Text").fill(text)
        dialog.get_by_role("button", name="Accept").click()
        expect(latest(page)).to_have_text(f"Accepted: your edit of “{title}”")
    assert (workspace.show("foot").definition, workspace.queue.find()) == ("Both.", [])


def test_a_name_that_is_typed_and_not_picked_is_previewed_too(zoo, visit):
    zoo.queue.submit([found(concept("Tree"))])
    dialog = (page := visit(zoo)).get_by_role("dialog")
    press(page, "e", on="pug is a kind of tree")
    dialog.get_by_role("combobox", name="Parent").fill("dog")
    dialog.get_by_role("heading", name="Edit, then accept").click()
    expect(dialog.locator(".preview")).to_contain_text("“pug” is a kind of “dog”")


def test_a_synonyms_scope_can_be_edited(load, visit):
    workspace = load(ZOO + ':Dog <http://www.geneontology.org/formats/oboInOwl#hasExactSynonym> "doggy"@en .')
    propose(workspace, "dog", "synonym", "canine")
    press(page := visit(workspace), "e", on="dog is also called canine")
    page.get_by_label("Scope").select_option("broad")
    page.get_by_label("Name").press("Enter")
    expect(latest(page)).to_contain_text("Accepted")
    assert workspace.concepts.named("canine")[0].scope == "broad"


def test_a_late_refusal_is_shown_while_the_curator_goes_on(load, visit):
    require_java()
    workspace = load(ZOO_WITH_DIETS)
    propose(workspace, "sheep", "eats", "dog"), queue_names(workspace, 2)
    page = visit(workspace)
    with FileLock(workspace.path / "decisions.lock"):  # as if an earlier decision were still with HermiT
        press(page, "a", on="sheep eats dog")
        press(page, "r", on="dog is also called name 0")
        expect(latest(page)).to_contain_text("Rejected")
    alert = page.get_by_role("alert")
    expect(alert).to_contain_text("Refused: sheep eats dog")
    expect(alert).to_contain_text("“sheep” eats only “plant”.")
    assert_accessible(page)
    alert.get_by_role("link").click()
    expect(page.locator(".card .verdict")).to_contain_text("would become unsatisfiable")
    expect(alert).to_have_count(0)
    with FileLock(workspace.path / "decisions.lock"):
        with page.expect_request("**/decisions?ids=*"):
            press(page, "a", on="sheep eats dog")
        follow(page.get_by_role("link", name="History"))
    expect(alert).to_contain_text("Refused: sheep eats dog")
    assert workspace.revision == 1


def test_a_card_that_was_fetched_ahead_follows_the_last_decision(zoo, visit):
    propose(zoo, "sponge", "is-a", "mammal"), propose(zoo, "sponge", "is-a", "tree")
    press(page := visit(zoo), "a", on="sponge is a kind of mammal")
    expect(page.locator(".card .verdict")).to_contain_text("“animal” and “plant” are disjoint.")


def test_what_cannot_be_fully_checked_lands_on_confirmation(load, visit, monkeypatch):
    workspace = load(ZOO_WITH_DIETS)
    propose(workspace, "sheep", "eats", "paw")
    monkeypatch.setenv("PATH", "")
    press(page := visit(workspace), "a", on="sheep eats paw")
    page.get_by_role("alert").get_by_role("button", name="without the full check").click()
    expect(page.locator("#notices")).to_contain_text("Done: sheep eats paw")
    assert workspace.history()[-1].unchecked


def test_undo_takes_back_an_acceptance_a_rejection_and_what_is_still_being_checked(zoo, visit):
    queue_names(zoo, 3)
    press(page := visit(zoo), "a", on="dog is also called name 0")
    expect(latest(page)).to_contain_text("Accepted")
    press(page, "w", on="dog is also called name 1")
    page.keyboard.type("a typo\n")
    expect(latest(page)).to_contain_text("Rejected")
    assert zoo.decisions.on(2)[0].reasons == ("a typo",)
    with FileLock(zoo.path / "decisions.lock"):
        press(page, "a", on="dog is also called name 2")
        for number in (2, 1, 0):
            page.keyboard.press("u")
            expect(heading(page)).to_have_text(f"dog is also called name {number}")
    zoo.decisions.commit_pending()
    expect(page.locator("#count")).to_have_text("3 pending")
    assert (texts(zoo, Status.PENDING), zoo.show("dog").synonyms) == ([0, 1, 2], ["hound"])


def test_undo_never_reaches_past_a_decision_that_changed_nothing(zoo, visit):
    queue_names(zoo, 2), zoo.queue.submit([found(relation("Dog", "is-a", "Tree"), 0.899)])
    press(page := visit(zoo), "a", on="dog is also called name 0")
    press(page, "a", on="dog is a kind of tree")
    expect(latest(page)).to_contain_text("Not accepted")
    zoo.decisions.reject([2], "bo")
    press(page, "a", on="dog is also called name 1")
    for words in ("dog is also called name 1", "dog is a kind of tree"):
        page.keyboard.press("u")
        expect(latest(page)).to_have_text(f"That had changed nothing: {words}")
    expect(page.locator("#count")).to_have_text("1 pending")
    assert texts(zoo, Status.ACCEPTED) == [0]


def test_nothing_is_decided_by_a_held_key_or_by_ticks_that_the_browser_restores(zoo, visit):
    queue_names(zoo, 6)
    press(page := visit(zoo), "j", on="dog is also called name 0")
    press(page, "x", on="dog is also called name 1")
    follow(page.locator(".card h2 a"))
    page.go_back()
    expect(heading(page)).to_have_text("dog is also called name 2")
    expect(page.locator("#rows :checked")).to_have_count(0)
    page.get_by_role("button", name="Reject", exact=True).focus()
    for key, following in (("Enter", 0), ("r", 1)):
        page.keyboard.down(key)
        expect(heading(page)).to_have_text(f"dog is also called name {following}")
        page.keyboard.down(key), page.keyboard.up(key)
    expect(latest(page)).to_have_text("Rejected: dog is also called name 0")
    assert texts(zoo, Status.REJECTED) == [0, 2]


def test_a_key_counts_in_the_moment_after_a_dialog_closes(zoo, visit):
    """The browser leaves the focus in a closed dialog until it next draws the page."""
    queue_names(zoo, 1)
    page = visit(zoo)

    def close_and_press(key):
        press(page, "e", on="dog is also called name 0")
        page.get_by_role("dialog").evaluate(
            """(dialog, key) => {
                dialog.close();
                document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
            }""",
            key,
        )

    close_and_press("/")
    expect(page.get_by_role("combobox", name="Search concepts")).to_be_focused()
    page.keyboard.press("Escape")
    close_and_press("a")
    expect(latest(page)).to_have_text("Accepted: dog is also called name 0")


def test_a_refusal_is_shown_even_if_the_page_is_left_before_the_answer(zoo, visit):
    propose(zoo, "dog", "is-a", "tree")
    page = visit(zoo)
    with zoo._folder.database.transaction():  # which keeps the answer waiting
        with page.expect_request("**/decisions/accept"):
            press(page, "a", on="dog is a kind of tree")
        page.goto("/documents")
        for _ in range(2):  # the next page finds no decision at first, and asks again
            page.wait_for_event("response", lambda response: "/decisions/mine" in response.url)
    expect(page.get_by_role("alert")).to_contain_text("Refused: dog is a kind of tree")


def test_a_bulk_action_covers_the_selection_and_undoes_as_one(zoo, visit):
    queue_names(zoo, 45)
    page = visit(zoo)
    for number, key in enumerate("xsxx"):
        press(page, key, on=f"dog is also called name {number}")
    page.keyboard.press("Shift+A")
    expect(latest(page)).to_have_text("Accepted: 3 proposals")
    assert texts(zoo, Status.ACCEPTED) == [0, 2, 3]
    page.keyboard.press("u")
    expect(latest(page)).to_have_text("Undone: 3 proposals")
    page.get_by_label("Select all that are listed").check()
    page.get_by_role("button", name="Accept the selected").click()
    expect(latest(page)).to_have_text("Accepted: 40 proposals")
    assert texts(zoo, Status.PENDING) == [40, 41, 42, 43, 44]
    follow(page.get_by_role("link", name="History"))
    assert_accessible(page)
    follow(page.get_by_role("button", name="Undo all 40"))
    expect(page.get_by_role("status")).to_have_text("Undid 40 changes.")
    assert (len(zoo.queue.order()), zoo.show("dog").synonyms) == (45, ["hound"])


def test_the_queue_skips_and_repeats_nothing_while_decisions_reorder_it(zoo, visit):
    zoo.queue.submit(found(synonym("Dog", f"name {n}"), 0.9 - n / 500, signals={f"{n % 3}": 2}) for n in range(70))
    page, seen = visit(zoo), []
    for number in range(70):
        expect(heading(page)).not_to_have_text(seen[-1] if seen else "")
        expect(page.locator("#card")).to_have_attribute("aria-busy", "false")
        seen.append(heading(page).inner_text())
        page.keyboard.press("s" if number % 3 else "r")
    in_order = [f"dog is also called name {n}" for n in range(70)]
    assert (sorted(seen) == sorted(in_order), seen == in_order) == (True, False)


def test_filters_live_in_the_url_even_on_a_slow_link(zoo, visit):
    evidence = quotes(zoo, "Oaks grow.")
    zoo.queue.submit([found(concept("Tree", "oak"), 0.9, evidence=evidence), found(synonym("Paw", "foot"), 0.3)])
    propose(zoo, "dog", "is-a", "tree")
    rows = (page := slow_down(visit(zoo))).locator("#rows .sentence")
    page.get_by_label("Verdict").select_option("conflict")
    expect(rows).to_have_text(["dog is a kind of tree"])
    follow(page.get_by_role("link", name="Clear").first)
    choose(page, "Branch", "mammal")
    expect(rows).to_have_count(2)
    page.get_by_label("Learner").select_option("abi")
    expect(rows).to_have_text(["paw is also called foot"])
    assert "branch=" in page.url and "learner=abi" in page.url
    page.reload()
    expect(rows).to_have_text(["paw is also called foot"])
    for query in ("kind=concept", "min_confidence=0.5&max_confidence=0.95", f"document={evidence[0].digest}"):
        page.goto(f"/review?{query}")
        expect(rows).to_have_text(["oak is a kind of tree"])
    page.goto("/proposals/2")
    expect(heading(page)).to_have_text("paw is also called foot")


def test_filters_keep_the_focus_and_no_key_typed_in_them_decides(zoo, visit):
    zoo.queue.submit(
        [found(concept("Tree", "oak"), 0.9), found(concept("Dog"), 0.8), found(synonym("Dog", "cur"), 0.3)]
    )
    page, loads = visit(zoo), []
    page.on("load", loads.append)
    rows = page.locator("#rows .sentence")
    page.get_by_label("Least confidence").click()
    page.keyboard.type("0.5"), page.keyboard.press("Tab"), page.keyboard.press("Tab")
    expect(rows).to_have_count(2)
    page.keyboard.type("mammal", delay=20)
    expect(page.get_by_role("option", selected=True).filter(has=page.locator("code"))).to_contain_text("mammal")
    page.keyboard.press("Tab"), page.keyboard.type("arra", delay=100)
    expect(rows).to_have_text(["pug is a kind of dog"])
    assert (len(zoo.queue.find()), loads) == (3, [])
    page.get_by_label("Least confidence").click(), page.go_back()
    expect(rows).to_have_count(2)
    expect(page.get_by_label("Least confidence")).to_be_focused()
    page.get_by_role("link", name="Rejected").focus(), page.keyboard.type("ar")
    page.get_by_label("Least confidence").click(), page.keyboard.press("Escape")
    press(page, "j", on="oak is a kind of tree"), press(page, "a", on="pug is a kind of dog")
    expect(latest(page)).to_have_text("Accepted: pug is a kind of dog")


def test_two_curators_at_once(zoo, visit):
    add_team(zoo, ada="curator", bo="curator"), queue_names(zoo, 3)
    ada, bo = visit(zoo, name="ada"), visit(zoo, name="bo")
    expect(heading(bo)).to_have_text("dog is also called name 0")
    with FileLock(zoo.path / "decisions.lock"):  # even while the first decision is being checked
        with ada.expect_response("**/decisions/accept"):
            press(ada, "a", on="dog is also called name 0")
        bo.keyboard.press("r")
        expect(bo.get_by_role("alert")).to_contain_text("dog is also called name 0: ada has accepted it.")
    press(bo, "c", on="dog is also called name 1")
    bo.keyboard.type("Is this a breed?\n")
    expect(bo.locator(".comment")).to_contain_text("Is this a breed?")
    expect(latest(ada)).to_contain_text("Accepted")
    ada.reload()
    expect(ada.locator(".comment")).to_contain_text("bo")
    assert (sentences(zoo, Status.REJECTED), zoo.history()[-1].author) == ([], "ada")


def test_a_reader_follows_the_queue_and_cannot_decide(zoo, visit):
    add_team(zoo, rea="reader"), queue_names(zoo, 2)
    press(page := visit(zoo, name="rea"), "a", on="dog is also called name 0")
    press(page, "j", on="dog is also called name 0")
    expect(heading(page)).to_have_text("dog is also called name 1")
    assert (page.get_by_role("button", name="Accept").count(), len(zoo.queue.order())) == (0, 2)


def test_markup_stays_text_on_every_page(load, visit):
    markup = "<img src=x onerror=alert(1)>\"'></title></text><script>alert(2)</script>"
    escaped = markup.replace('"', '\\"')
    workspace = load(
        f"""{ZOO} <javascript:alert(3)> a owl:Class ; rdfs:label "old {escaped}"@en ; rdfs:comment "{escaped}"@en ;
        skos:altLabel "old {escaped}"@de, "old"@en ; rdfs:subClassOf :Dog ; skos:exactMatch <javascript:alert(4)> ."""
    )
    document = Document(f"<b>{markup}.txt", f"See old {markup} here.", title=markup)
    workspace.library.add_documents([document])
    evidence = Evidence(document.name, document.digest, document.text, ((8, 12),))
    workspace.queue.submit([Finding(Change(AddConcept(markup, "javascript:alert(3)", "en")), 0.5, markup, (evidence,))])
    workspace.queue.comment(1, "ada", markup)
    page = visit(workspace)

    def assert_shown_as_text(part="main"):
        expect(page.locator(part)).to_contain_text(markup)
        assert page.locator("body :is(img[src=x], script, [href^='javascript' i])").count() == 0

    expect(page.locator("blockquote")).to_have_text(document.text)
    assert_shown_as_text(".drawing")
    page.keyboard.press("e")
    assert_shown_as_text(".preview")
    page.keyboard.press("Escape")
    page.keyboard.press("a")
    assert_shown_as_text("#latest.ok")
    page.get_by_role("combobox", name="Search").fill("onerror")
    assert_shown_as_text(".quick-search")
    query = "/query?query=SELECT * { ?s ?p ?o }"
    for path in ("/search?q=onerror", "/history", "/history/2", "/documents", f"/documents/{document.digest}", query):
        page.goto(path)
        assert_shown_as_text()
    page.goto("/concept?iri=javascript:alert(3)")
    for part in ("h1", ".drawing", "[data-tree]", "blockquote"):
        assert_shown_as_text(part)
    page.get_by_role("button", name="Edit the definition").click()
    expect(page.locator("textarea")).to_have_value(markup)


def test_a_child_takes_its_proposed_parent_along_and_undo_brings_both_back(zoo, visit):
    zoo.queue.submit([found(new_concept("toy pug", "pug", "A very small pug."), 0.9), found(concept("Dog"), 0.8)])
    card = (page := visit(zoo)).locator(".card")
    expect(card).to_contain_text("Accepting it also accepts pug is a kind of dog")
    expect(card).to_contain_text("Definition: A very small pug.")
    assert_accessible(page)
    press(page, "a", on="toy pug is a kind of pug")
    expect(latest(page)).to_have_text("Accepted: toy pug is a kind of pug, with the proposed “pug” above it")
    expect(page.get_by_role("heading", name="The queue is empty")).to_be_visible()
    page.keyboard.press("u")
    expect(page.locator("#count")).to_have_text("2 pending")


def test_a_draft_can_be_reworded_and_a_synonym_left_out(zoo, visit):
    claim = new_concept("toy pug", "pug", "A smal pug.", ("PMID:1",), synonyms=["teacup", "mini pug"])
    zoo.queue.submit([found(claim, 0.9), found(concept("Dog"), 0.8)])
    press(page := visit(zoo), "e", on="toy pug is a kind of pug")
    page.get_by_label("Definition").fill("A small pug.")
    page.get_by_label("Leave out: “toy pug” is also called “teacup”").check()
    page.get_by_role("dialog").get_by_role("button", name="Accept").click()
    expect(latest(page)).to_contain_text("Accepted")
    [accepted] = [one.as_json() for one in zoo.queue.find(Status.ACCEPTED) if one.claim.text == "toy pug"]
    assert [accepted[key] for key in ("object", "definition", "references", "synonyms")] == [
        EX + "Pug",
        "A small pug.",
        ["PMID:1"],
        ["mini pug"],
    ]


def test_a_root_can_be_put_under_another_proposed_concept(zoo, visit):
    zoo.queue.submit([found(new_concept("toy pug", ""), 0.9), found(concept("Dog"), 0.8)])
    press(page := visit(zoo), "e", on="toy pug is a root concept")
    page.get_by_label("It is a root").uncheck()
    page.get_by_role("combobox", name="Parent").fill("pug")
    page.get_by_role("option", name="pug proposed", exact=True).click()
    page.get_by_role("dialog").get_by_role("button", name="Accept").click()
    expect(page.get_by_role("heading", name="The queue is empty")).to_be_visible()
    zoo.decisions.commit_pending()
    assert zoo.show("toy pug").parents == [EX + "Pug"]
