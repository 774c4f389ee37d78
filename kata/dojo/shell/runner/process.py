"""The tool's end of a worker: start it, talk to it, end it."""

import json
import os
import re
import signal
import sys
import threading
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import BinaryIO

from kata.dojo.core.options import Options
from kata.dojo.core.project import Project
from kata.dojo.shell import system
from kata.dojo.shell.runner.nursery import Interpreter, bear

NOT_INHERITED = re.compile(
    "KATA_STEPS|PYTEST_(CURRENT_TEST|XDIST_|VERSION)|PYTHON(OPTIMIZE|INSPECT|DONTWRITE)"
)
NOT_FOR_RECORDINGS = re.compile("PYTEST_(?!DISABLE_PLUGIN_AUTOLOAD)|PYTHONWARNINGS")
STEADY = {"PYTHONUTF8": "1", "PYTHONIOENCODING": "utf-8"}
PATIENCE = 2  # Seconds, for a worker to end.
GONE = "gone"
SPENT = "spent"  # The run has used up its processor time.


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


def _interpreter(options: Options) -> Interpreter:
    env = environment(options.project) | STEADY | {"PYTHONHASHSEED": str(options.hash_seed)}
    program = options.project.python or sys.executable
    return Interpreter(
        program, frozenset(env.items()), ("toolz.curried",) * options.project.is_kata
    )


def _orders(scratch: Path, keep: Path, root: Path, project: Project, fork: str) -> object:
    original = "" if str(root) == project.folder else project.folder
    is_measured = project.is_measured and str(root) == project.folder  # Nobody reads a copy's.
    layout = str(root), project.paths, original, project.is_kata
    arguments = [*project.arguments, *([] if project.folder else ["--rootdir=."])]
    return (str(scratch), str(keep), fork, is_measured, layout), arguments


class WorkerProcess:
    """It comes from a nursery where it can. Otherwise it is a new Python, of our own."""

    def __init__(self, scratch: Path, keep: Path, root: Path, options: Options, fork: str) -> None:
        self.forks = fork != "never"
        self.ready = self.gone = False
        self._pid, self._own, self._guard = 0, None, threading.Lock()
        self._replies: SimpleQueue[str] = SimpleQueue()
        (its_input, requests), (replies, its_output) = os.pipe(), os.pipe()
        self._requests = os.fdopen(requests, "wb", buffering=0)
        with open(its_input), open(its_output, "w"), open(scratch / "output", "ab") as output:
            python, streams = _interpreter(options), (its_input, its_output, output.fileno())
            if self.forks and not python.minds_its_folder:
                bear(python, streams)
            else:
                self._own = python.start(streams, folder=root)
                self._pid = self._own.pid
        heard = os.fdopen(replies, "rb"), _orders(scratch, keep, root, options.project, fork)
        self._listener = threading.Thread(target=self._listen, args=heard, daemon=True)
        self._listener.start()

    def _listen(self, replies: BinaryIO, orders: object) -> None:
        with replies:
            pid = self._pid or int(replies.readline() or 0)
            with self._guard:  # It gets its orders only if it can be ended, and has not been.
                self._pid = pid
                self.send(orders)
            for line in replies:
                self._replies.put(line.decode(errors="replace").strip())
        self.gone = True
        code = self._own and self._own.wait()
        spent = system.can_fork() and code == -signal.SIGPROF
        self._replies.put(SPENT if spent else GONE)

    @property
    def has_died(self) -> bool:
        return self.ready and self.gone

    def send(self, request: object) -> None:
        text = json.dumps(request).encode()
        data = memoryview(b"%d\n%s" % (len(text), text))
        with suppress(OSError, ValueError):  # Then its next reply is GONE.
            while data:
                data = data[self._requests.write(data) :]

    def reply(self, seconds: float) -> str | None:
        """The worker's next word: "ready", "done", SPENT or GONE. None if it is silent so long."""
        try:
            return self._replies.get(timeout=seconds)
        except Empty:
            return None

    def stop_the_run(self) -> None:
        if self.forks:
            self.send("stop")
        if not self.forks or self.reply(5) is None:
            system.end_group(self._pid)
            self.gone = True

    def end(self) -> None:
        if self.ready and self.forks and not self.gone:
            self.send("quit")  # It alone knows which run to end first.
            self._listener.join(PATIENCE)
        with self._guard:
            if pid := self._pid:
                system.end_group(pid)
            self._requests.close()
        self._listener.join(PATIENCE if pid else 0)
        self.gone = True
