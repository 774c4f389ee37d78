"""Every object that the project's modules hold, in order to tell whether a test has changed one."""

import gc
import sys
from collections.abc import Callable, Iterable
from functools import cache
from operator import is_
from types import BuiltinFunctionType, CodeType, FunctionType, ModuleType
from typing import Any

MOST = 30_000  # To compare more would take longer than a fork.
MACHINERY = ("__loader__", "__spec__")
CONSTANT = {str, bytes, int, float, tuple, frozenset, CodeType}  # They hold what they always held.
IMMUTABLE = 1 << 8  # A flag of most classes that are written in C.

# What the C classes of these modules hold never changes, or is shown to the garbage collector...
CANDID = {"builtins", "collections", "_collections", "functools", "operator", "types", "typing"}
CANDID |= {"weakref", "_abc", "re", "datetime", "decimal"}
# ...but for those that keep a position, or bytes.
SECRETIVE = ("__next__", "__await__", "__anext__", "tobytes")


class Belongings:
    def __init__(self, is_own: Callable[[str], bool], more: Iterable[object]) -> None:
        modules = [each for each in sys.modules.values() if issubclass(type(each), ModuleType)]
        spaces = [object.__getattribute__(each, "__dict__") for each in modules]
        own = [space for space in spaces if is_own(str(space.get("__file__")))]
        names = {space.get("__name__") for space in own}
        machinery = (space.get(name) for space in own for name in MACHINERY)
        met = set(map(id, (*modules, *spaces, *machinery)))
        self.holders: list[Any] = [*own, *more]
        self.are_in_sight = True
        for holder in self.holders:
            kind: type = type(holder)
            if len(self.holders) > MOST or not _is_candid(kind):
                self.are_in_sight = False
                break
            for held in _held_by(holder):
                is_foreign = issubclass(type(held), type) and held.__module__ not in names
                if not (id(held) in met or is_foreign):
                    met.add(id(held))
                    self.holders.append(held)
        self.holders = [each for each in self.holders if type(each) not in CONSTANT]
        self.held = gc.get_referents(*self.holders)
        caches = (each for each in self.holders if type(each) is type(_is_candid))
        self.empty_caches = [each for each in caches if not each.cache_info().currsize]

    def put_back(self) -> bool:
        """Empty the caches that were empty. False unless all is then seen to be as it was."""
        for each in self.empty_caches:
            each.cache_clear()
        now = gc.get_referents(*self.holders) if self.are_in_sight else []
        return len(now) == len(self.held) and all(map(is_, now, self.held))


def _held_by(holder: object) -> list[Any]:
    if type(holder) is FunctionType:
        vars(holder)  # Python makes it at the first look, which would seem a change.
    return gc.get_referents(holder)


@cache
def _is_candid(kind: type) -> bool:
    in_c = (
        each
        for each in kind.__mro__
        if each.__flags__ & IMMUTABLE or type(vars(each).get("__new__")) is BuiltinFunctionType
    )
    return all(
        each.__module__ in CANDID
        and each is not bytearray
        and vars(each).keys().isdisjoint(SECRETIVE)
        for each in in_c
    )
