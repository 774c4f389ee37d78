"""`kata retro`: a look back on a practice, in the terminal or as a web page."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from statistics import median

import click
from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from kata.cli.commands.practice import practice
from kata.cli.output import say, warn
from kata.cli.views.screen import COLOURS, Screen, plain, progress
from kata.dojo.core.errors import UsageError
from kata.dojo.core.moves import Kind
from kata.dojo.core.text import counted, minutes
from kata.dojo.mutation.report import Tally
from kata.dojo.practice import retro
from kata.dojo.practice.history import Entry
from kata.dojo.practice.retro import Moment, Share, account
from kata.dojo.shell.disk import require_free_for_a_page, write_whole
from kata.dojo.shell.mutation import run_mutation
from kata.dojo.shell.practising.review import target_of
from kata.dojo.shell.practising.session import GitSession
from kata.dojo.shell.runner import Pool
from kata.dojo.shell.store.other_repositories import read_room


@click.command("retro")
@click.argument("addresses", metavar="[DIR|URL]...", nargs=-1)
@click.option(
    "--html",
    metavar="FILE",
    type=click.Path(dir_okay=False, resolve_path=True, path_type=Path),
    help="Write one web page instead, for this practice or for all those named.",
)
def retro_command(addresses: tuple[str, ...], html: Path | None) -> None:
    """Look back: the timeline, cycle lengths, turns, hints and the mutation score.

    With --html it only reads commits, and runs no code. A remote gets 20 seconds to answer.

    \b
    Examples:
      kata retro
      kata retro --html room.html ada/dojo bo/dojo git@example.org:cy/dojo.git
    """
    if html:
        _write_page(html, addresses or ["."])
    elif addresses:
        raise UsageError("practices that you name are shown on a page. Add --html FILE.")
    else:
        _print_retro()


def _write_page(file: Path, addresses: Sequence[str]) -> None:
    from kata.dojo.pages.room import room_page

    require_free_for_a_page(file)
    histories, unread = read_room(addresses)
    if not histories:
        raise UsageError("\n  ".join(["there is no practice to show.", *unread]))
    for why in unread:
        warn(f"Not shown: {why}")
    write_whole(file, room_page([account(history) for history in histories], unread))
    say(f"Wrote the retro of {counted(len(histories), 'practice')}. Open {file.as_uri()}")


def _print_retro() -> None:
    with practice() as session:
        history = session.situation.history
    screen = Screen()
    screen.show(*look_back(history, session.notes.get("hints_unreported", 0)))
    screen.show(plain(_score(session)))


def _score(session: GitSession) -> str:
    try:
        with Pool() as pool:
            target = target_of(session)
            return score(run_mutation(target, pool, progress).tally)
    except UsageError as error:
        return f"No mutation score: {error}"


STRIP = 72  # Characters across, if the moves leave room.


def look_back(history: Sequence[Entry], unreported_hints: int) -> Iterator[RenderableType]:
    history = list(retro.unfolded(history))
    if moments := retro.timeline(history):
        yield from (_timeline(moments), _strip(moments), _shares(retro.shares(moments)))
    facts = (
        _cycles(list(retro.cycles(history))),
        _tidying(moments),
        f"{counted(retro.hints_used(history, unreported_hints), 'hint')} used.",
        _breaches(retro.breaches(history)),
    )
    yield plain(" ".join(filter(None, facts)))


def _timeline(moments: Sequence[Moment]) -> RenderableType:
    table = _table("at", "took", "move", "who", "")
    for at, took, kind, author, heading in moments:
        move = plain(kind, COLOURS.get(kind, "dim"))
        table.add_row(minutes(at), minutes(took), move, plain(author), plain(heading))
    return table


def _strip(moments: Sequence[Moment]) -> Text:
    """Where the time went: each move's initial, for as long as it took."""
    whole = max(sum(moment.took for moment in moments), 1)
    strip = Text(overflow="fold")
    for moment in moments:
        letter = {"red": "R", "green": "G", "refactor": "t", "pin": "p"}.get(moment.kind, ".")
        width = max(round(moment.took / whole * (STRIP - len(moments))), 0) + 1
        strip.append(letter * width, f"reverse {COLOURS.get(moment.kind, 'dim')}")
    return strip.append("\nWhere the time went: R to a red, G to a green, t tidying, p pins", "dim")


def _shares(shares: Mapping[str, Share]) -> RenderableType:
    table = _table("who", "turns", "moves", "time")
    for name, (turns, moves, seconds) in shares.items():
        table.add_row(plain(name), str(turns), str(moves), minutes(seconds))
    return table


def _table(*headings: str) -> Table:
    return Table(*headings, box=None, header_style="dim", pad_edge=False)


def _cycles(lengths: Sequence[int]) -> str:
    if not lengths:
        return "No cycle from red to green yet."
    spread = f"median {minutes(median(lengths))}, longest {minutes(max(lengths))}"
    return f"{counted(len(lengths), 'cycle')} from red to green: {spread}."


def _tidying(moments: Sequence[Moment]) -> str:
    if tidyings := retro.refactorings(moments):
        return f"{counted(tidyings, 'refactoring')}."
    was_green = any(moment.kind == Kind.GREEN for moment in moments)
    return "Nobody refactored: green is the time to tidy." if was_green else ""


def _breaches(count: int) -> str:
    return f"A rule was broken {counted(count, 'time')}." if count else ""


def score(tally: Tally) -> str:
    if not tally.judged:
        return "No mutation score: there is no code to mutate yet."
    more = f" `kata mutate` shows the {tally.survived} that survived." if tally.survived else ""
    return f"Mutation score: {tally.percent} of {counted(tally.judged, 'mutant')} killed.{more}"
