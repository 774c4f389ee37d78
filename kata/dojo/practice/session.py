"""A practice folder as one command finds it, and the one way in which a command changes it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from kata.dojo.core.errors import Refusal
from kata.dojo.core.options import USUAL, Options
from kata.dojo.core.tree import Tree, changed, under
from kata.dojo.core.verdict import Run
from kata.dojo.practice import ledger, partner, points, turns
from kata.dojo.practice.ledger import Entry
from kata.dojo.practice.naming import Footing
from kata.dojo.practice.people import Person, lookup, person
from kata.dojo.practice.repository import Repository
from kata.dojo.practice.state import FILE, State, read_state, render_state
from kata.dojo.shell.disk import read_folder
from kata.dojo.shell.library import Library
from kata.dojo.shell.runner.runner import Runner
from kata.dojo.shell.store.git import Git
from kata.dojo.steps.cards import Card, read_card
from kata.dojo.steps.model import Kata

CARD_FILE = "FEATURE.md"
NOBODY = person("Learner")


class Diff(NamedTuple):
    before: Tree
    after: Tree
    beside: bool = False  # Mine and the recorded, rather than old and new.

    def within(self, *folders: str) -> "Diff":
        return Diff(under(self.before, *folders), under(self.after, *folders))


class Reply(NamedTuple):
    """What a command has to say, in order: Markdown, diffs and verdicts."""

    parts: Sequence[str | Diff | Run]
    yes: bool = True  # False: exit with 1.


def git_user(git: Git) -> Person | None:
    name, mail = git.ask("config", "user.name"), git.ask("config", "user.email")
    try:
        return person(f"{name} <{mail}>" if mail else name) if name else None
    except Refusal:
        return None


def unix_lines(tree: Tree) -> Tree:
    """An editor's choice of line ends makes no difference to Python, nor to us."""
    return {
        p: t.replace("\r\n", "\n") if p.endswith((".py", ".md")) else t for p, t in tree.items()
    }


class Session:
    def __init__(self, repository: Repository, runner: Runner, steps: str | None) -> None:
        self.repository, self.git, self.runner = repository, repository.git, runner
        self.now = datetime.now(UTC).replace(microsecond=0)
        self.notes = repository.recall()
        self._steps = steps
        self.library = Library(steps or self.notes.get("steps"))
        self.snapshot = repository.snapshot()
        self.work = self.tree(self.snapshot)

    def again(self) -> "Session":
        """The folder as it is now, after a change that did not go through this session."""
        return Session(self.repository, self.runner, self._steps)

    def tree(self, revision: str) -> Tree:
        return unix_lines(self.git.tree(revision))

    def run(self, tree: Tree, options: Options = USUAL) -> Run:
        self.hold_runnable()
        return self.runner.run({**self._linked, **tree}, options)

    def hold_runnable(self) -> None:
        """A practice can be checked without its steps, so only a kata at hand is asked."""
        library = self.library.holder(self.state.kata)
        if library.has(self.state.kata):
            library.hold_runnable(self.state.kata)

    @cached_property
    def _linked(self) -> Tree:
        """What lies behind links, which a snapshot holds as links."""
        root = self.repository.root
        return {p: text for p, text in read_folder(root).items() if (root / p).is_symlink()}

    @cached_property
    def state(self) -> State:
        if FILE not in self.work:
            last_seen = self.git("log", "-1", "--diff-filter=AM", "--format=%h", "--", FILE)
            raise Refusal(f"{FILE} is missing. Bring it back: git restore -s {last_seen} {FILE}")
        return read_state(self.work[FILE])

    @cached_property
    def kata(self) -> Kata:
        return self.library.holder(self.state.kata).kata(self.state.kata)

    @cached_property
    def position(self) -> int:
        return partner.position(self.kata, self.state, self.work)

    @cached_property
    def card(self) -> Card | None:
        if not (self.state.feature and CARD_FILE in self.work):
            return None
        return read_card(CARD_FILE, self.work[CARD_FILE], self.state.kata, self.state.feature)

    @cached_property
    def history(self) -> list[Entry]:
        if not self.git.commit_of("HEAD"):
            raise Refusal("this branch has no commit yet. Go back with `git switch main`.")
        return ledger.entries(self.git, "HEAD")

    @cached_property
    def footing(self) -> Footing:
        entry = ledger.latest(self.history, "Phase")
        failing = entry.facts.get("Phase") == ledger.FAILING
        return Footing(self.tree(entry.hash), failing, entry.number("Passed"))

    @cached_property
    def is_checked(self) -> bool:
        """Has the work been judged and committed just as it stands?"""
        judged = ledger.latest(self.history, "Verdict").hash
        unjudged = self.repository.differences(judged, self.snapshot) - {FILE}
        return not (unjudged or self.repository.differences("HEAD", self.snapshot))

    @cached_property
    def author(self) -> Person:
        """Whoever said that this copy is theirs, or else whoever has the keyboard."""
        me = lookup(self.state.people, self.notes.get("me") or "")
        return me or turns.driver(self.state, self.now) or git_user(self.git) or NOBODY

    def commit(
        self,
        entry: Entry,
        tree: Tree | None = None,
        state: State | None = None,
        *,
        undo_to: str | None = None,
        author: Person | None = None,
    ) -> None:
        """Commit the work, with this tree and this state in its place, and keep a way back."""
        files = dict(self.work if tree is None else tree)
        if state not in (None, self.state):
            files[FILE] = render_state(state or self.state)
        edits = {path: files.get(path) for path in changed(self.work, files)}
        git_tree = self.repository.amended(self.snapshot, edits)
        self.commit_git_tree(entry, git_tree, undo_to or self.snapshot, author or self.author)
        self.state = state or self.state

    def commit_git_tree(self, entry: Entry, git_tree: str, undo_to: str, author: Person) -> None:
        self.refuse_mid_merge()
        entry = entry.stating(Hints=self.notes.get("hints_unreported"))
        words = ledger.message(entry, self.co_authors(author))
        commit = self.repository.commit(git_tree, words, author, self.history[-1].hash)
        points.keep(self.repository, undo_to, points.BEFORE, entry.subject)
        self.repository.move_to(commit, self.snapshot)
        self.repository.remember(hints_unreported=0)

    def refuse_mid_merge(self) -> None:
        if self.repository.is_mid_merge():
            raise Refusal("git is in the middle of a merge or a rebase here. Finish or abort it.")

    def co_authors(self, author: Person) -> list[Person]:
        return [each for each in self.state.people if each != author]


@contextmanager
def opened(folder: Path, runner: Runner, steps: str | None = None) -> Iterator[Session]:
    repository = Repository.around(folder)
    runner.warm_up(read_folder(repository.root))  # Pytest loads while git does its part.
    with repository.held():
        yield Session(repository, runner, steps)
