"""The pytest plugin that writes down what happens in one run, an event a line.

It runs in the worker, where `kata` is the tree's package, so it imports nothing from ours.
"""

import ast
import json
import os
import re
import sys
import textwrap
import time
import traceback
from collections.abc import Generator, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import pytest

LONGEST_MESSAGE = 2000


class Witness:
    def __init__(self, root: Path, events: Path) -> None:
        self.root = root
        self.events = os.open(events, os.O_WRONLY | os.O_APPEND)
        self.preloaded = set(sys.modules)

    def note(self, kind: str, what: object) -> None:
        os.write(self.events, json.dumps({kind: what}).encode() + b"\n")

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        self.note("started", nodeid)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(
        self, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if report.failed:
            error = call.excinfo.value if call.excinfo else AssertionError(str(report.longrepr))
            self.note("failed", self.describe(report.nodeid, error))
        elif report.passed and report.when == "call":
            self.note("passed", report.nodeid)
        return report

    def pytest_exception_interact(self, call: pytest.CallInfo[Any], report: object) -> None:
        if isinstance(report, pytest.CollectReport) and call.excinfo:
            error = call.excinfo.value
            if isinstance(error, pytest.Collector.CollectError):
                error = error.__cause__ or error
            self.note("unloadable", self.describe(report.nodeid, error))

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Generator[None, object, object]:
        """The loop ends by itself, or at a failure if so asked. Any other end is no finish."""
        with suppress(session.Failed):
            yield
        self.note("finished", time.process_time())
        return True

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_sessionfinish(self) -> Generator[None, None, None]:
        for module in self.outsiders():
            self.note("outsider", module)
        leave()
        yield

    def outsiders(self) -> Iterator[str]:
        """Modules that the tree should have supplied, but that came from an installed copy."""
        for name in sorted(sys.modules.keys() - self.preloaded):
            file = getattr(sys.modules[name], "__dict__", {}).get("__file__")
            if file and not str(file).startswith(f"{self.root}{os.sep}") and self.owns(name):
                yield f"{name} is {file}"

    def owns(self, module: str) -> bool:
        top = module.partition(".")[0]
        return top == "kata" or any(
            (source / f"{top}.py").is_file() or any((source / top).glob("**/*.py"))
            for source in (self.root, self.root / "src")
        )

    def describe(self, test: str, error: BaseException) -> dict[str, str]:
        file, line = self.innermost(error)
        message = _message(error).replace(f"{self.root}{os.sep}", "")
        return {
            "test": test,
            "error": type(error).__name__,
            "message": message[:LONGEST_MESSAGE],
            "place": f"{file.relative_to(self.root).as_posix()}:{line}" if file else "",
            "source": _statement(file, line)[:LONGEST_MESSAGE] if file else "",
            "missing": self.missing(error),
        }

    def innermost(self, error: BaseException) -> tuple[Path | None, int]:
        places = [(f.f_code.co_filename, n) for f, n in traceback.walk_tb(error.__traceback__)]
        if isinstance(error, SyntaxError) and error.filename:
            places.append((error.filename, error.lineno or 1))
        inside = ((Path(f), n) for f, n in reversed(places) if f.startswith(str(self.root)))
        return next(inside, (None, 0))

    def missing(self, error: BaseException) -> str:
        if not (isinstance(error, ImportError) and error.name and self.owns(error.name)):
            return ""
        if isinstance(error, ModuleNotFoundError):
            return error.name
        name = re.match(r"cannot import name '(\w+)' from '", str(error))
        return f"{error.name}.{name[1]}" if name else ""


def leave() -> None:
    """End the process at once: pytest's own tidying takes longer than a kata's tests."""
    for stream in (sys.stdout, sys.stderr):
        with suppress(Exception):
            stream.flush()
    os._exit(0)


def _message(error: BaseException) -> str:
    try:
        return str(error.msg if isinstance(error, SyntaxError) else error)
    except Exception:
        return "(its message could not be shown)"


def _statement(file: Path, line: int) -> str:
    """The whole statement that starts on this line; failing that, the line."""
    with suppress(OSError):
        lines = file.read_text(errors="replace").split("\n")[line - 1 : line + 11]
        for length in range(1, len(lines) + 1):
            statement = textwrap.dedent("\n".join(lines[:length]))
            with suppress(SyntaxError, ValueError):
                ast.parse(statement)
                return statement
        return "".join(lines[:1]).strip()
    return ""
