"""Writing a value as Python source, with only the names that a test file knows."""

import builtins
import dataclasses
import enum
import math
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, cached_property
from types import MemberDescriptorType
from typing import Any

LONGEST = 2000
SCALARS = (type(None), bool, int, float, str, bytes)
CONTAINERS = (list, tuple, set, frozenset, dict)


class CannotWrite(Exception):
    """No short expression makes this value."""


def _names_the_copy(text: str) -> bool:
    """A path in this run's own folders is of no use in a test."""
    return any(folder in text for folder in _own_folders())


@cache
def _own_folders() -> list[str]:
    folders = os.getcwd(), os.environ.get("TMPDIR"), os.environ.get("HOME")
    return [repr(folder)[1:-1] for folder in folders if folder]


class ValueWriter:
    """
    >>> ValueWriter({"BOARD": (board := ["Ks"])}).write({"seats": (board, {2, 1})})
    "{'seats': (BOARD, {1, 2})}"
    """

    def __init__(self, names: Mapping[str, object], by_name: Iterable[Sequence[Any]] = ()) -> None:
        """`by_name` has the classes and positions at which tests write a constant, such as UP."""
        self.names = {id(value): name for name, value in names.items() if name[0].isalpha()}
        self.by_name = by_name

    def try_to_write(self, value: object) -> str | None:
        try:
            return self.write(value)
        except Exception:  # The project's own __repr__ or __eq__ may raise anything.
            return None

    def write(self, value: Any) -> str:
        is_named = type(value) not in SCALARS and id(value) in self.names
        text = self.names[id(value)] if is_named else self.expression(value)
        if len(text) > LONGEST or (isinstance(value, str | bytes) and _names_the_copy(text)):
            raise CannotWrite
        return text

    def expression(self, value: Any) -> str:
        kind = type(value)
        if kind in SCALARS:
            return (
                f"float('{value}')" if kind is float and not math.isfinite(value) else repr(value)
            )
        if kind in CONTAINERS:
            return self.container(value)
        if isinstance(value, type) or (callable(value) and hasattr(value, "__qualname__")):
            return self.definition(value)
        try:
            return self.constructed(value, self.write(kind))
        except CannotWrite:
            return self.as_built_in(value)

    def container(self, value: Any) -> str:
        if len(value) > LONGEST:
            raise CannotWrite
        if isinstance(value, dict):
            pairs = (f"{self.write(key)}: {self.write(item)}" for key, item in value.items())
            return f"{{{', '.join(pairs)}}}"
        items = [self.write(item) for item in value]
        if isinstance(value, set | frozenset):
            text = f"{{{', '.join(sorted(items))}}}" if items else "set()"
            return f"frozenset({text})" if isinstance(value, frozenset) else text
        text = ", ".join(items)
        if isinstance(value, list):
            return f"[{text}]"
        return f"({text},)" if len(items) == 1 else f"({text})"

    def definition(self, definition: Any) -> str:
        """A function or a class that the test file has no name for."""
        name: str = definition.__name__
        if getattr(builtins, name, None) is definition:
            return name
        raise CannotWrite

    def constructed(self, value: Any, kind: str) -> str:
        if isinstance(value, enum.Enum):
            return f"{kind}.{value.name}"
        if hasattr(type(value), "_default_manager"):
            return self.django_model(value, kind)
        if dataclasses.is_dataclass(value):
            fields = [getattr(value, each.name) for each in dataclasses.fields(value) if each.init]
        elif isinstance(value, tuple) and hasattr(value, "_fields"):
            fields = list(value)
        else:
            return self.from_repr(value, kind)
        return f"{kind}({', '.join(self.field(kind, *each) for each in enumerate(fields))})"

    def django_model(self, model: Any, kind: str) -> str:
        """One that is not saved, without the fields that Django fills in."""
        fields = (each for each in model._meta.concrete_fields if each.editable)
        names = (each.attname for each in fields if not each.auto_created)
        arguments = (f"{name}={self.write(vars(model)[name])}" for name in names)
        return f"{kind}({', '.join(arguments)})"

    def field(self, kind: str, position: int, value: object) -> str:
        name = [kind, position] in self.by_name and self.names.get(id(value))
        return name or self.write(value)

    def from_repr(self, value: object, kind: str) -> str:
        """Its repr, if that builds an equal value from literals, as a Fraction's does."""
        text = f"{kind}({repr(value).partition('(')[2]}"
        with suppress(Exception):
            if eval(text, {kind: type(value)}) == value:
                return text
        raise CannotWrite

    def as_built_in(self, value: Any) -> str:
        """An instance of a subclass of a built-in type, as the equal built-in value."""
        for kind in type(value).__mro__:
            if kind in (int, float, *CONTAINERS) and value == kind(value):
                return self.write(kind(value))
        if isinstance(value, str):
            return str.__repr__(value)
        raise CannotWrite


class ImportingWriter(ValueWriter):
    """It may also import names, and repeat the calls that it saw make an object."""

    def __init__(self, made: Mapping[int, tuple[object, str, set[str]]]) -> None:
        super().__init__({})
        self.made = made
        self.imports: set[str] = set()

    def definition(self, definition: Any) -> str:
        module, name = definition.__module__, definition.__name__
        if getattr(sys.modules.get(module), name, None) is not definition:
            raise CannotWrite
        if module != "builtins":
            self.imports.add(f"from {module} import {name}")
        return str(name)

    def constructed(self, value: Any, kind: str) -> str:
        if id(value) not in self.made:
            return super().constructed(value, kind)
        _, call, imports = self.made[id(value)]
        self.imports |= imports
        return call


# What a test could check of an object


DEEPEST = 3
COMPUTED = (property, cached_property, MemberDescriptorType)  # The last is a slot.


def details(
    expression: str, value: Any, is_own: Callable[[type], bool], depth: int = DEEPEST
) -> Iterator[tuple[str, object]]:
    """The public attributes of the project's objects, and theirs, each with its expression.

    >>> from argparse import Namespace
    >>> cart = Namespace(items=[Namespace(cents=5)], _secret=1)
    >>> [text for text, _ in details("cart", cart, lambda kind: kind is Namespace)]
    ['cart.items', 'len(cart.items)', 'cart.items[0]', 'cart.items[0].cents']
    """
    if type(value).__module__ == "unittest.mock":
        yield f"str({expression}.mock_calls)", str(value.mock_calls)
        return
    parts: list[tuple[str, object]] = []
    if isinstance(value, list | tuple) and value and is_own(type(value[0])):
        yield f"len({expression})", len(value)
        parts = [(f"{expression}[{at}]", value[at]) for at in (0, -1)[: len(value)]]
    elif is_own(type(value)) and not isinstance(value, enum.Enum):
        for name in _attributes(value, is_own):
            with suppress(Exception):
                parts.append((f"{expression}.{name}", getattr(value, name)))
    if not depth:
        return
    for part in parts:
        yield part
        yield from details(*part, is_own, depth - 1)


def _attributes(value: object, is_own: Callable[[type], bool]) -> list[str]:
    classes = filter(is_own, type(value).__mro__)
    members = (member for kind in classes for member in vars(kind).items())
    computed = (name for name, each in members if isinstance(each, COMPUTED))
    names = dict.fromkeys([*getattr(value, "__dict__", ()), *computed])
    return [name for name in names if name.isidentifier() and not name.startswith("_")]
