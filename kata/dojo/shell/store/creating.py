"""A new practice folder comes into being whole, or not at all."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kata.dojo.core.errors import UsageError
from kata.dojo.practice.state import FILE
from kata.dojo.shell.library import SHIPPED, Library
from kata.dojo.shell.store.git import Git
from kata.dojo.shell.store.repository import Repository

BRANCH = "main"


def require_empty(root: Path) -> None:
    if root.exists() and not root.is_dir():
        raise UsageError(f"{root} is a file. Name a new or empty folder.")
    if (root / FILE).exists():
        raise UsageError(
            f"{root} is a practice already. Go on with it there, or name a new folder."
        )
    if not is_empty(root):
        raise UsageError(
            f"{root} has files in it, and they stay as they are. Name an empty folder."
        )


def is_empty(root: Path) -> bool:
    return all(path.name.startswith((".kata-", ".DS_Store")) for path in root.glob("*"))


@contextmanager
def creating(
    root: Path, library: Library, remote: str | None, hashing: str | None = None
) -> Iterator[Repository]:
    """An empty repository in a scratch folder. It becomes `root`'s in one step, if at all."""
    is_new = not root.exists()
    root.mkdir(parents=True, exist_ok=True)
    try:
        with tempfile.TemporaryDirectory(dir=root, prefix=".kata-") as scratch:
            yield _empty_repository(Path(scratch), library, remote, hashing)
            for leftover in set(root.glob(".kata-*")) - {Path(scratch)}:  # Of a killed start.
                shutil.rmtree(leftover, ignore_errors=True)
            Path(scratch, ".git").rename(root / ".git")
    finally:
        if is_new and not any(root.iterdir()):
            root.rmdir()
    with Repository(root).held():
        pass  # Holding it finishes what is pending: the first checkout.


def _empty_repository(
    folder: Path, library: Library, remote: str | None, hashing: str | None
) -> Repository:
    """Its hashes must be of the same kind as the remote's."""
    hashing = hashing or (Git(Path(remote)).hashing() if remote and Path(remote).is_dir() else None)
    git = Git(folder, {"GIT_DEFAULT_HASH": hashing} if hashing else {})
    git("init", "--quiet", "--template=")
    git("symbolic-ref", "HEAD", f"refs/heads/{BRANCH}")
    if remote:
        git("remote", "add", "--", "origin", remote)
        git("config", "remote.pushDefault", "origin")  # The user's own default may be another.
    repository = Repository(folder)
    # The shipped steps go unnamed, so that the practice outlives a move of the tool.
    repository.remember(steps=None if library.folder == SHIPPED else str(library.folder))
    return repository
