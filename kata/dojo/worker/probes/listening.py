"""The probe that notes how the tests really call the code."""

import inspect
import sys
import traceback
from collections import Counter
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import suppress
from types import CodeType, FrameType
from typing import Any

import pytest

from ..layout import Layout
from ..seeding import abridge
from .spelling import Importer, Speller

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
        self.calls: Counter[CodeType] = Counter()
        self.made: dict[int, tuple[object, str, set[str]]] = {}
        self.test = ""

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, object, object]:
        self.test = self.layout.name(item.nodeid).partition("::")[0]
        self.calls.clear()
        abridge(item, MOST_AT_A_LINE)
        sys.settrace(self.on_call)
        try:
            return (yield)
        finally:
            sys.settrace(None)

    def on_call(self, frame: FrameType, *_: object) -> Any:
        code = frame.f_code
        if code.co_filename in self.lines:
            return self.on_line
        if code.co_filename not in self.code or self.calls[code] >= MOST_CALLS or frame.f_trace:
            return None
        self.calls[code] += 1
        with suppress(Exception):
            self.note_the_call(frame)
        frame.f_trace_lines = False
        return lambda *_: None  # It marks a generator as started.

    def on_line(self, frame: FrameType, event: str, _: object) -> Any:
        file, line = place = frame.f_code.co_filename, frame.f_lineno
        is_wanted = event == "line" and line in self.lines[file]
        if is_wanted and self.visits[place] < MOST_AT_A_LINE and frame.f_code.co_name[0] != "<":
            self.visits[place] += 1
            speller = Speller(frame.f_globals, self.by_name)
            spelled = {name: speller.attempt(value) for name, value in frame.f_locals.items()}
            known = {name: text for name, text in spelled.items() if text}
            self.note({"path": self.layout.relative(file), "line": line, "locals": known})
        return self.on_line

    def note_the_call(self, frame: FrameType) -> None:
        speller, values = Importer(self.made), frame.f_locals
        function, callee, skipped = _callee(frame, speller)
        parameters = list(inspect.signature(function).parameters.values())[skipped:]
        given = [each for each in parameters if values[each.name] is not each.default]
        calls = [callee]
        if not isinstance(inspect.getattr_static(_subject(frame), function.__name__, 0), property):
            calls = [f"{callee}({', '.join(_arguments(given, values, speller))})"]
            required = [each for each in parameters if each.default is each.empty]
            for chosen in (required, parameters):
                with suppress(Exception):
                    calls.append(f"{callee}({', '.join(_arguments(chosen, values, speller))})")
        if function.__name__ == "__init__":
            made = _subject(frame)
            self.made.setdefault(id(made), (made, calls[0], speller.imports))
        callers = (each.f_code.co_filename for each, _ in traceback.walk_stack(frame.f_back))
        about = {"imports": sorted(speller.imports), "is_inner": not self.code.isdisjoint(callers)}
        self.note({"path": self.test, "calls": list(dict.fromkeys(calls))} | about)


def _subject(frame: FrameType) -> Any:
    """The first argument."""
    return frame.f_locals[frame.f_code.co_varnames[0]] if frame.f_code.co_argcount else None


def _callee(frame: FrameType, speller: Importer) -> tuple[Any, str, int]:
    """The function, how a test would call it, and how many of its arguments that supplies."""
    name, subject = frame.f_code.co_name, _subject(frame)
    if function := _behind(frame.f_globals.get(name), frame.f_code):
        speller.imports.add(f"from {frame.f_globals['__name__']} import {name}")
        return function, name, 0
    kind = subject if isinstance(subject, type) else type(subject)
    if not (function := _behind(inspect.getattr_static(kind, name), frame.f_code)):
        raise LookupError(name)
    is_a_constructor = name in ("__init__", "__new__")
    return (
        function,
        speller.spell(kind) if is_a_constructor else f"{speller.spell(subject)}.{name}",
        1,
    )


def _behind(wrapper: Any, code: CodeType) -> Any:
    """The function with this code, if that is what a property or a decorator wraps."""
    function = inspect.unwrap(getattr(wrapper, "fget", None) or getattr(wrapper, "func", wrapper))
    return function if getattr(function, "__code__", None) is code else None


def _arguments(
    parameters: Sequence[inspect.Parameter], values: Mapping[str, Any], speller: Speller
) -> Iterator[str]:
    has_a_rest = any(each.kind is each.VAR_POSITIONAL and values[each.name] for each in parameters)
    for each in parameters:
        value = values[each.name]
        is_optional = each.default is not each.empty and each.kind is each.POSITIONAL_OR_KEYWORD
        if each.kind is each.VAR_POSITIONAL:
            yield from map(speller.spell, value)
        elif each.kind is each.VAR_KEYWORD:
            yield from (f"{name}={speller.spell(item)}" for name, item in value.items())
        elif each.kind is each.KEYWORD_ONLY or (is_optional and not has_a_rest):
            yield f"{each.name}={speller.spell(value)}"
        else:
            yield speller.spell(value)
