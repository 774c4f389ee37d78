"""Writing katas into a steps folder, and into the files that lie beside it.

A changed kata is built and verified in a scratch copy first. Then its folder is swapped whole.
"""

import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from kata.dojo.authoring.editing import require_plain_text
from kata.dojo.authoring.inherited import require_passing
from kata.dojo.core.errors import AnswerIsNo, UsageError
from kata.dojo.core.tree import Tree, changed, to_text, under
from kata.dojo.core.verdict import Run
from kata.dojo.practice.state import Role, State
from kata.dojo.shell.disk import write_tree, write_whole
from kata.dojo.shell.library import INSTALLED, Library
from kata.dojo.shell.practising.session import GitSession
from kata.dojo.shell.practising.starting import require_empty, start
from kata.dojo.shell.runner import Pool, PytestRunner
from kata.dojo.shell.verification import verify
from kata.dojo.steps.formats import (
    GIVEN_FILE,
    is_kata_name,
    render_about,
    render_given,
    render_step,
    with_given,
)
from kata.dojo.steps.journal import MARK, journal, syllabus
from kata.dojo.steps.model import About, Given, Kata, Move
from kata.dojo.steps.verification import Verified

JOURNAL = "JOURNAL.md"  # Beside the steps folder.
SYLLABUS = "README.md"  # Inside it.

Checks = Iterable[Verified]


class FileChanges(NamedTuple):
    """The files that are to change, before and after. Paths start at the steps folder's parent."""

    before: Tree
    after: Tree


class Prompts(NamedTuple):
    """How to show progress to the user, and how to ask before writing."""

    progress: Callable[[Checks, int, str], Checks]  # With a total and a label.
    agrees: Callable[[FileChanges], bool]


class FaultyMove(AnswerIsNo):
    """A move that does not verify."""

    def __init__(self, move: Move, fault: str) -> None:
        super().__init__(f"{move.label}: {fault}. No step file has changed.")
        self.move, self.fault = move, fault


def publish(
    session: GitSession, katas: Sequence[Kata], user: Prompts, solved: str | None = None
) -> list[str]:
    """Verify these katas, ask, and only then put them in place of the recorded ones.

    `solved` is a card of the first kata, which is then removed.
    """
    library, names = session.library, [kata.about.name for kata in katas]
    require_plain_text(file for kata in katas for move in kata.moves for file in move.tree.items())
    recorded = [library.holder(name).kata(name) for name in names]
    # A killed record may have left the code beside the steps as it was before that.
    ours = [*(under(k.tree, *k.about.folders) for k in recorded), *session.notes.get("ours", [])]
    with _staged(library, katas, solved) as stage:
        change = _changes(library, stage, names, ours)
        if not changed(*change):
            return ["Nothing to record: the steps already say this."]
        _require_verified(_with_dependents(stage, names), user)
        if not user.agrees(change):
            raise AnswerIsNo("nothing was written.")
        if change != _changes(library, stage, names, ours):
            raise AnswerIsNo(
                f"{library.folder} has changed meanwhile, so nothing was written. Try again."
            )
        session.repository.remember(ours=ours)
        _write(library, stage, names, change)
        session.repository.remember(ours=[])
    files = (
        f"- {path}" if path in change.after else f"- {path} (removed)" for path in changed(*change)
    )
    return [f"Changed in `{library.folder.parent}`:\n\n" + "\n".join(files)]


def _with_dependents(library: Library, names: Sequence[str]) -> list[Kata]:
    """These katas, and every kata that builds on one, each after its bases."""
    lines = ([*(b.about.name for b in library.bases(a)), a.name] for a in library.abouts())
    return [library.kata(line[-1]) for line in sorted(lines, key=len) if set(line) & set(names)]


def _require_verified(katas: Sequence[Kata], user: Prompts) -> None:
    with Pool() as pool:
        for kata in katas:
            doing = f"Verifying {kata.about.name}"
            for move, _, fault in user.progress(verify(kata.moves, pool), len(kata.moves), doing):
                if fault:
                    raise FaultyMove(move, fault)


def require_writable(library: Library) -> None:
    if library.folder.resolve().is_relative_to(INSTALLED.resolve()):
        raise UsageError(
            "the steps that came with the installed package are never written to. "
            "Name a steps folder of your own: kata --steps DIR ..., or set KATA_STEPS."
        )


@contextmanager
def _staged(library: Library, katas: Sequence[Kata], solved: str | None) -> Iterator[Library]:
    """A scratch copy of the library with these katas in it. Untouched steps keep their bytes."""
    names = [kata.about.name for kata in katas]
    with tempfile.TemporaryDirectory(prefix="kata-record-") as scratch:
        stage = Library(Path(scratch, library.folder.name))
        for name in {*names, *(library.names() if library.folder.is_dir() else [])}:
            shutil.copytree(library.holder(name).home(name), stage.folder / name, symlinks=True)
        for name, kata in zip(names, katas, strict=True):
            recorded = library.holder(name).kata(name).steps
            files = {f"{s.tag}.md": render_step(s) for s in kata.steps if s not in recorded}
            same = {render_step(step) for step in recorded if f"{step.tag}.md" in files}
            write_tree(stage.folder, {p: text for p, text in files.items() if text not in same})
        if solved:
            (stage.home(names[0]) / "next" / f"{solved}.md").unlink(missing_ok=True)
        yield stage


def _changes(
    library: Library, stage: Library, names: Sequence[str], ours: Sequence[Tree]
) -> FileChanges:
    """What publishing would change. `ours` are the trees that the tool itself may have written."""
    parts = [journal_beside(library, stage)]
    for name in names:
        prefix = f"{library.folder.name}/{name}/"
        parts.append(FileChanges(*(_files(each.home(name), prefix) for each in (library, stage))))
        parts.append(_code_beside(library, stage.kata(name), ours))
    before = {path: text for part in parts for path, text in part.before.items()}
    after = {path: text for part in parts for path, text in part.after.items()}
    paths = changed(before, after)
    return FileChanges(*({p: tree[p] for p in paths if p in tree} for tree in (before, after)))


def _files(folder: Path, prefix: str) -> Tree:
    files = (file for file in folder.rglob("*") if file.is_file())
    return {prefix + f.relative_to(folder).as_posix(): to_text(f.read_bytes()) for f in files}


def _code_beside(library: Library, kata: Kata, ours: Sequence[Tree]) -> FileChanges:
    """The finished kata's code and tests, where a repository keeps them beside the steps."""
    root = library.folder.parent
    is_a_dojo = all((root / each).exists() for each in ("kata", "tests", JOURNAL))
    folders = [each for each in kata.about.folders if is_a_dojo or (root / each).is_dir()]
    after = under(kata.tree, *folders)
    paths = {path for tree in (after, *ours) for path in under(tree, *folders)}
    before = {p: to_text((root / p).read_bytes()) for p in sorted(paths) if (root / p).exists()}
    for path, text in before.items():
        if text.replace("\r\n", "\n") not in (tree.get(path) for tree in (after, *ours)):
            raise UsageError(
                f"{root / path} is not as the steps left it, and record would overwrite it. "
                "Move your change into the practice folder, and put the file back as it was."
            )
    return FileChanges(before, after)


def journal_beside(library: Library, katas: Library) -> FileChanges:
    """The journal and the syllabus, but only where the tool wrote them or they are empty."""
    steps = library.folder.name
    pages: dict[str, Callable[[Sequence[Kata]], str]] = {
        JOURNAL: partial(journal, steps_folder=steps),
        f"{steps}/{SYLLABUS}": syllabus,
    }
    files = {path: library.folder.parent / path for path in pages}
    found = {path: to_text(file.read_bytes()) for path, file in files.items() if file.is_file()}
    ours = {path: old for path, old in found.items() if old.startswith(MARK) or not old.strip()}
    return FileChanges(ours, {path: pages[path](katas.katas()) for path in ours})


def _write(library: Library, stage: Library, names: Sequence[str], change: FileChanges) -> None:
    """A kata's steps change in one rename. If the rest is interrupted, a second try finishes it."""
    paths, steps = changed(*change), f"{library.folder.name}/"
    for name in names:
        if any(path.startswith(f"{steps}{name}/") for path in paths):
            _swap(stage.home(name), library.folder / name)
    swapped = tuple(f"{steps}{name}/" for name in names)
    for path in (path for path in paths if not path.startswith(swapped)):
        if path in change.after:
            write_whole(library.folder.parent / path, change.after[path])
        else:
            (library.folder.parent / path).unlink()


def _swap(source: Path, home: Path) -> None:
    new, old = (home.with_name(f".{age}-{home.name}") for age in ("new", "old"))
    shutil.rmtree(new, ignore_errors=True)
    try:
        shutil.copytree(source, new, symlinks=True)
        if home.exists():
            shutil.rmtree(old, ignore_errors=True)
            home.rename(old)
        new.rename(home)
    finally:
        shutil.rmtree(new, ignore_errors=True)
    shutil.rmtree(old, ignore_errors=True)


# `kata new`


def require_new(library: Library, name: str) -> None:
    require_writable(library)
    if not is_kata_name(name):
        raise UsageError(f"{name!r} cannot name a Python package. Use lower case, as in fizz_buzz.")
    if library.has(name) and library.outline(name):
        raise UsageError(f"{name} has steps already. Go on from its last with `kata start --at`.")


def begin(
    root: Path,
    library: Library,
    about: About,
    given: Given | None,
    seated: State,
    remote: str | None,
) -> Run:
    """Make a kata with no steps, and a practice folder for it.

    Nothing is written unless the folder is free and any given tests pass.
    """
    without = about._replace(given=False) if given else about
    tree = {**library.start(without), **(given.files if given else {})}
    require_empty(root)
    with PytestRunner() as runner:
        if given:
            require_passing(runner.run(tree))
        _write_settings(library, about, given)
        state = seated._replace(kata=about.name, role=Role.AUTHOR)
        return start(root, library, tree, state, runner, remote)


def _write_settings(library: Library, about: About, given: Given | None) -> None:
    """A kata that is begun again keeps its settings, and the words about its given code."""
    home, is_begun = library.home(about.name), library.has(about.name)
    settings = library.read(about.name, "kata.toml")[1] if is_begun else render_about(about)
    if given:
        earlier = (home / GIVEN_FILE).exists() and library.given(about._replace(given=True))
        write_whole(home / GIVEN_FILE, render_given((earlier or given)._replace(files=given.files)))
    if given or not is_begun:
        write_whole(home / "kata.toml", with_given(settings) if given else settings)
