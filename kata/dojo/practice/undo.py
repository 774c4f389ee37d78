"""`undo`: back to the files as they were before a command, or at a save that `watch` saw."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from kata.dojo.core.errors import AnswerIsNo, UsageError
from kata.dojo.core.runner import Options, Runs
from kata.dojo.core.tree import Tree, changed
from kata.dojo.practice.events import WentBack
from kata.dojo.practice.history import Entry
from kata.dojo.practice.session import Session
from kata.dojo.practice.situation import Commit, Outcome, Situation
from kata.dojo.practice.state import FILE, State, read_state
from kata.dojo.practice.store import BEFORE, SAVE


def undo(session: Session, number: int | None = None) -> Outcome:
    """Commit an earlier tree. What it replaces is kept too, so an undo can be undone."""
    points = session.store.undo_points()
    entry = _chosen(points, number)
    undone = (point.heading for point in points[points.index(entry) :] if point.kind == BEFORE)
    tree = session.store.tree(entry)
    state = present = read_state(tree.get(FILE, ""))
    with suppress(UsageError):  # Undo must work on a damaged practice.toml too.
        present = session.state
    session.state = present
    return session.do(partial(undo_to, point=Point(entry, tree, state, next(undone, ""))))


class Point(NamedTuple):
    entry: Entry
    tree: Tree
    state: State
    before: str = ""  # The subject of the first commit after it.


def undo_to(situation: Situation, run: Runs, point: Point) -> Outcome:
    verdict = run(point.tree, Options(hidden=point.state.hidden))
    parked = situation._replace(state=point.state).change(verdict, point.tree).parked()
    entry = Entry("undo", f"back to {describe(point.entry)}").settled(verdict, parked)
    entry = entry.stating(Before=point.before)
    paths = [path for path in changed(situation.work, point.tree) if path != FILE]
    return Outcome([verdict, WentBack(point.entry, paths)], Commit(entry, point.state, point.tree))


def _chosen(points: Sequence[Entry], number: int | None) -> Entry:
    """The point with this number, or else the one before the last command."""
    if number is None:
        commands = [point for point in points if point.kind == BEFORE]
        if not commands:
            raise AnswerIsNo("there is no command to undo yet. `kata undo --list` shows any saves.")
        return commands[-1]
    if not 1 <= number <= len(points):
        raise UsageError(f"there is no point {number}. `kata undo --list` shows them.")
    return points[number - 1]


def describe(point: Entry) -> str:
    if point.kind == SAVE:
        return f"a save ({point.heading})"
    is_undo = point.heading.startswith("undo: ")
    return "before an undo" if is_undo else f"before '{point.heading}'"
