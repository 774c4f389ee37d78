"""Git's lock files. While another git holds one, we change nothing, and we never remove it."""

import time
from collections.abc import Iterable
from pathlib import Path

from kata.dojo.core.errors import UsageError

PATIENCE = 1.5  # Seconds. An editor's `git status` holds a lock for far less.


def of_a_commit(git_dir: Path, common_dir: Path, branches: Iterable[str]) -> list[Path]:
    """The lock files, held or not, of all that we change when we commit on these branches."""
    return [
        git_dir / "index.lock",
        git_dir / "HEAD.lock",
        git_dir / "reftable/tables.list.lock",
        common_dir / "reftable/tables.list.lock",
        common_dir / "packed-refs.lock",
        *(common_dir / f"refs/heads/{branch}.lock" for branch in branches),
        *common_dir.glob("refs/kata/**/*.lock"),
    ]


def require_free(locks: list[Path]) -> None:
    deadline = time.monotonic() + PATIENCE
    while held := next(filter(Path.exists, locks), None):
        if time.monotonic() > deadline:
            raise UsageError(
                f"another git holds {held}. Let it finish, then try again. "
                "If no git is running, remove that file."
            )
        time.sleep(0.02)
