"""Two servers under a sub-path, behind nginx with the manual's own configuration."""

import re
import shutil
import subprocess
from contextlib import ExitStack

import pytest
import requests
from playwright.sync_api import expect

from kg.settings import ServerSettings
from tests.support import ROOT, free_port, listening, propose, require, serving
from tests.web.pages import Client, add_team, follow, press
from web.server.site import Site


@pytest.fixture
def proxied(zoo, tmp_path):
    require(nginx := shutil.which("nginx") or shutil.which("/usr/sbin/nginx"), "nginx")
    add_team(zoo, ada="curator")
    certificate = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost", "-out", "fullchain.pem"]
    key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", "key.pem"]
    subprocess.run(["openssl", "req", "-x509", *certificate, *key], cwd=tmp_path, check=True, capture_output=True)
    with ExitStack() as stack:
        url, servers = f"https://localhost:{(outer := free_port())}/ontology", []
        text = re.sub("/etc/ssl/example.org|/var/log/nginx", str(tmp_path), (ROOT / "docs/nginx.conf").read_text())
        for port in (7300, 7301):
            text = text.replace(f":{port};", f":{(inner := free_port())};")
            servers.append(stack.enter_context(serving("serve", "-w", zoo.path, "--url", url, port=inner)))
        paths = (f"{kind}_temp_path {tmp_path};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        text = " ".join(paths) + "access_log off;" + text.replace("listen 443", f"listen 127.0.0.1:{outer}")
        (tmp_path / "nginx.conf").write_text(f"daemon off; master_process off; pid pid; events {{}} http {{ {text} }}")
        stack.enter_context(listening(outer, nginx, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"))
        yield url, servers


def test_a_curator_and_a_program_work_through_the_proxy(zoo, proxied, browser, tmp_path):
    (url, servers), strays = proxied, []
    propose(zoo, "dog", "synonym", "cur")
    with browser.new_context(ignore_https_errors=True) as context:
        page = context.new_page()
        page.on("response", lambda one: strays.append(one.url) if one.status >= 400 or url not in one.url else None)
        page.goto(url + "/review")
        page.get_by_label("Name").fill("ada"), page.get_by_label("Password").fill("ada's password")
        follow(page.get_by_role("button", name="Log in"))
        with page.expect_response(lambda one: "/decisions?" in one.url and one.json()["finished"]):
            press(page, "a", re.compile("cur"))
        assert [(cookie["path"], cookie["secure"]) for cookie in context.cookies()] == [("/ontology", True)]
        for path in ("", "/concept?iri=dog", "/hierarchy", "/history", "/query", "/docs", "/translate", "/account"):
            page.goto(url + path)
            targets = page.eval_on_selector_all(
                "a[href], form[action]", "all => all.map(one => one.href ?? one.action)"
            )
            strays += [to for to in map(str, targets) if "localhost" in to and not to.startswith(url)]
        page.goto(url + "/concept?iri=dog")
        expect(page.get_by_role("main")).to_contain_text("cur")
    assert strays == []

    headers = {"Authorization": f"Bearer {zoo.accounts.add_token('ada', 'test')[1]}"}

    def get(path, **options):
        return requests.get(url + path, **{"headers": headers, "verify": tmp_path / "fullchain.pem"} | options)

    assert [get(path, headers={}).status_code for path in ("/sparql?query=ASK{}", "/metrics", "/healthz")] == [
        401,
        401,
        200,
    ]
    assert get("/openapi.json").json()["servers"] == [{"url": url}]
    assert get("/reconcile").json()["view"]["url"].startswith(f"{url}/reconcile/view")
    assert f"<{url}/sparql>" in get("/sparql").text
    servers[0]["process"].terminate(), servers[0]["process"].wait()
    assert [get("/sparql?query=ASK { :Dog ?p 'cur'@en }").json()["boolean"] for _ in range(4)] == [True] * 4


def test_a_login_leads_to_no_other_application_on_the_host(zoo):
    add_team(zoo)
    client = Client(zoo, site=Site.of(ServerSettings(url="http://localhost/ontology")))
    client.browser.environ_base["SCRIPT_NAME"], options = "/ontology", {"base_url": "http://localhost/ontology"}
    csrf = re.search(r'csrf_token" value="(.*?)"', client.get("/login", **options).text)[1]
    form = {"name": "root", "password": "root's password", "csrf_token": csrf}
    assert client.browser.post("/login", data=form | {"next": "/other"}, **options).location == "/ontology/"
    assert client.get("/login?next=/ontology/history", **options).location == "/ontology/history"


def test_without_a_url_a_forwarded_request_is_no_local_one(zoo, tmp_path):
    require(nginx := shutil.which("nginx") or shutil.which("/usr/sbin/nginx"), "nginx")
    add_team(zoo)
    paths, port = ["/metrics", "/api/v1/lookup?q=dog", "/sparql?query=ASK{}"], free_port()
    with serving("serve", "-w", zoo.path) as server:

        def statuses(url=server["url"], **headers):
            return {requests.get(url + path, headers=headers).status_code for path in paths * 2}

        assert statuses() == {200}
        for header in ("X-Forwarded-For", "X-Forwarded-Host", "Forwarded", "X-Real-IP", "Via"):
            assert statuses(**{header: "127.0.0.1"}) == {401}
        assert statuses(Via="x", Authorization=f"Bearer {zoo.accounts.add_token('root', 'a test')[1]}") == {200}
        folders = "".join(
            f"{kind}_temp_path {tmp_path};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        site = f"listen 127.0.0.1:{port}; location / {{ proxy_pass {server['url']}; }}"
        bare = f"{folders} access_log off; server {{ {site} }}"
        (tmp_path / "nginx.conf").write_text(f"daemon off; master_process off; pid pid; events {{}} http {{ {bare} }}")
        with listening(port, nginx, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"):
            assert statuses(f"http://127.0.0.1:{port}") == {401}
