"""Writing a changed kata into its steps folder, and into the files that lie beside that."""

import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from kata.dojo.core.errors import Refusal
from kata.dojo.core.tree import Tree, changed, to_text, under
from kata.dojo.shell.disk import write_tree, write_whole
from kata.dojo.shell.library import INSTALLED, Library
from kata.dojo.steps.journal import MARK, journal
from kata.dojo.steps.model import Kata
from kata.dojo.steps.stepfile import render
from kata.dojo.steps.syllabus import syllabus

JOURNAL = "JOURNAL.md"  # Beside the steps folder.
SYLLABUS = "README.md"  # Inside it.


class Edition(NamedTuple):
    """The files that are to change, before and after, by their paths from beside the steps."""

    before: Tree
    after: Tree


def hold_writable(library: Library) -> None:
    if library.folder.resolve().is_relative_to(INSTALLED.resolve()):
        raise Refusal(
            "the steps that came with the installed package are never written to. "
            "Name a steps folder of your own: kata --steps DIR ..., or set KATA_STEPS."
        )


@contextmanager
def staged(library: Library, katas: Sequence[Kata], solved: str | None) -> Iterator[Library]:
    """A scratch copy of the library with these katas in it. Untouched steps keep their bytes."""
    names = [kata.about.name for kata in katas]
    with tempfile.TemporaryDirectory(prefix="kata-record-") as scratch:
        stage = Library(Path(scratch, library.folder.name))
        for name in {*names, *(library.names() if library.folder.is_dir() else [])}:
            shutil.copytree(library.holder(name).home(name), stage.folder / name, symlinks=True)
        for name, kata in zip(names, katas, strict=True):
            recorded = library.holder(name).kata(name).steps
            files = {f"{s.tag}.md": render(s) for s in kata.steps if s not in recorded}
            same = {render(step) for step in recorded if f"{step.tag}.md" in files}
            write_tree(stage.folder, {p: text for p, text in files.items() if text not in same})
        if solved:
            (stage.home(names[0]) / "next" / f"{solved}.md").unlink(missing_ok=True)
        yield stage


def edition(
    library: Library, stage: Library, names: Sequence[str], ours: Sequence[Tree]
) -> Edition:
    """What publishing would change. `ours` are the trees that the tool itself may have written."""
    parts = [journal_beside(library, stage)]
    for name in names:
        prefix = f"{library.folder.name}/{name}/"
        parts.append(Edition(*(_files(each.home(name), prefix) for each in (library, stage))))
        parts.append(_code_beside(library, stage.kata(name), ours))
    before, after = (
        {p: t for part in side for p, t in part.items()} for side in zip(*parts, strict=True)
    )
    paths = changed(before, after)
    return Edition(*({p: tree[p] for p in paths if p in tree} for tree in (before, after)))


def _files(folder: Path, prefix: str) -> Tree:
    files = (file for file in folder.rglob("*") if file.is_file())
    return {prefix + f.relative_to(folder).as_posix(): to_text(f.read_bytes()) for f in files}


def _code_beside(library: Library, kata: Kata, ours: Sequence[Tree]) -> Edition:
    root = library.folder.parent
    is_a_dojo = all((root / each).exists() for each in ("kata", "tests", JOURNAL))
    folders = [each for each in kata.about.folders if is_a_dojo or (root / each).is_dir()]
    after = under(kata.tree, *folders)
    paths = {path for tree in (after, *ours) for path in under(tree, *folders)}
    before = {p: to_text((root / p).read_bytes()) for p in sorted(paths) if (root / p).exists()}
    for path, text in before.items():
        if text.replace("\r\n", "\n") not in (tree.get(path) for tree in (after, *ours)):
            raise Refusal(
                f"{root / path} is not as the steps left it, and record would overwrite it. "
                "Move your change into the practice folder, and put the file back as it was."
            )
    return Edition(before, after)


def journal_beside(library: Library, katas: Library) -> Edition:
    """The journal and the syllabus, but only where the tool wrote them or they are empty."""
    steps = library.folder.name
    pages: dict[str, Callable[[Sequence[Kata]], str]] = {
        JOURNAL: partial(journal, steps_folder=steps),
        f"{steps}/{SYLLABUS}": syllabus,
    }
    files = {path: library.folder.parent / path for path in pages}
    found = {path: to_text(file.read_bytes()) for path, file in files.items() if file.is_file()}
    ours = {path: old for path, old in found.items() if old.startswith(MARK) or not old.strip()}
    return Edition(ours, {path: pages[path](katas.katas()) for path in ours})


def publish(library: Library, stage: Library, names: Sequence[str], change: Edition) -> None:
    """A kata's steps change all at once. A second try mends what a kill left of the rest."""
    paths, steps = changed(*change), f"{library.folder.name}/"
    for name in names:
        if any(path.startswith(f"{steps}{name}/") for path in paths):
            _swap(stage.home(name), library.folder / name)
    for path in (
        path for path in paths if not path.startswith(tuple(f"{steps}{n}/" for n in names))
    ):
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
