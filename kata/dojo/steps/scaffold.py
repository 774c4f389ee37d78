"""The tree that a kata starts from: enough for bare pytest, mutmut and an IDE."""

from kata.dojo.core.tree import Tree
from kata.dojo.steps.model import About

PYPROJECT = """\
[project]
name = "kata-practice"
version = "0"
requires-python = ">=3.11"
dependencies = [{packages}]

[tool.pytest.ini_options]
testpaths = ["tests"]
pythonpath = ["."]

[tool.mutmut]
source_paths = ["kata/{name}"]
also_copy = [{others}]

[tool.ruff]
line-length = 100
"""

GITIGNORE = """\
__pycache__/
.*_cache/
.hypothesis/
.venv/
build/
dist/
mutants/
.idea/
.vscode/
.DS_Store
*.sw[op]
*~
"""


def scaffold(about: About, base: Tree) -> Tree:
    """Empty packages for the kata's code and tests, on top of the kata that it builds on."""
    packages = {f"{folder}__init__.py": "" for folder in ("kata/", "tests/", *about.folders)}
    based_on = {"/".join(path.split("/")[:2]) for path in base if path.startswith("kata/")}
    others = _listed({"kata/__init__.py", *based_on})
    needs = _listed({"pytest", "toolz", *about.needs})
    pyproject = PYPROJECT.format(name=about.name, others=others, packages=needs)
    return {**base, **packages, "pyproject.toml": pyproject, ".gitignore": GITIGNORE}


def _listed(names: set[str]) -> str:
    return ", ".join(f'"{name}"' for name in sorted(names))
