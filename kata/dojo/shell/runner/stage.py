"""The scratch folder in which a tree is run."""

import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path

from kata.dojo.core.tree import Opaque, Tree, folders_above, is_same
from kata.dojo.shell.disk import repository_above, write_file

LONG_AGO = 1_000_000_000


class Stage:
    """Each file that is written gets a date of its own, long ago, so a run's writing shows."""

    def __init__(self, top: Path) -> None:
        self._top = self._root = top
        self._original = ""
        self._dates = count(LONG_AGO, 2)  # Some file systems know only even seconds.
        self._written: dict[str, tuple[str, object]] = {}

    def set(self, tree: Tree, original: str = "") -> Path:
        """Make a folder hold this tree and nothing else, writing only what differs."""
        if original != self._original:
            self._surround(original)
        folders = frozenset(folder for path in tree for folder in folders_above(path))
        os.makedirs(self._root, exist_ok=True)
        self._written = {path: self._written[path] for path in self._clear("", tree, folders)}
        for path in tree.keys() - self._written.keys():
            if not isinstance(tree[path], Opaque):
                write_file(file := self._root / path, tree[path])
                if not file.is_symlink():
                    os.utime(file, (date := next(self._dates), date))
                self._written[path] = tree[path], _stamp(file.lstat())
        return self._root

    def _surround(self, original: str) -> None:
        """A project in a subfolder of a repository finds its neighbours in the copy, as links."""
        shutil.rmtree(self._top, ignore_errors=True)
        self._original, self._root = original, self._top
        folder = (original and repository_above(Path(original))) or Path(original)
        for name in Path(original).relative_to(folder).parts:
            self._root.mkdir(exist_ok=True)
            for neighbour in set(os.listdir(folder)) - {name}:
                with suppress(OSError):  # Windows may not allow links.
                    (self._root / neighbour).symlink_to(folder / neighbour)
            folder, self._root = folder / name, self._root / name

    def _clear(self, prefix: str, tree: Tree, folders: frozenset[str]) -> Iterator[str]:
        """Remove what is not right as it stands, and list the rest."""
        for entry in list(os.scandir(os.path.join(self._root, prefix))):
            path = prefix + entry.name
            if entry.is_dir(follow_symlinks=False):
                if path in folders:
                    yield from self._clear(f"{path}/", tree, folders)
                else:
                    shutil.rmtree(entry, ignore_errors=True)
                continue
            text, stamp = self._written.get(path, (None, None))
            if stamp == _stamp(entry.stat(follow_symlinks=False)) and is_same(text, tree.get(path)):
                yield path
            else:
                os.unlink(entry)


def _stamp(status: os.stat_result) -> object:
    return status.st_mtime_ns, status.st_mode
