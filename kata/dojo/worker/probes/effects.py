"""Hearing of it when code is about to change something outside its own process."""

import os
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

from ..confinement import WRITING, listeners

DEEDS = {
    "changes a file": "os.remove os.rename os.mkdir os.rmdir os.link os.symlink os.truncate "
    "os.chmod os.chown os.utime shutil.rmtree",
    "reaches for a program": "subprocess.Popen os.system os.exec os.fork os.forkpty os.spawn "
    "os.posix_spawn os.startfile os.kill os.killpg webbrowser.open",
    "uses the network": "socket.connect socket.bind socket.sendto socket.sendmsg "
    "socket.getaddrinfo socket.gethostbyname",
}
EVENTS = {event: deed for deed, events in DEEDS.items() for event in events.split()}


def on_effects(tell: Callable[[str], None]) -> None:
    """From now on, `tell` is called first. If it raises, the deed is not done."""

    def hear(event: str, arguments: tuple[Any, ...]) -> None:
        if (deed := _deed(event, arguments)) and not _is_an_importers(sys._getframe(1)):
            tell(deed)

    listeners.append(hear)


def _deed(event: str, arguments: tuple[Any, ...]) -> str | None:
    if event == "open":
        return "writes a file" if arguments[2] & WRITING and arguments[0] != os.devnull else None
    if event == "sqlite3.connect":
        return None if arguments[0] == ":memory:" else "opens a database"
    return EVENTS.get(event)


def _is_an_importers(frame: FrameType | None) -> bool:
    """Compiled code is put away as a module loads, before any line of the module runs."""
    while frame and frame.f_code.co_name != "<module>":
        if frame.f_code.co_filename.startswith("<frozen importlib"):
            return True
        frame = frame.f_back
    return False
