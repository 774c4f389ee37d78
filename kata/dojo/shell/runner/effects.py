"""What a run does beyond its own process, as Python's audit events tell it."""

import os
import sys
import sysconfig
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from types import CodeType, FrameType
from typing import Any

from .layout import ENVIRONMENTS, Layout
from .tripwires import CALLS
from .witness import Note

ANYTHING, ANY_CODE = ("*", ""), ("*.py", "")
STARTS = {"os.system", "os.exec", "os.posix_spawn", "os.spawn"}
WRITES = {"os.mkdir", "os.remove", "os.rename", "os.rmdir", "os.truncate", "sqlite3.connect"}
SOCKETS = {"socket.bind", "socket.connect"}
HEARD = {"open", "import", "exec", "subprocess.Popen", *SOCKETS, *STARTS, *WRITES}
SPAWNERS = ("multiprocessing.popen_spawn", "multiprocessing.popen_forkserver")  # Seen by import.
GO_BETWEENS = {"linecache", "tokenize", "inspect", "pathlib", "traceback"}  # They read for others.
LOADERS = {"_dojo", "_pytest", "importlib", "doctest", "warnings", "hypothesis"}
TOOLS = sysconfig.get_path("stdlib"), os.path.dirname(os.path.dirname(__file__)), "<"


class Effects:
    def __init__(self, layout: Layout, *ours: str) -> None:
        self.layout = layout
        self.nobodys = *map(os.path.realpath, ours), "/dev/", "/proc/", "/sys/"
        self.place = cache(self.place_of)
        self.note: Note | None = None
        self.is_listening = self.strays = False
        self.used: set[tuple[str, str]] = set()
        self.shared: set[str] = set()

    def listen(self, note: Note | None) -> None:
        """With `note`, each use is told as it comes."""
        self.note, self.is_listening = note, True

    def use(self, path: str, name: str) -> None:
        if self.note and (path, name) not in self.used:
            self.note("used", [path, name])
        self.used.add((path, name))

    def taken(self) -> tuple[list[tuple[str, str]], list[str], bool]:
        """All since the last time."""
        used, shared, strays = self.used, self.shared, self.strays
        self.used, self.shared, self.strays = set(), set(), False
        return sorted(used.copy()), sorted(shared.copy()), strays

    def place_of(self, file: str) -> str:
        """A file's path in the project, or its whole path outside. None for the tools' own."""
        if file.startswith(TOOLS) or any(name in file for name in (*ENVIRONMENTS, "__pycache__")):
            return ""
        if self.layout.is_own(real := os.path.realpath(file)):
            return self.layout.relative(real)
        return "" if real.startswith(self.nobodys) else real

    def hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in HEARD and self.is_listening:
            with suppress(
                TypeError, ValueError, OSError, AttributeError
            ):  # Such as a file that is only a number.
                self.weigh(event, *arguments)

    def weigh(self, event: str, first: Any = None, *rest: Any) -> None:
        if event == "subprocess.Popen":
            self.strays |= self.is_stray(rest[0], os.environ if rest[2] is None else rest[2])
        if event in STARTS or event == "subprocess.Popen":
            self.use(*ANYTHING)
        elif event == "import":
            if first.startswith(SPAWNERS):
                self.use(*ANYTHING)
        elif event == "exec":
            self.weigh_code(first)
        elif event in SOCKETS:
            if isinstance(address := rest[0], str | bytes) or address[1]:  # Port 0 is any port.
                self.shared.add(str(address))
        elif path := self.place(os.path.abspath(os.fsdecode(first))):
            if os.path.isabs(path) and (event in WRITES or rest[1] & (os.O_WRONLY | os.O_RDWR)):
                self.shared.add(path)
            elif not (path.endswith(".py") and _is_loading(sys._getframe(2))):
                self.use(path, "")

    def weigh_code(self, code: CodeType) -> None:
        """A file that is run with no wires in it might as well have been read: all of it counts."""
        if CALLS not in code.co_names and (path := self.place(code.co_filename)):
            self.use(path, "")
            self.use(path, "<module>")

    def is_stray(self, command: str | Sequence[Any], env: Mapping[Any, Any]) -> bool:
        """Is this a Python that may meet the original code, and not the copy's?"""
        words = command.split() if isinstance(command, str) else list(map(os.fsdecode, command))
        programs = os.path.dirname(sys.executable)
        is_python = any("python" in os.path.basename(word) for word in words) or os.path.isfile(
            os.path.join(programs, os.path.basename(words[0] if words else ""))
        )
        is_told = str(self.layout.root) in str(env.get("PYTHONPATH"))
        return is_python and not (is_told and {"-I", "-E"}.isdisjoint(words))


def _is_loading(frame: FrameType | None) -> bool:
    """Is a Python file being read only in order to run it, or to quote it?"""
    while frame:
        if (package := str(frame.f_globals.get("__name__")).partition(".")[0]) not in GO_BETWEENS:
            return package in LOADERS
        frame = frame.f_back
    return False
