"""A new practice folder comes into being whole, or not at all."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kata.dojo.core.errors import Refusal
from kata.dojo.practice.repository import Repository
from kata.dojo.practice.state import FILE
from kata.dojo.shell.library import SHIPPED, Library
from kata.dojo.shell.store.git import Git

BRANCH = "main"


def hold_empty(root: Path) -> None:
    if root.exists() and not root.is_dir():
        raise Refusal(f"{root} is a file. Name a new or empty folder.")
    if (root / FILE).exists():
        raise Refusal(f"{root} is a practice already. Go on with it there, or name a new folder.")
    if any(not path.name.startswith((".kata-", ".DS_Store")) for path in root.glob("*")):
        raise Refusal(f"{root} has files in it, and they stay as they are. Name an empty folder.")


@contextmanager
def founding(root: Path, library: Library, remote: str | None) -> Iterator[Repository]:
    """An empty repository in a scratch folder. It becomes `root`'s in one step, if at all."""
    hold_empty(root)
    is_new = not root.exists()
    root.mkdir(parents=True, exist_ok=True)
    try:
        with tempfile.TemporaryDirectory(dir=root, prefix=".kata-") as scratch:
            yield _empty_repository(Path(scratch), library, remote)
            for leftover in set(root.glob(".kata-*")) - {Path(scratch)}:  # Of a killed start.
                shutil.rmtree(leftover, ignore_errors=True)
            Path(scratch, ".git").rename(root / ".git")
    finally:
        if is_new and not any(root.iterdir()):
            root.rmdir()
    with Repository(root).held():
        pass  # Holding it finishes what is pending: the first checkout.


def _empty_repository(folder: Path, library: Library, remote: str | None) -> Repository:
    Git(folder)("init", "--quiet", "--template=", f"--initial-branch={BRANCH}")
    repository = Repository(folder)
    # The shipped steps go unnamed, so that the practice outlives a move of the tool.
    repository.remember(steps=None if library.folder == SHIPPED else str(library.folder))
    if remote:
        repository.git("remote", "add", "--", "origin", remote)
    return repository
