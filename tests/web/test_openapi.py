"""The OpenAPI document is true, and its page works."""

import html
import os
import re
import shutil
import subprocess

import hypothesis
import pytest
import schemathesis
from playwright.sync_api import expect
from schemathesis import GenerationMode, checks

from kg import Workspace
from kg.storage.journal.accounts import Role
from tests.claims import concept, synonym
from tests.support import accept, found, quotes, require
from tests.web.pages import Client, add_team, assert_accessible, follow
from tests.zoo import PREFIXES, THESAURUS, ZOO, ZOO_OBO
from web.app import create_app
from web.server.site import Site


def test_the_document_covers_every_call_and_is_valid(zoo):
    app = create_app(zoo, Site())
    schema = schemathesis.openapi.from_wsgi("/openapi.json", app)
    schema.validate()
    described = {(method.upper(), path) for path, methods in schema.raw_schema["paths"].items() for method in methods}
    rules = [rule for rule in app.url_map.iter_rules() if rule.rule.startswith(("/api", "/healthz", "/openapi"))]
    paths = [(rule.methods - {"HEAD", "OPTIONS"}, re.sub(r"<\w+:(\w+)>", r"{\1}", rule.rule)) for rule in rules]
    assert described == {(method, path) for methods, path in paths for method in methods}


def test_generated_requests_get_only_the_answers_that_are_described(zoo):
    zoo.queue.submit([found(concept("Tree"), 0.6, concept("Pet"), evidence=quotes(zoo, "A pug."))])
    zoo.queue.submit([found(synonym("Dog", "cur"))])
    accept(zoo, ("dog", "eats", "tree"))
    add_team(zoo, cu="curator")
    headers = {"Authorization": f"Bearer {zoo.accounts.add_token('cu', 'fuzzing')[1]}"}
    schema = schemathesis.openapi.from_wsgi("/openapi.json", create_app(zoo, Site()))
    checks.load_all_checks()
    conformance = [checks.status_code_conformance, checks.content_type_conformance, checks.response_schema_conformance]
    answered = set()

    def check(case):
        answer = case.call_and_validate(headers=headers, checks=[checks.not_a_server_error, *conformance])
        answered.update([case.operation.label] * (answer.status_code == 200))

    quick = hypothesis.settings(
        max_examples=5, derandomize=True, database=None, deadline=None, suppress_health_check=hypothesis.HealthCheck
    )
    operations = [result.ok() for result in schema.get_all_operations()]
    for operation in operations:
        for examples in operation.get_strategies_from_examples():
            hypothesis.settings(quick, max_examples=1)(hypothesis.given(examples)(check))()
        for mode in GenerationMode if operation.query or operation.body else [GenerationMode.POSITIVE]:
            quick(hypothesis.given(operation.as_strategy(generation_mode=mode))(check))()
    assert len(answered) >= len(operations) - 2  # a proposal can be decided only once


@pytest.mark.parametrize(
    ("name", "content"), [("a.obo", ZOO_OBO), ("a.ttl", THESAURUS), ("a.ttl", PREFIXES + ":Lone a owl:Class .")]
)
def test_the_examples_come_from_the_ontology_at_hand(load, name, content):
    client = Client(load(content, name))
    urls = re.findall(r"<code>curl (?:&#39;)?http://localhost(/[^<\s]*?)(?:&#39;)?</code>", client.get("/docs").text)
    assert len(urls) > 10 and {client.get(html.unescape(url)).status_code for url in urls} == {200}


def test_the_page_needs_no_ontology_and_says_when_reading_needs_a_token(tmp_path):
    add_team(workspace := Workspace.create(tmp_path / "empty"))
    remote = Client(workspace, "root", Site(is_local=False))
    assert "/api/v1/parts \\\n  -H &#34;Authorization" in remote.get("/docs").text
    assert Client(workspace).get("/openapi.json").json["paths"]["/api/v1/parts"]["get"]["security"][0] == {}


def test_the_page_is_linked_accessible_and_its_examples_run(visit, load):
    require(shutil.which("curl"), "curl")
    workspace = load(ZOO.replace('"mammal"', '"<b>mammal</b>\'s $(exit)"'))
    workspace.queue.submit([found(synonym("Dog", "cur"))])
    workspace.accounts.add("cu", "cu's password", Role.ADMIN)
    follow((page := visit(workspace, "/", "cu")).get_by_role("link", name="API"))
    for call in ("concepts", "ancestors", "accept"):
        page.locator(f"#{call} summary").click()
    page.locator("#ancestors").get_by_label("direct").check()
    for call, words in {"concepts": "<b>mammal</b>", "ancestors": '"total": 1'}.items():
        page.locator(f"#{call}").get_by_role("button", name="Send").click()
        expect(page.locator(f"#{call} .answer")).to_contain_text(words)
    page.locator("#ancestors").get_by_role("link", name="PageOfTerm").click()
    expect(page.locator("#PageOfTerm")).to_be_visible()
    assert_accessible(page)

    commands = page.locator("pre:not(.answer)").all_text_contents()
    script = "\n".join(f"{command} -s -o /dev/null -w '%{{http_code}} '" for command in commands)
    token = {"TOKEN": workspace.accounts.add_token("cu", "examples")[1], "no_proxy": "*"}
    statuses = subprocess.check_output(["sh", "-c", script], env=os.environ | token, text=True).split()
    failed = [command for command, status in zip(commands, statuses, strict=True) if status != "200"]
    # The proposal has just been accepted, and the example of a removal must not remove a real document.
    assert [re.search(r"/api/v1/([\w/]+)", command)[1] for command in failed] == ["reject", "documents/remove"]
