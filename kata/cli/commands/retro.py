"""`kata retro`."""

from collections.abc import Mapping, Sequence
from statistics import median

import click
from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from kata.cli.replies import practice
from kata.cli.views import screen as views
from kata.dojo.core.errors import Refusal
from kata.dojo.core.text import counted, minutes
from kata.dojo.practice import retro
from kata.dojo.practice.retro import Moment, Share
from kata.dojo.practice.session import Session
from kata.dojo.shell.mutating.survey import survey
from kata.dojo.shell.mutating.targets import tree_subject
from kata.dojo.shell.runner.pool import Pool

STRIP = 72  # Characters across, if the moves leave room.


@click.command("retro")
def retro_command() -> None:
    """Look back: the timeline, cycle lengths, turns, hints and the mutation score."""
    with practice() as session:
        history = list(retro.unfolded(session.history))
    moments = retro.timeline(history)
    hints = retro.hints_used(history, session.notes.get("hints_unreported", 0))
    screen = views.Screen()
    if moments:
        screen.show(_timeline(moments), _strip(moments), _shares(retro.shares(moments)))
    facts = f"{_cycles(list(retro.cycles(history)))} {counted(hints, 'hint')} used."
    screen.show(views.plain(facts))
    screen.show(views.plain(_score(session)))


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


def _score(session: Session) -> str:
    try:
        with Pool() as pool:
            subject = tree_subject(session.library, "this practice", session.work)
            tally = survey(subject, pool, views.progress).tally
    except Refusal as refusal:
        return f"No mutation score: {refusal}"
    if not tally.judged:
        return "No mutation score: there is no code to mutate yet."
    more = f" `kata mutate` shows the {tally.survived} that survived." if tally.survived else ""
    return f"Mutation score: {tally.percent} of {counted(tally.judged, 'mutant')} killed.{more}"
