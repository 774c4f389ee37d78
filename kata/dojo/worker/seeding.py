"""Making property tests repeatable, where two runs must be compared: on mutants, and in probes."""

import sys
from typing import Any

import pytest

SETTINGS = "_hypothesis_internal_use_settings"
OUR_SEED_IS_UNUSED = "ignore:The --hypothesis-seed"  # Said of a test that brings its own.
AFTER_A_FAILURE = ("shrink", "explain")


class Seeding:
    """A pytest plugin that gives Hypothesis the same examples on every run, and no deadline."""

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        hypothesis: Any = sys.modules.get("hypothesis")
        if not (hypothesis and isinstance(item, pytest.Function)):
            return
        if hypothesis.core.global_force_seed is None:  # It turns off the saved examples too.
            hypothesis.core.global_force_seed = 0
        if given := getattr(item.function, SETTINGS, None):
            item.add_marker(pytest.mark.filterwarnings(OUR_SEED_IS_UNUSED))
            steady = hypothesis.settings(
                given,
                deadline=None,
                suppress_health_check=[
                    *given.suppress_health_check,
                    hypothesis.HealthCheck.too_slow,
                ],
                phases=[each for each in given.phases if each.name not in AFTER_A_FAILURE],
            )
            setattr(item.function, SETTINGS, steady)


def abridge(item: pytest.Item, examples: int) -> None:
    """Let a property test try only a few examples."""
    function = getattr(item, "function", None)
    if given := getattr(function, SETTINGS, None):
        setattr(function, SETTINGS, type(given)(given, max_examples=examples))
