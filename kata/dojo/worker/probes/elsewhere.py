"""Running a test as if at other times, and on another machine.

A suggested test that fails here would one day fail for its user, with no change to the code. The
clock is moved, and the test is repeated, which also shows up chance and state that is left behind.
To ask about the machine or the process is a failure in itself, since no answer is more right.
"""

import ctypes
import datetime
import gc
import os
import platform
import socket
import sys
import time
from collections.abc import Callable, Generator
from functools import wraps
from types import FrameType
from typing import Any

import pytest

from ..layout import Layout, is_standard

STEP = ((365 + 32) * 24 + 5) * 3600  # To another year, month, day, weekday and hour.
# Each is so many steps, and a minute of the hour. In our zone, the first 24 meet every hour.
TIMES = (*((steps, steps % 14) for steps in range(1, 25)), (60, 20), (-1, 35), (-20, 50))
ZONE = "FAR-13:45"
OTHER_VALUE = "7"  # Of any variable that an import reads. It is a number, a name and true.
QUESTIONS = {
    os: "getpid getppid getcwd getuid geteuid getlogin cpu_count uname get_terminal_size",
    platform: "node system release machine platform uname python_version",
    socket: "gethostname getfqdn",
}
# What these ask is their own business, and not that of the code which calls them.
BYSTANDERS = {"asyncio", "gettext", "importlib", "logging", "tempfile", "unittest", "warnings"}
# Every parser asks for the program's name and the terminal's width, and uses them only in its
# messages. It gets other answers, so that only a test which checks such a message fails.
ASKS_FOR_MESSAGES = ("argparse", "__init__")


class Elsewhere:
    """A pytest plugin. It must be made before any of the project's code is imported."""

    def __init__(self, layout: Layout, imports_as_usual: bool, is_once: bool) -> None:
        self.times = TIMES[:1] if is_once else TIMES
        self.imports_as_usual = imports_as_usual
        self.layout, self.seconds_past_the_hour = layout, time.time() % 3600
        self.offset = self.offset_to(*TIMES[0])
        self.is_in_a_test, self.asked = False, ""
        self.inherited = dict(os.environ)
        self.set_by_tests: set[str] = set()
        self.move_the_clock()
        self.watch_variables()
        for module, names in QUESTIONS.items():
            for name in filter(vars(module).__contains__, names.split()):
                setattr(module, name, self.watched(getattr(module, name)))
        sys.argv = _Arguments(["another", "--program", OTHER_VALUE], self.ask)

    def offset_to(self, steps: int, minute: int) -> float:
        return steps * STEP + minute * 60 - self.seconds_past_the_hour

    def move_the_clock(self) -> None:
        real, localtime, gmtime, strftime = time.time, time.localtime, time.gmtime, time.strftime

        def now() -> float:
            return real() + self.offset

        moved: dict[str, Callable[..., object]] = {
            "time": now,
            "time_ns": lambda: int(now() * 1e9),
            "localtime": lambda at=None: localtime(now() if at is None else at),
            "gmtime": lambda at=None: gmtime(now() if at is None else at),
            "strftime": lambda form, at=None: strftime(form, at or localtime(now())),
        }
        vars(time).update(moved)
        _replace(datetime.date, "today", lambda kind: kind.fromtimestamp(now()))
        _replace(datetime.datetime, "now", lambda kind, tz=None: kind.fromtimestamp(now(), tz))
        _replace(datetime.datetime, "utcnow", lambda kind: kind(*gmtime(now())[:6]))
        os.environ["TZ"] = ZONE
        if hasattr(time, "tzset"):
            time.tzset()

    def watch_variables(self) -> None:
        """A variable that the tests have set, or deleted, is theirs to read."""
        kind: Any = type(os.environ)
        get = kind.__getitem__

        def watched_get(variables: Any, name: Any) -> Any:
            caller = sys._getframe(1)
            if _callers_module(caller) == pytest.MonkeyPatch.__module__:
                self.set_by_tests.add(name)
            try:
                is_inherited = get(variables, name) == self.inherited.get(name)
            except KeyError:
                is_inherited = name not in self.inherited
            if is_inherited and name not in self.set_by_tests and self.ask(name, caller):
                return OTHER_VALUE
            return get(variables, name)

        kind.__getitem__ = watched_get

    def watched(self, function: Callable[..., Any]) -> Callable[..., Any]:
        """During an import it gives another answer, if its answer is a text or a number."""

        @wraps(function)
        def asking(*arguments: object, **keywords: object) -> Any:
            answer: Any = function(*arguments, **keywords)
            is_asked = self.ask(function.__name__, sys._getframe(1))
            if is_asked and type(answer) in (str, int):
                return answer + type(answer)(OTHER_VALUE)
            return answer

        return asking

    def ask(self, what: str, frame: FrameType | None) -> bool:
        """Is it the project's code that asks, by itself or through the standard library?"""
        if self.imports_as_usual and not self.is_in_a_test:
            return False
        is_for_messages = False
        while frame and _is_standard(frame):
            package = frame.f_globals.get("__name__", "").partition(".")[0]
            if package in BYSTANDERS:
                return False
            is_for_messages |= (package, frame.f_code.co_name) == ASKS_FOR_MESSAGES
            frame = frame.f_back
        is_asked = bool(frame and self.layout.is_own(frame.f_code.co_filename))
        if is_asked and self.is_in_a_test and not is_for_messages:
            self.asked = what
        return is_asked

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> bool | None:
        """It calls this hook again for each repeat, and then leaves the work to pytest."""
        if self.is_in_a_test:
            return None
        self.is_in_a_test = True
        for steps, minute in self.times:
            self.offset, self.asked = self.offset_to(steps, minute), ""
            item.ihook.pytest_runtest_protocol(item=item, nextitem=item.session)
            if item.session.testsfailed:
                break
        self.is_in_a_test = False
        return True

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self) -> Generator[None, object, object]:
        outcome = yield
        if self.asked:
            pytest.fail(f"it depends on {self.asked}")
        return outcome


class _Arguments(list[str]):
    """`sys.argv`, which tells when it is read."""

    def __init__(self, items: list[str], ask: Callable[[str, FrameType], object]) -> None:
        super().__init__(items)
        self.ask = ask

    def __getitem__(self, at: Any) -> Any:
        self.ask("sys.argv", sys._getframe(1))
        return super().__getitem__(at)

    def __iter__(self) -> Any:
        self.ask("sys.argv", sys._getframe(1))
        return super().__iter__()

    def __len__(self) -> int:
        self.ask("sys.argv", sys._getframe(1))
        return super().__len__()

    def __contains__(self, item: object) -> bool:
        self.ask("sys.argv", sys._getframe(1))
        return super().__contains__(item)


def _is_standard(frame: FrameType) -> bool:
    file = frame.f_code.co_filename
    return file.startswith("<frozen ") or is_standard(file)


def _callers_module(frame: FrameType | None) -> str:
    while frame and _is_standard(frame):
        frame = frame.f_back
    return str(frame.f_globals.get("__name__")) if frame else ""


def _replace(kind: type, name: str, method: Callable[..., object]) -> None:
    """Replace a class method of a built-in type, for all who have imported that type."""
    [members] = gc.get_referents(vars(kind))
    members[name] = classmethod(method)
    ctypes.pythonapi.PyType_Modified(ctypes.py_object(kind))
