"""What differs between Linux, macOS and Windows: cores, caches and locks."""

import os
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path


def cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def cache_folder() -> Path:
    if chosen := os.environ.get("XDG_CACHE_HOME"):
        return Path(chosen, "kata-dojo")
    usual = {"win32": "AppData/Local", "darwin": "Library/Caches"}.get(sys.platform, ".cache")
    return Path.home() / usual / "kata-dojo"


@contextmanager
def lock(file: Path, waits: bool = True) -> Iterator[bool]:
    """Wait until nobody else holds the lock. It is released even if its holder is killed.

    With `waits` off it gives up instead, and yields False. SQLite does the locking, since it
    knows how on every system.
    """
    import sqlite3

    with closing(sqlite3.connect(file, timeout=0.2, isolation_level=None)) as database:
        for tries in count():
            if tries == 15:
                sys.stderr.write("kata: waiting for another kata command in this folder.\n")
            try:
                database.execute("PRAGMA journal_mode = MEMORY")
                database.execute("BEGIN EXCLUSIVE")
                break
            except sqlite3.Error as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    raise OSError(0, f"cannot be locked: {error}", str(file)) from None
                if not waits:
                    break
        yield database.in_transaction
