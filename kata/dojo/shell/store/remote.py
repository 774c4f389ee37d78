"""The other end of `handoff` and `join`: any git remote, and never by force."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import NamedTuple, Self

from kata.dojo.core.errors import Refusal
from kata.dojo.practice.state import OURS
from kata.dojo.shell.store import hooks
from kata.dojo.shell.store.git import Git, GitFailed
from kata.dojo.shell.store.repository import Repository

# Git may ask for a password, so whoever holds the terminal lends it for the while.
Lend = Callable[[], AbstractContextManager[object]]
# How git says that someone else has pushed first, or is pushing just now.
TOO_LATE = ("[rejected]", "cannot lock ref", "failed to update ref", "incorrect old value")


def address(url: str) -> str:
    """A remote that is a folder is remembered by its whole path, to work from anywhere."""
    is_a_path = ":" not in url or Path(url).exists()
    return str(Path(url).absolute()) if is_a_path else url


class Remote(NamedTuple):
    git: Git
    name: str  # A guest adds no remote to the project's settings, so this may be the URL.
    url: str
    lend: Lend = nullcontext

    @classmethod
    def of(cls, repository: Repository, lend: Lend = nullcontext) -> Self | None:
        git = repository.git.with_hooks() if hooks.are_asked(repository) else repository.git
        if url := repository.recall().get("remote"):
            return cls(git, url, url, lend)
        names = sorted(git("remote").split(), key=lambda name: name != "origin")
        return cls(git, names[0], git("remote", "get-url", names[0]), lend) if names else None

    def ref(self, branch: str) -> str:
        """Where this repository keeps what it last saw of the remote's branch."""
        folder = "refs/kata/remote" if self.name == self.url else f"refs/remotes/{self.name}"
        return f"{folder}/{branch}"

    def seen(self, branch: str) -> str | None:
        return self.git.commit_of(self.ref(branch))

    def practices(self) -> list[str]:
        """The branches that `init` makes, the newest first."""
        refs = ("--sort=-committerdate", "--format=%(refname)", self.ref(OURS))
        return [ref.removeprefix(self.ref("")) for ref in self.git("for-each-ref", *refs).split()]

    def fetch(self, below: str = "") -> None:
        """All the branches whose names start so, in one call: it may cost a password."""
        wanted = f"+refs/heads/{below}*:{self.ref(below)}*"
        try:
            with self.lend():
                self.git("fetch", "--quiet", "--no-tags", "--", self.name, wanted)
        except GitFailed as failure:
            raise unusable(self.url, failure) from None

    def push(self, branch: str) -> bool:
        """False if the remote's branch has commits that ours lacks."""
        options = ("--porcelain", "--no-follow-tags", "--", self.name)
        try:
            with self.lend():
                self.git("push", *options, f"HEAD:refs/heads/{branch}")
        except GitFailed as failure:
            if any(sign in failure.said for sign in TOO_LATE):
                return False
            raise unusable(self.url, failure) from None
        self.git("update-ref", self.ref(branch), "HEAD")
        return True


def unusable(url: str, failure: GitFailed) -> Refusal:
    return Refusal(f"the remote {url} cannot be used. No work is lost. (git says: {failure.said})")
