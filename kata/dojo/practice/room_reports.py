"""What a pair and a room tell each other: the coach's settings, and the pair's reports.

A report carries moves by their numbers, so to send one twice does no harm. A room keeps every move
that it can read, and cuts down one that is too large. docs/room.md describes the JSON.
"""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from functools import reduce
from itertools import islice, pairwise
from typing import Any, NamedTuple

from kata.dojo.core.errors import UsageError, unknown
from kata.dojo.core.tree import Opaque, Tree
from kata.dojo.practice import turns
from kata.dojo.practice.history import Entry, message
from kata.dojo.practice.saved import (
    LAST_TIME,
    Changes,
    Json,
    Record,
    applied,
    changes,
    read_record,
    record_json,
    record_of,
)
from kata.dojo.practice.situation import NOTHING
from kata.dojo.practice.state import FILE, LONGEST_TURN, Person, State, known_rules
from kata.dojo.practice.status import AimStatus, Status
from kata.dojo.steps.model import ROLES

LARGEST_REPORT = 1_000_000  # Bytes.
MOST_MOVES = 50  # In one report.
MOST_FILES = 100  # In one move.
LARGEST_FILES = 300_000  # Bytes, for all the files of one move.
LONGEST_MESSAGE = 20_000  # Characters, as are the rest.
LONGEST_LINE = 200
LONGEST_NAME = 100
MOST_ITEMS = 20  # Names, or aims.
TOO_LARGE = "(This file is too large for the room.)\n"
KEY = re.compile(r"[\w-]{32,128}", re.ASCII)


class Settings(NamedTuple):
    """What the coach has picked. What is empty is left to the kata, or to the pair."""

    kata: str = ""
    at: str = ""  # The step that is done when a pair begins.
    role: str = ""
    rules: tuple[str, ...] = ()
    turn_minutes: float = 0


class Standing(NamedTuple):
    """Where a pair is now, by its own word."""

    names: Sequence[str] = ()
    step: str = ""
    done: int = 0  # Steps.
    total: int = 0
    aims: Sequence[AimStatus] = ()


class SentMove(NamedTuple):
    record: Record
    before: Tree = NOTHING  # The files that it changed, as they were, if no earlier move has them.


class Report(NamedTuple):
    key: str  # The pair's own secret.
    now: float  # By the pair's clock.
    first: int  # The number of the first of these moves. The practice's start is 0.
    moves: Sequence[SentMove] = ()
    standing: Standing | None = None


def standing_of(names: Sequence[str], status: Status) -> Standing:
    return Standing(names, status.step, status.done, status.total, status.aims)


# To JSON


def report_json(report: Report) -> Json:
    key, now, first, moves, standing = report
    table = {"key": key, "now": now, "first": first, "moves": [move_json(each) for each in moves]}
    return table | ({"status": standing_json(standing)} if standing else {})


def move_json(move: SentMove) -> Json:
    return record_json(move.record) | ({"before": dict(move.before)} if move.before else {})


def standing_json(standing: Standing) -> Json:
    aims = [{"text": aim.text, "met": aim.met} for aim in standing.aims]
    return standing._asdict() | {"names": list(standing.names), "aims": aims}


# From JSON


def read_settings(value: object) -> Settings:
    kata, at, role = (_field(value, key, str, "") for key in ("kata", "at", "role"))
    if role and role not in ROLES:
        raise unknown("role", role, ROLES)
    turn_minutes = _number(value, "turn_minutes", LONGEST_TURN)
    return Settings(kata, at, role, known_rules(_field(value, "rules", list, [])), turn_minutes)


def read_report(value: object) -> Report:
    key, moves = _field(value, "key", str), _field(value, "moves", list, [])
    if not KEY.fullmatch(key):
        raise UsageError("`key` must be 32 to 128 letters, digits, hyphens or underscores.")
    if not 0 <= (now := _field(value, "now", int | float)) <= LAST_TIME:
        raise UsageError("`now` must be in seconds since 1970.")
    first, status = int(_number(value, "first")), _field(value, "status", dict | None, None)
    standing = None if status is None else read_standing(status)
    return Report(key, now, first, [read_move(each) for each in moves], standing)


def read_move(value: object) -> SentMove:
    before = _field(value, "before", dict, {})
    return SentMove(read_record(value), {path: _field(before, path, str) for path in before})


def read_standing(value: object) -> Standing:
    """Long texts and lists are cut short."""
    names, aims = (_field(value, key, list, [])[:MOST_ITEMS] for key in ("names", "aims"))
    return Standing(
        [str(name)[:LONGEST_NAME] for name in names],
        _line(value, "step"),
        int(_number(value, "done")),
        int(_number(value, "total")),
        [AimStatus(_line(aim, "text"), _field(aim, "met", bool | None, None)) for aim in aims],
    )


def _field(table: object, key: str, kind: Any, default: object = ...) -> Any:
    value = table.get(key, default) if isinstance(table, dict) else ...
    if not isinstance(value, kind):
        raise UsageError(f"`{key[:LONGEST_NAME]}` is missing or has a bad type.")
    return value


def _line(table: object, key: str) -> str:
    return str(_field(table, key, str, ""))[:LONGEST_LINE]


def _number(table: object, key: str, largest: int = 1_000_000) -> float:
    number: float = _field(table, key, int | float, 0)
    if not 0 <= number <= largest:
        raise UsageError(f"`{key}` is not between 0 and {largest:,}.")
    return number


# Sizes


def size_of(move: SentMove) -> int:
    return len(json.dumps(move_json(move)))


def batch(waiting: Iterable[SentMove]) -> list[SentMove]:
    """The first of these moves, cut down: as many as a room takes in one report."""
    moves: list[SentMove] = []
    space = LARGEST_REPORT // 2  # The rest is for the status, and for a first move that is larger.
    for move in map(cut_down, islice(waiting, MOST_MOVES)):
        space -= size_of(move)
        if moves and space < 0:
            break
        moves.append(move)
    return moves


def cut_down(move: SentMove) -> SentMove:
    """The move within the limits on its message, its author and its files. The smallest stay."""
    text, (name, mail), time, files = move.record
    paths = [path for path in files if len(path) <= LONGEST_LINE]
    sizes = {path: len(json.dumps([path, files[path], move.before.get(path)])) for path in paths}
    kept, before, space = {}, {}, LARGEST_FILES
    for path in sorted(paths, key=sizes.__getitem__)[:MOST_FILES]:
        space -= sizes[path]
        kept[path] = files[path] if space >= 0 else files[path] and TOO_LARGE
        if space >= 0 and path in move.before:
            before[path] = move.before[path]
    text = text if len(text) <= LONGEST_MESSAGE else _short_message(move.record)
    author = Person(name[:LONGEST_NAME], mail[:LONGEST_NAME])
    return SentMove(Record(text, author, time, kept), before)


def without_files(move: SentMove) -> SentMove:
    return SentMove(move.record._replace(files={}))


def _short_message(record: Record) -> str:
    """It keeps the short trailers, which say what the move was."""
    entry = record.entry
    facts = [fact for fact in entry.facts.items() if len("".join(fact)) <= LONGEST_LINE]
    short = entry._replace(
        kind=entry.kind[:LONGEST_NAME],
        heading=entry.heading[:LONGEST_LINE],
        body=entry.body[: LONGEST_MESSAGE // 2],
        facts=dict(facts[:MOST_ITEMS]),
    )
    return message(short, [])


# Clocks

NOISE = 2  # Seconds. Two clocks that differ by no more are taken to agree.
LONGEST_DELAY = 60  # Seconds that a report may have been on its way.


def clock_error(theirs: float, ours: float, known: int | None) -> int:
    """How many seconds a pair's clock is ahead. A late report only seems to show a slow clock.

    >>> clock_error(4600, 1000, known=None), clock_error(4570, 1000, known=3600)
    (3600, 3600)
    """
    seen = round(theirs - ours)
    if known is None:
        return seen if abs(seen) > NOISE else 0
    return known if known - LONGEST_DELAY <= seen <= known + NOISE else seen


def true_time(time: int, errors: Sequence[int], earliest: int, now: float) -> int:
    """When a move was made: after the move before, and not in the future.

    A clock may be set while its pair is offline, so each of its known errors is tried.

    >>> true_time(4590, errors=[3600], earliest=900, now=1000)
    990
    >>> true_time(4590, errors=[0, 3600], earliest=900, now=1000)
    990
    """
    times = [time - error for error in errors]
    likely = next((each for each in times if earliest - NOISE <= each <= now + NOISE), times[0])
    return max(earliest, min(likely, int(now)))


# What a practice in git takes from a room, and what it sends there. From someone's own project, a
# room gets only the commits that kata commands make, and only the files that those change.


def for_kata(coach: Settings, kata: str) -> Settings:
    """The coach's step and role belong to the coach's kata. The rules and the clock suit any."""
    return coach if coach.kata == kata else coach._replace(at="", role="")


def with_coachs_settings(state: State, coach: Settings, now: datetime) -> State:
    """The coach's rules and clock, where the pair has named none."""
    rules, turn_minutes = state.rules or coach.rules, state.turn_minutes or coach.turn_minutes
    state = state._replace(rules=rules, turn_minutes=turn_minutes)
    return turns.hand_to(state, next(iter(state.people), None), now)


def new_moves(
    history: Sequence[Entry],
    tree: Callable[[Entry], Tree],
    queued: Sequence[SentMove],
    is_a_kata: bool,
) -> Iterator[SentMove]:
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


def _move(entry: Entry, files: Changes, before: Tree = NOTHING) -> SentMove:
    return cut_down(SentMove(record_of(entry, files), before))


def _first_seen(files: Changes, earlier: Tree, shown: Tree) -> Tree:
    """What a diff needs of the files that the room has not seen. A deleted file stays unseen."""
    edited = (path for path in files.keys() & earlier.keys() if files[path] is not None)
    texts = {path: earlier[path] for path in edited if path not in shown}
    return {path: text for path, text in texts.items() if not isinstance(text, Opaque)}
