"""Who may do what."""

import re
import subprocess
from io import BytesIO

import pytest

from kg.settings import ServerSettings
from kg.storage.journal.accounts import Role
from tests.claims import synonym
from tests.support import COMMAND, EX, accept, found, journal_of, quotes, set_setting
from tests.web.jobs import finished
from tests.web.pages import Client, add_team
from web.app import create_app
from web.server.site import Site

# The least that each route needs, written out apart from the routes' own declarations.
OPEN = {"/login", "/logout", "/healthz", "/static/<path:filename>"}
ONTOLOGY = {"/", "/search", "/search/suggestions", "/hierarchy", "/hierarchy/branch", "/concept", "/why", "/query"}
ONTOLOGY |= {"/concept/instances", "/data", "/language", "/api/v1/instances", "/api/v1/data"}
ONTOLOGY |= {"/sparql", "/sparql/reasoned", "/sparql/data", "/sparql/reasoned/data"}
ONTOLOGY |= {"/docs", "/openapi.json", "/api/v1/annotate", "/api/v1/suggest", "/api/v1/concepts/<path:concept>"}
LOOKUPS = ["lookup", "ancestors", "descendants", "parts", "wholes", "associations", "path", "similarity"]
ONTOLOGY |= {"/api/v1/batch/concepts", *(f"/api/v1/{kind}{call}" for kind in ("", "batch/") for call in LOOKUPS)}
ONTOLOGY |= {"/reconcile", "/reconcile/preview", "/reconcile/view", "/reconcile/properties"}
ONTOLOGY |= {f"/reconcile/suggest/{kind}" for kind in ("entity", "type", "property")}
FOR_ADMINS = {"/team", "/team/<name>", "/jobs/import"}
READERS_MAY_POST = {
    "/review/rows",
    "/classify",
    "/translate",
    *(f"/api/v1/{call}" for call in ("classify", "index", "cluster", "translate")),
    "/jobs/export",
    "/account/password",
    "/account/tokens",
    "/account/tokens/<int:token>/revoke",
}
FORMS = {"/edit", "/edit/suggestion", "/edit/completions", "/review/<int:proposal>/amend"}


def least_role(rule, method):
    if rule in FOR_ADMINS:
        return Role.ADMIN
    return Role.CURATOR if rule in FORMS or (method != "GET" and rule not in READERS_MAY_POST) else Role.READER


@pytest.fixture
def secretive(zoo):
    """Each private thing has the word "secret" in it."""
    add_team(zoo, cu="curator", rea="reader")
    zoo.queue.submit([found(synonym("Dog", "secret name"), evidence=quotes(zoo, "The secret dog barks."))])
    zoo.queue.comment(1, "secret author", "A secret remark.")
    zoo.accounts.add_token("root", "secret purpose")
    accept(zoo, ("claw", "part-of", "paw"))
    return zoo


def contents(workspace):
    return journal_of(workspace.path), sorted(workspace.cache.glob("jobs/*/request.json"))


def calls(app, workspace):
    """Every route with every method, and with parameters that would make it act."""
    values = {"proposal": 1, "decision": 1, "revision": 2, "number": 1, "token": 1, "filename": "icon.svg"}
    fields = {
        "q": "dog",
        "iri": EX + "Dog",
        "subject": "dog",
        "ids": 1,
        "text": "x",
        "query": "DESCRIBE :Dog",
        "tag": "de",
    }
    fields |= dict.fromkeys(["concept", "other", "names", "label"], "dog")
    for rule in app.url_map.iter_rules():
        named = {**values, "digest": workspace.library.digests()[0], "concept": "dog", "name": "cu"}
        action = {"action": "remove" if "team" in rule.rule else "retire"} if re.search("team|edit", rule.rule) else {}
        for method in rule.methods - {"HEAD", "OPTIONS"}:
            yield (
                rule.rule,
                method,
                re.sub(r"<(?:\w+:)?(\w+)>", lambda m, named=named: str(named[m[1]]), rule.rule),
                fields | action,
            )


@pytest.mark.parametrize("who", ["local visitor", "remote visitor", "public visitor", "rea", "cu", "rea's token"])
def test_without_the_role_no_route_writes_or_shows_a_proposal_or_a_document(secretive, who):
    sites = {"remote visitor": Site(is_local=False), "public visitor": Site(is_local=False, public_read=True)}
    app, name = create_app(secretive, sites.get(who, Site())), None if "visitor" in who else who.split("'")[0]
    Client(secretive, "root", app=app).post("/jobs/export", format="markdown"), finished(secretive)
    client, role = Client(secretive, name if name == who else None, app=app), name and secretive.accounts.get(name).role
    headers = {"X-CSRFToken": client.csrf}
    if "token" in who:
        headers["Authorization"] = f"Bearer {secretive.accounts.add_token(name, 'test')[1]}"
    before, refused, shown = contents(secretive), 0, 0
    for rule, method, path, fields in calls(app, secretive):
        is_read = rule in ONTOLOGY and (method == "GET" or rule != "/sparql/data")
        is_open = rule in OPEN or (is_read and who != "remote visitor")
        is_open |= rule == "/metrics" and who not in ("remote visitor", "public visitor")
        has_role = role and role.includes(least_role(rule, method)) and (name == who or rule.startswith("/api/"))
        if method != "GET" and (has_role or rule in OPEN):
            continue
        given = {"data" if method == "POST" else "query_string": fields}
        answer = client.browser.open(path, method=method, headers=headers, **given)
        if is_open or has_role:
            assert answer.status_code in (200, 302, 303), (rule, answer.text)
            shown += "secret" in answer.text
        else:
            assert answer.status_code in (401, 403) or answer.location.startswith("/login"), rule
            refused += 1
        assert has_role or (name == who and is_open) or "secret" not in answer.text, rule
    assert (contents(secretive) == before, refused > 2, bool(shown)) == (True, True, bool(role))


def test_no_write_goes_without_the_pages_token(secretive):
    client = Client(secretive, "root")
    before = contents(secretive)
    for rule, method, path, fields in calls(client.app, secretive):
        if method == "POST" and rule not in ONTOLOGY:
            answer = client.browser.post(path, data=fields, headers={"Authorization": "Bearer wrong"})
            assert (rule, answer.status_code, "out of date" in answer.text) == (rule, 400, True)
    assert contents(secretive) == before


def test_the_link_works_until_there_is_an_account(zoo):
    assert Client(zoo).get("/login?token=wröng").status_code == 401
    first, second = Client(zoo, "link"), Client(zoo, "link")
    cookie, third = first.app.config["SESSION_COOKIE_NAME"], Client(zoo, "link", app=first.app)
    copied = third.browser.get_cookie(cookie).value
    third.post("/logout"), third.browser.set_cookie(cookie, copied)
    assert (second.get("/review").status_code, third.get("/review").status_code) == (200, 302)
    assert "You are logged in" in first.post("/team", follow=True, name="ada", password="x" * 10, again="x" * 10).text
    assert (zoo.accounts.all(), second.get("/review").status_code) == ([("ada", Role.ADMIN)], 302)
    assert Client(zoo).get("/api/v1/proposals", headers={"Authorization": "Bearer link"}).status_code == 401


def test_logging_out_a_new_password_and_removal_end_sessions(secretive):
    def is_in(client):
        return client.get("/review").status_code == 200

    one, two, three = (Client(secretive, "cu") for _ in range(3))
    copy, cookie = Client(secretive), one.app.config["SESSION_COOKIE_NAME"]
    copy.browser.set_cookie(cookie, one.browser.get_cookie(cookie).value)
    assert is_in(copy)  # also after a restart, as each client has a server of its own
    one.post("/logout")
    two.post("/account/password", current="cu's password", password="x" * 10, again="x" * 10)
    assert list(map(is_in, (one, copy, two, three))) == [False, False, True, False]
    Client(secretive, "root").post("/team/cu", action="remove")
    assert not is_in(two)


def test_a_token_is_shown_once_and_works_until_it_is_revoked(secretive):
    client, script = Client(secretive, "cu"), Client(secretive)
    token = re.search(r"ontograft_[\w-]+", client.post("/account/tokens", purpose="my script").text)[0]
    headers = {"Authorization": f"Bearer {token}"}
    assert token not in client.get("/account").text + str(contents(secretive))
    answer = script.browser.post("/api/v1/accept", json={"ids": [1]}, headers=headers).json
    assert [(one["curator"], one["outcome"]) for one in answer["decisions"]] == [("cu", "committed")]
    client.post("/account/tokens/1/revoke")  # someone else's
    client.post(f"/account/tokens/{secretive.accounts.tokens('cu')[0].id}/revoke")
    assert (script.get("/api/v1/proposals", headers=headers).status_code, len(secretive.accounts.tokens())) == (401, 1)


def test_logins_are_throttled_and_lead_only_to_this_server(secretive):
    client = Client(secretive)
    for target, place in [
        ("/history?a=1", "/history?a=1"),
        *((other, "/review") for other in ("//x.example", "/\\x", "/\t/x", "http://x")),
    ]:
        assert client.post("/login", name="CU", password="cu's password", next=target).location == place
    assert [client.post("/login", name="cu", password="wrong").status_code for _ in range(6)] == [401] * 5 + [429]
    assert client.post("/login", name="cu", password="cu's password").status_code == 429
    assert secretive.accounts.verify("cu", "cu's password", "another address").name == "cu"


def test_headers_cookies_and_host_names(secretive):
    local = Client(secretive, site=Site.of(ServerSettings())).browser
    hosts = ("localhost:1", "[::1]:1", "192.0.2.1", "rebound.example", "localhost.rebound.example", "[")
    assert [local.get("/api/v1/lookup?q=dog", headers={"Host": host}).status_code for host in hosts] == [
        200,
        200,
        401,
        400,
        400,
        400,
    ]
    proxied = Client(secretive, site=Site.of(ServerSettings(url="https://Onto.example"))).browser
    assert proxied.get("/api/v1/lookup?q=dog").status_code == 401  # a proxy may pass any name on
    answer = proxied.get("/login", base_url="https://onto.example")
    assert {"Secure", "HttpOnly", "SameSite=Lax"} <= set(answer.headers["Set-Cookie"].split("; "))
    policy = answer.headers["Content-Security-Policy"]
    assert (policy.startswith("default-src 'none'"), "unsafe" in policy) == (True, False)


@pytest.mark.parametrize("options", [("--host", "0.0.0.0"), ("--url", "https://onto.example")])
def test_serving_beyond_loopback_needs_an_account(zoo, options):
    result = subprocess.run(
        [COMMAND, "serve", "-w", zoo.path, "--port", "0", *options], capture_output=True, text=True, timeout=60
    )
    assert (result.returncode, "needs an account" in result.stderr) == (2, True)


def test_only_an_upload_may_be_large_and_only_up_to_its_limit(zoo):
    client = Client(zoo, "link")
    set_setting(zoo, "limits", upload_mb=2)
    assert client.post("/decisions/comment/1", text="x" * 1_100_000).status_code == 413
    answer = client.post("/jobs/documents", documents=(BytesIO(b"x " * 1_100_000), "a.txt"))
    assert (answer.status_code, "limit of 2 MB" in answer.text) == (413, True)
    client.post("/jobs/documents", documents=(BytesIO(b"x " * 600_000), "a.txt"))
    assert (finished(zoo).stage, len(zoo.library)) == ("done", 1)


@pytest.mark.parametrize("role", ["reader", "admin"])
def test_the_team_form_keeps_name_and_role_after_a_mistyped_password(zoo, role):
    add_team(zoo)
    page = Client(zoo, "root").post("/team", follow=True, name="ada", role=role, password="a" * 10, again="b" * 10).text
    assert all(part in page for part in ("passwords differ", 'name="name" value="ada"', f'value="{role}" selected'))
