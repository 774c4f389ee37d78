"""The pytest plugin that writes down what happens in one run, an event a line.

It runs in the worker, where `kata` is the tree's package, so it imports nothing from ours.
"""

import ast
import atexit
import json
import os
import re
import sys
import textwrap
import time
import traceback
from collections.abc import Callable, Generator
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn
from warnings import WarningMessage

import pytest
from _pytest.config import ConftestImportFailure

from .layout import Layout

Note = Callable[[str, object], None]

LONGEST_MESSAGE = 2000
MOST_WARNINGS = 99


class Witness:
    def __init__(self, layout: Layout, events: Path) -> None:
        self.layout = layout
        self.events = os.open(events, os.O_WRONLY | os.O_APPEND)
        self.output = events.with_name("output")
        self.output_before = 0  # How much had been printed when this test began.
        self.preloaded: set[str] = set()
        self.error: BaseException | None = None
        self.last_error: type | None = None
        self.describes = True  # A failure that is being tried again has been described.
        self.swapped = "", 0, ""  # A path, a line, and the code that runs there but is not on disk.
        self.warned: set[object] = set()

    def note(self, kind: str, what: object) -> None:
        os.write(self.events, json.dumps({kind: what}).encode() + b"\n")

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        self.note("collected", len(session.items))

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        self.note("started", self.layout.name(nodeid))
        self.output_before = self.printed()

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[None]) -> Generator[None, Any, Any]:
        report = yield
        if report.failed:
            self.error = call.excinfo.value if call.excinfo else None
        return report

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        test, is_a_subtest = self.layout.name(report.nodeid), hasattr(report, "context")
        if report.failed:
            error, self.error = self.error or AssertionError(str(report.longrepr)), None
            self.failed(test, error)
        elif report.skipped or hasattr(report, "wasxfail"):
            self.note("skipped", f"{test}[a subtest]" if is_a_subtest else test)
        elif report.passed and report.when == "call" and not is_a_subtest:
            self.note("passed", test)

    def failed(self, test: str, error: BaseException) -> None:
        self.last_error = type(error)
        if self.describes:
            self.note("failed", self.describe(test, error))

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.skipped:
            self.note("skipped", self.layout.name(report.nodeid))

    def pytest_exception_interact(self, call: pytest.CallInfo[Any], report: object) -> None:
        if isinstance(report, pytest.CollectReport) and call.excinfo:
            self.unloadable(self.layout.name(report.nodeid), call.excinfo.value)

    def unloadable(self, file: str, error: BaseException) -> None:
        is_wrapping = isinstance(error, pytest.Collector.CollectError | ConftestImportFailure)
        self.note("unloadable", self.describe(file, (is_wrapping and error.__cause__) or error))

    def pytest_warning_recorded(self, warning_message: WarningMessage) -> None:
        file, line = warning_message.filename, warning_message.lineno
        message = str(warning_message.message)[:LONGEST_MESSAGE]
        if (file, line, message) not in self.warned and len(self.warned) < MOST_WARNINGS:
            self.warned.add((file, line, message))
            place = (self.layout.relative(file), line) if self.layout.is_own(file) else None
            self.note("warned", [warning_message.category.__name__, message, place])

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Generator[None, object, object]:
        """The loop ends by itself, or at a failure if so asked. Any other end is no finish."""
        with suppress(session.Failed):
            yield
        self.note("finished", time.process_time())
        return True

    def note_outsiders(self) -> None:
        for module in self.layout.outsiders(self.preloaded):
            self.note("outsider", module)

    def describe(self, test: str, error: BaseException) -> dict[str, object]:
        file, line = self.innermost(error)
        return {
            "test": test,
            "error": type(error).__name__,
            "message": self.shortened(_message(error)),
            "place": (self.layout.relative(file), line) if file else None,
            "source": _statement(self.lines_from(file, line))[:LONGEST_MESSAGE] if file else "",
            "missing": self.missing(error),
            "output": self.shortened(self.own_output()),
        }

    def lines_from(self, file: str, line: int) -> list[str]:
        path, first, code = self.swapped
        is_swapped = first <= line <= code.count("\n") + 1 and self.layout.relative(file) == path
        with suppress(OSError):
            text = code if is_swapped else Path(file).read_text(errors="replace")
            return text.split("\n")[line - 1 : line + 11]
        return []

    def shortened(self, text: str) -> str:
        return text.replace(f"{self.layout.root}{os.sep}", "")[:LONGEST_MESSAGE]

    def printed(self) -> int:
        with suppress(Exception):  # The tests may have closed it.
            sys.stderr.flush()
        return os.stat(self.output).st_size

    def own_output(self) -> str:
        if self.printed() == self.output_before:
            return ""
        with open(self.output, "rb") as output:
            output.seek(self.output_before)
            return output.read(LONGEST_MESSAGE).decode(errors="replace")

    def innermost(self, error: BaseException) -> tuple[str, int]:
        places = [(f.f_code.co_filename, n) for f, n in traceback.walk_tb(error.__traceback__)]
        if isinstance(error, SyntaxError) and error.filename:
            places.append((error.filename, error.lineno or 1))
        return next(((f, n or 1) for f, n in reversed(places) if self.layout.is_own(f)), ("", 0))

    def missing(self, error: BaseException) -> str:
        if not (isinstance(error, ImportError) and error.name):
            return ""
        if not (self.layout.supplies(error.name) or self.layout.has_folder(error.name)):
            return ""
        if isinstance(error, ModuleNotFoundError):
            return error.name
        name = re.match(r"cannot import name '(\w+)' from '", str(error))
        return f"{error.name}.{name[1]}" if name else ""


def leave() -> NoReturn:
    """End the process at once: Python's own tidying takes longer than a kata's tests."""
    atexit._run_exitfuncs()
    for stream in (sys.stdout, sys.stderr):
        with suppress(Exception):
            stream.flush()
    os._exit(0)


def _message(error: BaseException) -> str:
    try:
        if type(error).__name__ == "DocTestFailure":
            example, got = vars(error)["example"], vars(error)["got"]
            return f"{example.source.strip()} gave {got.strip()}, not {example.want.strip()}"
        return str(error.msg if isinstance(error, SyntaxError) else error)
    except Exception:
        return "(its message could not be shown)"


def _statement(lines: list[str]) -> str:
    """The whole statement that starts on the first line; failing that, the line."""
    for length in range(1, len(lines) + 1):
        statement = textwrap.dedent("\n".join(lines[:length]))
        with suppress(SyntaxError, ValueError):
            ast.parse(statement, os.devnull)  # To quote an error, Python opens that file.
            return statement
    return "".join(lines[:1]).strip()
