"""One command's hold on a practice: the situation that it finds, and the one way to change it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from functools import cache, cached_property

from kata.dojo.core.errors import UsageError
from kata.dojo.core.moves import Checkpoint
from kata.dojo.core.options import USUAL, Options
from kata.dojo.core.project import Project
from kata.dojo.core.text import decode
from kata.dojo.core.tree import Tree, changed
from kata.dojo.core.verdict import Run
from kata.dojo.practice.events import Event, LeftOut, NewFiles, NotOverwritten, Tested, Untracked
from kata.dojo.practice.history import FAILING, Entry, latest, message
from kata.dojo.practice.reveal import kept_out
from kata.dojo.practice.situation import Commit, Decision, Outcome, Situation
from kata.dojo.practice.state import FILE, Role, State, read_state, render_state
from kata.dojo.shell.library import Library
from kata.dojo.shell.practising.runners import Runners
from kata.dojo.shell.store.committing import Draft, commit_draft
from kata.dojo.shell.store.repository import (
    NoPractice,
    Repository,
    git_user,
    since_the_start,
    start_of,
)
from kata.dojo.steps.model import Kata


class Session:
    def __init__(self, repository: Repository, runners: Runners, steps: str | None = None) -> None:
        self.repository, self.git, self.runners = repository, repository.git, runners
        self.notes, self._steps = repository.recall(), steps
        self.library = Library(steps or self.notes.get("steps"))
        self.snapshot = repository.snapshot()
        self._tree = cache(repository.tree)  # Only for hashes, which keep their meaning.
        self.work = self._tree(self.snapshot.tree)
        self._runs: dict[object, Run] = {}
        self.has_named_untracked = False

    def again(self) -> "Session":
        """The folder as it is now."""
        return Session(self.repository, self.runners, self._steps)

    def do(self, decide: Decision) -> Outcome:
        outcome = decide(self.situation, self.run)
        if outcome.notes:
            self.repository.remember(**outcome.notes)
        news = self.commit(outcome.commit) if outcome.commit else []
        events = [*outcome.events, *(each for each in news if not _is_among(each, outcome.events))]
        self.has_named_untracked |= any(isinstance(each, Untracked) for each in events)
        return outcome._replace(events=[*events, *self.python_used(outcome.events)])

    def python_used(self, events: Sequence[Event]) -> list[Event]:
        """A package that is missing may only be missing from this Python."""
        lacks = any(isinstance(each, Run) and each.lacks_a_package for each in events)
        return [Tested(*self.runners.python)] if lacks and not self.state.is_a_kata else []

    @cached_property
    def state(self) -> State:
        if FILE not in self.work:
            raise self._missing()
        state = read_state(self.work[FILE])
        if state.home and not self.repository.is_users_own:  # Git alone has brought it here.
            self.repository.remember(folder=self.repository.prefix)
            self.snapshot = self.repository.snapshot()
            self.work = self._tree(self.snapshot.tree)
        return state

    def _missing(self) -> UsageError:
        file = self.repository.prefix + FILE
        last_seen = self.git.ask("log", "-1", "--diff-filter=AM", "--format=%h", "--", file)
        if not (last_seen and start_of(self.git)):
            return NoPractice()
        return UsageError(f"{FILE} is missing. Bring it back: git checkout {last_seen} -- {FILE}")

    @cached_property
    def project(self) -> Project:
        library = self.library.holder(self.state.kata)
        if library.has(self.state.kata):  # A practice can be checked without its steps.
            library.require_runnable(self.state.kata)
        return self.runners.project(self.state, self.work)

    def run(self, tree: Tree, options: Options = USUAL) -> Run:
        hidden = self.state.hidden if options.hidden is None else options.hidden
        options = options._replace(
            project=self.project, hidden=kept_out(hidden, tree, self.project)
        )
        edits = ((path, tree.get(path)) for path in changed(self.work, tree))
        if (key := (*edits, repr(options))) not in self._runs:
            self._runs[key] = self.runners.run(self.work, tree, options)
        return self._runs[key]

    @cached_property
    def kata(self) -> Kata:
        return self.library.holder(self.state.kata).kata(self.state.kata)

    @cached_property
    def situation(self) -> Situation:
        state = self.state
        if not self.git.commit_of("HEAD"):
            raise UsageError("this branch has no commit yet. Go back with `git checkout main`.")
        history = since_the_start(self.git)
        situation = Situation(
            state,
            self.work,
            self._checkpoint(latest(history, "Phase")),
            datetime.now(UTC).replace(microsecond=0),
            history,
            is_checked=self._is_checked(history),
            is_mid_merge=self.repository.is_mid_merge(),
            project=self.project,
            user=git_user(self.repository.root),
            notes=self.notes,
            left_out=self._left_out(),
            landed=self._landed() if state.role is Role.DRIVER else {},
            origin=self._tree(history[0].git_tree) if state.rules else {},
        )
        return self._with_the_recording(situation) if state.is_a_kata else situation

    def _left_out(self) -> list[LeftOut | Untracked]:
        """An untracked file is named only once."""
        unnamed = sorted({*self.snapshot.untracked} - {*self.notes.get("untracked", ())})
        return (
            [*self.snapshot.left_out, Untracked(unnamed)] if unnamed else [*self.snapshot.left_out]
        )

    def _checkpoint(self, entry: Entry) -> Checkpoint:
        """Format 1 did not always name the tests that failed, so then they are run."""
        tree, red = self._tree(entry.git_tree), entry.tests("Red")
        if entry.facts.get("Phase") == FAILING and not red:
            red = self.run(tree).red
        return Checkpoint(tree, entry.number("Passed"), red, entry.tests("Parked"))

    def _is_checked(self, history: Sequence[Entry]) -> bool:
        judged = latest(history, "Verdict")
        unjudged = self.git.differences(judged.git_tree, self.snapshot.tree)
        is_committed = history[-1].git_tree == self.snapshot.tree
        return is_committed and unjudged <= {self.repository.prefix + FILE}

    def _landed(self) -> Tree:
        moved_on = ("-1", "-G^(step|move) = ", "--invert-grep", "--grep=^Kata-Move: undo$")
        git_tree = self.git("log", *moved_on, "--format=%T", "--", FILE)
        return self._tree(git_tree) if git_tree else {}

    def _with_the_recording(self, situation: Situation) -> Situation:
        try:
            cards = self.library.holder(self.state.kata).card_names(self.state.kata)
            return situation._replace(recorded=self.kata, cards=cards)
        except UsageError as why:
            return situation._replace(recorded=str(why))

    def commit(self, commit: Commit) -> list[Event]:
        """Commit the work, with the commit's tree and state in its place, and keep a way back."""
        repository, situation, snapshot = self.repository, self.situation, self.snapshot.tree
        self.require_its_branch()
        author = commit.author or situation.author
        entry = commit.entry.stating(Hints=self.notes.get("hints_unreported"))
        words = message(entry, [each for each in self.state.people if each != author])
        head = situation.history[-1]
        tree, spared = self._sparing_hidden_work(self._git_tree(commit), commit)
        way_back = head.git_tree if commit.is_a_check else snapshot
        draft = Draft(tree, words, author, head.hash, undo_to=way_back)
        commit_draft(repository, self.snapshot, draft, self._retest)
        repository.remember(hints_unreported=0)
        self.state = commit.state
        new = sorted(self.git.differences(head.git_tree, snapshot, "--diff-filter=A"))
        files = (NewFiles(new), NotOverwritten(sorted(spared)))
        return [*(each for each in files if each.paths), *situation.left_out]

    def _sparing_hidden_work(self, tree: str, commit: Commit) -> tuple[str, set[str]]:
        """The git tree without its changes to files that hold work which git does not see.

        Otherwise the next commit would take that work in. If the verdict needs them, we stop.
        """
        repository, snapshot = self.repository, self.snapshot.tree
        if not (blocked := repository.snapshots.blocked(snapshot, tree)):
            return tree, blocked
        hidden = blocked - self.git.differences(snapshot, repository.snapshot().tree)
        sparing = repository.snapshots.reverted(tree, hidden, snapshot)
        if hidden and "Verdict" in commit.entry.facts:
            run = self.run(self._tree(sparing), Options(hidden=commit.state.hidden))
            if not commit.entry.agrees_with(run):
                repository.require_no_loss(snapshot, tree)
        return sparing, blocked

    def _retest(self, git_tree: str) -> Run:
        return self.again().run(self._tree(git_tree))

    def _git_tree(self, commit: Commit) -> str:
        files = dict(self.work if commit.tree is None else commit.tree)
        if commit.state != self.state and files.get(FILE) == self.work.get(FILE):
            files[FILE] = render_state(commit.state)
        edits = {path: files.get(path) for path in changed(self.work, files)}
        return self.repository.amended(self.snapshot.tree, edits)

    def require_its_branch(self) -> None:
        self.repository.require_idle()
        if (branch := self.state.branch) and self.git.branch() != branch:
            raise UsageError(
                f"this practice commits only on {branch}. Run `git checkout {branch}`."
            )


def _is_among(event: Event, events: Sequence[Event]) -> bool:
    return any(event is each for each in events)  # Tuples of two kinds may be equal.


Command = Callable[[Session], Outcome]


@contextmanager
def opened(repository: Repository, runners: Runners, steps: str | None = None) -> Iterator[Session]:
    with suppress(OSError, UsageError):  # Pytest loads while git does its part.
        state = read_state(decode((repository.root / FILE).read_bytes(), FILE))
        if state.is_a_kata:
            runners.here.warm_up(None, Options(runners.project(state, {})))
    with repository.held():
        yield (session := Session(repository, runners, steps))
        if session.has_named_untracked:  # Only now: a command that fails tells nothing else.
            repository.remember(untracked=session.snapshot.untracked)


def runners_for(repository: Repository) -> Runners:
    return Runners(repository.root, repository.private, repository.recall().get("python"))
