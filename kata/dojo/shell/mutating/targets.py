"""Finding the subject: a kata's steps, or a folder."""

from collections.abc import Collection
from pathlib import Path

from kata.dojo.core.errors import Refusal
from kata.dojo.core.text import decode
from kata.dojo.core.tree import Tree
from kata.dojo.mutation.excuses import FILE, Excuse, read_excuses
from kata.dojo.mutation.subject import (
    HOW_TO_SAY,
    PRACTICE,
    PYPROJECT,
    Subject,
    mutmut_table,
    subject_of,
)
from kata.dojo.shell.disk import read_folder
from kata.dojo.shell.library import Library
from kata.dojo.steps.targets import kata_name, select


def step_subjects(library: Library, target: str) -> list[Subject]:
    """One for each step of the target. The kata's excuses bind only its last step."""
    kata = library.kata(kata_name(target))
    library.hold_runnable(kata.about.name)
    return [
        subject_of(step.tag, step.tree, _excuses(library, kata.about.name, step is kata.steps[-1]))
        for step in select(kata.steps, target)
    ]


def tree_subject(library: Library, name: str, tree: Tree) -> Subject:
    """Where the tree's code is a kata's, that kata's excuses count as far as they fit."""
    subject = subject_of(name, tree)
    packages = [root.partition("/") for root in subject.settings.roots]
    known = [kata for top, _, kata in packages if top == "kata" and library.holder(kata).has(kata)]
    lent = [each for kata in known for each in _excuses(library.holder(kata), kata, binding=False)]
    return subject._replace(excuses=[*lent, *subject.excuses])


def folder_subject(library: Library, root: Path, left_out: Collection[Path] = ()) -> Subject:
    if not _is_root(root):
        raise Refusal(f"{root} has no {PYPROJECT} with a [tool.mutmut] table. {HOW_TO_SAY}")
    tree = {path: text for path, text in read_folder(root).items() if root / path not in left_out}
    return tree_subject(library, root.name, tree)._replace(may_be_empty=PRACTICE in tree)


def root_above(folder: Path) -> Path:
    """The nearest folder with a [tool.mutmut] table; failing that, this one."""
    return next(filter(_is_root, (folder, *folder.parents)), folder)


def _is_root(folder: Path) -> bool:
    file = folder / PYPROJECT
    return file.is_file() and mutmut_table(decode(file.read_bytes(), str(file))) is not None


def _excuses(library: Library, kata: str, binding: bool) -> list[Excuse]:
    return [each._replace(binding=binding) for each in read_excuses(*library.read(kata, FILE))]
