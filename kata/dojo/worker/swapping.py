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
from collections.abc import Callable, Iterator, Sequence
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

from . import internals
from .coverage import Tracer
from .selection import Caller, Selection, Test

Swap = tuple[str, str, int, str]  # A path, a function's name and first line, and its new code.

SUSPENDED = {GeneratorType: "gi_code", CoroutineType: "cr_code", AsyncGeneratorType: "ag_code"}
MOST_OBJECTS = 30_000  # To compare more would take longer than a fork.
MACHINERY = ("__loader__", "__spec__")
CONSTANT = {str, bytes, int, float, tuple, frozenset, CodeType}  # They hold what they always held.
# What these modules' objects hold is their own business, or never changes.
PLUMBING = {"logging", internals.PACKAGE, "pytest", "freezegun", "pathlib", "_struct"}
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
            module = _compiled(source, old.co_filename, future)
            new = next(c for c in _within(module) if (c.co_name, c.co_firstlineno) == (name, line))
            if (new.co_flags, new.co_freevars) != (old.co_flags, old.co_freevars):
                self.restore()
                return False
            function.__code__, self.replaced[function] = new, old
        return True

    def restore(self) -> None:
        for function, code in self.replaced.items():
            function.__code__ = code
        self.replaced.clear()


@cache
def _compiled(source: str, file: str, flags: int) -> CodeType:
    code: CodeType = compile(source, file, "exec", flags, dont_inherit=True)
    return code


def _within(code: CodeType) -> Iterator[CodeType]:
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from (inner, *_within(inner))


class ProjectState:
    """Every object that the project's modules hold, in order to tell whether one has changed."""

    def __init__(self, is_own: Callable[[str], bool], items: Sequence[Any]) -> None:
        self.is_own, self.items = is_own, items
        self.take()
        caches = (each for each in self.holders if type(each) is type(_is_transparent))
        self.empty_caches = [each for each in caches if not each.cache_info().currsize]

    def take(self) -> None:
        """A class of tests is left out, since unittest keeps its own notes there."""
        modules = [each for each in sys.modules.values() if issubclass(type(each), ModuleType)]
        spaces = [object.__getattribute__(each, "__dict__") for each in modules]
        own = [space for space in spaces if self.is_own(str(space.get("__file__")))]
        names = {space.get("__name__") for space in own}
        machinery = (space.get(name) for space in own for name in MACHINERY)
        classes = (getattr(item, "cls", None) for item in self.items)
        met = set(map(id, (*modules, *spaces, *machinery, *classes)))
        parameters = [item.callspec.params for item in self.items if hasattr(item, "callspec")]
        self.holders: list[Any] = [*own, *parameters]
        self.is_visible = True
        for holder in self.holders:
            kind: type = type(holder)
            if len(self.holders) > MOST_OBJECTS or not _is_transparent(kind):
                self.is_visible = False
                break
            for held in _held_by(holder):
                its_kind: type = type(held)
                is_foreign = issubclass(its_kind, type) and held.__module__ not in names
                if not (id(held) in met or is_foreign or _is_plumbing(its_kind)):
                    met.add(id(held))
                    self.holders.append(held)
        self.holders = [each for each in self.holders if type(each) not in CONSTANT]
        self.held = gc.get_referents(*self.holders)

    def restore(self) -> bool:
        """Empty the caches that were empty. False unless all is then seen to be as it was."""
        for each in self.empty_caches:
            each.cache_clear()
        now = gc.get_referents(*self.holders) if self.is_visible else []
        return len(now) == len(self.held) and all(map(is_, now, self.held))


@cache
def _is_plumbing(kind: type) -> bool:
    return str(kind.__module__).partition(".")[0] in PLUMBING or kind.__name__ in ("lock", "RLock")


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
    """Each mutant meets a few quick tests, and only a kill counts here.

    A test first runs once with no mutant, so that whatever it sets up for good is not taken for a
    mutant's trace. A kill counts if it comes again, and the test then passes without the mutant.
    """

    def __init__(
        self, functions: Functions, selection: Selection, caller: Caller, tracer: Tracer
    ) -> None:
        """In the worker, when it has collected the tests."""
        self.functions, self.selection = functions, selection
        self.caller, self.reporter, self.tracer = caller, caller.reporter, tracer
        self.state = ProjectState(selection.layout.is_own, caller.session.items)
        self.passes: dict[str, bool] = {}  # With no mutant.
        self.killers: list[str] = []  # The latest first. A mutant's neighbour often dies so too.
        self.left_behind: set[tuple[str, str]] = set()  # What was used to set something up.

    def run(self, mutants: Sequence[tuple[Swap, Sequence[str]]]) -> None:
        """In a fork of it."""
        self.random_state, self.surroundings = random.getstate(), _surroundings()
        for number, (swap, tests) in enumerate(mutants):
            self.reporter.note("mutant", number)
            self.tracer.start_afresh({(swap[0], swap[1]), *self.left_behind})
            killer, is_clean = self.killer_of(swap, tests)
            if self.tracer.has_seen_files():  # On the disk there is no mutant.
                return
            self.reporter.describes = False
            if killer and not self.error_of(killer):
                self.reporter.note("recurs", True)
                self.killers.insert(0, killer)
            if not (is_clean and self.restore()):
                return

    def killer_of(self, swap: Swap, tests: Sequence[str]) -> tuple[str, bool]:
        """The first test that fails twice, if any, and whether the mutant has left no trace."""
        known = [each for each in tests if each in self.selection.collected]
        for test in dict.fromkeys([*(each for each in self.killers if each in known), *known]):
            if test not in self.passes:
                self.functions.restore()
                if self.passes and not self.restore():
                    return "", False
                self.try_with_no_mutant(test)
            if self.passes[test] and (error := self.error_with(swap, test)):
                killer = test if self.caller.recurs(self.runnable(test), error) else ""
                break
        else:
            killer = ""
        self.functions.restore()
        return killer, self.restore()

    def try_with_no_mutant(self, test: str) -> None:
        self.caller.has_load_limit, self.reporter.describes = True, False
        self.passes[test] = not self.error_of(test)
        self.caller.has_load_limit = False
        if self.state.is_visible and not self.restore():
            self.state.take()
            self.surroundings = _surroundings()
            self.left_behind |= self.tracer.uses.used

    def error_with(self, swap: Swap, test: str) -> type | None:
        path, _, line, code = swap
        self.reporter.describes, self.reporter.swapped = True, (path, line, code)
        is_swapped = self.functions.replaced or self.functions.swap(*swap)
        return self.error_of(test) if is_swapped else None

    def error_of(self, test: str) -> type | None:
        return self.caller.error_of(self.runnable(test), None)

    def runnable(self, test: str) -> Test:
        return self.selection.as_cheap_as_can_be(self.selection.collected[test][0])

    def restore(self) -> bool:
        random.setstate(self.random_state)
        return self.state.restore() and _surroundings() == self.surroundings


def _surroundings() -> object:
    variables = vars(os.environ)["_data"] | {b"PYTEST_CURRENT_TEST": b""}
    return variables, os.getcwd(), sys.stdout, sys.stdin, list(sys.path), sys.getrecursionlimit()
