"""Finding what to mutate: a kata's steps, a practice's work, or a folder."""

import os
import re
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath

from kata.dojo.core.errors import UsageError
from kata.dojo.core.project import KATA, SETTINGS, SOURCE_FOLDERS, Project, project_of
from kata.dojo.core.runner import Runs
from kata.dojo.core.tree import Tree, as_sources, to_text
from kata.dojo.core.written_tests import kept_out
from kata.dojo.mutation.changes import changed_lines, lines_reached_by, weakened_tests
from kata.dojo.mutation.excuses import FILE, read_excuses
from kata.dojo.mutation.target import (
    FILES,
    PRACTICE,
    WHOLE_PROJECT,
    Focus,
    Target,
    lies_in,
    mutmut_table,
    read_settings,
    target_of,
)
from kata.dojo.practice.state import Role, State, read_state
from kata.dojo.shell.copies import mirror
from kata.dojo.shell.disk import files_in, repository_above
from kata.dojo.shell.git import Git
from kata.dojo.shell.library import Library
from kata.dojo.shell.pythons import installed, off_the_path
from kata.dojo.steps.model import kata_name, select

MARKS = (*SETTINGS, "setup.py", PRACTICE, ".git")  # Each shows that a folder is a project.


def step_targets(library: Library, steps: str, focus: Focus = WHOLE_PROJECT) -> list[Target]:
    """One for each of these steps. The kata's excuses bind only its last step."""
    kata = library.kata(kata_name(steps))
    library.require_runnable(name := kata.about.name)
    return [
        _excusing(
            target_of(step.tag, step.tree, KATA, focus), library, name, step is kata.steps[-1]
        )
        for step in select(kata.steps, steps)
    ]


def tree_target(
    library: Library, name: str, tree: Tree, project: Project = KATA, focus: Focus = WHOLE_PROJECT
) -> Target:
    """Only Python source comes from the tree. For other files, git may hold just an LFS pointer."""
    whole = mirror(Path(project.folder), tree) if project.folder else {}
    sources = {path: text for path, text in tree.items() if path.endswith(".py")}
    files = {**tree, **whole, **sources}
    target = target_of(name, files, project, focus, whole.keys() - tree.keys())
    return _with_katas_excuses(_on_the_path(target), library)


def folder_target(
    library: Library, root: Path, python: str, focus: Focus, left_out: Collection[Path] = ()
) -> Target:
    files = files_in(root)
    if not (_is_marked(root) or any(map(_is_named_as_tests, files))):
        raise UsageError(
            f"{root} has no tests and no pyproject.toml. Go to a project, or name one."
        )
    whole = mirror(root, [*files, *focus.paths])
    tree = {path: text for path, text in whole.items() if root / path not in left_out}
    project = project_of({path: tree.get(path, "") for path in files}, str(root), python)
    target = target_of(root.name, tree, project, focus, tree.keys() - set(files))
    for path in focus.paths:
        if path in tree and path not in target.sources and focus.lines is None:
            raise UsageError(f"{path} is a file of tests, or no Python. Name one of the code's.")
    hidden = kept_out(_practice(tree).hidden, tree, project)
    target = target._replace(may_be_empty=PRACTICE in tree, hidden=hidden)
    return _with_katas_excuses(_on_the_path(target), library)


def target_since(
    root: Path, revisions: str, focus: Focus, target_for: Callable[[Focus], Target], run: Runs
) -> Target:
    """The lines that this branch has changed, and those that its weakened tests used to reach."""
    before, now = _before_and_now(root, revisions)
    lines = changed_lines(before, now)
    target = target_for(focus._replace(lines=lines))
    if not (tests := weakened_tests(before, now, target.project)):
        return target
    every_file = target_for(focus._replace(lines={path: {1} for path in now}))
    reached = lines_reached_by(tests, before, every_file, run)
    both = {path: {*lines.get(path, ()), *reached.get(path, ())} for path in {*lines, *reached}}
    return target_for(focus._replace(lines=both))


def _before_and_now(root: Path, revisions: str) -> tuple[Tree, Tree]:
    """The project's Python files where this branch began, and as they are now, committed or not."""
    git = Git(root)
    if not repository_above(root):
        raise UsageError(f"--since needs git's history, and {root} is in no repository.")
    first, *more = re.split(r"\.\.\.?", revisions, maxsplit=1)
    if (last := "".join(more)) and _commit(git, last) != git.commit_of("HEAD"):
        raise UsageError(f"the files on disk are mutated, so check out {last} first.")
    if not (base := git.ask("merge-base", _commit(git, first or "HEAD"), "HEAD")):
        raise UsageError(f"{first} and HEAD have no commit in common.{_how_to_fetch(git)}")
    before = git.tree(base, folder=git("rev-parse", "--show-prefix"))
    now = _read(root, [path for path in files_in(root) if path.endswith(".py")])
    return as_sources({p: text for p, text in before.items() if p.endswith(".py")}), as_sources(now)


def _commit(git: Git, revision: str) -> str:
    if not revision.startswith("-") and (commit := git.commit_of(revision)):
        return commit
    fetched = f"origin/{revision}"
    example = fetched if git.commit_of(fetched) else "HEAD or main"
    advice = _how_to_fetch(git) or f" Give --since one such as {example}."
    raise UsageError(f"git knows no commit {revision!r}.{advice}")


def _how_to_fetch(git: Git) -> str:
    if git("rev-parse", "--is-shallow-repository") != "true":
        return ""
    return (
        " This clone is shallow. Fetch the rest with `git fetch --unshallow origin "
        "'+refs/heads/*:refs/remotes/origin/*'`, or give actions/checkout `fetch-depth: 0`. "
        "Then name a branch such as origin/main."
    )


def as_saved(target: Target, path: str) -> tuple[str, str]:
    """A source with its own line ends, and the way to its project from the repository's top."""
    if not (folder := target.project.folder):
        return target.tree[path], ""
    return _read(Path(folder), [path])[path], way_from_the_top(target)


def way_from_the_top(target: Target) -> str:
    """Nothing, or a path that ends in a slash."""
    folder = Path(target.project.folder)
    return "".join(
        f"{name}/" for name in folder.relative_to(repository_above(folder) or folder).parts
    )


def _practice(tree: Tree) -> State:
    """A folder that is no practice, or a spoilt one, is simply somebody's own."""
    with suppress(KeyError, UsageError):
        return read_state(tree[PRACTICE])
    return State(role=Role.OWN)


def root_of(places: Sequence[Path], here: Path) -> Path:
    """The project that these files and folders are in. With none, the one that `here` is in."""
    start = Path(os.path.commonpath(places or [here]))
    top = repository_above(start) or Path(start.anchor)
    above = [each for each in (start, *start.parents) if each.is_dir() and each.is_relative_to(top)]
    near = here, next((each for each in above if not _is_a_part(each)), start)
    projects = [each for each in above if _is_marked(each) or _stands_alone(each, *near)]
    if places and start in projects:
        return start
    if not projects:
        return here if here in above and start.is_file() else above[0]
    owners = (each for each in projects if _has_settings(each) and _includes(each, projects[0]))
    return next(owners, projects[0])


def _is_marked(folder: Path) -> bool:
    return any((folder / mark).exists() for mark in MARKS)


def _is_a_part(folder: Path) -> bool:
    """A package, or a folder that holds only a project's code or only its tests."""
    return folder.name in ("src", "test", "tests") or _is_a_package(folder)


def _is_a_package(folder: Path) -> bool:
    return os.path.isfile(folder / "__init__.py")


def _stands_alone(folder: Path, *near: Path) -> bool:
    """It lies at hand, has both code and tests, and is no package."""
    if _is_a_package(folder) or folder.name == "tests" or not any(map(folder.is_relative_to, near)):
        return False
    names = set(os.listdir(folder)) - {"test", "tests"}
    has_code = any(n == "src" or KATA.is_code(n) or _is_a_package(folder / n) for n in names)
    return has_code and _has_tests(folder)


def _has_tests(folder: Path) -> bool:
    return any(name in ("test", "tests") or _is_named_as_tests(name) for name in os.listdir(folder))


def _is_named_as_tests(path: str) -> bool:
    """For pytest, or for unittest."""
    return KATA.collects(path) or PurePosixPath(path).match("test*.py")


def _includes(outer: Path, inner: Path) -> bool:
    """A project includes the folders that its settings name, and those with no tests or no code."""
    path = inner.relative_to(outer).as_posix()
    roots = read_settings(_read(outer, FILES)).roots or SOURCE_FOLDERS
    is_named = lies_in(path, roots) or any(lies_in(root, [path]) for root in roots)
    return is_named or KATA.is_test(f"{path}/") or not _has_tests(inner)


def _has_settings(folder: Path) -> bool:
    return bool(mutmut_table(_read(folder, FILES))[0])


def _read(folder: Path, paths: Collection[str]) -> dict[str, str]:
    return {
        path: to_text((folder / path).read_bytes()) for path in paths if (folder / path).is_file()
    }


def _on_the_path(target: Target) -> Target:
    """Code that is installed from an unusual folder must be found in the copy first."""
    project, tree = target.project, target.tree
    unusual = off_the_path(project, target.sources, tree) if project.folder else []
    paths = *project.paths, *installed(project, unusual, tree)
    return target._replace(project=project._replace(paths=paths))


def _with_katas_excuses(target: Target, library: Library) -> Target:
    """Where the code is a kata's, that kata's excuses count as far as they fit."""
    for top, _, kata in (root.partition("/") for root in target.settings.roots):
        if top == "kata" and library.holder(kata).has(kata):
            target = _excusing(target, library.holder(kata), kata, binding=False)
    return target


def _excusing(target: Target, library: Library, kata: str, binding: bool) -> Target:
    lent = read_excuses(*library.read(kata, FILE))
    return target._replace(excuses=[*(e._replace(binding=binding) for e in lent), *target.excuses])
