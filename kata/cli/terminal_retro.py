"""`kata retro` without --html: a practice's moves, turns and mutation score, in the terminal."""

import time
from collections.abc import Iterator, Mapping, Sequence

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from kata.cli.commands.practice import practice
from kata.cli.views.screen import COLOURS, Screen, plain, progress
from kata.dojo.core.errors import UsageError
from kata.dojo.core.moves import Kind
from kata.dojo.core.text import counted, minutes
from kata.dojo.mutation.report import Tally
from kata.dojo.practice.retro import PAUSE, Account, Share, TimedMove, accounts
from kata.dojo.shell.mutation import run_mutation
from kata.dojo.shell.practising.review import target_of
from kata.dojo.shell.practising.session import GitSession
from kata.dojo.shell.runner import Pool
from kata.dojo.shell.store.other_repositories import log_of

STRIP = 72  # Characters across, if the moves leave room.
PAUSE_MARK = "~"


def print_retro() -> None:
    with practice() as session:
        log = log_of(session.git, "HEAD", "")
    if not log:
        raise UsageError("this branch has no practice to look back on.")
    [account] = accounts([log], int(time.time()))
    screen = Screen()
    screen.show(*look_back(account, session.notes.get("hints_unreported", 0)))
    screen.show(plain(_score(session)))


def _score(session: GitSession) -> str:
    try:
        with Pool() as pool:
            target = target_of(session)
            return score(run_mutation(target, pool, progress).tally)
    except UsageError as error:
        return f"No mutation score: {error}"


def look_back(account: Account, unreported_hints: int) -> Iterator[RenderableType]:
    if account.moves:
        yield from (_timeline(account.moves), _strip(account))
    if account.shares:
        yield _shares(account.shares)
    facts = (
        _cycles(account.cycles),
        _reds(account),
        _tidying(account),
        f"{counted(account.hints + unreported_hints, 'hint')} used.",
        _breaches(account.breaches),
    )
    yield plain(" ".join(filter(None, facts)))


def _timeline(moves: Sequence[TimedMove]) -> RenderableType:
    table = _table("at", "after", "move", "who", "")
    for move in moves:
        took = plain(f"{minutes(move.took)} {move.during}", COLOURS.get(move.during, "dim"))
        kind = plain(move.kind, COLOURS.get(move.kind, "dim"))
        author, heading = plain(move.entry.author), plain(move.entry.heading)
        table.add_row(minutes(move.at), took, kind, author, heading)
    return table


def _strip(account: Account) -> Text:
    """Where the time went: the initial of the tests' colour, for as long as they had it."""
    stretches = [(move.during, move.took) for move in account.moves]
    stretches.append((account.colour, account.end - account.last_move))
    stretches = [(colour, seconds) for colour, seconds in stretches if seconds]
    whole = sum(min(seconds, PAUSE) for _, seconds in stretches)
    strip = Text(overflow="fold")
    for colour, seconds in stretches:
        width = max(round(min(seconds, PAUSE) / whole * (STRIP - len(stretches))), 0) + 1
        strip.append(colour[0].upper() * width, f"reverse {COLOURS.get(colour, 'dim')}")
        if seconds > PAUSE:
            strip.append(PAUSE_MARK)
    key = f"R red, G green, A amber, U untested, {PAUSE_MARK} over {PAUSE // 60} minutes"
    return strip.append(f"\nThe tests over time: {key}", "dim")


def _shares(shares: Mapping[str, Share]) -> RenderableType:
    table = _table("who", "turns", "moves", "time", "lines typed")
    for name, (turns, moves, seconds, lines) in shares.items():
        typed = f"{lines:,}" if lines else "never typed"
        table.add_row(plain(name), str(turns), str(moves), minutes(seconds), typed)
    return table


def _table(*headings: str) -> Table:
    return Table(*headings, box=None, header_style="dim", pad_edge=False)


def _cycles(count: int) -> str:
    if not count:
        return "No cycle from red to green yet."
    return f"{counted(count, 'cycle')} from red to green."


def _reds(account: Account) -> str:
    if not (longest := account.longest_red):
        return ""
    reds = account.reds
    about = ", ".join(filter(None, [f"from {minutes(longest.at)}", longest.outcome]))
    spread = f"median {minutes(reds.median)}, longest {minutes(longest.seconds)} ({about})"
    return f"{counted(len(reds.values), 'red')}: {spread}."


def _tidying(account: Account) -> str:
    if account.refactorings:
        return f"{counted(account.refactorings, 'refactoring')}."
    was_green = any(move.kind == Kind.GREEN for move in account.moves)
    return "Nobody refactored: green is the time to tidy." if was_green else ""


def _breaches(count: int) -> str:
    return f"A rule was broken {counted(count, 'time')}." if count else ""


def score(tally: Tally) -> str:
    if not tally.judged:
        return "No mutation score: there is no code to mutate yet."
    more = f" `kata mutate` shows the {tally.survived} that survived." if tally.survived else ""
    return f"Mutation score: {tally.percent} of {counted(tally.judged, 'mutant')} killed.{more}"
