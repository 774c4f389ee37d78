"""`retro`: a practice's history as a timeline, and as figures that a room can compare.

An `Account` takes one commit at a time, and never reads an earlier one again. So the terminal, the
saved page and the coach's live page all show this one model.
"""

import re
from bisect import insort
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from enum import StrEnum
from operator import attrgetter
from statistics import median, quantiles
from typing import NamedTuple

from toolz import groupby, mapcat

from kata.dojo.core.errors import UsageError
from kata.dojo.core.moves import ADDS_A_TEST, Kind
from kata.dojo.core.patches import Patch, patches, size
from kata.dojo.core.project import KATA, project_of
from kata.dojo.core.tree import Tree, changed
from kata.dojo.practice.constraints import BreachCounter
from kata.dojo.practice.history import FAILING, PASSING, Entry
from kata.dojo.practice.saved import Changes, applied
from kata.dojo.practice.situation import NOTHING
from kata.dojo.practice.state import FILE, PARTNER, State, read_state

BOOKKEEPING = ("start", "people", "handoff", "note", "challenge", "record", "edit", "mend")
RESTORING = ("undo", "revert")  # They bring back what was typed earlier.
TOO_LONG = 5 * 60  # Seconds to be red, or to make no commit.
PAUSE = 15 * 60  # Seconds with no commit. What comes after them is a pause.
OVER = 60 * 60  # After so many, the practice is taken to have ended with its last commit.


class Colour(StrEnum):
    """How the tests stand."""

    GREEN = "green"
    RED = "red"  # A test fails, or asks for a name that does not exist yet.
    AMBER = "amber"  # They cannot run.
    UNTESTED = "untested"  # There is none, or no verdict yet.


def colour_after(entry: Entry, before: Colour) -> Colour:
    """A commit that ran no test, such as the user's own, leaves the colour as it was."""
    phase, verdict = entry.facts.get("Phase"), entry.facts.get("Verdict", "")
    if phase == FAILING:
        return Colour.RED
    if phase == PASSING:
        return Colour.UNTESTED if verdict == Colour.AMBER else Colour.GREEN
    return Colour(verdict) if verdict in list(Colour) else before


class Changeset(NamedTuple):
    """A commit, with the files that it changed. The first of a practice has all of them."""

    entry: Entry
    files: Changes
    before: Tree = NOTHING  # Those files as they were, if no earlier commit has them.

    def applied_to(self, tree: Tree) -> tuple[Tree, Tree]:
        """All the files, before it and after it."""
        before = {**tree, **self.before}
        return before, applied(before, self.files)


class TimedMove(NamedTuple):
    """A move, and the stretch of time that led to it. Times are in seconds, from the start."""

    number: int  # From 1.
    at: int
    took: int
    during: Colour  # That of the stretch, which is not the move's own.
    entry: Entry  # Without its body, which may be long.
    commit: int  # From 0.
    paths: Sequence[str]
    has_own_words: bool  # The commit's body is the pair's, and not the recording's.
    breaches: int

    @property
    def kind(self) -> str:
        return self.entry.kind or "commit"


class Detail(NamedTuple):
    """What an account does not keep of a move."""

    move: TimedMove
    words: str
    patches: Sequence[Patch]


class Red(NamedTuple):
    """The time from a failing test until the tests pass again, in whatever way."""

    seconds: int
    at: int
    move: int  # The number of the move that began it, or 0 for the start.
    ended_by: str = ""  # A kind of move. Empty while it is open.

    @property
    def outcome(self) -> str:
        """What there is to say, unless a green answered it."""
        if not self.ended_by:
            return "still open"
        return "" if self.ended_by == Kind.GREEN else f"ended by {self.ended_by}"


class Share(NamedTuple):
    """One person's part. A turn is an unbroken run of their moves."""

    turns: int = 0
    moves: int = 0
    seconds: int = 0
    lines: int = 0  # That they typed, in code or in tests.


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


class Account:
    """All that the review says of one practice."""

    def __init__(self, name: str, commits: Iterable[Changeset] = ()) -> None:
        self.name = name
        self.tree: Tree = {}
        self.state, self.project, self.colour = State(), KATA, Colour.UNTESTED
        self.commits = self.cycles = self.refactorings = self.hints = self.breaches = 0
        self.began = 0  # In seconds since 1970. The other times are in seconds since then.
        self.last = 0  # The last commit.
        self.end = 0  # The same, or later: see `run_until`.
        self.has_stopped = False
        self.moves: list[TimedMove] = []
        self.pauses: list[tuple[int, int]] = []
        self.shares: dict[str, Share] = {}
        self._typist: str | None = None
        self._touched: set[str] = set()
        self._sizes: list[int] = []
        self._reds: list[Red] = []  # The shortest first.
        self._open_red: Red | None = None
        self._counter = BreachCounter()
        for commit in commits:
            self.add(commit)

    def add(self, commit: Changeset) -> list[Detail]:
        """Take in the next commit. Returns the moves that it made, with their details."""
        entry, earlier = commit.entry, self.state
        before, tree = commit.applied_to(self.tree)
        paths = changed(before, tree)
        self._read(tree, paths)
        self.hints += entry.number("Hints")
        if self.commits:
            self._pass_time(entry.time - self.began)
            made = self._add_moves(entry, before, paths, _is_recorded(entry, earlier, self.state))
        else:
            self.began, made = entry.time, []
            self._turn(entry)
        self.commits += 1
        return made

    def run_until(self, times: Sequence[int]) -> None:
        """Let the clock run on after the last commit, to the latest of these that is near it."""
        near = [time - self.began for time in times if time - self.began - self.last <= OVER]
        self.end, self.has_stopped = max([self.last, *near]), not near

    @property
    def open_red(self) -> Red | None:
        red = self._open_red
        return red and red._replace(seconds=self.end - red.at)

    @property
    def longest_red(self) -> Red | None:
        return max(filter(None, [*self._reds[-1:], self.open_red]), default=None)

    @property
    def reds(self) -> Spread:
        """The seconds of each."""
        return Spread(sorted(red.seconds for red in [*self._reds, self.open_red] if red))

    @property
    def sizes(self) -> Spread:
        """Lines of code, for each move in which someone typed any."""
        return Spread(self._sizes)

    @property
    def last_move(self) -> int:
        return self.moves[-1].at if self.moves else 0

    @property
    def files(self) -> Tree:
        """Those that its moves changed, as they are now."""
        return {path: self.tree[path] for path in sorted(self._touched & self.tree.keys())}

    def _read(self, tree: Tree, paths: Sequence[str]) -> None:
        if FILE in paths:
            with suppress(UsageError):  # A damaged file leaves all as it was.
                self.state = read_state(tree.get(FILE, ""))
        is_rearranged = tree.keys() != self.tree.keys() or not all(map(self.project.is_code, paths))
        if is_rearranged and not self.state.is_a_kata:
            self.project = project_of(tree)
        for person in self.state.people:
            self.shares.setdefault(person.name, Share())
        self.tree = tree

    def _pass_time(self, at: int) -> None:
        """A partner's slow clock makes no time run backwards."""
        if at > self.last + PAUSE:
            self.pauses.append((self.last + PAUSE, at))
        self.last = self.end = max(at, self.last)

    def _add_moves(
        self, entry: Entry, before: Tree, paths: Sequence[str], is_recorded: bool
    ) -> list[Detail]:
        """A command that took in an unchecked move is two: one wrote tests, the other code."""
        paths, made = [path for path in paths if path != FILE], []
        if unchecked := _included(entry):
            wrote_tests = unchecked.kind in ADDS_A_TEST
            its_paths = [path for path in paths if self.project.is_test(path) == wrote_tests]
            made += self._add_move(unchecked, before, its_paths, is_own=True)
            paths = [path for path in paths if path not in its_paths]
        return made + self._add_move(entry, before, paths, is_own=not is_recorded)

    def _add_move(
        self, entry: Entry, before: Tree, paths: Sequence[str], is_own: bool
    ) -> list[Detail]:
        """None is added for bookkeeping that leaves the tests as they were."""
        code = list(filter(self.project.is_code, paths))
        new = self._counter.count(self.state.rules, before, self.tree, code)
        breaches = 0 if _brings_recorded_code(entry) else new
        self.breaches += breaches
        self._touched.update(code)
        if entry.kind in BOOKKEEPING and colour_after(entry, self.colour) is self.colour:
            return []
        written = patches(before, self.tree, paths)
        typed = written if is_own and entry.kind not in RESTORING else []
        if lines := size(patch for patch in typed if patch.path in code):
            insort(self._sizes, lines)
        number, took = len(self.moves) + 1, self.last - self.last_move
        short, has_words = entry._replace(body="", text=""), is_own and bool(entry.body)
        move = TimedMove(
            number, self.last, took, self.colour, short, self.commits, paths, has_words, breaches
        )
        self._credit(move, size(typed))
        self.moves.append(move)
        self._touched.update(paths)
        if entry.kind == Kind.REFACTOR:
            self.refactorings += 1
        self._turn(entry)
        return [Detail(move, entry.body if has_words else "", written)]

    def _credit(self, move: TimedMove, lines: int) -> None:
        author = move.entry.author
        if author == PARTNER.name:
            return
        share = self.shares.get(author, Share())
        turns = share.turns if author == self._typist else share.turns + 1
        self.shares[author] = Share(
            turns, share.moves + 1, share.seconds + move.took, share.lines + lines
        )
        self._typist = author

    def _turn(self, entry: Entry) -> None:
        """The tests turn this entry's colour. Amber neither begins a red nor ends one."""
        self.colour = colour_after(entry, self.colour)
        red = self.open_red
        if self.colour is Colour.RED and not red:
            self._open_red = Red(0, self.last, len(self.moves))
        elif red and self.colour in (Colour.GREEN, Colour.UNTESTED):
            insort(self._reds, red._replace(ended_by=entry.kind or "commit"))
            self._open_red = None
            if entry.kind == Kind.GREEN:
                self.cycles += 1


def _is_recorded(entry: Entry, before: State, after: State) -> bool:
    """Did a partner write this commit? The driver is its author, but only asked for it."""
    went_on = (before.step, before.move, before.asked) != (after.step, after.move, after.asked)
    is_next = went_on and after.has_a_recording and "Phase" in entry.facts and entry.kind != "undo"
    return is_next or "Revealed" in entry.facts or _brings_recorded_code(entry)


def _brings_recorded_code(entry: Entry) -> bool:
    return entry.kind == "skip" or entry.author == PARTNER.name


def _included(entry: Entry) -> Entry | None:
    """The move that was made before this command, but never checked."""
    if "Includes" not in entry.facts:
        return None
    kind, _, heading = entry.facts["Includes"].partition(": ")
    phase = FAILING if kind == Kind.RED else PASSING
    return Entry(kind, heading, "", {"Phase": phase}, entry.facts.get("By", ""), entry.time)


def unfolded(history: Sequence[Entry]) -> list[Entry]:
    """The history with the moves that were never checked in their places."""
    return [each for entry in history for each in (_included(entry), entry) if each]


def alert(account: Account) -> str:
    """Why a coach should go and see this pair, if there is a reason."""
    if account.has_stopped:
        return ""
    red, silence = account.open_red, account.end - account.last
    if red and red.seconds >= TOO_LONG:
        return f"red for {red.seconds // 60} min"
    return f"silent for {silence // 60} min" if silence >= TOO_LONG else ""


def details(moves: Sequence[TimedMove], commits: Iterable[Changeset]) -> Iterator[Detail]:
    """Of these moves, given the practice's commits from its start."""
    wanted = groupby(attrgetter("commit"), moves)
    tree: Tree = {}
    for number, commit in zip(range(max(wanted, default=0) + 1), commits, strict=False):
        before, tree = commit.applied_to(tree)
        yield from (_detail(move, commit, before, tree) for move in wanted.get(number, ()))


def _detail(move: TimedMove, commit: Changeset, before: Tree, after: Tree) -> Detail:
    words = commit.entry.body if move.has_own_words else ""
    return Detail(move, words, patches(before, after, move.paths))


# Practices that are read whole


class PracticeLog(NamedTuple):
    account: Account
    details: Sequence[Detail]


def read_log(name: str, commits: Iterable[Changeset]) -> PracticeLog:
    """No commit is kept, since each holds whole files."""
    account = Account(name)
    return PracticeLog(account, list(mapcat(account.add, commits)))


def accounts(logs: Sequence[PracticeLog], now: int) -> list[Account]:
    """A red that is open lasts until now, or, on a later day, until the room's last commit."""
    found = [log.account for log in logs]
    closing = max(account.began + account.last for account in found)
    for account in found:
        if account.open_red:
            account.run_until([closing, now])
    return found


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
