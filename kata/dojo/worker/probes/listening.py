"""The probe that records the tests' calls into the code, and their local variables."""

import inspect
import traceback
from collections import Counter
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import suppress
from types import CodeType, FrameType
from typing import Any

import pytest

from ..layout import Layout
from ..seeding import abridge
from ..testid import file_of, without_case
from .hooks import TraceGuard
from .values import ImportingWriter, ValueWriter

MOST_AT_A_LINE = 24
MOST_CALLS = 4  # Of one function, in one test.


class Probe:
    def __init__(
        self,
        layout: Layout,
        note: Callable[[object], None],
        lines: Mapping[str, Sequence[int]],
        code: Sequence[str],
        by_name: Sequence[Sequence[Any]],
    ) -> None:
        """It notes the local variables at these lines, and the calls into these files of code."""
        self.layout, self.note, self.by_name = layout, note, by_name
        self.lines = {str(layout.root / path): set(numbers) for path, numbers in lines.items()}
        self.code = {str(layout.root / path) for path in code}
        self.visits: Counter[object] = Counter()
        self.calls: Counter[tuple[str, CodeType]] = Counter()
        self.made: dict[int, tuple[object, str, set[str]]] = {}
        self.test, self.is_a_doctest = "", False
        self.tracer = TraceGuard(self.on_call)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, object, object]:
        self.test = without_case(self.layout.name(item.nodeid))
        self.is_a_doctest = not isinstance(item, pytest.Function)
        self.calls.clear()
        abridge(item, MOST_AT_A_LINE)
        with self.tracer.tracing():
            return (yield)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self) -> Generator[None, object, object]:
        outcome = yield
        self.tracer.require_in_place()
        return outcome

    def on_call(self, frame: FrameType, *_: object) -> Any:
        file, code = frame.f_code.co_filename, frame.f_code  # Equal code may be of two files.
        if file in self.lines:
            return self.on_line
        if file not in self.code or self.calls[file, code] >= MOST_CALLS or frame.f_trace:
            return None
        self.calls[file, code] += 1
        with suppress(Exception):
            self.note_the_call(frame)
        frame.f_trace_lines = False
        return lambda *_: None  # It marks a generator as started.

    def on_line(self, frame: FrameType, event: str, _: object) -> Any:
        file, line = place = frame.f_code.co_filename, frame.f_lineno
        is_wanted = event == "line" and line in self.lines[file]
        if is_wanted and self.visits[place] < MOST_AT_A_LINE and frame.f_code.co_name[0] != "<":
            self.visits[place] += 1
            writer = ValueWriter(frame.f_globals, self.by_name)
            written = {name: writer.try_to_write(value) for name, value in frame.f_locals.items()}
            known = {name: text for name, text in written.items() if text}
            where = {"path": self.layout.relative(file), "line": line, "test": self.test}
            self.note(where | {"locals": known})
        return self.on_line

    def note_the_call(self, frame: FrameType) -> None:
        writer, values = ImportingWriter(self.made), frame.f_locals
        function, callee, skipped = _callee(frame, writer)
        parameters = list(inspect.signature(function).parameters.values())[skipped:]
        given = [each for each in parameters if values[each.name] is not each.default]
        calls = [callee]
        if not isinstance(
            inspect.getattr_static(_first_argument(frame), function.__name__, 0), property
        ):
            calls = [f"{callee}({', '.join(_arguments(given, values, writer))})"]
            required = [each for each in parameters if each.default is each.empty]
            for chosen in (each for each in (required, parameters) if len(each) != len(given)):
                with suppress(Exception):
                    calls.append(f"{callee}({', '.join(_arguments(chosen, values, writer))})")
        if inspect.iscoroutinefunction(function):
            calls = [f"await {call}" for call in calls]
        if function.__name__ == "__init__":
            made = _first_argument(frame)
            self.made.setdefault(id(made), (made, calls[0], writer.imports))
        callers = (each.f_code.co_filename for each, _ in traceback.walk_stack(frame.f_back))
        about = {"imports": sorted(writer.imports), "is_inner": not self.code.isdisjoint(callers)}
        where = {"path": file_of(self.test), "is_a_doctest": self.is_a_doctest}
        self.note({"function": function.__qualname__, "calls": calls} | about | where)


def _first_argument(frame: FrameType) -> Any:
    return frame.f_locals[frame.f_code.co_varnames[0]] if frame.f_code.co_argcount else None


def _callee(frame: FrameType, writer: ImportingWriter) -> tuple[Any, str, int]:
    """The function, how a test would call it, and how many of its arguments that supplies."""
    name, first = frame.f_code.co_name, _first_argument(frame)
    in_its_module = frame.f_globals.get(name)
    is_of_another_object = inspect.ismethod(in_its_module) and in_its_module.__self__ is not first
    if not is_of_another_object and (function := _unwrapped(in_its_module, frame.f_code)):
        writer.imports.add(f"from {frame.f_globals['__name__']} import {name}")
        return function, name, 0
    kind = first if isinstance(first, type) else type(first)
    if not (function := _unwrapped(inspect.getattr_static(kind, name), frame.f_code)):
        raise LookupError(name)
    is_a_constructor = name in ("__init__", "__new__")
    return (
        function,
        writer.write(kind) if is_a_constructor else f"{writer.write(first)}.{name}",
        1,
    )


def _unwrapped(wrapper: Any, code: CodeType) -> Any:
    """The function with this code, if that is what a property or a decorator wraps."""
    function = inspect.unwrap(getattr(wrapper, "fget", None) or getattr(wrapper, "func", wrapper))
    return function if getattr(function, "__code__", None) is code else None


def _arguments(
    parameters: Sequence[inspect.Parameter], values: Mapping[str, Any], writer: ValueWriter
) -> Iterator[str]:
    has_star_args = any(
        each.kind is each.VAR_POSITIONAL and values[each.name] for each in parameters
    )
    for each in parameters:
        value = values[each.name]
        is_optional = each.default is not each.empty and each.kind is each.POSITIONAL_OR_KEYWORD
        if each.kind is each.VAR_POSITIONAL:
            yield from map(writer.write, value)
        elif each.kind is each.VAR_KEYWORD:
            yield from (f"{name}={writer.write(item)}" for name, item in value.items())
        elif each.kind is each.KEYWORD_ONLY or (is_optional and not has_star_args):
            yield f"{each.name}={writer.write(value)}"
        else:
            yield writer.write(value)
