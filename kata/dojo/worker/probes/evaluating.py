"""The probe that evaluates candidates: some statements, then an expression.

It runs none of the project's tests. A candidate that needs fixtures is evaluated inside its host,
a test that does nothing else, which pytest sets up afresh each time.
"""

import builtins
import os
import signal
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from importlib import import_module
from itertools import islice
from opcode import opname
from types import FrameType
from typing import Any

import pytest

from ..layout import Layout
from ..selection import Selection
from .hooks import on_effects
from .values import ValueWriter, details

CPU_LIMIT = 0.6  # Seconds for one candidate. The limit shrinks after each one that is stopped.
LEAST_CPU_LIMIT, CPU_LIMIT_TO_LOAD = 0.02, 20
MOST_STOPS = 3  # After so many stopped candidates, the others of their template are skipped.
MOST_ITEMS, MOST_DETAILS, LONGEST_DETAIL = 100, 40, 300

Evaluation = tuple[str, ...]  # The first fields of the search's: kind, text, view, imports.

Scope = tuple[dict[str, Any], dict[str, Any]]  # A test's global names, and its local ones.


class Stop(BaseException):
    """The candidate has run too long, or was about to have an effect."""


class Probe:
    def __init__(
        self,
        layout: Layout,
        note: Callable[[object], None],
        templates: Sequence[tuple[str, str, str | None]],
        candidates: Sequence[tuple[int, str, str]],
        by_name: Sequence[Sequence[Any]],
        traced: Sequence[tuple[str, int, int]],
        wants_details: bool,
    ) -> None:
        """A template is a path, a preamble, and the path of its host if it has one.

        `traced` has paths, each with the range of lines of a whole function or file.
        """
        self.layout, self.note, self.by_name = layout, note, by_name
        self.templates, self.candidates = templates, candidates
        self.traced = {
            (str(layout.root / path), line): (path, line)
            for path, first, last in traced
            for line in range(first, last + 1)
        }
        self.wants_details = wants_details
        self.is_own: Callable[[Any], bool] = cache(self.is_the_projects)
        self.details: list[tuple[str, str]] = []
        self.reached: set[tuple[str, int] | None] = set()
        self.namespaces: dict[tuple[str, str], dict[str, Any]] = {}
        self.stops: Counter[int] = Counter()
        self.is_evaluating, self.stopped, self.cpu_limit = False, "", CPU_LIMIT

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        hosts = self.collect_the_hosts(session)
        sys.stdout = sys.stderr = open(os.devnull, "w")  # noqa: SIM115 (until the process ends)
        on_effects(lambda _: self.stop("effect"))
        if hasattr(signal, "setitimer"):
            signal.signal(signal.SIGVTALRM, lambda *_: self.stop("none"))
        for template, setup, expression in self.candidates:
            self.reached.clear()
            self.details = []
            path, preamble, host = self.templates[template]
            evaluate = partial(self.guarded, template, setup, expression)
            if self.stops[template] >= MOST_STOPS:
                result: Evaluation = ()
            elif host:
                result = _in_its_host(hosts[host], evaluate) if host in hosts else ()
            else:
                result = evaluate(partial(self.namespace, path, preamble))
            self.note([result, self.details, sorted(filter(None, self.reached))])
        return True

    def collect_the_hosts(self, session: pytest.Session) -> dict[str, pytest.Item]:
        """By path. Of a test whose fixtures have parameters, the first case."""
        files = sorted({str(self.layout.root / host) for _, _, host in self.templates if host})
        for plugin in session.config.pluginmanager.get_plugins():
            if isinstance(plugin, Selection):
                plugin.tests = ()  # It has kept the project's own tests from being collected.
        items = session.perform_collect(files) if files else []
        return {
            self.layout.relative(str(item.path)): item
            for item in reversed(items)
            if isinstance(item, pytest.Item) and item.name.startswith("test_the_candidate")
        }

    def stop(self, why: str) -> None:
        if self.is_evaluating:
            self.stopped = self.stopped or why  # In case the code catches everything.
            raise Stop

    def guarded(
        self, template: int, setup: str, expression: str, scope: Callable[[], Scope]
    ) -> Evaluation:
        self.is_evaluating, self.stopped = True, ""
        try:
            module, local = scope()
            _limit_cpu(self.cpu_limit)
            result = self.evaluate(module, local, setup, expression)
            self.is_evaluating = False
        except BaseException:
            self.is_evaluating, self.stopped = False, self.stopped or "none"
        _limit_cpu(0)
        if not self.stopped:
            return result
        self.stops[template] += 1
        self.cpu_limit = max(self.cpu_limit / 4, LEAST_CPU_LIMIT)
        return (self.stopped,)

    def namespace(self, path: str, preamble: str) -> Scope:
        if (path, preamble) not in self.namespaces:
            _limit_cpu(CPU_LIMIT_TO_LOAD)
            file = self.layout.root / path
            sys.path.append(str(next(f for f in file.parents if not (f / "__init__.py").exists())))
            names = {"__name__": __name__, "__file__": str(file), "pytest": pytest}
            exec(preamble, names)
            if "asyncio" in sys.modules or any("asyncio." in each[2] for each in self.candidates):
                names.setdefault("asyncio", import_module("asyncio"))
            self.namespaces[path, preamble] = names
        return self.namespaces[path, preamble], {}

    def evaluate(
        self, module: dict[str, Any], local: dict[str, Any], setup: str, expression: str
    ) -> Evaluation:
        names = module | local
        sys.settrace(self.on_call if self.traced else None)
        try:
            if setup:
                exec(setup, names)
            if not expression:
                return ("value",)
            outcome = eval(expression, names)
            result = self.returned(outcome, names)
        except (Stop, MemoryError, RecursionError):
            raise
        except BaseException as error:
            outcome, result = error, self.raised(error, names)
        finally:
            sys.settrace(None)
        if self.wants_details and expression and result and result[0] != "crash":
            variables = {name: each for name, each in names.items() if name not in module}
            self.details = self.written(module, self.observed(outcome, variables | local))
        return result

    def observed(self, outcome: Any, variables: dict[str, Any]) -> Iterator[tuple[str, object]]:
        """What else a test could check: of the result or exception, and of its variables."""
        if isinstance(outcome, BaseException):
            yield "str({})", str(outcome)
        if isinstance(outcome, BaseException) or self.is_own(type(outcome)):
            yield "type({}).__name__", type(outcome).__name__
        yield from details("{}", outcome, self.is_own)
        for name, value in variables.items():
            if name.isidentifier() and not name.startswith("_"):
                yield from [(name, value)] if isinstance(value, list | dict | set) else []
                yield from details(name, value, self.is_own)

    def written(
        self, module: dict[str, Any], observed: Iterator[tuple[str, object]]
    ) -> list[tuple[str, str]]:
        writer = ValueWriter(module, self.by_name)
        texts = ((each, writer.try_to_write(value)) for each, value in observed)
        short = ((each, text) for each, text in texts if text and len(text) <= LONGEST_DETAIL)
        return list(islice((pair for pair in short if " at 0x" not in pair[1]), MOST_DETAILS))

    def is_the_projects(self, kind: type) -> bool:
        return self.layout.is_own(getattr(sys.modules.get(kind.__module__), "__file__", "") or "")

    def returned(self, value: Any, names: dict[str, Any]) -> Evaluation:
        """A value, in the first view of it that a test can write."""
        if isinstance(value, bool):
            return "value", repr(value)
        others = {name: each for name, each in names.items() if each is not value}
        writer = ValueWriter(others, self.by_name)
        for view, shown in _views(value):
            if (text := writer.try_to_write(shown)) and " at 0x" not in text:
                return "value", text, view
        return ()

    def raised(self, error: BaseException, names: dict[str, Any]) -> Evaluation:
        kinds = type(error).__mro__
        known = (k for k in kinds if k is names.get(k.__name__, vars(builtins).get(k.__name__)))
        trace = error.__traceback__
        while trace and trace.tb_next:
            trace = trace.tb_next
        assert trace
        code = trace.tb_frame.f_code
        is_raised = opname[code.co_code[trace.tb_lasti]] == "RAISE_VARARGS"
        is_on_purpose = is_raised and self.layout.is_own(code.co_filename)
        kind = "rejected" if is_on_purpose and isinstance(error, Exception) else "crash"
        name, module = type(error).__name__, type(error).__module__
        is_importable = getattr(sys.modules.get(module), name, None) is type(error)
        if self.wants_details and is_importable and name not in {*names, *vars(builtins)}:
            return kind, name, "{}", f"from {module} import {name}"
        return kind, next(known).__name__

    def on_call(self, frame: FrameType, *_: object) -> Any:
        """`f_code` is read last. That is slow, since every audit hook hears of it."""
        file = frame.f_globals.get("__file__", "")
        is_traced = (file, frame.f_lineno) in self.traced and frame.f_code.co_filename == file
        return self.on_line if is_traced else None

    def on_line(self, frame: FrameType, *_: object) -> Any:
        self.reached.add(self.traced.get((frame.f_globals.get("__file__", ""), frame.f_lineno)))
        return self.on_line


def _in_its_host(host: Any, evaluate: Callable[[Callable[[], Scope]], Evaluation]) -> Evaluation:
    """Run the host, whose body calls back. The fixtures of wider scopes stay for the next run."""
    results: list[Evaluation] = []

    def evaluate_the_candidate(*scope: Any) -> None:
        results.append(evaluate(lambda: scope))

    host.module.evaluate_the_candidate = evaluate_the_candidate
    host.ihook.pytest_runtest_protocol(item=host, nextitem=host.session)
    return results[0] if results else ()


def _views(value: Any) -> Iterator[tuple[str, object]]:
    if isinstance(value, Iterator):
        items = list(islice(value, MOST_ITEMS))
        is_whole = len(items) < MOST_ITEMS
        listed = "list({})" if is_whole else "[item for _, item in zip(range(10), {})]"
        yield listed, items if is_whole else items[:10]
        yield f"repr({listed})", repr(items if is_whole else items[:10])
    else:
        yield "{}", value
        yield "repr({})", repr(value)
        if not callable(value) and getattr(value, "__dict__", None):
            yield "vars({})", vars(value)
        yield "type({}).__name__", type(value).__name__


def _limit_cpu(seconds: float) -> None:
    if hasattr(signal, "setitimer"):
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds, LEAST_CPU_LIMIT if seconds else 0)
