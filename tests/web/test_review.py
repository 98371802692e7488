import pytest
from lxml import html

from kg.model.proposal import Claim
from tests.claims import concept, relation, synonym
from tests.support import EX, found, quotes
from tests.zoo import ZOO_WITH_DIETS
from web.app import create_app


def logged_in(workspace):
    client = create_app(workspace, "token").test_client()
    client.get("/login?token=token")
    return client


def page_at(client, url="/review"):
    return html.fromstring(client.get(url).text)


def press(client, form, action):
    data = {"csrf_token": form.fields["csrf_token"], "action": action}
    return html.fromstring(client.post(form.action, data=data, follow_redirects=True).text)


def words(element):
    return " ".join(element.text_content().split())


def test_the_page_shows_mappings_wholes_and_pages_as_text(zoo):
    mapping = found(Claim.of_mapping(EX + "Dog", "https://other.example/1"), object_label="<b>Canis</b>")
    pug = found(concept("Dog"), wholes=((EX + "Pet", 0.3),), evidence=quotes(zoo, "Pugs snore.", page=4))
    zoo.queue.submit([mapping, pug])
    text = words(page_at(logged_in(zoo)))
    assert "dog exactly matches <b>Canis</b> (https://other.example/1)" in text
    assert ("Perhaps part of pet (0.30)" in text, "Pug.txt, p. 4" in text, "Mappings 1" in text) == (True, True, True)


def test_a_button_accepts_an_alternative(zoo):
    zoo.queue.submit([found(concept("Tree"), 0.6, concept("Pet"), synonym("Dog"))])
    client = logged_in(zoo)
    form = page_at(client).find_class("alternative")[1]
    assert "dog is also called pug" in words(form)
    press(client, form, "accept")
    zoo.decisions.settle()
    assert "Accepted: dog is also called pug" in words(page_at(client))


@pytest.mark.parametrize(("reading", "notice"), [(concept("Tree"), "no longer offers"), (concept("Dog"), "as no. 2")])
def test_an_outdated_page_accepts_nothing(zoo, reading, notice):
    zoo.queue.submit([found(concept("Tree"), 0.6, concept("Pet"))])
    client = logged_in(zoo)
    [form] = page_at(client).find_class("alternative")
    zoo.queue.submit([found(reading, 0.6, concept("Sponge"))])
    assert (notice in words(press(client, form, "accept")), zoo.revision) == (True, 1)


def test_an_unchecked_alternative_can_be_confirmed(load, monkeypatch):
    monkeypatch.setenv("PATH", "")
    workspace = load(ZOO_WITH_DIETS)
    workspace.queue.submit([found(relation("Sheep", "related-to", "Paw"), 0.6, relation("Sheep", "eats", "Paw"))])
    client = logged_in(workspace)
    press(client, page_at(client).find_class("alternative")[0], "accept")
    workspace.decisions.settle()
    press(client, page_at(client).xpath("//aside//form")[0], "confirm")
    workspace.decisions.settle()
    assert (workspace.history()[-1].summary, bool(workspace.history()[-1].unchecked)) == ("“sheep” eats “paw”", True)


def test_paging_skips_and_repeats_nothing_while_decisions_reorder_the_queue(zoo):
    zoo.queue.submit(
        found(synonym("Dog", f"name {n}"), 0.9 - n / 500, signals={f"group {n % 3}": 2}) for n in range(90)
    )
    client, passed, url = logged_in(zoo), [], "/review"
    while url:
        page = page_at(client, url)
        for _ in range(2):
            passed += page.xpath("//article[1]/h2/strong/text()")
            page = press(client, page.xpath("//article/form")[0], "reject")
        passed += page.xpath("//article/h2/strong/text()")
        url = "".join(page.xpath("//a[.='Next']/@href"))
    assert sorted(passed) == sorted(f"name {n}" for n in range(90))
    assert passed != [f"name {n}" for n in range(90)]
    assert page_at(client, "/review?page=99").xpath("//nav[@class='pages']/span/text()") == ["Page 4 of 4"]
