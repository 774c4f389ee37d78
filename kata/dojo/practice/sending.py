"""What a practice in git takes from a room, and which commits and files it sends there.

From someone's own project a room gets only the commits that kata commands make, and only the
files that those change.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from functools import reduce
from itertools import pairwise

from kata.dojo.core.tree import Opaque, Tree
from kata.dojo.practice import turns
from kata.dojo.practice.history import Entry
from kata.dojo.practice.reports import Move, Settings, cut_down
from kata.dojo.practice.saved import Changes, Record, applied, changes
from kata.dojo.practice.situation import NOTHING
from kata.dojo.practice.state import FILE, Person, State


def for_kata(coach: Settings, kata: str) -> Settings:
    """The coach's step and role belong to the coach's kata. The rules and the clock suit any."""
    return coach if coach.kata == kata else coach._replace(at="", role="")


def with_coachs_settings(state: State, coach: Settings, now: datetime) -> State:
    """The coach's rules and clock, where the pair has named none."""
    rules, turn_minutes = state.rules or coach.rules, state.turn_minutes or coach.turn_minutes
    state = state._replace(rules=rules, turn_minutes=turn_minutes)
    return turns.hand_to(state, next(iter(state.people), None), now)


def new_moves(
    history: Sequence[Entry], tree: Callable[[Entry], Tree], queued: Sequence[Move], is_a_kata: bool
) -> Iterator[Move]:
    """A commit is known by its message and its time, so it is queued once, even after a rebase."""
    known = Counter((move.record.message, move.record.time) for move in queued)
    shown: Tree = reduce(applied, (move.record.files for move in queued), NOTHING)
    for parent, entry in pairwise([history[0], *history]):
        if known[entry.text, entry.time]:
            known[entry.text, entry.time] -= 1
            continue
        if is_a_kata:
            move = _move(entry, changes(shown, tree(entry)))
        elif entry is parent:
            move = _move(entry, {FILE: tree(entry).get(FILE)})
        elif entry.kind:
            files = changes(tree(parent), tree(entry))
            move = _move(entry, files, _first_seen(files, tree(parent), shown))
        else:
            continue
        shown = applied(shown, move.record.files)
        yield move


def _move(entry: Entry, files: Changes, before: Tree = NOTHING) -> Move:
    author = Person(entry.author, entry.mail)
    return cut_down(Move(Record(entry.text, author, entry.time, files), before))


def _first_seen(files: Changes, earlier: Tree, shown: Tree) -> Tree:
    """What a diff needs of the files that the room has not seen. A deleted file stays unseen."""
    edited = (path for path in files.keys() & earlier.keys() if files[path] is not None)
    texts = {path: earlier[path] for path in edited if path not in shown}
    return {path: text for path, text in texts.items() if not isinstance(text, Opaque)}
