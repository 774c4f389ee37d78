"""What a command is given, and what it gives back. Both are plain values."""

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from hashlib import sha256
from typing import Any, NamedTuple, TypedDict

from kata.dojo.core.errors import UsageError
from kata.dojo.core.moves import Change, Checkpoint, Kind, name_move
from kata.dojo.core.project import KATA, Project
from kata.dojo.core.runner import Runs
from kata.dojo.core.tree import Tree, as_source
from kata.dojo.core.verdict import Run
from kata.dojo.practice import positions, turns
from kata.dojo.practice.constraints import Breach, breaches
from kata.dojo.practice.events import Event, LeftOut, Untracked
from kata.dojo.practice.history import Entry
from kata.dojo.practice.state import NOBODY, Person, State, lookup
from kata.dojo.steps.formats import Card, read_card
from kata.dojo.steps.model import Kata

CARD_FILE = "FEATURE.md"
NOTHING: Tree = {}


class Notes(TypedDict, total=False):
    """What one copy of a practice remembers outside its history. These are notes.json's keys."""

    me: str | None  # The name of the person whose copy it is.
    hints_for: str  # The subject of the last hint,
    hints_given: int  # and how many hints that subject has had.
    hints_unreported: int  # Those that no commit has counted yet.
    leap: str  # A digest of the tests for which the partner has warned of a leap.
    weak: str  # The same, for tests that were called weak.
    impurities_told: list[str]
    untracked: Sequence[str]  # The files that the user has been told of.

    # Only a practice in git has the rest.
    steps: str | None  # The steps folder, if it is not the shipped one.
    python: str | None  # The one that the user named.
    founded: bool  # `init` made the repository.
    folder: str  # In the user's own repository: where the practice lies.
    remote: str | None
    pushed: Mapping[str, str | None]  # The last commit that went to each URL.
    pending: Sequence[Any] | None  # A `Pending`, until the folder has been written.
    preview: Sequence[Any] | None  # A `Preview`, while the hooks run.

    # For `kata record`.
    draft: Any  # A `Draft`, or None.
    ours: Sequence[Tree]
    rebase_onto: str | None
    rebase_branch: str | None
    rebase_conflict: bool | None


NO_NOTES: Notes = {}


class Situation(NamedTuple):
    """A practice as one command finds it."""

    state: State
    work: Tree  # The files that would be committed.
    checkpoint: Checkpoint
    now: datetime
    history: Sequence[Entry] = ()  # From the practice's start.
    is_checked: bool = False  # The work has been judged and committed just as it stands.
    is_mid_merge: bool = False
    project: Project = KATA
    user: Person | None = None  # As git knows them.
    notes: Notes = NO_NOTES
    left_out: Sequence[LeftOut | Untracked] = ()
    recorded: Kata | str = "this practice has no recorded kata."  # The kata, or why there is none.
    cards: Sequence[str] = ()  # The names of the kata's feature cards.
    landed: Tree = NOTHING  # The files just after the partner's last move.
    when_asked: Tree = NOTHING  # The files when the learner was asked for a test.
    next_kata: str = ""  # In the list of katas.
    origin: Tree = NOTHING  # The files at the start, if there are rules to keep.

    @property
    def kata(self) -> Kata:
        if isinstance(self.recorded, str):
            raise UsageError(self.recorded)
        return self.recorded

    @property
    def has_kata(self) -> bool:
        """Could its recording be loaded?"""
        return not isinstance(self.recorded, str)

    @property
    def digest_of_tests(self) -> str:
        return sha256(ascii(self.project.tests(self.work)).encode()).hexdigest()

    @property
    def position(self) -> int:
        return positions.position(self.kata, self.state, self.work)

    @property
    def card(self) -> Card | None:
        if not (self.state.feature and CARD_FILE in self.work):
            return None
        text = as_source(self.work[CARD_FILE])
        return read_card(CARD_FILE, text, self.state.kata, self.state.feature)

    @property
    def author(self) -> Person:
        """Whoever said that this copy is theirs, or else whoever has the keyboard."""
        me = lookup(self.state.people, self.notes.get("me") or "")
        return me or turns.driver(self.state, self.now) or self.user or NOBODY

    @property
    def breaches(self) -> list[Breach]:
        return breaches(self.state.rules, self.origin, self.work, self.project)

    def change(self, run: Run, tree: Tree | None = None) -> Change:
        """From the checkpoint to the work, or to this tree."""
        tree = self.work if tree is None else tree
        return Change(self.checkpoint, tree, run, self.project, self.state.hidden)


class Commit(NamedTuple):
    entry: Entry
    state: State
    tree: Tree | None = None  # In place of the work.
    author: Person | None = None  # In place of the situation's.
    is_a_check: bool = False  # Undo then goes back to the commit before, not to this very work.


class Outcome(NamedTuple):
    events: Sequence[Event]
    commit: Commit | None = None
    notes: Notes = NO_NOTES  # To remember.
    yes: bool = True  # False: exit with 1.


Decision = Callable[[Situation, Runs], Outcome]


def including_the_work(entry: Entry, situation: Situation, verdict: Run, run: Runs) -> Entry:
    """A command makes one commit. If that takes in a move that was never checked, it says so."""
    if situation.is_checked:
        return entry
    naming = name_move(situation.change(verdict), run)
    if naming.kind not in list(Kind):
        return entry
    return entry.stating(Includes=f"{naming.kind}: {naming.heading}", By=situation.author.name)
