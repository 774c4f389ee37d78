"""When a cached result is stale. It holds for as long as all that its run used is unchanged."""

import json
import posixpath
from collections.abc import Callable, Iterable
from functools import cache
from hashlib import sha256
from typing import Any, Protocol

from kata.dojo.core.tree import Link, OnDisk, as_source
from kata.dojo.core.verdict import (
    ANY_CODE,
    COMPILED,
    EXISTS,
    LISTING,
    SERVER,
    UNKNOWN,
    VARIABLE,
    Use,
)
from kata.dojo.mutation.outline import parts
from kata.dojo.mutation.target import Target

# Python reads such files itself, so the reading is seen. Any other may be read in C, unseen.
SEEN_WHEN_READ = {"", ".py", ".md", ".rst", ".txt", ".html", ".json", ".log"}
UNKNOWABLE = {UNKNOWN, SERVER}  # What another program read, or a server held, cannot be known.
# In place of a use's name: a file by its size and dates, and so every file under a folder.
DATED, ALL_WITHIN = "dated", "**"
TOP = "<top>"  # In storage, it stands for the repository's folder.

# The state of something outside the tree: a value that changes whenever that thing does.
Look = Callable[[str, str], object]


class Storage(Protocol):
    """Keeps JSON values under keys. It may lose any of them."""

    def get(self, key: str) -> Any: ...
    def put(self, key: str, value: object) -> None: ...
    def clear(self) -> None: ...


def digest(*values: object) -> str:
    return sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:32]


def is_function(use: Use) -> bool:
    """
    >>> is_function(("a.py", "price")), is_function(("a.py", "")), is_function(("$", "HOME"))
    (True, False, False)
    """
    return use[1] not in ("", LISTING, EXISTS) and use[0] != VARIABLE and use != SERVER


def portable(text: str, top: str) -> str:
    """
    >>> portable("/home/ada/shop/.venv", "/home/ada/shop")
    '<top>/.venv'
    """
    return text.replace(f"{top}/", f"{TOP}/") if top else text


class _Portable:
    def __init__(self, storage: Storage, top: str) -> None:
        self._storage, self._top, self.clear = storage, json.dumps(top)[1:-1], storage.clear

    def get(self, key: str) -> Any:
        return json.loads((self._storage.get(key) or "null").replace(f"{TOP}/", f"{self._top}/"))

    def put(self, key: str, value: object) -> None:
        self._storage.put(key, portable(json.dumps(value), self._top))


class ResultCache:
    def __init__(self, target: Target, storage: Storage, look: Look, top: str = "") -> None:
        """`top` is the repository's folder. Another clone of it finds the same results."""
        self._tree, self._project = target.tree, target.project
        self._storage, self._look, self._top = _Portable(storage, top), look, top
        self._state = cache(self._state_of)
        self._holds = cache(self._still_holds)
        self._common = digest({path: self._unseen(path) for path in self._tree if path != ".git"})

    def recall(self, name: str, given: str) -> Any:
        """`given` is a digest of whatever else the result took for granted."""
        value, was_given, stamp = self._storage.get(name) or (None, None, None)
        return value if was_given == given and self._holds(stamp) else None

    def was_given(self, name: str, given: str) -> bool:
        """Whether or not the result still holds."""
        _, was_given, _ = self._storage.get(name) or (None, None, None)
        return was_given == given

    def last(self, name: str) -> Any:
        """The result, whether or not it still holds."""
        return (self._storage.get(name) or [None])[0]

    def keep(self, name: str, given: str, value: object, used: Iterable[Use]) -> None:
        if self._storage.get(stamp := self.stamp(used := sorted(used))) is None:
            self._storage.put(stamp, used)
        self._storage.put(name, [value, given, stamp])

    def forget(self) -> None:
        self._storage.clear()

    def stamp(self, used: Iterable[Use]) -> str:
        """A digest of these things, as they are now."""
        states = {
            f"{portable(path, self._top)} {name}": self._state(path, name) for path, name in used
        }
        return digest(self._common, states)

    def _still_holds(self, stamp: str) -> bool:
        used: list[Use] = list(map(tuple, self._storage.get(stamp) or ()))
        return UNKNOWABLE.isdisjoint(used) and self.stamp(used) == stamp

    def _state_of(self, path: str, name: str) -> object:
        if (path, name) == ANY_CODE:
            return digest({path: text for path, text in self._tree.items() if path.endswith(".py")})
        if (path, name) == COMPILED:
            return [self._look(link, ALL_WITHIN) for link in sorted(self._links())]
        if path == VARIABLE or posixpath.isabs(path) or path[1:2] == ":":
            return self._look(path, name)
        text = self._tree.get(path, "")
        if isinstance(text, OnDisk):
            return self._look(text.file, "")
        if path.endswith(".py") and is_function((path, name)):
            return digest(parts(as_source(text), self._project.collects(path)).get(name))
        return digest(text)

    def _unseen(self, path: str) -> object:
        """What any run may depend on: which files there are, and what the unseen ones say."""
        text = self._tree[path]
        if isinstance(text, Link):
            return portable(text, self._top), posixpath.isabs(text) and self._look(text, DATED)
        is_seen = posixpath.splitext(path)[1] in SEEN_WHEN_READ
        return type(text).__name__, None if is_seen else self._state(path, "")

    def _links(self) -> Iterable[str]:
        return (
            each for each in self._tree.values() if isinstance(each, Link) and posixpath.isabs(each)
        )
