"""The pytest plugin that spares a run the work whose results nobody reads.

Pytest's printed report takes a quarter of the time of a kata's tests. The witness makes its own.
"""

from typing import Any

import _pytest.python
import pytest


class Silence:
    def __init__(self, plugins: pytest.PytestPluginManager) -> None:
        vars(_pytest.python)["filter_traceback"] = lambda _: False  # Of a failed import.
        if reporter := plugins.get_plugin("terminalreporter"):
            plugins.unregister(reporter)
            plugins.register(_Deaf(reporter), "terminalreporter")

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        vars(item)["location"] = item.nodeid.partition("::")[0], None, item.name
        vars(item)["repr_failure"] = _unread

    def pytest_collectstart(self, collector: pytest.Collector) -> None:
        vars(collector)["repr_failure"] = _unread


def _unread(_error: object) -> str:
    return "failed"


class _Deaf:
    """Whoever asks for the reporter still finds it, but pytest sees no hook in it to call."""

    def __init__(self, reporter: object) -> None:
        self._reporter = reporter

    def __getattr__(self, name: str) -> Any:
        return getattr(self._reporter, name)
