"""Every private name of pytest's that the worker uses. No other file may use one.

Each buys speed and nothing else. If this pytest lacks one, `ARE_PRESENT` is False, and the worker
takes the slow, public way: a cold pytest for each run.
"""

import ast
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, suppress
from functools import partial, reduce
from importlib import import_module
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import pytest

from .testid import file_of

PACKAGE = pytest.Item.__module__.partition(".")[0]  # Where pytest keeps its own code.
SELF_CONTAINED = {"_pytest.python", "_pytest.fixtures", "_pytest.monkeypatch"}  # Their fixtures.

# A module, a name in it, and the attributes that this name's code must mention.
NAMES = {
    "rewriter": ("_pytest.assertion.rewrite", "AssertionRewritingHook"),
    "rewritten": (
        "_pytest.assertion.rewrite",
        "AssertionRewritingHook.__init__",
        "_rewritten_names",
    ),
    "rewrite_asserts": ("_pytest.assertion.rewrite", "rewrite_asserts"),
    "default_plugins": ("_pytest.config", "default_plugins"),
    "first_conftests": ("_pytest.config", "PytestPluginManager._set_initial_conftests"),
    "conftests": ("_pytest.config", "PytestPluginManager.__init__", "_conftest_plugins"),
    "parse_parameters": ("_pytest.mark", "ParameterSet._parse_parametrize_args"),
    "extract_parameters": ("_pytest.mark", "ParameterSet.extract_from"),
    "import_test_module": ("_pytest.python", "importtestmodule"),
    "filter_traceback": ("_pytest.python", "filter_traceback"),
    "parameter_fixture": ("_pytest.python", "get_direct_param_fixture_func"),
    "fixture_info": ("_pytest.python", "Function.__init__", "_fixtureinfo"),
    "new_request": ("_pytest.python", "Function._initrequest", "funcargs"),
    "set_up": ("_pytest.runner", "SetupState.setup", "stack"),
    "setup_state": ("_pytest.runner", "pytest_sessionstart", "_setupstate"),
    "tear_down": ("_pytest.runner", "SetupState.teardown_exact", "stack"),
    "catch_warnings": ("_pytest.warnings", "catch_warnings_for_item"),
}


def _find(module: str, name: str, *mentioned: str) -> Any:
    with suppress(ImportError, AttributeError):
        found: Any = reduce(getattr, name.split("."), import_module(module))
        if all(each in found.__code__.co_names for each in mentioned):
            return found
    return None


_FOUND = {key: _find(*place) for key, place in NAMES.items()}
ARE_PRESENT = all(_FOUND.values())


def import_default_plugins() -> None:
    for name in _FOUND["default_plugins"] or ():
        with suppress(ImportError):
            import_module(f"_pytest.{name}")


def rewrite_asserts(module: ast.Module, source: bytes, file: str, config: pytest.Config) -> None:
    _FOUND["rewrite_asserts"](module, source, file, config)


def compile_tests_with(compiled: Callable[[str, pytest.Config], CodeType | None]) -> None:
    """Ask this function first for the code of each module whose assertions pytest rewrites."""
    pytests_own = _FOUND["rewriter"].exec_module

    def exec_module(hook: Any, module: ModuleType) -> None:
        file = str(module.__spec__ and module.__spec__.origin)
        if not (code := compiled(file, hook.config)):
            return pytests_own(hook, module)  # type: ignore[no-any-return]
        hook._rewritten_names[module.__name__] = Path(file)
        return exec(code, vars(module))

    _FOUND["rewriter"].exec_module = exec_module


def postpone_conftests(config: Any, keep: Callable[[Callable[[], None]], None]) -> None:
    """Pytest will not load the first conftest.py files. `keep` gets a function that does."""
    load = config.pluginmanager._set_initial_conftests
    config.pluginmanager._set_initial_conftests = lambda *a, **k: keep(partial(load, *a, **k))


def loaded_conftests(config: pytest.Config) -> set[Path]:
    return {Path(str(each.__file__)) for each in config.pluginmanager._conftest_plugins}


def import_test_module(file: Path, config: pytest.Config) -> ModuleType:
    return _FOUND["import_test_module"](file, config)  # type: ignore[no-any-return]


def parameter_rows(argnames: Any, argvalues: Any, *_: object, **__: object) -> Iterator[Any]:
    """For the arguments of a `parametrize` mark: each case's names and values."""
    names, is_single = _FOUND["parse_parameters"](argnames, argvalues)
    for row in argvalues:
        yield list(zip(names, _FOUND["extract_parameters"](row, is_single).values, strict=True))


def has_fixtures(item: Any) -> bool:
    """Apart from those that pytest makes to hand over parameters."""
    if not ARE_PRESENT:
        return True
    definitions = map(item._fixtureinfo.name2fixturedefs.get, item.fixturenames)
    return not all(each and each[-1].func is _FOUND["parameter_fixture"] for each in definitions)


def has_a_fixture_with_hooks(item: Any) -> bool:
    """Most of pytest's own fixtures, such as caplog and tmp_path, work with its hooks."""
    definitions = item._fixtureinfo.name2fixturedefs.values()
    modules = {str(each.func.__module__) for overridden in definitions for each in overridden}
    return any(module.startswith(PACKAGE) for module in modules - SELF_CONTAINED)


def run_with_fixtures(item: Any, following: pytest.Item | None) -> None:
    """Pytest's three phases, with no report of any. It raises what they raise."""
    item._initrequest()
    try:
        item.session._setupstate.setup(item)
        item.runtest()
    except BaseException:
        following = None
        raise
    finally:
        tear_down(item.session, following)
        item._request, item.funcargs = False, None


def arguments_of(item: Any) -> Mapping[str, object]:
    """Of a test with no fixture."""
    given = item.callspec.params if hasattr(item, "callspec") else {}
    return {name: given[name] for name in item._fixtureinfo.argnames}


def tear_down(session: pytest.Session, following: pytest.Item | None) -> None:
    """The fixtures that earlier tests have left standing, and that the following does not need."""
    if session._setupstate.stack:
        session._setupstate.teardown_exact(following)


def warning_settings(config: pytest.Config) -> AbstractContextManager[object]:
    """While this is entered, the warning filters are those that a test would have."""
    return _FOUND["catch_warnings"](config, config.hook, "runtest", None)  # type: ignore[no-any-return]


class Silence:
    """A plugin that spares a run pytest's printed report: a quarter of the time of a kata's."""

    def __init__(self, plugins: pytest.PytestPluginManager) -> None:
        vars(import_module("_pytest.python"))["filter_traceback"] = lambda _: False
        if reporter := plugins.get_plugin("terminalreporter"):
            plugins.unregister(reporter)
            plugins.register(_WithoutHooks(reporter), "terminalreporter")

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        vars(item)["location"] = file_of(item.nodeid), None, item.name
        vars(item)["repr_failure"] = lambda _: "failed"

    def pytest_collectstart(self, collector: pytest.Collector) -> None:
        vars(collector)["repr_failure"] = lambda _: "failed"


class _WithoutHooks:
    """Whoever asks for the terminal reporter still finds it, but pytest calls no hook of it."""

    def __init__(self, reporter: object) -> None:
        self._reporter = reporter

    def __getattr__(self, name: str) -> Any:
        return getattr(self._reporter, name)
