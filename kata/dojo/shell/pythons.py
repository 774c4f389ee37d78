"""Which Python runs a project's tests."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from kata.dojo.core.errors import Refusal
from kata.dojo.shell.disk import repository_above

OLDEST_PYTHON, OLDEST_PYTEST = (3, 10), 8
PROBE = """
import sys
sys.path[:] = filter(None, sys.path)
import json
try:
    from _pytest._version import version
except ImportError:
    version = ""
print(json.dumps([sys.version_info[:2], version]))
"""


class Python(NamedTuple):
    path: str
    why: str  # How it came to be chosen, for the user to see.


def python_for(root: Path, named: str | None = None) -> Python:
    """The named one, or else the first that has pytest. The tool's own always has."""
    if named:
        path = _program(named)
        if lack := _lack(path):
            raise Refusal(f"{path} {lack}")
        return Python(path, "as --python said")
    passed_over = []
    for path, why in _environments(root):
        if not _lack(path):
            return Python(path, why)
        passed_over.append(f"; {why} has no pytest {OLDEST_PYTEST} on Python 3.10 or later")
    return Python(sys.executable, "kata-dojo's own" + "".join(passed_over[:1]))


def _environments(root: Path) -> Iterator[Python]:
    top = repository_above(root) or root
    folders = [root, *(folder for folder in root.parents if folder.is_relative_to(top))]
    own = [(each / name, f"the project's {name}") for each in folders for name in (".venv", "venv")]
    activated = filter(None, map(os.environ.get, ("VIRTUAL_ENV", "CONDA_PREFIX")))
    for folder, why in (*own, *((Path(each), "the activated environment") for each in activated)):
        if path := _inside(folder):
            yield Python(path, why)


def _inside(environment: Path) -> str | None:
    programs = (environment / name for name in ("bin/python", "Scripts/python.exe", "python.exe"))
    return next((os.path.abspath(each) for each in programs if each.is_file()), None)


def _program(named: str) -> str:
    """Links are not followed: a link is what makes a Python an environment's."""
    if path := _inside(Path(named)) or shutil.which(named):
        return os.path.abspath(path)
    raise Refusal(f"there is no Python at {named}. Give --python a program or an environment.")


def _lack(python: str) -> str | None:
    """Why this Python cannot run the tests, and what to do about it."""
    try:
        said = subprocess.run([python, "-c", PROBE], capture_output=True, input=b"", timeout=30)
        version, pytest = json.loads(said.stdout.splitlines()[-1])
    except (OSError, ValueError, IndexError, TypeError, subprocess.TimeoutExpired):
        return "does not run as a Python. Name another with --python."
    if tuple(version) < OLDEST_PYTHON:
        return "is Python {}.{}, and 3.10 or later is needed.".format(*version)
    if not pytest or int(pytest.partition(".")[0]) < OLDEST_PYTEST:
        has = f"has pytest {pytest}" if pytest else "has no pytest"
        return f"{has}. Run: {python} -m pip install 'pytest>={OLDEST_PYTEST}'"
    return None
