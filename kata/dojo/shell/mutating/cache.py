"""Work that need not be done again, filed under a digest of all that it depends on.

A file that is missing, damaged or unwritable only costs the time that it would have saved.
"""

import json
import os
import sys
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any
from zlib import crc32

from kata.dojo.shell import system

DOJO = Path(__file__).parents[2]
MOST_FILES = 2000
SLACK = 20


class Cache:
    """A file of lines, each with a checksum and added as it comes, so that a kill loses none."""

    def __init__(self, *depends_on: object) -> None:
        self._file = system.cache_folder() / "mutation" / digest(_versions(), *depends_on)
        self._known: dict[str, Any] = {}
        try:
            lines = self._file.read_bytes().split(b"\n")
        except OSError:
            _make_room(self._file.parent)
        else:
            self._known.update(json.loads(line[9:]) for line in lines if line == _sealed(line[9:]))
            if len(lines) > 2 * len(self._known) + SLACK:  # Most have been superseded.
                self._rewrite(self._known)

    def get(self, key: str) -> Any:
        return self._known.get(key)

    def put(self, key: str, value: object) -> None:
        self._known[key] = value
        with suppress(OSError), open(self._file, "ab", buffering=0) as file:
            file.write(b"\n" + _sealed(json.dumps([key, value]).encode()))

    def clear(self) -> None:
        self._rewrite({})

    def _rewrite(self, known: dict[str, Any]) -> None:
        self._known = {}
        with suppress(OSError):
            self._file.unlink()
        for key, value in known.items():
            self.put(key, value)


def digest(*values: object) -> str:
    return sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:32]


def _sealed(entry: bytes) -> bytes:
    return b"%08x %s" % (crc32(entry), entry)


@cache
def _versions() -> str:
    """Of Python, of mutmut, and of the code that makes and judges mutants."""
    installed = {info.name for folder in sys.path for info in Path(folder).glob("mutmut-*-info")}
    ours = sorted([*DOJO.glob("**/mutati*/*.py"), *DOJO.glob("shell/runner/*.py")])
    return digest(sys.version, sorted(installed), [file.read_text("utf-8") for file in ours])


def _make_room(folder: Path) -> None:
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        if len(names := os.listdir(folder)) >= MOST_FILES:
            oldest_first = sorted((folder / name for name in names), key=os.path.getmtime)
            for file in oldest_first[: len(names) // 2]:
                file.unlink()
