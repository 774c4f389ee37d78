"""A folder as a tree that can stand in for it: with its links, its modes and its ignored files."""

import os
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from kata.dojo.core.tree import LARGEST, Link, Script, Tree, folders_above, to_text
from kata.dojo.shell.disk import CLUTTER

MOST_IGNORED = 500  # Files in one ignored folder.


def mirror(root: Path, kept: Collection[str]) -> Tree:
    """What is too much to copy becomes a link to itself. `kept` is what git does not ignore."""
    return dict(_entries(root, "", {folder for path in kept for folder in folders_above(path)}))


def _entries(root: Path, prefix: str, kept: set[str]) -> Iterator[tuple[str, str]]:
    for entry in os.scandir(root / prefix):
        path = prefix + entry.name
        with suppress(FileNotFoundError, PermissionError):  # An editor may be saving by rename.
            if entry.name in CLUTTER - {".git"}:
                continue
            if entry.is_symlink():
                yield path, _link(root, Path(entry))
            elif entry.is_dir() and (path in kept or not is_bulk(Path(entry))):
                yield from _entries(root, f"{path}/", kept)
            elif not entry.is_file() or entry.stat().st_size > LARGEST:
                yield path, Link(entry.path)
            else:
                kind = Script if entry.stat().st_mode & 0o100 else str
                yield path, kind(to_text(Path(entry).read_bytes()))


def _link(root: Path, link: Path) -> Link:
    """A link into the folder leads into the copy. Any other leads where it did."""
    target = Path(os.path.realpath(link))
    return Link(os.path.relpath(target, link.parent) if target.is_relative_to(root) else target)


def is_bulk(folder: Path) -> bool:
    if folder.name == ".git" or (folder / "pyvenv.cfg").exists():
        return True
    files = (name for _, _, names in os.walk(folder) for name in names)
    return any(islice(files, MOST_IGNORED, None))
