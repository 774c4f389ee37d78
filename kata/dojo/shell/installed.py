"""What is installed in a project's Python: its packages, and perhaps the project's own code."""

import json
import os
import posixpath
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from kata.dojo.core.project import Project
from kata.dojo.core.tree import Tree
from kata.dojo.shell.workers import environment

PROBE = """
import sys
sys.path[:] = filter(None, sys.path)
import importlib.util, json
names = set(sys.argv[1:]) - sys.stdlib_module_names
print(json.dumps([sys.version, sys.path, sorted(filter(importlib.util.find_spec, names))]))
"""


def packages(project: Project) -> list[str]:
    """Python's version, and the name and version of every distribution."""
    is_ours = project.python in ("", sys.executable)
    version, path, _ = (sys.version, sys.path, []) if is_ours else _probe(project, [])
    folders = filter(os.path.isdir, path)
    return [version, *sorted({info.name for each in folders for info in Path(each).glob("*-info")})]


def installed(project: Project, sources: Iterable[str], tree: Tree) -> list[str]:
    """The folders whose code this Python can also import from somewhere else than the copy."""
    homes = dict(_home(path, tree) for path in sources)
    found = _probe(project, list(filter(str.isidentifier, homes)))[2] if homes else []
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


def _probe(project: Project, names: list[str]) -> Any:
    command = [project.python or sys.executable, "-Bc", PROBE, *names]
    said = subprocess.run(command, env=environment(project), capture_output=True, input=b"")
    return json.loads(said.stdout.splitlines()[-1])
