"""The probe that runs no test. It evaluates candidates: some statements, then an expression."""

import builtins
import os
import signal
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import islice
from opcode import opname
from types import CodeType, FrameType
from typing import Any

import pytest

from ..layout import Layout
from .hooks import on_effects
from .values import ValueWriter

CPU_LIMIT = 0.6  # Seconds for one candidate. The limit shrinks after each one that is stopped.
LEAST_CPU_LIMIT, CPU_LIMIT_TO_LOAD = 0.02, 20
MOST_STOPS = 3  # After so many stopped candidates, the others of their template are skipped.
MOST_ITEMS = 100

Result = tuple[str, ...]  # The first fields of the search's `Result`: kind, text, view, message.


class Stop(BaseException):
    """The candidate has run too long, or was about to have an effect."""


class Probe:
    def __init__(
        self,
        layout: Layout,
        note: Callable[[object], None],
        templates: Sequence[tuple[str, str]],
        candidates: Sequence[tuple[int, str, str]],
        by_name: Sequence[Sequence[Any]],
        traced: Sequence[tuple[str, int, int]],
    ) -> None:
        """A template is a path and a preamble. `traced` has paths, each with a range of lines."""
        self.layout, self.note, self.by_name = layout, note, by_name
        self.templates, self.candidates = templates, candidates
        self.traced = {
            (str(layout.root / path), line): (path, line)
            for path, first, last in traced
            for line in range(first, last + 1)
        }
        self.is_traced = cache(self.has_a_traced_line)
        self.reached: set[tuple[str, int] | None] = set()
        self.namespaces: dict[tuple[str, str], dict[str, Any]] = {}
        self.stops: Counter[int] = Counter()
        self.is_evaluating, self.stopped, self.cpu_limit = False, "", CPU_LIMIT

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self) -> bool:
        return True

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self) -> bool:
        sys.stdout = sys.stderr = open(os.devnull, "w")  # noqa: SIM115 (until the process ends)
        on_effects(lambda _: self.stop("effect"))
        if hasattr(signal, "setitimer"):
            signal.signal(signal.SIGVTALRM, lambda *_: self.stop("none"))
        for template, setup, expression in self.candidates:
            self.reached.clear()
            is_skipped = self.stops[template] >= MOST_STOPS
            result = () if is_skipped else self.guarded(template, setup, expression)
            self.note([result, sorted(filter(None, self.reached))])
        return True

    def stop(self, why: str) -> None:
        if self.is_evaluating:
            self.stopped = self.stopped or why  # In case the code catches everything.
            raise Stop

    def guarded(self, template: int, setup: str, expression: str) -> Result:
        self.is_evaluating, self.stopped = True, ""
        try:
            names = dict(self.namespace(*self.templates[template]))
            _limit_cpu(self.cpu_limit)
            result = self.evaluate(names, setup, expression)
            self.is_evaluating = False
        except BaseException:
            self.is_evaluating, self.stopped = False, self.stopped or "none"
        _limit_cpu(0)
        if not self.stopped:
            return result
        self.stops[template] += 1
        self.cpu_limit = max(self.cpu_limit / 4, LEAST_CPU_LIMIT)
        return (self.stopped,)

    def namespace(self, path: str, preamble: str) -> dict[str, Any]:
        if (path, preamble) not in self.namespaces:
            _limit_cpu(CPU_LIMIT_TO_LOAD)
            file = self.layout.root / path
            sys.path.append(str(next(f for f in file.parents if not (f / "__init__.py").exists())))
            names = {"__name__": __name__, "__file__": str(file), "pytest": pytest}
            exec(preamble, names)
            self.namespaces[path, preamble] = names
        return self.namespaces[path, preamble]

    def evaluate(self, names: dict[str, Any], setup: str, expression: str) -> Result:
        sys.settrace(self.on_call if self.traced else None)
        try:
            if setup:
                exec(setup, names)
            return self.returned(eval(expression, names), names) if expression else ("value",)
        except (Stop, MemoryError, RecursionError):
            raise
        except BaseException as error:
            return self.raised(error, names)
        finally:
            sys.settrace(None)

    def returned(self, value: Any, names: dict[str, Any]) -> Result:
        """A value, in the first view of it that a test can write."""
        if isinstance(value, bool):
            return "value", repr(value)
        others = {name: each for name, each in names.items() if each is not value}
        writer = ValueWriter(others, self.by_name)
        for view, shown in _views(value):
            if (text := writer.try_to_write(shown)) and " at 0x" not in text:
                return "value", text, view
        return ()

    def raised(self, error: BaseException, names: dict[str, Any]) -> Result:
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
        return kind, next(known).__name__, "{}", str(error)[:1000]

    def on_call(self, frame: FrameType, *_: object) -> Any:
        return self.on_line if self.is_traced(frame.f_code) else None

    def has_a_traced_line(self, code: CodeType) -> bool:
        return any((code.co_filename, line) in self.traced for _, _, line in code.co_lines())

    def on_line(self, frame: FrameType, *_: object) -> Any:
        self.reached.add(self.traced.get((frame.f_code.co_filename, frame.f_lineno)))
        return self.on_line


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
