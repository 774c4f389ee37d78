"""The copy of a project in which a tree is run, and the home folder beside it.

Only code and settings are ever held as text. Other files are copied, and what is too big for that
is a link to the original. A confined run cannot write through a link.
"""

import os
import shutil
import sys
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import accumulate, count, islice
from pathlib import Path

from kata.dojo.core.tree import (
    LARGEST,
    Link,
    OnDisk,
    Opaque,
    Script,
    Tree,
    folders_above,
    is_same,
    to_text,
)
from kata.dojo.shell.disk import CLUTTER, is_environment, repository_above, write_file

TEXT = (".py", ".toml", ".ini", ".cfg")
MOST_COPIED = 30 * 2**20  # Bytes of data in one copy.
MOST_IGNORED = 500  # Files in one folder that git ignores.
MOST_DATA = 5000  # Files in any other folder that has no code.
EMPTY_FOLDER = Opaque("folder")  # In a tree, its path ends in a slash.
CACHES = (".cache", "Library/Caches", ".xdg-cache")  # In the home folder. The last is our link.
LONG_AGO = 1_000_000_000


def mirror(root: Path, kept: Collection[str]) -> Tree:
    """A tree that stands for the folder, with its ignored files. `kept` are the others."""
    tree = dict(_entries(root, "", _kept_folders(kept)))
    data = {path: text for path, text in tree.items() if isinstance(text, OnDisk)}
    smallest_first = sorted(data, key=lambda path: data[path].size)
    totals = accumulate(data[path].size for path in smallest_first)
    for path, total in zip(smallest_first, totals, strict=True):
        if total > MOST_COPIED or data[path].size > LARGEST:
            tree[path] = Link(data[path].file)
    return tree


def _kept_folders(kept: Collection[str]) -> dict[str, int]:
    """Each with the most entries that are copied from it. With more, it is one link."""
    files = Counter(folder for path in kept for folder in folders_above(path))
    with_code = {folder for path in kept if path.endswith(".py") for folder in folders_above(path)}
    of_data = {folder: n + MOST_IGNORED for folder, n in files.items() if n <= MOST_DATA}
    return of_data | dict.fromkeys(with_code, sys.maxsize)


def _entries(root: Path, prefix: str, kept: Mapping[str, int]) -> Iterator[tuple[str, str]]:
    entries = [each for each in os.scandir(root / prefix) if each.name not in CLUTTER - {".git"}]
    if prefix and not entries:
        yield prefix, EMPTY_FOLDER
    for entry in entries:
        path = prefix + entry.name
        with suppress(FileNotFoundError, PermissionError):  # An editor may be saving by rename.
            if entry.is_symlink():
                yield path, _link(root, Path(entry))
            elif entry.is_dir() and (path in kept or not is_bulk(Path(entry))):
                inside = _entries(root, f"{path}/", kept)
                first = list(islice(inside, kept.get(path)))
                yield from [(path, Link(entry.path))] if next(inside, None) else first
            elif not entry.is_file():
                yield path, Link(entry.path)
            elif path.endswith(TEXT) and entry.stat().st_size <= LARGEST:
                kind = Script if entry.stat().st_mode & 0o100 else str
                yield path, kind(to_text(Path(entry).read_bytes()))
            else:
                yield path, _on_disk(entry.path)


def _on_disk(file: str) -> OnDisk:
    status = os.stat(file)
    return OnDisk(f"{status.st_size} {status.st_mtime_ns}:{status.st_ctime_ns} {file}")


def _link(root: Path, link: Path) -> Link:
    """A link into the folder leads into the copy. Any other leads where it did."""
    target = Path(os.path.realpath(link))
    return Link(os.path.relpath(target, link.parent) if target.is_relative_to(root) else target)


def is_bulk(folder: Path) -> bool:
    if folder.name == ".git" or is_environment(folder):
        return True
    found = (os.path.join(above, name) for above, _, names in os.walk(folder) for name in names)
    files = list(islice(found, MOST_IGNORED + 1))
    return len(files) > MOST_IGNORED or sum(os.lstat(file).st_size for file in files) > LARGEST


def with_real_copies(tree: Tree, written: Collection[str]) -> Tree:
    """The tree, with a copy in place of each link through which these real paths are reached."""
    if not written:
        return tree
    copied = dict(tree)
    for path, text in tree.items():
        if isinstance(text, Link) and os.path.isabs(text):
            target = Path(os.path.realpath(text))
            if within := [each for each in written if Path(each).is_relative_to(target)]:
                del copied[path]
                copied |= _copy_of(target, path, within)
    return copied


def _copy_of(target: Path, path: str, written: Collection[str]) -> Tree:
    if not target.is_dir():
        return {path: _on_disk(str(target))} if target.is_file() else {}
    inside = mirror(target, [Path(each).relative_to(target).as_posix() for each in written])
    within = {f"{path}/{name}": text for name, text in with_real_copies(inside, written).items()}
    return within or {f"{path}/": EMPTY_FOLDER}


class Copy:
    """One folder that is laid out afresh for each run, by writing only what differs.

    Each file gets a date of its own, long ago, so whatever a run writes to shows.
    """

    def __init__(self, top: Path) -> None:
        self.top = top
        self._dates = count(LONG_AGO, 2)  # Some file systems know only even seconds.
        self._written: dict[str, tuple[str, object]] = {}

    def set(self, tree: Tree, original: str = "", written: Collection[str] = ()) -> Path:
        """Returns the tree's root. In a subfolder of a repository, its neighbours are links."""
        prefix, neighbours = _neighbours(Path(original)) if original else ("", {})
        whole = {**neighbours, **{prefix + path: text for path, text in tree.items()}}
        whole = dict(with_real_copies(_short_of_links(whole), written))
        folders = _folders_of([*whole, prefix])
        self._written = {path: self._written[path] for path in self._clear("", whole, folders)}
        for path in whole.keys() - self._written.keys():
            if _write(file := self.top / path, whole[path]):
                if not file.is_symlink():
                    os.utime(file, (date := next(self._dates), date))
                self._written[path] = whole[path], _stamp(file.lstat())
        os.makedirs(self.top / prefix, exist_ok=True)
        return self.top / prefix

    def _clear(self, prefix: str, tree: Tree, folders: frozenset[str]) -> Iterator[str]:
        """Remove what is not right as it stands, and list the rest."""
        if not os.access(folder := os.path.join(self.top, prefix), os.R_OK | os.W_OK | os.X_OK):
            os.chmod(folder.rstrip("/"), 0o700)
        for entry in list(os.scandir(folder)):
            path = prefix + entry.name
            if entry.is_dir(follow_symlinks=False):
                yield from self._clear(f"{path}/", tree, folders)
                if path not in folders:
                    os.rmdir(entry)
                continue
            text, stamp = self._written.get(path, (None, None))
            if stamp == _stamp(entry.stat(follow_symlinks=False)) and is_same(text, tree.get(path)):
                yield path
            else:
                os.unlink(entry)


def _short_of_links(tree: Tree) -> Tree:
    """Without the paths beyond a link, which would be written into the user's own folder."""
    beyond = tuple(f"{path}/" for path in _folders_of(tree) if isinstance(tree.get(path), Link))
    return {path: text for path, text in tree.items() if not path.startswith(beyond)}


def _folders_of(paths: Iterable[str]) -> frozenset[str]:
    return frozenset(folder for path in paths for folder in folders_above(path))


def _neighbours(folder: Path) -> tuple[str, Tree]:
    """The way to the folder from the top of its repository, and all that lies beside that way."""
    above, prefix = repository_above(folder) or folder, ""
    links: dict[str, str] = {}
    for name in folder.relative_to(above).parts:
        links |= {prefix + each: Link(above / each) for each in os.listdir(above) if each != name}
        above, prefix = above / name, f"{prefix}{name}/"
    return prefix, links


def _write(file: Path, text: str) -> bool:
    """True if there is a file now."""
    if isinstance(text, OnDisk):
        file.parent.mkdir(parents=True, exist_ok=True)
        with suppress(FileNotFoundError, PermissionError):  # As it would be for the tests.
            return bool(shutil.copy(text.file, file))
    elif is_same(text, EMPTY_FOLDER):
        file.mkdir(parents=True, exist_ok=True)
    elif not isinstance(text, Opaque):
        write_file(file, text)
        return True
    return False


def _stamp(status: os.stat_result) -> object:
    return status.st_mtime_ns, status.st_mode, status.st_size


class Home:
    """A home folder for confined runs, with a link to each thing in the user's.

    So a run reads what it would. What it adds stays here, and a cache that it writes to is copied.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._links: Tree = {}
        self._written: Collection[str] | None = None

    @property
    def variables(self) -> dict[str, str]:
        moved = {"XDG_CACHE_HOME": str(self.folder / CACHES[-1])}
        return {"HOME": str(self.folder)} | (moved if os.environ.get("XDG_CACHE_HOME") else {})

    def set(self, written: Collection[str]) -> None:
        if written != self._written:
            self._lay_out(written)
        for name, target in self._links.items():
            if not os.path.lexists(link := os.path.join(self.folder, name)):
                with suppress(OSError):  # Windows may not allow links.
                    os.symlink(target, link)

    def _lay_out(self, written: Collection[str]) -> None:
        links = _users_home()
        caches = [Path(links[top], *rest).resolve() for top, *rest in _cache_paths(links)]
        to_caches = [each for each in written if any(map(Path(each).is_relative_to, caches))]
        tree = with_real_copies(links, to_caches)
        self._links = {name: tree[name] for name in links if name in tree}
        self._written = written
        Copy(self.folder).set({})
        for path in tree.keys() - links.keys():
            _write(self.folder / path, tree[path])


@contextmanager
def left_as_found(*folders: Path) -> Iterator[None]:
    """Remove what a run adds to these folders, but for caches. It could fail the next run."""
    before = _listing(folders)
    yield
    for path, _ in _listing(folders) - before:
        with suppress(OSError):  # The runner may have been closed.
            _remove(path)


def _listing(folders: Collection[Path]) -> set[tuple[Path, int]]:
    caches = {each.partition("/")[0] for each in CACHES}
    with suppress(OSError):
        entries = [entry for folder in folders for entry in os.scandir(folder)]
        return {(Path(entry), entry.inode()) for entry in entries if entry.name not in caches}
    return set()


def _remove(path: Path) -> None:
    if path.is_symlink() or not path.is_dir():
        path.unlink()
    else:
        Copy(path).set({})
        path.rmdir()


def _users_home() -> Tree:
    home = Path(os.path.expanduser("~"))
    places = {name: home / name for name in (os.listdir(home) if os.access(home, os.R_OK) else ())}
    if cache := os.environ.get("XDG_CACHE_HOME"):
        places[CACHES[-1]] = Path(cache).absolute()
    return {name: Link(place) for name, place in places.items() if os.path.exists(place)}


def _cache_paths(links: Tree) -> Iterator[list[str]]:
    return (parts for each in CACHES if (parts := each.split("/"))[0] in links)
