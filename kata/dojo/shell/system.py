"""What differs between Linux, macOS and Windows: processes, limits, locks and caches.

The runner's worker loads this module too, so it imports nothing from `kata`.
"""

import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any
from zlib import crc32


def can_fork() -> bool:
    return hasattr(os, "fork")


def cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def cache_folder() -> Path:
    if chosen := os.environ.get("XDG_CACHE_HOME"):
        return Path(chosen, "kata-dojo")
    usual = {"win32": "AppData/Local", "darwin": "Library/Caches"}.get(sys.platform, ".cache")
    return Path.home() / usual / "kata-dojo"


def own_group() -> dict[str, Any]:
    """Popen options for a process that Ctrl-C does not reach and `end_group` can end."""
    if sys.platform == "win32":
        return {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    return {"start_new_session": True}


def end_group(pid: int) -> None:
    """End a process, and all that it started."""
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(pid)], capture_output=True)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGKILL)


def limit_memory(megabytes: int) -> None:
    """Cap this process's memory. Linux holds it to the cap; elsewhere the time limit must do."""
    if megabytes and sys.platform != "win32":
        with suppress(ImportError, ValueError, OSError):
            import resource

            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            resource.setrlimit(resource.RLIMIT_DATA, (megabytes * 2**20,) * 2)


def peak_megabytes() -> int:
    """The most memory that this process has asked for. Only Linux tells, and only it caps it."""
    with suppress(OSError, IndexError), open("/proc/self/status", "rb") as status:
        return int(status.read().partition(b"VmPeak:")[2].split()[0]) // 2**10
    return 0


@contextmanager
def turn(file: Path, job: bytes) -> Iterator[None]:
    """Wait while another process does the same job. Where that cannot be told, both do it."""
    with ExitStack() as held:
        with suppress(OSError, AttributeError):
            turns = held.enter_context(open(file, "wb", buffering=0))
            turns.seek(crc32(job))
            os.lockf(turns.fileno(), os.F_LOCK, 1)
        yield


@contextmanager
def lock(file: Path) -> Iterator[None]:
    """Wait until nobody else holds the lock. It is released even if its holder is killed.

    SQLite does the locking, since it knows how on every system.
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
        yield
