"""`Store`, the port through which a practice is read and changed, and a store in memory.

Git is the other store: see `kata.dojo.shell.practising.session`. The same tests hold both.
"""

import re
from collections.abc import Sequence, Set
from datetime import datetime
from typing import NamedTuple, Protocol, Unpack

from kata.dojo.core.tree import Tree, changed
from kata.dojo.practice.events import Event, LeftOut
from kata.dojo.practice.history import Entry, committed, message
from kata.dojo.practice.situation import Notes
from kata.dojo.practice.state import FILE, PARTNER, Person

BEFORE, SAVE = "before", "save"  # An undo point is before a command, or is a save that `watch` saw.
POSITION = re.compile(r"^(?:step|move) = .*", re.MULTILINE)  # In practice.toml.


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

    def __init__(self, now: datetime) -> None:
        self.now = now
        self.files: dict[str, str] = {}
        self._commits: list[Entry] = []
        self._points: list[Entry] = []
        self._trees: dict[str, Tree] = {}
        self._tips: dict[str, int] = {}
        self._notes: Notes = {}

    def work(self) -> Work:
        return Work(dict(self.files))

    def history(self) -> Sequence[Entry]:
        return list(self._commits)

    def undo_points(self) -> Sequence[Entry]:
        return list(self._points)

    def tree(self, entry: Entry) -> Tree:
        return self._trees[entry.hash]

    def tip(self, point: Entry) -> int:
        """The number, from 0, of the commit that was the last when this undo point was kept."""
        return self._tips[point.hash]

    def changed_since(self, entry: Entry) -> Set[str]:
        return set(changed(self.tree(entry), self.files))

    def last_landed(self) -> Tree:
        after = self._commits[::-1]
        for entry, before in zip(after, [*after[1:], None], strict=True):
            if entry.kind != "undo" and self._position(entry) != self._position(before):
                return self.tree(entry)
        return {}

    def _position(self, entry: Entry | None) -> list[str]:
        return POSITION.findall(self.tree(entry).get(FILE, "")) if entry else []

    def commit(
        self, entry: Entry, files: Tree, authors: Sequence[Person], is_a_check: bool
    ) -> Sequence[Event]:
        if self._commits:
            before = self.tree(self._commits[-1]) if is_a_check else self.files
            self.keep_point(BEFORE, entry.subject, before)
        self.add_commit(self._dated(message(entry, authors[1:]), authors[0]), files)
        self.files = dict(files)
        return []

    def keep_point(self, kind: str, heading: str, files: Tree) -> None:
        point = self._dated(point_message(kind, heading), PARTNER)
        self.add_point(point, files, tip=len(self._commits) - 1)

    def _dated(self, text: str, author: Person) -> Entry:
        return committed(text, author, int(self.now.timestamp()))

    def add_commit(self, entry: Entry, files: Tree) -> None:
        """Just that: the files stay as they are, and no undo point is kept."""
        self._commits.append(self._stored(entry, files, str(len(self._commits))))

    def add_point(self, point: Entry, files: Tree, tip: int) -> None:
        hash = f"point-{len(self._points)}"
        self._points.append(self._stored(point, files, hash))
        self._tips[hash] = tip

    def _stored(self, entry: Entry, files: Tree, hash: str) -> Entry:
        self._trees[hash] = dict(files)
        return entry._replace(hash=hash)

    def recall(self) -> Notes:
        return self._notes.copy()

    def remember(self, **notes: Unpack[Notes]) -> None:
        self._notes.update(notes)


def point_message(kind: str, heading: str) -> str:
    return message(Entry(kind, heading, facts={"Point": kind}), [])
