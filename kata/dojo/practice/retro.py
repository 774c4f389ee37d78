"""Looking back on a practice: its history as a timeline, cycles and turns."""

from collections.abc import Iterator, Sequence
from itertools import groupby as runs
from itertools import pairwise
from typing import NamedTuple

from toolz import groupby

from kata.dojo.core.moves import Kind
from kata.dojo.practice.ledger import FAILING, PASSING, Entry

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
