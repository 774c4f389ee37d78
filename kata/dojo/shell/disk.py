"""Trees on disk."""

import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import product
from pathlib import Path

from kata.dojo.core.errors import UsageError
from kata.dojo.core.excluded import is_private
from kata.dojo.core.tree import LARGEST, Link, Opaque, Script, Tree, to_bytes, to_text
from kata.dojo.shell.git import Git, GitFailed, NoGit

CLUTTER = {".git", "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis"}
ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta/history")  # Pytest goes by the same two.


def read_as_found(root: Path, apart_from: Path) -> Tree:
    """A folder's tree. No link is followed, and no large or private file is opened."""

    def contents(path: str) -> str:
        if (root / path).is_symlink():
            return Link(os.readlink(root / path))
        is_unread = is_private(path) or (root / path).stat().st_size > LARGEST
        return Opaque() if is_unread else to_text((root / path).read_bytes())

    paths = (path for path in files_in(root) if apart_from not in (root / path).parents)
    return {path: contents(path) for path in paths}


def files_in(root: Path) -> list[str]:
    """All but what git ignores, caches and virtual environments."""
    try:
        listed = Git(root).items("ls-files", "-z", "--cached", "--others", "--exclude-standard")
    except (GitFailed, NoGit):
        listed = []
    paths = sorted(set(listed or walk(root)))
    # Git may still list a file that is gone, or is now a folder, or now lies beyond a link.
    links = {path for path in paths if os.path.islink(root / path)}
    beyond = tuple(f"{link}/" for link in links)
    files = (path for path in paths if path in links or os.path.isfile(root / path))
    return without_clutter([path for path in files if not path.startswith(beyond)])


def without_clutter(paths: list[str]) -> list[str]:
    """Nor virtual environments, nor the repositories that git lists as folders."""
    environments = tuple(_environments(paths))
    files = (path for path in paths if not (path.startswith(environments) or path.endswith("/")))
    return [path for path in files if CLUTTER.isdisjoint(path.split("/"))]


def is_environment(folder: Path) -> bool:
    """A virtual environment or one of conda's, whatever its name."""
    return any(os.path.isfile(folder / mark) for mark in ENVIRONMENT_MARKS)


def _environments(paths: Iterable[str]) -> Iterator[str]:
    """How the paths that belong to an environment start. It may share the project's folder."""
    for path, mark in product(paths, ENVIRONMENT_MARKS):
        if path == mark:
            yield from ("pyvenv.cfg", "conda-meta/", "bin/", "include/", "lib/", "lib64")
            yield from ("Scripts/", "Lib/")
        elif path.endswith(f"/{mark}"):
            yield path.removesuffix(mark)


def walk(root: Path) -> Iterator[str]:
    """The paths of files and links, whatever git ignores. Caches and environments are left out."""
    for folder, folders, files in os.walk(root):
        folders[:] = [
            name
            for name in folders
            if name not in CLUTTER and not is_environment(Path(folder, name))
        ]
        links = [name for name in folders if Path(folder, name).is_symlink()]
        yield from (Path(folder, name).relative_to(root).as_posix() for name in files + links)


def write_tree(root: Path, tree: Tree) -> None:
    for path, text in tree.items():
        write_file(root / path, text)


def write_file(file: Path, text: str) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(text, Link):
        with suppress(OSError):  # Windows may not allow links.
            return file.symlink_to(text)
    file.write_bytes(to_bytes(text))
    if isinstance(text, Script):
        file.chmod(0o755)
    return None


def repository_above(folder: Path) -> Path | None:
    return next((each for each in (folder, *folder.parents) if (each / ".git").exists()), None)


def make_room(root: Path, path: str) -> bool:
    """Clear the way for a new file, unless something of the user's stands in it."""
    file = root / path
    above = [root / folder for folder in Path(path).parents[:-1]]
    if any(each.is_symlink() or each.is_file() for each in (file, *above)):
        return False
    if file.is_dir():
        held = (each.relative_to(file).parts for each in file.rglob("*") if not each.is_dir())
        if any(".git" in parts or CLUTTER.isdisjoint(parts) for parts in held):
            return False
        shutil.rmtree(file)
    file.parent.mkdir(parents=True, exist_ok=True)
    return True


def require_free_for_a_page(file: Path) -> None:
    """A page may replace an earlier one, or an empty file such as mktemp makes."""
    may_go = file.is_file() and (file.suffix in (".html", ".htm") or not file.stat().st_size)
    if file.exists() and not may_go:
        raise UsageError(
            f"{file} exists and is no web page, so it stays. Give --html another name."
        )


def write_whole(file: Path, text: str) -> None:
    write_in_pieces(file, [text])


def write_in_pieces(file: Path, pieces: Iterable[str]) -> None:
    """Write a file so that a kill or a full disk leaves the old one or the new one, not half."""
    file.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=file.parent, prefix=".kata-") as scratch:
        draft = Path(scratch, "draft")
        with draft.open("wb") as stream:
            stream.writelines(map(to_bytes, pieces))
        draft.replace(file)
