"""The scratch folder in which a tree is run."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from kata.dojo.tree import Tree, to_bytes

# Every file is dated to this moment, so a file that a run has written to gives itself away.
UNTOUCHED = 1_000_000_000


class Stage:
    def __init__(self, root: Path) -> None:
        self._root = str(root)
        self._tree: Tree = {}

    def set(self, tree: Tree) -> None:
        """Make the folder hold this tree and nothing else, writing only what differs."""
        folders = frozenset(folder for path in tree for folder in _folders_above(path))
        os.makedirs(self._root, exist_ok=True)
        kept = self._clear("", tree, folders)
        self._tree = {}
        for path in tree.keys() - kept:
            file = Path(self._root, path)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(to_bytes(tree[path]))
            os.utime(file, (UNTOUCHED, UNTOUCHED))
        self._tree = dict(tree)

    def _clear(self, prefix: str, tree: Tree, folders: frozenset[str]) -> list[str]:
        """Remove what is not right as it stands, and list the rest."""
        kept = []
        for entry in list(os.scandir(os.path.join(self._root, prefix))):
            path = prefix + entry.name
            if not entry.is_dir(follow_symlinks=False):
                same = path in tree and self._tree.get(path) == tree[path]
                if same and entry.stat(follow_symlinks=False).st_mtime == UNTOUCHED:
                    kept.append(path)
                else:
                    os.unlink(entry)
            elif path in folders:
                kept += self._clear(f"{path}/", tree, folders)
            else:
                shutil.rmtree(entry, ignore_errors=True)
        return kept


def _folders_above(path: str) -> Iterator[str]:
    while path := path.rpartition("/")[0]:
        yield path
