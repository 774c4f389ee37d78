"""A real Chromium. A test module takes the fixtures with:

from tests.browser import browser, visit  # noqa: F401

or a conftest.py does, for its folder. With FIREFOX=PATH, that Firefox takes its place.
"""

import os
import shutil
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
PHONE = {"width": 360, "height": 740}
DESKTOP = {"width": 1280, "height": 800}
FIREFOX = os.environ.get("FIREFOX")
HOST = "dojo.test"  # The loopback address, by a name under which a page is not a secure context.

emulates = pytest.mark.skipif(bool(FIREFOX), reason="Playwright cannot set that in Firefox")


def find_chromium():
    return next(filter(None, map(shutil.which, NAMES)), None)


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    flags = [f"--host-resolver-rules=MAP {HOST} 127.0.0.1", "--no-proxy-server"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium(), args=flags)


@contextmanager
def firefox(program):
    """As its makers built it, and not Playwright's own."""
    from playwright.sync_api import sync_playwright

    preferences = {
        "browser.sessionhistory.max_total_viewers": 0,  # Or Playwright cannot see a Back.
        "network.dns.localDomains": HOST,
        "network.proxy.type": 0,
    }
    with sync_playwright() as playwright:
        yield playwright.firefox.launch(
            channel="moz-firefox", executable_path=program, firefox_user_prefs=preferences
        )


@contextmanager
def watched(browser, file, viewport=DESKTOP, **options):
    """A tab on the file. An error, a dialog, a missing file or an outside request fails it."""
    faults = []

    def note_request(request):
        if not request.url.startswith(("file:", "data:")):
            faults.append(f"outside request: {request.url}")

    def note_console(message):
        if message.type == "error":
            faults.append(f"console: {message.text}")

    def note_dialog(dialog):
        faults.append(f"dialog: {dialog.message}")
        dialog.dismiss()

    with browser.new_context(viewport=viewport, offline=True, **options) as context:
        context.set_default_timeout(20_000)
        context.on("request", note_request)
        page = context.new_page()
        page.on("console", note_console)
        page.on("dialog", note_dialog)
        page.on("pageerror", lambda error: faults.append(f"script: {error}"))
        page.goto(file.as_uri() if isinstance(file, Path) else file)
        yield page
    assert not faults, "\n".join(faults)


@pytest.fixture(scope="module")
def browser():
    pytest.importorskip("playwright", reason="needs playwright: install the test extra")
    if not (FIREFOX or find_chromium()):
        pytest.skip(f"needs a browser: none of {', '.join(NAMES)} is on PATH")
    with firefox(FIREFOX) if FIREFOX else chromium() as launched:
        yield launched


@pytest.fixture
def visit(browser):
    """`visit(file, PHONE, color_scheme="dark", java_script_enabled=False)` gives a watched page."""
    with ExitStack() as tabs:
        yield lambda *args, **options: tabs.enter_context(watched(browser, *args, **options))


def scrolls_sideways(page):
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")
