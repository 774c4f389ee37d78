"""Tests that need nothing of pytest's but their parameters, and so can simply be called.

Pytest's collection and its protocol cost some hundred times what such a call does.
"""

import inspect
from collections.abc import Callable, Iterator, Mapping
from itertools import product
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import pytest
from _pytest.mark import ParameterSet
from _pytest.python import importtestmodule

HOOKS = (
    *(f"pytest_runtest_{each}" for each in ("protocol", "setup", "call", "teardown", "makereport")),
    *("pytest_pyfunc_call", "pytest_generate_tests"),
)
# These plugins have such hooks, and leave a test alone that has no mark and no fixture.
HARMLESS = {"_pytest", "_dojo", "_hypothesis_pytestplugin", "anyio", "pytest_cov", "xdist"}


class Call(NamedTuple):
    test: str
    function: Callable[..., object]
    arguments: Mapping[str, object]


def is_plain(item: Any) -> bool:
    if type(item) is not pytest.Function:
        return False
    hooks = (each.function for name in HOOKS for each in getattr(item.ihook, name).get_hookimpls())
    fixtures = map(item._fixtureinfo.name2fixturedefs.get, item.fixturenames)
    return (
        all(mark.name == "parametrize" for mark in item.iter_markers())
        and all(
            each and each[-1].func.__name__ == "get_direct_param_fixture_func" for each in fixtures
        )
        and all(str(hook.__module__).partition(".")[0] in HARMLESS for hook in hooks)
        and not inspect.iscoroutinefunction(item.obj)
    )


def call_of(item: Any, test: str) -> Call:
    given = item.callspec.params if hasattr(item, "callspec") else {}
    return Call(test, item.obj, {name: given[name] for name in item._fixtureinfo.argnames})


def imported(file: Path, config: pytest.Config) -> ModuleType | None:
    """None if there is a conftest.py to load first, which only collecting does."""
    loaded = {Path(str(each.__file__)) for each in config.pluginmanager._conftest_plugins}
    above = (
        folder / "conftest.py" for folder in file.parents if folder.is_relative_to(config.rootpath)
    )
    if any(each not in loaded and each.exists() for each in above):
        return None
    return importtestmodule(file, config)  # type: ignore[no-any-return]


def calls_in(module: ModuleType | None, test: str) -> list[Call] | None:
    """A function's cases, with no collecting. None if only pytest can say what they are.

    A case has a number for its name, since its id would be slow to make.
    """
    function = getattr(module, test.partition("::")[2], None)
    if not inspect.isfunction(function):
        return None
    rows = product(
        *(_rows(*mark.args, **mark.kwargs) for mark in getattr(function, "pytestmark", ()))
    )
    cases = [{name: value for part in row for name, value in part} for row in rows]
    names = set(function.__code__.co_varnames[: function.__code__.co_argcount])
    if not cases or names != cases[0].keys():
        return None
    return [Call(f"{test}[#{n}]" if case else test, function, case) for n, case in enumerate(cases)]


def _rows(argnames: Any, argvalues: Any, *_: object, **__: object) -> Iterator[list[Any]]:
    names, is_single = ParameterSet._parse_parametrize_args(argnames, argvalues)
    for row in argvalues:
        yield list(zip(names, ParameterSet.extract_from(row, is_single).values, strict=True))
