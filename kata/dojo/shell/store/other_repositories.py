"""Reading other repositories for `replay` and `retro`. Nothing here writes to them."""

import os
import re
import shutil
import tempfile
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple, Self

from toolz import groupby

from kata.dojo.core.errors import UsageError
from kata.dojo.core.patches import Patch, read_patches
from kata.dojo.core.text import without_password
from kata.dojo.core.tree import escape
from kata.dojo.practice.retro import Changeset, PracticeLog, read_log, short_names
from kata.dojo.practice.state import FILE
from kata.dojo.shell.git import Git, GitFailed, NoGit
from kata.dojo.shell.store.repository import folder_of, since_the_start, start_of
from kata.dojo.steps.history import LoggedCommit, tagged

# For diff-tree, which as plumbing runs none of the diff programs that a repository may name.
AS_PATCHES = ("--patch", "--no-prefix", "--no-renames")
SUBMODULE = "160000"  # Its mode in a tree.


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
    """A temporary clone, so that an old commit has its own .git, neighbours and submodules."""

    def __init__(self, history: History) -> None:
        self._scratch = tempfile.TemporaryDirectory(prefix="kata-replay-")
        self._git, self._prefix = Git(Path(self._scratch.name).resolve()), history.prefix
        self._source = Git(history.git.folder / history.git("rev-parse", "--show-cdup"))
        self._submodules: list[Path] = []
        _clone(self._source, self._git)

    def folder_at(self, commit: str) -> Path:
        """It is empty if it was not there yet, and holds the commit until the next call."""
        while self._submodules:  # A checkout would leave their files behind.
            shutil.rmtree(self._submodules.pop())
        self._git("checkout", "--quiet", "--force", "--detach", commit)
        self._submodules = _check_out_submodules(self._source, self._git)
        folder = self._git.folder / self._prefix
        if folder.resolve() != folder or folder.is_file():
            raise UsageError(
                f"{self._prefix} was no folder in commit {commit[:9]}. Give a later --range."
            )
        folder.mkdir(parents=True, exist_ok=True)
        return folder


def _clone(source: Git, clone: Git) -> None:
    """It borrows the source's objects and LFS contents, and has no files yet."""
    objects = source.folder / source("rev-parse", "--git-common-dir")
    clone("clone", "--quiet", "--shared", "--no-checkout", "--template=", str(objects), ".")
    clone("remote", "remove", "origin")  # So nothing is fetched, or can be pushed.
    filters = source.config(r"^filter\.lfs\.")
    for name, value in (filters | {"lfs.skipDownloadErrors": "true"}).items():
        clone("config", name, value)


def _check_out_submodules(source: Git, clone: Git) -> list[Path]:
    """From the source's own copies, never from a URL. Returns the folders that it has filled."""
    paths = clone.config(r"^submodule\..*\.path$", "--blob=HEAD:.gitmodules")
    names = {
        path: key.removeprefix("submodule.").removesuffix(".path") for key, path in paths.items()
    }
    filled = []
    for row in clone.items("ls-files", "-z", "--stage"):
        mode, commit, _, path = re.split("[ \t]", row, maxsplit=3)
        if mode == SUBMODULE and (copy := _local_copy(source, names.get(path, path), path, commit)):
            submodule = Git(clone.folder / path)
            _clone(copy, submodule)
            submodule("checkout", "--quiet", "--force", "--detach", commit)
            _check_out_submodules(copy, submodule)
            filled.append(submodule.folder)
    return filled


def _local_copy(source: Git, name: str, path: str, commit: str) -> Git | None:
    """The submodule's repository, in its own folder or in .git/modules, if it has this commit."""
    homes = source("rev-parse", "--git-dir", "--git-common-dir").splitlines()
    kept = [] if escape(name) else [source.folder / home / "modules" / name for home in homes]
    # With its work tree named, git does not look for one that has since been removed.
    copies = [Git(folder, {"GIT_DIR": ".", "GIT_WORK_TREE": "."}) for folder in kept]
    if (source.folder / path / ".git").exists():
        copies.insert(0, Git(source.folder / path))
    return next((copy for copy in copies if copy.commit_of(commit)), None)


BRANCHES = ("refs/heads/main", "refs/heads/dojo/")
TIMEOUT = 20  # Seconds for a remote. All are asked at once.
LOCKED = re.compile("prompts disabled|Authentication failed|Permission denied .*password")


def read_room(
    addresses: Sequence[str], timeout: float = TIMEOUT
) -> tuple[list[PracticeLog], list[str]]:
    """The practices at these folders and URLs, and for each that has none to read, why."""
    by_place = {_place(address): address for address in addresses}
    names = short_names([without_password(place) for place in by_place])
    with ThreadPoolExecutor(len(by_place)) as threads:
        found = list(threads.map(partial(_attempt, timeout), by_place.values(), names))
    logs = [log for each in found if isinstance(each, list) for log in each]
    return logs, [each for each in found if isinstance(each, str)]


def _place(address: str) -> str:
    """The same for every way to name one practice, from inside it too."""
    if _is_url(address):
        return address
    folder = Path(os.path.realpath(address))
    around = (folder, *folder.parents) if os.path.isdir(folder) else ()
    return str(next((each for each in around if os.path.isfile(each / FILE)), folder))


def _is_url(address: str) -> bool:
    return ":" in address and not os.path.exists(address)


def _attempt(timeout: float, address: str, name: str) -> list[PracticeLog] | str:
    try:
        if _is_url(address):
            return _at_url(address, name, timeout)
        return _in_folder(Path(address), name)
    except NoGit:
        raise
    except GitFailed as failure:
        return without_password(f"{address}: it cannot be read. (git says: {failure.said})")
    except (UsageError, OSError) as why:
        return without_password(f"{address}: {why}")


def _at_url(url: str, name: str, timeout: float) -> list[PracticeLog]:
    with tempfile.TemporaryDirectory(prefix="kata-retro-") as scratch:
        git = Git(Path(scratch))
        git("init", "--quiet", "--bare")
        _fetch(git, url, timeout)
        return _on_branches(git, name)


def _fetch(git: Git, url: str, timeout: float) -> None:
    wanted = (f"{branch}*:{branch}*" for branch in BRANCHES)  # Only a pattern may match nothing.
    try:
        git.unattended(timeout, "fetch", "--quiet", "--no-tags", "--", url, *wanted)
    except TimeoutError:
        raise UsageError(f"it did not answer within {timeout:g} seconds.") from None
    except GitFailed as failure:
        if LOCKED.search(failure.said):
            raise UsageError("it wants a password. Clone it, and name the folder.") from None
        raise


def _in_folder(folder: Path, name: str) -> list[PracticeLog]:
    """The practice in hand; failing that, as after `kata done`, those on its branches."""
    if not folder.is_dir():
        raise UsageError("there is no such folder.")
    git = Git(folder)
    is_bare = git("rev-parse", "--is-bare-repository") == "true"
    if not is_bare and (log := log_of(git, "HEAD", name)):
        return [log]
    return _on_branches(git, name)


def _on_branches(git: Git, name: str) -> list[PracticeLog]:
    branches = git("for-each-ref", "--format=%(refname:lstrip=2)", *BRANCHES)
    found = [(each, log_of(git, f"refs/heads/{each}", name)) for each in branches.split()]
    logs = {branch: log for branch, log in found if log}
    if not logs:
        raise UsageError("it holds no practice, on main or on a dojo/ branch.")
    for branch, log in logs.items():
        log.account.name = f"{name} {branch}" if len(logs) > 1 else name
    return list(logs.values())


def log_of(git: Git, revision: str, name: str) -> PracticeLog | None:
    if not start_of(git, revision):
        return None
    history = since_the_start(git, revision)
    folder = folder_of(git, revision)
    first = git.tree(f"{history[0].hash}:{folder}")
    changes = git.changes([entry.hash for entry in history], folder)
    return read_log(name, map(Changeset, history, chain([first], changes)))
