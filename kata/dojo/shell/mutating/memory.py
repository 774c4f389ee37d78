"""What earlier runs found. Each finding holds for as long as all that its run used is unchanged."""

import os
import posixpath
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from typing import Any

from kata.dojo.core.tree import Tree, as_source
from kata.dojo.core.verdict import ANY_CODE, ANYTHING, Function
from kata.dojo.mutation.outline import parts
from kata.dojo.mutation.subject import Subject
from kata.dojo.shell.mutating.cache import Cache, digest
from kata.dojo.shell.mutating.installed import packages

# Python reads such files itself, so the reading is seen. Any other may be read in C, unseen.
SEEN_WHEN_READ = {"", ".py", ".md", ".rst", ".txt", ".html", ".json", ".log"}


class Memory:
    def __init__(self, subject: Subject) -> None:
        self._tree, self._project = subject.tree, subject.project
        self._cache = Cache("findings", subject.name, subject.project, packages(subject.project))
        self._ground = digest(_ground(subject.tree))
        self._state = cache(self._state_of)
        self._holds = cache(self._still_holds)

    def recall(self, name: str, given: str) -> Any:
        """`given` is a digest of whatever else the finding took for granted."""
        value, was_given, basis = self._cache.get(name) or (None, None, None)
        return value if was_given == given and self._holds(basis) else None

    def was_given(self, name: str, given: str) -> bool:
        """Whether or not the finding still holds."""
        return given in (self._cache.get(name) or [])[1:2]

    def last(self, name: str) -> Any:
        """The finding, whether or not it still holds."""
        return (self._cache.get(name) or [None])[0]

    def keep(self, name: str, given: str, value: object, used: Iterable[Function]) -> None:
        if self._cache.get(basis := self.stamp(used := sorted(used))) is None:
            self._cache.put(basis, used)
        self._cache.put(name, [value, given, basis])

    def forget(self) -> None:
        self._cache.clear()

    def stamp(self, used: Iterable[Function]) -> str:
        """A digest of these parts of the project, as they are now."""
        return digest(self._ground, [(*each, self._state(*each)) for each in sorted(used)])

    def _still_holds(self, basis: str) -> bool:
        return self.stamp(self._cache.get(basis) or ()) == basis

    def _state_of(self, path: str, name: str) -> str:
        if (path, name) == ANYTHING:
            return digest(self._tree)
        if (path, name) == ANY_CODE:
            return digest({path: text for path, text in self._tree.items() if path.endswith(".py")})
        if os.path.isabs(path):
            with suppress(OSError):
                return digest((status := os.stat(path)).st_size, status.st_mtime_ns)
        text = self._tree.get(path, "")
        if name and path.endswith(".py"):
            return digest(parts(as_source(text), self._project.collects(path)).get(name))
        return digest(text)


def _ground(tree: Tree) -> dict[str, str]:
    """What any run may depend on: which files there are, and what the unseen ones say."""
    return {
        path: type(text).__name__ + text * (posixpath.splitext(path)[1] not in SEEN_WHEN_READ)
        for path, text in tree.items()
    }
