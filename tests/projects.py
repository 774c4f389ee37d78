"""Somebody's own project, for the tests of `init`."""

import sysconfig
import venv
from pathlib import Path

from kata.dojo.shell.disk import write_tree
from tests.commands import git

ME = ("-c", "user.name=Me", "-c", "user.email=me@example.org")
CODE, TESTS = "src/fares/__init__.py", "tests/test_fares.py"
FLAT = "def fare(age):\n    return 9\n"
FAIR = "def fare(age):\n    return 5 if age < 18 else 9\n"
ADULT = "from fares import fare\n\n\ndef test_an_adult():\n    assert fare(40) == 9\n"
CHILD = ADULT + "\n\ndef test_a_child():\n    assert fare(7) == 5\n"
PYTESTS_OWN = ("pytest", "_pytest", "pluggy*", "iniconfig", "packaging", "pygments", "py.py")


def repository(root, files=None, folder=""):
    """On the branch `trunk`, with one commit."""
    write_tree(root / folder, {CODE: FLAT, TESTS: ADULT, **(files or {})})
    git("init", "--quiet", cwd=root)
    git("symbolic-ref", "HEAD", "refs/heads/trunk", cwd=root)
    commit(root, "Begin")
    return root


def commit(root, message):
    git("add", "--all", cwd=root)
    git(*ME, "commit", "--quiet", f"--message={message}", cwd=root)


def environment(folder, modules, with_pytest=True):
    """A real one, which has pytest and these modules, and nothing else of ours."""
    venv.create(folder, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": folder}))
    write_tree(packages, modules)
    for pattern in PYTESTS_OWN * with_pytest:
        for each in Path(sysconfig.get_path("purelib")).glob(pattern):
            (packages / each.name).symlink_to(each)
    return folder
