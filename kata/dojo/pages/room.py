"""`kata retro` of a group: its practices side by side, as one page that needs no other file."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from markupsafe import Markup

from kata.dojo.core.moves import Kind
from kata.dojo.core.text import minutes
from kata.dojo.core.tree import Patch, PatchLine, size
from kata.dojo.pages.render import CodeLine, FileDiff, highlighted, indent_of, listing, render
from kata.dojo.practice.retro import Account, MoveMade

LONGEST_BAR = 15 * 60  # A move that took longer was a break, and must not squeeze all the others.
MOST_TICKS = 8
TICKS = (10, 30, 60, 120, 300, 600, 900, 1800, 3600)
LONGEST_PATCH = 300  # Lines.


class Scales(NamedTuple):
    """The greatest of each thing in the room, so that all practices are drawn alike."""

    seconds: int
    moves: int
    size: int
    cycle: int


def room_page(accounts: Sequence[Account], unread: Sequence[str] = ()) -> str:
    """`unread` says why each practice that is missing is."""
    scales = Scales(
        max(1, *map(duration, accounts)),
        max(len(each.moves) for each in accounts),
        max([1, *(value for each in accounts for value in each.sizes.values)]),
        max([1, *(value for each in accounts for value in each.cycles.values)]),
    )
    helpers = {each.__name__: each for each in HELPERS}
    axis = {"scales": scales, "ticks": ticks(scales.seconds), "longest_bar": LONGEST_BAR}
    return render("room.html", accounts=accounts, unread=unread, **axis, **helpers)


def duration(account: Account) -> int:
    return sum(map(length, account.moves))


def length(move: MoveMade) -> int:
    return min(move.moment.took, LONGEST_BAR)


def tone(move: MoveMade) -> str:
    """A kind comes from a commit message, so it may be any text."""
    return move.entry.kind if move.entry.kind in list(Kind) else "other"


def ticks(seconds: int) -> range:
    """
    >>> list(ticks(1500))
    [0, 300, 600, 900, 1200]
    """
    whole_hours = (seconds // (3600 * MOST_TICKS) + 1) * 3600
    gap = next((gap for gap in TICKS if gap * MOST_TICKS >= seconds), whole_hours)
    return range(0, seconds, gap)


def shown(patch: Patch) -> FileDiff:
    """A long patch, such as a generated file's, is cut short."""
    is_long = sum(map(len, patch.hunks)) > LONGEST_PATCH
    note = f"{patch.note} (the first {LONGEST_PATCH} lines)" if is_long else patch.note
    hunks = [[_line(line, patch.path) for line in hunk] for hunk in _first_lines(patch)]
    return FileDiff(patch.path, note, hunks)


def _first_lines(patch: Patch) -> Iterator[list[PatchLine]]:
    room = LONGEST_PATCH
    for hunk in patch.hunks:
        if room > 0:
            yield hunk[:room]
        room -= len(hunk)


def _line(line: PatchLine, path: str) -> CodeLine:
    """Each is highlighted alone, so that the cost follows the change and not the file."""
    html = Markup().join(highlighted(line.text, path))
    return CodeLine(line.number, html, indent_of(line.text), line.change)


HELPERS = (duration, length, listing, minutes, shown, size, tone)
