"""The warm process: it loads pytest once, then forks for each run.

No code of the project's ever runs before the fork, so every run starts clean. The later the fork,
the less each run has to do:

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
import json
import os
import re
import select
import shutil
import signal
import sys
import threading
from collections.abc import Callable, Generator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

import pytest
from _pytest.config import ConftestImportFailure

from .. import system
from .compiling import compile_by_content
from .layout import Layout
from .seeding import Seeding
from .shortlist import Shortlist
from .silence import Silence
from .tracer import Chart, Tracer
from .witness import Witness, leave

Request = dict[str, Any]

# What a conftest.py may define, and still be loaded after pytest has been configured.
LATE_HOOKS = re.compile(
    "pytest_(runtest_|pycollect_|collect_|collection_|generate_tests|ignore_collect|itemcollected"
    "|make_parametrize_id|assertrepr_compare|pyfunc_call|report_header|terminal_summary)"
)


class Worker:
    """Requests come on standard input, each after its size. A word for each is the reply."""

    def __init__(self, scratch: str, keep: str, fork: str, layout: list[Any]) -> None:
        self.scratch, self.keep, self.fork = Path(scratch), Path(keep), fork
        self.layout = Layout(*layout)
        self.witness = Witness(self.layout, self.scratch / "events")
        self.seeding = Seeding(self.scratch / "uses-hypothesis")
        self.load_conftests: Callable[[], None] = lambda: None
        self.requests = os.fdopen(os.dup(0), "rb", buffering=0)
        self.replies = os.dup(1)
        self.request: Request = {}
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)

    def main(self, arguments: list[str]) -> None:
        sys.argv[:] = ["pytest"]
        compile_by_content(self.layout.is_own, self.keep / "compiled")
        if self.fork != "never":
            self.preload()
        if self.fork == "early":
            self.rehearse()
        if self.fork != "late":
            self.serve()
        self.layout.take_the_path()
        code = self.session(self.layout.root, *arguments, plugins=[self])
        self.witness.note("exited", int(code))
        leave()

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
        if self.layout.root.is_relative_to(self.scratch):  # Nobody reads a copy's coverage.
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
        if self.fork != "late":
            load_conftests()

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_cmdline_main(self, config: pytest.Config) -> Any:
        if hasattr(config.option, "numprocesses"):  # A run is one process, whatever xdist is told.
            config.option.numprocesses = 0
        return (yield)

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self, session: pytest.Session) -> bool | None:
        plugins, shortlist = session.config.pluginmanager, Shortlist(self.layout)
        for plugin in (self.witness, self.seeding, shortlist, Silence(plugins)):
            plugins.register(plugin)
        if self.fork == "late":
            self.fork_late(session.config)
        request = self.request
        session.config.option.maxfail = int(request["hasty"])
        shortlist.tests, shortlist.hidden = request["only"], set(request["hidden"] or ())
        if request["traced"]:
            plugins.register(Tracer(self.layout, request["traced"], self.witness.note))
        if request["charted"] is not None:
            plugins.register(Chart(self.layout, request["charted"], self.witness.note))
        if request["probe"]:
            name, orders = request["probe"]
            probe = importlib.import_module(f"..probes.{name}", __package__).Probe
            plugins.register(probe(self.layout, partial(self.witness.note, "probed"), **orders))
        sys.stdout = sys.stderr
        return True if shortlist.tests else None  # A shortlist does its own collecting.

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
        if self.fork == "late":  # What is left to tidy belongs to the warm process.
            leave()
        return (yield)

    def limit_effort(self) -> None:
        """Start the count afresh. The timer's signal ends the process, even in a loop in C."""
        if self.request["effort"] and system.can_fork():
            signal.setitimer(signal.ITIMER_PROF, self.request["effort"])

    def serve(self) -> None:
        """Returns once for each request, in the process that is to run it."""
        if self.fork != "never" and self.layout.has_loaded_code():
            self.give_way()
        gc.freeze()
        self.witness.preloaded = set(sys.modules)
        os.write(self.replies, b"ready\n")
        for size in self.requests:
            self.request = request = json.loads(self.read(int(size)))
            if request == "quit":
                os._exit(0)
            if request == "stop":  # Any request ends the run in hand; this one asks for no more.
                continue
            if not (last_word := self.split()):
                return self.begin_the_run()
            with suppress(BrokenPipeError):
                os.write(self.replies, last_word)
            if self.fork == "late":
                self.seeding.preload()
        shutil.rmtree(self.scratch, ignore_errors=True)  # The tool is gone.
        os._exit(0)

    def read(self, size: int) -> bytes:
        """No more than this request, since a further one must show on the pipe."""
        data = b""
        while len(data) < size and (more := self.requests.read(size - len(data))):
            data += more
        return data

    def begin_the_run(self) -> None:
        if self.fork != "never":
            atexit._clear()  # These are the warm process's.
            if self.layout.shadowed():
                self.give_way()
        system.limit_memory(self.request["megabytes"])
        self.limit_effort()
        os.environ["PYTHONDONTWRITEBYTECODE"] = "1"  # A test's own Python would go by dates.
        for folder in list(sys.path_importer_cache):
            if str(folder).startswith(str(self.layout.root)):  # It lists the files of earlier.
                del sys.path_importer_cache[folder]

    def split(self) -> bytes | None:
        """None in the process that runs the tests. In the warm one, how the run has ended."""
        if self.fork == "never":
            threading.Thread(target=self.leave_with_the_tool, daemon=True).start()
            return None
        over, running = os.pipe()
        if (child := os.fork()) == 0:
            os.setpgid(0, 0)
            self.requests.close()
            os.close(self.replies)
            return None
        os.close(running)
        with suppress(OSError):
            os.setpgid(child, child)
        ended = status = 0
        while not (ended or select.select([over, self.requests.fileno()], [], [], 0.1)[0]):
            ended, status = os.waitpid(child, os.WNOHANG)  # Its own fork holds the pipe.
        system.end_group(child)
        if not ended:
            _, status = os.waitpid(child, 0)
        os.close(over)
        return b"spent\n" if os.waitstatus_to_exitcode(status) == -signal.SIGPROF else b"done\n"

    def leave_with_the_tool(self) -> None:
        self.requests.read(1)
        system.end_group(os.getpid())
