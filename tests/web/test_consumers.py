"""Classification, clustering and translation over HTTP and in the browser."""

from playwright.sync_api import expect

from consumers.classification.service import Classifier
from kg.storage.journal.translations import Unit
from tests.consumers.bilingual import NAMES
from tests.consumers.clinic import CLINIC, RULES, by_examples, table_of
from tests.support import EX, accept, propose, set_setting, traces
from tests.web.pages import Client, assert_accessible, follow


def script(workspace):
    client = Client(workspace)
    client.browser.environ_base["HTTP_AUTHORIZATION"] = "Bearer link"
    return client.app, lambda call, **fields: client.browser.post(f"/api/v1/{call}", json=fields)


def test_a_running_server_classifies_by_the_latest_revision_and_keeps_no_text(load):
    clinic = load(CLINIC)
    app, post = script(clinic)
    assert post("classify", text="A quorble.").status_code == 404
    assert post("classify", text="A quorble.", rules=RULES).json["class"] is None
    accept(clinic, ("acne", "synonym", "quorble"))
    assert post("classify", text="A quorble.", rules=RULES).json["class"] == "dermatology"
    assert post("index", text="A quorble.").json[0]["label"] == "acne"
    assert "Did you mean “acne”" in post("classify", text="x", rules=RULES + "a,acnee,Low").json["error"]["message"]
    clusters = post("cluster", texts=["acne", "angina", "eczema"], clusters=2, abi=False).json["clusters"]
    assert [sorted(one["documents"]) for one in clusters] == [["1", "3"], ["2"]]
    post("classify", text="Zebedee has acne.", rules=RULES)
    assert (len(clinic.documents), traces(clinic, "zebede")) == (0, set())
    with (limit := app.extensions["ontograft"].consumers.limit), limit:
        assert post("index", text="x").status_code == 503


def test_a_correction_serves_the_next_call_and_a_long_text_is_refused(load):
    names, pair = load(NAMES), {"source": "en", "target": "de"}
    post = script(names)[1]
    post("translate/corrections", sentence="Show the loan.", translation="Kredit zeigen.", **pair)
    [sentence] = post("translate", text="Show the river.", **pair).json["sentences"]
    assert (sentence["text"], sentence["stage"], sentence["concepts"][0]["used"]) == ("Fluss zeigen.", "pattern", True)
    set_setting(names, "limits", translate_characters=5)
    assert post("translate", text="Show the river.", **pair).status_code == 422


def test_a_translator_corrects_a_sentence_on_the_page(visit, load):
    names = load(NAMES)
    names.translations.add("en", "de", [Unit("A <i>beaver</i> has 2 paws.", "<i>Er</i> hat 2 Füße.", "<b>old</b>.po")])
    follow((page := visit(names, "/")).get_by_role("link", name="Translate"))
    page.get_by_label("Text").fill("\nA <i>beaver</i> has 4 paws.\nriver")
    follow(page.get_by_role("button", name="Translate"))
    expect(page.locator("#translation")).to_have_value("\n<i>Er</i> hat 4 Füße.\nFluss")
    expect(page.locator(".results .badge")).to_have_text(["Pattern", "Terms"])
    expect(page.locator(".note.warning")).to_contain_text("No label in “de”: beaver")
    assert_accessible(page)
    page.get_by_label("Translation of sentence 1").fill("Ein <i>Biber</i> hat 4 Pfoten.")
    page.get_by_role("button", name="Save to the memory").first.click()
    expect(page.locator("#translation")).to_have_value("\nEin <i>Biber</i> hat 4 Pfoten.\nFluss")
    follow(page.get_by_role("button", name="Translate"))
    expect(page.locator(".results .badge")).to_have_text(["Memory", "Terms"])
    expect(page.locator("#translation")).to_have_value("\nEin <i>Biber</i> hat 4 Pfoten.\nFluss")


def test_a_curator_defines_classes_classifies_and_clusters_in_the_browser(visit, load):
    def upload(label, name, text):
        page.get_by_label(label).set_input_files({"name": name, "mimeType": "text/csv", "buffer": text.encode()})

    follow((page := visit(load(CLINIC), "/")).get_by_role("link", name="Classify"))
    upload("File", "wards.csv", RULES)
    page.get_by_role("button", name="Define the classes").click()
    expect(page.locator(".job.ok")).to_be_visible()  # after which the page is not loaded again
    expect(page.get_by_role("heading", name="The classes of “wards”")).to_be_visible()
    page.get_by_label("Text", exact=True).fill("It was <b>Monday</b>. We saw <i>angina</i>.")
    follow(page.get_by_role("button", name="Classify the text"))
    expect(page.locator("#answer h2")).to_have_text("cardiology")
    expect(page.locator("#answer blockquote")).to_have_text("We saw <i>angina</i>.")
    upload("Documents. Choose none", "<b>a.csv", table_of(6))
    page.get_by_role("button", name="Classify the documents").click()
    expect(page.locator("#many .results > li")).to_have_count(6)
    assert_accessible(page)
    assert '"<b>a.csv, row 3",dermatology' in page.request.get(page.locator(".download").get_attribute("href")).text()
    follow(page.get_by_role("link", name="Cluster"))
    page.get_by_label("Number of clusters").fill("2")
    page.get_by_label("Merge the synonyms").uncheck()
    page.get_by_role("button", name="Cluster the documents").click()
    expect(page.locator("section.panel header .muted")).to_have_text(["3 documents"] * 2)
    assert_accessible(page)


def test_a_text_on_the_page_becomes_an_example(load):
    Classifier(clinic := load(CLINIC)).define(by_examples("bow"))
    client = Client(clinic, "link")
    assert "<h2>Unassigned</h2>" in client.post("/classify", text="A zorp.").text
    assert "now an example" in client.post("/classify/examples", True, text="A zorp.", **{"class": "dermatology"}).text
    assert "<h2>dermatology</h2>" in client.post("/classify", text="A zorp.").text


def test_a_label_proposal_stays_one_when_its_spelling_is_mended(zoo):
    number = propose(zoo, "dog", "synonym", "Hunt", "de", "label").id
    client = Client(zoo, "link")
    form = client.get(f"/review/{number}/amend").text
    assert '<option value="label" selected>' in form and 'name="language" value="de"' in form
    fields = {"action": "add-synonym", "subject": "dog", "text": "Hund", "language": "de", "scope": "label"}
    client.post("/api/v1/accept", ids=number, **fields)
    assert zoo.concepts.label(EX + "Dog", "de") == "Hund"


def test_texts_that_abi_clusters_for_a_caller_are_not_kept(example):
    texts = ["The zebedee horn is a trumpet.", "A zebedee horn is loud, like a trumpet.", "A violin.", "The violin."]
    assert len(script(example)[1]("cluster", texts=texts, clusters=2).json["clusters"]) == 2
    assert traces(example, "zebede") == set()
