"""Starting, limiting and ending processes, on Linux, macOS and Windows."""

import os
import signal
import subprocess
import sys
import threading
import warnings
from collections.abc import Set
from contextlib import suppress
from typing import Any

PR_SET_CHILD_SUBREAPER = 36


def can_fork() -> bool:
    return hasattr(os, "fork")


def own_group() -> dict[str, Any]:
    """Popen options for a process that Ctrl-C does not reach and `end_group` can end."""
    if sys.platform == "win32":
        return {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    return {"start_new_session": True}


def end_group(pid: int) -> None:
    """End a process, and all that it started in its own group."""
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(pid)], capture_output=True)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGKILL)


def adopt_orphans() -> None:
    """On Linux, become the parent of every descendant whose own parent ends."""
    if sys.platform == "linux":
        with suppress(ImportError):
            import ctypes

            ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def children() -> set[int]:
    """Of this process. Only Linux lists them."""
    with suppress(OSError):
        if sys.platform == "linux":
            os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)  # Raises if there is none.
            pids = map(int, filter(str.isdecimal, os.listdir("/proc")))
            return {pid for pid in pids if _parent_of(pid) == os.getpid()}
    return set()


def _parent_of(pid: int) -> int | None:
    with suppress(OSError, IndexError), open(f"/proc/{pid}/stat", "rb") as status:
        return int(status.read().rpartition(b")")[2].split()[1])
    return None


def end_children(apart_from: Set[int] = frozenset()) -> None:
    """After `adopt_orphans` this reaches every descendant, also one that has left its group."""
    spared = set(apart_from)
    while pids := children() - spared:
        for pid in pids:
            try:
                os.kill(pid, signal.SIGKILL)
                os.waitpid(pid, 0)
            except OSError:
                spared.add(pid)


def has_threads() -> bool:
    """Besides this one, and such that a fork would lose. Linux also shows those of compiled code.

    A library that is ready for a fork, as NumPy's is, ends its threads at the first one.
    """
    if threading.active_count() > 1 or not os.path.isdir("/proc/self/task"):
        return threading.active_count() > 1
    if os.listdir("/proc/self/task")[1:]:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            if not (child := os.fork()):
                os._exit(0)
            os.waitpid(child, 0)
    return bool(os.listdir("/proc/self/task")[1:])


def limit_memory(megabytes: int) -> None:
    """Cap this process's memory. Linux holds it to the cap; elsewhere the time limit must do."""
    if megabytes and sys.platform != "win32":
        with suppress(ImportError, ValueError, OSError):
            import resource

            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            resource.setrlimit(resource.RLIMIT_DATA, (megabytes * 2**20,) * 2)


def limit_processor_time(seconds: float) -> None:
    """Counted from now. The timer's signal ends the process, even in a loop in C."""
    if can_fork():
        signal.setitimer(signal.ITIMER_PROF, seconds)


def peak_megabytes() -> int:
    """The most memory that this process has asked for. Only Linux tells, and only it caps it."""
    with suppress(OSError, IndexError), open("/proc/self/status", "rb") as status:
        return int(status.read().partition(b"VmPeak:")[2].split()[0]) // 2**10
    return 0
