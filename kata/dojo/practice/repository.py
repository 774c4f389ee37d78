"""The git side of a practice folder, built so that no work is ever lost.

Before a command changes a file, the whole folder is kept as a snapshot. The change is then
committed, noted as pending, and only then written to the folder, a whole file at a time. If the
command is killed, the next one finishes the pending change.
"""

import json
import shutil
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Self

from kata.dojo.core.errors import Refusal
from kata.dojo.practice.people import Person
from kata.dojo.practice.state import FILE
from kata.dojo.shell import system
from kata.dojo.shell.disk import files_in, make_room, write_whole
from kata.dojo.shell.store.git import Git, GitFailed

UNFINISHED = ("rebase-merge", "rebase-apply", "MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD")


class Repository:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.git = Git(root)
        self.git_dir = Path(self.git("rev-parse", "--absolute-git-dir"))
        self.private = self.git_dir / "kata"  # What is ours, and outside the history.
        self._scratch = self.git.with_env(GIT_INDEX_FILE=str(self.private / "index"))

    @classmethod
    def around(cls, folder: Path) -> Self:
        for root in (folder, *folder.parents):
            if (root / ".git" / "kata").exists() or (
                (root / ".git").exists() and (root / FILE).exists()
            ):
                return cls(root)
            if (root / FILE).exists():
                raise Refusal(
                    f"{root} has lost its .git folder. Start afresh, and copy your files."
                )
        raise Refusal("this is not a practice folder. Go into one, or make one with `kata start`.")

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
        patterns = ("*.lock", "kata/*.lock", "refs/**/*.lock")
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

    def is_mid_merge(self) -> bool:
        return any((self.git_dir / name).exists() for name in UNFINISHED)

    def snapshot(self) -> str:
        """The folder as it stands, as a git tree."""
        try:
            return self._snapshot()
        except GitFailed:  # An editor may have been halfway through a save.
            time.sleep(0.2)
            return self._snapshot()

    def _snapshot(self) -> str:
        (self.private / "index").unlink(missing_ok=True)
        paths = "".join(f"{path}\0" for path in files_in(self.root))
        self._scratch(
            "update-index", "--add", "--remove", "--replace", "-z", "--stdin", stdin=paths
        )
        return self._scratch("write-tree")

    def amended(self, snapshot: str, files: Mapping[str, str | None]) -> str:
        """A git tree: the snapshot with these files written, or removed where None."""
        rows = (f"{self._entry(text, snapshot)}\t{path}\0" for path, text in files.items())
        self._scratch("read-tree", snapshot)
        self._scratch("update-index", "-z", "--index-info", stdin="".join(rows))
        return self._scratch("write-tree")

    def _entry(self, text: str | None, some_hash: str) -> str:
        if text is None:
            return f"0 {'0' * len(some_hash)}"
        return f"100644 {self.git('hash-object', '-w', '--stdin', stdin=text)}"

    def commit(self, tree: str, message: str, author: Person, *parents: str | None) -> str:
        """A commit that no branch has yet."""
        identity = {
            f"GIT_{role}_{part}": value
            for role in ("AUTHOR", "COMMITTER")
            for part, value in (("NAME", author.name), ("EMAIL", author.mail))
        }
        options = [word for parent in parents if parent for word in ("-p", parent)]
        return self.git.with_env(**identity)("commit-tree", tree, *options, stdin=message)

    def move_to(self, commit: str, snapshot: str) -> None:
        """Take HEAD and the files to a commit, from the snapshot that it was made from."""
        self.intend(commit, snapshot)
        self._finish_pending()

    def intend(self, commit: str, snapshot: str) -> None:
        self.remember(pending=[commit, snapshot, self.git.commit_of("HEAD")])

    def _finish_pending(self) -> None:
        if not (pending := self.recall().get("pending")):
            return
        commit, snapshot, parent = pending
        if self.git.commit_of("HEAD") in (parent, commit):  # Else the user has moved on.
            self._write_files(commit, snapshot)
            self.git("update-ref", "-m", "kata", "HEAD", commit)
            self.git("read-tree", commit)
            self.git.ask("update-index", "-q", "--refresh")
        self.remember(pending=None)

    def _write_files(self, commit: str, snapshot: str) -> None:
        """What the snapshot has not kept stays as it is: a save made since, or an ignored file."""
        if not (paths := self.differences(snapshot, commit)):
            return
        paths -= self.differences(snapshot, self.snapshot())
        old, new = (paths & self._paths_in(tree) for tree in (snapshot, commit))
        landing = self.private / "landing"
        shutil.rmtree(landing, ignore_errors=True)
        self._scratch("read-tree", commit)
        listed = "".join(f"{path}\0" for path in new)
        self._scratch("checkout-index", f"--prefix={landing}/", "-z", "--stdin", stdin=listed)
        for path in old - new:
            with suppress(FileNotFoundError):
                (self.root / path).unlink()
        for path in new:
            if path in old or make_room(self.root, path):
                (landing / path).replace(self.root / path)

    def _paths_in(self, tree: str) -> set[str]:
        return set(self.git.items("ls-tree", "-rz", "--name-only", tree))

    def differences(self, one: str, other: str) -> set[str]:
        return set(self.git.items("diff-tree", "-r", "-z", "--name-only", one, other))
