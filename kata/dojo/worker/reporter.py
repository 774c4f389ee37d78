"""The pytest plugin that writes down what happens in one run, an event a line.

It only listens. `core.verdict.run_of` reads the events, and decides what they mean.
"""

import re
import sys
from ast import parse
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from textwrap import dedent
from traceback import walk_tb
from typing import Any
from warnings import WarningMessage

import pytest

from .internals import PACKAGE
from .layout import Layout
from .unpatched import Note, os, read_bytes

LONGEST_MESSAGE = 2000
MOST_WARNINGS = 99
CHECKS = {"AssertionError", "Failed", "DocTestFailure", "MultipleDoctestFailures"}
CHECKERS = ("approval", "pytest_approval", "snapshottest", "syrupy", "inline_snapshot")
CANNOT_IMPORT = re.compile(r"cannot import name '(\w+)' from '")


class Reporter:
    def __init__(
        self, layout: Layout, note: Note, output: str, explain: Callable[[str], None] | None
    ) -> None:
        """`output` has what pytest did not capture. `explain` is told the text of each failure."""
        self.layout, self.note, self.output, self.explain = layout, note, output, explain
        self.output_before = 0  # How much had been printed when this test began.
        self.error: BaseException | None = None  # Of the report that is being made.
        self.last_error: type | None = None
        self.describes = True  # A failure that is being tried again has been described.
        self.swapped = "", 0, ""  # A path, a line, and the code that runs there but is not on disk.
        self.warned: set[object] = set()

    @pytest.hookimpl(wrapper=True)
    def pytest_load_initial_conftests(self, early_config: Any) -> Generator[None, None, None]:
        self.layout.rootdir = str(early_config.rootpath)
        try:
            return (yield)
        except Exception as error:
            self.conftest_failed(error)
            raise

    def conftest_failed(self, error: BaseException) -> bool:
        if path := getattr(error, "path", None):
            self.unloadable(self.layout.relative(str(path)), error)
        return bool(path)

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        self.note("collected", len(session.items))

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.skipped:
            self.note("skipped", self.layout.name(report.nodeid))

    def pytest_exception_interact(self, call: pytest.CallInfo[Any], report: object) -> None:
        if isinstance(report, pytest.CollectReport) and call.excinfo:
            self.unloadable(self.layout.name(report.nodeid), call.excinfo.value)

    def unloadable(self, file: str, error: BaseException) -> None:
        is_pytests = type(error).__module__.startswith(PACKAGE)  # It wraps the error that counts.
        self.note("unloadable", self.describe(file, (is_pytests and error.__cause__) or error))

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
            self.failed(test, error, report.capstdout + report.capstderr)
        elif report.skipped or hasattr(report, "wasxfail"):
            self.note("skipped", f"{test}[a subtest]" if is_a_subtest else test)
        elif report.passed and report.when == "call" and not is_a_subtest:
            self.note("passed", test)

    def failed(self, test: str, error: BaseException, captured: str = "") -> None:
        self.last_error = type(error)
        if self.describes:
            self.note("failed", self.describe(test, error, captured))

    def pytest_warning_recorded(self, warning_message: WarningMessage) -> None:
        file, line = warning_message.filename, warning_message.lineno
        message = str(warning_message.message)[:LONGEST_MESSAGE]
        if (file, line, message) not in self.warned and len(self.warned) < MOST_WARNINGS:
            self.warned.add((file, line, message))
            place = (self.layout.relative(file), line) if self.layout.is_own(file) else None
            self.note("warned", [warning_message.category.__name__, message, place])

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Generator[None, object, object]:
        """The loop ends by itself, or because pytest stops it. Any other end is no finish."""
        try:
            result = yield
        except (session.Failed, session.Interrupted):
            self.finished()
            raise
        self.finished()
        return result

    def finished(self) -> None:
        self.note("finished", True)

    def pytest_internalerror(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        print(f"pytest, or one of its plugins, broke: {excinfo.exconly()}", file=sys.stderr)

    def describe(self, test: str, error: BaseException, captured: str = "") -> dict[str, object]:
        (file, line), output = self.innermost(error), captured or self.own_output()
        if self.explain:
            self.explain("\n".join([*_said_by(error), output]))
        return {
            "test": test,
            "error": type(error).__name__,
            "message": self.shortened(_message(error)),
            "place": (self.layout.relative(file), line) if file else None,
            "source": _statement(self.lines_from(file, line))[:LONGEST_MESSAGE] if file else "",
            "missing": self.missing(error),
            "output": self.shortened(output),
            "is_assertion": _is_assertion(error),
        }

    def lines_from(self, file: str, line: int) -> list[str]:
        path, first, code = self.swapped
        is_swapped = first <= line <= code.count("\n") + 1 and self.layout.relative(file) == path
        with suppress(OSError):
            text = code if is_swapped else read_bytes(file).decode(errors="replace")
            return text.replace("\r\n", "\n").split("\n")[line - 1 : line + 11]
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
        return read_bytes(self.output, self.output_before, LONGEST_MESSAGE).decode(errors="replace")

    def innermost(self, error: BaseException) -> tuple[str, int]:
        places = [(frame.f_code.co_filename, line) for frame, line in walk_tb(error.__traceback__)]
        if isinstance(error, SyntaxError) and error.filename:
            places.append((error.filename, error.lineno or 1))
        own = ((file, line or 1) for file, line in reversed(places) if self.layout.is_own(file))
        return next(own, ("", 0))

    def missing(self, error: BaseException) -> str:
        """The name that an import from the project's own code did not find."""
        if not (isinstance(error, ImportError) and error.name):
            return ""
        if not (self.layout.supplies(error.name) or self.layout.has_folder(error.name)):
            return ""
        if isinstance(error, ModuleNotFoundError):
            return error.name
        name = CANNOT_IMPORT.match(str(error))
        return f"{error.name}.{name[1]}" if name else ""


def _message(error: BaseException) -> str:
    try:
        if type(error).__name__ == "DocTestFailure":
            example, got = vars(error)["example"], vars(error)["got"]
            return f"{example.source.strip()} gave {got.strip()}, not {example.want.strip()}"
        return str(error.msg if isinstance(error, SyntaxError) else error)
    except Exception:
        return "(its message could not be shown)"


def _is_assertion(error: BaseException) -> bool:
    """Hypothesis, for one, raises a group if it finds several failures."""
    kinds = (kind.__name__ for kind in type(error).__mro__)
    grouped = getattr(error, "exceptions", ()) if "ExceptionGroup" in type(error).__name__ else ()
    is_a_librarys = type(error).__module__.startswith(CHECKERS)
    return is_a_librarys or not CHECKS.isdisjoint(kinds) or any(map(_is_assertion, grouped))


def _said_by(error: BaseException, depth: int = 5) -> Iterator[str]:
    """Its message, what a program that failed has printed, and the same for its causes."""
    yield _message(error)
    if isinstance(printed := vars(error).get("stderr"), str | bytes):
        yield os.fsdecode(printed)
    if depth and (cause := error.__cause__ or error.__context__):
        yield from _said_by(cause, depth - 1)


def _statement(lines: list[str]) -> str:
    """The whole statement that starts on the first line; failing that, the line."""
    for length in range(1, len(lines) + 1):
        statement = dedent("\n".join(lines[:length]))
        with suppress(SyntaxError, ValueError):
            parse(statement, os.devnull)  # To quote an error, Python opens that file.
            return statement
    return "".join(lines[:1]).strip()
