"""The tool's end of a worker: start it, talk to it, end it."""

import json
import os
import re
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue

from kata.dojo.core.options import Options
from kata.dojo.core.project import Project
from kata.dojo.shell import system

# Loads this package's parent as `_dojo`, which leaves the name `kata` to the project.
BOOT = """
import sys
sys.path[:] = filter(None, sys.path)
import json, types
package, worker, arguments = json.loads(sys.argv[1])
sys.modules["_dojo"] = types.ModuleType("_dojo")
sys.modules["_dojo"].__path__ = [package]
from _dojo.runner.worker import Worker
Worker(*worker).main(arguments)
"""
NOT_INHERITED = re.compile(
    "PYTEST_(CURRENT_TEST|XDIST_|VERSION)|PYTHON(OPTIMIZE|INSPECT|DONTWRITE)"
)
NOT_FOR_RECORDINGS = re.compile("PYTEST_(?!DISABLE_PLUGIN_AUTOLOAD)|PYTHONWARNINGS")
STEADY = {"PYTHONUTF8": "1", "PYTHONIOENCODING": "utf-8"}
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


class WorkerProcess:
    def __init__(self, scratch: Path, keep: Path, root: Path, options: Options, fork: str) -> None:
        project, seed = options.project, {"PYTHONHASHSEED": str(options.hash_seed)}
        original = "" if str(root) == project.folder else project.folder
        is_measured = project.is_measured and str(root) == project.folder  # Nobody reads a copy's.
        worker = scratch, keep, fork, is_measured, (root, project.paths, original, project.is_kata)
        arguments = [*project.arguments, *([] if project.folder else ["--rootdir=."])]
        orders = json.dumps([Path(__file__).parents[1], worker, arguments], default=str)
        storage = {"HYPOTHESIS_STORAGE_DIRECTORY": str(keep / "hypothesis")}
        with open(scratch / "output", "ab") as output:
            self._process = subprocess.Popen(
                [project.python or sys.executable, "-c", BOOT, orders],
                env=environment(project) | STEADY | seed | storage,
                cwd=root,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=output,
                bufsize=0,
                **system.own_group(),
            )
        self._replies: SimpleQueue[str] = SimpleQueue()
        self.forks = fork != "never"
        self.ready = False
        self.gone = False
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        assert self._process.stdout
        with self._process.stdout as replies:
            for line in replies:
                self._replies.put(line.decode(errors="replace").strip())
        self.gone = True
        spent = system.can_fork() and self._process.wait() == -signal.SIGPROF
        self._replies.put(SPENT if spent else GONE)

    @property
    def has_died(self) -> bool:
        return self.ready and self.gone

    def send(self, request: object) -> None:
        assert self._process.stdin
        text = json.dumps(request).encode()
        data = memoryview(b"%d\n%s" % (len(text), text))
        with suppress(OSError, ValueError):  # Then its next reply is GONE.
            while data:
                data = data[self._process.stdin.write(data) :]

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
            system.end_group(self._process.pid)
            self.gone = True

    def end(self) -> None:
        if self.ready and self.forks and not self.gone:
            self.send("quit")  # It alone knows which run to end first.
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(2)
        system.end_group(self._process.pid)
        self._process.wait()
        self.gone = True
        if self._process.stdin:
            self._process.stdin.close()
