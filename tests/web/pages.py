"""What the tests of the pages share."""

import re

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from kg.storage.journal.accounts import Role
from web.app import create_app
from web.server.site import Site

_ANY_THROUGHPUT = {"downloadThroughput": -1, "uploadThroughput": -1}


def assert_accessible(page):
    """In light and in dark."""
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        violations = Axe().run(page).response["violations"]
        serious = [found for found in violations if found["impact"] in ("serious", "critical")]
        assert [(page.url, found["id"], found["nodes"][0]["html"]) for found in serious] == []


def slow_down(page):
    """On a slow link, a page arrives well before its scripts."""
    session = page.context.new_cdp_session(page)
    session.send("Network.enable")
    session.send("Network.emulateNetworkConditions", {"offline": False, "latency": 200} | _ANY_THROUGHPUT)
    return page


def loading(page):
    """For a step that leads to another page. Until that has loaded, Chromium drops keys and refuses to go back."""
    return page.expect_event("load")


def follow(control):
    with loading(control.page):
        control.click()


def heading(page):
    return page.locator(".card h2")


def press(page, key, on):
    """Once the card says that, as a curator would."""
    expect(heading(page)).to_have_text(on)
    page.keyboard.press(key)


def choose(page, label, text):
    field = page.get_by_role("combobox", name=label, exact=True)
    field.fill(text)
    expect(page.get_by_role("option", selected=True).filter(has=page.locator("code"))).to_contain_text(text)
    field.press("Enter")


def add_team(workspace, **roles):
    for name, role in {"root": "admin", **roles}.items():
        workspace.accounts.add(name, f"{name}'s password", Role(role))


class Client:
    """Flask's test client, which sends the CSRF token of the pages that it has seen."""

    def __init__(self, workspace, name=None, site=None, app=None):
        self.app = app or create_app(workspace, site or Site(link_token="link"))
        self.browser = self.app.test_client()
        self.get = self.browser.get
        if name == "link":
            self.get("/login?token=link")
        elif name:
            assert self.post("/login", name=name, password=f"{name}'s password").status_code == 303

    @property
    def csrf(self):
        found = re.search(r'(?:data-csrf|csrf_token" value)="(.*?)"', self.get("/login", follow_redirects=True).text)
        return found[1] if found else ""

    def post(self, path, follow=False, **fields):
        return self.browser.post(path, data=fields, headers={"X-CSRFToken": self.csrf}, follow_redirects=follow)


def log_in(session, url, name, password):
    """For a `requests.Session`."""
    csrf = re.search(r'csrf_token" value="(.*?)"', session.get(f"{url}/login").text)[1]
    return session.post(f"{url}/login", {"name": name, "password": password, "csrf_token": csrf})
