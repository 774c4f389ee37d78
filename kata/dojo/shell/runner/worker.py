"""The warm process: it loads pytest once, then forks for each run.

No test runs before the fork, so every run starts clean. The later the fork, the less each run has
to do. Only the first kind has loaded any code of the project's:

- `collected`: after collection, for runs that differ from one tree only in a function's body.
- `late`: at the start of collection. Each run loads the conftest.py files for itself.
- `early`: before pytest reads its configuration.
- `never`: the worker does one run itself.

A worker that finds its fork too late for this project says so, and is replaced by the next kind.

It runs in the project's Python, from 3.10 on, and imports only pytest and the standard library.
`kata` here is the project's package. Ours has another name, hence the relative imports.
"""

import atexit
import gc
import importlib
import os
import random
import re
import shutil
import signal
import stat
import sys
import threading
import time
from collections.abc import Callable, Generator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

import pytest
from _pytest.config import ConftestImportFailure, default_plugins

from .. import system
from .caller import Caller
from .compiling import compile_by_content
from .effects import Effects
from .forking import Line, await_birth
from .layout import Layout
from .patterns import Patterns
from .seeding import Seeding
from .shortlist import Shortlist
from .silence import Silence
from .swapping import Functions
from .tracer import Chart
from .tracker import Tracker
from .volley import Volley
from .witness import Witness, leave

Request = dict[str, Any]

# What a conftest.py may define, and still be loaded after pytest has been configured.
LATE_HOOKS = re.compile(
    "pytest_(runtest_|pycollect_|collect_|collection_|generate_tests|ignore_collect|itemcollected"
    "|make_parametrize_id|assertrepr_compare|pyfunc_call|report_header|terminal_summary)"
)


def main(role: str = "worker", *libraries: str) -> None:
    """A nursery first loads what all its workers will need. A worker first hears its orders."""
    if role == "nursery":
        for library in (*libraries, *(f"_pytest.{name}" for name in default_plugins)):
            importlib.import_module(library)
        await_birth()
    line = Line()
    for settings, arguments in line:
        Worker(line, *settings).main(arguments)


class Worker:
    """A pytest plugin, which stops the session at its fork and serves runs from there."""

    def __init__(
        self, line: Line, scratch: str, keep: str, fork: str, is_measured: bool, layout: list[Any]
    ) -> None:
        self.scratch, self.keep, self.fork = Path(scratch), Path(keep), fork
        self.layout, self.is_measured = Layout(*layout), is_measured
        self.witness = Witness(self.layout, self.scratch / "events")
        self.seeding = Seeding(self.scratch / "uses-hypothesis")
        self.patterns = Patterns(self.scratch / "patterns")
        self.shortlist = Shortlist(self.layout, partial(self.limit_effort, is_loading=True))
        self.tracker = Tracker(
            Effects(self.layout, scratch, keep), self.witness.note, self.scratch / "post"
        )
        self.load_conftests: Callable[[], None] = lambda: None
        self.line = line
        self.request: Request = {}
        self.files = 0  # How many it has open, apart from the project's.

    def main(self, arguments: list[str]) -> None:
        sys.argv[:] = ["pytest"]
        os.environ["HYPOTHESIS_STORAGE_DIRECTORY"] = str(self.keep / "hypothesis")
        compile_by_content(self.layout, self.keep / "compiled", self.is_wired)
        if self.fork != "never":
            self.preload()
        if self.fork == "early":
            self.rehearse()
        if self.fork in ("early", "never"):
            self.serve()
        self.layout.take_the_path()
        code = self.session(self.layout.root, *arguments, plugins=[self])
        self.witness.note("exited", int(code))
        leave()

    def is_wired(self) -> bool:
        return self.fork == "collected" or bool(self.request.get("wired"))

    def preload(self) -> None:
        for library in ("resource", "toolz.curried"):
            if not self.layout.supplies(library):
                with suppress(ImportError):
                    importlib.import_module(library)

    def rehearse(self) -> None:
        """A session with no tests, which loads the installed plugins for all that follow."""
        (self.scratch / "empty").mkdir(exist_ok=True)
        self.session(self.scratch / "empty", plugins=[])

    def session(self, folder: Path, *arguments: str, plugins: list[object]) -> int:
        os.chdir(folder)
        sys.stdout = open(os.devnull, "w")  # noqa: SIM115 (pytest's own report, for good)
        settings = [f"--basetemp={self.scratch / 'tmp'}", f"-ocache_dir={self.scratch / 'cache'}"]
        return pytest.main([*arguments, "--capture=no", "--tb=no", *settings], plugins)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_load_initial_conftests(self, early_config: Any) -> Generator[None, None, None]:
        self.layout.rootdir = early_config.rootpath
        if not self.is_measured:
            early_config.known_args_namespace.cov_source = []
        plugins = early_config.pluginmanager
        plugins._set_initial_conftests = partial(self.put_off, plugins._set_initial_conftests)
        return (yield)

    def put_off(self, load: Callable[..., None], *arguments: Any, **more: Any) -> None:
        """Stands in for pytest's loading of the first conftest.py files, until the fork."""

        def load_conftests() -> None:
            try:
                load(*arguments, **more)
            except ConftestImportFailure as failure:
                self.witness.unloadable(self.layout.relative(str(failure.path)), failure)
                leave()

        self.load_conftests = load_conftests
        if self.fork == "collected":
            self.watch_the_imports()
        if self.fork != "late":
            load_conftests()

    def watch_the_imports(self) -> None:
        if self.layout.has_loaded_code() or self.layout.shadowed():
            self.give_way()
        gc.freeze()
        gc.enable()
        self.seeding.shrinks = False
        self.files = _open_files() + 1  # Pytest will keep a copy of standard error.
        self.tracker.start(None, is_wired=True)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_cmdline_main(self, config: pytest.Config) -> Any:
        if hasattr(config.option, "numprocesses"):  # A run is one process, whatever xdist is told.
            config.option.numprocesses = 0
        return (yield)

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self, session: pytest.Session) -> bool | None:
        plugins = session.config.pluginmanager
        for plugin in (self.witness, self.seeding, self.shortlist, Silence(plugins)):
            plugins.register(plugin)
        self.caller = Caller(session, self.witness, self.limit_effort)
        if self.fork == "late":
            self.fork_late(session.config)
        if self.fork != "collected":
            self.obey(session.config)
        sys.stdout = sys.stderr
        return True if self.shortlist.tests else None  # A shortlist does its own collecting.

    def obey(self, config: pytest.Config) -> None:
        request, plugins, shortlist = self.request, config.pluginmanager, self.shortlist
        config.option.maxfail = int(request["hasty"])
        shortlist.tests, shortlist.hidden = request["only"], set(request["hidden"] or ())
        shortlist.backward = request["backward"]
        self.seeding.shrinks = not request["watched"]
        if request["traced"]:
            plugins.register(self.tracker)
        elif request["watched"]:
            shortlist.caller, shortlist.plain = self.caller, set(request["plain"])
        if request["charted"] is not None:
            plugins.register(Chart(self.layout, request["charted"], self.witness.note))
        if request["probe"]:
            name, orders = request["probe"]
            probe = importlib.import_module(f"..probes.{name}", __package__).Probe
            plugins.register(probe(self.layout, partial(self.witness.note, "probed"), **orders))

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Generator[None, object, object]:
        if self.fork == "collected":
            self.fork_collected(session)
        result = yield
        self.patterns.hand_on()
        if self.shortlist.caller:  # After a fork, even pytest's leave-taking is worth sparing.
            self.shortlist.caller.tear_down()
            self.witness.note("finished", time.process_time())
            leave()
        return result

    def fork_collected(self, session: pytest.Session) -> None:
        """Forks would share a file that an import has left open, and lose a thread."""
        functions, chance = Functions(self.tracker.effects.place), random.getstate()
        self.tracker.pause(functions.suspended)
        if session.testsfailed or threading.active_count() > 1 or _open_files() > self.files:
            self.give_way()
        self.witness.note_outsiders()
        self.shortlist.keep(session.items)
        volley = Volley(functions, self.shortlist, self.caller, self.tracker)
        self.serve()
        random.setstate(chance)
        if shots := self.request["volley"]:
            volley.fire(shots)
            leave()
        if swap := self.request["swap"]:
            self.tracker.effects.use(*swap[:2])
            if not functions.swap(*swap):
                leave()
        self.obey(session.config)

    def fork_late(self, config: pytest.Config) -> None:
        """Pytest is configured by now, which must not have depended on any file but its own."""
        searched = (config.rootpath / path for path in config.getini("testpaths"))
        if config.pluginmanager.has_plugin("_cov") or not all(map(Path.exists, searched)):
            self.give_way()
        self.serve()
        before = config.pluginmanager.get_plugins()
        try:
            self.load_conftests()
        except (Exception, pytest.fail.Exception):
            self.give_way()
        hooks = (name for each in config.pluginmanager.get_plugins() - before for name in dir(each))
        if any(name.startswith("pytest_") and not LATE_HOOKS.match(name) for name in hooks):
            self.give_way()

    def give_way(self) -> NoReturn:
        self.witness.note("too late", self.fork)
        os._exit(0)

    def pytest_internalerror(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        print(f"pytest, or one of its plugins, broke: {excinfo.exconly()}", file=sys.stderr)

    def pytest_runtest_logstart(self) -> None:
        self.limit_effort()

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_sessionfinish(self) -> Generator[None, None, None]:
        self.witness.note_outsiders()
        if self.fork in ("collected", "late"):  # What is left to tidy belongs to the warm process.
            leave()
        return (yield)

    def limit_effort(self, is_loading: bool = False) -> None:
        """Start the count afresh. The timer's signal ends the process, even in a loop in C."""
        if (effort := self.request["effort"]) and system.can_fork():
            signal.setitimer(signal.ITIMER_PROF, effort + is_loading * self.request["loading"])

    def serve(self) -> None:
        """Returns once for each request, in the process that is to run it."""
        if self.fork in ("late", "early") and self.layout.has_loaded_code():
            self.give_way()
        gc.freeze()  # Till now the collector was off: starting makes much, and no garbage.
        gc.enable()
        self.witness.preloaded = set(sys.modules)
        self.patterns.preload()
        self.line.say("ready")
        for request in self.line:
            self.request = request
            if self.line.stay() if self.fork == "never" else self.line.fork():
                return self.begin_the_run()
            self.patterns.preload()
            if self.fork == "late":
                self.seeding.preload()
        shutil.rmtree(self.scratch, ignore_errors=True)  # The tool is gone.
        os._exit(0)

    def begin_the_run(self) -> None:
        if self.fork != "never":
            atexit._clear()  # These are the warm process's.
        if self.fork in ("late", "early") and self.layout.shadowed():
            self.give_way()
        system.limit_memory(self.request["megabytes"])
        self.limit_effort(is_loading=True)
        os.environ["PYTHONDONTWRITEBYTECODE"] = "1"  # A test's own Python would go by dates.
        for folder in list(sys.path_importer_cache):
            if str(folder).startswith(str(self.layout.root)):  # It lists the files of earlier.
                del sys.path_importer_cache[folder]
        if self.request["watched"]:
            self.tracker.start(self.request["traced"], self.is_wired())


def _open_files() -> int:
    """Those that keep a position or a peer, which is all but terminals and the like."""
    files = [f"/dev/fd/{name}" for name in os.listdir("/dev/fd")]
    kinds = [os.stat(file).st_mode for file in files if os.path.exists(file)]
    return sum(stat.S_ISREG(kind) or stat.S_ISSOCK(kind) or stat.S_ISFIFO(kind) for kind in kinds)
