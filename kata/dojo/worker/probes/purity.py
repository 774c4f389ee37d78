"""The probe that finds impure lines.

Such a line changes an argument or a global, prints or writes, or returns two different results
for the same arguments.
"""

import builtins
import enum
import inspect
import io
import itertools
import re
import sys
from collections import Counter, deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from inspect import CO_GENERATOR, CO_OPTIMIZED, getargs
from types import CodeType, FrameType, ModuleType
from typing import Any

import pytest

from .. import internals
from ..layout import Layout
from ..seeding import abridge
from .hooks import TraceGuard, on_effects

EXAMPLES = 8  # For a property test.
PRINTS = "prints"


class Probe:
    def __init__(self, layout: Layout, note: Callable[[object], None], code: Sequence[str]) -> None:
        self.layout, self.note = layout, note
        self.code = {str(layout.root / path) for path in code}
        self.functions: dict[int, FunctionRecord] = {}
        self.faults: Counter[str] = Counter()  # How often an impure line has run, by its kind.
        self.has_written = False
        self.tracer = TraceGuard(self.on_call)
        on_effects(self.on_effect)

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(self) -> Generator[None, object, object]:
        with self.watching_output():
            return (yield)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, object, object]:
        """A test with no fixture is run twice, to see if the same calls give the same results."""
        abridge(item, EXAMPLES)
        self.has_written = False
        with self.watching_output(), self.tracing_calls():
            outcome = yield
            self.tracer.require_in_place()
        if _is_self_contained(item) and not self.has_written:
            with self.tracing_calls(), suppress(Exception, pytest.fail.Exception):
                item.runtest()
        return outcome

    @contextmanager
    def tracing_calls(self) -> Iterator[None]:
        for function in self.functions.values():
            function.calls = 0
        with self.tracer.tracing():
            yield

    def on_call(self, frame: FrameType, *_: object) -> Any:
        code = frame.f_code
        if code.co_filename not in self.code or code.co_name[0] == "<":
            return None
        if frame.f_trace:  # A generator goes on where it was.
            return frame.f_trace
        if not (function := self.functions.get(id(code))):
            function = self.functions[id(code)] = FunctionRecord(code, self.layout.is_own)
        function.calls += 1
        return (
            TracedCall(function, frame, self.faults, self.report).on_event
            if function.needs_tracing
            else None
        )

    def report(self, frame: FrameType, line: int, kind: str, what: str) -> None:
        while frame.f_code.co_name in ("<listcomp>", "<genexpr>") and frame.f_back:
            frame = frame.f_back
        path = self.layout.relative(frame.f_code.co_filename)
        if not self.faults[key := f"{path}:{line} {kind}"]:
            self.note([path, line, kind, frame.f_code.co_name, what])
        self.faults.update([key, kind])

    def on_effect(self, effect: str) -> None:
        """An effect belongs to the project's innermost line, which may be in a test."""
        frame: FrameType | None = sys._getframe()
        while frame and not self.is_in_the_project(frame):
            frame = frame.f_back
        if frame and effect != PRINTS:
            self.has_written = True
        if frame and frame.f_code.co_filename in self.code:
            self.report(frame, frame.f_lineno, "output", effect)

    def is_in_the_project(self, frame: FrameType) -> bool:
        is_ours = frame.f_globals.get("__package__") == __package__
        return not is_ours and self.layout.is_own(frame.f_code.co_filename)

    @contextmanager
    def watching_output(self) -> Iterator[None]:
        """`print` is watched too, since a test may have replaced the streams."""
        printer = builtins.print

        def watched_print(*words: Any, file: Any = None, **more: Any) -> None:
            if file is None:
                self.on_effect(PRINTS)
            printer(*words, file=file, **more)

        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(builtins, "print", watched_print)
            for name in ("stdout", "stderr"):
                patch.setattr(sys, name, _WatchedStream(getattr(sys, name), self.on_effect))
            yield


def _is_self_contained(item: pytest.Item) -> bool:
    """All its arguments are parameters, and none is a fixture."""
    given = getattr(getattr(item, "callspec", None), "params", {})
    if type(item) is not pytest.Function:
        return False
    arguments = inspect.signature(item.obj).parameters.values()
    return all(each.name in given or each.default is not each.empty for each in arguments)


class _WatchedStream:
    def __init__(self, stream: Any, tell: Callable[[str], None]) -> None:
        self._stream, self._tell = stream, tell

    def __getattr__(self, name: str) -> Any:
        if name in ("write", "writelines", "buffer"):
            self._tell(PRINTS)
        return getattr(self._stream, name)


# A snapshot is slow, and an impure line soon shows itself. So each line gets only a few.
CALLS_IN_A_TEST, CALLS_TO_FIND_A_LINE = 2, 60
SNAPSHOTS_IN_A_CALL, SNAPSHOTS_IN_ALL = 3, 30
CONSTRUCTORS = ("__init__", "__post_init__", "__new__", "__setstate__", "__init_subclass__")
CHANGES = ("argument", "global")

Report = Callable[[FrameType, int, str, str], None]


class FunctionRecord:
    """What is known of one function."""

    def __init__(self, code: CodeType, is_own: Callable[[str], bool]) -> None:
        self.code, self.is_own = code, is_own
        self.names = list(dict.fromkeys(_names_in(code)))
        self.parameters = getargs(code)
        self.unseen = {
            line for _, _, line in code.co_lines() if line and line > code.co_firstlineno
        }
        self.snapshots: Counter[int] = Counter()
        self.impure_lines: dict[int, str] = {}  # Each with the kind of change that it makes.
        self.results: dict[object, object] = {}
        self.calls = 0  # In this test.

    @property
    def needs_tracing(self) -> bool:
        most = CALLS_TO_FIND_A_LINE if self.unseen else CALLS_IN_A_TEST
        return bool(self.code.co_flags & CO_OPTIMIZED and (self.calls <= most or self.impure_lines))

    def globals_of(self, frame: FrameType, instance: object) -> Iterator[tuple[str, object]]:
        """The globals that it names, and the attributes of own modules, classes and functions."""
        owners = {type(instance).__name__: type(instance)} if instance is not None else {}
        for name in filter(frame.f_globals.__contains__, self.names):
            value = frame.f_globals[name]
            if not (callable(value) or isinstance(value, ModuleType)):
                yield name, value
            elif callable(value) or self.is_own(vars(value).get("__file__") or ""):
                owners[name] = value
        for owner, value in owners.items():
            fields = getattr(value, "__dict__", {})
            yield from ((f"{owner}.{name}", fields[name]) for name in fields.keys() & self.names)


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    yield from (n for each in code.co_consts if isinstance(each, CodeType) for n in _names_in(each))


class TracedCall:
    """One call. It compares snapshots of the arguments and globals before and after a line."""

    def __init__(
        self, function: FunctionRecord, frame: FrameType, faults: Counter[str], report: Report
    ):
        """`faults` counts the impure lines that run, here and in the functions that it calls."""
        self.function, self.faults, self.report = function, faults, report
        (names, rest, keywords), values, code = function.parameters, frame.f_locals, function.code
        self.arguments = {name: values[name] for name in (*names, rest) if name}
        self.arguments |= values[keywords] if keywords else {}
        self.instance = values.get("self")
        self.is_early = function.calls <= CALLS_IN_A_TEST
        is_a_constructor = code.co_name in CONSTRUCTORS and names
        is_a_function = not (is_a_constructor or code.co_flags & CO_GENERATOR or code.co_freevars)
        self.inputs = fingerprint(self.arguments) if self.is_early and is_a_function else None
        if is_a_constructor:
            del self.arguments[names[0]]
        self.unrepeatable_before = faults["unrepeatable"]
        self.visits: list[int] = []
        self.before: tuple[int, dict[tuple[str, str], object]] | None = None

    def on_event(self, frame: FrameType, event: str, result: object) -> Any:
        if self.before:
            self.compare(frame, *self.before)
        if event == "line":
            self.on_line(frame, frame.f_lineno)
        elif event == "exception":
            self.inputs = None
        elif event == "return" and self.inputs and is_whole(self.inputs):
            self.on_return(frame, fingerprint(result))
        return self.on_event

    def on_line(self, frame: FrameType, line: int) -> None:
        function = self.function
        is_due = self.is_early and function.snapshots[line] < SNAPSHOTS_IN_ALL
        if line in function.impure_lines:
            self.faults[function.impure_lines[line]] += 1
        elif line in function.unseen or (is_due and self.visits.count(line) < SNAPSHOTS_IN_A_CALL):
            function.unseen.discard(line)
            function.snapshots[line] += 1
            self.visits.append(line)
            self.before = self.changes(), self.watched(frame)

    def changes(self) -> int:
        return sum(map(self.faults.__getitem__, CHANGES))

    def watched(self, frame: FrameType) -> dict[tuple[str, str], object]:
        arguments = (each for each in self.arguments.items() if type(each[1]) not in PLAIN)
        both = zip(
            CHANGES, (arguments, self.function.globals_of(frame, self.instance)), strict=True
        )
        return {(kind, name): snapshot(value) for kind, named in both for name, value in named}

    def compare(
        self, frame: FrameType, changes: int, before: dict[tuple[str, str], object]
    ) -> None:
        """A line is not reported for a change that a function which it calls has made."""
        after, line, self.before = self.watched(frame), self.visits[-1], None
        if after != before and changes == self.changes():
            kind, name = next(key for key in after | before if before.get(key) != after.get(key))
            self.function.impure_lines[line] = kind
            self.report(frame, line, kind, name)

    def on_return(self, frame: FrameType, result: object) -> None:
        is_the_cause = self.faults["unrepeatable"] == self.unrepeatable_before
        if self.function.results.setdefault(self.inputs, result) != result and is_the_cause:
            self.report(frame, frame.f_lineno, "unrepeatable", "")


# Fingerprints: copies of what a value holds, which stay the same if the value is changed.

PLAIN = frozenset((type(None), int, str, bytes))
KNOWN_BY_REPR = (str, bool, int, float, complex, range, bytearray, itertools.count, re.Pattern)
LIBRARIES_KNOWN_BY_REPR = ("datetime", "decimal", "uuid", "pathlib")
# Their state is not compared.
IGNORED_LIBRARIES = ("logging", "unittest", internals.PACKAGE, "threading", "random")
DEEPEST, WIDEST = 7, 500
OPAQUE = "\0"  # A function, an iterator, or anything else that cannot be looked into.


def fingerprint(value: Any, depth: int = DEEPEST) -> object:
    """
    >>> fingerprint([1]) == fingerprint([1]) != fingerprint([True])
    True
    """
    return value if type(value) in PLAIN else _contents(value, depth, fingerprint)


def snapshot(value: Any, depth: int = DEEPEST) -> object:
    """A quicker fingerprint, to compare a value with itself later. Frozen parts are not copied.

    >>> before = snapshot(hands := {"mine": ["As"]})
    >>> hands["mine"].clear()
    >>> snapshot(hands) == before
    False
    """
    return (value,) if _is_frozen(value) else _contents(value, depth, snapshot)


def _is_frozen(value: object) -> bool:
    if type(value).__hash__ in (None, object.__hash__):
        return False
    try:
        hash(value)
    except Exception:
        return False
    return True


def _contents(value: Any, depth: int, copy: Callable[[Any, int], object]) -> object:
    def each(items: Iterable[object]) -> list[object]:
        return [copy(item, depth - 1) for item in itertools.islice(items, WIDEST)]

    kind = type(value)
    library = kind.__module__.partition(".")[0]
    if not depth or callable(value) or issubclass(kind, ModuleType | io.IOBase):
        return OPAQUE
    if issubclass(kind, dict):
        return kind, len(value), *each(dict.items(value))
    if issubclass(kind, set | frozenset):
        return kind, len(value), frozenset(each(value))
    if issubclass(kind, list | tuple | deque):
        return kind, len(value), *each(value)
    if kind in KNOWN_BY_REPR or issubclass(kind, enum.Enum) or library in LIBRARIES_KNOWN_BY_REPR:
        return kind, repr(value)
    fields = _fields(value) | ({"": repr(value)} if issubclass(kind, KNOWN_BY_REPR) else {})
    return (kind, *each(fields.items())) if fields and library not in IGNORED_LIBRARIES else OPAQUE


def _fields(value: Any) -> dict[str, object]:
    """Its attributes, without those of a `cached_property`."""
    kind = type(value)
    slots = (name for each in kind.__mro__ for name in vars(each).get("__slots__", ()))
    fields = {name: getattr(value, name, None) for name in slots if not name.startswith("__")}
    fields |= getattr(value, "__dict__", {})
    return {n: v for n, v in fields.items() if not isinstance(getattr(kind, n, 0), cached_property)}


def is_whole(part: object) -> bool:
    """Was all of the value seen?"""
    return all(map(is_whole, part)) if isinstance(part, tuple | frozenset) else part != OPAQUE
