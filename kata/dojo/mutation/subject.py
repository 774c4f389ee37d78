"""What is to be mutated: a tree, and what its [tool.mutmut] table says about it."""

import posixpath
import re
import tomllib
from collections.abc import Sequence
from fnmatch import fnmatch
from typing import Any, NamedTuple

from kata.dojo.core.errors import Refusal
from kata.dojo.core.project import KATA, Project
from kata.dojo.core.text import decode
from kata.dojo.core.tree import Tree, to_bytes
from kata.dojo.mutation import excuses
from kata.dojo.mutation.excuses import Excuse, read_excuses
from kata.dojo.mutation.mutant import Mutant

PYPROJECT = "pyproject.toml"
PRACTICE = "practice.toml"
NOT_FOR_TESTS = (excuses.FILE, PRACTICE)  # So a change in these keeps the cached results.
HOW_TO_SAY = 'Say where the code is in pyproject.toml: [tool.mutmut] source_paths = ["src"]'


class Settings(NamedTuple):
    """The keys of [tool.mutmut] that we obey. The last two are older names."""

    source_paths: Sequence[str] = ()
    only_mutate: Sequence[str] = ()
    do_not_mutate: Sequence[str] = ()
    do_not_mutate_patterns: Sequence[str] = ()
    disable_mutation_types: Sequence[str] = ()
    pytest_add_cli_args: Sequence[str] = ()
    pytest_add_cli_args_test_selection: Sequence[str] = ()
    paths_to_mutate: Sequence[str] = ()
    tests_dir: Sequence[str] = ()

    @property
    def roots(self) -> list[str]:
        named = self.source_paths or self.paths_to_mutate or ("src", "lib")
        return [posixpath.normpath(path.replace("\\", "/")) for path in named]

    @property
    def arguments(self) -> tuple[str, ...]:
        """For pytest."""
        selection = *self.pytest_add_cli_args_test_selection, *self.tests_dir
        return *self.pytest_add_cli_args, *selection

    def covers(self, path: str) -> bool:
        return (
            path.endswith(".py")
            and not KATA.is_test(path)
            and any(root == "." or f"{path}/".startswith(f"{root}/") for root in self.roots)
            and any(fnmatch(path, pattern) for pattern in self.only_mutate or ["*"])
            and not any(fnmatch(path, pattern) for pattern in self.do_not_mutate)
        )

    def allows(self, mutant: Mutant, tree: Tree) -> bool:
        kinds = tuple(f"{kind}." for kind in self.disable_mutation_types)
        return not f"{mutant.operator}.".startswith(kinds) and not any(
            re.search(pattern, mutant.context(tree)[0].partition("\n")[0])
            for pattern in self.do_not_mutate_patterns
        )


class Subject(NamedTuple):
    name: str
    tree: Tree  # Its sources have plain line ends, and no byte-order mark.
    sources: Tree  # The files to mutate.
    settings: Settings
    excuses: Sequence[Excuse]
    may_be_empty: bool = True  # A kata starts so. In any other folder, the settings are wrong.

    @property
    def project(self) -> Project:
        return Project(arguments=self.settings.arguments)


def subject_of(name: str, tree: Tree, given: Sequence[Excuse] = ()) -> Subject:
    """The excuses are those given, and those in the tree's own kata.toml."""
    settings = read_settings(_text(tree, PYPROJECT))
    sources = {path: _text(tree, path) for path in sorted(tree) if settings.covers(path)}
    own = read_excuses(excuses.FILE, _text(tree, excuses.FILE)) if excuses.FILE in tree else []
    tested = {
        path: text
        for path, text in tree.items()
        if path not in NOT_FOR_TESTS and not path.startswith("mutants/")  # Stock mutmut's copy.
    }
    return Subject(name, tested | sources, sources, settings, [*given, *own])


def read_settings(pyproject: str) -> Settings:
    table = mutmut_table(pyproject)
    if table is None:
        raise Refusal(f"there is no [tool.mutmut] table here. {HOW_TO_SAY}")
    said = {key: table[key] for key in Settings._fields if key in table}
    for key, value in said.items():
        if not (isinstance(value, list) and all(isinstance(each, str) for each in value)):
            raise Refusal(f'{PYPROJECT}: {key} must be a list of strings, as in {key} = ["..."].')
    for pattern in said.get("do_not_mutate_patterns", ()):
        try:
            re.compile(pattern)
        except re.error as error:
            raise Refusal(f"{PYPROJECT}: {pattern!r} is no regular expression: {error}.") from None
    return Settings(**said)


def mutmut_table(pyproject: str) -> dict[str, Any] | None:
    try:
        document = tomllib.loads(pyproject)
    except (ValueError, RecursionError) as error:
        raise Refusal(f"{PYPROJECT} is not valid TOML: {error}.") from None
    match document:
        case {"tool": {"mutmut": dict(table)}}:
            return table
    return None


def _text(tree: Tree, path: str) -> str:
    return decode(to_bytes(tree.get(path, "")), path)
