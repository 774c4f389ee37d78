"""The scratch folder in which a tree is run."""

import os
import shutil
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from kata.dojo.core.tree import Tree, to_bytes

LONG_AGO, LATELY = 1_000_000_000, 1_500_000_000
BYTECODE = "__pycache__"


class Stage:
    """Each file that is written gets a date of its own, long ago.

    So a file that a run has written to gives itself away. And Python, which goes by dates, can
    keep its bytecode from run to run, yet never takes a same-size edit for the code before it.
    """

    def __init__(self, root: Path) -> None:
        self._root = str(root)
        self._dates = count(LONG_AGO, 2)  # Some file systems know only even seconds.
        self._written: dict[str, tuple[str, int]] = {}

    def set(self, tree: Tree) -> None:
        """Make the folder hold this tree and nothing else, writing only what differs."""
        folders = frozenset(folder for path in tree for folder in _folders_above(path))
        os.makedirs(self._root, exist_ok=True)
        self._written = {path: self._written[path] for path in self._clear("", tree, folders)}
        for path in tree.keys() - self._written.keys():
            file, date = Path(self._root, path), next(self._dates)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(to_bytes(tree[path]))
            os.utime(file, (date, date))
            self._written[path] = tree[path], date

    def _clear(self, prefix: str, tree: Tree, folders: frozenset[str]) -> Iterator[str]:
        """Remove what is not right as it stands, and list the rest."""
        for entry in list(os.scandir(os.path.join(self._root, prefix))):
            path = prefix + entry.name
            if not entry.is_dir(follow_symlinks=False):
                date = entry.stat(follow_symlinks=False).st_mtime
                if self._written.get(path) == (tree.get(path), date):
                    yield path
                else:
                    os.unlink(entry)
                if date > LATELY:  # A run wrote it, and may have compiled it.
                    shutil.rmtree(Path(self._root, prefix, BYTECODE), ignore_errors=True)
            elif path in folders:
                yield from self._clear(f"{path}/", tree, folders)
            elif entry.name != BYTECODE:
                shutil.rmtree(entry, ignore_errors=True)


def _folders_above(path: str) -> Iterator[str]:
    while path := path.rpartition("/")[0]:
        yield path
