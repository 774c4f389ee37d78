"""Carrying a change through the later moves, by git's own rebase in the practice folder."""

import re
import shlex
from collections.abc import Sequence

from kata.dojo.core.errors import No, Refusal
from kata.dojo.core.tree import Tree
from kata.dojo.practice.ledger import Entry
from kata.dojo.practice.undo import SAVE
from kata.dojo.shell.store import points
from kata.dojo.shell.store.git import GitFailed, version
from kata.dojo.shell.store.log import entries
from kata.dojo.shell.store.repository import Repository
from kata.dojo.steps.history import DOJO_MAIL, DOJO_NAME, Commit, fast_import
from kata.dojo.steps.model import Move

RECORDED = "refs/kata/recorded"
WAYS_ON = "then run `kata record` again. `kata record --abort` gives up. No step file has changed."


class Rebase:
    """While one is under way, the local notes say where it began and whether it met a conflict."""

    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        self.todo = repository.private / "todo"
        self.git = repository.git.with_env(
            GIT_EDITOR="true",
            GIT_SEQUENCE_EDITOR=f"cp {shlex.quote(self.todo.as_posix())}",
            GIT_AUTHOR_NAME=DOJO_NAME,
            GIT_AUTHOR_EMAIL=DOJO_MAIL,
        )

    @property
    def onto(self) -> str | None:
        return self.repository.recall().get("rebase_onto")

    @property
    def has_moved_the_folder(self) -> bool:
        """Not so after `git rebase --abort`, whatever the user has done since."""
        if not self.onto:
            return False
        return self.repository.is_mid_merge() or any("Carried" in e.facts for e in self._made())

    @property
    def awaits_the_user(self) -> bool:
        return bool(self.repository.recall().get("rebase_conflict")) and self.has_moved_the_folder

    def begin(self, moves: Sequence[Move]) -> None:
        """HEAD is the first of these moves, as changed. Put the others on top of it."""
        commits = [
            Commit(f"{move.label}\n\nKata-Carried: {number}\n", move.tree)
            for number, move in enumerate(moves)
        ]
        self.git.raw("fast-import", "--quiet", "--force", stdin=fast_import(RECORDED, commits))
        _, *later = entries(self.git, RECORDED)
        self.todo.write_text("".join(["noop\n", *(f"pick {each.hash}\n" for each in later)]))
        branch = self.git.branch()
        self.repository.remember(rebase_onto=self.git.commit_of("HEAD"), rebase_branch=branch)
        keep = (
            ["--empty=keep"] if version() >= (2, 26) else []
        )  # An older git stops at such a move.
        self._rebase("--interactive", *keep, "--no-autosquash", "--no-autostash", "HEAD")

    def go_on(self) -> None:
        snapshot = self.repository.snapshot().tree
        files = self.git.tree(snapshot).items()
        if marked := [path for path, text in files if re.search("(?m)^(<{7}|>{7}) ", text)]:
            raise No(f"{', '.join(marked)} still has conflict markers. Resolve them, {WAYS_ON}")
        if self.repository.is_mid_merge():  # Else the user has seen it through with git.
            points.keep(self.repository, snapshot, SAVE, "a conflict resolved")
            self.git("read-tree", "--reset", snapshot)
            self.git.ask("update-index", "-q", "--refresh")
            self._rebase("--continue")

    def trees(self, count: int) -> list[Tree]:
        """The tree of each move that `begin` was given."""
        trees = [self.git.tree(self.onto or "HEAD")]
        commits = by_move(self._made())
        for number in range(1, count):
            trees.append(self.git.tree(commits[number]) if number in commits else trees[-1])
        return trees

    def end(self) -> None:
        """Put the folder back at the changed move. What it held stays within undo's reach."""
        if (onto := self.onto) and self.has_moved_the_folder:
            snapshot = self.repository.snapshot().tree
            points.keep(self.repository, snapshot, SAVE, "a later move, during a record")
            if self.git.ask("rebase", "--abort") is None:
                self.git.ask("rebase", "--quit")
            self.git("read-tree", snapshot)  # So that files which only later moves have go too.
            self.git("checkout", "--force", "--quiet", *self._branch(), onto)
        self.repository.remember(rebase_onto=None, rebase_conflict=None)

    def _branch(self) -> list[str]:
        branch = self.repository.recall().get("rebase_branch")
        return ["-B", branch] if branch else ["--detach"]

    def _made(self) -> list[Entry]:
        return entries(self.git, f"{self.onto}..HEAD")

    def _rebase(self, *words: str) -> None:
        self.repository.remember(rebase_conflict=None)
        try:
            self.git("rebase", *words)
        except GitFailed as failure:
            if not (files := self.git.items("diff", "--name-only", "-z", "--diff-filter=U")):
                raise Refusal(f"the change could not be carried on: {failure.said}") from None
            self.repository.remember(rebase_conflict=True)
            move = self.git("log", "-1", "--format=%s", "REBASE_HEAD")
            resolve = f"Resolve {', '.join(files)}"
            raise No(f"your change conflicts with {move}. {resolve}, {WAYS_ON}") from None


def by_move(made: Sequence[Entry]) -> dict[int, str]:
    """Which commit ends which move. A commit of the user's own stands for a move that has none.

    >>> mine, third = Entry("", "resolved", hash="a"), Entry("", "", "", {"Carried": "2"}, hash="b")
    >>> by_move([mine, third])
    {1: 'a', 2: 'b'}
    """
    carried = {entry.number("Carried") for entry in made}
    commits, number = {}, 0
    for entry in made:
        number = entry.number("Carried") or number + (number + 1 not in carried)
        commits[number] = entry.hash
    return commits
