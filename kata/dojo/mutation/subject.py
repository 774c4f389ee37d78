"""What is to be mutated: a tree, how to test it, and which of its code is in question."""

from collections.abc import Collection, Mapping, Sequence, Set
from typing import NamedTuple

from kata.dojo.core.errors import Refusal
from kata.dojo.core.options import Options
from kata.dojo.core.project import KATA, Project
from kata.dojo.core.tree import UNDECODABLE, Link, Opaque, Tree, as_source, as_written
from kata.dojo.mutation import excuses
from kata.dojo.mutation.excuses import Excuse, read_excuses
from kata.dojo.mutation.mutant import Mutant
from kata.dojo.mutation.settings import Settings, guessed_roots, lies_in, read_settings, text_of

PRACTICE = "practice.toml"
NOT_FOR_TESTS = (excuses.FILE, PRACTICE)  # So a change in these keeps what is known.
LARGE = 2000  # Characters of code.


class Focus(NamedTuple):
    """A small question. With no arguments, it is all of the code."""

    paths: Sequence[str] = ()  # Files, which count whatever the settings say, and folders.
    functions: Sequence[str] = ()
    lines: Mapping[str, Set[int]] | None = None

    def has_file(self, path: str) -> bool:
        return lies_in(path, self.paths or ["."]) and (
            self.lines is None or bool(self.lines.get(path))
        )

    def has(self, mutant: Mutant, tree: Tree) -> bool:
        is_named = not self.functions or any(map(mutant.is_in, self.functions))
        return is_named and (
            self.lines is None or not self.lines[mutant.path].isdisjoint(mutant.hunk(tree).lines)
        )


EVERYTHING = Focus()


class Subject(NamedTuple):
    name: str
    tree: Tree  # Its sources are in UTF-8, with plain line ends and no byte-order mark.
    project: Project
    settings: Settings
    sources: Tree  # The files to mutate.
    written: Tree  # The same files as their author sees them, for a report.
    excuses: Sequence[Excuse]
    focus: Focus = EVERYTHING
    may_be_empty: bool = True  # A kata starts so. In any other folder, something is wrong.
    hidden: Sequence[str] = ()  # Tests that a practice has yet to reveal.
    why_python: str = ""  # How the project's Python was chosen.

    @property
    def options(self) -> Options:
        return Options(self.project, fail_fast=True, hidden=self.hidden)

    @property
    def is_large(self) -> bool:
        """Then it pays to keep the process that has collected the tests for the first run."""
        return not self.hidden and sum(map(len, self.sources.values())) > LARGE


def subject_of(
    name: str,
    tree: Tree,
    project: Project = KATA,
    focus: Focus = EVERYTHING,
    ignored: Collection[str] = (),
) -> Subject:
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
    return Subject(
        name, tested | sources, project, settings, sources, written, _excuses(tree), focus
    )


def _written(path: str, tree: Tree) -> str:
    try:
        return as_written(tree[path])
    except UNDECODABLE as error:
        text_of(tree, path)  # Its message names the line of a byte that is not UTF-8.
        raise Refusal(f"Python cannot decode {path}: {error}. Save the file as UTF-8.") from None


def _is_code(path: str, text: str, project: Project) -> bool:
    return path.endswith(".py") and not (project.is_test(path) or isinstance(text, Link | Opaque))


def _excuses(tree: Tree) -> list[Excuse]:
    return read_excuses(excuses.FILE, text_of(tree, excuses.FILE)) if excuses.FILE in tree else []
