"""The pytest plugin that runs a few named tests, and collects each only when its turn is near.

Collecting costs more than running, and a run that stops at its first failure needs little of it.
With no tests named, the plugin stands aside.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, zip_longest
from pathlib import Path

import pytest


class Shortlist:
    def __init__(self) -> None:
        self.tests: Sequence[str] = ()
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
        self.file = session.path / file
        self.names = {name for test in tests for name in re.split(r"::|\[", test)}
        session.perform_collect([str(self.file)])
        found = {item.nodeid: item for item in session.items}
        return [found[test] for test in tests if test in found]

    @pytest.hookimpl(tryfirst=True)
    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        return not str(self.file).startswith(str(collection_path)) if self.tests else None

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makeitem(self, name: str) -> list[pytest.Item] | None:
        return [] if self.tests and name not in self.names else None


def _batches(tests: Sequence[str]) -> Iterator[tuple[str, list[str]]]:
    """The first test is often enough. The others come a file at a time."""
    for part in (tests[:1], tests[1:]):
        for file, batch in groupby(part, lambda test: test.partition("::")[0]):
            yield file, list(batch)
