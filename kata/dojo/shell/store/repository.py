"""The git side of a practice, built so that no work is ever lost.

Before a command changes a file, the whole folder is kept as a snapshot. The change is then
committed, noted as pending, and only then written to the folder, a whole file at a time. If the
command is killed, the next one finishes the pending change.
"""

import json
import os
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple, Self

from kata.dojo.core.errors import Refusal
from kata.dojo.core.tree import Tree
from kata.dojo.practice.people.persons import Person, person
from kata.dojo.practice.private import is_private
from kata.dojo.practice.state import FILE
from kata.dojo.shell import system
from kata.dojo.shell.disk import repository_above, write_whole
from kata.dojo.shell.store.git import Git, GitFailed
from kata.dojo.shell.store.log import start_of
from kata.dojo.shell.store.snapshots import Snapshot, Snapshots

UNFINISHED = ("rebase-merge", "rebase-apply", "MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD")


class NoPractice(Refusal):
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


class Repository:
    def __init__(self, root: Path) -> None:
        """`root` is the practice's folder. It may lie below the top of the repository."""
        self.root, self.git = root, Git(repository_above(root) or root)
        self.prefix = "".join(f"{name}/" for name in root.relative_to(self.git.folder).parts)
        self.git_dir = Path(self.git("rev-parse", "--absolute-git-dir"))
        self.private = self.git_dir / "kata"  # What is ours, and outside the history.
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
        if root:
            raise Refusal(f"{root} has lost its history. `kata init` begins a new one there.")
        raise NoPractice

    @contextmanager
    def held(self) -> Iterator[None]:
        """One command at a time, each on a folder that the last one has finished with."""
        self.private.mkdir(exist_ok=True)
        with system.lock(self.private / "lock"):
            busy = self.private / "busy"
            if busy.exists():
                self._clear_git_locks()
            busy.touch()
            self._finish_pending()
            try:
                yield
            except Refusal:
                busy.unlink()
                raise
            busy.unlink()

    def _clear_git_locks(self) -> None:
        """The last command was cut short, perhaps with a git that it had started."""
        patterns = ("*.lock", "kata/*.lock", "refs/**/*.lock", "reftable/*.lock")
        if locks := [lock for pattern in patterns for lock in self.git_dir.glob(pattern)]:
            time.sleep(0.5)  # A git that lives on will be done by then.
        for lock in locks:
            lock.unlink(missing_ok=True)

    def recall(self) -> dict[str, Any]:
        """Notes about this copy of the practice: its steps folder, its user, hints given."""
        with suppress(OSError, ValueError, TypeError):
            return dict(json.loads((self.private / "notes.json").read_bytes()))
        return {}

    def remember(self, **notes: object) -> None:
        write_whole(self.private / "notes.json", json.dumps(self.recall() | notes))

    @property
    def is_guest(self) -> bool:
        """Is this somebody's own repository, in which `init` or `join` has begun a practice?"""
        return "folder" in self.recall()

    def is_mid_merge(self) -> bool:
        return any((self.git_dir / name).exists() for name in UNFINISHED)

    def refuse_mid_merge(self) -> None:
        if self.is_mid_merge():
            raise Refusal("git is in the middle of a merge or a rebase here. Finish or abort it.")

    def snapshot(self) -> Snapshot:
        try:
            return self.snapshots.take(self.is_guest)
        except (GitFailed, FileNotFoundError):  # An editor may have been halfway through a save.
            time.sleep(0.2)
            return self.snapshots.take(self.is_guest)

    def tree(self, revision: str) -> Tree:
        """The practice's files in a commit or a git tree."""
        files = self.git.tree(revision, self._contents, self.prefix).items()
        return {path: text for path, text in files if not is_private(path)}

    def amended(self, tree: str, files: Mapping[str, str | None]) -> str:
        return self.snapshots.amended(tree, {self.prefix + p: text for p, text in files.items()})

    def commit(self, tree: str, message: str, author: Person, *parents: str | None) -> str:
        """A commit that no branch has yet."""
        identity = {
            f"GIT_{role}_{part}": value
            for role in ("AUTHOR", "COMMITTER")
            for part, value in (("NAME", author.name), ("EMAIL", author.mail))
        }
        options = [word for parent in parents if parent for word in ("-p", parent)]
        return self.git.with_env(**identity)("commit-tree", tree, *options, stdin=message)

    def move_to(self, commit: str | None, snapshot: str, **more: str | None) -> None:
        """Take HEAD and the files to a commit, from the snapshot that it was made from."""
        self.intend(commit, snapshot, **more)
        self._finish_pending()

    def intend(self, commit: str | None, snapshot: str, **more: str | None) -> None:
        self.remember(pending=Pending(commit, snapshot, self.git.commit_of("HEAD"), **more))

    def _finish_pending(self) -> None:
        if not (noted := self.recall().get("pending")):
            return
        commit, snapshot, parent, branch, staged = Pending(*noted)
        if self.git.commit_of("HEAD") in (parent, commit):  # Else the user has moved on.
            ref, files = f"refs/heads/{branch}" if branch else "HEAD", staged or str(commit)
            self._write_files(snapshot, files)
            if commit and (not branch or self.git.commit_of(ref) != commit):
                self.git("update-ref", "-m", "kata", ref, commit)
            if branch:
                self.git("symbolic-ref", "-m", "kata", "HEAD", ref)
            self.git("read-tree", "--reset", files)
            self.git.ask("update-index", "-q", "--refresh")
        self.remember(pending=None)

    def _write_files(self, snapshot: str, target: str) -> None:
        """What the snapshot has not kept stays as it is: a save made since, or an ignored file."""
        if paths := self.git.differences(snapshot, target):
            present = self.snapshot()
            unkept = self.git.differences(snapshot, present.tree) | present.held_back
            self.snapshots.write(paths - unkept, snapshot, target)


def git_user(folder: Path) -> Person | None:
    git = Git(next(filter(os.path.isdir, (folder, *folder.parents))))
    rows = (git.ask("config", "--null", "--get-regexp", r"^user\.") or "").split("\0")
    name, mail = map(
        dict(row.partition("\n")[::2] for row in rows).get, ("user.name", "user.email")
    )
    try:
        return person(f"{name} <{mail}>" if mail else name) if name else None
    except Refusal:
        return None
