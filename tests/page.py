"""The practice page, without a browser: it asks a worker, and ends one that hangs.

The worker is a plain Python, or Pyodide under Node.js. It reads a request a line, and writes each
beat and the reply as a line.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from functools import cache
from itertools import pairwise
from queue import Empty, SimpleQueue
from threading import Thread

import pytest

from kata.dojo.browser.kata_json import kata_data
from kata.dojo.practice.session import Recording
from kata.dojo.shell import bundling
from kata.dojo.shell.disk import write_tree
from kata.dojo.shell.library import Library
from tests.commands import ROOT
from tests.sites import CACHE

WORKER = """
import json, sys
from kata.dojo.browser import entry
exec(sys.argv[1])
def say(*words, out=sys.stdout): print(json.dumps(words), file=out, flush=True)
for line in sys.stdin:
    say(entry.answer(*json.loads(line), say))
"""


class Worker:
    def __init__(self, command, variables=None):
        self.command, self.variables, self.process, self.starts = command, variables, None, 0

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.end()

    def start(self):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self.process = subprocess.Popen(
            self.command, cwd=ROOT, env=self.variables, text=True, **pipes
        )
        self.lines, self.starts = SimpleQueue(), self.starts + 1
        Thread(target=_listen, args=(self.process.stdout, self.lines), daemon=True).start()

    def end(self):
        if self.process:
            self.process.kill()
            self.process.wait()
            self.process.stdin.close()
        self.process = None

    def ask(self, kata, request):
        """As the page does: a worker that hangs or crashes is replaced, and asked again."""
        if not self.process:
            self.start()
        print(json.dumps([kata, json.dumps(request)]), file=self.process.stdin, flush=True)
        mark, seconds, fate = "", 120, "crashed"
        try:
            while words := self.lines.get(timeout=seconds):
                if len(words) == 1:
                    return json.loads(words[0])
                mark, seconds = words
        except Empty:
            fate = "hung"
        self.end()
        assert mark not in ("", *request.get(fate, ())), f"the worker {fate} for good"
        return self.ask(kata, request | {fate: [*request.get(fate, ()), mark]})


def _listen(stream, lines):
    with stream:
        for line in stream:
            lines.put(json.loads(line))
    lines.put(None)


def _limits(seconds):
    """Code that sets each test's time. Only a test of that limit wants a short one."""
    limits = {"SECONDS": seconds, "SECONDS_TO_LOAD": 3 * seconds, "SLOWER": seconds}
    return f"from kata.dojo.browser import runner; vars(runner).update({limits})"


def in_python(scratch, seconds=30):
    variables = os.environ | {"TMPDIR": str(scratch)}
    return Worker([sys.executable, "-c", WORKER, _limits(seconds)], variables)


def in_pyodide(folder, seconds=30):
    """With what the site's build makes. The ticker is the page's own, without its types."""
    if not shutil.which("npm"):
        pytest.skip("needs npm")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", CACHE["XDG_CACHE_HOME"])
        built = bundling.runtime(print)
    source = (bundling.WEB / "src" / "protocol.ts").read_text()
    ticker = re.search(r"^export function ticker.*?^}", source, re.DOTALL | re.MULTILINE)[0]
    files = {"python.zip": built.python, "hypothesis.zip": built.hypothesis, **built.pyodide}
    write_tree(folder, files | {"protocol.mjs": re.sub("(:| as) Uint8Array", "", ticker)})
    return Worker(["node", ROOT / "tests" / "pyodide.mjs", folder, _limits(seconds)])


def recording_of(name):
    library = Library()
    following = dict(pairwise(about.name for about in library.abouts()))
    return Recording(library.kata(name), library.card_names(name), following.get(name, ""))


@cache
def data_of(name, runner):
    return kata_data(recording_of(name), runner.run)


class Page:
    """What the page keeps: the saved practice, the files and the last view."""

    def __init__(self, worker, kata):
        self.worker, self.kata = worker, kata

    def start(self, files=None, **settings):
        typed = {"files": files} if files else {}
        self.take({"command": "start", "settings": settings} | typed)
        return self

    def do(self, command, **more):
        return self.take({"command": command, "practice": self.saved, "files": self.files} | more)

    def take(self, request):
        self.reply = self.worker.ask(self.kata, request)
        if self.reply["ok"] and "view" in self.reply:
            self.view, self.saved = self.reply["view"], self.reply["practice"] or self.saved
            self.files = dict(self.view["files"])
        return self.reply.get("view", self.reply)

    def write(self, path, text):
        self.files[path] = text
        return self

    @property
    def said(self):
        return "".join(self.view["said_html"])

    @property
    def subjects(self):
        return [f"{move['kind']}: {move['heading']}" for move in self.view["trail"]]
