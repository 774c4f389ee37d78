"""The warm process: it loads pytest once, then forks for each run.

No code of the tree's ever runs before the fork, so every run starts clean. The later the fork,
the less each run has to do: it comes at the start of collection, or, for a tree with a
conftest.py or plugins of its own, before pytest reads its configuration. Where there is no
fork, a worker does one run itself.

`kata` here is the tree's package. Ours is loaded under another name, hence the relative imports.
"""

import gc
import importlib
import json
import os
import select
import shutil
import signal
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

import pytest

from .. import system
from .shortlist import Shortlist
from .silence import Silence
from .tracer import Tracer
from .witness import Witness, leave

Request = dict[str, Any]


class Worker:
    """Requests come a line each on standard input, and a word for each goes to standard output."""

    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch
        self.root = scratch / "tree"
        self.requests = os.fdopen(os.dup(0), "rb", buffering=0)
        self.replies = os.dup(1)
        self.request: Request = {}
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)

    def main(self, late: bool, arguments: list[str]) -> None:
        sources = self.root, self.root / "src"
        if not any((source / "toolz").exists() for source in sources):
            importlib.import_module("toolz.curried")
        with suppress(ImportError):
            importlib.import_module("resource")  # Every run limits its memory.
        if not late:
            self.rehearse()
            self.serve()
        sys.path[:0] = map(str, sources)
        self.session(self.root, *arguments, plugins=[self])
        leave()

    def rehearse(self) -> None:
        """A session with no tests, which loads the installed plugins for all that follow."""
        if system.can_fork():
            (self.scratch / "empty").mkdir(exist_ok=True)
            self.session(self.scratch / "empty", plugins=[])

    def session(self, folder: Path, *arguments: str, plugins: list[object]) -> None:
        os.chdir(folder)
        sys.stdout = open(os.devnull, "w")  # noqa: SIM115 (pytest's own report, for good)
        settings = [f"--basetemp={self.scratch / 'tmp'}", f"-ocache_dir={self.scratch / 'cache'}"]
        pytest.main([*arguments, "--rootdir=.", "--capture=no", "--tb=no", *settings], plugins)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_cmdline_main(self, config: pytest.Config) -> Any:
        if hasattr(config.option, "numprocesses"):  # A run is one process, whatever xdist is told.
            config.option.numprocesses = 0
        return (yield)

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self, session: pytest.Session) -> bool | None:
        plugins = session.config.pluginmanager
        plugins.register(witness := Witness(self.root, self.scratch / "events"))
        plugins.register(shortlist := Shortlist())
        plugins.register(Silence(plugins))
        request = self.request or self.serve()
        session.config.option.maxfail = int(request["hasty"])
        shortlist.tests = request["only"]
        if request["traced"]:
            plugins.register(Tracer(self.root, request["traced"], witness.note))
        sys.stdout = sys.stderr
        return True if shortlist.tests else None  # A shortlist does its own collecting.

    def pytest_runtest_logstart(self) -> None:
        self.limit_effort()

    def limit_effort(self) -> None:
        """Start the count afresh. The timer's signal ends the process, even in a loop in C."""
        if self.request["effort"] and system.can_fork():
            signal.setitimer(signal.ITIMER_PROF, self.request["effort"])

    def serve(self) -> Request:
        """Returns once for each request, in the process that is to run it."""
        gc.freeze()
        os.write(self.replies, b"ready\n")
        for line in self.requests:
            self.request = request = json.loads(line)
            if request == "quit":
                os._exit(0)
            if request == "stop":  # Any line ends the run in hand; this one asks for no more.
                continue
            if not (last_word := self.split()):
                self.begin_the_run()
                return dict(request)
            with suppress(BrokenPipeError):
                os.write(self.replies, last_word)
        shutil.rmtree(self.scratch, ignore_errors=True)  # The tool is gone.
        os._exit(0)

    def begin_the_run(self) -> None:
        system.limit_memory(self.request["megabytes"])
        self.limit_effort()
        sys.dont_write_bytecode, sys.pycache_prefix = False, None  # The stage keeps it fresh.
        for folder in list(sys.path_importer_cache):
            if str(folder).startswith(str(self.root)):  # It lists the files of an earlier tree.
                del sys.path_importer_cache[folder]

    def split(self) -> bytes | None:
        """None in the process that runs the tests. In the warm one, how the run has ended."""
        if not system.can_fork():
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
