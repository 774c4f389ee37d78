"""`retro`: a practice's history as a timeline, and as figures that a room can compare."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby as runs
from itertools import pairwise
from statistics import median, quantiles
from typing import NamedTuple

from toolz import groupby

from kata.dojo.core.moves import Kind
from kata.dojo.core.project import KATA, Project
from kata.dojo.core.tree import Patch, Tree, size
from kata.dojo.practice.history import FAILING, PASSING, Entry
from kata.dojo.practice.state import FILE, PARTNER

BOOKKEEPING = ("start", "people", "handoff", "note", "challenge", "record", "edit", "mend")


class Moment(NamedTuple):
    at: int  # Seconds since the start.
    took: int
    kind: str
    author: str
    heading: str


class Share(NamedTuple):
    """One person's part."""

    turns: int
    moves: int
    seconds: int


def unfolded(history: Sequence[Entry]) -> Iterator[Entry]:
    """The history with the moves that were made, but never checked, in their places."""
    for entry in history:
        if "Includes" in entry.facts:
            kind, _, heading = entry.facts["Includes"].partition(": ")
            phase = FAILING if kind == Kind.RED else PASSING
            yield Entry(kind, heading, "", {"Phase": phase}, entry.facts.get("By", ""), entry.time)
        yield entry


def timeline(history: Sequence[Entry]) -> list[Moment]:
    began = history[0].time
    work = [history[0], *(entry for entry in history[1:] if entry.kind not in BOOKKEEPING)]
    return [
        Moment(
            at=max(entry.time - began, 0),
            took=max(entry.time - earlier.time, 0),
            kind=entry.kind or "commit",
            author=entry.author,
            heading=entry.heading,
        )
        for earlier, entry in pairwise(work)
    ]


def cycles(history: Sequence[Entry]) -> Iterator[int]:
    """The seconds from each red to the green that answered it. A skip answers nothing."""
    red_since: int | None = None
    for entry in history:
        if entry.facts.get("Phase") == FAILING:
            red_since = entry.time if red_since is None else red_since
        elif entry.facts.get("Phase") == PASSING:
            if red_since is not None and entry.kind == Kind.GREEN:
                yield max(entry.time - red_since, 0)
            red_since = None


def shares(moments: Sequence[Moment]) -> dict[str, Share]:
    """A turn is an unbroken run of one person's moves."""
    turns = [author for author, _ in runs(moment.author for moment in moments)]
    return {
        author: Share(turns.count(author), len(own), sum(moment.took for moment in own))
        for author, own in groupby(lambda moment: moment.author, moments).items()
    }


def hints_used(history: Sequence[Entry], unreported: int) -> int:
    return unreported + sum(entry.number("Hints") for entry in history)


def refactorings(moments: Sequence[Moment]) -> int:
    return sum(moment.kind == Kind.REFACTOR for moment in moments)


def breaches(history: Sequence[Entry]) -> int:
    """How often a --rule was broken."""
    return sum(entry.number("Breaches") for entry in history)


NOT_TYPED = ("skip", "undo", "revert")  # Their changes are the tool's work.


class PracticeLog(NamedTuple):
    """A practice, as its commits tell it."""

    name: str
    history: Sequence[Entry]
    patches: Mapping[str, Sequence[Patch]]  # By the commit's hash.
    tree: Tree  # At the last commit.
    project: Project = KATA


class MoveMade(NamedTuple):
    """A move: when it was made, what is known of it, and what it changed."""

    moment: Moment
    entry: Entry
    patches: Sequence[Patch]


class Spread(NamedTuple):
    """Some measurements, the least first."""

    values: Sequence[int]

    @property
    def median(self) -> float:
        return median(self.values)

    @property
    def middle_half(self) -> tuple[float, float]:
        """The narrower it is, the steadier they are.

        >>> Spread([10, 20, 30, 40, 900]).middle_half
        (20.0, 40.0)
        """
        low, _, high = quantiles(self.values, method="inclusive")
        return low, high


class Account(NamedTuple):
    """All that the review says of one practice."""

    name: str
    moves: Sequence[MoveMade]
    sizes: Spread  # Lines of code, for each move in which someone wrote any.
    cycles: Spread  # Seconds.
    refactorings: int
    shares: Mapping[str, Share]
    hints: int
    breaches: int
    code: Tree  # The files that it changed, as they ended.
    tests: Tree


def account(log: PracticeLog) -> Account:
    history = list(unfolded(log.history))
    moments = timeline(history)
    moves = list(_moves_made(log, moments, history))
    touched = {patch.path for move in moves for patch in move.patches}
    ending = {path: log.tree[path] for path in sorted(touched & log.tree.keys())}
    return Account(
        log.name,
        moves,
        Spread(sorted(filter(None, (_lines_typed(each, log.project) for each in moves)))),
        Spread(sorted(cycles(history))),
        refactorings(moments),
        shares([moment for moment in moments if moment.author != PARTNER.name]),
        hints_used(history, unreported=0),
        breaches(history),
        log.project.code(ending),
        log.project.tests(ending),
    )


def _moves_made(
    log: PracticeLog, moments: Sequence[Moment], history: Sequence[Entry]
) -> Iterator[MoveMade]:
    changes = [patches for entry in log.history for patches in _changes(log, entry)]
    commits = list(zip(history, changes, strict=True))[1:]
    made = [(entry, patches) for entry, patches in commits if entry.kind not in BOOKKEEPING]
    return (MoveMade(moment, *move) for moment, move in zip(moments, made, strict=True))


def _changes(log: PracticeLog, entry: Entry) -> list[list[Patch]]:
    """A commit that took in an unchecked move is two: one wrote the tests, the other the code."""
    patches = [patch for patch in log.patches.get(entry.hash, ()) if patch.path != FILE]
    if "Includes" not in entry.facts:
        return [patches]
    tests = [patch for patch in patches if log.project.is_test(patch.path)]
    rest = [patch for patch in patches if not log.project.is_test(patch.path)]
    wrote_tests = entry.facts["Includes"].startswith((Kind.RED, Kind.PIN))
    return [tests, rest] if wrote_tests else [rest, tests]


def _lines_typed(move: MoveMade, project: Project) -> int:
    if move.entry.kind in NOT_TYPED or move.entry.author == PARTNER.name:
        return 0
    return size(patch for patch in move.patches if project.is_code(patch.path))


def without_password(address: str) -> str:
    """
    >>> without_password("https://ada:secret@example.org/dojo.git")
    'https://example.org/dojo.git'
    """
    return re.sub(r"(?<=://)[^/\s]*@", "", address)


def short_names(addresses: Sequence[str]) -> list[str]:
    """The end of each address, and as much more as tells it from the others.

    >>> short_names(["/room/ada/dojo/", "/room/bo/dojo", "git@example.org:cy/bowling.git"])
    ['ada/dojo', 'bo/dojo', 'bowling']
    """
    paths = [re.findall(r"[^/\\]+", re.sub(r"/?\.git/?$", "", each)) for each in addresses]
    return ["/".join(_telling_end(path, paths)) for path in paths]


def _telling_end(path: list[str], paths: Sequence[list[str]]) -> list[str]:
    ends = (path[-length:] for length in range(1, len(path)))
    others = [other for other in paths if other != path]
    return next((end for end in ends if end not in (each[-len(end) :] for each in others)), path)
