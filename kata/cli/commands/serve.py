"""`kata serve`: the site on this machine, or a room for a whole dojo."""

import signal
import sys
from contextlib import closing
from ipaddress import ip_address
from pathlib import Path

import click

from kata.cli.commands.publish import cached_site
from kata.cli.output import say, warn
from kata.dojo.core.errors import UsageError
from kata.dojo.server import coach, pairs
from kata.dojo.server.addresses import (
    THIS_MACHINE,
    USUAL_PORT,
    Address,
    address_of_a_room,
    given_out,
    listen,
    own_address,
    serve,
)
from kata.dojo.server.app import application
from kata.dojo.server.room import Room
from kata.dojo.shell.library import Library

DATA = Path("kata-room")


@click.command("serve")
@click.option("--room", is_flag=True, help="Also take the pairs' moves, and show them to a coach.")
@click.option(
    "--port",
    metavar="N",
    type=click.IntRange(0, 65535),
    help=f"0 is any free one. [default: the room's last, or {USUAL_PORT}, or any free one]",
)
@click.option(
    "--host",
    metavar="ADDRESS",
    help="With --room: listen only there. [default: the room's last, or every network]",
)
@click.option(
    "--data",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help=f"With --room: the folder that keeps the room. [default: {DATA}]",
)
@click.pass_obj
def serve_command(
    steps: str | None, room: bool, port: int | None, host: str | None, data: Path | None
) -> None:
    """Serve the site with its practice pages, until Ctrl-C.

    The first time, it needs npm and builds the site. Only --room listens beyond this machine.

    \b
    Examples:
      kata serve
      kata serve --room
    """
    if not room and (host is not None or data):
        flag = "--data" if data else "--host"
        raise UsageError(f"{flag} needs --room. Without that, only this machine is served.")
    if host == "":
        raise UsageError("--host is empty. Give it an address of this machine.")
    library = Library(steps)
    library.names()  # A mistyped --steps is refused before anything is made.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    if room:
        _serve_a_room(library, host, port, data or DATA)
    else:
        _serve_the_site(library, port)


def _serve_the_site(library: Library, port: int | None) -> None:
    with listen(Address(THIS_MACHINE, port)) as listener:
        app = application(cached_site(library))
        say(f"The site is at {Address(*listener.getsockname()).url}/")
        sys.stdout.flush()
        warn("Ctrl-C ends it.")
        serve(app, listener)


def _serve_a_room(library: Library, host: str | None, port: int | None, data: Path) -> None:
    with closing(Room(data)) as room:
        last_time = room.database.get("place")
        place = address_of_a_room(host, port, last_time and Address(*last_time))
        with listen(place) as listener:
            bound_to, bound_port, *_ = listener.getsockname()
            room.database.set("place", Address(place.host, bound_port))
            url = Address(given_out(place.host, bound_to, own_address), bound_port).url
            for_pairs = f"{url}/room/{room.pairs_secret}"
            site = _site_if_possible(library)
            routes = [*pairs.routes(room, bool(site)), *coach.routes(room, library, for_pairs)]
            warn(reach(bound_to))
            warn(f"The room is kept in {data}. For a new room, name another folder with --data.")
            say(f"Pairs: {for_pairs}\nCoach: {url}/coach/{room.coach_secret}/")
            sys.stdout.flush()
            serve(application(site, routes), listener)


def _site_if_possible(library: Library) -> Path | None:
    try:
        return cached_site(library)
    except UsageError as why:
        warn(f"This room has no practice pages, so pairs can join only from a terminal: {why}")
        return None


def reach(bound_to: str) -> str:
    if ip_address(bound_to).is_loopback:
        return f"The room listens on {bound_to}, so only this machine can reach it."
    return (
        f"The room listens on {bound_to}, so other machines on the network can reach it. "
        "It uses plain HTTP. Keep the coach's address to yourself."
    )
