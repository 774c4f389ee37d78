"""Noticing that files were saved, and keeping each save where `kata undo` can reach it.

The folder is looked at again and again. That sees through links, and works on every file system.
"""

import os
import time
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from kata.dojo.core.tree import Tree, folders_above, to_text
from kata.dojo.practice.private import is_litter
from kata.dojo.practice.undo import SAVE
from kata.dojo.shell.copies import is_bulk
from kata.dojo.shell.disk import CLUTTER
from kata.dojo.shell.store import points
from kata.dojo.shell.store.repository import Repository

COARSE = 3  # Seconds. So young a file is read anyway, since its date may not show a second save.
LARGEST = 2**20  # A larger file is known by its date alone.


class Lookout:
    def __init__(self, root: Path, kept: Collection[str]) -> None:
        """`kept` is what git does not ignore. Its folders are watched however large they are."""
        self._root, self.pause = str(root), 0.0
        self._is_bulk = {folder: False for path in kept for folder in folders_above(path)}
        self._known: dict[str, tuple[object, str]] = {}

    def look(self) -> Tree:
        """Code and settings as text, and any other file as a mark that changes when it does."""
        started = time.thread_time()
        files = dict(self._files(self._root, "", frozenset()))
        self._known = {path: self._known[path] for path in files}
        self.pause = max(0.005, 10 * (time.thread_time() - started))
        return files

    def _files(self, folder: str, prefix: str, above: frozenset[int]) -> Iterator[tuple[str, str]]:
        for entry in list(os.scandir(folder)):
            path = prefix + entry.name
            with suppress(OSError):  # An editor may be saving by rename.
                if entry.is_file() and (path in self._known or not is_litter(path)):
                    yield path, self._contents(path, entry)
                elif entry.is_dir() and self._matters(path, entry):
                    inode = os.stat(entry).st_ino  # A link may lead round in a circle.
                    if inode not in above:
                        yield from self._files(entry.path, f"{path}/", above | {inode})

    def _matters(self, path: str, folder: os.DirEntry[str]) -> bool:
        if path not in self._is_bulk:
            is_a_heap = folder.name in CLUTTER or is_litter(f"{path}/")
            self._is_bulk[path] = is_a_heap or is_bulk(Path(folder))
        return not self._is_bulk[path]

    def _contents(self, path: str, file: os.DirEntry[str]) -> str:
        status = file.stat()
        stamp = status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
        known_stamp, text = self._known.get(path, (None, ""))
        if stamp != known_stamp:
            text = str(stamp) if status.st_size > LARGEST else to_text(Path(file).read_bytes())
            text = text if path.endswith((".py", ".toml", ".ini", ".cfg")) else str(hash(text))
            is_young = abs(time.time() - max(status.st_mtime, status.st_ctime)) < COARSE
            self._known[path] = None if is_young else stamp, text
        return text


def keep_save(repository: Repository, verdict: str) -> None:
    """A save is no move: the history, the turn and the files stay as they are."""
    with repository.held():
        repository.require_unlocked()
        tree = repository.snapshot().tree
        if tree not in map(repository.git.tree_of, (points.chain(repository), "HEAD")):
            points.keep(repository, tree, SAVE, verdict)
