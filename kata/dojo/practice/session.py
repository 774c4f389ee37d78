"""Running a command on a practice, wherever it is stored."""

from collections.abc import Sequence
from typing import NamedTuple

from kata.dojo.core.errors import AnswerIsNo, UsageError
from kata.dojo.core.options import Options, Runs
from kata.dojo.core.tree import Tree, changed
from kata.dojo.practice.events import WentBack
from kata.dojo.practice.history import Entry
from kata.dojo.practice.situation import Commit, Outcome, Situation
from kata.dojo.practice.state import FILE, State

BEFORE, SAVE = "before", "save"  # A point is before a command, or is a save that `watch` saw.


class Point(NamedTuple):
    entry: Entry
    tree: Tree
    state: State


def undo_to(situation: Situation, run: Runs, point: Point) -> Outcome:
    verdict = run(point.tree, Options(hidden=point.state.hidden))
    parked = situation._replace(state=point.state).change(verdict, point.tree).parked()
    entry = Entry("undo", f"back to {describe(point.entry)}").settled(verdict, parked)
    paths = [path for path in changed(situation.work, point.tree) if path != FILE]
    return Outcome([verdict, WentBack(point.entry, paths)], Commit(entry, point.state, point.tree))


def chosen(points: Sequence[Entry], number: int | None) -> Entry:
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
