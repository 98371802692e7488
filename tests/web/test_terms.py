"""Whole terms in the browser and by API, and a page that shows all of a concept."""

import pytest
from playwright.sync_api import expect

from tests.support import OBO, edit, require_java
from tests.web.pages import Client, assert_accessible, choose, follow
from tests.zoo import ZOO, ZOO_WITH_DIETS


def api(workspace):
    client = Client(workspace).browser
    client.environ_base["HTTP_AUTHORIZATION"] = "Bearer link"
    return client


def test_a_label_a_reference_and_one_confirmation_make_a_term(cells, visit):
    page = visit(cells, "/hierarchy")
    page.get_by_role("button", name="Add a concept").click()
    page.get_by_label("Label").fill("neuron of lung")
    expect(page.get_by_label("Equivalent to")).to_have_value("neuron and 'part of' some lung")
    page.get_by_label("Label").fill("Fibroblasts of lung")
    expect(page.locator(".suggestion")).to_contain_text("It may be the same as fibroblast of lung")
    expect(page.get_by_label("Definition")).to_have_value("")
    page.get_by_label("Label").fill("fibroblast of thyroid gland")
    page.get_by_label("References").fill("PMID:12")
    expect(page.locator(".position")).to_contain_text("under fibroblast, cell of thyroid gland.")
    assert_accessible(page)
    follow(page.get_by_role("button", name="Add the concept"))
    expect(page.locator("p.definition")).to_contain_text("Any fibroblast that is part of a thyroid gland. PMID:12")
    expect(page.locator("#axioms")).to_contain_text("fibroblast and 'part of' some 'thyroid gland'")
    expect(page.locator(".identifiers")).to_contain_text("defined class")
    expect(page.locator("#relations li").filter(has_text="by definition")).to_have_text("thyroid gland by definition")
    assert_accessible(page)


def test_the_form_takes_every_part_and_keeps_what_was_typed(cells, visit):
    page = visit(cells, "/hierarchy")
    page.get_by_role("button", name="Add a concept").click()
    page.get_by_label("Definition").fill("My own words.")
    page.get_by_label("Label").fill("neuron of liver")
    page.get_by_role("button", name="neuron", exact=True).click()
    expression = page.get_by_label("Equivalent to")
    expression.fill("neuron and par")
    for option in ("'part of'", "some"):
        page.get_by_role("option", name=option).first.click()
    expression.press_sequentially("thyr")
    page.get_by_role("option", name="'thyroid gland'").first.click()
    for number, text in enumerate(("", "NL")):
        page.get_by_role("button", name="+ Synonym").click()
        page.get_by_label("Synonym", exact=True).nth(number).fill(text)
    page.get_by_label("Type", exact=True).nth(1).select_option(label="abbreviation")
    page.get_by_label("Its sources").nth(1).fill("PMID:3")
    page.get_by_role("button", name="+ Relation").click()
    choose(page, "Concept", "heart")
    page.get_by_text("Comment, subsets").click()
    page.get_by_label("Comment", exact=True).fill("<b>Rare.</b>"), page.get_by_label("core").check()
    follow(page.get_by_role("button", name="Add the concept"))
    term = cells.show("neuron of liver")
    assert (term.definition, term.synonyms) == ("My own words.", ["NL"])
    assert term.axioms == [
        *("EquivalentTo: neuron and 'part of' some 'thyroid gland'", "SubClassOf: neuron"),
        "SubClassOf: 'part of' some heart",
    ]
    expect(page.locator("#annotations")).to_contain_text("<b>Rare.</b>")
    expect(page.get_by_role("listitem").filter(has_text="NL")).to_contain_text("PMID:3 · abbreviation")

    def change(opener, button, **typed):
        page.keyboard.press("Escape")
        page.get_by_role("button", name=opener, exact=True).click()
        for label, text in typed.items():
            page.get_by_role("dialog").locator(f"[name={label}]").fill(text)
        follow(page.get_by_role("dialog").get_by_role("button", name=button, exact=True))

    change("Edit the logical definition", "Save the logical definition", text="neuron and 'part of' some liver")
    change("Change NL", "Save the synonym", text="NoL")
    change("Edit the definition", "Save the definition", references="PMID:4, PMID:5")
    change("Edit the comment", "Save", text="")
    change("Remove the subset", "Remove")
    term = cells.show("neuron of liver")
    notes = {
        one["value"]: len(one["annotations"]) for one in term.annotations if one["label"] not in ("date", "contributor")
    }
    assert (term.equivalent_to, notes) == (
        "neuron and 'part of' some liver",
        {"My own words.": 2, "NoL": 2, "neuron of liver": 0},
    )


def test_the_api_takes_a_whole_term_and_no_unknown_field(cells):
    client = api(cells)
    found = client.get("/api/v1/suggest?label=neuron+of+liver").json
    term = {"action": "add-concept", "text": "neuron of liver", "references": ["PMID:1"], "subsets": ["core"]}
    term |= {name: found[name] for name in ("definition", "equivalent_to", "relations")}
    term |= {"synonyms": ["hepatic neuron", {"text": "NL", "scope": "related", "type": "abbreviation"}]}
    proposal = client.post("/api/v1/proposals", json=term).json
    assert [proposal[name] for name in ("object", "references", "synonyms", "equivalent_to")] == [
        *(OBO + "CELL_0000003", ["PMID:1"], ["hepatic neuron", "NL"], "neuron and 'part of' some liver")
    ]
    assert client.post("/api/v1/accept", json={"ids": [proposal["id"]]}).json["decisions"][0]["outcome"] == "committed"
    assert client.get("/api/v1/concepts/neuron of liver").json["equivalent_to"] == found["equivalent_to"]
    define = {"action": "define", "subject": "neuron", "text": "A nerve cell."}
    for wrong, problem in (
        (define | {"xref": "PMID:1"}, "no field “xref”"),
        (define | {"comment": "Hm."}, "no field “comment”"),
        (define | {"reason": "Hm."}, "takes no reason"),
        (term | {"synonyms": [{"text": "a", "xref": "b"}]}, "no field “xref”"),
        ({"action": "add-concept", "text": "glia", "comment": "Hm."}, "Choose a parent"),
    ):
        error = client.post("/api/v1/edits", json=wrong).json["error"]
        assert (error["status"], problem in error["message"]) == (400, True), error


def test_a_proposed_logical_definition_is_reviewed_and_reworded(cells, visit):
    cells.queue.propose(
        cells.editing.define_logically("fibroblast of skin", "fibroblast and 'part of' some heart"), "me"
    )
    page = visit(cells, "/review?kind=logical-definition")
    expect(page.locator(".card")).to_contain_text("Logical definition")
    page.keyboard.press("e")
    page.get_by_label("Logical definition of").fill("fibroblast and 'part of' some skin")
    page.get_by_role("dialog").get_by_role("button", name="Accept").click()
    page.get_by_role("dialog").wait_for(state="detached")
    page.goto("/concept?iri=fibroblast of skin")
    cells.decisions.decide(list)
    assert cells.show("fibroblast of skin").equivalent_to == "fibroblast and 'part of' some skin"


def test_a_page_has_closure_axioms_and_what_only_hermit_finds(load):
    require_java()
    wolfish = ':Wolfish a owl:Class ; rdfs:label "wolfish" ; rdfs:subClassOf :Sheep, [ a owl:Restriction ;'
    workspace = load(ZOO_WITH_DIETS + wolfish + " owl:onProperty :eats ; owl:someValuesFrom :Dog ] .")
    client = Client(workspace, "link")
    assert '<span class="keyword"> only </span>' in client.get("/concept?iri=sheep").text
    assert "nsatisfiable" not in client.get("/concept?iri=wolfish").text
    workspace.check()
    assert "<b>Unsatisfiable.</b>" in client.get("/concept?iri=wolfish").text
    assert (
        "unsatisfiable</span>"
        in client.get("/hierarchy/branch", query_string={"parent": workspace.show("sheep").iri}).text
    )


@pytest.mark.parametrize("other", [":Dog", '":Dog"', '"https://example.org/zoo/Dog"'])
def test_a_retired_concepts_page_links_to_what_to_consider(load, other):
    consider = f':Beast <http://www.geneontology.org/formats/oboInOwl#consider> {other}, "ask us", [ a :Pet ] .'
    page = Client(load(ZOO + consider), "link").get("/concept?iri=beast").text
    assert ">dog</a>." in page.partition("Consider ")[2].partition("</p>")[0]


def test_a_retired_concept_is_found_with_its_replacement(cells, load):
    edit(cells, "retire", "neuron of skin", "neuron")
    for workspace, typed, heir in (
        (cells, "neuron of skin", "neuron"),
        (cells, "CELL:0000014", "neuron"),
        (load(ZOO), "beast", "animal"),
    ):
        first = (
            Client(workspace, "link").get("/search", query_string={"q": typed}).text.partition('<ol class="results')[2]
        )
        first = first.partition("</li>")[0]
        assert "retired</span>" in first and f">{heir}</a>" in first.partition("replaced by")[2]
