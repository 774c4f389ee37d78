"""Keys as they are pressed: letters, or names such as "enter" and "left"."""

import os
import re
import select
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, Self

END = "\x04"  # Ctrl-D, or a terminal that has gone.
KEY = re.compile(r"\x1b[\[O][0-9;]*[A-Za-z~]|.", re.DOTALL)
ARROWS = {"A": "up", "B": "down", "C": "right", "D": "left"}
WINDOWS_ARROWS = {"H": "up", "P": "down", "M": "right", "K": "left"}
NAMES = {f"\x1b{way}{letter}": name for letter, name in ARROWS.items() for way in "[O"} | {
    "\r": "enter",
    "\n": "enter",
    " ": "space",
    "\x1b": "escape",
    "\x7f": "backspace",
    "\b": "backspace",
}


class Keyboard:
    """Within a `with`, keys come at once and unseen. Without termios, each needs Enter after it."""

    _settings: list[Any] | None = None

    def __enter__(self) -> Self:
        if sys.platform != "win32":
            with suppress(ImportError):
                import termios
                import tty

                self._settings = termios.tcgetattr(0)
                tty.setcbreak(0, termios.TCSANOW)
        return self

    def __exit__(self, *_: object) -> None:
        if sys.platform != "win32" and self._settings:
            import termios

            with suppress(termios.error):  # The terminal may be gone.
                termios.tcsetattr(0, termios.TCSADRAIN, self._settings)

    def __iter__(self) -> Iterator[str]:
        while END not in (keys := self.pressed(1)):
            yield from keys

    def pressed(self, seconds: float) -> list[str]:
        """Wait at most so long for some."""
        if sys.platform == "win32":
            return _on_windows(seconds)
        try:
            if not select.select([0], [], [], seconds)[0]:
                return []
            typed = os.read(0, 1024).decode(errors="replace") or END
        except OSError:
            return [END]
        if not self._settings:
            return [line.strip().lower() or "enter" for line in typed.splitlines()]
        return [NAMES.get(key, key.lower()) for key in KEY.findall(typed)]

    def forget(self, seconds: float = 0) -> None:
        """Drop all that is typed, until there has been so long a pause."""
        while (keys := self.pressed(seconds)) and END not in keys:
            continue


def _on_windows(seconds: float) -> list[str]:
    deadline = time.monotonic() + seconds
    if sys.platform == "win32":
        import msvcrt

        while not msvcrt.kbhit() and time.monotonic() < deadline:
            time.sleep(0.005)
        if msvcrt.kbhit():
            key = msvcrt.getwch()
            is_special = key in "\x00\xe0"
            name = WINDOWS_ARROWS.get(msvcrt.getwch(), "") if is_special else NAMES.get(key)
            return [END if key == "\x03" else name or key.lower()]
    return []
