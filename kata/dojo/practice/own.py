"""A practice in a project of one's own: the files that a new one gets, and its last words."""

import keyword
import re
import sys
from collections.abc import Sequence

from kata.dojo.core.moves import Kind
from kata.dojo.core.tree import Tree
from kata.dojo.practice.history import Entry
from kata.dojo.practice.retro import unfolded
from kata.dojo.practice.state import Person

PYPROJECT = """\
[tool.pytest.ini_options]
testpaths = ["tests"]
pythonpath = ["."]
"""
TEST = """\
import {name}


def test_the_tests_run():
    assert {name}.__doc__
"""


def blank_page(folder: str) -> Tree:
    """The least that makes a first test run.

    >>> sorted(blank_page("Game of life"))
    ['.gitignore', 'game_of_life.py', 'pyproject.toml', 'tests/test_game_of_life.py']
    """
    name = _module_name(folder)
    return {
        f"{name}.py": '"""Your code goes here."""\n',
        f"tests/test_{name}.py": TEST.format(name=name),
        "pyproject.toml": PYPROJECT,
        ".gitignore": "__pycache__/\n.venv/\n",
    }


def _module_name(folder: str) -> str:
    """
    >>> [_module_name(name) for name in ("99-bottles", "queue", "tests", "日本")]
    ['my_99_bottles_code', 'my_queue_code', 'my_tests_code', 'my_code']
    """
    name = "_".join(words := re.findall("[a-z0-9]+", folder.lower()))
    taken = {*sys.stdlib_module_names, *keyword.kwlist, "kata", "pytest", "py", "toolz", "conftest"}
    is_free = name.isidentifier() and name not in taken and "test" not in name
    return name if is_free else "_".join(["my", *words, "code"])


def handing_back(history: Sequence[Entry], people: Sequence[Person]) -> str:
    """A message for the one commit that the work may become: what its tests asked for."""
    asked = dict.fromkeys(e.heading for e in unfolded(history) if e.kind in (Kind.RED, Kind.PIN))
    first, *rest = asked or ["work from a practice"]
    parts = (
        first[:1].upper() + first[1:],
        "\n".join(f"- {heading}" for heading in rest),
        "\n".join(f"Co-authored-by: {each}" for each in people),
    )
    return "\n\n".join(filter(None, parts)) + "\n"
