"""A learner at the practice page, who uses only its keys and buttons, and a static host for it."""

import re
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import urlsplit

import pytest

from tests.browser import DESKTOP, HOST

SUB_PATH = "/someone/their-dojo"
PATIENCE = 120_000  # Milliseconds. Python may be loading, on a busy machine.
PASTE = """(editor, text) => {
  const event = new Event("paste", { bubbles: true, cancelable: true });
  editor.dispatchEvent(Object.assign(event, { clipboardData: { getData: () => text } }));
}"""
COPY = """(editor) => {
  let text = "";
  const clipboardData = { clearData() {}, setData: (_, copied) => (text = copied) };
  editor.dispatchEvent(Object.assign(new Event("copy", { bubbles: true }), { clipboardData }));
  return text;
}"""
TRAIL = "rows => rows.map(row => [row.querySelector('div').textContent, row.dataset.colour])"

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=PATIENCE)


class UnderASubPath(SimpleHTTPRequestHandler):
    def translate_path(self, path):
        is_ours = path.startswith(f"{SUB_PATH}/")
        return super().translate_path(path.removeprefix(SUB_PATH) if is_ours else "/missing")

    def log_message(self, *_):
        pass


@contextmanager
def hosted(site, handler=UnderASubPath):
    """The site's address: on plain HTTP, below a sub-path, and with no special headers."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(handler, directory=site)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://{HOST}:{server.server_port}{SUB_PATH}"
        finally:
            server.shutdown()


@contextmanager
def profile(browser, viewport=DESKTOP, **options):
    """One person's browser. A script's error, or a request to another host, fails it."""
    faults = []

    def note_request(request):
        address = urlsplit(request.url)
        if address.scheme not in ("blob", "data") and address.hostname not in (HOST, "127.0.0.1"):
            faults.append(f"outside request: {request.url}")

    with browser.new_context(viewport=viewport, **options) as context:
        context.set_default_timeout(PATIENCE)
        context.on("request", note_request)
        context.on("weberror", lambda error: faults.append(f"script: {error.error}"))
        yield context
    assert not faults, "\n".join(faults)


class Learner:
    """One tab. Each action but `type` waits until the page has its answer."""

    def __init__(self, context, address):
        self.page = context.new_page()
        self.page.goto(address)
        self.editor = self.page.get_by_role("tabpanel").get_by_role("textbox")

    def wait(self):
        self.page.wait_for_selector("body:not(.busy) #files:not([hidden])")
        return self

    def reload(self):
        self.page.reload()
        return self.wait()

    def join(self, names):
        """In a room."""
        self.page.get_by_label("Your names").fill(names)
        self.page.get_by_role("button", name="Join").click()
        return self.wait()

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).locator("visible=true").last.click()

    def do(self, command):
        moves = len(self.trail)
        self.page.locator(f"#commands [data-command={command}]").click()
        if self.page.locator("#question").is_visible():
            self.page.locator("#question-yes").click()
            self.page.locator("#moves li").nth(moves).wait_for(state="attached")
        return self.wait()

    # Files

    @property
    def paths(self):
        return self.page.get_by_role("tab").evaluate_all("tabs => tabs.map(tab => tab.title)")

    def open(self, path):
        if path in self.paths:
            self.page.get_by_title(path, exact=True).click()
        else:
            self.press("New file")
            self.page.get_by_label("The file's path").fill(path)
            self.page.keyboard.press("Enter")
        self.page.get_by_role("textbox", name=path, exact=True).press("ControlOrMeta+a")

    def type(self, path, text):
        self.open(path)
        if text:
            self.editor.evaluate(PASTE, text)
        else:
            self.editor.press("Delete")

    def write(self, path, text):
        self.type(path, text)
        return self.wait()

    def read(self, path):
        self.open(path)
        return self.editor.evaluate(COPY)

    def delete(self, path):
        self.open(path)
        self.press("Delete")
        self.page.locator("#question-yes").click()
        self.page.get_by_title(path, exact=True).wait_for(state="detached")

    def download(self, folder):
        with self.page.expect_download() as download:
            self.press("Download")
        download.value.save_as(file := folder / download.value.suggested_filename)
        self.press("Close")
        return file

    # What the page shows

    def text(self, selector):
        return re.sub(r"\s+", " ", self.page.locator(selector).last.text_content()).strip()

    @property
    def verdict(self):
        """Such as "green 2 tests passed"."""
        return self.text("#verdict")

    @property
    def colour(self):
        return self.verdict.split()[0]

    @property
    def said(self):
        return self.text(".said")

    @property
    def notices(self):
        return self.page.locator("#notices").inner_text().strip()

    @property
    def trail(self):
        """Each move's kind and heading, and the verdict after it."""
        return [tuple(row) for row in self.page.locator("#moves li").evaluate_all(TRAIL)]
