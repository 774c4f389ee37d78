"""As a guest, the tool lets the project's own hooks see, change or refuse what it commits."""

import os
from contextlib import suppress
from pathlib import Path

from kata.dojo.core.errors import UsageError
from kata.dojo.core.tree import to_text
from kata.dojo.practice.ledger import read_entry
from kata.dojo.practice.people.persons import Person
from kata.dojo.shell.disk import write_whole
from kata.dojo.shell.store.git import Git, GitFailed, version
from kata.dojo.shell.store.repository import Repository, identity

BEFORE_A_COMMIT = ("pre-commit", "prepare-commit-msg", "commit-msg")
WAY_ROUND = "Your work is safe. To practise without the project's hooks, set KATA_HOOKS=off."
HAS_HOOK_RUN = (2, 36)
# For an older git. An alias runs in git's own shell, at the top of the repository, on every system.
AS_GIT_WOULD = 'alias.kata-hook=!"$KATA_HOOK" >&2'


def are_asked(repository: Repository) -> bool:
    return repository.is_guest and os.environ.get("KATA_HOOKS") != "off"


def active(repository: Repository) -> set[str]:
    """The names of the project's hooks, from its hooks folder and from git's settings."""
    if not are_asked(repository):
        return set()
    git = repository.git.with_hooks()
    files = {file.stem for file in _folder(git).glob("*") if _is_a_hook(file)}
    events = git.ask("config", "--get-regexp", r"^hook\..*\.event$") or ""
    return files | {row.rpartition(" ")[2] for row in events.splitlines()}


def _folder(git: Git) -> Path:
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
    _run(git, "pre-commit")
    _run(git, "prepare-commit-msg", str(draft), "message")
    _run(git, "commit-msg", str(draft))
    reworded = to_text(draft.read_bytes())
    ours, theirs = read_entry(message), read_entry(reworded)
    is_intact = (ours.kind, ours.facts) == (theirs.kind, theirs.facts)
    edited = snapshots.unstaged() - saved_meanwhile
    return snapshots.restaged(tree, edited, held_back), reworded if is_intact else message


def after_commit(repository: Repository) -> None:
    with suppress(UsageError):  # It has no say, as in `git commit`.
        _run(repository.git, "post-commit")


def _run(git: Git, name: str, *arguments: str) -> None:
    git = git.with_hooks(AS_GIT_WOULD)
    try:
        if version() >= HAS_HOOK_RUN:
            git("hook", "run", "--ignore-missing", name, "--", *arguments)
        elif _is_a_hook(hook := _folder(git) / name):
            git.with_env(KATA_HOOK=hook.as_posix())("kata-hook", *arguments)
    except GitFailed as failure:
        lines = [f"the {name} hook refused the commit.", failure.output, WAY_ROUND]
        raise UsageError("\n".join(filter(None, lines))) from None
