"""What a value holds, as another value that stays the same if the first is changed."""

import enum
import io
import itertools
import re
from collections import deque
from collections.abc import Callable, Iterable
from functools import cached_property
from types import ModuleType
from typing import Any

PLAIN = frozenset((type(None), int, str, bytes))
SELF_SHOWING = (str, bool, int, float, complex, range, bytearray, itertools.count, re.Pattern)
SELF_SHOWING_LIBRARIES = ("datetime", "decimal", "uuid", "pathlib")
BOOKKEEPERS = ("logging", "unittest", "_pytest", "threading", "random")  # Their state is their own.
DEEPEST, WIDEST = 7, 500
OPAQUE = "\0"  # A function, an iterator, or anything else that cannot be looked into.


def fingerprint(value: Any, depth: int = DEEPEST) -> object:
    """
    >>> fingerprint([1]) == fingerprint([1]) != fingerprint([True])
    True
    """
    return value if type(value) in PLAIN else _contents(value, depth, fingerprint)


def snapshot(value: Any, depth: int = DEEPEST) -> object:
    """A quicker fingerprint, to compare with one of the same value: what is frozen stands as it is.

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


def _contents(value: Any, depth: int, look: Callable[[Any, int], object]) -> object:
    def each(items: Iterable[object]) -> list[object]:
        return [look(item, depth - 1) for item in itertools.islice(items, WIDEST)]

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
    if kind in SELF_SHOWING or issubclass(kind, enum.Enum) or library in SELF_SHOWING_LIBRARIES:
        return kind, repr(value)
    fields = _fields(value) | ({"": repr(value)} if issubclass(kind, SELF_SHOWING) else {})
    return (kind, *each(fields.items())) if fields and library not in BOOKKEEPERS else OPAQUE


def _fields(value: Any) -> dict[str, object]:
    """What a cached property has put away is no part of it."""
    kind = type(value)
    slots = (name for each in kind.__mro__ for name in vars(each).get("__slots__", ()))
    fields = {name: getattr(value, name, None) for name in slots if not name.startswith("__")}
    fields |= getattr(value, "__dict__", {})
    return {n: v for n, v in fields.items() if not isinstance(getattr(kind, n, 0), cached_property)}


def is_whole(print_: object) -> bool:
    """Was all of the value seen?"""
    return all(map(is_whole, print_)) if isinstance(print_, tuple | frozenset) else print_ != OPAQUE
