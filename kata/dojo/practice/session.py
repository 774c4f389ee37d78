"""One command on a practice: read the situation from the store, decide, and apply the outcome."""

from collections.abc import Callable, Sequence
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from kata.dojo.core.errors import UsageError
from kata.dojo.core.moves import Checkpoint
from kata.dojo.core.project import KATA, Project, project_of
from kata.dojo.core.runner import USUAL, Options, Runs
from kata.dojo.core.tree import Tree, changed
from kata.dojo.core.verdict import Run
from kata.dojo.core.written_tests import kept_out
from kata.dojo.practice.events import Event, LeftOut, Untracked
from kata.dojo.practice.history import FAILING, Entry, latest
from kata.dojo.practice.situation import Commit, Decision, Outcome, Situation
from kata.dojo.practice.state import FILE, State, read_state, render_state
from kata.dojo.practice.store import Store
from kata.dojo.steps.model import Kata


class Recording(NamedTuple):
    kata: Kata
    cards: Sequence[str] = ()
    next_kata: str = ""


Recordings = Callable[[str], Recording]  # By a kata's name. It may raise a UsageError.


class Session:
    """Make a new one for each command: `Session(store, runner.run, recordings, now).do(check)`."""

    def __init__(self, store: Store, run: Runs, recordings: Recordings, now: datetime) -> None:
        self.store, self._run, self._recordings, self._now = store, run, recordings, now
        self._found = store.work()
        self.work, self.notes = self._found.files, store.recall()
        self._runs: dict[object, Run] = {}

    def do(self, decide: Decision) -> Outcome:
        outcome = decide(self.situation, self.run)
        if outcome.notes:
            self.store.remember(**outcome.notes)
        news = self.commit(outcome.commit) if outcome.commit else []
        untold = [each for each in news if not _is_among(each, outcome.events)]
        return outcome._replace(events=[*outcome.events, *untold])

    @cached_property
    def state(self) -> State:
        if FILE not in self.work:
            raise self.missing_state()
        return read_state(self.work[FILE])

    def missing_state(self) -> UsageError:
        return UsageError(f"{FILE} is missing. Undo brings it back.")

    @cached_property
    def project(self) -> Project:
        return KATA if self.state.is_a_kata else project_of(self.work)

    def run(self, tree: Tree, options: Options = USUAL) -> Run:
        """Without the tests that are yet to be revealed. No run is made twice."""
        hidden = self.state.hidden if options.hidden is None else options.hidden
        options = options._replace(
            project=self.project, hidden=kept_out(hidden, tree, self.project)
        )
        edits = ((path, tree.get(path)) for path in changed(self.work, tree))
        if (key := (*edits, repr(options))) not in self._runs:
            self._runs[key] = self._run(tree, options)
        return self._runs[key]

    @cached_property
    def situation(self) -> Situation:
        state, history = self.state, self.store.history()
        situation = Situation(
            state,
            self.work,
            self._checkpoint(latest(history, "Phase")),
            self._now,
            history,
            is_checked=self._is_checked(history),
            is_mid_merge=self._found.is_mid_merge,
            project=self.project,
            user=self._found.user,
            notes=self.notes,
            left_out=self._left_out(),
            landed=self.store.last_landed() if state.writes_the_code else {},
            when_asked=self._when_asked(history) if state.asked else {},
            origin=self.store.tree(history[0]) if state.rules else {},
        )
        return self._with_the_recording(situation) if state.is_a_kata else situation

    def _checkpoint(self, entry: Entry) -> Checkpoint:
        """Format 1 did not always name the tests that failed, so then they are run."""
        tree, red = self.store.tree(entry), entry.tests("Red")
        if entry.facts.get("Phase") == FAILING and not red:
            red = self.run(tree).red
        return Checkpoint(tree, entry.number("Passed"), red, entry.tests("Parked"))

    def _when_asked(self, history: Sequence[Entry]) -> Tree:
        asking = [entry for entry in history if self.state.asked in entry.tests("Asked")]
        return self.store.tree((asking or history)[-1])

    def _is_checked(self, history: Sequence[Entry]) -> bool:
        is_committed = not self.store.changed_since(history[-1])
        return is_committed and self.store.changed_since(latest(history, "Verdict")) <= {FILE}

    def _left_out(self) -> Sequence[LeftOut | Untracked]:
        """An untracked file is named only once."""
        if unnamed := sorted({*self._found.untracked} - {*self.notes.get("untracked", ())}):
            return [*self._found.left_out, Untracked(unnamed)]
        return self._found.left_out

    def _with_the_recording(self, situation: Situation) -> Situation:
        try:
            kata, cards, next_kata = self._recordings(self.state.kata)
        except UsageError as why:
            return situation._replace(recorded=str(why))
        return situation._replace(recorded=kata, cards=cards, next_kata=next_kata)

    def commit(self, commit: Commit) -> list[Event]:
        """Commit the work, with the commit's tree and state in its place."""
        situation = self.situation
        author = commit.author or situation.author
        authors = [author, *(each for each in self.state.people if each != author)]
        entry = commit.entry.stating(Hints=self.notes.get("hints_unreported"))
        files = dict(self.work if commit.tree is None else commit.tree)
        if commit.state != self.state and files.get(FILE) == self.work.get(FILE):
            files[FILE] = render_state(commit.state)
        news = self.store.commit(entry, files, authors, commit.is_a_check)
        self.store.remember(hints_unreported=0)
        self.state = commit.state
        return [*news, *situation.left_out]


def _is_among(event: Event, events: Sequence[Event]) -> bool:
    return any(event is each for each in events)  # Tuples of two kinds may be equal.
