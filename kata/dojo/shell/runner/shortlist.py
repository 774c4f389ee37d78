"""The pytest plugin that runs a few named tests, and collects each only when its turn is near.

Collecting costs more than running, and a run that stops at its first failure needs little of it.
With no tests named, the plugin only keeps out those that are hidden.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, groupby, zip_longest
from pathlib import Path
from types import ModuleType
from typing import Any

import pytest

from .caller import Caller, Test
from .layout import Layout
from .plain import Call, call_of, calls_in, imported
from .witness import leave


class Shortlist:
    def __init__(self, layout: Layout, before_loading: Callable[[], None]) -> None:
        self.layout, self.before_loading = layout, before_loading
        self.tests: Sequence[str] = ()
        self.hidden: set[str] = set()
        self.backward = False
        self.caller: Caller | None = None
        self.plain: set[str] = set()  # The tests that it may simply call.
        self.kept: dict[str, list[pytest.Item]] = {}  # By name, if all was collected beforehand.
        self.modules: dict[str, ModuleType | None] = {}
        self.file = Path()
        self.names: set[str] = set()

    def keep(self, items: list[pytest.Item]) -> None:
        self.kept = self.by_name(items)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool | None:
        if self.backward:
            session.items.reverse()
        if not (self.tests or self.caller) or session.testsfailed:
            return None
        for tests in self.batches(session):
            for test, following in zip_longest(tests, tests[1:]):
                self.run(test, None if isinstance(following, Call) else following)
                if session.shouldfail:
                    return True
            if session.shouldfail:
                break
        return True

    def run(self, test: Any, following: pytest.Item | None) -> None:
        if not self.caller:
            test.config.hook.pytest_runtest_protocol(item=test, nextitem=following)
        elif isinstance(test, Call) or self.name_of(test).partition("[")[0] not in self.plain:
            self.caller.run(test, following)
        else:
            self.caller.run(call_of(test, self.name_of(test)), following)

    def batches(self, session: pytest.Session) -> Iterator[Sequence[Test]]:
        if self.kept or not self.tests:
            yield _chosen(self.tests, self.kept) if self.tests else session.items
            return
        for (file, is_plain), batch in chain(
            *(groupby(part, self.kind) for part in _parts(self.tests))
        ):
            for tests in ([test] for test in batch) if is_plain else [list(batch)]:
                self.before_loading()
                calls = self.calls(file, tests[0], session.config) if is_plain else None
                yield calls or self.collect(session, file, tests)

    def kind(self, test: str) -> tuple[str, bool]:
        return test.partition("::")[0], test in self.plain

    def calls(self, file: str, test: str, config: pytest.Config) -> list[Call] | None:
        assert self.caller
        try:
            module = self.modules.get(file) or imported(self.layout.root / file, config)
        except pytest.skip.Exception:
            return None
        except Exception as error:
            self.caller.witness.unloadable(file, error)
            leave()
        self.modules[file] = module
        with suppress(Exception):  # Pytest's collection will say what it is.
            return calls_in(module, test)
        return None

    def name_of(self, item: pytest.Item) -> str:
        return self.layout.name(item.nodeid)

    def collect(self, session: pytest.Session, file: str, tests: list[str]) -> list[pytest.Item]:
        self.file = self.layout.root / file
        self.names = {name for test in tests for name in re.split(r"::|\[", test)}
        session.perform_collect([str(self.file)])
        return _chosen(tests, self.by_name(session.items))

    def by_name(self, items: list[pytest.Item]) -> dict[str, list[pytest.Item]]:
        found: dict[str, list[pytest.Item]] = {}
        for item in items:
            for name in self.names_of(item):
                found.setdefault(name, []).append(item)
        return found

    def names_of(self, item: pytest.Item) -> set[str]:
        """A case of a parametrised test also answers to the name of the whole."""
        path, _, name = self.name_of(item).partition("::")
        return {f"{path}::{name}", f"{path}::{name.partition('[')[0]}"}

    @pytest.hookimpl(tryfirst=True)
    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        if self.tests:
            return not str(self.file).startswith(str(collection_path))
        return (self.hidden and self.layout.relative(str(collection_path)) in self.hidden) or None

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makeitem(self, name: str) -> list[pytest.Item] | None:
        return [] if self.tests and name not in self.names else None

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        if self.hidden:
            items[:] = [item for item in items if self.hidden.isdisjoint(self.names_of(item))]


def _chosen(tests: Sequence[str], found: dict[str, list[pytest.Item]]) -> list[pytest.Item]:
    return list(dict.fromkeys(item for test in tests for item in found.get(test, ())))


def _parts(tests: Sequence[str]) -> list[Sequence[str]]:
    """The first test is often enough, so it is collected alone."""
    return [tests[:1], tests[1:]]
