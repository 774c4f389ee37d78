"""The worker's end of its pipes: a request comes in, a fork runs it, and a word goes back."""

import json
import os
import select
import signal
import socket
import threading
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from .. import system


def await_birth() -> None:
    """In a nursery: returns in a new fork for each set of standard streams that comes in."""
    door = socket.socket(fileno=os.dup(0))
    signal.signal(signal.SIGCHLD, _bury)
    while (streams := socket.recv_fds(door, 1, 3)[1]) and os.fork():
        for stream in streams:
            os.close(stream)
    if not streams:  # The tool is gone.
        os._exit(0)
    door.close()
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    os.setsid()
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
        os.close(stream)
    os.write(1, b"%d\n" % os.getpid())


def _bury(*_: object) -> None:
    with suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass


class Line:
    """It takes over standard input and output. Each request comes after its size."""

    def __init__(self) -> None:
        self.requests = os.fdopen(os.dup(0), "rb", buffering=0)
        self.replies = os.dup(1)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)

    def __iter__(self) -> Iterator[Any]:
        """The requests for runs, until the tool is gone."""
        for size in self.requests:
            request = json.loads(self.read(int(size)))
            if request == "quit":
                os._exit(0)
            if request != "stop":  # Any request ends the run in hand; that one asks for no more.
                yield request

    def read(self, size: int) -> bytes:
        """No more than this request, since a further one must show on the pipe."""
        data = b""
        while len(data) < size and (more := self.requests.read(size - len(data))):
            data += more
        return data

    def say(self, word: str) -> None:
        with suppress(BrokenPipeError):
            os.write(self.replies, f"{word}\n".encode())

    def fork(self) -> bool:
        """True in the child. In the warm process, False once the child's run has ended."""
        over, running = os.pipe()
        if (child := os.fork()) == 0:
            os.setpgid(0, 0)
            self.requests.close()
            os.close(self.replies)
            return True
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
        self.say("spent" if os.waitstatus_to_exitcode(status) == -signal.SIGPROF else "done")
        return False

    def stay(self) -> bool:
        """In place of a fork: this process does the run, and ends if the tool does."""

        def leave_with_the_tool() -> None:
            self.requests.read(1)
            system.end_group(os.getpid())

        threading.Thread(target=leave_with_the_tool, daemon=True).start()
        return True
