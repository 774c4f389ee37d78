"""Mutmut's settings, from pyproject.toml or setup.cfg, and where the code is if they do not say."""

import configparser
import posixpath
import re
import tomllib
from collections.abc import Iterable, Sequence
from fnmatch import fnmatch
from typing import Any, NamedTuple

from kata.dojo.core.errors import Refusal
from kata.dojo.core.project import Project
from kata.dojo.core.text import decode
from kata.dojo.core.tree import Tree, to_bytes
from kata.dojo.mutation.mutant import Mutant

PYPROJECT, SETUP = FILES = "pyproject.toml", "setup.cfg"
# What lies beside a project's code, and is Python too.
CHORES = re.compile(
    r"\..*|docs?|examples?|bench(marks?)?|scripts|tools|build|dist|mutants|testing"
    r"|(setup|noxfile|tasks|fabfile|manage|versioneer)\.py"
)


class Settings(NamedTuple):
    """The keys that we obey."""

    source_paths: Sequence[str] = ()
    only_mutate: Sequence[str] = ()
    do_not_mutate: Sequence[str] = ()
    do_not_mutate_patterns: Sequence[str] = ()
    disable_mutation_types: Sequence[str] = ()
    pytest_add_cli_args: Sequence[str] = ()
    pytest_add_cli_args_test_selection: Sequence[str] = ()
    also_copy: Sequence[str] = ()  # Every file is there in any case.
    paths_to_mutate: Sequence[str] = ()  # This and the next are older names.
    tests_dir: Sequence[str] = ()

    @property
    def roots(self) -> list[str]:
        named = self.source_paths or self.paths_to_mutate
        return [posixpath.normpath(path.replace("\\", "/")) for path in named]

    @property
    def arguments(self) -> tuple[str, ...]:
        """For pytest."""
        selection = *self.pytest_add_cli_args_test_selection, *self.tests_dir
        return *self.pytest_add_cli_args, *selection

    def covers(self, path: str) -> bool:
        return (
            lies_in(path, self.roots)
            and any(fnmatch(path, pattern) for pattern in self.only_mutate or ["*"])
            and not any(fnmatch(path, pattern) for pattern in self.do_not_mutate)
        )

    def allows(self, mutant: Mutant, tree: Tree) -> bool:
        kinds = tuple(f"{kind}." for kind in self.disable_mutation_types)
        return not f"{mutant.operator}.".startswith(kinds) and not any(
            re.search(pattern, mutant.context(tree)[0].partition("\n")[0])
            for pattern in self.do_not_mutate_patterns
        )


def lies_in(path: str, roots: Iterable[str]) -> bool:
    return any(root == "." or f"{path}/".startswith(f"{root}/") for root in roots)


def guessed_roots(code: Sequence[str], project: Project) -> list[str]:
    """Folders such as `src` if there are any, or else all that is no chore.

    >>> guessed_roots(["docs/conf.py", "fares/rail.py", "setup.py", "zones.py"], Project())
    ['fares', 'zones.py']
    """
    own = [path for path in code if not CHORES.fullmatch(path.partition("/")[0])]
    folders = [root for root in project.paths[1:] if any(lies_in(path, [root]) for path in own)]
    return folders or sorted({path.partition("/")[0] for path in own})


def read_settings(tree: Tree) -> Settings:
    file, table = mutmut_table(tree)
    said = {key: table[key] for key in Settings._fields if key in table}
    for key, value in said.items():
        if not (isinstance(value, list) and all(isinstance(each, str) for each in value)):
            raise Refusal(f'{file}: {key} must be a list of strings, as in {key} = ["..."].')
    for pattern in said.get("do_not_mutate_patterns", ()):
        try:
            re.compile(pattern)
        except re.error as error:
            raise Refusal(f"{file}: {pattern!r} is no regular expression: {error}.") from None
    return Settings(**said)


def unheeded(tree: Tree) -> list[str]:
    r"""
    >>> unheeded({"setup.cfg": "[mutmut]\nsource_paths = src\ndebug = 1"})
    ['debug']
    """
    return [key for key in mutmut_table(tree)[1] if key not in Settings._fields]


def mutmut_table(tree: Tree) -> tuple[str, dict[str, Any]]:
    """The file that has the settings, and what it says. No file, if neither has any."""
    try:
        document = tomllib.loads(text_of(tree, PYPROJECT))
    except (ValueError, RecursionError) as error:
        raise Refusal(f"{PYPROJECT} is not valid TOML: {error}.") from None
    match document:
        case {"tool": {"mutmut": dict(table)}}:
            return PYPROJECT, table
    return (
        (SETUP, _section(text_of(tree, SETUP))) if "[mutmut]" in tree.get(SETUP, "") else ("", {})
    )


def _section(text: str) -> dict[str, list[str]]:
    """As mutmut has it, each line of a value is one item."""
    parser = configparser.ConfigParser(interpolation=None)
    try:
        parser.read_string(text, SETUP)
    except configparser.Error as error:
        raise Refusal(f"{SETUP} cannot be read: {' '.join(str(error).split())}") from None
    pairs = parser.items("mutmut") if parser.has_section("mutmut") else []
    return {key: list(filter(None, value.split("\n"))) for key, value in pairs}


def text_of(tree: Tree, path: str) -> str:
    return decode(to_bytes(tree.get(path, "")), path)
