"""Where workers come from: a Python that has imported pytest, and forks one for each who asks."""

import atexit
import os
import socket
import subprocess
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from kata.dojo.shell import system

# Loads this package's parent as `_dojo`, which leaves the name `kata` to the project.
BOOT = """
import gc, sys
gc.disable()
sys.path[:] = filter(None, sys.path)
sys.modules["_dojo"] = type(sys)("_dojo")
sys.modules["_dojo"].__path__ = [sys.argv[1]]
from _dojo.runner.worker import main
main(*sys.argv[2:])
"""

Streams = Sequence[int]  # Standard input, output and error.


class Interpreter(NamedTuple):
    """All that a Python takes in before it has its orders."""

    program: str
    env: frozenset[tuple[str, str]]
    libraries: tuple[str, ...]  # Worth loading in a nursery.

    @property
    def minds_its_folder(self) -> bool:
        """A PYTHONPATH may be relative."""
        path = dict(self.env).get("PYTHONPATH")
        return bool(path and not all(map(os.path.isabs, path.split(os.pathsep))))

    def start(
        self, streams: Streams, *words: str, folder: Path | None = None
    ) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            [self.program, "-c", BOOT, Path(__file__).parents[1], *words],
            env=dict(self.env),
            cwd=folder,
            stdin=streams[0],
            stdout=streams[1],
            stderr=streams[2],
            **system.own_group(),
        )


class Nursery:
    def __init__(self, interpreter: Interpreter, streams: Streams) -> None:
        """If it cannot start, it says why where its first worker would have."""
        self._door, its = socket.socketpair()
        with its:
            self.has_borne(streams)  # The request waits for it.
            own = its.fileno(), streams[2], streams[2]
            self._process = interpreter.start(own, "nursery", *interpreter.libraries)
        atexit.register(self.close)

    def has_borne(self, streams: Streams) -> bool:
        with suppress(OSError):
            return bool(socket.send_fds(self._door, [b"."], streams))
        return False

    def close(self) -> None:
        self._door.close()
        self._process.kill()
        self._process.wait()


_nurseries: dict[Interpreter, Nursery] = {}
_guard = threading.Lock()


def bear(interpreter: Interpreter, streams: Streams) -> None:
    """See that a worker with these streams is on its way. Its first word will be its process id."""
    with _guard:
        if not (interpreter in _nurseries and _nurseries[interpreter].has_borne(streams)):
            _nurseries[interpreter] = Nursery(interpreter, streams)
