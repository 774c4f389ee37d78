"""Running a few selected tests, as cheaply as can be.

Collecting costs more than running, and a run that stops at its first failure needs little of it.
So only the selected tests are collected. And a *simple* test, which needs nothing of
pytest's but its parameters, can be called directly: that is some hundred times quicker. Most
other tests need only their fixtures, and none of pytest's reports and hooks.
"""

import inspect
import logging
import os
import re
import sys
import threading
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import product, zip_longest
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import pytest

from . import internals
from .layout import Layout
from .reporter import Reporter
from .testid import file_of, name_in_file, without_case
from .unpatched import time

AROUND_A_TEST = (
    *(f"pytest_runtest_{each}" for each in ("protocol", "setup", "call", "teardown", "makereport")),
    *("pytest_pyfunc_call", "pytest_generate_tests"),
)
AFTER_A_TEST = ("pytest_runtest_logreport", "pytest_sessionfinish", "pytest_unconfigure")
# These plugins leave a test alone that has no mark and no fixture, and never fail a session.
HARMLESS = {internals.PACKAGE, "_dojo", "_hypothesis_pytestplugin", "anyio", "pytest_cov", "xdist"}
MOST_REPEATS, REPEAT_SECONDS = 4, 0.002


class Call(NamedTuple):
    """One case of a simple test."""

    test: str
    function: Callable[..., object]
    arguments: Mapping[str, object]


Test = pytest.Item | Call


def is_simple(item: Any) -> bool:
    return _needs_no_hook(item) and not internals.has_fixtures(item)


def needs_only_its_fixtures(item: Any) -> bool:
    if not _needs_no_hook(item) or _is_hooked_in(item.parent, AFTER_A_TEST):
        return False
    return not internals.has_a_fixture_with_hooks(item)


def _needs_no_hook(item: Any) -> bool:
    return (
        type(item) is pytest.Function
        and all(mark.name in ("parametrize", "usefixtures") for mark in item.iter_markers())
        and not _is_hooked_in(item.parent, AROUND_A_TEST)
        and not inspect.iscoroutinefunction(item.obj)
        and not _sets_a_log_level(item.config)
    )


@cache
def _is_hooked_in(collector: pytest.Collector, names: tuple[str, ...]) -> bool:
    return is_hooked(collector.ihook, *names)


@cache
def _sets_a_log_level(config: pytest.Config) -> bool:
    """Pytest sets it around each test."""
    has_logging = config.pluginmanager.has_plugin("logging")
    return has_logging and bool(config.getoption("log_level") or config.getini("log_level"))


def is_hooked(hooks: Any, *names: str) -> bool:
    """Has a conftest.py, or a plugin that we know nothing of, one of these hooks?"""
    functions = (each.function for name in names for each in getattr(hooks, name).get_hookimpls())
    return any(str(each.__module__).partition(".")[0] not in HARMLESS for each in functions)


class Selection:
    """A pytest plugin. With no tests named, it only keeps out those that are hidden."""

    def __init__(self, layout: Layout, before_loading: Callable[[], None]) -> None:
        self.layout, self.before_loading = layout, before_loading
        self.tests: Sequence[str] = ()
        self.hidden: set[str] = set()
        self.backward = False
        self.caller: Caller | None = None  # In a mutant's run.
        self.simple: set[str] = set()
        self.collected: dict[str, list[pytest.Item]] = {}  # If the worker has collected them all.
        self.modules: dict[str, ModuleType] = {}
        self.files, self.names = list[str](), set[str]()  # What is being collected.

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self) -> bool | None:
        return True if self.tests else None

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool | None:
        if self.backward:
            session.items.reverse()
        if not (self.tests or self.caller) or session.testsfailed:
            return None
        for tests in self.groups(session):
            for test, following in zip_longest(tests, tests[1:]):
                self.run(test, None if isinstance(following, Call) else following)
                if session.shouldfail:
                    return True
            if session.shouldfail:
                break
        return True

    def run(self, test: Any, following: pytest.Item | None) -> None:
        if self.caller:
            self.caller.run(self.as_cheap_as_can_be(test), following)
        else:
            test.config.hook.pytest_runtest_protocol(item=test, nextitem=following)

    def as_cheap_as_can_be(self, test: Test) -> Test:
        if isinstance(test, Call) or without_case(self.name_of(test)) not in self.simple:
            return test
        return Call(self.name_of(test), test.obj, internals.arguments_of(test))  # type: ignore[attr-defined]

    def groups(self, session: pytest.Session) -> Iterator[Sequence[Test]]:
        """Simple tests are loaded as their turn comes, and all the rest are collected at once.

        Pytest ties a conftest.py's fixtures to one collection, so there is never a second.
        """
        if self.collected or not self.tests:
            yield _chosen(self.tests, self.collected) if self.tests else session.items
            return
        for at, test in enumerate(self.tests):
            self.before_loading()
            if not (test in self.simple and (calls := self.calls(test, session))):
                yield self.collect(session, self.tests[at:])
                return
            yield calls

    def calls(self, test: str, session: pytest.Session) -> list[Call] | None:
        """A simple test's cases, with no collecting. None if only pytest can say what they are."""
        assert self.caller
        path = self.layout.root / (file := file_of(test))
        if file not in self.modules and not _has_unloaded_conftest(path, session.config):
            try:
                self.modules[file] = internals.import_test_module(path, session.config)
            except pytest.skip.Exception:
                return None
            except Exception as error:
                self.caller.reporter.unloadable(file, error)
                os._exit(1)
        with suppress(Exception):  # Pytest's collection will say what it is.
            return _cases(getattr(self.modules[file], name_in_file(test)), test)
        return None

    def collect(self, session: pytest.Session, tests: Sequence[str]) -> list[pytest.Item]:
        self.files = sorted({str(self.layout.root / file_of(test)) for test in tests})
        self.names = {name for test in tests for name in re.split(r"::|\[", test)}
        session.perform_collect(self.files)
        return _chosen(tests, self.by_name(session.items))

    def name_of(self, item: pytest.Item) -> str:
        return self.layout.name(item.nodeid)

    def names_of(self, item: pytest.Item) -> set[str]:
        """A case of a parametrised test also answers to the name of the whole."""
        return {self.name_of(item), without_case(self.name_of(item))}

    def by_name(self, items: list[pytest.Item]) -> dict[str, list[pytest.Item]]:
        found: dict[str, list[pytest.Item]] = {}
        for item in items:
            for name in self.names_of(item):
                found.setdefault(name, []).append(item)
        return found

    @pytest.hookimpl(tryfirst=True)
    def pytest_ignore_collect(self, collection_path: Path, config: pytest.Config) -> bool | None:
        if self.tests:
            return not any(file.startswith(str(collection_path)) for file in self.files)
        is_hidden = self.hidden and self.layout.relative(str(collection_path)) in self.hidden
        return (
            is_hidden or (self.layout.original and _is_linked_data(collection_path, config)) or None
        )

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makeitem(self, name: str) -> list[pytest.Item] | None:
        return [] if self.tests and name not in self.names else None

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        if self.hidden:
            items[:] = [item for item in items if self.hidden.isdisjoint(self.names_of(item))]


def _chosen(tests: Sequence[str], found: dict[str, list[pytest.Item]]) -> list[pytest.Item]:
    return list(dict.fromkeys(item for test in tests for item in found.get(test, ())))


def _is_linked_data(path: Path, config: pytest.Config) -> bool:
    """Pytest is slow to look through a big folder, and would find no test in this one."""
    if not (path.is_symlink() and path.is_dir()) or path.name.startswith("."):
        return False
    hooks = config.pluginmanager.hook  # In pytest 8, `config.hook` wraps this hook in a function.
    if is_hooked(hooks, "pytest_collect_file") or config.getoption("doctestglob", None):
        return False
    names = (name for _, _, files in os.walk(path) for name in files)
    return not any(name.endswith(".py") or name.startswith("test") for name in names)


def _has_unloaded_conftest(file: Path, config: pytest.Config) -> bool:
    """Only collecting loads one."""
    folders = (folder for folder in file.parents if folder.is_relative_to(config.rootpath))
    conftests = {folder / "conftest.py" for folder in folders}
    return any(map(Path.exists, conftests - internals.loaded_conftests(config)))


def _cases(function: Any, test: str) -> list[Call] | None:
    """A case has a number for its name, since its id would be slow to make."""
    if not inspect.isfunction(function):
        return None
    marks = getattr(function, "pytestmark", ())
    rows = product(*(internals.parameter_rows(*mark.args, **mark.kwargs) for mark in marks))
    cases = [{name: value for part in row for name, value in part} for row in rows]
    names = set(function.__code__.co_varnames[: function.__code__.co_argcount])
    if not cases or names != cases[0].keys():
        return None
    return [Call(f"{test}[#{n}]" if case else test, function, case) for n, case in enumerate(cases)]


class Caller:
    """Runs a test on a mutant: by a direct call where that will do, and again if it fails."""

    def __init__(
        self, session: pytest.Session, reporter: Reporter, before_a_test: Callable[[], None]
    ) -> None:
        self.session, self.reporter, self.before_a_test = session, reporter, before_a_test
        self.has_load_limit = False  # The test may take as long as an import.
        has_logging = session.config.pluginmanager.has_plugin("logging")
        self.log_handler = _StrictHandler() if has_logging else logging.NullHandler()
        with internals.warning_settings(session.config):
            self.filters = list(warnings.filters)

    def run(self, test: Test, following: pytest.Item | None) -> None:
        if error := self.error_of(test, following):
            self.reporter.note("recurs", self.recurs(test, error))

    def recurs(self, test: Test, error: type) -> bool:
        """A flaky test would seldom fail every time."""
        self.reporter.describes = False
        deadline = time.process_time() + REPEAT_SECONDS
        for _ in range(MOST_REPEATS):
            if self.error_of(test, None) is not error:
                return False
            if time.process_time() > deadline:
                break
        return True

    def tear_down(self) -> None:
        """After a failure, the fixtures of earlier tests may still hold something outside."""
        with suppress(BaseException):
            internals.tear_down(self.session, None)

    def error_of(self, test: Test, following: pytest.Item | None) -> type | None:
        """The kind of error that the test fails with, if it does."""
        self.reporter.last_error = None
        if isinstance(test, Call):
            self.call(test, following)
        elif not (needs_only_its_fixtures(test) and self.call_with_fixtures(test, following)):
            test.config.hook.pytest_runtest_protocol(item=test, nextitem=following)
        return self.reporter.last_error

    def call_with_fixtures(self, item: pytest.Item, following: pytest.Item | None) -> bool:
        """False if it marks itself as an expected failure as it runs: then pytest must decide."""

        def run() -> None:
            try:
                internals.run_with_fixtures(item, following)
            finally:
                if item.get_closest_marker("xfail"):
                    pytest.xfail()

        self.call(Call(self.reporter.layout.name(item.nodeid), run, {}), following)
        return not item.get_closest_marker("xfail")

    def call(self, call: Call, following: pytest.Item | None) -> None:
        self.reporter.note("started", call.test)
        self.before_a_test()
        os.environ["PYTEST_CURRENT_TEST"] = f"{call.test} (call)"
        try:
            self.as_pytest_would(call)
            internals.tear_down(self.session, following)
        except (pytest.skip.Exception, pytest.xfail.Exception):
            self.reporter.note("skipped", call.test)
        except BaseException as error:
            self.reporter.failed(call.test, error)
            self.session.shouldfail = True
        else:
            self.reporter.note("passed", call.test)

    def as_pytest_would(self, call: Call) -> None:
        """The project's settings may make an error of a warning, or of an error that was lost."""
        lost: list[Any] = []
        hooks = sys.unraisablehook, threading.excepthook
        sys.unraisablehook = threading.excepthook = lost.append
        logging.root.addHandler(self.log_handler)
        try:
            with warnings.catch_warnings(record=True):
                warnings.filters[:] = self.filters  # type: ignore[index]
                call.function(**call.arguments)
                for each in lost:
                    warning = pytest.PytestUnraisableExceptionWarning(each.exc_value)
                    warnings.warn(warning, stacklevel=1)
        finally:
            sys.unraisablehook, threading.excepthook = hooks
            logging.root.removeHandler(self.log_handler)


class _StrictHandler(logging.Handler):
    """Under pytest, a log message that cannot be formatted fails the test."""

    def emit(self, record: logging.LogRecord) -> None:
        self.format(record)
