"""Making a practice folder."""

import json
import sys
from pathlib import Path

from kata.dojo.core.tree import Tree
from kata.dojo.core.verdict import Run
from kata.dojo.practice import ledger
from kata.dojo.practice.ledger import Entry
from kata.dojo.practice.people.persons import NOBODY
from kata.dojo.practice.state import FILE, State, render_state
from kata.dojo.shell.disk import write_whole
from kata.dojo.shell.library import Library
from kata.dojo.shell.runner import PytestRunner
from kata.dojo.shell.store.committing import Draft
from kata.dojo.shell.store.creating import creating, require_empty
from kata.dojo.shell.store.repository import Repository, git_user

README = """\
# Practice: {kata}

Your code goes in `kata/{kata}/`, and your own tests in files of your own under `tests/{kata}/`.
`kata pytest` is plain pytest, in a Python that has the packages in `pyproject.toml`.

| command | does |
|---|---|
| `kata watch` | a verdict on every save, with the commands below on one key each |
| `kata check` | runs the tests, names the move and commits it |
| `kata next` | the recorded partner's next move |
| `kata hint`, `kata compare`, `kata skip` | a nudge; the recorded code; take that code |
| `kata review` | looks for an input on which your code is wrong, and for impure lines |
| `kata undo` | takes back the last command |
| `kata retro` | looks back |
"""
# Git changes no line ends here, so undo gives back the very bytes.
GITATTRIBUTES = "* -text\n"


def start(
    root: Path,
    library: Library,
    tree: Tree,
    state: State,
    runner: PytestRunner,
    remote: str | None = None,
) -> Run:
    """Make the folder, and say how its tests stand."""
    library.require_runnable(state.kata)
    files = {
        **tree,
        FILE: render_state(state),
        "README.md": README.format(kata=state.kata),
        ".gitattributes": GITATTRIBUTES,
    }
    require_empty(root)
    with creating(root, library, remote) as repository:
        run = runner.run(files)
        nothing = repository.git.tree_of("HEAD")
        entry = Entry("start", state.feature or state.step or state.kata).settled(run)
        git_tree = repository.amended(nothing, files)
        draft = first_draft(repository, git_tree, entry, state)
        repository.intend(repository.commit(git_tree, draft.message, draft.author), nothing)
    prepare_ide(root)
    return run


def first_draft(repository: Repository, tree: str, entry: Entry, state: State) -> Draft:
    author, *others = state.people or [git_user(repository.root) or NOBODY]
    parent = repository.git.commit_of("HEAD")
    return Draft(tree, ledger.message(entry, others), author, parent, state.branch or None)


def prepare_ide(root: Path) -> None:
    """Git ignores this file: it names this machine's Python."""
    settings = {
        "python.defaultInterpreterPath": sys.executable,
        "python.testing.pytestEnabled": True,
    }
    write_whole(root / ".vscode" / "settings.json", json.dumps(settings, indent=2) + "\n")
