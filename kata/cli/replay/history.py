"""The replay of a git repository: a stop for each commit, which is read when its turn comes."""

import shlex
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from rich.console import RenderableType

from kata.cli.replay.tour import Scene, signpost
from kata.cli.views import screen as views
from kata.cli.views.commits import file_change, message
from kata.dojo.core.errors import UsageError
from kata.dojo.core.options import OldCommit, Options
from kata.dojo.core.project import project_of
from kata.dojo.core.text import counted
from kata.dojo.core.tree import Tree
from kata.dojo.core.verdict import Run
from kata.dojo.practice.partner.revealing import kept_out
from kata.dojo.practice.state import FILE, read_state
from kata.dojo.shell.copies import mirror
from kata.dojo.shell.disk import files_in
from kata.dojo.shell.pythons import python_for
from kata.dojo.shell.runner import Pool
from kata.dojo.shell.store.commits import Checkouts, History


class HistoryReplay:
    most_runners: int | None = 1  # Somebody's tests may hold a port or a file, so they take turns.

    def __init__(self, target: str, tags: bool, span: str | None, python: str | None) -> None:
        self.folder = Path(target).resolve()
        self.history = History.of(self.folder)
        self.commits = self.history.commits(span, tags)
        if not self.commits:
            where = f"the range {span}" if span else "the branch that it is on"
            raise UsageError(f"{target} has no {'tagged ' * tags}commit in {where}.")
        self.python = python_for(self.folder, python)
        self.checkouts = Checkouts(self.history)
        self.command = [target, *["--tags"] * tags, *(["--python", python] if python else [])]
        self.end = (span or "").partition("..")[2]

    def __len__(self) -> int:
        return len(self.commits)

    def opening(self) -> list[RenderableType]:
        python, why = self.python
        words = f"{counted(len(self), 'commit')}. The tests run in {python} ({why})."
        return [views.plain(words, "dim")]

    def scene(self, at: int) -> Scene:
        commit = self.commits[at]
        place = " · ".join([*commit.tags, commit.hash[:9], f"commit {at + 1} of {len(self)}"])
        changes = [file_change(patch) for patch in self.history.patches(commit)]
        return Scene([signpost(place)], message(commit), changes or ["It changes no file."])

    def trial(self, at: int) -> tuple[Tree, Options]:
        checkout = self.checkouts.folder_at(self.commits[at].hash)
        tree = mirror(checkout, files_in(checkout))
        original = "" if self.history.is_bare else str(self.folder)
        project, hidden = project_of(tree, original, self.python.path), None
        with suppress(KeyError, UsageError):  # In a practice, tests may be yet to be revealed.
            hidden = kept_out(read_state(tree[FILE]).hidden, tree, project)
        return tree, Options(project, OldCommit(str(checkout)), hidden=hidden)

    def runs(self, pool: Pool) -> Iterator[Run]:
        return pool.map(lambda run, at: run(*self.trial(at)), range(len(self)))

    def row(self, at: int) -> dict[str, str | None]:
        commit = self.commits[at]
        named = {"commit": commit.hash, "tag": next(iter(commit.tags), None)}
        return {**named, "move": commit.move, "heading": commit.heading}

    def farewell(self, at: int) -> str:
        if at == len(self):
            return "That was the last commit."
        span = f"{(self.commits[at].since or '')[:9]}..{self.end}"
        return f"Go on later with `kata replay {shlex.join([*self.command, '--range', span])}`"
