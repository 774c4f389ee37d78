"""Which Python runs a project's tests, what is installed in it, and how to install more."""

import json
import os
import posixpath
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from kata.dojo.core.errors import UsageError
from kata.dojo.core.project import Project
from kata.dojo.core.tree import Tree, to_text
from kata.dojo.practice.state import FILE, read_state
from kata.dojo.shell.disk import files_in, is_environment, repository_above
from kata.dojo.shell.workers import environment

OLDEST_PYTHON, OLDEST_PYTEST = (3, 10), 8
ACTIVATED = ("VIRTUAL_ENV", "CONDA_PREFIX")
ABOUT_ITSELF = """
import sys
sys.path[:] = filter(None, sys.path)
import importlib.util, json, os, sysconfig
try:
    from _pytest._version import version  # To import all of pytest would slow every command.
except ImportError:
    version = __import__("pytest").__version__ if importlib.util.find_spec("pytest") else ""
folders = [os.path.join(each, name) for each in sys.path for name in ("pip", "ensurepip")]
installers = [os.path.basename(each) for each in folders if os.path.isdir(each)]
marker = os.path.join(sysconfig.get_path("stdlib"), "EXTERNALLY-MANAGED")
is_managed = os.path.exists(marker) and sys.prefix == sys.base_prefix
lacks = [name for name in ("toolz", "hypothesis") if not importlib.util.find_spec(name)]
print(json.dumps([sys.executable, sys.version_info[:2], version, installers, is_managed, lacks]))
"""


class Python(NamedTuple):
    path: str
    why: str  # How it came to be chosen, for the user to see.


class Facts(NamedTuple):
    """What a Python says about itself."""

    executable: str
    version: Sequence[int]
    pytest: str  # Its version, if it is installed.
    installers: Sequence[str]
    is_managed: bool  # By the operating system, so pip refuses to install in it.
    lacks: Sequence[str]  # Of the libraries that katas use, and that the tool's own Python has.


OWN = Python(sys.executable, "kata-dojo's own")


def python_for(root: Path, named: str | None = None) -> Python:
    """The named one, or else the first that has pytest. The tool's own always has."""
    if named:
        path = _program(named)
        if problem := _problem(path):
            raise UsageError(f"{path} {problem}")
        return Python(path, "as --python said")
    if _is_a_katas_practice(root):
        return OWN
    note = ""
    for path, why in _environments(root):
        if not (problem := _problem(path)):
            return Python(path, why + note)
        note = note or f"; {why} {problem}"
    path, why = _on_the_path(root) or OWN
    return Python(path, why + note)


def install_command(python: str, *packages: str) -> str:
    """A command that works for this Python, which may have no pip."""
    facts = _facts(python)
    if facts and facts.is_managed:
        venv = shlex.join([python, "-m", "venv", "--system-site-packages", ".venv"])
        return f"{venv} && {shlex.join(['.venv/bin/python', '-m', 'pip', 'install', *packages])}"
    pip = shlex.join([python, "-m", "pip", "install", *packages])
    if not facts or "pip" in facts.installers:
        return pip
    if shutil.which("uv"):
        return shlex.join(["uv", "pip", "install", "--python", python, *packages])
    if "ensurepip" in facts.installers:
        return f"{shlex.join([python, '-m', 'ensurepip'])} && {pip}"
    return shlex.join(["pip", "--python", python, "install", *packages])


def _is_a_katas_practice(root: Path) -> bool:
    """It needs the packages that come with the tool."""
    with suppress(UsageError):
        return (root / FILE).is_file() and read_state(_text(root / FILE)).is_a_kata
    return False


# Where a project's environment may be


def _environments(root: Path) -> Iterator[Python]:
    for folder, why in _places(root):
        if path := _inside(folder):
            yield Python(path, why)


def _places(root: Path) -> Iterator[tuple[Path, str]]:
    """The most likely first. A project may use the environment of a folder above it."""
    top = repository_above(root) or root
    folders = [root, *(folder for folder in root.parents if folder.is_relative_to(top))]
    for folder in folders:
        yield from ((folder / name, f"the project's {name}") for name in (".venv", "venv"))
    yield from ((each, "the activated environment") for each in _activated(top))
    for folder in folders:
        held = sorted([*folder.glob("*"), *folder.glob(".pixi/envs/*")])
        for each in filter(is_environment, held):
            yield each, f"the project's {each.relative_to(folder).as_posix()}"
        yield from _kept_elsewhere(folder)


def _activated(top: Path) -> Iterator[Path]:
    """Conda's base and the tool's own are often active for other reasons. PATH has those."""
    for folder in map(Path, filter(None, map(os.environ.get, ACTIVATED))):
        is_general = folder == Path(sys.prefix) or (folder / "condabin").is_dir()
        if folder.is_relative_to(top) or not is_general:
            yield folder


def _kept_elsewhere(project: Path) -> Iterator[tuple[Path, str]]:
    """Poetry, Pipenv and conda keep environments outside the project."""
    is_poetrys = "[tool.poetry" in _text(project / "pyproject.toml")
    if is_poetrys or (project / "poetry.lock").exists():
        yield from _asked(project, "Poetry's environment", "poetry", "env", "info", "--path")
    if (project / "Pipfile").exists():
        yield from _asked(project, "Pipenv's environment", "pipenv", "--venv")
    described = _text(project / "environment.yml") or _text(project / "environment.yaml")
    for name in re.findall(r"""(?m)^name: *["']?([^\s"']+)""", described):
        known = map(Path, _text(Path.home() / ".conda/environments.txt").splitlines())
        yield from ((each, f"conda's environment {name}") for each in known if each.name == name)


def _asked(project: Path, why: str, *command: str) -> Iterator[tuple[Path, str]]:
    """While an environment is active, these tools name it in place of the project's."""
    env = {name: value for name, value in os.environ.items() if name not in ACTIVATED}
    if folder := _last_line(command, project, env):
        yield Path(folder), why


def _on_the_path(root: Path) -> Python | None:
    """It may be a shim, which chooses a Python by the folder that it runs in."""
    for path in filter(None, map(shutil.which, ("python", "python3"))):
        if Path(path).parent == Path(sys.executable).parent:
            return None
        facts = _facts(os.path.abspath(path), root if root.is_dir() else None)
        if facts and _is_new_enough(facts) and _has_pytest(facts):
            return (
                None
                if _imports(root, facts.lacks)
                else Python(facts.executable, "the first on PATH")
            )
    return None


def _imports(root: Path, libraries: Sequence[str]) -> bool:
    """A kata's code runs in the tool's own Python, if the one on PATH lacks what it imports."""
    wanted = re.compile(rf"(?m)^(from|import) ({'|'.join(libraries)})\b")
    files = files_in(root) if libraries and root.is_dir() else []
    return any(wanted.search(_text(root / path)) for path in files if path.endswith(".py"))


def _inside(environment: Path) -> str | None:
    programs = (environment / name for name in ("bin/python", "Scripts/python.exe", "python.exe"))
    return next((os.path.abspath(each) for each in programs if each.is_file()), None)


def _program(named: str) -> str:
    """Links are not followed: a link is what makes a Python an environment's."""
    if path := _inside(Path(named)) or shutil.which(named):
        return os.path.abspath(path)
    raise UsageError(f"there is no Python at {named}. Give --python a program or an environment.")


def _text(file: Path) -> str:
    return to_text(file.read_bytes()) if file.is_file() else ""


# Whether a Python can run the tests


def _problem(python: str) -> str | None:
    """Why this Python cannot run the tests, and what to do about it."""
    if not (facts := _facts(python)):
        return "does not run as a Python. Name another with --python"
    if not _is_new_enough(facts):
        return "is Python {}.{}, and 3.10 or later is needed".format(*facts.version)
    if not _has_pytest(facts):
        has = f"has pytest {facts.pytest}" if facts.pytest else "has no pytest"
        return f"{has}. To use it, run: {install_command(python, f'pytest>={OLDEST_PYTEST}')}"
    return None


def _is_new_enough(facts: Facts) -> bool:
    return tuple(facts.version) >= OLDEST_PYTHON


def _has_pytest(facts: Facts) -> bool:
    return int(facts.pytest.partition(".")[0] or 0) >= OLDEST_PYTEST


def _facts(python: str, folder: Path | None = None) -> Facts | None:
    with suppress(ValueError, TypeError):
        return Facts(*json.loads(_last_line([python, "-Bc", ABOUT_ITSELF], folder)))
    return None


def _last_line(
    command: Sequence[str], folder: Path | None, env: dict[str, str] | None = None
) -> str:
    """Of what the command prints. Empty if it fails, or is not installed."""
    with suppress(OSError, IndexError, subprocess.SubprocessError):
        said = subprocess.run(
            command, cwd=folder, env=env, capture_output=True, input=b"", timeout=30, check=True
        )
        return os.fsdecode(said.stdout.splitlines()[-1])
    return ""


# What is installed in a project's Python: its packages, and perhaps the project's own code


WHAT_IT_IMPORTS = """
import sys
sys.path[:] = filter(None, sys.path)
import importlib.util, json
names = set(sys.argv[1:]) - sys.stdlib_module_names - {"__main__"}
print(json.dumps([sys.version, sys.path, sorted(filter(importlib.util.find_spec, names))]))
"""


def packages(project: Project) -> list[str]:
    """Python's version, and the name and version of every distribution."""
    is_ours = project.python in ("", sys.executable)
    version, path, _ = (sys.version, sys.path, []) if is_ours else _ask_about_imports(project, [])
    folders = filter(os.path.isdir, path)
    return [version, *sorted({info.name for each in folders for info in Path(each).glob("*-info")})]


def installed(project: Project, sources: Iterable[str], tree: Tree) -> list[str]:
    """The folders whose code this Python can also import from somewhere else than the copy."""
    homes = dict(_home(path, tree) for path in sources)
    found = _ask_about_imports(project, list(filter(str.isidentifier, homes)))[2] if homes else []
    return sorted({homes[name] for name in found})


def off_the_path(project: Project, sources: Iterable[str], tree: Tree) -> list[str]:
    """Those of the files that are not imported from the project's own paths, as far as we know."""
    tops = tuple(f"{path}/" for path in project.paths)
    return [p for p in sources if _home(p, tree)[1] not in project.paths and not p.startswith(tops)]


def _home(path: str, tree: Tree) -> tuple[str, str]:
    """The name of the file's outermost package, and the folder that holds it.

    >>> _home("clubs/chess/rules/age.py", {"clubs/chess/rules/__init__.py": ""})
    ('rules', 'clubs/chess')
    """
    folder, name = posixpath.split(path.removesuffix(".py"))
    while folder and f"{folder}/__init__.py" in tree:
        folder, name = posixpath.split(folder)
    return name, folder or "."


def _ask_about_imports(project: Project, names: list[str]) -> Any:
    command = [project.python or sys.executable, "-Bc", WHAT_IT_IMPORTS, *names]
    said = subprocess.run(command, env=environment(project), capture_output=True, input=b"")
    return json.loads(said.stdout.splitlines()[-1])
