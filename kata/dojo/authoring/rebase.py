"""Carrying a change through the later moves, by git's own rebase in the practice folder."""

import re
import shlex
from collections.abc import Sequence

from kata.dojo.authoring.material import material
from kata.dojo.errors import No, Refusal
from kata.dojo.git import DOJO_MAIL, DOJO_NAME, GitFailed
from kata.dojo.practice import ledger, points
from kata.dojo.practice.repository import Repository
from kata.dojo.steps.history import Commit, fast_import, to_commits, to_steps
from kata.dojo.steps.model import Kata, Move

RECORDED = "refs/kata/recorded"
WAYS_ON = "then run `kata record` again. `kata record --abort` gives up. No step file has changed."
# Git notes how each conflict was resolved, so that a second try does not ask again.
RERERE = {"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": "rerere.enabled", "GIT_CONFIG_VALUE_0": "1"}


class Rebase:
    """While one is under way, the local notes say where it began and why it has stopped."""

    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        self.todo = repository.private / "todo"
        self.git = repository.git.with_env(
            GIT_EDITOR="true",
            GIT_SEQUENCE_EDITOR=f"cp {shlex.quote(self.todo.as_posix())}",
            GIT_AUTHOR_NAME=DOJO_NAME,
            GIT_AUTHOR_EMAIL=DOJO_MAIL,
            **RERERE,
        )

    @property
    def onto(self) -> str | None:
        return self.repository.recall().get("rebase_onto")

    @property
    def waits_for(self) -> str | None:
        """ "conflict" or "mending". None if it is not under way, or was killed."""
        if self.git.commit_of("HEAD") == self.onto and not self.repository.is_mid_merge():
            return None  # The user has run `git rebase --abort`.
        return self.repository.recall().get("rebase_waits_for")

    def begin(self, moves: Sequence[Move]) -> None:
        """HEAD is the first of these moves, as changed. Put the others on top of it."""
        commits = [Commit(f"{move.label}\n", move.tree) for move in moves]
        self.git.raw("fast-import", "--quiet", "--force", stdin=fast_import(RECORDED, commits))
        self.repository.remember(rebase_onto=self.git.commit_of("HEAD"))
        _, *later = ledger.entries(self.git, RECORDED)
        self._pick(later)

    def go_on(self) -> None:
        waits_for = self.waits_for
        if not self.repository.is_mid_merge():  # The user has seen it through with git.
            return
        if marked := self._marked():
            raise No(f"{', '.join(marked)} still has conflict markers. Resolve them, {WAYS_ON}")
        snapshot = self.repository.snapshot()
        points.keep(self.repository, snapshot, points.SAVE, f"{waits_for} settled")
        self.git("read-tree", "--reset", snapshot)
        self.git.ask("update-index", "-q", "--refresh")
        if waits_for == "mending":
            self.git("commit", "--amend", "--allow-empty", "--no-edit", "--quiet")
        self._rebase("--continue")

    def stop_at(self, move: Move, fault: str) -> No:
        """Go back to a move that the change has spoilt, so that it can be mended too."""
        carried = ledger.entries(self.git, f"{self.onto}..HEAD")
        at = [entry.heading for entry in carried].index(move.label)
        self.git("reset", "--hard", "--quiet", carried[at].hash)
        self._pick(carried[at + 1 :], "break")
        self.repository.remember(rebase_waits_for="mending")
        return No(f"{move.label}: {fault}. The folder is now at that move. Mend it, {WAYS_ON}")

    def result(self, kata: Kata, edited: Move) -> Kata:
        """The kata with the trees that the rebase made, and its words as they are."""
        carried = {e.heading: e.hash for e in ledger.entries(self.git, f"{self.onto}..HEAD")}
        carried[edited.label] = self.onto or "HEAD"
        commits = to_commits(kata)
        for at in range(kata.moves.index(edited) + 1, len(commits)):
            commit = carried.get(kata.moves[at - 1].label)
            tree = material(kata, self.git.tree(commit)) if commit else commits[at - 1].tree
            commits[at] = commits[at]._replace(tree=tree)
        return kata._replace(steps=to_steps(commits))

    def end(self) -> None:
        """Put the folder back at the changed move."""
        if onto := self.onto:
            snapshot = self.repository.snapshot()
            if self.repository.differences("HEAD", snapshot):
                points.keep(self.repository, snapshot, points.SAVE, "in the middle of a record")
            if self.git.ask("rebase", "--abort") is None:
                self.git.ask("rebase", "--quit")
            self.git("reset", "--hard", "--quiet", onto)
            self.repository.remember(rebase_onto=None, rebase_waits_for=None)

    def _pick(self, entries: Sequence[ledger.Entry], first: str = "noop") -> None:
        self.todo.write_text("\n".join([first, *(f"pick {each.hash}" for each in entries), ""]))
        self._rebase("--interactive", "--empty=keep", "--no-autosquash", "--no-autostash", "HEAD")

    def _rebase(self, *words: str) -> None:
        self.repository.remember(rebase_waits_for=None)
        try:
            self.git("rebase", *words)
        except GitFailed as failure:
            if not self._unmerged():
                raise Refusal(f"the change could not be carried on: {failure.said}") from None
            self.repository.remember(rebase_waits_for="conflict")
            if not (marked := self._marked()) and self._was_resolved_before():
                return self.go_on()
            move = self.git("log", "-1", "--format=%s", "REBASE_HEAD")
            files = ", ".join(marked or self._unmerged())
            raise No(f"your change conflicts with {move}. Resolve {files}, {WAYS_ON}") from None

    def _was_resolved_before(self) -> bool:
        return not self.git("rerere", "remaining")

    def _unmerged(self) -> list[str]:
        return self.git.items("diff", "--name-only", "-z", "--diff-filter=U")

    def _marked(self) -> list[str]:
        files = self.git.tree(self.repository.snapshot())
        return [path for path, text in files.items() if re.search("(?m)^(<{7}|>{7}) ", text)]
