"""`kata retro`: a look back on a practice, in the terminal or as a web page."""

import time
from collections.abc import Sequence
from pathlib import Path

import click

from kata.cli.output import say, warn
from kata.dojo.core.errors import UsageError
from kata.dojo.core.text import counted
from kata.dojo.shell.disk import require_free_for_a_page, write_in_pieces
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
        from kata.cli.terminal_retro import print_retro

        print_retro()


def _write_page(file: Path, addresses: Sequence[str]) -> None:
    from kata.dojo.pages.room import room_page

    require_free_for_a_page(file)
    histories, unread = read_room(addresses)
    if not histories:
        raise UsageError("\n  ".join(["there is no practice to show.", *unread]))
    for why in unread:
        warn(f"Not shown: {why}")
    write_in_pieces(file, room_page(histories, int(time.time()), unread))
    say(f"Wrote the retro of {counted(len(histories), 'practice')}. Open {file.as_uri()}")
