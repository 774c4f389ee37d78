"""The tool's end of a worker: starting it, talking to it, following its run, and ending it."""

import atexit
import json
import math
import os
import re
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import BinaryIO, NamedTuple

from kata.dojo.core.errors import UsageError
from kata.dojo.core.project import Project
from kata.dojo.core.runner import Options, Tracing
from kata.dojo.core.verdict import Progress, Trouble, WorkerEvent, advanced
from kata.dojo.worker import processes
from kata.dojo.worker.orders import COLD, EXITED, PID, READY, Orders

# Loads the worker's package as `_dojo`, which leaves the name `kata` to the project.
BOOT = """
import gc, sys
gc.disable()
sys.path[:] = filter(None, sys.path)
sys.modules["_dojo"] = type(sys)("_dojo")
sys.modules["_dojo"].__path__ = [sys.argv[1]]
from _dojo.main import main
main(*sys.argv[2:])
"""
NOT_INHERITED = re.compile("KATA_STEPS|PYTEST_(CURRENT_TEST|XDIST_|VERSION)|PYTHON(INSPECT|DONTW)")
NOT_FOR_RECORDINGS = re.compile("PYTEST_(?!DISABLE_PLUGIN_AUTOLOAD)|PYTHON(WARNINGS|OPTIMIZE)")
SECONDS_TO_START, SECONDS_TO_END = 60, 2
GONE = "gone"  # In place of a reply.

Streams = Sequence[int]  # Standard input, output and error.
# Is told how the run goes, many times a second. If it says True, the run's time is up.
OnProgress = Callable[[Progress], bool]


def unwatched(_: Progress) -> bool:
    return False


def environment(project: Project) -> dict[str, str]:
    """As if the project's Python had been activated."""
    env = {
        name: value
        for name, value in os.environ.items()
        if not NOT_INHERITED.match(name) and (project.folder or not NOT_FOR_RECORDINGS.match(name))
    }
    if project.python:
        env["PATH"] = os.pathsep.join([os.path.dirname(project.python), env.get("PATH", "")])
    return env


class Interpreter(NamedTuple):
    """All that a Python takes in before it has its orders."""

    program: str
    env: frozenset[tuple[str, str]]
    preloads: tuple[str, ...]  # Libraries that a fork server should import.

    @property
    def needs_its_folder(self) -> bool:
        """A PYTHONPATH may be relative."""
        path = dict(self.env).get("PYTHONPATH")
        return bool(path and not all(map(os.path.isabs, path.split(os.pathsep))))

    def start(self, streams: Streams, role: str, folder: str | None) -> subprocess.Popen[bytes]:
        """Bytecode is written only in the tool's own environment."""
        flags = [] if self.program == sys.executable else ["-B"]
        worker = Path(processes.__file__).parent
        return subprocess.Popen(
            [self.program, *flags, "-c", BOOT, worker, role, *self.preloads],
            env=dict(self.env),
            cwd=folder,
            stdin=streams[0],
            stdout=streams[1],
            stderr=streams[2],
            **processes.own_group(),
        )


class ForkServer:
    """A Python that has imported pytest, and forks a worker for each set of streams."""

    def __init__(self, interpreter: Interpreter, streams: Streams) -> None:
        """If it cannot start, it says why where its first worker would have."""
        self._socket, its = socket.socketpair()
        with its:
            self.ask_for_a_worker(streams)  # The request waits for it.
            own = its.fileno(), streams[2], streams[2]
            self._process = interpreter.start(own, "fork server", None)
        atexit.register(self.close)

    def ask_for_a_worker(self, streams: Streams) -> bool:
        with suppress(OSError):
            return bool(socket.send_fds(self._socket, [b"."], streams))
        return False

    def close(self) -> None:
        self._socket.close()
        self._process.kill()
        self._process.wait()


_fork_servers: dict[Interpreter, ForkServer] = {}
_fork_servers_lock = threading.Lock()


def _fork_a_worker(interpreter: Interpreter, streams: Streams) -> None:
    with _fork_servers_lock:
        server = _fork_servers.get(interpreter)
        if not (server and server.ask_for_a_worker(streams)):
            _fork_servers[interpreter] = ForkServer(interpreter, streams)


def end_fork_server(interpreter: Interpreter) -> None:
    with _fork_servers_lock:
        if server := _fork_servers.pop(interpreter, None):
            server.close()


class Bounds(NamedTuple):
    """What the tool holds a run to."""

    seconds: float
    is_for_each_test: bool  # The seconds start afresh with every test.
    megabytes: int  # Of memory. 0: any.
    output: int  # In bytes.


KATAS = Bounds(10, is_for_each_test=False, megabytes=1024, output=2**20)
PROJECTS = Bounds(60, is_for_each_test=True, megabytes=0, output=2**28)


def bounds_of(options: Options) -> Bounds:
    """A traced run finds out what the limits of the mutants' runs should be."""
    is_small = options.project.is_kata and not isinstance(options.kind, Tracing)
    usual, limits = KATAS if is_small else PROJECTS, options.limits
    return usual._replace(
        seconds=limits.seconds or _time_setting() or usual.seconds,
        is_for_each_test=usual.is_for_each_test and not limits.seconds,
        megabytes=limits.megabytes or usual.megabytes,
    )


def _time_setting() -> float | None:
    if not (setting := os.environ.get("KATA_TIME_LIMIT")):
        return None
    with suppress(ValueError):
        if 0 < float(setting) < math.inf:
            return float(setting)
    raise UsageError(f"KATA_TIME_LIMIT is {setting!r}. Set it to a number of seconds, such as 30.")


class Ending(NamedTuple):
    """How a run ended."""

    events: list[WorkerEvent]
    stopped: Trouble | None = None  # Why it was cut short, if it was.
    exit_code: int = 0


class Worker:
    """It comes from a fork server where it can. Otherwise it is a new Python."""

    def __init__(self, interpreter: Interpreter, orders: Orders) -> None:
        self.scratch = Path(orders.scratch)
        self.is_ready = self.is_gone = False
        self._pid, self._own, self._lock = 0, None, threading.Lock()
        self._replies: SimpleQueue[str] = SimpleQueue()
        (its_input, requests), (replies, its_output) = os.pipe(), os.pipe()
        self._requests = os.fdopen(requests, "wb", buffering=0)
        with open(its_input), open(its_output, "w"), open(self.scratch / "output", "ab") as output:
            streams = its_input, its_output, output.fileno()
            if orders.fork_point == COLD or interpreter.needs_its_folder:
                self._own = interpreter.start(streams, "worker", orders.root)
            else:
                _fork_a_worker(interpreter, streams)
        heard = os.fdopen(replies, "rb"), orders
        self._listener = threading.Thread(target=self._listen, args=heard, daemon=True)
        self._listener.start()

    def _listen(self, replies: BinaryIO, orders: Orders) -> None:
        with replies:
            pid = self._own.pid if self._own else int(replies.readline()[len(PID) :] or 0)
            with self._lock:  # It gets its orders only if it can be ended, and has not been.
                self._pid = pid
                self._send(orders)
            for reply in (line.decode(errors="replace").strip() for line in replies):
                if reply.startswith(f"{PID} "):
                    self._pid = int(reply.removeprefix(PID))
                else:
                    self._replies.put(reply)
        self.is_gone = True
        self._replies.put(f"{GONE} {self._own.wait() if self._own else 0}")

    def _send(self, message: object) -> None:
        text = json.dumps(message).encode()
        data = memoryview(b"%d\n%s" % (len(text), text))
        with suppress(OSError, ValueError):  # Then its next reply is GONE.
            while data:
                data = data[self._requests.write(data) :]

    def _reply(self, seconds: float) -> str:
        """Empty if it is silent for so long."""
        try:
            return self._replies.get(timeout=seconds)
        except Empty:
            return ""

    def await_the_start(self, on_progress: OnProgress) -> None:
        deadline = time.monotonic() + SECONDS_TO_START
        while not (self.is_ready or time.monotonic() > deadline):
            was_gone, reply = self.is_gone, self._reply(0.05)
            if reply.startswith(GONE) or (was_gone and not reply):
                return
            self.is_ready = reply == READY
            on_progress(Progress())

    def run(self, request: object, bounds: Bounds, on_progress: OnProgress) -> Ending:
        """Read the run's events as they are written, and hold it to its bounds."""
        self._send(request)
        events: list[WorkerEvent] = []
        deadline, progress, unfinished = time.monotonic() + bounds.seconds, Progress(), b""
        pause = 0.02 if on_progress is unwatched else 0.005
        with open(self.scratch / "events", "rb") as log:
            while True:
                reply = self._reply(pause) if self.is_ready else f"{GONE} 0"
                *lines, unfinished = (unfinished + log.read()).split(b"\n")
                events += (news := json.loads(b"[%s]" % b",".join(lines)))
                if bounds.is_for_each_test and any("attempt" not in each for each in news):
                    deadline = time.monotonic() + bounds.seconds
                flood = Trouble.FLOOD if self._printed(events, reply) > bounds.output else None
                if reply.startswith((EXITED, GONE)):
                    code = int(reply.split()[1])
                    is_spent = processes.can_fork() and code == -signal.SIGPROF
                    return Ending(events, flood or (Trouble.TIME if is_spent else None), code)
                progress = advanced(progress, news)
                if flood or time.monotonic() > deadline or on_progress(progress):
                    self._stop_the_run()
                    return Ending(events, flood or Trouble.TIME)

    def _printed(self, events: Sequence[WorkerEvent], reply: str) -> int:
        """What pytest has captured is in files with no name. Only Linux shows their sizes."""
        pids = [] if reply else [event["pid"] for event in events[:1] if "pid" in event]
        captured = (f"/proc/{pid}/fd/{stream}" for pid in pids for stream in (1, 2))
        logs = (str(self.scratch / name) for name in ("output", "report"))
        return max(map(_size, (*logs, *captured)))

    def _stop_the_run(self) -> None:
        if processes.can_fork():
            self._send("stop")
        if not (processes.can_fork() and self._reply(5)):
            processes.end_group(self._pid)
            self.is_gone = True

    def end(self) -> None:
        if self.is_ready and processes.can_fork() and not self.is_gone:
            self._send("quit")  # It alone knows which run to end first.
            self._listener.join(SECONDS_TO_END)
        with self._lock:
            if (pid := self._pid) and self._listener.is_alive():
                processes.end_group(pid)
            self._requests.close()
        self._listener.join(SECONDS_TO_END if pid else 0)
        self.is_gone = True


def _size(file: str) -> int:
    with suppress(OSError):
        return os.stat(file).st_size
    return 0
