"""A runner with no process: real pytest, here, with the worker's reporter. So it has its verdicts.

Most runs that go wrong are stopped from the inside, by an exception. The rest take the page's
worker with them. So each test is announced to the page first, with a mark. When the request comes
again, with the last mark that the page saw, that run is stopped just before the same test.
"""

import io
import json
import os
import shutil
import signal
import sys
from collections.abc import Callable, Collection
from contextvars import Context
from functools import cache
from hashlib import sha256
from importlib import import_module
from pathlib import Path
from time import monotonic
from typing import Any, NamedTuple, NoReturn

import pytest

from kata.dojo.browser import timers
from kata.dojo.browser.isolation import isolated
from kata.dojo.core.project import KATA
from kata.dojo.core.runner import USUAL, Mutating, Options, Probe
from kata.dojo.core.tree import Tree
from kata.dojo.core.verdict import Run, Trouble, WorkerEvent, run_of
from kata.dojo.practice.state import FILE
from kata.dojo.worker import internals
from kata.dojo.worker.compiling import Compiler
from kata.dojo.worker.confinement import listeners
from kata.dojo.worker.layout import Layout
from kata.dojo.worker.reporter import Reporter
from kata.dojo.worker.seeding import Seeding
from kata.dojo.worker.selection import Selection
from kata.dojo.worker.session import NoInput
from kata.dojo.worker.unpatched import read_bytes, to_json

SECONDS, SECONDS_TO_LOAD = 5, 15  # For each test, and for loading them all.
SLOWER = 3  # Than a terminal's Python, for which a cheat's limit is meant.
GRACE = 3  # Seconds that the page waits for a run to stop by itself.
SECONDS_BETWEEN_RUNS = 60
MOST_OUTPUT, OUTPUT_SHOWN = 2**20, 4000  # Bytes.
SHALLOW = 200  # A recursion limit that a browser's stack holds, even for calls through C.
# These plugins cost time, and have no say in a verdict.
NEEDLESS = ("cacheprovider", "faulthandler", "unraisableexception", "threadexception")


class Page(NamedTuple):
    """It ends the worker if no beat comes in time. It knows the marks at which workers ended."""

    beat: Callable[[str, float], object] = lambda mark, seconds: None
    hung: Collection[str] = ()
    crashed: Collection[str] = ()


class InProcessRunner:
    """It changes how this Python compiles, so a process can have only one."""

    def __init__(self, scratch: Path) -> None:
        self._scratch, self._output = scratch, scratch / "output"
        self._layout = Layout(str(scratch / "tree"), KATA.paths, original="", is_kata=True)
        (scratch / "pytest.ini").touch()  # Pytest's search for settings ends here.
        (scratch / "compiled").mkdir()
        Compiler(self._layout, str(scratch / "compiled"), instruments=lambda: False).install()
        internals.import_default_plugins()
        timers.install()

    def run(self, tree: Tree, options: Options = USUAL, page: Page = Page()) -> Run:  # noqa: B008
        started, guard = monotonic(), Guard(_name(tree, options), options, page)
        self._write(tree)
        fresh = Context()  # `decimal` keeps its settings there.
        code = fresh.run(self._test, tree, options, guard)
        page.beat("", SECONDS_BETWEEN_RUNS)
        output = read_bytes(str(self._output), most=OUTPUT_SHOWN).decode(errors="replace")
        return run_of(guard.events, guard.trouble, code)._replace(
            output=output.replace(f"{self._layout.root}{os.sep}", ""), seconds=monotonic() - started
        )

    def _write(self, tree: Tree) -> None:
        shutil.rmtree(root := self._layout.root, ignore_errors=True)
        root.mkdir()
        for path, text in tree.items():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_text(text, encoding="utf-8", errors="replace", newline="")

    def _test(self, tree: Tree, options: Options, guard: "Guard") -> int:
        output = io.TextIOWrapper(_Output(self._output, guard), "utf-8", "backslashreplace")
        plugins = self._plugins(options, guard, output)
        with output, isolated(tree, self._layout):
            preloaded = set(sys.modules)
            sys.stdin, sys.stdout, sys.stderr = NoInput(), io.StringIO(), output
            os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
            try:
                guard.begin()
                code = int(pytest.main(self._arguments(options), plugins))
            except BaseException:  # The reporter has not seen it finish, so it is not green.
                code = 1
            finally:
                guard.end()
                listeners.clear()
            guard.events += ({"outsider": each} for each in self._layout.outsiders(preloaded))
        return code

    def _arguments(self, options: Options) -> list[str]:
        return [
            *("--rootdir=.", f"--basetemp={self._scratch / 'tmp'}", "--capture=no", "--tb=no"),
            *("--quiet", "-overbosity_assertions=0"),  # The header would read packages' metadata.
            *(["--exitfirst"] if options.fail_fast else []),
            *(f"-pno:{name}" for name in NEEDLESS),
        ]

    def _plugins(self, options: Options, guard: "Guard", output: io.TextIOWrapper) -> list[object]:
        selection = Selection(self._layout, before_loading=lambda: None)
        selection.tests, selection.hidden = options.only, set(options.hidden or ())
        reporter = Reporter(self._layout, guard.note, str(self._output), explain=None)
        late: list[object] = [Seeding()] if isinstance(options.kind, Mutating | Probe) else []
        if isinstance(probe := options.kind, Probe):
            _hear_audit_events()
            plugin = import_module(f"kata.dojo.worker.probes.{probe.name}").Probe
            orders = json.loads(to_json(probe.orders))
            late.append(plugin(self._layout, lambda what: guard.note("probed", what), **orders))
        return [guard, reporter, selection, _Configured(output, late)]


def _name(tree: Tree, options: Options) -> str:
    """The same for the same run in another worker."""
    files = sorted((path, text) for path, text in tree.items() if path != FILE)
    kind = options.kind.name if isinstance(options.kind, Probe) else ""
    return sha256(ascii((files, kind, sorted(options.only))).encode()).hexdigest()[:16]


@cache
def _hear_audit_events() -> None:
    """Only when a probe first needs it, since the hook stays for good."""

    def hear(event: str, arguments: tuple[Any, ...]) -> None:
        for listener in listeners:
            listener(event, arguments)

    sys.addaudithook(hear)


class _Configured:
    """A pytest plugin. Once pytest has read its settings, what is printed is the code's."""

    def __init__(self, output: io.TextIOWrapper, plugins: list[object]) -> None:
        self.output, self.plugins = output, plugins

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_collection(self, session: pytest.Session) -> Any:
        sys.stdout, manager = self.output, session.config.pluginmanager
        for plugin in (internals.Silence(manager), *self.plugins):
            manager.register(plugin)
        return (yield)


# Limits


class Stop(KeyboardInterrupt):
    """Pytest ends its session for this, and `except Exception` lets it by."""


class Guard:
    """A pytest plugin that keeps one run's events, and holds the run to its limits."""

    def __init__(self, name: str, options: Options, page: Page) -> None:
        self.events: list[WorkerEvent] = []
        self.trouble: Trouble | None = None
        self._page, self._seconds = page, options.limits.cpu * SLOWER or SECONDS
        self._tests, self._last_beat = 0, 0.0
        # Most crashes are a recursion that filled the browser's stack before Python's limit.
        self._is_shallow = any(mark.startswith(name) for mark in page.crashed)
        self._name = f"{name}-shallow" if self._is_shallow else name

    def begin(self) -> None:
        if self._is_shallow:
            sys.setrecursionlimit(SHALLOW)
        signal.signal(signal.SIGALRM, lambda *_: self.stop(Trouble.TIME))
        self._announce(SECONDS_TO_LOAD)

    def note(self, kind: str, what: object) -> None:
        """The code may have caught a `Stop`, so it is raised again before any more code runs."""
        if not self.trouble:
            self.events.append({kind: json.loads(to_json(what))})
        if kind not in ("started", "probed"):
            return
        if self.trouble:
            raise Stop
        if kind == "started":
            self._tests += 1
        if kind == "started" or monotonic() > self._last_beat + 0.5:
            self._announce(self._seconds)

    def _announce(self, seconds: float) -> None:
        mark = f"{self._name}:{self._tests}"
        if mark in self._page.hung:
            self.stop(Trouble.TIME)
        if mark in self._page.crashed:
            self.stop(Trouble.DIED)
        self._page.beat(mark, seconds + GRACE)
        self._last_beat = monotonic()
        signal.setitimer(signal.ITIMER_REAL, seconds, 0.1)

    def stop(self, trouble: Trouble) -> NoReturn:
        self.trouble = self.trouble or trouble
        raise Stop

    def pytest_keyboard_interrupt(self) -> None:
        self.end()

    def end(self) -> None:
        for timer in (signal.ITIMER_REAL, signal.ITIMER_VIRTUAL):
            signal.setitimer(timer, 0)


class _Output(io.BufferedWriter):
    """A file that takes only so much."""

    def __init__(self, path: Path, guard: Guard) -> None:
        super().__init__(io.FileIO(path, "w"))
        self._guard = guard

    def write(self, data: Any) -> int:
        if self.tell() > MOST_OUTPUT and not self._guard.trouble:
            self._guard.stop(Trouble.FLOOD)
        return len(data) if self._guard.trouble else super().write(data)
