"""A practice in a folder: git as its `Store`, and a session that knows this machine."""

from collections.abc import Callable, Iterator, Sequence, Set
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from functools import cache, cached_property, partial
from itertools import pairwise
from typing import Unpack

from kata.dojo.core.errors import UsageError
from kata.dojo.core.project import Project
from kata.dojo.core.runner import USUAL, Options
from kata.dojo.core.text import decode
from kata.dojo.core.tree import Tree, changed
from kata.dojo.core.verdict import Run
from kata.dojo.core.written_tests import kept_out
from kata.dojo.practice.events import Event, NewFiles, NotOverwritten, RoomNews, Tested, Untracked
from kata.dojo.practice.history import Entry, message
from kata.dojo.practice.session import Recording, Session
from kata.dojo.practice.situation import Commit, Decision, Notes, Outcome
from kata.dojo.practice.state import FILE, Person, read_state
from kata.dojo.practice.store import Work
from kata.dojo.shell.library import Library
from kata.dojo.shell.practising.runners import Runners
from kata.dojo.shell.store.committing import Draft, Retest, commit_draft, undo_points
from kata.dojo.shell.store.repository import (
    NoPractice,
    Repository,
    git_user,
    since_the_start,
    start_of,
)
from kata.dojo.steps.model import Kata


class GitStore:
    """It serves one command, and sees the folder as it was when that began."""

    def __init__(self, repository: Repository, retest: Retest) -> None:
        self._repository, self._git, self._retest = repository, repository.git, retest
        self._tree = cache(repository.tree)  # Only for hashes, which keep their meaning.
        self.snapshot = repository.snapshot()
        with suppress(UsageError):  # The session will say what is wrong with practice.toml.
            if not repository.is_users_own and read_state(self._files.get(FILE, "")).home:
                repository.remember(folder=repository.prefix)  # Git alone has brought it here.
                self.snapshot = repository.snapshot()

    @property
    def _files(self) -> Tree:
        return self._tree(self.snapshot.tree)

    def work(self) -> Work:
        _, left_out, untracked = self.snapshot
        is_mid_merge, user = self._repository.is_mid_merge(), git_user(self._repository.root)
        return Work(self._files, left_out, untracked, is_mid_merge, user)

    def history(self) -> Sequence[Entry]:
        return self._history

    @cached_property
    def _history(self) -> list[Entry]:
        if not self._git.commit_of("HEAD"):
            raise UsageError("this branch has no commit yet. Go back with `git checkout main`.")
        return since_the_start(self._git)

    def undo_points(self) -> Sequence[Entry]:
        return undo_points(self._repository)

    def tree(self, entry: Entry) -> Tree:
        return self._tree(entry.git_tree)

    def changed_since(self, entry: Entry) -> Set[str]:
        """A path outside the practice's folder starts with a slash, for the repository's top."""
        prefix = self._repository.prefix
        paths = self._git.differences(entry.git_tree, self.snapshot.tree)
        return {p.removeprefix(prefix) if p.startswith(prefix) else f"/{p}" for p in paths}

    def last_landed(self) -> Tree:
        moved_on = ("-1", "-G^(step|move) = ", "--invert-grep", "--grep=^Kata-Move: undo$")
        git_tree = self._git("log", *moved_on, "--format=%T", "--", FILE)
        return self._tree(git_tree) if git_tree else {}

    def commit(
        self, entry: Entry, files: Tree, authors: Sequence[Person], is_a_check: bool
    ) -> Sequence[Event]:
        snapshot, head = self.snapshot.tree, self._history[-1]
        edits = {path: files.get(path) for path in changed(self._files, files)}
        tree, spared = self._sparing_hidden_work(self._repository.amended(snapshot, edits), entry)
        undo_to = head.git_tree if is_a_check else snapshot
        draft = Draft(tree, message(entry, authors[1:]), authors[0], head.hash, undo_to=undo_to)
        commit_draft(self._repository, self.snapshot, draft, self._retest)
        new = sorted(self._git.differences(head.git_tree, snapshot, "--diff-filter=A"))
        return [each for each in (NewFiles(new), NotOverwritten(sorted(spared))) if each.paths]

    def _sparing_hidden_work(self, tree: str, entry: Entry) -> tuple[str, set[str]]:
        """The git tree without its changes to files that hold work which git does not see.

        Otherwise the next commit would take that work in. If the verdict needs them, we stop.
        """
        repository, snapshot = self._repository, self.snapshot.tree
        if not (blocked := repository.snapshots.blocked(snapshot, tree)):
            return tree, blocked
        hidden = blocked - self._git.differences(snapshot, repository.snapshot().tree)
        sparing = repository.snapshots.reverted(tree, hidden, snapshot)
        if hidden and "Verdict" in entry.facts and not entry.agrees_with(self._retest(sparing)):
            repository.require_no_loss(snapshot, tree)
        return sparing, blocked

    def recall(self) -> Notes:
        return self._repository.recall()

    def remember(self, **notes: Unpack[Notes]) -> None:
        self._repository.remember(**notes)


def retest(repository: Repository, runners: Runners, git_tree: str) -> Run:
    """Run a tree that is about to be committed, by its own practice.toml."""
    tree = repository.tree(git_tree)
    state = read_state(tree.get(FILE, ""))
    project = runners.project(state, tree)
    options = Options(project, hidden=kept_out(state.hidden, tree, project))
    return runners.run(repository.tree(repository.snapshot().tree), tree, options)


class GitSession(Session):
    """It adds the steps folder, the project's Python, and the branch that a practice keeps to."""

    def __init__(self, repository: Repository, runners: Runners, steps: str | None = None) -> None:
        self.repository, self.git, self.runners = repository, repository.git, runners
        self.library, self._steps = Library(steps or repository.recall().get("steps")), steps
        store = GitStore(repository, partial(retest, repository, runners))
        self.snapshot, self.has_named_untracked = store.snapshot, False
        self.events: list[Event] = []  # Of all that has been done.
        now = datetime.now(UTC).replace(microsecond=0)
        super().__init__(store, self._run_here, self._recording, now)

    def _run_here(self, tree: Tree, options: Options = USUAL) -> Run:
        return self.runners.run(self.work, tree, options)

    def _recording(self, name: str) -> Recording:
        library = self.library.holder(name)
        return Recording(self.kata, library.card_names(name), _kata_after(name, library))

    @cached_property
    def kata(self) -> Kata:
        return self.library.holder(self.state.kata).kata(self.state.kata)

    @cached_property
    def project(self) -> Project:
        library = self.library.holder(self.state.kata)
        if library.has(self.state.kata):  # A practice can be checked without its steps.
            library.require_runnable(self.state.kata)
        return self.runners.project(self.state, self.work)

    def again(self) -> "GitSession":
        """The folder as it is now."""
        return GitSession(self.repository, self.runners, self._steps)

    def do(self, decide: Decision) -> Outcome:
        """A package that is missing may only be missing from this Python, so that is named."""
        outcome = super().do(decide)
        self.events += outcome.events
        self.has_named_untracked |= any(isinstance(each, Untracked) for each in outcome.events)
        runs = (each for each in outcome.events if isinstance(each, Run))
        if any(run.lacks_a_package for run in runs) and not self.state.is_a_kata:
            return outcome._replace(events=[*outcome.events, Tested(*self.runners.python)])
        return outcome

    def commit(self, commit: Commit) -> list[Event]:
        self.require_its_branch()
        return super().commit(commit)

    def require_its_branch(self) -> None:
        self.repository.require_idle()
        if (branch := self.state.branch) and self.git.branch() != branch:
            raise UsageError(
                f"this practice commits only on {branch}. Run `git checkout {branch}`."
            )

    def report_to_its_room(self) -> None:
        """A fault here must not spoil a command. The next one tries again."""
        if self.repository.rooms.exists():
            from kata.dojo.shell.practising.outbox import report

            with suppress(UsageError, OSError, ValueError):
                report(self.repository, self.state, self.again, self.events)

    def news_of_its_room(self) -> list[RoomNews]:
        if not self.repository.rooms.exists():
            return []
        from kata.dojo.shell.practising.outbox import news

        return news(self.repository)

    def missing_state(self) -> UsageError:
        file = self.repository.prefix + FILE
        last_seen = self.git.ask("log", "-1", "--diff-filter=AM", "--format=%h", "--", file)
        if not (last_seen and start_of(self.git)):
            return NoPractice()
        return UsageError(f"{FILE} is missing. Bring it back: git checkout {last_seen} -- {FILE}")


def _kata_after(name: str, library: Library) -> str:
    with suppress(UsageError):  # A fault in another kata is no reason to stop this one.
        return dict(pairwise(about.name for about in library.abouts())).get(name, "")
    return ""


Command = Callable[[GitSession], Outcome]


@contextmanager
def opened(
    repository: Repository, runners: Runners, steps: str | None = None
) -> Iterator[GitSession]:
    with suppress(OSError, UsageError):  # Pytest loads while git does its part.
        state = read_state(decode((repository.root / FILE).read_bytes(), FILE))
        if state.is_a_kata:
            runners.here.warm_up(None, Options(runners.project(state, {})))
    with repository.held():
        session = GitSession(repository, runners, steps)
        try:
            yield session
        finally:
            session.report_to_its_room()
        if session.has_named_untracked:  # Only now: a command that fails tells nothing else.
            repository.remember(untracked=session.snapshot.untracked)


def runners_for(repository: Repository) -> Runners:
    return Runners(repository.root, repository.private, repository.recall().get("python"))
