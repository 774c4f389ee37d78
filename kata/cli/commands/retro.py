"""`kata retro`."""

from collections.abc import Sequence
from pathlib import Path

import click

from kata.cli.output import say, warn
from kata.cli.replies import practice
from kata.cli.views import screen as views
from kata.cli.views.retro import look_back, score
from kata.dojo.core.errors import UsageError
from kata.dojo.core.text import counted
from kata.dojo.practice.room import account
from kata.dojo.shell.disk import require_free_for_a_page, write_whole
from kata.dojo.shell.mutation import run_mutation
from kata.dojo.shell.practising.commands import target_of
from kata.dojo.shell.practising.session import Session
from kata.dojo.shell.runner import Pool
from kata.dojo.shell.store.pasts import read_room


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

    With --html it only reads commits, and runs nobody's code. A remote gets 20 seconds to answer.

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
    pasts, unread = read_room(addresses)
    if not pasts:
        raise UsageError("\n  ".join(["there is no practice to show.", *unread]))
    for why in unread:
        warn(f"Not shown: {why}")
    write_whole(file, room_page([account(past) for past in pasts], unread))
    say(f"Wrote the retro of {counted(len(pasts), 'practice')}. Open {file.as_uri()}")


def _print_retro() -> None:
    with practice() as session:
        history = session.situation.history
    screen = views.Screen()
    screen.show(*look_back(history, session.notes.get("hints_unreported", 0)))
    screen.show(views.plain(_score(session)))


def _score(session: Session) -> str:
    try:
        with Pool() as pool:
            target = target_of(session)
            return score(run_mutation(target, pool, views.progress).tally)
    except UsageError as refusal:
        return f"No mutation score: {refusal}"
