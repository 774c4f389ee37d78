"""The cache on disk, in which work is filed under a digest of all that it depends on.

A file that is missing, damaged or unwritable only costs the time that it would have saved.
"""

import json
import os
import re
import stat
import sys
from collections.abc import Mapping
from contextlib import suppress
from functools import cache, partial
from hashlib import sha256
from pathlib import Path
from typing import Any
from zlib import crc32

from kata.dojo.core.tree import LARGEST
from kata.dojo.core.verdict import EVERY_VARIABLE, EXISTS, LISTING, VARIABLE
from kata.dojo.mutation.cache import ALL_WITHIN, DATED, ResultCache, digest, portable
from kata.dojo.mutation.target import Target
from kata.dojo.shell import system
from kata.dojo.shell.disk import CLUTTER, is_environment, repository_above
from kata.dojo.shell.pythons import packages
from kata.dojo.shell.workers import environment

DOJO = Path(__file__).parents[1]
MOST_FILES = 2000
SLACK = 20
READ_AT_THE_START = re.compile("PYTHON|LC_|LANG|TZ$|LD_|DYLD_")  # In C, where that is not seen.
SET_BY_THE_SHELL = {"_", "OLDPWD", "PWD", "SHLVL"}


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
            self._known.update(
                json.loads(line[9:]) for line in lines if line == _with_checksum(line[9:])
            )
            if len(lines) > 2 * len(self._known) + SLACK:  # Most have been superseded.
                self._rewrite(self._known)

    def get(self, key: str) -> Any:
        return self._known.get(key)

    def put(self, key: str, value: object) -> None:
        self._known[key] = value
        with suppress(OSError), open(self._file, "ab", buffering=0) as file:
            file.write(b"\n" + _with_checksum(json.dumps([key, value]).encode()))

    def clear(self) -> None:
        self._rewrite({})

    def _rewrite(self, known: dict[str, Any]) -> None:
        self._known = {}
        with suppress(OSError):
            self._file.unlink()
        for key, value in known.items():
            self.put(key, value)


def result_cache(target: Target) -> ResultCache:
    """A project is known by its layout, and not by where it lies."""
    project, env = target.project, environment(target.project)
    folder = Path(project.folder)
    top = str(repository_above(folder) or folder) if project.folder else ""
    at_the_start = {name: env[name] for name in env if READ_AT_THE_START.match(name)}
    layout = (f"{project.folder}/", target.settings.roots) if top else target.name
    key = json.dumps([layout, project._replace(folder=""), at_the_start], ensure_ascii=False)
    storage = Cache("results", portable(key, top), packages(project))
    return ResultCache(target, storage, partial(_look, env, top), top)


def _look(env: Mapping[str, str], top: str, path: str, name: str) -> object:
    """The present state of something outside the tree. None if it is not there."""
    if (path, name) == EVERY_VARIABLE:
        return digest({each: env[each] for each in env.keys() - SET_BY_THE_SHELL})
    if path == VARIABLE:
        return name in env and portable(env[name], top)
    with suppress(OSError, ValueError):
        if not os.path.isdir(path):
            return _of_a_file(path, name)
        if name == ALL_WITHIN and not (path.endswith(".git") or is_environment(Path(path))):
            files = (os.path.join(at, each) for at, _, names in os.walk(path) for each in names)
            return digest(sorted((file, _stamp(os.lstat(file))) for file in files))
        return digest(sorted(set(os.listdir(path)) - CLUTTER)) if name == LISTING else "a folder"
    return None


def _of_a_file(file: str, how: str) -> object:
    status = os.stat(file)
    if how == EXISTS:
        return status.st_size
    if how == DATED or status.st_size > LARGEST or not stat.S_ISREG(status.st_mode):
        return _stamp(status)
    return sha256(Path(file).read_bytes()).hexdigest()


def _stamp(status: os.stat_result) -> object:
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _with_checksum(entry: bytes) -> bytes:
    return b"%08x %s" % (crc32(entry), entry)


@cache
def _versions() -> str:
    """Of Python, of mutmut, and of the code that makes and judges mutants."""
    installed = {info.name for folder in sys.path for info in Path(folder).glob("mutmut-*-info")}
    ours = sorted(
        file for name in ("core", "mutation", "worker") for file in DOJO.glob(f"{name}/*.py")
    )
    return digest(sys.version, sorted(installed), [file.read_text("utf-8") for file in ours])


def _make_room(folder: Path) -> None:
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        if len(names := os.listdir(folder)) >= MOST_FILES:
            oldest_first = sorted((folder / name for name in names), key=os.path.getmtime)
            for file in oldest_first[: len(names) // 2]:
                file.unlink()
