"""Reading and checking out the commits of anybody's repository. Nothing here writes to it."""

import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple, Self

from toolz import groupby

from kata.dojo.core.errors import UsageError
from kata.dojo.core.patches import Patch, read_patches
from kata.dojo.shell.store.git import Git, GitFailed
from kata.dojo.steps.history import LoggedCommit, tagged

# For diff-tree, which as plumbing runs none of the diff programs that a repository may name.
AS_PATCHES = ("--patch", "--no-prefix", "--no-renames")


class History(NamedTuple):
    """What has become of one folder."""

    git: Git
    prefix: str  # The folder's place in its repository: nothing, or a path that ends in a slash.
    is_bare: bool

    @classmethod
    def of(cls, folder: Path) -> Self:
        git = Git(folder)
        try:
            is_bare = git("rev-parse", "--is-bare-repository") == "true"
        except GitFailed as failure:
            raise UsageError(
                f"{folder} has no history to read. (git says: {failure.said})"
            ) from None
        return cls(git, git("rev-parse", "--show-prefix"), is_bare)

    def commits(self, span: str | None = None, only_tagged: bool = False) -> list[LoggedCommit]:
        """Along the first parents, the oldest first. A tag counts even if nothing changed here."""
        options = (
            "-z",
            "--date=short",
            "--reverse",
            "--first-parent",
            "--format=%H%n%P%n%an%n%ad%n%B",
        )
        paths = ["."] if self.prefix and not only_tagged else []
        rows = self.git.items("log", *options, "--no-follow", *self._ends(span), "--", *paths)
        tags = self._tags()
        commits = [
            LoggedCommit(
                hash, parents.partition(" ")[0] or None, author, date, text, tags.get(hash, ())
            )
            for hash, parents, author, date, text in (row.split("\n", 4) for row in rows)
        ]
        return tagged(commits) if only_tagged else commits

    def _ends(self, span: str | None) -> list[str]:
        first, dots, last = (span or "..").partition("..")
        if not dots or last.startswith("."):
            raise UsageError(f"{span!r} is no range. Write A..B, A.. or ..B, as in HEAD~5..")
        if not (last or self.git.commit_of("HEAD")):
            raise UsageError(f"{self.git.folder} has no commit yet on the branch that it is on.")
        return [self._commit(last or "HEAD"), *([f"^{self._commit(first)}"] if first else [])]

    def _commit(self, name: str) -> str:
        if commit := self.git.commit_of(name):
            return commit
        raise UsageError(f"{self.git.folder} has no commit, tag or branch {name!r}.")

    def _tags(self) -> Mapping[str, list[str]]:
        """By commit. An annotated tag is listed twice, the second time with its commit."""
        rows = (self.git.ask("show-ref", "--tags", "--dereference") or "").splitlines()
        pairs = (row.removesuffix("^{}").split(" refs/tags/") for row in rows)
        commits = {tag: commit for commit, tag in pairs}
        return groupby(commits.__getitem__, commits)

    def patches(self, commit: LoggedCommit) -> list[Patch]:
        since = commit.since or self.git("hash-object", "-t", "tree", "--stdin")  # The empty tree.
        relative = f"--relative={self.prefix}"
        return read_patches(self.git("diff-tree", *AS_PATCHES, relative, since, commit.hash))


class Checkouts:
    """A temporary clone, so that an old commit has its own .git, neighbours and LFS contents."""

    def __init__(self, history: History) -> None:
        self._scratch = tempfile.TemporaryDirectory(prefix="kata-replay-")
        self._git, self._prefix = Git(Path(self._scratch.name).resolve()), history.prefix
        source = history.git.folder / history.git("rev-parse", "--git-common-dir")
        self._git("clone", "--quiet", "--shared", "--no-checkout", "--template=", str(source), ".")
        self._git("remote", "remove", "origin")  # So nothing is fetched, or can be pushed.
        filters = history.git.ask("config", "--null", "--get-regexp", r"^filter\.lfs\.") or ""
        settings = dict(row.partition("\n")[::2] for row in filters.split("\0") if row)
        for name, value in (settings | {"lfs.skipDownloadErrors": "true"}).items():
            self._git("config", name, value)

    def folder_at(self, commit: str) -> Path:
        """It is empty if it was not there yet, and holds the commit until the next call."""
        self._git("checkout", "--quiet", "--force", "--detach", commit)
        folder = self._git.folder / self._prefix
        if folder.resolve() != folder or folder.is_file():
            raise UsageError(
                f"{self._prefix} was no folder in commit {commit[:9]}. Give a later --range."
            )
        folder.mkdir(parents=True, exist_ok=True)
        return folder
