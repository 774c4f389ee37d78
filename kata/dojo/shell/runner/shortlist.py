"""The pytest plugin that runs a few named tests, and collects each only when its turn is near.

Collecting costs more than running, and a run that stops at its first failure needs little of it.
With no tests named, the plugin only keeps out those that are hidden.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, zip_longest
from pathlib import Path

import pytest

from .layout import Layout


class Shortlist:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.tests: Sequence[str] = ()
        self.hidden: set[str] = set()
        self.file = Path()
        self.names: set[str] = set()

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool | None:
        if not self.tests:
            return None
        for file, tests in _batches(self.tests):
            items = self.collect(session, file, tests)
            for item, following in zip_longest(items, items[1:]):
                item.config.hook.pytest_runtest_protocol(item=item, nextitem=following)
                if session.shouldfail:
                    return True
            if session.shouldfail:
                break
        return True

    def collect(self, session: pytest.Session, file: str, tests: list[str]) -> list[pytest.Item]:
        self.file = self.layout.root / file
        self.names = {name for test in tests for name in re.split(r"::|\[", test)}
        session.perform_collect([str(self.file)])
        found: dict[str, list[pytest.Item]] = {}
        for item in session.items:
            for name in self.names_of(item):
                found.setdefault(name, []).append(item)
        return list(dict.fromkeys(item for test in tests for item in found.get(test, ())))

    def names_of(self, item: pytest.Item) -> set[str]:
        """A case of a parametrised test also answers to the name of the whole."""
        path, _, name = self.layout.name(item.nodeid).partition("::")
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


def _batches(tests: Sequence[str]) -> Iterator[tuple[str, list[str]]]:
    """The first test is often enough. The others come a file at a time."""
    for part in (tests[:1], tests[1:]):
        for file, batch in groupby(part, lambda test: test.partition("::")[0]):
            yield file, list(batch)
