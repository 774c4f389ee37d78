"""What is to be mutated: a tree, its settings, and which parts of its code."""

import configparser
import posixpath
import re
import tomllib
from collections.abc import Collection, Iterable, Mapping, Sequence, Set
from fnmatch import fnmatch
from functools import lru_cache
from typing import Any, NamedTuple

from kata.dojo.core.errors import UsageError
from kata.dojo.core.project import KATA, Project
from kata.dojo.core.runner import Options
from kata.dojo.core.text import decode
from kata.dojo.core.tree import UNDECODABLE, Link, Opaque, Tree, as_source, as_written, to_bytes
from kata.dojo.mutation import excuses
from kata.dojo.mutation.excuses import Excuse, read_excuses
from kata.dojo.mutation.mutant import Mutant, Noise

PYPROJECT, SETUP = FILES = "pyproject.toml", "setup.cfg"
# What lies beside a project's code, and is Python too.
CHORES = re.compile(
    r"\..*|docs?|examples?|bench(marks?)?|scripts|tools|build|dist|mutants|testing"
    r"|(setup|noxfile|tasks|fabfile|manage|versioneer)\.py"
)
MIGRATION = re.compile(r"(?m)^(class Migration\b|def upgrade\(|def run_migrations_)")
SETTINGS_MODULE = re.compile(r"(.*/)?((\w*_)?settings(_\w*|/\w*)?|[aw]sgi)\.py")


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
            raise UsageError(f'{file}: {key} must be a list of strings, as in {key} = ["..."].')
    for pattern in said.get("do_not_mutate_patterns", ()):
        try:
            re.compile(pattern)
        except re.error as error:
            raise UsageError(f"{file}: {pattern!r} is no regular expression: {error}.") from None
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
        raise UsageError(f"{PYPROJECT} is not valid TOML: {error}.") from None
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
        raise UsageError(f"{SETUP} cannot be read: {' '.join(str(error).split())}") from None
    pairs = parser.items("mutmut") if parser.has_section("mutmut") else []
    return {key: list(filter(None, value.split("\n"))) for key, value in pairs}


def text_of(tree: Tree, path: str) -> str:
    return decode(to_bytes(tree.get(path, "")), path)


PRACTICE = "practice.toml"
NOT_FOR_TESTS = (excuses.FILE, PRACTICE)  # So a change in these keeps what is known.
LARGE = 2000  # Characters of code.


class Focus(NamedTuple):
    """A small question. With no arguments, it is all of the code."""

    paths: Sequence[str] = ()  # Files, which count whatever the settings say, and folders.
    functions: Sequence[str] = ()
    lines: Mapping[str, Set[int]] | None = None
    with_noise: bool = False
    shard: tuple[int, int] = 1, 1  # Which part, from 1, and of how many.

    def has_file(self, path: str) -> bool:
        return lies_in(path, self.paths or ["."]) and (
            self.lines is None or bool(self.lines.get(path))
        )

    def has(self, mutant: Mutant, tree: Tree) -> bool:
        is_named = not self.functions or any(map(mutant.is_in, self.functions))
        return is_named and (
            self.lines is None or not self.lines[mutant.path].isdisjoint(mutant.hunk(tree).lines)
        )

    def noise_in(self, mutant: Mutant, tree: Tree) -> str:
        """Why it is left alone, if it is. A file that is named counts as code."""
        if self.with_noise:
            return ""
        is_named = mutant.path in self.paths
        return (
            mutant.noise
            if is_named
            else _noisy_file(mutant.path, tree[mutant.path]) or mutant.noise
        )

    def share_of(self, mutants: Sequence[Mutant]) -> list[Mutant]:
        """The shards go by id, so that after an edit most mutants stay where their results are."""
        (part, parts), ids = self.shard, sorted(mutant.id for mutant in mutants)
        own = set(ids[len(ids) * (part - 1) // parts : len(ids) * part // parts])
        return [mutant for mutant in mutants if mutant.id in own]


@lru_cache(maxsize=64)
def _noisy_file(path: str, source: str) -> str:
    """A module that is called settings may also be code that reads them.

    >>> [_noisy_file("a/settings.py", text) for text in ("DEBUG = 1", "def read(): ...")]
    [<Noise.SETTINGS: 'settings'>, '']
    """
    if re.search("(^|/)(migrations|alembic|versions)/", path) and MIGRATION.search(source):
        return Noise.MIGRATIONS
    constants = re.findall(r"(?m)^ *([A-Z][A-Z0-9_]*|application) *[:+=\[]", source)
    functions = re.findall(r"(?m)^ *(async )?def ", source)
    is_settings = SETTINGS_MODULE.fullmatch(path) and len(constants) >= len(functions)
    return Noise.SETTINGS if is_settings else ""


WHOLE_PROJECT = Focus()  # Without its noise.


class Target(NamedTuple):
    name: str
    tree: Tree  # Its sources are in UTF-8, with plain line ends and no byte-order mark.
    project: Project
    settings: Settings
    sources: Tree  # The files to mutate.
    written: Tree  # The same files as their author sees them, for a report.
    excuses: Sequence[Excuse]
    focus: Focus = WHOLE_PROJECT
    may_be_empty: bool = True  # A kata starts so. In any other folder, something is wrong.
    hidden: Sequence[str] = ()  # Tests that a practice has yet to reveal.
    why_python: str = ""  # How the project's Python was chosen.

    @property
    def options(self) -> Options:
        return Options(self.project, fail_fast=True, hidden=self.hidden)

    def with_arguments(self, more: Sequence[str]) -> "Target":
        """For pytest."""
        arguments = *self.project.arguments, *more
        return self._replace(project=self.project._replace(arguments=arguments))

    @property
    def is_large(self) -> bool:
        """Then it pays to keep the process that has collected the tests for the first run."""
        return not self.hidden and sum(map(len, self.sources.values())) > LARGE


def target_of(
    name: str,
    tree: Tree,
    project: Project = KATA,
    focus: Focus = WHOLE_PROJECT,
    ignored: Collection[str] = (),
) -> Target:
    """Files that git ignores are there for the tests, and are mutated only if they are named."""
    code = [path for path in sorted(tree) if _is_code(path, tree[path], project)]
    own = [path for path in code if path not in ignored]
    settings = read_settings(tree)
    settings = settings._replace(source_paths=settings.roots or guessed_roots(own, project))
    chosen = {*filter(settings.covers, own), *focus.paths}
    written = {p: _written(p, tree) for p in code if p in chosen and focus.has_file(p)}
    sources = {path: as_source(tree[path]) for path in written}
    tested = {
        path: text
        for path, text in tree.items()
        if path not in NOT_FOR_TESTS and not lies_in(path, ["mutants"])  # Stock mutmut's copy.
    }
    project = project._replace(arguments=(*project.arguments, *settings.arguments))
    return Target(
        name, tested | sources, project, settings, sources, written, _excuses(tree), focus
    )


def _written(path: str, tree: Tree) -> str:
    try:
        return as_written(tree[path])
    except UNDECODABLE as error:
        text_of(tree, path)  # Its message names the line of a byte that is not UTF-8.
        raise UsageError(f"Python cannot decode {path}: {error}. Save the file as UTF-8.") from None


def _is_code(path: str, text: str, project: Project) -> bool:
    return path.endswith(".py") and not (project.is_test(path) or isinstance(text, Link | Opaque))


def _excuses(tree: Tree) -> list[Excuse]:
    return read_excuses(excuses.FILE, text_of(tree, excuses.FILE)) if excuses.FILE in tree else []
