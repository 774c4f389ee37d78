"""The one way in which a practice gets a commit: checked, shown to the hooks, and applied."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from kata.dojo.core.errors import UsageError
from kata.dojo.core.text import some
from kata.dojo.core.verdict import Run
from kata.dojo.practice import ledger
from kata.dojo.practice.people.persons import Person
from kata.dojo.practice.state import FILE
from kata.dojo.practice.undo import BEFORE, SAVE
from kata.dojo.shell.store import hooks, points
from kata.dojo.shell.store.repository import Repository
from kata.dojo.shell.store.snapshots import Snapshot


class Draft(NamedTuple):
    """A commit that is yet to be made."""

    tree: str
    message: str
    author: Person
    parent: str | None
    new_branch: str | None = None
    undo_to: str | None = None  # The git tree that `kata undo` will bring back.


Retest = Callable[[str], Run]  # The tests' run on a git tree.


def commit(repository: Repository, snapshot: Snapshot, draft: Draft, retest: Retest) -> None:
    """Commit the draft, and take the folder there from the snapshot."""
    repository.require_idle(draft.new_branch)
    for tree in dict.fromkeys((snapshot.tree, draft.tree)):
        repository.require_no_markers(tree)
    active = hooks.active(repository)
    if active.isdisjoint(hooks.BEFORE_A_COMMIT):
        _apply(repository, draft, snapshot.tree)
    else:
        with _approved(repository, snapshot, draft, retest) as approved:
            _apply(repository, approved, approved.tree)
    if "post-commit" in active:
        hooks.after_commit(repository)


def _apply(repository: Repository, draft: Draft, on_disk: str) -> None:
    repository.require_unlocked(draft.new_branch)
    if repository.git.commit_of("HEAD") != draft.parent:
        raise UsageError("git has moved HEAD in the meantime, so nothing was committed. Try again.")
    made = repository.commit(draft.tree, draft.message, draft.author, draft.parent)
    if draft.new_branch:
        points.keep_staged(repository, on_disk, made)
    if draft.undo_to:
        points.keep(repository, draft.undo_to, BEFORE, ledger.read_entry(draft.message).subject)
    repository.move_to(made, on_disk, branch=draft.new_branch)


@contextmanager
def _approved(
    repository: Repository, snapshot: Snapshot, draft: Draft, retest: Retest
) -> Iterator[Draft]:
    """The draft as the hooks leave it. They read the folder, so it shows the draft for now."""
    git = repository.git
    if draft.undo_to and git.differences(snapshot.tree, draft.tree) - {repository.prefix + FILE}:
        points.keep(repository, snapshot.tree, SAVE, "before the hooks ran")
    with repository.previewing(snapshot.tree, draft.tree, draft.new_branch):
        tree, message = hooks.before_commit(
            repository, draft.tree, draft.message, draft.author, snapshot.held_back
        )
        entry, edited = ledger.read_entry(message), sorted(git.differences(draft.tree, tree))
        if edited and "Verdict" in entry.facts and not entry.agrees_with(run := retest(tree)):
            raise UsageError(
                f"a hook changed {some(edited)}, and the tests' result with it ({run.summary}). "
                "Nothing was committed. Look at that change, then try again."
            )
        yield draft._replace(tree=tree, message=message)
