"""Judging mutants in a worker that has collected the tests, by swapping one function's body.

That is far quicker than importing everything again. And a fork costs more than most tests, so one
fork tries a batch of mutants, for as long as none of them leaves a trace.
"""

import __future__

import gc
import os
import random
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from operator import is_
from types import (
    AsyncGeneratorType,
    BuiltinFunctionType,
    CodeType,
    CoroutineType,
    FunctionType,
    GeneratorType,
    ModuleType,
)
from typing import Any

from .coverage import Tracer
from .selection import Call, Caller, Selection, call_of

Swap = tuple[str, str, int, str]  # A path, a function's name and first line, and its new code.

SUSPENDED = {GeneratorType: "gi_code", CoroutineType: "cr_code", AsyncGeneratorType: "ag_code"}
MOST_OBJECTS = 30_000  # To compare more would take longer than a fork.
MACHINERY = ("__loader__", "__spec__")
CONSTANT = {str, bytes, int, float, tuple, frozenset, CodeType}  # They hold what they always held.
IMMUTABLE = 1 << 8  # A flag of most classes that are written in C.

# What the C classes of these modules hold never changes, or is shown to the garbage collector...
TRANSPARENT = {
    "builtins",
    "collections",
    "_collections",
    "functools",
    "operator",
    "types",
    "typing",
}
TRANSPARENT |= {"weakref", "_abc", "re", "datetime", "decimal"}
# ...but for those that keep a position, or bytes.
KEEPS_HIDDEN_STATE = ("__next__", "__await__", "__anext__", "tobytes")


class Functions:
    """The project's functions that are alive now, wherever they are kept."""

    def __init__(self, place: Callable[[str], str]) -> None:
        self.by_start: dict[tuple[str, str, int], list[FunctionType]] = defaultdict(list)
        self.suspended: list[CodeType] = []  # Called, and holding on to the body that they had.
        self.replaced: dict[FunctionType, CodeType] = {}
        for each in gc.get_objects():
            if type(each) is FunctionType:
                code = each.__code__
                if path := place(code.co_filename):
                    self.by_start[path, code.co_name, code.co_firstlineno].append(each)
            elif type(each) in SUSPENDED:
                self.suspended.append(getattr(each, SUSPENDED[type(each)]))

    def swap(self, path: str, name: str, line: int, source: str) -> bool:
        """False if the new body makes it another kind of function, which only an import can do."""
        for function in self.by_start[path, name, line]:
            old = function.__code__
            future = old.co_flags & __future__.annotations.compiler_flag
            module = compile(source, old.co_filename, "exec", future, dont_inherit=True)
            new = next(c for c in _within(module) if (c.co_name, c.co_firstlineno) == (name, line))
            if (new.co_flags, new.co_freevars) != (old.co_flags, old.co_freevars):
                return False
            function.__code__, self.replaced[function] = new, old
        return True

    def restore(self) -> None:
        for function, code in self.replaced.items():
            function.__code__ = code
        self.replaced.clear()


def _within(code: CodeType) -> Iterator[CodeType]:
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from (inner, *_within(inner))


class ProjectState:
    """Every object that the project's modules hold, in order to tell whether one has changed."""

    def __init__(self, is_own: Callable[[str], bool], more: Iterable[object]) -> None:
        modules = [each for each in sys.modules.values() if issubclass(type(each), ModuleType)]
        spaces = [object.__getattribute__(each, "__dict__") for each in modules]
        own = [space for space in spaces if is_own(str(space.get("__file__")))]
        names = {space.get("__name__") for space in own}
        machinery = (space.get(name) for space in own for name in MACHINERY)
        met = set(map(id, (*modules, *spaces, *machinery)))
        self.holders: list[Any] = [*own, *more]
        self.is_visible = True
        for holder in self.holders:
            kind: type = type(holder)
            if len(self.holders) > MOST_OBJECTS or not _is_transparent(kind):
                self.is_visible = False
                break
            for held in _held_by(holder):
                is_foreign = issubclass(type(held), type) and held.__module__ not in names
                if not (id(held) in met or is_foreign):
                    met.add(id(held))
                    self.holders.append(held)
        self.holders = [each for each in self.holders if type(each) not in CONSTANT]
        self.held = gc.get_referents(*self.holders)
        caches = (each for each in self.holders if type(each) is type(_is_transparent))
        self.empty_caches = [each for each in caches if not each.cache_info().currsize]

    def restore(self) -> bool:
        """Empty the caches that were empty. False unless all is then seen to be as it was."""
        for each in self.empty_caches:
            each.cache_clear()
        now = gc.get_referents(*self.holders) if self.is_visible else []
        return len(now) == len(self.held) and all(map(is_, now, self.held))


def _held_by(holder: object) -> list[Any]:
    if type(holder) is FunctionType:
        vars(holder)  # Python makes it at the first look, which would seem a change.
    return gc.get_referents(holder)


@cache
def _is_transparent(kind: type) -> bool:
    in_c = (
        each
        for each in kind.__mro__
        if each.__flags__ & IMMUTABLE or type(vars(each).get("__new__")) is BuiltinFunctionType
    )
    return all(
        each.__module__ in TRANSPARENT
        and each is not bytearray
        and vars(each).keys().isdisjoint(KEEPS_HIDDEN_STATE)
        for each in in_c
    )


class Batch:
    """Each mutant meets a few quick, simple tests, and only a kill counts here.

    A kill counts if the same tests then pass without the mutant. The first mutant may leave any
    trace that it likes, and for that one the tool sees to this in another process.
    """

    def __init__(
        self, functions: Functions, selection: Selection, caller: Caller, tracer: Tracer
    ) -> None:
        """In the worker, when it has collected the tests."""
        self.functions, self.selection = functions, selection
        self.caller, self.reporter, self.tracer = caller, caller.reporter, tracer
        items: Any = caller.session.items
        parameters = [item.callspec.params for item in items if hasattr(item, "callspec")]
        self.state = ProjectState(selection.layout.is_own, parameters)

    def run(self, mutants: Sequence[tuple[Swap, Sequence[str]]]) -> None:
        """In a fork of it."""
        self.random_state, self.surroundings = random.getstate(), _surroundings()
        for number, (swap, tests) in enumerate(mutants):
            path, name, line, code = swap
            self.reporter.note("mutant", number)
            self.reporter.describes, self.reporter.swapped = True, (path, line, code)
            self.tracer.start_afresh(path, name)
            fatal = self.functions.swap(*swap) and self.until_one_fails(self.calls(tests))
            self.functions.restore()
            if self.tracer.has_seen_files():  # On the disk there is no mutant.
                return
            is_clean = self.restore()
            if fatal and (number == 0 or (is_clean and self.all_pass(fatal))):
                self.reporter.note("recurs", True)
            if not (is_clean and self.restore()):
                return

    def restore(self) -> bool:
        random.setstate(self.random_state)
        return self.state.restore() and _surroundings() == self.surroundings

    def calls(self, tests: Sequence[str]) -> list[Call]:
        collected = self.selection.collected
        return [call_of(item, test) for test in tests for item in collected.get(test, ())]

    def until_one_fails(self, calls: Sequence[Call]) -> Sequence[Call]:
        """Empty if none does, or if it does not fail again."""
        for count, call in enumerate(calls, start=1):
            if error := self.caller.error_of(call, None):
                return calls[:count] if self.caller.recurs(call, error) else ()
        return ()

    def all_pass(self, calls: Sequence[Call]) -> bool:
        """With the mutant gone. They would not if an earlier one had left a trace out of sight."""
        self.tracer.uses.listen(None)
        return not any(self.caller.error_of(call, None) for call in calls)


def _surroundings() -> object:
    variables = vars(os.environ)["_data"] | {b"PYTEST_CURRENT_TEST": b""}
    return variables, os.getcwd(), sys.stdout, sys.stdin, list(sys.path), sys.getrecursionlimit()
