"""The one way in which a practice gets a commit: checked, shown to the hooks, and applied.

Each leaves a point that `kata undo` can go back to: a snapshot, on a chain of commits of their own.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from kata.dojo.core.errors import UsageError
from kata.dojo.core.excluded import is_secret
from kata.dojo.core.text import some
from kata.dojo.core.tree import to_text
from kata.dojo.core.verdict import Run
from kata.dojo.practice.history import Entry, read_entry
from kata.dojo.practice.state import FILE, Person
from kata.dojo.practice.store import BEFORE, SAVE, point_message
from kata.dojo.shell.disk import write_whole
from kata.dojo.shell.git import Git, GitFailed, version
from kata.dojo.shell.store.repository import Repository, entries, identity, start_of
from kata.dojo.shell.store.snapshots import Snapshot
from kata.dojo.steps.history import DOJO_MAIL, DOJO_NAME


class Draft(NamedTuple):
    """A commit that is yet to be made."""

    tree: str
    message: str
    author: Person
    parent: str | None
    new_branch: str | None = None
    undo_to: str | None = None  # The git tree that `kata undo` will bring back.


Retest = Callable[[str], Run]  # The tests' run on a git tree.


def commit_draft(repository: Repository, snapshot: Snapshot, draft: Draft, retest: Retest) -> None:
    """Commit the draft, and take the folder there from the snapshot."""
    repository.require_idle(draft.new_branch)
    for tree in dict.fromkeys((snapshot.tree, draft.tree)):
        repository.require_no_markers(tree)
    active = active_hooks(repository)
    if active.isdisjoint(BEFORE_A_COMMIT):
        _apply(repository, draft, snapshot.tree)
    else:
        with _approved(repository, snapshot, draft, retest) as approved:
            _apply(repository, approved, approved.tree)
    if "post-commit" in active:
        after_commit(repository)


def _apply(repository: Repository, draft: Draft, on_disk: str) -> None:
    repository.require_unlocked(draft.new_branch)
    if repository.git.commit_of("HEAD") != draft.parent:
        raise UsageError("git has moved HEAD in the meantime, so nothing was committed. Try again.")
    made = repository.commit(draft.tree, draft.message, draft.author, draft.parent)
    if draft.new_branch:
        keep_staged(repository, on_disk, made)
    if draft.undo_to:
        keep_point(repository, draft.undo_to, BEFORE, read_entry(draft.message).subject)
    repository.move_to(made, on_disk, branch=draft.new_branch)


@contextmanager
def _approved(
    repository: Repository, snapshot: Snapshot, draft: Draft, retest: Retest
) -> Iterator[Draft]:
    """The draft as the hooks leave it. They read the folder, so it shows the draft for now."""
    git = repository.git
    if draft.undo_to and git.differences(snapshot.tree, draft.tree) - {repository.prefix + FILE}:
        keep_point(repository, snapshot.tree, SAVE, "before the hooks ran")
    with repository.previewing(snapshot.tree, draft.tree, draft.new_branch):
        tree, message = before_commit(
            repository, draft.tree, draft.message, draft.author, snapshot.held_back
        )
        entry, edited = read_entry(message), sorted(git.differences(draft.tree, tree))
        if edited and "Verdict" in entry.facts and not entry.agrees_with(run := retest(tree)):
            raise UsageError(
                f"a hook changed {some(edited)}, and the tests' result with it ({run.summary}). "
                "Nothing was committed. Look at that change, then try again."
            )
        yield draft._replace(tree=tree, message=message)


# The hooks of the user's own project, which may see, change or refuse a commit

BEFORE_A_COMMIT = ("pre-commit", "prepare-commit-msg", "commit-msg")
WAY_ROUND = "Your work is safe. To practise without the project's hooks, set KATA_HOOKS=off."
HAS_HOOK_RUN = (2, 36)
# For an older git. An alias runs in git's own shell, at the top of the repository, on every system.
AS_GIT_WOULD = 'alias.kata-hook=!"$KATA_HOOK" >&2'


def _are_hooks_asked(repository: Repository) -> bool:
    return repository.is_users_own and os.environ.get("KATA_HOOKS") != "off"


def active_hooks(repository: Repository) -> set[str]:
    """The names of the project's hooks, from its hooks folder and from git's settings."""
    if not _are_hooks_asked(repository):
        return set()
    git = repository.git.with_hooks()
    files = {file.stem for file in _hooks_folder(git).glob("*") if _is_a_hook(file)}
    events = git.ask("config", "--get-regexp", r"^hook\..*\.event$") or ""
    return files | {row.rpartition(" ")[2] for row in events.splitlines()}


def _hooks_folder(git: Git) -> Path:
    return git.folder / git("rev-parse", "--git-path", "hooks")


def _is_a_hook(file: Path) -> bool:
    return file.suffix in ("", ".exe") and os.access(file, os.X_OK)


def before_commit(
    repository: Repository, tree: str, message: str, author: Person, held_back: set[str]
) -> tuple[str, str]:
    """The git tree and the message, as the hooks leave them. The folder must show that tree.

    The trailers are our record of the move, so a message that has lost them is not taken.
    """
    snapshots, draft = repository.snapshots, repository.private / "message"
    git = snapshots.git.with_env(GIT_EDITOR=":", **identity(author))
    snapshots.stage(tree)
    saved_meanwhile = snapshots.unstaged()  # By the user, while the tests ran.
    write_whole(draft, message)
    _run_hook(git, "pre-commit")
    _run_hook(git, "prepare-commit-msg", str(draft), "message")
    _run_hook(git, "commit-msg", str(draft))
    reworded = to_text(draft.read_bytes())
    ours, theirs = read_entry(message), read_entry(reworded)
    is_intact = (ours.kind, ours.facts) == (theirs.kind, theirs.facts)
    edited = snapshots.unstaged() - saved_meanwhile
    return snapshots.restaged(tree, edited, held_back), reworded if is_intact else message


def after_commit(repository: Repository) -> None:
    with suppress(UsageError):  # It has no say, as in `git commit`.
        _run_hook(repository.git, "post-commit")


def _run_hook(git: Git, name: str, *arguments: str) -> None:
    git = git.with_hooks(AS_GIT_WOULD)
    try:
        if version() >= HAS_HOOK_RUN:
            git("hook", "run", "--ignore-missing", name, "--", *arguments)
        elif _is_a_hook(hook := _hooks_folder(git) / name):
            git.with_env(KATA_HOOK=hook.as_posix())("kata-hook", *arguments)
    except GitFailed as failure:
        lines = [f"the {name} hook refused the commit.", failure.output, WAY_ROUND]
        raise UsageError("\n".join(filter(None, lines))) from None


# Undo points


def points_ref(repository: Repository, tip: str = "HEAD") -> str:
    """Somebody's own repository may see many practices, and each has a chain to itself."""
    start = repository.is_users_own and start_of(repository.git, tip)
    return f"refs/kata/points/{start}" if start else "refs/kata/undo"


def keep_point(
    repository: Repository, tree: str, kind: str, heading: str, tip: str = "HEAD"
) -> str:
    """The tip is a parent too, so that commits which `join` leaves behind stay reachable."""
    git, ref = repository.git, points_ref(repository, tip)
    words = point_message(kind, heading)
    parents = (git.commit_of(ref), git.commit_of(tip))
    point = repository.commit(tree, words, Person(DOJO_NAME, DOJO_MAIL), *parents)
    git("update-ref", ref, point)
    return point


def keep_staged(repository: Repository, snapshot: str, tip: str) -> None:
    """What is staged may be in no file and in no commit. Then it becomes a point."""
    git, staged = repository.git, repository.git("write-tree")
    unsaved = git.differences(git.tree_of("HEAD"), staged)
    secrets = set(filter(is_secret, unsaved))
    if (unsaved - secrets) & git.differences(staged, snapshot):
        tree = repository.snapshots.reverted(staged, secrets | {repository.prefix + FILE}, tip)
        keep_point(repository, tree, SAVE, "as staged", tip)


def undo_points(repository: Repository) -> list[Entry]:
    """The oldest first. A point's number is its place in this list, from 1."""
    ref = points_ref(repository)
    only_points = "--grep=^Kata-Point: "
    return entries(repository.git, only_points, ref) if repository.git.commit_of(ref) else []
