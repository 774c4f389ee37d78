"""The practice page in Chromium, beside bare Pyodide and a bare `pytest.main`."""

import gzip
import json
import os
import time
from pathlib import Path
from statistics import median

from kata.dojo.shell.library import Library
from kata.dojo.steps.model import for_learners
from tests.benchmarks.measure import Figure
from tests.browser import chromium
from tests.playing import Learner, UnderASubPath, hosted, profile
from tests.sites import play_site

STEP = 10  # Of poker.
LOADS, PAIRS, RUNS = (1, 5, 20) if os.environ.get("SMALL") else (5, 30, 500)

FIRST_VERDICT = """() => new Promise((resolve) => {
  const look = () => document.querySelector("body:not(.stale) #result:not([hidden])")
    ? resolve(performance.now() / 1000) : setTimeout(look, 10);
  look();
})"""
BARE_PYODIDE = """async (folder) => {
  const code = `const { loadPyodide } = await import("${folder}pyodide.mjs");
    postMessage((await loadPyodide()).runPython("1"))`;
  const script = new Blob([code], { type: "text/javascript" });
  const worker = new Worker(URL.createObjectURL(script), { type: "module" });
  await new Promise((resolve) => (worker.onmessage = resolve));
  return performance.now() / 1000;
}"""
# From the key that runs the tests until the page has saved and drawn their verdict.
LATER_VERDICT = """() => new Promise((resolve) => {
  const start = performance.now();
  dispatchEvent(new KeyboardEvent("keydown", { key: "s", ctrlKey: true }));
  new MutationObserver((_, observer) => {
    if (document.body.classList.contains("stale")) return;
    observer.disconnect();
    resolve((performance.now() - start) / 1000);
  }).observe(document.body, { attributes: true });
})"""
BARE_PYTEST = """
def bare(files):
    import contextlib, io, json, os, pathlib, sys, time, pytest
    for path, text in json.loads(files).items():
        (file := pathlib.Path("/bare", path)).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
    def take_out():
        names = [name for name in sys.modules if name.split(".")[0] in ("kata", "tests")]
        return {name: sys.modules.pop(name) for name in names}
    ours, path = take_out(), sys.path[:]
    with contextlib.chdir("/bare"), contextlib.redirect_stdout(io.StringIO()) as said:
        start = time.perf_counter()
        code = pytest.main(["-q", "-p", "no:cacheprovider", "--capture=sys"])
        seconds = time.perf_counter() - start
    take_out()
    sys.modules.update(ours)
    sys.path[:] = path
    assert code == 0, said.getvalue()
    return seconds
bare
"""
EXPOSING = """
const real = await import(URL.createObjectURL(new Blob([%s], { type: "text/javascript" })));
export const loadPyodide = async (options) => (self.pyodide = await real.loadPyodide(options));
"""


class Exposing(UnderASubPath):
    """Its Pyodide also gives itself a global name, by which we reach into the page's worker."""

    def do_GET(self):
        if not self.path.endswith("/pyodide.mjs"):
            return super().do_GET()
        loader = Path(self.translate_path(self.path)).read_text()
        self.send_response(200)
        self.end_headers()
        return self.wfile.write((EXPOSING % json.dumps(loader)).encode())


def first_verdict(browser, site):
    """Each load is in a new profile, so nothing is cached."""
    files, ours, bare = set(), [], []

    class Noting(UnderASubPath):
        def do_GET(self):
            files.add(Path(self.translate_path(self.path)))
            super().do_GET()

    with hosted(site, Noting) as address, hosted(site) as plain:
        for _ in range(LOADS):
            with profile(browser) as context:
                page = Learner(context, f"{address}/poker/play.html").page
                ours.append(page.evaluate(FIRST_VERDICT))
                pyodide = json.loads(page.text_content("#build"))["addresses"]["pyodide"]
            with profile(browser) as context:
                page = Learner(context, f"{plain}/site.css").page
                bare.append(page.evaluate(BARE_PYODIDE, f"{plain}/poker/{pyodide}"))
    detail = f"{min(ours):.2f} s, and bare Pyodide {min(bare):.2f} s"
    what = "the page's first verdict, over loading bare Pyodide"
    yield Figure(what, min(ours) / min(bare), "x", at_most=2, detail=detail)
    megabytes = sum(len(gzip.compress(file.read_bytes(), 6)) for file in files) / 1e6
    yield Figure("all that the page loads, gzipped", megabytes, "MB", at_most=10)


def later_verdicts(browser, site):
    tree = for_learners(Library().kata("poker").steps[STEP - 1].tree)
    path = "kata/poker/hands.py"
    with hosted(site, Exposing) as address, profile(browser) as context:
        learner = Learner(context, f"{address}/poker/play.html?at={STEP}").wait()
        worker = learner.page.workers[0]
        time.sleep(15)  # The spare worker loads meanwhile.

        def ours(count):
            learner.type(path, f"{tree[path]}\nEDITS = {count}\n")
            seconds = learner.page.evaluate(LATER_VERDICT)
            assert "passed" in learner.wait().verdict, learner.verdict
            return seconds

        def bare(count):
            files = json.dumps({**tree, path: f"{tree[path]}\nEDITS = {count}\n"})
            call = "([code, files]) => pyodide.runPython(code)(files)"
            return worker.evaluate(call, [BARE_PYTEST, files])

        def megabytes():
            return worker.evaluate("pyodide._module.HEAPU8.length") / 2**20

        before = megabytes()
        for count in range(RUNS):
            ours(count)
        detail = f"{before:.0f} MB, then {megabytes():.0f} MB"
        what = f"the worker's memory after {RUNS} runs"
        yield Figure(what, megabytes() / before, "x", at_most=2, detail=detail)

        pairs = [(ours(-count), bare(-count)) for count in range(1, PAIRS + 1)]
        page, pytest = map(median, zip(*pairs, strict=True))
        detail = f"{page:.3f} s, and pytest.main {pytest:.3f} s, at poker's step {STEP}"
        what = "a later verdict, over a bare pytest.main in that worker"
        yield Figure(what, page / pytest, "x", at_most=1.5, detail=detail)


def figures():
    site = play_site("poker")
    with chromium() as browser:
        yield from first_verdict(browser, site)
        yield from later_verdicts(browser, site)
