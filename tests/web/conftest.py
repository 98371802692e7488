import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support import require, serving
from tests.web.pages import follow

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    require(chromium := shutil.which("chromium"), "Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser):
    """Serves a workspace, and gives a page that is logged in: by the link, or else as the account `name`."""
    servers, pages, errors = {}, [], []

    def visit(workspace, path="", name=None, **options):
        folder = getattr(workspace, "path", workspace)
        if folder not in servers:
            servers[folder] = running.enter_context(serving("serve", "-w", folder))
        page = browser.new_context(
            base_url=servers[folder]["url"], viewport={"width": 1366, "height": 768}, **options
        ).new_page()
        page.on("console", lambda message: errors.append(message.text) if message.type == "error" else None)
        page.on("pageerror", lambda error: errors.append(error))
        page.on("dialog", lambda dialog: (errors.append(dialog.message), dialog.dismiss()))
        pages.append(page)
        page.goto(servers[folder]["login"])
        if name:
            page.get_by_label("Name").fill(name)
            page.get_by_label("Password").fill(f"{name}'s password")
            follow(page.get_by_role("button", name="Log in"))
            expect(page.locator(".who summary")).to_have_text(name)
        if path:
            page.goto(path)
        return page

    with ExitStack() as running:
        yield visit
        for page in pages:  # before the server, or a page that is still loading would log an error
            page.context.close()
    assert errors == []
