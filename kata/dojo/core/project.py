"""A project is a folder with code and tests, and how to test it. It alone says which is which."""

import configparser
import posixpath
import re
import shlex
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from kata.dojo.core.tree import Tree, folders_above

# The files in which pytest looks for its settings, in its order, and the section that has them.
SETTINGS = {
    "pytest.toml": "pytest",
    ".pytest.toml": "pytest",
    "pytest.ini": "pytest",
    ".pytest.ini": "pytest",
    "pyproject.toml": "tool.pytest",
    "tox.ini": "pytest",
    "setup.cfg": "tool:pytest",
}
SOURCE_FOLDERS = ("src", "lib", "python")
UNSEARCHED = re.compile(r"(^|/)(\.[^/]+|build|dist|node_modules|venv)/")  # By pytest's default.
MAY_HOLD_TESTS = re.compile(r"def test|Test|import \*")
DJANGO_SETTINGS = re.compile(r"""DJANGO_SETTINGS_MODULE["'],\s*["']([\w.]+)""")


class Project(NamedTuple):
    """With no arguments, it is a kata's."""

    folder: str = ""  # Where it is on this machine. A recorded kata is nowhere.
    python: str = ""  # Without one, the tool's own.
    arguments: tuple[str, ...] = ()  # For pytest.
    paths: tuple[str, ...] = (".", "src")  # The folders from which its code is imported.
    test_folders: tuple[str, ...] = ()  # Besides those that are called test or tests.
    test_files: tuple[str, ...] = ("test_*.py", "*_test.py")
    is_kata: bool = True  # A kata is small, so its runs are held to small limits.
    is_measured: bool = True  # False: without coverage, whatever its settings ask.

    def is_test(self, path: str) -> bool:
        """A file of tests, or one that serves them.

        >>> [KATA.is_test(path) for path in ("tests/hands.txt", "test_it.py", "kata/hand.py")]
        [True, True, False]
        """
        *folders, name = path.split("/")
        return (
            not {"test", "tests"}.isdisjoint(folders)
            or path.startswith(self.test_folders)
            or name in ("conftest.py", "test.py", "tests.py")
            or self.collects(path)
        )

    def collects(self, path: str) -> bool:
        """Is this a name under which pytest looks for tests?"""
        return any(fnmatchcase(posixpath.basename(path), each) for each in self.test_files)

    def is_code(self, path: str) -> bool:
        """
        >>> [KATA.is_code(path) for path in ("fares.py", "src/fares.csv", "pytest.ini")]
        [True, True, False]
        """
        is_source = path.endswith(".py") or path.startswith(("kata/", "src/"))
        return is_source and not self.is_test(path)

    def tests(self, tree: Tree) -> Tree:
        return {path: text for path, text in tree.items() if self.is_test(path)}

    def code(self, tree: Tree) -> Tree:
        return {path: text for path, text in tree.items() if self.is_code(path)}

    def with_tests(self, tree: Tree, donor: Tree) -> Tree:
        """The tree with the donor's tests in place of its own."""
        rest = {path: text for path, text in tree.items() if not self.is_test(path)}
        return {**rest, **self.tests(donor)}

    def with_code(self, tree: Tree, donor: Tree) -> Tree:
        """The tree with the donor's code in place of its own."""
        rest = {path: text for path, text in tree.items() if not self.is_code(path)}
        return {**rest, **self.code(donor)}


KATA = Project()


def project_of(tree: Tree, folder: str = "", python: str = "") -> Project:
    """Somebody's own project, as its layout and its pytest settings describe it.

    >>> project_of({"lib/fares/__init__.py": "", "tox.ini": "[pytest]\\ntestpaths = spec"})[3:5]
    (('.', 'src', 'lib'), ('spec/',))
    """
    settings = _pytest_settings(tree)
    searched = (posixpath.normpath(path) for path in _words(settings.get("testpaths")))
    suite = _unittest_suite(tree, settings)
    names = sorted(set(map(posixpath.basename, suite)))
    test_files = _words(settings.get("python_files")) or (*KATA.test_files, *names)
    overrides = [f"python_files={shlex.join(names)}", *_django_settings(tree, suite, settings)]
    return Project(
        folder,
        python,
        arguments=tuple(f"--override-ini={each}" for each in overrides) if suite else (),
        paths=tuple(dict.fromkeys([*KATA.paths, *_source_folders(tree)])),
        test_folders=tuple(f"{path}/" for path in searched if _is_named_for_tests(path)),
        test_files=test_files,
        is_kata=False,
    )


def _unittest_suite(tree: Tree, settings: Mapping[str, Any]) -> Tree:
    """Files such as `tests.py`, which unittest finds. None, if plain pytest may find any test."""
    if "python_files" in settings or "--doctest" in str(settings.get("addopts")):
        return {}
    files = {p: text for p, text in tree.items() if p.endswith(".py") and not UNSEARCHED.search(p)}
    if any(KATA.collects(path) and MAY_HOLD_TESTS.search(text) for path, text in files.items()):
        return {}
    return {
        path: text
        for path, text in files.items()
        if posixpath.basename(path).startswith("test")
        and "def test" in text
        and (KATA.is_test(path) or "TestCase" in text)
    }


def _django_settings(tree: Tree, suite: Tree, settings: Mapping[str, Any]) -> Iterator[str]:
    """Django's tests need pytest-django, which gives them a database of their own."""
    if module := DJANGO_SETTINGS.search(tree.get("manage.py", "")):
        if "DJANGO_SETTINGS_MODULE" not in settings:
            yield f"DJANGO_SETTINGS_MODULE={module[1]}"
        if any(re.search(r"django|rest_framework|\bmodels\b", text) for text in suite.values()):
            yield "required_plugins=pytest-django"


def _is_named_for_tests(path: str) -> bool:
    """`testpaths` may also name the code, for its doctests."""
    return posixpath.basename(path).startswith(("test", "spec")) or path.endswith("tests")


def _source_folders(tree: Tree) -> Iterator[str]:
    """Folders such as `packages/club/src`, which hold code and are no package themselves."""
    for path in sorted(tree):
        folder = posixpath.dirname(path.removesuffix("/__init__.py"))
        if (
            path.endswith(".py")
            and posixpath.basename(folder) in SOURCE_FOLDERS
            and not any(f"{each}/__init__.py" in tree for each in folders_above(f"{folder}/"))
            and not KATA.is_test(path)
        ):
            yield folder


def _pytest_settings(tree: Tree) -> Mapping[str, Any]:
    for file, section in SETTINGS.items():
        # Pytest will object to a file that cannot be read.
        with suppress(KeyError, TypeError, ValueError, RecursionError, configparser.Error):
            return (_table if file.endswith(".toml") else _section)(tree[file], section)
        if file in tree and "pytest" in file:  # A file of its own counts even if it is empty.
            break
    return {}


def _table(text: str, name: str) -> Mapping[str, Any]:
    table = tomllib.loads(text)
    for key in name.split("."):
        table = table[key]
    return dict(dict(table).get("ini_options", table))


def _section(text: str, name: str) -> Mapping[str, Any]:
    parser = configparser.ConfigParser(interpolation=None, strict=False)
    parser.read_string(text)
    return parser[name]


def _words(setting: object) -> tuple[str, ...]:
    return tuple(map(str, setting) if isinstance(setting, list) else str(setting or "").split())
