"""The pytest plugin that runs a few named tests, and collects a file only when its turn comes.

Collecting costs more than running, and a run that stops at its first failure needs little of it.
"""

from collections.abc import Sequence
from itertools import groupby, zip_longest

import pytest


class Shortlist:
    def __init__(self, tests: Sequence[str]) -> None:
        self.tests = tests

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        for file, tests in groupby(self.tests, lambda test: test.partition("::")[0]):
            session.perform_collect([file])
            found = {item.nodeid: item for item in session.items}
            items = [found[test] for test in tests if test in found]
            for item, following in zip_longest(items, items[1:]):
                item.config.hook.pytest_runtest_protocol(item=item, nextitem=following)
                if session.shouldfail:
                    return True
            if session.shouldfail:
                break
        return True
