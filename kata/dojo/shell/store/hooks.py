"""As a guest, the tool lets the project's own hooks judge what it commits and pushes."""

import os

from kata.dojo.core.errors import Refusal
from kata.dojo.shell.disk import write_whole
from kata.dojo.shell.store.git import Git, GitFailed
from kata.dojo.shell.store.repository import Repository

WAY_ROUND = "Your work is safe. To practise without the project's hooks, set KATA_HOOKS=off."
# An alias runs in git's own shell, at the top of the repository, on every system.
AS_GIT_WOULD = 'alias.kata-hook=!"$KATA_HOOK" >&2'


def are_asked(repository: Repository) -> bool:
    return repository.is_guest and os.environ.get("KATA_HOOKS") != "off"


def consult(repository: Repository, tree: str, message: str) -> None:
    """They may refuse this git tree, or the message. They cannot reword it: it is our record."""
    if not are_asked(repository):
        return
    git, draft = repository.snapshots.git.with_hooks(AS_GIT_WOULD), repository.private / "message"
    git("read-tree", "--reset", tree)
    write_whole(draft, message)
    _run(git, "pre-commit")
    _run(git, "commit-msg", str(draft))


def _run(git: Git, name: str, *arguments: str) -> None:
    hook = git.folder / git("rev-parse", "--git-path", f"hooks/{name}")
    if os.access(hook, os.X_OK):
        try:
            git.with_env(KATA_HOOK=hook.as_posix())("kata-hook", *arguments)
        except GitFailed as failure:
            lines = [f"the {name} hook refused the commit.", failure.output, WAY_ROUND]
            raise Refusal("\n".join(filter(None, lines))) from None
