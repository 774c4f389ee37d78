"""`kata people`, `handoff` and `join`: more than one person."""

import shlex
from pathlib import Path

import click

from kata.cli.replies import answer, practice
from kata.dojo.core.errors import Refusal
from kata.dojo.practice import remote
from kata.dojo.practice.company import regroup
from kata.dojo.practice.people import person
from kata.dojo.practice.session import Reply, Session
from kata.dojo.shell.library import Library


@click.command("people")
@click.option("--add", metavar='"NAME <MAIL>"', multiple=True, help="Someone joins the rotation.")
@click.option("--drop", metavar="NAME", multiple=True, help="Someone leaves it.")
@click.option("--driver", metavar="NAME", help="Give the keyboard to this person.")
@click.option("--pass", "rotate", is_flag=True, help="Give the keyboard to the next person.")
def people_command(
    add: tuple[str, ...], drop: tuple[str, ...], driver: str | None, rotate: bool
) -> None:
    """See or change who takes part and who drives.

    \b
    Example:
      kata people --add "Cy <cy@example.org>" --drop Bo
    """
    answer(lambda session: regroup(session, add, drop, driver, rotate))


@click.command("handoff")
def handoff_command() -> None:
    """Commit unchecked work, red or green, pass the turn and push. Never by force."""
    answer(remote.handoff)


@click.command("join")
@click.argument("url", required=False)
@click.argument("folder", metavar="[DIR]", required=False, type=click.Path(path_type=Path))
@click.option("--as", "name", metavar="NAME", help="Who you are. A new name joins the rotation.")
@click.pass_obj
def join_command(steps: str | None, url: str | None, folder: Path | None, name: str | None) -> None:
    """Clone a practice into DIR; or, inside one, take the latest hand-over.

    Work of yours that the hand-over lacks is kept where `kata undo` reaches it.
    A practice is code that runs on your machine: join people whom you trust.

    \b
    Examples:
      kata join practice.git my-poker --as Bo
      kata join
    """
    if name:
        person(name)
    if url and not folder:
        raise Refusal(f"name a folder to join in: kata join {shlex.quote(url)} DIR")
    if url and folder:
        remote.clone(remote.address(url), folder.absolute(), Library(steps))
        news = [f"The practice is in `{folder}`. Go there, and run `kata watch`."]
    else:
        with practice() as session:
            news = remote.catch_up(session)

    def arrive(session: Session) -> Reply:
        welcome = remote.introduce(session, name) if name else []
        return Reply([*news, *welcome, session.run(session.work)])

    answer(arrive, folder)
