"""Giving a loaded function another body, which is far quicker than importing everything again."""

import __future__

import gc
from collections import defaultdict
from collections.abc import Callable, Iterator
from types import AsyncGeneratorType, CodeType, CoroutineType, FunctionType, GeneratorType

SUSPENDED = {GeneratorType: "gi_code", CoroutineType: "cr_code", AsyncGeneratorType: "ag_code"}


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
