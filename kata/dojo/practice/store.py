"""`Store`, the port through which a practice is read and changed, and a store in memory.

Git is the other store: see `kata.dojo.shell.practising.session`. The same tests hold both.
"""

from collections.abc import Sequence, Set
from datetime import datetime
from typing import NamedTuple, Protocol, Unpack

from kata.dojo.core.tree import Tree, changed
from kata.dojo.practice.events import Event, LeftOut
from kata.dojo.practice.history import Entry, message, read_entry
from kata.dojo.practice.situation import Notes
from kata.dojo.practice.state import FILE, Person, read_state

BEFORE, SAVE = "before", "save"  # An undo point is before a command, or is a save that `watch` saw.


class Work(NamedTuple):
    """The user's files, as a command finds them."""

    files: Tree  # Those that a commit would take.
    left_out: Sequence[LeftOut] = ()  # Secrets and large files.
    untracked: Sequence[str] = ()  # The other new files that a commit would not take.
    is_mid_merge: bool = False
    user: Person | None = None


class Store(Protocol):
    def work(self) -> Work: ...

    def history(self) -> Sequence[Entry]:
        """The commits from the practice's start, the oldest first."""

    def undo_points(self) -> Sequence[Entry]:
        """The oldest first."""

    def tree(self, entry: Entry) -> Tree:
        """The files of a commit or of an undo point."""

    def changed_since(self, entry: Entry) -> Set[str]:
        """The paths at which the work differs from this commit."""

    def last_landed(self) -> Tree:
        """The files just after the last commit, other than an undo, that changed the position."""

    def commit(
        self, entry: Entry, files: Tree, authors: Sequence[Person], is_a_check: bool
    ) -> Sequence[Event]:
        """Commit these files, make them the work, and say what the user should know of that.

        The first author is the main one. An undo point keeps the work as it was before, or for a
        check, the commit before.
        """

    def recall(self) -> Notes: ...

    def remember(self, **notes: Unpack[Notes]) -> None: ...


class MemoryStore:
    """A practice with no disk and no git. Its user edits `files`, and keeps `now` up to date."""

    def __init__(self, first: Entry, files: Tree, authors: Sequence[Person], now: datetime) -> None:
        self.files, self.now = dict(files), now
        self._trees: dict[str, Tree] = {}
        self._commits = [self._stored(first, files, authors[0])]
        self._points: list[Entry] = []
        self._notes: Notes = {}

    def work(self) -> Work:
        return Work(dict(self.files))

    def history(self) -> Sequence[Entry]:
        return list(self._commits)

    def undo_points(self) -> Sequence[Entry]:
        return list(self._points)

    def tree(self, entry: Entry) -> Tree:
        return self._trees[entry.hash]

    def changed_since(self, entry: Entry) -> Set[str]:
        return set(changed(self.tree(entry), self.files))

    def last_landed(self) -> Tree:
        landed: Tree = {}
        position = "", ""
        for entry in self._commits:
            state = read_state(self.tree(entry)[FILE])
            if (state.step, state.move) != position and entry.kind != "undo":
                landed = self.tree(entry)
            position = state.step, state.move
        return landed

    def commit(
        self, entry: Entry, files: Tree, authors: Sequence[Person], is_a_check: bool
    ) -> Sequence[Event]:
        before = self.tree(self._commits[-1]) if is_a_check else self.files
        self._points.append(self._stored(Entry(BEFORE, entry.subject), before, authors[0]))
        self._commits.append(self._stored(entry, files, authors[0]))
        self.files = dict(files)
        return []

    def recall(self) -> Notes:
        return self._notes.copy()

    def remember(self, **notes: Unpack[Notes]) -> None:
        self._notes.update(notes)

    def _stored(self, entry: Entry, files: Tree, author: Person) -> Entry:
        """The entry as it would be read back from a commit's message."""
        hash, time = str(len(self._trees)), int(self.now.timestamp())
        self._trees[hash] = dict(files)
        return read_entry(message(entry, []))._replace(hash=hash, author=author.name, time=time)
