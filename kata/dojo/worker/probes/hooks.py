"""How a probe watches the code: an audit hook for effects, and a trace function for lines."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import get_ident
from types import FrameType
from typing import Any

import pytest

from ..confinement import WRITING, listeners

EFFECTS = {
    "changes a file": "os.remove os.rename os.mkdir os.rmdir os.link os.symlink os.truncate "
    "os.chmod os.chown os.utime shutil.rmtree",
    "starts or stops a program": "subprocess.Popen os.system os.exec os.fork os.forkpty os.spawn "
    "os.posix_spawn os.startfile os.kill os.killpg webbrowser.open",
    "uses the network": "socket.connect socket.bind socket.sendto socket.sendmsg "
    "socket.getaddrinfo socket.gethostbyname",
}
EVENTS = {event: effect for effect, events in EFFECTS.items() for event in events.split()}


def on_effects(tell: Callable[[str], None]) -> None:
    """From now on, `tell` is called before each effect. If it raises, the effect is stopped."""

    def on_event(event: str, arguments: tuple[Any, ...]) -> None:
        if (effect := _effect(event, arguments)) and not _is_importing(sys._getframe(1)):
            tell(effect)

    listeners.append(on_event)


def _effect(event: str, arguments: tuple[Any, ...]) -> str | None:
    if event == "open":
        return "writes a file" if arguments[2] & WRITING and arguments[0] != os.devnull else None
    if event == "sqlite3.connect":
        return None if arguments[0] == ":memory:" else "opens a database"
    return EVENTS.get(event)


def _is_importing(frame: FrameType | None) -> bool:
    """An import writes a .pyc file. That is not an effect of the imported code."""
    while frame and frame.f_code.co_name != "<module>":
        if frame.f_code.co_filename.startswith("<frozen importlib"):
            return True
        frame = frame.f_back
    return False


class TraceGuard:
    """A trace function, and whether a test has replaced it. Python has room for only one."""

    def __init__(self, on_call: Callable[..., Any]) -> None:
        self.on_call = on_call
        self.thread: int | None = None  # The one that is being traced.
        self.was_replaced = False
        listeners.append(self.on_event)

    @contextmanager
    def tracing(self) -> Iterator[None]:
        self.was_replaced = False
        sys.settrace(self.on_call)
        self.thread = get_ident()
        try:
            yield
        finally:
            self.thread = None
            sys.settrace(None)

    def on_event(self, event: str, _: object) -> None:
        """The event comes before the change, so this sees a test that puts our function back."""
        if event == "sys.settrace" and get_ident() == self.thread:
            self.was_replaced |= sys.gettrace() is not self.on_call

    def require_in_place(self) -> None:
        """Fail the running test if some of its lines were not seen."""
        if self.was_replaced or sys.gettrace() is not self.on_call:
            pytest.fail("the test replaced or stopped `sys.settrace`, so it could not be traced")
