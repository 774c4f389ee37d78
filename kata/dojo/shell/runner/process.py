"""The tool's end of a worker: start it, talk to it, end it."""

import json
import os
import re
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue

from kata.dojo.shell import system

# Loads this package's parent as `_dojo`, which leaves the name `kata` to the tree.
BOOT = """
import pathlib, sys, types
package, scratch, late, *arguments = sys.argv[1:]
sys.modules["_dojo"] = types.ModuleType("_dojo")
sys.modules["_dojo"].__path__ = [package]
from _dojo.runner.worker import Worker
Worker(pathlib.Path(scratch)).main(late == "True", arguments)
"""
MEDDLERS = re.compile("PYTEST_(?!DISABLE_PLUGIN_AUTOLOAD)|PYTHON(OPTIMIZE|INSPECT|WARNINGS)")
GONE = "gone"
SPENT = "spent"  # The run has used up its processor time.


class WorkerProcess:
    def __init__(self, scratch: Path, late: bool, arguments: Sequence[str]) -> None:
        package = Path(__file__).parent.parent
        env = {name: value for name, value in os.environ.items() if not MEDDLERS.match(name)}
        with open(scratch / "output", "ab") as output:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", BOOT, package, scratch, str(late), *arguments],
                env=env | {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "PYTHONIOENCODING": "utf-8"},
                cwd=scratch,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=output,
                bufsize=0,
                **system.own_group(),
            )
        self._replies: SimpleQueue[str] = SimpleQueue()
        self.ready = False
        self.gone = False
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        assert self._process.stdout
        with self._process.stdout as replies:
            for line in replies:
                self._replies.put(line.decode().strip())
        self.gone = True
        self._replies.put(GONE)

    def send(self, request: object) -> None:
        assert self._process.stdin
        data = memoryview(json.dumps(request).encode() + b"\n")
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
        if system.can_fork():
            self.send("stop")
        if not system.can_fork() or self.reply(5) is None:
            self.end()

    def end(self) -> None:
        if self._process.returncode is None:
            if self.ready and system.can_fork() and not self.gone:
                self.send("quit")  # It alone knows which run to end first.
                with suppress(subprocess.TimeoutExpired):
                    self._process.wait(2)
            system.end_group(self._process.pid)
        self._process.wait()
        self.gone = True
        if self._process.stdin:
            self._process.stdin.close()
