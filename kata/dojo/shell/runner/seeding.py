"""The pytest plugin that gives Hypothesis the same examples on every run, and no stopwatch."""

import sys
from importlib import import_module
from pathlib import Path
from typing import Any

import pytest

SETTINGS = "_hypothesis_internal_use_settings"
OUR_SEED_IS_UNUSED = "ignore:The --hypothesis-seed"  # Said of a test that brings its own.
AFTERMATH = ("shrink", "explain")


class Seeding:
    def __init__(self, mark: Path) -> None:
        self.mark = mark  # A run that has used Hypothesis leaves this file.
        self.shrinks = True  # The smallest failing example is slow to find.

    def preload(self) -> None:
        """In the warm process: importing Hypothesis takes longer than a kata's tests."""
        if "hypothesis" not in sys.modules and self.mark.exists():
            import_module("hypothesis.strategies")

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        hypothesis: Any = sys.modules.get("hypothesis")
        if not (hypothesis and isinstance(item, pytest.Function)):
            return
        if hypothesis.core.global_force_seed is None:  # It turns off the saved examples too.
            hypothesis.core.global_force_seed = 0
            self.mark.touch()
        if given := getattr(item.function, SETTINGS, None):
            item.add_marker(pytest.mark.filterwarnings(OUR_SEED_IS_UNUSED))
            unchecked = [*given.suppress_health_check, hypothesis.HealthCheck.too_slow]
            phases = [each for each in given.phases if self.shrinks or each.name not in AFTERMATH]
            patient = hypothesis.settings(
                given, deadline=None, suppress_health_check=unchecked, phases=phases
            )
            setattr(item.function, SETTINGS, patient)


def abridge(item: pytest.Item, examples: int) -> None:
    """Let a property test try only a few examples."""
    function = getattr(item, "function", None)
    if given := getattr(function, SETTINGS, None):
        setattr(function, SETTINGS, type(given)(given, max_examples=examples))
