"""A room's practices side by side: one view, for `kata retro --html` and for the coach's live page.

The saved page is one file that needs no other. The live page has the same frame, and the same
parts come to it one by one.
"""

from base64 import b64encode
from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256
from itertools import pairwise
from typing import NamedTuple

from kata.dojo.core.moves import Kind
from kata.dojo.core.patches import Patch, PatchLine, size
from kata.dojo.core.text import minutes
from kata.dojo.pages.render import (
    CodeLine,
    FileDiff,
    asset,
    highlighted_line,
    indent_of,
    listing,
    render_in_pieces,
)
from kata.dojo.practice.retro import PAUSE, Account, Detail, PracticeLog, TimedMove, accounts
from kata.dojo.practice.status import AimStatus

MOST_TICKS = 6
TICKS = (10, 30, 60, 120, 300, 600, 900, 1800, 3600)
ROUND = 300  # A cut begins at a multiple of these seconds, so that it seldom shifts.
MOST_DOTS = 40
LONGEST_PATCH = 300  # Lines.


class Row(NamedTuple):
    """One practice. Only a live room knows more than its account."""

    number: int
    account: Account
    step: str = ""
    aims: Sequence[AimStatus] = ()
    driver: str = ""
    alert: str = ""  # Why the coach should go to them.


def room_page(logs: Sequence[PracticeLog], now: int, unread: Sequence[str] = ()) -> Iterator[str]:
    """`unread` says why each practice that is missing is."""
    rows = [Row(n, each, each.state.step) for n, each in enumerate(accounts(logs, now), 1)]
    sheets = ((row, detail) for row, log in zip(rows, logs, strict=True) for detail in log.details)
    return saved_page(rows, sheets, unread)


def saved_page(
    rows: Sequence[Row], sheets: Iterable[tuple[Row, Detail]], unread: Sequence[str] = ()
) -> Iterator[str]:
    scales = scales_of([row.account for row in rows])
    values = {"rows": rows, "sheets": sheets, "unread": unread, "policy": policy("room.js")}
    return render_in_pieces("room.html", scales=scales, **values, **HELPERS)


def policy(*scripts: str) -> str:
    """A Content-Security-Policy: only these scripts run, and nothing loads from elsewhere."""
    digests = (b64encode(sha256(asset(name).encode()).digest()).decode() for name in scripts)
    allowed = " ".join(f"'sha256-{digest}'" for digest in digests)
    return (
        f"default-src 'none'; script-src {allowed}; style-src 'unsafe-inline'; img-src data:; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'"
    )


# One scale for all the practices


class Axis(NamedTuple):
    """The time since each practice began, without the pauses that all of them share."""

    end: int
    cuts: Sequence[tuple[int, int]] = ()

    def place(self, time: int) -> int:
        """
        >>> [Axis(5000, [(1000, 4000)]).place(time) for time in (500, 2000, 4500)]
        [500, 1000, 1500]
        """
        return time - sum(min(stop, time) - start for start, stop in self.cuts if start < time)

    @property
    def gap(self) -> int:
        """The seconds from one tick to the next."""
        length = self.place(self.end)
        whole_hours = (length // (3600 * MOST_TICKS) + 1) * 3600
        return next((gap for gap in TICKS if gap * MOST_TICKS >= length), whole_hours)

    @property
    def length(self) -> int:
        """In whole gaps, so that a live page is seldom laid out anew."""
        return (self.place(self.end) // self.gap + 1) * self.gap

    @property
    def ticks(self) -> list[int]:
        """The times to name. The end of a pause is one of them, if there is space for it.

        >>> Axis(1500).ticks
        [0, 300, 600, 900, 1200, 1500]
        >>> Axis(4500, [(1000, 4000)]).ticks
        [0, 300, 600, 4000, 4500]
        """
        gap, edges = self.gap, [0, *(edge for cut in self.cuts for edge in cut), self.end + 1]
        spans = list(zip(edges[::2], edges[1::2], strict=True))
        regular = (t for start, stop in spans for t in range(start + -start % gap, stop, gap))
        named: list[int] = []
        for time in [*(start for start, _ in spans), *regular]:
            if all(abs(self.place(time) - self.place(other)) >= gap for other in named):
                named.append(time)
        return sorted(named)


def axis_of(practices: Sequence[Account]) -> Axis:
    busy = sorted(span for account in practices for span in _busy(account))
    cuts, until = [], 0
    for start, stop in busy:
        if start > until:
            cuts.append((until, start))
        until = max(until, stop + -stop % ROUND)
    return Axis(max((account.end for account in practices), default=0), cuts)


def _busy(account: Account) -> Iterator[tuple[int, int]]:
    """The times between its pauses. An open stretch is never cut: it is what is going on."""
    last = max(account.last + PAUSE, account.end)
    for (_, start), (stop, _) in pairwise([(0, 0), *account.pauses, (last, last)]):
        yield start, stop


class Scales(NamedTuple):
    axis: Axis
    size: int  # More than the largest step,
    red: int  # and than the longest red.


def scales_of(practices: Sequence[Account]) -> Scales:
    sizes = (size for account in practices for size in account.sizes.values[-1:])
    reds = (red.seconds for account in practices if (red := account.longest_red))
    size, red = (2 ** max(values, default=0).bit_length() for values in (sizes, reds))
    return Scales(axis_of(practices), size, red)


# For the templates


def tone(move: TimedMove) -> str:
    """A kind comes from a commit message, so it may be any text."""
    return move.kind if move.kind in list(Kind) else "other"


def sample(values: Sequence[int]) -> list[int]:
    """Evenly, with the greatest.

    >>> sample(range(100))[:3], len(sample(range(100)))
    ([0, 3, 6], 34)
    """
    return sorted({*values[:: len(values) // MOST_DOTS + 1], values[-1]})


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
    html = highlighted_line(line.text, path)
    return CodeLine(line.number, html, indent_of(line.text), line.change)


HELPERS = {each.__name__: each for each in (listing, minutes, sample, shown, size, tone)}
