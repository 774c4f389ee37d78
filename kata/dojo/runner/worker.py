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
from functools import lru_cache
from pathlib import Path
from typing import Any

import pytest
from _pytest.assertion import rewrite

from .. import system
from .shortlist import Shortlist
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
        self.request: Request | None = None
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)

    def main(self, late: bool, arguments: list[str]) -> None:
        if not (self.root / "toolz").exists():
            importlib.import_module("toolz.curried")
        if not late:
            self.rehearse()
            self.serve()
        self.enter_tree()
        self.session(self.root, *arguments, plugins=[self])
        leave()

    def rehearse(self) -> None:
        """A session with no tests, which loads the installed plugins for all that follow."""
        if system.can_fork():
            (self.scratch / "empty").mkdir(exist_ok=True)
            self.session(self.scratch / "empty", plugins=[])

    def enter_tree(self) -> None:
        sys.dont_write_bytecode = True  # A same-size edit within a second would find stale code.
        sys.path[:0] = [str(self.root), str(self.root / "src")]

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
        config = session.config
        request = self.request or self.serve(config)
        config.option.maxfail = int(request["hasty"])
        witness = Witness(self.root, self.scratch / "events", request["first"])
        config.pluginmanager.register(witness)
        sys.stdout = sys.stderr
        if request["traced"]:
            config.pluginmanager.register(Tracer(self.root, request["traced"], witness.note))
        if request["only"]:
            config.pluginmanager.register(Shortlist(request["only"]))
            return True  # It does its own collecting.
        return None

    def serve(self, config: pytest.Config | None = None) -> Request:
        """Returns once for each request, in the process that is to run it."""
        gc.freeze()
        os.write(self.replies, b"ready\n")
        for line in self.requests:
            self.request = request = json.loads(line)
            if request == "quit":
                os._exit(0)
            if request == "stop":  # Any line ends the run in hand; this one asks for no more.
                continue
            if config:
                _rewrite_asserts([self.root / path for path in request["tests"]], config)
            if not (last_word := self.split(request["effort"])):
                system.limit_memory(request["megabytes"])
                importlib.invalidate_caches()
                return dict(request)
            with suppress(BrokenPipeError):
                os.write(self.replies, last_word)
        shutil.rmtree(self.scratch, ignore_errors=True)  # The tool is gone.
        os._exit(0)

    def split(self, effort: float) -> bytes | None:
        """None in the process that runs the tests. In the warm one, how the run has ended."""
        if not system.can_fork():
            threading.Thread(target=self.leave_with_the_tool, daemon=True).start()
            return None
        over, running = os.pipe()
        if (child := os.fork()) == 0:
            os.setpgid(0, 0)
            self.requests.close()
            os.close(self.replies)
            signal.setitimer(signal.ITIMER_PROF, effort)  # Its signal ends even a loop in C.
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


_rewrite_test = rewrite._rewrite_test


@lru_cache(maxsize=256)
def _rewritten(file: Path, _content: bytes, config: pytest.Config) -> Any:
    return _rewrite_test(file, config)


def _rewrite_by_content(fn: Path, config: pytest.Config) -> Any:
    return _rewritten(fn, fn.read_bytes(), config)


def _rewrite_asserts(files: list[Path], config: pytest.Config) -> None:
    """Do pytest's rewriting of test files before the fork, so that later runs inherit it."""
    rewrite._rewrite_test = _rewrite_by_content
    for file in files:
        with suppress(Exception):  # The run will meet the same error, and report it.
            _rewrite_by_content(file, config)
