"""A worker from start to end: it reads its orders, confines itself, and serves runs.

    fork server    has imported pytest, and forks a guardian for each worker that the tool asks for
      guardian     waits for the worker, and then ends every process that is left
        worker     warms up as far as its orders say, and forks for each request
          run      one pytest session. What happens in it goes into the file `events`

A cold worker does without the fork server. Where there is no `fork`, one process is all of these.
"""

import atexit
import gc
import json
import os
import select
import shutil
import signal
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module
from typing import Any

from . import processes
from .layout import Layout, Libraries, can_be_preloaded
from .orders import COLD, EXITED, PID, READY, Orders, Rules
from .unpatched import event_log

Request = dict[str, Any]  # The tool's `Options`, as JSON.

TOOL_IS_GONE = 99  # A worker's exit code.


def main(role: str, *preloads: str) -> None:
    libraries = Libraries()
    if role == "fork server":
        for name in preloads:
            import_module(name)
        import_module(".session", __package__).preload_pytest()
        libraries.record()
        _fork_on_demand()
    channel = Channel()
    for fields in channel:
        orders = Orders(*fields)
        if processes.can_fork():
            _guard(orders.scratch)
            channel.say(PID, os.getpid())
        Worker(orders, channel, libraries).start()


def _fork_on_demand() -> None:
    """Returns in a new fork for each set of standard streams that the tool sends."""
    import socket

    tool = socket.socket(fileno=os.dup(0))
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # So no fork has to be waited for.
    while (streams := socket.recv_fds(tool, 1, 3)[1]) and os.fork():
        for stream in streams:
            os.close(stream)
    if not streams:
        os._exit(0)
    tool.close()
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    os.setsid()
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
        os.close(stream)
    os.write(1, f"{PID} {os.getpid()}\n".encode())


def _guard(scratch: str) -> None:
    """Returns in a fork. This process is never confined, so it can always clean up."""
    processes.adopt_orphans()
    if not (worker := os.fork()):
        return os.setpgid(0, 0)
    code = os.waitstatus_to_exitcode(os.waitpid(worker, 0)[1])
    processes.end_group(worker)
    processes.end_children()
    if code == TOOL_IS_GONE:
        shutil.rmtree(scratch, ignore_errors=True)
    os._exit(0)


class Channel:
    """The pipes to the tool. They came as standard input and output, which it frees again."""

    def __init__(self) -> None:
        self.requests = os.fdopen(os.dup(0), "rb", buffering=0)
        self.replies = os.dup(1)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)

    def __iter__(self) -> Iterator[Any]:
        """The messages, until the tool is gone. Each comes after a line with its size."""
        for size in self.requests:
            message = json.loads(self.read(int(size)))
            if message == "quit":
                os._exit(0)
            if message != "stop":  # Any message ends the run in hand; this one asks for no more.
                yield message

    def read(self, size: int) -> bytes:
        """No more than this message, since a further one must show on the pipe."""
        data = b""
        while len(data) < size and (more := self.requests.read(size - len(data))):
            data += more
        return data

    def say(self, *words: object) -> None:
        with suppress(BrokenPipeError):
            os.write(self.replies, f"{' '.join(map(str, words))}\n".encode())

    def close(self) -> None:
        self.requests.close()
        os.close(self.replies)


class Worker:
    def __init__(self, orders: Orders, channel: Channel, libraries: Libraries) -> None:
        self.orders, self.channel, self.libraries = orders, channel, libraries
        self.layout = Layout(orders.root, orders.paths, orders.original, orders.is_kata)
        self.note = event_log(os.path.join(orders.scratch, "events"))
        self.request: Request = {}
        self.users_home = os.path.expanduser("~")

    def start(self) -> None:
        os.chdir(self.orders.root)
        os.environ.update(self.orders.variables)
        tempfile.tempdir = self.orders.variables.get("TMPDIR")  # A test may clear the variables.
        self.confinement = self.confine()
        if self.orders.fork_point == COLD:
            self.serve()
            self.layout.take_the_path()  # Before pytest is imported, as `python -m pytest` has it.
        import_module(".session", __package__).Session(self).run()

    def confine(self) -> Any:
        """Before any code of the project's is imported, and so before it can open a file."""
        if not self.orders.rules:
            return None
        from .confinement import confine

        sys.dont_write_bytecode = True
        return confine(Rules(*self.orders.rules), self.orders.scratch, self.note)

    def serve(self) -> None:
        """Returns once for each request, in the process that is to run it."""
        if self.orders.fork_point != COLD:
            gc.freeze()  # Till now the collector was off: starting makes much, and no garbage.
        gc.enable()
        processes.adopt_orphans()
        from_the_imports = processes.children()
        self.libraries.record()
        self.channel.say(READY)
        for request in self.channel:
            self.request = request
            if self.request["in_place"] and self.libraries.have_changed():
                self.note("stale", True)
                os._exit(0)
            if not processes.can_fork():
                return self.run_here()
            if (code := self.run_in_a_fork()) is None:
                return self.begin_the_run()
            processes.end_children(apart_from=from_the_imports)
            self.channel.say(EXITED, code)
            self.between_runs()
        os._exit(TOOL_IS_GONE)

    def between_runs(self) -> None:
        """Import the libraries that the last run has asked for, so that no later one need."""
        with suppress(Exception), open(self.wanted) as names:  # Mostly there is no such file.
            os.unlink(self.wanted)
            for name in filter(can_be_preloaded, names.read().split()):
                import_module(name)
            self.libraries.record()

    @property
    def wanted(self) -> str:
        return os.path.join(self.orders.scratch, "wanted", self.orders.fork_point)

    def run_in_a_fork(self) -> int | None:
        """None in the fork. In the worker, the fork's exit code, once it has ended."""
        over, running = os.pipe()
        if not (run := os.fork()):
            os.setpgid(0, 0)
            self.channel.close()
            atexit._clear()  # These are the worker's.
            return None
        os.close(running)
        with suppress(OSError):
            os.setpgid(run, run)
        ended, status, requests = 0, 0, self.channel.requests.fileno()
        while not (ended or select.select([over, requests], [], [], 0.1)[0]):
            ended, status = os.waitpid(run, os.WNOHANG)  # A fork of its own may hold the pipe.
        processes.end_group(run)
        if not ended:
            _, status = os.waitpid(run, 0)
        os.close(over)
        return os.waitstatus_to_exitcode(status)

    def run_here(self) -> None:
        """In place of a fork: this process does the one run, and ends if the tool does."""

        def leave_with_the_tool() -> None:
            self.channel.requests.read(1)
            processes.end_group(os.getpid())

        threading.Thread(target=leave_with_the_tool, daemon=True).start()
        self.begin_the_run()

    def begin_the_run(self) -> None:
        self.note("pid", os.getpid())
        processes.limit_memory(self.request["limits"]["megabytes"])
        if self.confinement:
            self.confinement.begin(is_offline=self.request["offline"])
