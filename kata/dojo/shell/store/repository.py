"""The git side of a practice, built so that no work is ever lost.

Before a command changes a file, the whole folder is kept as a snapshot. The change is then
committed, noted as pending, and only then written to the folder, a whole file at a time. If the
command is killed, the next one finishes the pending change.
"""

import json
import os
import re
import shlex
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple, Self, Unpack, cast

from kata.dojo.core.errors import UsageError
from kata.dojo.core.excluded import is_secret
from kata.dojo.core.text import some
from kata.dojo.core.tree import Tree
from kata.dojo.practice.history import Entry, committed
from kata.dojo.practice.saved import HISTORY
from kata.dojo.practice.situation import Notes
from kata.dojo.practice.state import FILE, Person, person
from kata.dojo.shell import system
from kata.dojo.shell.disk import repository_above, write_whole
from kata.dojo.shell.git import Git, GitFailed
from kata.dojo.shell.store.snapshots import Snapshot, Snapshots

UNFINISHED = ("rebase-merge", "rebase-apply", "MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD")
MARKER = "^(<{7,}|>{7,}) "  # Of a conflict.


class NoPractice(UsageError):
    def __init__(self) -> None:
        super().__init__(
            "this is not a practice folder. Make it one with `kata init`, "
            "or begin a kata with `kata start`."
        )


class Pending(NamedTuple):
    """Where the folder is going."""

    commit: str | None  # None: a branch that has no commit yet.
    snapshot: str  # The files as they were.
    parent: str | None  # HEAD as it was.
    branch: str | None = None  # If it is not the present one.
    staged: str | None = None  # The files to be, if they are not the commit's.
    origin: str | None = None  # The branch as it was.


class Preview(NamedTuple):
    """The folder shows a commit that is not yet made, so that hooks can see it."""

    snapshot: str  # The files as they were.
    tree: str
    origin: str | None  # The branch as it was.
    branch: str | None  # A new one, made for the commit.


class Repository:
    def __init__(self, root: Path) -> None:
        """`root` is the practice's folder. It may lie below the top of the repository."""
        self.root, self.git = root, Git(repository_above(root) or root)
        self.prefix = "".join(f"{name}/" for name in root.relative_to(self.git.folder).parts)
        folders = self.git("rev-parse", "--absolute-git-dir", "--git-common-dir").split("\n")
        self.git_dir, self.common_dir = (self.git.folder / each for each in folders)
        self.private = self.git_dir / "kata"  # What is ours, and outside the history.
        self.rooms = self.private / "rooms"  # It exists if a practice here has joined one.
        self.snapshots = Snapshots(self.git, self.git_dir, self.private)
        self._contents: dict[str, str] = {}

    @classmethod
    def around(cls, folder: Path) -> Self:
        top = repository_above(folder)
        near = (each for each in (folder, *folder.parents) if each.is_relative_to(top or each))
        root = next((each for each in near if (each / FILE).exists()), None)
        if root and top and (root == top or start_of(Git(top))):
            return cls(root)
        if top and (found := cls(top)).private.exists():
            named = top / found.recall().get("folder", "")
            if root in (None, named):
                return cls(named)
        if root and (root / HISTORY).exists():
            raise UsageError(
                f"{root} is a download. Make a practice of it, in a new folder: "
                f"kata join {shlex.quote(str(root))} DIR"
            )
        if root:
            raise UsageError(f"{root} has lost its history. `kata init` begins a new one there.")
        raise NoPractice

    @contextmanager
    def held(self) -> Iterator[None]:
        """One command at a time, each on a folder that the last one has finished with."""
        self.private.mkdir(exist_ok=True)
        with system.lock(self.private / "lock"):
            busy = self.private / "busy"
            if busy.exists():  # The last command was killed.
                time.sleep(0.5)  # A git that it started may be finishing.
            (self.private / "index.lock").unlink(missing_ok=True)  # Only we use this index.
            busy.touch()
            try:
                self._finish_pending()
                self._end_preview()
                yield
            finally:
                busy.unlink()

    def recall(self) -> Notes:
        with suppress(OSError, ValueError, TypeError):
            return cast(Notes, dict(json.loads((self.private / "notes.json").read_bytes())))
        return {}

    def remember(self, **notes: Unpack[Notes]) -> None:
        write_whole(self.private / "notes.json", json.dumps(self.recall() | notes))

    @property
    def is_users_own(self) -> bool:
        """Is this somebody's own repository, in which `init` or `join` has begun a practice?"""
        return "folder" in self.recall()

    def is_mid_merge(self) -> bool:
        return any((self.git_dir / name).exists() for name in UNFINISHED)

    def require_unlocked(self, *branches: str | None) -> None:
        """No other git is changing the index, HEAD, the present branch or one of these."""
        names = filter(None, (self.git.branch(), *branches))
        _wait_for(_locks_of_a_commit(self.git_dir, self.common_dir, names))

    def require_idle(self, *branches: str | None) -> None:
        """Git has no unfinished business here."""
        self.require_unlocked(*branches)
        if self.is_mid_merge():
            raise UsageError(
                "git is in the middle of a merge or a rebase here. Finish or abort it."
            )
        rows = self.git.items("ls-files", "-z", "--unmerged")
        if unmerged := sorted({row.partition("\t")[2] for row in rows}):
            raise UsageError(
                f"git has a conflict in {some(unmerged)}. Resolve it, then `git add` it."
            )

    def require_no_markers(self, tree: str) -> None:
        """A marker that is committed already is somebody's text, and no conflict."""

        def markers(revision: str, path: str) -> int:
            text = self.git.ask("cat-file", "blob", f"{revision}:{path}") or ""
            return len(re.findall(MARKER, text, re.MULTILINE))

        head = self.git.tree_of("HEAD")
        paths = sorted(self.git.differences(head, tree, f"-G{MARKER}"))
        if marked := [path for path in paths if markers(tree, path) > markers(head, path)]:
            raise UsageError(
                f"there are conflict markers in {some(marked)}, so nothing was committed. "
                "Resolve the conflict. If they are meant to be there, use `git commit` once."
            )

    def require_no_loss(self, snapshot: str, target: str) -> None:
        if blocked := sorted(self.snapshots.blocked(snapshot, target)):
            raise UsageError(
                f"this would overwrite what you have in {some(blocked)}, which no commit holds. "
                "Move that away, or commit or stash it, then try again."
            )

    def snapshot(self) -> Snapshot:
        try:
            return self.snapshots.take(self.is_users_own, self.prefix)
        except (GitFailed, FileNotFoundError):  # An editor may have been halfway through a save.
            time.sleep(0.2)
            return self.snapshots.take(self.is_users_own, self.prefix)

    def tree(self, revision: str) -> Tree:
        """The practice's files in a commit or a git tree."""
        files = self.git.tree(revision, self._contents, self.prefix).items()
        return {path: text for path, text in files if not is_secret(path)}

    def amended(self, tree: str, files: Mapping[str, str | None]) -> str:
        return self.snapshots.amended(tree, {self.prefix + p: text for p, text in files.items()})

    def commit(self, tree: str, message: str, author: Person, *parents: str | None) -> str:
        """A commit that no branch has yet."""
        options = [word for parent in parents if parent for word in ("-p", parent)]
        return self.git.with_env(**identity(author))("commit-tree", tree, *options, stdin=message)

    def move_to(self, commit: str | None, snapshot: str, **more: str | None) -> None:
        """Take HEAD and the files to a commit, from the snapshot that it was made from."""
        self.require_unlocked(more.get("branch"))
        self.intend(commit, snapshot, **more)
        self._finish_pending()

    def intend(self, commit: str | None, snapshot: str, **more: str | None) -> None:
        head, origin = self.git.commit_of("HEAD"), self.git.branch()
        self.remember(pending=Pending(commit, snapshot, head, origin=origin, **more), preview=None)

    def _finish_pending(self) -> None:
        if not (noted := self.recall().get("pending")):
            return
        commit, snapshot, parent, branch, staged, origin = Pending(*noted)
        self.require_unlocked(branch)
        is_on_course = not origin or self.git.branch() in (origin, branch or origin)
        if is_on_course and self.git.commit_of("HEAD") in (parent, commit):  # Else the user left.
            ref, files = f"refs/heads/{branch}" if branch else "HEAD", staged or str(commit)
            self.git("read-tree", "--reset", files)  # First, since it fails if the index is locked.
            self.snapshots.write(snapshot, files)
            if commit and (not branch or self.git.commit_of(ref) != commit):
                self.git("update-ref", "-m", "kata", ref, commit)
            if branch:
                self.git("symbolic-ref", "-m", "kata", "HEAD", ref)
            self.git.ask("update-index", "-q", "--refresh")
        self.remember(pending=None)

    @contextmanager
    def previewing(self, snapshot: str, tree: str, branch: str | None) -> Iterator[None]:
        """Show this tree in the folder, on a new branch if one is named.

        Unless `move_to` is called in the meantime, all goes back as it was, after a kill too.
        """
        self.remember(preview=Preview(snapshot, tree, self.git.branch(), branch))
        try:
            if branch:
                if head := self.git.commit_of("HEAD"):
                    self.git("update-ref", "-m", "kata", f"refs/heads/{branch}", head)
                self.git("symbolic-ref", "-m", "kata", "HEAD", f"refs/heads/{branch}")
            self.snapshots.write(snapshot, tree)
            yield
        finally:
            self._end_preview()

    def _end_preview(self) -> None:
        if not (noted := self.recall().get("preview")):
            return
        snapshot, tree, origin, branch = Preview(*noted)
        git, old, new = self.git, f"refs/heads/{origin}", f"refs/heads/{branch}"
        if git.branch() in (origin, branch or origin):
            self.snapshots.write(tree, snapshot)
        if branch and git.commit_of(new) in (None, git.commit_of(old)):
            if git.branch() == branch:
                git("symbolic-ref", "-m", "kata", "HEAD", old)
            git("update-ref", "-d", new)
        self.remember(preview=None)


def identity(person: Person) -> dict[str, str]:
    """The environment in which git commits as this person."""
    return {
        f"GIT_{role}_{part}": value
        for role in ("AUTHOR", "COMMITTER")
        for part, value in (("NAME", person.name), ("EMAIL", person.mail))
    }


def git_user(folder: Path) -> Person | None:
    git = Git(next(filter(os.path.isdir, (folder, *folder.parents))))
    name, mail = map(git.config(r"^user\.").get, ("user.name", "user.email"))
    try:
        return person(f"{name} <{mail}>" if mail else name) if name else None
    except UsageError:
        return None


# Git's lock files. While another git holds one, we change nothing, and we never remove it.

LOCK_TIMEOUT = 1.5  # Seconds. An editor's `git status` holds a lock for far less.


def _locks_of_a_commit(git_dir: Path, common_dir: Path, branches: Iterable[str]) -> list[Path]:
    """The lock files, held or not, of all that we change when we commit on these branches."""
    return [
        git_dir / "index.lock",
        git_dir / "HEAD.lock",
        git_dir / "reftable/tables.list.lock",
        common_dir / "reftable/tables.list.lock",
        common_dir / "packed-refs.lock",
        *(common_dir / f"refs/heads/{branch}.lock" for branch in branches),
        *common_dir.glob("refs/kata/**/*.lock"),
    ]


def _wait_for(locks: list[Path]) -> None:
    deadline = time.monotonic() + LOCK_TIMEOUT
    while held := next(filter(Path.exists, locks), None):
        if time.monotonic() > deadline:
            raise UsageError(
                f"another git holds {held}. Let it finish, then try again. "
                "If no git is running, remove that file."
            )
        time.sleep(0.02)


# A practice's commits, read back as entries

FORMAT = "--format=%H%n%T%n%at%n%an%n%ae%n%B"


def entries(git: Git, *revisions: str) -> list[Entry]:
    """The commits that lead to a revision, the oldest first."""
    rows = git.items("log", "-z", "--first-parent", FORMAT, *revisions, "--")
    return [
        committed(text, Person(name, mail), int(time))._replace(hash=hash, git_tree=tree)
        for hash, tree, time, name, mail, text in (row.split("\n", 5) for row in reversed(rows))
    ]


def start_of(git: Git, revision: str = "HEAD") -> str | None:
    """The commit with which the latest practice began."""
    wanted = ("-1", "--first-parent", "--format=%H", "--grep=^Kata-Move: start$", "--basic-regexp")
    return git.ask("log", *wanted, revision, "--") or None


def since_the_start(git: Git, revision: str = "HEAD") -> list[Entry]:
    """A project's own history may be long, and is not read."""
    start = start_of(git, revision)
    return entries(git, revision, *(["--not", f"{start}^@"] if start else []))


def folder_of(git: Git, revision: str) -> str:
    """Where in its repository the practice is: nothing, or a path that ends in a slash."""
    options = ("-r", "-z", "--root", "--name-only", "--no-commit-id")
    paths = git.items("diff-tree", *options, start) if (start := start_of(git, revision)) else []
    folders = (path.removesuffix(FILE) for path in paths if path.rpartition("/")[2] == FILE)
    return min(folders, key=len, default="")
