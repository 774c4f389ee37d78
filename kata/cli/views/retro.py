"""How a look back on a practice is drawn in a terminal."""

from collections.abc import Iterator, Mapping, Sequence
from statistics import median

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from kata.cli.views import screen as views
from kata.dojo.core.moves import Kind
from kata.dojo.core.text import counted, minutes
from kata.dojo.mutation.report import Tally
from kata.dojo.practice import retro
from kata.dojo.practice.ledger import Entry
from kata.dojo.practice.retro import Moment, Share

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
    yield views.plain(" ".join(filter(None, facts)))


def _timeline(moments: Sequence[Moment]) -> RenderableType:
    table = _table("at", "took", "move", "who", "")
    for at, took, kind, author, heading in moments:
        move = views.plain(kind, views.COLOURS.get(kind, "dim"))
        table.add_row(minutes(at), minutes(took), move, views.plain(author), views.plain(heading))
    return table


def _strip(moments: Sequence[Moment]) -> Text:
    """Where the time went: each move's initial, for as long as it took."""
    whole = max(sum(moment.took for moment in moments), 1)
    strip = Text(overflow="fold")
    for moment in moments:
        letter = {"red": "R", "green": "G", "refactor": "t", "pin": "p"}.get(moment.kind, ".")
        width = max(round(moment.took / whole * (STRIP - len(moments))), 0) + 1
        strip.append(letter * width, f"reverse {views.COLOURS.get(moment.kind, 'dim')}")
    return strip.append("\nWhere the time went: R to a red, G to a green, t tidying, p pins", "dim")


def _shares(shares: Mapping[str, Share]) -> RenderableType:
    table = _table("who", "turns", "moves", "time")
    for name, (turns, moves, seconds) in shares.items():
        table.add_row(views.plain(name), str(turns), str(moves), minutes(seconds))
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
